"""Reads an EPUB book, which is a zip archive of XHTML chapters with a list of their order."""

import posixpath
import zipfile
from collections.abc import Callable
from urllib.parse import unquote
from xml.etree import ElementTree

from chesslang.extraction.documents.archives import check_unpacked_size, open_archive
from chesslang.extraction.documents.builder import DocumentBuilder
from chesslang.extraction.documents.document import (
    Document,
    Part,
    UnreadableDocument,
    check_length,
)
from chesslang.extraction.documents.html import decode_html, lay_out
from chesslang.extraction.documents.skeleton import Skeleton

_CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"


def read_epub(data: bytes, report_progress: Callable[[float], None]) -> Document:
    builder, sources, parts = DocumentBuilder(), list[str](), list[Part]()
    offset, line = 0, 1
    with open_archive(data, "EPUB") as archive:
        chapters, style_sheets = _contents(archive)
        check_unpacked_size(archive, chapters + style_sheets)
        if not _encrypted_members(archive).isdisjoint(chapters):
            raise UnreadableDocument("this EPUB is encrypted (it has DRM)")
        css = [archive.read(name).decode("utf-8", "replace") for name in style_sheets]
        for index, name in enumerate(chapters):
            source = decode_html(archive.read(name)) + "\n"
            check_length(offset + len(source))
            skeleton = Skeleton()
            skeleton.style_sheets += css
            skeleton.add_html(source, offset, is_xhtml=True)
            lay_out(skeleton, builder, with_title=False)
            sources.append(source)
            parts.append(Part(line, f"/{name}"))
            offset, line = offset + len(source), line + source.count("\n")
            report_progress((index + 1) / len(chapters))
    document = builder.finish("".join(sources))
    document.parts = parts
    return document


def _contents(archive: zipfile.ZipFile) -> tuple[list[str], list[str]]:
    """Return the names of the chapters in reading order, and the names of the style sheets."""
    path = _parse(archive, _CONTAINER).findall(".//{*}rootfile")[0].attrib["full-path"]
    package, folder = _parse(archive, path), posixpath.dirname(path)
    members = {
        entry.get("id"): posixpath.normpath(posixpath.join(folder, unquote(entry.attrib["href"])))
        for entry in package.iterfind(".//{*}manifest/{*}item")
    }
    order = [members[entry.get("idref")] for entry in package.iterfind(".//{*}spine/{*}itemref")]
    present = set(archive.namelist())
    style_sheets = [name for name in members.values() if name.endswith(".css") and name in present]
    return [*dict.fromkeys(order)], style_sheets


def _encrypted_members(archive: zipfile.ZipFile) -> set[str]:
    if _ENCRYPTION not in archive.namelist():
        return set()
    references = _parse(archive, _ENCRYPTION).iterfind(".//{*}CipherReference")
    return {unquote(reference.get("URI", "")) for reference in references}


def _parse(archive: zipfile.ZipFile, name: str) -> ElementTree.Element:
    check_unpacked_size(archive, [name])
    return ElementTree.fromstring(archive.read(name))

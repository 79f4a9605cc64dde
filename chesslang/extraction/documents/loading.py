"""Works out a file's format, and reads it with the right reader."""

import io
import re
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import PurePath

from chesslang.diagnostics import ChesslangError, join_words, quoted
from chesslang.extraction.documents.columns import unfold_columns
from chesslang.extraction.documents.document import (
    MAX_DOCUMENT_CHARACTERS,
    Document,
    UnreadableDocument,
    check_length,
)
from chesslang.extraction.documents.typesetting import close_gaps
from chesslang.io.text_stream import decode_chunks, normalize_text

MAX_BINARY_BYTES = 1_000_000_000

_MARKUP_SUFFIXES = {
    "text": (".pgn", ".eml", ".mbox"),
    "markdown": (".md", ".markdown", ".mdx", ".qmd", ".rmd"),
    "html": (".html", ".htm", ".xhtml"),
    "latex": (".tex", ".ltx"),
}
_BINARY_SUFFIXES = {"pdf": (".pdf",), "docx": (".docx", ".docm"), "epub": (".epub",)}
# The files of a folder that are read.
SUFFIXES = frozenset([".txt"]).union(*_MARKUP_SUFFIXES.values(), *_BINARY_SUFFIXES.values())

# These tell the markup of a document whose name does not. The first that is found counts.
_MARKUP_SIGNS = {
    "latex": r"\\(?:documentclass|begin\{document\}|mainline\b)",
    "html": r"(?i)\A\s*+<(?:!doctype|\?xml|html|head|meta|body|div|p|h[1-6]|table|article)\b",
    "markdown": r"(?m)^(?:#{1,6} \S|```)|\*\*[^\s*][^*]{0,2000}\*\*|</(?:b|strong|p|td)>|<br ?/?>",
}
_PDF_START = re.compile(rb"\s{0,1000}%PDF-")
_ZIP_START = b"PK\x03\x04"
_OLD_OFFICE_START = b"\xd0\xcf\x11\xe0"  # A .doc file, and also a .docx file with a password.
_ZIP_MEMBERS = {"docx": "word/document.xml", "epub": "META-INF/container.xml"}
_EXTRA_MODULES = ("pypdfium2", "mammoth")


def byte_limit(head: bytes) -> int:
    """Return how large a file with these first bytes may be. Pictures make binary files large."""
    is_binary = _PDF_START.match(head) or head.startswith(_ZIP_START)
    return MAX_BINARY_BYTES if is_binary else 4 * MAX_DOCUMENT_CHARACTERS


def binary_format(data: bytes, file: str) -> str | None:
    """Return "pdf", "docx" or "epub", or None for text. The content counts before the name."""
    if _PDF_START.match(data):
        return "pdf"
    if data.startswith(_OLD_OFFICE_START):
        raise UnreadableDocument(
            "this Word file is encrypted or in the old .doc format; "
            "save it as .docx, without a password"
        )
    if data.startswith(_ZIP_START):
        with suppress(zipfile.BadZipFile, ValueError, NotImplementedError):
            names = zipfile.ZipFile(io.BytesIO(data)).namelist()
            for name in (name for name, member in _ZIP_MEMBERS.items() if member in names):
                return name
    return _format_by_suffix(file, _BINARY_SUFFIXES)


def read_binary(data: bytes, name: str, report_progress: Callable[[float], None]) -> Document:
    """Read a file of one of the formats that `binary_format` names."""
    try:
        if name == "pdf":
            from chesslang.extraction.documents.pdf import read_pdf

            return _tidy(read_pdf(data, report_progress))
        if name == "docx":
            from chesslang.extraction.documents.docx import read_docx

            return _tidy(read_docx(data))
    except ImportError as error:
        if not (error.name or "").startswith(_EXTRA_MODULES):
            raise
        advice = "install it with `pip install 'chesslang[documents]'`"
        raise UnreadableDocument(f"{name.upper()} needs the extra `documents`; {advice}") from None
    from chesslang.extraction.documents.epub import read_epub

    return _tidy(read_epub(data, report_progress))


def decode(data: bytes, file: str, markup: str | None, encoding: str) -> str:
    """Return the text of a file. An HTML page says its own encoding, unless one is given."""
    text = normalize_text("".join(decode_chunks(file, io.BytesIO(data), encoding)))
    if encoding == "utf-8" and (markup or markup_of(text, file)) == "html":
        from chesslang.extraction.documents.html import decode_html

        return decode_html(data)
    return text


def markup_of(source: str, file: str) -> str:
    seen = (name for name, sign in _MARKUP_SIGNS.items() if re.search(sign, source))
    return _format_by_suffix(file, _MARKUP_SUFFIXES) or next(seen, "text")


def read_markup(source: str, markup: str) -> Document:
    """Read a text, whose line ends must all be line feeds."""
    check_length(len(source))
    match markup:
        case "text":
            from chesslang.extraction.documents.plain_text import read_plain_text as read
        case "markdown":
            from chesslang.extraction.documents.markdown import read_markdown as read
        case "html":
            from chesslang.extraction.documents.html import read_html as read
        case "latex":
            from chesslang.extraction.documents.latex import read_latex as read
        case _:
            names = join_words(list(_MARKUP_SUFFIXES))
            raise ChesslangError(f"there is no markup named {quoted(markup)}; choose {names}")
    return _tidy(read(source))


def _format_by_suffix(file: str, suffixes: dict[str, tuple[str, ...]]) -> str | None:
    last = PurePath(file.lower()).suffixes[-2:]  # The very last may be a compression's.
    named = (name for suffix in last[::-1] for name in suffixes if suffix in suffixes[name])
    return next(named, None)


def _tidy(document: Document) -> Document:
    return unfold_columns(close_gaps(document))

"""Opens the zip archives that Word and EPUB files are."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

from chesslang.extraction.documents.document import UnreadableDocument

MAX_MARKUP_BYTES = 100_000_000  # For all the members that are read, unpacked.

_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, NotImplementedError)
# A missing member or attribute is a LookupError, and a malformed value is a ValueError.
_CONTENT_ERRORS = (ParseError, ExpatError, LookupError, ValueError, RecursionError)


@contextmanager
def open_archive(data: bytes, kind: str) -> Iterator[zipfile.ZipFile]:
    """Open an archive. Damage that is met while it is open becomes `UnreadableDocument`."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise UnreadableDocument(f"this {kind} is encrypted")
            yield archive
    except (*_ZIP_ERRORS, *_CONTENT_ERRORS):
        raise UnreadableDocument(f"this {kind} is damaged or incomplete") from None


def check_unpacked_size(archive: zipfile.ZipFile, names: list[str]) -> None:
    if sum(archive.getinfo(name).file_size for name in names) > MAX_MARKUP_BYTES:
        raise UnreadableDocument(f"its text unpacks to more than {MAX_MARKUP_BYTES:,} bytes")

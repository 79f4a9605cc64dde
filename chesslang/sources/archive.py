"""Reads the members of a zip archive as streams, without unpacking them to disk."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from chesslang.diagnostics import ChesslangError
from chesslang.io.text_stream import reporting_read_errors
from chesslang.sources.file_kinds import ZIPPED_DOCUMENTS, unsupported_file
from chesslang.sources.source import Source

_ENCRYPTED = 1  # A bit of a member's flags.


class Member(NamedTuple):
    """A file in an archive."""

    parts: list[str]
    """The names of its folders, and its own."""
    name: str
    """As diagnostics give it, such as `archive.zip/2024/club.pgn`."""
    entry: zipfile.ZipInfo


class Archive:
    """An open zip archive."""

    def __init__(self, source: Source) -> None:
        self._name = source.name
        self._file = source.seekable_file()
        try:
            self._zip = zipfile.ZipFile(self._file)
        except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
            kind = "a zip archive that is cut off or damaged"
            raise unsupported_file(self._name, kind, "") from None
        names = set(self._zip.namelist())
        suffixes = (suffix for suffix, kind in ZIPPED_DOCUMENTS.items() if kind[0] in names)
        self.document_suffix = next(suffixes, "")
        """The usual suffix of a Word file or the like that came without one, as on stdin."""

    def as_document(self) -> Source:
        self._file.seek(0)
        return Source.from_file(self._name, self._file, True)

    def refuse_if_unreadable(self) -> None:
        """Raise one error for a document or an encrypted archive, and not one for each member."""
        if self.document_suffix:
            raise unsupported_file(self._name, *ZIPPED_DOCUMENTS[self.document_suffix][1:])
        if any(entry.flag_bits & _ENCRYPTED for entry in self._zip.infolist()):
            advice = "unpack it with its password first"
            raise unsupported_file(self._name, "an encrypted zip archive", advice)

    def members(self) -> list[Member]:
        """Return the files in sorted order."""
        members = []
        for entry in self._zip.infolist():
            path = entry.filename.replace("\\", "/")
            if not path.endswith("/"):
                members.append(Member(path.split("/"), f"{self._name}/{path}", entry))
        return sorted(members, key=lambda member: member.parts)

    @contextmanager
    def open(self, member: Member) -> Iterator[Source]:
        try:
            with reporting_read_errors(member.name):
                file = self._zip.open(member.entry)
        except NotImplementedError:
            raise ChesslangError(
                f"cannot read {member.name}: its method of compression is not supported; "
                "unpack the archive first"
            ) from None
        with file:
            source = Source.from_file(member.name, file)
            source.size, source.is_named = member.entry.file_size, False
            yield source

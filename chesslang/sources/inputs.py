"""Walks what the user has named, through folders and zip archives, and opens each file in turn."""

import os
import stat
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import IO, Any

from chesslang.diagnostics import ChesslangError, count_of, join_words
from chesslang.io.text_stream import reporting_read_errors
from chesslang.sources.file_kinds import GAME_SUFFIXES, ZIPPED_DOCUMENTS, is_zip, suffix_of
from chesslang.sources.source import Source

MAX_ARCHIVE_DEPTH = 3
"""How deep zip archives may lie inside each other."""

STDIN_NAME = "<stdin>"

Input = str | os.PathLike[str] | IO[str] | IO[bytes]
"""A text, the path of a file or a folder, or an open file."""

_NAMES_SHOWN = 3


@dataclass(frozen=True)
class Argument:
    """A path as it was typed on the command line, where `-` is stdin."""

    path: str

    def __fspath__(self) -> str:
        return self.path


@dataclass(frozen=True)
class _FoundFile:
    """A file that was found in a folder."""

    path: str

    def __fspath__(self) -> str:
        return self.path


_STDIN = Argument("-")


def input_name(given: object) -> str:
    """Return the name by which diagnostics call an input."""
    if isinstance(given, os.PathLike):
        return STDIN_NAME if given == _STDIN else os.fsdecode(given)
    name = getattr(given, "name", None)
    return name if isinstance(name, str) else "<text>"


class Inputs:
    """The inputs of one command or library call.

    Iterating gives a `Source` for each file, which stays open until the next one is asked for. A
    file that cannot be opened gives its error instead, so that the others can still be read.
    """

    def __init__(self, given: Iterable[Input], suffixes: Collection[str] = GAME_SUFFIXES) -> None:
        self._given = list(given)
        self._suffixes = suffixes
        self.skipped: list[str] = []
        """The files in folders and archives that do not hold games."""
        self.archives: list[str] = []
        self._sources = 0
        self._first_reason: ChesslangError | None = None
        self._bytes_done = 0
        self._file: IO[bytes] | None = None

    @classmethod
    def from_arguments(
        cls, paths: Iterable[str] | None, suffixes: Collection[str] = GAME_SUFFIXES
    ) -> "Inputs":
        return cls(map(Argument, paths or ["-"]), suffixes)

    @cached_property
    def files(self) -> list[Input | ChesslangError]:
        """The inputs, with each folder replaced by the files in it that may hold games."""
        files: list[Input | ChesslangError] = []
        for given in self._given:
            if isinstance(given, os.PathLike) and given != _STDIN and os.path.isdir(given):
                files += self._walk(os.fsdecode(given), set())
            else:
                files.append(given)
        return files

    def __iter__(self) -> Iterator[Source | ChesslangError]:
        for file in self.files:
            try:
                for source in self._open(file):
                    self._sources += 1
                    yield source
            except ChesslangError as error:
                self._sources += 1
                yield error

    def is_one_file(self) -> bool:
        """Return whether there is just one file, which by its name is no archive."""
        return len(self.files) == 1 and suffix_of(input_name(self.files[0])) != ".zip"

    def skip(self, name: str, reason: ChesslangError) -> None:
        """Note that a source from a folder or an archive has turned out to hold no games."""
        self.skipped.append(name)
        self._sources -= 1
        if suffix_of(name) != ".txt":
            self._first_reason = self._first_reason or reason

    def error_if_empty(self) -> ChesslangError | None:
        """Return an error if the folders and archives have not held a single file of games."""
        if self._sources or not self._given:
            return None
        names = join_words([input_name(given) for given in self._given])
        return self._first_reason or ChesslangError(f"there is no file of games in {names}")

    def contains(self, file: str | IO[Any]) -> bool:
        """Return whether a path or an open file is the same regular file as one of the inputs."""
        status = _status(file)
        if status is None or not stat.S_ISREG(status.st_mode):
            return False
        return any(other and os.path.samestat(status, other) for other in self._statuses)

    @cached_property
    def total_bytes(self) -> int | None:
        """The size of all the files as they are stored, or None if one is a pipe or a device."""
        known = [status for status in self._statuses if status is not None]
        if not known or not all(stat.S_ISREG(status.st_mode) for status in known):
            return None
        return sum(status.st_size for status in known)

    def bytes_read(self) -> int:
        with suppress(OSError, ValueError):
            return self._bytes_done + (self._file.tell() if self._file else 0)
        return self._bytes_done

    def skipped_message(self) -> str:
        """Return a sentence that counts the skipped files, or nothing if there are none."""
        if not self.skipped:
            return ""
        names, more = sorted(self.skipped)[:_NAMES_SHOWN], len(self.skipped) - _NAMES_SHOWN
        names += [f"{more:,} more"] if more > 0 else []
        files = count_of(len(self.skipped), "file")
        return f"skipped {files} without games: {join_words(names, 'and')}"

    @cached_property
    def _statuses(self) -> list[os.stat_result | None]:
        files = [file for file in self.files if not isinstance(file, str)]
        return [_status(sys.stdin if file == _STDIN else file) for file in files]

    def _walk(self, folder: str, seen: set[str]) -> Iterator[Input | ChesslangError]:
        """Yield a folder's files in sorted order. `seen` keeps links from leading in circles."""
        if os.path.realpath(folder) in seen:
            return
        seen.add(os.path.realpath(folder))
        try:
            with reporting_read_errors(folder):
                entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except ChesslangError as error:
            yield error
            return
        for entry in entries:
            if _is_hidden(entry.name):
                continue
            if os.path.isdir(entry):
                yield from self._walk(entry.path, seen)
            elif self._is_wanted(entry.name) and (os.path.isfile(entry) or not _status(entry)):
                yield _FoundFile(entry.path)  # A broken link is reported when it is opened.
            else:
                self.skipped.append(entry.path)

    def _is_wanted(self, name: str) -> bool:
        return suffix_of(name) in self._suffixes or suffix_of(name) == ".zip"

    def _open(self, given: Input | ChesslangError) -> Iterator[Source | ChesslangError]:
        name = input_name(given)
        if isinstance(given, ChesslangError):
            yield given
        elif isinstance(given, str):
            yield Source.from_text(name, given)
        elif given == _STDIN:
            if sys.stdin is None:
                raise ChesslangError("cannot read stdin: it is closed")
            yield from self._read_file(name, sys.stdin.buffer, True)
        elif isinstance(given, os.PathLike):
            with reporting_read_errors(name):
                file = open(name, "rb")  # noqa: SIM115
            with file:
                yield from self._read_file(name, file, not isinstance(given, _FoundFile))
        elif hasattr(given, "read"):
            yield from self._unpack(Source.from_file(name, given), 0)
        else:
            kind = type(given).__name__
            raise ChesslangError(f"a source is a str, a Path or an open file, not {kind}")

    def _read_file(
        self, name: str, file: IO[bytes], is_named: bool
    ) -> Iterator[Source | ChesslangError]:
        status = _status(file)
        size = status.st_size if status and stat.S_ISREG(status.st_mode) else None
        self._file = file
        try:
            source = Source.from_file(name, file, size is not None and file.tell() == 0)
            source.size, source.is_named, source.is_terminal = size, is_named, file.isatty()
            yield from self._unpack(source, 0)
        finally:
            self._file, self._bytes_done = None, self._bytes_done + (size or 0)

    def _unpack(self, source: Source, depth: int) -> Iterator[Source | ChesslangError]:
        """Yield the members of a zip archive, or any other source as it is."""
        if not is_zip(source.head) or suffix_of(source.name) in ZIPPED_DOCUMENTS:
            yield source
            return
        if depth == MAX_ARCHIVE_DEPTH:
            raise ChesslangError(
                f"cannot read {source.name}: archives are nested more than {depth} deep"
            )
        from chesslang.sources.archive import Archive

        archive = Archive(source)
        if archive.document_suffix in self._suffixes:
            yield archive.as_document()
            return
        archive.refuse_if_unreadable()
        self.archives.append(source.name)
        for member in archive.members():
            if any(map(_is_hidden, member.parts)):
                continue
            if not self._is_wanted(member.name):
                self.skipped.append(member.name)
                continue
            try:
                with archive.open(member) as inner:
                    yield from self._unpack(inner, depth + 1)
            except ChesslangError as error:
                yield error


def _is_hidden(name: str) -> bool:
    """Whether a file or a folder belongs to a program, as `.git` does, and not to the user."""
    return (name.startswith(".") and name not in (".", "..")) or name == "__MACOSX"


def _status(file: Any) -> os.stat_result | None:
    """Return the status of a path, a descriptor or an open file, or None if it has none."""
    try:
        return os.stat(file.fileno() if hasattr(file, "fileno") else file)
    except (OSError, ValueError, TypeError):
        return None

"""Defines the types and helpers that the readers of CSV, JSON and Parquet share."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from chesslang.codes import Code
from chesslang.diagnostics import ChesslangError, Diagnostic, Excerpt, join_words, quoted
from chesslang.io.text_stream import CHUNK_SIZE, count_line_ends
from chesslang.sources.field_names import moves_fields
from chesslang.sources.file_kinds import NoGamesError
from chesslang.sources.moves import path_at

MAX_RECORD_CHARACTERS = 4_000_000

_NAMES_SHOWN = 40
_EXCERPT_MARGIN = 150


class Record(NamedTuple):
    """A row of a table or an object of a JSON file, which holds one game."""

    fields: dict[str, Any]
    text: str
    """As it was saved. A Parquet row has none."""
    line: int
    """Where it starts. For Parquet this is the number of the row."""
    column: int


Entry = Record | Diagnostic
"""A record, or the error that stands in the place of a damaged one."""


class RecordFormat:
    """Says where a field lies in a record's text. This base is for records that have no text."""

    name = "Parquet"
    suffix = ".parquet"
    lines_are_rows = True
    """Whether the line of a diagnostic is the number of a row."""
    is_table = True
    """Whether every field becomes a tag, even beside a whole PGN game with its own tags."""
    escapes: re.Pattern[str] | None = None
    """Matches each run of characters in a saved value that stands for one character."""

    def find_value(self, record: Record, path: str) -> tuple[int, bool]:
        """Return the offset of a field's value in the record's text, and whether it is quoted."""
        return 0, False

    def line_and_column(self, record: Record, path: str, offset: int) -> tuple[int, int]:
        """Return the place in the file of an offset into a field's decoded value."""
        start, is_quoted = self.find_value(record, path)
        position = start + offset
        if is_quoted and self.escapes is not None:
            for escape in self.escapes.finditer(record.text, start):
                if escape.start() >= position:
                    break
                position += len(escape[0]) - 1
        above = record.text[:position]
        if not (lines := count_line_ends(above)):
            return record.line, record.column + position
        return record.line + lines, position - max(above.rfind("\n"), above.rfind("\r"))


@dataclass
class RecordFile:
    """An open CSV, JSON or Parquet file."""

    format: RecordFormat
    entries: Iterator[Entry]
    header: str | None = None
    """What goes above copies of the records. None if they cannot be copied one by one."""
    has_stopped: bool = False
    """Whether damage has made the rest of the file unreadable."""


class SourceMap:
    """Maps an offset in the text that was made of a record's fields to its place in the file."""

    __slots__ = ("_format", "_paths", "_record", "_starts")

    def __init__(
        self, format: RecordFormat, record: Record, starts: list[int], paths: list[str]
    ) -> None:
        self._format, self._record = format, record
        self._starts, self._paths = starts, paths  # Of each field that is in the text.

    def __call__(self, offset: int) -> tuple[int, int]:
        record, index = self._record, bisect_right(self._starts, offset) - 1
        if index < 0:
            return record.line, record.column
        path, offset = self._paths[index], offset - self._starts[index]
        if record.text and isinstance(moves := record.fields.get(path), list):
            inner, offset = path_at(moves, offset)
            path += inner
        return self._format.line_and_column(record, path, offset)


def no_moves_error(file: str, noun: str, names: Iterable[str], wanted: str | None) -> NoGamesError:
    """Make the error for a file with no moves. `noun` is "column" or "field"."""
    names = list(names)
    shown = [quoted(name) for name in islice(filter(str.strip, names), _NAMES_SHOWN + 1)]
    shown[_NAMES_SHOWN:] = ["more"] * (len(shown) > _NAMES_SHOWN)
    lack = f"no {noun} of moves" if wanted is None else f"no {noun} {quoted(wanted)}"
    if useless := moves_fields(tuple(names), wanted):
        lack = f"no moves in its {noun} {quoted(useless[0])}"
    known = f"its {noun}s are {join_words(shown, 'and')}; " if shown else ""
    return NoGamesError(f"{file} has {lack}: {known}name the right one with --moves-column")


def record_error(
    file: str, record: Record, offset: int, code: Code, message: str, advice: str | None = None
) -> Diagnostic:
    """Make the error for a record that cannot be read, at an offset into its text."""
    line, column = RecordFormat().line_and_column(record, "", offset)
    before = min(column - 1, offset, _EXCERPT_MARGIN)
    shown = re.split("[\r\n]", record.text[offset - before : offset + _EXCERPT_MARGIN])[0]
    excerpt = Excerpt(shown, column - before, len(shown) == before + _EXCERPT_MARGIN)
    span = (line, column, line, column + 1)
    return Diagnostic(file, *span, "error", code, message, advice, _excerpt=excerpt)


def oversized_error(file: str, record: Record) -> Diagnostic:
    message = f"this record is longer than {MAX_RECORD_CHARACTERS:,} characters"
    return record_error(file, record, 0, Code.LIMIT_EXCEEDED, message)


def batches(entries: Iterator[Entry], characters: int = CHUNK_SIZE) -> Iterator[list[Entry]]:
    """Group entries into lists of about so many characters. Those before a failure come first."""
    batch: list[Entry] = []
    size = 0
    try:
        for entry in entries:
            batch.append(entry)
            size += (isinstance(entry, Record) and len(entry.text)) or 1_000
            if size >= characters:
                yield batch
                batch, size = [], 0
    except ChesslangError:
        yield batch
        raise
    yield batch

"""Reads the rows of a CSV or TSV file as records, by the names in its header."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from chesslang.codes import Code
from chesslang.diagnostics import Diagnostic, count_of
from chesslang.sources.field_names import fold, moves_fields
from chesslang.sources.records import (
    MAX_RECORD_CHARACTERS,
    Entry,
    Record,
    RecordFile,
    RecordFormat,
    oversized_error,
    record_error,
)

_DELIMITERS = ",;\t|"
_LINES_SEARCHED = 30  # For the header, which may lie under titles and empty rows.
_COLUMN_NAME = re.compile(r"[^\W\d][^{}]{0,80}|")
# A rough sign that a line holds a position or a move, and so is neither a title nor a header.
_CHESS_TEXT = re.compile(r"/\w+/\w+/|\b[A-Z]?x?[a-h][1-8]\b")


@dataclass(frozen=True)
class HeaderRow:
    """The row that names the columns."""

    index: int
    """Among the lines of the file, from 0."""
    delimiter: str
    names: list[str]
    has_moves: bool
    fits_rows: bool
    """Whether the row below it, if there is one, has as many cells."""

    def rank(self) -> tuple[object, ...]:
        filled = sum(map(bool, self.names))
        return self.has_moves, filled > 1, self.fits_rows, len(self.names) > 1, -self.index, filled


def find_header(head: str, moves_column: str | None, is_named_csv: bool) -> HeaderRow | None:
    """Find the header among the first lines of a text, or return None if the text is no table.

    A file that `is_named_csv` gets the benefit of the doubt. Other text is a table only if the
    header holds nothing but names, no moves stand above it, and the next row has as many cells.
    """
    lines = io.StringIO(head, newline="").readlines()
    found = []
    for index, line in enumerate(lines[:_LINES_SEARCHED]):
        has_chess = bool(_CHESS_TEXT.search(line))
        if has_chess and not is_named_csv:
            break
        for delimiter in [mark for mark in _DELIMITERS if mark in line] or ",":
            rows = _first_rows(lines[index:], delimiter) if line.strip(f" \r\n{delimiter}") else []
            if not rows or not any(rows[0]):
                continue
            names = [name.strip() for name in rows[0]]
            has_moves = bool(moves_fields(tuple(names), moves_column))
            fits_rows = len(rows) == 1 or len(rows[1]) == len(names)
            are_names = not has_chess and len(names) > 1 and all(map(_COLUMN_NAME.fullmatch, names))
            if has_moves:
                is_header = is_named_csv or (are_names and fits_rows)
            else:
                # Without the name of the file, it takes more to tell a table from a game's title.
                is_bare = len(names) > 2 and f"{delimiter} " not in line and index == 0
                is_header = (
                    are_names and fits_rows and (is_named_csv or (is_bare and len(rows) > 1))
                )
            if is_header:
                found.append(HeaderRow(index, delimiter, names, has_moves, fits_rows))
    return max(found, key=HeaderRow.rank, default=None)


def _first_rows(lines: list[str], delimiter: str) -> list[list[str]]:
    """Return the first two rows that are not empty. A last line that is cut off is left out."""
    is_cut = len(lines) > 1 and not lines[-1].endswith(("\n", "\r"))
    rows = csv.reader(lines[:-1] if is_cut else lines, delimiter=delimiter, skipinitialspace=True)
    try:
        return list(islice(filter(any, rows), 2))
    except csv.Error:
        return []


class CsvRecordFormat(RecordFormat):
    """Finds a cell in the text of its row."""

    name = "CSV"
    lines_are_rows = False
    escapes = re.compile(r'""|\r\n')

    def __init__(self, delimiter: str, names: list[str]) -> None:
        self.suffix = ".tsv" if delimiter == "\t" else ".csv"
        self._names = names
        mark = re.escape(delimiter)
        self._cell = re.compile(rf' *+(?:"[^"]*+(?:""[^"]*+)*")?[^{mark}]*+{mark}')

    def find_value(self, record: Record, path: str) -> tuple[int, bool]:
        return self.find_cell(record.text, self._names.index(path) if path in self._names else 0)

    def find_cell(self, row: str, index: int) -> tuple[int, bool]:
        start = 0
        for _ in range(index):
            found = self._cell.match(row, start)
            start = found.end() if found else start
        while row.startswith(" ", start):
            start += 1
        is_quoted = row.startswith('"', start)
        return start + is_quoted, is_quoted


def read_csv(file: str, chunks: Iterator[str], header: HeaderRow, moves: str | None) -> RecordFile:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARACTERS))
    lines = _split_lines(chunks)
    top = list(islice(lines, header.index + 1))
    reader = _RowReader(file, lines, header, moves)
    text = top[-1] if top[-1].endswith(("\n", "\r")) else top[-1] + "\n"
    return RecordFile(reader.format, reader.entries(), text)


def _split_lines(chunks: Iterator[str]) -> Iterator[str]:
    """Yield lines with their ends. Of a line that is past the limit, only the start is kept."""
    parts: list[str] = []
    size = 0
    for chunk in chunks:
        if "\n" not in chunk and "\r" not in chunk:
            parts += [chunk] * (size <= MAX_RECORD_CHARACTERS)
            size += len(chunk)
            continue
        lines = io.StringIO("".join([*parts, chunk]), newline="").readlines()
        parts = [] if lines[-1].endswith("\n") else [lines.pop()]
        size = sum(map(len, parts))
        yield from lines
    yield from io.StringIO("".join(parts), newline="")


class _RowReader:
    """Reads the rows below the header.

    A quote that is never closed swallows the rows below it. So after any damaged row, reading goes
    on from its second line, and skips lines until one starts a sound row.
    """

    def __init__(
        self, file: str, lines: Iterator[str], header: HeaderRow, moves: str | None
    ) -> None:
        self._file = file
        self._lines = lines
        self._header = header
        self._names = _make_unique(header.names)
        self._moves_index = self._names.index(moves_fields(tuple(self._names), moves)[0])
        self.format = CsvRecordFormat(header.delimiter, self._names)
        self._line = header.index + 2
        self._taken: list[str] = []  # The lines of the row that is being read.
        self._size = 0
        self._put_back: deque[str] = deque()

    def entries(self) -> Iterator[Entry]:
        names, width, taken = self._names, len(self._names), self._taken
        rows = self._make_reader()
        error: Diagnostic | None = None  # It is held until we know how many lines it covers.
        while True:
            self._size = 0
            try:
                cells = next(rows, None)
                if cells is None:
                    break
            except csv.Error:
                cells, rows = self._read_loosely(), self._make_reader()
            text = "".join(taken)
            if cells is not None and (len(cells) == width or self._is_usable(cells, error)):
                if any(cells) and cells != self._header.names and "".join(cells).strip(" \t\x1a"):
                    if error is not None:
                        yield self._with_extent(error)
                        error = None
                    yield Record(dict(zip(names, cells, strict=False)), text, self._line, 1)
                self._line += len(taken)
            else:
                if error is not None and self._looks_like_row(taken[0]):
                    yield self._with_extent(error)
                    error = None
                error = error or self._explain(Record({}, text, self._line, 1), cells)
                self._put_back.extendleft(reversed(taken[1:]))
                self._line, rows = self._line + 1, self._make_reader()
            taken.clear()
        if error is not None:
            yield self._with_extent(error)

    def _make_reader(self) -> Iterator[list[str]]:
        delimiter = self._header.delimiter
        return csv.reader(self._feed(), delimiter=delimiter, skipinitialspace=True, strict=True)

    def _feed(self) -> Iterator[str]:
        while line := (self._put_back.popleft() if self._put_back else next(self._lines, "")):
            self._taken.append(line)
            self._size += len(line)
            if self._size > MAX_RECORD_CHARACTERS:
                raise csv.Error
            yield line

    def _read_loosely(self) -> list[str] | None:
        """Accept text after a closing quote, as spreadsheets do, if the line's quotes pair up."""
        line, *others = self._taken
        if others or line.count('"') % 2 or self._size > MAX_RECORD_CHARACTERS:
            return None
        return next(csv.reader([line], delimiter=self._header.delimiter, skipinitialspace=True))

    def _is_usable(self, cells: list[str], error: Diagnostic | None) -> bool:
        """Whether a row with too many or too few cells is empty, or differs only in empty ones."""
        if len(cells) > len(self._names):
            return not "".join(cells[len(self._names) :]).strip()
        has_moves = len(cells) > self._moves_index and bool(cells[self._moves_index].strip())
        return (has_moves and error is None) or not "".join(cells).strip(" \t\x1a")

    def _looks_like_row(self, line: str) -> bool:
        """Whether a line after a damaged row is a row too, and not the rest of one of its cells."""
        return line.count(self._header.delimiter) >= len(self._names) - 1

    def _explain(self, row: Record, cells: list[str] | None) -> Diagnostic:
        if len(row.text) > MAX_RECORD_CHARACTERS:
            return oversized_error(self._file, row)
        width = len(self._names)
        if cells is None:
            starts = (self.format.find_cell(row.text, index) for index in range(width))
            first_line = len(self._taken[0])
            quotes = [start - 1 for start, is_quoted in starts if is_quoted and start <= first_line]
            message = "this quote is never closed, or a quote inside its cell is not doubled"
            return record_error(self._file, row, max(quotes, default=0), Code.BAD_ROW, message)
        message = f"this row has {count_of(len(cells), 'cell')}, but the header has {width}"
        if len(cells) < width:
            return record_error(
                self._file, row, len(row.text.rstrip("\r\n")), Code.BAD_ROW, message
            )
        advice = "a cell that holds the separator must be in quotes"
        extra = self.format.find_cell(row.text, width)[0]
        return record_error(self._file, row, extra, Code.BAD_ROW, message, advice)

    def _with_extent(self, error: Diagnostic) -> Diagnostic:
        if self._line <= error.line + 1:
            return error
        return replace(error, _remarks=(f"reading goes on at line {self._line}",))


def _make_unique(names: list[str]) -> list[str]:
    """Number the names that repeat, so that no column hides another."""
    uses: dict[str, int] = {}
    unique = []
    for name in names:
        uses[name] = uses.get(name, 0) + 1
        unique.append(name if uses[name] == 1 or not fold(name) else f"{name}_{uses[name]}")
    return unique

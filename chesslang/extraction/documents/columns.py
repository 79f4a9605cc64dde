"""Puts columns of moves that are printed side by side into reading order.

    1. e4 e5      4. Ba4 Nf6
    2. Nf3 Nc6    5. O-O Be7
    3. Bb5 a6     6. Re1 b5

The move numbers are the evidence. Either each column goes on where the one before it ends, as
here, or all the columns have the same numbers and hold one game each.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from chesslang.extraction.documents.document import Document
from chesslang.extraction.documents.figurines import ends_with_move
from chesslang.ir import Span

_NUMBERED_LINE = re.compile(r"(?m)^[ \t|]*+\(?([0-9]{1,3})(?![0-9])[^\n]{3,200}+$")
_LATER_NUMBER = re.compile(
    r"(?:(?<=  )|(?<=\t)|(?<=\| ))\(?([0-9]{1,3})(?=[.)]? *+[^\W\d]|[.)]? ++[^\s0-9]|[.)]? ++0-)"
    r"|(?<= )([0-9]{1,3})(?=\. *+[^\W\d])"
)

_Cell = tuple[int, Span]  # A move number, and the span of that number with its moves.


def unfold_columns(document: Document) -> Document:
    contents, at = list[Span | str](), 0
    for table in _tables(document.text):
        rows = [_cells(line) for line in table]
        columns = _continuing_columns(rows) or _parallel_columns(document.text, rows)
        if columns:
            contents.append((at, table[0].start()))
            for column in columns:
                is_new_game = column is not columns[0] and column[0][0] == columns[0][0][0]
                contents.append("\n" * is_new_game)
                contents += (content for _, span in column for content in (span, "\n"))
            at = table[-1].end() + 1
    return document.rearranged([*contents, (at, len(document.text))]) if contents else document


def _tables(text: str) -> Iterator[list[re.Match[str]]]:
    """Yield each group of two or more neighbouring lines whose first numbers count up by one."""
    table: list[re.Match[str]] = []
    for line in _NUMBERED_LINE.finditer(text):
        last = table[-1] if table else None
        if last and (line.start() - last.end() > 2 or int(line[1]) != int(last[1]) + 1):
            yield from [table] * (len(table) > 1)
            table = []
        table.append(line)
    yield from [table] * (len(table) > 1)


def _cells(line: re.Match[str]) -> list[_Cell]:
    """Cut a line at each number that may be a move number."""
    numbers = list(_LATER_NUMBER.finditer(line.string, line.end(1), line.end()))
    values = [int(line[1]), *(int(found[1] or found[2]) for found in numbers)]
    edges = [line.start(), *(found.start() for found in numbers), line.end()]
    return list(zip(values, pairwise(edges), strict=True))


def _continuing_columns(rows: list[list[_Cell]]) -> list[list[_Cell]]:
    """Return the columns of one game, or nothing if the numbers do not run down them."""
    columns: list[list[_Cell]] = []
    for row in rows:
        index = -1
        for number, (start, end) in row:
            if number == row[0][0] + (index + 1) * len(rows):
                index += 1
                columns += [[]] * (index == len(columns))
                columns[index].append((number, (start, end)))
            else:  # It is Black's number, or a part of a move.
                number, (start, _) = columns[index].pop()
                columns[index].append((number, (start, end)))
    numbers = [number for column in columns for number, _ in column]
    is_in_order = numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    return columns if is_in_order and len(columns) > 1 and len(numbers) > 3 else []


def _parallel_columns(text: str, rows: list[list[_Cell]]) -> list[list[_Cell]]:
    """Return the columns of several games, or nothing.

    Old books number Black's move too, so each cell of the first row must hold two moves.
    """
    first = rows[0]
    is_parallel = all(number == row[0][0] for row in rows for number, _ in row)
    if len(first) < 2 or not is_parallel or not all(_has_two_moves(text, cell) for cell in first):
        return []
    columns: list[list[_Cell]] = [[] for _ in first]
    for row in rows:
        for index, cell in enumerate(row[: len(first)]):
            if len(row) < len(first):  # One game has ended, so only the indentation tells which.
                distances = [abs(_indent(text, cell) - _indent(text, top)) for top in first]
                index = distances.index(min(distances))
            columns[index].append(cell)
    return columns


def _indent(text: str, cell: _Cell) -> int:
    start, end = cell[1]
    content_start = end - len(text[start:end].lstrip(" \t|"))
    return len(text[text.rfind("\n", 0, start) + 1 : content_start].expandtabs())


def _has_two_moves(text: str, cell: _Cell) -> bool:
    content = re.sub(r"^[\W\d]*", "", text[slice(*cell[1])]).strip(" \t|")
    return len(re.split(r"\s{2,}", content)) == 2 or sum(map(ends_with_move, content.split())) == 2

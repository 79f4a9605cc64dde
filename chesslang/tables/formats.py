"""The forms in which rows are made: CSV, JSON Lines, or lists of values for Arrow.

A worker process does not know how many games come before its part of the input. So the rows of a
game are made with a placeholder for its number, which is filled in when they are written.
"""

import os
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from chesslang.diagnostics import ChesslangError, valid_unicode
from chesslang.io.compression import is_compressed
from chesslang.io.json_text import json_line
from chesslang.tables.columns import GAME_NUMBER, Column
from chesslang.tables.csv_text import csv_cell, csv_cells, move_rows
from chesslang.tables.move_cursor import MoveRowCursor

# For each column, its value if that is the same throughout a game, and otherwise None.
GameValues = list[object]


class Rows(NamedTuple):
    """The rows of one game, in the form that their TableFormat gives them."""

    game: int
    body: Any


class TableFormat:
    """Makes the body of a game's rows. This base class makes a list of values for each column."""

    def __init__(self, columns: list[Column]) -> None:
        self.columns = columns
        self.move_fields = [c.move_field for c in columns if c.move_field is not None]

    def game_body(self, values: GameValues) -> Any:
        """Make a game's one row."""
        return self._finish([[value] for value in values])

    def moves_body(self, values: GameValues, cursor: MoveRowCursor) -> Any:
        """Make a row for each move that the cursor has ahead of it."""
        count = cursor.moves_left()
        of_moves = iter(cursor.columns(self.move_fields))
        return self._finish(
            [
                [value] * count if column.move_field is None else next(of_moves)
                for column, value in zip(self.columns, values, strict=True)
            ]
        )

    def _finish(self, body: list[list[Any]]) -> Any:
        return [
            [text and valid_unicode(text) for text in values]
            if column.has_users_text and column.type is str
            else values
            for column, values in zip(self.columns, body, strict=True)
        ]


class TextFormat(TableFormat):
    """A format whose rows are lines of text."""

    def header(self) -> str:
        return ""

    def text(self, rows: Rows) -> str:
        raise NotImplementedError

    def texts(self, batches: Iterable[list[Rows]]) -> Iterator[str]:
        """Yield the text of a whole file, a piece for each batch of games."""
        yield self.header()
        for batch in batches:
            yield "".join(map(self.text, batch))


class CsvFormat(TextFormat):
    """CSV. A body is UTF-8, in which a byte that UTF-8 never uses stands for the game's number."""

    _PLACEHOLDER = b"\xff"

    def __init__(self, columns: list[Column]) -> None:
        super().__init__(columns)
        self._number_index = columns.index(GAME_NUMBER) if GAME_NUMBER in columns else None
        self._last_between: tuple[GameValues, list[bytes]] = ([], [])

    def header(self) -> str:
        # A reader that guesses the format, as DuckDB does, must see a quote near the top.
        *names, last = [csv_cell(column.name) for column in self.columns]
        return ",".join([*names, last if last.startswith('"') else f'"{last}"']) + "\n"

    def game_body(self, values: GameValues) -> bytes:
        return (b",".join(self._cells(values)) or b'""') + b"\n"  # Readers skip an empty line.

    def moves_body(self, values: GameValues, cursor: MoveRowCursor) -> bytes:
        last_values, between = self._last_between  # One read, since threads may share a format.
        if values != last_values:  # With the default columns, they never change.
            between = self._between_fields(values)
            self._last_between = (values, between)
        return move_rows(cursor, bytes(self.move_fields), between)

    def _between_fields(self, values: GameValues) -> list[bytes]:
        """Return the text before, between and after the cells that differ from move to move."""
        between = [b""]
        for column, cell in zip(self.columns, self._cells(values), strict=True):
            if column.move_field is None:
                between[-1] += cell + b","
            else:
                between.append(b",")
        between[-1] = between[-1][:-1] + b"\n"
        return between

    def _cells(self, values: GameValues) -> list[bytes]:
        cells = csv_cells(values)
        if self._number_index is not None:
            cells[self._number_index] = self._PLACEHOLDER
        return cells

    def text(self, rows: Rows) -> str:
        body: bytes = rows.body
        return body.replace(self._PLACEHOLDER, b"%d" % rows.game).decode()


class JsonLinesFormat(TextFormat):
    """One JSON object a line. In a body, the game's number is null."""

    def _finish(self, body: list[list[Any]]) -> str:
        names = [column.name for column in self.columns]
        rows = zip(*body, strict=True)
        return "".join([json_line(dict(zip(names, row, strict=True))) + "\n" for row in rows])

    def text(self, rows: Rows) -> str:
        body: str = rows.body
        if GAME_NUMBER not in self.columns:
            return body
        # Within a JSON string every quote has a backslash before it, so this can only be the key.
        key = ("{" if self.columns[0] == GAME_NUMBER else " ") + f'"{GAME_NUMBER.name}": '
        return body.replace(f"{key}null", f"{key}{rows.game}")


def format_for(path: str | None, columns: list[Column]) -> TableFormat:
    """Choose a format by a file's suffix. The text formats may be compressed."""
    stem, suffix = os.path.splitext((path or "").lower())
    if suffix == ".parquet":
        return TableFormat(columns)
    suffix = os.path.splitext(stem)[1] if is_compressed(path or "") else suffix
    if suffix in (".jsonl", ".ndjson"):
        return JsonLinesFormat(columns)
    if suffix in (".csv", ""):
        return CsvFormat(columns)
    raise ChesslangError(f"cannot write a table to {path}: use .csv, .jsonl or .parquet")

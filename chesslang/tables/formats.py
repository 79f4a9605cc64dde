"""How a table's rows are written: as CSV, as JSON Lines, or as columns for Arrow."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from chesslang.diagnostics import ChesslangError, valid_unicode
from chesslang.io.compression import is_compressed
from chesslang.io.json_text import json_line
from chesslang.tables.csv_text import csv_cell, move_rows
from chesslang.tables.move_cursor import MoveRowCursor

Row = Sequence[object]


@dataclass(frozen=True)
class Column:
    name: str
    kind: type
    is_ours: bool = False
    """Whether its texts are ours rather than the user's, and so need no care."""


class Rows(NamedTuple):
    """Of one game."""

    game: int
    body: Any


@dataclass
class TableFormat:
    """This one gives a sequence for each column but the first, with its text made valid Unicode."""

    columns: list[Column]

    def body(self, game: int, rows: Sequence[Row]) -> Any:
        return [
            [one and valid_unicode(one) for one in found]
            if column.kind is str and not column.is_ours
            else found
            for column, found in zip(self.columns, zip(*rows, strict=True), strict=True)
        ]

    def body_of_moves(self, game: int, plies: MoveRowCursor, tags: tuple[object, ...]) -> Any:
        return self.body(game, [row + tags for row in plies.rows()])

    def renumbered(self, rows: Rows, game: int) -> Rows:
        return Rows(game, rows.body)


class TextEncoding(TableFormat):
    """Its body is lines of text."""

    def heading(self) -> str:
        return ""

    def texts(self, runs: Iterable[list[Rows]]) -> Iterator[str]:
        yield self.heading()
        for run in runs:
            yield "".join([rows.body for rows in run])


class Csv(TextEncoding):
    def heading(self) -> str:
        """A reader that guesses the format, as DuckDB does, must see a quote near the top."""
        *names, last = ["game", *(_cell(column.name) for column in self.columns)]
        return ",".join([*names, last if last.startswith('"') else f'"{last}"']) + "\n"

    def body(self, game: int, rows: Sequence[Row]) -> Any:
        return "".join([f"{game},{','.join(map(_cell, row))}\n" for row in rows])

    def body_of_moves(self, game: int, plies: MoveRowCursor, tags: tuple[object, ...]) -> Any:
        return move_rows(plies, f"{game},", "".join([f",{_cell(one)}" for one in tags]) + "\n")

    def renumbered(self, rows: Rows, game: int) -> Rows:
        parts = f"\n{rows.body}".split('"')  # Every other one is inside a cell.
        parts[::2] = [part.replace(f"\n{rows.game},", f"\n{game},") for part in parts[::2]]
        return Rows(game, '"'.join(parts)[1:])


class JsonLines(TextEncoding):
    def body(self, game: int, rows: Sequence[Row]) -> Any:
        names = ["game", *(column.name for column in self.columns)]
        values = (dict(zip(names, (game, *row), strict=True)) for row in rows)
        return "".join([json_line(value) + "\n" for value in values])

    def renumbered(self, rows: Rows, game: int) -> Rows:
        old, new = (f'\n{{"game": {number},' for number in (rows.game, game))
        return Rows(game, f"\n{rows.body}".replace(old, new)[1:])


def encoding_for(path: str | None, columns: list[Column]) -> TableFormat:
    """By a file's suffix. The text formats may be compressed."""
    stem, suffix = os.path.splitext((path or "").lower())
    if suffix == ".parquet":
        return TableFormat(columns)
    suffix = os.path.splitext(stem)[1] if is_compressed(path or "") else suffix
    if suffix in (".jsonl", ".ndjson"):
        return JsonLines(columns)
    if suffix in (".csv", ""):
        return Csv(columns)
    raise ChesslangError(f"cannot write a table to {path}: use .csv, .jsonl or .parquet")


def _cell(value: object) -> str:
    return csv_cell(value) if isinstance(value, str) else "" if value is None else str(value)

"""How a table's rows are written: as CSV, as JSON Lines, or as columns for Arrow."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from chesslang.compression import is_compressed
from chesslang.diagnostics import ChesslangError, valid_unicode
from chesslang.machine.game import PlayedGame
from chesslang.selecting.plies import Plies, csv_cell
from chesslang.writing.json_text import json_line

Row = Sequence[object]


@dataclass(frozen=True)
class Column:
    name: str
    kind: type
    is_ours: bool = False
    """Whether its texts are ours rather than the user's, and so need no care."""


@dataclass(frozen=True)
class Rows:
    """Of one game, whose number is put before each row only at the end."""

    game: int
    body: Any


@dataclass
class Encoding:
    """This one gives a sequence for each column, with its text made valid Unicode."""

    columns: list[Column]

    def body(self, rows: Sequence[Row]) -> Any:
        """Of one game."""
        return [
            [one and valid_unicode(one) for one in found]
            if column.kind is str and not column.is_ours
            else found
            for column, found in zip(self.columns, zip(*rows, strict=True), strict=True)
        ]

    def body_of_moves(self, plies: Plies, game: PlayedGame, tags: tuple[object, ...]) -> Any:
        return self.body([row + tags for row in plies.rows(game)])


class TextEncoding(Encoding):
    """Its body is a list of lines, each without its start."""

    def heading(self) -> str:
        return ""

    def start(self, game: int) -> str:
        raise NotImplementedError

    def texts(self, runs: Iterable[list[Rows]]) -> Iterator[str]:
        yield self.heading()
        for run in runs:
            starts = [(self.start(rows.game), rows.body) for rows in run]
            parts = [(start, f"\n{start}".join(lines), "\n") for start, lines in starts]
            yield "".join(chain.from_iterable(parts))


class Csv(TextEncoding):
    def heading(self) -> str:
        return ",".join(["game", *(_cell(column.name) for column in self.columns)]) + "\n"

    def start(self, game: int) -> str:
        return f"{game},"

    def body(self, rows: Sequence[Row]) -> Any:
        return [",".join(map(_cell, row)) for row in rows]

    def body_of_moves(self, plies: Plies, game: PlayedGame, tags: tuple[object, ...]) -> Any:
        return plies.csv_lines(game, "".join([f",{_cell(value)}" for value in tags]))


class JsonLines(TextEncoding):
    def start(self, game: int) -> str:
        return f'{{"game": {game}, '

    def body(self, rows: Sequence[Row]) -> Any:
        names = [column.name for column in self.columns]
        return [json_line(dict(zip(names, row, strict=True)))[1:] for row in rows]


def encoding_for(path: str | None, columns: list[Column]) -> Encoding:
    """By a file's suffix. The text formats may be compressed."""
    stem, suffix = os.path.splitext((path or "").lower())
    if suffix == ".parquet":
        return Encoding(columns)
    suffix = os.path.splitext(stem)[1] if is_compressed(path or "") else suffix
    if suffix in (".jsonl", ".ndjson"):
        return JsonLines(columns)
    if suffix in (".csv", ""):
        return Csv(columns)
    raise ChesslangError(f"cannot write a table to {path}: use .csv, .jsonl or .parquet")


def _cell(value: object) -> str:
    return csv_cell(value) if isinstance(value, str) else "" if value is None else str(value)

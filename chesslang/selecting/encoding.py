"""How a table's rows are written: as CSV, as JSON Lines, or as columns for Arrow."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from chesslang.compression import is_compressed
from chesslang.diagnostics import ChesslangError, valid_unicode
from chesslang.writing.json_text import json_line

_FORMULA = re.compile(r"\s*[-+=@＝＋－＠]|[\t\r]")
_HARMLESS = re.compile(r"-|[-+]?[0-9]+(?:\.[0-9]+)?")
_SPECIAL = re.compile(r'[",;\n\r\t]')
_LONGEST_REMEMBERED = 4_000


@dataclass(frozen=True)
class Column:
    name: str
    kind: type
    is_ours: bool = False
    """Whether its texts are ours rather than the user's, and so need no care."""


@dataclass(frozen=True)
class Encoding:
    """This one leaves the columns as they are, but for making their text valid Unicode."""

    columns: list[Column]

    def body(self, values: list[list[Any]]) -> Any:
        """The rows of one game, from a list of values for each column."""
        return [
            [one and valid_unicode(one) for one in found]
            if column.kind is str and not column.is_ours
            else found
            for column, found in zip(self.columns, values, strict=True)
        ]


class TextEncoding(Encoding):
    """Its body is a list of lines, each without its start."""

    def heading(self) -> str:
        return ""

    def start(self, game: int) -> str:
        raise NotImplementedError

    def text(self, game: int, lines: list[str]) -> str:
        start = self.start(game)
        return start + f"\n{start}".join(lines) + "\n"


class Csv(TextEncoding):
    def heading(self) -> str:
        return ",".join(["game", *(_text_cell(column.name) for column in self.columns)]) + "\n"

    def start(self, game: int) -> str:
        return f"{game},"

    def body(self, values: list[list[Any]]) -> Any:
        return list(map(",".join, zip(*map(_cells, self.columns, values), strict=True)))


class JsonLines(TextEncoding):
    def start(self, game: int) -> str:
        return f'{{"game": {game}, '

    def body(self, values: list[list[Any]]) -> Any:
        names = [column.name for column in self.columns]
        rows = (dict(zip(names, row, strict=True)) for row in zip(*values, strict=True))
        return [json_line(row)[1:] for row in rows]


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


def _cells(column: Column, values: list[Any]) -> Iterable[str]:
    if column.kind is not str:
        return map(_number_cell, values)
    if column.is_ours:
        return [value or "" for value in values] if None in values else values
    is_short = sum(map(len, filter(None, values))) < _LONGEST_REMEMBERED
    return map(_remembered_cell if is_short else _text_cell, values)


@lru_cache(20_000, typed=True)
def _number_cell(value: float | None) -> str:
    return "" if value is None else str(value)


def _text_cell(text: str | None) -> str:
    """A spreadsheet takes a cell that starts with an apostrophe for text."""
    text = valid_unicode(text or "")
    if _FORMULA.match(text) and not _HARMLESS.fullmatch(text):
        text = f"'{text}"
    return '"' + text.replace('"', '""') + '"' if _SPECIAL.search(text) else text


_remembered_cell = lru_cache(20_000)(_text_cell)

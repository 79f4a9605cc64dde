"""How a table's rows are written: as CSV, as JSON Lines, or as columns for Arrow."""

import os
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress, count, repeat
from operator import is_
from typing import Any

from chesslang.compression import is_compressed
from chesslang.diagnostics import ChesslangError, valid_unicode
from chesslang.selecting.plies import joined_rows
from chesslang.writing.json_text import json_line

_FORMULA = re.compile(r"\s*[-+=@＝＋－＠]|[\t\r]")
_HARMLESS = re.compile(r"-|[-+]?[0-9]+(?:\.[0-9]+)?")
_SPECIAL = re.compile(r'[",;\n\r\t]')
_MOST_REMEMBERED = 100_000
_LONGEST_REMEMBERED = 100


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


@dataclass(frozen=True)
class Lookup:
    """Neighbouring columns whose values follow from one key for each row. Keys tend to repeat."""

    keys: Sequence[Hashable]
    values_of: Callable[[Any], tuple[object, ...]]
    width: int


Values = Sequence[Sequence[Any] | Lookup]


@dataclass
class Encoding:
    """This one leaves the columns as they are, but for making their text valid Unicode."""

    columns: list[Column]

    def body(self, values: Values) -> Any:
        """The rows of one game, from the values of each column."""
        plain: list[Any] = []
        for one in values:
            plain += (
                zip(*map(one.values_of, one.keys), strict=True)
                if isinstance(one, Lookup)
                else [one]
            )
        return [
            [one and valid_unicode(one) for one in found]
            if column.kind is str and not column.is_ours
            else list(found)
            for column, found in zip(self.columns, plain, strict=True)
        ]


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
            yield "".join([start + f"\n{start}".join(lines) + "\n" for start, lines in starts])


@dataclass
class Csv(TextEncoding):
    _known: dict[int, dict[Hashable, str]] = field(default_factory=dict)
    """By the first column of a lookup: the cells for each key."""

    def __reduce__(self) -> tuple[object, ...]:
        return Csv, (self.columns,)

    def heading(self) -> str:
        return ",".join(["game", *(_cell(column.name) for column in self.columns)]) + "\n"

    def start(self, game: int) -> str:
        return f"{game},"

    def body(self, values: Values) -> Any:
        cells, at = [], 0
        for one in values:
            if isinstance(one, Lookup):
                cells.append(self._looked_up(one, self._known.setdefault(at, {})))
            else:
                cells.append(list(one if self.columns[at].is_ours else map(_cell, one)))
            at += one.width if isinstance(one, Lookup) else 1
        return joined_rows(cells, ",")

    def _looked_up(self, lookup: Lookup, known: dict[Hashable, str]) -> list[str | None]:
        cells = list(map(known.get, lookup.keys))
        if len(known) > _MOST_REMEMBERED:
            known.clear()
        for row in compress(count(), map(is_, cells, repeat(None))):
            key = lookup.keys[row]
            cells[row] = text = known.get(key) or ",".join(map(_cell, lookup.values_of(key)))
            if len(text) < _LONGEST_REMEMBERED:
                known[key] = text
        return cells


class JsonLines(TextEncoding):
    def start(self, game: int) -> str:
        return f'{{"game": {game}, '

    def body(self, values: Values) -> Any:
        names = [column.name for column in self.columns]
        columns = super().body(values)
        rows = (dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True))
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


def _cell(value: object) -> str:
    """A spreadsheet takes a cell that starts with an apostrophe for text."""
    if not isinstance(value, str):
        return "" if value is None else str(value)
    text = valid_unicode(value)
    if _FORMULA.match(text) and not _HARMLESS.fullmatch(text):
        text = f"'{text}"
    return '"' + text.replace('"', '""') + '"' if _SPECIAL.search(text) else text

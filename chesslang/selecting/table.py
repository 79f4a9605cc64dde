"""Games as rows: one for each game, or one for each move of its main line."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Literal

from chesslang.diagnostics import ChesslangError, quoted
from chesslang.dialects.dialect import DEFAULT_DIALECT, built_in_dialect, fen_writer
from chesslang.machine.game import PlayedGame
from chesslang.products.product import Context, Output, Product
from chesslang.rules.status import status
from chesslang.selecting.encoding import Column, Encoding, Lookup, Rows, Values
from chesslang.selecting.facts import TagReader, known_value
from chesslang.selecting.plies import MoveColumns

Per = Literal["game", "move"]

_FURTHER_TAGS = ("WhiteElo", "BlackElo", "ECO", "TimeControl", "Termination")
_RATING = re.compile(r"(?i).*(?:elo|uscf|rating(?:diff|deviation)?)")
_WHOLE_NUMBER = re.compile(r"[-+]?[0-9]{1,18}")
_MOVE_COLUMNS = [
    Column("ply", int),
    *(
        Column(name, str, is_ours=True)
        for name in ("side", "san", "uci", "piece", "captured", "fen")
    ),
    Column("clock", float),
    Column("evaluation", float),
    Column("mate", int),
    Column("comment", str),
]


def tag_names(per: Per, tags: Sequence[str] | None) -> list[str]:
    if tags is not None:
        return list(dict.fromkeys(filter(None, map(str.strip, tags))))
    required = built_in_dialect(DEFAULT_DIALECT).grammar.tags.required
    return [*required, *_FURTHER_TAGS] if per == "game" else []


def columns_of(per: Per, tags: list[str]) -> list[Column]:
    """All but the first, which is `game`."""
    of_tags = [Column(name, int if _RATING.fullmatch(name) else str) for name in tags]
    columns = _MOVE_COLUMNS + of_tags
    if per == "game":
        ending = [Column("plies", int), Column("status", str, True), Column("fen", str, True)]
        columns = [Column("file", str), Column("line", int), *of_tags, *ending]
    names = ["game", *(column.name for column in columns)]
    for name in tags:
        if names.count(name) > 1:
            raise ChesslangError(f"the table already has a column {quoted(name)}")
    return columns


class Table(Product):
    def __init__(self, context: Context, per: Per, tags: list[str], encoding: Encoding) -> None:
        super().__init__(context)
        self._encoding = encoding
        self._tag_columns = [one for one in encoding.columns if one.name in tags]
        self._tags = TagReader(context.dialect)
        self.needs_notes = per == "move"
        if per == "move":
            san, uci = built_in_dialect(DEFAULT_DIALECT).speller, built_in_dialect("uci").speller
            self._moves = MoveColumns(san, uci, fen_writer())
            self._readings = lru_cache(20_000)(self._read)

    def of_sound(self, game: PlayedGame) -> list[Output]:
        tags = self._tags.of(game.score) if self._tag_columns else {}
        if len(self.context.tag_names) < 1_000:
            self.context.tag_names.update(tags)
        values = [_typed(known_value(tags, one.name), one) for one in self._tag_columns]
        columns = self._per_move(game, values) if self.needs_notes else self._per_game(game, values)
        number = self.context.games_before + game.score.number
        is_empty = self.needs_notes and not game.line.moves
        return [] if is_empty else [Rows(number, self._encoding.body(columns))]

    def _per_game(self, game: PlayedGame, tags: list[object]) -> Values:
        line = game.line
        ending = status(line.position, line.start, line.moves) if game.has_rules else None
        fen = None if game.symbols else fen_writer().final(game)
        row = [self.context.file, game.first_line(), *tags, len(line.moves), ending, fen]
        return [[value] for value in row]

    def _per_move(self, game: PlayedGame, tags: list[object]) -> Values:
        *facts, comments = self._moves.of(game)
        plies = Lookup(range(1, len(comments) + 1), _alone, 1)
        of_tags = [Lookup([tuple(tags)] * len(comments), tuple, len(tags))] if tags else []
        return [plies, *facts, Lookup(comments, self._readings, 4), *of_tags]

    def _read(self, comment: str | None) -> tuple[object, ...]:
        return (*self.context.dialect.readings.of([comment or ""]), comment)

    def renumbered(self, output: Output, games: int) -> Output:
        if not isinstance(output, Rows):
            return output
        return replace(output, game=self.context.games_before + games + output.game)


def _alone(value: object) -> tuple[object]:
    return (value,)


def _typed(value: str | None, column: Column) -> object:
    if value is None or column.kind is str:
        return value
    return int(value) if _WHOLE_NUMBER.fullmatch(value) else None

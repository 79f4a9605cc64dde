"""Games as rows: one for each game, or one for each move of its main line."""

import re
from collections.abc import Sequence
from typing import Literal

from chesslang.diagnostics import ChesslangError, quoted
from chesslang.interpreter.tree import PlayedGame
from chesslang.query.tags import TagReader, known_value
from chesslang.registry.dialect import DEFAULT_DIALECT, built_in_dialect, fen_writer
from chesslang.rules.outcome import game_status
from chesslang.tables.formats import Column, Row, Rows, TableFormat
from chesslang.tables.move_cursor import MoveRowCursor
from chesslang.visitors.visitor import Output, Visitor, VisitorContext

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


class Table(Visitor):
    def __init__(
        self, context: VisitorContext, per: Per, tags: list[str], encoding: TableFormat
    ) -> None:
        super().__init__(context)
        self._encoding = encoding
        self._tag_columns = [one for one in encoding.columns if one.name in tags]
        self._tags = TagReader(context.dialect)
        self._per = per
        if per == "move":
            san, uci = (
                built_in_dialect(DEFAULT_DIALECT).formatter,
                built_in_dialect("uci").formatter,
            )
            self._plies = MoveRowCursor(san, uci, fen_writer(), context.dialect.comment_commands)

    def visit_game(self, game: PlayedGame) -> list[Output]:
        tags = self._tags.of(game.raw) if self._tag_columns else {}
        if len(self.context.tag_names) < 1_000:
            self.context.tag_names.update(tags)
        values = tuple([_typed(known_value(tags, one.name), one) for one in self._tag_columns])
        number = self.context.games_before + game.raw.number
        if self._per == "game":
            return [Rows(number, self._encoding.body(number, [self._per_game(game, values)]))]
        if not game.main_line.moves:
            return []
        self._plies.begin(game)
        return [Rows(number, self._encoding.body_of_moves(number, self._plies, values))]

    def _per_game(self, game: PlayedGame, tags: Row) -> Row:
        line = game.main_line
        ending = game_status(line.position, line.start, line.moves) if game.has_rules else None
        fen = None if game.symbols else fen_writer().write_final(game)
        return [self.context.file, game.line_number(), *tags, len(line.moves), ending, fen]

    def renumber(self, output: Output, games: int) -> Output:
        if not isinstance(output, Rows):
            return output
        return self._encoding.renumbered(output, self.context.games_before + games + output.game)


def _typed(value: str | None, column: Column) -> object:
    if value is None or column.kind is str:
        return value
    return int(value) if _WHOLE_NUMBER.fullmatch(value) else None

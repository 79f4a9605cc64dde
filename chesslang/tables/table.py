"""The visitor that turns each game into rows."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from chesslang.interpreter.tree import GameTree, PlayedGame
from chesslang.query.comparisons import status_of
from chesslang.query.conditions import variant_of
from chesslang.query.tags import MAX_TAG_NAMES, TagReader, known_speed, known_values
from chesslang.registry.dialect import fen_writer
from chesslang.tables.columns import Per
from chesslang.tables.formats import Rows, TableFormat
from chesslang.tables.move_cursor import SPENT, MoveRowCursor
from chesslang.tables.move_timer import timers_for
from chesslang.visitors.visitor import Output, Visitor, VisitorContext

_INTEGER = re.compile(r"[-+]?[0-9]{1,18}")


class _GameFacts(NamedTuple):
    """What the columns that describe a whole game are taken from."""

    game: GameTree
    tags: Mapping[str, str]
    file: str
    line: int | None

    def plies(self) -> int | None:
        return None if self.game.has_unknown_variant else len(self.game.main_line.moves)

    def final_fen(self) -> str | None:
        has_no_fen = self.game.symbols or self.game.has_unknown_variant
        return None if has_no_fen else fen_writer().write_final(self.game)


# The column `game` is not here, because the table's format fills it in.
_GAME_COLUMNS: dict[str, Callable[[_GameFacts], object]] = {
    "file": lambda facts: facts.file,
    "line": lambda facts: facts.line,
    "plies": _GameFacts.plies,
    "status": lambda facts: status_of(facts.game),
    "speed": lambda facts: known_speed(facts.tags),
    "variant": lambda facts: variant_of(facts.game),
    "fen": _GameFacts.final_fen,
}


class TableVisitor(Visitor):
    """Makes a row for each game, or a row for each move of its main line."""

    def __init__(self, context: VisitorContext, per: Per, table_format: TableFormat) -> None:
        super().__init__(context)
        self._format = table_format
        self._tags = TagReader(context.dialect)
        columns = list(enumerate(table_format.columns))
        self._tag_names = [column.tag for _, column in columns if column.tag]
        self._tag_columns = [(index, column.type is int) for index, column in columns if column.tag]
        self._game_columns = [
            (index, _GAME_COLUMNS[column.name])
            for index, column in columns
            if column.name in _GAME_COLUMNS and column.tag is None and column.move_field is None
        ]
        self._wants_spent = SPENT in table_format.move_fields
        names = {column.name for column in table_format.columns}
        self._wants_line = "line" in names
        self.needs_tags = bool(self._tag_columns) or self._wants_spent or "speed" in names
        self.needs_comments = per == "move"
        self._cursor = None
        if per == "move":
            self._cursor = MoveRowCursor(context.dialect, table_format.move_fields)

    def visit_game(self, game: PlayedGame, /) -> list[Output]:
        number = self.context.games_before + game.raw.number
        line = game.line_number() if self._wants_line else None
        rows = self.rows(game, number, self.context.file, line)
        return [] if rows is None else [rows]

    def renumber(self, output: Output, games: int, /) -> Output:
        if not isinstance(output, Rows):
            return output
        return Rows(self.context.games_before + games + output.game, output.body)

    def rows(self, game: GameTree, number: int, file: str, line: int | None) -> Rows | None:
        """Make a game's rows. A game without moves has none in a table of moves."""
        tags = self._tags.tags(game) if self.needs_tags else {}
        if len(self.context.tag_names) < MAX_TAG_NAMES:
            self.context.tag_names.update(tags)
        values = self._game_values(_GameFacts(game, tags, file, line))
        if self._cursor is None:
            return Rows(number, self._format.game_body(values))
        if not game.main_line.moves:
            return None
        timers = timers_for(tags, game.main_line.start) if self._wants_spent else []
        self._cursor.begin(game, timers)
        return Rows(number, self._format.moves_body(values, self._cursor))

    def _game_values(self, facts: _GameFacts) -> list[object]:
        values: list[object] = [None] * len(self._format.columns)
        tag_values = known_values(facts.tags, self._tag_names)
        for (index, is_integer), value in zip(self._tag_columns, tag_values, strict=True):
            if not is_integer:
                values[index] = value
            elif value is not None and _INTEGER.fullmatch(value):
                values[index] = int(value)
        for index, value_of in self._game_columns:
            values[index] = value_of(facts)
        return values

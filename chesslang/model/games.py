"""From a played game to the library's value."""

from dataclasses import dataclass

from chesslang.interpreter.tree import GameTree, PlayedGame
from chesslang.model.facts import OwnText
from chesslang.model.lazy import lazy_values
from chesslang.model.values import Game, LineSource, Move, Position, final_position, make_position
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect, built_in_dialect, fen_writer
from chesslang.rules.board import (
    NO_MOVE,
    Board,
)
from chesslang.rules.outcome import game_status


@dataclass(slots=True)
class _Played:
    game: GameTree
    main: LineSource
    always_en_passant: bool

    def comments(self, _: int) -> tuple[str, ...]:
        return self.main.comments(-1)

    def glyphs(self, _: int) -> tuple[int, ...]:
        return self.main.glyphs(-1)

    def moves(self, _: int) -> tuple[Move, ...]:
        return self.main.all()

    def result(self, _: int) -> str | None:
        outcome = self.game.final_result()
        forms = built_in_dialect(DEFAULT_DIALECT).exporter.templates
        return forms.fixed_text("result", outcome) if outcome else None

    def start(self, _: int) -> Position:
        return make_position(
            Board() if self.game.is_script else self.game.main_line.start, NO_MOVE, True
        )

    def position(self, _: int) -> Position:
        game, writer = self.game, fen_writer()
        position = final_position(game)
        if game.is_script and not game.symbols:
            vars(position)["fen"] = writer.placement(game.main_line.position)
        elif not game.symbols:
            vars(position)["fen"] = writer.write_final(game, self.always_en_passant)
        return position

    def status(self, _: int) -> str | None:
        line = self.game.main_line
        return game_status(line.position, line.start, line.moves) if self.game.has_rules else None


def game_value(
    game: PlayedGame, dialect: Dialect, file: str, always_en_passant: bool, answers: list[str]
) -> Game:
    score, batch = game.raw, game.raw.buffer
    starts, ends = batch.starts[score.first : score.last], batch.ends[score.first : score.last]
    own, place = batch.text[score.begin : score.end], batch.line_and_column(score.begin)
    text = OwnText(own, *place, score.begin, score.first, starts, ends, dialect, always_en_passant)
    kept = game.detached()
    value: Game = lazy_values(
        Game, _Played(kept, LineSource(game.main_line, text), always_en_passant), 0, 1
    )[0]
    vars(value).update(
        file=file,
        number=score.number,
        line=game.line_number(),
        dialect=dialect.name,
        tags=game.tags,
        operations=game.operations,
        answers=tuple(answers),
    )
    return value

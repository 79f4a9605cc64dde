"""Each game as a value of the library."""

from dataclasses import replace

from chesslang.interpreter.tree import PlayedGame
from chesslang.model.games import game_value
from chesslang.model.values import Game
from chesslang.visitors.visitor import Output, Visitor, VisitorContext


class GameVisitor(Visitor):
    needs_annotations = True

    def __init__(self, context: VisitorContext) -> None:
        super().__init__(context)
        self._answers: list[str] = []

    def visit(self, game: PlayedGame) -> list[Output]:
        self._answers = (self._answers if game.raw.continues else []) + game.answers
        return super().visit(game)

    def visit_game(self, game: PlayedGame) -> list[Output]:
        return [self.value(game)]

    def value(self, game: PlayedGame) -> Game:
        context = self.context
        return game_value(
            game, context.dialect, context.file, context.always_en_passant, self._answers
        )

    def renumber(self, output: Output, games: int) -> Output:
        return replace(output, number=output.number + games) if isinstance(output, Game) else output

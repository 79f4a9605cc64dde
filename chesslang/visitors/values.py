"""The visitor behind the library's `run`, which makes a `Game` of each game."""

from dataclasses import replace

from chesslang.interpreter.tree import PlayedGame
from chesslang.model.source_text import SourceText
from chesslang.model.values import Game
from chesslang.model.views import GameView, make_game
from chesslang.visitors.visitor import Output, Visitor, VisitorContext


class GameVisitor(Visitor):
    """Outputs each valid game as a `Game`."""

    needs_annotations = True
    batch_size = 20  # More would be enough new objects to set off the garbage collector.

    def __init__(self, context: VisitorContext) -> None:
        super().__init__(context)
        self._answers: list[str] = []  # Of the whole script, which may arrive in several parts.

    def visit(self, game: PlayedGame) -> list[Output]:
        if game.answers or self._answers:
            self._answers = (self._answers if game.raw.continues else []) + game.answers
        return super().visit(game)

    def visit_game(self, game: PlayedGame) -> list[Output]:
        return [self.value(game)]

    def value(self, game: PlayedGame) -> Game:
        context = self.context
        source = SourceText(game.raw)
        view = GameView(game.detached(), context.dialect, source, context.always_en_passant)
        value = make_game(view, context.file, game.raw.number, game.line_number())
        if self._answers:
            vars(value)["answers"] = tuple(self._answers)
        return value

    def renumber(self, output: Output, games: int) -> Output:
        return replace(output, number=output.number + games) if isinstance(output, Game) else output

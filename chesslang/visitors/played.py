"""Hands over each game as the interpreter left it."""

from chesslang.interpreter.tree import PlayedGame
from chesslang.visitors.visitor import Output, Visitor


class PlayedGameVisitor(Visitor):
    """Outputs a pair of a `PlayedGame` and its `Dialect`, also for errors and stray text."""

    def visit(self, game: PlayedGame) -> list[Output]:
        return [(game, self.context.dialect)]

"""Each game as a value of the library."""

from dataclasses import replace

from chesslang.interpreter.tree import PlayedGame
from chesslang.model.games import game_value
from chesslang.model.values import Game
from chesslang.visitors.visitor import Context, Output, Visitor


class Values(Visitor):
    needs_notes = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._answers: list[str] = []

    def make(self, game: PlayedGame) -> list[Output]:
        self._answers = (self._answers if game.score.continues else []) + game.answers
        return super().make(game)

    def of_sound(self, game: PlayedGame) -> list[Output]:
        return [self.value(game)]

    def value(self, game: PlayedGame) -> Game:
        context = self.context
        return game_value(
            game, context.dialect, context.file, context.always_en_passant, self._answers
        )

    def renumbered(self, output: Output, games: int) -> Output:
        return replace(output, number=output.number + games) if isinstance(output, Game) else output

"""Each game in another dialect."""

from collections.abc import Collection

from chesslang.interpreter.tree import Line, PlayedGame
from chesslang.registry.dialect import Dialect
from chesslang.visitors.visitor import Context, Output, Visitor
from chesslang.writer.exporter import NOTE_NAMES


class Convert(Visitor):
    """`strip` names the kinds of annotation to leave out."""

    needs_notes = True

    def __init__(self, context: Context, target: Dialect, strip: Collection[str] = ()) -> None:
        super().__init__(context)
        self._exporter = target.exporter
        self._stripped = tuple(kind for kind, name in NOTE_NAMES.items() if name in strip)

    def of_sound(self, game: PlayedGame) -> list[Output]:
        if self._stripped:
            self._strip(game.line)
        text = self._exporter.game(game, self.context.left_out, self.context.always_en_passant)
        game.line.forget_notes()
        return [text]

    def _strip(self, line: Line) -> None:
        line.notes[:] = [pair for pair in line.notes if not isinstance(pair[1], self._stripped)]
        for _, note in line.notes:
            if isinstance(note, Line):
                self._strip(note)

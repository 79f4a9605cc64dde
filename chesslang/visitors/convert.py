"""Each game in another dialect."""

from collections.abc import Collection

from chesslang.interpreter.tree import Line, PlayedGame
from chesslang.registry.dialect import Dialect
from chesslang.visitors.visitor import Output, Visitor, VisitorContext
from chesslang.writer.exporter import ANNOTATION_NAMES


class ConvertVisitor(Visitor):
    """`strip` names the kinds of annotation to leave out."""

    needs_annotations = True

    def __init__(
        self, context: VisitorContext, target: Dialect, strip: Collection[str] = ()
    ) -> None:
        super().__init__(context)
        self._exporter = target.exporter
        self._stripped = tuple(kind for kind, name in ANNOTATION_NAMES.items() if name in strip)

    def visit_game(self, game: PlayedGame) -> list[Output]:
        if self._stripped:
            self._strip(game.main_line)
        text = self._exporter.format_game(
            game, self.context.left_out, self.context.always_en_passant
        )
        game.main_line.clear_annotations()
        return [text]

    def _strip(self, line: Line) -> None:
        line.annotations[:] = [
            pair for pair in line.annotations if not isinstance(pair[1], self._stripped)
        ]
        for _, note in line.annotations:
            if isinstance(note, Line):
                self._strip(note)

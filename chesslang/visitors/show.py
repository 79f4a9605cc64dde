"""The visitor of `run`, which shows each game's final position as text."""

from functools import cached_property
from typing import TYPE_CHECKING, Literal

from chesslang.diagnostics import InexpressibleError
from chesslang.interpreter.tree import PlayedGame
from chesslang.registry.dialect import fen_writer
from chesslang.rules.board import NO_MOVE, Board, checked_square, moved_squares
from chesslang.visitors.visitor import Output, Visitor, VisitorContext

if TYPE_CHECKING:
    from chesslang.writer.positions import PositionWriter

View = Literal["board", "placement", "fen", "unicode"]


class ShowVisitor(Visitor):
    """Shows a game's final position or, with `each_move`, the position after every move.

    Without a `view` it takes the one that suits the dialect. For a script, that is its answers.
    """

    needs_tags = False

    def __init__(
        self,
        context: VisitorContext,
        view: View | None = None,
        each_move: bool = False,
        colour: bool = False,
    ) -> None:
        super().__init__(context)
        grammar = context.dialect.grammar
        self._answers_only = view is None and grammar.is_script
        self._view = view or (
            "board" if grammar.layout_names.isdisjoint({"position", "tag"}) else "fen"
        )
        self._keeps_bare = view is None
        self._each_move = each_move
        self._colour = colour
        self._is_final_fen = self._view == "fen" and not each_move
        is_apart = self._view == "unicode" or (self._view == "board" and each_move)
        self._ending = "\n\n" if is_apart else "\n"

    @cached_property
    def _fen(self) -> "PositionWriter":
        return fen_writer()

    def visit(self, game: PlayedGame) -> list[Output]:
        if self._answers_only:
            return [answer + "\n" for answer in game.answers]
        if not game.is_valid() or game.has_unknown_variant:
            return []
        if self._is_final_fen and not game.placement_only:
            return [self._fen.write_final(game, self.context.always_en_passant) + "\n"]
        line, texts = game.main_line, []
        if self._each_move:
            texts = [
                self._picture(game, before.position.after(move), move)
                for before, move in line.plies()
            ]
        texts[-1:] = [self._picture(game, line.position, line.moves[-1] if line.moves else NO_MOVE)]
        return [self._ending.join(texts) + self._ending]

    def _picture(self, game: PlayedGame, position: Board, move: int) -> str:
        """Return one position in the chosen view. `move` is the one that led to it."""
        if self._view in ("board", "unicode"):
            return self._diagram(game.symbols or position.cells.decode(), position, move)
        if game.symbols:
            raise InexpressibleError(
                "FEN cannot express a board that holds symbols other than chess pieces"
            )
        if self._view == "placement" or (self._keeps_bare and game.placement_only):
            return self._fen.write_bare(position)
        if position is game.main_line.position:
            return self._fen.write_final(game, self.context.always_en_passant)
        return self._fen.write(position, self.context.always_en_passant)

    def _diagram(self, cells: str, position: Board, move: int) -> str:
        if self._view == "board":
            return "\n".join([cells[start : start + 8] for start in range(0, 64, 8)])
        from chesslang.pictures.text_board import unicode_board

        last_move, check = moved_squares(move), checked_square(position)
        pockets = position.pockets.decode() if position.variant.has_pockets else None
        return unicode_board(
            cells, colour=self._colour, last_move=last_move, check=check, pockets=pockets
        )

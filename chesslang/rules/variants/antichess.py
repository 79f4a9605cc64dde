"""Antichess: captures are compulsory, and a player wins by having no piece or no move left.

The king is an ordinary piece. There is no check and no castling, and a pawn may become a king.
"""

from chesslang.codes import Code
from chesslang.rules.attacks import ROLE_OF
from chesslang.rules.board import Board, origin_of, target_of
from chesslang.rules.movegen import has_pseudo_legal_capture, legal_moves
from chesslang.rules.pieces import BISHOP, BLACK, KING, NO_ROLE, SQUARE_NAMES, WHITE
from chesslang.rules.variant import Ending, Objection, Variant, pawn_flaws, square_colours
from chesslang.rules.wording import piece_on, player


class Antichess(Variant):
    """The rules that Lichess uses, under which a player who is stalemated wins."""

    name = "antichess"
    title = "Antichess"
    promotions = (*Variant.promotions, KING)
    has_castling = False
    has_royal_kings = False
    stalemate_wins = True

    def allows(self, position: Board, move: int, is_safe: bool) -> bool:
        return bool(position.captured_role(move)) or not has_pseudo_legal_capture(position)

    def objection(self, position: Board, move: int) -> Objection | None:
        captures = legal_moves(position)
        origin, target = origin_of(captures[0]), target_of(captures[0])
        label = f"{piece_on(position, origin)} can capture on {SQUARE_NAMES[target]}"
        squares = [square for move in captures for square in (origin_of(move), target_of(move))]
        message = "a capture is compulsory"
        return Objection(message, label, squares, Code.COMPULSORY_CAPTURE, tuple(captures))

    def ending(self, position: Board) -> Ending | None:
        for side in (WHITE, BLACK):
            if not position.has_pieces(side):
                return Ending("no-pieces", side, f"{player(side)} has no pieces left")
        return None

    def lacks_winning_material(self, position: Board) -> bool:
        """Neither side can be made to capture if all are bishops that can never meet."""
        if any(ROLE_OF[cell] not in (NO_ROLE, BISHOP) for cell in position.cells):
            return False
        white, black = (position.squares_of(side, BISHOP) for side in (WHITE, BLACK))
        return square_colours(white).isdisjoint(square_colours(black))

    def flaws(self, position: Board) -> list[Objection]:
        return pawn_flaws(position)

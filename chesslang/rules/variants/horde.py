"""Horde: 36 white pawns and no white king play against Black's usual pieces.

White wins by checkmate, and Black by capturing everything.
"""

from typing import Final

from chesslang.rules.attacks import HOME_ROW, PIECES
from chesslang.rules.board import Board, origin_of
from chesslang.rules.pieces import BLACK, KING, NO_SQUARE, PAWN, WHITE
from chesslang.rules.variant import (
    END_RANKS,
    Ending,
    Objection,
    Variant,
    king_count_flaws,
    pawn_flaws,
)

_KINGS_RULE: Final = "in Horde, Black has one king and White has none"
_PAWNS_RULE: Final = "no pawn stands on rank 8, and only White's stand on rank 1"


class Horde(Variant):
    """Pawns on the first rank may advance two squares, but cannot then be taken en passant."""

    name = "horde"
    title = "Horde"
    initial_cells = b"rnbqkbnr" + b"p" * 8 + b"." * 8 + b".PP..PP." + b"P" * 32
    has_first_rank_pawns = True

    def play(self, position: Board, move: int) -> None:
        position.move_pieces(move)
        if origin_of(move) >> 3 == HOME_ROW[WHITE]:
            position.en_passant = NO_SQUARE

    def ending(self, position: Board) -> Ending | None:
        if position.has_pieces(WHITE):
            return None
        return Ending("no-pieces", BLACK, "White has no pieces left")

    def lacks_winning_material(self, position: Board) -> bool:
        return False  # Even a bare black king can capture what White has left.

    def flaws(self, position: Board) -> list[Objection]:
        flaws = king_count_flaws(position, BLACK, _KINGS_RULE)
        if kings := position.squares_of(WHITE, KING):
            flaws.append(Objection("White has a king", _KINGS_RULE, kings))
        forbidden = tuple(
            square
            for square in END_RANKS
            if square >> 3 != HOME_ROW[WHITE] or position.cells[square] != PIECES[WHITE][PAWN]
        )
        return flaws + pawn_flaws(position, forbidden, _PAWNS_RULE)

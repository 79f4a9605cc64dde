"""The numbers that stand for sides, kinds of piece, squares and wings."""

from typing import Final

WHITE: Final = 0
BLACK: Final = 1
NO_SIDE: Final = 2
SIDE_NAMES: Final = ("white", "black")

NO_ROLE: Final = 0
PAWN: Final = 1
KNIGHT: Final = 2
BISHOP: Final = 3
ROOK: Final = 4
QUEEN: Final = 5
KING: Final = 6
ROLE_NAMES: Final = ("piece", "pawn", "knight", "bishop", "rook", "queen", "king")

# Squares run from a8 (0) to h1 (63).
NO_SQUARE: Final = -1
SQUARE_NAMES: Final = [file + rank for rank in "87654321" for file in "abcdefgh"]

KING_WING: Final = 1
QUEEN_WING: Final = 2
EITHER_WING: Final = 3

"""The numbers that stand for sides, roles, squares and wings.

A side is White or Black, and a role is a kind of piece, such as a knight. A wing is the king's or
the queen's half of the board.
"""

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

# Squares run from a8 (0) to h1 (63), so `square >> 3` is the row from the top and `square & 7`
# is the file.
NO_SQUARE: Final = -1
SQUARE_NAMES: Final = [file + rank for rank in "87654321" for file in "abcdefgh"]

KING_WING: Final = 1
QUEEN_WING: Final = 2
EITHER_WING: Final = 3

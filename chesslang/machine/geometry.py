"""Tables of how the pieces move on an empty board."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from chesslang.ir import BISHOP, BLACK, KING, KNIGHT, NO_SIDE, PAWN, QUEEN, ROOK, WHITE

if TYPE_CHECKING:
    from mypy_extensions import i64

EMPTY: Final = 46  # "."

# A square beyond the board that nothing attacks: where the king of a side without one stands.
NOWHERE: Final = 64

# The cell that holds a piece, by side and role.
PIECES: Final[list[list[i64]]] = [
    [ord(letter) for letter in letters] for letters in (".PNBRQK", ".pnbrqk")
]
FORWARD: Final[list[i64]] = [-8, 8]
HOME_ROW: Final = [7, 0]
PAWN_ROW: Final[list[i64]] = [6, 1]

# By cell: its side, its role, and one bit for the two together.
SIDE_OF: Final[list[i64]] = [NO_SIDE] * 128
ROLE_OF: Final[list[i64]] = [0] * 128
BIT_OF: Final[list[i64]] = [0] * 128
SIDE_BITS: Final[list[i64]] = [0x00FF, 0xFF00]

# By role and square: the lines of squares that the piece moves along.
RAYS: Final[list[list[list[bytes]]]] = [[] for _ in range(7)]
# By `target * 64 + origin`: the bits of the pieces that would attack target from origin.
ATTACKERS: Final[list[i64]] = [0] * (65 * 64)
# By role and square: the squares of all its rays.
REACH: Final[list[list[bytes]]] = [[] for _ in range(7)]
# By start, then other: the line from start through other to the edge, empty if there is none,
# and the part of that line before other.
LINES_FROM: Final = [[b""] * 64 for _ in range(65)]
PATHS_FROM: Final = [[b""] * 64 for _ in range(65)]
# By square: its bit in a set of files, and in a set of rows.
FILE_BIT: Final[list[i64]] = [1 << (square & 7) for square in range(64)]
ROW_BIT: Final[list[i64]] = [1 << (square >> 3) for square in range(64)]

_STRAIGHT: Final = [(-1, 0), (1, 0), (0, -1), (0, 1)]
_DIAGONAL: Final = [(-1, -1), (-1, 1), (1, -1), (1, 1)]
_JUMPS: Final = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)]


def _rays(square: int, steps: list[tuple[int, int]], reach: int) -> list[bytes]:
    rays = []
    for down, across in steps:
        ray: list[int] = []
        row, file = (square >> 3) + down, (square & 7) + across
        while 0 <= row < 8 and 0 <= file < 8 and len(ray) < reach:
            ray.append(row * 8 + file)
            row, file = row + down, file + across
        if ray:
            rays.append(bytes(ray))
    return rays


def _mark_attacks(origin: int, rays: list[bytes], bits: int) -> None:
    for ray in rays:
        for target in ray:
            ATTACKERS[target * 64 + origin] |= bits


def _fill_tables() -> None:
    for side in (WHITE, BLACK):
        for role in range(PAWN, KING + 1):
            cell = PIECES[side][role]
            SIDE_OF[cell], ROLE_OF[cell], BIT_OF[cell] = side, role, 1 << (side * 8 + role)
    for square in range(64):
        straight, diagonal = _rays(square, _STRAIGHT, 7), _rays(square, _DIAGONAL, 7)
        RAYS[KNIGHT].append(_rays(square, _JUMPS, 1))
        RAYS[BISHOP].append(diagonal)
        RAYS[ROOK].append(straight)
        RAYS[QUEEN].append(straight + diagonal)
        RAYS[KING].append([ray[:1] for ray in straight + diagonal])
        for role in range(KNIGHT, KING + 1):
            _mark_attacks(square, RAYS[role][square], 0x101 << role)
            REACH[role].append(b"".join(RAYS[role][square]))
        _mark_attacks(square, _rays(square, _DIAGONAL[:2], 1), 0x001 << PAWN)
        _mark_attacks(square, _rays(square, _DIAGONAL[2:], 1), 0x100 << PAWN)
        for ray in straight + diagonal:
            for distance, other in enumerate(ray):
                LINES_FROM[square][other] = ray
                PATHS_FROM[square][other] = ray[:distance]


_fill_tables()


def between(start: int, end: int) -> list[int]:
    """The squares strictly between two that share a line."""
    return list(PATHS_FROM[start][end])


def cell_text(cells: list[int]) -> str:
    return "".join(map(chr, cells))

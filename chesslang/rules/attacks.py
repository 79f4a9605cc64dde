"""Tables of how the pieces move on an empty board. They are bytes, which compile to C arrays."""

from typing import Final

from chesslang.rules.pieces import BISHOP, KING, KNIGHT, NO_SIDE, QUEEN, ROOK

EMPTY: Final = 46  # "."

# The square of a king that is missing or cannot be checked. Nothing attacks it.
OFF_BOARD: Final = 64

# By side and role: the cell that holds such a piece, which is its letter in FEN.
PIECES: Final = [b".PNBRQK", b".pnbrqk"]
# The same by `side * 7 + role`, which compiled code reads faster.
FLAT_PIECES: Final = b"".join(PIECES)
# By side: its lowest and its highest cell. No other cell lies between them.
LOWEST_CELL: Final = bytes(min(cells[1:]) for cells in PIECES)
HIGHEST_CELL: Final = bytes(max(cells[1:]) for cells in PIECES)
# By side: its pawns' step, and the rows of its pieces and of its pawns.
FORWARD: Final = [-8, 8]
HOME_ROW: Final = bytes([7, 0])
PAWN_ROW: Final = bytes([6, 1])

# By cell: its role, its side, and a bit for the way that it attacks. Black's pawns have bit 0.
ROLE_OF: Final = bytes(max(0, *(cells.find(cell) for cells in PIECES)) for cell in range(128))
SIDE_OF: Final = bytes(cell in PIECES[1] if ROLE_OF[cell] else NO_SIDE for cell in range(128))
ATTACK_BIT: Final = bytes(
    1 if cell == PIECES[1][1] else (1 << ROLE_OF[cell]) & ~1 for cell in range(128)
)

# In ATTACKERS, this bit is set for two squares that share a rank, a file or a diagonal.
IN_LINE: Final = 1 << QUEEN

# By role and square: the lines of squares that the piece moves along.
RAYS: Final[list[list[list[bytes]]]] = [[] for _ in range(7)]
# By `role * 64 + square`: the squares of all its rays.
REACH: Final = [b""] * (7 * 64)

_STRAIGHT: Final = [(-1, 0), (1, 0), (0, -1), (0, 1)]
_DIAGONAL: Final = [(-1, -1), (-1, 1), (1, -1), (1, 1)]
_JUMPS: Final = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)]


def _rays(square: int, steps: list[tuple[int, int]], reach: int) -> list[bytes]:
    """Return the squares in each direction from a square, nearest first, up to `reach` of them."""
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


def _fill_tables() -> tuple[bytes, bytes, bytes]:
    """Fill RAYS and REACH, and return ATTACKERS, STRIDES and LINE_ENDS."""
    attackers, line_ends = bytearray(65 * 64), bytearray(65 * 64)
    strides = bytearray([64] * (65 * 64))
    for square in range(64):
        straight, diagonal = _rays(square, _STRAIGHT, 7), _rays(square, _DIAGONAL, 7)
        RAYS[KNIGHT].append(_rays(square, _JUMPS, 1))
        RAYS[BISHOP].append(diagonal)
        RAYS[ROOK].append(straight)
        RAYS[QUEEN].append(straight + diagonal)
        RAYS[KING].append([ray[:1] for ray in straight + diagonal])
        for role in range(KNIGHT, KING + 1):
            REACH[role * 64 + square] = b"".join(RAYS[role][square])
            for target in REACH[role * 64 + square]:
                attackers[target * 64 + square] |= 1 << role
        for ray in diagonal:
            attackers[ray[0] * 64 + square] |= ATTACK_BIT[PIECES[ray[0] > square][1]]
        for ray in straight + diagonal:
            for other in ray:
                strides[square * 64 + other] = abs(ray[0] - square)
                line_ends[square * 64 + other] = ray[-1]
    return bytes(attackers), bytes(strides), bytes(line_ends)


_TABLES: Final = _fill_tables()
# By `target * 64 + origin`: the bits of the pieces that would attack target from origin.
ATTACKERS: Final = _TABLES[0]
# By `start * 64 + other`, for the line from start through other: the difference between
# neighbouring squares on it, which is 64 if there is no such line, and its last square.
STRIDES: Final = _TABLES[1]
LINE_ENDS: Final = _TABLES[2]


def between(start: int, end: int) -> list[int]:
    """Return the squares strictly between two that share a line, from start to end."""
    step = STRIDES[start * 64 + end] * (1 if end > start else -1)
    return list(range(start + step, end, step))

"""A position, and what a move does to it.

A move is an int: origin in bits 0-5, target in 6-11, promotion in 12-14, then one flag for its
kind. Castling is the king moving to its rook's square, which also covers Chess960.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from chesslang.ir import (
    BLACK,
    KING,
    KING_WING,
    KNIGHT,
    NO_ROLE,
    NO_SQUARE,
    PAWN,
    QUEEN,
    QUEEN_WING,
    WHITE,
)
from chesslang.machine.chessboard import Chessboard
from chesslang.machine.geometry import (
    ATTACKERS,
    BIT_OF,
    EMPTY,
    FORWARD,
    LINES_FROM,
    NOWHERE,
    PATHS_FROM,
    PIECES,
    RAYS,
    REACH,
    ROLE_OF,
    SIDE_BITS,
    SIDE_OF,
)

if TYPE_CHECKING:
    from mypy_extensions import i64

NO_MOVE: Final = -1
PASSING: Final = 1 << 15
CASTLING: Final = 1 << 16
NULL_MOVE: Final = 1 << 17
_FIRST_SPECIAL: Final = 1 << 12


def origin_of(move: int) -> int:
    return move & 63


def target_of(move: int) -> int:
    return (move >> 6) & 63


def promotion_of(move: int) -> int:
    return (move >> 12) & 7


def castling_wing(move: int) -> int:
    return KING_WING if target_of(move) > origin_of(move) else QUEEN_WING


def castled_squares(move: int) -> tuple[int, int]:
    """Where the king and the rook end up."""
    corner = move & 56
    if castling_wing(move) == KING_WING:
        return corner + 6, corner + 5
    return corner + 2, corner + 3


def landing_of(move: int) -> int:
    """Where the moving piece ends up."""
    return castled_squares(move)[0] if move & CASTLING else target_of(move)


def right_index(side: int, wing: int) -> int:
    return side * 2 + wing - 1


class CastlingSquares:
    """Where a game's castling kings and rooks start. Shared by all of its positions."""

    def __init__(self, kings: list[int], rooks: list[int]) -> None:
        self.kings: Final = kings  # By side.
        self.rooks: Final = rooks  # By right_index.
        # By square: the rights that survive a move from or to it.
        self.survivors: Final[list[i64]] = [15] * 64
        for index, rook in enumerate(rooks):
            if rook != NO_SQUARE:
                self.survivors[rook] &= ~(1 << index)
                self.survivors[kings[index >> 1]] &= ~(1 << index)


STANDARD_CASTLING: Final = CastlingSquares([60, 4], [63, 56, 7, 0])


class Position:
    """A Chessboard and the state that the rules need. Call `survey` after changing it by hand."""

    def __init__(self, cells: list[int]) -> None:
        self.cells: Final[list[i64]] = cells
        self.turn: i64 = WHITE
        self.rights: i64 = 0  # One bit for each right_index.
        self.castling = STANDARD_CASTLING
        self.en_passant: i64 = NO_SQUARE
        self.clock: i64 = 0
        self.number: i64 = 1
        self.chess960 = False
        self.kings: list[i64] = [NOWHERE, NOWHERE]
        self.in_check = False
        # No game could reach it, so the shortcuts that assume a legal past are off.
        self.odd = False

    @property
    def board(self) -> Chessboard:
        """A view that shares the cells."""
        board = Chessboard()
        board._cells = self.cells
        return board

    def copy(self) -> Position:
        twin = Position(self.cells.copy())
        twin.turn = self.turn
        twin.rights = self.rights
        twin.castling = self.castling
        twin.en_passant = self.en_passant
        twin.clock = self.clock
        twin.number = self.number
        twin.chess960 = self.chess960
        twin.kings = self.kings.copy()
        twin.in_check = self.in_check
        twin.odd = self.odd
        return twin

    def after(self, move: int) -> Position:
        twin = self.copy()
        twin.make(move)
        return twin

    def survey(self) -> None:
        """Work out where the kings are, and whether the side to move is in check."""
        for side in (WHITE, BLACK):
            king = PIECES[side][KING]
            self.kings[side] = self.cells.index(king) if self.cells.count(king) == 1 else NOWHERE
        self.in_check = self.attacker(self.kings[self.turn], 1 - self.turn) != NO_SQUARE

    def attacker(self, square: i64, side: i64) -> i64:
        """The square of one piece of `side` that attacks `square`."""
        if square == NOWHERE:
            return NO_SQUARE
        cells = self.cells
        bits = SIDE_BITS[side]
        other: i64
        for ray in RAYS[QUEEN][square]:
            for other in ray:
                cell = cells[other]
                if cell != EMPTY:
                    if ATTACKERS[square * 64 + other] & BIT_OF[cell] & bits:
                        return other
                    break
        knight = PIECES[side][KNIGHT]
        for other in REACH[KNIGHT][square]:
            if cells[other] == knight:
                return other
        return NO_SQUARE

    def is_open(self, start: i64, end: i64) -> bool:
        """Whether nothing stands between two squares."""
        cells = self.cells
        square: i64
        for square in PATHS_FROM[start][end]:  # noqa: SIM110 (a generator is slower)
            if cells[square] != EMPTY:
                return False
        return True

    def victim(self, move: int) -> int:
        """The role that a move would capture."""
        if move < PASSING:
            return ROLE_OF[self.cells[(move >> 6) & 63]]
        return PAWN if move & PASSING else NO_ROLE

    def make(self, move: i64) -> None:
        """Play a move, which the caller knows to be legal."""
        if move >= _FIRST_SPECIAL or self.odd:
            self._make_special(move)
            return
        cells = self.cells
        side = self.turn
        origin = move & 63
        target = move >> 6
        piece = cells[origin]
        role = ROLE_OF[piece]
        self.en_passant = NO_SQUARE
        if role == PAWN:
            self.clock = 0
            if origin - target == 16 or target - origin == 16:
                self.en_passant = (origin + target) >> 1
        else:
            self.clock += 1
            if cells[target] != EMPTY:
                self.clock = 0
            if role == KING:
                self.kings[side] = target
        cells[target] = piece
        cells[origin] = EMPTY
        if self.rights:
            survivors = self.castling.survivors
            self.rights &= survivors[origin] & survivors[target]
        self.number += side
        self.turn = enemy = 1 - side

        # Only the piece that moved, or a line that it opened, can give check.
        king = self.kings[enemy]
        if ATTACKERS[king * 64 + target] & BIT_OF[piece] and self.is_open(king, target):
            self.in_check = True
            return
        self.in_check = False
        square: i64
        for square in LINES_FROM[king][origin]:
            cell = cells[square]
            if cell != EMPTY:
                if SIDE_OF[cell] == side and ATTACKERS[king * 64 + square] & BIT_OF[cell]:
                    self.in_check = True
                return

    def _make_special(self, move: int) -> None:
        cells = self.cells
        side = self.turn
        self.clock += 1
        self.en_passant = NO_SQUARE
        if move != NULL_MOVE:
            origin, target = origin_of(move), target_of(move)
            piece, occupant = cells[origin], cells[target]
            side = SIDE_OF[piece]  # Without the rules, either side may move at any time.
            cells[origin] = EMPTY
            if move & CASTLING:
                king_square, rook_square = castled_squares(move)
                cells[target] = EMPTY
                cells[king_square], cells[rook_square] = piece, occupant
                self.kings[side] = king_square
            else:
                cells[target] = PIECES[side][promotion_of(move)] if promotion_of(move) else piece
                if move & PASSING:
                    cells[target - FORWARD[side]] = EMPTY
                if ROLE_OF[piece] == PAWN or occupant != EMPTY:
                    self.clock = 0
                if ROLE_OF[piece] == PAWN and target - origin == 2 * FORWARD[side]:
                    self.en_passant = origin + FORWARD[side]
            self.rights &= self.castling.survivors[origin] & self.castling.survivors[target]
        self.number += side
        self.turn = 1 - side
        if self.odd:
            self.survey()
        else:
            self.in_check = self.attacker(self.kings[1 - side], side) != NO_SQUARE


def _standard_start() -> Position:
    position = Position([ord(cell) for cell in f"rnbqkbnr{'p' * 8}{'.' * 32}{'P' * 8}RNBQKBNR"])
    position.rights = 15
    position.survey()
    return position


STANDARD_START: Final = _standard_start()


def is_standard_start(position: Position) -> bool:
    return (
        position.cells == STANDARD_START.cells
        and position.rights == STANDARD_START.rights
        and position.turn == WHITE
        and position.clock == 0
        and position.number == 1
    )

"""A position, and what a move does to it.

A move is an int: origin in bits 0-5, target in 6-11, promotion in 12-14, then one flag for its
kind. Castling is the king moving to its rook's square, which also covers Chess960.
"""

from __future__ import annotations

from typing import Final

from chesslang.raw import RawBuffer, RawBytes
from chesslang.rules.attacks import (
    ATTACK_BIT,
    ATTACKERS,
    EMPTY,
    FORWARD,
    KNIGHTS,
    LINES,
    OFF_BOARD,
    PATHS,
    PIECES,
    QUEEN_RAYS,
    REACH,
    ROLE_OF,
    SIDE_OF,
)
from chesslang.rules.pieces import (
    KING,
    KING_WING,
    KNIGHT,
    NO_ROLE,
    NO_SQUARE,
    PAWN,
    QUEEN_WING,
    WHITE,
)

NO_MOVE: Final = -1
EN_PASSANT_FLAG: Final = 1 << 15
CASTLING_FLAG: Final = 1 << 16
NULL_MOVE: Final = 1 << 17
FIRST_SPECIAL_MOVE: Final = 1 << 12
# Compiled code takes these from here, rather than make an object for each move that it stores.
PLAIN_MOVES: Final = list(range(FIRST_SPECIAL_MOVE))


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
    return destination_of(move), rook_destination_of(move)


def rook_destination_of(move: int) -> int:
    return (move & 56) + (5 if castling_wing(move) == KING_WING else 3)


def destination_of(move: int) -> int:
    """Where the moving piece ends up."""
    if move & CASTLING_FLAG:
        return (move & 56) + (6 if castling_wing(move) == KING_WING else 2)
    return target_of(move)


def castling_index(side: int, wing: int) -> int:
    return side * 2 + wing - 1


class CastlingSquares:
    """Where a game's castling kings and rooks start. Shared by all of its positions."""

    def __init__(self, kings: list[int], rooks: list[int]) -> None:
        self.kings: Final[list[int]] = kings  # By side.
        self.rooks: Final[list[int]] = rooks  # By right_index.
        # By square: the rights that survive a move from or to it.
        self.rights_kept: Final[bytearray] = bytearray([15] * 64)
        for index, rook in enumerate(rooks):
            if rook != NO_SQUARE:
                self.rights_kept[rook] &= ~(1 << index)
                self.rights_kept[kings[index >> 1]] &= ~(1 << index)


STANDARD_CASTLING: Final = CastlingSquares([60, 4], [63, 56, 7, 0])


class Board:
    """64 cells and the state that the rules need. Call `survey` after changing it by hand."""

    def __init__(self, cells: bytes | bytearray = bytes([EMPTY] * 64)) -> None:
        self.cells: bytearray = bytearray(cells)
        self.turn: int = WHITE
        self.castling_rights: int = 0  # One bit for each right_index.
        self.castling: CastlingSquares = STANDARD_CASTLING
        self.en_passant: int = NO_SQUARE
        self.halfmove_clock: int = 0
        self.fullmove_number: int = 1
        self.chess960: bool = False
        # The squares of the kings of the side to move and of the other.
        self.king: int = OFF_BOARD
        self.enemy_king: int = OFF_BOARD
        self.in_check: bool = False
        # No game could reach it, so the shortcuts that assume a legal past are off.
        self.is_invalid: bool = False

    def copy(self) -> Board:
        twin: Board = Board.__new__(Board)
        twin.cells = self.cells[:]
        twin.turn = self.turn
        twin.castling_rights = self.castling_rights
        twin.castling = self.castling
        twin.en_passant = self.en_passant
        twin.halfmove_clock = self.halfmove_clock
        twin.fullmove_number = self.fullmove_number
        twin.chess960 = self.chess960
        twin.king = self.king
        twin.enemy_king = self.enemy_king
        twin.in_check = self.in_check
        twin.is_invalid = self.is_invalid
        return twin

    def after(self, move: int) -> Board:
        twin = self.copy()
        twin.make(move)
        return twin

    def king_of(self, side: int) -> int:
        return self.king if side == self.turn else self.enemy_king

    def update_check_state(self) -> None:
        """Work out where the kings are, and whether the side to move is in check."""
        self.king = self._only(PIECES[self.turn][KING])
        self.enemy_king = self._only(PIECES[1 - self.turn][KING])
        self.in_check = self.attacker(self.king, 1 - self.turn) != NO_SQUARE

    def _only(self, piece: int) -> int:
        return self.cells.index(piece) if self.cells.count(piece) == 1 else OFF_BOARD

    def attacker(self, square: int, side: int) -> int:
        """The square of one piece of `side` that attacks `square`."""
        if square == OFF_BOARD:
            return NO_SQUARE
        cells: RawBytes = self.cells
        ray: bytes
        other: int
        rays: list[bytes] = QUEEN_RAYS[square]
        for ray in rays:
            for other in ray:
                cell: int = cells[other]
                if cell != EMPTY:
                    if SIDE_OF[cell] == side and ATTACKERS[square * 64 + other] & ATTACK_BIT[cell]:
                        return other
                    break
        knight: int = KNIGHTS[side]
        ray = REACH[KNIGHT * 64 + square]
        for other in ray:
            if cells[other] == knight:
                return other
        return NO_SQUARE

    def is_path_clear(self, start: int, end: int) -> bool:
        """Whether nothing stands between two squares."""
        cells: RawBytes = self.cells
        path: bytes = PATHS[start * 64 + end]
        square: int
        for square in path:  # noqa: SIM110 (a generator is slower)
            if cells[square] != EMPTY:
                return False
        return True

    def captured_role(self, move: int) -> int:
        """The role that a move would capture."""
        if move < EN_PASSANT_FLAG:
            return ROLE_OF[self.cells[(move >> 6) & 63]]
        return PAWN if move & EN_PASSANT_FLAG else NO_ROLE

    def make(self, move: int) -> None:
        """Play a move, which the caller knows to be legal."""
        if move >= FIRST_SPECIAL_MOVE or self.is_invalid:
            self._make_special(move)
            return
        cells: RawBuffer = self.cells
        side = self.turn
        origin = move & 63
        target = move >> 6 & 63
        piece: int = cells[origin]
        self.en_passant = NO_SQUARE
        if ROLE_OF[piece] == PAWN:
            self.halfmove_clock = 0
            if origin - target == 16 or target - origin == 16:
                self.en_passant = (origin + target) >> 1
        elif cells[target] == EMPTY:
            self.halfmove_clock += 1
        else:
            self.halfmove_clock = 0
        cells[target] = piece
        cells[origin] = EMPTY
        if self.castling_rights:
            survivors = self.castling.rights_kept
            self.castling_rights &= survivors[origin] & survivors[target]
        self.fullmove_number += side
        self.turn = 1 - side
        king = self.enemy_king
        self.enemy_king = target if origin == self.king else self.king
        self.king = king

        # Only the piece that moved, or a line that it opened, can give check.
        if ATTACKERS[king * 64 + target] & ATTACK_BIT[piece] and self.is_path_clear(king, target):
            self.in_check = True
            return
        self.in_check = False
        line: bytes = LINES[king * 64 + origin]
        square: int
        for square in line:
            cell: int = cells[square]
            if cell != EMPTY:
                if SIDE_OF[cell] == side and ATTACKERS[king * 64 + square] & ATTACK_BIT[cell]:
                    self.in_check = True
                return

    def _make_special(self, move: int) -> None:
        cells: RawBuffer = self.cells
        side: int = self.turn
        self.halfmove_clock += 1
        self.en_passant = NO_SQUARE
        if move != NULL_MOVE:
            origin, target = origin_of(move), target_of(move)
            piece: int = cells[origin]
            occupant: int = cells[target]
            side = SIDE_OF[piece]  # Without the rules, either side may move at any time.
            cells[origin] = EMPTY
            if move & CASTLING_FLAG:
                king_square, rook_square = destination_of(move), rook_destination_of(move)
                cells[target] = EMPTY
                cells[king_square], cells[rook_square] = piece, occupant
                self.king = king_square
            else:
                cells[target] = PIECES[side][promotion_of(move)] if promotion_of(move) else piece
                if move & EN_PASSANT_FLAG:
                    cells[target - FORWARD[side]] = EMPTY
                if ROLE_OF[piece] == PAWN or occupant != EMPTY:
                    self.halfmove_clock = 0
                if ROLE_OF[piece] == PAWN and target - origin == 2 * FORWARD[side]:
                    self.en_passant = origin + FORWARD[side]
            self.castling_rights &= (
                self.castling.rights_kept[origin] & self.castling.rights_kept[target]
            )
        self.fullmove_number += side
        self.turn = 1 - side
        if self.is_invalid:
            self.update_check_state()
        else:
            self.king, self.enemy_king = self.enemy_king, self.king
            self.in_check = self.attacker(self.king, side) != NO_SQUARE


def moved_squares(move: int) -> tuple[int, int] | None:
    """Where a move starts and lands, for a picture."""
    return None if move in (NO_MOVE, NULL_MOVE) else (origin_of(move), destination_of(move))


def checked_square(position: Board) -> int | None:
    return position.king if position.in_check else None


def _standard_start() -> Board:
    position = Board(b"rnbqkbnr" + b"p" * 8 + b"." * 32 + b"P" * 8 + b"RNBQKBNR")
    position.castling_rights = 15
    position.update_check_state()
    return position


STANDARD_START: Final = _standard_start()


def is_initial_position(position: Board) -> bool:
    return (
        position.cells == STANDARD_START.cells
        and position.castling_rights == STANDARD_START.castling_rights
        and position.turn == WHITE
        and position.halfmove_clock == 0
        and position.fullmove_number == 1
    )

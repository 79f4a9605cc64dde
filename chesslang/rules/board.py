"""A position, and what a move does to it.

The board is a mailbox of 64 cells, each of which holds a piece's FEN letter or a full stop.

A move is an int. Bits 0-5 are its origin, 6-11 its target and 12-14 the role that it promotes to.
Bits 15-17 flag a capture en passant, castling and a null move, and bits 18-20 are the role that it
drops. Castling is the king moving to its rook's square, which also covers Chess960. A drop has its
target as its origin. A move below FIRST_SPECIAL_MOVE has only its two squares, and is called plain.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from typing import Final

from chesslang.raw import byte_mask, lowest_bit
from chesslang.rules.attacks import (
    ATTACK_BIT,
    ATTACKERS,
    EMPTY,
    FORWARD,
    HIGHEST_CELL,
    IN_LINE,
    LINE_ENDS,
    LOWEST_CELL,
    OFF_BOARD,
    PIECES,
    ROLE_OF,
    SIDE_OF,
    STRIDES,
)
from chesslang.rules.pieces import (
    KING,
    KING_WING,
    NO_ROLE,
    NO_SQUARE,
    PAWN,
    QUEEN_WING,
    ROOK,
    WHITE,
)
from chesslang.rules.variant import STANDARD, Variant

CHESS960: Final = "chess960"

NO_MOVE: Final = -1
EN_PASSANT_FLAG: Final = 1 << 15
CASTLING_FLAG: Final = 1 << 16
NULL_MOVE: Final = 1 << 17
FIRST_SPECIAL_MOVE: Final = 1 << 12

_NO_SQUARES: Final[frozenset[int]] = frozenset()


def origin_of(move: int) -> int:
    return move & 63


def target_of(move: int) -> int:
    return (move >> 6) & 63


def promotion_of(move: int) -> int:
    return (move >> 12) & 7


def dropped_role(move: int) -> int:
    """Return the role that a move drops, or NO_ROLE if it is not a drop."""
    return (move >> 18) & 7


def drop_move(role: int, square: int) -> int:
    return square | square << 6 | role << 18


def castling_wing(move: int) -> int:
    return KING_WING if target_of(move) > origin_of(move) else QUEEN_WING


def rook_destination_of(move: int) -> int:
    """Return the square on which a castling move leaves the rook."""
    return (move & 56) + (5 if castling_wing(move) == KING_WING else 3)


def destination_of(move: int) -> int:
    """Return the square on which the moving piece ends. Only in castling is it not the target."""
    if move & CASTLING_FLAG:
        return (move & 56) + (6 if castling_wing(move) == KING_WING else 2)
    return target_of(move)


def castling_index(side: int, wing: int) -> int:
    """Number the four castling rights from 0, in the order in which FEN gives them."""
    return side * 2 + wing - 1


class CastlingSquares:
    """The squares on which a game's castling kings and rooks start. Its positions share one."""

    def __init__(self, kings: list[int], rooks: list[int]) -> None:
        self.kings: Final[list[int]] = kings  # By side.
        self.rooks: Final[list[int]] = rooks  # By castling_index.
        # By square: the rights that are kept after a move from or to it.
        self.rights_kept: Final[bytearray] = bytearray([15] * 64)
        for index, rook in enumerate(rooks):
            if rook != NO_SQUARE:
                self.rights_kept[rook] &= ~(1 << index)
                self.rights_kept[kings[index >> 1]] &= ~(1 << index)


STANDARD_CASTLING: Final = CastlingSquares([60, 4], [63, 56, 7, 0])


class Board:
    """The 64 cells, and all else that the rules need to know of a position.

    Call `update_check_state` after you change its cells or its turn other than by a move.
    """

    def __init__(
        self, cells: bytes | bytearray = bytes([EMPTY] * 64), variant: Variant = STANDARD
    ) -> None:
        self.cells: bytearray = bytearray(cells)
        self.turn: int = WHITE
        self.castling_rights: int = 0  # One bit for each castling_index.
        self.castling: CastlingSquares = STANDARD_CASTLING
        self.en_passant: int = NO_SQUARE  # Set after every double step, even if none can capture.
        self.halfmove_clock: int = 0
        self.fullmove_number: int = 1
        self.chess960: bool = False
        # The squares of the kings of the side to move and of the other side.
        self.king: int = OFF_BOARD
        self.enemy_king: int = OFF_BOARD
        self.in_check: bool = False
        # No game could reach this position, so the shortcuts that assume a legal past are off.
        self.is_invalid: bool = False

        self.variant: Variant = variant
        self.is_variant: bool = variant is not STANDARD
        # What only some variants use. These values are immutable, so copies can share them.
        self.pockets: bytes = b""  # Both sides' pieces in hand, as sorted cells.
        self.promoted: frozenset[int] = _NO_SQUARES  # The squares of pieces that were pawns.
        # By side: how many more checks it must give to win.
        self.checks_left: tuple[int, int] = (variant.checks_to_win, variant.checks_to_win)

    def copy(self) -> Board:
        board: Board = Board.__new__(Board)
        board.cells = self.cells.copy()
        board.turn = self.turn
        board.castling_rights = self.castling_rights
        board.castling = self.castling
        board.en_passant = self.en_passant
        board.halfmove_clock = self.halfmove_clock
        board.fullmove_number = self.fullmove_number
        board.chess960 = self.chess960
        board.king = self.king
        board.enemy_king = self.enemy_king
        board.in_check = self.in_check
        board.is_invalid = self.is_invalid
        board.variant = self.variant
        board.is_variant = self.is_variant
        board.pockets = self.pockets
        board.promoted = self.promoted
        board.checks_left = self.checks_left
        return board

    def after(self, move: int) -> Board:
        """Return a new board on which a legal move has been made."""
        board = self.copy()
        board.make(move)
        return board

    def variant_name(self) -> str:
        """Return the name under which `rules.variants` lists this board's rules."""
        return CHESS960 if self.chess960 and not self.is_variant else self.variant.name

    def king_of(self, side: int) -> int:
        """Return the square of a side's king, or OFF_BOARD if it has none that can be checked."""
        return self.king if side == self.turn else self.enemy_king

    def squares_of(self, side: int, role: int) -> list[int]:
        piece: int = PIECES[side][role]
        return [square for square in range(64) if self.cells[square] == piece]

    def side_mask(self, side: int) -> int:
        """Return the squares of a side's pieces, as a `byte_mask`."""
        return byte_mask(self.cells, 0, LOWEST_CELL[side], HIGHEST_CELL[side])

    def has_pieces(self, side: int) -> bool:
        return self.side_mask(side) != 0

    def update_check_state(self) -> None:
        """Work out where the kings are, and whether the side to move is in check."""
        self.king = self._find_king(self.turn)
        self.enemy_king = self._find_king(1 - self.turn)
        self.in_check = self.king_attacker(self.king) != NO_SQUARE

    def _find_king(self, side: int) -> int:
        king: int = PIECES[side][KING]
        if self.cells.count(king) != 1 or (self.is_variant and not self.variant.has_royal_kings):
            return OFF_BOARD
        return self.cells.index(king)

    def attacker(self, square: int, side: int) -> int:
        """Return the square of one piece of `side` that attacks `square`, or NO_SQUARE."""
        if square == OFF_BOARD:
            return NO_SQUARE
        cells: bytearray = self.cells
        candidates: int = self.side_mask(side) & byte_mask(ATTACKERS, square * 64, 1, 255)
        while candidates:
            other: int = lowest_bit(candidates)
            is_aimed: bool = ATTACKERS[square * 64 + other] & ATTACK_BIT[cells[other]] != 0
            if is_aimed and self.is_path_clear(square, other):
                return other
            candidates &= candidates - 1
        return NO_SQUARE

    def discovered_attacker(self, king: int, move: int, side: int) -> int:
        """Return the square of a piece of `side` that a plain move uncovers on the square `king`.

        It makes no difference whether the move has been made yet.
        """
        origin, target = origin_of(move), target_of(move)
        if not ATTACKERS[king * 64 + origin] & IN_LINE:
            return NO_SQUARE
        cells: bytearray = self.cells
        stride: int = STRIDES[king * 64 + origin]
        step: int = stride if origin > king else -stride
        beyond: int = LINE_ENDS[king * 64 + origin] + step
        square: int = king + step
        while square != beyond and square != target:
            cell: int = cells[square]
            if cell != EMPTY and square != origin:
                is_aimed: bool = ATTACKERS[king * 64 + square] & ATTACK_BIT[cell] != 0
                return square if is_aimed and SIDE_OF[cell] == side else NO_SQUARE
            square += step
        return NO_SQUARE

    def king_attacker(self, square: int) -> int:
        """Return the square of a piece that would check the side to move's king on `square`."""
        return self._checker(square, self.turn)

    def opposite_checker(self) -> int:
        """Return the square of a piece that checks the side that has just moved."""
        return self._checker(self.enemy_king, 1 - self.turn)

    def _checker(self, square: int, side: int) -> int:
        found = self.attacker(square, 1 - side)
        if found != NO_SQUARE and self.is_variant:
            return NO_SQUARE if self.variant.shelters_king(self, square, side) else found
        return found

    def is_path_clear(self, start: int, end: int) -> bool:
        """Return whether nothing stands between two squares."""
        cells: bytearray = self.cells
        stride: int = STRIDES[start * 64 + end]
        square: int = min(start, end) + stride
        while square < max(start, end):
            if cells[square] != EMPTY:
                return False
            square += stride
        return True

    def moving_role(self, move: int) -> int:
        """Return the role that a move would move or drop, or NO_ROLE for a null move."""
        if move < NULL_MOVE:
            return ROLE_OF[self.cells[move & 63]]
        return dropped_role(move)

    def captured_role(self, move: int) -> int:
        """Return the role that a move would capture, or NO_ROLE."""
        if move < EN_PASSANT_FLAG:
            return ROLE_OF[self.cells[(move >> 6) & 63]]
        return PAWN if move & EN_PASSANT_FLAG else NO_ROLE

    def make(self, move: int) -> None:
        """Play a move, which the caller knows to be legal."""
        if self.is_variant:
            self.variant.play(self, move)
            return
        if move >= FIRST_SPECIAL_MOVE or self.is_invalid:
            self.move_pieces(move)
            return
        # The rest is `move_pieces` for a plain move in a valid position, made faster.
        cells: bytearray = self.cells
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
            kept = self.castling.rights_kept
            self.castling_rights &= kept[origin] & kept[target]
        self.fullmove_number += side
        self.turn = 1 - side
        king = self.enemy_king
        self.enemy_king = target if origin == self.king else self.king
        self.king = king

        # Only the piece that moved, or a line that it opened, can give check.
        if ATTACKERS[king * 64 + target] & ATTACK_BIT[piece] and self.is_path_clear(king, target):
            self.in_check = True
        else:
            self.in_check = self.discovered_attacker(king, move, side) != NO_SQUARE

    def move_pieces(self, move: int) -> None:
        """Play any kind of move with the effect that it has in standard chess."""
        side: int = self.turn
        self.halfmove_clock += 1
        self.en_passant = NO_SQUARE
        if dropped_role(move):  # Not even a pawn's drop resets the clock.
            self.cells[target_of(move)] = PIECES[side][dropped_role(move)]
        elif move != NULL_MOVE:
            # Without the rules, either side may move at any time.
            side = SIDE_OF[self.cells[origin_of(move)]]
            self._relocate(move, side)
        self.fullmove_number += side
        self.turn = 1 - side
        if self.is_invalid:
            self.update_check_state()
        else:
            self.king, self.enemy_king = self.enemy_king, self.king
            self.in_check = self.king_attacker(self.king) != NO_SQUARE

    def _relocate(self, move: int, side: int) -> None:
        """Move, capture, promote or castle on the cells, and update what follows from that."""
        cells: bytearray = self.cells
        origin, target = origin_of(move), target_of(move)
        piece: int = cells[origin]
        occupant: int = cells[target]
        cells[origin] = EMPTY
        if move & CASTLING_FLAG:
            cells[target] = EMPTY
            cells[destination_of(move)] = piece
            cells[rook_destination_of(move)] = occupant
        else:
            forward: int = FORWARD[side]
            cells[target] = PIECES[side][promotion_of(move)] if promotion_of(move) else piece
            if move & EN_PASSANT_FLAG:
                cells[target - forward] = EMPTY
            if ROLE_OF[piece] == PAWN or occupant != EMPTY:
                self.halfmove_clock = 0
            if ROLE_OF[piece] == PAWN and target - origin == 2 * forward:
                self.en_passant = origin + forward
        if origin == self.king:
            self.king = destination_of(move)
        kept = self.castling.rights_kept
        self.castling_rights &= kept[origin] & kept[target]


def moved_squares(move: int) -> tuple[int, int] | None:
    """Return the two squares that a picture marks for a move. A drop has the same one twice."""
    return None if move in (NO_MOVE, NULL_MOVE) else (origin_of(move), destination_of(move))


def checked_square(position: Board) -> int | None:
    """Return the square of the king that is in check, if one is."""
    return position.king if position.in_check else None


def home_castling_rights(position: Board) -> int:
    """Return the rights whose king and rook stand where they start in standard chess."""
    rights: int = 0
    index: int
    for index in range(4 if position.variant.has_castling else 0):
        pieces: bytes = PIECES[index >> 1]
        king: int = STANDARD_CASTLING.kings[index >> 1]
        rook: int = STANDARD_CASTLING.rooks[index]
        if position.cells[king] == pieces[KING] and position.cells[rook] == pieces[ROOK]:
            rights |= 1 << index
    return rights


def initial_board(variant: Variant) -> Board:
    """Return a new board with a variant's initial position."""
    position = Board(variant.initial_cells, variant)
    position.castling_rights = home_castling_rights(position)
    position.update_check_state()
    return position


STANDARD_START: Final = initial_board(STANDARD)


def is_initial_position(position: Board) -> bool:
    """Return whether a board is at the start of its own variant, so that it needs no FEN."""
    variant = position.variant
    return (
        position.cells == variant.initial_cells
        and position.castling_rights == home_castling_rights(position)
        and position.turn == WHITE
        and position.halfmove_clock == 0
        and position.fullmove_number == 1
        and not (position.pockets or position.promoted)
        and position.checks_left == (variant.checks_to_win, variant.checks_to_win)
    )

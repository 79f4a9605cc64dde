"""From a move pattern to the legal moves that fit it."""

from __future__ import annotations

from typing import Final

from chesslang.interpreter.tree import Line
from chesslang.ir import CAPTURE, CHECK, CHECKMATE, EN_PASSANT, MovePattern
from chesslang.raw import RawBytes
from chesslang.rules.attacks import (
    ATTACK_BIT,
    ATTACKERS,
    EMPTY,
    LINES,
    PAWN_ROW,
    PIECES,
    REACH,
    ROLE_OF,
    SIDE_OF,
)
from chesslang.rules.board import (
    CASTLING_FLAG,
    EN_PASSANT_FLAG,
    NO_MOVE,
    NULL_MOVE,
    Board,
    castled_squares,
    destination_of,
    origin_of,
    promotion_of,
    target_of,
)
from chesslang.rules.movegen import (
    check_level,
    checker_after,
    legal_castling,
    pseudo_legal_moves,
    threat_after,
)
from chesslang.rules.pieces import (
    KING,
    KING_WING,
    KNIGHT,
    NO_ROLE,
    NO_SIDE,
    NO_SQUARE,
    PAWN,
    QUEEN_WING,
)

_SEVERAL: Final = -2


def find_plain_move(position: Board, pattern: MovePattern) -> int:
    """The one legal move that fits, searching backwards from the target.

    A shortcut through `candidates` for ordinary moves: NO_MOVE means only "ask there".
    """
    return max(_plain_move(position, pattern), NO_MOVE)


def _plain_move(position: Board, pattern: MovePattern) -> int:
    target = pattern.plain_target
    side = position.turn
    if target == NO_SQUARE or pattern.side == 1 - side:
        return _plain_castling(position, pattern) if pattern.castle else NO_MOVE
    cells: RawBytes = position.cells
    piece: int
    occupant: int = cells[target]
    if SIDE_OF[occupant] == side or (pattern.captured and pattern.captured != ROLE_OF[occupant]):
        return NO_MOVE
    role: int = pattern.role
    region = pattern.origin
    origin = region.square
    if origin != NO_SQUARE:
        piece = cells[origin]
        if SIDE_OF[piece] != side or (role != NO_ROLE and role != ROLE_OF[piece]):
            return NO_MOVE
        role = ROLE_OF[piece]
    elif role == NO_ROLE:
        return NO_MOVE
    else:
        pieces: bytes = PIECES[side]
        piece = pieces[role]

    # Off the king's lines a piece exposes nothing, which saves most of the calls to find out.
    king_lines = position.king * 64
    is_wary = position.in_check or role == KING
    if role == PAWN:
        origin = _pawn_origin(position, target, piece, region.files)
        if origin == NO_SQUARE or not region.rows[side] >> (origin >> 3) & 1:
            return NO_MOVE
    elif origin == NO_SQUARE:
        reach: bytes = REACH[role * 64 + target]
        square: int
        for square in reach:
            if (
                cells[square] == piece
                and (role == KNIGHT or position.is_path_clear(target, square))
                and (region.is_everywhere or region.contains(square, side))
                and (
                    not (is_wary or LINES[king_lines + square])
                    or threat_after(position, square, target, False) == NO_SQUARE
                )
            ):
                if origin != NO_SQUARE:
                    return _SEVERAL
                origin = square
        if origin == NO_SQUARE:
            return NO_MOVE
        return origin + target * 64
    elif not (
        ATTACKERS[target * 64 + origin] & ATTACK_BIT[piece]
        and position.is_path_clear(target, origin)
    ):
        return NO_MOVE
    if (is_wary or LINES[king_lines + origin]) and threat_after(
        position, origin, target, False
    ) >= 0:
        return NO_MOVE
    return origin + target * 64


def _plain_castling(position: Board, pattern: MovePattern) -> int:
    says_more = (
        pattern.promotion or pattern.captured or pattern.side != NO_SIDE or pattern.alternatives
    )
    if says_more or not (pattern.origin.is_everywhere and pattern.target.is_everywhere):
        return NO_MOVE
    moves: list[int] = legal_castling(position, pattern.castle)
    return moves[0] if len(moves) == 1 else NO_MOVE


def _pawn_origin(position: Board, target: int, pawn: int, files: int) -> int:
    """The only pawn on some files that reaches a square, promotion and en passant aside."""
    if target < 8 or target > 55 or target == position.en_passant:
        return NO_SQUARE
    cells: RawBytes = position.cells
    side = position.turn
    forward = side * 16 - 8
    behind = target - forward
    file = 1 << (target & 7)
    if cells[target] == EMPTY:
        if cells[behind] == EMPTY and (behind - forward) >> 3 == PAWN_ROW[side]:
            behind -= forward
        return behind if cells[behind] == pawn and files & file else NO_SQUARE
    from_left: bool = files & (file >> 1) != 0 and cells[behind - 1] == pawn
    from_right: bool = (files >> 1) & file != 0 and cells[behind + 1] == pawn
    if from_left == from_right:
        return NO_SQUARE
    return behind - 1 if from_left else behind + 1


def resolve(line: Line, pattern: MovePattern) -> list[int]:
    """Every legal move at the end of a line that fits a pattern."""
    moves = _fitting_moves(line, pattern)
    for other in pattern.alternatives:
        moves += [move for move in _fitting_moves(line, other) if move not in moves]
    # A mark may be false, so it only chooses between moves that fit in all else.
    if len(moves) > 1 and pattern.marks & CAPTURE:
        moves = [move for move in moves if line.position.captured_role(move)] or moves
    if len(moves) > 1 and pattern.marks & EN_PASSANT:
        moves = [move for move in moves if move & EN_PASSANT_FLAG] or moves
    return moves


def identifies(line: Line, pattern: MovePattern, move: int) -> bool:
    found = _plain_move(line.position, pattern)
    return found == move if found != NO_MOVE else resolve(line, pattern) == [move]


def _fitting_moves(line: Line, pattern: MovePattern) -> list[int]:
    position = line.position
    side = position.turn
    if pattern.side != NO_SIDE and pattern.side != side:
        return []
    if pattern.null:
        return [] if position.in_check else [NULL_MOVE]
    moves = []
    origin: int
    move: int
    if not pattern.castle:
        for origin in candidate_origins(position, pattern):
            for move in pseudo_legal_moves(position, origin):
                if (
                    pattern.target.contains(target_of(move), side)
                    and promotion_of(move) == pattern.promotion
                    and matches_capture(position.captured_role(move), pattern)
                    and checker_after(position, move) == NO_SQUARE
                ):
                    moves.append(move)
    if not moves:
        wings = pattern.castle or implied_castling(position, pattern)
        castlings = legal_castling(position, wings)
        return [move for move in castlings if fits_castling(move, pattern, side)]
    if (
        pattern.marks & (CHECK | CHECKMATE)
        and pattern.target.is_everywhere
        and not pattern.captured
    ):
        # With the target left open, the mark is all that says which move this is.
        least = 2 if pattern.marks & CHECKMATE else 1
        moves = [move for move in moves if check_level(position, move) >= least]
    if pattern.wing:
        moves = _on_wing(line, moves, [origin_of(move) for move in moves], pattern.wing)
    if pattern.captured_wing:
        moves = _on_wing(line, moves, [target_of(move) for move in moves], pattern.captured_wing)
    return moves


def candidate_origins(position: Board, pattern: MovePattern) -> list[int]:
    """The squares of the pieces that a pattern could mean."""
    side = position.turn
    region = pattern.origin
    squares = []
    for square in range(64):
        cell = position.cells[square]
        if (
            SIDE_OF[cell] == side
            and (pattern.role == NO_ROLE or pattern.role == ROLE_OF[cell])
            and region.contains(square, side)
        ):
            squares.append(square)
    return squares


def matches_capture(victim: int, pattern: MovePattern) -> bool:
    if pattern.no_capture:
        return victim == NO_ROLE
    return pattern.captured == NO_ROLE or pattern.captured == victim


def implied_castling(position: Board, pattern: MovePattern) -> int:
    """The wing meant by a king's move, given with its origin, that is not an ordinary step."""
    side = position.turn
    origin, target = pattern.origin.square, pattern.target.square
    if origin != position.castling.kings[side] or origin == NO_SQUARE or target >> 3 != origin >> 3:
        return 0
    if position.cells[origin] != PIECES[side][KING] or pattern.role not in (NO_ROLE, KING):
        return 0
    onto_rook = target in position.castling.rooks[side * 2 : side * 2 + 2]
    if not onto_rook and (target & 7 not in (2, 6) or abs(target - origin) < 2):
        return 0
    return KING_WING if target > origin else QUEEN_WING


def fits_castling(move: int, pattern: MovePattern, side: int) -> bool:
    return (
        pattern.promotion == NO_ROLE
        and pattern.captured == NO_ROLE
        and pattern.origin.contains(origin_of(move), side)
        and (
            pattern.target.contains(destination_of(move), side)
            or pattern.target.contains(target_of(move), side)
        )
    )


def wing_of(square: int) -> int:
    return KING_WING if square & 4 else QUEEN_WING


def _on_wing(line: Line, moves: list[int], squares: list[int], wing: int) -> list[int]:
    """The moves whose piece started the game on a wing or, failing that, stands there now."""
    history = line.history()[1]
    started = [_first_wing(history, square) for square in squares]
    chosen = [move for index, move in enumerate(moves) if started[index] == wing]
    return chosen or [move for index, move in enumerate(moves) if wing_of(squares[index]) == wing]


def _first_wing(history: list[int], square: int) -> int:
    """Trace a piece back through the game. A promoted piece started on neither wing."""
    for move in reversed(history):
        if move & CASTLING_FLAG:
            king_end, rook_end = castled_squares(move)
            if square == king_end:
                square = origin_of(move)
            elif square == rook_end:
                square = target_of(move)
        elif move != NULL_MOVE and target_of(move) == square:
            if promotion_of(move):
                return 0
            square = origin_of(move)
    return wing_of(square)

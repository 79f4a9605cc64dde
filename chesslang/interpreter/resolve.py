"""Resolves a move pattern to the legal moves that fit it.

`resolve` is the entry point. It first tries a quick search for the pieces that attack the target
square, which settles nearly every move of a real game. Otherwise it generates the moves of each
piece that the pattern could mean.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from typing import Final

from chesslang.interpreter.tree import Line
from chesslang.ir import CAPTURE, CHECK, CHECKMATE, EN_PASSANT, MovePattern
from chesslang.raw import byte_mask, lowest_bit
from chesslang.rules.attacks import (
    ATTACK_BIT,
    ATTACKERS,
    EMPTY,
    FLAT_PIECES,
    IN_LINE,
    PAWN_ROW,
    PIECES,
    ROLE_OF,
    SIDE_OF,
)
from chesslang.rules.board import (
    CASTLING_FLAG,
    EN_PASSANT_FLAG,
    NO_MOVE,
    NULL_MOVE,
    Board,
    destination_of,
    drop_move,
    dropped_role,
    origin_of,
    promotion_of,
    rook_destination_of,
    target_of,
)
from chesslang.rules.movegen import (
    GIVES_CHECK,
    GIVES_MATE,
    check_level,
    is_allowed,
    is_legal,
    legal_castling,
    pseudo_legal_moves,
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


def resolve(line: Line, pattern: MovePattern) -> list[int]:
    """Return every legal move at the end of a line that fits a pattern."""
    found = _quick_search(line.position, pattern)
    if found >= 0:
        return [found]
    moves = _fitting_moves(line, pattern)
    for alternative in pattern.alternatives:
        moves += [move for move in _fitting_moves(line, alternative) if move not in moves]
    # A mark may be false, so it only chooses between moves that fit in all else.
    if len(moves) > 1 and pattern.marks & CAPTURE:
        moves = [move for move in moves if line.position.captured_role(move)] or moves
    if len(moves) > 1 and pattern.marks & EN_PASSANT:
        moves = [move for move in moves if move & EN_PASSANT_FLAG] or moves
    return moves


def identifies(line: Line, pattern: MovePattern, move: int) -> bool:
    """Return whether a pattern fits this move and no other."""
    found = _quick_search(line.position, pattern)
    return found == move if found != NO_MOVE else resolve(line, pattern) == [move]


def find_plain_move(position: Board, pattern: MovePattern) -> int:
    """Run only the quick search of `resolve`, for hot loops that cannot afford a list.

    Return the one legal move that fits. NO_MOVE means only that `resolve` must decide.
    """
    return max(_quick_search(position, pattern), NO_MOVE)


def _quick_search(position: Board, pattern: MovePattern) -> int:
    """Return the one move that fits, _SEVERAL if more do, or NO_MOVE if this cannot tell."""
    target = pattern.plain_target
    side = position.turn
    if target == NO_SQUARE or pattern.side == 1 - side:
        return _castling_or_drop(position, pattern)
    cells: bytearray = position.cells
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
        piece = FLAT_PIECES[side * 7 + role]

    # A piece that shares no line with its king cannot be pinned, so most moves need no test.
    king_lines = position.king * 64
    must_test = position.in_check or role == KING or position.is_variant
    if role == PAWN:
        origin = _pawn_origin(position, target, piece, region.files)
        if origin == NO_SQUARE or not region.rows[side] >> (origin >> 3) & 1:
            return NO_MOVE
    elif origin == NO_SQUARE:
        candidates: int = byte_mask(cells, 0, piece, piece)
        while candidates:
            square: int = lowest_bit(candidates)
            if (
                ATTACKERS[target * 64 + square] >> role & 1
                and (role == KNIGHT or position.is_path_clear(target, square))
                and (region.is_everywhere or region.contains(square, side))
                and (
                    not (must_test or ATTACKERS[king_lines + square] & IN_LINE)
                    or is_allowed(position, square + target * 64)
                )
            ):
                if origin != NO_SQUARE:
                    return _SEVERAL
                origin = square
            candidates &= candidates - 1
        if origin == NO_SQUARE:
            return NO_MOVE
        return origin + target * 64
    elif not (
        ATTACKERS[target * 64 + origin] & ATTACK_BIT[piece]
        and position.is_path_clear(target, origin)
    ):
        return NO_MOVE
    move: int = origin + target * 64
    if (must_test or ATTACKERS[king_lines + origin] & IN_LINE) and not is_allowed(position, move):
        return NO_MOVE
    return move


def _castling_or_drop(position: Board, pattern: MovePattern) -> int:
    """Return the legal move for a pattern that says no more than `O-O` or `N@f3` does."""
    if pattern.promotion or pattern.captured or pattern.side != NO_SIDE or pattern.alternatives:
        return NO_MOVE
    if pattern.is_drop and pattern.target.square != NO_SQUARE:
        move = drop_move(pattern.role, pattern.target.square)
        return move if is_legal(position, move) else NO_MOVE
    if not (pattern.castle and pattern.origin.is_everywhere and pattern.target.is_everywhere):
        return NO_MOVE
    moves: list[int] = legal_castling(position, pattern.castle)
    return moves[0] if len(moves) == 1 else NO_MOVE


def _pawn_origin(position: Board, target: int, pawn: int, files: int) -> int:
    """Find the only pawn on some files that reaches a square, promotion and en passant aside."""
    if target < 8 or target > 55 or target == position.en_passant:
        return NO_SQUARE
    cells: bytearray = position.cells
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


def _fitting_moves(line: Line, pattern: MovePattern) -> list[int]:
    """Generate the legal moves that fit one reading of a pattern, whatever its marks say."""
    position = line.position
    side = position.turn
    if pattern.side != NO_SIDE and pattern.side != side:
        return []
    if pattern.null:
        return [NULL_MOVE] if is_legal(position, NULL_MOVE) else []
    if pattern.is_drop:
        drops = [drop_move(pattern.role, square) for square in pattern.target.squares(side)]
        return [drop for drop in drops if is_legal(position, drop)]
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
                    and is_allowed(position, move)
                ):
                    moves.append(move)
    if not moves:
        wings = pattern.castle or implied_castling(position, pattern)
        castlings = legal_castling(position, wings)
        return [move for move in castlings if _fits_castling(move, pattern, side)]
    if (
        pattern.marks & (CHECK | CHECKMATE)
        and pattern.target.is_everywhere
        and not pattern.captured
    ):
        # With the target left open, the mark is all that says which move this is.
        least = GIVES_MATE if pattern.marks & CHECKMATE else GIVES_CHECK
        moves = [move for move in moves if check_level(position, move) >= least]
    if pattern.wing:
        moves = _on_wing(line, moves, [origin_of(move) for move in moves], pattern.wing)
    if pattern.captured_wing:
        moves = _on_wing(line, moves, [target_of(move) for move in moves], pattern.captured_wing)
    return moves


def candidate_origins(position: Board, pattern: MovePattern) -> list[int]:
    """Return the squares of the pieces that a pattern could mean."""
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


def matches_capture(captured: int, pattern: MovePattern) -> bool:
    """Return whether a pattern agrees with the role that a move captures."""
    if pattern.no_capture:
        return captured == NO_ROLE
    return pattern.captured == NO_ROLE or pattern.captured == captured


def implied_castling(position: Board, pattern: MovePattern) -> int:
    """Return the wing on which a king's move such as `e1g1` or `e1h1` would castle, or 0."""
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


def _fits_castling(move: int, pattern: MovePattern, side: int) -> bool:
    return (
        pattern.promotion == NO_ROLE
        and pattern.captured == NO_ROLE
        and pattern.origin.contains(origin_of(move), side)
        and (
            pattern.target.contains(destination_of(move), side)
            or pattern.target.contains(target_of(move), side)
        )
    )


def _wing_of(square: int) -> int:
    return KING_WING if square & 4 else QUEEN_WING


def _on_wing(line: Line, moves: list[int], squares: list[int], wing: int) -> list[int]:
    """Keep the moves whose piece on `squares` started on a wing or, failing that, is there now."""
    history = line.history()[1]
    started = [_first_wing(history, square) for square in squares]
    chosen = [move for index, move in enumerate(moves) if started[index] == wing]
    return chosen or [move for index, move in enumerate(moves) if _wing_of(squares[index]) == wing]


def _first_wing(history: list[int], square: int) -> int:
    """Trace a piece back to its wing. One that was promoted or dropped started on neither."""
    for move in reversed(history):
        if move & CASTLING_FLAG:
            if square == destination_of(move):
                square = origin_of(move)
            elif square == rook_destination_of(move):
                square = target_of(move)
        elif move != NULL_MOVE and target_of(move) == square:
            if promotion_of(move) or dropped_role(move):
                return 0
            square = origin_of(move)
    return _wing_of(square)

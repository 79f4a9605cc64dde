"""Move generation: which moves are legal, under the rules of the board's variant.

A pseudo-legal move is one that its piece can make, whatever becomes of its king. Such moves are
found by walking the rays in `attacks`. In standard chess one is legal if it leaves its king out of
check, and a variant then has its own say through `Variant.allows`.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from typing import Final

from chesslang.rules.attacks import (
    ATTACK_BIT,
    ATTACKERS,
    EMPTY,
    FLAT_PIECES,
    FORWARD,
    HOME_ROW,
    OFF_BOARD,
    PAWN_ROW,
    PIECES,
    RAYS,
    REACH,
    ROLE_OF,
    SIDE_OF,
)
from chesslang.rules.board import (
    CASTLING_FLAG,
    EN_PASSANT_FLAG,
    FIRST_SPECIAL_MOVE,
    NO_MOVE,
    NULL_MOVE,
    Board,
    castling_index,
    destination_of,
    dropped_role,
    origin_of,
    rook_destination_of,
    target_of,
)
from chesslang.rules.pieces import (
    EITHER_WING,
    KING,
    KING_WING,
    NO_SIDE,
    NO_SQUARE,
    PAWN,
    QUEEN_WING,
)

# What `check_level` returns.
NO_CHECK: Final = 0
GIVES_CHECK: Final = 1
GIVES_MATE: Final = 2


def checker_after(position: Board, move: int) -> int:
    """Return the square of a piece that would check the mover after a move, in standard chess.

    The move is pseudo-legal or a drop, and is not castling. NO_SQUARE means that it is safe.
    """
    origin, target = move & 63, (move >> 6) & 63
    side = position.turn
    king = position.king
    if origin != king and not position.in_check and not move & EN_PASSANT_FLAG:
        return position.discovered_attacker(king, move, 1 - side)
    # Make the move on the cells alone, look, and take it back.
    cells: bytearray = position.cells
    taken: int = target + 8 - 16 * side if move & EN_PASSANT_FLAG else target
    piece: int = cells[origin]
    captured: int = cells[taken]
    cells[origin] = EMPTY
    cells[taken] = EMPTY
    cells[target] = FLAT_PIECES[side * 7 + dropped_role(move)] if origin == target else piece
    attacker = position.attacker(target if origin == king else king, 1 - side)
    cells[target] = EMPTY
    cells[taken] = captured
    cells[origin] = piece
    return attacker


def has_ended(position: Board) -> bool:
    """Return whether the game has ended by a variant's own rule, after which no move is legal."""
    return position.is_variant and position.variant.ending(position) is not None


def is_allowed(position: Board, move: int) -> bool:
    """Return whether a pseudo-legal move other than castling is legal."""
    is_safe: bool = checker_after(position, move) == NO_SQUARE
    if position.is_variant:
        return position.variant.allows(position, move, is_safe) and not has_ended(position)
    return is_safe


def is_legal(position: Board, move: int) -> bool:
    """Return whether any move at all is legal. A null move is, except in check."""
    if move == NULL_MOVE:
        return not position.in_check and not has_ended(position)
    if move & CASTLING_FLAG:
        return move in legal_castling(position, EITHER_WING)
    if dropped_role(move):
        is_possible = position.variant.has_pockets and position.cells[target_of(move)] == EMPTY
        return is_possible and is_allowed(position, move)
    return (
        SIDE_OF[position.cells[origin_of(move)]] == position.turn
        and move in pseudo_legal_moves(position, origin_of(move))
        and is_allowed(position, move)
    )


def pseudo_legal_moves(position: Board, origin: int) -> list[int]:
    """Return the pseudo-legal moves of the piece on a square, other than castling."""
    cells: bytearray = position.cells
    side = position.turn
    role = ROLE_OF[cells[origin]]
    if role == PAWN:
        return _pawn_moves(position, origin)
    moves = []
    ray: bytes
    target: int
    for ray in RAYS[role][origin]:
        for target in ray:
            cell: int = cells[target]
            if SIDE_OF[cell] != side:
                moves.append(origin | target << 6)
            if cell != EMPTY:
                break
    return moves


def may_step_twice(position: Board, origin: int) -> bool:
    """Return whether a pawn of the side to move may advance two squares from a square."""
    if origin >> 3 == HOME_ROW[position.turn]:
        return position.variant.has_first_rank_pawns
    return origin >> 3 == PAWN_ROW[position.turn]


def _pawn_moves(position: Board, origin: int) -> list[int]:
    cells: bytearray = position.cells
    side = position.turn
    forward: int = FORWARD[side]
    ahead: int = origin + forward
    target: int
    moves: list[int] = []
    if not 0 <= ahead < 64:
        return moves
    if cells[ahead] == EMPTY:
        moves.append(origin | ahead << 6)
        if may_step_twice(position, origin) and cells[ahead + forward] == EMPTY:
            moves.append(origin | (ahead + forward) << 6)
    for target in (ahead - 1, ahead + 1):
        if target >> 3 == ahead >> 3:
            if SIDE_OF[cells[target]] == 1 - side:
                moves.append(origin | target << 6)
            elif target == position.en_passant:
                moves.append(origin | target << 6 | EN_PASSANT_FLAG)
    if ahead >> 3 == HOME_ROW[1 - side]:
        return [move | role << 12 for move in moves for role in position.variant.promotions]
    return moves


def has_pseudo_legal_capture(position: Board) -> bool:
    """Return whether any piece of the side to move attacks an enemy piece."""
    cells: bytearray = position.cells
    side = position.turn
    for square in range(64):
        if SIDE_OF[cells[square]] == 1 - side and position.attacker(square, side) != NO_SQUARE:
            return True
    return len(_en_passant_captures(position)) > 0


def _en_passant_captures(position: Board) -> list[int]:
    """Return the pseudo-legal captures en passant."""
    target = position.en_passant
    moves: list[int] = []
    if target != NO_SQUARE:
        pawn: int = PIECES[position.turn][PAWN]
        neighbours: bytes = REACH[KING * 64 + target]
        origin: int
        for origin in neighbours:
            attacks: bool = ATTACKERS[target * 64 + origin] & ATTACK_BIT[pawn] != 0
            if attacks and position.cells[origin] == pawn:
                moves.append(origin | target << 6 | EN_PASSANT_FLAG)
    return moves


def legal_en_passant(position: Board) -> int:
    """Return the en passant square if a capture there is legal, and otherwise NO_SQUARE."""
    if position.en_passant != NO_SQUARE:
        for move in _en_passant_captures(position):
            if is_allowed(position, move):
                return position.en_passant
    return NO_SQUARE


def castling_move(position: Board, wing: int) -> int:
    """Return the castling move on a wing, or NO_MOVE if the side to move has lost that right."""
    index = castling_index(position.turn, wing)
    if not position.castling_rights >> index & 1:
        return NO_MOVE
    king: int = position.castling.kings[position.turn]
    rook: int = position.castling.rooks[index]
    return king | rook << 6 | CASTLING_FLAG


def castling_blockers(position: Board, move: int) -> list[int]:
    """Return the squares of the pieces that stand in the way of a castling move."""
    king, rook = origin_of(move), target_of(move)
    king_end, rook_end = destination_of(move), rook_destination_of(move)
    # On either wing, the piece that starts on the left ends on the right.
    if king < rook:
        first, last = min(king, rook_end), max(rook, king_end)
    else:
        first, last = min(rook, king_end), max(king, rook_end)
    cells: bytearray = position.cells
    return [
        square
        for square in range(first, last + 1)
        if cells[square] != EMPTY and square != king and square != rook
    ]


def attack_on_castling_path(position: Board, move: int) -> tuple[int, int]:
    """Return the first square on which a castling king would be in check, and the checker's.

    If there is no such square, the second number is NO_SQUARE. The path must be free of blockers.
    """
    king, rook = origin_of(move), target_of(move)
    king_end, rook_end = destination_of(move), rook_destination_of(move)
    if position.in_check or position.is_invalid:
        attacker = position.king_attacker(king)
        if attacker != NO_SQUARE:
            return king, attacker
    # The king must not shield a square of its own path, nor the rook the king's last square.
    cells: bytearray = position.cells
    king_piece: int = cells[king]
    rook_piece: int = cells[rook]
    cells[king] = EMPTY
    step: int = 1 if king_end > king else -1
    square: int = king + step
    while min(king, king_end) < square < max(king, king_end):
        attacker = position.king_attacker(square)
        if attacker != NO_SQUARE:
            cells[king] = king_piece
            return square, attacker
        square += step
    cells[rook] = EMPTY
    cells[rook_end] = rook_piece
    attacker = position.king_attacker(king_end)
    cells[rook_end] = EMPTY
    cells[king] = king_piece
    cells[rook] = rook_piece
    return king_end, attacker


def legal_castling(position: Board, wings: int) -> list[int]:
    """Return the legal castling moves on KING_WING, QUEEN_WING or EITHER_WING."""
    moves = []
    for wing in range(KING_WING, QUEEN_WING + 1):
        move = castling_move(position, wing) if wing & wings else NO_MOVE
        if (
            move != NO_MOVE
            and not castling_blockers(position, move)
            and attack_on_castling_path(position, move)[1] == NO_SQUARE
            and not has_ended(position)
        ):
            moves.append(move)
    return moves


def legal_moves(position: Board) -> list[int]:
    """Return every legal move, which the null move is not."""
    moves = []
    move: int
    for origin in range(64):
        if SIDE_OF[position.cells[origin]] == position.turn:
            for move in pseudo_legal_moves(position, origin):
                if is_allowed(position, move):
                    moves.append(move)
    moves += legal_castling(position, EITHER_WING)
    if position.is_variant:
        moves += [move for move in position.variant.drops(position) if is_allowed(position, move)]
    return moves


def has_legal_move(position: Board) -> bool:
    """Return whether `legal_moves` would find any, in much less time."""
    cells: bytearray = position.cells
    side = position.turn
    king = position.king
    move: int
    # The king comes first, because it is the likeliest to have a way out of check.
    if king != OFF_BOARD:
        steps: bytes = REACH[KING * 64 + king]
        target: int
        for target in steps:
            if SIDE_OF[cells[target]] != side and is_allowed(position, king | target << 6):
                return True
    for origin in range(64):
        if SIDE_OF[cells[origin]] == side and origin != king:
            for move in pseudo_legal_moves(position, origin):
                if is_allowed(position, move):
                    return True
    if position.is_variant:
        for move in position.variant.drops(position):
            if is_allowed(position, move):
                return True
    return len(legal_castling(position, EITHER_WING)) > 0


def is_checkmate(position: Board) -> bool:
    return position.in_check and not has_legal_move(position)


def attacks_king(position: Board, move: int) -> bool:
    """Return whether a plain move attacks the enemy king, itself or along a line that it opens."""
    cells: bytearray = position.cells
    origin, target, king = move & 63, move >> 6 & 63, position.enemy_king
    is_aimed: bool = ATTACKERS[king * 64 + target] & ATTACK_BIT[cells[origin]] != 0
    if is_aimed and position.is_path_clear(king, target):
        return True
    return position.discovered_attacker(king, move, position.turn) != NO_SQUARE


def check_level(position: Board, move: int, has_reply: bool = False) -> int:
    """Return NO_CHECK, GIVES_CHECK or GIVES_MATE for a legal move.

    A caller that knows of a legal reply can say so, which saves the search for one.
    """
    if move < FIRST_SPECIAL_MOVE and not position.is_invalid and not position.is_variant:
        if not attacks_king(position, move):
            return NO_CHECK
        if has_reply:
            return GIVES_CHECK
    return check_level_of(position.after(move))


def check_level_of(position: Board) -> int:
    """Return the check level of the move that led to a position.

    Any move that decides a variant's game counts as mate, because notations mark it so.
    """
    if position.is_variant:
        ending = position.variant.ending(position)
        if ending is not None and ending.winner != NO_SIDE:
            return GIVES_MATE
        if position.variant.stalemate_wins and not has_legal_move(position):
            return GIVES_MATE
    if not position.in_check:
        return NO_CHECK
    return GIVES_CHECK if has_legal_move(position) else GIVES_MATE


def position_key(position: Board) -> tuple[object, ...]:
    """Return a hashable value that two boards share if they count as a repetition."""
    return (
        bytes(position.cells),
        position.turn,
        position.castling_rights,
        legal_en_passant(position),
        position.pockets,
        position.promoted,
        position.checks_left,
    )


def perft(position: Board, depth: int) -> int:
    """Count the sequences of legal moves that have a given length."""
    if depth == 0:
        return 1
    moves = legal_moves(position)
    if depth == 1:
        return len(moves)
    return sum([perft(position.after(move), depth - 1) for move in moves])

"""Which moves are legal."""

from __future__ import annotations

from typing import Final

from chesslang.raw import RawBuffer, RawBytes
from chesslang.rules.attacks import (
    ATTACK_BIT,
    ATTACKERS,
    EMPTY,
    FORWARD,
    HOME_ROW,
    LINES,
    OFF_BOARD,
    PATHS,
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
    Board,
    castling_index,
    destination_of,
    origin_of,
    rook_destination_of,
    target_of,
)
from chesslang.rules.pieces import (
    BISHOP,
    KING,
    KING_WING,
    KNIGHT,
    NO_SQUARE,
    PAWN,
    QUEEN,
    QUEEN_WING,
    ROOK,
)

PROMOTIONS: Final = [QUEEN, ROOK, BISHOP, KNIGHT]


def checker_after(position: Board, move: int) -> int:
    """The square of an enemy piece that would attack the mover's king after a move."""
    return threat_after(position, move & 63, (move >> 6) & 63, move & EN_PASSANT_FLAG != 0)


def threat_after(position: Board, origin: int, target: int, passing: bool) -> int:
    """`threat`, for a move that has not been packed into an int."""
    cells: RawBuffer = position.cells
    side = position.turn
    king = position.king
    if origin != king and not position.in_check and not passing:
        # Only the line that the piece leaves can open.
        line: bytes = LINES[king * 64 + origin]
        square: int
        for square in line:
            if square == target:
                break
            cell = cells[square]
            if cell != EMPTY and square != origin:
                if SIDE_OF[cell] != side and ATTACKERS[king * 64 + square] & ATTACK_BIT[cell]:
                    return square
                break
        return NO_SQUARE
    taken: int = target + 8 - 16 * side if passing else target
    piece, victim = cells[origin], cells[taken]
    cells[origin] = EMPTY
    cells[taken] = EMPTY
    cells[target] = piece
    attacker = position.attacker(target if origin == king else king, 1 - side)
    cells[target] = EMPTY
    cells[taken] = victim
    cells[origin] = piece
    return attacker


def pseudo_legal_moves(position: Board, origin: int) -> list[int]:
    """A piece's moves, castling aside, whether or not they leave its king in check."""
    cells = position.cells
    side = position.turn
    role = ROLE_OF[cells[origin]]
    if role == PAWN:
        return _pawn_moves(position, origin)
    moves = []
    ray: bytes
    target: int
    for ray in RAYS[role][origin]:
        for target in ray:
            cell = cells[target]
            if SIDE_OF[cell] != side:
                moves.append(origin | target << 6)
            if cell != EMPTY:
                break
    return moves


def _pawn_moves(position: Board, origin: int) -> list[int]:
    cells = position.cells
    side = position.turn
    ahead: int = origin + FORWARD[side]
    target: int
    moves: list[int] = []
    if not 0 <= ahead < 64:
        return moves
    if cells[ahead] == EMPTY:
        moves.append(origin | ahead << 6)
        if origin >> 3 == PAWN_ROW[side] and cells[ahead + FORWARD[side]] == EMPTY:
            moves.append(origin | (ahead + FORWARD[side]) << 6)
    for target in (ahead - 1, ahead + 1):
        if target >> 3 == ahead >> 3:
            if SIDE_OF[cells[target]] == 1 - side:
                moves.append(origin | target << 6)
            elif target == position.en_passant:
                moves.append(origin | target << 6 | EN_PASSANT_FLAG)
    if ahead >> 3 == HOME_ROW[1 - side]:
        return [move | role << 12 for move in moves for role in PROMOTIONS]
    return moves


def castling_move(position: Board, wing: int) -> int:
    """The castling move on a wing, if the side to move still has the right to it."""
    index = castling_index(position.turn, wing)
    if not position.castling_rights >> index & 1:
        return NO_MOVE
    return (
        position.castling.kings[position.turn] | position.castling.rooks[index] << 6 | CASTLING_FLAG
    )


def castling_blockers(position: Board, move: int) -> list[int]:
    king, rook = origin_of(move), target_of(move)
    king_end, rook_end = destination_of(move), rook_destination_of(move)
    # On either wing, the piece that starts on the left ends on the right.
    if king < rook:
        first, last = min(king, rook_end), max(rook, king_end)
    else:
        first, last = min(rook, king_end), max(king, rook_end)
    cells = position.cells
    return [
        square
        for square in range(first, last + 1)
        if cells[square] != EMPTY and square != king and square != rook
    ]


def attack_on_castling_path(position: Board, move: int) -> tuple[int, int]:
    """The first attacked square on the king's way, and its attacker."""
    king, rook, king_end = origin_of(move), target_of(move), destination_of(move)
    enemy = 1 - position.turn
    if position.in_check or position.is_invalid:
        attacker = position.attacker(king, enemy)
        if attacker != NO_SQUARE:
            return king, attacker
    path: bytes = PATHS[king * 64 + king_end]
    square: int
    for square in path:
        attacker = position.attacker(square, enemy)
        if attacker != NO_SQUARE:
            return square, attacker
    # In Chess960 the rook may have been shielding the king's last square.
    cells: RawBuffer = position.cells
    piece, cells[rook] = cells[rook], EMPTY
    attacker = position.attacker(king_end, enemy)
    cells[rook] = piece
    return king_end, attacker


def legal_castling(position: Board, wings: int) -> list[int]:
    moves = []
    for wing in range(KING_WING, QUEEN_WING + 1):
        move = castling_move(position, wing) if wing & wings else NO_MOVE
        if (
            move != NO_MOVE
            and not castling_blockers(position, move)
            and attack_on_castling_path(position, move)[1] == NO_SQUARE
        ):
            moves.append(move)
    return moves


def legal_moves(position: Board) -> list[int]:
    moves = []
    for origin in range(64):
        if SIDE_OF[position.cells[origin]] == position.turn:
            for move in pseudo_legal_moves(position, origin):
                if checker_after(position, move) == NO_SQUARE:
                    moves.append(move)
    return moves + legal_castling(position, KING_WING | QUEEN_WING)


def has_legal_move(position: Board) -> bool:
    cells: RawBytes = position.cells
    side = position.turn
    king = position.king
    # The king comes first, because it is the likeliest to have a way out of check.
    if king != OFF_BOARD:
        steps: bytes = REACH[KING * 64 + king]
        target: int
        for target in steps:
            if (
                SIDE_OF[cells[target]] != side
                and threat_after(position, king, target, False) == NO_SQUARE
            ):
                return True
    # Any other answer to a check takes the checker or stands in its way.
    checker = position.attacker(king, 1 - side) if position.in_check else NO_SQUARE
    path: bytes = b"" if checker == NO_SQUARE else PATHS[king * 64 + checker]
    move: int
    for origin in range(64):
        if SIDE_OF[cells[origin]] == side and origin != king:
            for move in pseudo_legal_moves(position, origin):
                could_answer: bool = (
                    checker in (NO_SQUARE, target_of(move)) or move & EN_PASSANT_FLAG != 0
                )
                if (could_answer or target_of(move) in path) and checker_after(
                    position, move
                ) == NO_SQUARE:
                    return True
    return len(legal_castling(position, KING_WING | QUEEN_WING)) > 0


def is_checkmate(position: Board) -> bool:
    return position.in_check and not has_legal_move(position)


def legal_en_passant(position: Board) -> int:
    """The en passant square, if a capture there is legal."""
    target = position.en_passant
    if target != NO_SQUARE:
        pawn: int = PIECES[position.turn][PAWN]
        steps: bytes = REACH[KING * 64 + target]
        origin: int
        for origin in steps:
            if (
                position.cells[origin] == pawn
                and ATTACKERS[target * 64 + origin] & ATTACK_BIT[pawn]
                and threat_after(position, origin, target, True) == NO_SQUARE
            ):
                return target
    return NO_SQUARE


def _attacks_king(position: Board, move: int) -> bool:
    """Whether a plain move gives check, by its own piece or by a line that it opens."""
    cells: RawBytes = position.cells
    origin, target, king = move & 63, move >> 6 & 63, position.enemy_king
    if ATTACKERS[king * 64 + target] & ATTACK_BIT[cells[origin]] and position.is_path_clear(
        king, target
    ):
        return True
    line: bytes = LINES[king * 64 + origin]
    square: int
    for square in line:
        cell: int = cells[square]
        if square == target or (cell != EMPTY and square != origin):
            is_ours: bool = square != target and SIDE_OF[cell] == position.turn
            return is_ours and ATTACKERS[king * 64 + square] & ATTACK_BIT[cell] != 0
    return False


def check_level(position: Board, move: int) -> int:
    """0, or 1 for a check, or 2 for a mate."""
    if move < FIRST_SPECIAL_MOVE and not position.is_invalid and not _attacks_king(position, move):
        return 0
    after = position.after(move)
    return 0 if not after.in_check else 1 if has_legal_move(after) else 2


def perft(position: Board, depth: int) -> int:
    """The number of legal move sequences of a given length."""
    if depth == 0:
        return 1
    moves = legal_moves(position)
    if depth == 1:
        return len(moves)
    return sum([perft(position.after(move), depth - 1) for move in moves])

"""Finds moves without checking their legality, as `--no-rules` asks for diagrams and puzzles."""

from chesslang.ir import MovePattern
from chesslang.rules.attacks import ATTACK_BIT, ATTACKERS, EMPTY, FORWARD, PIECES, ROLE_OF, SIDE_OF
from chesslang.rules.board import (
    CASTLING_FLAG,
    EN_PASSANT_FLAG,
    NO_MOVE,
    Board,
    castling_index,
    drop_move,
)
from chesslang.rules.movegen import castling_blockers
from chesslang.rules.pieces import (
    EITHER_WING,
    KING,
    KING_WING,
    NO_SIDE,
    NO_SQUARE,
    PAWN,
    QUEEN_WING,
    ROOK,
)


def unchecked_move(position: Board, pattern: MovePattern) -> int:
    """Return the move that a pattern names outright, or NO_MOVE if only the rules can find it."""
    cells = position.cells
    origin, target = pattern.origin.square, pattern.target.square
    if pattern.is_drop:
        can_land = position.variant.has_pockets and target != NO_SQUARE and cells[target] == EMPTY
        return drop_move(pattern.role, target) if can_land else NO_MOVE
    if pattern.castle and pattern.castle != EITHER_WING:
        side = position.turn if pattern.side == NO_SIDE else pattern.side
        return _castling(position, side, pattern.castle)
    if origin == NO_SQUARE or target == NO_SQUARE or cells[origin] == EMPTY:
        return NO_MOVE
    piece = cells[origin]
    side = SIDE_OF[piece]
    if pattern.promotion and pattern.promotion not in position.variant.promotions:
        return NO_MOVE
    if origin == position.castling.kings[side] and origin >> 3 == target >> 3:
        wing = KING_WING if target > origin else QUEEN_WING
        onto_rook = target == position.castling.rooks[castling_index(side, wing)]
        if abs(target - origin) == 2 or (onto_rook and SIDE_OF[cells[target]] == side):
            move = _castling(position, side, wing)
            if move != NO_MOVE:
                return move
    is_en_passant = (
        ROLE_OF[piece] == PAWN
        and cells[target] == EMPTY
        and ATTACKERS[target * 64 + origin] & ATTACK_BIT[piece]
        and cells[target - FORWARD[side]] == PIECES[1 - side][PAWN]
    )
    return (
        origin | target << 6 | pattern.promotion << 12 | (EN_PASSANT_FLAG if is_en_passant else 0)
    )


def _castling(position: Board, side: int, wing: int) -> int:
    """Return the castling move if the king and the rook are at home with nothing between them."""
    king, rook = position.castling.kings[side], position.castling.rooks[castling_index(side, wing)]
    pieces = PIECES[side]
    if rook == NO_SQUARE or (position.cells[king], position.cells[rook]) != (
        pieces[KING],
        pieces[ROOK],
    ):
        return NO_MOVE
    move = king | rook << 6 | CASTLING_FLAG
    return NO_MOVE if castling_blockers(position, move) else move

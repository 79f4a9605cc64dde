"""From a move pattern to the legal moves that fit it."""

from chesslang.ir import (
    CAPTURE,
    EN_PASSANT,
    KING,
    KING_WING,
    NO_ROLE,
    NO_SIDE,
    NO_SQUARE,
    PAWN,
    QUEEN_WING,
    Move,
)
from chesslang.machine.chessboard import EMPTY
from chesslang.machine.game import Line
from chesslang.machine.geometry import (
    ATTACKERS,
    BIT_OF,
    FORWARD,
    LINE_THROUGH,
    PAWN_ROW,
    PIECES,
    RAYS,
    ROLE_OF,
    SIDE_OF,
)
from chesslang.machine.position import (
    CASTLING,
    NO_MOVE,
    NULL_MOVE,
    PASSING,
    Position,
    castled_squares,
    landing_of,
    origin_of,
    promotion_of,
    target_of,
)
from chesslang.machine.rules import legal_castling, reachable_moves, threat


def find_plain_move(position: Position, pattern: Move) -> int:
    """The one legal move that fits, searching backwards from the target.

    A shortcut through `candidates` for ordinary moves: NO_MOVE means only "ask there".
    """
    target = pattern.plain_target
    side = position.turn
    if target == NO_SQUARE or pattern.side == 1 - side:
        return NO_MOVE
    cells = position.cells
    occupant = cells[target]
    if SIDE_OF[occupant] == side or (pattern.captured and pattern.captured != ROLE_OF[occupant]):
        return NO_MOVE
    role = pattern.role
    region = pattern.origin
    origin = region.square
    if origin != NO_SQUARE:
        piece = cells[origin]
        if SIDE_OF[piece] != side or (role != NO_ROLE and role != ROLE_OF[piece]):
            return NO_MOVE
        role = ROLE_OF[piece]
        if role != PAWN:
            if not ATTACKERS[target * 64 + origin] & BIT_OF[piece]:
                return NO_MOVE
            for square in LINE_THROUGH[target * 64 + origin]:
                if square == origin:
                    break
                if cells[square] != EMPTY:
                    return NO_MOVE
            move = origin | target << 6
            return move if threat(position, move) == NO_SQUARE else NO_MOVE

    piece = PIECES[side][role]
    files = region.files
    rows = region.rows[side]
    if role == PAWN:
        if target < 8 or target > 55 or target == position.en_passant:
            return NO_MOVE
        origin = target - FORWARD[side]
        if occupant != EMPTY:
            left = origin & 7 != 0 and cells[origin - 1] == piece and files >> (origin - 1 & 7) & 1
            right = origin & 7 != 7 and cells[origin + 1] == piece and files >> (origin + 1 & 7) & 1
            if left == right:
                return NO_MOVE
            origin = origin - 1 if left else origin + 1
        elif cells[origin] == EMPTY and (origin - FORWARD[side]) >> 3 == PAWN_ROW[side]:
            origin -= FORWARD[side]
        if cells[origin] != piece or not (files >> (origin & 7)) & (rows >> (origin >> 3)) & 1:
            return NO_MOVE
        move = origin | target << 6
        return move if threat(position, move) == NO_SQUARE else NO_MOVE

    found = NO_MOVE
    for ray in RAYS[role][target]:
        for origin in ray:
            cell = cells[origin]
            if cell != EMPTY:
                if cell == piece and (files >> (origin & 7)) & (rows >> (origin >> 3)) & 1:
                    move = origin | target << 6
                    if threat(position, move) == NO_SQUARE:
                        if found != NO_MOVE:
                            return NO_MOVE
                        found = move
                break
    return found


def candidates(line: Line, pattern: Move) -> list[int]:
    """Every legal move at the end of a line that fits a pattern."""
    moves = _fitting_moves(line, pattern)
    for other in pattern.others:
        moves += [move for move in _fitting_moves(line, other) if move not in moves]
    # A mark may be false, so it only chooses between moves that fit in all else.
    if len(moves) > 1 and pattern.marks & CAPTURE:
        moves = [move for move in moves if line.position.victim(move)] or moves
    if len(moves) > 1 and pattern.marks & EN_PASSANT:
        moves = [move for move in moves if move & PASSING] or moves
    return moves


def identifies(line: Line, pattern: Move, move: int) -> bool:
    found = find_plain_move(line.position, pattern)
    return found == move if found != NO_MOVE else candidates(line, pattern) == [move]


def _fitting_moves(line: Line, pattern: Move) -> list[int]:
    position = line.position
    side = position.turn
    if pattern.side != NO_SIDE and pattern.side != side:
        return []
    if pattern.null:
        return [] if position.in_check else [NULL_MOVE]
    moves = []
    if not pattern.castle:
        for origin in movers(position, pattern):
            for move in reachable_moves(position, origin):
                if (
                    pattern.target.holds(target_of(move), side)
                    and promotion_of(move) == pattern.promotion
                    and fits_victim(position.victim(move), pattern)
                    and threat(position, move) == NO_SQUARE
                ):
                    moves.append(move)
    if not moves:
        wings = pattern.castle or implied_castling(position, pattern)
        return [move for move in legal_castling(position, wings) if fits_castling(move, pattern, side)]
    if pattern.wing:
        moves = _on_wing(line, moves, [origin_of(move) for move in moves], pattern.wing)
    if pattern.captured_wing:
        moves = _on_wing(line, moves, [target_of(move) for move in moves], pattern.captured_wing)
    return moves


def movers(position: Position, pattern: Move) -> list[int]:
    """The squares of the pieces that a pattern could mean."""
    side = position.turn
    region = pattern.origin
    squares = []
    for square in range(64):
        cell = position.cells[square]
        if (
            SIDE_OF[cell] == side
            and (pattern.role == NO_ROLE or pattern.role == ROLE_OF[cell])
            and region.holds(square, side)
        ):
            squares.append(square)
    return squares


def fits_victim(victim: int, pattern: Move) -> bool:
    if pattern.no_capture:
        return victim == NO_ROLE
    return pattern.captured == NO_ROLE or pattern.captured == victim


def implied_castling(position: Position, pattern: Move) -> int:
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


def fits_castling(move: int, pattern: Move, side: int) -> bool:
    return (
        pattern.promotion == NO_ROLE
        and pattern.captured == NO_ROLE
        and pattern.origin.holds(origin_of(move), side)
        and (
            pattern.target.holds(landing_of(move), side)
            or pattern.target.holds(target_of(move), side)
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
        if move & CASTLING:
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

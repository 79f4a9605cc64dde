"""Explains why a move pattern fits no legal move, or several.

It finds the pieces that the pattern could mean, and what stops each of them. Of those obstacles it
reports the one of the piece that came nearest to moving. This runs only for errors that are shown.
"""

from chesslang.codes import Code
from chesslang.diagnostics import join_words, quoted
from chesslang.explain.castling import explain_castling, not_castling
from chesslang.interpreter.problems import Message, ambiguity, variant_needed
from chesslang.interpreter.resolve import (
    candidate_origins,
    implied_castling,
    matches_capture,
    resolve,
)
from chesslang.interpreter.tree import Line
from chesslang.ir import ANYWHERE, CAPTURE, CHECK, CHECKMATE, MovePattern, Region
from chesslang.rules.attacks import (
    ATTACK_BIT,
    ATTACKERS,
    EMPTY,
    FORWARD,
    PAWN_ROW,
    PIECES,
    ROLE_OF,
    SIDE_OF,
    between,
)
from chesslang.rules.board import (
    EN_PASSANT_FLAG,
    Board,
    destination_of,
    drop_move,
    dropped_role,
    origin_of,
    promotion_of,
    target_of,
)
from chesslang.rules.movegen import (
    checker_after,
    has_ended,
    is_allowed,
    legal_moves,
    may_step_twice,
    pseudo_legal_moves,
)
from chesslang.rules.outcome import find_ending
from chesslang.rules.pieces import (
    KING_WING,
    NO_ROLE,
    NO_SIDE,
    NO_SQUARE,
    PAWN,
    ROLE_NAMES,
    SIDE_NAMES,
    SQUARE_NAMES,
)
from chesslang.rules.variant import Ending
from chesslang.rules.variants import variant_with
from chesslang.rules.wording import piece_on, player
from chesslang.writer.move_formatter import MoveFormatter

# When several pieces could be meant, the one that came nearest to moving is explained.
_NEAREST_FIRST = [
    Code.MISSING_PROMOTION,
    Code.MISPLACED_PROMOTION,
    Code.WRONG_PIECE,
    Code.WRONG_CAPTURE,
    Code.COMPULSORY_CAPTURE,
    Code.FORBIDDEN_CHECK,
    Code.EXPLODING_OWN_KING,
    Code.PINNED_PIECE,
    Code.IGNORED_CHECK,
    Code.KING_INTO_CHECK,
    Code.ILLEGAL_EN_PASSANT,
    Code.NOTHING_TO_CAPTURE,
    Code.BLOCKED_PATH,
    Code.OCCUPIED_SQUARE,
]

_MOST_NAMED = 6
_MOVE_MISSING = "check whether a move is missing before this one"

_HOW_IT_MOVES = [
    "",
    "a pawn moves one square forward, or two on its first move, and captures diagonally",
    "a knight moves two squares one way and one square the other",
    "a bishop moves along diagonals",
    "a rook moves along ranks and files",
    "a queen moves along ranks, files and diagonals",
    "a king moves one square in any direction",
]


def explain_move(
    line: Line, pattern: MovePattern, formatter: MoveFormatter | None = None
) -> Message:
    """Return why a pattern fits no legal move at the end of a line, or several.

    `formatter` writes any moves that the message names.
    """
    position = line.position
    legal = legal_moves(position)
    if pattern.is_drop and not position.variant.has_pockets:
        return variant_needed(position, "drops", variant_with("has_pockets"))
    if pattern.promotion and pattern.promotion not in position.variant.promotions:
        message = f"a pawn cannot promote to a {ROLE_NAMES[pattern.promotion]}"
        choices = join_words([ROLE_NAMES[role] for role in position.variant.promotions])
        fixes = [move for move in _same_squares(position, pattern, legal) if promotion_of(move)]
        return Message(Code.INVALID_PROMOTION, message, f"choose a {choices}", fixes=fixes)
    if ending := find_ending(position):
        return _game_over(position, ending)
    if len(found := resolve(line, pattern)) > 1:
        return ambiguity(position, found)
    if pattern.side not in (NO_SIDE, position.turn):
        fixes = _same_squares(position, pattern, legal)
        return _wrong_turn(position, f"this is a move for {player(pattern.side)}", fixes)
    if pattern.null:
        return _ignored_check(position, "a null move cannot answer a check")
    if pattern.is_drop:
        return _illegal_drop(position, pattern, legal)
    if pattern.castle and not pattern.origin.contains(position.king & 63, position.turn):
        return not_castling(_same_squares(position, pattern, legal))
    if wings := pattern.castle or implied_castling(position, pattern):
        return explain_castling(line, wings)
    origins = candidate_origins(position, pattern)
    if not origins:
        return _no_mover(position, pattern, legal)
    if pattern.target.is_everywhere and not pattern.captured:
        return _no_such_move(position, pattern, origins)
    obstacles = [
        obstacle
        for origin in origins
        for target in _targets(position, pattern)
        if (obstacle := _obstacle(line, pattern, origin, target))
    ]
    if not obstacles:
        return _out_of_reach(line, pattern, origins, legal)
    cause = min(obstacles, key=lambda obstacle: _NEAREST_FIRST.index(obstacle.code))
    if cause.code == Code.COMPULSORY_CAPTURE and formatter is not None:
        return _with_required_moves(cause, line, formatter)
    return cause


def _no_such_move(position: Board, pattern: MovePattern, origins: list[int]) -> Message:
    """Explain the failure of a pattern that names no square to go to."""
    action = "checkmate" if pattern.marks & CHECKMATE else "check" if pattern.marks & CHECK else ""
    what = f"move that gives {action}" if action else "legal move of that kind"
    message = f"no {SIDE_NAMES[position.turn]} {ROLE_NAMES[pattern.role]} has a {what}"
    if len(origins) == 1:
        message = f"{piece_on(position, origins[0])} has no {what}"
    return Message(Code.UNREACHABLE_SQUARE, message, squares=origins)


def _game_over(position: Board, ending: Ending) -> Message:
    if has_ended(position):
        return Message(Code.GAME_OVER, "the game has already ended", ending.reason)
    squares = [position.king, position.king_attacker(position.king)]
    message = f"the game has already ended in {ending.status}"
    return Message(Code.GAME_OVER, message, ending.reason, squares=squares[: 1 + position.in_check])


def _illegal_drop(position: Board, pattern: MovePattern, legal: list[int]) -> Message:
    target = next(iter(pattern.target.squares(position.turn)), 0)
    cause = _variant_objection(position, drop_move(pattern.role, target))
    if cause is None:
        return _ignored_check(position, "this drop does not block the check")
    cause.fixes = _same_target(position, pattern, pattern.role, legal)
    return cause


def _variant_objection(position: Board, move: int) -> Message | None:
    """Return the variant's own reason for refusing a move, if it has one."""
    found = position.variant.objection(position, move)
    if found is None:
        return None
    fixes = list(found.required_moves)
    return Message(found.code, found.message, found.label, fixes=fixes, squares=found.squares)


def _with_required_moves(cause: Message, line: Line, formatter: MoveFormatter) -> Message:
    """Name the moves of which one must be played in the message itself."""
    texts = [formatter.try_format(line, move) for move in cause.fixes]
    if all(texts) and len(texts) <= _MOST_NAMED:
        cause.message += f": {join_words([quoted(text) for text in texts if text])}"
    return cause


def _wrong_turn(position: Board, label: str, fixes: list[int], *squares: int) -> Message:
    return Message(
        Code.WRONG_TURN,
        f"it is {player(position.turn)}'s turn",
        label,
        advice="" if fixes else _MOVE_MISSING,
        fixes=fixes,
        squares=list(squares),
    )


def _ignored_check(position: Board, label: str, attacker: int = NO_SQUARE) -> Message:
    king = position.king
    if attacker == NO_SQUARE:
        attacker = position.king_attacker(king)
    message = f"{piece_on(position, king)} is in check from {piece_on(position, attacker)}"
    return Message(Code.IGNORED_CHECK, message, label, squares=[king, attacker])


def _same_squares(position: Board, pattern: MovePattern, legal: list[int]) -> list[int]:
    """Return the legal moves between the pattern's squares, whatever else it says."""
    side = position.turn
    return [
        move
        for move in legal
        if not dropped_role(move)
        and pattern.origin.contains(origin_of(move), side)
        and pattern.target.contains(destination_of(move), side)
    ]


def _same_target(position: Board, pattern: MovePattern, role: int, legal: list[int]) -> list[int]:
    """Return the legal moves of one role to the pattern's target, from anywhere."""
    targets = _targets(position, pattern)
    moves = [
        move
        for move in legal
        if (
            destination_of(move) in targets
            or (move & EN_PASSANT_FLAG and _taken_on(position, move) in targets)
        )
        and role in (NO_ROLE, position.moving_role(move))
        and pattern.promotion in (NO_ROLE, promotion_of(move))
    ]
    return sorted(moves, key=_origin_name)


def _origin_name(move: int) -> str:
    return SQUARE_NAMES[origin_of(move)]


def _taken_on(position: Board, move: int) -> int:
    """Return the square of the pawn that a capture en passant takes."""
    return target_of(move) - FORWARD[position.turn]


def region_name(region: Region, side: int) -> str:
    """Return a phrase such as "the e-file", or "" for the whole board."""
    squares = region.squares(side)
    if len(squares) == 64:
        return ""
    if len(squares) <= 4:
        return join_words([SQUARE_NAMES[square] for square in squares]) or "such a square"
    if region.files != ANYWHERE:
        return "the " + join_words(
            sorted({f"{SQUARE_NAMES[square][0]}-file" for square in squares})
        )
    return "rank " + join_words(sorted({SQUARE_NAMES[square][1] for square in squares}))


def _no_mover(position: Board, pattern: MovePattern, legal: list[int]) -> Message:
    """Explain a pattern that no piece of the side to move could be meant by."""
    side, origin = position.turn, pattern.origin.square
    role = ROLE_NAMES[pattern.role]
    if origin != NO_SQUARE and SIDE_OF[position.cells[origin]] == 1 - side:
        return _wrong_turn(
            position, f"{piece_on(position, origin)} is {player(1 - side)}'s", [], origin
        )
    if origin != NO_SQUARE and position.cells[origin] != EMPTY:
        actual = ROLE_NAMES[ROLE_OF[position.cells[origin]]]
        message = f"the piece on {SQUARE_NAMES[origin]} is a {actual}, not a {role}"
        fixes = _same_squares(position, pattern, legal)
        return Message(Code.WRONG_PIECE, message, fixes=fixes, squares=[origin])
    where = region_name(pattern.origin, side)
    return Message(
        Code.MISSING_PIECE,
        f"{player(side)} has no {role}" + (f" on {where}" if where else ""),
        "" if origin == NO_SQUARE else f"{SQUARE_NAMES[origin]} is empty",
        fixes=_same_target(position, pattern, pattern.role, legal),
        squares=pattern.origin.squares(side) if where else [],
    )


def _targets(position: Board, pattern: MovePattern) -> list[int]:
    """Return the squares that the pattern could mean, given any captured piece that it names."""
    squares = pattern.target.squares(position.turn)
    if len(squares) == 1 or not pattern.captured:
        return squares
    victim = PIECES[1 - position.turn][pattern.captured]
    may_be_en_passant = pattern.captured == PAWN
    return [
        square
        for square in squares
        if position.cells[square] == victim
        or (may_be_en_passant and _passed_pawn(position, square))
    ]


def _passed_pawn(position: Board, square: int) -> bool:
    """Return whether an enemy pawn stands where a capture en passant on `square` would take it."""
    side = position.turn
    return (
        (square + FORWARD[side]) >> 3 == PAWN_ROW[1 - side]
        and position.cells[square] == EMPTY
        and position.cells[square - FORWARD[side]] == PIECES[1 - side][PAWN]
    )


def _obstacle(line: Line, pattern: MovePattern, origin: int, target: int) -> Message | None:
    """Return what stops one piece from making the move, or None if it never moves that way."""
    position = line.position
    moves = [move for move in pseudo_legal_moves(position, origin) if target_of(move) == target]
    if not moves:
        return _obstruction(line, pattern, origin, target)
    if is_allowed(position, moves[0]):
        return _false_detail(position, pattern, moves)
    return _variant_objection(position, moves[0]) or _exposure(position, moves[0])


def _obstruction(line: Line, pattern: MovePattern, origin: int, target: int) -> Message | None:
    """Explain why a piece that moves that way has no pseudo-legal move to the target."""
    position = line.position
    cells, side = position.cells, position.turn
    mover, name = piece_on(position, origin), SQUARE_NAMES[target]
    attacks = ATTACKERS[target * 64 + origin] & ATTACK_BIT[cells[origin]]
    path = between(origin, target)
    if ROLE_OF[cells[origin]] == PAWN and not attacks:
        steps = (1, 2) if may_step_twice(position, origin) else (1,)
        if pattern.captured or target not in [origin + FORWARD[side] * step for step in steps]:
            return None
        path = [*path, target]
    elif not attacks:
        return None
    if blockers := [square for square in path if cells[square] != EMPTY]:
        captures = _same_target(position, pattern, PAWN, legal_moves(position))
        head_on = blockers[0] == target and SIDE_OF[cells[target]] != side
        return Message(
            Code.BLOCKED_PATH,
            f"{mover} cannot reach {name}",
            f"{piece_on(position, blockers[0])} is in the way",
            notes=("a pawn captures only diagonally",) if head_on else (),
            fixes=captures if head_on else [],
            squares=[origin, blockers[0], target],
        )
    if cells[target] != EMPTY:
        label = f"{piece_on(position, target)} is {player(side)}'s own"
        return Message(
            Code.OCCUPIED_SQUARE, f"{mover} cannot move to {name}", label, squares=[origin, target]
        )
    if pattern.no_capture:
        return None
    if _passed_pawn(position, target):
        return _illegal_en_passant(line, origin, target)
    message = f"{mover} has nothing to capture on {name}"
    label = "a pawn moves diagonally only to capture"
    return Message(Code.NOTHING_TO_CAPTURE, message, label, squares=[origin, target])


def _illegal_en_passant(line: Line, origin: int, target: int) -> Message:
    """Explain, from the moves so far, why a pawn alongside cannot be taken en passant."""
    position = line.position
    victim = target - FORWARD[position.turn]
    arrivals = [move for move in line.history()[1] if target_of(move) == victim]
    if arrivals and abs(origin_of(arrivals[-1]) - victim) != 16:
        label = f"{piece_on(position, victim)} did not arrive by a two-square step"
    elif arrivals:
        label = "it is too late: that is allowed only straight after the pawn's two-square step"
    else:
        label = "the starting position does not allow it"
    message = f"{piece_on(position, victim)} cannot be captured en passant"
    return Message(Code.ILLEGAL_EN_PASSANT, message, label, squares=[origin, victim, target])


def _exposure(position: Board, move: int) -> Message:
    """Explain a pseudo-legal move that leaves its own king in check."""
    origin, target = origin_of(move), target_of(move)
    attacker = (
        position.after(move).opposite_checker()
        if position.is_variant
        else checker_after(position, move)
    )
    king, enemy = position.king, piece_on(position, attacker)
    if origin == king:
        message = f"the king cannot move into check on {SQUARE_NAMES[target]}"
        label = f"{enemy} attacks {SQUARE_NAMES[target]}"
        if position.cells[target] != EMPTY:
            label = f"{enemy} defends {piece_on(position, target)}"
        elif king in between(attacker, target):
            label = f"{enemy} would still give check there"
        return Message(Code.KING_INTO_CHECK, message, label, squares=[king, target, attacker])
    opened = between(king, attacker)
    if position.in_check and all(position.cells[square] == EMPTY for square in opened):
        return _ignored_check(position, "this move does not answer the check", attacker)
    by_en_passant = move & EN_PASSANT_FLAG and _taken_on(position, move) in opened
    fault = "cannot capture en passant" if by_en_passant else "is pinned"
    return Message(
        Code.PINNED_PIECE,
        f"{piece_on(position, origin)} {fault}",
        f"this would expose {piece_on(position, king)} to {enemy}",
        squares=[origin, king, attacker],
    )


def _false_detail(position: Board, pattern: MovePattern, moves: list[int]) -> Message:
    """Explain a pattern whose piece can legally go there, so that something else is untrue."""
    origin, target = origin_of(moves[0]), target_of(moves[0])
    mover, name, squares = piece_on(position, origin), SQUARE_NAMES[target], [origin, target]
    victim = position.captured_role(moves[0])
    if not matches_capture(victim, pattern):
        if pattern.no_capture:
            message = f"this move would capture {piece_on(position, target)}"
        elif victim:
            message = f"this captures a {ROLE_NAMES[victim]}, not a {ROLE_NAMES[pattern.captured]}"
        else:
            message = f"there is no {ROLE_NAMES[pattern.captured]} to capture on {name}"
        return Message(Code.WRONG_CAPTURE, message, fixes=moves, squares=squares)
    if promotion_of(moves[0]) and not pattern.promotion:
        message = f"{mover} must promote on {name}"
        return Message(
            Code.MISSING_PROMOTION, message, "no new piece is named", fixes=moves, squares=squares
        )
    if pattern.promotion and not promotion_of(moves[0]):
        is_pawn = ROLE_OF[position.cells[origin]] == PAWN
        label = "a pawn promotes only on the last rank" if is_pawn else "only a pawn promotes"
        message = f"{mover} cannot promote on {name}"
        return Message(Code.MISPLACED_PROMOTION, message, label, fixes=moves, squares=squares)
    wing = "king" if (pattern.wing or pattern.captured_wing) == KING_WING else "queen"
    piece = mover if pattern.wing else piece_on(position, target)
    label = f"it neither started on the {wing}'s wing nor stands there"
    return Message(
        Code.WRONG_PIECE, f"{piece} is not the {wing}'s", label, fixes=moves, squares=squares
    )


def _out_of_reach(
    line: Line, pattern: MovePattern, origins: list[int], legal: list[int]
) -> Message:
    """Explain a pattern whose target none of the pieces could reach, even on an empty board."""
    position = line.position
    side = position.turn
    role = ROLE_OF[position.cells[origins[0]]]
    targets, where = _targets(position, pattern), region_name(pattern.target, side)
    if role == PAWN and pattern.no_capture:
        files = {target & 7 for target in targets}
        origins = [origin for origin in origins if origin & 7 in files] or origins
    fixes = _same_target(position, pattern, role, legal)
    if pattern.captured:
        action = f"capture a {ROLE_NAMES[pattern.captured]}" + (f" on {where}" if where else "")
        fixes = fixes or [
            move for move in legal if origin_of(move) in origins and position.captured_role(move)
        ]
    else:
        action = f"{'capture on' if pattern.marks & CAPTURE else 'move to'} {where}"
    if len(origins) == 1:
        message = f"{piece_on(position, origins[0])} cannot {action}"
        label = _how_it_moves(position, origins[0], targets)
    else:
        message = f"no {SIDE_NAMES[side]} {ROLE_NAMES[role]} can {action}"
        label = _describe_pieces(side, role, origins)
    if pattern.captured and pattern.target.square == NO_SQUARE:
        victim = PIECES[1 - side][pattern.captured]
        victims = [square for square in range(64) if position.cells[square] == victim]
        label = _describe_pieces(1 - side, pattern.captured, victims)
    theirs = _is_other_sides_move(position, pattern)
    hint = f"{player(1 - side)} could play this, but it is {player(side)}'s turn"
    return Message(
        Code.UNREACHABLE_SQUARE,
        message,
        label,
        notes=(hint,) if theirs else (),
        advice=_MOVE_MISSING if theirs and not fixes else "",
        fixes=fixes,
        squares=origins + (targets if where or pattern.captured else []),
    )


def _how_it_moves(position: Board, origin: int, targets: list[int]) -> str:
    """Return the rule of movement that the piece on a square would break."""
    role, side = ROLE_OF[position.cells[origin]], position.turn
    if targets == [origin]:
        return "it is already there"
    if role == PAWN and len(targets) == 1:
        ranks = ((targets[0] >> 3) - (origin >> 3)) * FORWARD[side] // 8
        if ranks <= 0:
            return "a pawn cannot move backwards" if ranks else "a pawn cannot move sideways"
        if targets[0] & 7 != origin & 7:
            return "a pawn captures one square diagonally forward"
        return "a pawn moves one square forward, or two on its first move"
    return _HOW_IT_MOVES[role]


def _describe_pieces(side: int, role: int, squares: list[int]) -> str:
    if not squares:
        return f"{player(side)} has no {ROLE_NAMES[role]}"
    places = join_words(sorted([SQUARE_NAMES[square] for square in squares]), "and")
    return (
        f"{player(side)}'s {ROLE_NAMES[role]}{'s are' if len(squares) > 1 else ' is'} on {places}"
    )


def _is_other_sides_move(position: Board, pattern: MovePattern) -> bool:
    """Return whether the pattern would be legal if it were the other side's turn."""
    # Where ranks count from the mover's side, the other side would mean another square.
    if pattern.side != NO_SIDE or pattern.target.rows[0] != pattern.target.rows[1]:
        return False
    passed = position.copy()
    passed.turn, passed.en_passant = 1 - position.turn, NO_SQUARE
    passed.update_check_state()
    return len(resolve(Line(passed), pattern)) > 0

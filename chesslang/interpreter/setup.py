"""From a set-up instruction to a position, with what is impossible or mended in it."""

from chesslang.interpreter.problems import Message, piece_on, player
from chesslang.interpreter.resolve import resolve
from chesslang.interpreter.tree import Line
from chesslang.ir import CastlingRight, MovePattern, SetUp
from chesslang.rules.attacks import EMPTY, FORWARD, HOME_ROW, PIECES, ROLE_OF, SIDE_OF
from chesslang.rules.board import (
    STANDARD_CASTLING,
    STANDARD_START,
    Board,
    CastlingSquares,
    castling_index,
)
from chesslang.rules.pieces import (
    BLACK,
    KING,
    KING_WING,
    NO_SIDE,
    NO_SQUARE,
    PAWN,
    QUEEN_WING,
    ROOK,
    SIDE_NAMES,
    SQUARE_NAMES,
    WHITE,
)

WING_NAMES = {KING_WING: "kingside", QUEEN_WING: "queenside"}


def build_position(given: SetUp, rules: str = "") -> tuple[Board, list[Message], list[Message]]:
    """The position, the errors in it, and the warnings. `rules` is the variant, if it is known."""
    if given.pieces is None:
        position = STANDARD_START.copy()
        position.chess960 = rules == "chess960"
        return position, [], []
    cells = bytearray([EMPTY] * 64)
    for square, side, role in given.pieces:
        cells[square] = PIECES[side][role]
    if given.turn == NO_SIDE:
        position = position_from_placement(cells)
        oddities = _oddities(position, "odd-position")
        for oddity in oddities:
            oddity.span = given.spans.get("placement")
        return position, [], oddities

    position = Board(cells)
    position.turn, position.halfmove_clock, position.fullmove_number = (
        given.turn,
        given.halfmove_clock,
        given.fullmove_number,
    )
    position.update_check_state()
    errors = _oddities(position, "impossible-position")
    errors = errors or opposite_check(position, "impossible-position")
    for error in errors:
        error.span = given.spans.get("placement")
    if given.en_passant != NO_SQUARE:
        flaw = en_passant_flaw(position, given.en_passant)
        if flaw:
            message = f"{SQUARE_NAMES[given.en_passant]} cannot be the en passant square"
            span = given.spans.get("en_passant_square")
            marked = [given.en_passant]
            errors.append(Message("impossible-position", message, flaw, squares=marked, span=span))
        else:
            position.en_passant = given.en_passant
    position.is_invalid = bool(errors)
    warnings = _grant_rights(position, given, rules)
    if given.fullmove_number == 0:
        position.fullmove_number = 1
        span = given.spans.get("fullmove_number")
        warnings.append(
            Message("mended-position", "moves count from 1", "0 is read as 1", span=span)
        )
    return position, errors, warnings


def position_from_placement(cells: bytes | bytearray) -> Board:
    """A position of which only the pieces are known. Kings and rooks at home may castle."""
    position = Board(cells)
    for index, rook in enumerate(STANDARD_CASTLING.rooks):
        pieces = PIECES[index >> 1]
        if (
            cells[rook] == pieces[ROOK]
            and cells[STANDARD_CASTLING.kings[index >> 1]] == pieces[KING]
        ):
            position.castling_rights |= 1 << index
    position.update_check_state()
    if opposite_check(position, ""):
        position.turn = BLACK
        position.update_check_state()
    position.is_invalid = bool(_oddities(position, "") or opposite_check(position, ""))
    return position


def infer_turn(start: Board, pattern: MovePattern, for_black: bool) -> Board:
    """Complete a bare placement from its first move: whose turn it is, and any en passant."""
    side = BLACK if for_black else pattern.side
    if side == NO_SIDE and pattern.origin.square != NO_SQUARE:
        side = SIDE_OF[start.cells[pattern.origin.square]]
    trials = []
    for turn in [start.turn, 1 - start.turn] if side == NO_SIDE else [side]:
        position = start.copy()
        position.turn = turn
        position.update_check_state()
        position.is_invalid = position.is_invalid or bool(opposite_check(position, ""))
        trials.append(position)
        for square in pattern.target.squares(turn):
            if not en_passant_flaw(position, square):
                trials.append(position.copy())
                trials[-1].en_passant = square
    return next((trial for trial in trials if resolve(Line(trial), pattern)), trials[0])


def _oddities(position: Board, code: str) -> list[Message]:
    causes = []
    for side in (WHITE, BLACK):
        king = PIECES[side][KING]
        if position.cells.count(king) != 1:
            kings = [square for square in range(64) if position.cells[square] == king]
            message = f"{player(side)} has {f'{len(kings)} kings' if kings else 'no king'}"
            causes.append(Message(code, message, "each side has exactly one king", squares=kings))
    if len(causes) == 2 and not causes[0].squares and not causes[1].squares:
        causes = [Message(code, "there are no kings", "each side has exactly one king")]
    stranded = [sq for sq in (*range(8), *range(56, 64)) if ROLE_OF[position.cells[sq]] == PAWN]
    if stranded:
        message = f"there is a pawn on {SQUARE_NAMES[stranded[0]]}"
        causes.append(Message(code, message, "no pawn stands on rank 1 or 8", squares=stranded))
    return causes


def opposite_check(position: Board, code: str) -> list[Message]:
    king = position.enemy_king
    attacker = position.attacker(king, position.turn)
    if attacker == NO_SQUARE:
        return []
    message = f"{player(1 - position.turn)} is in check, but it is {player(position.turn)}'s move"
    if ROLE_OF[position.cells[attacker]] == KING:
        message = "the kings stand next to each other"
    label = f"{piece_on(position, attacker)} attacks {piece_on(position, king)}"
    return [Message(code, message, label, squares=[king, attacker])]


def en_passant_flaw(position: Board, square: int) -> str:
    """Why the last move cannot have been a pawn's double step over `square`, if it cannot."""
    side = position.turn
    if square >> 3 != (2 if side == WHITE else 5):
        return f"with {player(side)} to move it must be on rank {6 if side == WHITE else 3}"
    pawn = square - FORWARD[side]
    if position.cells[pawn] != PIECES[1 - side][PAWN]:
        return f"there is no {SIDE_NAMES[1 - side]} pawn on {SQUARE_NAMES[pawn]}"
    for passed in (square, square + FORWARD[side]):
        if position.cells[passed] != EMPTY:
            return f"{piece_on(position, passed)} stands where the pawn has just been"
    return ""


def _grant_rights(position: Board, given: SetUp, rules: str) -> list[Message]:
    span = given.spans.get("castling_rights")
    found = [_castling_pair(position, right) for right in given.castling_rights]
    unusual = [pair for pair in found if pair[1] != NO_SQUARE and not _is_standard(pair)]
    by_file = any(right.wing == 0 for right in given.castling_rights)
    position.chess960 = rules == "chess960" or (
        bool(unusual) and (by_file or (rules != "standard" and _looks_shuffled(found)))
    )
    warnings = []
    one_sided = len({right.side for right in given.castling_rights}) == 1
    if position.chess960 and one_sided and not by_file and rules != "chess960":
        label = "the king or a rook is not where it starts in standard chess"
        advice = "name the rooks' files for Chess960, or remove the rights"
        message = "these castling rights are read as Chess960"
        warnings.append(Message("assumed-chess960", message, label, advice=advice, span=span))

    kings, rooks = [NO_SQUARE] * 2, [NO_SQUARE] * 4
    for number, right in enumerate(given.castling_rights):
        king, rook = found[number]
        own_span = span
        if span is not None and span[1] - span[0] == len(found):
            own_span = (span[0] + number, span[0] + number + 1)
        if rook == NO_SQUARE or not (position.chess960 or _is_standard((king, rook))):
            warnings.append(_lost_right(position, right, rook, own_span))
            continue
        index = castling_index(right.side, KING_WING if rook > king else QUEEN_WING)
        if position.castling_rights >> index & 1:
            message = f"{player(right.side)} is given two rights to castle on one wing"
            warnings.append(
                Message("mended-position", message, "this one is dropped", span=own_span)
            )
            continue
        kings[right.side], rooks[index] = king, rook
        position.castling_rights |= 1 << index
    if position.chess960:
        position.castling = CastlingSquares(kings, rooks)
    return warnings


def _castling_pair(position: Board, right: CastlingRight) -> tuple[int, int]:
    """The king and rook that a right refers to. A wing means its outermost rook."""
    corner, king = HOME_ROW[right.side] * 8, position.king_of(right.side)
    if king >> 3 != corner >> 3:
        return king, NO_SQUARE
    squares = {
        KING_WING: range(corner + 7, king, -1),
        QUEEN_WING: range(corner, king),
        0: range(corner + right.file, corner + right.file + 1),
    }[right.wing]
    rook = PIECES[right.side][ROOK]
    return king, next((sq for sq in squares if position.cells[sq] == rook), NO_SQUARE)


def _is_standard(pair: tuple[int, int]) -> bool:
    return pair[0] & 7 == 4 and pair[1] & 7 in (0, 7)


def _looks_shuffled(pairs: list[tuple[int, int]]) -> bool:
    """Whether rights that name no variant come from a Chess960 start, rather than being stale."""
    if any(rook == NO_SQUARE for _, rook in pairs):
        return False
    king_files = {king & 7 for king, _ in pairs}
    rook_files = {(rook > king, rook & 7) for king, rook in pairs}
    if len(king_files) > 1 or len(rook_files) > len({wing for wing, _ in rook_files}):
        return False
    # One stale right is a common slip. Two that fit a shuffled start are not.
    both_sides = len({king for king, _ in pairs}) == 2
    return not king_files & {0, 7} and (both_sides or len(set(pairs)) > 1 or king_files != {4})


def hides_chess960(position: Board) -> bool:
    """Whether rights that are given by their wings alone would be taken for stale ones."""
    rooks, kings = position.castling.rooks, position.castling.kings
    pairs = [
        (kings[i >> 1], rook) for i, rook in enumerate(rooks) if position.castling_rights >> i & 1
    ]
    return not all(map(_is_standard, pairs)) and not _looks_shuffled(pairs)


def _lost_right(
    position: Board, right: CastlingRight, rook: int, span: tuple[int, int] | None
) -> Message:
    corner = HOME_ROW[right.side] * 8
    home = corner + {KING_WING: 7, QUEEN_WING: 0, 0: right.file}[right.wing]
    if position.cells[home] != PIECES[right.side][ROOK]:
        reason = f"there is no {SIDE_NAMES[right.side]} rook on {SQUARE_NAMES[home]}"
    else:
        reason = "the king is not on its home square"
    wing = WING_NAMES.get(right.wing, "there")
    return Message(
        "mended-position",
        f"{player(right.side)} cannot castle {wing}: {reason}",
        "this right is dropped",
        advice="" if rook == NO_SQUARE else "for Chess960, give the right by its rook's file",
        span=span,
    )

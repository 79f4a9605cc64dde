"""Grants the castling rights that a written position claims, and tells Chess960 from stale rights.

A FEN may give a right by its wing (`K`) or by its rook's file (`H`). If the king or the rook is not
on its standard square, either the game is Chess960 or the writer forgot to remove the right.
"""

from chesslang.codes import Code
from chesslang.interpreter.problems import Message
from chesslang.ir import CastlingRight, SetUp, Span
from chesslang.rules.attacks import HOME_ROW, PIECES
from chesslang.rules.board import Board, CastlingSquares, castling_index, home_castling_rights
from chesslang.rules.pieces import (
    KING_WING,
    NO_SQUARE,
    QUEEN_WING,
    ROOK,
    SIDE_NAMES,
    SQUARE_NAMES,
)
from chesslang.rules.wording import player

WING_NAMES = {KING_WING: "kingside", QUEEN_WING: "queenside"}


def grant_rights(position: Board, given: SetUp, may_be_chess960: bool) -> list[Message]:
    """Set a board's castling rights, and return a warning for each one that cannot be granted.

    A board that is not yet marked as Chess960 becomes so if its rights name files that are not the
    standard ones or, with `may_be_chess960`, if they fit a shuffled start.
    """
    if not given.castling_rights and not position.chess960:
        return []
    # Most FENs give each right once, by its wing, with its king and rook at home. A right that is
    # given by its file gets a fifth bit here, which no board has.
    claimed = {castling_index(side, wing) if wing else 4 for side, wing, _ in given.castling_rights}
    mask = sum([1 << index for index in claimed])
    is_ordinary = len(claimed) == len(given.castling_rights) and not position.chess960
    if is_ordinary and not mask & ~home_castling_rights(position):
        position.castling_rights = mask
        return []
    span = given.spans.get("castling_rights")
    if given.castling_rights and not position.variant.has_castling:
        message = f"there is no castling in {position.variant.title}"
        return [Message(Code.MENDED_POSITION, message, "these rights are dropped", span=span)]

    found = [_castling_pair(position, right) for right in given.castling_rights]
    is_unusual = any(pair[1] != NO_SQUARE and not _is_standard(pair) for pair in found)
    by_file = any(right.wing == 0 for right in given.castling_rights)
    is_assumed = not position.chess960 and not by_file and may_be_chess960
    is_assumed = is_assumed and is_unusual and _looks_shuffled(found)
    position.chess960 = position.chess960 or (is_unusual and by_file) or is_assumed
    warnings = []
    if is_assumed and len({right.side for right in given.castling_rights}) == 1:
        label = "the king or a rook is not where it starts in standard chess"
        advice = "name the rooks' files for Chess960, or remove the rights"
        message = "these castling rights are read as Chess960"
        warnings.append(Message(Code.ASSUMED_CHESS960, message, label, advice=advice, span=span))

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
                Message(Code.MENDED_POSITION, message, "this one is dropped", span=own_span)
            )
            continue
        kings[right.side], rooks[index] = king, rook
        position.castling_rights |= 1 << index
    if position.chess960:
        position.castling = CastlingSquares(kings, rooks)
    return warnings


def _castling_pair(position: Board, right: CastlingRight) -> tuple[int, int]:
    """Return the squares of a right's king and rook. A wing means its outermost rook."""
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
    """Return whether these kings and rooks fit one Chess960 start, so are unlikely to be stale."""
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
    """Return whether a board's rights, written by their wings, would be read back as stale."""
    rooks, kings = position.castling.rooks, position.castling.kings
    pairs = [
        (kings[i >> 1], rook) for i, rook in enumerate(rooks) if position.castling_rights >> i & 1
    ]
    return not all(map(_is_standard, pairs)) and not _looks_shuffled(pairs)


def _lost_right(position: Board, right: CastlingRight, rook: int, span: Span | None) -> Message:
    """Explain why a right is dropped."""
    corner = HOME_ROW[right.side] * 8
    home = corner + {KING_WING: 7, QUEEN_WING: 0, 0: right.file}[right.wing]
    if position.cells[home] != PIECES[right.side][ROOK]:
        reason = f"there is no {SIDE_NAMES[right.side]} rook on {SQUARE_NAMES[home]}"
    else:
        reason = "the king is not on its home square"
    wing = WING_NAMES.get(right.wing, "there")
    return Message(
        Code.MENDED_POSITION,
        f"{player(right.side)} cannot castle {wing}: {reason}",
        "this right is dropped",
        advice="" if rook == NO_SQUARE else "for Chess960, give the right by its rook's file",
        span=span,
    )

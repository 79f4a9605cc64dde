"""Gives each kind of slip its cost, which is a negative log probability in tenths of a nat.

There are two kinds of slip. The writer may get an attribute of the move wrong, and name the next
file or the other rook. Or a character may be mistyped or misread. Neither kind needs to know a
notation: attributes come from the grammar, and a text is varied until the grammar reads it.
"""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from chesslang import ir
from chesslang.grammar.expression import Expression, Literal, walk
from chesslang.registry.dialect import Dialect
from chesslang.repair.written_line import ILLEGIBLE
from chesslang.rules.board import (
    CASTLING_FLAG,
    NULL_MOVE,
    Board,
    castling_wing,
    destination_of,
    dropped_role,
    origin_of,
    promotion_of,
)
from chesslang.rules.pieces import NO_ROLE, NO_SQUARE, PAWN, QUEEN

# That a move has a slip at all. The cost of the particular slip is added to this.
SLIP = 40
UNRELATED = 100  # The text has nothing to do with the move.
SECOND_SLIP = 18  # Added for each further slip in the same move.

# Wrong attributes.
_NEIGHBOUR, _MIRRORED, _ELSEWHERE = 28, 30, 50  # A wrong file or rank.
_BOARD_TURNED = 48  # Both are mirrored.
_OTHER_PIECE = 36
_OTHER_ORIGIN = 18
_OTHER_WING = 24
_QUEEN_IMPLIED = 1

# Wrong characters.
WRONG_CASE = 18
_LOOKALIKE = 29
_MISSPELT_WORD = 32
_LOST = 38
_SWAPPED = 40
_NEXT_KEY = 42
_STRAY = 48
_MISTYPED = 62

_MAX_VARIED_LENGTH = 24
_WORD = re.compile(r"[^\W\d]{2,}")

# The pairs that handwriting, typists and scanners confuse. The last are Latin and Cyrillic.
_CONFUSED_PAIRS = (
    "ce ag ad bh gq bf cd gy 35 27 17 38 68 56 49 1l 1I 1i 1| 5S 5s 8B 6b 6G 9g 9q 2Z 2z 0O 0o QO "
    "Q0 QD KR BR NH NM -– -— -_ -− x× xk x* +t aа cс eе xх BВ KК CС"
)
_CONFUSED_WITH = {
    character: [
        pair.replace(character, "") for pair in _CONFUSED_PAIRS.split() if character in pair
    ]
    for character in set(_CONFUSED_PAIRS) - {" "}
}
# The letters that are so like a digit that they can be replaced with no position to check them on.
_LETTERS_AS_DIGITS = str.maketrans("IlOoS", "11005")


class TypoCandidate(NamedTuple):
    """A readable move that a typing or reading mistake could have turned into a given text."""

    text: str
    pattern: ir.MovePattern
    cost: int


def attribute_cost(position: Board, pattern: ir.MovePattern, move: int) -> int:
    """Price what a pattern says falsely about a move, marks aside. It is 0 if the pattern fits."""
    cost = _single_pattern_cost(position, pattern, move)
    for alternative in pattern.alternatives:
        cost = min(cost, _single_pattern_cost(position, alternative, move))
    return cost


def _single_pattern_cost(position: Board, pattern: ir.MovePattern, move: int) -> int:
    if pattern.null or move == NULL_MOVE:
        return 0 if pattern.null and move == NULL_MOVE else UNRELATED
    side, origin = position.turn, origin_of(move)
    if pattern.castle:
        if not move & CASTLING_FLAG:
            return UNRELATED
        return 0 if pattern.castle & castling_wing(move) else _OTHER_WING
    role, captured = position.moving_role(move), position.captured_role(move)
    costs = _square_costs(pattern.target, destination_of(move), side)
    names_origin = pattern.origin.square != NO_SQUARE
    if move & CASTLING_FLAG and pattern.origin.square != origin:
        costs.append(_OTHER_PIECE)
    if pattern.is_drop or dropped_role(move):
        costs.append(_LOST * (pattern.is_drop != bool(dropped_role(move))))
        costs.append(_OTHER_PIECE * (pattern.role not in (NO_ROLE, role)))
    elif pattern.role not in (NO_ROLE, role) and PAWN in (role, pattern.role) and not names_origin:
        # A piece's letter and a pawn's file take each other's place.
        costs.append(_ELSEWHERE if captured and role == PAWN else _OTHER_PIECE)
    elif pattern.role not in (NO_ROLE, role):
        costs += [_OTHER_PIECE, *_square_costs(pattern.origin, origin, side)]
    elif role == PAWN and pattern.origin.files == pattern.target.files and not names_origin:
        # One file is written for both squares, so a capture has lost its first letter.
        costs.append(_LOST if (origin ^ destination_of(move)) & 7 else 0)
        costs.append(_coordinate_cost(pattern.origin.rows[side], origin >> 3))
    elif role == PAWN or names_origin:
        costs += _square_costs(pattern.origin, origin, side)
    elif not pattern.origin.contains(origin, side):
        costs.append(_OTHER_ORIGIN)
    if pattern.promotion != promotion_of(move):
        is_implied = not pattern.promotion and promotion_of(move) == QUEEN
        costs.append(_QUEEN_IMPLIED if is_implied else _OTHER_PIECE)
    if (pattern.no_capture and captured) or pattern.captured not in (NO_ROLE, captured):
        costs.append(_OTHER_PIECE)
    if pattern.side == 1 - side:
        costs.append(WRONG_CASE)
    slips = len(costs) - costs.count(0)
    return sum(costs) + SECOND_SLIP * max(slips - 1, 0)


def _square_costs(region: ir.Region, square: int, side: int) -> list[int]:
    """Price each slip that it takes to have written a region for a square."""
    file_cost = _coordinate_cost(region.files, square & 7)
    rank_cost = _coordinate_cost(region.rows[side], square >> 3)
    if file_cost and rank_cost and region.contains(63 - square, side):
        return [_BOARD_TURNED]
    return [file_cost, rank_cost]


def _coordinate_cost(mask: int, index: int) -> int:
    if mask >> index & 1:
        return 0
    if (mask << 1 | mask >> 1) >> index & 1:
        return _NEIGHBOUR
    return _MIRRORED if mask >> (7 - index) & 1 else _ELSEWHERE


@lru_cache(8_192)
def typo_candidates(dialect: Dialect, text: str, is_thorough: bool) -> tuple[TypoCandidate, ...]:
    """Find the moves that wrong characters could have turned into a text, cheapest first.

    A thorough search also tries two slips at once, and every character that the dialect writes.
    """
    typos = misspelt_words(dialect, text) if is_thorough else []
    if len(text) <= _MAX_VARIED_LENGTH:
        misreadings = list(_misreadings(text))
        typos += misreadings
        if is_thorough:
            typos += [
                (twice, first_cost + second_cost + SECOND_SLIP // 2)
                for once, first_cost in misreadings
                for twice, second_cost in _misreadings(once)
            ]
            typos += _mistypings(text, _alphabet(dialect))
    cheapest: dict[str, TypoCandidate] = {}
    is_readable = dialect.grammar.statement_pattern.fullmatch
    for other, cost in sorted(typos, key=lambda typo: typo[1]):
        if other != text and other not in cheapest and is_readable(other):
            pattern = dialect.read(other)
            if isinstance(pattern, ir.MovePattern) and not pattern.null:
                cheapest[other] = TypoCandidate(other, pattern, cost)
    return tuple(cheapest.values())


def case_changes(text: str) -> list[str]:
    """List a text with the case of all its letters changed, or of any one."""
    single = [text[:at] + text[at].swapcase() + text[at + 1 :] for at in range(len(text))]
    return [text.lower(), text.upper(), text.capitalize(), text.swapcase(), *single]


def misspelt_words(dialect: Dialect, text: str) -> list[tuple[str, int]]:
    """List a text with one of its words replaced by a similar word of the dialect, with a cost."""
    known = [word.strip() for word in _alphabet(dialect) if _WORD.search(word)]
    return [
        (text[: word.start()] + similar + text[word.end() :], _MISSPELT_WORD + 10 * rank)
        for word in _WORD.finditer(text)
        if word[0] not in known
        for rank, similar in enumerate(get_close_matches(word[0].lower(), known, 2))
    ]


def _misreadings(text: str) -> Iterator[tuple[str, int]]:
    for other in case_changes(text):
        yield other, WRONG_CASE
    for at, character in enumerate(text):
        before, after = text[:at], text[at + 1 :]
        yield before + after[:1] + character + after[1:], _SWAPPED
        for alike in _CONFUSED_WITH.get(character, []):
            yield before + alike + after, _LOOKALIKE
            yield text.replace(character, alike), _LOOKALIKE + 1
        if character.isalnum():  # The next letter or digit, which is often the next key too.
            for step in (-1, 1):
                yield before + chr(ord(character) + step) + after, _NEXT_KEY
        if character.isspace() or before.endswith(character):
            yield before + after, _LOOKALIKE


def _mistypings(text: str, alphabet: tuple[str, ...]) -> Iterator[tuple[str, int]]:
    for at in range(len(text) + 1):
        before = text[:at]
        replacement_cost = 1 if text[at : at + 1] == ILLEGIBLE else _MISTYPED
        for literal in alphabet:
            yield before + literal + text[at:], _LOST
            yield before + literal + text[at + 1 :], replacement_cost
            if before.endswith(" "):
                yield f"{before}{literal} {text[at:]}", _LOST
        for length in range(1, 6):
            yield before + text[at + length :], _STRAY + 10 * (length - 1)


@lru_cache(64)
def _alphabet(dialect: Dialect) -> tuple[str, ...]:
    """List the literals that the dialect writes in a move, and their single characters."""
    whole = written_literals(dialect.grammar.statement)
    return tuple(dict.fromkeys([*whole, *"".join(whole)]))


def written_literals(rule: Expression | None) -> list[str]:
    """List the literals of a rule, but for those under `also`, which are read and never written."""
    parts = walk(rule, "also") if rule is not None else ()
    return list(dict.fromkeys(part.text for part in parts if isinstance(part, Literal)))


def as_digits(text: str) -> str:
    """Replace each letter that looks like a digit, so that `1O` becomes `10`."""
    return text.translate(_LETTERS_AS_DIGITS)


def lookalikes(text: str) -> Iterator[str]:
    """Yield a text with one letter replaced by the digit that it looks like, or `0` by `O`."""
    for at, character in enumerate(text):
        other = "O" if character == "0" else as_digits(character)
        if other != character:
            yield text[:at] + other + text[at + 1 :]

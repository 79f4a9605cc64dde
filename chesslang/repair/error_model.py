"""How people err: what it costs to have written one thing for another, in tenths of a nat.

A slip is either in a claim, such as the next file or the other rook, or in a character, such as
a look-alike. Neither needs to know a notation: claims come from the grammar, and a text is varied
until the grammar reads it.
"""

from collections.abc import Iterator
from functools import lru_cache

from chesslang import ir
from chesslang.registry.dialect import Dialect
from chesslang.repair.suggestions import written_literals
from chesslang.repair.written_line import UNREADABLE_SIGN
from chesslang.rules.attacks import ROLE_OF
from chesslang.rules.board import (
    CASTLING_FLAG,
    NULL_MOVE,
    Board,
    castling_wing,
    destination_of,
    origin_of,
    promotion_of,
)
from chesslang.rules.pieces import NO_ROLE, NO_SQUARE, PAWN, QUEEN

SLIP = 40  # That there is one at all. The costs below come on top of it.
UNRELATED = 100
SECOND_SLIP = 18  # In the same move.

_NEIGHBOUR, _MIRRORED, _ELSEWHERE = 28, 30, 50
_BOARD_TURNED = 48
_OTHER_PIECE = 36
_OTHER_ORIGIN = 18
_OTHER_WING = 24
_QUEEN_IMPLIED = 1
_CASE, _LOOKALIKE, _LOST, _SWAPPED, _STRAY, _MISTYPED = 18, 29, 38, 40, 48, 62
_NEXT_KEY = 42
_LONGEST_VARIED = 24

# What handwriting, typists and scanners confuse. Letters that look alike in two scripts, too.
_LOOKALIKES = (
    "ce ag ad bh gq bf cd gy 35 27 17 38 68 56 49 1l 1I 1i 1| 5S 5s 8B 6b 6G 9g 9q 2Z 2z 0O 0o QO "
    "Q0 QD KR BR NH NM -– -— -_ -− x× xk x* +t aа cс eе xх BВ KК CС"
)
_ALIKE = {
    one: "".join(pair.replace(one, "") for pair in _LOOKALIKES.split() if one in pair)
    for one in set(_LOOKALIKES) - {" "}
}

Variant = tuple[str, ir.MovePattern, int]


def claims_cost(position: Board, pattern: ir.MovePattern, move: int) -> int:
    """What is untrue in a pattern, marks aside. 0 if it fits."""
    cost = _own_claims_cost(position, pattern, move)
    for other in pattern.alternatives:
        cost = min(cost, _own_claims_cost(position, other, move))
    return cost


def _own_claims_cost(position: Board, pattern: ir.MovePattern, move: int) -> int:
    if pattern.null or move == NULL_MOVE:
        return 0 if pattern.null and move == NULL_MOVE else UNRELATED
    side, origin = position.turn, origin_of(move)
    if pattern.castle:
        if not move & CASTLING_FLAG:
            return UNRELATED
        return 0 if pattern.castle & castling_wing(move) else _OTHER_WING
    role, victim = ROLE_OF[position.cells[origin]], position.captured_role(move)
    costs = _region_costs(pattern.target, destination_of(move), side)
    is_whole = pattern.origin.square != NO_SQUARE
    if move & CASTLING_FLAG and pattern.origin.square != origin:
        costs.append(_OTHER_PIECE)
    if pattern.role not in (NO_ROLE, role) and PAWN in (role, pattern.role) and not is_whole:
        # A piece's letter and a pawn's file take each other's place.
        costs.append(_ELSEWHERE if victim and role == PAWN else _OTHER_PIECE)
    elif pattern.role not in (NO_ROLE, role):
        costs += [_OTHER_PIECE, *_region_costs(pattern.origin, origin, side)]
    elif role == PAWN and pattern.origin.files == pattern.target.files and not is_whole:
        # One file is written for both squares.
        costs.append(_LOST if (origin ^ destination_of(move)) & 7 else 0)
        costs.append(_line_cost(pattern.origin.rows[side], origin >> 3))
    elif role == PAWN or is_whole:
        costs += _region_costs(pattern.origin, origin, side)
    elif not pattern.origin.contains(origin, side):
        costs.append(_OTHER_ORIGIN)
    if pattern.promotion != promotion_of(move):
        is_implied = not pattern.promotion and promotion_of(move) == QUEEN
        costs.append(_QUEEN_IMPLIED if is_implied else _OTHER_PIECE)
    if (pattern.no_capture and victim) or pattern.captured not in (NO_ROLE, victim):
        costs.append(_OTHER_PIECE)
    if pattern.side == 1 - side:
        costs.append(_CASE)
    return sum(costs) + SECOND_SLIP * max(len(costs) - costs.count(0) - 1, 0)


def _region_costs(region: ir.Region, square: int, side: int) -> list[int]:
    across, down = _line_cost(region.files, square & 7), _line_cost(region.rows[side], square >> 3)
    return (
        [_BOARD_TURNED]
        if across and down and region.contains(63 - square, side)
        else [across, down]
    )


def _line_cost(mask: int, index: int) -> int:
    if mask >> index & 1:
        return 0
    if (mask << 1 | mask >> 1) >> index & 1:
        return _NEIGHBOUR
    return _MIRRORED if mask >> (7 - index) & 1 else _ELSEWHERE


@lru_cache(8_192)
def variants(dialect: Dialect, text: str, is_thorough: bool) -> tuple[Variant, ...]:
    """The moves that a slip of the pen could have turned into a text, cheapest first.

    Only a thorough search also puts in, and replaces with, whatever the dialect writes.
    """
    if len(text) > _LONGEST_VARIED:
        return ()
    found = list(_misreadings(text))
    if is_thorough:
        found += [
            (again, cost + more + SECOND_SLIP // 2)
            for one, cost in found
            for again, more in _misreadings(one)
        ]
        found += _mistypings(text, _alphabet(dialect))
    cheapest: dict[str, Variant] = {}
    fits = dialect.grammar.statement_pattern.fullmatch
    for other, cost in sorted(found, key=lambda pair: pair[1]):
        if other != text and other not in cheapest and fits(other):
            pattern = dialect.read(other)
            if isinstance(pattern, ir.MovePattern) and not pattern.null:
                cheapest[other] = (other, pattern, cost)
    return tuple(cheapest.values())


def _misreadings(text: str) -> Iterator[tuple[str, int]]:
    for other in (text.lower(), text.upper(), text.capitalize(), text.swapcase()):
        yield other, _CASE
    for at, character in enumerate(text):
        before, after = text[:at], text[at + 1 :]
        yield before + character.swapcase() + after, _CASE
        yield before + after[:1] + character + after[1:], _SWAPPED
        for alike in _ALIKE.get(character, ""):
            yield before + alike + after, _LOOKALIKE
            yield text.replace(character, alike), _LOOKALIKE + 1
        if character.isalnum():  # The next key, or the next in the count.
            for step in (-1, 1):
                yield before + chr(ord(character) + step) + after, _NEXT_KEY
        if character.isspace() or before.endswith(character):
            yield before + after, _LOOKALIKE


def _mistypings(text: str, alphabet: tuple[str, ...]) -> Iterator[tuple[str, int]]:
    for at in range(len(text) + 1):
        before, cost = text[:at], 1 if text[at : at + 1] == UNREADABLE_SIGN else _MISTYPED
        for piece in alphabet:
            yield before + piece + text[at:], _LOST
            yield before + piece + text[at + 1 :], cost
        for length in range(1, 6):
            yield before + text[at + length :], _STRAY + 10 * (length - 1)


@lru_cache(64)
def _alphabet(dialect: Dialect) -> tuple[str, ...]:
    whole = written_literals(dialect.grammar.statement)
    return tuple(dict.fromkeys([*whole, *"".join(whole)]))

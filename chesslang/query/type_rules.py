"""Chooses the type by which a comparison is made, and refuses comparisons that make no sense.

The name on the left decides where it can: `Date` holds dates and `Round` holds rounds. Otherwise
the value on the right does. A quoted value after `=` or `!=` is text, unless it is a date.
"""

import re
from collections.abc import Sequence
from functools import partial
from typing import get_args

from lark import Token

from chesslang.diagnostics import join_words, quoted
from chesslang.grammar.tags import default_tags
from chesslang.query.comparisons import (
    Comparison,
    ConstantTest,
    ContainsTest,
    Field,
    PairTest,
    PlayedField,
    PrefixTest,
    SpeedField,
    SumTest,
    Test,
    plies_of,
    status_of,
)
from chesslang.query.conditions import Condition, IsVariant, Junction, Negation
from chesslang.query.errors import problem_at, quoting_advice, span_of
from chesslang.query.tags import PLAYER_TAGS, TIME_CONTROL_TAG
from chesslang.query.time_control import SPEEDS
from chesslang.query.value_types import (
    ValueReader,
    date_precision,
    fold,
    is_date_tag,
    is_rating_tag,
    normalize,
    read_base_time,
    read_date,
    read_number,
    read_round,
    read_speed,
    read_text,
)
from chesslang.rules.outcome import Status

# The names in a query that are not tags.
KEYWORDS = ("player", "plies", "status", "speed")

_ORDERINGS = ("<", "<=", ">", ">=")
_TEXT_SEARCHES = ("~", "^=")
_ROUND_TAG = "round"


def build_comparison(left: Sequence[Token], sign: Token, right: Sequence[Token]) -> Condition:
    """Make a comparison of two operands. Each is one token, or the terms and signs of a sum."""
    offset = span_of(left[0])[0]
    if len(left) > 1 or len(right) > 1:
        return Comparison(*_sum_test(left, sign, right), offset)
    name, value = left[0], right[0]
    # `Variant` with a capital is the tag as it is written, and so is a name that we do not know.
    is_equality = value.type == "TEXT" and sign in ("=", "==", "!=")
    if name == "variant" and is_equality and (variant := default_tags().variant_of(unquote(value))):
        return Negation(IsVariant(variant)) if sign == "!=" else IsVariant(variant)
    test = _pair_test(name, sign, value) if value.type == "NAME" else _test(name, sign, value)
    others = [_field(value)] if value.type == "NAME" else []
    if name.lower() != "player":
        return Comparison([_field(name), *others], test, offset)
    # Either player may match, but `!=` means that neither is the one named.
    players = tuple(Comparison([Field(tag), *others], test, offset) for tag in PLAYER_TAGS)
    return Junction(players, decisive=sign != "!=")


def unquote(token: Token) -> str:
    return re.sub(r"""\\([\\"'])""", r"\1", token[1:-1]) if token.type == "TEXT" else str(token)


def _field(name: Token) -> Field:
    match name.lower():
        case "plies":
            return PlayedField(name, plies_of)
        case "status":
            return PlayedField(name, status_of)
        case "speed":
            return SpeedField(name)
        case "player":
            raise problem_at(name, "`player` can only stand alone on the left of a comparison")
    return Field(str(name))


def _test(name: Token, sign: Token, value: Token) -> Test:
    """Make the test of a field against a number, a date or a quoted text."""
    text = unquote(value)
    if name.lower() == "plies" and value.type != "NUMBER":
        raise problem_at(value, "`plies` is compared with a number, which has no quotes")
    if sign == "~":
        return ContainsTest(fold(text))
    if sign == "^=":
        return PrefixTest(normalize(text))
    read = _reader(name.lower(), sign, value, text)
    constant = read(text)
    if constant is None:
        raise problem_at(value, f"{quoted(name)} cannot be compared with {quoted(text)}")
    return ConstantTest(str(sign), read, constant)


def _reader(name: str, sign: Token, value: Token, text: str) -> ValueReader:
    is_ordering = sign in _ORDERINGS
    if name == "status":
        _check_choice(value, "status", text, get_args(Status))
        if is_ordering:
            raise problem_at(sign, "`status` has no order", "compare it with `=` or `!=`")
        return read_text
    if name == "speed":
        _check_choice(value, "speed", text.lower(), SPEEDS)
        return read_speed
    precision = date_precision(text)
    is_date = value.type == "DATE" or (precision == 3 and is_ordering)
    if is_date or (is_date_tag(name) and (is_ordering or text[:1].isdecimal())):
        if precision:
            return partial(read_date, precision=precision)
        advice = 'write a year, a month or a day, such as 2019, "2019-10" or "2019-10-15"'
        raise problem_at(value, f"{quoted(text)} is not a date", advice)
    if value.type == "TEXT" and not is_ordering:
        return read_text
    if name == _ROUND_TAG and read_round(text):
        return partial(read_round, precision=text.count(".") + 1)
    if value.type == "NUMBER" or read_number(text):
        return _number_reader(name)
    if name == TIME_CONTROL_TAG.lower() or is_rating_tag(name):
        unit = "a number" if is_rating_tag(name) else "a base time in seconds, such as 180"
        raise problem_at(value, f"after {quoted(sign)}, this must be {unit}")
    return read_text


def _check_choice(value: Token, kind: str, text: str, choices: Sequence[str]) -> None:
    if text not in choices:
        advice = f"it is {join_words(choices)}"
        raise problem_at(value, f"there is no {kind} {quoted(text)}", advice)


def _number_reader(name: str) -> ValueReader:
    return read_base_time if name.lower() == TIME_CONTROL_TAG.lower() else read_number


def _pair_test(left: Token, sign: Token, right: Token) -> Test:
    """Make the test of one field against another."""
    names = [left.lower(), right.lower()]
    if sign in _TEXT_SEARCHES or not {"status", "speed", "player"}.isdisjoint(names):
        # In `player = Carlsen`, the quotes were forgotten, or the shell has removed them.
        raise problem_at(right, "this must be a text in quotes", quoting_advice(right))
    read: ValueReader | None = None
    if any(map(is_date_tag, names)):
        read = read_date
    elif any(map(is_rating_tag, names)) or "plies" in names:
        read = read_number
    elif _ROUND_TAG in names:
        read = read_round
    elif sign in _ORDERINGS and any(name.endswith(TIME_CONTROL_TAG.lower()) for name in names):
        read = read_base_time
    return PairTest(str(sign), read)


def _sum_test(
    left: Sequence[Token], sign: Token, right: Sequence[Token]
) -> tuple[list[Field], Test]:
    """Make the test of two sums, and list the fields whose values it takes."""
    if sign in _TEXT_SEARCHES:
        raise problem_at(sign, f"{quoted(sign)} compares texts, and a sum is a number")
    fields: list[Field] = []
    test = SumTest(str(sign), [], 0)
    for side, operand in [(1, left), (-1, right)]:
        for operator, term in zip(["+", *operand[1::2]], operand[::2], strict=True):
            factor = side if operator == "+" else -side
            if term.type == "NUMBER":
                test.constant += factor * float(term)
            elif term.type != "NAME" or is_date_tag(term) or term.lower() in ("status", "speed"):
                raise problem_at(term, "a sum can only hold numbers, and be compared with one")
            else:
                fields.append(_field(term))
                test.terms.append((factor, _number_reader(term)))
    return fields, test

"""Reads the clock, the evaluation and the time spent from a move's comments.

The layout's grammar gives the spellings (see grammars/shared/comment_commands.lark). Each spelling
becomes a regex that finds the fields, such as minutes or pawns. A table reads millions of comments
that differ only in their digits, so the places of the fields are remembered for each such shape.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from math import isfinite, nan
from typing import Any, Final

from chesslang.grammar.expression import (
    Concatenation,
    Expression,
    Literal,
    NamedRule,
    Pattern,
    alternatives,
    children,
    find_rule,
    walk,
)
from chesslang.grammar.grammar import Grammar
from chesslang.parser.field_matcher import FieldMatcher
from chesslang.parser.tokens import NON_ASCII, ascii_codes
from chesslang.rules.pieces import BLACK

# The vocabulary's words for the kinds of reading.
CLOCK: Final = "clock_reading"
EVALUATION: Final = "evaluation_reading"
ELAPSED: Final = "elapsed_reading"

_HOURS: Final = 0
_MINUTES: Final = 1
_SECONDS: Final = 2
_FRACTION: Final = 3
_MILLISECONDS: Final = 4
_PAWNS: Final = 5
_CENTIPAWNS: Final = 6
_MATE: Final = 7
_MATE_PLIES: Final = 8
_MINUS: Final = 9
_MOVERS_VIEW: Final = 10
_FIELD_KINDS: Final = {
    "clock_hours": _HOURS,
    "clock_minutes": _MINUTES,
    "clock_seconds": _SECONDS,
    "clock_fraction": _FRACTION,
    "clock_milliseconds": _MILLISECONDS,
    "evaluation_pawns": _PAWNS,
    "evaluation_centipawns": _CENTIPAWNS,
    "evaluation_mate": _MATE,
    "evaluation_mate_plies": _MATE_PLIES,
    "evaluation_minus": _MINUS,
    "movers_view": _MOVERS_VIEW,
}

# In the text of a regex: `0-9` in a set and a count such as `{1,2}`, which suit every digit, and
# what is left that can mean one digit, namely a digit, a character's name or a back reference.
_ANY_DIGIT_OR_COUNT: Final = re.compile(r"0-9(?=[^\[]*\])|(?<!\\)\{[0-9,]+\}")
_PARTICULAR_DIGIT: Final = re.compile(r"[0-9]|\\N|\(\?P=")

_ZERO: Final = ord("0")
_DIGITS_TO_ZEROS: Final = bytes.maketrans(b"0123456789", b"0" * 10)
_LONGEST_NUMBER: Final = 30
_LONGEST_INTEGER: Final = 9  # In digits. A longer one could overflow a machine word.
_FURTHEST_MATE: Final = 999_999_999
_LONGEST_SHAPE: Final = 64
_SHAPES_PER_LENGTH: Final = 12


class CommentValues:
    """What a move's comments say. NaN stands for a missing value, as it needs no Python object."""

    def __init__(self) -> None:
        self.clock: float = nan  # In seconds, as `elapsed` is.
        self.elapsed: float = nan
        self.pawns: float = nan  # From White's point of view, as `mate` is.
        self.mate: float = nan  # In moves.


class CommandField:
    """One part of a reading. Its offsets count from the start of the comment."""

    def __init__(self, kind: int, is_elapsed: bool, start: int, end: int) -> None:
        self.kind: Final[int] = kind
        self.is_elapsed: Final[bool] = is_elapsed
        self.start: Final[int] = start
        self.end: Final[int] = end


class DigitMask:
    """The shape of a comment: its text with every digit as a zero, and where its fields are."""

    def __init__(self, codes: bytes, fields: list[CommandField]) -> None:
        self._codes: Final[bytes] = codes.translate(_DIGITS_TO_ZEROS)
        self.fields: Final[list[CommandField]] = fields

    def fits(self, codes: bytes, start: int) -> bool:
        """Say whether the comment at `start`, which is known to be as long, has this shape."""
        code: int
        for code in self._codes:
            if code != _DIGITS_TO_ZEROS[codes[start]]:
                return False
            start += 1
        return True


class Spelling:
    """One alternative of a reading's rule."""

    def __init__(self, reading: str, rule: Expression, grammar: Grammar) -> None:
        self.reading: Final[str] = reading
        # Looking for this text first spares the regex on most comments.
        self.keyword: Final[str] = max(_fixed_words(rule), key=len, default="")
        self.tells_digits_apart: Final[bool] = any(map(_may_tell_digits_apart, walk(rule)))
        self.matcher: Final[Any] = FieldMatcher(
            NamedRule(reading, rule), grammar.layout_regexes, {reading, *_FIELD_KINDS}.__contains__
        )


class CommentCommands:
    """Reads the comments of one dialect. Only the given kinds of reading are looked for."""

    def __init__(self, grammar: Grammar, readings: Sequence[str] = (CLOCK, EVALUATION)) -> None:
        self._grammar: Final[Any] = grammar
        self._subsets: Final[dict[tuple[str, ...], CommentCommands]] = {tuple(readings): self}
        self._spellings: Final[list[Spelling]] = [
            Spelling(reading, rule, grammar)
            for reading in readings
            for rule in _alternatives_of(grammar, reading)
        ]
        self._uses_shapes: Final[bool] = not any(
            [spelling.tells_digits_apart for spelling in self._spellings]
        )
        self._shapes_by_length: Final[list[list[DigitMask]]] = [[]] * _LONGEST_SHAPE
        self._nan: Final[float] = nan  # Compiled, an attribute is quicker to read than a global.

    def only(self, readings: Sequence[str]) -> CommentCommands:
        """Return a reader for the same dialect that looks for exactly these kinds of reading."""
        key = tuple(readings)
        if key not in self._subsets:
            self._subsets[key] = CommentCommands(self._grammar, key)
        return self._subsets[key]

    def read(
        self, comments: Iterable[str], mover: int
    ) -> tuple[float | None, float | None, int | None]:
        """Return the clock, the evaluation and the moves to mate. `mover` made the move."""
        text, values = " ".join(filter(None, map(str.strip, comments))), CommentValues()
        self.read_into(values, text, ascii_codes(text), 0, len(text), mover)
        mate = None if values.mate != values.mate else int(values.mate)
        return unless_nan(values.clock), unless_nan(values.pawns), mate

    def remove(self, text: str, reading: str) -> str:
        """Delete every reading of one kind from a comment."""
        for spelling in self._spellings:
            while spelling.reading == reading and (spans := spelling.matcher.search(text)):
                start, end = {word: (start, end) for word, start, end in spans}[reading]
                if start == end:
                    break
                text = f"{text[:start].rstrip()} {text[end:].lstrip()}".strip()
        return text

    def read_into(
        self, values: CommentValues, text: str, codes: bytes, start: int, end: int, mover: int
    ) -> None:
        """Set `values` from a span of `text`. `codes` is `ascii_codes(text)`."""
        values.clock = values.elapsed = values.pawns = values.mate = self._nan
        if start == end:
            return
        is_negated: bool = False
        field: CommandField
        for field in self._fields(text, codes, start, end):
            if field.kind == _MINUS:
                is_negated = not is_negated
            elif field.kind == _MOVERS_VIEW:
                is_negated = is_negated != (mover == BLACK)
            else:
                number: float = _number(text, codes, start + field.start, start + field.end)
                if number == number:
                    _add_field(values, field, number)
        if is_negated:
            values.pawns, values.mate = 0 - values.pawns, 0 - values.mate  # This never gives -0.0.

    def _fields(self, text: str, codes: bytes, start: int, end: int) -> list[CommandField]:
        if end - start >= _LONGEST_SHAPE or not self._uses_shapes:
            return self._search(text[start:end])
        shapes: list[DigitMask] = self._shapes_by_length[end - start]
        shape: DigitMask
        for shape in shapes:
            if shape.fits(codes, start):
                return shape.fields
        fields, codes = self._search(text[start:end]), codes[start:end]
        if fields and NON_ASCII not in codes:
            newest = DigitMask(codes, fields)
            self._shapes_by_length[end - start] = [newest, *shapes[: _SHAPES_PER_LENGTH - 1]]
        return fields

    def _search(self, text: str) -> list[CommandField]:
        """Find the fields of each kind of reading, by the first of its spellings that matches."""
        fields: list[CommandField] = []
        last_found: str = ""
        spelling: Spelling
        for spelling in self._spellings:
            if spelling.reading != last_found and spelling.keyword in text:
                for word, start, end in spelling.matcher.search(text):
                    last_found = spelling.reading
                    if word in _FIELD_KINDS:
                        fields.append(
                            CommandField(_FIELD_KINDS[word], last_found == ELAPSED, start, end)
                        )
        return fields


def unless_nan(number: float) -> Any:
    return number if number == number else None


def round_seconds(seconds: float) -> float:
    """Round to a microsecond, which removes the error of adding decimal fractions."""
    return (seconds * 1e6 + 0.5) // 1 / 1e6


def _alternatives_of(grammar: Grammar, reading: str) -> list[Expression]:
    """List the alternatives of a reading's rule, each inside the names that it stands under."""
    rule = find_rule(grammar.layout, reading)
    found = []
    for names, alternative in alternatives(rule.body) if rule else ():
        for name in names:
            alternative = NamedRule(name, alternative)
        found.append(alternative)
    return found


def _fixed_words(expression: Expression) -> list[str]:
    """List texts that every match contains. A space or a dash can be written in several ways."""
    if isinstance(expression, Literal):
        return [] if expression.any_case else re.split("[ -]", expression.text)
    if isinstance(expression, Concatenation | NamedRule):
        return [word for part in children(expression) for word in _fixed_words(part)]
    return []


def _may_tell_digits_apart(part: Expression) -> bool:
    """Say whether a literal or a pattern could match one digit where it would not match another."""
    if isinstance(part, Pattern):
        return _PARTICULAR_DIGIT.search(_ANY_DIGIT_OR_COUNT.sub("", part.regex)) is not None
    return isinstance(part, Literal) and any(map(str.isdigit, part.text))


def _add_field(values: CommentValues, field: CommandField, number: float) -> None:
    if field.kind == _PAWNS:
        values.pawns = number
    elif field.kind == _CENTIPAWNS:
        values.pawns = number / 100
    elif field.kind == _MATE or field.kind == _MATE_PLIES:
        moves: float = number if field.kind == _MATE else (number + 1) // 2
        values.mate = max(-_FURTHEST_MATE, min(moves, _FURTHEST_MATE))
    elif field.is_elapsed:
        values.elapsed = _add_time(values.elapsed, field, number)
    else:
        values.clock = _add_time(values.clock, field, number)


def _add_time(total: float, field: CommandField, number: float) -> float:
    """Add one part of a time to the seconds so far, which are NaN before the first part."""
    if total != total:
        total = 0
    if field.kind == _HOURS:
        return total + number * 3_600
    if field.kind == _MINUTES:
        return total + number * 60
    if field.kind == _MILLISECONDS:
        number /= 1_000
    elif field.kind == _FRACTION:
        number /= 10.0 ** min(field.end - field.start, _LONGEST_NUMBER)
    return round_seconds(total + number)


def _number(text: str, codes: bytes, start: int, end: int) -> float:
    """Read a span as a number, or return NaN. Plain digits are read without making a string."""
    integer: int = 0
    index: int
    for index in range(start, end):
        digit: int = codes[index] - _ZERO
        if not 0 <= digit <= 9 or index - start == _LONGEST_INTEGER:
            return _parse_float(text[start : min(end, start + _LONGEST_NUMBER)])
        integer = integer * 10 + digit
    return float(integer)


def _parse_float(text: str) -> float:
    try:
        number: float = float(text)
    except ValueError:
        return nan
    return number if isfinite(number) else nan

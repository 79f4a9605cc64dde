"""What a comment says of the clock and the evaluation, as the layout's grammar spells them."""

from __future__ import annotations

from collections.abc import Iterable
from math import isfinite, nan
from typing import Any, Final

from chesslang.grammar.expression import find_rule
from chesslang.grammar.grammar import Grammar
from chesslang.parser.field_matcher import FieldMatcher
from chesslang.parser.tokens import NON_ASCII, ascii_codes
from chesslang.raw import RawBytes

_PAWNS: Final = -1
_MATE: Final = -2
# What each field is. For a part of the clock, that is its worth in seconds.
_FIELDS: Final = {"clock_hours": 3_600, "clock_minutes": 60, "clock_seconds": 1}
_FIELDS.update(evaluation_pawns=_PAWNS, evaluation_mate=_MATE)

_DIGITS: Final = "0123456789"
_ZERO: Final = ord("0")
_ZEROS: Final = bytes.maketrans(_DIGITS.encode(), b"0" * 10)
_LONGEST_NUMBER: Final = 30
_LONGEST_WHOLE: Final = 9
_FURTHEST_MATE: Final = 999_999_999
_LONGEST_SHAPE: Final = 64
_MOST_SHAPES: Final = 8

# Seconds on the clock, the evaluation in pawns, and the moves to mate.
Values = tuple[float | None, float | None, int | None]


class CommentValues:
    """NaN is for one that is not given. Compiled, they are then no objects."""

    def __init__(self) -> None:
        self.seconds: float = nan
        self.pawns: float = nan
        self.mate: float = nan

    def values(self) -> tuple[Any, Any, Any]:
        return (
            self.seconds if self.seconds == self.seconds else None,
            self.pawns if self.pawns == self.pawns else None,
            int(self.mate) if self.mate == self.mate else None,
        )


class Field:
    def __init__(self, worth: int, start: int, end: int) -> None:
        self.worth: Final[int] = worth
        self.start: Final[int] = start
        self.end: Final[int] = end


class DigitMask:
    """Comments that differ only in their digits have their fields in the same places."""

    def __init__(self, codes: bytes, fields: list[Field]) -> None:
        self._codes: Final[bytes] = codes.translate(_ZEROS)
        self._zeros: Final[bytes] = _ZEROS
        self.fields: Final[list[Field]] = fields

    def fits(self, codes: RawBytes, start: int) -> bool:
        own: RawBytes = self._codes
        zeros: RawBytes = self._zeros
        index: int
        for index in range(len(self._codes)):  # noqa: SIM110 (a generator is slower)
            if own[index] != zeros[codes[start + index]]:
                return False
        return True


class CommentCommands:
    def __init__(self, grammar: Grammar) -> None:
        rules = [
            find_rule(grammar.layout, word) for word in ("clock_reading", "evaluation_reading")
        ]
        lexicon, wanted = grammar.layout_regexes, _FIELDS.__contains__
        matchers = [FieldMatcher(rule, lexicon, wanted) for rule in rules if rule]
        self._matchers: Final[list[Any]] = matchers
        self._has_shapes: Final[bool] = all([one.treats_alike(_DIGITS) for one in matchers])
        self._shapes: Final[list[list[DigitMask]]] = [[]] * _LONGEST_SHAPE  # By length.
        self._none: Final[float] = nan

    def of(self, comments: Iterable[str]) -> Values:
        """Where a move's comments give several readings of a kind, the first counts."""
        text, found = " ".join(comments), CommentValues()
        self.fill(found, text, ascii_codes(text), 0, len(text))
        return found.values()

    def fill(self, found: CommentValues, text: str, codes: bytes, start: int, end: int) -> None:
        found.seconds = found.pawns = found.mate = self._none
        if start == end:
            return
        seconds: float = 0
        field: Field
        for field in self._fields(text, codes, start, end):
            number = _number(text, codes, start + field.start, start + field.end)
            if number != number:  # NaN, with no call.
                continue
            if field.worth == _MATE:
                found.mate = max(-_FURTHEST_MATE, min(number, _FURTHEST_MATE))
            elif field.worth == _PAWNS:
                found.pawns = number
            else:
                found.seconds = seconds = seconds + number * field.worth

    def _fields(self, text: str, codes: bytes, start: int, end: int) -> list[Field]:
        if end - start >= _LONGEST_SHAPE or not self._has_shapes:
            return self._found(text[start:end])
        shapes: list[DigitMask] = self._shapes[end - start]
        shape: DigitMask
        for shape in shapes:
            if shape.fits(codes, start):
                return shape.fields
        fields, codes = self._found(text[start:end]), codes[start:end]
        if fields and NON_ASCII not in codes:
            self._shapes[end - start] = [DigitMask(codes, fields), *shapes[:_MOST_SHAPES]]
        return fields

    def _found(self, text: str) -> list[Field]:
        spans = [span for matcher in self._matchers for span in matcher.search(text)]
        return [Field(_FIELDS[word], start, end) for word, start, end in spans]


def _number(text: str, codes: RawBytes, start: int, end: int) -> float:
    """NaN if it is none."""
    whole: int = 0
    index: int
    for index in range(start, end):
        digit: int = codes[index] - _ZERO
        if not 0 <= digit <= 9 or index - start == _LONGEST_WHOLE:
            return _any_number(text[start : min(end, start + _LONGEST_NUMBER)])
        whole = whole * 10 + digit
    return float(whole)


def _any_number(text: str) -> float:
    try:
        number: float = float(text)
    except ValueError:
        return nan
    return number if isfinite(number) else nan

"""What a comment says of the clock and the evaluation, as the layout's grammar spells them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Final

from chesslang.grammar.expression import find
from chesslang.grammar.grammar import Grammar
from chesslang.ir import RawBytes
from chesslang.reading.fields import FieldMatcher

_PAWNS: Final = -1
_MATE: Final = -2
# What each field is. For a part of the clock, that is its worth in seconds.
_FIELDS: Final = {"clock_hours": 3_600, "clock_minutes": 60, "clock_seconds": 1}
_FIELDS.update(evaluation_pawns=_PAWNS, evaluation_mate=_MATE)

_DIGITS: Final = "0123456789"
_ZERO: Final = 48
_ZEROS: Final = str.maketrans(dict.fromkeys(_DIGITS, "0"))
_LONGEST_NUMBER: Final = 30
_LONGEST_WHOLE: Final = 9
_LONGEST_SHAPE: Final = 64
_MOST_SHAPES: Final = 8

# Seconds on the clock, the evaluation in pawns, and the moves to mate.
Values = tuple[float | None, float | None, int | None]


class Field:
    def __init__(self, worth: int, start: int, end: int) -> None:
        self.worth: Final[int] = worth
        self.start: Final[int] = start
        self.end: Final[int] = end


class Shape:
    """Comments that differ only in their digits have their fields in the same places."""

    def __init__(self, text: str, fields: list[Field]) -> None:
        self._codes: Final[bytes] = text.translate(_ZEROS).encode("ascii")
        self.fields: Final[list[Field]] = fields

    def fits(self, text: str) -> bool:
        """For a text of the same length."""
        codes: RawBytes = self._codes
        index: int = 0
        for character in text:
            point: int = ord(character)
            if codes[index] != (_ZERO if _ZERO <= point <= _ZERO + 9 else point):
                return False
            index += 1  # noqa: SIM113 (`enumerate` is slower)
        return True


class Readings:
    def __init__(self, grammar: Grammar) -> None:
        rules = [find(grammar.layout, word) for word in ("clock_reading", "evaluation_reading")]
        lexicon, wanted = grammar.layout_lexicon, _FIELDS.__contains__
        matchers = [FieldMatcher(rule, lexicon, wanted) for rule in rules if rule]
        self._matchers: Final[list[Any]] = matchers
        self._has_shapes: Final[bool] = all([one.treats_alike(_DIGITS) for one in matchers])
        self._shapes: Final[list[list[Shape]]] = [[]] * _LONGEST_SHAPE  # By length.

    def of(self, comments: Iterable[str]) -> Values:
        """Where a move's comments give several readings of a kind, the first counts."""
        return self.of_text(" ".join(comments))

    def of_text(self, text: str) -> tuple[Any, Any, Any]:
        seconds: float = 0
        has_clock: bool = False
        pawns: float | None = None
        mate: int | None = None
        field: Field
        for field in self._fields(text):
            try:
                if field.worth == _MATE:
                    mate = int(text[field.start : field.end][:_LONGEST_WHOLE])
                elif field.worth == _PAWNS:
                    pawns = _number(text, field.start, field.end)
                else:
                    seconds += _number(text, field.start, field.end) * field.worth
                    has_clock = True
            except ValueError:
                continue
        return seconds if has_clock else None, pawns, mate

    def _fields(self, text: str) -> list[Field]:
        if len(text) >= _LONGEST_SHAPE or not self._has_shapes:
            return self._found(text)
        shapes: list[Shape] = self._shapes[len(text)]
        shape: Shape
        for shape in shapes:
            if shape.fits(text):
                return shape.fields
        fields = self._found(text)
        if fields and text.isascii():
            self._shapes[len(text)] = [Shape(text, fields), *shapes[:_MOST_SHAPES]]
        return fields

    def _found(self, text: str) -> list[Field]:
        spans = [span for matcher in self._matchers for span in matcher.search(text)]
        return [Field(_FIELDS[word], start, end) for word, start, end in spans]


def _number(text: str, start: int, end: int) -> float:
    whole: int = 0
    index: int
    for index in range(start, end):
        digit: int = ord(text[index]) - _ZERO
        if not 0 <= digit <= 9 or index - start == _LONGEST_WHOLE:
            return float(text[start : min(end, start + _LONGEST_NUMBER)])
        whole = whole * 10 + digit
    return float(whole)

"""What a comment says of the clock and the evaluation, as the layout's grammar spells them."""

from collections.abc import Iterable
from contextlib import suppress

from chesslang.grammar.expression import find
from chesslang.grammar.grammar import Grammar
from chesslang.reading.fields import FieldMatcher

_SECONDS = {"clock_hours": 3_600, "clock_minutes": 60, "clock_seconds": 1}
_FIELDS = {*_SECONDS, "evaluation_pawns", "evaluation_mate"}
_LONGEST_NUMBER = 30

# Seconds on the clock, the evaluation in pawns, and the moves to mate.
Values = tuple[float | None, float | None, int | None]


class Readings:
    def __init__(self, grammar: Grammar) -> None:
        rules = (find(grammar.layout, word) for word in ("clock_reading", "evaluation_reading"))
        lexicon, wanted = grammar.layout_lexicon, _FIELDS.__contains__
        self._matchers = [FieldMatcher(rule, lexicon, wanted) for rule in rules if rule]

    def of(self, comments: Iterable[str]) -> Values:
        """Where a move's comments give several readings of a kind, the first counts."""
        text = " ".join(comments)
        clock = pawns = mate = None
        for matcher in self._matchers:
            for word, number in matcher.search(text):
                with suppress(ValueError):
                    if word in _SECONDS:
                        clock = (clock or 0) + float(number[:_LONGEST_NUMBER]) * _SECONDS[word]
                    elif word == "evaluation_pawns":
                        pawns = float(number[:_LONGEST_NUMBER])
                    else:
                        mate = int(number[:9])
        return clock, pawns, mate

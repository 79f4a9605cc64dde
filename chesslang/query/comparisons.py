"""Defines the conditions that compare values, such as `Date >= 2019` or `WhiteElo > BlackElo`.

A comparison gets the text of some fields of a game, and passes it to a test. The test parses the
texts as values of one type (see `value_types`). It returns None if a text is not of that type, or
is too vague to decide, as a partial date may be. The comparison is then false, and the game is
counted for the `incomparable-value` warning.
"""

from collections.abc import Callable
from dataclasses import dataclass

from chesslang.interpreter.tree import GameTree
from chesslang.query.conditions import Candidate, Condition
from chesslang.query.tags import TIME_CONTROL_TAG, known_speed, known_value
from chesslang.query.value_types import Range, ValueReader, fold, normalize, read_number, read_text
from chesslang.rules.outcome import game_status

_LESS, _EQUAL, _GREATER = 1, 2, 4
_ACCEPTED_ORDERS = {
    "=": _EQUAL,
    "==": _EQUAL,
    "!=": _LESS | _GREATER,
    "<": _LESS,
    "<=": _LESS | _EQUAL,
    ">": _GREATER,
    ">=": _GREATER | _EQUAL,
}
_MOST_CACHED = 4_000
_LONGEST_CACHED = 16


def compare(sign: str, left: Range | None, right: Range | None) -> bool | None:
    """Compare two values, each of which is known only to lie in a range.

    Return True if the operator `sign` holds for every pair of values from the two ranges, and
    False if it holds for none. Return None if it holds for only some, or if a range is missing.
    """
    if left is None or right is None:
        return None
    possible = _LESS * (left.low < right.high) | _GREATER * (left.high > right.low)
    possible |= _EQUAL * (left.low <= right.high and right.low <= left.high)
    accepted = possible & _ACCEPTED_ORDERS[sign]
    return True if accepted == possible else None if accepted else False


class Field:
    """A property of a game that a query can name. This base class reads a tag."""

    needs_moves = False

    def __init__(self, name: str) -> None:
        self.name = name

    def text(self, candidate: Candidate) -> str | None:
        """Return the value as text, or None if the game has none."""
        return candidate.tags.value(candidate.game, self.name)


class SpeedField(Field):
    """The speed of a game, such as blitz.

    If the time control implies no speed, its own text is returned, so that the warning quotes it.
    """

    def text(self, candidate: Candidate) -> str | None:
        tags = candidate.tags.tags(candidate.game)
        return known_speed(tags) or known_value(tags, TIME_CONTROL_TAG)


class PlayedField(Field):
    """A property that is known only once the game has been played, such as its number of plies."""

    needs_moves = True

    def __init__(self, name: str, text_of: Callable[[GameTree], str | None]) -> None:
        super().__init__(name)
        self._text_of = text_of

    def text(self, candidate: Candidate) -> str | None:
        return self._text_of(candidate.game) if isinstance(candidate.game, GameTree) else None


def plies_of(game: GameTree) -> str | None:
    return None if game.has_unknown_variant else str(len(game.main_line.moves))


def status_of(game: GameTree) -> str | None:
    line = game.main_line
    return game_status(line.position, line.start, line.moves) if game.has_rules else None


# A test is called with the text of each field. Tests are classes rather than closures, because
# they must be pickled for the workers.
Test = Callable[..., bool | None]


@dataclass
class ContainsTest:
    """Tests whether a text contains another, whatever their letter case and accents."""

    folded_part: str

    def __call__(self, text: str) -> bool:
        return self.folded_part in fold(text)


@dataclass
class PrefixTest:
    """Tests whether a text starts with another."""

    prefix: str

    def __call__(self, text: str) -> bool:
        return normalize(text).startswith(self.prefix)


@dataclass
class ConstantTest:
    """Compares a field with a literal from the query."""

    sign: str
    read: ValueReader
    constant: Range

    def __call__(self, text: str) -> bool | None:
        return compare(self.sign, self.read(text), self.constant)


@dataclass
class PairTest:
    """Compares two fields. If `read` is None, they are numbers if either is, and else text."""

    sign: str
    read: ValueReader | None

    def __call__(self, left: str, right: str) -> bool | None:
        read = self.read or (read_number if read_number(left) or read_number(right) else read_text)
        return compare(self.sign, read(left), read(right))


@dataclass
class SumTest:
    """Compares two sums of numbers, by moving every term to the left and comparing with zero."""

    sign: str
    terms: list[tuple[int, ValueReader]]
    """For each field, whether it is added (1) or subtracted (-1), and how it is read."""
    constant: float

    def __call__(self, *texts: str) -> bool | None:
        total = self.constant
        for text, (factor, read) in zip(texts, self.terms, strict=True):
            value = read(text)
            if value is None:
                return None
            total += factor * value.low
        total = round(total, 9)  # So that 0.3 - 0.1 equals 0.2.
        return compare(self.sign, Range(total, total), Range(0, 0))


class Comparison(Condition):
    """Applies a test to some fields. It is false if the game lacks one of them."""

    def __init__(self, fields: list[Field], test: Test, offset: int) -> None:
        self._fields = fields
        self._test = test
        self._offset = offset  # In the query's text.
        self._needs_moves = any(field.needs_moves for field in fields)
        self._verdicts: dict[tuple[str, ...], bool] = {}  # Ratings, dates and results repeat.

    def verdict(self, candidate: Candidate) -> bool | None:
        if self._needs_moves and not isinstance(candidate.game, GameTree):
            return None
        texts: tuple[str, ...] = ()
        for field in self._fields:
            text = field.text(candidate)
            if text is None:
                return False
            texts += (text,)
        verdict = self._verdicts.get(texts)
        return self._run_test(texts, candidate) if verdict is None else verdict

    def _run_test(self, texts: tuple[str, ...], candidate: Candidate) -> bool:
        verdict = self._test(*texts)
        if verdict is None:
            candidate.incomparable = candidate.incomparable or (self._offset, ", ".join(texts))
            return False
        if len(self._verdicts) < _MOST_CACHED and sum(map(len, texts)) < _LONGEST_CACHED:
            self._verdicts[texts] = verdict
        return verdict

    def needs_moves(self) -> bool:
        return self._needs_moves

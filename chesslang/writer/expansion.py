"""Runs a grammar's rule backwards, from the facts of a move to the texts that it could have.

Each attribute, such as "the target's file is e", is one bit. The rule is expanded depth first, and
a branch is cut as soon as it would state an attribute that is not among the facts.
"""

from collections.abc import Iterable
from typing import Final

from chesslang.grammar import vocabulary
from chesslang.grammar.expression import (
    Choice,
    Concatenation,
    Expression,
    Literal,
    NamedRule,
    Pattern,
    Repeat,
)
from chesslang.grammar.samples import pattern_sample

SYMBOL: Final = "\0"  # Stands in a text for the character that a command places.

_WORDS: Final = sorted({*vocabulary.MOVE_ATTRIBUTES, *vocabulary.ACTIONS})
_BITS: Final = {
    attribute: 1 << index
    for index, attribute in enumerate(
        (scope, word)
        for scope in ("", *vocabulary.SCOPES)
        for word in _WORDS
        if not scope or vocabulary.takes_scope(word, scope)
    )
}

# For each set of attributes, as bits: the first text that states just those.
Texts = dict[int, str]


def bits(scopes: Iterable[str], words: Iterable[str]) -> int:
    """Return the set, as bits, of each of these words in each of these scopes."""
    return sum({_BITS.get((scope, word), 0) for word in words for scope in scopes})


class Expansion:
    """One part of a rule. It remembers its texts for each set of the facts that it can state."""

    def __init__(self, expression: Expression, scope: str = "") -> None:
        self._attribute = 0
        self._text: str | None = None
        self._is_choice = True
        parts: tuple[Expression, ...] = ()
        match expression:
            case Literal(text):
                self._text = text
            case Pattern():
                self._text = pattern_sample(expression)
            case NamedRule("symbol"):
                self._text = SYMBOL
            case NamedRule(name, body) if name != "also":
                self._attribute = _BITS.get(
                    (scope if vocabulary.takes_scope(name, scope) else "", name), 0
                )
                parts, scope = (body,), name if name in vocabulary.SCOPES else scope
            case Choice(options):
                parts = options
            case Concatenation():
                parts, self._is_choice = expression.parts, False
            case Repeat(body, 0, _):
                parts = (body, Concatenation(()))
            case Repeat(body, least):
                parts, self._is_choice = (body,) * least, False
        self._parts = [Expansion(part, scope)._unwrapped() for part in parts]
        if self._is_choice:
            self._parts = [part for part in self._parts if not part._is_never_written()]
        self.used_attributes: int = self._attribute
        for part in self._parts:
            self.used_attributes |= part.used_attributes
        self._memo: dict[int, Texts] = {}

    def _unwrapped(self) -> "Expansion":
        """Return the only part of a node that adds nothing to it, or else the node."""
        return self._parts[0] if len(self._parts) == 1 and not self._attribute else self

    def _is_never_written(self) -> bool:
        return self._is_choice and self._text is None and not self._parts

    def texts(self, facts: int) -> Texts:
        """Return the texts that state only these facts, in the order of the grammar."""
        facts &= self.used_attributes
        if facts & self._attribute != self._attribute:
            return {}
        found = self._memo.get(facts)
        if found is None:
            if len(self._memo) > 2_000:
                self._memo.clear()
            found = self._memo[facts] = self._expand(facts)
        return found

    def _expand(self, facts: int) -> Texts:
        if self._text is not None:
            return {0: self._text}
        found: Texts = {}
        if self._is_choice:
            for part in self._parts:
                for attributes, text in part.texts(facts).items():
                    found.setdefault(attributes | self._attribute, text)
            return found
        found[0] = ""
        for part in self._parts:
            starts, found, endings = found, {}, part.texts(facts)
            for attributes, text in starts.items():
                for more, ending in endings.items():
                    found.setdefault(attributes | more, text + ending)
        return found

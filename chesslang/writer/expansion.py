"""Runs a grammar's rule backwards, from the facts of a move to the texts that it could have.

Each attribute, such as "the target's file is e", is one bit. The rule is expanded depth first, and
a branch is cut as soon as it would state an attribute that is not among the facts.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count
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
_ATTRIBUTES: Final = [
    (scope, word)
    for scope in ("", *vocabulary.SCOPES)
    for word in _WORDS
    if not scope or vocabulary.takes_scope(word, scope)
]
# Each attribute's bit. Compiled, `1 << index` would overflow past the 64th.
_BITS: Final = dict(zip(_ATTRIBUTES, map((1).__lshift__, count()), strict=False))

Bits = int  # A set of attributes. It is longer than the machine word that `int` would compile to.


def bits(scopes: Iterable[str], words: Iterable[str]) -> Bits:
    """Return the set, as bits, of each of these words in each of these scopes."""
    return sum({_BITS.get((scope, word), 0) for word in words for scope in scopes})


class Expansion:
    """One part of a rule. It remembers its texts for each set of the facts that it can state."""

    def __init__(self, expression: Expression, scope: str = "") -> None:
        self._attribute: Bits = 0
        self._text: str | None = None
        self._is_choice: bool = True
        parts: tuple[Expression, ...] = ()
        if isinstance(expression, Literal):
            self._text = expression.text
        elif isinstance(expression, Pattern):
            self._text = pattern_sample(expression)
        elif isinstance(expression, NamedRule) and expression.name == "symbol":
            self._text = SYMBOL
        elif isinstance(expression, NamedRule) and expression.name != "also":
            name = expression.name
            own_scope = scope if vocabulary.takes_scope(name, scope) else ""
            self._attribute = _BITS.get((own_scope, name), 0)
            parts, scope = (expression.body,), name if name in vocabulary.SCOPES else scope
        elif isinstance(expression, Choice):
            parts = expression.options
        elif isinstance(expression, Concatenation):
            parts, self._is_choice = expression.parts, False
        elif isinstance(expression, Repeat) and expression.min_count == 0:
            parts = (expression.body, Concatenation(()))
        elif isinstance(expression, Repeat):
            parts, self._is_choice = (expression.body,) * expression.min_count, False
        self._parts: list[Expansion] = [Expansion(inner, scope)._unwrapped() for inner in parts]
        if self._is_choice:
            self._parts = [part for part in self._parts if not part._is_never_written()]
        self.used_attributes: Bits = self._attribute
        for part in self._parts:
            self.used_attributes |= part.used_attributes
        self._memo: dict[Bits, dict[Bits, str]] = {}

    def _unwrapped(self) -> Expansion:
        """Return the only part of a node that adds nothing to it, or else the node."""
        return self._parts[0] if len(self._parts) == 1 and not self._attribute else self

    def _is_never_written(self) -> bool:
        return self._is_choice and self._text is None and not self._parts

    def texts(self, facts: Bits) -> dict[Bits, str]:
        """Return the texts that state only these facts, in the order of the grammar.

        For each set of attributes, there is the first text that states just those.
        """
        facts &= self.used_attributes
        if facts & self._attribute != self._attribute:
            return {}
        found = self._memo.get(facts)
        if found is None:
            if len(self._memo) > 2_000:
                self._memo.clear()
            found = self._memo[facts] = self._expand(facts)
        return found

    def _expand(self, facts: Bits) -> dict[Bits, str]:
        if self._text is not None:
            return {0: self._text}
        found: dict[Bits, str] = {}
        part: Expansion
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

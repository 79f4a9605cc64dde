"""A grammar run backwards: the spellings whose claims are all true."""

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

SYMBOL: Final = "\0"  # Stands in a spelling for the character that a command places.

_CLAIMS: Final = sorted({*vocabulary.MOVE_ATTRIBUTES, *vocabulary.ACTIONS})
_BITS: Final = {
    claim: 1 << index
    for index, claim in enumerate(
        (scope, word)
        for scope in ("", *vocabulary.SCOPES)
        for word in _CLAIMS
        if not scope or vocabulary.takes_scope(word, scope)
    )
}

# A set of claims as bits, and the first text that makes just those.
Spellings = dict[int, str]


def bits(scopes: Iterable[str], words: Iterable[str]) -> int:
    return sum({_BITS.get((scope, word), 0) for word in words for scope in scopes})


class Expansion:
    """One part of a rule, which remembers its spellings for the facts that concern it."""

    def __init__(self, expression: Expression, scope: str = "") -> None:
        self._claim = 0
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
                self._claim = _BITS.get(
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
        self._parts = [Expansion(part, scope)._plain() for part in parts]
        if self._is_choice:
            self._parts = [part for part in self._parts if not part._is_never_written()]
        self.used_attributes: int = self._claim
        for part in self._parts:
            self.used_attributes |= part.used_attributes
        self._memo: dict[int, Spellings] = {}

    def _plain(self) -> "Expansion":
        """Without the layers that only hand on what their one part says."""
        return self._parts[0] if len(self._parts) == 1 and not self._claim else self

    def _is_never_written(self) -> bool:
        return self._is_choice and self._text is None and not self._parts

    def spellings(self, facts: int) -> Spellings:
        """In the order of the grammar's alternatives."""
        facts &= self.used_attributes
        if facts & self._claim != self._claim:
            return {}
        found = self._memo.get(facts)
        if found is None:
            if len(self._memo) > 2_000:
                self._memo.clear()
            found = self._memo[facts] = self._expand(facts)
        return found

    def _expand(self, facts: int) -> Spellings:
        if self._text is not None:
            return {0: self._text}
        found: Spellings = {}
        if self._is_choice:
            for part in self._parts:
                for claims, text in part.spellings(facts).items():
                    found.setdefault(claims | self._claim, text)
            return found
        found[0] = ""
        for part in self._parts:
            starts, found, endings = found, {}, part.spellings(facts)
            for claims, text in starts.items():
                for more, ending in endings.items():
                    found.setdefault(claims | more, text + ending)
        return found

"""Where the vocabulary's words fall in a layout item."""

import re
from collections.abc import Callable

from chesslang.grammar.expression import Expression
from chesslang.grammar.regex import RegexBuilder
from chesslang.parser.dfa.nfa import Program

Spans = dict[str, tuple[int, int]]


class FieldMatcher:
    """Matches a rule, and gives the span of each wanted word in it."""

    def __init__(
        self, rule: Expression, lexicon: RegexBuilder, wanted: Callable[[str], bool]
    ) -> None:
        words: dict[str, str] = {}

        def group(word: str) -> str | None:
            if not wanted(word):
                return None
            name = f"g{len(words)}"
            words[name] = word
            return name

        self._regex = re.compile(lexicon.ordered_regex(rule, "(?!)", group))
        self._groups = [(index, words[name]) for name, index in self._regex.groupindex.items()]

    def spans(self, text: str) -> Spans | None:
        """For a text that is all one match."""
        found = self._regex.fullmatch(text)
        return None if found is None else self._spans(found)

    def spans_at(self, text: str, start: int, end: int) -> Spans:
        """For the match at `start`, which may look at its surroundings. They count from there."""
        found = self._regex.match(text, start, end)
        return {} if found is None else self._spans(found)

    def every_span_at(self, text: str, start: int, end: int) -> list[tuple[str, int, int]]:
        """The same for words that stand several times: in the rule's order, outer before inner."""
        found = self._regex.match(text, start, end)
        spans = found.regs if found else ()
        return [
            (word, spans[index][0] - start, spans[index][1] - start)
            for index, word in (self._groups if found else ())
            if spans[index][0] >= 0
        ]

    def search(self, text: str) -> list[tuple[str, int, int]]:
        """The words of the first match anywhere in a text, each with its span."""
        found = self._regex.search(text)
        return [(word, *found.span(i)) for i, word in self._groups if found[i]] if found else []

    def treats_alike(self, characters: str) -> bool:
        """Whether swapping these for each other leaves every span as it is."""
        return Program([self._regex.pattern]).treats_alike(characters)

    def _spans(self, found: re.Match[str]) -> Spans:
        spans, base = found.regs, found.start()
        return {
            word: (spans[index][0] - base, spans[index][1] - base)
            for index, word in self._groups
            if spans[index][0] >= 0
        }

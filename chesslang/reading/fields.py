"""Where the vocabulary's words fall in a layout item."""

import re
from collections.abc import Callable

from chesslang.grammar.expression import Expression
from chesslang.grammar.regex import Lexicon

Spans = dict[str, tuple[int, int]]


class FieldMatcher:
    """Matches a rule, and gives the span of each wanted word in it."""

    def __init__(self, rule: Expression, lexicon: Lexicon, wanted: Callable[[str], bool]) -> None:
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
        found = self._regex.fullmatch(text)
        if found is None:
            return None
        spans = found.regs
        return {word: spans[index] for index, word in self._groups if spans[index][0] >= 0}

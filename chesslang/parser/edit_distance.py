"""Measures how many characters must be added, removed or replaced for a text to fit a rule.

This is Wu and Manber's bit-parallel approximate matching, run over a rule's tree instead of an
automaton. A state is one integer that holds a row of bits for each number of edits. Bit `i` of row
`k` is set if the part of the rule that has been followed so far fits the first `i` characters with
at most `k` edits. One character of the rule then costs a few shifts, however long the text is.

A regex in a rule is matched whole or not at all, and lookarounds are taken to hold. So the result
is an estimate for rules that have regexes, and exact for those made of literals.
"""

import re
from collections import defaultdict

from chesslang.grammar.expression import (
    Choice,
    Concatenation,
    Expression,
    Literal,
    NamedRule,
    Pattern,
    Repeat,
    cache_on_node,
    children,
)
from chesslang.grammar.regex import RegexBuilder, width_range


def edit_distance(rule: Expression, regexes: RegexBuilder, text: str, limit: int) -> int:
    """Return the fewest edits that make a text fit a rule, or `limit + 1` if that is too few."""
    return prefix_distances(rule, regexes, text, limit)[-1]


def prefix_distances(rule: Expression, regexes: RegexBuilder, text: str, limit: int) -> list[int]:
    """Return the edit distance of each prefix of a text, from the empty one to the whole."""
    return _ApproximateMatcher(regexes, text, limit).distances(rule)


class _ApproximateMatcher:
    """Follows rules over one text."""

    def __init__(self, regexes: RegexBuilder, text: str, limit: int) -> None:
        self._regexes = regexes
        self._text = text
        self._limit = limit
        self._row_width = len(text) + limit + 2  # The spare bits keep shifts out of the next row.
        self._every_row = sum(1 << edits * self._row_width for edits in range(limit + 1))
        self._valid = ((2 << len(text)) - 1) * self._every_row
        self._offsets: dict[str, int] = defaultdict(int)  # By character, in every row.
        for offset, character in enumerate(text):
            self._offsets[character] |= self._every_row << offset
        self._spaces = self._offsets_matching(regexes.space)
        self._ignored = self._offsets_matching(regexes.ignored) if regexes.ignored else 0
        self._pattern_matches: dict[Pattern, dict[int, int]] = {}

    def distances(self, rule: Expression) -> list[int]:
        state = self._follow(rule, self._skip_extra(self._every_row))
        rows = [state >> edits * self._row_width for edits in range(self._limit + 1)]
        return [
            next((edits for edits, row in enumerate(rows) if row >> end & 1), self._limit + 1)
            for end in range(len(self._text) + 1)
        ]

    def _follow(self, rule: Expression, state: int) -> int:
        if not state:
            return 0
        if characters := _character_set(rule):
            return self._follow_character(characters, state)
        match rule:
            case Literal(text, any_case):
                return self._follow_literal(text, any_case, state)
            case Pattern():
                return self._follow_pattern(rule, state)
            case Concatenation(parts):
                for part in parts:
                    state = self._follow(part, state)
                return state
            case Choice(options):
                reached = 0
                for option in options:
                    reached |= self._follow(option, state)
                return reached
            case NamedRule(name, body):
                return 0 if name == "malformed" else self._follow(body, state)
            case Repeat():
                return self._follow_repeat(rule, state)
        return 0

    def _follow_repeat(self, rule: Repeat, state: int) -> int:
        for _ in range(rule.min_count):
            state = self._follow(rule.body, state)
        reached, count = state, rule.min_count
        while state and count != rule.max_count:
            state, count = self._follow(rule.body, state) & ~reached, count + 1
            reached |= state
        return reached

    def _follow_literal(self, text: str, any_case: bool, state: int) -> int:
        for character in text:
            if character != " ":
                state = self._follow_character(_cases(character, any_case), state)
            elif not self._regexes.ignores_space:
                state = self._skip(self._spaces, self._advance(state, {1: self._spaces}, 1))
        return state

    def _follow_character(self, characters: frozenset[str], state: int) -> int:
        offsets = 0
        for character in characters.intersection(self._offsets):
            offsets |= self._offsets[character]
        return self._advance(state, {1: offsets}, 1)

    def _follow_pattern(self, pattern: Pattern, state: int) -> int:
        shortest, longest = width_range(pattern)
        if longest == 0:
            return state
        if pattern not in self._pattern_matches:
            matches, regex = defaultdict[int, int](int), self._regexes.compiled(pattern)
            for offset in range(len(self._text)):
                if found := regex.match(self._text, offset):
                    matches[found.end() - offset] |= self._every_row << offset
            self._pattern_matches[pattern] = matches
        reached = self._advance(state, self._pattern_matches[pattern], max(shortest, 1))
        return reached if shortest else reached | state

    def _advance(self, state: int, matches: dict[int, int], edits: int) -> int:
        """Pass one leaf of the rule. `matches` has, by length, the offsets at which it matches.

        At the price of `edits`, the leaf may instead be missing, or replaced by one character.
        """
        reached = (state | state << 1) << min(edits, self._limit + 1) * self._row_width
        for length, offsets in matches.items():
            reached |= (state & offsets) << length
        return self._skip_extra(reached & self._valid)

    def _skip_extra(self, state: int) -> int:
        """Pass ignored characters for nothing, and any others for one edit each."""
        state, count = self._skip(self._ignored, state), 1
        while count <= self._limit:
            state |= state << count * (self._row_width + 1) & self._valid
            count *= 2
        return self._skip(self._ignored, state)

    def _skip(self, offsets: int, state: int) -> int:
        while further := (state & offsets) << 1 & ~state:
            state |= further
        return state

    def _offsets_matching(self, regex: str) -> int:
        matches = re.compile(regex).fullmatch
        return sum(offsets for character, offsets in self._offsets.items() if matches(character))


@cache_on_node
def _character_set(rule: Expression) -> frozenset[str]:
    """Return the characters of a rule that is a choice of single ones, or else an empty set."""
    if isinstance(rule, Literal) and len(rule.text) == 1 and rule.text != " ":
        return _cases(rule.text, rule.any_case)
    if isinstance(rule, Choice) or (isinstance(rule, NamedRule) and rule.name != "malformed"):
        sets = [_character_set(child) for child in children(rule)]
        return frozenset[str]().union(*sets) if all(sets) else frozenset()
    return frozenset()


def _cases(character: str, any_case: bool) -> frozenset[str]:
    return frozenset([character.lower(), character.upper()] if any_case else [character])

"""Finds the fields of a token, such as a tag's name and value, with one regex and no parser.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

import re
from collections.abc import Callable

from chesslang.grammar.expression import Expression
from chesslang.grammar.regex import RegexBuilder

Spans = dict[str, tuple[int, int]]
"""The start and the end of each field, by the name of its rule."""


class FieldMatcher:
    """Matches a rule. Its fields are the inner rules whose names `is_field` accepts."""

    def __init__(
        self, rule: Expression, regexes: RegexBuilder, is_field: Callable[[str], bool]
    ) -> None:
        fields: dict[str, str] = {}  # By the name of the group.

        def group_name(rule_name: str) -> str | None:
            if not is_field(rule_name):
                return None
            name = f"g{len(fields)}"
            fields[name] = rule_name
            return name

        self._regex: re.Pattern[str] = re.compile(regexes.ordered_regex(rule, "(?!)", group_name))
        self._groups: list[tuple[int, str]] = [
            (group, fields[name]) for name, group in self._regex.groupindex.items()
        ]

    def spans(self, text: str) -> Spans | None:
        """Return the fields of a text, or None if the rule does not match all of it."""
        match = self._regex.fullmatch(text)
        if match is None:
            return None
        spans = match.regs
        return {name: spans[group] for group, name in self._groups if spans[group][0] >= 0}

    def spans_at(self, text: str, start: int, end: int) -> Spans:
        """Return the fields of the match at `start`, with offsets that count from there."""
        return {name: (first, last) for name, first, last in self.every_span_at(text, start, end)}

    def every_span_at(self, text: str, start: int, end: int) -> list[tuple[str, int, int]]:
        """Do as `spans_at` does, but keep each use of a name: in order, outer before inner."""
        match = self._regex.match(text, start, end)
        if match is None:
            return []
        spans = match.regs
        return [
            (name, spans[group][0] - start, spans[group][1] - start)
            for group, name in self._groups
            if spans[group][0] >= 0
        ]

    def search(self, text: str) -> list[tuple[str, int, int]]:
        """Return the name, start and end of each non-empty field of the first match in a text."""
        match = self._regex.search(text)
        if match is None:
            return []
        return [(name, *match.span(group)) for group, name in self._groups if match[group]]

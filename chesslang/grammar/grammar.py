"""A dialect's rules: one notation in one layout."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from chesslang.grammar.expression import (
    Expression,
    Literal,
    NamedRule,
    Pattern,
    find_rule,
    rule_names,
    walk,
)
from chesslang.grammar.named_fields import field_kind
from chesslang.grammar.regex import RegexBuilder
from chesslang.grammar.samples import pattern_sample
from chesslang.grammar.tags import KnownTags

SUFFIX = ".lark"


@dataclass(frozen=True, eq=False)
class Grammar:
    name: str
    statement: NamedRule
    """The `move` rule or the `command` rule."""
    layout: NamedRule
    ignored: tuple[Expression, ...]

    @cached_property
    def layout_names(self) -> frozenset[str]:
        """The names in the layout."""
        return rule_names(self.layout)

    @cached_property
    def statement_names(self) -> frozenset[str]:
        return rule_names(self.statement)

    @cached_property
    def tags(self) -> KnownTags:
        return KnownTags(self.layout)

    @cached_property
    def needs_position(self) -> bool:
        """Whether moves mean nothing until a position is given."""
        if self.has_named_fields and "MOVE" not in rule_names(self.rule("item")):
            return True  # Each row gives one.
        return "set_up" in self.layout_names and self.layout_names.isdisjoint(
            {"start_position", "movetext"}
        )

    @cached_property
    def has_named_fields(self) -> bool:
        """Whether some items are rows, or the header above them."""
        return "file_header" in self.layout_names or any(map(field_kind, self.layout_names))

    @property
    def is_script(self) -> bool:
        return self.statement.name == "command"

    def rule(self, name: str) -> NamedRule:
        """A rule that the layout is known to have."""
        found = find_rule(self.layout, name)
        assert found is not None, name
        return found

    def regex(self, name: str) -> str:
        """The regex of one of the layout's rules; it matches nothing if there is no such rule."""
        return RegexBuilder().regex(self.rule(name)) if name in self.layout_names else "(?!)"

    @cached_property
    def layout_regexes(self) -> RegexBuilder:
        return RegexBuilder(self.regex("space"))

    @cached_property
    def statement_regexes(self) -> RegexBuilder:
        """For a statement, with any amount of ignored text."""
        if not self.ignored:
            return self.layout_regexes
        ignored = "|".join(self.layout_regexes.regex(rule) for rule in self.ignored)

        return RegexBuilder(
            self.regex("space"), f"(?>{ignored})*", bool(re.fullmatch(ignored, " "))
        )

    @cached_property
    def statement_pattern(self) -> re.Pattern[str]:
        return re.compile(self.statement_regexes.regex(self.statement))

    @cached_property
    def tight_regexes(self) -> RegexBuilder:
        """For a first cut, in which a wide gap or a new line is taken to end a move."""
        if not self.ignored:
            return self.statement_regexes
        return replace(
            self.statement_regexes, ignored=f"(?:(?={self.statement_regexes.ignored[:-1]})[^\n])?"
        )

    @cached_property
    def has_spaces_in_moves(self) -> bool:
        """Whether ordinary statements hold spaces."""
        parts = walk(self.statement, skipping="also")
        return self.statement_regexes.ignores_space or any(map(_holds_space, parts))


def _holds_space(part: Expression) -> bool:
    if isinstance(part, Pattern):
        return any(map(str.isspace, pattern_sample(part) or "")) or bool(
            re.fullmatch(part.regex, " ")
        )
    return isinstance(part, Literal) and any(map(str.isspace, part.text))

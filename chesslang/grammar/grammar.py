"""A loaded grammar: the rule for one move or command, and the layout of the file around it."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from chesslang.diagnostics import Diagnostic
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
    """A dialect's checked rules, and the facts and regexes that follow from them."""

    name: str
    statement: NamedRule
    """The `move` rule or the `command` rule. A statement is one move or one board command."""
    layout: NamedRule
    ignored: tuple[Expression, ...]
    """What `%ignore` allows inside a statement."""
    warnings: tuple[Diagnostic, ...] = ()
    """Likely mistakes in the file, which do not keep it from loading."""

    @cached_property
    def layout_names(self) -> frozenset[str]:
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
        names = self.layout_names
        return "set_up" in names and names.isdisjoint({"start_position", "movetext"})

    @cached_property
    def has_named_fields(self) -> bool:
        """Whether some tokens are rows of named fields, or the header above them."""
        return "file_header" in self.layout_names or any(map(field_kind, self.layout_names))

    @property
    def is_script(self) -> bool:
        """Whether the statements are board commands, and not chess moves."""
        return self.statement.name == "command"

    def rule(self, name: str) -> NamedRule:
        """Return a rule that the layout is known to have."""
        rule = find_rule(self.layout, name)
        assert rule is not None, name
        return rule

    def regex(self, name: str) -> str:
        """Return the regex of one of the layout's rules. A missing rule's never matches."""
        return RegexBuilder().regex(self.rule(name)) if name in self.layout_names else "(?!)"

    @cached_property
    def layout_regexes(self) -> RegexBuilder:
        """The builder for the layout's rules, to which `%ignore` does not apply."""
        return RegexBuilder(self.regex("space"))

    @cached_property
    def statement_regexes(self) -> RegexBuilder:
        """The builder for a statement, which may hold any amount of ignored text."""
        if not self.ignored:
            return self.layout_regexes
        ignored = "|".join(self.layout_regexes.regex(rule) for rule in self.ignored)
        ignores_space = bool(re.fullmatch(ignored, " "))
        return RegexBuilder(self.regex("space"), f"(?>{ignored})*", ignores_space)

    @cached_property
    def statement_pattern(self) -> re.Pattern[str]:
        return re.compile(self.statement_regexes.regex(self.statement))

    @cached_property
    def tight_regexes(self) -> RegexBuilder:
        """The builder for the lexer's first try at a statement.

        It ignores one character at a time and no line end, so a wide gap or a new line ends a move.
        """
        regexes = self.statement_regexes
        if not self.ignored:
            return regexes
        return replace(regexes, ignored=f"(?:(?={regexes.ignored.removesuffix('*')})[^\n])?")

    @cached_property
    def has_spaces_in_moves(self) -> bool:
        """Whether statements may hold spaces, apart from the forms under `also`."""
        nodes = walk(self.statement, skipping="also")
        return self.statement_regexes.ignores_space or any(map(_holds_space, nodes))


def _holds_space(node: Expression) -> bool:
    if isinstance(node, Pattern):
        sample = pattern_sample(node) or ""
        return any(map(str.isspace, sample)) or bool(re.fullmatch(node.regex, " "))
    return isinstance(node, Literal) and any(map(str.isspace, node.text))

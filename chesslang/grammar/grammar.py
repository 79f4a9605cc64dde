"""A dialect's rules: one notation in one layout."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from chesslang.grammar.examples import example
from chesslang.grammar.expression import Expression, Literal, Named, Pattern, find, names, walk
from chesslang.grammar.named_fields import kind_of
from chesslang.grammar.regex import Lexicon
from chesslang.grammar.tags import KnownTags

SUFFIX = ".lark"


@dataclass(frozen=True, eq=False)
class Grammar:
    name: str
    statement: Named
    """The `move` rule or the `command` rule."""
    layout: Named
    ignored: tuple[Expression, ...]

    @cached_property
    def words(self) -> frozenset[str]:
        """The names in the layout."""
        return names(self.layout)

    @cached_property
    def statement_words(self) -> frozenset[str]:
        return names(self.statement)

    @cached_property
    def tags(self) -> KnownTags:
        return KnownTags(self.layout)

    @cached_property
    def needs_position(self) -> bool:
        """Whether moves mean nothing until a position is given."""
        if self.has_named_fields and "MOVE" not in names(self.rule("item")):
            return True  # Each row gives one.
        return "set_up" in self.words and self.words.isdisjoint({"start_position", "movetext"})

    @cached_property
    def has_named_fields(self) -> bool:
        """Whether some items are rows, or the header above them."""
        return "file_header" in self.words or any(map(kind_of, self.words))

    @property
    def is_script(self) -> bool:
        return self.statement.name == "command"

    def rule(self, name: str) -> Named:
        """A rule that the layout is known to have."""
        found = find(self.layout, name)
        assert found is not None, name
        return found

    def regex(self, name: str) -> str:
        """The regex of one of the layout's rules; it matches nothing if there is no such rule."""
        return Lexicon().regex(self.rule(name)) if name in self.words else "(?!)"

    @cached_property
    def layout_lexicon(self) -> Lexicon:
        return Lexicon(self.regex("space"))

    @cached_property
    def lexicon(self) -> Lexicon:
        """For a statement, with any amount of ignored text."""
        if not self.ignored:
            return self.layout_lexicon
        ignored = "|".join(self.layout_lexicon.regex(rule) for rule in self.ignored)

        return Lexicon(self.regex("space"), f"(?>{ignored})*", bool(re.fullmatch(ignored, " ")))

    @cached_property
    def statement_pattern(self) -> re.Pattern[str]:
        return re.compile(self.lexicon.regex(self.statement))

    @cached_property
    def tight_lexicon(self) -> Lexicon:
        """For a first cut, in which a wide gap or a new line is taken to end a move."""
        if not self.ignored:
            return self.lexicon
        return replace(self.lexicon, ignored=f"(?:(?={self.lexicon.ignored[:-1]})[^\n])?")

    @cached_property
    def is_wordy(self) -> bool:
        """Whether ordinary statements hold spaces."""
        parts = walk(self.statement, skipping="also")
        return self.lexicon.ignores_space or any(map(_holds_space, parts))


def _holds_space(part: Expression) -> bool:
    if isinstance(part, Pattern):
        return any(map(str.isspace, example(part) or "")) or bool(re.fullmatch(part.regex, " "))
    return isinstance(part, Literal) and any(map(str.isspace, part.text))

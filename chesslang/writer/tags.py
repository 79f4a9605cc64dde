"""Writes a game's tags: the required ones first, and then the others by name."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple

from chesslang import ir
from chesslang.grammar.catalog import default_layout
from chesslang.grammar.expression import find_rule
from chesslang.grammar.grammar import Grammar
from chesslang.writer.template import Template

_BLANKS = str.maketrans("\t\n\r", "   ")
_ENDING_TAGS = ("result", "plycount", "termination")


class _Plan(NamedTuple):
    """How to write the tags of every game that has the same names."""

    roles: list[str]
    keys: list[str]
    """For each line, where its value comes from."""
    ends: list[tuple[str, str]]
    loses_some: bool


class TagWriter:
    """`read` lowers the spelling of an item, so that what is written is known to read back."""

    def __init__(
        self, grammar: Grammar, form: Template, read: Callable[[str], ir.Instruction]
    ) -> None:
        self._known = grammar.tags
        self._form = form
        self._read = read
        self._canonical = {name.lower(): name for name in self._known.required}
        # The default layout's rule can quote any value, so only the names need to be tried.
        self._takes_any_value = find_rule(grammar.layout, "tag") is find_rule(
            default_layout(), "tag"
        )
        # Files repeat their lists of names, so all that depends on them alone is remembered.
        self._roles = lru_cache(1_024)(self._find_roles)
        self._plan = lru_cache(1_024)(self._make_plan)

    def by_role(self, tags: Mapping[str, str]) -> dict[str, str]:
        """The values of the tags that have a meaning."""
        return {role: tags[name] for role, name in self._roles(tuple(tags))}

    def _find_roles(self, names: tuple[str, ...]) -> list[tuple[str, str]]:
        return [(role, name) for name in names if (role := self._known.role(name))]

    def format_tag(self, name: str, value: str) -> str:
        return self._form.fill({"tag_name": name, "tag_value": self._known.escape_value(value)})

    def format_tags(
        self, tags: Mapping[str, str], meanings: dict[str, str], left_out: set[str]
    ) -> list[str]:
        """`meanings` are the values, by role, that replace those of the tags with a meaning."""
        plan = self._plan(tuple(tags), tuple(meanings))
        # No tag's name holds a space, so none can be taken for a role.
        given = (
            self._known.required
            | dict(tags)
            | dict(zip(plan.roles, meanings.values(), strict=True))
        )
        values = list(map(given.__getitem__, plan.keys))
        together = "".join(values)
        if not together.isprintable() or self._known.escape_value(together) != together:
            values = [self._known.escape_value(value.translate(_BLANKS)) for value in values]
        lines = list(map(str.join, values, plan.ends))
        kept = lines if self._takes_any_value else list(filter(self._reads_back, lines))
        if plan.loses_some or len(kept) < len(lines):
            left_out.add("a tag that it cannot quote")
        return kept

    def _reads_back(self, line: str) -> bool:
        back = self._read(line)
        return (
            isinstance(back, ir.Tag)
            and not back.warning
            and self.format_tag(back.name, back.value) == line
        )

    def _make_plan(self, names: tuple[str, ...], roles: tuple[str, ...]) -> _Plan:
        known = self._known
        sources = {name: name for name in known.required}
        for name in sorted(names):
            canonical = self._canonical.get(name.lower(), name)
            if not known.role(name):
                sources[name if canonical in names else canonical] = name
        sources |= {known.names[role]: f" {role}" for role in roles if role in known.names}
        order = [*known.required, *sorted(sources.keys() - known.required.keys())]
        written = [
            n
            for n in order
            if not self._takes_any_value or self._reads_back(self.format_tag(n, "?"))
        ]
        ends = [self.format_tag(name, "\0").partition("\0")[::2] for name in written]
        keys = [sources[name] for name in written]
        return _Plan([f" {role}" for role in roles], keys, ends, len(written) < len(order))


def tags_of_other_moves(tags: Mapping[str, str]) -> dict[str, str]:
    """Return a game's tags for use with other moves, without those that describe its ending."""
    return {name: value for name, value in tags.items() if name.lower() not in _ENDING_TAGS}

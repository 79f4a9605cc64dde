"""Writes a game's tags: the required ones first, and then the others in order of their names.

A tag has a *role* if the layout gives it a meaning, as PGN does for Result, FEN and Variant.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple

from chesslang import ir
from chesslang.grammar.catalog import default_layout
from chesslang.grammar.expression import find_rule
from chesslang.grammar.grammar import Grammar
from chesslang.writer.template import Template

_TO_SPACES = str.maketrans("\t\n\r", "   ")
_ENDING_TAGS = ("result", "plycount", "termination")


class _HeaderPlan(NamedTuple):
    """How to write the tags of any game that has a certain list of tag names."""

    sources: list[str]
    """For each line, the name under which its value is found."""
    frames: list[tuple[str, str]]
    """For each line, the text before and after its value."""
    drops_tags: bool


class TagWriter:
    """Writes tags by the template of a layout's rule `tag`.

    `read` lowers the text of a token, so that what is written is known to read back.
    """

    def __init__(
        self, grammar: Grammar, template: Template, read: Callable[[str], ir.Instruction]
    ) -> None:
        self._known = grammar.tags
        self._template = template
        self._read = read
        self._required_names = {name.lower(): name for name in self._known.required}
        # The default layout's rule can quote any value, so only the names need reading back.
        default_rule = find_rule(default_layout(), "tag")
        self.holds_any_value = find_rule(grammar.layout, "tag") is default_rule
        self.special_characters = "".join(self._known.texts("tag_quote")) + self._known.escape
        """The printable characters that `escape` may change."""
        # The games of a file repeat their lists of names, so the work on those is cached.
        self._roles = lru_cache(1_024)(self._find_roles)
        self._plan = lru_cache(1_024)(self._make_plan)

    def by_role(self, tags: Mapping[str, str]) -> dict[str, str]:
        """Return the values of the tags that have a role, by that role."""
        return {role: tags[name] for role, name in self._roles(tuple(tags))}

    def role_names(self, names: tuple[str, ...], ignored: str) -> list[str]:
        """Return those of a game's tag names that have a role other than `ignored`."""
        return [name for role, name in self._roles(names) if role != ignored]

    def escape(self, value: str) -> str:
        """Return a value as it is written: on one line, and with its quotes escaped."""
        return self._known.escape_value(value.translate(_TO_SPACES))

    def format_tag(self, name: str, value: str) -> str:
        return self._template.fill({"tag_name": name, "tag_value": self._known.escape_value(value)})

    def holds_name(self, name: str) -> bool:
        """Return whether a tag with this name reads back."""
        return self._reads_back(self.format_tag(name, "?"))

    def format_tags(
        self, tags: dict[str, str], role_values: dict[str, str], left_out: set[str]
    ) -> list[str]:
        """Return one line for each tag. The tags with a role are replaced by `role_values`."""
        known = self._known
        sources, frames, drops_tags = self._plan(tuple(tags), tuple(role_values))
        by_name = known.required | tags
        for role, value in role_values.items():
            by_name[known.names.get(role, "")] = value
        values = list(map(by_name.__getitem__, sources))
        joined = "".join(values)  # Testing them all at once is several times faster.
        if not joined.isprintable() or known.escape_value(joined) != joined:
            values = list(map(self.escape, values))
        lines = list(map(str.join, values, frames))
        kept = lines if self.holds_any_value else list(filter(self._reads_back, lines))
        if drops_tags or len(kept) < len(lines):
            left_out.add("a tag that it cannot quote")
        return kept

    def _reads_back(self, line: str) -> bool:
        token = self._read(line)
        return (
            isinstance(token, ir.Tag)
            and not token.warning
            and self.format_tag(token.name, token.value) == line
        )

    def _find_roles(self, names: tuple[str, ...]) -> list[tuple[str, str]]:
        return [(role, name) for name in names if (role := self._role_among(name, names))]

    def _role_among(self, name: str, names: tuple[str, ...]) -> str:
        """Return a tag's role. Beside `Result`, a `result` is ordinary, and may say "loss"."""
        role = self._known.role(name)
        exact_name = self._known.names.get(role)
        return "" if role == "result_tag" and name != exact_name and exact_name in names else role

    def _make_plan(self, names: tuple[str, ...], roles: tuple[str, ...]) -> _HeaderPlan:
        known = self._known
        role_names = [known.names[role] for role in roles if role in known.names]
        sources = {name: name for name in (*known.required, *role_names)}
        for name in sorted(names):
            if not self._role_among(name, names):
                # `white` is written as `White`, unless the game has that tag as well.
                usual = self._required_names.get(name.lower(), name)
                sources[name if usual in names else usual] = name
        order = [*known.required, *sorted(sources.keys() - known.required.keys())]
        written = list(filter(self.holds_name, order)) if self.holds_any_value else order
        frames = [self._template.around("tag_value", {"tag_name": name}) for name in written]
        return _HeaderPlan([sources[name] for name in written], frames, len(written) < len(order))


def tags_of_other_moves(tags: Mapping[str, str]) -> dict[str, str]:
    """Return a game's tags for use with other moves, without those that describe its ending."""
    return {name: value for name, value in tags.items() if name.lower() not in _ENDING_TAGS}

"""What a layout says about its tags."""

import re
from collections.abc import Mapping
from functools import lru_cache

from chesslang.grammar.expression import NamedRule, find_rule, literals
from chesslang.grammar.regex import RegexBuilder
from chesslang.rules.pieces import SIDE_NAMES

_ROLES = ("position_tag", "set_up_tag", "result_tag", "variant_tag")


class KnownTags:
    def __init__(self, layout: NamedRule) -> None:
        self._layout = layout
        self.texts = lru_cache(None)(self._texts)
        self.names = {role: texts[0] for role in _ROLES if (texts := self.texts(role))}
        self._roles = {name.lower(): role for role, name in self.names.items()}
        pairs = self.texts("required_tags")
        self.required = dict(zip(pairs[::2], pairs[1::2], strict=False))
        self.escape = "".join(self.texts("tag_escape"))
        # An escape before anything but itself or the closing quote is an ordinary character.
        quotes = [text for text in self.texts("tag_quote")[:1] if self.escape]
        self._specials = list(dict.fromkeys([self.escape, *quotes])) if quotes else []
        either = "|".join(map(re.escape, self._specials)) or "(?!)"
        self._escaped = re.compile(f"{re.escape(self.escape)}({either})")

    def _texts(self, word: str) -> list[str]:
        """The literals in one of the layout's rules."""
        rule = find_rule(self._layout, word)
        return list(literals(rule)) if rule else []

    def value_of(self, tags: Mapping[str, str], name: str) -> str:
        """A tag's value whatever the case of its name, or nothing if it says "unknown"."""
        for written, value in tags.items():
            if written.lower() == name.lower() and value.strip() != self.required.get(written):
                return value.strip()
        return ""

    def players(self, tags: Mapping[str, str]) -> str:
        """They are in the tags that are named after the sides."""
        return " vs ".join(filter(None, (self.value_of(tags, side) for side in SIDE_NAMES)))

    def role(self, name: str) -> str:
        return self._roles.get(name.lower(), "")

    def variant_of(self, variant: str) -> str:
        for rules in ("standard", "chess960"):
            rule = find_rule(self._layout, f"{rules}_rules")
            if rule and re.fullmatch(RegexBuilder().regex(rule), variant.strip()):
                return rules
        return ""

    def variant_name(self, rules: str, given: str) -> str:
        """The name to write for some rules: the given one, if it is one that the rule lists."""
        names = self.texts(rules)
        return (
            next((name for name in names if name.lower() == given.strip().lower()), names[0])
            if names
            else given
        )

    def unescape_value(self, value: str) -> str:
        return self._escaped.sub(r"\1", value) if self.escape in value else value

    def escape_value(self, value: str) -> str:
        for special in self._specials:
            value = value.replace(special, self.escape + special)
        return value

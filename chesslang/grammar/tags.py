"""Reads from a layout which tags have a meaning, and how their values are written."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache

from chesslang.grammar.expression import NamedRule, find_rule, literals
from chesslang.grammar.regex import RegexBuilder
from chesslang.grammar.vocabulary import VARIANT_RULES
from chesslang.rules.pieces import SIDE_NAMES

_ROLES = ("position_tag", "set_up_tag", "result_tag", "variant_tag")


class KnownTags:
    """The tags that one layout knows.

    A role is the vocabulary's word for a tag with a meaning, such as `result_tag`. `names` gives
    the tag's name for each role, and `required` the default of each tag that is always written.
    """

    def __init__(self, layout: NamedRule) -> None:
        self._layout = layout
        self.texts = lru_cache(None)(self._texts)
        self.variant_of = lru_cache(256)(self._find_variant)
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
        """Return the strings in one of the layout's rules, in order."""
        rule = find_rule(self._layout, word)
        return list(literals(rule)) if rule else []

    def value_of(self, tags: Mapping[str, str], name: str) -> str:
        """Return a tag's value, whatever the case of its name, or "" if it says it is unknown."""
        for written, value in tags.items():
            if written.lower() == name.lower() and value.strip() != self.required.get(written):
                return value.strip()
        return ""

    def players(self, tags: Mapping[str, str]) -> str:
        """Return a phrase such as "Morphy vs Anderssen", from the tags named after the sides."""
        return " vs ".join(filter(None, (self.value_of(tags, side) for side in SIDE_NAMES)))

    def role(self, name: str) -> str:
        """Return the role of a tag's name, or "" if it has none."""
        return self._roles.get(name.lower(), "")

    def _find_variant(self, value: str) -> str:
        """Return the name of the variant that a tag's value spells, or "" if it is unknown."""
        for name in VARIANT_RULES:
            rule = self._variant_rule(name)
            if rule and re.fullmatch(RegexBuilder().regex(rule), value.strip()):
                return name
        return ""

    def variant_tag_value(self, name: str, given: str) -> str:
        """Return the tag's value for a variant: the given one if its rule has that string."""
        rule = self._variant_rule(name)
        texts = list(literals(rule)) if rule else []
        same = [text for text in texts if text.lower() == given.strip().lower()]
        return (same or texts or [given])[0]

    def _variant_rule(self, name: str) -> NamedRule | None:
        """Find the spellings of a variant's name. A layout that has none takes those of PGN."""
        word = VARIANT_RULES[name]
        return find_rule(self._layout, word) or find_rule(default_tags()._layout, word)

    def unescape_value(self, value: str) -> str:
        return self._escaped.sub(r"\1", value) if self.escape in value else value

    def escape_value(self, value: str) -> str:
        for special in self._specials:
            value = value.replace(special, self.escape + special)
        return value


@cache
def default_tags() -> KnownTags:
    """Return what the PGN layout says about tags."""
    from chesslang.grammar.catalog import default_layout  # The catalog imports this module.

    return KnownTags(default_layout())

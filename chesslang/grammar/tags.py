"""What a layout says about its tags."""

import re
from functools import cache

from chesslang.grammar.dialect import Dialect
from chesslang.grammar.expression import literals

_ROLES = ("position_tag", "set_up_tag", "result_tag", "variant_tag")


class KnownTags:
    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self.names = {role: texts[0] for role in _ROLES if (texts := self.texts(role))}
        self._roles = {name.lower(): role for role, name in self.names.items()}
        pairs = self.texts("required_tags")
        self.required = dict(zip(pairs[::2], pairs[1::2], strict=False))
        self.escape = "".join(self.texts("tag_escape"))
        # An escape before anything but itself or the closing quote is an ordinary character.
        quotes = [text for text in self.texts("tag_quote")[:1] if self.escape]
        self._specials = [self.escape, *quotes] if quotes else []
        either = "|".join(map(re.escape, self._specials)) or "(?!)"
        self._escaped = re.compile(f"{re.escape(self.escape)}({either})")

    def texts(self, word: str) -> list[str]:
        """The literals in one of the layout's rules."""
        if word not in self._dialect.words:
            return []
        return list(literals(self._dialect.rule(word)))

    def role(self, name: str) -> str:
        return self._roles.get(name.lower(), "")

    def rules(self, variant: str) -> str:
        for rules in ("standard", "chess960"):
            if re.fullmatch(self._dialect.regex(f"{rules}_rules"), variant.strip()):
                return rules
        return ""

    def unescaped(self, value: str) -> str:
        return self._escaped.sub(r"\1", value) if self.escape in value else value

    def escaped(self, value: str) -> str:
        for special in self._specials:
            value = value.replace(special, self.escape + special)
        return value


@cache
def known_tags(dialect: Dialect) -> KnownTags:
    return KnownTags(dialect)

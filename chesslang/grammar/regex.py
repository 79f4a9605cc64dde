"""Regular expressions generated from a grammar."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from chesslang.grammar.expression import (
    Choice,
    Concatenation,
    Expression,
    Literal,
    NamedRule,
    Pattern,
    Repeat,
    StatementHole,
    alternatives,
    cache_on_node,
    children,
)
from chesslang.grammar.re_internals import regex_width_range
from chesslang.grammar.samples import sample_text

# Typesetting and word processors swap a hyphen for any of these.
_DASHES = "\\-\u2010-\u2015\u2212"
_UNBOUNDED = 1_000


@dataclass(frozen=True)
class RegexBuilder:
    """What a grammar's literals match."""

    space: str = r"\s"
    ignored: str = ""
    """What may stand before each literal and pattern."""
    ignores_space: bool = False

    def leaf(self, leaf: Literal | Pattern) -> str:
        if isinstance(leaf, Pattern):
            return f"(?:{leaf.regex})"
        text = leaf.text.strip(" ") if self.ignores_space else leaf.text
        words = [re.escape(word).replace("\\-", f"[{_DASHES}]") for word in re.split(" +", text)]
        regex = f"(?:{self.space})+".join(words)
        return f"(?i:{regex})" if leaf.any_case else regex

    def compiled(self, leaf: Literal | Pattern) -> re.Pattern[str]:
        return _compiled(leaf, self)

    def could_start(self, leaf: Literal | Pattern, character: str) -> bool:
        """False only if a leaf surely cannot, which is told without compiling it."""
        first = leaf.text[0] if isinstance(leaf, Literal) and not leaf.any_case else " "
        return first in (character, " ", "-")

    def regex(self, expression: Expression, slot: str = "") -> str:
        """A regex with no groups that tries the longer alternatives first."""
        if isinstance(expression, NamedRule | Concatenation) and not slot:
            return _of_rule(expression, self)  # Many dialects share most of their rules.
        return self._regex(expression, slot)

    def _regex(self, expression: Expression, slot: str = "") -> str:
        match expression:
            case Literal() | Pattern():
                return self.ignored + self.leaf(expression)
            case StatementHole():
                return slot
            case Concatenation(parts):
                return "".join(self.regex(part, slot) for part in parts)
            case Repeat(body):
                return _repeated(self.regex(body, slot), expression)
        options = [option for _, option in alternatives(expression)]
        single = [option for option in options if _is_character(option)]
        longer = [option for option in options if option not in single]
        branches = [self.regex(option, slot) for option in sorted(longer, key=_widest_first)]
        if single:
            branches.append(f"{self.ignored}[{''.join(map(_class_members, single))}]")
        return f"(?:{'|'.join(dict.fromkeys(branches))})"

    def ordered_regex(
        self, expression: Expression, slot: str, group: Callable[[str], str | None]
    ) -> str:
        """A regex that tries alternatives in order. `group` may name a group for a rule."""
        match expression:
            case Concatenation(parts):
                return "".join(self.ordered_regex(part, slot, group) for part in parts)
            case Repeat(body):
                return _repeated(self.ordered_regex(body, slot, group), expression)
            case Choice() | NamedRule():
                options, branches = ordered_alternatives(expression), []
                for words, body in options:
                    branch = self.ordered_regex(body, slot, group)
                    for name in filter(None, map(group, reversed(words))):
                        branch = f"(?P<{name}>{branch})"
                    branches.append(branch)
                if all(_is_character(body) for _, body in options) and "(?P<" not in "".join(
                    branches
                ):
                    return self.regex(expression)
                return f"(?:{'|'.join(branches)})"
        return self.regex(expression, slot)


@cache_on_node
def _of_rule(rule: Expression, lexicon: RegexBuilder) -> str:
    return lexicon._regex(rule)


@cache_on_node
def _compiled(leaf: Literal | Pattern, lexicon: RegexBuilder) -> re.Pattern[str]:
    return re.compile(lexicon.leaf(leaf))


@cache_on_node
def ordered_alternatives(expression: Expression) -> list[tuple[tuple[str, ...], Expression]]:
    """As they are written, except that a literal never hides a longer one that starts with it."""
    ordered: list[tuple[tuple[str, ...], Expression]] = []
    literals: list[str] = []
    for option in alternatives(expression):
        body, at = option[1], len(ordered)
        text = sample_text(body) if any(literals) else ""
        if len(text) > 1:
            hiding = (i for i, one in enumerate(literals) if one and text.startswith(one))
            at = next((index for index in hiding if literals[index] != text), at)
        ordered.insert(at, option)
        literals.insert(at, body.text if isinstance(body, Literal) else "")
    return ordered


def _repeated(regex: str, repeat: Repeat) -> str:
    if (repeat.min_count, repeat.max_count) == (0, 1):
        return f"(?:{regex}|)"  # Python's engine runs this faster than `?`.
    return (
        f"(?:{regex}){{{repeat.min_count},{'' if repeat.max_count is None else repeat.max_count}}}"
    )


def _is_character(expression: Expression) -> bool:
    return isinstance(expression, Literal) and len(expression.text) == 1 and expression.text != " "


def _class_members(literal: Expression) -> str:
    assert isinstance(literal, Literal)
    text = literal.text
    cases = [text, text.lower(), text.upper()] if literal.any_case else [text]
    members = "".join(dict.fromkeys(case for case in cases if len(case) == 1))
    return _DASHES if text == "-" else re.escape(members)


def _widest_first(expression: Expression) -> int:
    return -width_range(expression)[1]


@cache_on_node
def width_range(expression: Expression) -> tuple[int, int]:
    """The fewest and the most characters that an expression matches."""
    inner = [width_range(child) for child in children(expression)]
    match expression:
        case Literal(text):
            return len(text), len(text)
        case Pattern(regex):
            least, most = regex_width_range(regex)
            return least, min(most, _UNBOUNDED)
        case StatementHole():
            return 1, _UNBOUNDED
        case Concatenation():
            return sum(least for least, _ in inner), sum(most for _, most in inner)
        case Repeat(_, least, times):
            return inner[0][0] * least, inner[0][1] * (_UNBOUNDED if times is None else times)
    return min(least for least, _ in inner), max(most for _, most in inner)

"""Generates regexes from a grammar's rules. That is possible because no rule is recursive."""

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
_UNBOUNDED = 1_000  # The width of anything that has no limit.


@dataclass(frozen=True)
class RegexBuilder:
    """Builds regexes for expressions, given how a grammar treats white space."""

    space: str = r"\s"
    """The regex for one of the characters that a space in a literal matches."""
    ignored: str = ""
    """The regex for what `%ignore` allows before each literal and pattern, with its quantifier."""
    ignores_space: bool = False
    """Whether `ignored` matches a space, which makes the spaces around a literal optional."""

    def leaf(self, leaf: Literal | Pattern) -> str:
        """Return the regex for a literal or a pattern, without the ignored text before it."""
        if isinstance(leaf, Pattern):
            return f"(?:{leaf.regex})"
        text = leaf.text.strip(" ") if self.ignores_space else leaf.text
        words = [re.escape(word).replace("\\-", f"[{_DASHES}]") for word in re.split(" +", text)]
        regex = f"(?:{self.space})+".join(words)
        return f"(?i:{regex})" if leaf.any_case else regex

    def compiled(self, leaf: Literal | Pattern) -> re.Pattern[str]:
        """Return the same regex, compiled."""
        return _compile_leaf(leaf, self)

    def could_start(self, leaf: Literal | Pattern, character: str) -> bool:
        """Return False if it is plain, with no compiling, that a leaf cannot start so."""
        first = leaf.text[0] if isinstance(leaf, Literal) and not leaf.any_case else " "
        return first in (character, " ", "-")

    def regex(self, expression: Expression, statement: str = "") -> str:
        """Return a regex with no groups, which tries longer alternatives first.

        `statement` is the regex that fills each `StatementHole`.
        """
        if isinstance(expression, NamedRule | Concatenation) and not statement:
            return _cached_regex(expression, self)  # Many dialects share most of their rules.
        return self._regex(expression, statement)

    def _regex(self, expression: Expression, statement: str = "") -> str:
        match expression:
            case Literal() | Pattern():
                return self.ignored + self.leaf(expression)
            case StatementHole():
                return statement
            case Concatenation(parts):
                return "".join(self.regex(part, statement) for part in parts)
            case Repeat(body):
                return _quantify(self.regex(body, statement), expression)
        options = [option for _, option in alternatives(expression)]
        characters = [option for option in options if _is_character(option)]
        longer = [option for option in options if option not in characters]
        longer.sort(key=lambda option: -width_range(option)[1])
        branches = [self.regex(option, statement) for option in longer]
        if characters:
            branches.append(f"{self.ignored}[{''.join(map(_class_members, characters))}]")
        return f"(?:{'|'.join(dict.fromkeys(branches))})"

    def ordered_regex(
        self, expression: Expression, statement: str, group_name: Callable[[str], str | None]
    ) -> str:
        """Return a regex that tries alternatives in the order of `ordered_alternatives`.

        `group_name` is called for each use of a rule. If it returns a name, that use is captured.
        """
        match expression:
            case Concatenation(parts):
                return "".join(self.ordered_regex(part, statement, group_name) for part in parts)
            case Repeat(body):
                return _quantify(self.ordered_regex(body, statement, group_name), expression)
            case Choice() | NamedRule():
                options, branches = ordered_alternatives(expression), []
                for names, body in options:
                    branch = self.ordered_regex(body, statement, group_name)
                    for group in filter(None, map(group_name, reversed(names))):
                        branch = f"(?P<{group}>{branch})"
                    branches.append(branch)
                regex = f"(?:{'|'.join(branches)})"
                is_class = all(_is_character(body) for _, body in options) and "(?P<" not in regex
                return self.regex(expression) if is_class else regex
        return self.regex(expression, statement)


@cache_on_node
def _cached_regex(rule: Expression, builder: RegexBuilder) -> str:
    return builder._regex(rule)


@cache_on_node
def _compile_leaf(leaf: Literal | Pattern, builder: RegexBuilder) -> re.Pattern[str]:
    return re.compile(builder.leaf(leaf))


@cache_on_node
def ordered_alternatives(expression: Expression) -> list[tuple[tuple[str, ...], Expression]]:
    """Return `alternatives` in the order in which a layout tries them.

    That is the written order, except that an option moves in front of a literal that is the start
    of it, so that `"!" | "!!"` can match both.
    """
    ordered: list[tuple[tuple[str, ...], Expression]] = []
    literals: list[str] = []  # For each of `ordered`, its text if it is a literal.
    for names, body in alternatives(expression):
        sample = sample_text(body) if any(literals) else ""
        prefixes = (
            index
            for index, literal in enumerate(literals)
            if literal and literal != sample and sample.startswith(literal)
        )
        position = next(prefixes, len(ordered)) if len(sample) > 1 else len(ordered)
        ordered.insert(position, (names, body))
        literals.insert(position, body.text if isinstance(body, Literal) else "")
    return ordered


def _quantify(regex: str, repeat: Repeat) -> str:
    if (repeat.min_count, repeat.max_count) == (0, 1):
        return f"(?:{regex}|)"  # Python's engine runs this faster than `?`.
    max_count = "" if repeat.max_count is None else repeat.max_count
    return f"(?:{regex}){{{repeat.min_count},{max_count}}}"


def _is_character(expression: Expression) -> bool:
    return isinstance(expression, Literal) and len(expression.text) == 1 and expression.text != " "


def _class_members(literal: Expression) -> str:
    """Return what stands for a one-character literal between a class's brackets."""
    assert isinstance(literal, Literal)
    text = literal.text
    cases = [text, text.lower(), text.upper()] if literal.any_case else [text]
    members = "".join(dict.fromkeys(case for case in cases if len(case) == 1))
    return _DASHES if text == "-" else re.escape(members)


@cache_on_node
def width_range(expression: Expression) -> tuple[int, int]:
    """Return the fewest and the most characters that an expression matches."""
    inner = [width_range(child) for child in children(expression)]
    match expression:
        case Literal(text):
            return len(text), len(text)
        case Pattern(regex):
            fewest, most = regex_width_range(regex)
            return fewest, min(most, _UNBOUNDED)
        case StatementHole():
            return 1, _UNBOUNDED
        case Concatenation():
            return sum(fewest for fewest, _ in inner), sum(most for _, most in inner)
        case Repeat(_, min_count, max_count):
            fewest, most = inner[0]
            return fewest * min_count, most * (_UNBOUNDED if max_count is None else max_count)
    return min(fewest for fewest, _ in inner), max(most for _, most in inner)

"""Converts a string, a range or a regex, as a grammar file has it, to an expression.

Each function raises ValueError, with the reason, for text that cannot be matched.
"""

import re
import warnings
from functools import lru_cache

from chesslang.grammar.expression import Literal, Pattern, intern_node
from chesslang.grammar.lark_internals import decode_literal

# Matches the `(` of a capturing group. Escapes and classes match as group 1, so as to be skipped.
_GROUP_OPENER = re.compile(r"(\\.|\[\^?\]?(?:\\.|[^\]\\])*\])|\((?:\?P<\w+>|(?!\?))")


@lru_cache(2_048)
def string_or_regex(source: str, any_case: bool) -> Literal | Pattern:
    """Convert a literal such as `"to"i` or `/takes?/`."""
    literal = decode_literal(source)
    flags = {*literal.flags, *("i" if any_case else "")}
    if literal.is_regex:
        return intern_node(Pattern, _make_embeddable(literal.value, flags))
    return intern_node(Literal, literal.value, "i" in flags)


def character_range(first: str, last: str, any_case: bool) -> Pattern:
    """Convert the two strings of a range such as `"a".."h"`."""
    ends = [string_or_regex(end, False) for end in (first, last)]
    characters = [end.text for end in ends if isinstance(end, Literal) and len(end.text) == 1]
    if len(characters) != 2:
        raise ValueError("a range goes from one character to another")
    regex = f"[{'-'.join(map(re.escape, characters))}]"
    return intern_node(Pattern, _make_embeddable(regex, {"i"} if any_case else set()))


def _make_embeddable(regex: str, flags: set[str]) -> str:
    """Rewrite a regex so that it can stand inside a larger one: no groups, no global flags."""
    if leading := re.match(r"\(\?([aimsux]+)\)", regex):
        regex, flags = regex[leading.end() :], flags | set(leading[1])
    ending = "\n" if "x" in flags else ""  # A verbose regex may end in a comment.
    wrapped = f"(?{''.join(sorted(flags))}:{regex}{ending})"
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")  # Python warns about likely mistakes, such as `[[a]]`.
            has_groups = re.compile(wrapped).groups
            if ")" in regex:
                re.compile(regex, re.VERBOSE if ending else 0)  # `a)(b` passes when wrapped.
    except (re.error, Warning, OverflowError, RecursionError) as error:
        raise ValueError(getattr(error, "msg", str(error))) from None
    regex = wrapped if flags else regex
    if has_groups:
        regex = _GROUP_OPENER.sub(lambda match: match[1] or "(?:", regex)
        try:
            re.compile(regex)
        except re.error:
            raise ValueError("a pattern cannot refer back to a group") from None
    return regex

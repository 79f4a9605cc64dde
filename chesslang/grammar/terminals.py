"""From a string, a range or a regular expression in a grammar file to an expression."""

import re
import warnings
from functools import lru_cache

from lark import Token
from lark.lexer import PatternStr
from lark.load_grammar import _literal_to_pattern

from chesslang.grammar.expression import Literal, Pattern, intern_node

_GROUP_OPENER = re.compile(r"(\\.|\[\^?\]?(?:\\.|[^\]\\])*\])|\((?:\?P<\w+>|(?!\?))")


@lru_cache(2_048)
def leaf(written: str, any_case: bool) -> Literal | Pattern:
    """Raises ValueError, with the reason."""
    token = Token("STRING" if written.startswith('"') else "REGEXP", written)
    try:
        found = _literal_to_pattern(token)  # type: ignore[no-untyped-call]
    except Exception as error:  # Lark raises several kinds, and asserts.
        raise ValueError(str(error).partition("\n")[0]) from None
    flags = {*found.flags, *("i" if any_case else "")}
    if isinstance(found, PatternStr):
        return intern_node(Literal, found.value, "i" in flags)
    return intern_node(Pattern, _embeddable(found.value, flags))


def character_range(first: str, last: str, any_case: bool) -> Pattern:
    ends = [leaf(end, False) for end in (first, last)]
    texts = [end.text for end in ends if isinstance(end, Literal) and len(end.text) == 1]
    if len(texts) != 2:
        raise ValueError("a range goes from one character to another")
    regex = f"[{'-'.join(map(re.escape, texts))}]"
    return intern_node(Pattern, _embeddable(regex, {"i"} if any_case else set()))


def _embeddable(regex: str, flags: set[str]) -> str:
    """The regex in a form that can stand inside a larger one, whose groups are numbered."""
    if leading := re.match(r"\(\?([aimsux]+)\)", regex):
        regex, flags = regex[leading.end() :], flags | set(leading[1])
    ending = "\n" if "x" in flags else ""
    whole = f"(?{''.join(sorted(flags))}:{regex}{ending})"
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")  # Python warns of what it reads otherwise than meant.
            has_groups = re.compile(whole).groups
            if ")" in regex:
                re.compile(regex, re.VERBOSE if ending else 0)  # `a)(b` passes when wrapped.
    except (re.error, Warning, OverflowError, RecursionError) as error:
        raise ValueError(getattr(error, "msg", str(error))) from None
    regex = whole if flags else regex
    if has_groups:
        regex = _GROUP_OPENER.sub(lambda found: found[1] or "(?:", regex)
        try:
            re.compile(regex)
        except re.error:
            raise ValueError("a pattern cannot refer back to a group") from None
    return regex

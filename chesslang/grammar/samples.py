"""A text that a regular expression matches, so that a pattern can be written as well as read."""

import re
import string
from typing import Any

from lark.utils import sre_parse  # type: ignore[attr-defined]

from chesslang.grammar.expression import (
    Choice,
    Expression,
    Literal,
    Pattern,
    Repeat,
    cache_on_node,
    children,
)

# For a class that lists no character, such as `\s` or `[^,]`.
_STAND_INS = string.ascii_lowercase + string.digits + " " + string.punctuation + "\n"


@cache_on_node
def pattern_sample(pattern: Pattern) -> str | None:
    """The first alternative of each choice, with the fewest repeats."""
    parsed = sre_parse.parse(pattern.regex)
    text = _spelt(parsed)
    # What matches nothing may well look at its surroundings, so it cannot be tried alone.
    return text if not text or re.fullmatch(pattern.regex, text) else None


@cache_on_node
def sample_text(expression: Expression) -> str:
    """The same for any expression, as far as its patterns have examples."""
    match expression:
        case Literal(text):
            return text
        case Pattern():
            return pattern_sample(expression) or ""
        case Choice(options):
            return sample_text(options[0])
        case Repeat(body, least):
            return sample_text(body) * least if least else ""
    return "".join(map(sample_text, children(expression)))


def _spelt(parsed: Any) -> str:
    text = ""
    for operator, operand in parsed:
        match operator.name:
            case "LITERAL":
                text += chr(operand)
            case "BRANCH":
                text += _spelt(operand[1][0])
            case "SUBPATTERN":
                text += _spelt(operand[-1])
            case "ATOMIC_GROUP":
                text += _spelt(operand)
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                text += (_spelt(operand[2]) * min(operand[0], 100))[:1000]
            case "RANGE":
                text += chr(operand[0])
            case "IN" if operand[0][0].name in ("LITERAL", "RANGE"):
                text += _spelt(operand[:1])
            case "IN" | "ANY" | "NOT_LITERAL":
                text += _stand_in(sre_parse.SubPattern(parsed.state, [(operator, operand)]))
    return text


def _stand_in(character_class: Any) -> str:
    matches = re._compiler.compile(character_class).match  # type: ignore[attr-defined]
    return next(filter(matches, _STAND_INS), "")

"""Makes a sample text for a regex or a rule, so that a pattern can be written as well as read."""

import re
import string

from chesslang.grammar.expression import (
    Choice,
    Expression,
    Literal,
    Pattern,
    Repeat,
    cache_on_node,
    children,
)
from chesslang.grammar.re_internals import (
    Alternation,
    AtomicGroup,
    CharacterSet,
    RegexNode,
    RegexNodes,
    RegexParser,
    Repetition,
)

# Tried in this order for a class that lists no character, such as `\s` or `[^,]`.
_FALLBACK_CHARACTERS = string.ascii_lowercase + string.digits + " " + string.punctuation + "\n"
_MAX_REPEATS = 100
_MAX_CHARACTERS = 1_000


@cache_on_node
def pattern_sample(pattern: Pattern) -> str | None:
    """Return the text with the first option of each choice and the fewest repeats.

    The result is None if that text does not match after all, as a lookahead may cause.
    """
    text = _sample_of_nodes(RegexParser().parse(pattern.regex))
    # A pattern that matches no text often looks at its surroundings, so it cannot be tried alone.
    return text if not text or re.fullmatch(pattern.regex, text) else None


@cache_on_node
def sample_text(expression: Expression) -> str:
    """Return such a text for any expression. A pattern with no sample adds nothing to it."""
    match expression:
        case Literal(text):
            return text
        case Pattern():
            return pattern_sample(expression) or ""
        case Choice(options):
            return sample_text(options[0])
        case Repeat(body, min_count):
            return sample_text(body) * min_count if min_count else ""
    return "".join(map(sample_text, children(expression)))


def _sample_of_nodes(nodes: RegexNodes) -> str:
    return "".join(map(_sample_of_node, nodes))


def _sample_of_node(node: RegexNode) -> str:
    match node:
        case CharacterSet():
            return node.first_listed() or next(filter(node.regex.match, _FALLBACK_CHARACTERS), "")
        case Alternation(options=[first, *_]):
            return _sample_of_nodes(first)
        case AtomicGroup(body=body):
            return _sample_of_nodes(body)
        case Repetition(body=body, min_count=min_count):
            return (_sample_of_nodes(body) * min(min_count, _MAX_REPEATS))[:_MAX_CHARACTERS]
    return ""

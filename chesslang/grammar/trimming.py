"""Drops the spaces that a move could start or end with, as in `piece? " " target`.

There they are part of the gap between two moves, which the layout reads and writes.
"""

from chesslang.grammar.expression import (
    Choice,
    Concatenation,
    Expression,
    Literal,
    NamedRule,
    Pattern,
    Repeat,
    cache_on_node,
    intern_node,
)
from chesslang.grammar.samples import pattern_sample

_NOTHING = intern_node(Concatenation, ())
_FROM_START, _FROM_END = 1, -1


def trimmed(statement: NamedRule) -> NamedRule:
    body = _trimmed(_trimmed(statement.body, _FROM_START), _FROM_END)
    return intern_node(NamedRule, statement.name, body, False)


@cache_on_node
def _trimmed(expression: Expression, step: int) -> Expression:
    match expression:
        case Literal(text, any_case):
            text = text.lstrip() if step == _FROM_START else text.rstrip()
            return intern_node(Literal, text, any_case) if text else _NOTHING
        case Pattern():
            return _blank(expression) or expression
        case NamedRule(name, body, is_alias) if name != "symbol":
            return intern_node(NamedRule, name, _trimmed(body, step), is_alias)
        case Choice(options):
            return intern_node(Choice, tuple(_trimmed(option, step) for option in options))
        case Repeat(body, least, most) if most == 1 or _blank(body) is _trimmed(body, step):
            return intern_node(Repeat, _trimmed(body, step), least, most)
        case Concatenation(parts) if parts:
            return _trimmed_sequence(parts[::step], step)
    return expression


def _trimmed_sequence(parts: tuple[Expression, ...], step: int) -> Expression:
    """Any part is at the edge when those before it are blank. `parts` start from that edge."""
    ways: list[Expression] = []
    blanks: list[Expression] = []
    for index, part in enumerate(parts):
        edge = _trimmed(part, step)
        if edge is not part or not ways:
            # The writer takes the first way that fits, so the most trimmed comes first.
            ways.insert(0, intern_node(Concatenation, (*blanks, edge, *parts[index + 1 :])[::step]))
        if (blank := _blank(part)) is None:
            break
        blanks.append(blank)
    return ways[0] if len(ways) == 1 else intern_node(Choice, tuple(ways))


@cache_on_node
def _blank(expression: Expression) -> Expression | None:
    """What an expression claims where it spells only spaces, or None if it never does."""
    match expression:
        case Literal(text):
            return _NOTHING if text.isspace() else None
        case Pattern():
            return _NOTHING if (pattern_sample(expression) or "").isspace() else None
        case NamedRule(name, body, is_alias) if name != "symbol" and (blank := _blank(body)):
            return intern_node(NamedRule, name, blank, is_alias)
        case Choice(options) if blanks := tuple(filter(None, map(_blank, options))):
            return intern_node(Choice, blanks)
        case Repeat(body, least):
            return _blank(body) if least else _NOTHING
        case Concatenation(parts):
            blanks = tuple(filter(None, map(_blank, parts)))
            return intern_node(Concatenation, blanks) if len(blanks) == len(parts) else None
    return None

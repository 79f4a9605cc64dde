"""Drops the spaces that a move could start or end with, as in `piece? " " target`.

There they are part of the gap between two moves, which the layout reads and writes.
"""

from chesslang.grammar.examples import example
from chesslang.grammar.expression import (
    Choice,
    Expression,
    Literal,
    Named,
    Pattern,
    Repeat,
    Sequence,
    derived,
    shared,
)

_NOTHING = shared(Sequence, ())
_FROM_START, _FROM_END = 1, -1


def trimmed(statement: Named) -> Named:
    body = _trimmed(_trimmed(statement.body, _FROM_START), _FROM_END)
    return shared(Named, statement.name, body, False)


@derived
def _trimmed(expression: Expression, step: int) -> Expression:
    match expression:
        case Literal(text, any_case):
            text = text.lstrip() if step == _FROM_START else text.rstrip()
            return shared(Literal, text, any_case) if text else _NOTHING
        case Pattern():
            return _blank(expression) or expression
        case Named(name, body, is_alias) if name != "symbol":
            return shared(Named, name, _trimmed(body, step), is_alias)
        case Choice(options):
            return shared(Choice, tuple(_trimmed(option, step) for option in options))
        case Repeat(body, least, most) if most == 1 or _blank(body) is _trimmed(body, step):
            return shared(Repeat, _trimmed(body, step), least, most)
        case Sequence(parts) if parts:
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
            ways.insert(0, shared(Sequence, (*blanks, edge, *parts[index + 1 :])[::step]))
        if (blank := _blank(part)) is None:
            break
        blanks.append(blank)
    return ways[0] if len(ways) == 1 else shared(Choice, tuple(ways))


@derived
def _blank(expression: Expression) -> Expression | None:
    """What an expression claims where it spells only spaces, or None if it never does."""
    match expression:
        case Literal(text):
            return _NOTHING if text.isspace() else None
        case Pattern():
            return _NOTHING if (example(expression) or "").isspace() else None
        case Named(name, body, is_alias) if name != "symbol" and (blank := _blank(body)):
            return shared(Named, name, blank, is_alias)
        case Choice(options) if blanks := tuple(filter(None, map(_blank, options))):
            return shared(Choice, blanks)
        case Repeat(body, least):
            return _blank(body) if least else _NOTHING
        case Sequence(parts):
            blanks = tuple(filter(None, map(_blank, parts)))
            return shared(Sequence, blanks) if len(blanks) == len(parts) else None
    return None

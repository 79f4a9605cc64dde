"""Removes the spaces that a move could start or end with.

In `piece? " " target`, a pawn's move would start with a space. But such a space is part of the gap
between two moves, which the layout reads and writes. So the rule is rewritten as
`target | piece? " " target`.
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
_FROM_START, _FROM_END = 1, -1  # Steps for slicing.


def trim_spaces(statement: NamedRule) -> NamedRule:
    """Return a statement's rule without the spaces at either edge."""
    body = _trim(_trim(statement.body, _FROM_START), _FROM_END)
    return intern_node(NamedRule, statement.name, body, False)


@cache_on_node
def _trim(expression: Expression, direction: int) -> Expression:
    match expression:
        case Literal(text, any_case):
            text = text.lstrip() if direction == _FROM_START else text.rstrip()
            return intern_node(Literal, text, any_case) if text else _NOTHING
        case Pattern():
            return _blank_form(expression) or expression
        case NamedRule(name, body, is_alias) if name != "symbol":
            return intern_node(NamedRule, name, _trim(body, direction), is_alias)
        case Choice(options):
            return intern_node(Choice, tuple(_trim(option, direction) for option in options))
        case Repeat(body, min_count, max_count):
            # Only one of several rounds is at the edge, unless all of them are blank.
            if max_count == 1 or _blank_form(body) is _trim(body, direction):
                return intern_node(Repeat, _trim(body, direction), min_count, max_count)
        case Concatenation(parts) if parts:
            return _trim_parts(parts[::direction], direction)
    return expression


def _trim_parts(parts: tuple[Expression, ...], direction: int) -> Expression:
    """Trim parts that are listed from the edge. A part is at the edge if all before are blank."""
    options: list[Expression] = []
    blanks: list[Expression] = []
    for index, part in enumerate(parts):
        trimmed = _trim(part, direction)
        if trimmed is not part or not options:
            option = (*blanks, trimmed, *parts[index + 1 :])[::direction]
            # The writer takes the first option that fits, so the most trimmed comes first.
            options.insert(0, intern_node(Concatenation, option))
        if (blank := _blank_form(part)) is None:
            break
        blanks.append(blank)
    return options[0] if len(options) == 1 else intern_node(Choice, tuple(options))


@cache_on_node
def _blank_form(expression: Expression) -> Expression | None:
    """Return the ways in which an expression is blank, with their names but without their spaces.

    The result is None if the expression always holds something other than spaces.
    """
    match expression:
        case Literal(text):
            return _NOTHING if text.isspace() else None
        case Pattern():
            return _NOTHING if (pattern_sample(expression) or "").isspace() else None
        case NamedRule(name, body, is_alias) if name != "symbol" and (blank := _blank_form(body)):
            return intern_node(NamedRule, name, blank, is_alias)
        case Choice(options) if blanks := tuple(filter(None, map(_blank_form, options))):
            return intern_node(Choice, blanks)
        case Repeat(body, min_count):
            return _blank_form(body) if min_count else _NOTHING
        case Concatenation(parts):
            blanks = tuple(filter(None, map(_blank_form, parts)))
            return intern_node(Concatenation, blanks) if len(blanks) == len(parts) else None
    return None

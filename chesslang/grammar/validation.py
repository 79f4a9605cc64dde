"""What a move or a command must say for the interpreter to use it."""

import re
from functools import cache

from chesslang.grammar import vocabulary
from chesslang.grammar.expression import (
    Choice,
    Expression,
    Named,
    Pattern,
    Repeat,
    Sequence,
    Slot,
    alternatives,
    children,
    names,
    walk,
)
from chesslang.grammar.loading import GrammarFlaw, definition_of
from chesslang.grammar.regex import widths
from chesslang.limits import MAX_GRAMMAR_PARTS

# What one way through a rule names, such as "target file" or "mover".
Shape = frozenset[str]

_SQUARE = {"file", "rank"}
_OPERANDS = {
    "place": ["target", "symbol"],
    "remove": ["target"],
    "relocate": ["origin", "target"],
    "query": ["target"],
    "display": [],
}


def check_size(rule: Named) -> None:
    if _size(rule) > MAX_GRAMMAR_PARTS:
        message = f"`{rule.name}` expands to more than {MAX_GRAMMAR_PARTS:,} parts"
        raise GrammarFlaw("limit-exceeded", message, definition_of(rule.name))


def check_statement(statement: Named) -> None:
    check_size(statement)
    for part in walk(statement):
        if isinstance(part, Slot):
            raise _flaw(statement, "bad-grammar", "holds a declared name, which only a layout may")
        if isinstance(part, Pattern) and widths(part)[0] == 0:
            raise GrammarFlaw(
                "bad-grammar",
                "this pattern can match nothing at all",
                f"(/{re.escape(part.regex)}/)",
                "make it match at least one character, and put `?` after it",
            )
    judge = _move_flaw if statement.name == "move" else _command_flaw
    for path, option in alternatives(statement):
        rule = option
        for name in reversed(path):
            rule = Named(name, rule)
        for shape in sorted(_shapes(rule, ""), key=sorted):
            if flaw := judge(shape):
                rules = [name for name in path if name not in vocabulary.WORDS] or [statement.name]
                message = f"a {statement.name} can be spelt so that it {flaw[0]}"
                raise GrammarFlaw("incomplete-move", message, definition_of(rules[-1]), flaw[1])


def check_layout(layout: Named, statement: Named) -> None:
    check_size(layout)
    missing = {"item", "gap", "space", "separator", "export"} - names(layout)
    if missing:
        raise _flaw(layout, "bad-grammar", f"lacks the rule `{min(missing)}`")
    if ("COMMAND" in names(layout)) != (statement.name == "command"):
        raise _flaw(layout, "bad-grammar", f"has no place for a {statement.name}")


def _flaw(rule: Named, code: str, problem: str) -> GrammarFlaw:
    return GrammarFlaw(code, f"`{rule.name}` {problem}", rf"(?m)^[^/\n]*?\b({rule.name})\b")


def _move_flaw(shape: Shape) -> tuple[str, str] | None:
    if shape & _SQUARE:
        return "has a file or rank that belongs to no square", "put it inside `origin` or `target`"
    if "two movers" in shape:
        return "names two moving pieces", "put the other one inside `captured` or `promotion`"
    if "promotion" in shape and "promotion piece" not in shape:
        return "promotes to no piece", "put `queen`, `rook`, `bishop` and `knight` in `promotion`"
    if shape.isdisjoint({"target file", "target rank", "captured piece", "whole move"}):
        advice = "put a file and a rank inside `target`, or a piece inside `captured`"
        return "names neither a target nor a captured piece", advice
    return None


def _command_flaw(shape: Shape) -> tuple[str, str] | None:
    actions = shape.intersection(vocabulary.ACTIONS)
    if len(actions) != 1:
        return "names no single action", f"give it one of: {', '.join(vocabulary.ACTIONS)}"
    for operand in _OPERANDS[min(actions)]:
        needed = {operand} if operand == "symbol" else {f"{operand} {axis}" for axis in _SQUARE}
        if not needed <= shape:
            return f"lacks a whole `{operand}`", f"`{min(actions)}` needs one"
    return None


@cache
def _size(expression: Expression) -> int:
    times = max(expression.least, 1) if isinstance(expression, Repeat) else 1
    return 1 + times * sum(map(_size, children(expression)))


@cache
def _shapes(expression: Expression, scope: str) -> frozenset[Shape]:
    match expression:
        case Named(name, body):
            inner = _shapes(body, name if name in vocabulary.SCOPES else scope)
            return frozenset(shape | _facets(name, scope) for shape in inner)
        case Choice(options):
            return frozenset().union(*(_shapes(option, scope) for option in options))
        case Repeat(body, least):
            return _shapes(body, scope) | ({Shape()} if least == 0 else set())
    shapes = frozenset({Shape()})
    for part in expression.parts if isinstance(expression, Sequence) else ():
        shapes = frozenset(
            before | after | ({"two movers"} if "mover" in before & after else set())
            for before in shapes
            for after in _shapes(part, scope)
        )
    return shapes


def _facets(word: str, scope: str) -> set[str]:
    if word in vocabulary.FILES or word in vocabulary.RANKS:
        axis = "file" if word in vocabulary.FILES else "rank"
        square = {"captured": "target", "promotion": ""}.get(scope, scope)
        return {f"{square} {axis}".strip()}
    if word in vocabulary.ROLES:
        return {f"{scope} piece" if vocabulary.takes_scope(word, scope) else "mover"}
    if word in vocabulary.CASTLES or word == "null_move":
        return {"whole move"}
    return {word} & {"promotion", "symbol", *vocabulary.ACTIONS}

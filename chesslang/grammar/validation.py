"""Checks that a grammar says enough for the interpreter, and points at the rule that does not.

A rule can be spelt in very many ways, but these have few shapes. A shape is the set of things that
a way names, such as a target's file or a moving piece. The shapes are computed bottom up, and each
is checked once.
"""

import re
from collections.abc import Callable, Iterator

from chesslang.codes import Code
from chesslang.grammar import vocabulary
from chesslang.grammar.expression import (
    Choice,
    Concatenation,
    Expression,
    NamedRule,
    Pattern,
    Repeat,
    cache_on_node,
    children,
    expanded_size,
    find_rule,
    rule_names,
    walk,
)
from chesslang.grammar.loader import RuleLoader, RulePart
from chesslang.grammar.named_fields import holds_moves
from chesslang.grammar.regex import width_range
from chesslang.limits import MAX_GRAMMAR_PARTS

# The things that one way through a rule names, such as "target file" or "mover".
Shape = frozenset[str]
# What is wrong with a shape, and what to do about it.
Flaw = tuple[str, str]

_SQUARE = {"file", "rank"}
# The rules of a layout that mean nothing without one of some others in them.
_PARTS = {
    "position": (["placement"], "put the pieces in a rule of that name"),
    "placement": (
        ["board_row", "listed_piece"],
        "put each row of the board in a rule of that name, or each piece under `-> listed_piece`",
    ),
    "set_up": (
        ["position", "start_position", "placement"],
        "it needs one, or else `start_position`",
    ),
    "tag": (["tag_name"], "put the tag's name in a rule of that name"),
    "operation": (["opcode"], "put the operation's name in a rule of that name"),
}
_OPERANDS = {
    "place": ["target", "symbol"],
    "remove": ["target"],
    "relocate": ["origin", "target"],
    "query": ["target"],
    "display": [],
}


def check_statement(rules: RuleLoader, statement: NamedRule) -> None:
    """Raise GrammarError if some way to spell a move or a command is incomplete."""
    entry = statement.name
    check_size(rules, statement)
    for rule in (part for part in walk(statement) if isinstance(part, NamedRule)):
        for part in _own_patterns(rule):
            if width_range(part)[0] == 0:
                message = "this pattern can match nothing at all"
                advice = "make it match at least one character, and put `?` after it"
                raise rules.error(entry, [(rule.name, part)], Code.BAD_GRAMMAR, message, advice)
    judge = _move_flaws if entry == "move" else _command_flaws
    shapes = sorted(_shapes(statement, ""), key=sorted)
    if flaw := next((flaw for shape in shapes for flaw in judge(shape)), None):
        trail = _trail(statement, lambda shape: flaw in judge(shape))
        message = f"a {entry} can be spelt so that it {flaw[0]}"
        raise rules.error(entry, reversed(trail), Code.INCOMPLETE_RULE, message, flaw[1])


def check_layout(rules: RuleLoader, layout: NamedRule, statement: NamedRule) -> None:
    """Raise GrammarError if a layout lacks a rule that the reader needs."""
    check_size(rules, layout)
    missing = {"item", "gap", "space", "separator", "export"} - rule_names(layout)
    if missing:
        message = f"`layout` lacks the rule `{min(missing)}`"
        advice = "import a built-in layout, and override the rules that differ"
        raise rules.error("layout", [("", layout)], Code.BAD_GRAMMAR, message, advice)
    item = find_rule(layout, "item") or layout
    readable = [part for part in walk(item, skipping="malformed") if isinstance(part, NamedRule)]
    for word, (needed, advice) in _PARTS.items():
        for rule in readable:
            if rule.name == word and rule_names(rule).isdisjoint(needed):
                message = f"`{word}` has no `{needed[0]}` in it"
                raise rules.error("layout", [("", rule)], Code.INCOMPLETE_RULE, message, advice)
    for rule in readable:
        if rule.name == "listed_piece" and not all(shape >= _SQUARE for shape in _squares(rule)):
            message, advice = (
                "a `listed_piece` can be spelt with no whole square",
                "it needs a file and a rank",
            )
            raise rules.error(
                "layout", [(rule.name, rule.body)], Code.INCOMPLETE_RULE, message, advice
            )
    if holds_moves(item) and "MOVE" not in rule_names(
        find_rule(layout, "field_item") or Concatenation(())
    ):
        message = "the layout does not say that a `move_field` holds moves"
        advice = "list what it holds in `layout`, as in `| MOVE -> field_item`"
        raise rules.error("layout", [("", layout)], Code.INCOMPLETE_RULE, message, advice)
    if ("COMMAND" in rule_names(layout)) != (statement.name == "command"):
        message = f"the layout has no place for a {statement.name}"
        advice = "commands go with `%import .layouts.script.layout`, and moves with any other"
        raise rules.error(statement.name, [("", statement)], Code.BAD_GRAMMAR, message, advice)


def _squares(rule: NamedRule) -> Iterator[set[str]]:
    """Yield the coordinates that each way through a rule gives."""
    return ({facet.rpartition(" ")[2] for facet in shape} for shape in _shapes(rule, ""))


def check_size(rules: RuleLoader, rule: NamedRule) -> None:
    """Raise GrammarError if a rule is too large once it is written out in full."""
    if expanded_size(rule) > MAX_GRAMMAR_PARTS:
        large = [
            p
            for p in walk(rule)
            if isinstance(p, NamedRule) and expanded_size(p) > MAX_GRAMMAR_PARTS
        ]
        parts = [("", part) for part in sorted(large, key=expanded_size)]
        message = f"this expands to more than {MAX_GRAMMAR_PARTS:,} parts"
        raise rules.error(rule.name, parts, Code.LIMIT_EXCEEDED, message)


def check_not_empty(rules: RuleLoader, entry: str, rule: NamedRule) -> None:
    """Raise GrammarError if a rule can match no text, since a reader would never get past it."""
    trail: list[RulePart] = []
    word, parts = "", list[Expression]([rule])
    while part := next(filter(_can_be_empty, parts), None):
        trail.append((word, part))
        word = part.name if isinstance(part, NamedRule) else word
        parts = list(children(part)) if isinstance(part, NamedRule | Choice) else []
    if trail:
        message = f"`{rule.name}` can be spelt with no text at all"
        advice = "look for a stray `|`, `?` or `*`"
        within = [("", inner) for inner in walk(trail[-1][1]) if _can_be_empty(inner)]
        raise rules.error(entry, [*reversed(trail), *within], Code.BAD_GRAMMAR, message, advice)


@cache_on_node
def _can_be_empty(expression: Expression) -> bool:
    match expression:
        case Pattern(regex):
            return re.fullmatch(regex, "") is not None
        case Concatenation(parts):
            return all(map(_can_be_empty, parts))
        case Repeat(_, 0):
            return True
    return any(map(_can_be_empty, children(expression)))


def _own_patterns(expression: Expression) -> Iterator[Pattern]:
    """Yield the regexes of a rule, but not those of the rules that it uses."""
    for child in children(expression):
        if isinstance(child, Pattern):
            yield child
        elif not isinstance(child, NamedRule):
            yield from _own_patterns(child)


def _trail(statement: NamedRule, is_flawed: Callable[[Shape], bool]) -> list[RulePart]:
    """Return the path from a statement down to the smallest part that brings a flaw in."""
    trail: list[RulePart] = []
    part: Expression | None = statement
    rule = scope = ""
    while part is not None:
        trail.append((rule, part))
        if isinstance(part, NamedRule):
            trail.append(("", part))
            rule, scope = part.name, part.name if part.name in vocabulary.SCOPES else scope
        verdicts = {child: set(map(is_flawed, _shapes(child, scope))) for child in children(part)}
        suspects = [child for child, verdict in verdicts.items() if True in verdict]
        if isinstance(part, Concatenation):
            # Alone, most parts of a sequence lack something. One that only sometimes does is it.
            suspects = [child for child in suspects if False in verdicts[child]]
        part = suspects[0] if suspects else None
    return trail


def _move_flaws(shape: Shape) -> Iterator[Flaw]:
    if shape & _SQUARE:
        yield "has a file or rank that belongs to no square", "put it inside `origin` or `target`"
    if "two movers" in shape:
        yield "names two moving pieces", "put the other one inside `captured` or `promotion`"
    if "promotion" in shape and "promotion piece" not in shape:
        yield "promotes to no piece", "put `queen`, `rook`, `bishop` and `knight` in `promotion`"
    if shape.isdisjoint({"target file", "target rank", "captured piece", "whole move"}):
        advice = "put `file_a`, `rank_1` and so on inside `target`, or a piece inside `captured`"
        yield "names neither a target nor a captured piece", advice


def _command_flaws(shape: Shape) -> Iterator[Flaw]:
    actions = shape.intersection(vocabulary.ACTIONS)
    if len(actions) != 1:
        yield "names no single action", f"give it one of: {', '.join(vocabulary.ACTIONS)}"
        return
    for operand in _OPERANDS[min(actions)]:
        needed = {operand} if operand == "symbol" else {f"{operand} {axis}" for axis in _SQUARE}
        if not needed <= shape:
            yield f"lacks a whole `{operand}`", f"`{min(actions)}` needs one"


@cache_on_node
def _shapes(expression: Expression, scope: str) -> frozenset[Shape]:
    """Return the shapes of all the ways through an expression that stands in a scope."""
    match expression:
        case NamedRule(name, body):
            inner = _shapes(body, name if name in vocabulary.SCOPES else scope)
            return frozenset(shape | _facets(name, scope) for shape in inner)
        case Choice(options):
            return frozenset().union(*(_shapes(option, scope) for option in options))
        case Repeat(body, least):
            return _shapes(body, scope) | ({Shape()} if least == 0 else set())
    shapes = frozenset({Shape()})
    for part in expression.parts if isinstance(expression, Concatenation) else ():
        shapes = frozenset(
            before | after | ({"two movers"} if "mover" in before & after else set())
            for before in shapes
            for after in _shapes(part, scope)
        )
    return shapes


def _facets(word: str, scope: str) -> set[str]:
    """Return what one word of the vocabulary adds to a shape."""
    if word in vocabulary.FILES or word in vocabulary.RANKS or word == "home_file":
        axis = "rank" if word in vocabulary.RANKS else "file"
        square = {"captured": "target", "promotion": ""}.get(scope, scope)
        return {f"{square} {axis}".strip()}
    if word in vocabulary.ROLES:
        return {f"{scope} piece" if vocabulary.takes_scope(word, scope) else "mover"}
    if word in vocabulary.CASTLES or word in ("null_move", "open_target"):
        return {"whole move"}
    return {word} & {"promotion", "symbol", *vocabulary.ACTIONS}

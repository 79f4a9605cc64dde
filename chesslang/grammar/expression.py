"""The tree that holds a grammar's rules. Readers, writers and messages are all derived from it.

Rules may not be recursive, so each use of a rule is replaced by the rule itself, and a whole
dialect is a finite tree. Nodes compare by identity. `intern_node` makes equal nodes one object, so
that what `cache_on_node` has computed for one dialect also serves the next.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary


class _Node:
    def __reduce__(self) -> tuple[object, ...]:
        """Unpickle through `intern_node`, and leave the cached results behind."""
        values = [getattr(self, field.name) for field in fields(cast(Any, self))]
        return intern_node, (type(self), *values)


@dataclass(frozen=True, eq=False)
class Literal(_Node):
    """A text in quotes."""

    text: str
    any_case: bool = False


@dataclass(frozen=True, eq=False)
class Pattern(_Node):
    """A regex, with no groups."""

    regex: str


@dataclass(frozen=True, eq=False)
class StatementHole(_Node):
    """`MOVE` or `COMMAND` in a layout: the place that the dialect's statement fills."""


@dataclass(frozen=True, eq=False)
class Concatenation(_Node):
    """Parts that follow one another. With no parts, it matches the empty text."""

    parts: tuple["Expression", ...]


@dataclass(frozen=True, eq=False)
class Choice(_Node):
    """Alternatives, in the order in which they were written."""

    options: tuple["Expression", ...]


@dataclass(frozen=True, eq=False)
class Repeat(_Node):
    """An optional or repeated body. `max_count` is None if there is no limit."""

    body: "Expression"
    min_count: int
    max_count: int | None


@dataclass(frozen=True, eq=False)
class NamedRule(_Node):
    """A rule, or an alternative with an alias after `->`."""

    name: str
    body: "Expression"
    is_alias: bool = False


Expression = Literal | Pattern | StatementHole | Concatenation | Choice | Repeat | NamedRule

_AnyNode = TypeVar("_AnyNode", bound=Expression)
_Function = TypeVar("_Function", bound=Callable[..., Any])
_INTERNED: WeakValueDictionary[tuple[object, ...], Any] = WeakValueDictionary()


def intern_node(node_class: Callable[..., _AnyNode], *values: object) -> _AnyNode:
    """Return the one node of a class that has these values, making it if there is none."""
    key = (node_class, *values)
    node: _AnyNode = _INTERNED.get(key) or _INTERNED.setdefault(key, node_class(*values))
    return node


def cache_on_node(function: _Function) -> _Function:
    """Cache a function's results on its first argument, so that they are freed with that node."""

    @wraps(function)
    def cached(expression: Expression, *rest: object) -> object:
        results: dict[Any, Any] = vars(expression)
        key = (function, *rest)
        if key not in results:
            results[key] = function(expression, *rest)
        return results[key]

    return cast(_Function, cached)


def children(expression: Expression) -> tuple[Expression, ...]:
    if isinstance(expression, NamedRule | Repeat):
        return (expression.body,)
    if isinstance(expression, Concatenation):
        return expression.parts
    return expression.options if isinstance(expression, Choice) else ()


def with_children(expression: Expression, new: Iterable[Expression]) -> Expression:
    """Return a node like this one, with other children."""
    parts = tuple(new)
    match expression:
        case Concatenation() | Choice():
            return intern_node(type(expression), parts)
        case Repeat(_, min_count, max_count):
            return intern_node(Repeat, parts[0], min_count, max_count)
        case NamedRule(name, _, is_alias):
            return intern_node(NamedRule, name, parts[0], is_alias)
    return expression


def walk(expression: Expression, skipping: str = "") -> Iterator[Expression]:
    """Yield each distinct node once, in reading order. Rules named `skipping` are left out."""
    pending, seen = [expression], set()
    while pending:
        node = pending.pop()
        if node not in seen and not (isinstance(node, NamedRule) and node.name == skipping):
            seen.add(node)
            yield node
            pending.extend(reversed(children(node)))


@cache_on_node
def _rules_by_name(expression: Expression) -> dict[str, NamedRule]:
    rules = [node for node in walk(expression) if isinstance(node, NamedRule)]
    return {rule.name: rule for rule in reversed(rules)}


def find_rule(expression: Expression, name: str) -> NamedRule | None:
    """Return the first rule or alias of a name, in reading order."""
    return _rules_by_name(expression).get(name)


@cache_on_node
def rule_names(expression: Expression) -> frozenset[str]:
    """Return the names of all the rules and aliases in an expression."""
    return frozenset(_rules_by_name(expression))


def literals(expression: Expression) -> Iterator[str]:
    """Yield the text of every literal in reading order, as often as it is used."""
    if isinstance(expression, Literal):
        yield expression.text
    for child in children(expression):
        yield from literals(child)


def alternatives(expression: Expression) -> Iterator[tuple[tuple[str, ...], Expression]]:
    """Flatten nested choices. Each option comes after the names around it, outermost first."""
    match expression:
        case Choice(options):
            for option in options:
                yield from alternatives(option)
        case NamedRule(name, body):
            for inner_names, option in alternatives(body):
                yield (name, *inner_names), option
        case _:
            yield (), expression


def without_rule(expression: Expression, name: str) -> Expression | None:
    """Remove every way through an expression that passes a name. Return None if none is left."""
    if isinstance(expression, NamedRule) and expression.name == name:
        return None
    parts = [without_rule(child, name) for child in children(expression)]
    kept = tuple(filter(None, parts))
    match expression:
        case NamedRule(own_name, _, is_alias):
            return NamedRule(own_name, kept[0], is_alias) if kept else None
        case Choice():
            return Choice(kept) if kept else None
        case Concatenation():
            return Concatenation(kept) if len(kept) == len(parts) else None
        case Repeat(_, min_count, max_count) if kept:
            return Repeat(kept[0], min_count, max_count)
        case Repeat(_, min_count):
            return None if min_count else Concatenation(())
    return expression


@cache_on_node
def expanded_size(expression: Expression) -> int:
    """Count the nodes that there would be with every rule and counted repeat written out."""
    times = 1
    if isinstance(expression, Repeat):
        times = expression.max_count or expression.min_count or 1
    return 1 + times * sum(map(expanded_size, children(expression)))

"""A grammar's rules as one tree, from which readers, writers and messages are derived."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary


class _Part:
    def __reduce__(self) -> tuple[object, ...]:
        return intern_node, (
            type(self),
            *(getattr(self, one.name) for one in fields(cast(Any, self))),
        )


@dataclass(frozen=True, eq=False)
class Literal(_Part):
    text: str
    any_case: bool = False


@dataclass(frozen=True, eq=False)
class Pattern(_Part):
    regex: str


@dataclass(frozen=True, eq=False)
class StatementHole(_Part):
    """Where a layout takes the dialect's move or command."""


@dataclass(frozen=True, eq=False)
class Concatenation(_Part):
    parts: tuple["Expression", ...]


@dataclass(frozen=True, eq=False)
class Choice(_Part):
    options: tuple["Expression", ...]


@dataclass(frozen=True, eq=False)
class Repeat(_Part):
    body: "Expression"
    min_count: int
    max_count: int | None


@dataclass(frozen=True, eq=False)
class NamedRule(_Part):
    """A rule, or an alternative with an alias."""

    name: str
    body: "Expression"
    is_alias: bool = False


Expression = Literal | Pattern | StatementHole | Concatenation | Choice | Repeat | NamedRule

_Kind = TypeVar("_Kind", bound=Expression)
_Function = TypeVar("_Function", bound=Callable[..., Any])
_SHARED: WeakValueDictionary[tuple[object, ...], Any] = WeakValueDictionary()


def intern_node(kind: Callable[..., _Kind], *fields: object) -> _Kind:
    """Equal expressions are one object, so what is worked out for one dialect serves the next."""
    key = (kind, *fields)
    found: _Kind = _SHARED.get(key) or _SHARED.setdefault(key, kind(*fields))
    return found


def cache_on_node(function: _Function) -> _Function:
    """Remember a result on the expression that it is about, so that the two are freed together."""

    @wraps(function)
    def remembering(expression: Expression, *rest: object) -> object:
        known: dict[Any, Any] = vars(expression)
        key = (function, *rest)
        if key not in known:
            known[key] = function(expression, *rest)
        return known[key]

    return cast(_Function, remembering)


def children(expression: Expression) -> tuple[Expression, ...]:
    match expression:
        case Concatenation(parts):
            return parts
        case Choice(options):
            return options
        case Repeat(body) | NamedRule(_, body):
            return (body,)
    return ()


def with_children(expression: Expression, new: Iterable[Expression]) -> Expression:
    parts = tuple(new)
    match expression:
        case Concatenation() | Choice():
            return intern_node(type(expression), parts)
        case Repeat(_, least, most):
            return intern_node(Repeat, parts[0], least, most)
        case NamedRule(name, _, is_alias):
            return intern_node(NamedRule, name, parts[0], is_alias)
    return expression


def walk(expression: Expression, skipping: str = "") -> Iterator[Expression]:
    """Each distinct part once, in reading order, but nothing under the name `skipping`."""
    pending, seen = [expression], set()
    while pending:
        part = pending.pop()
        if part not in seen and not (isinstance(part, NamedRule) and part.name == skipping):
            seen.add(part)
            yield part
            pending.extend(reversed(children(part)))


@cache_on_node
def _rules(expression: Expression) -> dict[str, NamedRule]:
    found = [part for part in walk(expression) if isinstance(part, NamedRule)]
    return {rule.name: rule for rule in reversed(found)}


def find_rule(expression: Expression, name: str) -> NamedRule | None:
    return _rules(expression).get(name)


@cache_on_node
def rule_names(expression: Expression) -> frozenset[str]:
    return frozenset(_rules(expression))


def literals(expression: Expression) -> Iterator[str]:
    """The text of every literal in reading order, as often as it is written."""
    if isinstance(expression, Literal):
        yield expression.text
    for child in children(expression):
        yield from literals(child)


def alternatives(expression: Expression) -> Iterator[tuple[tuple[str, ...], Expression]]:
    """The options of nested choices, each with the names that it stands under."""
    match expression:
        case Choice(options):
            for option in options:
                yield from alternatives(option)
        case NamedRule(name, body):
            for inner, option in alternatives(body):
                yield (name, *inner), option
        case _:
            yield (), expression


def without_rule(expression: Expression, name: str) -> Expression | None:
    """The ways through an expression that do not pass a name."""
    parts = [without_rule(child, name) for child in children(expression)]
    kept = tuple(filter(None, parts))
    match expression:
        case NamedRule(word, _, is_alias):
            return NamedRule(word, kept[0], is_alias) if kept and word != name else None
        case Choice():
            return Choice(kept) if kept else None
        case Concatenation():
            return Concatenation(kept) if len(kept) == len(parts) else None
        case Repeat(_, least, most):
            return Repeat(kept[0], least, most) if kept else None if least else Concatenation(())
    return expression

"""A grammar's rules as one tree, from which readers, writers and messages are derived."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar


@dataclass(frozen=True, eq=False)
class Literal:
    text: str
    any_case: bool = False


@dataclass(frozen=True, eq=False)
class Pattern:
    regex: str


@dataclass(frozen=True, eq=False)
class Slot:
    """Where a layout takes the dialect's move or command."""


@dataclass(frozen=True, eq=False)
class Sequence:
    parts: tuple["Expression", ...]


@dataclass(frozen=True, eq=False)
class Choice:
    options: tuple["Expression", ...]


@dataclass(frozen=True, eq=False)
class Repeat:
    body: "Expression"
    least: int
    most: int | None


@dataclass(frozen=True, eq=False)
class Named:
    """A rule, or an alternative with an alias."""

    name: str
    body: "Expression"
    is_alias: bool = False


Expression = Literal | Pattern | Slot | Sequence | Choice | Repeat | Named

_Kind = TypeVar("_Kind", bound=Expression)
_SHARED: dict[tuple[object, ...], Any] = {}


def shared(kind: Callable[..., _Kind], *fields: object) -> _Kind:
    """Equal expressions are one object, so what is worked out for one dialect serves the next."""
    key = (kind, *fields)
    found: _Kind = _SHARED.get(key) or _SHARED.setdefault(key, kind(*fields))
    return found


def children(expression: Expression) -> tuple[Expression, ...]:
    match expression:
        case Sequence(parts):
            return parts
        case Choice(options):
            return options
        case Repeat(body) | Named(_, body):
            return (body,)
    return ()


def walk(expression: Expression, skipping: str = "") -> Iterator[Expression]:
    """Each distinct part once, in reading order, but nothing under the name `skipping`."""
    pending, seen = [expression], set()
    while pending:
        part = pending.pop()
        if part not in seen and not (isinstance(part, Named) and part.name == skipping):
            seen.add(part)
            yield part
            pending.extend(reversed(children(part)))


@cache
def _rules(expression: Expression) -> dict[str, Named]:
    found = [part for part in walk(expression) if isinstance(part, Named)]
    return {rule.name: rule for rule in reversed(found)}


def find(expression: Expression, name: str) -> Named | None:
    return _rules(expression).get(name)


def names(expression: Expression) -> frozenset[str]:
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
        case Named(name, body):
            for inner, option in alternatives(body):
                yield (name, *inner), option
        case _:
            yield (), expression

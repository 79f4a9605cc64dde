"""A grammar's rules as one tree, from which readers, writers and messages are derived."""

from collections.abc import Iterator
from dataclasses import dataclass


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


def find(expression: Expression, name: str) -> Named | None:
    return next((p for p in walk(expression) if isinstance(p, Named) and p.name == name), None)


def names(expression: Expression) -> frozenset[str]:
    return frozenset(part.name for part in walk(expression) if isinstance(part, Named))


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

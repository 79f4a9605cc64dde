"""Frozen dataclasses whose fields are computed when they are first read.

Most programs read few fields of few moves, and computing them all would take fifty times as long
as reading the game. So a lazy value starts with no fields, only a link to a *view* and its index
in that view. The view has a method for each field, which takes the index. A value that was made
by its constructor has all its fields, and no view.

Storing a field gives a value a dict, which costs more than making the value. So a value may also
have a *code*, by which a field is first looked for in a table that all values share.

The garbage collector does not follow the link to a view, so no view may lead back to its value.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any


class Lazy:
    """The base class of a lazy value."""

    def __init__(self) -> None:
        """Declare the fields. `link` sets them, without the cost of this call."""
        self._view: Any = None
        self._index: int = 0
        self._code: int = 0


class LazyField:
    """A descriptor that computes a field and stores it in the value, where it is found next.

    `by_code` holds the field's value for some codes.
    """

    def __init__(
        self, name: str, compute: Callable[[Any, int], object], by_code: list[Any]
    ) -> None:
        self._name: str = name
        self._compute: Callable[[Any, int], object] = compute
        self._by_code: list[Any] = by_code

    def __get__(self, value: Any, owner: object) -> object:
        if value is None:
            return self
        lazy: Lazy = value
        if 0 < lazy._code < len(self._by_code) and self._by_code[lazy._code] is not None:
            return self._by_code[lazy._code]
        result = value.__dict__[self._name] = self._compute(lazy._view, lazy._index)
        return result


def lazy_value(value_class: type[Lazy], view: object, index: int) -> Any:
    """Make a value that is the `index`th of a view."""
    value: Lazy = value_class.__new__(value_class)
    link(value, view, index)
    return value


def link(value: Lazy, view: object, index: int, code: int = 0) -> None:
    """Have a view compute the fields that a value lacks."""
    value._view, value._index, value._code = view, index, code


def lazy_values(value_class: type[Lazy], view: object, codes: list[int]) -> tuple[Any, ...]:
    """Make a value of a view for each code."""
    values: list[Any] = [None] * len(codes)
    index: int
    for index in range(len(codes)):
        value: Lazy = value_class.__new__(value_class)
        link(value, view, index, codes[index])
        values[index] = value
    return tuple(values)


def copy_with(value: Any, changes: dict[str, object]) -> Any:
    """Copy a value and change some fields, without computing or checking the others."""
    view = getattr(value, "_view", None)
    copy = lazy_value(type(value), view, 0 if view is None else value._index)
    copy.__dict__.update(value.__dict__ | changes)
    return copy

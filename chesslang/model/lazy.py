"""Frozen dataclasses whose fields are computed when they are first read.

Most programs read few fields of few moves, and computing them all would take fifty times as long
as reading the game. So a lazy value starts with no fields, only a link to a *view* and its index
in that view. The view has a method for each field, which takes the index. A value that was made
by its constructor has all its fields, and no view.

Storing a field gives a value a dict, which costs more than making the value. So one field, the
*key*, can be looked up in a table when the value is made, and is kept outside the dict.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any


class Lazy:
    """The base class of a lazy value."""

    def _link(self, view: Any, index: int, key: object = None) -> None:
        self._view: Any = view
        self._index: int = index
        self._key: object = key


class LazyField:
    """A descriptor that computes a field and stores it in the value, where it is found next."""

    def __init__(self, name: str, compute: Callable[[Any, int], object], is_key: bool) -> None:
        self._name: str = name
        self._is_key: bool = is_key
        self._compute: Callable[[Any, int], object] = compute

    def __get__(self, value: Any, owner: object) -> object:
        if value is None:
            return self
        lazy: Lazy = value
        if self._is_key and lazy._key is not None:
            return lazy._key
        result = value.__dict__[self._name] = self._compute(lazy._view, lazy._index)
        return result


def lazy_value(value_class: type[Lazy], view: object, index: int, key: object = None) -> Any:
    """Make a value that is the `index`th of a view."""
    value: Lazy = value_class.__new__(value_class)
    value._link(view, index, key)
    return value


def lazy_values(
    value_class: type[Lazy], view: object, codes: list[int], known_keys: list[str | None]
) -> tuple[Any, ...]:
    """Make a value of a view for each code. `known_keys` holds the keys of some codes."""
    values = []
    index: int
    for index in range(len(codes)):
        code: int = codes[index]
        key = known_keys[code] if code < len(known_keys) else None
        values.append(lazy_value(value_class, view, index, key))
    return tuple(values)


def copy_with(value: Any, changes: dict[str, object]) -> Any:
    """Copy a value and change some fields, without computing or checking the others."""
    view = getattr(value, "_view", None)
    copy = lazy_value(type(value), view, 0 if view is None else value._index)
    copy.__dict__.update(value.__dict__ | changes)
    return copy

"""Frozen dataclasses whose fields are computed when they are first read.

Most programs read few fields of few moves, and computing them all would take fifty times as long
as reading the game. So a lazy value starts with no fields, only a link to a *view* and its index
in that view. The view has a method for each field, which takes the index. A value that was made
by its constructor has all its fields, and no view.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields
from typing import Any, TypeVar

_Class = TypeVar("_Class", bound="type[Lazy]")
_LINK_FIELDS = ("_view", "_index")


class Lazy:
    """The base class of a lazy value."""

    def _link(self, view: Any, index: int) -> None:
        self._view: Any = view
        self._index: int = index


class LazyField:
    """A descriptor that computes a field and stores it in the value, where it is found next."""

    def __init__(self, name: str, compute: Callable[[Any, int], object]) -> None:
        self._name: str = name
        self._compute: Callable[[Any, int], object] = compute

    def __get__(self, value: Any, owner: object) -> object:
        if value is None:
            return self
        lazy: Lazy = value
        result = value.__dict__[self._name] = self._compute(lazy._view, lazy._index)
        return result


def computed_by(view_class: type) -> Callable[[_Class], _Class]:
    """Return a class decorator that makes lazy each field for which a view class has a method."""

    def decorate(value_class: Any) -> Any:
        for field in fields(value_class):
            if compute := getattr(view_class, field.name, None):
                setattr(value_class, field.name, LazyField(field.name, compute))
        refuse = value_class.__setattr__

        def set_attribute(value: object, name: str, new: object) -> None:
            # Only the uncompiled `_link` needs this, since the dataclass is frozen.
            (object.__setattr__ if name in _LINK_FIELDS else refuse)(value, name, new)

        value_class.__setattr__ = set_attribute
        return value_class

    return decorate


def lazy_value(value_class: Any, view: object, index: int) -> Any:
    """Make a value that is the `index`th of a view."""
    value: Lazy = Lazy.__new__(value_class)
    value._link(view, index)
    return value


def lazy_values(value_class: Any, view: object, count: int) -> tuple[Any, ...]:
    """Make the first `count` values of a view."""
    values = []
    index: int
    for index in range(count):
        values.append(lazy_value(value_class, view, index))
    return tuple(values)


def set_field(values: tuple[Any, ...], name: str, contents: list[Any]) -> None:
    """Give one field of each value its content, which is faster than computing it later."""
    index: int
    for index in range(len(values)):
        stored: dict[str, object] = values[index].__dict__
        stored[name] = contents[index]


def copy_with(value: Any, changes: dict[str, object]) -> Any:
    """Copy a value and change some fields, without computing or checking the others."""
    view = getattr(value, "_view", None)
    copy = lazy_value(type(value), view, 0 if view is None else value._index)
    copy.__dict__.update(value.__dict__ | changes)
    return copy

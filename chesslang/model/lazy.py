"""Frozen dataclasses whose fields are worked out when they are first asked for."""

from __future__ import annotations

from typing import Any


class Lazy:
    """A value that is the `_index`th of its `_source`, which has a method for each field."""

    def _link(self, source: Any, index: int) -> None:
        self._source: Any = source
        self._index: int = index


def lazy_values(kind: type[Lazy], source: Any, start: int, stop: int) -> list[Any]:
    """Values of a subclass of Lazy, made without any of their fields."""
    values = []
    index: int
    for index in range(start, stop):
        value: Lazy = kind.__new__(kind)
        value._link(source, index)
        values.append(value)
    return values

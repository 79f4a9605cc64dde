"""The hot part of writing a position: its rows."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from chesslang.rules.board import Board

_MEMO_SIZE: Final = 40_000


class RowWriter:
    """Remembers how each row is spelt, and the last placement, of which a move changes little."""

    def __init__(self, spell: Callable[[bytes], str], separator: str) -> None:
        self._spell: Final[Callable[[bytes], str]] = spell
        self._separator: Final[str] = separator
        self._rows: Final[dict[bytes, str]] = {}
        self._last: tuple[bytes, list[str]] = (bytes(64), [""] * 8)

    def placement(self, position: Board) -> str:
        cells: bytes = bytes(position.cells)
        before: bytes
        rows: list[str]
        start: int
        square: int
        before, rows = self._last
        rows = rows[:]
        for start in range(0, 64, 8):
            for square in range(start, start + 8):
                if cells[square] != before[square]:
                    rows[start >> 3] = self._row(cells[start : start + 8])
                    break
        self._last = (cells, rows)
        return self._separator.join(rows)

    def _row(self, cells: bytes) -> str:
        text: str | None = self._rows.get(cells)
        if text is None:
            if len(self._rows) > _MEMO_SIZE:
                self._rows.clear()
            text = self._rows[cells] = self._spell(cells)
        return text

"""The hot part of writing a position: its rows."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from chesslang.rules.board import Board
from chesslang.rules.geometry import EMPTY

_TRIAL_ROWS: Final = (b"K..k....", b"..KKk..k", b"........")


class RowWriter:
    """Most grammars spell a row piece by piece, each with the empty squares before it.

    Those few spellings are remembered, and so is the last placement, which a move changes little.
    """

    def __init__(self, spell: Callable[[bytes], str], separator: str) -> None:
        self._spell: Final[Callable[[bytes], str]] = spell
        self._separator: Final[str] = separator
        self._pieces: Final[list[str | None]] = [None] * (9 * 128)
        self._last: tuple[bytes, list[str]] = (bytes(64), [""] * 8)
        self._is_piecewise: bool = True
        for row in _TRIAL_ROWS:
            self._is_piecewise = self._is_piecewise and self._row(row, 0) == spell(row)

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
                    rows[start >> 3] = self._row(cells, start)
                    break
        self._last = (cells, rows)
        return self._separator.join(rows)

    def _row(self, cells: bytes, start: int) -> str:
        if not self._is_piecewise:
            return self._spell(cells[start : start + 8])
        text: str = ""
        first: int = start
        square: int
        for square in range(start, start + 8):
            cell: int = cells[square]
            if cell != EMPTY or square == start + 7:
                key = (square - first) * 128 + cell
                piece: str | None = self._pieces[key]
                if piece is None:
                    piece = self._pieces[key] = self._spell(cells[first : square + 1])
                text += piece
                first = square + 1
        return text

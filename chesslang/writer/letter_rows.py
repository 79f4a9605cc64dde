"""A fast writer for placements like FEN's, in which one letter is a piece or a run of squares.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from chesslang.rules.attacks import EMPTY, ROLE_OF
from chesslang.rules.board import Board

LONGEST_ROW: Final = 9  # With its separator.

_TRIAL_ROWS: Final = (b"K..k....", b"..KKk..k", b"........")


class LetterWriter:
    """Writes rows from a table. `letters` is indexed by a piece's cell or by a run's length."""

    def __init__(self, letters: bytes, separator: int) -> None:
        self._letters: Final[bytes] = letters
        self._separator: Final[int] = separator

    def placement(self, position: Board) -> str:
        text: bytearray = bytearray(8 * LONGEST_ROW)
        at: int = 0
        row: int
        for row in range(8):
            at = self.put_row(position, row, text, at)
        return text[: at - 1].decode("ascii")

    def put_row(self, position: Board, row: int, buffer: bytearray, at: int) -> int:
        """Write a row and a separator into a buffer that has room for them, and return the end."""
        cells: bytearray = position.cells
        letters: bytes = self._letters
        run: int = 0
        square: int
        for square in range(row * 8, row * 8 + 8):
            # A longer run overwrites its own letter. A branch here would often be mispredicted.
            cell: int = cells[square]
            is_empty: int = cell == EMPTY
            run = (run + 1) * is_empty
            at -= run > 1
            buffer[at] = letters[run + cell * (1 - is_empty)]
            at += 1
        buffer[at] = self._separator
        return at + 1


def letter_writer(format_row: Callable[[bytes], str], separator: str) -> LetterWriter | None:
    """Return a fast writer that does what `format_row` does, or None if there can be none."""
    parts = {run: bytes([EMPTY] * run) for run in range(1, 9)}
    parts |= {cell: bytes([cell]) for cell in range(128) if ROLE_OF[cell]}
    texts = [format_row(parts[code]) if code in parts else "?" for code in range(128)] + [separator]
    if any(len(text) != 1 or not text.isascii() for text in texts):
        return None
    writer = LetterWriter("".join(texts).encode(), ord(separator))
    is_same = (
        writer.placement(Board(row * 8)) == separator.join([format_row(row)] * 8)
        for row in _TRIAL_ROWS
    )
    return writer if all(is_same) else None

"""The hot part of writing a position: its rows, where a letter is a piece or a run of squares."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from chesslang.raw import RawBuffer, RawBytes
from chesslang.rules.attacks import EMPTY, ROLE_OF
from chesslang.rules.board import Board

LONGEST_ROW: Final = 9  # With its separator.

_TRIAL_ROWS: Final = (b"K..k....", b"..KKk..k", b"........")


class LetterWriter:
    """`letters` has one for each cell, and one for each length of a run."""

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
        """Write it and a separator into a buffer that has room for them, and return the end."""
        cells: RawBytes = position.cells
        letters: RawBytes = self._letters
        text: RawBuffer = buffer
        run: int = 0
        square: int
        for square in range(row * 8, row * 8 + 8):
            # With no branch, which the processor could not guess: a longer run replaces its letter.
            is_empty: int = cells[square] == EMPTY
            run = (run + 1) * is_empty
            at -= run > 1
            text[at] = letters[run + cells[square] * (1 - is_empty)]
            at += 1
        text[at] = self._separator
        return at + 1


def letter_writer(spell: Callable[[bytes], str], separator: str) -> LetterWriter | None:
    """None unless that gives what `spell` does."""
    parts = {run: bytes([EMPTY] * run) for run in range(1, 9)}
    parts |= {cell: bytes([cell]) for cell in range(128) if ROLE_OF[cell]}
    texts = [spell(parts[code]) if code in parts else "?" for code in range(128)] + [separator]
    if any(len(text) != 1 or not text.isascii() for text in texts):
        return None
    writer = LetterWriter("".join(texts).encode(), ord(separator))
    is_same = (
        writer.placement(Board(row * 8)) == separator.join([spell(row)] * 8) for row in _TRIAL_ROWS
    )
    return writer if all(is_same) else None

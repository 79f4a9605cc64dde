"""The hot part of writing a position: its rows, where a letter is a piece or a run of squares."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from chesslang.ir import RawBuffer, RawBytes
from chesslang.rules.board import Board
from chesslang.rules.geometry import EMPTY, ROLE_OF

LONGEST_PLACEMENT: Final = 72

_TRIAL_ROWS: Final = (b"K..k....", b"..KKk..k", b"........")


class LetterWriter:
    """`letters` has one for each cell, and one for each length of a run."""

    def __init__(self, letters: bytes, separator: int) -> None:
        self._letters: Final[bytes] = letters
        self._separator: Final[int] = separator

    def placement(self, position: Board) -> str:
        text: bytearray = bytearray(LONGEST_PLACEMENT)
        return text[: self.put(position, text, 0)].decode("ascii")

    def put(self, position: Board, buffer: bytearray, at: int) -> int:
        """Write into a buffer that has room for it, and return the end."""
        cells: RawBytes = position.cells
        letters: RawBytes = self._letters
        text: RawBuffer = buffer
        start: int
        square: int
        for start in range(0, 64, 8):
            run: int = 0
            for square in range(start, start + 8):
                # With no branch to guess: what is not due is written over by the next letter.
                cell: int = cells[square]
                is_piece: int = cell != EMPTY
                text[at] = letters[run]
                at += is_piece & (run > 0)
                text[at] = letters[cell]
                at += is_piece
                run = (run + 1) * (1 - is_piece)
            text[at] = letters[run]
            at += run > 0
            text[at] = self._separator
            at += 1
        return at - 1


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

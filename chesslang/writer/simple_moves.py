"""Writes the commonest moves from a flat table, without resolving their texts on the board.

A *simple* text is the notation's preferred text for a plain move (see `rules.board`), and says only
which kind of piece goes to which square, as `Nf3` does. It identifies its move unless a second such
piece attacks that square. A pawn's text is simple if it gives the pawn's file, as `e4` and `exd5`
do, and then no second pawn can fit it.

The texts lie side by side in one buffer. As strings they would be scattered through memory, and the
cache misses would take longer than all the rest of writing a move.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from typing import Final

from chesslang.interpreter.tree import NO_SUMMARY, Line, summarize
from chesslang.ir import ANYWHERE, MovePattern
from chesslang.raw import byte_mask, lowest_bit, put
from chesslang.rules.attacks import ATTACK_BIT, ATTACKERS, ROLE_OF
from chesslang.rules.board import FIRST_SPECIAL_MOVE, Board
from chesslang.rules.movegen import attacks_king
from chesslang.rules.pieces import BLACK, NO_ROLE, NO_SIDE, PAWN, WHITE
from chesslang.writer.move_formatter import MoveFormatter

NOT_SIMPLE: Final = -1

# A slot's first byte is the length of its text, which follows. The length is 0 until the slot is
# first used, and _NO_TEXT if its moves have no simple text.
_SLOT_SIZE: Final = 8
_NO_TEXT: Final = 255
# Pawns that capture towards the a-file and towards the h-file take the two unused role numbers.
_LEFT_CAPTURE: Final = 0
_RIGHT_CAPTURE: Final = 7


class SimpleMoves:
    """The simple texts of one notation."""

    def __init__(self, formatter: MoveFormatter) -> None:
        self.formatter: Final[MoveFormatter] = formatter
        self._names_captured: Final[bool] = formatter.generator.names_captured
        self._names_side: Final[bool] = formatter.generator.names_side
        self.texts: Final[bytearray] = bytearray(_SLOT_SIZE << 14)

    def find(self, line: Line, move: int, has_reply: bool) -> int:
        """Return where the text of a move starts in `texts`, or NOT_SIMPLE.

        The move must be legal at the end of the line. `has_reply` says that a legal move follows
        it, so that it is not mate.
        """
        position: Board = line.position
        if move >= FIRST_SPECIAL_MOVE or position.is_variant or position.is_invalid:
            return NOT_SIMPLE
        origin, target = move & 63, move >> 6 & 63
        role: int = ROLE_OF[position.cells[origin]]
        if role != PAWN and _has_rival(position, origin, target):
            return NOT_SIMPLE
        summary = summarize(role, ROLE_OF[position.cells[target]], attacks_king(position, move))
        slot: int = self._slot(summary, move, position.turn)
        if self.texts[slot] == 0:
            self._learn(slot, line, move)
        return self.find_by_summary(summary, move, position.turn, has_reply)

    def find_by_summary(self, summary: int, move: int, side: int, has_reply: bool) -> int:
        """Do as `find` does, with no board. This knows only the texts that `find` has stored."""
        may_be_mate: bool = summary >> 6 != 0 and not has_reply
        if summary == NO_SUMMARY or may_be_mate:
            return NOT_SIMPLE
        slot: int = self._slot(summary, move, side)
        return slot + 1 if 0 < self.texts[slot] < _NO_TEXT else NOT_SIMPLE

    def _slot(self, summary: int, move: int, side: int) -> int:
        """Return the offset of a move's slot. Moves that share a slot have the same best text."""
        role, captured, target = summary & 7, summary >> 3 & 7, move >> 6 & 63
        if role == PAWN and captured:  # The side is kept, since with the rest it gives the origin.
            role = _LEFT_CAPTURE if target & 7 < move & 7 else _RIGHT_CAPTURE
        elif not self._names_side:
            side = WHITE
        captured = captured if self._names_captured else min(captured, 1)
        gives_check: int = summary >> 6
        return (side << 13 | captured << 10 | gives_check << 9 | role << 6 | target) * _SLOT_SIZE

    def end_of(self, start: int) -> int:
        """Return where the text that `find` has found ends."""
        return start + self.texts[start - 1]

    def _learn(self, slot: int, line: Line, move: int) -> None:
        position: Board = line.position
        is_pawn_capture = position.moving_role(move) == PAWN and position.captured_role(move) > 0
        best = self.formatter.best_text(position, move, not is_pawn_capture)
        self.texts[slot] = _NO_TEXT
        fits: bool = 0 < len(best.text) < _SLOT_SIZE and best.text.isascii()
        if fits and best.pattern is not None and self._is_simple(best.pattern, position, move):
            self.texts[slot] = put(self.texts, slot + 1, best.text) - slot - 1

    def _is_simple(self, pattern: MovePattern, position: Board, move: int) -> bool:
        """Return whether a pattern fits all the moves that share this one's slot, and no others."""
        role, origin = position.moving_role(move), pattern.origin
        captured: int = position.captured_role(move) if self._names_captured else NO_ROLE
        return (
            pattern.role == role
            and pattern.plain_target == move >> 6 & 63
            and pattern.side in (NO_SIDE, position.turn if self._names_side else NO_SIDE)
            and pattern.captured in (NO_ROLE, captured)
            and origin.rows[WHITE] == origin.rows[BLACK] == ANYWHERE
            and origin.files == (1 << (move & 7) if role == PAWN else ANYWHERE)
        )


def _has_rival(position: Board, origin: int, target: int) -> bool:
    """Return whether another piece like the one on `origin` attacks `target`, pinned or not."""
    piece: int = position.cells[origin]
    candidates: int = byte_mask(position.cells, 0, piece, piece)
    while candidates:
        square: int = lowest_bit(candidates)
        is_aimed: bool = ATTACKERS[target * 64 + square] & ATTACK_BIT[piece] != 0
        if is_aimed and square != origin and position.is_path_clear(target, square):
            return True
        candidates &= candidates - 1
    return False

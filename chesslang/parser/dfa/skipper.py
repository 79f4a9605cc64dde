"""Passing over a game's moves without cutting them, for those who want only its tags and its text.

The scanner's table stops after each item, and steps back if it has looked too far. This table does
neither: a state holds the item in hand, and those that follow if it ends where it last could.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from chesslang.ir import ERROR, MOVE, MOVE_NUMBER
from chesslang.parser.tokens import NON_ASCII

GAP: Final = -1
NO_ITEM: Final = -2

# For a state of the scanner's table and a character: the next state, where 0 is the dead end, and
# the kind of item that can end before the character. That is FAULT if it needs a closer look.
Advance = Callable[[int, int], tuple[int, int]]
# A state of the scanner's table, the kind that it has last matched, and whether it starts a
# line in a way that the number 1 could.
_Item = tuple[int, int, bool]
# The items, and whether the line is still blank.
_State = tuple[tuple[_Item, ...], bool]

_ROW: Final = NON_ASCII + 1
_MOST_STATES: Final = 2_000
_LONGEST_ITEM: Final = 64  # The scanner is quicker through a long comment.

# A step is the offset of the next state's row, and these. One that is not yet known is 0.
_AFTER_MOVE: Final = 1
_AT_START: Final = 2
_STOP: Final = 4


class MovetextSkipper:
    """A run is of moves, numbers, comments and glyphs, but for a number that could start a game."""

    def __init__(self, advance: Advance) -> None:
        self._advance: Final[Advance] = advance
        self._states: Final[list[_State]] = [((), False), (((1, NO_ITEM, True),), True)]
        self._numbers: Final[dict[_State, int]] = {}
        self._steps: Final[memoryview] = memoryview(bytearray(4 * _ROW * _MOST_STATES)).cast("i")
        self.reached: int = 0  # How far the last run was looked at.

    def end(self, codes: bytes, position: int, end: int) -> int:
        """Where the run from here ends: at the start of an item, with a move still to come."""
        row: int = _ROW
        start: int = position
        found: int = position
        while position < end and position - start < _LONGEST_ITEM:
            point: int = codes[position]
            step: int = self._steps[row + point]
            if step < _ROW:
                if step == 0:
                    step = self._steps[row + point] = self._worked_out(row // _ROW, point)
                if step < _ROW:
                    found = start if step & _AFTER_MOVE else found
                    break
            elif step == row:
                position = self._past_loop(codes, row, position, min(end, start + _LONGEST_ITEM))
                continue
            found = start if step & _AFTER_MOVE else found
            start = position if step & _AT_START else start
            row = step & -_ROW
            position += 1
        self.reached = position
        return found

    def _past_loop(self, codes: bytes, row: int, position: int, end: int) -> int:
        """Here no step waits for the one before, so the processor takes several at once."""
        while position < end:
            point: int = codes[position]
            if self._steps[row + point] != row:
                break
            position += 1
        return position

    def _worked_out(self, number: int, point: int) -> int:
        if point == NON_ASCII:
            return _STOP
        before, is_blank = self._states[number]
        items: list[_Item] = []
        flags: int = 0
        is_new: bool = False
        for state, kind, may_be_first in before:
            state, ended = self._advance(state, point) if state else (0, NO_ITEM)
            items.append((state, kind if ended == NO_ITEM else ended, may_be_first))
            if ended != NO_ITEM:
                state, empty = self._advance(1, point)
                is_suspect = is_blank and chr(point) not in "23456789"
                items.append(
                    (state, NO_ITEM, is_suspect) if empty == NO_ITEM else (0, ERROR, False)
                )
                is_new = True
                break
        while items[0][0] == 0:
            _, kind, may_be_first = items.pop(0)
            if kind in (NO_ITEM, ERROR) or (kind == MOVE_NUMBER and may_be_first):
                return flags | _STOP
            flags |= _AFTER_MOVE if kind == MOVE else 0
        flags |= _AT_START if is_new and len(items) == 1 else 0
        after = (tuple(items), point == ord("\n") or (is_blank and chr(point).isspace()))
        if after not in self._numbers:
            if len(self._states) == _MOST_STATES:
                return _STOP
            self._numbers[after] = len(self._states)
            self._states.append(after)
        known: int = self._numbers[after]
        return known * _ROW | flags

"""A regex as a table of states. Compiled, it is several times faster than `re` on short items."""

from __future__ import annotations

from threading import Lock
from typing import TYPE_CHECKING, Final

from chesslang.reading.threads import (
    DOUBTFUL_MATCH,
    END_OF_TEXT,
    MATCH,
    NO_MATCH,
    Thread,
    advance,
    first_thread,
)

if TYPE_CHECKING:
    from mypy_extensions import i64

    Key = tuple[i64, i64, i64]

UNDECIDED: Final[i64] = -1
_STAND_IN: Final = 63  # What `narrowed` puts for a character that does not fit in a byte.

_ROW: Final = 256
_UNKNOWN: Final = 3
_MOST_STATES: Final = 1_000
_MOST_STEPS: Final = 100_000
_LONGEST_MATCH: Final = 200
_KEY_BYTES: Final = 21
_SIX_BYTES: Final = 0xFFFF_FFFF_FFFF


def narrowed(text: str) -> bytes:
    """A byte for each character, since compiled code reads bytes much faster than a string."""
    return text.encode("latin-1", "replace")


def is_told_by_key(spelling: str) -> bool:
    """Whether no other text of the same length has the same key."""
    return len(spelling) <= _KEY_BYTES and spelling.isascii() and chr(_STAND_IN) not in spelling


def whole_matches(regex: str) -> bytes:
    """For each byte, whether it is a whole match whatever follows it."""
    start, finished = (first_thread(regex),), ((), False)
    return bytes(
        [byte != _STAND_IN and advance(start, byte)[0][:1] == (finished,) for byte in range(_ROW)]
    )


class Automaton:
    """The table is filled as the input needs it.

    A state is the offset of its row, and row 0 is the dead end. A step is the next state, plus
    the kind of match that ends before the character.
    """

    def __init__(self, regex: str) -> None:
        self._threads: Final[list[tuple[Thread, ...]]] = []
        self._states: Final[dict[tuple[Thread, ...], int]] = {}
        self._steps: Final[list[i64]] = []
        self._quick_steps = b""  # The next row, for steps that only go on; else 0.
        self._learnt: Final[dict[int, int]] = {}
        self._lock: Final = Lock()
        self.key: Key = (0, 0, 0)  # The last bytes of the last match, dealt out in turn.
        self._state(())
        self._start: Final[i64] = self._state((first_thread(regex),))

    def match_end(self, text: str, narrow: bytes, start: i64, end: i64) -> i64:
        """Where the match at `start` ends. UNDECIDED, which includes no match, means "ask re"."""
        state, quick_steps = self._start, self._quick_steps
        found: i64 = UNDECIDED
        first: i64 = 0
        second: i64 = 0
        third: i64 = 0
        stop = end if end < start + _LONGEST_MATCH else start + _LONGEST_MATCH
        for position in range(start, stop):
            byte: i64 = narrow[position]
            row: i64 = quick_steps[state + byte]
            if row:
                state = row * _ROW
            else:
                step = self._steps[state + byte]
                if step == _UNKNOWN:
                    step = self._step(state, ord(text[position]))
                    quick_steps = self._quick_steps
                if step & 3:
                    found = position if step & MATCH else UNDECIDED
                    self.key = (first, second, third)
                if step < _ROW:
                    return found
                state = step & ~3
            first, second, third = second, third, (first & _SIX_BYTES) * 256 + byte
        if stop < end:
            return UNDECIDED
        step = self._step(state, END_OF_TEXT)
        if step & 3:
            found = end if step & MATCH else UNDECIDED
            self.key = (first, second, third)
        return found

    def reach(self, text: str) -> int:
        """How many characters at the start of a text could begin a match."""
        state: int = self._start
        for position, character in enumerate(text):
            state = self._step(state, ord(character)) & ~3
            if state == 0:
                return position
        return len(text)

    def _step(self, state: int, point: int) -> int:
        key = state * 0x200000 + point
        step = self._learnt.get(key)
        if step is not None:
            return step
        if len(self._threads) > _MOST_STATES or len(self._learnt) > _MOST_STEPS:
            return DOUBTFUL_MATCH
        threads, outcome = advance(self._threads[state // _ROW], point)
        with self._lock:
            step = self._learnt[key] = self._state(threads) + outcome
            if 0 <= point < _ROW and point != _STAND_IN:
                cell, quick = state + point, self._quick_steps
                self._steps[cell] = step
                if outcome == NO_MATCH and step < _ROW * 256:
                    self._quick_steps = quick[:cell] + bytes([step // _ROW]) + quick[cell + 1 :]
        return step

    def _state(self, threads: tuple[Thread, ...]) -> int:
        if threads not in self._states:
            self._states[threads] = len(self._steps)
            self._threads.append(threads)
            self._steps.extend([_UNKNOWN] * _ROW)
            self._quick_steps += bytes(_ROW)
        return self._states[threads]

"""The scanner's regexes as a table of states. Compiled, it is many times faster than `re`."""

from __future__ import annotations

from typing import Any, Final

from chesslang.parser.dfa.nfa import (
    END_OF_TEXT,
    NO_MATCH,
    UNDECIDED,
    Lookaround,
    Program,
    Thread,
    advance,
)
from chesslang.parser.tokens import NON_ASCII, ascii_codes
from chesslang.raw import RawBytes, find_code

_ROW: Final = NON_ASCII + 1
_MOST_STEPS: Final = 100_000
_LONG_RUN: Final = 24
_MOST_EXITS: Final = 3
_LONGEST_JUMP: Final = 1_000

# A step is a number: the next state, where 0 is the dead end; the ends of fields that lie before
# the character; and the marks and the outcome of any match that does. One that is not yet known,
# or depends on a question, is 0 in the table.
_STATE_BITS: Final = 0x3FF
_RECORDED: Final = 10
_MARKS: Final = 14
_OUTCOME: Final = 20  # It is held as 3 more than it is, so that every step is above 0.
_GOES_ON: Final = (NO_MATCH + 3) << _OUTCOME
_GIVE_UP: Final = (UNDECIDED + 3) << _OUTCOME
_MOST_REGEXES: Final = 2_000


class LazyDfa:
    """The table is filled as the input needs it."""

    def __init__(self, regexes: list[str]) -> None:
        self._program: Final[Program] = Program(regexes[:_MOST_REGEXES])
        self._threads: Final[list[tuple[Thread, ...]]] = [(), self._program.start]
        self._states: Final[dict[tuple[Thread, ...], int]] = {(): 0, self._program.start: 1}
        self._steps: Final[memoryview] = memoryview(bytearray(4 * _ROW * _STATE_BITS)).cast("i")
        # A step, or else a question with what follows from "no" and from "yes".
        self._learnt: Final[dict[tuple[int, int], Any]] = {}
        self._likenesses: Final[dict[object, int]] = {}
        self._like: Final[dict[int, int]] = {}  # By character, the first one that acts the same.
        self._exits: Final[list[str | None]] = [None] * _STATE_BITS
        self.text: str = ""
        self.codes: bytes = b""
        self.is_ascii: bool = True
        # Of the last match: which regex it was, its marks, and the spans of its two fields.
        self.outcome: int = NO_MATCH
        self.marks: int = 0
        self.name_start: int = 0
        self.name_end: int = 0
        self.value_start: int = 0
        self.value_end: int = 0

    def set_text(self, text: str) -> None:
        """The text to match in."""
        if text is not self.text:
            self.text, self.codes, self.is_ascii = text, ascii_codes(text), text.isascii()

    def match_end(self, start: int, end: int, state: int = 1) -> int:
        """Where the match at `start` ends, if `outcome` is not negative."""
        codes: RawBytes = self.codes
        found: int = start
        position: int = start
        self.outcome = NO_MATCH
        while True:
            code: int = codes[position] if position < end else NON_ASCII
            step: int = self._steps[state * _ROW + code]
            if step == 0:
                step = self._step(state, self.text, position, end)
            if step == _GOES_ON + state:
                position = self._past_loop(state, position + 1, end)
                continue
            if step >> _RECORDED != _GOES_ON >> _RECORDED:
                if step >> _RECORDED & 15:
                    self._record(step >> _RECORDED, position)
                    self.marks = 0  # An earlier match has lost its fields.
                if step >> _OUTCOME != _GOES_ON >> _OUTCOME:
                    found, self.outcome = position, (step >> _OUTCOME) - 3
                    self.marks = step >> _MARKS & 63
            state = step & _STATE_BITS
            if state == 0:
                return found
            position += 1

    def viable_prefix_length(self, text: str) -> int:
        """How many characters at the start of a text could begin a match."""
        state: int = 1
        for position in range(len(text)):
            state = self._step(state, text, position, len(text)) & _STATE_BITS
            if state == 0:
                return position
        return len(text)

    def state_after(self, text: str) -> int:
        """For a match that begins with a text. It is 0 if that depends on the surroundings."""
        state: int = 1
        for character in text:
            state = self.peek(state, ord(character))[0]
        return state

    def peek(self, state: int, point: int) -> tuple[int, int, int]:
        """The next state, with the outcome and marks of any match before the character."""
        known: Any = self._known(state, point)
        step: int = known if isinstance(known, int) else _GIVE_UP
        return step & _STATE_BITS, (step >> _OUTCOME) - 3, step >> _MARKS & 63

    def _record(self, ends: int, position: int) -> None:
        if ends & 1:
            self.name_start = position
        if ends & 2:
            self.name_end = position
        if ends & 4:
            self.value_start = position
        if ends & 8:
            self.value_end = position

    def _past_loop(self, state: int, position: int, end: int) -> int:
        """Pass the characters that leave a state as it is."""
        codes: RawBytes = self.codes
        stop: int = min(end, position + _LONG_RUN) if self.is_ascii else end
        while position < stop:
            code: int = codes[position]
            if self._steps[state * _ROW + code] != _GOES_ON + state:
                return position
            position += 1
        return self._jump(state, position, end) if self.is_ascii else position

    def _jump(self, state: int, position: int, end: int) -> int:
        """A state that loops on all but a few characters goes straight to the next of them."""
        exits: str | None = self._exits[state]
        if exits is None:
            exits = ""
            for point in range(_ROW):
                exits += "" if self._known(state, point) == _GOES_ON + state else chr(point)
            self._exits[state] = exits
        if len(exits) > _MOST_EXITS:
            return position
        stop: int = min(end, position + _LONGEST_JUMP)
        for character in exits:
            stop = find_code(self.codes, ord(character), position, stop)
        return stop

    def _step(self, state: int, text: str, position: int, end: int) -> int:
        known: Any = self._known(state, ord(text[position]) if position < end else END_OF_TEXT)
        while isinstance(known, tuple):
            known = known[1] if known[0](text, position, end) is None else known[2]
        step: int = known
        return step

    def _known(self, state: int, point: int) -> Any:
        if len(self._like) + len(self._learnt) > _MOST_STEPS:
            return _GIVE_UP
        if point not in self._like:
            self._like[point] = self._likenesses.setdefault(self._program.signature(point), point)
        key = (state, self._like[point])
        known = self._learnt.get(key)
        if known is None:
            known = self._learnt[key] = self._worked_out(state, point, {})
        if 0 <= point < NON_ASCII and isinstance(known, int):
            self._steps[state * _ROW + point] = known
        return known

    def _worked_out(self, state: int, point: int, answers: dict[Lookaround, bool]) -> Any:
        found = advance(self._threads[state], point, answers if len(answers) < 4 else None)
        if found.question is not None:
            no = self._worked_out(state, point, answers | {found.question: False})
            yes = self._worked_out(state, point, answers | {found.question: True})
            return found.question.regex.match, no, yes
        if found.threads not in self._states:
            if len(self._threads) == _STATE_BITS:
                return _GIVE_UP
            self._states[found.threads] = len(self._threads)
            self._threads.append(found.threads)
        fields = found.recorded << _RECORDED | found.marks << _MARKS
        return self._states[found.threads] | fields | (found.outcome + 3) << _OUTCOME

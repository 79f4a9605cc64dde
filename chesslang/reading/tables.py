"""The scanner's regexes as a table of states. Compiled, it is many times faster than `re`."""

from __future__ import annotations

from collections.abc import Callable
from threading import Lock
from typing import Any, Final

from chesslang.ir import OPERATION, Instruction, new_comment, new_tag
from chesslang.limits import MAX_TOKEN_CHARACTERS
from chesslang.reading.batch import Batch
from chesslang.reading.regex_steps import (
    END_OF_TEXT,
    NO_MATCH,
    UNDECIDED,
    Program,
    Question,
    Thread,
    advance,
)

_ROW: Final = 128
_QUICK_STATES: Final = 256
_MOST_STATES: Final = 1_000
_MOST_STEPS: Final = 100_000
_SLOTS: Final = 32_749
_KEY_CHARACTERS: Final = 8
_LONG_RUN: Final = 24
_MOST_EXITS: Final = 3
_LONGEST_JUMP: Final = 1_000

# The marks of a match that has passed just the second field, or both.
_COMMENT_FIELDS: Final = 0b1100
_TAG_FIELDS: Final = 0b1111


class Step:
    """What one character does in one state. State 0 is the dead end."""

    def __init__(self, state: int, outcome: int, marks: int, recorded: int) -> None:
        self.state: Final[int] = state
        self.outcome: Final[int] = outcome
        self.marks: Final[int] = marks
        self.recorded: Final[int] = recorded
        # If set, whether it matches here chooses between the two branches.
        self.question: Callable[[str, int, int], object] | None = None
        self.branches: list[Step] = []


class Automaton:
    """The table is filled as the input needs it."""

    def __init__(self, regexes: list[str]) -> None:
        self._program: Final[Program] = Program(regexes)
        self._threads: Final[list[tuple[Thread, ...]]] = []
        self._states: Final[dict[tuple[Thread, ...], int]] = {}
        self._steps: Final[list[Step | None]] = []
        self._quick: Final[bytearray] = bytearray()  # The next state, for steps that only go on.
        self._learnt: Final[dict[tuple[int, int], Step]] = {}
        self._likenesses: Final[dict[object, int]] = {}
        self._like: Final[dict[int, int]] = {}  # By character, the first one that acts the same.
        self._exits: Final[list[str | None]] = []
        # Of the last match: which regex it was, its marks, and the spans of its two fields.
        self.outcome: int = NO_MATCH
        self.marks: int = 0
        self.name_start: int = 0
        self.name_end: int = 0
        self.value_start: int = 0
        self.value_end: int = 0
        self._state(())
        self._state(self._program.start)

    def match_end(self, text: str, start: int, end: int, is_ascii: bool) -> int:
        """Where the match at `start` ends, if `outcome` is not negative."""
        quick = self._quick
        step: Step | None
        state: int = 1
        found: int = start
        position: int = start
        run: int = 0
        self.outcome = NO_MATCH
        while True:
            point: int = ord(text[position]) if position < end else END_OF_TEXT
            step = None
            if 0 <= point < _ROW:
                following: int = quick[state * _ROW + point]
                if following:
                    position += 1
                    run = run + 1 if following == state else 0
                    state = following
                    if run == _LONG_RUN and is_ascii:
                        position, run = self._jump(state, text, position, end), 0
                    continue
                step = self._steps[state * _ROW + point]
            if step is None:
                step = self._step(state, point)
            while step.question is not None:
                step = step.branches[step.question(text, position, end) is not None]
            if step.recorded:
                self._record(step.recorded, position)
                self.marks = 0  # An earlier match has lost its fields.
            if step.outcome != NO_MATCH:
                found, self.outcome, self.marks = position, step.outcome, step.marks
            if step.state == 0:
                return found
            state = step.state
            position += 1

    def reach(self, text: str) -> int:
        """How many characters at the start of a text could begin a match."""
        state: int = 1
        for position, character in enumerate(text):
            step: Step = self._step(state, ord(character))
            while step.question is not None:
                step = step.branches[step.question(text, position, len(text)) is not None]
            state = step.state
            if state == 0:
                return position
        return len(text)

    def _record(self, ends: int, position: int) -> None:
        if ends & 1:
            self.name_start = position
        if ends & 2:
            self.name_end = position
        if ends & 4:
            self.value_start = position
        if ends & 8:
            self.value_end = position

    def _jump(self, state: int, text: str, position: int, end: int) -> int:
        """A state that loops on all but a few characters goes straight to the next of them."""
        exits: str | None = self._exits[state]
        if exits is None:
            exits = ""
            for point in range(_ROW):
                self._step(state, point)
                exits += "" if self._quick[state * _ROW + point] == state else chr(point)
            self._exits[state] = exits
        if len(exits) > _MOST_EXITS:
            return position
        stop: int = min(end, position + _LONGEST_JUMP)
        for character in exits:
            found: int = text.find(character, position, stop)
            if found >= 0:
                stop = found
        return stop

    def _step(self, state: int, point: int) -> Step:
        if len(self._threads) > _MOST_STATES or len(self._like) + len(self._learnt) > _MOST_STEPS:
            return Step(0, UNDECIDED, 0, 0)
        if point not in self._like:
            self._like[point] = self._likenesses.setdefault(self._program.signature(point), point)
        key = (state, self._like[point])
        step: Step | None = self._learnt.get(key)
        if step is None:
            step = self._learnt[key] = self._worked_out(state, point, {})
        if 0 <= point < _ROW:
            self._steps[state * _ROW + point] = step
            if step.outcome == NO_MATCH and not step.recorded and step.state < _QUICK_STATES:
                self._quick[state * _ROW + point] = step.state
        return step

    def _worked_out(self, state: int, point: int, answers: dict[Question, bool]) -> Step:
        found = advance(self._threads[state], point, answers if len(answers) < 4 else None)
        step = Step(self._state(found.threads), found.outcome, found.marks, found.recorded)
        if found.question is not None:
            step.question = found.question.regex.match
            for holds in (False, True):
                told = answers | {found.question: holds}
                step.branches.append(self._worked_out(state, point, told))
        return step

    def _state(self, threads: tuple[Thread, ...]) -> int:
        if threads not in self._states:
            self._states[threads] = len(self._threads)
            self._threads.append(threads)
            self._steps.extend([None] * _ROW)
            self._quick.extend(bytes(_ROW))
            self._exits.append(None)
        return self._states[threads]


class Recent:
    def __init__(self, key: int, kind: int, instruction: Instruction) -> None:
        self.key: Final[int] = key
        self.kind: Final[int] = kind
        self.instruction: Final[Instruction] = instruction


class TableCutter:
    """Finds what the regex of `items` does. The table's first regex is the gap."""

    def __init__(self, items: Any) -> None:
        self._items: Final[Any] = items
        self._table: Final[Automaton] = Automaton(items.table_regexes())
        self._kinds: Final[list[Any]] = [None, *items.kinds]
        self._comment_rules: Final[list[object]] = [None] + [k.comment_rule for k in items.kinds]
        self._plain_tags: Final[dict[str, str]] = items.plain_tags
        self._escape: Final[str] = items.tag_escape
        self._is_gap: Final[bytearray] = bytearray(items.lone_gaps(_ROW))
        self._recent: Final[list[Recent]] = [Recent(0, 0, Instruction(0))] * _SLOTS
        self._lock: Final[Any] = Lock()  # Threads share all of this.

    def cut(self, batch: Batch, position: int, end: int) -> int:
        """Add items up to unreadable text, or through an irregular item; return how far that is."""
        with self._lock:
            return self._fill(batch, position, end)

    def _fill(self, batch: Batch, position: int, end: int) -> int:
        text, table, is_gap = batch.text, self._table, self._is_gap
        is_ascii: bool = text.isascii()
        instruction: Instruction | None
        stop: int
        while position < end:
            point: int = ord(text[position])
            if point < _ROW and is_gap[point]:
                position += 1
                continue
            stop = table.match_end(text, position, end, is_ascii)
            if table.outcome < 0 or stop == position:
                instruction, stop = self._items.at(text, position, end)
                if stop == position:
                    break
            elif table.outcome == 0:
                instruction = None
            else:
                instruction = self._instruction(text, position, stop, end)
            if instruction is not None:
                batch.add(instruction, position, stop)
                if instruction.kind >= OPERATION:
                    return stop
            position = stop
        return position

    def _instruction(self, text: str, start: int, stop: int, end: int) -> Instruction:
        table = self._table
        kind, first, last = table.outcome, table.value_start, table.value_end
        if table.marks == _COMMENT_FIELDS and start < first and last < stop:
            # One that holds its own opening mark, or has no closing one, gets a closer look.
            is_plain = text.find(text[start], first, last) < 0
            if is_plain and stop - start <= MAX_TOKEN_CHARACTERS:
                while first < last and text[first].isspace():
                    first += 1
                while first < last and text[last - 1].isspace():
                    last -= 1
                return new_comment(text[first:last], self._comment_rules[kind])
        elif table.marks == _TAG_FIELDS and stop - start <= MAX_TOKEN_CHARACTERS:
            name: str | None = self._plain_tags.get(text[table.name_start : table.name_end])
            if name is not None and text.find(self._escape, first, last) < 0:
                return new_tag(name, text[first:last], first - start, last - start)
        # A short spelling in ASCII fits in a number, which is quicker to look up than a string.
        key: int = 0
        index: int
        if stop - start <= _KEY_CHARACTERS:
            key = 1
            for index in range(start, stop):
                point: int = ord(text[index])
                key = key * _ROW + point if point < _ROW else 0
                if key == 0:
                    break
        recent: Recent = self._recent[key % _SLOTS]
        if recent.key == key and recent.kind == kind:
            return recent.instruction
        instruction: Instruction = self._kinds[kind].lower(text, start, stop, end)
        if key:
            self._recent[key % _SLOTS] = Recent(key, kind, instruction)
        return instruction

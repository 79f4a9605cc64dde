"""The scanner's regexes as a table of states. Compiled, it is many times faster than `re`."""

from __future__ import annotations

from array import array
from threading import Lock
from typing import Any, Final

from chesslang.ir import (
    COMMENT,
    FAULT,
    MOVE,
    NUMBER,
    OPERATION,
    Comment,
    Instruction,
    MovePattern,
    Number,
    RawBytes,
    Tag,
    new_comment,
    new_tag,
)
from chesslang.limits import MAX_TOKEN_CHARACTERS
from chesslang.reading.batch import (
    BOUNDARIES,
    EVERYTHING,
    OTHER,
    OUTLINE,
    Batch,
    before_space,
    codes_of,
    past_space,
)
from chesslang.reading.regex_steps import (
    END_OF_TEXT,
    NO_MATCH,
    UNDECIDED,
    Program,
    Question,
    Thread,
    advance,
)
from chesslang.reading.runs import GAP, NO_ITEM, Runs

_ROW: Final = 128
_MOST_STEPS: Final = 100_000
_SLOTS: Final = 16_381
_MOST_HEADINGS: Final = 1_000
_KEY_CHARACTERS: Final = 7
_LONG_RUN: Final = 24
_SCRATCH: Final = 4_096
_MOST_EXITS: Final = 3
_LONGEST_JUMP: Final = 1_000

# The marks of a match that has passed just the second field, or both.
_COMMENT_FIELDS: Final = 0b1100
_TAG_FIELDS: Final = 0b1111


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


class Automaton:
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

    def take_up(self, text: str) -> None:
        """The text to match in."""
        if text is not self.text:
            self.text, self.codes, self.is_ascii = text, codes_of(text), text.isascii()

    def match_end(self, start: int, end: int, state: int = 1) -> int:
        """Where the match at `start` ends, if `outcome` is not negative."""
        codes: RawBytes = self.codes
        found: int = start
        position: int = start
        self.outcome = NO_MATCH
        while True:
            code: int = codes[position] if position < end else OTHER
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

    def reach(self, text: str) -> int:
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
            found: int = self.text.find(character, position, stop)
            if found >= 0:
                stop = found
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
        if 0 <= point < OTHER and isinstance(known, int):
            self._steps[state * _ROW + point] = known
        return known

    def _worked_out(self, state: int, point: int, answers: dict[Question, bool]) -> Any:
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


class Heading:
    """What stands before the value of an ordinary tag. Files keep their tags in one order."""

    def __init__(self, text: str, state: int, kind: int, blank: Tag) -> None:
        self.codes: Final[bytes] = text.encode("utf-8", "surrogatepass")
        self.first: Final[int] = (
            self.codes[0] if state and 0 < max(self.codes, default=0) < OTHER else -1
        )
        self.state: Final[int] = state
        self.kind: Final[int] = kind
        self.blank: Final[Tag] = blank
        self.next: Heading = self


class TableCutter:
    """Finds what the regex of `items` does. The table's first regex is the gap."""

    def __init__(self, items: Any) -> None:
        self._items: Final[Any] = items
        self._table: Final[Automaton] = Automaton(items.table_regexes())
        self._kinds: Final[list[Any]] = [None, *items.kinds]
        self._comment_rules: Final[list[object]] = [None] + [k.body for k in items.kinds]
        self._known_spellings: Final[list[Any]] = [None] + [kind.known for kind in items.kinds]
        self._plain_tags: Final[dict[str, str]] = items.plain_tags
        self._escape: Final[int] = ord(items.tag_escape[0])
        self._is_gap: Final[bytearray] = bytearray([*items.lone_gaps(OTHER), False])
        # Recent spellings. A slot has two numbers as its key, side by side for the cache's sake.
        self._recent: Final[list[Instruction]] = [Instruction(0)] * _SLOTS
        self._keys: Final[memoryview] = memoryview(bytearray(8 * _SLOTS)).cast("i")
        self._headings: Final[dict[tuple[str, int, int], Heading]] = {}
        self._last_heading: Heading = Heading("", 0, 0, Tag("", "", 0, 0))
        # Offsets are gathered here, where compiled code stores them without making objects.
        self._scratch: Final[Any] = (array("i", [0] * _SCRATCH), array("i", [0] * _SCRATCH))
        self._starts: Final[memoryview] = memoryview(self._scratch[0])
        self._ends: Final[memoryview] = memoryview(self._scratch[1])
        self._blank: Comment = Comment("")
        self._blank_move: Final[Instruction] = MovePattern()
        self._move_kind: Final[int] = [False, *[k.is_statement for k in items.kinds], True].index(
            True
        )
        self._runs: Final[Runs] = Runs(self._in_a_run)
        self._lock: Final[Any] = Lock()  # Threads share all of this.

    def cut(self, batch: Batch, position: int, end: int, detail: int) -> int:
        """Add items up to unreadable text, or through an irregular item; return how far that is."""
        with self._lock:
            self._table.take_up(batch.text)
            while True:
                before: int = len(batch.instructions)
                position = self._fill(batch, position, min(end, len(batch.text)), detail)
                count: int = len(batch.instructions) - before
                batch.starts.extend(self._scratch[0][:count])
                batch.ends.extend(self._scratch[1][:count])
                if count < _SCRATCH or batch.instructions[before + count - 1].kind >= OPERATION:
                    return position

    def _fill(self, batch: Batch, position: int, end: int, detail: int) -> int:
        text, instructions, table = batch.text, batch.instructions, self._table
        codes: RawBytes = table.codes
        is_gap: RawBytes = self._is_gap
        instruction: Instruction | None
        stop: int
        count: int = 0
        moves: int = 0  # Since anything that could start a game.
        looked_at: int = 0
        while position < end and count < _SCRATCH:
            code: int = codes[position]
            if is_gap[code]:
                position += 1
                continue
            # The divider must see two moves of a game to know that it has left move one.
            if moves > 1 and position >= looked_at:
                stop, looked_at = self._runs.end(table.codes, position, end), self._runs.reached
                if stop > position:
                    instructions.append(self._blank_move)
                    self._starts[count], self._ends[count] = position, stop
                    position, count = stop, count + 1
                    continue
            heading = self._last_heading.next
            stop = self._end_of_tag(heading, position, end) if code == heading.first else 0
            if stop:
                instruction = self._tag(heading, position, detail)
            else:
                stop = table.match_end(position, end)
                if table.outcome < 0 or stop == position:
                    instruction, stop = self._items.at(text, position, end)
                    if stop == position:
                        break
                else:
                    instruction = self._instruction(position, stop, end, detail)
            if instruction is not None:
                instructions.append(instruction)
                self._starts[count], self._ends[count] = position, stop
                count += 1
                if instruction.kind >= OPERATION:
                    return stop
                if detail == BOUNDARIES:
                    moves = (
                        0 if _may_start_game(instruction) else moves + (instruction.kind == MOVE)
                    )
            position = stop
        return position

    def _instruction(self, start: int, stop: int, end: int, detail: int) -> Instruction | None:
        """For the table's last match. A gap has none."""
        table = self._table
        if table.outcome == 0:
            return None
        if detail <= OUTLINE and table.outcome == self._move_kind:
            return self._blank_move
        found: Instruction | None = self._with_fields(start, stop, detail) if table.marks else None
        return self._remembered(start, stop, end) if found is None else found

    def _in_a_run(self, state: int, point: int) -> tuple[int, int]:
        following, outcome, marks = self._table.peek(state, point)
        if outcome <= 0:
            return following, GAP if outcome == 0 else NO_ITEM if outcome == NO_MATCH else FAULT
        return following, COMMENT if marks == _COMMENT_FIELDS else self._kinds[outcome].routine

    def _with_fields(self, start: int, stop: int, detail: int) -> Instruction | None:
        """An ordinary comment or tag, straight from the table's spans."""
        table, text = self._table, self._table.text
        first, last = table.value_start, table.value_end
        if stop - start > MAX_TOKEN_CHARACTERS:
            return None
        if table.marks == _COMMENT_FIELDS and start < first and last < stop:
            # One that holds its own opening mark, or has no closing one, gets a closer look.
            if self._holds(ord(text[start]), first, last):
                return None
            if detail == EVERYTHING:
                first = past_space(text, first, last)
                last = before_space(text, first, last)
                return new_comment(text[first:last], self._comment_rules[table.outcome])
            if self._blank.opener != first - start or self._blank.closer != stop - last:
                self._blank = Comment("")
                self._blank.opener, self._blank.closer = first - start, stop - last
            return self._blank
        heading: Heading | None = self._heading(start, stop) if self._is_plain_tag() else None
        return None if heading is None else self._tag(heading, start, detail)

    def _is_plain_tag(self) -> bool:
        table = self._table
        if table.marks != _TAG_FIELDS:
            return False
        return not self._holds(self._escape, table.value_start, table.value_end)

    def _heading(self, start: int, stop: int) -> Heading | None:
        table, text = self._table, self._table.text
        key = (text[start : table.value_start], table.outcome, table.value_end - stop)
        heading: Heading | None = self._headings.get(key)
        if heading is None:
            name = self._plain_tags.get(text[table.name_start : table.name_end])
            if name is None or table.name_end > table.value_start:
                return None
            if len(self._headings) == _MOST_HEADINGS:
                self._headings.clear()
            blank = new_tag(name, "", len(key[0]), key[2])
            heading = self._headings[key] = Heading(
                key[0], table.state_after(key[0]), key[1], blank
            )
        return heading

    def _end_of_tag(self, heading: Heading, start: int, end: int) -> int:
        """0 unless an ordinary tag with this heading stands here."""
        table, codes, wanted = self._table, self._table.codes, heading.codes
        value_start: int = start + len(wanted)
        index: int
        if value_start >= end:
            return 0
        for index in range(len(wanted)):
            if codes[start + index] != wanted[index]:
                return 0
        table.value_start = -1
        stop = table.match_end(value_start, end, heading.state)
        is_alike: bool = table.outcome == heading.kind and table.value_start == value_start
        is_alike = is_alike and table.value_end - stop == heading.blank.end
        is_alike = is_alike and stop - start <= MAX_TOKEN_CHARACTERS
        return stop if is_alike and self._is_plain_tag() else 0

    def _tag(self, heading: Heading, start: int, detail: int) -> Tag:
        self._last_heading.next, self._last_heading = heading, heading
        if detail < EVERYTHING:
            return heading.blank
        first, last = self._table.value_start, self._table.value_end
        return new_tag(
            heading.blank.name, self._table.text[first:last], first - start, last - start
        )

    def _holds(self, point: int, start: int, stop: int) -> bool:
        codes: RawBytes = self._table.codes
        index: int
        if stop - start > _LONG_RUN or not self._table.is_ascii:
            return self._table.text.find(chr(point), start, stop) >= 0
        for index in range(start, stop):  # noqa: SIM110 (a generator is slower)
            if codes[index] == point:
                return True
        return False

    def _remembered(self, start: int, stop: int, end: int) -> Instruction:
        kind = self._table.outcome
        codes: RawBytes = self._table.codes
        # A short spelling in ASCII fits in a number, which is quicker to look up than a string.
        key: int = 0
        index: int
        if stop - start <= _KEY_CHARACTERS and kind < _ROW:
            key = kind
            for index in range(start, stop):
                code: int = codes[index]
                key = key * _ROW + code if 0 < code < OTHER else 0
                if key == 0:
                    break
        slot, high, low = key % _SLOTS, key >> 31, key & 0x7FFFFFFF
        if key and self._keys[2 * slot] == high and self._keys[2 * slot + 1] == low:
            return self._recent[slot]
        text = self._table.text
        known: dict[str, Instruction] = self._known_spellings[kind]
        instruction: Instruction | None = known.get(text[start:stop])
        if instruction is None:
            instruction = self._kinds[kind].lower(text, start, stop, end)
        if key:
            self._keys[2 * slot], self._keys[2 * slot + 1] = high, low
            self._recent[slot] = instruction
        return instruction


def _may_start_game(instruction: Instruction) -> bool:
    number: Number
    if instruction.kind != NUMBER:
        return instruction.kind > NUMBER
    number = instruction  # type: ignore[assignment]
    return number.value == 1

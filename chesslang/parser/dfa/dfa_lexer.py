"""Cuts a long text into items with the table of states, and makes the common ones with no tree."""

from __future__ import annotations

from array import array
from threading import Lock
from typing import Any, Final

from chesslang.ir import (
    COMMENT,
    ERROR,
    MOVE,
    MOVE_NUMBER,
    OPERATION,
    Comment,
    Instruction,
    MoveNumber,
    MovePattern,
    Tag,
    new_comment,
    new_tag,
)
from chesslang.limits import MAX_TOKEN_CHARACTERS
from chesslang.parser.dfa.lazy_dfa import LazyDfa
from chesslang.parser.dfa.nfa import (
    NO_MATCH,
)
from chesslang.parser.dfa.skipper import GAP, NO_ITEM, MovetextSkipper
from chesslang.parser.tokens import (
    LEX_BOUNDARIES,
    LEX_EVERYTHING,
    LEX_KINDS,
    NON_ASCII,
    TokenBuffer,
    skip_space,
    skip_space_backward,
)
from chesslang.raw import RawBytes, find_code, stands_at

_SLOTS: Final = 16_381
_MOST_HEADINGS: Final = 1_000
_KEY_CHARACTERS: Final = 7
_CODES: Final = NON_ASCII + 1
_QUESTION_MARK: Final = ord("?")  # Its code is OTHER in a text that is not all ASCII.
_SCRATCH: Final = 4_096

# The marks of a match that has passed just the second field, or both.
_COMMENT_FIELDS: Final = 0b1100
_TAG_FIELDS: Final = 0b1111


class TagPrefix:
    """What stands before the value of an ordinary tag. Files keep their tags in one order."""

    def __init__(self, text: str, state: int, kind: int, blank: Tag) -> None:
        self.codes: Final[bytes] = text.encode("utf-8", "surrogatepass")
        self.first: Final[int] = (
            self.codes[0] if state and 0 < max(self.codes, default=0) < NON_ASCII else -1
        )
        self.state: Final[int] = state
        self.kind: Final[int] = kind
        self.blank: Final[Tag] = blank
        self.next: TagPrefix = self


class DfaLexer:
    """Finds what the regex of `items` does. The table's first regex is the gap."""

    def __init__(self, items: Any) -> None:
        self._items: Final[Any] = items
        self._table: Final[LazyDfa] = LazyDfa(items.dfa_regexes())
        self._kinds: Final[list[Any]] = [None, *items.rules]
        self._comment_rules: Final[list[object]] = [None] + [k.body for k in items.rules]
        self._known_spellings: Final[list[Any]] = [None] + [kind.cache for kind in items.rules]
        self._plain_tags: Final[dict[str, str]] = items.plain_tags
        self._escape: Final[int] = ord(items.tag_escape[0])
        self._is_gap: Final[bytearray] = bytearray([*items.lone_gaps(NON_ASCII), False])
        # Recent spellings. A slot has two numbers as its key, side by side for the cache's sake.
        self._recent: Final[list[Instruction]] = [Instruction(0)] * _SLOTS
        self._keys: Final[memoryview] = memoryview(bytearray(8 * _SLOTS)).cast("i")
        self._headings: Final[dict[tuple[str, int, int], TagPrefix]] = {}
        self._last_heading: TagPrefix = TagPrefix("", 0, 0, Tag("", "", 0, 0))
        # Offsets are gathered here, where compiled code stores them without making objects.
        self._scratch: Final[Any] = (array("i", [0] * _SCRATCH), array("i", [0] * _SCRATCH))
        self._starts: Final[memoryview] = memoryview(self._scratch[0])
        self._ends: Final[memoryview] = memoryview(self._scratch[1])
        self._blank: Comment = Comment("")
        self._blank_move: Final[Instruction] = MovePattern()
        are_statements = [False] + [kind.is_statement for kind in items.rules]
        self._move_kind: Final[int] = [*are_statements, True].index(True)
        self._runs: Final[MovetextSkipper] = MovetextSkipper(self._in_a_run)
        self._lock: Final[Any] = Lock()  # Threads share all of this.

    def tokenize(self, batch: TokenBuffer, position: int, end: int, detail: int) -> int:
        """Add items up to unreadable text, or through an irregular item; return how far that is."""
        with self._lock:
            self._table.set_text(batch.text)
            while True:
                before: int = len(batch.instructions)
                position = self._fill(batch, position, min(end, len(batch.text)), detail)
                count: int = len(batch.instructions) - before
                batch.starts.extend(self._scratch[0][:count])
                batch.ends.extend(self._scratch[1][:count])
                if count < _SCRATCH or batch.instructions[before + count - 1].kind >= OPERATION:
                    return position

    def _fill(self, batch: TokenBuffer, position: int, end: int, detail: int) -> int:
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
                    instruction, stop = self._items.token_at(text, position, end)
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
                if detail == LEX_BOUNDARIES:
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
        if detail <= LEX_KINDS and table.outcome == self._move_kind:
            return self._blank_move
        found: Instruction | None = self._with_fields(start, stop, detail) if table.marks else None
        return self._remembered(start, stop, end) if found is None else found

    def _in_a_run(self, state: int, point: int) -> tuple[int, int]:
        following, outcome, marks = self._table.peek(state, point)
        if outcome <= 0:
            return following, GAP if outcome == 0 else NO_ITEM if outcome == NO_MATCH else ERROR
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
            if detail == LEX_EVERYTHING:
                first = skip_space(text, first, last)
                last = skip_space_backward(text, first, last)
                return new_comment(text[first:last], self._comment_rules[table.outcome])
            if self._blank.opener != first - start or self._blank.closer != stop - last:
                self._blank = Comment("")
                self._blank.opener, self._blank.closer = first - start, stop - last
            return self._blank
        heading: TagPrefix | None = self._heading(start, stop) if self._is_plain_tag() else None
        return None if heading is None else self._tag(heading, start, detail)

    def _is_plain_tag(self) -> bool:
        table = self._table
        if table.marks != _TAG_FIELDS:
            return False
        return not self._holds(self._escape, table.value_start, table.value_end)

    def _heading(self, start: int, stop: int) -> TagPrefix | None:
        table, text = self._table, self._table.text
        key = (text[start : table.value_start], table.outcome, table.value_end - stop)
        heading: TagPrefix | None = self._headings.get(key)
        if heading is None:
            name = self._plain_tags.get(text[table.name_start : table.name_end])
            if name is None or table.name_end > table.value_start:
                return None
            if len(self._headings) == _MOST_HEADINGS:
                self._headings.clear()
            blank = new_tag(name, "", len(key[0]), key[2])
            heading = self._headings[key] = TagPrefix(
                key[0], table.state_after(key[0]), key[1], blank
            )
        return heading

    def _end_of_tag(self, heading: TagPrefix, start: int, end: int) -> int:
        """0 unless an ordinary tag with this heading stands here."""
        table = self._table
        value_start: int = start + len(heading.codes)
        if value_start >= end or not stands_at(table.codes, start, heading.codes):
            return 0
        table.value_start = -1
        stop = table.match_end(value_start, end, heading.state)
        is_alike: bool = table.outcome == heading.kind and table.value_start == value_start
        is_alike = is_alike and table.value_end - stop == heading.blank.end
        is_alike = is_alike and stop - start <= MAX_TOKEN_CHARACTERS
        return stop if is_alike and self._is_plain_tag() else 0

    def _tag(self, heading: TagPrefix, start: int, detail: int) -> Tag:
        self._last_heading.next, self._last_heading = heading, heading
        if detail < LEX_EVERYTHING:
            return heading.blank
        first, last = self._table.value_start, self._table.value_end
        return new_tag(
            heading.blank.name, self._table.text[first:last], first - start, last - start
        )

    def _holds(self, point: int, start: int, stop: int) -> bool:
        if point < NON_ASCII and point != _QUESTION_MARK:
            return find_code(self._table.codes, point, start, stop) < stop
        return self._table.text.find(chr(point), start, stop) >= 0

    def _remembered(self, start: int, stop: int, end: int) -> Instruction:
        kind = self._table.outcome
        codes: RawBytes = self._table.codes
        # A short spelling in ASCII fits in a number, which is quicker to look up than a string.
        key: int = 0
        index: int
        if stop - start <= _KEY_CHARACTERS and kind < _CODES:
            key = kind
            for index in range(start, stop):
                code: int = codes[index]
                key = key * _CODES + code if 0 < code < NON_ASCII else 0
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
    number: MoveNumber
    if instruction.kind != MOVE_NUMBER:
        return instruction.kind > MOVE_NUMBER
    number = instruction  # type: ignore[assignment]
    return number.value == 1

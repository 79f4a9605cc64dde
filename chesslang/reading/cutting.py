"""The first cut of a text into spellings, and the memo that lowers each spelling once."""

from __future__ import annotations

import re
from collections.abc import Callable
from threading import Lock
from typing import TYPE_CHECKING, Final

from chesslang.ir import Batch, Instruction
from chesslang.reading.automaton import STAND_IN, UNDECIDED, Automaton, narrowed

if TYPE_CHECKING:
    from mypy_extensions import i64

_RECENT_SLOTS: Final = 1 << 15
_MEMO_SIZE: Final = 60_000
_LONGEST_REMEMBERED: Final = 100


class Memo:
    def __init__(self, lower: Callable[[str], Instruction]) -> None:
        self._lower: Final = lower
        self._known: Final[dict[str, Instruction]] = {}

    def one(self, spelling: str) -> Instruction:
        instruction = self._known.get(spelling)
        if instruction is None:
            instruction = self._lower(spelling)
            if len(spelling) <= _LONGEST_REMEMBERED:
                if len(self._known) > _MEMO_SIZE:
                    self._known.clear()
                self._known[spelling] = instruction
        return instruction

    def each(self, spellings: list[str]) -> list[Instruction]:
        known = self._known
        return [known.get(spelling) or self.one(spelling) for spelling in spellings]


class TableCutter:
    """Finds what `token.findall` does, where `token` is an item in a group and then gaps.

    Recent spellings are found by the automaton's hash, which is quicker than the memo.
    """

    def __init__(self, token: re.Pattern[str], item: str, gaps: str, memo: Memo) -> None:
        self._token: Final = token
        self._item: Final = Automaton(item)
        self._gaps: Final = Automaton(gaps)
        self._memo: Final = memo
        self._recent_keys: Final = [b""] * _RECENT_SLOTS
        self._recent_spellings: Final = [""] * _RECENT_SLOTS
        self._recent_instructions: Final = [Instruction()] * _RECENT_SLOTS
        self._lock: Final = Lock()  # Threads share the recent spellings.

    def cut(self, text: str, begin: int, end: int) -> Batch | None:
        """None if some text is unreadable."""
        with self._lock:
            return self._cut(text, begin, end)

    def _cut(self, text: str, begin: i64, end: i64) -> Batch | None:
        spellings: list[str] = []
        instructions: list[Instruction] = []
        narrow, position = narrowed(text), begin
        while position < end:
            stop = self._item.match_end(text, narrow, position, end)
            following: i64 = UNDECIDED
            if stop > position:
                following = self._gaps.match_end(text, narrow, stop, end)
            if following == UNDECIDED:
                found = self._token.match(text, position, end)
                if found is None or not found[1]:
                    return None
                stop, following = found.end(1), found.end()
            slot = self._item.digest & (_RECENT_SLOTS - 1)
            key = narrow[position:stop]
            if key == self._recent_keys[slot]:
                spelling = self._recent_spellings[slot]
                instruction = self._recent_instructions[slot]
            else:
                spelling = text[position:stop]
                instruction = self._memo.one(spelling)
                if stop - position <= _LONGEST_REMEMBERED and STAND_IN not in key:
                    self._recent_keys[slot] = key
                    self._recent_spellings[slot] = spelling
                    self._recent_instructions[slot] = instruction
            spellings.append(spelling)
            instructions.append(instruction)
            position = following
        return Batch(text, begin, spellings, instructions)

"""The first cut of a text into spellings, and the memo that lowers each spelling once."""

from __future__ import annotations

import re
from collections.abc import Callable
from threading import Lock
from typing import TYPE_CHECKING, Final

from chesslang.ir import Batch, Instruction
from chesslang.reading.automaton import (
    UNDECIDED,
    Automaton,
    is_told_by_key,
    narrowed,
    whole_matches,
)

if TYPE_CHECKING:
    from mypy_extensions import i64

    from chesslang.reading.automaton import Key

_SLOTS: Final = 32_749
_MEMO_CHARACTERS: Final = 600_000  # An instruction takes room in step with its spelling.
_LONGEST_REMEMBERED: Final = 100


class Memo:
    def __init__(self, lower: Callable[[str], Instruction]) -> None:
        self._lower: Final = lower
        self._known: Final[dict[str, Instruction]] = {}
        self._characters = 0

    def one(self, spelling: str) -> Instruction:
        instruction = self._known.get(spelling)
        if instruction is None:
            instruction = self._lower(spelling)
            if len(spelling) <= _LONGEST_REMEMBERED:
                self._characters += len(spelling)
                if self._characters > _MEMO_CHARACTERS:
                    self._known.clear()
                    self._characters = 0
                self._known[spelling] = instruction
        return instruction

    def each(self, spellings: list[str]) -> list[Instruction]:
        known = self._known
        return [known.get(spelling) or self.one(spelling) for spelling in spellings]


class _Recent:
    def __init__(self, spelling: str, key: Key, instruction: Instruction) -> None:
        self.spelling: Final = spelling
        self.key: Final = key
        self.exact_length: Final[i64] = len(spelling) if is_told_by_key(spelling) else -1
        self.instruction: Final = instruction


class TableCutter:
    """Finds what `token.findall` does, where `token` is an item in a group and then gaps.

    Recent spellings are found by the automaton's key, which is quicker than the memo.
    """

    def __init__(self, token: re.Pattern[str], item: str, gap: str, memo: Memo) -> None:
        self._token: Final = token
        self._gaps: Final = re.compile(f"{gap}*+")
        self._is_gap: Final = whole_matches(gap)
        self._item: Final = Automaton(f"(?!{gap}){item}")
        self._memo: Final = memo
        self._recent: Final = [_Recent("", (0, 0, 0), Instruction())] * _SLOTS
        self._text, self._narrow = "", b""
        self._lock: Final = Lock()  # Threads share all of this.

    def cut(self, batch: Batch, position: int, end: int) -> int:
        """Add items to a batch as far as the text is readable, and return how far that is."""
        with self._lock:
            if batch.text is not self._text:
                self._text, self._narrow = batch.text, narrowed(batch.text)
            return self._fill(batch, self._narrow, position, end)

    def _fill(self, batch: Batch, narrow: bytes, position: i64, end: i64) -> i64:
        text, spellings, instructions = batch.text, batch.spellings, batch.instructions
        is_gap = self._is_gap
        while position < end:
            if is_gap[narrow[position]]:
                position += 1
                continue
            stop = self._item.match_end(text, narrow, position, end)
            if stop <= position:
                stop = self._take_by_regex(batch, position, end)
                if stop == UNDECIDED:
                    break
                position = stop
                continue
            key = self._item.key
            slot = (key[0] + key[1] * 23 + key[2] * 97) % _SLOTS
            recent = self._recent[slot]
            if recent.exact_length != stop - position or recent.key != key:
                spelling = text[position:stop]
                if recent.spelling != spelling:
                    recent = self._recent[slot] = _Recent(spelling, key, self._memo.one(spelling))
            spellings.append(recent.spelling)
            instructions.append(recent.instruction)
            position = stop
        return position

    def _take_by_regex(self, batch: Batch, position: int, end: int) -> int:
        """Take the gaps or else the item at `position`, and return where they end."""
        gaps = self._gaps.match(batch.text, position, end)
        if gaps is not None and gaps.end() > position:
            return gaps.end()
        found = self._token.match(batch.text, position, end)
        if found is None or not found[1]:
            return UNDECIDED
        batch.spellings.append(found[1])
        batch.instructions.append(self._memo.one(found[1]))
        return found.end()

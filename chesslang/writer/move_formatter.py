"""Writes single moves in any notation. Each spelling is proved to mean its move."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from sys import intern
from typing import TYPE_CHECKING, Final

from chesslang.diagnostics import InexpressibleError
from chesslang.interpreter.problems import describe_move, turn_name
from chesslang.interpreter.resolve import identifies
from chesslang.interpreter.tree import Line
from chesslang.ir import Instruction, MovePattern
from chesslang.rules.attacks import ROLE_OF
from chesslang.rules.board import (
    FIRST_SPECIAL_MOVE,
    NULL_MOVE,
    destination_of,
    origin_of,
    target_of,
)
from chesslang.rules.movegen import check_level

if TYPE_CHECKING:
    from chesslang.writer.move_text_generator import MoveTextGenerator

_MEMO_SIZE: Final = 100_000
_SLOTS: Final = 16_381
_ARRIVAL: Final = 0x7FFF  # The traits of a plain move, but for its origin.


class Spelling:
    def __init__(self, traits: int, text: str, read: Instruction) -> None:
        self.traits: Final[int] = traits
        self.text: Final[str] = intern(text)
        self.pattern: Final[MovePattern | None] = read if isinstance(read, MovePattern) else None
        self.next: Spelling | None = None


class MoveFormatter:
    """`read` lowers a spelling."""

    def __init__(self, phrasebook: MoveTextGenerator, read: Callable[[str], Instruction]) -> None:
        self.generator: Final[MoveTextGenerator] = phrasebook
        self._read: Final[Callable[[str], Instruction]] = read
        self._marks_check: Final[bool] = phrasebook.marks_check
        self._names_victim: Final[bool] = phrasebook.names_victim
        self._names_side: Final[bool] = phrasebook.names_side
        # By arrival: the best spelling, which is empty if it depends on the origin. Two lists are
        # quicker to read than one of objects, which lie scattered.
        self._short_texts: Final[list[str | None]] = [None] * (_ARRIVAL + 1)
        self._short_patterns: Final[list[MovePattern | None]] = [None] * (_ARRIVAL + 1)
        # By traits: the spellings that have been needed so far, best first.
        self._memo: Final[dict[int, Spelling]] = {}
        self._recent: Final[list[Spelling]] = [Spelling(-1, "", Instruction(0))] * _SLOTS

    def try_format(self, line: Line, move: int, proved: object = None) -> str | None:
        """A legal move at the end of `line`, or None if the notation cannot single it out.

        `proved` is a pattern that is already known to single it out.
        """
        traits = self._traits(line, move)
        tried: MovePattern | None = None
        if move < FIRST_SPECIAL_MOVE:
            if self._short_texts[traits & _ARRIVAL] is None:
                self._learn_short(traits)
            tried = self._short_patterns[traits & _ARRIVAL]
            if _means(tried, line, move, proved):
                return self._short_texts[traits & _ARRIVAL]
        first: Spelling | None = self._recent[traits % _SLOTS]
        if first is None or first.traits != traits:
            first = self._memo.get(traits)
            if first is not None:
                self._recent[traits % _SLOTS] = first
        known = first
        while known is not None:
            if known.pattern is not tried and _means(known.pattern, line, move, proved):
                return known.text
            known = known.next
        return self._learn(line, move, traits)

    def _learn_short(self, traits: int) -> None:
        text = "".join(self.generator.from_anywhere(*_arrival(traits)))
        read = self._read(text) if text else None
        self._short_patterns[traits & _ARRIVAL] = read if isinstance(read, MovePattern) else None
        self._short_texts[traits & _ARRIVAL] = text

    def _learn(self, line: Line, move: int, traits: int) -> str | None:
        tried = []
        for text in self._spellings(traits):
            tried.append(Spelling(traits, text, self._read(text)))
            if _means(tried[-1].pattern, line, move, None):
                for earlier, later in pairwise(tried):
                    earlier.next = later
                if len(self._memo) > _MEMO_SIZE:
                    self._memo.clear()
                self._recent[traits % _SLOTS] = self._memo[traits] = tried[0]
                return text
        return None

    def format(self, line: Line, move: int, proved: object = None) -> str:
        text = self.try_format(line, move, proved)
        if text is None:
            what = "a null move" if move == NULL_MOVE else describe_move(line.position, move)
            turn = turn_name(line.position)
            raise InexpressibleError(f"{self.generator.name} cannot express {turn}, {what}")
        return text

    def all_texts(self, line: Line, move: int) -> list[str]:
        """Everything true that the notation can say of a move, best first."""
        return list(dict.fromkeys(self._spellings(self._traits(line, move))))

    def _traits(self, line: Line, move: int) -> int:
        """All that a move's spellings depend on, packed into a number."""
        position = line.position
        check = check_level(position, move) if self._marks_check else 0
        role: int = ROLE_OF[position.cells[origin_of(move)]]
        victim = position.captured_role(move)
        victim = victim if self._names_victim else min(victim, 1)
        side = position.turn if self._names_side else 0
        # In Chess960 the king's own step could be an ordinary move, so it takes its rook.
        target = target_of(move) if position.chess960 else destination_of(move)
        return move << 15 | role << 12 | victim << 9 | side << 8 | check << 6 | target

    def _spellings(self, traits: int) -> list[str]:
        return self.generator.move_texts(traits >> 15, *_arrival(traits))


def _means(pattern: MovePattern | None, line: Line, move: int, proved: object) -> bool:
    if pattern is None:
        return False
    return (pattern is proved and not pattern.lookahead) or identifies(line, pattern, move)


def _arrival(traits: int) -> tuple[int, int, int, int, int]:
    """The role, the victim, the side, the check and the target."""
    return traits >> 12 & 7, traits >> 9 & 7, traits >> 8 & 1, traits >> 6 & 3, traits & 63

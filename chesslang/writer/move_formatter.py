"""Writes single moves in any notation, and proves that each text means its move.

`MoveTextGenerator` lists the texts that are true of a move, best first. Each is read back and
resolved on the board, and the first that fits no other move is used. That is how `Nbd2` comes to be
written only when `Nd2` would be ambiguous.

The texts depend only on a move's traits: the move itself, the roles that move and are captured,
the side, the check level and the destination. They are remembered under those traits, packed into
one number. Its low 15 bits, called the arrival, leave out the move and so the origin.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from chesslang.diagnostics import InexpressibleError
from chesslang.interpreter.problems import describe_move, turn_name
from chesslang.interpreter.resolve import identifies
from chesslang.interpreter.tree import Line
from chesslang.ir import Instruction, MovePattern
from chesslang.rules.board import (
    FIRST_SPECIAL_MOVE,
    NULL_MOVE,
    Board,
    destination_of,
    promotion_of,
    target_of,
)
from chesslang.rules.movegen import check_level
from chesslang.rules.pieces import ROLE_NAMES

if TYPE_CHECKING:
    from chesslang.writer.move_text_generator import MoveTextGenerator

_MEMO_SIZE: Final = 100_000
_ARRIVAL: Final = 0x7FFF


class MoveText:
    """A text for a move, with the pattern that it reads back as."""

    def __init__(self, text: str, read_back: Instruction | None) -> None:
        self.text: Final[str] = text
        self.pattern: Final[MovePattern | None] = (
            read_back if isinstance(read_back, MovePattern) else None
        )


class MoveFormatter:
    """Writes the moves of one notation. `read` lowers a move's text."""

    def __init__(self, generator: MoveTextGenerator, read: Callable[[str], Instruction]) -> None:
        self.generator: Final[MoveTextGenerator] = generator
        self._read: Final[Callable[[str], Instruction]] = read
        self._marks_check: Final[bool] = generator.marks_check
        self._names_captured: Final[bool] = generator.names_captured
        self._names_side: Final[bool] = generator.names_side
        # By arrival: the best text of a plain move, which is "" if it depends on the origin.
        self._short_texts: Final[dict[int, MoveText]] = {}
        # By traits: the texts that have been needed so far, best first.
        self._memo: Final[dict[int, list[MoveText]]] = {}

    def format(self, line: Line, move: int, has_reply: bool = False) -> str:
        """Do as `try_format` does, but raise InexpressibleError rather than return None."""
        text = self.try_format(line, move, has_reply)
        if text is None:
            what = "a null move" if move == NULL_MOVE else describe_move(line.position, move)
            if promotion_of(move):
                what += f", promoting to a {ROLE_NAMES[promotion_of(move)]}"
            turn = turn_name(line.position)
            raise InexpressibleError(f"{self.generator.name} cannot express {turn}, {what}")
        return text

    def try_format(self, line: Line, move: int, has_reply: bool = False) -> str | None:
        """Return the text of a legal move at the end of a line, or None if no text identifies it.

        `has_reply` says that a legal move is known to follow it, so that it cannot be mate.
        """
        traits = self._traits(line.position, move, has_reply)
        tried: MovePattern | None = None
        known: MoveText
        if move < FIRST_SPECIAL_MOVE:
            known = self._short_text(traits)
            tried = known.pattern
            if _means(tried, line, move):
                return known.text
        remembered: list[MoveText] | None = self._memo.get(traits)
        if remembered is not None:
            for known in remembered:
                if known.pattern is not tried and _means(known.pattern, line, move):
                    return known.text
        return self._learn_text(line, move, traits)

    def all_texts(self, line: Line, move: int) -> list[str]:
        """Return every text that is true of a move, best first, even those that are ambiguous."""
        return list(dict.fromkeys(self._generate(self._traits(line.position, move, False))))

    def best_text(self, position: Board, move: int, from_any_origin: bool) -> MoveText:
        """Return the best text for a plain move that is no mate, even if it is ambiguous.

        With `from_any_origin`, the text is empty unless it would be the same from every origin.
        """
        traits = self._traits(position, move, True)
        if from_any_origin:
            return self._short_text(traits)
        return self._read_back("".join(self._generate(traits)[:1]))

    def _short_text(self, traits: int) -> MoveText:
        short: MoveText | None = self._short_texts.get(traits & _ARRIVAL)
        if short is None:
            text = self.generator.text_from_any_origin(*_unpack_arrival(traits))
            short = self._short_texts[traits & _ARRIVAL] = self._read_back(text)
        return short

    def _read_back(self, text: str) -> MoveText:
        return MoveText(text, self._read(text) if text else None)

    def _learn_text(self, line: Line, move: int, traits: int) -> str | None:
        tried: list[MoveText] = []
        for text in self._generate(traits):
            tried.append(self._read_back(text))
            if _means(tried[-1].pattern, line, move):
                if len(self._memo) > _MEMO_SIZE:
                    self._memo.clear()
                self._memo[traits] = tried
                return text
        return None

    def _traits(self, position: Board, move: int, has_reply: bool) -> int:
        """Pack a move's traits into a number, leaving out those that the notation never shows."""
        check = check_level(position, move, has_reply) if self._marks_check else 0
        role = position.moving_role(move)
        captured = position.captured_role(move)
        captured = captured if self._names_captured else min(captured, 1)
        side = position.turn if self._names_side else 0
        # In Chess960 the king's own step could be an ordinary move, so it takes its rook.
        target = target_of(move) if position.chess960 else destination_of(move)
        return move << 15 | role << 12 | captured << 9 | side << 8 | check << 6 | target

    def _generate(self, traits: int) -> list[str]:
        return self.generator.move_texts(traits >> 15, *_unpack_arrival(traits))


def _means(pattern: MovePattern | None, line: Line, move: int) -> bool:
    return pattern is not None and identifies(line, pattern, move)


def _unpack_arrival(traits: int) -> tuple[int, int, int, int, int]:
    """Return the moving role, the captured role, the side, the check level and the target."""
    return traits >> 12 & 7, traits >> 9 & 7, traits >> 8 & 1, traits >> 6 & 3, traits & 63

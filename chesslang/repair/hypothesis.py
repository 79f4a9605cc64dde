"""What the search works on: a written line as slots, and readings of it as edits."""

from __future__ import annotations

from typing import Final

from chesslang.interpreter.tree import Line
from chesslang.ir import CAPTURE, CHECK, CHECKMATE, EN_PASSANT, MovePattern
from chesslang.rules.attacks import ROLE_OF, SIDE_OF
from chesslang.rules.board import (
    CASTLING_FLAG,
    EN_PASSANT_FLAG,
    NULL_MOVE,
    Board,
    destination_of,
    origin_of,
)
from chesslang.rules.movegen import check_level, checker_after, legal_moves, pseudo_legal_moves
from chesslang.rules.pieces import NO_ROLE, NO_SQUARE

NEVER: Final = 1 << 30


class LineSlot:
    """A move or a move number, as it is written."""

    def __init__(self, patterns: list[MovePattern], number: int = -1) -> None:
        self.patterns: list[MovePattern] = patterns  # One for each witness that can be read.
        self.number: int = number
        self.is_plain: bool = len(patterns) == 1  # If not, each reading of it is an edit.
        self.is_blank: bool = False  # Any move fits.
        self.skip: int = NEVER  # The cost of passing over a slot that may be no move at all.
        # Other ways to read on from here: the slots taken, the moves in their place, and the cost.
        self.rewrites: list[tuple[int, list[MovePattern], int]] = []

    def is_open(self) -> bool:
        """Whether it is no fault of the text that this has several readings."""
        if self.is_plain:
            return self.patterns[0].lookahead
        return self.is_blank or len(self.patterns) > 0


class Edit:
    """`moves` in the place of `taken` slots."""

    def __init__(self, slot: int, taken: int, moves: list[int], cost: int, ply: int) -> None:
        self.slot: int = slot
        self.taken: int = taken
        self.moves: list[int] = moves
        self.cost: int = cost
        self.ply: int = ply  # The moves before it in its reading.
        self.is_forced: bool = False  # The slot could not be played as it is written.

    def key(self) -> tuple[int, ...]:
        return (self.slot, self.taken, *self.moves)


class Hypothesis:
    """One way to read the slots before `reach`."""

    def __init__(self, line: Line, kept: list[Edit]) -> None:
        self.line: Line = line  # Its last stretch; the rest is in the line's parents.
        self.reach: int = 0
        self.plies: int = 0
        self.cost: int = 0
        self.edits: list[Edit] = []  # Shared between readings, so never changed.
        self.drift: int = (
            line.number_offset
        )  # How far the move numbers are off, once that has been paid for.
        self.kept: list[Edit] = kept  # Of another reading, to be made again where they still fit.
        self.next_kept: int = 0

    def branch(self) -> Hypothesis:
        twin = Hypothesis(
            Line(self.line.position.copy(), self.line, len(self.line.moves)), self.kept
        )
        twin.reach, twin.plies, twin.cost = self.reach, self.plies, self.cost
        twin.edits, twin.drift, twin.next_kept = self.edits, self.drift, self.next_kept
        return twin

    def all_edits(self) -> list[Edit]:
        return self.edits + self.kept[self.next_kept :]

    def moves(self) -> list[int]:
        played = self.line.history()[1]
        return played[len(played) - self.plies :]


def has_false_mark(position: Board, pattern: MovePattern, move: int) -> bool:
    marks = pattern.marks
    if (marks & CAPTURE and not position.captured_role(move)) or (
        marks & EN_PASSANT and not move & EN_PASSANT_FLAG
    ):
        return True
    claimed: int = 2 if marks & CHECKMATE else 1 if marks & CHECK else 0
    return claimed > 0 and check_level(position, move) < claimed


def is_legal(position: Board, move: int) -> bool:
    if move == NULL_MOVE:
        return not position.in_check
    if move & CASTLING_FLAG:
        return move in legal_moves(position)
    return (
        SIDE_OF[position.cells[origin_of(move)]] == position.turn
        and move in pseudo_legal_moves(position, origin_of(move))
        and checker_after(position, move) == NO_SQUARE
    )


def resembles(position: Board, slot: LineSlot, move: int) -> bool:
    """Whether a slot is right about two of a move's piece, file and rank."""
    pattern: MovePattern
    target = destination_of(move)
    role: int = ROLE_OF[position.cells[origin_of(move)]]
    for pattern in slot.patterns:
        if pattern.castle:
            if origin_of(move) == position.king:
                return True
            continue
        rows: int = pattern.target.rows[position.turn]
        right: int = (pattern.target.files >> (target & 7) & 1) + (rows >> (target >> 3) & 1)
        if pattern.role == role or (
            pattern.role == NO_ROLE and pattern.origin.contains(origin_of(move), position.turn)
        ):
            right += 1
        if right >= 2:
            return True
    return not slot.patterns

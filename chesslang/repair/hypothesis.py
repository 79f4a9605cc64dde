"""Defines the data that the repair search works on: tokens, edits and hypotheses.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from typing import Final

from chesslang.interpreter.tree import Line
from chesslang.ir import CAPTURE, CHECK, CHECKMATE, EN_PASSANT, MovePattern
from chesslang.rules.board import EN_PASSANT_FLAG, Board, destination_of, origin_of
from chesslang.rules.movegen import GIVES_CHECK, GIVES_MATE, check_level
from chesslang.rules.pieces import NO_ROLE

INFINITY: Final = 1 << 30


class SearchToken:
    """A written move or move number, reduced to what the search needs. It holds no text."""

    def __init__(self, patterns: list[MovePattern], number: int = -1) -> None:
        self.patterns: list[MovePattern] = patterns  # One for each way to read its text.
        self.number: int = number
        # A plain token can be played with no edit. Any other takes one to choose its reading.
        self.is_plain: bool = len(patterns) == 1
        self.is_blank: bool = False  # It is illegible, so any move fits.
        self.is_confirmed: bool = False  # No other move may replace it.
        self.sheets: int = 1  # To move or drop it, each sheet that has it must have gone wrong.
        self.follows_lost_row: bool = False  # It is a number that shows two plies to be missing.
        self.skip_cost: int = INFINITY  # For a token that may be no move at all.
        # Other ways to read on from here. Each has the number of tokens that it takes, the moves
        # that it plays in their place, and its cost.
        self.rewrites: list[tuple[int, list[MovePattern], int]] = []

    def is_choice(self) -> bool:
        """Say whether this may fit several moves without being a slip."""
        if self.is_plain:
            return self.patterns[0].lookahead
        return self.is_blank or len(self.patterns) > 0


class Edit:
    """One step away from the text: play `moves` in the place of `taken` tokens from `index` on."""

    def __init__(self, index: int, taken: int, moves: list[int], cost: int, ply: int) -> None:
        self.index: int = index
        self.taken: int = taken
        self.moves: list[int] = moves
        self.cost: int = cost
        self.ply: int = ply  # The number of moves before it in its hypothesis.
        self.failure: int = index  # The token that it was made to get past, which may come later.
        self.is_forced: bool = False  # Its own token could not be played as it is written.

    def key(self) -> tuple[int, ...]:
        """Return what identifies this edit across hypotheses."""
        return (self.index, self.taken, *self.moves)


class Hypothesis:
    """One legal way to read the first `reach` tokens: the text as it stands, but for `edits`."""

    def __init__(self, line: Line, inherited: list[Edit]) -> None:
        self.line: Line = line  # It holds the latest moves. The others are in its parents.
        self.reach: int = 0
        self.plies: int = 0
        self.cost: int = 0
        self.edits: list[Edit] = []  # The list is shared with other hypotheses: never change it.
        # How far the written move numbers are off, once an edit has paid for that.
        self.number_offset: int = line.number_offset
        # The edits of the hypothesis that this one varies. Each is made again if it still fits.
        self.inherited: list[Edit] = inherited
        self.next_inherited: int = 0

    def branch(self) -> Hypothesis:
        """Return a copy that can be extended on its own."""
        twin = Hypothesis(Line(self.line.position, self.line, len(self.line.moves)), self.inherited)
        twin.reach, twin.plies, twin.cost = self.reach, self.plies, self.cost
        twin.edits, twin.number_offset = self.edits, self.number_offset
        twin.next_inherited = self.next_inherited
        return twin

    def all_edits(self) -> list[Edit]:
        """List the edits made so far, and the inherited ones that are yet to be reached."""
        return self.edits + self.inherited[self.next_inherited :]

    def moves(self) -> list[int]:
        played = self.line.history()[1]
        return played[len(played) - self.plies :]


def has_false_mark(position: Board, pattern: MovePattern, move: int) -> bool:
    """Say whether a pattern marks a capture, en passant, check or mate that the move is not."""
    marks = pattern.marks
    if marks & CAPTURE and not position.captured_role(move):
        return True
    if marks & EN_PASSANT and not move & EN_PASSANT_FLAG:
        return True
    if not marks & (CHECK | CHECKMATE):
        return False
    return check_level(position, move) < (GIVES_MATE if marks & CHECKMATE else GIVES_CHECK)


def resembles(position: Board, token: SearchToken, move: int) -> bool:
    """Say whether a token is right about at least two of a move's piece, file and rank."""
    pattern: MovePattern
    target = destination_of(move)
    role: int = position.moving_role(move)
    for pattern in token.patterns:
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
    return not token.patterns

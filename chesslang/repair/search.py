"""The search for the cheapest readings under which a written line is legal.

A reading follows the text until a slot stops it. If the slot can be read in several ways, the
reading forks. If in none, each single edit up to there is tried, and those that get past are kept.
Costs are in tenths of a nat: 23 more is ten times less likely. What a slip costs is told from
above, since nothing here knows any text.
"""

from __future__ import annotations

from collections.abc import Callable
from heapq import heappop, heappush
from typing import Final

from chesslang.interpreter.resolve import find_plain_move, resolve
from chesslang.interpreter.tree import Line
from chesslang.ir import CAPTURE, CHECK, CHECKMATE, MovePattern
from chesslang.repair.hypothesis import (
    NEVER,
    Edit,
    Hypothesis,
    LineSlot,
    has_false_mark,
    is_legal,
    resembles,
)
from chesslang.rules.board import (
    NO_MOVE,
    Board,
    origin_of,
)
from chesslang.rules.movegen import check_level, legal_moves
from chesslang.rules.pieces import NO_SQUARE, WHITE

_MISSING_MOVE: Final = 95
_MISSING_ROW: Final = 140
_INSERTION_SLOTS: Final = 9  # A lost move puts each later one on the wrong side, which soon shows.
_SLOW_STEP: Final = 6


class Search:
    """`price` tells what it costs to read a slot, by its index, as the next move of a line."""

    def __init__(
        self, start: Line, slots: list[LineSlot], price: Callable[[int, Line, int], int], steps: int
    ) -> None:
        self.start: Line = start
        self.slots: list[LineSlot] = slots
        self.steps_left: int = steps
        # What it costs that a capture or a check is not marked, which depends on the writer.
        self.unmarked_capture: int = 0
        self.unmarked_check: int = 0
        self._price: Callable[[int, Line, int], int] = price
        self._prices: dict[tuple[int, int, int, int], int] = {}
        # By slot and position: each move worth a try, with the slot where it is known to fail.
        self._tried: dict[tuple[object, ...], dict[int, int]] = {}

    def as_written(self, kept: list[Edit]) -> Hypothesis:
        """The reading with no other edits than these, as far as it goes."""
        reading = self._first(kept)
        self._advance(reading, len(self.slots), len(self.slots))
        return reading

    def outcomes(self, readings: list[Hypothesis], width: int, bound: int) -> list[Hypothesis]:
        """Where readings end or fail, through every fork, cheapest first.

        At most `width` fork at one slot. With a `bound` of 0, the first to reach the end is enough.
        """
        queue: list[tuple[int, int, int, Hypothesis]] = []
        found: list[Hypothesis] = []
        seen: dict[int, set[tuple[object, ...]]] = {}
        reading: Hypothesis
        order: int = 0
        limit: int = NEVER
        while self.steps_left > 0:
            for reading in readings:
                order += 1
                heappush(queue, (reading.cost, -reading.reach, order, reading))
            if not queue or queue[0][0] >= limit:
                break
            reading, readings = heappop(queue)[3], []
            if reading.reach == len(self.slots):
                limit = min(limit, reading.cost + bound)
                found.append(reading)
                continue
            forks = self._forks(reading)
            here, key = seen.setdefault(reading.reach, set()), _key(reading.line.position)
            if not forks:
                found.append(reading)
            elif key not in here and len(here) < width:
                here.add(key)
                readings = [self._tried_on(reading, edit, 0) for edit in forks]
        return found

    def past(self, failed: Hypothesis, window: int, is_wide: bool) -> list[Hypothesis]:
        """The readings that one more edit, within `window` slots, takes past a failure.

        Unless the search is wide, an earlier move is changed only in one of its claims.
        """
        goal: int = failed.reach
        slot: LineSlot = self.slots[goal]
        if slot.number < 0 and not slot.patterns:
            window = min(window, _INSERTION_SLOTS)  # No other move will make it readable.
        found: list[Hypothesis] = []
        base = self._first(failed.all_edits())
        self._advance(base, max(goal - window, 0), 0)
        while base.reach <= goal and self.steps_left > 0:
            index: int = base.reach
            for edit in self._rearrangements(base, goal):
                edit.is_forced = index == goal and edit.taken > 0
                trial = self._tried_on(base, edit, goal)
                if self._gets_past(trial, goal):
                    found.append(trial)
            if self.slots[index].number < 0 and (index == goal or slot.number < 0):
                self._replace(base, goal, is_wide or index == goal, found)
            self._advance(base, index + 1, 0)
            if base.reach == index:
                break
        return found

    def _first(self, kept: list[Edit]) -> Hypothesis:
        return Hypothesis(Line(self.start.position, self.start, len(self.start.moves)), kept)

    def _gets_past(self, trial: Hypothesis, goal: int) -> bool:
        if trial.reach > goal:
            return True
        slot: LineSlot = self.slots[trial.reach]
        return trial.reach == goal and slot.is_open() and len(self._fitting(trial.line, slot)) > 0

    def _replace(self, base: Hypothesis, goal: int, is_wide: bool, found: list[Hypothesis]) -> None:
        index: int = base.reach
        position, slot = base.line.position, self.slots[index]
        key = (index, is_wide, *_key(position))
        tried: dict[int, int] | None = self._tried.get(key)
        move: int
        if tried is None:
            self.steps_left -= 2 * _SLOW_STEP
            tried = self._tried[key] = {}
            for move in legal_moves(position):
                if is_wide or resembles(position, slot, move):
                    tried[move] = NEVER
        # What became of a move is known again only if no edit stands in its way.
        clear: int = goal + 1
        for edit in base.kept[base.next_kept :]:
            if edit.slot > index:
                clear = min(clear, edit.slot)
        written = self._clean_move(base.line, slot, True) if slot.is_plain else NO_MOVE
        for move, failure in tried.items():
            if failure >= min(clear, goal) and move != written:
                edit = Edit(index, 1, [move], 0, base.plies)
                trial = self._tried_on(base, edit, goal)
                if self._gets_past(trial, goal):
                    edit.cost = self._priced(index, base.line, move)
                    edit.is_forced = written == NO_MOVE
                    trial.cost += edit.cost
                    found.append(trial)
                elif trial.reach < clear:
                    tried[move] = trial.reach

    def _rearrangements(self, base: Hypothesis, goal: int) -> list[Edit]:
        """Edits that put in, leave out or reorder moves."""
        index: int = base.reach
        slot: LineSlot = self.slots[index]
        position = base.line.position
        edits = []
        for taken, patterns, cost in slot.rewrites:
            line = base.branch().line
            for pattern in patterns:
                move = self._clean_move(line, LineSlot([pattern]), True)
                if move == NO_MOVE:
                    break
                line.play(move)
            if len(line.moves) == len(patterns) and (slot.number < 0 or index == goal):
                edits.append(Edit(index, taken, line.moves, cost, base.plies))
        if goal - index < _INSERTION_SLOTS and slot.number != position.fullmove_number + base.drift:
            for move in legal_moves(position):
                edits.append(Edit(index, 0, [move], _MISSING_MOVE, base.plies))
        skips_a_row = (
            slot.number == position.fullmove_number + base.drift + 1 and position.turn == WHITE
        )
        if skips_a_row and index < goal:
            for move in legal_moves(position):
                for reply in legal_moves(position.after(move)):
                    edits.append(Edit(index, 0, [move, reply], _MISSING_ROW, base.plies))
        return edits

    def _forks(self, reading: Hypothesis) -> list[Edit]:
        """The readings that a slot has as it stands."""
        index: int = reading.reach
        slot: LineSlot = self.slots[index]
        edits = []
        for move in self._fitting(reading.line, slot):
            edits.append(
                Edit(index, 1, [move], self._priced(index, reading.line, move), reading.plies)
            )
            edits[-1].is_forced = True
        if slot.skip != NEVER:
            edits.append(Edit(index, 1, [], slot.skip, reading.plies))
        return edits

    def _fitting(self, line: Line, slot: LineSlot) -> list[int]:
        self.steps_left -= _SLOW_STEP
        if slot.is_blank:
            return legal_moves(line.position)
        moves: list[int] = []
        for pattern in slot.patterns:
            moves += [move for move in resolve(line, pattern) if move not in moves]
        return moves

    def _priced(self, index: int, line: Line, move: int) -> int:
        position = line.position
        effect: int = position.captured_role(move) * 4 + check_level(position, move)
        key = (index, move, position.cells[origin_of(move)], effect)
        if key not in self._prices:
            self.steps_left -= _SLOW_STEP
            self._prices[key] = self._price(index, line, move)
        return self._prices[key]

    def _tried_on(self, base: Hypothesis, edit: Edit, goal: int) -> Hypothesis:
        trial = base.branch()
        self._make(trial, edit)
        self._advance(trial, len(self.slots), goal)
        return trial

    def _make(self, reading: Hypothesis, edit: Edit) -> None:
        slot: LineSlot = self.slots[edit.slot]
        if slot.number >= 0 and edit.taken == 1:
            reading.drift = slot.number - reading.line.position.fullmove_number
        for move in edit.moves:
            reading.line.play(move)
        self.steps_left -= 2
        reading.plies += len(edit.moves)
        reading.reach += edit.taken
        reading.cost += edit.cost
        reading.edits = [*reading.edits, edit]

    def _advance(self, reading: Hypothesis, stop: int, goal: int) -> None:
        """The hot loop: follow the text and the kept edits, as far as they are unmistakable."""
        kept: Edit
        while reading.reach < stop:
            if reading.next_kept < len(reading.kept):
                kept = reading.kept[reading.next_kept]
                if kept.slot <= reading.reach:
                    reading.next_kept += 1
                    is_due = kept.slot == reading.reach
                    if is_due and not (kept.is_forced and self._step(reading, goal)):
                        self._make_again(reading, kept)
                    continue
            if not self._step(reading, goal):
                return

    def _make_again(self, reading: Hypothesis, kept: Edit) -> None:
        after: Board = reading.line.position
        for move in kept.moves:
            if not is_legal(after, move):
                return
            after = after.after(move)
        edit = Edit(kept.slot, kept.taken, kept.moves, kept.cost, reading.plies)
        edit.is_forced = kept.is_forced
        if kept.taken == 1 and len(kept.moves) == 1:
            edit.cost = self._priced(kept.slot, reading.line, kept.moves[0])
        self._make(reading, edit)

    def _step(self, reading: Hypothesis, goal: int) -> bool:
        """Take one slot as it is written, if all that it says is true of just one move."""
        slot: LineSlot = self.slots[reading.reach]
        line = reading.line
        position = line.position
        if slot.number >= 0:
            if (
                slot.number != position.fullmove_number
                and slot.number != position.fullmove_number + reading.drift
            ):
                return False
            reading.reach += 1
            return True
        if not slot.is_plain:
            return False
        move = self._clean_move(line, slot, reading.reach > goal)
        if move == NO_MOVE:
            return False
        pattern: MovePattern = slot.patterns[0]
        if not pattern.marks & CAPTURE and position.captured_role(move):
            reading.cost += self.unmarked_capture
        position.make(move)
        line.moves.append(move)
        if position.in_check and not pattern.marks & (CHECK | CHECKMATE):
            reading.cost += self.unmarked_check
        reading.reach += 1
        reading.plies += 1
        return True

    def _clean_move(self, line: Line, slot: LineSlot, is_thorough: bool) -> int:
        pattern: MovePattern = slot.patterns[0]
        position = line.position
        self.steps_left -= 1
        move = find_plain_move(position, pattern)
        if move == NO_MOVE:
            # Most trials end here, and only en passant or castling could save a plain move.
            target = pattern.plain_target
            is_plain = target != NO_SQUARE and target != position.en_passant
            if is_plain and pattern.origin.square != position.king and not is_thorough:
                return NO_MOVE
            self.steps_left -= _SLOW_STEP
            moves: list[int] = resolve(line, pattern)
            if len(moves) != 1:
                return NO_MOVE
            move = moves[0]
        return NO_MOVE if pattern.marks and has_false_mark(position, pattern, move) else move


def _key(position: Board) -> tuple[object, ...]:
    return bytes(position.cells), position.turn, position.castling_rights, position.en_passant

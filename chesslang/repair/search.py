"""Tries edits on the board. These are the inner loops of the repair search.

A hypothesis follows the text until a token stops it. If that token can be read in several ways,
the hypothesis forks, and a beam search follows the forks. If it cannot be read at all, every single
edit up to that token is tried, and those that get past it are kept. `ranking` decides which failed
hypothesis to work on next.

Nothing here knows any text, so the caller supplies the price of each slip. Work is counted in
steps of about one move tried, and not in seconds, so that results repeat.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from collections.abc import Callable
from heapq import heappop, heappush
from typing import Final

from chesslang.interpreter.resolve import find_plain_move, resolve
from chesslang.interpreter.tree import Line
from chesslang.ir import CAPTURE, CHECK, CHECKMATE, MovePattern
from chesslang.repair.hypothesis import (
    INFINITY,
    Edit,
    Hypothesis,
    SearchToken,
    has_false_mark,
    resembles,
)
from chesslang.rules.board import NO_MOVE, NULL_MOVE, Board, origin_of, target_of
from chesslang.rules.movegen import check_level, is_legal, legal_moves, position_key
from chesslang.rules.pieces import NO_SQUARE, WHITE

_MISSING_MOVE: Final = 95
_MISSING_ROW: Final = 140
_SWAPPED_WITH_NEXT: Final = 72
_SWAPPED_WITH_OWN_NEXT: Final = 85
_SWAPPED_ROWS: Final = 85
_SWAPPED_NUMBERED_ROWS: Final = 55  # The numbers have moved with them, which is nearly proof.
_SWAPPED_COLUMNS: Final = 84  # For any number of rows, since it is one mistake.
# A missing move puts each later one on the wrong side, which shows within so many tokens.
_INSERTION_WINDOW: Final = 9
_SLOW_STEP: Final = 6  # The steps that it counts to generate moves or to price one.


class EditSearch:
    """Makes and extends the hypotheses for one line.

    `price(index, line, move)` is the cost of reading the token at `index` as the next move.
    """

    def __init__(
        self, start: Line, tokens: list[SearchToken], price: Callable[[int, Line, int], int]
    ) -> None:
        self.start: Line = start
        self.tokens: list[SearchToken] = tokens
        self.steps_left: int = 0
        # What it costs that a capture or a check is not marked, which depends on the writer.
        self.unmarked_capture_cost: int = 0
        self.unmarked_check_cost: int = 0
        self._price: Callable[[int, Line, int], int] = price
        self._prices: dict[tuple[int, int, int, int], int] = {}
        # By token and position: each move worth a try, with the index where it is known to fail.
        self._known_failures: dict[tuple[object, ...], dict[int, int]] = {}
        self._row_failures: dict[tuple[int, int], int] = {}  # The same, by the moves of a row.

    def follow_text(self, edits: list[Edit]) -> Hypothesis:
        """Return the hypothesis that makes no other edits than these, as far as it gets."""
        hypothesis = self._at_start(edits)
        self._advance(hypothesis, len(self.tokens), len(self.tokens))
        return hypothesis

    def follow_forks(
        self, hypotheses: list[Hypothesis], width: int, margin: int
    ) -> list[Hypothesis]:
        """Follow hypotheses through every fork, and return those that end or fail, cheapest first.

        At most `width` positions fork at one token. A hypothesis is dropped if it costs `margin`
        more than one that has reached the end.
        """
        queue: list[tuple[int, int, int, Hypothesis]] = []
        found: list[Hypothesis] = []
        forked: dict[int, set[tuple[object, ...]]] = {}
        hypothesis: Hypothesis
        order: int = 0
        limit: int = INFINITY
        while self.steps_left > 0:
            for hypothesis in hypotheses:
                order += 1
                heappush(queue, (hypothesis.cost, -hypothesis.reach, order, hypothesis))
            if not queue or queue[0][0] >= limit:
                break
            hypothesis, hypotheses = heappop(queue)[3], []
            if hypothesis.reach == len(self.tokens):
                limit = min(limit, hypothesis.cost + margin)
                found.append(hypothesis)
                continue
            forks = self._forks(hypothesis)
            positions = forked.setdefault(hypothesis.reach, set())
            key = position_key(hypothesis.line.position)
            if not forks:
                found.append(hypothesis)
            elif key not in positions and len(positions) < width:
                positions.add(key)
                hypotheses = [self._try_edit(hypothesis, edit, 0) for edit in forks]
        return found

    def get_past(self, failed: Hypothesis, window: int, is_wide: bool) -> list[Hypothesis]:
        """Return the hypotheses that get past a failure by one more edit in the `window` before it.

        Unless the search is wide, an earlier move is changed only in its piece, file or rank.
        """
        goal: int = failed.reach
        token: SearchToken = self.tokens[goal]
        if token.number < 0 and not token.patterns:
            window = min(window, _INSERTION_WINDOW)  # No earlier move will make it readable.
        found: list[Hypothesis] = []
        base = self._at_start(failed.all_edits())
        self._advance(base, max(goal - window, 0), 0)
        while base.reach <= goal and self.steps_left > 0:
            index: int = base.reach
            for edit in self._rewrites(base, goal) + self._insertions(base, goal):
                edit.failure, edit.is_forced = goal, index == goal and edit.taken > 0
                trial = self._try_edit(base, edit, goal)
                if self._is_past(trial, goal):
                    found.append(trial)
            # No other move will make a wrong number right.
            if self.tokens[index].number < 0 and token.number < 0:
                self._try_replacements(base, goal, is_wide or index == goal, found)
            self._advance(base, index + 1, 0)
            if base.reach == index:
                break
        return found

    def _at_start(self, inherited: list[Edit]) -> Hypothesis:
        return Hypothesis(Line(self.start.position, self.start, len(self.start.moves)), inherited)

    def _is_past(self, trial: Hypothesis, goal: int) -> bool:
        if trial.reach != goal:
            return trial.reach > goal
        token: SearchToken = self.tokens[goal]
        return token.is_choice() and len(self._fitting_moves(trial.line, token)) > 0

    # The edits that can be made at one token.

    def _try_replacements(
        self, base: Hypothesis, goal: int, is_wide: bool, found: list[Hypothesis]
    ) -> None:
        """Try other moves for the next token, and add to `found` those that get past the goal."""
        index: int = base.reach
        position, token = base.line.position, self.tokens[index]
        if token.is_confirmed:
            return
        key = (index, is_wide, position_key(position))
        failures: dict[int, int] | None = self._known_failures.get(key)
        move: int
        if failures is None:
            self.steps_left -= 2 * _SLOW_STEP
            failures = self._known_failures[key] = {}
            for move in legal_moves(position):
                if is_wide or resembles(position, token, move):
                    failures[move] = INFINITY
        # A known failure holds only if it comes before the next inherited edit.
        next_edit: int = goal + 1
        for edit in base.inherited[base.next_inherited :]:
            if edit.index > index:
                next_edit = min(next_edit, edit.index)
        written = (
            self._exact_move(base.line, token.patterns[0], True) if token.is_plain else NO_MOVE
        )
        for move, failure in failures.items():
            if failure >= min(next_edit, goal) and move != written:
                edit = Edit(index, 1, [move], 0, base.plies)
                trial = self._try_edit(base, edit, goal)
                if self._is_past(trial, goal):
                    edit.cost = self._cached_price(index, base.line, move)
                    edit.failure, edit.is_forced = goal, written == NO_MOVE
                    trial.cost += edit.cost
                    found.append(trial)
                elif trial.reach < next_edit:
                    failures[move] = trial.reach

    def _rewrites(self, base: Hypothesis, goal: int) -> list[Edit]:
        """List the legal edits that drop, split, join or reorder the next tokens."""
        index: int = base.reach
        token: SearchToken = self.tokens[index]
        edits: list[Edit] = []
        if token.number >= 0 and index != goal:
            return edits
        swaps = self._numbered_row_swap(index) if token.number >= 0 else self._swaps(base)
        for taken, patterns, cost in token.rewrites + swaps:
            line = base.branch().line
            for pattern in patterns:
                if not self._play_exactly(line, pattern):
                    break
            if len(line.moves) == len(patterns) and not self._has_confirmed(index, index + taken):
                edits.append(Edit(index, taken, line.moves, cost * token.sheets, base.plies))
        if token.is_plain and base.line.position.turn == WHITE:
            edits += self._column_swaps(base)
        return edits

    def _has_confirmed(self, start: int, stop: int) -> bool:
        return True in [token.is_confirmed for token in self.tokens[start:stop]]

    def _swaps(self, base: Hypothesis) -> list[tuple[int, list[MovePattern], int]]:
        """List the rewrites that swap a move with the next or its side's next, or swap two rows."""
        position = base.line.position
        patterns: list[MovePattern] = []
        counts: list[int] = []  # How many tokens it takes to get as far as each pattern.
        token: SearchToken
        for count, token in enumerate(self.tokens[base.reach : base.reach + 8], 1):
            due: int = position.fullmove_number + (position.turn + len(patterns)) // 2
            if token.is_plain:
                patterns.append(token.patterns[0])
                counts.append(count)
            elif token.number != due and token.number != due + base.number_offset:
                break  # A swap passes over the numbers between its moves, so they must be right.
        swaps = []
        if len(patterns) > 1 and patterns[0] is not patterns[1]:
            swaps.append((counts[1], [patterns[1], patterns[0]], _SWAPPED_WITH_NEXT))
        if len(patterns) > 2 and patterns[0] is not patterns[2]:
            swaps.append((counts[2], patterns[2::-1], _SWAPPED_WITH_OWN_NEXT))
            if len(patterns) > 3:
                swaps.append((counts[3], patterns[2:4] + patterns[:2], _SWAPPED_ROWS))
        return swaps

    def _numbered_row_swap(self, index: int) -> list[tuple[int, list[MovePattern], int]]:
        """List the rewrite for two rows that have changed places together with their numbers."""
        rows: list[SearchToken] = self.tokens[index : index + 6]
        if len(rows) < 6 or rows[3].number != rows[0].number - 1:
            return []
        patterns = [token.patterns[0] for token in rows[4:] + rows[1:3] if token.is_plain]
        return [(6, patterns, _SWAPPED_NUMBERED_ROWS)] if len(patterns) == 4 else []

    def _column_swaps(self, base: Hypothesis) -> list[Edit]:
        """List the edits that read two or more rows from here on with Black's move first."""
        line = base.branch().line
        index: int = base.reach
        edits = []
        while index + 1 < len(self.tokens):
            left: SearchToken = self.tokens[index]
            right: SearchToken = self.tokens[index + 1]
            if left.number == line.position.fullmove_number + base.number_offset:
                index += 1
                continue
            if not (left.is_plain and right.is_plain) or left.is_confirmed or right.is_confirmed:
                break
            if not (
                self._play_exactly(line, right.patterns[0])
                and self._play_exactly(line, left.patterns[0])
            ):
                break
            index += 2
            if len(line.moves) > 2:
                taken = index - base.reach
                edits.append(Edit(base.reach, taken, line.moves[:], _SWAPPED_COLUMNS, base.plies))
        return edits[-3:]  # Rows after the swapped ones are seldom legal in both orders.

    def _insertions(self, base: Hypothesis, goal: int) -> list[Edit]:
        """List the edits that put in a move, or a row that the numbers show to be missing."""
        index: int = base.reach
        token: SearchToken = self.tokens[index]
        position = base.line.position
        edits = []
        is_number_right = token.number == position.fullmove_number + base.number_offset
        if token.follows_lost_row and index == goal:
            for move in legal_moves(position):
                for reply in legal_moves(position.after(move)):
                    edits.append(Edit(index, 0, [move, reply], _MISSING_ROW, base.plies))
        elif goal - index < _INSERTION_WINDOW and not is_number_right:
            for move in legal_moves(position):
                edits.append(Edit(index, 0, [move], _MISSING_MOVE, base.plies))
        return edits

    def _forks(self, hypothesis: Hypothesis) -> list[Edit]:
        """List the ways to read the next token as it stands."""
        index: int = hypothesis.reach
        token: SearchToken = self.tokens[index]
        edits = []
        for move in self._fitting_moves(hypothesis.line, token):
            cost = self._cached_price(index, hypothesis.line, move)
            edit = Edit(index, 1, [move], cost, hypothesis.plies)
            edit.is_forced = True
            edits.append(edit)
        if token.skip_cost != INFINITY:
            edits.append(Edit(index, 1, [], token.skip_cost, hypothesis.plies))
        return edits

    def _fitting_moves(self, line: Line, token: SearchToken) -> list[int]:
        self.steps_left -= _SLOW_STEP
        if token.is_blank:
            return legal_moves(line.position)
        moves: list[int] = []
        for pattern in token.patterns:
            moves += [move for move in resolve(line, pattern) if move not in moves]
        return moves

    def _cached_price(self, index: int, line: Line, move: int) -> int:
        position = line.position
        effect: int = position.captured_role(move) * 4 + check_level(position, move)
        key = (index, move, position.cells[origin_of(move)], effect)
        if key not in self._prices:
            self.steps_left -= _SLOW_STEP
            self._prices[key] = self._price(index, line, move)
        return self._prices[key]

    # Rows that are lost without a trace in the numbers.

    def find_lost_rows(self, failed: Hypothesis, window: int) -> list[Hypothesis]:
        """Return the hypotheses that get from a failure to the end by putting in one whole row.

        The row is in the `window` before the failure, and the later ones have been renumbered.
        """
        goal: int = failed.reach
        found: list[Hypothesis] = []
        self._row_failures = {}
        base = self._at_start(failed.all_edits())
        self._advance(base, max(goal - window, 0), 0)
        while base.reach <= goal and self.steps_left > 0:
            index: int = base.reach
            is_after_number = index > 0 and self.tokens[index - 1].number >= 0
            if base.line.position.turn == WHITE and not is_after_number:
                for move, reply in self._promising_rows(base, goal):
                    if self._reach_with_row(base, move, reply, goal) == len(self.tokens):
                        found.append(self._try_row(base, move, reply, goal))
            self._advance(base, index + 1, 0)
            if base.reach == index:
                break
        return found

    def _promising_rows(self, base: Hypothesis, goal: int) -> list[tuple[int, int]]:
        """List the rows in which one move gets past the goal even if the other side passes.

        That takes about 60 trials, where all rows would take 1,000. A side cannot pass in check,
        and a recapture depends on the capture, so those rows are all listed.
        """
        position = base.line.position
        move: int
        reply: int
        self.steps_left -= 2 * _SLOW_STEP
        replies: list[int] = []
        if not position.in_check:
            for reply in legal_moves(position.after(NULL_MOVE)):
                if self._reach_with_row(base, NULL_MOVE, reply, goal) > goal:
                    replies.append(reply)
        rows = []
        for move in legal_moves(position):
            after: Board = position.after(move)
            is_forcing = position.in_check or after.in_check
            if is_forcing or self._reach_with_row(base, move, NULL_MOVE, goal) > goal:
                rows += [(move, reply) for reply in legal_moves(after)]
            elif position.captured_role(move):
                for reply in legal_moves(after):
                    if reply in replies or target_of(reply) == target_of(move):
                        rows.append((move, reply))
            else:
                rows += [(move, reply) for reply in replies if is_legal(after, reply)]
        return rows

    def _reach_with_row(self, base: Hypothesis, move: int, reply: int, goal: int) -> int:
        """Return how far a row gets. Put in at an earlier place, it is taken to get as far."""
        key = (move, reply)
        reach: int = self._row_failures.get(key, -1)
        if reach < base.reach or reach == len(self.tokens):
            reach = self._row_failures[key] = self._try_row(base, move, reply, goal).reach
        return reach

    def _try_row(self, base: Hypothesis, move: int, reply: int, goal: int) -> Hypothesis:
        return self._try_edit(base, Edit(base.reach, 0, [move, reply], 0, base.plies), goal)

    # Playing.

    def _try_edit(self, base: Hypothesis, edit: Edit, goal: int) -> Hypothesis:
        trial = base.branch()
        self._apply(trial, edit)
        self._advance(trial, len(self.tokens), goal)
        return trial

    def _apply(self, hypothesis: Hypothesis, edit: Edit) -> None:
        token: SearchToken = self.tokens[edit.index]
        if token.number >= 0 and edit.taken == 1:
            hypothesis.number_offset = token.number - hypothesis.line.position.fullmove_number
        elif edit.taken == 0 and len(edit.moves) == 2 and not token.follows_lost_row:
            hypothesis.number_offset -= 1  # The rows after a lost one have been renumbered.
        for move in edit.moves:
            hypothesis.line.play(move)
        self.steps_left -= 2
        hypothesis.plies += len(edit.moves)
        hypothesis.reach += edit.taken
        hypothesis.cost += edit.cost
        hypothesis.edits = [*hypothesis.edits, edit]

    def _advance(self, hypothesis: Hypothesis, stop: int, goal: int) -> None:
        """Follow the text and the inherited edits up to `stop`, or until a token fails or forks."""
        edit: Edit
        while hypothesis.reach < stop:
            if hypothesis.next_inherited < len(hypothesis.inherited):
                edit = hypothesis.inherited[hypothesis.next_inherited]
                if edit.index <= hypothesis.reach:
                    hypothesis.next_inherited += 1
                    is_due = edit.index == hypothesis.reach
                    # An earlier edit may have made a forced one needless.
                    if is_due and not (edit.is_forced and self._step(hypothesis, goal)):
                        self._apply_if_legal(hypothesis, edit)
                    continue
            if not self._step(hypothesis, goal):
                return

    def _apply_if_legal(self, hypothesis: Hypothesis, inherited: Edit) -> None:
        position: Board = hypothesis.line.position
        for move in inherited.moves:
            if not is_legal(position, move):
                return
            position = position.after(move)
        index: int = inherited.index
        edit = Edit(index, inherited.taken, inherited.moves, inherited.cost, hypothesis.plies)
        edit.failure, edit.is_forced = inherited.failure, inherited.is_forced
        if edit.taken == 1 and len(edit.moves) == 1:
            edit.cost = self._cached_price(index, hypothesis.line, edit.moves[0])
        self._apply(hypothesis, edit)

    def _step(self, hypothesis: Hypothesis, goal: int) -> bool:
        """Take the next token as it is written, if all that it says is true of exactly one move."""
        token: SearchToken = self.tokens[hypothesis.reach]
        line = hypothesis.line
        position = line.position
        if token.number >= 0:
            due: int = position.fullmove_number
            if token.number != due and token.number != due + hypothesis.number_offset:
                return False
            hypothesis.reach += 1
            return True
        if not token.is_plain:
            return False
        pattern: MovePattern = token.patterns[0]
        move = self._exact_move(line, pattern, hypothesis.reach > goal)
        if move == NO_MOVE:
            return False
        if not pattern.marks & CAPTURE and position.captured_role(move):
            hypothesis.cost += self.unmarked_capture_cost
        position.make(move)
        line.moves.append(move)
        if position.in_check and not pattern.marks & (CHECK | CHECKMATE):
            hypothesis.cost += self.unmarked_check_cost
        hypothesis.reach += 1
        hypothesis.plies += 1
        return True

    def _play_exactly(self, line: Line, pattern: MovePattern) -> bool:
        move = self._exact_move(line, pattern, False)
        if move != NO_MOVE:
            line.play(move)
        return move != NO_MOVE

    def _exact_move(self, line: Line, pattern: MovePattern, is_thorough: bool) -> int:
        """Return the one legal move that fits a pattern and its marks, or NO_MOVE."""
        position = line.position
        self.steps_left -= 1
        move = find_plain_move(position, pattern)
        if move == NO_MOVE:
            # Most trials end here. Only en passant or castling could still fit a plain pattern.
            target = pattern.plain_target
            is_plain = target != NO_SQUARE and target != position.en_passant
            is_plain = is_plain and pattern.origin.square != position.king
            if is_plain and not (is_thorough or position.is_variant):
                return NO_MOVE
            self.steps_left -= _SLOW_STEP
            moves: list[int] = resolve(line, pattern)
            if len(moves) != 1:
                return NO_MOVE
            move = moves[0]
        return NO_MOVE if pattern.marks and has_false_mark(position, pattern, move) else move

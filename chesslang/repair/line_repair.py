"""Repairs one line of moves. `check`, `fix` and `extract` all start the repair search here."""

from collections.abc import Iterable
from functools import cached_property

from chesslang.interpreter.tree import Line
from chesslang.limits import REPAIR_STEPS_PER_LINE
from chesslang.registry.dialect import Dialect
from chesslang.repair.confidence import judge_edits, merge_equal_edits, trust_in
from chesslang.repair.habits import Habit, detect_habit
from chesslang.repair.hypothesis import Edit
from chesslang.repair.move_change import MoveChange
from chesslang.repair.problem import RepairProblem
from chesslang.repair.ranking import SURE, Effort, RepairSearch
from chesslang.repair.written_line import Gap, WrittenToken

__all__ = ["LineRepair", "MoveChange", "repair_line"]


def repair_line(
    dialect: Dialect,
    start: Line,
    tokens: list[WrittenToken],
    *,
    guess: bool = False,
    is_quick: bool = False,
    steps: int = REPAIR_STEPS_PER_LINE,
    habit: Habit | None = None,
) -> "LineRepair":
    """Find the likeliest legal line behind written moves, which go on from the end of `start`.

    The result stops where unknown damage is likelier than any repair. With `guess` it goes on,
    except over a gap of more than one row. `steps` limits each of the search's three stages or,
    if it `is_quick`, all of them together. The writer's `habit` is detected unless it is given.
    """
    if habit is None:
        habit = detect_habit(
            dialect, start, [token.text for token in tokens if not token.is_number]
        )
    effort = Effort.GUESS if guess else Effort.QUICK if is_quick else Effort.NORMAL
    return LineRepair(RepairSearch(RepairProblem(habit, start, tokens), steps, effort), guess)


class LineRepair:
    """What the repair search made of a line."""

    def __init__(self, search: RepairSearch, guess: bool) -> None:
        self._search = search
        self._problem = problem = search.problem
        self._best = best = search.best

        self.reach = self._find_reach(guess)
        """The number of tokens that `moves` and `changes` account for."""
        self.edit_count = len(best.edits)
        self.steps_taken = search.steps_taken
        self.hit_limit = search.hit_limit
        """Whether the search ran out of steps, so that it may have missed a better repair."""
        if self.reach < best.reach:
            kept = [edit for edit in best.edits if edit.failure < self.reach]
            self._best = problem.search.follow_text(kept)
            self.reach = min(self.reach, self._best.reach)
        self.moves = self._best.moves()[: self.plies_before(self.reach)]

    def _find_reach(self, guess: bool) -> int:
        best, size = self._search.best, len(self._problem.tokens)
        for chain in self._search.chains:
            if chain.is_refused and chain.is_at_gap:
                # If the moves on both sides fit as they are, only the numbers may be wrong.
                later = [edit for edit in best.edits if edit.failure > chain.start]
                if best.reach < size or any(self._change(edit).changes_text for edit in later):
                    return chain.start
            elif chain.is_refused and not guess:
                return chain.start
        return best.reach

    @property
    def is_complete(self) -> bool:
        return self.reach == len(self._problem.tokens)

    @property
    def gap(self) -> Gap | None:
        """The gap in the move numbers at which the repair stops, if that is why it stops."""
        return self._problem.gaps.get(self.reach)

    @property
    def lost_row(self) -> int | None:
        """The number of a row that may have been skipped, with the later ones renumbered."""
        chains = (chain for chain in self._search.chains if chain.chance > 1 - SURE)
        return next((chain.lost_row for chain in chains if chain.lost_row), None)

    def plies_before(self, index: int) -> int:
        """Count the moves of the repaired line that come before a token."""
        return self._problem.plies_before(self._best, index)

    def stop(self) -> MoveChange:
        """Return a change with no new moves, which stands for the token where the repair stops."""
        edit = Edit(self.reach, 1, [], 0, len(self.moves))
        return MoveChange(self._problem, edit, self._best, 0.0)

    @cached_property
    def changes(self) -> list[MoveChange]:
        """The changes to the moves in the order of the text, sure or not.

        One may keep its text, where the rest of the game does not tell how that is to be read.
        Wrong move numbers are left to the caller, who can count them once the moves are right.
        """
        changes = [
            change
            for change in self._judged
            if not change.is_renumbering and (change.changes_text or _is_tie(change))
        ]
        return sorted(changes + self._habit_changes(), key=lambda change: change.index)

    @property
    def are_numbers_sure(self) -> bool:
        """False if a number that seems to be wrong may be the trace of a missing or extra move."""
        return not any(
            change.is_renumbering and change.rivals and not change.is_sure
            for change in self._judged
            if change.index not in self._problem.gaps
        )

    def explanations(self, index: int, besides: Iterable[MoveChange] = ()) -> list[MoveChange]:
        """List the changes by which the hypotheses get past a token, likeliest first.

        Earlier changes that are known to have other causes can be left out with `besides`. The
        chances are relative to each other, and make no allowance for unknown damage.
        """
        settled, edits = {change.edit.key() for change in besides}, []
        for hypothesis, chance in self._search.ranked:
            causes = [
                edit
                for edit in hypothesis.edits
                if edit.index <= index
                and edit.key() not in settled
                and (
                    edit.index == index
                    or not MoveChange(self._problem, edit, hypothesis, chance).is_tolerated
                )
            ]
            if causes and hypothesis.reach > index:
                edits.append((max(causes, key=lambda edit: edit.cost), hypothesis, chance))
        return merge_equal_edits(self._search, edits)

    @cached_property
    def _judged(self) -> list[MoveChange]:
        judged = judge_edits(self._search)
        return [change for change in judged if change.edit.failure < self.reach]

    def _change(self, edit: Edit) -> MoveChange:
        return MoveChange(self._problem, edit, self._search.best, 1.0)

    def _habit_changes(self) -> list[MoveChange]:
        """Make a change for each move that needed no edit, but is written in the writer's way."""
        problem, best = self._problem, self._best
        if not problem.habit:
            return []
        edited = {at for edit in best.edits for at in range(edit.index, edit.index + edit.taken)}
        lines = [(entry.hypothesis.moves(), entry.chance) for entry in self._search.ranked]
        changes = []
        for index, token in enumerate(problem.tokens[: self.reach]):
            if token.is_number or index in edited or not problem.habit.affects(token.text):
                continue
            ply = self.plies_before(index) + sum(
                len(edit.moves) for edit in best.edits if edit.index == index
            )
            edit = Edit(index, 1, [self.moves[ply]], 0, ply)
            chance = 1.0
            if problem.habit.respelling(token.text) is None:  # Then it depends on the position.
                chance = sum(share for moves, share in lines if moves[ply : ply + 1] == edit.moves)
                chance *= trust_in(self._search, edit)
            changes.append(MoveChange(problem, edit, best, chance, is_sure=chance >= SURE))
        return changes


def _is_tie(change: MoveChange) -> bool:
    """Say whether the rest of the game leaves open which sheet is right, or which move is meant."""
    token = change.token
    if token.other_text not in (None, token.text) and not change.is_sure:
        return any(rival.index == change.index for rival in change.rivals)
    if not (change.edit.moves and token.text and change.is_ambiguous):
        return False
    if not change.is_sure or token.other_text is not None:
        return True
    edit_count = len(change.hypothesis.edits)
    return any(len(rival.hypothesis.edits) <= edit_count for rival in change.rivals)

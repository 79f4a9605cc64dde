"""Estimates the probability that a line is damaged in a way that the error model does not cover.

For example, two games may have been mixed up. Enough edits can make any such text legal, and the
cheapest set of them would then win only because nothing competes with it. So "unknown damage" is a
competing explanation, with a fixed cost.

Edits are compared with it as in a CUSUM test. Each edit adds its cost to a running sum, and each
token between edits subtracts a little, down to zero. The edits between two zeros form a *chain*,
whose cost is the peak of the sum. One small slip stays far below the fixed cost, and so do slips
that are far apart. A move that is unrelated to its text, or several slips close together, does not.

One kind of damage often looks like a single small slip: a *row* of the scoresheet (a move by White
and Black's reply) is left out, and the later rows are renumbered. The two moves can seldom be
recovered, so this is never repaired. But it is searched for, and if it explains the same failures,
it lowers the probability of the edits.
"""

from dataclasses import dataclass
from math import exp, log

from chesslang.repair.error_model import SLIP
from chesslang.repair.hypothesis import Edit, Hypothesis
from chesslang.repair.move_prior import MovePrior
from chesslang.repair.problem import RepairProblem

_UNKNOWN_DAMAGE = 90  # Like the costs of the edits in a chain, this leaves out `SLIP`.
_CREDIT_PER_TOKEN = 2
# A chain also casts doubt on the edits for failures up to this many tokens before it.
_LOOKBACK = 36

# What some edits add to a chain, in place of their costs.
_MISSING_MOVE = 40
_FILLED_GAP = 70  # This is enough to keep it from being sure.
_RENUMBERED_GAP = 200
_RENUMBERED_LAST_ROW = 50
# An unreadable token certainly has a slip, so its repair adds only the part of its cost above this.
_PROVEN_SLIP = 90

_LOST_ROW = 130  # The cost of leaving out one particular pair of moves at one place.
_LOST_ROW_WINDOW = 75  # How many tokens before the first failure it may be.
_LOST_ROWS_SAMPLED = 16  # The move prior is too slow to run on every row that fits.


@dataclass
class Chain:
    """Edits that may all be the effects of one piece of unknown damage."""

    start: int
    """The index of the first token that failed."""
    cost: int
    """The peak of the running sum. A lost row or a dead end is given a cost on the same scale."""
    is_at_gap: bool = False
    """Whether it starts where the move numbers show that plies are missing."""
    lost_row: int = 0
    """The number of a row that may have been left out, if that would explain the edits."""

    @property
    def chance(self) -> float:
        """The chance that unknown damage, and not these edits, is the true explanation."""
        return 1 / (1 + exp(min(_UNKNOWN_DAMAGE - self.cost, 1_000) / 10))

    @property
    def is_refused(self) -> bool:
        """Whether unknown damage is likelier than these edits."""
        return self.cost > _UNKNOWN_DAMAGE

    def casts_doubt_on(self, problem: RepairProblem, edit: Edit) -> bool:
        """Return whether damage here could have caused the failure that an edit repairs."""
        if edit.failure >= self.start:
            return True
        is_near = edit.failure >= self.start - _LOOKBACK and not self.is_at_gap
        return is_near and _weight(problem, edit) > 0


def dead_end(index: int) -> Chain:
    """Return a chain that marks unknown damage as certain, at a token that no edit gets past."""
    return Chain(index, 3 * _UNKNOWN_DAMAGE)


def find_chains(problem: RepairProblem, edits: list[Edit]) -> list[Chain]:
    """Group the edits of a hypothesis into chains, in the order of the text."""
    chains: list[Chain] = []
    total = last_failure = 0
    for edit in sorted(edits, key=lambda edit: edit.failure):
        weight = _weight(problem, edit)
        if weight == 0:
            continue
        total = max(total - _CREDIT_PER_TOKEN * (edit.failure - last_failure), 0)
        is_at_gap = edit.index in problem.gaps
        if total == 0 or is_at_gap:
            chains.append(Chain(edit.failure, 0, is_at_gap))
            total = 0
        total, last_failure = total + weight, edit.failure
        chains[-1].cost = max(chains[-1].cost, total)
    return chains


def find_lost_row(problem: RepairProblem, prior: MovePrior, best: Hypothesis) -> Chain | None:
    """Return a chain for the alternative that one row was left out, or None if no row fits.

    Inserting the row must make the whole line legal without the edits of `best`, apart from those
    for slips that the text proves. The likelier that is than `best`, the higher the chain's cost.
    """
    slips = [
        edit for edit in best.edits if _weight(problem, edit) and not _is_proven(problem, edit)
    ]
    if not slips or problem.gaps:
        return None
    failed = problem.search.follow_text([edit for edit in best.edits if edit not in slips])
    rivals = problem.search.find_lost_rows(failed, _LOST_ROW_WINDOW)
    if not rivals or failed.reach == len(problem.tokens):
        return None
    sample = rivals[:: len(rivals) // _LOST_ROWS_SAMPLED + 1]
    costs = [_LOST_ROW + rival.cost + prior.cost(rival.moves()) for rival in sample]
    # The chances of all the rows add up, as estimated from the sample.
    odds = sum(exp((min(costs) - cost) / 10) for cost in costs) * len(rivals) / len(sample)
    advantage = best.cost + prior.cost(best.moves()) - min(costs) + round(10 * log(odds))
    row = next(
        edit for edit in sample[costs.index(min(costs))].edits if len(edit.moves) > edit.taken
    )
    number = problem.line_after(best.moves()[: row.ply]).position.fullmove_number
    return Chain(failed.reach, _UNKNOWN_DAMAGE + advantage, lost_row=number)


def _is_proven(problem: RepairProblem, edit: Edit) -> bool:
    """Return whether an edit's token is unreadable, or differs between the two scoresheets."""
    token = problem.tokens[edit.index]
    is_unreadable = not (token.is_number or problem.search_tokens[edit.index].patterns)
    return is_unreadable or token.other_text not in (None, token.text)


def _weight(problem: RepairProblem, edit: Edit) -> int:
    """Return what an edit adds to the running sum."""
    gap = problem.gaps.get(edit.index)
    if problem.is_renumbering(edit):
        return 0 if gap is None else _RENUMBERED_GAP if gap.is_confirmed else _RENUMBERED_LAST_ROW
    if edit.taken == 0:
        return _MISSING_MOVE if gap is None else _FILLED_GAP
    return max(edit.cost - (_PROVEN_SLIP if _is_proven(problem, edit) else SLIP), 0)

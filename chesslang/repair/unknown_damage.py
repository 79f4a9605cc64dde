"""The rival of every repair: something happened here that the error model does not know.

Rows may have been skipped and the rest renumbered, or two games may have been mixed up. Enough
edits can make any such text legal, and the cheapest set would then win only for want of a better
candidate. So unknown damage is a candidate too, with a fixed cost.

Edits are compared with it as in a CUSUM test. Each edit adds its cost to a running sum, and each
token that passes without trouble takes a little off. The edits between two zeros of the sum form
a chain. One small slip stays far below the fixed cost, and so do slips that are far apart. One
unrelated move, or several slips close together, does not.

One kind of damage often passes for a single small slip: a row is skipped, and the later ones are
renumbered. Its two moves can seldom be known, so it is never repaired. But it is searched for, and
if it explains the same failures, it takes its share of the chance from the edits.
"""

from dataclasses import dataclass
from math import exp, log

from chesslang.repair.error_model import SLIP
from chesslang.repair.hypothesis import Edit, Hypothesis
from chesslang.repair.move_prior import MovePrior
from chesslang.repair.problem import RepairProblem

_UNKNOWN_DAMAGE = 90  # Like the costs of the edits in a chain, this leaves out `SLIP`.
_CREDIT_PER_TOKEN = 2
# Unknown damage may also have caused the failures in so many tokens before its chain.
_LOOKBACK = 36

# What some edits add to a chain, in place of their costs.
_MISSING_MOVE = 40
_FILLED_GAP = 70  # This is enough to keep it from being sure.
_RENUMBERED_GAP = 200
_RENUMBERED_LAST_ROW = 50
# A token that cannot be read proves a slip, so only what its repair costs above this counts.
_PROVEN_SLIP = 90

_LOST_ROW = 130  # For one particular pair of moves at one place.
_LOST_ROW_WINDOW = 75  # How many tokens before the first failure it may be.
_LOST_ROWS_SAMPLED = 16  # The move prior is too slow for all that fit.


@dataclass
class Chain:
    """Edits that may all be the effects of one piece of unknown damage."""

    start: int
    """The index of the first token that failed."""
    cost: int
    """The highest that the running sum gets."""
    is_at_gap: bool = False
    lost_row: int = 0
    """The number of a row that may have been left out, if that would explain the edits."""

    @property
    def chance(self) -> float:
        """The chance that unknown damage, and not these edits, is the true explanation."""
        return 1 / (1 + exp(min(_UNKNOWN_DAMAGE - self.cost, 1_000) / 10))

    @property
    def is_refused(self) -> bool:
        return self.cost > _UNKNOWN_DAMAGE

    def casts_doubt_on(self, problem: RepairProblem, edit: Edit) -> bool:
        if edit.failure >= self.start:
            return True
        is_near = edit.failure >= self.start - _LOOKBACK and not self.is_at_gap
        return is_near and _weight(problem, edit) > 0


def dead_end(index: int) -> Chain:
    """Return the chain for a token that no edit gets past."""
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
    """Return a chain for all the slips of a whole line, if one lost row can replace them."""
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
    """Say whether the text alone shows a slip here: it is unreadable, or two sheets differ."""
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

"""Directs the repair search for one line, and ranks the hypotheses that it finds by probability.

A hypothesis is a set of edits to the text. Its `reach` is the number of tokens that it gets
through: it is *finished* if that is all of them, and has *failed* otherwise. A failed hypothesis is
extended by one more edit. *Near* edits, which change an earlier move only in its piece, file or
rank, are tried before *wide* ones, which may replace it with any move.

The search has three stages, each with its own budget of steps:

1. A best-first search extends the failed hypothesis whose cost compares best with the costs of
   those that got further. It stops when none could still come close to the best.
2. If no hypothesis has finished, a greedy search extends the furthest, editing only the last few
   tokens before each failure.
3. Each edit of the best hypothesis is left out in turn, to find the alternatives to it.

A hypothesis that is less likely than unknown damage (see `unknown_damage`) is not extended, unless
the caller wants a guess.
"""

from collections import Counter, defaultdict
from enum import Enum, auto
from itertools import accumulate
from math import exp, prod
from typing import NamedTuple

from chesslang.repair.hypothesis import INFINITY, Hypothesis
from chesslang.repair.move_prior import MovePrior
from chesslang.repair.problem import RepairProblem
from chesslang.repair.unknown_damage import Chain, dead_end, find_chains, find_lost_row

SURE = 0.93  # The lowest probability at which an edit can count as sure.

_MARGIN = 45  # A hypothesis that is bound to cost this much more than another is not pursued.
_MARGIN_BEFORE_PRIOR = 75  # The margin for ranking is wider, as the move prior may close the gap.
_NEAR_EDIT, _WIDE_EDIT = 55, 115  # About the least that one more edit costs, by its kind.
_REPEAT_PENALTY = 12  # Added for each hypothesis already extended from the same failure.
_HORIZON = 14  # A failed hypothesis is compared with those that got this many tokens further.
_NEAR_WINDOW, _WIDE_WINDOW, _GREEDY_WINDOW = 240, 60, 6  # How many tokens back an edit may be.
_BEAM_WIDTH = 48
_MAX_FAILED_PER_TOKEN = 8
_MAX_RANKED = 60

Moves = tuple[int, ...]
EditKey = tuple[int, ...]


class Effort(Enum):
    QUICK = auto()
    """All stages share one budget, and there is no greedy one. This is for explaining an error."""
    NORMAL = auto()
    GUESS = auto()
    """Go on to the end of the line, even if unknown damage is likelier than the edits."""


class Ranked(NamedTuple):
    hypothesis: Hypothesis
    chance: float
    """Its probability, normalized over the hypotheses that were found."""


class _Failed(NamedTuple):
    hypothesis: Hypothesis
    is_wide: bool
    """Whether near edits have been tried already, so that wide ones are next."""


class RepairSearch:
    """Searches for the repairs of one line. The constructor runs the whole search.

    `ranked` then holds the hypotheses with the best first, and `best` is that first hypothesis.
    """

    def __init__(self, problem: RepairProblem, steps: int, effort: Effort) -> None:
        self.problem = problem
        self._search = problem.search
        self._effort = effort
        self._margin = _MARGIN if effort is Effort.QUICK else _MARGIN_BEFORE_PRIOR
        self._prior = MovePrior(problem.start.position)
        self._prior_costs: dict[Moves, int] = {}
        # A hypothesis is finished at this index. It is lowered if none can reach the last token.
        self._end = len(problem.tokens)
        self._finished: dict[Moves, Hypothesis] = {}
        self._failed: dict[int, list[_Failed]] = {}  # By reach. They wait to be extended.
        self._lowest_costs = [INFINITY] * (self._end + 1)  # By reach.
        self._extended: set[tuple[tuple[EditKey, ...], int]] = set()
        self._extensions: Counter[int] = Counter()  # By reach.

        self.steps_taken = 0
        self.challenged: set[EditKey] = set()
        """The edits of the best hypothesis for which the search for rivals was finished."""
        self.open_orders: set[EditKey] = set()
        """The edits that swap two moves of one side, where the replies may be swapped too."""

        self._steps = self._search.steps_left = steps
        self._furthest = [self._search.follow_text([])]
        self._record(self._furthest)
        self._search_best_first()
        self.gave_up = self._search.steps_left <= 0 and not self._finished
        """Whether the first stage ran out of steps before any hypothesis finished."""
        if effort is not Effort.QUICK:
            self._renew_budget()
            self._finish_greedily()
            self._renew_budget()
        if not self._finished:
            self._stop_at_furthest()
        self._search_rivals()
        self.hit_limit = self.gave_up or self._search.steps_left <= 0
        self.ranked = self._rank()
        self.best = self.ranked[0].hypothesis
        self.chains = self._find_unknown_damage()
        """The places where the best hypothesis competes with unknown damage, in their order."""
        self._renew_budget()

    def _renew_budget(self) -> None:
        self.steps_taken += self._steps - self._search.steps_left
        self._search.steps_left = self._steps

    # The three stages.

    def _search_best_first(self, until_steps: int = 0) -> None:
        while self._search.steps_left > until_steps and (failed := self._most_promising()):
            hypothesis, is_wide = failed
            waiting = self._failed[hypothesis.reach]
            waiting.remove(failed)
            if not is_wide:
                self._extensions[hypothesis.reach] += 1
                waiting.append(_Failed(hypothesis, True))
            self._extend(hypothesis, _WIDE_WINDOW if is_wide else _NEAR_WINDOW, is_wide)

    def _most_promising(self) -> _Failed | None:
        """Return the failed hypothesis to extend next, or None if none is within `_MARGIN`.

        Each is judged by its cost after one more edit, minus the lowest cost at which any
        hypothesis has got `_HORIZON` tokens further.
        """
        # The lowest cost of getting at least as far as each index.
        costs_ahead = list(accumulate(reversed(self._lowest_costs), min))[::-1]
        cost_beyond = max(cost for cost in [0, *costs_ahead] if cost < INFINITY) + _NEAR_EDIT
        best, least_behind = None, _MARGIN
        for reach, waiting in self._failed.items():
            rival_cost = min(costs_ahead[min(reach + _HORIZON, self._end)], cost_beyond)
            near_cost = _NEAR_EDIT + _REPEAT_PENALTY * self._extensions[reach]
            for failed in waiting:
                next_cost = _WIDE_EDIT if failed.is_wide else near_cost
                behind = failed.hypothesis.cost + next_cost - rival_cost
                if behind < least_behind:
                    best, least_behind = failed, behind
        return best

    def _finish_greedily(self) -> None:
        reach = -1
        while not self._finished and self._search.steps_left > 0:
            hypothesis = min(self._furthest, key=lambda hypothesis: hypothesis.cost)
            if hypothesis.reach == reach or not self._is_worth_extending(hypothesis):
                return
            reach = hypothesis.reach
            self._record([hypothesis])
            if not self._finished and self._furthest[0].reach == reach:
                self._extend(hypothesis, _GREEDY_WINDOW, False)

    def _stop_at_furthest(self) -> None:
        """Count the furthest hypotheses as finished, so that their edits can still be judged."""
        self._end = self._furthest[0].reach
        self._failed.pop(self._end, None)
        for hypothesis in self._furthest:
            self._record_finished(hypothesis)

    def _search_rivals(self) -> None:
        """Leave out each edit of the best hypothesis, and see what else gets past its failure."""
        champion = None
        while self._search.steps_left > 0:
            best = self._rank()[0].hypothesis
            if best is not champion:  # An edit's rivals depend on the other edits, so start over.
                champion, self.challenged = best, set()
            stop = self._first_refusal(best)
            waiting = (edit for edit in best.edits if edit.key() not in self.challenged)
            edit = next((edit for edit in waiting if edit.failure < stop), None)
            if edit is None:
                return
            without = self._search.follow_text([other for other in best.edits if other is not edit])
            self._record([without])
            if without.reach < self._end:
                token = self.problem.search_tokens[edit.index]
                is_choice = without.reach == edit.index and token.is_choice()
                window = 0 if is_choice and edit.cost < _NEAR_EDIT else _NEAR_WINDOW
                self._extend(without, window, False)
            if self._search.steps_left > 0:
                self.challenged.add(edit.key())
            self._search_best_first(until_steps=self._steps // 2)

    def _find_unknown_damage(self) -> list[Chain]:
        chains = find_chains(self.problem, self.best.edits)
        if self.best.reach < len(self.problem.tokens):
            chains.append(dead_end(self.best.reach))
        elif self._effort is not Effort.QUICK:
            self._renew_budget()
            if lost_row := find_lost_row(self.problem, self._prior, self.best):
                chains.insert(0, lost_row)
            if self._search.steps_left <= 0:  # A lost row is a rival of every edit.
                self.hit_limit, self.challenged = True, set()
        return sorted(chains, key=lambda chain: chain.start)

    # Bookkeeping.

    def _extend(self, hypothesis: Hypothesis, window: int, is_wide: bool) -> None:
        """Try one more edit in the `window` tokens before a failure, unless that has been done.

        A search that runs out of steps does not count as done, so a later stage can repeat it.
        """
        key = (tuple([edit.key() for edit in hypothesis.all_edits()]), window)
        if key not in self._extended:
            self._record(self._search.get_past(hypothesis, window, is_wide))
            if self._search.steps_left > 0:
                self._extended.add(key)

    def _record(self, hypotheses: list[Hypothesis]) -> None:
        """Play new hypotheses on, branching at ambiguous tokens, and store where each one ends."""
        for hypothesis in self._search.follow_forks(hypotheses, _BEAM_WIDTH, self._margin):
            reach = hypothesis.reach
            self._lowest_costs[reach] = min(self._lowest_costs[reach], hypothesis.cost)
            if reach >= self._end:
                self._record_finished(hypothesis)
                continue
            if reach > self._furthest[0].reach:
                self._furthest = [hypothesis]
            elif reach == self._furthest[0].reach:
                self._furthest.append(hypothesis)
            waiting = self._failed.setdefault(reach, [])
            waiting.sort(key=lambda failed: failed.hypothesis.cost)
            is_full = len(waiting) >= _MAX_FAILED_PER_TOKEN
            if is_full and hypothesis.cost >= waiting[-1].hypothesis.cost:
                continue
            if self._is_worth_extending(hypothesis):
                waiting[_MAX_FAILED_PER_TOKEN - 1 :] = []
                waiting.append(_Failed(hypothesis, False))

    def _record_finished(self, hypothesis: Hypothesis) -> None:
        moves = tuple(hypothesis.moves())
        if moves not in self._finished or hypothesis.cost < self._finished[moves].cost:
            self._finished[moves] = hypothesis

    def _is_worth_extending(self, hypothesis: Hypothesis) -> bool:
        return self._first_refusal(hypothesis) == INFINITY

    def _first_refusal(self, hypothesis: Hypothesis) -> int:
        """Return the token index from which unknown damage is the likelier cause, or INFINITY."""
        for chain in find_chains(self.problem, hypothesis.edits):
            # Not even a guess may rewrite the moves after a gap so that they fit those before.
            if chain.is_refused and (chain.is_at_gap or self._effort is not Effort.GUESS):
                return chain.start
        return INFINITY

    # Ranking.

    def _rank(self) -> list[Ranked]:
        """Order the finished hypotheses by their costs and the move prior."""
        cheapest = sorted(self._finished.items(), key=lambda item: item[1].cost)[:_MAX_RANKED]
        limit = cheapest[0][1].cost + self._margin
        close = {moves: hypothesis for moves, hypothesis in cheapest if hypothesis.cost < limit}
        if len(close) == 1:
            return [Ranked(cheapest[0][1], 1.0)]
        for moves in close.keys() - self._prior_costs.keys():
            self._prior_costs[moves] = self._prior.cost(list(moves))
        costs = [hypothesis.cost + self._prior_costs[moves] for moves, hypothesis in close.items()]
        odds = [exp((min(costs) - cost) / 10) for cost in costs]
        chances = [odd / sum(odds) for odd in odds]
        ranked = self._prefer_smaller_swaps(list(map(Ranked, close.values(), chances)))
        shares: defaultdict[EditKey, float] = defaultdict(float)
        for hypothesis, chance in ranked:
            for edit in hypothesis.edits:
                shares[edit.key()] += chance

        def standing(entry: Ranked) -> float:
            # Among hypotheses that are about level, prefer the one whose edits the others share.
            return entry.chance * prod(shares[edit.key()] for edit in entry.hypothesis.edits)

        return sorted(ranked, key=standing, reverse=True)

    def _prefer_smaller_swaps(self, ranked: list[Ranked]) -> list[Ranked]:
        """Merge a hypothesis that swaps two whole rows into one that swaps only one side's moves.

        Both agree that this side's moves are swapped, and both lead to the same position. So the
        smaller swap takes the probability of both, unless the move prior is sure of the larger.
        """
        chances = dict(ranked)
        for large, large_chance in ranked:
            if not any(len(edit.moves) == 4 for edit in large.edits):
                continue
            large_keys, moves = {edit.key() for edit in large.edits}, sorted(large.moves())
            for small, small_chance in ranked:
                own = [edit for edit in small.edits if edit.key() not in large_keys]
                if (
                    small in chances
                    and [len(edit.moves) for edit in own] == [3]
                    and sorted(small.moves()) == moves
                    and large_chance < SURE * (large_chance + small_chance)
                ):
                    chances[small] += chances.pop(large)
                    self.open_orders.add(own[0].key())
                    break
        return [Ranked(*entry) for entry in chances.items()]

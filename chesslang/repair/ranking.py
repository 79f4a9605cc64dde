"""Steering the search to the best reading of a line, and judging each edit against its rivals."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import exp, prod

from chesslang.repair.error_model import SLIP
from chesslang.repair.hypothesis import NEVER, Edit, Hypothesis
from chesslang.repair.move_prior import Plausibility
from chesslang.repair.problem import WrittenLine

_MARGIN = 45  # A reading that is bound to cost this much more than another is not pursued.
_KEPT_MARGIN = 75  # Before plausibility has been weighed.
_NEAR_EDIT, _FAR_EDIT = 55, 115  # About the least that one more edit costs.
_REPEAT = 12  # For each other reading that has been taken past the same slot.
_HORIZON = 14
_NEAR_WINDOW, _FAR_WINDOW, _HURRIED_WINDOW = 240, 60, 6
_FORK_WIDTH = 48
_KEPT_PER_SLOT = 8
_MOST_WEIGHED = 60
_SMALL_SLIP, _FREE = 65, 30  # The cost of one, and what more it costs to supply a whole move.
_SURE = 0.93
_RIVAL = 0.02


@dataclass(frozen=True)
class Alternative:
    """An edit, with the best reading that makes it and the chance that it is right."""

    edit: Edit
    reading: Hypothesis
    chance: float

    def following(self) -> int:
        """How many moves then are legal, up to the next slip."""
        edit = self.edit
        later = (one for one in self.reading.edits if one.slot > edit.slot and one.cost >= SLIP)
        return next((one.ply for one in later), self.reading.plies) - edit.ply - len(edit.moves)


@dataclass(frozen=True)
class Verdict:
    """On one edit of the best reading."""

    choices: list[Alternative]
    """The edit itself, and then what other readings do in its stead, likeliest first."""
    is_sure: bool
    is_challenged: bool
    """The search for its rivals was finished."""
    is_alone: bool
    """No other reading that was found does without it."""

    @property
    def edit(self) -> Edit:
        return self.choices[0].edit


class RepairSearch:
    """`best` goes as far as the search got, which is to the end unless it gave up."""

    def __init__(
        self, written: WrittenLine, required: Sequence[Edit] = (), is_quick: bool = False
    ) -> None:
        """Every reading makes the `required` edits. A quick search stops at its first limit."""
        self._required = sorted(required, key=lambda edit: (edit.slot, edit.taken))
        self._written, self._search = written, written.search
        self._margin = _MARGIN if is_quick else _KEPT_MARGIN
        self._size = len(written.slots)
        self._plausibility = Plausibility(written.start.position)
        self._failed: dict[int, list[tuple[Hypothesis, bool]]] = {}
        self._cheapest = [NEVER] * (self._size + 1)  # By reach.
        self._furthest: list[Hypothesis] = []
        self._complete: dict[tuple[int, ...], Hypothesis] = {}
        self._weights: dict[tuple[int, ...], int] = {}
        self._done: set[object] = set()
        self._visits: Counter[int] = Counter()
        self._challenged: set[tuple[int, ...]] = set()
        self._champion: Hypothesis | None = None

        steps = self._search.steps_left = written.steps
        self._furthest = [self._search.as_written(self._required)]
        self._take(self._furthest)
        self._explore()
        self.gave_up = self._search.steps_left <= 0 and not self._complete
        self.steps_taken = steps - self._search.steps_left
        if not is_quick:
            self._hurry(steps)
            self.steps_taken += steps - self._search.steps_left
            self._search.steps_left = steps
        left = self._search.steps_left
        while self._complete and self._challenge():
            self._explore(until=steps // 2)
        self.steps_taken += left - self._search.steps_left
        self.ranked = self._ranked()
        self.best = self.ranked[0][0]
        self.is_complete = self.best.reach == self._size

    def verdicts(self) -> list[Verdict]:
        edits = self.best.edits
        keys = [{edit.key() for edit in reading.edits} for reading, _ in self.ranked]
        found = []
        for edit in edits:
            own, rivals = 0.0, dict[tuple[int, ...], Alternative]()
            for (reading, chance), made in zip(self.ranked, keys, strict=True):
                others = [one for one in reading.edits if one.key() not in keys[0]]
                if edit.key() in made:
                    own += chance
                elif others:
                    other = min(others, key=lambda one: abs(one.slot - edit.slot))
                    known = rivals.get(other.key(), Alternative(other, reading, 0))
                    rivals[other.key()] = Alternative(
                        known.edit, known.reading, known.chance + chance
                    )
            ranked = sorted(rivals.values(), key=lambda choice: -choice.chance)
            choices = [
                Alternative(edit, self.best, own),
                *(one for one in ranked if one.chance > _RIVAL * own),
            ]
            is_challenged = edit.key() in self._challenged
            is_sure = own >= _SURE and is_challenged and self._is_borne_out(edit)
            found.append(Verdict(choices, is_sure, is_challenged, own > 1 - 1e-9))
        return found

    def _is_borne_out(self, edit: Edit) -> bool:
        """Any line can be made legal, so the moves around an edit must speak for it."""
        edits, after = self.best.edits, min(self.best.plies - edit.ply - len(edit.moves), 8)
        excess = {one: self._excess(one) for one in edits if abs(one.ply - edit.ply) <= 8}
        # Rivals are sought for one edit at a time, which misses those of two free choices together.
        free = [
            one for one, cost in excess.items() if cost >= _FREE and abs(one.ply - edit.ply) < 4
        ]
        is_unsearched = self.gave_up or (len(free) > 1 and len(edits) > len(free))
        if not self.is_complete or (is_unsearched and excess[edit] > 0):
            return False
        return sum(excess.values()) <= _FREE + 10 * after

    def _excess(self, edit: Edit) -> int:
        """How much less of the text an edit keeps than the mending of a small slip does."""
        if not edit.taken or self._written.slots[edit.slot].is_blank:
            return _FREE * len(edit.moves)
        return max(edit.cost - _SMALL_SLIP, 0)

    def _take(self, readings: list[Hypothesis]) -> None:
        for reading in self._search.outcomes(readings, _FORK_WIDTH, self._margin):
            reach = reading.reach
            if self._required and not self._obeys(reading):
                continue
            self._cheapest[reach] = min(self._cheapest[reach], reading.cost)
            if reach == self._size:
                key = tuple(reading.moves())
                if key not in self._complete or reading.cost < self._complete[key].cost:
                    self._complete[key] = reading
                continue
            if reach > self._furthest[0].reach:
                self._furthest = []
            if not self._furthest or reach == self._furthest[0].reach:
                self._furthest.append(reading)
            waiting = self._failed.setdefault(reach, [])
            if len(waiting) < _KEPT_PER_SLOT:  # They come cheapest first.
                waiting.append((reading, False))
            elif reading.cost < waiting[-1][0].cost:
                waiting[-1] = (reading, False)
            waiting.sort(key=lambda pair: pair[0].cost)

    def _obeys(self, reading: Hypothesis) -> bool:
        made = {edit.key() for edit in reading.edits}
        return all(edit.key() in made for edit in self._required if edit.slot < reading.reach)

    def _extend(self, reading: Hypothesis, window: int, is_wide: bool) -> None:
        key = (tuple([edit.key() for edit in reading.all_edits()]), window)
        if key not in self._done:
            self._done.add(key)
            self._take(self._search.past(reading, window, is_wide))

    def _explore(self, until: int = 0) -> None:
        """Take up the failed reading that is least behind those that got further."""
        while self._search.steps_left > until:
            ahead = list(accumulate(reversed(self._cheapest), min))[::-1]
            beyond = max(cost for cost in [0, *ahead] if cost < NEVER) + _NEAR_EDIT
            best, lowest = None, _MARGIN
            for reach, waiting in self._failed.items():
                rival = min(ahead[min(reach + _HORIZON, self._size)], beyond)
                for pair in waiting:
                    behind = pair[0].cost + (_FAR_EDIT if pair[1] else _NEAR_EDIT) - rival
                    behind += 0 if pair[1] else _REPEAT * self._visits[reach]
                    if behind < lowest:
                        best, lowest = pair, behind
            if best is None:
                return
            reading, is_wide = best
            self._failed[reading.reach].remove(best)
            if not is_wide:
                self._visits[reading.reach] += 1
                self._failed[reading.reach].append((reading, True))
            self._extend(reading, _FAR_WINDOW if is_wide else _NEAR_WINDOW, is_wide)

    def _hurry(self, steps: int) -> None:
        """Get to the end somehow, looking only a little way back."""
        self._search.steps_left, reach = steps, -1
        while not self._complete and self._search.steps_left > 0:
            reading = min(self._furthest, key=lambda one: one.cost)
            if reading.reach == reach:
                return
            reach = reading.reach
            self._take([reading])
            if not self._complete and self._furthest[0].reach == reach:
                self._extend(reading, _HURRIED_WINDOW, False)

    def _challenge(self) -> bool:
        """Look for the rivals of one more edit of the best reading, with the others in place."""
        best = self._ranked()[0][0]
        if best is not self._champion:  # An edit has other rivals beside other edits.
            self._champion, self._challenged = best, {edit.key() for edit in self._required}
        edit = next((one for one in best.edits if one.key() not in self._challenged), None)
        if edit is None or self._search.steps_left <= 0:
            return False
        without = self._search.as_written([one for one in best.edits if one is not edit])
        self._take([without])
        if without.reach < self._size:
            is_choice = without.reach == edit.slot and self._written.slots[edit.slot].is_open()
            self._extend(
                without, 0 if is_choice and edit.cost < _NEAR_EDIT else _NEAR_WINDOW, False
            )
        if self._search.steps_left > 0:
            self._challenged.add(edit.key())
        return True

    def _ranked(self) -> list[tuple[Hypothesis, float]]:
        """The readings that get furthest, each with its chance."""
        readings = self._complete or {tuple(one.moves()): one for one in self._furthest}
        cheapest = sorted(readings.items(), key=lambda pair: pair[1].cost)[:_MOST_WEIGHED]
        close = [pair for pair in cheapest if pair[1].cost < cheapest[0][1].cost + self._margin]
        for moves, _ in close if len(close) > 1 else []:
            if moves not in self._weights:
                self._weights[moves] = self._plausibility.cost(list(moves))
        costs = [one.cost + self._weights.get(moves, 0) for moves, one in close]
        odds = [exp((min(costs) - cost) / 10) for cost in costs]
        ranked = [(one, own / sum(odds)) for (_, one), own in zip(close, odds, strict=True)]
        shares: defaultdict[tuple[int, ...], float] = defaultdict(float)
        for reading, chance in ranked:
            for edit in reading.edits:
                shares[edit.key()] += chance

        def standing(pair: tuple[Hypothesis, float]) -> float:
            """Of readings that are about level, the first is the one whose edits others share."""
            return pair[1] * prod(shares[edit.key()] for edit in pair[0].edits)

        return sorted(ranked, key=standing, reverse=True)

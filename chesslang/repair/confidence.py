"""Decides which edits of the best hypothesis are sure, and lists the alternatives to each.

An edit's *rivals* are the edits that other hypotheses make in its place. An edit is *sure* if:

1. Its probability is at least `SURE`, allowing for both the other hypotheses and the possibility
   of damage that the error model does not cover (see `unknown_damage`).
2. The search for its rivals did not run out of steps.
3. Enough legal moves follow it, if its moves are largely guessed rather than read from the text.

Costs are negative log probabilities, in tenths of a nat.
"""

from collections.abc import Iterable

from chesslang.repair.hypothesis import Edit, Hypothesis
from chesslang.repair.move_change import MoveChange
from chesslang.repair.ranking import SURE, EditKey, RepairSearch

_MIN_RIVAL_SHARE = 0.02  # A rival is listed if it has this share of the edit's own chance.
_SMALL_SLIP = 65  # The cost of a typical typo.
_INVENTED_MOVE = 30  # What guessing a whole move counts for, in `_invention`.
_NEARBY_PLIES = 8
_CREDIT_PER_PLY = 10


def judge_edits(search: RepairSearch) -> list[MoveChange]:
    """Return each edit of the best hypothesis with its probability, rivals and sureness."""
    keys = [{edit.key() for edit in entry.hypothesis.edits} for entry in search.ranked]
    changes = []
    for edit in search.best.edits:
        share, rivals = 0.0, []
        for (hypothesis, chance), made in zip(search.ranked, keys, strict=True):
            if edit.key() in made:
                share += chance
            elif others := [other for other in hypothesis.edits if other.key() not in keys[0]]:
                nearest = min(others, key=lambda other: abs(other.index - edit.index))
                rivals.append((nearest, hypothesis, chance))
        trust = trust_in(search, edit)
        is_sure = share * trust >= SURE and edit.key() in search.challenged
        likely_rivals = [
            rival
            for rival in merge_equal_edits(search, rivals, trust)
            if rival.chance > _MIN_RIVAL_SHARE * share * trust
        ]
        changes.append(
            MoveChange(
                search.problem,
                edit,
                search.best,
                share * trust,
                is_sure=is_sure and _is_borne_out(search, edit),
                rivals=tuple(likely_rivals),
                is_only=share > 1 - 1e-9,
                is_order_open=edit.key() in search.open_orders,
            )
        )
    return changes


def trust_in(search: RepairSearch, edit: Edit) -> float:
    """Return the probability that the failure behind an edit is not due to unknown damage."""
    doubts = (chain.chance for chain in search.chains if chain.casts_doubt_on(search.problem, edit))
    return 1 - max(doubts, default=0)


def merge_equal_edits(
    search: RepairSearch, edits: Iterable[tuple[Edit, Hypothesis, float]], trust: float = 1
) -> list[MoveChange]:
    """Merge the edits that several hypotheses share, and return them with the likeliest first.

    The probabilities of equal edits are added up, and multiplied by `trust`.
    """
    first: dict[EditKey, tuple[Edit, Hypothesis]] = {}
    chances: dict[EditKey, float] = {}
    for edit, hypothesis, chance in edits:
        first.setdefault(edit.key(), (edit, hypothesis))
        chances[edit.key()] = chances.get(edit.key(), 0) + chance
    changes = [MoveChange(search.problem, *first[key], chances[key] * trust) for key in first]
    return sorted(changes, key=lambda change: -change.chance)


def _is_borne_out(search: RepairSearch, edit: Edit) -> bool:
    """Return whether enough legal moves follow an edit to confirm it.

    The more of it and of the edits near it is guessed, the more moves are needed. Near the end of
    a line, almost any guess is legal.
    """
    edits = search.best.edits
    invented = {
        other: _invention(search, other)
        for other in edits
        if abs(other.ply - edit.ply) <= _NEARBY_PLIES
    }
    # The search varies one edit at a time, so two guesses close together may have a rival that
    # was never tried. That does not apply if they are the only edits.
    close_inventions = sum(
        cost >= _INVENTED_MOVE and abs(other.ply - edit.ply) < 4 for other, cost in invented.items()
    )
    may_have_rival = search.gave_up or 1 < close_inventions < len(edits)
    if may_have_rival and invented[edit] > 0:
        return False
    plies_after = min(search.best.plies - edit.ply - len(edit.moves), _NEARBY_PLIES)
    return sum(invented.values()) <= _INVENTED_MOVE + _CREDIT_PER_PLY * plies_after


def _invention(search: RepairSearch, edit: Edit) -> int:
    """Return how much of an edit is guessed rather than read, as its cost above a typical typo."""
    if not edit.taken or search.problem.search_tokens[edit.index].is_blank:
        return _INVENTED_MOVE * len(edit.moves)
    return max(edit.cost - _SMALL_SLIP, 0)

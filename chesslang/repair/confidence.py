"""Decides which edits of the best hypothesis are sure, and finds the rivals of the others.

An edit is sure if three things hold:

1. It has a chance of at least `SURE`, against both the other hypotheses and unknown damage.
2. The search for its rivals was finished.
3. If it keeps little of the text, enough legal moves follow it.
"""

from collections.abc import Iterable

from chesslang.repair.hypothesis import Edit, Hypothesis
from chesslang.repair.move_change import MoveChange
from chesslang.repair.ranking import SURE, EditKey, RepairSearch

_MIN_RIVAL_SHARE = 0.02  # A rival is listed if it has this share of the edit's own chance.
_SMALL_SLIP = 65
_INVENTED_MOVE = 30  # How much more than a small slip it is, to supply a whole move.
_NEARBY_PLIES = 8
_CREDIT_PER_PLY = 10


def judge_edits(search: RepairSearch) -> list[MoveChange]:
    """Give each edit of the best hypothesis its chance and its rivals, and say if it is sure."""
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
    """Return the chance that an edit is not an effect of unknown damage."""
    doubts = (chain.chance for chain in search.chains if chain.casts_doubt_on(search.problem, edit))
    return 1 - max(doubts, default=0)


def merge_equal_edits(
    search: RepairSearch, edits: Iterable[tuple[Edit, Hypothesis, float]], trust: float = 1
) -> list[MoveChange]:
    """Add up the chances of equal edits in several hypotheses. The likeliest comes first."""
    first: dict[EditKey, tuple[Edit, Hypothesis]] = {}
    chances: dict[EditKey, float] = {}
    for edit, hypothesis, chance in edits:
        first.setdefault(edit.key(), (edit, hypothesis))
        chances[edit.key()] = chances.get(edit.key(), 0) + chance
    changes = [MoveChange(search.problem, *first[key], chances[key] * trust) for key in first]
    return sorted(changes, key=lambda change: -change.chance)


def _is_borne_out(search: RepairSearch, edit: Edit) -> bool:
    """Say whether the moves after an edit speak for it. Near the end, much can be made legal."""
    edits = search.best.edits
    invented = {
        other: _invention(search, other)
        for other in edits
        if abs(other.ply - edit.ply) <= _NEARBY_PLIES
    }
    # We vary one edit at a time, so two invented moves close together may have an alternative that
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
    """Measure how much less of the text an edit keeps than the repair of a small slip does."""
    if not edit.taken or search.problem.search_tokens[edit.index].is_blank:
        return _INVENTED_MOVE * len(edit.moves)
    return max(edit.cost - _SMALL_SLIP, 0)

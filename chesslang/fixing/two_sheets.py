"""Two players' sheets of one game, set side by side."""

from dataclasses import replace

from chesslang.repair.written_line import UNREADABLE_SIGN, LineEntry

_BAND = 40  # How many moves one sheet may be ahead of the other.
# What it costs to pair two texts, or to leave one alone. At the end, a player may have stopped.
_PER_CHARACTER, _UNLIKE, _UNREAD, _OTHER_SIDE = 5, 24, 8, 4
_ALONE, _ALONE_AT_END = 16, 8
_LEAST_ALIKE = 0.3

Cell = tuple[int, int]  # How many moves of each sheet have been dealt with.


def aligned(own: list[LineEntry], other: list[LineEntry]) -> list[LineEntry] | None:
    """The moves of the first, each with the second's text. None if these are different games."""
    ours, theirs = _moves(own), _moves(other)
    entries = []
    for a, b in _pairs(ours, theirs):
        if a is None:
            entries.append(LineEntry("", second=theirs[b or 0][0].text))
        elif b is None:
            entries.append(replace(ours[a][0], second=""))
        else:
            entries.append(replace(ours[a][0], second=theirs[b][0].text, may_be_glyph=False))
    entries = [entry for entry in entries if entry.text or entry.witnesses()]
    both = [texts for entry in entries if len(texts := entry.witnesses()) == 2]
    alike = sum(_apart(*texts) <= _PER_CHARACTER for texts in both)
    return entries if ours and alike >= _LEAST_ALIKE * len(both) else None


def _moves(entries: list[LineEntry]) -> list[tuple[LineEntry, int]]:
    """Each with its column on the sheet."""
    found, column = [], 0
    for at, entry in enumerate(entries):
        if entry.number < 0:
            found.append((entry, column))
            column = 1 - column
        elif at < 2 or entries[at - 2].number != entry.number:
            column = 0
    return found


def _apart(one: str, other: str) -> int:
    if UNREADABLE_SIGN in (one, other):
        return _UNREAD
    return min(_PER_CHARACTER * len(set(one) ^ set(other)), _UNLIKE)


def _pairs(
    ours: list[tuple[LineEntry, int]], theirs: list[tuple[LineEntry, int]]
) -> list[tuple[int | None, int | None]]:
    """The cheapest alignment, as indexes."""
    ways: dict[Cell, tuple[int, Cell]] = {(0, 0): (0, (0, 0))}
    for a in range(len(ours) + 1):
        first = min(max(a - _BAND, 0), len(theirs))
        for b in range(
            first, len(theirs) + 1 if a == len(ours) else min(a + _BAND, len(theirs)) + 1
        ):
            alone = _ALONE_AT_END if a == len(ours) or b == len(theirs) else _ALONE
            steps = [(alone, (a - 1, b)), (alone, (a, b - 1))]
            if a and b:
                (one, column), (other, its_column) = ours[a - 1], theirs[b - 1]
                cost = _apart(one.text, other.text) + _OTHER_SIDE * (column != its_column)
                steps.append((cost, (a - 1, b - 1)))
            if a or b:
                ways[a, b] = min((ways[at][0] + cost, at) for cost, at in steps if at in ways)
    pairs, cell = [], (len(ours), len(theirs))
    while cell != (0, 0):
        (a, b), before = cell, ways[cell][1]
        pairs.append((a - 1 if before[0] < a else None, b - 1 if before[1] < b else None))
        cell = before
    return pairs[::-1]

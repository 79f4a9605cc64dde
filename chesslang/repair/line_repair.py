"""The best legal reading of a list of written moves."""

from collections.abc import Sequence
from dataclasses import dataclass

from chesslang.interpreter.tree import Line
from chesslang.limits import REPAIR_STEPS_PER_LINE
from chesslang.registry.dialect import Dialect
from chesslang.repair.problem import WrittenLine
from chesslang.repair.ranking import RepairSearch
from chesslang.repair.text_changes import spellings, then_legal
from chesslang.repair.written_line import LineEntry


@dataclass(frozen=True)
class MoveChange:
    """`new` stands in the place of `old`, which starts at `index` in the written moves."""

    index: int
    old: tuple[str, ...]
    new: tuple[str, ...]
    ply: int
    """How many moves of the reading come before it."""
    is_sure: bool
    evidence: str


@dataclass(frozen=True)
class MendedLine:
    moves: list[int]
    changes: list[MoveChange]
    reach: int
    """How many of the written moves it accounts for: all, unless the search gave up."""


def mend(
    dialect: Dialect,
    start: Line,
    written: Sequence[tuple[str, int | None]],
    steps: int = REPAIR_STEPS_PER_LINE,
) -> MendedLine:
    """The moves go on from the end of `start`. Each is a text, and the number before it if any."""
    entries, counts = list[LineEntry](), list[int]()
    for count, (text, number) in enumerate(written):
        entries += (
            [LineEntry(text)]
            if number is None
            else [LineEntry(str(number), number), LineEntry(text)]
        )
        counts += [count] * (len(entries) - len(counts))
    line = WrittenLine(dialect, start, entries, steps)
    weighing = RepairSearch(line)
    changes = []
    for verdict in weighing.verdicts():
        edit = verdict.edit
        old = [one.text for one in entries[edit.slot : edit.slot + edit.taken] if one.number < 0]
        new = spellings(line, edit, weighing.best)
        if (old or new) and (line.changes_text(edit, weighing.best) or not verdict.is_sure):
            change = (counts[edit.slot], tuple(old), tuple(new), edit.ply, verdict.is_sure)
            changes.append(MoveChange(*change, then_legal(verdict.choices[0].following())))
    return MendedLine(weighing.best.moves(), changes, [*counts, len(written)][weighing.best.reach])

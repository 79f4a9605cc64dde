"""What the repair search may conclude when it runs out of steps."""

import pytest

from chesslang.interpreter.tree import Line
from chesslang.registry.dialect import built_in_dialect
from chesslang.repair.line_repair import repair_line
from chesslang.repair.written_line import written_main_line

GAME = (
    "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 8. c3 O-O "
    "9. h3 Nb8 10. d4 Nbd7 11. Nbd2 Bb7 12. Bc2 Re8 *"
)


def repair(text, steps):
    dialect = built_in_dialect("pgn")
    [raw] = dialect.reader.read_text(text)
    start = Line(dialect.interpreter().play(raw).main_line.start)
    return repair_line(dialect, start, written_main_line(dialect.grammar, raw).tokens, steps=steps)


def test_a_search_that_was_cut_short_is_not_taken_as_a_search_for_rivals():
    # The budget is enough to try the last few moves before `Nbd7`, but not all of them.
    search = repair(GAME.replace("Nb8", "Na5"), 1_400)._search
    assert search.gave_up and search.best.edits and not search.challenged
    assert search.steps_taken > 3 * 1_400  # The third stage has tried it again.


@pytest.mark.parametrize("steps", [2_000, 3_000, 100_000])
def test_a_small_budget_does_not_hide_that_a_row_may_be_lost(steps):
    found = repair(GAME.replace("Re1", "Rd1"), steps)
    assert [(change.new, change.is_sure) for change in found.changes] == [(("Re1",), False)]
    assert found.hit_limit or found.lost_row

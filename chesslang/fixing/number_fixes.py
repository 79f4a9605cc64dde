"""Move numbers, once the moves are right. They are only counted, so nothing is played."""

import re
from collections.abc import Iterator

from chesslang import ir
from chesslang.diagnostics import count_of
from chesslang.fixing.fix import Doubt, sure
from chesslang.interpreter.tree import PlayedGame
from chesslang.registry.dialect import Dialect
from chesslang.repair.text_changes import TextChange, replacing
from chesslang.repair.written_line import EntryLine, LineEntry, main_line
from chesslang.rules.board import is_initial_position

_DIGITS = re.compile(r"\d+")


def _counted_lines(dialect: Dialect, game: PlayedGame) -> Iterator[list[tuple[LineEntry, int]]]:
    """Each line's entries with their turns: twice the number that is due, plus one for Black."""
    main, start = main_line(dialect.grammar, game.raw), game.main_line.start
    number = start.fullmove_number
    if main.entries and main.entries[0].number >= 0 and not is_initial_position(start):
        number = main.entries[0].number
    return _counted(main, 2 * number + start.turn)


def _counted(line: EntryLine, turn: int) -> Iterator[list[tuple[LineEntry, int]]]:
    turns = [turn]
    for entry in line.entries:
        turns.append(turns[-1] + (entry.number < 0 and not entry.may_be_glyph))
    yield list(zip(line.entries, turns, strict=False))
    for before, variation in line.variations:
        yield from _counted(variation, turns[before] - 1)


def miscounts(dialect: Dialect, game: PlayedGame) -> int:
    pairs = (pair for line in _counted_lines(dialect, game) for pair in line)
    return sum(entry.number not in (-1, turn >> 1) for entry, turn in pairs)


def number_doubts(dialect: Dialect, game: PlayedGame, is_shifted: bool) -> Iterator[Doubt]:
    """A run of wrong numbers is one repair. Shifted moves also get them before White's again."""
    for line in _counted_lines(dialect, game):
        run: list[TextChange] = []
        for change in [*_changes(dialect, game, line, is_shifted), None]:
            if change is not None:
                run.append(change)
            elif run:
                first, splices = run[0], tuple(one for change in run for one in change.edits)
                more = f", and {count_of(len(run) - 1, 'later number')} likewise" * (len(run) > 1)
                whole = TextChange(first.span, first.old, first.new, splices)
                yield sure(whole, f"as the moves are counted{more}")
                run = []


def _changes(
    dialect: Dialect, game: PlayedGame, line: list[tuple[LineEntry, int]], is_shifted: bool
) -> Iterator[TextChange | None]:
    """For each number, its change if it needs one."""
    batch, forms = game.raw.buffer, dialect.exporter.templates
    is_shifted = is_shifted and any(entry.number >= 0 for entry, _ in line)
    for at, (entry, turn) in enumerate(line):
        number, start = batch.instructions[entry.item], entry.span[0]
        if entry.number < 0 or not isinstance(number, ir.MoveNumber):
            is_bare = not (turn & 1 or entry.may_be_glyph or (at and line[at - 1][0].number >= 0))
            if is_shifted and is_bare and (new := forms.move_number(turn)):
                yield TextChange(entry.span, "", new, ((start, start, new + " "),))
            continue
        is_wrong = entry.number != turn >> 1
        has_no_move = at + 1 == len(line) or line[at + 1][0].number >= 0
        is_misplaced = bool(turn & 1 and at and not number.for_black)
        if (is_wrong or is_shifted) and (has_no_move or is_misplaced):
            yield replacing(batch.text, entry.span, "")
        elif is_wrong:
            digits = forms.digits(turn >> 1) or str(turn >> 1)
            yield replacing(batch.text, entry.span, _DIGITS.sub(digits, entry.text, 1))
        else:
            yield None

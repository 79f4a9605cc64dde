"""Move numbers, once the moves are right. They are only counted, so nothing is played."""

import re
from collections.abc import Iterator

from chesslang import ir
from chesslang.diagnostics import counted
from chesslang.dialects.dialect import Dialect
from chesslang.explaining.entries import Entry, EntryLine, main_line
from chesslang.explaining.proposals import Proposal, Splice, removal
from chesslang.machine.game import PlayedGame
from chesslang.repair.doubts import Doubt, sure
from chesslang.rules.board import is_standard_start

_DIGITS = re.compile(r"\d+")


def _counted_lines(dialect: Dialect, game: PlayedGame) -> Iterator[list[tuple[Entry, int]]]:
    """Each line's entries with their turns: twice the number that is due, plus one for Black."""
    main, start = main_line(dialect.grammar, game.score), game.line.start
    number = start.number
    if main.entries and main.entries[0].number >= 0 and not is_standard_start(start):
        number = main.entries[0].number
    return _counted(main, 2 * number + start.turn)


def _counted(line: EntryLine, turn: int) -> Iterator[list[tuple[Entry, int]]]:
    turns = [turn]
    for entry in line.entries:
        turns.append(turns[-1] + (entry.number < 0 and not entry.may_be_glyph))
    yield list(zip(line.entries, turns, strict=False))
    for before, variation in line.variations:
        yield from _counted(variation, turns[before] - 1)


def miscounts(dialect: Dialect, game: PlayedGame) -> int:
    pairs = (pair for line in _counted_lines(dialect, game) for pair in line)
    return sum(entry.number not in (-1, turn >> 1) for entry, turn in pairs)


def number_doubts(dialect: Dialect, game: PlayedGame) -> Iterator[Doubt]:
    """A run of numbers that are all wrong is one repair."""
    for line in _counted_lines(dialect, game):
        run: list[Proposal] = []
        for change in [*_changes(dialect, game, line), None]:
            if change is not None:
                run.append(change)
            elif run:
                first, splices = run[0], tuple(one for change in run for one in change.splices)
                more = f", and {counted(len(run) - 1, 'later number')} likewise" * (len(run) > 1)
                whole = Proposal(first.span, first.old, first.new, splices)
                yield sure(whole, f"as the moves are counted{more}")
                run = []


def _changes(
    dialect: Dialect, game: PlayedGame, line: list[tuple[Entry, int]]
) -> Iterator[Proposal | None]:
    """For each number, its change if it needs one."""
    batch, forms = game.score.batch, dialect.exporter.forms
    is_shifted = False
    for at, (entry, turn) in enumerate(line):
        number, later = batch.instructions[entry.item], line[at + 1 : at + 2]
        if entry.number < 0 or not isinstance(number, ir.Number):
            continue
        before_black = bool(turn & 1 and at and not number.for_black)
        is_shifted = before_black and (is_shifted or entry.number != turn >> 1)
        if is_shifted or (entry.number != turn >> 1 and (not later or later[0][0].number >= 0)):
            splices: list[Splice] = [removal(batch.text, entry.span)]
            # It stands before Black's move, and White's next one may be left without a number.
            for white, due in line[at + 2 : at + 3] if is_shifted else []:
                if white.number < 0 and later[0][0].number < 0:
                    splices.append((white.span[0], white.span[0], forms.number(due) + " "))
            yield Proposal(entry.span, entry.text, "", tuple(splices))
        elif entry.number != turn >> 1:
            new = _DIGITS.sub(forms.digits(turn >> 1) or str(turn >> 1), entry.text, 1)
            yield Proposal(entry.span, entry.text, new, ((*entry.span, new),))
        else:
            yield None

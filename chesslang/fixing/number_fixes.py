"""Repairs move numbers and counts, once the moves are right. It plays no moves."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from chesslang import ir
from chesslang.diagnostics import count_of
from chesslang.fixing.fix import Fix
from chesslang.interpreter.tree import PlayedGame
from chesslang.registry.dialect import Dialect
from chesslang.repair.text_changes import TextChange, TextEdit, replace_span
from chesslang.repair.written_line import WrittenLine, WrittenToken, find_gaps, written_main_line
from chesslang.rules.board import is_initial_position

_DIGITS = re.compile(r"\d+")


class _Counted(NamedTuple):
    token: WrittenToken
    turn: int
    """Twice the move number that is due at the token, plus one if Black is to move."""


def count_wrong_numbers(dialect: Dialect, game: PlayedGame) -> int:
    tokens = (counted for line in _count_lines(dialect, game) for counted in line)
    return sum(token.is_number and token.number != turn // 2 for token, turn in tokens)


def number_fixes(dialect: Dialect, game: PlayedGame, is_shifted: bool) -> Iterator[Fix]:
    """Yield one fix for each series of wrong numbers. It is not sure if it would close a gap.

    If the moves have been shifted to other columns, White's also get numbers where they lack them.
    """
    for line in filter(None, _count_lines(dialect, game)):
        gaps = find_gaps([token for token, _ in line], line[0].turn)
        reasons = {line[gap.index].token.span: str(gap) for gap in gaps if gap.is_confirmed}
        changes = _number_changes(dialect, game, line, is_shifted)
        for is_wrong, group in groupby(changes, key=lambda change: change is not None):
            if is_wrong:
                series = list(filter(None, group))
                gap = next((change for change in series if change.span in reasons), None)
                if gap is None or is_shifted:
                    yield Fix.sure(_join(series))
                else:
                    reason = reasons[gap.span]
                    yield Fix(gap.span, [_join(series)], reason=reason, marked_edit=gap.edits[0])


def count_fixes(dialect: Dialect, game: PlayedGame) -> Iterator[Fix]:
    """Correct the count above the moves or commands, in a layout that has one."""
    raw, buffer = game.raw, game.raw.buffer
    for index in range(raw.first, raw.last):
        count = buffer.instructions[index]
        if isinstance(count, ir.Count):
            seen = len(written_main_line(dialect.grammar, raw).tokens)
            digits = _DIGITS.search(buffer.text, buffer.starts[index], buffer.ends[index])
            if count.value != seen and digits:
                noun = "command" if game.is_script else "move"
                evidence = f"{count_of(seen, noun)} follow{'s' if seen == 1 else ''}"
                yield Fix.sure(replace_span(buffer.text, digits.span(), str(seen), evidence))


def _count_lines(dialect: Dialect, game: PlayedGame) -> Iterator[list[_Counted]]:
    """Yield the tokens of the main line and of each variation, each with the turn that is due."""
    main_line, start = written_main_line(dialect.grammar, game.raw), game.main_line.start
    number = start.fullmove_number
    if main_line.tokens and main_line.tokens[0].is_number and not is_initial_position(start):
        number = main_line.tokens[0].number
    return _count_line(main_line, 2 * number + start.turn)


def _count_line(line: WrittenLine, first_turn: int) -> Iterator[list[_Counted]]:
    turns = [first_turn]
    for token in line.tokens:
        turns.append(turns[-1] + (not token.is_number and not token.may_be_nag))
    yield list(map(_Counted, line.tokens, turns))
    for tokens_before, variation in line.variations:
        yield from _count_line(variation, turns[tokens_before] - 1)


def _number_changes(
    dialect: Dialect, game: PlayedGame, line: list[_Counted], is_shifted: bool
) -> Iterator[TextChange | None]:
    """Yield a change for each number that is wrong or missing, and None for each that is right."""
    buffer, templates = game.raw.buffer, dialect.exporter.templates
    is_shifted = is_shifted and any(token.is_number for token, _ in line)
    for index, (token, turn) in enumerate(line):
        number, is_blacks_turn = buffer.instructions[token.buffer_index], turn % 2 == 1
        if not token.is_number or not isinstance(number, ir.MoveNumber):
            has_number = index > 0 and line[index - 1].token.is_number
            lacks_number = not (is_blacks_turn or token.may_be_nag or has_number)
            if is_shifted and lacks_number and (new := templates.move_number(turn)):
                start = token.span[0]
                yield TextChange(token.span, "", new, (TextEdit(start, start, new + " "),))
            continue
        is_wrong = token.number != turn // 2
        has_no_move = index + 1 == len(line) or line[index + 1].token.is_number
        is_misplaced = is_blacks_turn and index > 0 and not number.for_black
        if (is_wrong or is_shifted) and (has_no_move or is_misplaced):
            yield replace_span(buffer.text, token.span, "")
        elif is_wrong:
            digits = templates.digits(turn // 2) or str(turn // 2)
            yield replace_span(buffer.text, token.span, _DIGITS.sub(digits, token.text, 1))
        else:
            yield None


def _join(series: list[TextChange]) -> TextChange:
    """Make one change of several, which is reported at the first."""
    first, evidence = series[0], "as the moves are counted"
    if len(series) > 1:
        evidence += f", and {count_of(len(series) - 1, 'later number')} likewise"
    edits = tuple(edit for change in series for edit in change.edits)
    return TextChange(first.span, first.old, first.new, edits, evidence)

"""From a finding to a diagnostic. Explaining is slow, so only those that are shown come here."""

import re

from chesslang import ir
from chesslang.diagnostics import Diagnostic, Excerpt, listed, quoted
from chesslang.engine.notation import Library, Notation
from chesslang.engine.suggestions import (
    LONGEST_REPAIRED,
    MOST_SUGGESTED,
    Repairs,
    other_readings,
    read,
    writes,
)
from chesslang.engine.syntax_errors import explain_syntax
from chesslang.machine.explain import explain
from chesslang.machine.findings import Cause, Finding, turn_name
from chesslang.machine.game import Line
from chesslang.machine.geometry import cell_text
from chesslang.machine.resolve import candidates

_EXCERPT_MARGIN = 150
_MOST_RECALLED = 60
_NEXT_WORD = re.compile(r" (\S+)")
# With these causes the piece and the square are plausible, so the text is not doubted.
_NEARLY_RIGHT = ("ambiguous-move", "game-over", "missing-promotion", "invalid-promotion")


def diagnose(library: Library, notation: Notation, file: str, finding: Finding) -> Diagnostic:
    place = finding.place
    line = None if finding.line is None else finding.line.branch_at(max(finding.ply, 0))
    in_play = line if finding.ply >= 0 and not notation.dialect.is_script else None
    cause, replacements = _explained(library, notation, finding, in_play)
    if in_play is not None and cause.fixes and not replacements:
        spelt = (notation.speller.move(in_play, move) for move in cause.fixes[: MOST_SUGGESTED * 2])
        replacements = [text for text in dict.fromkeys(spelt) if text and text != place.text()]

    # Causes that come from the machine have already narrowed their place.
    narrowed = place.within(cause.span) if finding.cause is None else place
    batch, (start, end) = place.batch, narrowed.offsets()
    advice = cause.advice
    if replacements:
        options = listed([quoted(text, 80) for text in replacements])
        if finding.is_error:
            advice = f"did you mean {options}? {advice[:1].upper()}{advice[1:]}".rstrip()
        else:
            advice = "; ".join(filter(None, [f"write {options}", advice]))
    first, last = batch.locate(start), batch.locate(end)
    return Diagnostic(
        file,
        *first,
        *last,
        "error" if finding.is_error else "warning",
        cause.code,
        cause.message,
        advice or None,
        tuple(replacements),
        finding.game or None,
        cause.label,
        cause.notes,
        turn_name(in_play.position) if in_play and finding.game else "",
        _excerpt(batch, start, first[1], line if finding.is_error else None, cause),
        (*batch.locate(place.offsets()[0]), *batch.locate(place.offsets()[1])),
    )


def _explained(
    library: Library, notation: Notation, finding: Finding, line: Line | None
) -> tuple[Cause, list[str]]:
    place, instruction = finding.place, finding.instruction
    if isinstance(instruction, ir.Number):
        return _stray_number(library, notation, place.text(), line)
    if isinstance(instruction, ir.Fault):
        cause, repairs = explain_syntax(library, notation, instruction, place.text(), line)
        if line is not None and not instruction.code and (whole := _joined(notation, place, line)):
            cause.advice = f"write {quoted(whole)}, with no space in it"
            return cause, []
        return cause, repairs
    if finding.cause is not None:
        return finding.cause, []
    assert isinstance(instruction, ir.Move) and line is not None
    cause = explain(line, instruction)
    if cause.code in _NEARLY_RIGHT or len(place.text()) > LONGEST_REPAIRED:
        return cause, []
    cause.notes += _legal_elsewhere(library, notation, place, line)
    return cause, Repairs(notation, place.text(), line).of_illegal()


def _joined(notation: Notation, place: ir.Place, line: Line) -> str | None:
    """The legal move that an item makes together with the word after it."""
    end = place.offsets()[1]
    following = _NEXT_WORD.match(place.batch.text, end, end + LONGEST_REPAIRED)
    found = read(notation, place.text()[:LONGEST_REPAIRED] + following[1]) if following else None
    moves = candidates(line, found) if isinstance(found, ir.Move) else []
    return notation.speller.move(line, moves[0]) if len(moves) == 1 else None


def _excerpt(batch: ir.Batch, start: int, column: int, line: Line | None, cause: Cause) -> Excerpt:
    before = min(column - 1, _EXCERPT_MARGIN, start)
    source = batch.text[start - before : start + _EXCERPT_MARGIN + 1].partition("\n")[0]
    cut_short = len(source) > before + _EXCERPT_MARGIN
    marked = tuple(square for square in cause.squares if 0 <= square < 64)
    board = cell_text(line.position.cells) if line is not None and marked else ""
    return Excerpt(source, column - before, cut_short, board, marked)


def _stray_number(
    library: Library, notation: Notation, text: str, line: Line | None
) -> tuple[Cause, list[str]]:
    cause, repairs = explain_syntax(library, notation, ir.Fault("statement"), text, line)
    if cause.span is None or cause.span[0] < 2:  # Otherwise it starts like a move in digits.
        cause.message = f"{quoted(text)} is neither a move nor the number of the move that is due"
        cause.label, cause.span = f"move {line.position.number} is due" if line else "", None
    return cause, repairs


def _legal_elsewhere(
    library: Library, notation: Notation, place: ir.Place, line: Line
) -> tuple[str, ...]:
    """The same letter can name different pieces in two languages."""
    text, earlier = place.text(), _earlier_moves(place)
    others = [
        other.name
        for other, moves in other_readings(library, notation, text, line).items()
        if other.dialect.layout is notation.dialect.layout
        and writes(other, text, line, moves)
        and all(_has_role(read(other, spelling), role) for spelling, role in earlier)
    ]
    return (f"it would be a legal move in {listed(others, 'and')}",) if others else ()


def _has_role(instruction: ir.Instruction | None, role: int) -> bool:
    return isinstance(instruction, ir.Move) and instruction.role == role


def _earlier_moves(place: ir.Place) -> list[tuple[str, int]]:
    """The last spellings of the same game, with the pieces that they have proved to name."""
    moves = []
    for index in reversed(range(max(place.index - _MOST_RECALLED, 0), place.index)):
        instruction = place.batch.instructions[index]
        if isinstance(instruction, ir.Tag | ir.Result):
            break
        if isinstance(instruction, ir.Move):
            moves.append((place.batch.spellings[index], instruction.role))
    return moves

"""From a finding to a diagnostic. Explaining is slow, so only those that are shown come here."""

from chesslang import ir
from chesslang.diagnostics import Diagnostic, Excerpt, listed, quoted
from chesslang.engine.notation import Library, Notation
from chesslang.engine.syntax_errors import MOST_SUGGESTED, explain_syntax
from chesslang.machine.explain import explain
from chesslang.machine.findings import Cause, Finding, turn_name
from chesslang.machine.game import Line
from chesslang.machine.geometry import cell_text
from chesslang.machine.resolve import candidates

_EXCERPT_MARGIN = 150


def diagnose(library: Library, notation: Notation, file: str, finding: Finding) -> Diagnostic:
    place, instruction = finding.place, finding.instruction
    line = None if finding.line is None else finding.line.branch_at(max(finding.ply, 0))
    in_play = line if finding.ply >= 0 and not notation.dialect.is_script else None
    cause, replacements = finding.cause, []
    if isinstance(instruction, ir.Number):
        cause = _stray_number(library, notation, place.text(), in_play)
    elif isinstance(instruction, ir.Fault):
        cause, replacements = explain_syntax(library, notation, instruction, place.text(), in_play)
    elif cause is None:
        assert isinstance(instruction, ir.Move) and line is not None
        cause = explain(line, instruction)
        cause.notes += _legal_elsewhere(library, notation, place.text(), line)
    if in_play is not None and cause.fixes:
        spelt = (notation.speller.move(in_play, move) for move in cause.fixes[: MOST_SUGGESTED * 2])
        replacements = [text for text in dict.fromkeys(spelt) if text and text != place.text()]

    # Causes that come from the machine have already narrowed their place.
    narrowed = place.within(cause.span) if finding.cause is None else place
    batch, (start, end) = place.batch, narrowed.offsets()
    advice = cause.advice
    if replacements:
        options = listed([quoted(text, 80) for text in replacements])
        suggestion = f"did you mean {options}?" if finding.is_error else f"write {options}"
        advice = "; ".join(filter(None, [suggestion.removesuffix("?" if advice else ""), advice]))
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
        turn_name(in_play.position) if in_play else "",
        _excerpt(batch, start, first[1], line if finding.is_error else None, cause),
        (*batch.locate(place.offsets()[0]), *batch.locate(place.offsets()[1])),
    )


def _excerpt(batch: ir.Batch, start: int, column: int, line: Line | None, cause: Cause) -> Excerpt:
    before = min(column - 1, _EXCERPT_MARGIN, start)
    source = batch.text[start - before : start + _EXCERPT_MARGIN + 1].partition("\n")[0]
    cut_short = len(source) > before + _EXCERPT_MARGIN
    marked = tuple(square for square in cause.squares if 0 <= square < 64)
    board = cell_text(line.position.cells) if line is not None and marked else ""
    return Excerpt(source, column - before, cut_short, board, marked)


def _stray_number(library: Library, notation: Notation, text: str, line: Line | None) -> Cause:
    cause, _ = explain_syntax(library, notation, ir.Fault("statement"), text, line)
    cause.message = f"{quoted(text)} is neither a move nor the number of the move that is due"
    cause.label, cause.span = f"move {line.position.number} is due" if line else "", None
    return cause


def _legal_elsewhere(
    library: Library, notation: Notation, text: str, line: Line
) -> tuple[str, ...]:
    """The same letter can name different pieces in two languages."""
    others = []
    for other in library.working:
        items = other.reader.items
        if other.dialect.layout is notation.dialect.layout and items.statement.fullmatch(text):
            read = items.statements.lower(text)
            if isinstance(read, ir.Move) and len(candidates(line, read)) == 1:
                others.append(other.name)
    return (f"it would be a legal move in {listed(others, 'and')}",) if others else ()

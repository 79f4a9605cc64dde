"""From a finding to a diagnostic. Explaining is slow, so only those that are shown come here."""

import re

from chesslang import ir
from chesslang.diagnostics import Diagnostic, Excerpt, Related, join_words, quoted, shorten
from chesslang.explain.illegal_moves import explain_move
from chesslang.explain.syntax_errors import explain_syntax
from chesslang.interpreter.problems import Message, PendingDiagnostic, turn_name
from chesslang.interpreter.resolve import resolve
from chesslang.interpreter.tree import Line, PlayedGame
from chesslang.parser.tokens import SourceSpan, TokenBuffer
from chesslang.registry.dialect import Dialect
from chesslang.registry.lookup import Registry
from chesslang.repair.root_cause import find_root_cause
from chesslang.repair.suggestions import (
    MAX_SUGGESTION_LENGTH,
    MAX_SUGGESTIONS,
    Repairs,
    other_readings,
    read,
    writes,
)
from chesslang.repair.text_changes import TextChange

_EXCERPT_MARGIN = 150
_MOST_RECALLED = 60
_NEXT_WORD = re.compile(r" (\S+)")
# With these causes the piece and the square are plausible, so the text is not doubted.
_NEARLY_RIGHT = ("ambiguous-move", "game-over", "missing-promotion", "invalid-promotion")


def diagnose(
    registry: Registry, dialect: Dialect, file: str, finding: PendingDiagnostic, game: PlayedGame
) -> Diagnostic:
    place = finding.span
    number = 0 if dialect.grammar.is_script else game.raw.number
    line = None if finding.line is None else finding.line.branch_at(max(finding.ply, 0))
    in_play = line if finding.ply >= 0 and not dialect.grammar.is_script else None
    cause, replacements = _explained(registry, dialect, finding, in_play)
    if in_play is not None and cause.fixes and not replacements:
        spelt = (
            dialect.formatter.try_format(in_play, move)
            for move in cause.fixes[: MAX_SUGGESTIONS * 2]
        )
        replacements = [text for text in dict.fromkeys(spelt) if text and text != place.text()]
    causes: list[tuple[TextChange, str]] = []
    is_of_move = finding.is_error and finding.cause is None and cause.code != "wrong-encoding"
    if in_play is not None and is_of_move and game.has_rules:
        seen = find_root_cause(dialect, game, finding, in_play, replacements)
        replacements, causes = seen.suggestions, seen.causes
        if cause.advice and causes and causes[0][0].span[0] == place.offsets()[0]:
            causes = []  # It has been said.

    # Causes that come from the machine have already narrowed their place.
    narrowed = place.subspan(cause.span) if finding.cause is None else place
    batch, (start, end) = place.buffer, narrowed.offsets()
    advice = cause.advice
    if replacements:
        options = join_words([quoted(text, 80) for text in replacements])
        if finding.is_error:
            advice = f"did you mean {options}? {advice[:1].upper()}{advice[1:]}".rstrip()
        else:
            advice = "; ".join(filter(None, [f"write {options}", advice]))
    first, last = batch.line_and_column(start), batch.line_and_column(end)
    return Diagnostic(
        file,
        *first,
        *last,
        "error" if finding.is_error else "warning",
        cause.code,
        cause.message,
        advice or None,
        tuple(replacements),
        number or None,
        cause.label,
        cause.notes,
        turn_name(in_play.position) if in_play else "",
        _players(dialect, game),
        _excerpt(batch, start, first[1], line if finding.is_error else None, cause),
        place.line_column_range(),
        tuple(_related(batch, *pair) for pair in causes),
    )


def _related(batch: TokenBuffer, change: TextChange, message: str) -> Related:
    first, last = map(batch.line_and_column, change.span)
    splices = [
        (batch.line_and_column(start) + batch.line_and_column(end), new)
        for start, end, new in change.edits
    ]
    excerpt = _excerpt(batch, change.span[0], first[1], None, Message("", ""))
    return Related(*first, *last, message, excerpt, str(change), tuple(splices))


def _players(dialect: Dialect, game: PlayedGame) -> str:
    known = dialect.grammar.tags
    rounds = (known.value_of(game.tags, name) for name in known.texts("round_tag"))
    parts = [known.players(game.tags), *(f"round {one}" for one in rounds if one.strip("-"))]
    return ", ".join(shorten(part, 100) for part in parts if part)


def _explained(
    registry: Registry, dialect: Dialect, finding: PendingDiagnostic, line: Line | None
) -> tuple[Message, list[str]]:
    place, instruction = finding.span, finding.instruction
    if isinstance(instruction, ir.MoveNumber):
        return _stray_number(registry, dialect, place.text(), line)
    if isinstance(instruction, ir.ErrorToken):
        cause, repairs = explain_syntax(registry, dialect, instruction, place.text(), line)
        if line is not None and not instruction.code and (whole := _joined(dialect, place, line)):
            cause.advice = f"write {quoted(whole)}, with no space in it"
            return cause, []
        return cause, repairs
    if finding.cause is not None:
        return finding.cause, []
    assert isinstance(instruction, ir.MovePattern) and line is not None
    cause = explain_move(line, instruction)
    if cause.code in _NEARLY_RIGHT or len(place.text()) > MAX_SUGGESTION_LENGTH:
        return cause, []
    cause.notes += _legal_elsewhere(registry, dialect, place, line)
    return cause, Repairs(dialect, place.text(), line).of_illegal()


def _joined(dialect: Dialect, place: SourceSpan, line: Line) -> str | None:
    """The legal move that an item makes together with the word after it."""
    end = place.offsets()[1]
    following = _NEXT_WORD.match(place.buffer.text, end, end + MAX_SUGGESTION_LENGTH)
    found = (
        read(dialect, place.text()[:MAX_SUGGESTION_LENGTH] + following[1]) if following else None
    )
    moves = resolve(line, found) if isinstance(found, ir.MovePattern) else []
    return dialect.formatter.try_format(line, moves[0]) if len(moves) == 1 else None


def _excerpt(
    batch: TokenBuffer, start: int, column: int, line: Line | None, cause: Message
) -> Excerpt:
    before = min(column - 1, _EXCERPT_MARGIN, start - batch.text.rfind("\n", 0, start) - 1)
    source = batch.text[start - before : start + _EXCERPT_MARGIN + 1].partition("\n")[0]
    cut_short = len(source) > before + _EXCERPT_MARGIN
    marked = tuple(square for square in cause.squares if 0 <= square < 64)
    board = line.position.cells.decode() if line is not None and marked else ""
    return Excerpt(source, column - before, cut_short, board, marked)


def _stray_number(
    registry: Registry, dialect: Dialect, text: str, line: Line | None
) -> tuple[Message, list[str]]:
    cause, repairs = explain_syntax(registry, dialect, ir.ErrorToken("statement"), text, line)
    if cause.span is None or cause.span[0] < 2:  # Otherwise it starts like a move in digits.
        cause.message = f"{quoted(text)} is neither a move nor the number of the move that is due"
        cause.label, cause.span = (
            f"move {line.position.fullmove_number} is due" if line else "",
            None,
        )
    return cause, repairs


def _legal_elsewhere(
    registry: Registry, dialect: Dialect, place: SourceSpan, line: Line
) -> tuple[str, ...]:
    """The same letter can name different pieces in two languages."""
    text, earlier = place.text(), _earlier_moves(place)
    others = [
        other.name
        for other, moves in other_readings(registry, dialect, text, line).items()
        if other.grammar.layout is dialect.grammar.layout
        and writes(other, text, line, moves)
        and all(_has_role(read(other, spelling), role) for spelling, role in earlier)
    ]
    return (f"it would be a legal move in {join_words(others, 'and')}",) if others else ()


def _has_role(instruction: ir.Instruction | None, role: int) -> bool:
    return isinstance(instruction, ir.MovePattern) and instruction.role == role


def _earlier_moves(place: SourceSpan) -> list[tuple[str, int]]:
    """The last spellings of the same game, with the pieces that they have proved to name."""
    moves = []
    for index in reversed(range(max(place.index - _MOST_RECALLED, 0), place.index)):
        instruction = place.buffer.instructions[index]
        if isinstance(instruction, ir.Tag | ir.Result):
            break
        if isinstance(instruction, ir.MovePattern):
            moves.append((place.buffer.token_text(index), instruction.role))
    return moves

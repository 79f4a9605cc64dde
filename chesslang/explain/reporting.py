"""Turns a pending diagnostic into a complete one, with its cause, advice and excerpt.

Explaining is slow, so this is done only for the problems that are shown. Most warnings need no
explaining, so the modules for that are imported late.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from chesslang import ir
from chesslang.codes import Code
from chesslang.diagnostics import Diagnostic, Excerpt, Related, join_words, quoted, shorten
from chesslang.interpreter.problems import Message, PendingDiagnostic, turn_name
from chesslang.interpreter.tree import Line, PlayedGame
from chesslang.parser.error_tokens import UNREADABLE
from chesslang.parser.tokens import TokenBuffer
from chesslang.registry.dialect import Dialect
from chesslang.registry.lookup import Registry

if TYPE_CHECKING:
    from chesslang.repair.text_changes import TextChange

_EXCERPT_MARGIN = 150
# With these errors the piece and the square are plausible, so the move's text is not doubted.
_NEARLY_RIGHT = (
    *(Code.AMBIGUOUS_MOVE, Code.GAME_OVER, Code.MISSING_PROMOTION, Code.INVALID_PROMOTION),
    *(Code.VARIANT_NEEDED, Code.COMPULSORY_CAPTURE, Code.EMPTY_POCKET),
)
# These errors are not caused by a slip in any move.
_WITHOUT_ROOT_CAUSE = (Code.WRONG_ENCODING, Code.LIMIT_EXCEEDED, Code.VARIANT_NEEDED)


def diagnose(
    registry: Registry, dialect: Dialect, file: str, problem: PendingDiagnostic, game: PlayedGame
) -> Diagnostic:
    """Return the diagnostic for one of a game's problems."""
    span, is_script = problem.span, dialect.grammar.is_script
    line = None if problem.line is None else problem.line.branch_at(max(problem.ply, 0))
    line_in_play = line if problem.ply >= 0 and not is_script else None
    message, suggestions = _explain(registry, dialect, problem, game, line_in_play)
    related: tuple[Related, ...] = ()
    if line_in_play is not None:
        suggestions = suggestions or _format_fixes(dialect, line_in_play, message, span.text())
        is_of_move = problem.is_error and problem.cause is None
        if is_of_move and game.has_rules and message.code not in _WITHOUT_ROOT_CAUSE:
            from chesslang.repair.root_cause import find_root_cause

            root = find_root_cause(dialect, game, problem, line_in_play, suggestions)
            suggestions = root.suggestions
            is_here = bool(root.causes) and root.causes[0][0].span[0] == span.offsets()[0]
            if not (is_here and message.advice):  # Otherwise the advice has said it.
                related = tuple(_related(span.buffer, *cause) for cause in root.causes)
    # A message from the interpreter comes with a span that is already narrowed.
    start, end = (span.subspan(message.span) if problem.cause is None else span).offsets()
    first, last = span.buffer.line_and_column(start), span.buffer.line_and_column(end)
    board = line if problem.is_error else None
    return Diagnostic(
        file,
        *first,
        *last,
        "error" if problem.is_error else "warning",
        message.code,
        message.message,
        _help(message.advice, suggestions, problem.is_error) or None,
        tuple(suggestions),
        None if is_script else game.raw.number or None,
        message.label,
        message.notes,
        turn_name(line_in_play.position) if line_in_play else "",
        _players(dialect, game),
        _excerpt(span.buffer, start, first[1], board, message.squares),
        span.line_column_range(),
        related,
    )


def _explain(
    registry: Registry,
    dialect: Dialect,
    problem: PendingDiagnostic,
    game: PlayedGame,
    line: Line | None,
) -> tuple[Message, list[str]]:
    """Return a problem's message, and texts that could replace its token."""
    span, token = problem.span, problem.instruction
    if problem.cause is not None and not isinstance(token, ir.ErrorToken | ir.MoveNumber):
        return problem.cause, []
    from chesslang.explain.illegal_moves import explain_move
    from chesslang.explain.other_dialects import dialects_where_legal
    from chesslang.explain.syntax_errors import explain_syntax
    from chesslang.repair.suggestions import MAX_SUGGESTION_LENGTH, suggest

    if isinstance(token, ir.ErrorToken):
        message, suggestions = explain_syntax(registry, dialect, token, span, game, line)
        message.notes += tuple(
            f"the grammar may be at fault: {clash.file}:{clash.line}: {clash.message}"
            for clash in dialect.grammar.warnings
        )
        return message, suggestions
    if isinstance(token, ir.MoveNumber):
        message, suggestions = explain_syntax(registry, dialect, UNREADABLE, span, game, line)
        if message.span is None or message.span[0] < 2:  # Else it starts like a move in digits.
            text = quoted(span.text())
            message.message = f"{text} is neither a move nor the number of the move that is due"
            message.label = f"move {line.position.fullmove_number} is due" if line else ""
            message.span = None
        return message, suggestions
    assert isinstance(token, ir.MovePattern) and line is not None
    message = explain_move(line, token, dialect.formatter)
    if message.code in _NEARLY_RIGHT or len(span.text()) > MAX_SUGGESTION_LENGTH:
        return message, []
    if names := dialects_where_legal(registry, dialect, span, line):
        message.notes += (f"it would be a legal move in {join_words(names, 'and')}",)
    return message, suggest(dialect, span.text(), line)


def _format_fixes(dialect: Dialect, line: Line, message: Message, written: str) -> list[str]:
    """Return the texts of the moves that a message offers, other than the one that is written."""
    if not message.fixes:
        return []
    from chesslang.repair.suggestions import MAX_SUGGESTIONS

    moves = message.fixes[: MAX_SUGGESTIONS * 2]
    texts = dict.fromkeys(dialect.formatter.try_format(line, move) for move in moves)
    return [text for text in texts if text and text != written]


def _help(advice: str, suggestions: list[str], is_error: bool) -> str:
    if not suggestions:
        return advice
    options = join_words([quoted(text, 80) for text in suggestions])
    if is_error:
        return f"did you mean {options}? {advice[:1].upper()}{advice[1:]}".rstrip()
    return "; ".join(filter(None, [f"write {options}", advice]))


def _related(buffer: TokenBuffer, change: TextChange, message: str) -> Related:
    locate = buffer.line_and_column
    first, last = map(locate, change.span)
    edits = tuple((locate(start) + locate(end), new) for start, end, new in change.edits)
    excerpt = _excerpt(buffer, change.span[0], first[1], None, [])
    return Related(*first, *last, message, excerpt, str(change), edits)


def _players(dialect: Dialect, game: PlayedGame) -> str:
    """Return the players and the round, as far as the tags give them."""
    known = dialect.grammar.tags
    rounds = [known.value_of(game.tags, name) for name in known.texts("round_tag")]
    parts = [known.players(game.tags), *(f"round {text}" for text in rounds if text.strip("-"))]
    return ", ".join(shorten(part, 100) for part in parts if part)


def _excerpt(
    buffer: TokenBuffer, start: int, column: int, line: Line | None, squares: list[int]
) -> Excerpt:
    """Return the source around an offset and, if there are squares to mark, the board."""
    floor = max(start - min(column - 1, _EXCERPT_MARGIN), 0)
    # In a cell of a table the column counts from the file's line, which starts before the text.
    before = start - max(floor, buffer.text.rfind("\n", floor, start) + 1)
    source = buffer.text[start - before : start + _EXCERPT_MARGIN + 1].partition("\n")[0]
    is_cut = len(source) > before + _EXCERPT_MARGIN
    marked = tuple(square for square in squares if 0 <= square < 64)
    board = line.position.cells.decode() if line is not None and marked else ""
    return Excerpt(source, column - before, is_cut, board, marked)

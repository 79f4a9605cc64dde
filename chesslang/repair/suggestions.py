"""Suggests what one unreadable or illegal move, or one command, was meant to be.

The candidates and their costs come from the error model, and the cheapest are offered. Each is
read back by the grammar and, if the position is known, played.
"""

from collections.abc import Iterable, Iterator

from chesslang import ir
from chesslang.interpreter.resolve import resolve
from chesslang.interpreter.tree import Line
from chesslang.registry.dialect import Dialect
from chesslang.repair.error_model import (
    WRONG_CASE,
    case_changes,
    lookalikes,
    misspelt_words,
    typo_candidates,
)
from chesslang.repair.habits import role_names
from chesslang.rules.pieces import PAWN

MAX_SUGGESTIONS = 4
MAX_SUGGESTION_LENGTH = 60  # Nothing is suggested for a longer text.

# These are on the scale of the error model's costs.
_EVIDENT = 24  # Another dialect's move, a pawn's letter, or a letter for a digit.
_RUN_TOGETHER = 34
_WRONG_SPACING = 50
_TOLERANCE = 4  # A candidate is offered if it costs at most this much more than the cheapest.

Suggestion = tuple[str, int]  # A text and its cost.


def suggest(
    dialect: Dialect, text: str, line: Line | None, foreign: Iterable[int] = ()
) -> list[str]:
    """List the likeliest replacements for a text, or none if too many are equally likely.

    `line` ends at the text, if the position is known. `foreign` are the moves that other dialects
    read in it.
    """
    if not 1 < len(text) <= MAX_SUGGESTION_LENGTH:
        return []
    if dialect.grammar.is_script:
        found = list(_commands(dialect, text))
    elif line is None:
        found = _typos(dialect, text)
    else:
        found = list(_legal_moves(dialect, text, line, foreign))
    found.sort(key=lambda suggestion: suggestion[1])
    # With no position to test them on, a guess must be evident or the only one.
    if found and (line is not None or dialect.grammar.is_script or found[0][1] <= _EVIDENT):
        found = [(other, cost) for other, cost in found if cost <= found[0][1] + _TOLERANCE]
    texts = [other for other in dict(found) if other != text]
    return texts if len(texts) <= (1 if line is None else MAX_SUGGESTIONS) else []


def _typos(dialect: Dialect, text: str) -> list[Suggestion]:
    """List the readable texts that are a slip away from a move's text."""
    if dialect.read(text).kind == ir.MOVE:
        # Many moves are as near to an illegal one, and only the rest of the game can choose.
        typos = typo_candidates(dialect, text, False)
        return [(typo.text, typo.cost) for typo in typos if typo.cost <= WRONG_CASE]
    found = [
        (typo.text, typo.cost)
        for typo in typo_candidates(dialect, text, True)
        # Without its first letter, a piece's move would pass for a pawn's.
        if not (text[0].isalpha() and len(typo.text) < len(text) and text.endswith(typo.text))
    ]
    evident = [*map(text.removeprefix, role_names(dialect.grammar, PAWN)), *lookalikes(text)]
    return found + [(other, _EVIDENT) for other in evident if dialect.read(other).kind == ir.MOVE]


def _legal_moves(
    dialect: Dialect, text: str, line: Line, foreign: Iterable[int]
) -> Iterator[Suggestion]:
    moves = [(move, _EVIDENT) for move in foreign]
    for other, cost in _typos(dialect, text):
        moves += [(move, cost) for move in _resolve_text(dialect, line, other)]
    for move, cost in moves:
        if move_text := dialect.formatter.try_format(line, move):
            yield move_text, cost
    if both := _split_in_two(dialect, text, line):
        yield both, _RUN_TOGETHER


def _split_in_two(dialect: Dialect, text: str, line: Line) -> str | None:
    """Return a text as two legal moves with a space between them, if it can be read so."""
    for at in range(1, len(text)):
        first = _resolve_text(dialect, line, text[:at])
        if len(first) == 1:
            after = line.branch_at(len(line.moves))
            after.play(first[0])
            second = _resolve_text(dialect, after, text[at:])
            if len(second) == 1:
                first_text = dialect.formatter.try_format(line, first[0])
                second_text = dialect.formatter.try_format(after, second[0])
                return f"{first_text} {second_text}" if first_text and second_text else None
    return None


def _resolve_text(dialect: Dialect, line: Line, text: str) -> list[int]:
    """List the legal moves that a text fits. A mark of capture must be true."""
    pattern = dialect.read(text)
    if not isinstance(pattern, ir.MovePattern) or pattern.null:
        return []
    must_capture = pattern.marks & ir.CAPTURE
    moves = resolve(line, pattern)
    return [move for move in moves if not must_capture or line.position.captured_role(move)]


def _commands(dialect: Dialect, text: str) -> Iterator[Suggestion]:
    """Vary a command's words and spaces. Any cell is as legal as another, so those are left."""
    attempts = [(other, WRONG_CASE) for other in case_changes(text)]
    attempts += [(other, _EVIDENT) for other in lookalikes(text)]
    attempts += misspelt_words(dialect, text)
    for at in range(1, len(text)):
        is_separator = not text[at].isalnum() and not text[at - 1].isspace()
        attempts.append((f"{text[:at]} {text[at + is_separator :]}", _WRONG_SPACING))
    for other, cost in attempts:
        if dialect.read(other).kind == ir.COMMAND:
            yield " ".join(other.split()), cost

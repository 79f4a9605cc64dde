"""Uses the rest of a game to find the cause of an error, and the replacements that fit.

An illegal move is often the effect of an earlier slip that was itself legal. `check` runs a quick
repair search to find that slip, and to drop the suggestions that later moves refute.
"""

from dataclasses import dataclass, field

from chesslang import ir
from chesslang.diagnostics import quoted
from chesslang.interpreter.problems import PendingDiagnostic
from chesslang.interpreter.resolve import resolve
from chesslang.interpreter.tree import Line, PlayedGame
from chesslang.limits import EXPLAINING_STEPS_PER_ERROR
from chesslang.registry.dialect import Dialect
from chesslang.repair.habits import Habit
from chesslang.repair.line_repair import LineRepair, MoveChange, repair_line
from chesslang.repair.suggestions import MAX_SUGGESTIONS
from chesslang.repair.text_changes import TextChange, text_change
from chesslang.repair.written_line import ILLEGIBLE, WrittenToken, line_start, written_main_line

_TOKENS_AHEAD = 150
_MAX_CAUSES = 3
_LIKELY = 0.15
_SMALL_SLIP = 110  # A change that costs more is believed only if enough legal moves follow it.
_ENOUGH_FOLLOWING = 6


@dataclass
class RootCause:
    suggestions: list[str]
    """Replacements for the move that has the error, likeliest first."""
    causes: list[tuple[TextChange, str]] = field(default_factory=list)
    """Changes elsewhere, or of more than that move, each with its message. Likeliest first."""


def find_root_cause(
    dialect: Dialect,
    game: PlayedGame,
    error: PendingDiagnostic,
    line: Line,
    suggestions: list[str],
) -> RootCause:
    """Weigh the `suggestions` for an error, and look for its cause. `line` ends at the error."""
    hints: dict[int, str] = {}
    for text in suggestions:
        pattern = dialect.read(text)
        if isinstance(pattern, ir.MovePattern) and (moves := resolve(line, pattern)):
            hints[moves[0]] = text
    tokens, index = _tokens_around(dialect, game, error)
    if not tokens or len(hints) < len(suggestions) or _is_mostly_unreadable(dialect, tokens):
        return RootCause(suggestions)
    assert error.line is not None
    tokens[index].hints = list(hints)
    repair = repair_line(
        dialect,
        line_start(game, tokens, error.line),
        tokens,
        is_quick=True,
        steps=EXPLAINING_STEPS_PER_ERROR,
        habit=Habit(dialect),
    )
    if repair.gap is not None and repair.reach <= index:
        span = tokens[repair.reach].span  # Any suggestion would be made for a wrong position.
        return RootCause([], [(TextChange(span, "", "", ()), str(repair.gap))])
    changes = repair.explanations(index)
    if not changes:
        return RootCause(suggestions)
    replacements = [change for change in changes if change.index == index]
    replacements = [change for change in replacements if change.replaces_one_move]
    texts = _replacement_texts(repair, replacements, hints, index)
    causes = [
        (text_change(change, game.raw.buffer), _message(change))
        for change in _causes(changes, replacements, index)
    ]
    return RootCause(texts, causes)


def _tokens_around(
    dialect: Dialect, game: PlayedGame, error: PendingDiagnostic
) -> tuple[list[WrittenToken], int]:
    """Return the tokens of the line that has an error, and the index of the error's own."""
    if error.span.buffer is game.raw.buffer and error.span.span is None:
        for line in written_main_line(dialect.grammar, game.raw).walk():
            for index, token in enumerate(line.tokens if line.is_balanced else []):
                if token.span == error.span.offsets():
                    return line.tokens[: index + _TOKENS_AHEAD], index
    return [], 0


def _is_mostly_unreadable(dialect: Dialect, tokens: list[WrittenToken]) -> bool:
    texts = [token.text for token in tokens if not token.is_number]
    return sum(dialect.read(text).kind != ir.MOVE for text in texts) > 1 + len(texts) // 4


def _replacement_texts(
    repair: LineRepair, replacements: list[MoveChange], hints: dict[int, str], index: int
) -> list[str]:
    """Keep the hints that the rest of the game allows, and add moves that are much likelier."""
    fitting = [
        change
        for change in replacements
        if change.edit.moves[0] in hints and len(change.hypothesis.edits) <= repair.edit_count
    ]
    min_chance = max([_LIKELY, *(2 * change.chance for change in fitting)])
    offered = [
        change
        for change in replacements
        if change in fitting or (change.chance >= min_chance and _is_credible(change, index))
    ]
    order = {move: rank for rank, move in enumerate(hints)}
    offered.sort(
        key=lambda change: (-round(change.chance, 3), order.get(change.edit.moves[0], len(order)))
    )
    texts = [hints.get(change.edit.moves[0]) or change.new[0] for change in offered]
    return [text for text in texts if text != ILLEGIBLE][: max(MAX_SUGGESTIONS, len(hints))]


def _causes(
    changes: list[MoveChange], replacements: list[MoveChange], index: int
) -> list[MoveChange]:
    """Choose the changes to point at, unless the error's own move is the likeliest to be wrong."""

    def token_chance(change: MoveChange) -> float:
        return sum(other.chance for other in changes if other.index == change.index)

    first = max(changes, key=token_chance)
    if first in replacements or token_chance(first) < _LIKELY or not _is_credible(first, index):
        return []
    others = [
        change
        for change in changes
        if change.index != first.index and change not in replacements and change.chance >= _LIKELY
    ]
    return [change for change in [first, *others] if ILLEGIBLE not in change.new][:_MAX_CAUSES]


def _is_credible(change: MoveChange, index: int) -> bool:
    """Believe a small slip as it is. Anything more needs the moves after it to bear it out."""
    edits = change.hypothesis.edits
    if change.following >= _ENOUGH_FOLLOWING:
        return True
    if change.taken:
        return (
            sum(edit.cost for edit in edits if change.index <= edit.index <= index) <= _SMALL_SLIP
        )
    # A move number can show that a move is missing, as no other change would explain it.
    next_tokens = change.problem.tokens[change.index : change.index + 2]
    is_only_insertion = sum(not edit.taken for edit in edits) == 1
    return is_only_insertion and any(token.is_number for token in next_tokens)


def _message(change: MoveChange) -> str:
    new = quoted(" ".join(change.new))
    if not change.old:
        what = "moves" if len(change.new) > 1 else "a move"
        example = f", such as {new}" if change.chance >= _LIKELY else ""
        return f"{what} may be missing before this{example}"
    if not change.new:
        return f"this may be one too many: without it, {change.outcome}"
    return f"the slip may be here: with {new}, {change.outcome}"

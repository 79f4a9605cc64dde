"""What the rest of a game says about an error: which replacements fit, and where the cause is."""

from dataclasses import dataclass, field

from chesslang import ir
from chesslang.diagnostics import quoted
from chesslang.interpreter.problems import PendingDiagnostic
from chesslang.interpreter.resolve import resolve
from chesslang.interpreter.tree import Line, PlayedGame
from chesslang.limits import EXPLAINING_STEPS_PER_ERROR
from chesslang.registry.dialect import Dialect
from chesslang.repair.problem import WrittenLine, line_start
from chesslang.repair.ranking import Alternative, RepairSearch
from chesslang.repair.suggestions import MAX_SUGGESTIONS
from chesslang.repair.text_changes import TextChange, proposal, spellings, then_legal
from chesslang.repair.written_line import LineEntry, main_line

_ENTRIES_AHEAD = 150
_MOST_RELATED = 3
_LIKELY = 0.15
_NEAR_COST = 110
_BORNE_OUT = 6


@dataclass
class RootCause:
    suggestions: list[str]
    causes: list[tuple[TextChange, str]] = field(default_factory=list)
    """Changes elsewhere, or of more than the one move, each with its message. Likeliest first."""


def find_root_cause(
    dialect: Dialect,
    game: PlayedGame,
    finding: PendingDiagnostic,
    line: Line,
    suggestions: list[str],
) -> RootCause:
    """`line` ends at the error, and `suggestions` are legal there."""
    patterns = [dialect.read(text) for text in suggestions]
    hints = {
        resolve(line, pattern)[0]: text
        for text, pattern in zip(suggestions, patterns, strict=True)
        if isinstance(pattern, ir.MovePattern) and resolve(line, pattern)
    }
    entries, at = _entries_around(dialect, game, finding)
    if not entries or len(hints) < len(suggestions) or _is_mostly_unreadable(dialect, entries):
        return RootCause(suggestions)
    assert finding.line is not None
    entries[at].hints = list(hints)
    start = line_start(game, entries, finding.line)
    written = WrittenLine(dialect, start, entries, EXPLAINING_STEPS_PER_ERROR)
    weighing = RepairSearch(written, is_quick=True)
    if weighing.best.reach <= at:
        return RootCause(suggestions)
    choices = _explanations(written, weighing, at)
    here = [one for one in choices if one.edit.slot == at and one.edit.taken == 1]
    here = [one for one in here if len(one.edit.moves) == 1]
    fewest = len(weighing.best.edits)
    fitting = [
        one for one in here if one.edit.moves[0] in hints and len(one.reading.edits) <= fewest
    ]
    floor = max([_LIKELY, *(2 * one.chance for one in fitting)])
    order = {move: at for at, move in enumerate(hints)}
    here.sort(key=lambda one: (-round(one.chance, 3), order.get(one.edit.moves[0], len(order))))
    texts = [
        hints.get(one.edit.moves[0]) or spellings(written, one.edit, one.reading)[0]
        for one in here
        if one in fitting or (one.chance >= floor and _is_credible(written, one, at))
    ]
    found = RootCause(texts[: max(MAX_SUGGESTIONS, len(hints))])
    by_slot = [sum(c.chance for c in choices if c.edit.slot == one.edit.slot) for one in choices]
    first = choices[by_slot.index(max(by_slot))] if choices else None
    if (
        first is not None
        and first not in here
        and max(by_slot) >= _LIKELY
        and _is_credible(written, first, at)
    ):
        others = [one for one in choices if one.edit.slot != first.edit.slot and one not in here]
        for choice in [first, *(one for one in others if one.chance >= _LIKELY)][:_MOST_RELATED]:
            change = proposal(written, game.raw.buffer, choice.edit, choice.reading)
            found.causes.append((change, _message(change, choice)))
    return found


def _entries_around(
    dialect: Dialect, game: PlayedGame, finding: PendingDiagnostic
) -> tuple[list[LineEntry], int]:
    """Those of the error's line, and the index of its own."""
    place = finding.span
    if place.buffer is game.raw.buffer and place.span is None:
        for line in main_line(dialect.grammar, game.raw).tree():
            for at, entry in enumerate(line.entries if line.is_balanced else []):
                if entry.span == place.offsets():
                    return line.entries[: at + _ENTRIES_AHEAD], at
    return [], 0


def _is_mostly_unreadable(dialect: Dialect, entries: list[LineEntry]) -> bool:
    texts = [entry.text for entry in entries if entry.number < 0]
    return sum(dialect.read(text).kind != ir.MOVE for text in texts) > 1 + len(texts) // 4


def _explanations(written: WrittenLine, weighing: RepairSearch, at: int) -> list[Alternative]:
    """The edit by which each reading gets past an entry, likeliest first."""
    found: dict[tuple[int, ...], Alternative] = {}
    for reading, chance in weighing.ranked:
        edits = [
            edit
            for edit in reading.edits
            if edit.slot == at or (edit.slot < at and not written.is_tolerated(edit, reading))
        ]
        if edits:
            edit = max(edits, key=lambda one: one.cost)
            known = found.get(edit.key(), Alternative(edit, reading, 0))
            found[edit.key()] = Alternative(known.edit, known.reading, known.chance + chance)
    return sorted(found.values(), key=lambda choice: -choice.chance)


def _is_credible(written: WrittenLine, choice: Alternative, at: int) -> bool:
    """A small slip is believed as it is. Anything more needs the moves after it to bear it out."""
    edit, following = choice.edit, choice.following()
    if not edit.taken:
        return following >= _BORNE_OUT or _is_before_number(written, edit.slot, choice)
    return (
        sum(one.cost for one in choice.reading.edits if edit.slot <= one.slot <= at) <= _NEAR_COST
        or following >= _BORNE_OUT
    )


def _is_before_number(written: WrittenLine, slot: int, choice: Alternative) -> bool:
    """Whether a move number shows that a move is missing, as no other change would explain."""
    is_alone = sum(not edit.taken for edit in choice.reading.edits) == 1
    return is_alone and any(entry.number >= 0 for entry in written.entries[slot : slot + 2])


def _message(change: TextChange, choice: Alternative) -> str:
    legal = then_legal(choice.following())
    if not change.old:
        guess = f", such as {quoted(change.new)}" if choice.chance >= _LIKELY else ""
        what = "moves" if len(choice.edit.moves) > 1 else "a move"
        return f"{what} may be missing before this{guess}"
    if not choice.edit.moves:
        return f"this may be one too many: without it, {legal}"
    return f"the slip may be here: with {quoted(change.new)}, {legal}"

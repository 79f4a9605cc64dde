"""Turns a change of moves into edits of the source text."""

from dataclasses import dataclass
from typing import NamedTuple

from chesslang import ir
from chesslang.diagnostics import quoted
from chesslang.interpreter.tree import Line
from chesslang.parser.tokens import TokenBuffer
from chesslang.repair.move_change import MoveChange
from chesslang.repair.written_line import WrittenToken
from chesslang.rules.board import NO_MOVE
from chesslang.rules.pieces import WHITE


class TextEdit(NamedTuple):
    """Replace the characters from `start` to `end` with `text`."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class TextChange:
    """One change as the user is told of it: `old`, which is at `span`, becomes `new`."""

    span: ir.Span
    old: str
    new: str
    edits: tuple[TextEdit, ...]
    """What carries it out. These may be smaller than the span, or lie beside it."""
    evidence: str = ""
    chance: float | None = None
    line: Line | None = None
    """For a change of moves, the line that leads up to it."""
    move: int = NO_MOVE
    """The first of the new moves."""

    def __str__(self) -> str:
        if self.old == self.new:
            return f"{quoted(self.old)} stays" if self.old else "nothing is put in"
        if self.old and self.new:
            return f"{quoted(self.old, 60)} → {quoted(self.new, 60)}"
        if self.old:
            return f"{quoted(self.old)} is taken out"
        return f"{quoted(self.new)} is put in"


def replace_span(text: str, span: ir.Span, new: str, evidence: str = "") -> TextChange:
    edit = TextEdit(*span, new) if new else remove_span(text, span)
    return TextChange(span, text[span[0] : span[1]], new, (edit,), evidence)


def remove_span(text: str, span: ir.Span) -> TextEdit:
    """Remove a span with one space beside it, or with its line if nothing else is on that."""
    start, end = span
    before, after = text[start - 1 : start] or "\n", text[end : end + 1]
    if before == " " and not after.isalnum():
        return TextEdit(start - 1, end, "")
    return TextEdit(start, end + (before.isspace() and after in (" ", before)), "")


def text_change(change: MoveChange, buffer: TokenBuffer) -> TextChange:
    """Work out the edits for a change whose tokens come from a buffer. Wrong numbers stay."""
    tokens = [token for token in change.tokens if token.text]
    bare = _replacement(change, tokens, buffer.text) if tokens else _insertion(change, buffer)
    move = change.edit.moves[0] if change.edit.moves else NO_MOVE
    return TextChange(
        bare.span, bare.old, bare.new, bare.edits, change.evidence, change.chance, change.line, move
    )


def _replacement(change: MoveChange, tokens: list[WrittenToken], text: str) -> TextChange:
    span = (tokens[0].span[0], tokens[-1].span[1])
    moves = [token for token in tokens if not token.is_number]
    old = " ".join(token.text for token in moves or tokens)
    if not change.new:
        comment = change.problem.dialect.exporter.templates.comment(old)
        if comment and _is_remark(change):
            return replace_span(text, span, comment)
        return TextChange(span, old, "", _remove_tokens(text, tokens))
    if len(moves) != len(change.new):
        return replace_span(text, span, _separator(change).join(change.new))
    edits = [TextEdit(*token.span, new) for token, new in zip(moves, change.new, strict=True)]
    return TextChange(span, old, " ".join(change.new), tuple(edits))


def _separator(change: MoveChange) -> str:
    """Return what goes between two moves. A layout that counts its moves has one on each line."""
    return "\n" if "count" in change.problem.dialect.grammar.layout_names else " "


def _is_remark(change: MoveChange) -> bool:
    """Say whether a token that is dropped holds words, which are then kept as a comment."""
    text = change.token.text
    is_move = change.problem.dialect_pattern(text) is not None
    return change.taken == 1 and not is_move and sum(map(str.isalpha, text)) > 2


def _remove_tokens(text: str, tokens: list[WrittenToken]) -> tuple[TextEdit, ...]:
    """Remove neighbouring tokens, and leave any comment between them."""
    spans = [tokens[0].span]
    for start, end in (token.span for token in tokens[1:]):
        if text[spans[-1][1] : start].strip():
            spans.append((start, end))
        else:
            spans[-1] = (spans[-1][0], end)
    return tuple(remove_span(text, span) for span in spans)


def _insertion(change: MoveChange, buffer: TokenBuffer) -> TextChange:
    """Put in the new moves, with a number before each of White's if the game has numbers."""
    tokens, instructions = change.problem.tokens, buffer.instructions
    following = next((token for token in tokens[change.index :] if token.text), None)
    if following is not None:
        span, index = following.span, following.buffer_index
    else:  # The opponent's sheet goes on for longer.
        last = next(token for token in reversed(tokens) if token.text)
        span, index = last.span, last.buffer_index + 1
        while index < len(instructions) and instructions[index].kind == ir.NAG:
            index += 1
    if not change.new:  # A move that only the opponent's sheet has is not taken over.
        return TextChange(span, "", "", ())
    kinds_before = [instruction.kind for instruction in instructions[max(index - 8, 0) : index]]
    has_numbers = ir.MOVE_NUMBER in kinds_before or bool(following and following.is_number)
    previous_kind = kinds_before[-1] if kinds_before else None

    templates, separator = change.problem.dialect.exporter.templates, _separator(change)
    position, words = change.line.position, []
    turn = 2 * (position.fullmove_number + change.problem.start.number_offset) + position.turn
    for ply, text in enumerate(change.new):
        is_number_there = ply == 0 and previous_kind == ir.MOVE_NUMBER
        needs_number = has_numbers and (turn + ply) % 2 == WHITE and not is_number_there
        words.append(
            f"{templates.move_number(turn + ply)} {text}".lstrip() if needs_number else text
        )

    continues_row = previous_kind in (ir.MOVE, ir.NAG, ir.MOVE_NUMBER) and words[0] == change.new[0]
    if following is None or continues_row:
        at, inserted = buffer.ends[index - 1], separator + separator.join(words)
    else:
        at, inserted = span[0], separator.join(words) + separator
    return TextChange(span, "", separator.join(change.new), (TextEdit(at, at, inserted),))

"""An edit of the search, as a change to the text and in words."""

from dataclasses import dataclass

from chesslang import ir
from chesslang.diagnostics import count_of, quoted
from chesslang.interpreter.tree import Line
from chesslang.parser.tokens import TokenBuffer
from chesslang.repair.error_model import variants
from chesslang.repair.hypothesis import Edit, Hypothesis
from chesslang.repair.problem import WrittenLine
from chesslang.repair.written_line import UNREADABLE_SIGN, LineEntry
from chesslang.rules.pieces import WHITE

Splice = tuple[int, int, str]  # A span, and the text for it.


@dataclass(frozen=True)
class TextChange:
    """A change of `old`, which is at `span`, to `new`. Its splices may be smaller, or beside it."""

    span: ir.Span
    old: str
    new: str
    edits: tuple[Splice, ...]

    def __str__(self) -> str:
        if self.old == self.new:
            return f"{quoted(self.old)} stays"
        if self.old and self.new:
            return f"{quoted(self.old, 60)} → {quoted(self.new, 60)}"
        return f"{quoted(self.old)} is taken out" if self.old else f"{quoted(self.new)} is put in"


def replacing(text: str, span: ir.Span, new: str) -> TextChange:
    splice = (*span, new) if new else removal(text, span)
    return TextChange(span, text[span[0] : span[1]], new, (splice,))


def removal(text: str, span: ir.Span) -> Splice:
    """It takes one gap along, and a line that it leaves empty."""
    start, end = span
    before, after = text[start - 1 : start] or "\n", text[end : end + 1]
    if before == " " and not after.isalnum():
        return start - 1, end, ""
    return start, end + (before.isspace() and after in (" ", before)), ""


def then_legal(following: int) -> str:
    if following == 1:
        return "the next move is legal"
    return f"the next {count_of(following, 'move')} are legal" if following else "the line is legal"


def spellings(written: WrittenLine, edit: Edit, reading: Hypothesis) -> list[str]:
    """The moves of an edit. A text that was only out of place stays as it is."""
    line, found = written.before(edit, reading), []
    entries = [one for one in written.entries[edit.slot :][: edit.taken] if one.number < 0]
    texts = [
        text for one in entries for text in one.witnesses() if not written.is_short(one, text)
    ] or [""]
    if len(edit.moves) > len(entries) == 1:
        texts = [part for at in range(len(texts[0])) for part in (texts[0][:at], texts[0][at:])]
        texts = sorted(map(str.strip, texts), key=len, reverse=True)
    for move in edit.moves:
        kept = next((text for text in texts if written.says(text, line, move)), None)
        found.append(kept or _spelling(written, texts[0], line, move) or UNREADABLE_SIGN)
        line.play(move)
    return found


def _spelling(written: WrittenLine, text: str, line: Line, move: int) -> str | None:
    """The dialect's own, unless the text is in another of its styles and can stay in that."""
    usual = written.dialect.formatter.try_format(line, move)
    if usual and len(usual) == len(text) and sum(map(str.__ne__, usual, text)) < 2:
        return usual
    model = written.pattern(usual or "")
    near = [
        other
        for other, pattern, _ in variants(written.dialect, text, True)
        if model and pattern.marks == model.marks and written.says(other, line, move)
    ]
    if usual in near or not near or len(near[0]) < len(usual or ""):
        return usual
    # A character that is put in would not be spaced as the others are.
    return usual if len(near[0]) > len(text) and " " in text else near[0]


def proposal(
    written: WrittenLine, batch: TokenBuffer, edit: Edit, reading: Hypothesis
) -> TextChange:
    """The entries are those of the batch. A wrong move number is left for the caller."""
    texts, taken = spellings(written, edit, reading), written.entries[edit.slot :][: edit.taken]
    own = [entry for entry in taken if entry.text]
    if not own:
        return _insertion(written, batch, edit, reading, texts)
    span, text = (own[0].span[0], own[-1].span[1]), batch.text
    moves = [entry for entry in own if entry.number < 0]
    old, between = " ".join(entry.text for entry in moves or own), _between(written)
    if not texts:
        remark = (
            written.dialect.exporter.templates.comment(old) if _is_remark(written, edit) else ""
        )
        if remark or len(own) == 1:
            return replacing(text, span, remark)
        return TextChange(span, old, "", _removals(text, own))
    if len(moves) != len(texts):
        is_split = "".join(texts) == old and len(texts) > 1
        return replacing(text, span, (between if is_split or len(texts) > 1 else " ").join(texts))
    splices = [(*entry.span, new) for entry, new in zip(moves, texts, strict=True)]
    return TextChange(span, old, " ".join(texts), tuple(splices))


def _between(written: WrittenLine) -> str:
    return "\n" if "count" in written.dialect.grammar.layout_names else " "


def _is_remark(written: WrittenLine, edit: Edit) -> bool:
    """Words that are no move are kept, in a comment."""
    text = written.entries[edit.slot].text
    return edit.taken == 1 and not written.pattern(text) and sum(map(str.isalpha, text)) > 2


def _removals(text: str, entries: list[LineEntry]) -> tuple[Splice, ...]:
    """Comments between the entries stay."""
    spans = [entries[0].span]
    for start, end in (entry.span for entry in entries[1:]):
        spans += [(start, end) if text[spans[-1][1] : start].strip() else (spans.pop()[0], end)]
    return tuple(removal(text, span) for span in spans)


def _insertion(
    written: WrittenLine, batch: TokenBuffer, edit: Edit, reading: Hypothesis, texts: list[str]
) -> TextChange:
    entries, between = written.entries, _between(written)
    position, new = written.before(edit, reading).position, between.join(texts)
    later = next((entry for entry in entries[edit.slot :] if entry.text), None)
    if later is None:  # Another sheet goes on for longer.
        last = next(entry for entry in reversed(entries) if entry.text)
        span, item = last.span, last.item + 1
        while item < len(batch.starts) and batch.instructions[item].kind == ir.NAG:
            item += 1
    else:
        span, item = later.span, later.item
    numbers = [
        one for one in batch.instructions[max(item - 8, 0) : item] if one.kind == ir.MOVE_NUMBER
    ]
    is_numbered = item > 0 and batch.instructions[item - 1].kind == ir.MOVE_NUMBER
    number = ""
    if numbers and position.turn == WHITE and not is_numbered:
        number = written.dialect.exporter.templates.move_number(
            2 * (position.fullmove_number + written.start.number_offset)
        )
    words = f"{number} {new}".lstrip()
    follows_move = item > 0 and batch.instructions[item - 1].kind in (
        ir.MOVE,
        ir.NAG,
        ir.MOVE_NUMBER,
    )
    if later is None or (follows_move and not number):
        at, words = batch.ends[item - 1], between + words
    else:
        at, words = span[0], words + between
    return TextChange(span, "", new, ((at, at, words),))

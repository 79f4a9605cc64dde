"""The moves and numbers of a score, line by line, as they are written. Nothing is played."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from chesslang import ir
from chesslang.grammar.grammar import Grammar
from chesslang.limits import MAX_VARIATION_DEPTH
from chesslang.parser.splitter import RawGame

UNREADABLE_SIGN = "?"

# The reader joins unreadable words, since they may be prose. Prose has no digits.
_SEVERAL_MOVES = re.compile(r"(?:(?=\S*\d)\S{1,8}(?: +|\Z)){2,}")


@dataclass
class LineEntry:
    """A move or a move number."""

    text: str
    number: int = -1
    span: ir.Span = (0, 0)
    item: int = -1
    """The first of its items in the batch."""
    second: str | None = None
    """What another sheet has here. Either text is empty if its sheet has no such entry."""
    may_be_glyph: bool = False
    hints: list[int] = field(default_factory=list)
    """Moves that there is other reason to think were meant."""

    def witnesses(self) -> list[str]:
        return [text for text in (self.text, self.second) if text and text.strip(UNREADABLE_SIGN)]


@dataclass
class EntryLine:
    entries: list[LineEntry] = field(default_factory=list)
    variations: list[tuple[int, "EntryLine"]] = field(default_factory=list)
    """Each with the number of entries before it."""
    is_balanced: bool = True
    """Its brackets leave no doubt which moves are its own."""

    def tree(self) -> Iterator["EntryLine"]:
        yield self
        for _, variation in self.variations:
            yield from variation.tree()


def main_line(grammar: Grammar, score: RawGame) -> EntryLine:
    batch, open_lines = score.buffer, [EntryLine()]
    numbers = [
        one for one in batch.instructions[score.first : score.last] if type(one) is ir.MoveNumber
    ]
    undotted = sum(not number.dotted for number in numbers)
    lacks_dots = undotted > max(len(numbers) - undotted, 1)
    for index in range(score.first, score.last):
        instruction, line = batch.instructions[index], open_lines[-1]
        if instruction.kind == ir.VARIATION_START:
            if len(open_lines) > MAX_VARIATION_DEPTH:
                break
            open_lines.append(EntryLine())
            line.variations.append((len(line.entries), open_lines[-1]))
        elif instruction.kind == ir.VARIATION_END:
            line.is_balanced = line.is_balanced and len(open_lines) > 1
            del open_lines[max(len(open_lines) - 1, 1) :]
        elif instruction.kind == ir.RESULT and len(open_lines) == 1:
            break
        elif instruction.kind in (ir.MOVE, ir.COMMAND, ir.MOVE_NUMBER, ir.NAG, ir.ERROR):
            _take(line.entries, score, index, lacks_dots, grammar.has_spaces_in_moves)
    for line in open_lines[1:]:
        line.is_balanced = False
    for line in open_lines[0].tree():
        _settle_signs(line.entries)
    return open_lines[0]


def _take(
    entries: list[LineEntry], score: RawGame, index: int, lacks_dots: bool, is_wordy: bool
) -> None:
    batch = score.buffer
    instruction, span = batch.instructions[index], (batch.starts[index], batch.ends[index])
    entry = LineEntry(batch.token_text(index), span=span, item=index)
    last = entries[-1] if entries and entries[-1].number < 0 else None
    joined = last if last and last.span[1] == span[0] else None
    if isinstance(instruction, ir.ErrorToken):
        if instruction.expected_kind != "statement" or instruction.code not in ("", "bad-move"):
            return
    elif isinstance(instruction, ir.MoveNumber):
        if instruction.dotted or _is_due(instruction.value, entries, lacks_dots):
            entry.number, joined = instruction.value, None
    elif isinstance(instruction, ir.Nag):
        is_attached = index > score.first and batch.ends[index - 1] == span[0]
        before = batch.instructions[index - 1].kind if is_attached else ir.MOVE_NUMBER
        if entry.text.strip(UNREADABLE_SIGN) or before not in (ir.MOVE_NUMBER, ir.ERROR):
            return
        entry.may_be_glyph = joined is None
    # A sign for a character that cannot be read cuts its move into several items.
    if joined and UNREADABLE_SIGN in (joined.text[-1], entry.text[0]):
        joined.text, joined.span = joined.text + entry.text, (joined.span[0], span[1])
        joined.may_be_glyph = False
    elif (
        isinstance(instruction, ir.ErrorToken)
        and _SEVERAL_MOVES.fullmatch(entry.text)
        and not is_wordy
    ):
        for word in re.finditer(r"\S+", entry.text):
            entries.append(
                LineEntry(word[0], -1, (span[0] + word.start(), span[0] + word.end()), index)
            )
    else:
        entries.append(entry)


def _is_due(value: int, entries: list[LineEntry], lacks_dots: bool) -> bool:
    """Whether bare digits are a move number, rather than a garbled move."""
    for row, entry in enumerate(reversed(entries[-8:])):
        if entry.number >= 0:
            step = value - entry.number
            return 0 <= step <= 2 and row > 0 if lacks_dots else step == 1 and row > 1
    return lacks_dots or (value == 1 and not entries)


def _settle_signs(entries: list[LineEntry]) -> None:
    """A lone sign is a move where the numbers show that one is due, and a glyph where none is."""
    numbers = [at for at, entry in enumerate(entries) if entry.number >= 0]
    for start, stop in reversed(list(zip(numbers, [*numbers[1:], len(entries)], strict=False))):
        row = entries[start + 1 : stop]
        is_whole = stop < len(entries) and entries[stop].number == entries[start].number + 1
        if row:
            row[0].may_be_glyph = False
        if is_whole and sum(not entry.may_be_glyph for entry in row) == 2:
            entries[start + 1 : stop] = [entry for entry in row if not entry.may_be_glyph]
        elif is_whole and len(row) == 2 and (start or row[0].text == UNREADABLE_SIGN):
            row[1].may_be_glyph = False

"""Lowers tokens with named fields, such as the rows of a CSV file that a grammar describes.

One such token stands for several instructions: a tag for each field, a set-up, and the moves in its
move field. (A CSV file that no grammar describes is read by `chesslang.sources` instead.)
"""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise

from chesslang import ir
from chesslang.codes import Code
from chesslang.diagnostics import join_words, quoted
from chesslang.grammar import vocabulary
from chesslang.grammar.expression import (
    Choice,
    Concatenation,
    Expression,
    NamedRule,
    Repeat,
    rule_names,
    without_rule,
)
from chesslang.grammar.named_fields import field_kind, field_name, fields_in, holds_moves
from chesslang.grammar.tags import KnownTags
from chesslang.parser.field_matcher import FieldMatcher
from chesslang.parser.lowering import Lowering
from chesslang.parser.tokens import TokenBuffer

_Part = tuple[ir.Instruction, int, int]
_STANDARD_START = ir.SetUp()


class Row(ir.Instruction):
    """A row's tags and set-up in the order of their execution, and the spans of its move fields."""

    def __init__(self, parts: list[_Part], moves: list[ir.Span]) -> None:
        super().__init__(ir.SET_UP)
        self.parts = parts
        self.moves = moves


class RowReader:
    """Lowers the tokens of one rule that has named fields."""

    def __init__(self, rule: Expression, lowering: Lowering) -> None:
        self._rule = rule
        self._lowering = lowering
        self._regexes = lowering.grammar.layout_regexes
        self._known = lowering.grammar.tags
        self._names = list(dict.fromkeys(field_name(field.name) for field in fields_in(rule)))
        self._folded_names = {name.lower() for name in self._names}
        self._has_header = "file_header" in lowering.grammar.layout_names
        self._has_position = "placement" in rule_names(rule)
        has_position_tag = "position_tag" in map(self._known.role, self._names)
        # A tag on a line of its own is only a tag, whatever its name.
        self.is_game = (
            self._has_position or holds_moves(rule) or (has_position_tag and len(self._names) > 1)
        )

    @cached_property
    def _fields(self) -> FieldMatcher:
        return FieldMatcher(
            self._rule, self._regexes, lambda word: bool(field_kind(word)) or word == "field_value"
        )

    @cached_property
    def _position(self) -> FieldMatcher:
        return FieldMatcher(self._rule, self._regexes, vocabulary.is_token_word)

    def lower(self, row: str, text: str, start: int, end: int) -> ir.Instruction:
        """Lower a row that stands at `start` in a text, which is visible as far as `end`."""
        tags: list[_Part] = []
        moves: list[ir.Span] = []
        set_up: _Part | None = None
        values = []
        for word, first, last, is_enclosed in self._values(row, text, start, end):
            value = row[first:last]
            values.append(value)
            if field_kind(word) == "move_field":
                moves.append((first, last))
            elif value:
                value = self._known.unescape_value(value) if is_enclosed else value
                lead = first if tags else 0  # A game starts where its first instruction does.
                tag = self._lowering.make_tag(field_name(word), value, (first - lead, last - lead))
                tags.append((tag, lead, last))
                if self.is_game and isinstance(tag.meaning, ir.SetUp | ir.ErrorToken):
                    set_up, tag.meaning = (tag.meaning, first, last), None
        if self._is_header(values):
            return self._wrong_header()
        spans = self._position.spans_at(text, start, end) if self._has_position else {}
        if "placement" in spans:
            set_up = self._lowering.positions.set_up(row, spans), 0, spans["placement"][1]
        if set_up is None and self.is_game:
            at = moves[0][0] if tags and moves else 0
            set_up = _STANDARD_START, at, at
        return Row([*tags, set_up] if set_up else tags, moves)

    def _values(
        self, row: str, text: str, start: int, end: int
    ) -> Iterator[tuple[str, int, int, bool]]:
        """Yield each field's rule name, the span of its value, and whether that is in quotes."""
        found = self._fields.every_span_at(text, start, end)
        for (word, first, last), (inner, begin, stop) in pairwise([*found, ("", 0, 0)]):
            if word != "field_value":
                if inner != "field_value" or stop > last:
                    begin, stop = first, last
                is_enclosed = begin > first and not row[first:begin].isspace()
                value = row[begin:stop]
                if not is_enclosed and value != value.strip():
                    begin += len(value) - len(value.lstrip())
                    stop = begin + len(value.strip())
                yield word, begin, stop, is_enclosed

    def _is_header(self, words: list[str]) -> bool:
        known = self._folded_names
        return self._has_header and len(known.intersection(map(str.lower, words))) > 1

    def _wrong_header(self) -> ir.ErrorToken:
        """Return a fatal error for a header with other columns, as every row would be misread."""
        message = f"this header does not name the columns that {self._lowering.grammar.name} has"
        advice = (
            f"in order, they are {join_words([name for name, _ in self._steps if name], 'and')}"
        )
        return ir.ErrorToken("set_up", Code.BAD_ROW, message, None, advice, True)

    def error_token(self, line: str) -> ir.ErrorToken:
        """Return the error for a line that is not such a row, at the field where it goes wrong."""
        if self._is_header(re.findall(r"\w+", line)):
            return self._wrong_header()
        at, done = 0, 0
        for _, pattern in self._steps:
            if (found := pattern.match(line, at)) is None:
                break
            at, done = found.end(), done + 1
        fields = [name for name, _ in self._steps]
        last = next(filter(None, reversed(fields[: done + 1])), self._names[0])
        due = next(filter(None, fields[done:]), "")
        advice, quote = "", "".join(self._known.texts("tag_quote")[:1])
        span = (at, max(len(line.partition("\n")[0]), at + 1))
        if not line[at:].strip():
            message, span = f"this row ends before its field {quoted(due or last)}", (at, at)
        elif quote and line.startswith(quote, at):
            message = f"this quote in the field {quoted(last)} is never closed, or is not escaped"
            span = (at, at + len(quote))
        elif due:
            message = f"the field {quoted(last)} cannot be read"
        else:
            message = f"this row goes on after its last field, {quoted(last)}"
            advice = "a field that holds a separator must be in quotes" if quote else ""
        return ir.ErrorToken("set_up", Code.BAD_ROW, message, span, advice)

    @cached_property
    def _steps(self) -> list[tuple[str, re.Pattern[str]]]:
        """The name and the pattern of each field in order. What stands between two has no name."""
        parts = _in_order(without_rule(self._rule, "also") or self._rule)
        own = {field.name: field for field in fields_in(self._rule)}  # With their `also` forms.
        return [
            (field_name(word), re.compile(self._regexes.regex(own.get(word, part))))
            for word, part in parts
        ]


def _in_order(rule: Expression) -> Iterator[tuple[str, Expression]]:
    """Yield the parts of a rule from left to right. Of a choice, take the most fields."""
    match rule:
        case NamedRule(word) if field_kind(word):
            yield word, rule
        case _ if not fields_in(rule):
            yield "", rule
        case Concatenation(parts):
            for part in parts:
                yield from _in_order(part)
        case Choice(options):
            yield from _in_order(max(options, key=lambda option: len(fields_in(option))))
        case NamedRule(_, body) | Repeat(body):
            yield from _in_order(body)


def expand_rows(
    buffer: TokenBuffer, tokenize_moves: Callable[[str, int, int], TokenBuffer], known: KnownTags
) -> TokenBuffer:
    """Return a buffer in which each row is replaced by the instructions that it stands for."""
    text, flat = buffer.text, TokenBuffer(buffer.text, buffer.begin)
    # Where in `flat` the lines start that are a title if the header comes next.
    title_start: int | None = None
    has_rows = buffer.begin > 0
    for row, start, end in zip(buffer.instructions, buffer.starts, buffer.ends, strict=True):
        count = len(flat.instructions)
        if not isinstance(row, Row):
            flat.add(row, start, end)
            is_bad_row = (
                isinstance(row, ir.ErrorToken) and row.code == Code.BAD_ROW and not row.fatal
            )
            if is_bad_row and not has_rows and title_start is None:
                title_start = count
            continue
        is_header = len(row.parts) == 1 and row.parts[0][0].kind == ir.PUNCTUATION
        if is_header and title_start is not None:
            flat.truncate(title_start)
        for instruction, first, last in row.parts:
            flat.add(instruction, start + first, start + last)
        for first, last in row.moves:
            moves = tokenize_moves(text, start + first, start + last)
            instructions = moves.instructions
            if known.escape and text.find(known.escape, start + first, start + last) >= 0:
                instructions = [_unescape(instruction, known) for instruction in instructions]
            flat.instructions.extend(instructions)
            flat.starts.extend(moves.starts)
            flat.ends.extend(moves.ends)
        if is_header or not _may_be_title(row, flat.instructions[count:]):
            title_start, has_rows = None, True
        elif title_start is None:
            title_start = count
    return flat


def _may_be_title(row: Row, instructions: list[ir.Instruction]) -> bool:
    """Whether a row has just one filled field and is no game, as a spreadsheet's title row is."""
    tags = len(row.parts) - 1
    if tags > 1:
        return False
    words = [instruction.kind for instruction in instructions[len(row.parts) :]]
    return not words if tags else words.count(ir.ERROR) > words.count(ir.MOVE)


def _unescape(instruction: ir.Instruction, known: KnownTags) -> ir.Instruction:
    """Take the field's escapes, such as doubled quotes, out of a comment."""
    if not isinstance(instruction, ir.Comment):
        return instruction
    comment = ir.Comment(known.unescape_value(instruction.text), instruction.rule)
    comment.warning = instruction.warning
    return comment

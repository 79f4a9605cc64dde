"""Items with named fields, such as the rows of a CSV file. Each stands for several instructions."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise

from chesslang import ir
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

BAD_ROW = "bad-row"

_Part = tuple[ir.Instruction, int, int]
_STANDARD_START = ir.SetUp()


class Row(ir.Instruction):
    """Its tags and its set-up, in the order in which they are executed, and where its moves are."""

    def __init__(self, parts: list[_Part], moves: list[ir.Span]) -> None:
        super().__init__(ir.SET_UP)
        self.parts = parts
        self.moves = moves


class RowReader:
    """Lowers one kind of item."""

    def __init__(self, rule: Expression, lowering: Lowering) -> None:
        self._rule = rule
        self._lowering = lowering
        self._lexicon = lowering.grammar.layout_regexes
        self._known = lowering.grammar.tags
        self._names = list(dict.fromkeys(field_name(one.name) for one in fields_in(rule)))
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
            self._rule, self._lexicon, lambda word: bool(field_kind(word)) or word == "field_value"
        )

    @cached_property
    def _position(self) -> FieldMatcher:
        return FieldMatcher(self._rule, self._lexicon, vocabulary.is_token_word)

    def lower(self, spelling: str, text: str, start: int, end: int) -> ir.Instruction:
        tags: list[_Part] = []
        moves: list[ir.Span] = []
        set_up: _Part | None = None
        values = []
        for word, first, last, is_enclosed in self._values(spelling, text, start, end):
            value = spelling[first:last]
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
            set_up = self._lowering.positions.set_up(spelling, spans), 0, spans["placement"][1]
        if set_up is None and self.is_game:
            at = moves[0][0] if tags and moves else 0
            set_up = _STANDARD_START, at, at
        return Row([*tags, set_up] if set_up else tags, moves)

    def _values(
        self, spelling: str, text: str, start: int, end: int
    ) -> Iterator[tuple[str, int, int, bool]]:
        """Each field, the span of its value, and whether that is enclosed, as by quotes."""
        found = self._fields.every_span_at(text, start, end)
        for (word, first, last), (inner, begin, stop) in pairwise([*found, ("", 0, 0)]):
            if word != "field_value":
                if inner != "field_value" or stop > last:
                    begin, stop = first, last
                is_enclosed = begin > first and not spelling[first:begin].isspace()
                value = spelling[begin:stop]
                if not is_enclosed and value != value.strip():
                    begin += len(value) - len(value.lstrip())
                    stop = begin + len(value.strip())
                yield word, begin, stop, is_enclosed

    def _is_header(self, words: list[str]) -> bool:
        known = self._folded_names
        return self._has_header and len(known.intersection(map(str.lower, words))) > 1

    def _wrong_header(self) -> ir.ErrorToken:
        """Each row would be misread, so nothing after it is read."""
        message = f"this header does not name the columns that {self._lowering.grammar.name} has"
        advice = (
            f"in order, they are {join_words([name for name, _ in self._steps if name], 'and')}"
        )
        return ir.ErrorToken("set_up", BAD_ROW, message, None, advice, True)

    def error_token(self, line: str) -> ir.ErrorToken:
        """Why a line is not such a row."""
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
        return ir.ErrorToken("set_up", BAD_ROW, message, span, advice)

    @cached_property
    def _steps(self) -> list[tuple[str, re.Pattern[str]]]:
        """The row as it is written: each field by its name, and what stands between them."""
        parts = _in_order(without_rule(self._rule, "also") or self._rule)
        own = {one.name: one for one in fields_in(self._rule)}  # With what is only read.
        return [
            (field_name(word), re.compile(self._lexicon.regex(own.get(word, part))))
            for word, part in parts
        ]


def _in_order(rule: Expression) -> Iterator[tuple[str, Expression]]:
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
    batch: TokenBuffer, cut_moves: Callable[[str, int, int], TokenBuffer], known: KnownTags
) -> TokenBuffer:
    """A batch with each row replaced by what it stands for."""
    flat = TokenBuffer(batch.text, batch.begin)
    for row, start, end in zip(batch.instructions, batch.starts, batch.ends, strict=True):
        if not isinstance(row, Row):
            flat.add(row, start, end)
            continue
        for instruction, first, last in row.parts:
            flat.add(instruction, start + first, start + last)
        for first, last in row.moves:
            moves = cut_moves(batch.text, start + first, start + last)
            is_escaped = (
                known.escape and batch.text.find(known.escape, start + first, start + last) >= 0
            )
            flat.instructions.extend(
                [_unescaped(one, known) for one in moves.instructions]
                if is_escaped
                else moves.instructions
            )
            flat.starts.extend(moves.starts)
            flat.ends.extend(moves.ends)
    return flat


def _unescaped(instruction: ir.Instruction, known: KnownTags) -> ir.Instruction:
    if not isinstance(instruction, ir.Comment):
        return instruction
    comment = ir.Comment(known.unescape_value(instruction.text), instruction.rule)
    comment.warning = instruction.warning
    return comment

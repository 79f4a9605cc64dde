"""From the spelling of any item of a layout to its instruction."""

import re

from chesslang import ir
from chesslang.diagnostics import quoted
from chesslang.grammar import vocabulary
from chesslang.grammar.catalog import built_in
from chesslang.grammar.dialect import Dialect
from chesslang.grammar.expression import Choice, Named, Slot, names, walk
from chesslang.grammar.tags import known_tags
from chesslang.limits import MAX_COMMENT_CHARACTERS, MAX_TOKEN_CHARACTERS
from chesslang.reading.fields import FieldMatcher, Spans
from chesslang.reading.positions import Positions, whole_number
from chesslang.reading.statements import UNDECODED, UNREADABLE, Statements

ENCODING_ADVICE = "name the file's encoding, as in --encoding utf-16 or --encoding cp1252"

_MARKERS = {
    "variation_start": ir.VariationStart(),
    "variation_end": ir.VariationEnd(),
    "punctuation": ir.Punctuation(),
    "escape_line": ir.EscapeLine(),
}
_OPENERS = ("tag", "set_up")
_LONGEST_STATEMENT = 400


class Items:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.statements = Statements(dialect)
        self._tags = known_tags(dialect)
        self.statement = dialect.statement_pattern
        self.statement_regex = self.statement.pattern
        body = dialect.rule("item").body
        self._has_statements = any(isinstance(part, Slot) for part in walk(body))
        self._kinds = [
            kind
            for kind in (body.options if isinstance(body, Choice) else [body])
            if not (isinstance(kind, Named) and isinstance(kind.body, Slot))
        ]
        regexes = [
            dialect.layout_lexicon.ordered_regex(k, "(?!)", lambda _: None) for k in self._kinds
        ]
        self._kind = re.compile("|".join(f"({regex})" for regex in regexes) or "(?!)")
        self._matchers: dict[int, FieldMatcher] = {}
        self._positions: Positions | None = None
        between = dialect.regex("between_moves")
        self._operand_regex = rf"(?:{self.statement_regex})(?={between}|\Z)|(?:(?!{between}).)+"

    @property
    def positions(self) -> Positions:
        """A layout with no positions of its own holds them in tags, spelt as in `fen`."""
        if self._positions is None:
            has_own = "position" in self.dialect.words
            self._positions = Positions(self.dialect if has_own else built_in("fen"))
        return self._positions

    def lower(self, spelling: str) -> ir.Instruction:
        could_be_statement = self._has_statements and len(spelling) <= _LONGEST_STATEMENT
        if could_be_statement and self.statement.fullmatch(spelling):
            return self.statements.lower(spelling)
        found = self._kind.fullmatch(spelling)
        if found is None or found.lastindex is None:
            return junk(spelling)
        spans = self._matcher(found.lastindex - 1).spans(spelling) or {}
        if len(spelling) <= MAX_TOKEN_CHARACTERS:
            return self._instruction(spelling, spans)
        is_prose = "comment_text" in spans or "escape_line" in spans
        meant = next((word for word in _OPENERS if word in spans), "statement")
        return _oversized(spelling, is_prose, meant) or self._instruction(spelling, spans)

    def rule_for(self, meant: str) -> Named:
        """The rule that an unreadable item was meant to match."""
        return self.dialect.rule(meant) if meant in self.dialect.words else self.dialect.statement

    def _matcher(self, kind: int) -> FieldMatcher:
        if kind not in self._matchers:
            rule = self._kinds[kind]
            wanted = {
                word
                for word in names(rule)
                if word in vocabulary.ITEM_WORDS or vocabulary.glyph_number(word) is not None
            }
            lexicon = self.dialect.layout_lexicon
            self._matchers[kind] = FieldMatcher(rule, lexicon, wanted.__contains__)
        return self._matchers[kind]

    def _instruction(self, text: str, spans: Spans) -> ir.Instruction:
        if "malformed" in spans:
            fault = unreadable(text)
            meant = [word for word in (*_OPENERS, "operation") if word in spans]
            return ir.Fault(meant[0]) if meant and not fault.fatal else fault
        if "unclosed" in spans:
            opener = (0, spans.get("comment_text", (1, 1))[0])
            return ir.Fault("comment", "unclosed-comment", "this comment is never closed", opener)
        if "comment_text" in spans:
            return ir.Comment(_field(text, spans, "comment_text").strip())
        if "tag_name" in spans:
            return self._tag(text, _field(text, spans, "tag_name"), spans)
        if "placement" in spans:
            return self.positions.set_up(text, spans)
        if "start_position" in spans:
            return ir.SetUp()
        if "opcode" in spans:
            return self._operation(
                _field(text, spans, "opcode"), _field(text, spans, "operands").rstrip(), spans
            )
        if "count" in spans:
            return ir.Count(whole_number(_field(text, spans, "number")))
        if "move_number" in spans:
            return ir.Number(whole_number(_field(text, spans, "number")), "undotted" not in spans)
        if "glyph" in spans and "number" in spans:
            return ir.Glyph(whole_number(_field(text, spans, "number")))
        for word in reversed(spans):
            if word in _MARKERS:
                return _MARKERS[word]
            if word in vocabulary.OUTCOMES:
                return ir.Result(word)
            if (number := vocabulary.glyph_number(word)) is not None:
                return ir.Glyph(number)
        return UNREADABLE

    def _tag(self, text: str, name: str, spans: Spans) -> ir.Tag:
        span = spans.get("tag_value") or spans.get("unescaped_value") or (len(text), len(text))
        value = self._tags.unescaped(text[span[0] : span[1]])
        notice = None
        if "unescaped_value" in spans:
            message = "this tag's value holds a quote or a backslash that is not escaped"
            advice = f"write {quoted(self._tags.escaped(value), 80)}"
            notice = ir.Notice("unescaped-quote", message, span, advice)
        meaning: ir.Instruction | None = None
        match self._tags.role(name):
            case "position_tag" if value.strip():
                meaning = self.positions.read(value)
            case "variant_tag":
                meaning = ir.Variant(self._tags.rules(value))
            case "result_tag":
                meaning = self.lower(value.strip()) if len(value) < 20 else None
                meaning = meaning if isinstance(meaning, ir.Result) else None
        return ir.Tag(name, value, span, meaning, notice)

    def _operation(self, name: str, operands: str, spans: Spans) -> ir.Instruction:
        offset, moves = spans.get("operands", spans["opcode"])[0], []
        if "move_choices" in spans or "move_sequence" in spans:
            for found in re.finditer(self._operand_regex, operands):
                move = (
                    self.statements.lower(found[0])
                    if self.statement.fullmatch(found[0])
                    else UNREADABLE
                )
                moves.append((move, offset + found.start(), offset + found.end()))
            if not moves:
                message = f"`{name}` takes a move"
                return ir.Fault("operation", "bad-operation", message, spans["opcode"])
        clock, number = (
            whole_number(operands) if word in spans else -1
            for word in ("sets_halfmove_clock", "sets_fullmove_number")
        )
        if max(clock, number) >= 0 and not (operands.isdecimal() and len(operands) < 10):
            span = spans.get("operands", spans["opcode"])
            message = f"`{name}` takes a whole number of up to nine digits"
            return ir.Fault("operation", "bad-operation", message, span)
        return ir.Operation(name, operands, tuple(moves), "move_sequence" in spans, clock, number)


def _field(text: str, spans: Spans, word: str) -> str:
    start, end = spans.get(word, (0, 0))
    return text[start:end]


def junk(text: str) -> ir.Fault:
    """Text that is no item where it stands, whatever it might be on its own."""
    return _oversized(text, False) or unreadable(text)


def unreadable(text: str) -> ir.Fault:
    if "\0" in text and (found := UNDECODED.search(text)):
        message = "this is not text in the encoding that it is read with"
        return ir.Fault("statement", "wrong-encoding", message, found.span(), ENCODING_ADVICE, True)
    return UNREADABLE


def _oversized(text: str, is_prose: bool, meant: str = "statement") -> ir.Fault | None:
    limit = MAX_COMMENT_CHARACTERS if is_prose else MAX_TOKEN_CHARACTERS
    if len(text) <= limit:
        return None
    message = f"this {'comment' if is_prose else 'item'} is longer than {limit:,} characters"
    advice = "check that it is closed" if is_prose else ""
    fatal = len(text) > MAX_COMMENT_CHARACTERS
    return ir.Fault(meant, "limit-exceeded", message, (0, 1), advice, fatal)

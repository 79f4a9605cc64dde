"""The kinds of item that a layout has, as patterns that are generated from its rules."""

import re
from dataclasses import replace
from functools import cached_property

from lark import Token, Tree

from chesslang import ir
from chesslang.diagnostics import quoted
from chesslang.grammar import vocabulary
from chesslang.grammar.expression import (
    Expression,
    NamedRule,
    Pattern,
    StatementHole,
    children,
    rule_names,
)
from chesslang.grammar.named_fields import fields_in
from chesslang.grammar.regex import ordered_alternatives
from chesslang.limits import MAX_COMMENT_CHARACTERS, MAX_TOKEN_CHARACTERS
from chesslang.parser.dfa.nfa import Program, advance
from chesslang.parser.error_tokens import UNREADABLE, junk_token, oversized_token
from chesslang.parser.field_matcher import FieldMatcher
from chesslang.parser.lowering import Lowering, token_tree
from chesslang.parser.rows import Row, RowReader

_MEMO_CHARACTERS = 400_000  # An instruction takes room in step with its spelling.
_LONGEST_REMEMBERED = 100
_TABLE_FIELDS = {"tag_name": "f0", "tag_value": "f1", "comment_text": "f1"}
_REST_OF_LINE = Pattern(r"[^\n]++")


class TokenRule:
    """One alternative of `item`. It remembers the instruction of each short spelling."""

    def __init__(self, items: "TokenRules", words: tuple[str, ...], body: Expression) -> None:
        self._items = items
        self.expression = body
        for word in reversed(words):
            self.expression = NamedRule(word, self.expression)
        self.name = next((word for word in words[1:] if word != "also"), "item")
        self.names = frozenset(words) | rule_names(body)
        self.is_statement = isinstance(body, StatementHole)
        self.is_last_resort = "malformed" in words
        self.is_rare = self.is_last_resort or "also" in words
        self.body = body
        has_fields = items.has_rows and fields_in(self.expression)
        self.row_reader = RowReader(self.expression, items.lowering) if has_fields else None
        self.cache: dict[str, ir.Instruction] = {}
        self._characters = 0

    def lower(self, text: str, start: int, stop: int, end: int) -> ir.Instruction:
        """The item from `start` to `stop`, in a text that is visible as far as `end`."""
        spelling = text[start:stop]
        instruction = self.cache.get(spelling)
        if instruction is None:
            instruction = self._items.lowered(self, spelling, text, start, end)
            if len(spelling) <= _LONGEST_REMEMBERED:
                self._characters += len(spelling)
                if self._characters > _MEMO_CHARACTERS:
                    self.cache.clear()
                    self._characters = 0
                self.cache[spelling] = instruction
        return instruction

    @cached_property
    def routine(self) -> int:
        """The kind of all its instructions, if they are moves, numbers or glyphs; else FAULT."""
        words = set(filter(vocabulary.is_token_word, self.names)).difference(vocabulary.NAGS)
        if self.is_statement:
            return ir.MOVE
        if words - {"number", "undotted"} == {"move_number"}:
            first = next(iter(children(self.body)), None)
            return (
                ir.MOVE_NUMBER
                if isinstance(first, NamedRule) and first.name == "number"
                else ir.ERROR
            )
        is_glyph = words == {"glyph", "number"} or (words <= {"glyph"} and self.name == "glyph")
        return ir.NAG if is_glyph else ir.ERROR

    @cached_property
    def field_matcher(self) -> FieldMatcher:
        return FieldMatcher(
            self.expression, self._items.grammar.layout_regexes, vocabulary.is_token_word
        )


class TokenRules:
    """`rule` lists the kinds."""

    def __init__(self, lowering: Lowering, rule: str = "item") -> None:
        grammar = self.grammar = lowering.grammar
        self.lowering = lowering
        self.has_rows = rule == "item" and grammar.has_named_fields
        kinds = [TokenRule(self, *option) for option in ordered_alternatives(grammar.rule(rule))]
        self._game_row = next(
            (kind.row_reader for kind in kinds if kind.row_reader and kind.row_reader.is_game), None
        )
        if self._game_row and not any(kind.is_statement for kind in kinds):
            kinds.append(TokenRule(self, ("malformed",), _REST_OF_LINE))
        self.rules = sorted(
            kinds, key=lambda kind: (kind.is_last_resort, "tried_first" not in kind.names)
        )
        # The kinds at the end that are never written are tried only when no other fits.
        self._rare_kinds: list[TokenRule] = []
        while self.rules[1:] and self.rules[-1].is_rare:
            self._rare_kinds.insert(0, self.rules.pop())
        self._gap = grammar.regex("gap")
        ends = rf"(?={grammar.regex('separator')}|\Z)"
        self._statement = grammar.tight_regexes.regex(grammar.statement) + ends
        self.token_end_regex = re.compile(ends)
        # An atomic group, since Python 3.11.2 miscuts a possessive repeat of a group.
        self._gaps = re.compile(f"(?>(?:{self._gap})*)")
        self.tag_escape = grammar.tags.escape or "\0"
        self.plain_tags: dict[str, str] = {}
        """The names, as far as they have been met, of tags whose values are only text."""

    def token_at(self, text: str, start: int, end: int) -> tuple[ir.Instruction | None, int]:
        """The item at `start` and its end. For a gap there is no item; for junk, no length."""
        if (stop := self.skip_gaps(text, start, end)) > start:
            return None, stop
        kind, stop = self.rule_at(text, start, end)
        return (kind.lower(text, start, stop, end), stop) if kind else (None, start)

    def rule_at(self, text: str, start: int, end: int) -> tuple[TokenRule | None, int]:
        kinds, found = self.rules, self.token_regex.match(text, start, end)
        if found is not None and found.lastindex is None:
            kinds, found = self._rare_kinds, self._rare_token.match(text, start, end)
        if found is None or found.lastindex is None or found.end(found.lastindex) == start:
            return None, start
        return kinds[found.lastindex - 1], found.end(found.lastindex)

    @cached_property
    def token_regex(self) -> re.Pattern[str]:
        """The empty group after an item tells its kind. Unreadable text matches, with no group."""
        ends, gaps = self.token_end_regex.pattern, self._gaps.pattern
        return re.compile(rf"(?:{self._options(self.rules)}|[\s\S]+?{ends}){gaps}")

    @cached_property
    def _rare_token(self) -> re.Pattern[str]:
        return re.compile(self._options(self._rare_kinds))

    def _options(self, kinds: list[TokenRule]) -> str:
        return "|".join(f"{self._regex(kind)}()" for kind in kinds) or "(?!)"

    def skip_gaps(self, text: str, start: int, end: int) -> int:
        found = self._gaps.match(text, start, end)
        return found.end() if found else start

    def lower(self, spelling: str) -> ir.Instruction:
        """A text that is one item on its own."""
        if (
            self.move_field_rules is not None
            and (inner := self.move_field_rules.lower(spelling)) is not UNREADABLE
        ):
            return inner
        instruction, stop = self.token_at(spelling, 0, len(spelling))
        if instruction is not None and stop == len(spelling):
            return instruction
        return self.lowering.read(spelling) if self.has_statements else UNREADABLE

    @cached_property
    def move_field_rules(self) -> "TokenRules | None":
        """The kinds inside a row's field of moves."""
        has_own = self.has_rows and "field_item" in self.grammar.layout_names
        return TokenRules(self.lowering, "field_item") if has_own else None

    @cached_property
    def has_statements(self) -> bool:
        return any(kind.is_statement for kind in self.rules)

    def parse_tree(self, text: str, start: int, stop: int) -> Tree[Token] | None:
        """The parse tree of an item that has been cut."""
        if self.move_field_rules is not None:
            return self.move_field_rules.parse_tree(text[:stop], start, stop)
        kind, found = self.rule_at(text, start, len(text))
        if kind is None or kind.is_statement or found != stop:
            return self.lowering.statement_tree(text[start:stop])
        return token_tree(text[start:stop], kind.field_matcher.spans_at(text, start, len(text)))

    def lowered(
        self, kind: TokenRule, spelling: str, text: str, start: int, end: int
    ) -> ir.Instruction:
        if kind.is_statement:
            is_long = len(spelling) > MAX_TOKEN_CHARACTERS
            return junk_token(spelling) if is_long else self.lowering.statement(spelling)
        if self.has_rows and (row := self._row(kind, spelling, text, start, end)):
            return row
        spans = kind.field_matcher.spans_at(text, start, end)
        is_prose = "comment_text" in spans or "escape_line" in spans
        if len(spelling) > (MAX_COMMENT_CHARACTERS if is_prose else MAX_TOKEN_CHARACTERS):
            meant = next((word for word in ("tag", "set_up") if word in spans), "statement")
            return oversized_token(spelling, is_prose, meant)
        instruction = self.lowering.lower_token(token_tree(spelling, spans))
        if isinstance(instruction, ir.Comment):
            instruction.rule = kind.body
            if "doubtful_comment" in spans and self._starts_with_moves(instruction.text):
                opener = quoted(spelling[: spans["comment_text"][0]])
                message = "these moves are inside a comment, and are not played"
                advice = f"if they belong to the game, remove the {opener}"
                label = f"{opener} starts a comment"
                instruction.warning = ir.LexWarning("swallowed-moves", message, None, advice, label)
        elif isinstance(instruction, ir.Tag) and not self.grammar.tags.role(instruction.name):
            is_as_written = spelling[slice(*spans.get("tag_name", (0, 0)))] == instruction.name
            if is_as_written and len(self.plain_tags) < 10_000:
                self.plain_tags[instruction.name] = instruction.name
        return instruction

    def _row(
        self, kind: TokenRule, spelling: str, text: str, start: int, end: int
    ) -> ir.Instruction | None:
        if "file_header" in kind.names:
            return Row([(ir.Instruction(ir.PUNCTUATION), 0, len(spelling))], [])
        if len(spelling) > MAX_COMMENT_CHARACTERS:
            return oversized_token(spelling, True, "set_up")
        if kind.row_reader is not None:
            return kind.row_reader.lower(spelling, text, start, end)
        if self._game_row and kind.is_last_resort and not junk_token(spelling).fatal:
            return self._game_row.error_token(spelling)
        return None

    def _starts_with_moves(self, text: str) -> bool:
        """Whether a text starts with a numbered move, or holds moves and no other words."""
        kinds = [
            self.rules[found.lastindex - 1] if found.lastindex else None
            for found in self.token_regex.finditer(text[:_LONGEST_REMEMBERED])
        ]
        moves = [kind is not None and kind.is_statement for kind in kinds]
        is_numbered = moves[1:2] == [True] and kinds[0] and "move_number" in kinds[0].names
        return bool(is_numbered or (any(moves) and all(kinds)))

    def dfa_regexes(self) -> list[str]:
        """The gap, and then the kinds that are not left to `at`."""
        return [self._gap, *(self._regex(kind, with_fields=True) for kind in self.rules)]

    def lone_gaps(self, count: int) -> list[bool]:
        """For each character, whether it is a whole gap whatever follows it."""
        start = Program([self._gap]).start
        rests = [advance(start, point).threads[:1] for point in range(count)]
        return [any(len(parts) == 1 and not marks for parts, marks in rest) for rest in rests]

    def _regex(self, kind: TokenRule, with_fields: bool = False) -> str:
        groups: list[str] = []

        def group(word: str) -> str | None:
            if not vocabulary.is_token_word(word) or word in ("tag", "comment"):
                return None
            groups.append(f"{_TABLE_FIELDS.get(word, 'other')}_{len(groups)}")
            return groups[-1]

        has_fields = (
            with_fields and not kind.row_reader and not kind.names.isdisjoint(_TABLE_FIELDS)
        )
        named = group if has_fields else lambda _: None
        regex = self.grammar.layout_regexes.ordered_regex(kind.expression, self._statement, named)
        if "unless_move" in kind.names:
            spaced = replace(self.grammar.statement_regexes, ignored=r"\s*+").regex(
                self.grammar.statement
            )
            return f"(?!{spaced}{self.token_end_regex.pattern}){regex}"
        return regex

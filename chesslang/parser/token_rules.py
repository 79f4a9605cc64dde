"""The kinds of token that a layout has, each with a regex that is generated from its rule.

A grammar lists its tokens as the alternatives of the rule `item`. This module turns them into the
regexes that both lexers run, and lowers the text of a match to an instruction.
"""

import re
from dataclasses import replace
from functools import cached_property

from lark import Token, Tree

from chesslang import ir
from chesslang.codes import Code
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
from chesslang.parser.dfa.nfa import Nfa
from chesslang.parser.error_tokens import UNREADABLE, junk_token, oversized_token
from chesslang.parser.field_matcher import FieldMatcher
from chesslang.parser.lowering import Lowering, token_tree
from chesslang.parser.rows import Row, RowReader

# A cache is limited by the length of its texts, since an instruction's size grows with that.
_MAX_CACHE_CHARACTERS = 400_000
_MAX_CACHED_LENGTH = 100
_MAX_PLAIN_TAGS = 10_000
_DFA_CAPTURES = {"tag_name": "name", "tag_value": "value", "comment_text": "value"}
_REST_OF_LINE = Pattern(r"[^\n]++")


class TokenRule:
    """One alternative of `item`. It caches the instruction of each short text."""

    def __init__(self, owner: "TokenRules", path: tuple[str, ...], body: Expression) -> None:
        """`path` has the names that the alternative stands under, from `item` inwards."""
        self._owner = owner
        self.body = body
        self.expression = body
        """The body, wrapped in the names of the path."""
        for name in reversed(path):
            self.expression = NamedRule(name, self.expression)
        self.name = next((name for name in path[1:] if name != "also"), "item")
        self.names = frozenset(path) | rule_names(body)
        self.is_statement = isinstance(body, StatementHole)
        self.is_last_resort = "malformed" in path
        self.is_rare = self.is_last_resort or "also" in path
        is_row = owner.has_rows and fields_in(self.expression)
        self.row_reader = RowReader(self.expression, owner.lowering) if is_row else None
        self.cache: dict[str, ir.Instruction] = {}
        self._cached_characters = 0

    def lower(self, text: str, start: int, stop: int, end: int) -> ir.Instruction:
        """Return the instruction for `text[start:stop]`. Lookaheads may read as far as `end`."""
        token_text = text[start:stop]
        instruction = self.cache.get(token_text)
        if instruction is None:
            instruction = self._owner.lower_match(self, token_text, text, start, end)
            if len(token_text) <= _MAX_CACHED_LENGTH:
                self._cached_characters += len(token_text)
                if self._cached_characters > _MAX_CACHE_CHARACTERS:
                    self.cache.clear()
                    self._cached_characters = 0
                self.cache[token_text] = instruction
        return instruction

    @cached_property
    def skippable_kind(self) -> int:
        """The kind of all its tokens, if they are moves, move numbers or NAGs. Otherwise ERROR."""
        if self.is_statement:
            return ir.MOVE
        words = set(filter(vocabulary.is_token_word, self.names)).difference(vocabulary.NAGS)
        if words - {"number", "undotted"} == {"move_number"}:
            # The skipper tells move one by its first character, so that must be a digit.
            first = next(iter(children(self.body)), None)
            starts_with_digits = isinstance(first, NamedRule) and first.name == "number"
            return ir.MOVE_NUMBER if starts_with_digits else ir.ERROR
        is_nag = words == {"glyph", "number"} or (words <= {"glyph"} and self.name == "glyph")
        return ir.NAG if is_nag else ir.ERROR

    @cached_property
    def field_matcher(self) -> FieldMatcher:
        regexes = self._owner.grammar.layout_regexes
        return FieldMatcher(self.expression, regexes, vocabulary.is_token_word)


class TokenRules:
    """All the alternatives of `item`, or of another rule, in the order in which they are tried."""

    def __init__(self, lowering: Lowering, rule_name: str = "item") -> None:
        grammar = self.grammar = lowering.grammar
        self.lowering = lowering
        self.has_rows = rule_name == "item" and grammar.has_named_fields
        options = ordered_alternatives(grammar.rule(rule_name))
        rules = [TokenRule(self, path, body) for path, body in options]
        row_readers = [rule.row_reader for rule in rules if rule.row_reader]
        self._game_row = next((reader for reader in row_readers if reader.is_game), None)
        if self._game_row and not any(rule.is_statement for rule in rules):
            rules.append(TokenRule(self, ("malformed",), _REST_OF_LINE))
        rules.sort(key=lambda rule: (rule.is_last_resort, "tried_first" not in rule.names))
        self.rules = rules
        """The common rules. The rare ones at the end get a regex only when none of these fits."""
        self._rare_rules: list[TokenRule] = []
        while self.rules[1:] and self.rules[-1].is_rare:
            self._rare_rules.insert(0, self.rules.pop())
        self._gap = grammar.regex("gap")
        token_end = rf"(?={grammar.regex('separator')}|\Z)"
        self._statement = grammar.tight_regexes.regex(grammar.statement) + token_end
        self.token_end_regex = re.compile(token_end)
        # An atomic group, since Python 3.11.2 mismatches a possessive repeat of a group.
        self._gaps_regex = re.compile(f"(?>(?:{self._gap})*)")
        self.tag_escape = grammar.tags.escape or "\0"
        self.plain_tags: dict[str, str] = {}
        """The names met so far of tags whose values are only text, each mapped to one copy."""

    def token_at(self, text: str, start: int, end: int) -> tuple[ir.Instruction | None, int]:
        """Return the instruction and the end of the token at `start`.

        A gap gives None and its end. Unreadable text gives None and `start`.
        """
        if (stop := self.skip_gaps(text, start, end)) > start:
            return None, stop
        rule, stop = self.rule_at(text, start, end)
        return (rule.lower(text, start, stop, end), stop) if rule else (None, start)

    def rule_at(self, text: str, start: int, end: int) -> tuple[TokenRule | None, int]:
        """Return the first rule that matches at `start`, and the end of its match."""
        rules, match = self.rules, self.token_regex.match(text, start, end)
        if match is not None and match.lastindex is None:
            rules, match = self._rare_rules, self._rare_regex.match(text, start, end)
        if match is None or match.lastindex is None or match.end(match.lastindex) == start:
            return None, start
        return rules[match.lastindex - 1], match.end(match.lastindex)

    @cached_property
    def token_regex(self) -> re.Pattern[str]:
        """Matches a token and the gaps after it. An empty group at its end tells its rule.

        Any other text matches too, up to the next separator, but sets no group.
        """
        token_end, gaps = self.token_end_regex.pattern, self._gaps_regex.pattern
        return re.compile(rf"(?:{self._alternation(self.rules)}|[\s\S]+?{token_end}){gaps}")

    @cached_property
    def _rare_regex(self) -> re.Pattern[str]:
        return re.compile(self._alternation(self._rare_rules))

    def _alternation(self, rules: list[TokenRule]) -> str:
        return "|".join(f"{self._regex(rule)}()" for rule in rules) or "(?!)"

    def skip_gaps(self, text: str, start: int, end: int) -> int:
        match = self._gaps_regex.match(text, start, end)
        return match.end() if match else start

    def lower(self, text: str) -> ir.Instruction:
        """Return the instruction for a text that is exactly one token, or else UNREADABLE."""
        if self.move_field_rules is not None:
            in_field = self.move_field_rules.lower(text)
            if in_field is not UNREADABLE:
                return in_field
        instruction, stop = self.token_at(text, 0, len(text))
        if instruction is not None and stop == len(text):
            return instruction
        return self.lowering.read(text) if self.has_statements else UNREADABLE

    @cached_property
    def move_field_rules(self) -> "TokenRules | None":
        """The rules for the tokens inside a row's field of moves, if the layout has such rows."""
        has_own = self.has_rows and "field_item" in self.grammar.layout_names
        return TokenRules(self.lowering, "field_item") if has_own else None

    @cached_property
    def has_statements(self) -> bool:
        return any(rule.is_statement for rule in self.rules)

    def parse_tree(self, text: str, start: int, stop: int) -> Tree[Token] | None:
        """Return the parse tree of a token that the lexer has found."""
        if self.move_field_rules is not None:
            return self.move_field_rules.parse_tree(text[:stop], start, stop)
        rule, match_end = self.rule_at(text, start, len(text))
        if rule is None or rule.is_statement or match_end != stop:
            return self.lowering.statement_tree(text[start:stop])
        return token_tree(text[start:stop], rule.field_matcher.spans_at(text, start, len(text)))

    def lower_match(
        self, rule: TokenRule, token_text: str, text: str, start: int, end: int
    ) -> ir.Instruction:
        """Make the instruction for a rule's match. `TokenRule.lower` caches the result."""
        if rule.is_statement:
            is_too_long = len(token_text) > MAX_TOKEN_CHARACTERS
            return junk_token(token_text) if is_too_long else self.lowering.statement(token_text)
        if self.has_rows and (row := self._lower_row(rule, token_text, text, start, end)):
            return row
        spans = rule.field_matcher.spans_at(text, start, end)
        is_prose = "comment_text" in spans or "escape_line" in spans
        if len(token_text) > (MAX_COMMENT_CHARACTERS if is_prose else MAX_TOKEN_CHARACTERS):
            expected_kind = next((word for word in ("tag", "set_up") if word in spans), "statement")
            return oversized_token(token_text, is_prose, expected_kind)
        instruction = self.lowering.lower_token(token_tree(token_text, spans))
        if isinstance(instruction, ir.Comment):
            instruction.rule = rule.body
            if "doubtful_comment" in spans and self._starts_with_moves(instruction.text):
                instruction.warning = _swallowed_moves(token_text[: spans["comment_text"][0]])
        elif isinstance(instruction, ir.Tag) and not self.grammar.tags.role(instruction.name):
            is_as_written = token_text[slice(*spans.get("tag_name", (0, 0)))] == instruction.name
            if is_as_written and len(self.plain_tags) < _MAX_PLAIN_TAGS:
                self.plain_tags[instruction.name] = instruction.name
        return instruction

    def _lower_row(
        self, rule: TokenRule, token_text: str, text: str, start: int, end: int
    ) -> ir.Instruction | None:
        """Lower a header, a row, or a line that should be a row. Other tokens give None."""
        if "file_header" in rule.names:
            return Row([(ir.Instruction(ir.PUNCTUATION), 0, len(token_text))], [])
        if len(token_text) > MAX_COMMENT_CHARACTERS:
            return oversized_token(token_text, True, "set_up")
        if rule.row_reader is not None:
            return rule.row_reader.lower(token_text, text, start, end)
        if self._game_row and rule.is_last_resort and not junk_token(token_text).fatal:
            return self._game_row.error_token(token_text)
        return None

    def _starts_with_moves(self, text: str) -> bool:
        """Return whether a text starts with a numbered move, or holds moves and no other words."""
        rules = [
            self.rules[match.lastindex - 1] if match.lastindex else None
            for match in self.token_regex.finditer(text[:_MAX_CACHED_LENGTH])
        ]
        are_moves = [rule is not None and rule.is_statement for rule in rules]
        is_numbered = are_moves[1:2] == [True] and rules[0] and "move_number" in rules[0].names
        return bool(is_numbered or (any(are_moves) and all(rules)))

    def dfa_regexes(self) -> list[str]:
        """Return the regexes for the DFA: the gap, and then the common rules."""
        return [self._gap, *(self._regex(rule, with_captures=True) for rule in self.rules)]

    def single_character_gaps(self, count: int) -> list[bool]:
        """Tell for each code point below `count` whether it is a whole gap, whatever follows."""
        nfa = Nfa([self._gap])
        best_threads = [nfa.advance(nfa.start, code).threads[:1] for code in range(count)]
        return [any(len(left) == 1 and not flags for left, flags in best) for best in best_threads]

    def _regex(self, rule: TokenRule, with_captures: bool = False) -> str:
        group_names: list[str] = []

        def group_name(word: str) -> str | None:
            """Any other word gets a group too, which tells the DFA that the token is unusual."""
            if not vocabulary.is_token_word(word) or word in ("tag", "comment"):
                return None
            group_names.append(f"{_DFA_CAPTURES.get(word, 'other')}_{len(group_names)}")
            return group_names[-1]

        can_capture = not rule.row_reader and not rule.names.isdisjoint(_DFA_CAPTURES)
        namer = group_name if with_captures and can_capture else lambda _: None
        regex = self.grammar.layout_regexes.ordered_regex(rule.expression, self._statement, namer)
        if "unless_move" in rule.names:
            with_spaces = replace(self.grammar.statement_regexes, ignored=r"\s*+")
            spaced_move = with_spaces.regex(self.grammar.statement)
            return f"(?!{spaced_move}{self.token_end_regex.pattern}){regex}"
        return regex


def _swallowed_moves(opener: str) -> ir.LexWarning:
    return ir.LexWarning(
        Code.SWALLOWED_MOVES,
        "these moves are inside a comment, and are not played",
        advice=f"if they belong to the game, remove the {quoted(opener)}",
        label=f"{quoted(opener)} starts a comment",
    )

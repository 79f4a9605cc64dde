"""Recovers from lexer errors, so that one bad word does not spoil the tokens around it.

The lexer's fast loops take the first end that a move can have, and stop at text that they cannot
read. Recovery tries the other ends of that text and of the move before it. What is still unreadable
becomes an error token, and words that belong to one mistake are joined into one token.
"""

import re
from functools import cached_property, lru_cache
from typing import NamedTuple

from chesslang import ir
from chesslang.grammar.expression import Expression, without_rule
from chesslang.parser.dfa.lazy_dfa import LazyDfa
from chesslang.parser.edit_distance import edit_distance
from chesslang.parser.error_tokens import junk_token
from chesslang.parser.token_rules import TokenRules
from chesslang.parser.tokens import TokenBuffer

_MAX_RESCAN_LENGTH = 120
_MAX_NEAR_LENGTH = 24


class _Token(NamedTuple):
    instruction: ir.Instruction
    start: int
    end: int


class Recovery:
    """Gets one dialect's lexer past unreadable text. A statement is a move or a command."""

    def __init__(self, token_rules: TokenRules) -> None:
        self._token_rules = token_rules
        self._grammar = token_rules.grammar
        self.is_near_statement = lru_cache(4_096)(self._is_near_statement)

    def recover(self, buffer: TokenBuffer, position: int, end: int) -> int:
        """Add tokens from `position` through the next readable one, and return where they end."""
        text, trouble = buffer.text, position
        tokens: list[_Token] = []
        if buffer.instructions:
            tokens.append(_Token(buffer.instructions.pop(), buffer.starts.pop(), buffer.ends.pop()))
        rescanned = -1  # The start of the last move that was given another end.
        while found := self._token_rules.token_regex.match(text, position, end):
            instruction, stop = self._token_rules.token_at(text, position, end)
            is_after_move = bool(tokens) and isinstance(tokens[-1].instruction, ir.MovePattern)
            if stop <= position and is_after_move and tokens[-1].start > rescanned:
                rescanned = tokens[-1].start
                other_end = self._move_end(text, rescanned, end, needs_next=True)
                if other_end > 0 and (other_end > position or self._grammar.has_spaces_in_moves):
                    position, stop = tokens.pop().start, other_end
            if stop <= position:
                stop = self._move_end(text, position, end, needs_next=False)
            if stop > position:
                instruction = instruction or self._token_rules.lowering.read(text[position:stop])
            else:
                stop = position + max(len(found[0].rstrip()), 1)
                instruction = junk_token(text[position:stop])
            token = _Token(instruction, position, stop)
            if tokens and self._is_one_mistake(text, tokens[-1], token):
                start = tokens.pop().start
                token = _Token(junk_token(text[start:stop]), start, stop)
            tokens.append(token)
            position = self._token_rules.skip_gaps(text, stop, end)
            last = token.instruction
            if position > trouble and (not isinstance(last, ir.ErrorToken) or last.fatal):
                break
        for token in tokens:
            buffer.add(*token)
        return position

    def is_written(self, text: str) -> bool:
        """Return whether a text is a statement in a form that the dialect also writes."""
        return bool(self._written_regex.fullmatch(text))

    def _is_near_statement(self, text: str) -> bool:
        """Return whether at most one edit makes a text a statement in its written form."""
        if not 2 < len(text) <= _MAX_NEAR_LENGTH:
            return False
        return edit_distance(self._written_rule, self._grammar.statement_regexes, text, 1) <= 1

    def _move_end(self, text: str, start: int, end: int, needs_next: bool) -> int:
        """Return the end of the longest move at `start` that leaves a readable next token, or -1.

        Failing that, a move may end where a NAG or a result is joined to it. Without `needs_next`,
        it may also end before any separator.
        """
        rules, statement = self._token_rules, self._grammar.statement_pattern
        if not rules.has_statements or not statement.match(text, start, end):
            return -1
        fallback = joined = -1
        for stop in range(min(end, start + _MAX_RESCAN_LENGTH), start, -1):
            if text[stop - 1].isspace() or not statement.fullmatch(text, start, stop):
                continue
            next_start = rules.skip_gaps(text, stop, end)
            next_token, next_end = rules.token_at(text, next_start, end)
            if rules.token_end_regex.match(text, stop, end):
                is_followed = next_start == end or next_end > next_start
                if is_followed or self._spaced_statement.match(text, next_start, end):
                    return stop
                fallback = max(fallback, stop)
            elif isinstance(next_token, ir.Nag | ir.Result):
                joined = stop if rules.token_end_regex.match(text, next_end, end) else joined
        return joined if joined > 0 or needs_next else fallback

    def _is_one_mistake(self, text: str, first: _Token, second: _Token) -> bool:
        """Return whether two tokens are one mistake: prose, or a bad move with spaces in it."""
        gap, both = text[first.end : second.start], text[first.start : second.end]
        if not _is_plain_junk(first.instruction) or "\n" in gap or len(both) > _MAX_RESCAN_LENGTH:
            return False
        if isinstance(second.instruction, ir.Count):
            return True
        if not self._grammar.has_spaces_in_moves:
            is_junk = _is_plain_junk(second.instruction)
            return is_junk and not any(map(self._resembles_move, both.split()[-2:]))
        if not (_is_plain_junk(second.instruction) or _is_bare_number(second.instruction)):
            return False
        if self._prefixes.viable_prefix_length(both) >= second.start - first.start:
            return True
        if len(gap) > 1:
            return False
        # The second word goes with the first unless it starts a statement of several words.
        rest = text[second.start : second.start + _MAX_RESCAN_LENGTH]
        return self._prefixes.viable_prefix_length(rest) <= second.end - second.start + 1

    def _resembles_move(self, word: str) -> bool:
        is_half_right = 2 < len(word) < 2 * self._prefixes.viable_prefix_length(word)
        has_wrong_case = self._grammar.statement_pattern.fullmatch(word.lower()) is not None
        return is_half_right or has_wrong_case or self.is_near_statement(word)

    @cached_property
    def _spaced_statement(self) -> re.Pattern[str]:
        """A statement with any amount of ignored text in it, up to a separator."""
        separator = self._token_rules.token_end_regex.pattern
        return re.compile(self._grammar.statement_pattern.pattern + separator)

    @cached_property
    def _prefixes(self) -> LazyDfa:
        # This never matches, so no path through the rule is dropped in favour of an earlier one.
        return LazyDfa([f"(?:{self._grammar.statement_pattern.pattern})(?!)"])

    @cached_property
    def _written_rule(self) -> Expression:
        return without_rule(self._grammar.statement, "also") or self._grammar.statement

    @cached_property
    def _written_regex(self) -> re.Pattern[str]:
        return re.compile(self._grammar.statement_regexes.regex(self._written_rule))


def _is_plain_junk(instruction: ir.Instruction) -> bool:
    """Return whether a token is unreadable text of which nothing more is known."""
    return (
        isinstance(instruction, ir.ErrorToken)
        and instruction.expected_kind == "statement"
        and not instruction.code
    )


def _is_bare_number(instruction: ir.Instruction) -> bool:
    return isinstance(instruction, ir.MoveNumber) and not instruction.dotted

"""Getting past unreadable text, so that one bad spelling does not derail its neighbours."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache

from chesslang import ir
from chesslang.grammar.expression import literals, without_rule
from chesslang.parser.dfa.lazy_dfa import LazyDfa
from chesslang.parser.error_tokens import junk_token
from chesslang.parser.token_rules import TokenRules
from chesslang.parser.tokens import TokenBuffer

_LONGEST_RECUT = 120
_LONGEST_NEAR = 24


class Recovery:
    def __init__(self, items: TokenRules) -> None:
        self._items = items
        self.is_near_statement = lru_cache(4_096)(self._is_near_statement)

    @property
    def _statement(self) -> re.Pattern[str]:
        return self._items.grammar.statement_pattern

    def recover(self, batch: TokenBuffer, position: int, end: int) -> int:
        """Get past unreadable text, trying the other ends that a move could have."""
        text, trouble = batch.text, position
        cut: list[tuple[int, int, ir.Instruction]] = []
        if batch.instructions:
            cut.append((batch.starts.pop(), batch.ends.pop(), batch.instructions.pop()))
        recut = -1  # Each move is cut again only once.
        while found := self._items.token_regex.match(text, position, end):
            instruction, stop = self._items.token_at(text, position, end)
            if (
                stop <= position
                and cut
                and cut[-1][0] > recut
                and isinstance(cut[-1][2], ir.MovePattern)
            ):
                recut = cut[-1][0]
                again = self._move_end(text, recut, end, needs_next=True)
                if again > 0 and (again > position or self._items.grammar.has_spaces_in_moves):
                    position, stop = cut.pop()[0], again
            if stop <= position:
                stop = self._move_end(text, position, end, needs_next=False)
            if stop > position:
                instruction = instruction or self._items.lowering.read(text[position:stop])
            else:
                stop = position + len(found[0].rstrip() or found[0][:1])
                stop = max(stop, position + 1)
                instruction = junk_token(text[position:stop])
            if cut and self._continues_junk(text, cut[-1], (position, stop, instruction)):
                position = cut.pop()[0]
                instruction = junk_token(text[position:stop])
            cut.append((position, stop, instruction))
            position = self._items.skip_gaps(text, stop, end)
            if position > trouble and (
                not isinstance(instruction, ir.ErrorToken) or instruction.fatal
            ):
                break
        for start, stop, instruction in cut:
            batch.add(instruction, start, stop)
        return position

    def _move_end(self, text: str, start: int, end: int, needs_next: bool) -> int:
        """The end of the longest move at `start` that leaves a readable next item, or -1."""
        if not self._items.has_statements or not self._statement.match(text, start, end):
            return -1
        fallback = glued = -1
        for stop in range(min(end, start + _LONGEST_RECUT), start, -1):
            if text[stop - 1].isspace() or not self._statement.fullmatch(text, start, stop):
                continue
            following = self._items.skip_gaps(text, stop, end)
            after, next_end = self._items.token_at(text, following, end)
            if self._items.token_end_regex.match(text, stop, end):
                if (
                    following == end
                    or next_end > following
                    or self._starts_move(text, following, end)
                ):
                    return stop
                fallback = max(fallback, stop)
            elif (
                next_end > following
                and self._items.token_end_regex.match(text, next_end, end)
                and isinstance(after, ir.Nag | ir.Result)
            ):
                glued = stop
        return glued if glued > 0 or needs_next else fallback

    def _starts_move(self, text: str, start: int, end: int) -> bool:
        return self._loose_statement.match(text, start, end) is not None

    @cached_property
    def _loose_statement(self) -> re.Pattern[str]:
        return re.compile(self._statement.pattern + self._items.token_end_regex.pattern)

    @cached_property
    def _beginnings(self) -> LazyDfa:
        # It never matches, so no way through the rule is dropped for an earlier one.
        return LazyDfa([f"(?:{self._statement.pattern})(?!)"])

    def _continues_junk(
        self,
        text: str,
        before: tuple[int, int, ir.Instruction],
        item: tuple[int, int, ir.Instruction],
    ) -> bool:
        """Whether several unreadable words are one mistake: prose, or a move with spaces in it."""
        grammar = self._items.grammar
        gap = text[before[1] : item[0]]
        if not _is_plain_junk(before[2]) or "\n" in gap or item[1] - before[0] > _LONGEST_RECUT:
            return False
        if isinstance(item[2], ir.ErrorToken) and item[2].fatal:
            return not gap
        if isinstance(item[2], ir.Count):
            return True
        if not grammar.has_spaces_in_moves:
            words = text[before[0] : item[1]].split()
            return _is_plain_junk(item[2]) and not any(map(self._resembles_move, words[-2:]))
        if not (_is_plain_junk(item[2]) or _is_bare_number(item[2])):
            return False
        if self._beginnings.viable_prefix_length(text[before[0] : item[1]]) >= item[0] - before[0]:
            return True
        if len(gap) > 1:
            return False
        rest = text[item[0] : item[0] + _LONGEST_RECUT]
        return self._beginnings.viable_prefix_length(rest) <= item[1] - item[0] + 1

    def _resembles_move(self, word: str) -> bool:
        return 2 < len(word) < 2 * self._beginnings.viable_prefix_length(
            word
        ) or self.is_near_statement(word)

    def _is_near_statement(self, text: str) -> bool:
        """Whether one wrong, extra or missing character keeps a text from being a statement."""
        if not 2 < len(text) <= _LONGEST_NEAR:
            return False
        fits, alphabet = self._written
        return any(
            fits(text[:at] + character + text[at + skipped :])
            for at in range(len(text) + 1)
            for skipped in (1, 0)
            for character in alphabet
        )

    def is_written(self, text: str) -> bool:
        """Whether a text is a statement in a form that the dialect also writes."""
        return bool(self._written[0](text))

    @cached_property
    def _written(self) -> tuple[Callable[[str], object], list[str]]:
        """A test for the spellings that the dialect writes, and the characters in them."""
        grammar = self._items.grammar
        rule = without_rule(grammar.statement, "also") or grammar.statement
        alphabet = ["", *dict.fromkeys("".join(literals(rule)))]
        return re.compile(grammar.statement_regexes.regex(rule)).fullmatch, alphabet


def _is_plain_junk(instruction: ir.Instruction) -> bool:
    return (
        isinstance(instruction, ir.ErrorToken)
        and instruction.expected_kind == "statement"
        and not instruction.code
    )


def _is_bare_number(instruction: ir.Instruction) -> bool:
    return isinstance(instruction, ir.MoveNumber) and not instruction.dotted

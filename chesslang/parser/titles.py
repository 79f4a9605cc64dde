"""Recognises a title, which is up to five lines of prose above a game.

A title is passed over with only a warning, so a line that might be a damaged part of a game is
never taken for one.
"""

import re
from bisect import bisect_left
from collections.abc import Callable
from functools import cached_property
from itertools import islice

from chesslang import ir
from chesslang.codes import Code
from chesslang.grammar.expression import find_rule, literals
from chesslang.parser.error_tokens import UNREADABLE
from chesslang.parser.recovery import Recovery
from chesslang.parser.token_rules import TokenRules
from chesslang.parser.tokens import TokenBuffer

MAX_TITLE_CHARACTERS = 2_000

_MAX_TITLE_LINES = 5
_LINE = re.compile(r"\S[^\n]*")
_OPENING_KINDS = (ir.TAG, ir.COUNT, ir.SET_UP)
_GAME_KINDS = (*_OPENING_KINDS, ir.MOVE, ir.COMMAND)


class TitleFinder:
    """Tells titles from mistakes, for one dialect's lexer."""

    def __init__(
        self,
        token_rules: TokenRules,
        recovery: Recovery,
        tokenize: Callable[[str, int, int], TokenBuffer],
    ) -> None:
        self._token_rules = token_rules
        self._recovery = recovery
        self._tokenize = tokenize

    def take_title(self, buffer: TokenBuffer, trouble: int, end: int) -> int:
        """Add a title if one starts on the line of the offset `trouble`. Return its end, or 0.

        The title replaces any tokens that have been made of its text.
        """
        text, floor = buffer.text, max(trouble - MAX_TITLE_CHARACTERS, 0)
        line_start = text.rfind("\n", floor, trouble) + 1 or (0 if floor == 0 else -1)
        kept = bisect_left(buffer.starts, line_start)
        if line_start < buffer.begin or _starts_game_line(buffer, kept):
            return 0
        if kept < _MAX_TITLE_LINES and all(map(_could_be_year, buffer.instructions[:kept])):
            line_start, kept = buffer.begin, 0
        if kept and not _could_end_game(buffer, kept - 1, line_start):
            return 0
        lines = self._lines_above_game(text, line_start, end)
        if not lines or not all(map(self._is_prose, lines)):
            return 0
        start, stop = lines[0].start(), lines[-1].end()
        title = ir.Comment(text[start:stop].rstrip())
        title.kind = ir.TITLE
        title.warning = ir.LexWarning(Code.TITLE_LINE, "this is read as a title, not as moves")
        buffer.truncate(kept)
        buffer.add(title, start, start + len(title.text))
        return stop

    def _lines_above_game(self, text: str, start: int, end: int) -> list[re.Match[str]]:
        """Return the lines from `start` to the next game, or none if no game starts soon."""
        found = _LINE.finditer(text, start, min(end, start + MAX_TITLE_CHARACTERS))
        lines = list(islice(found, _MAX_TITLE_LINES + 1))
        for count in range(1, len(lines)):
            if self._opens_game(text, lines[count].start(), end):
                return lines[:count]
        return []

    def _opens_game(self, text: str, start: int, end: int) -> bool:
        start = self._token_rules.skip_gaps(text, start, end)
        first = self._token_rules.token_at(text, start, end)[0] or UNREADABLE
        if isinstance(first, ir.MoveNumber):
            return first.value == 1
        return first.kind in _OPENING_KINDS

    def _is_prose(self, line: re.Match[str]) -> bool:
        text, tokens = line[0].strip(), self._tokenize(line.string, *line.span())
        if _starts_game_line(tokens, 0) or not self._title_regex.fullmatch(text) or "\0" in text:
            return False
        kinds = [token.kind for token in tokens.instructions]
        if ir.ERROR not in kinds and ir.OPERATION not in kinds:
            return ir.MOVE not in kinds
        return not (
            self._has_damaged_moves(text, tokens)
            or self._token_rules.lowering.positions.is_in(text)
            or self._starts_with_misspelt_keyword(text)
        )

    def _has_damaged_moves(self, text: str, tokens: TokenBuffer) -> bool:
        """Return whether most of a line is moves or nearly so. After a number, one is enough."""
        kinds = [token.kind for token in tokens.instructions]
        words = [
            word
            for index, kind in enumerate(kinds)
            if kind in (ir.ERROR, ir.OPERATION)
            for word in tokens.token_text(index).split()
        ]
        near_moves = sum(map(self._recovery.is_near_statement, words))
        moves, first = near_moves + kinds.count(ir.MOVE), tokens.instructions[0]
        if isinstance(first, ir.MoveNumber) and first.dotted and (moves or ir.RESULT in kinds):
            return True
        return moves > len(words) - near_moves or self._recovery.is_near_statement(text)

    def _starts_with_misspelt_keyword(self, text: str) -> bool:
        from difflib import get_close_matches

        return bool(get_close_matches(text.split()[0].lower(), self._keywords, 1, 0.8))

    @cached_property
    def _keywords(self) -> list[str]:
        """The words that start a position or a command, such as `position` and `place`."""
        grammar = self._token_rules.grammar
        rules = [find_rule(grammar.layout, "set_up"), find_rule(grammar.statement, "command")]
        words = [text.strip().lower() for rule in filter(None, rules) for text in literals(rule)]
        return [word for word in words if len(word) > 3]

    @cached_property
    def _title_regex(self) -> re.Pattern[str]:
        return re.compile(self._token_rules.grammar.regex("title"))


def _starts_game_line(buffer: TokenBuffer, index: int) -> bool:
    """Return whether a line that starts with the token at `index`, if any, belongs to a game."""
    first = buffer.instructions[index] if index < len(buffer.instructions) else UNREADABLE
    if isinstance(first, ir.ErrorToken):
        could_be_words = (
            first.expected_kind in ("statement", "operation") or first.code == Code.BAD_ROW
        )
        return first.fatal or not could_be_words
    return first.kind in _GAME_KINDS


def _could_end_game(buffer: TokenBuffer, index: int, line_start: int) -> bool:
    """Return whether the token at `index`, which is the last above a line, can end a game."""
    kind, gap = buffer.instructions[index].kind, buffer.text[buffer.ends[index] : line_start]
    if not gap or kind in (ir.TAG, ir.COUNT, ir.TITLE):
        return False
    return gap.count("\n") > 1 or kind not in (ir.MOVE, ir.MOVE_NUMBER, ir.ERROR, ir.COMMAND)


def _could_be_year(instruction: ir.Instruction) -> bool:
    return (
        isinstance(instruction, ir.MoveNumber) and not instruction.dotted and instruction.value != 1
    )

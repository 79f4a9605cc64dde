"""Lines of prose above a game. What might be a damaged part of a game is never taken for one."""

import re
from bisect import bisect_left
from collections.abc import Callable
from functools import cached_property
from itertools import islice

from chesslang import ir
from chesslang.grammar.expression import find_rule, literals
from chesslang.parser.error_tokens import UNREADABLE
from chesslang.parser.recovery import Recovery
from chesslang.parser.rows import BAD_ROW
from chesslang.parser.token_rules import TokenRules
from chesslang.parser.tokens import TokenBuffer

MAX_TITLE_CHARACTERS = 2_000

_TITLE_LINES = 5
_LINE = re.compile(r"\S[^\n]*")
_OPENERS = (ir.TAG, ir.COUNT, ir.SET_UP)
_OF_A_GAME = (*_OPENERS, ir.MOVE, ir.COMMAND)


class TitleFinder:
    def __init__(
        self, items: TokenRules, recovery: Recovery, cut: Callable[[str, int, int], TokenBuffer]
    ) -> None:
        self._items = items
        self._recovery = recovery
        self._cut = cut

    def take_title(self, batch: TokenBuffer, trouble: int, end: int) -> int:
        """If the line with trouble in it starts a title, add that and return its end; else 0."""
        text, floor = batch.text, max(trouble - MAX_TITLE_CHARACTERS, 0)
        line_start = text.rfind("\n", floor, trouble) + 1 or (0 if floor == 0 else -1)
        kept = bisect_left(batch.starts, line_start)
        if line_start < batch.begin or self._is_of_a_game(batch, kept):
            return 0
        if kept < _TITLE_LINES and all(map(_is_bare_number, batch.instructions[:kept])):
            line_start, kept = batch.begin, 0  # Such as a year on a line of its own.
        if kept and not self._is_set_off(batch, kept - 1, line_start):
            return 0
        found = _LINE.finditer(text, line_start, min(end, line_start + MAX_TITLE_CHARACTERS))
        lines = list(islice(found, _TITLE_LINES + 1))
        # Telling prose from damaged moves is slow, so it waits until there is a game to head.
        openers = (
            at for at in range(1, len(lines)) if self._opens_game(text, lines[at].start(), end)
        )
        above = lines[: next(openers, 0)]
        if above and all(
            self._is_prose(one[0].strip(), self._cut(text, *one.span())) for one in above
        ):
            return self._add(batch, kept, above[0].start(), above[-1].end())
        return 0

    def _add(self, batch: TokenBuffer, kept: int, start: int, end: int) -> int:
        title = ir.Comment(batch.text[start:end].rstrip())
        title.kind = ir.TITLE
        title.warning = ir.LexWarning("title-line", "this is read as a title, not as moves")
        batch.truncate(kept)
        batch.add(title, start, start + len(title.text))
        return end

    def _is_of_a_game(self, batch: TokenBuffer, index: int) -> bool:
        """Whether a line that starts with this item, if there is one, belongs to a game."""
        first = batch.instructions[index] if index < len(batch.instructions) else UNREADABLE
        if isinstance(first, ir.ErrorToken):
            is_loose = first.expected_kind in ("statement", "operation") or first.code == BAD_ROW
            return first.fatal or not is_loose
        return first.kind in _OF_A_GAME

    def _is_set_off(self, batch: TokenBuffer, before: int, line_start: int) -> bool:
        """Whether the item before a line can be the end of a game."""
        kind, gap = batch.instructions[before].kind, batch.text[batch.ends[before] : line_start]
        if not gap or kind in (ir.TAG, ir.COUNT, ir.TITLE):
            return False
        return gap.count("\n") > 1 or kind not in (ir.MOVE, ir.MOVE_NUMBER, ir.ERROR, ir.COMMAND)

    def _opens_game(self, text: str, start: int, end: int) -> bool:
        first = (
            self._items.token_at(text, self._items.skip_gaps(text, start, end), end)[0]
            or UNREADABLE
        )
        if isinstance(first, ir.MoveNumber):
            return first.value == 1
        return first.kind in _OPENERS

    def _is_prose(self, text: str, line: TokenBuffer) -> bool:
        if self._is_of_a_game(line, 0) or not self._title.fullmatch(text) or "\0" in text:
            return False
        kinds = [one.kind for one in line.instructions]
        if ir.ERROR not in kinds and ir.OPERATION not in kinds:
            return ir.MOVE not in kinds
        words = [
            word
            for index, one in enumerate(line.instructions)
            if one.kind in (ir.ERROR, ir.OPERATION)
            for word in line.token_text(index).split()
        ]
        is_near = self._recovery.is_near_statement
        near = sum(map(is_near, words))
        moves, first = near + kinds.count(ir.MOVE), line.instructions[0]
        is_numbered = isinstance(first, ir.MoveNumber) and first.dotted
        has_moves = moves > (0 if is_numbered else len(words) - near) or is_near(text)
        has_moves = has_moves or (is_numbered and ir.RESULT in kinds)
        return not (
            has_moves
            or self._items.lowering.positions.is_in(text)
            or self._is_misspelt_keyword(text)
        )

    def _is_misspelt_keyword(self, text: str) -> bool:
        from difflib import get_close_matches

        return bool(get_close_matches(text.split()[0].lower(), self._keywords, 1, 0.8))

    @cached_property
    def _keywords(self) -> list[str]:
        grammar = self._items.grammar
        rules = [find_rule(grammar.layout, "set_up"), find_rule(grammar.statement, "command")]
        words = [text.strip().lower() for rule in filter(None, rules) for text in literals(rule)]
        return [word for word in words if len(word) > 3]

    @cached_property
    def _title(self) -> re.Pattern[str]:
        return re.compile(self._items.grammar.regex("title"))


def _is_bare_number(instruction: ir.Instruction) -> bool:
    return (
        isinstance(instruction, ir.MoveNumber) and not instruction.dotted and instruction.value != 1
    )

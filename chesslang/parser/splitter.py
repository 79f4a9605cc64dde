"""Where one game ends and the next begins. The text alone decides it; no move is played."""

from __future__ import annotations

from typing import Final

from chesslang.diagnostics import quoted
from chesslang.ir import (
    COMMAND,
    COMMENT,
    COUNT,
    ERROR,
    ESCAPE_LINE,
    MOVE,
    MOVE_NUMBER,
    NAG,
    OPERATION,
    PUNCTUATION,
    RESULT,
    SET_UP,
    TITLE,
    VARIATION_END,
    VARIATION_START,
    ErrorToken,
    Instruction,
    LexWarning,
    MoveNumber,
    Tag,
)
from chesslang.parser.tokens import SourceSpan, TokenBuffer

# Where a game stands: nothing of it read yet, in its tags, in its moves, or past its result.
_IDLE: Final = 0
_HEADER: Final = 1
_MOVES: Final = 2
_ENDED: Final = 3

_LONGEST_HEADER: Final = 200

MISSING_RESULT: Final = LexWarning(
    "missing-result",
    "this is read as the start of a new game",
    label="the game before it has no result",
)
_MISSING_POSITION: Final = ErrorToken(
    "operation", "missing-position", "this line does not start with a position"
)


class RawGame:
    """The items of one game, or stray text between two. The scores of an input tile its text."""

    def __init__(self, batch: TokenBuffer, first: int, begin: int) -> None:
        self.buffer: Final[TokenBuffer] = batch
        self.first: Final[int] = first
        self.last: int = first  # Exclusive, as `end` is.
        self.begin: Final[int] = begin
        self.end: int = begin
        self.opener: int = -1  # The item that makes it a game, after any comments above it.
        self.number: int = 0  # Among the games of the input. Stray text has none.
        self.has_result: bool = False
        self.tag_indexes: Final[dict[str, int]] = {}  # By name. They count from `first`.
        self.problems: Final[list[tuple[int, LexWarning | ErrorToken]]] = []  # Each with its item.
        # A script is run as it arrives, and so can come in several scores.
        self.continues: bool = False
        self.is_open: bool = False
        self.is_truncated: bool = False  # By a limit.

    def tags(self) -> dict[str, str]:
        found: dict[str, str] = {}
        item: int
        for name, item in self.tag_indexes.items():
            found[name] = self.buffer.tag_value(self.first + item)
        return found

    def is_whole_game(self) -> bool:
        return self.number > 0 and not self.is_open and not self.continues

    def tag(self, name: str) -> str:
        """Empty if there is none."""
        item: int | None = self.tag_indexes.get(name)
        return "" if item is None else self.buffer.tag_value(self.first + item)

    def source(self) -> str:
        """The text as it was saved, for those who have asked the reader to keep it."""
        transcript = self.buffer.original_text
        return "" if transcript is None else transcript.between(self.begin, self.end)

    def lacks_result_above(self) -> bool:
        return MISSING_RESULT in [problem for _, problem in self.problems]

    def span(self) -> SourceSpan:
        return SourceSpan(self.buffer, self.opener if self.opener >= 0 else self.first)


def number_games(scores: list[RawGame], games: int, goes_on: bool) -> int:
    """Count on from so many games. With `goes_on`, the first score belongs to the last of them."""
    score: RawGame
    for score in scores:
        if goes_on or score.opener >= 0:
            games += not goes_on
            score.number = games
        goes_on = False
    return games


def count_games(scores: list[RawGame]) -> int:
    """Those that end among them."""
    score: RawGame
    count: int = 0
    for score in scores:
        count += score.number > 0 and not score.is_open
    return count


class GameSplitter:
    """Divides one batch into scores."""

    def __init__(self, batch: TokenBuffer, continues: bool) -> None:
        self._batch: Final[TokenBuffer] = batch
        self._scores: Final[list[RawGame]] = []
        self._score: RawGame = RawGame(batch, 0, batch.begin)
        self._score.continues = continues
        self._phase: int = _MOVES if continues else _IDLE
        self._depth: int = 0
        self._plies: int = 0
        self._last_number: int = 0
        self._has_later_number: bool = False
        self._has_position: bool = False
        self._has_count: bool = False
        self._has_operations: bool = False
        self._has_inner_result: bool = False

    def split(self, end: int) -> list[RawGame]:
        instructions = self._batch.instructions
        instruction: Instruction
        index: int = 0
        size: int = len(instructions)
        while index < size:
            instruction = instructions[index]
            if isinstance(instruction, Tag):
                index = self._tag(instruction, index)
            else:
                self._take(instruction, index)
            index += 1
            if self._phase == _MOVES and self._last_number > 1 and not self._has_inner_result:
                index = self._past_routine(index, size)
        self._close(size, end)
        return self._scores

    def _past_routine(self, start: int, size: int) -> int:
        """Once a game is under way, most items cannot end it."""
        instructions = self._batch.instructions
        instruction: Instruction
        number: MoveNumber
        index: int
        if self._score.opener < 0:
            return start
        for index in range(start, size):
            instruction = instructions[index]
            if instruction.kind > PUNCTUATION:
                if instruction.kind != MOVE_NUMBER:
                    return index
                number = instruction  # type: ignore[assignment]
                if number.value == 1:
                    return index
        return size

    def _take(self, instruction: Instruction, index: int) -> None:
        kind = instruction.kind
        if kind in (COMMENT, PUNCTUATION, ESCAPE_LINE) or (kind == NAG and self._phase != _IDLE):
            return
        if self._has_inner_result and kind != VARIATION_END:
            self._phase = _ENDED  # It ended the game after all, since no bracket followed it.
        self._has_inner_result = False
        if isinstance(instruction, MoveNumber):
            self._number(instruction, index)
        elif kind in (MOVE, COMMAND):
            if self._phase == _ENDED and self._batch.starts_line(index):
                self._start(index)
            self._enter(index)
            self._plies += self._depth == 0
        elif kind == RESULT:
            if self._phase != _ENDED:
                self._enter(index)
                self._has_inner_result = self._depth > 0
                self._phase = _MOVES if self._depth else _ENDED
        elif kind == VARIATION_END:
            self._depth = max(self._depth - 1, 0)
            self._phase = self._phase or _MOVES
        elif kind == COUNT:
            is_due = self._has_position and not (self._has_count or self._plies)
            if self._phase != _HEADER and not (self._phase == _MOVES and is_due):
                self._start(index)
            self._enter(index)
            self._has_count = True
        elif kind == SET_UP:
            self._position(index)
        elif kind == TITLE:
            self._start(index)
        elif kind == OPERATION:
            if self._phase != _MOVES or self._batch.starts_line(index):
                self._start(index)
                self._score.problems.append((index, _MISSING_POSITION))
            self._phase, self._has_operations = _MOVES, True
        elif kind == ERROR:
            assert isinstance(instruction, ErrorToken)
            self._fault(instruction, index)
        else:
            self._enter(index)
            self._depth += kind == VARIATION_START

    def _number(self, number: MoveNumber, index: int) -> None:
        if number.value == 1 and self._phase >= _MOVES:
            if self._phase == _ENDED or self._score.opener < 0:
                self._start(index)
            elif self._has_left_move_one() and self._batch.starts_line(index):
                self._start(index)
                self._score.problems.append((index, MISSING_RESULT))
        self._enter(index)
        if self._depth == 0 and (number.dotted or number.value <= self._last_number + 1):
            self._last_number = number.value
            self._has_later_number = self._has_later_number or number.value > 1

    def _has_left_move_one(self) -> bool:
        return self._depth == 0 and (self._has_later_number or self._plies > 1)

    def _position(self, index: int) -> None:
        if self._phase != _HEADER:
            self._start(index)
        self._enter(index)
        self._has_position = True

    def _fault(self, fault: ErrorToken, index: int) -> None:
        if fault.expected_kind in ("tag", "position_tag"):
            self._enter_header(index)
        elif fault.expected_kind in ("set_up", "position"):
            self._position(index)
        elif self._phase in (_IDLE, _ENDED) or (
            self._has_operations and self._batch.starts_line(index)
        ):
            self._start(index)
            self._phase = _MOVES
        elif fault.expected_kind == "comment":
            self._enter(index)
            self._depth = 0  # The comment has swallowed their ends.

    def _tag(self, tag: Tag, index: int) -> int:
        """Returns the index of the last item that has been dealt with."""
        self._enter_header(index)
        tags = self._score.tag_indexes
        if index == self._score.first and self._repeats_header(index):
            tags.update(self._scores[-1].tag_indexes)
            return index + len(tags) - 1
        item, count = index - self._score.first, len(tags)
        tags.setdefault(tag.name, item)
        if len(tags) == count:
            split: int = self._header_split(tag, index)
            if split:
                self._forget_tags(split, index)
                self._start(split)
                return split - 1
            message = f"the tag {quoted(tag.name)} is given twice"
            label = f"this replaces {quoted(self._score.tag(tag.name))}"
            self._score.problems.append((index, LexWarning("duplicate-tag", message, label=label)))
            tags[tag.name] = item
        return index

    def _repeats_header(self, start: int) -> bool:
        """Whether the tags of the game before stand here in the same order, as they mostly do."""
        instructions = self._batch.instructions
        index: int = start
        item: int
        name: str
        tag: Tag
        if not self._scores:
            return False
        before: RawGame = self._scores[-1]
        for name, item in before.tag_indexes.items():
            if index != start + item or index == len(instructions):
                return False
            found = instructions[index]
            if not isinstance(found, Tag):
                return False
            tag = found
            if tag.name != name:
                return False
            index += 1
        return index > start

    def _header_split(self, tag: Tag, index: int) -> int:
        """Where a second game starts in a run of tags that repeats one, or 0 if none does.

        That is at the last blank line, unless all tags have one, or else at the repeat of the
        first tag.
        """
        batch = self._batch
        at: int = index
        spaced = batch.line_breaks_before(self._score.opener + 1) == 2
        while at > max(self._score.opener, index - _LONGEST_HEADER):
            other = batch.instructions[at]
            if at < index and isinstance(other, Tag) and other.name == tag.name:
                break
            if batch.line_breaks_before(at) == 2 and not (
                spaced and batch.line_breaks_before(index) == 2
            ):
                return at
            at -= 1
        return index if tag.name == next(iter(self._score.tag_indexes)) else 0

    def _forget_tags(self, start: int, stop: int) -> None:
        for instruction in self._batch.instructions[start:stop]:
            if isinstance(instruction, Tag):
                self._score.tag_indexes.pop(instruction.name, None)

    def _enter_header(self, index: int) -> None:
        if self._phase != _HEADER:
            self._start(index)
            self._score.opener, self._phase = index, _HEADER

    def _enter(self, index: int) -> None:
        self._phase = _MOVES
        if self._score.opener < 0:
            self._score.opener = index

    def _start(self, index: int) -> None:
        """Begin a new score at an item, or at the comments that stand above it."""
        if self._phase == _IDLE:
            return
        batch = self._batch
        first: int = index
        at: int = index - 1
        while at > self._score.first and batch.instructions[at].kind in (COMMENT, ESCAPE_LINE):
            # Comments go with the game that they stand closer to. After a result, a tie goes on.
            wider: int = batch.line_breaks_before(at) - batch.line_breaks_before(first)
            if batch.line_breaks_before(at) and (
                wider > 0 or (wider == 0 and self._phase == _ENDED)
            ):
                first = at
            at -= 1
        begin: int = batch.line_start(first)
        begin = max(begin, batch.begin) if begin >= 0 else batch.starts[first]
        self._close(first, begin)
        self._score = RawGame(batch, first, begin)
        self._phase = _IDLE
        self._depth = self._plies = self._last_number = 0
        self._has_position = self._has_count = self._has_operations = False
        self._has_inner_result = self._has_later_number = False

    def _close(self, last: int, end: int) -> None:
        self._score.last, self._score.end = last, end
        self._score.has_result = self._phase == _ENDED
        self._scores.append(self._score)

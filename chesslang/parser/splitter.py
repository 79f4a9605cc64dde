"""Splits a buffer of tokens into raw games. The text alone decides this; no move is played.

The splitter is a state machine that follows each game through its header, its moves and its
result. A token that cannot belong to the game in its present phase starts the next game.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from typing import Final

from chesslang.codes import Code
from chesslang.diagnostics import quoted
from chesslang.ir import (
    COMMAND,
    COMMENT,
    COUNT,
    ERROR,
    ESCAPE_LINE,
    MOVE,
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
    MovePattern,
    Tag,
)
from chesslang.parser.tokens import SourceSpan, TokenBuffer

# The phases of a game: nothing of it read yet, in its tags, in its moves, or past its result.
_IDLE: Final = 0
_HEADER: Final = 1
_MOVES: Final = 2
_ENDED: Final = 3

_MAX_HEADER_TOKENS: Final = 200

MISSING_RESULT: Final = LexWarning(
    Code.MISSING_RESULT,
    "this is read as the start of a new game",
    label="the game before it has no result",
)
_MISSING_POSITION: Final = ErrorToken(
    "operation", Code.MISSING_POSITION, "this line does not start with a position"
)


class RawGame:
    """The tokens of one game, or of stray text between two games.

    Every character of an input belongs to exactly one raw game.
    """

    def __init__(self, buffer: TokenBuffer, first: int, begin: int) -> None:
        self.buffer: Final[TokenBuffer] = buffer
        # Its tokens are `first:last` of the buffer, and its text is `begin:end`.
        self.first: Final[int] = first
        self.last: int = first
        self.begin: Final[int] = begin
        self.end: int = begin
        # The index of the game's first tag, move or the like, after any comments. -1 in stray text.
        self.opener: int = -1
        self.number: int = 0  # Counted from 1 in the input. Stray text has 0.
        self.has_result: bool = False
        self.tag_indexes: Final[dict[str, int]] = {}  # From name to index, relative to `first`.
        self.problems: Final[list[tuple[int, LexWarning | ErrorToken]]] = []  # With token indexes.
        # A script is run as it arrives, so it may be split over several raw games. `continues` is
        # set on each but the first, and `is_open` on each that another may follow.
        self.continues: bool = False
        self.is_open: bool = False
        self.is_truncated: bool = False  # It is past a size limit, and has lost its later tokens.
        self.stops_reading: bool = False  # It ends in a fatal error, and the rest is not read.

    def tags(self) -> dict[str, str]:
        found: dict[str, str] = {}
        offset: int
        for name, offset in self.tag_indexes.items():
            found[name] = self.buffer.tag_value(self.first + offset)
        return found

    def is_whole_game(self) -> bool:
        """Return whether this is a complete game, and not stray text or one part of a script."""
        return self.number > 0 and not self.is_open and not self.continues

    def tag(self, name: str) -> str:
        """Return the value of a tag, or an empty string if the game lacks it."""
        offset: int | None = self.tag_indexes.get(name)
        return "" if offset is None else self.buffer.tag_value(self.first + offset)

    def source(self) -> str:
        """Return the game's original text, or "" unless it was read with `keep_source`."""
        original = self.buffer.original_text
        return "" if original is None else original.between(self.begin, self.end)

    def lacks_result_above(self) -> bool:
        """Return whether the previous game has no result, and ended only at this game's move 1."""
        return MISSING_RESULT in [problem for _, problem in self.problems]

    def span(self) -> SourceSpan:
        return SourceSpan(self.buffer, self.opener if self.opener >= 0 else self.first)


def number_games(games: list[RawGame], count: int, goes_on: bool) -> int:
    """Number the games from `count + 1` on, and return the last number that was given.

    With `goes_on`, the first raw game continues game `count`, and gets that number too.
    """
    game: RawGame
    for game in games:
        if goes_on or game.opener >= 0:
            count += not goes_on
            game.number = count
        goes_on = False
    return count


def count_games(games: list[RawGame]) -> int:
    """Count the games that end among these raw games."""
    game: RawGame
    count: int = 0
    for game in games:
        count += game.number > 0 and not game.is_open
    return count


class GameSplitter:
    """Splits one token buffer into raw games.

    With `continues`, the buffer starts in the middle of a game. With `game_per_line`, a game whose
    first token is a move, with no tags or move number before it, ends at the end of its line.
    """

    def __init__(self, buffer: TokenBuffer, continues: bool, game_per_line: bool = False) -> None:
        self._game_per_line: Final[bool] = game_per_line
        self._buffer: Final[TokenBuffer] = buffer
        self._games: Final[list[RawGame]] = []
        self._game: RawGame = RawGame(buffer, 0, buffer.begin)
        self._game.continues = continues
        self._phase: int = _MOVES if continues else _IDLE
        self._depth: int = 0  # How many variations are open.
        self._plies: int = 0
        self._last_number: int = 0
        self._has_later_number: bool = False  # A move number above 1 has been seen.
        self._has_position: bool = False
        self._has_count: bool = False
        self._has_operations: bool = False
        self._has_inner_result: bool = False  # The last token was a result in a variation.

    def split(self, end: int) -> list[RawGame]:
        """Return the raw games, of which the last ends at the offset `end`."""
        instructions = self._buffer.instructions
        instruction: Instruction
        index: int = 0
        size: int = len(instructions)
        while index < size:
            instruction = instructions[index]
            if isinstance(instruction, Tag):
                index = self._take_tag(instruction, index)
            else:
                self._take(instruction, index)
            index += 1
            if self._phase == _MOVES and self._last_number > 1 and not self._has_inner_result:
                index = self._skip_movetext(index, size)
        self._close_game(size, end)
        return self._games

    def _skip_movetext(self, start: int, size: int) -> int:
        """Skip ordinary movetext, and return the index of the next token that needs `_take`.

        This is a fast path for a game that is past move 1. Moves, comments, NAGs, punctuation and
        move numbers other than 1 cannot end such a game.
        """
        instructions = self._buffer.instructions
        instruction: Instruction
        number: MoveNumber
        index: int
        if self._game.opener < 0:
            return start
        for index in range(start, size):
            token: object = instructions[index]
            if type(token) is MoveNumber:
                number = token
                if number.value == 1:
                    return index
            elif type(token) is not MovePattern:
                instruction = token  # type: ignore[assignment]
                if instruction.kind > PUNCTUATION:
                    return index
        return size

    def _take(self, instruction: Instruction, index: int) -> None:
        """Advance the state machine by one token that is not a tag."""
        kind = instruction.kind
        if kind in (COMMENT, PUNCTUATION, ESCAPE_LINE) or (kind == NAG and self._phase != _IDLE):
            return
        if self._has_inner_result and kind != VARIATION_END:
            self._phase = _ENDED  # No `)` follows the result, so it did end the game.
        self._has_inner_result = False
        if self._game_per_line and self._is_line_game_over(index):
            self._start_game(index)
        if isinstance(instruction, MoveNumber):
            self._take_number(instruction, index)
        elif kind in (MOVE, COMMAND):
            if self._phase == _ENDED and self._buffer.starts_line(index):
                self._start_game(index)
            self._enter_moves(index)
            self._plies += self._depth == 0
        elif kind == RESULT:
            if self._phase != _ENDED:
                self._enter_moves(index)
                self._has_inner_result = self._depth > 0
                self._phase = _MOVES if self._depth else _ENDED
        elif kind == VARIATION_END:
            self._depth = max(self._depth - 1, 0)
            self._phase = self._phase or _MOVES
        elif kind == COUNT:
            is_due = self._has_position and not (self._has_count or self._plies)
            if self._phase != _HEADER and not (self._phase == _MOVES and is_due):
                self._start_game(index)
            self._enter_moves(index)
            self._has_count = True
        elif kind == SET_UP:
            self._take_position(index)
        elif kind == TITLE:
            self._start_game(index)
        elif kind == OPERATION:
            if self._phase != _MOVES or self._buffer.starts_line(index):
                self._start_game(index)
                self._game.problems.append((index, _MISSING_POSITION))
            self._phase, self._has_operations = _MOVES, True
        elif kind == ERROR:
            assert isinstance(instruction, ErrorToken)
            self._take_error(instruction, index)
        else:
            self._enter_moves(index)
            self._depth += kind == VARIATION_START

    def _is_line_game_over(self, index: int) -> bool:
        opener: int = self._game.opener
        if opener < 0 or self._buffer.instructions[opener].kind != MOVE:
            return False
        return self._buffer.starts_line(index)

    def _take_number(self, number: MoveNumber, index: int) -> None:
        """Handle a move number. A 1 starts a new game after a result, or if move 1 is over."""
        if number.value == 1 and self._phase >= _MOVES:
            if self._phase == _ENDED or self._game.opener < 0:
                self._start_game(index)
            elif self._has_left_move_one() and self._buffer.starts_line(index):
                self._start_game(index)
                self._game.problems.append((index, MISSING_RESULT))
        self._enter_moves(index)
        if self._depth == 0 and (number.dotted or number.value <= self._last_number + 1):
            self._last_number = number.value
            self._has_later_number = self._has_later_number or number.value > 1

    def _has_left_move_one(self) -> bool:
        return self._depth == 0 and (self._has_later_number or self._plies > 1)

    def _take_position(self, index: int) -> None:
        if self._phase != _HEADER:
            self._start_game(index)
        self._enter_moves(index)
        self._has_position = True

    def _take_error(self, error: ErrorToken, index: int) -> None:
        """Handle an error token by the kind of token that it was probably meant to be."""
        if error.expected_kind == "tag" and self._phase == _MOVES:
            # A malformed tag in mid-line is more likely a remark than the next game's header.
            if self._buffer.starts_line(index):
                self._enter_header(index)
        elif error.expected_kind in ("tag", "position_tag"):
            self._enter_header(index)
        elif error.expected_kind in ("set_up", "position"):
            self._take_position(index)
        elif self._phase in (_IDLE, _ENDED) or (
            self._has_operations and self._buffer.starts_line(index)
        ):
            self._start_game(index)
            self._phase = _MOVES
        elif error.expected_kind == "comment":
            self._enter_moves(index)
            self._depth = 0  # The unclosed comment has swallowed the ends of any variations.

    def _take_tag(self, tag: Tag, index: int) -> int:
        """Add a tag to the header, and return the index of the last token that was consumed.

        That is `index`, unless a repeated tag shows that a second game has started. The splitter
        then backs up, to read that game's tags again.
        """
        self._enter_header(index)
        tags = self._game.tag_indexes
        offset, count = index - self._game.first, len(tags)
        tags.setdefault(tag.name, offset)
        if len(tags) == count:
            split: int = self._header_split(tag, index)
            if split:
                self._forget_tags(split, index)
                self._start_game(split)
                return split - 1
            message = f"the tag {quoted(tag.name)} is given twice"
            label = f"this replaces {quoted(self._game.tag(tag.name))}"
            self._game.problems.append(
                (index, LexWarning(Code.DUPLICATE_TAG, message, label=label))
            )
            tags[tag.name] = offset
        return index

    def _header_split(self, tag: Tag, index: int) -> int:
        """Return the index at which a second game starts, given a repeated tag at `index`.

        The second game starts after the last blank line between the two tags, unless the whole
        header is double-spaced. Failing that, it starts at `index` if the repeated tag is the
        header's first. Otherwise the tag is only a duplicate, and the result is 0.
        """
        buffer = self._buffer
        earlier: int = index
        spaced = buffer.line_breaks_before(self._game.opener + 1) == 2
        while earlier > max(self._game.opener, index - _MAX_HEADER_TOKENS):
            other = buffer.instructions[earlier]
            if earlier < index and isinstance(other, Tag) and other.name == tag.name:
                break
            if buffer.line_breaks_before(earlier) == 2 and not (
                spaced and buffer.line_breaks_before(index) == 2
            ):
                return earlier
            earlier -= 1
        return index if tag.name == next(iter(self._game.tag_indexes)) else 0

    def _forget_tags(self, start: int, stop: int) -> None:
        for instruction in self._buffer.instructions[start:stop]:
            if isinstance(instruction, Tag):
                self._game.tag_indexes.pop(instruction.name, None)

    def _enter_header(self, index: int) -> None:
        if self._phase != _HEADER:
            self._start_game(index)
            self._game.opener, self._phase = index, _HEADER

    def _enter_moves(self, index: int) -> None:
        self._phase = _MOVES
        if self._game.opener < 0:
            self._game.opener = index

    def _start_game(self, index: int) -> None:
        """End the current raw game, and begin a new one at a token or at the comments above it."""
        if self._phase == _IDLE:
            return
        buffer = self._buffer
        first: int = index
        earlier: int = index - 1
        while earlier > self._game.first and buffer.instructions[earlier].kind in (
            COMMENT,
            ESCAPE_LINE,
        ):
            # A comment between two games belongs to the one with fewer line breaks in between. If
            # they are equal and the first game has a result, it belongs to the second.
            wider: int = buffer.line_breaks_before(earlier) - buffer.line_breaks_before(first)
            if buffer.line_breaks_before(earlier) and (
                wider > 0 or (wider == 0 and self._phase == _ENDED)
            ):
                first = earlier
            earlier -= 1
        begin: int = buffer.line_start(first)
        begin = max(begin, buffer.begin) if begin >= 0 else buffer.starts[first]
        self._close_game(first, begin)
        self._game = RawGame(buffer, first, begin)
        self._phase = _IDLE
        self._depth = self._plies = self._last_number = 0
        self._has_position = self._has_count = self._has_operations = False
        self._has_inner_result = self._has_later_number = False

    def _close_game(self, last: int, end: int) -> None:
        self._game.last, self._game.end = last, end
        self._game.has_result = self._phase == _ENDED
        self._games.append(self._game)

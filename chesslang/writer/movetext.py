"""Writes movetext: numbered moves with their annotations, wrapped into lines.

The text goes straight into one byte buffer, and is wrapped by the greedy algorithm: a word moves
to the next line as soon as it passes the width. Since that only turns the space before the word
into a line break, nothing is ever copied twice.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from chesslang.interpreter.tree import GameTree, Line
from chesslang.ir import Comment, Nag
from chesslang.raw import put, put_byte, put_span, put_text_span, text_of
from chesslang.rules.board import Board
from chesslang.rules.pieces import WHITE
from chesslang.writer.comments import CommentStyle, is_single_spaced, unwrap
from chesslang.writer.simple_moves import NOT_SIMPLE, SimpleMoves

if TYPE_CHECKING:
    from chesslang.writer.layout_templates import LayoutTemplates

_SPACE: Final = ord(" ")
_NEWLINE: Final = ord("\n")
_NO_SPACE: Final = -1
_FIRST_BUFFER_SIZE: Final = 4_000


class LineFiller:
    """Collects words into lines of at most `width` characters. A longer word gets its own line."""

    def __init__(self, width: int) -> None:
        self.width: Final[int] = width
        self.column: int = 0
        self.word_length: int = 0
        self.joins_next_word: bool = False  # The next word follows without a space.
        self._buffer: Final[bytearray] = bytearray(_FIRST_BUFFER_SIZE)
        self._end: int = 0
        self._space: int = _NO_SPACE  # The offset of the space before the current word.

    def start_word(self) -> None:
        if self.joins_next_word:
            self.joins_next_word = False
            return
        self.word_length, self._space = 0, _NO_SPACE
        if self.column:
            self._space = self._end
            self._end = put_byte(self._buffer, self._end, _SPACE)
            self.column += 1

    def extend(self, text: str) -> None:
        """Add text to the current word. Text that ends in a line break ends the line."""
        self._end = put(self._buffer, self._end, text)
        self._advance(len(text))
        if len(text) and self._buffer[self._end - 1] == _NEWLINE:
            self.column = 0

    def extend_with_span(self, text: str, start: int, end: int) -> None:
        self._end = put_text_span(self._buffer, self._end, text, start, end)
        self._advance(end - start)

    def _advance(self, count: int) -> None:
        self.column += count
        self.word_length += count
        if self.column > self.width and self._space != _NO_SPACE:
            self._buffer[self._space] = _NEWLINE
            self.column, self._space = self.word_length, _NO_SPACE

    def add_word(self, word: str) -> None:
        self.start_word()
        self.extend(word)

    def add_ascii_word(self, source: bytearray, start: int, end: int) -> None:
        self.start_word()
        self._end = put_span(self._buffer, self._end, source, start, end)
        self._advance(end - start)

    def break_line(self) -> None:
        self._end = put_byte(self._buffer, self._end, _NEWLINE)
        self.column, self.word_length, self._space = 0, 0, _NO_SPACE

    def end_lines(self) -> None:
        """Finish the last line, with no line break after it."""
        if self.column == 0 and self.word_length:
            self._end -= 1  # The last word ended in a line break.
        self.column = self.word_length = 0

    def add_verbatim(self, text: str) -> None:
        """Add text before or after the lines."""
        self._end = put(self._buffer, self._end, text)

    def text(self) -> str:
        return text_of(self._buffer, self._end)


class MovetextWriter:
    """Writes the movetext of one game.

    `left_out` gains the name of each kind of annotation that the dialect cannot hold.
    """

    def __init__(self, templates: LayoutTemplates, moves: SimpleMoves, left_out: set[str]) -> None:
        self._templates: Final[LayoutTemplates] = templates
        self._moves: Final[SimpleMoves] = moves
        self._left_out: Final[set[str]] = left_out
        self._numbers: Final[list[str]] = templates.numbers
        self._format_nag: Final[Callable[[int], str]] = templates.glyph
        self._numbers_every_move: Final[bool] = templates.numbers_every_move
        self._comments: Final[CommentStyle] = templates.comment_style
        self.filler: Final[LineFiller] = LineFiller(templates.width)

    def format(self, game: GameTree, result: str) -> str:
        self.write(game, result)
        return self.filler.text()

    def write(self, game: GameTree, result: str) -> None:
        """Add the movetext to the filler, followed by `result` unless that is empty."""
        self._write_line(game, game.main_line)
        if result:
            self.filler.add_word(result)
        self.filler.end_lines()

    def _write_line(self, game: GameTree, line: Line) -> None:
        moves: SimpleMoves = self._moves
        replay: Line | None = None  # It is brought up to date only when a move needs the board.
        turn: int = _turn_of(line.start)
        needs_number: bool = True
        written: int = 0  # How many annotations have been written.
        due: int = _ply_of_annotation(line, 0)
        ply: int
        for ply in range(len(line.moves) + 1):
            while due <= ply:
                annotation = line.annotations[written][1]
                needs_number = self._write_annotation(game, annotation) or needs_number
                written += 1
                due = _ply_of_annotation(line, written)
            if ply == len(line.moves):
                break
            if not game.has_rules:  # The sides need not take turns.
                replay = _replay_to(replay, line, ply)
                turn = _turn_of(replay.position)
            if needs_number or turn & 1 == WHITE:
                self._write_number(turn)
            move: int = line.moves[ply]
            has_reply: bool = game.has_rules and ply + 1 < len(line.moves)
            start: int = moves.find_by_summary(line.summary(ply), move, turn & 1, has_reply)
            if start == NOT_SIMPLE:
                replay = _replay_to(replay, line, ply)
                start = moves.find(replay, move, has_reply) if game.has_rules else NOT_SIMPLE
                if start == NOT_SIMPLE:
                    self.filler.add_word(moves.formatter.format(replay, move, has_reply))
            if start != NOT_SIMPLE:
                self.filler.add_ascii_word(moves.texts, start, moves.end_of(start))
            turn += 1
            needs_number = self._numbers_every_move

    def _write_number(self, turn: int) -> None:
        is_cached: bool = turn < len(self._numbers)
        number: str = self._numbers[turn] if is_cached else self._templates.move_number(turn)
        if len(number):
            self.filler.add_word(number)

    def _write_annotation(self, game: GameTree, annotation: Comment | Nag | Line) -> bool:
        """Write an annotation, and return whether the next move then needs its number."""
        if isinstance(annotation, Comment):
            self._write_comment(game, annotation)
            return True
        if isinstance(annotation, Line):
            self._write_variation(game, annotation)
            return True
        nag: str = self._format_nag(annotation.number)
        if len(nag):
            self.filler.add_word(nag)
        else:
            self._left_out.add("glyphs")
        return False

    def _write_variation(self, game: GameTree, variation: Line) -> None:
        brackets: tuple[str, str] | None = self._templates.brackets
        if brackets is None:
            self._left_out.add("variations")
            return
        self.filler.add_word(brackets[0])
        self.filler.joins_next_word = True
        self._write_line(game, variation)
        self.filler.joins_next_word = self.filler.column > 0
        self.filler.add_word(brackets[1])

    def _write_comment(self, game: GameTree, comment: Comment) -> None:
        style, filler = self._comments, self.filler
        text: str = comment.text
        has_breaks: bool = False
        if not is_single_spaced(text):
            if style.is_one_command(text):
                text = " ".join(text.split())
            else:
                text = unwrap(text, game.comment_columns().get(text, -1), style)
                has_breaks = text.find("\n") >= 0
        quotes: tuple[str, str] | None = style.usual_quotes
        if comment.rule is not style.usual_rule or quotes is None:
            quotes = style.quotes_for(text)
            if quotes is None and has_breaks:
                text, has_breaks = " ".join(text.split()), False
                quotes = style.quotes_for(text)
            if quotes is None:
                self._left_out.add(style.left_out_name)
                return
        opener: str = quotes[0]
        closer: str = quotes[1]
        filler.add_word(opener)
        is_short: bool = (filler.word_length + len(text) + len(closer)) * 3 < filler.width
        if has_breaks:
            self._write_comment_lines(text)
        elif is_short or closer == "\n":
            filler.extend(text)
        else:
            self._wrap_comment(text, 0, len(text))
        filler.extend(closer)

    def _write_comment_lines(self, text: str) -> None:
        """Write a comment's text with each of its line breaks."""
        start: int = 0
        end: int = text.find("\n")
        while end >= 0:
            self._wrap_comment(text, start, end)
            start = end + 1
            self.filler.break_line()
            if not self._comments.may_start_line(text, start):
                self.filler.extend(" ")
            end = text.find("\n", start)
        self._wrap_comment(text, start, len(text))

    def _wrap_comment(self, text: str, start: int, end: int) -> None:
        """Continue the current word with `text[start:end]`, as many words at a time as fit."""
        filler, style = self.filler, self._comments
        has_command: bool = style.has_command(text, start, end)
        while True:
            room: int = filler.width - filler.column
            space: int = style.find_break(text, start, start + room, end, has_command)
            filler.extend_with_span(text, start, space)
            if space == end:
                return
            filler.start_word()
            start = space + 1


def _turn_of(position: Board) -> int:
    """Return twice the move's number, plus one if it is Black's."""
    return position.fullmove_number * 2 + position.turn


def _replay_to(replay: Line | None, line: Line, ply: int) -> Line:
    """Advance a replay of a line, or a new one, until `ply` moves have been played."""
    if replay is None:
        replay = Line(line.start, line, 0)
    while replay.branch_ply < ply:
        replay.follow_parent(line.moves[replay.branch_ply])
    return replay


def _ply_of_annotation(line: Line, index: int) -> int:
    """Return how many moves come before an annotation, or more than there are if it is missing."""
    if index < len(line.annotations):
        return line.annotations[index][0]
    return len(line.moves) + 1

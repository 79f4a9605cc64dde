"""Decides how a comment is quoted, and where its lines break.

Most line breaks inside a comment are there only because a program wrapped the file. Those are
removed, and the comment is wrapped again. The ones that its author typed are kept: blank lines,
and breaks that the wrapping did not need.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from chesslang.ir import Comment, Instruction
from chesslang.raw import byte_mask

# Programs wrap PGN at a width between the first and the last of these, and most at the second.
_NARROWEST_WRAP: Final = 60
_USUAL_WRAP: Final = 79
_WIDEST_WRAP: Final = 120
# A layout with longer lines than PGN allows is meant to keep each game on one line.
_WIDEST_LINES: Final = 255
_LONGEST_TOKEN_START: Final = 500
_SENTENCE_ENDS: Final = ".:!?"
_SPACE: Final = ord(" ")


class CommentStyle:
    """What a layout allows in the comments that are written in it.

    `quotes` maps the rule of each kind of comment to the text before and after such a comment.
    `read` lowers the text of a token, so that what is written is known to read back.
    """

    def __init__(
        self, quotes: dict[object, tuple[str, str]], read: Callable[[str], Instruction], width: int
    ) -> None:
        self._quotes: Final[list[tuple[str, str]]] = list(quotes.values())
        self._read: Final[Callable[[str], Instruction]] = read
        self._width: Final[int] = width
        self.keeps_line_breaks: Final[bool] = width <= _WIDEST_LINES
        # A comment that was read by the rule of the first kind needs no reading back.
        self.usual_rule: Final[object] = next(iter(quotes), None)
        self.usual_quotes: Final[tuple[str, str] | None] = quotes.get(self.usual_rule)
        self.left_out_name: Final[str] = "a comment that it cannot quote" if quotes else "comments"
        # The marks around a command such as [%clk 0:05:00], which is best kept on one line.
        self.command_start: str = ""
        self.command_end: str = ""
        # A test for the tokens that end a comment at the start of a line, and their first letters.
        self.starts_token: Callable[[str], object] = bool
        self.token_starters: str = ""

    def quotes_for(self, text: str) -> tuple[str, str] | None:
        """Return the first quotes with which a text reads back as the same comment."""
        for opener, closer in self._quotes:
            token = self._read(opener + text + closer.rstrip("\n"))
            if isinstance(token, Comment) and token.text == text:
                return opener, closer
        return None

    def may_start_line(self, text: str, start: int) -> bool:
        """Return whether a line that starts with `text[start:]` is still read as the comment."""
        if start >= len(text) or text[start] not in self.token_starters:
            return True
        return not self.starts_token(text[start : start + _LONGEST_TOKEN_START])

    def has_command(self, text: str, start: int, end: int) -> bool:
        """Return whether a command could open in `text[start:end]`."""
        return len(self.command_start) > 0 and text.find(self.command_start[0], start, end) >= 0

    def is_one_command(self, text: str) -> bool:
        if not len(self.command_start) or not text.startswith(self.command_start):
            return False
        return text.find(self.command_end) == len(text) - len(self.command_end)

    def find_break(self, text: str, start: int, limit: int, end: int, has_command: bool) -> int:
        """Return the offset of a space in `text[start:end]` at which a line can break, or `end`.

        It is the last one up to `limit` or, if there is none, the first one after it.
        """
        space: int
        for space in range(min(limit, end - 1), start - 1, -1):
            if text[space] == " " and self._can_break(text, start, space, has_command):
                return space
        for space in range(max(limit + 1, start), end):
            if text[space] == " " and self._can_break(text, start, space, has_command):
                return space
        return end

    def _can_break(self, text: str, start: int, space: int, has_command: bool) -> bool:
        if has_command:
            opened: int = text.rfind(self.command_start, max(start, space - self._width), space)
            if opened >= 0 and text.find(self.command_end, opened, opened + self._width) >= space:
                return False
        return self.may_start_line(text, space + 1)


def is_single_spaced(text: str) -> bool:
    """Return whether a text has no control character, and no two spaces in a row."""
    start: int
    if len(text) < 64:
        previous: int = 0
        for start in range(len(text)):
            code: int = ord(text[start])
            if code < _SPACE or code + previous == 2 * _SPACE:
                return False
            previous = code
        return True
    codes: bytes = text.encode("ascii", "replace")
    for start in range(0, len(codes), 63):  # Each block shares a character with the next.
        block: int = min(start, len(codes) - 64)
        spaces: int = byte_mask(codes, block, _SPACE, _SPACE)
        if spaces & spaces << 1 or byte_mask(codes, block, 0, _SPACE - 1):
            return False
    return True


def unwrap(text: str, column: int, style: CommentStyle) -> str:
    """Return a comment with single spaces, and with only its deliberate line breaks.

    `column` is where the text started in its source line. It is -1 for a comment that a program
    made, in which every line break is deliberate.
    """
    lines: list[str] = text.split("\n")
    line: str
    longest: int = column + len(lines[0])
    for line in lines:
        longest = max(longest, len(line))
    is_wrapped: bool = column >= 0 and longest <= _WIDEST_WRAP
    pieces: list[str] = []
    above: str = ""  # The last line that was not blank, and how far it reached.
    above_width: int = 0
    is_paragraph: bool = False
    for line in lines:
        words: str = _squeeze_spaces(line)
        if not len(words):
            is_paragraph = True
        else:
            if len(above):
                is_deliberate: bool = not is_wrapped or _broke_early(above, above_width, words)
                if not style.keeps_line_breaks or _leaves_command_open(above, style):
                    pieces.append(" ")
                else:
                    pieces.append("\n\n" if is_paragraph else "\n" if is_deliberate else " ")
            pieces.append(words)
            above, above_width, is_paragraph = words, column + len(line), False
        column = 0
    return "".join(pieces)


def _broke_early(line: str, width: int, next_line: str) -> bool:
    """Return whether a program that wraps text would have put the next word on this line."""
    word_length: int = next_line.find(" ")
    needed: int = width + 1 + (len(next_line) if word_length < 0 else word_length)
    if not _NARROWEST_WRAP < needed <= _USUAL_WRAP:
        return needed <= _NARROWEST_WRAP
    # The width is in doubt, so the end of a sentence decides. A move number is not one.
    return line[-1] in _SENTENCE_ENDS and not line[-2:-1].isdigit()


def _leaves_command_open(line: str, style: CommentStyle) -> bool:
    if not len(style.command_start):
        return False
    opened: int = line.rfind(style.command_start)
    return opened >= 0 and line.find(style.command_end, opened) < 0


def _squeeze_spaces(line: str) -> str:
    if not is_single_spaced(line):
        line = " ".join(filter(None, line.replace("\t", " ").replace("\r", " ").split(" ")))
    return line.strip(" ") if len(line) and (line[0] == " " or line[-1] == " ") else line

"""The lexer's output: a text with its tokens, and spans that point into it.

A token is an instruction together with its start and end offsets. Equal tokens share one
instruction, so the offsets are kept beside the instructions and not in them.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from chesslang.ir import Instruction, Tag

if TYPE_CHECKING:
    from chesslang.parser.original_text import OriginalText

# The lexer's modes, which say how much the caller needs. In place of a token that is not needed,
# the lexer may give a placeholder: a shared instruction of the same kind, with no content.
LEX_BOUNDARIES: Final = 0  # As LEX_KINDS, and one placeholder move may cover most of a game.
LEX_KINDS: Final = 1  # Moves, tags and comments may be placeholders.
LEX_MOVES: Final = 2  # Tags and comments may be placeholders.
LEX_EVERYTHING: Final = 3

NON_ASCII: Final = 127  # In `ascii_codes`, a character that must be looked up in the text itself.


class TokenBuffer:
    """A part of the input and its tokens. Lines and columns are computed only on demand."""

    def __init__(self, text: str, begin: int = 0, line: int = 1, column: int = 1) -> None:
        self.text: Final[str] = text
        self.begin: Final[int] = begin  # The text before this is context from the previous buffer.
        self.instructions: Final[list[Instruction]] = []
        self.starts: Final[array[int]] = array("i")
        self.ends: Final[array[int]] = array("i")
        self.line: int = line  # Where text[0] stands in the input.
        self.column: int = column
        self.original_text: OriginalText | None = None
        # For text from a CSV or JSON field: gives an offset's line and column in the file.
        self.source_map: Callable[[int], tuple[int, int]] | None = None
        self._last_offset: int = 0  # The last one whose line was asked for.
        self._lines_above: int = 0

    def add(self, instruction: Instruction, start: int, end: int) -> None:
        self.instructions.append(instruction)
        self.starts.append(start)
        self.ends.append(end)

    def truncate(self, count: int) -> None:
        """Drop all tokens but the first `count`."""
        del self.instructions[count:], self.starts[count:], self.ends[count:]

    def token_text(self, index: int) -> str:
        return self.text[self.starts[index] : self.ends[index]]

    def range_text(self, first: int, stop: int) -> str:
        """Return the text of the tokens from `first` up to `stop`, with the gaps between them."""
        return self.text[self.starts[first] : self.ends[stop - 1]]

    def tag_value(self, index: int) -> str:
        """Return a tag's value, which for a placeholder has to be taken from the text."""
        tag: Tag = self.instructions[index]  # type: ignore[assignment]
        if tag.end >= tag.start:
            return tag.value
        start: int = self.starts[index]
        end: int = self.ends[index]
        return self.text[start + tag.start : end + tag.end]

    def line_start(self, index: int) -> int:
        """Return where a token's line starts, or -1 if the token is not the first thing on it."""
        offset: int = self.starts[index]
        while offset > 0 and self.text[offset - 1] != "\n":
            offset -= 1
            if not self.text[offset].isspace():
                return -1
        return offset if offset > 0 or self.column == 1 else -1

    def starts_line(self, index: int) -> bool:
        return self.line_start(index) >= 0

    def line_breaks_before(self, index: int) -> int:
        """Count the line ends between a token and the one before, up to 2 for a blank line."""
        return min(self.text.count("\n", self.ends[index - 1], self.starts[index]), 2)

    def line_and_column(self, offset: int) -> tuple[int, int]:
        """Return where an offset stands in the input. Both numbers count from 1."""
        if self.source_map is not None:
            return self.source_map(offset)
        # Lines are counted from the last offset, or from the top if that is nearer.
        if offset < self._last_offset - offset:
            self._last_offset = self._lines_above = 0
        if offset >= self._last_offset:
            self._lines_above += self.text.count("\n", self._last_offset, offset)
        else:
            self._lines_above -= self.text.count("\n", offset, self._last_offset)
        self._last_offset = offset
        if self._lines_above == 0:
            return self.line, self.column + offset
        return self.line + self._lines_above, offset - self.text.rfind("\n", 0, offset)


def ascii_codes(text: str) -> bytes:
    """Return a byte for each character, since compiled code reads bytes several times faster.

    Characters outside ASCII become NON_ASCII. If there are any, so do the question marks.
    """
    codes = text.encode("ascii", "replace")
    return codes if text.isascii() else codes.replace(b"?", bytes([NON_ASCII]))


def skip_space(text: str, start: int, end: int) -> int:
    """Return where `text[start:end]` starts without its leading white space."""
    while start < end and text[start].isspace():
        start += 1
    return start


def skip_space_backward(text: str, start: int, end: int) -> int:
    """Return where `text[start:end]` ends without its trailing white space."""
    while start < end and text[end - 1].isspace():
        end -= 1
    return end


class SourceSpan:
    """One token of a buffer or, with `span`, a part of it. `span` counts from the token's start."""

    def __init__(
        self, buffer: TokenBuffer, index: int, span: tuple[int, int] | None = None
    ) -> None:
        self.buffer: Final[TokenBuffer] = buffer
        self.index: Final[int] = index
        self.span: Final[tuple[int, int] | None] = span

    def subspan(self, span: tuple[int, int] | None) -> SourceSpan:
        """Return the part whose offsets count from this span's start, or all of it for None."""
        if span is None:
            return self
        base: int = self.span[0] if self.span else 0
        return SourceSpan(self.buffer, self.index, (base + span[0], base + span[1]))

    def offsets(self) -> tuple[int, int]:
        """Return the start and the end in the buffer's text."""
        start = self.buffer.starts[self.index]
        if self.span is None:
            return start, self.buffer.ends[self.index]
        return start + self.span[0], start + self.span[1]

    def text(self) -> str:
        start, end = self.offsets()
        return self.buffer.text[start:end]

    def line_column_range(self) -> tuple[int, int, int, int]:
        """Return the line and column of the start, and then those of the end."""
        start, end = self.offsets()
        return self.buffer.line_and_column(start) + self.buffer.line_and_column(end)

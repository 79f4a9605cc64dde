"""A stretch of text with its instructions, and places in it."""

from __future__ import annotations

from array import array
from typing import TYPE_CHECKING, Final

from chesslang.ir import Instruction, Tag

if TYPE_CHECKING:
    from chesslang.parser.original_text import OriginalText

# How much of a text is wanted. Below the whole, an item may be a blank of its kind.
LEX_BOUNDARIES: Final = 0  # One blank move may stand for a run of items that cannot end a game.
LEX_KINDS: Final = 1
LEX_MOVES: Final = 2
LEX_EVERYTHING: Final = 3

NON_ASCII: Final = 127  # The code for a character that has to be looked up in the text itself.


class TokenBuffer:
    """Each instruction has its offsets. Lines and columns are worked out only on demand."""

    def __init__(self, text: str, begin: int = 0, line: int = 1, column: int = 1) -> None:
        self.text: Final[str] = text
        self.begin: Final[int] = begin  # What comes before is context from the batch before.
        self.instructions: Final[list[Instruction]] = []
        self.starts: Final[array[int]] = array("i")
        self.ends: Final[array[int]] = array("i")
        self.line: int = line  # Where text[0] stands in the input.
        self.column: int = column
        self.original_text: OriginalText | None = None
        self._located: int = 0
        self._lines_above: int = 0

    def add(self, instruction: Instruction, start: int, end: int) -> None:
        self.instructions.append(instruction)
        self.starts.append(start)
        self.ends.append(end)

    def truncate(self, count: int) -> None:
        del self.instructions[count:], self.starts[count:], self.ends[count:]

    def token_text(self, index: int) -> str:
        return self.text[self.starts[index] : self.ends[index]]

    def range_text(self, first: int, stop: int) -> str:
        """Of several items."""
        return self.text[self.starts[first] : self.ends[stop - 1]]

    def tag_value(self, index: int) -> str:
        tag: Tag = self.instructions[index]  # type: ignore[assignment]
        if tag.end >= tag.start:
            return tag.value
        start: int = self.starts[index]
        end: int = self.ends[index]
        return self.text[start + tag.start : end + tag.end]

    def line_start(self, index: int) -> int:
        """Where the line of an item starts, or -1 if the item is not the first thing on it."""
        offset: int = self.starts[index]
        while offset > 0 and self.text[offset - 1] != "\n":
            offset -= 1
            if not self.text[offset].isspace():
                return -1
        return offset if offset > 0 or self.column == 1 else -1

    def starts_line(self, index: int) -> bool:
        return self.line_start(index) >= 0

    def line_breaks_before(self, index: int) -> int:
        """How far an item is set off from the one before: 1 by a new line, 2 by a blank one."""
        return min(self.text.count("\n", self.ends[index - 1], self.starts[index]), 2)

    def line_and_column(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset into the text."""
        if offset < self._located - offset:
            self._located = self._lines_above = 0
        if offset >= self._located:
            self._lines_above += self.text.count("\n", self._located, offset)
        else:
            self._lines_above -= self.text.count("\n", offset, self._located)
        self._located = offset
        if self._lines_above == 0:
            return self.line, self.column + offset
        return self.line + self._lines_above, offset - self.text.rfind("\n", 0, offset)


def ascii_codes(text: str) -> bytes:
    """A byte for each character, since compiled code reads those several times faster."""
    codes = text.encode("ascii", "replace")
    return codes if text.isascii() else codes.replace(b"?", bytes([NON_ASCII]))


def skip_space(text: str, start: int, end: int) -> int:
    while start < end and text[start].isspace():
        start += 1
    return start


def skip_space_backward(text: str, start: int, end: int) -> int:
    while start < end and text[end - 1].isspace():
        end -= 1
    return end


class SourceSpan:
    """One item of a batch, or a span within it."""

    def __init__(self, batch: TokenBuffer, index: int, span: tuple[int, int] | None = None) -> None:
        self.buffer: Final[TokenBuffer] = batch
        self.index: Final[int] = index
        self.span: Final[tuple[int, int] | None] = span

    def subspan(self, span: tuple[int, int] | None) -> SourceSpan:
        """A span that counts from this place's start."""
        if span is None:
            return self
        base: int = self.span[0] if self.span else 0
        return SourceSpan(self.buffer, self.index, (base + span[0], base + span[1]))

    def offsets(self) -> tuple[int, int]:
        start = self.buffer.starts[self.index]
        if self.span is None:
            return start, self.buffer.ends[self.index]
        return start + self.span[0], start + self.span[1]

    def text(self) -> str:
        start, end = self.offsets()
        return self.buffer.text[start:end]

    def line_column_range(self) -> tuple[int, int, int, int]:
        """The line and column of its start, and of its end."""
        start, end = self.offsets()
        return self.buffer.line_and_column(start) + self.buffer.line_and_column(end)

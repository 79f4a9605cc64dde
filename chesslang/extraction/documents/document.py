"""A document as its reader sees it: plain text, the style of each character, and a source map."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from typing import Final, NamedTuple

from chesslang.extraction.cues import NO_WORDS
from chesslang.ir import Span

# The style of a character is a set of these bits.
BOLD: Final = 1
ITALIC: Final = 2
HEADING: Final = 4
SIDE_LINE: Final = 8  # The markup itself says that these moves were not played.
HIDDEN: Final = 16  # A reader does not see it: it is in a script, an attribute or a macro.
GAME_START: Final = 32  # The markup says that a new game starts here.

MAX_DOCUMENT_CHARACTERS = 20_000_000
OCR_ADVICE = "add the text with an OCR tool, as in `ocrmypdf --skip-text in.pdf out.pdf`"

_NARROWEST_WRAP, _WIDEST_WRAP = 50, 105  # The widths at which plain text is usually wrapped.
_LONG_WORD = 20
_LOOK_BACK = 300


class UnreadableDocument(Exception):
    """A file cannot be read as a document. The message says why, without the file's name."""


def check_length(characters: int) -> None:
    if characters > MAX_DOCUMENT_CHARACTERS:
        raise UnreadableDocument(
            f"it is longer than {MAX_DOCUMENT_CHARACTERS:,} characters; "
            "divide it or, if it is a file of games, use `convert`"
        )


class Segment(NamedTuple):
    """A part of the text that starts at `start`, and the span of the source that it comes from."""

    start: int
    source_start: int
    source_end: int


class Part(NamedTuple):
    """A page of a PDF or a chapter of an EPUB. `suffix` follows the file's name in a place."""

    first_line: int
    suffix: str


class Document:
    """Text without markup. A blank line ends a paragraph, and a wide gap ends a table's cell.

    `source` is the text that diagnostics point into. It is the file itself if that is text, and
    otherwise the lines that were read from the file.
    """

    def __init__(self, source: str, text: str, styles: bytes, segments: list[Segment]) -> None:
        self.source = source
        self.text = text
        self.styles = styles
        self.parts: list[Part] = []
        self.scanned_pages: list[int] = []
        """The numbers of the pages that are only a picture."""
        self.may_be_wrapped = True
        """False if every line break in the text is known to be deliberate."""
        self._segments = segments
        self._segment_starts = [segment.start for segment in segments]

    def rearranged(self, contents: Iterable[Span | str]) -> "Document":
        """Return a document made of spans of this one's text, and of new white space."""
        texts, styles, segments = list[str](), bytearray(), list[Segment]()
        for content in contents:
            if isinstance(content, str):
                anchor = segments[-1].source_end if segments else 0
                segments.append(Segment(len(styles), anchor, anchor))
                texts.append(content)
                styles += bytes(len(content))
            elif content[0] < content[1]:
                start, end = content
                cuts = [start, *self._segment_starts[self._segment_slice(start, end)][1:], end]
                for low, high in pairwise(cuts):
                    segments.append(
                        Segment(len(styles) + low - start, *self.source_span(low, high))
                    )
                texts.append(self.text[start:end])
                styles += self.styles[start:end]
        result = Document(self.source, "".join(texts), bytes(styles), segments)
        result.parts, result.scanned_pages = self.parts, self.scanned_pages
        result.may_be_wrapped = self.may_be_wrapped
        return result

    def starts_line(self, offset: int) -> bool:
        """Whether only signs stand before an offset, on a line that was broken on purpose."""
        above, margin = self._lines_before(offset)
        if len(margin) == _LOOK_BACK or not NO_WORDS.fullmatch(margin):
            return False
        above = above.rstrip()
        is_full = len(above) + _LONG_WORD > self._wrap_width >= _NARROWEST_WRAP
        is_open = not above.endswith((".", ":", "!", "?", ")", "]", "}", "|", "-"))
        return not (is_full and is_open and _indent(margin) <= _indent(above))

    def indent_at(self, offset: int) -> int:
        return _indent(self._lines_before(offset)[1])

    def _lines_before(self, offset: int) -> tuple[str, str]:
        """Return the line above an offset, and the offset's own line up to it."""
        rest, _, margin = self.text[max(offset - _LOOK_BACK, 0) : offset].rpartition("\n")
        return rest.rpartition("\n")[2], margin

    @cached_property
    def _wrap_width(self) -> int:
        """The width at which the lines are wrapped, or 0 if they are not."""
        lengths = map(len, self.text.split("\n") if self.may_be_wrapped else [])
        widths = sorted(length for length in lengths if length >= _NARROWEST_WRAP)
        width = widths[len(widths) * 4 // 5] if widths else 0
        return width if width <= _WIDEST_WRAP else 0

    def source_span(self, start: int, end: int) -> Span:
        """Return the span of the source that a word or a move of the text comes from."""
        indexes = self._segment_slice(start, end)
        first, last = self._segments[indexes.start], self._segments[indexes.stop - 1]
        source_start = min(first.source_start + start - first.start, first.source_end)
        source_end = min(last.source_start + end - last.start, last.source_end)
        next_start = self._segment_starts[indexes.stop : indexes.stop + 1] or [len(self.text)]
        if end == next_start[0]:  # The source may spell it at greater length, as in `&amp;`.
            source_end = last.source_end
        return source_start, max(source_start, source_end)

    def source_hull(self, start: int, end: int) -> Span:
        """Return a span of the source that covers a span of the text, which may be reordered."""
        ends = [*self.source_span(start, start), *self.source_span(max(end - 1, start), end)]
        for segment in self._segments[self._segment_slice(start, end)][1:-1]:
            ends += (segment.source_start, segment.source_end)
        return min(ends), max(ends)

    def _segment_slice(self, start: int, end: int) -> slice:
        first = bisect_right(self._segment_starts, start) - 1
        return slice(first, bisect_right(self._segment_starts, max(end - 1, start)))

    def locate(self, source_offset: int) -> tuple[int, int]:
        """Return the line and column of an offset into the source."""
        line = bisect_right(self._line_starts, source_offset)
        return line, source_offset - self._line_starts[line - 1] + 1

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.source))]

    def part_at(self, line: int) -> Part:
        """Return the page or chapter that holds a line of the source."""
        index = bisect_right(self.parts, line, key=lambda part: part.first_line)
        return self.parts[index - 1] if index else Part(1, "")


def _indent(line: str) -> int:
    line = line.expandtabs()
    return len(line) - len(line.lstrip())

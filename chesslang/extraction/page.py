"""A document as its reader sees it, with the way back to its source."""

import re
from bisect import bisect_right
from collections import Counter
from functools import cached_property
from typing import Final

from chesslang.extraction.cues import NO_WORDS

# How text is set. Each character has a set of these.
STRONG: Final = 1
SLANTED: Final = 2
HEADING: Final = 4
SIDE_LINE: Final = 8  # The markup itself says that these moves were not played.
UNSEEN: Final = 16  # In a script, an attribute or the front matter.

_NARROWEST, _WIDEST = 50, 105  # Of wrapped lines.
_LONG_WORD = 20
_LOOK_BACK = 300
_INVISIBLE = re.compile("[\u00ad\u200b-\u200d\u2060\ufe0e\ufe0f\ufeff]")
_LOOSE_SPACE = re.compile(r"[ \t\n]{2,}|[\t\n]")


class Page:
    """`text` has no markup. A blank line in it ends a paragraph, and a wide gap a table's cell."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.text = ""
        self.styles = bytearray()
        self.new_games: list[int] = []
        """Where the markup says that a game starts."""
        self._starts: list[int] = []
        self._origins: list[tuple[int, int]] = []

    def add_piece(self, size: int, origin: tuple[int, int], style: int) -> None:
        self._starts.append(len(self.styles))
        self._origins.append(origin)
        self.styles += bytes([style]) * size

    def starts_line(self, offset: int) -> bool:
        """Whether only signs stand before an offset, on a line that was broken on purpose."""
        above, margin = self._lines_before(offset)
        if len(margin) == _LOOK_BACK or not NO_WORDS.fullmatch(margin):
            return False
        above = above.rstrip()
        is_full = len(above) + _LONG_WORD > self._width >= _NARROWEST
        is_open = not above.endswith((".", ":", "!", "?", ")", "]", "}", "|", "-"))
        return not (is_full and is_open and _indent(margin) <= _indent(above))

    def indent_at(self, offset: int) -> int:
        return _indent(self._lines_before(offset)[1])

    def _lines_before(self, offset: int) -> tuple[str, str]:
        rest, _, margin = self.text[max(offset - _LOOK_BACK, 0) : offset].rpartition("\n")
        return rest.rpartition("\n")[2], margin

    @cached_property
    def _width(self) -> int:
        """Where the lines are wrapped, or 0 if they are not."""
        widths = sorted(width for width in map(len, self.text.split("\n")) if width >= _NARROWEST)
        width = widths[len(widths) * 4 // 5] if widths else 0
        return width if width <= _WIDEST else 0

    def locate(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset into the source."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.source))]

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        first, last = (bisect_right(self._starts, at) - 1 for at in (start, max(end - 1, start)))
        begin = min(self._origins[first][0] + start - self._starts[first], self._origins[first][1])
        stop = min(self._origins[last][0] + end - self._starts[last], self._origins[last][1])
        is_all_of_piece = end == (self._starts[last + 1 : last + 2] or [len(self.styles)])[0]
        return begin, max(begin, self._origins[last][1] if is_all_of_piece else stop)


def _indent(line: str) -> int:
    line = line.expandtabs()
    return len(line) - len(line.lstrip())


class Typesetter:
    """Takes a page's text piece by piece, each with its offset in the source."""

    def __init__(self, source: str) -> None:
        self.page = Page(source)
        self._pieces: list[str] = []
        self._line_ends = 2  # At the end of what has been set.
        self._ends_in_space = True
        self._at = 0
        self._open: Counter[int] = Counter()
        self._style = 0

    def begin(self, style: int) -> None:
        self._open[style] += 1
        self._style |= style

    def end(self, style: int) -> None:
        self._open[style] -= 1
        self._style = 0
        for one in +self._open:
            self._style |= one

    def verbatim(self, text: str, at: int) -> None:
        start = 0
        for found in _INVISIBLE.finditer(text):
            self.stand_in(text[start : found.start()], at + start, at + found.start())
            start = found.end()
        self.stand_in(text[start:], at + start, at + len(text))

    def flowing(self, text: str, at: int) -> None:
        """Text in which any white space is one space."""
        start = 0
        for found in [*_LOOSE_SPACE.finditer(text), None]:
            piece = text[start : found.start() if found else len(text)]
            indent = self._ends_in_space and piece.startswith(" ")
            self.verbatim(piece[indent:], at + start + indent)
            if found:
                self.space()
                start = found.end()

    def stand_in(self, text: str, start: int, end: int) -> None:
        """Text that the source spells in some other way."""
        if not text or _INVISIBLE.fullmatch(text):
            return
        self._pieces.append(text)
        self.page.add_piece(len(text), (start, end), self._style)
        self._at, self._ends_in_space = end, text[-1].isspace()
        trailing = text[len(text.rstrip()) :]
        self._line_ends = trailing.count("\n") + self._line_ends * (trailing == text)

    def blank(self, text: str) -> None:
        self.stand_in(text, self._at, self._at)

    def space(self) -> None:
        self.blank(" " * (not self._ends_in_space))

    def cell(self) -> None:
        self.blank("  " * (not self._line_ends))

    def line(self) -> None:
        self.blank("\n" * (1 - self._line_ends))

    def paragraph(self) -> None:
        self.blank("\n" * (2 - self._line_ends))

    def new_game(self) -> None:
        self.page.new_games.append(len(self.page.styles))

    def finished(self) -> Page:
        self.page.text = "".join(self._pieces)
        return self.page

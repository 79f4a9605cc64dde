"""Finds the places in a document that a game is unlikely to go on past."""

import re
from bisect import bisect_left, bisect_right

from chesslang.extraction.cues import WORDS
from chesslang.extraction.documents.document import GAME_START, HEADING, Document
from chesslang.extraction.headers import is_game_title
from chesslang.extraction.moves.tokenizer import ProseToken

_SHORT_LINE = re.compile(r"(?m)^[^\S\n]*+(\S[^\n]{0,120}+)$")
_RULE = re.compile(r"(?:[*=_~-]\s*+){3,}")
_GAME_END = re.compile(rf"\b{WORDS['closing']}\b")
_GAME_START_STYLE = re.compile(
    b"[%s]" % re.escape(bytes(style for style in range(256) if style & GAME_START))
)


class Offsets:
    """A sorted list of offsets into a document's text."""

    def __init__(self, offsets: list[int]) -> None:
        self._offsets = sorted(offsets)

    def first_between(self, start: int, end: int) -> int | None:
        index = bisect_left(self._offsets, start)
        return next((at for at in self._offsets[index : index + 1] if at < end), None)

    def any_between(self, start: int, end: int) -> bool:
        return self.first_between(start, end) is not None

    def last_before(self, end: int, count: int) -> list[int]:
        index = bisect_left(self._offsets, end)
        return self._offsets[max(index - count, 0) : index]


class SectionBreaks:
    """The headings of a document. A row of one of its `diagrams` is never a heading."""

    def __init__(self, document: Document, diagrams: list[ProseToken]) -> None:
        text = document.text
        titles = [found.start() for found in _GAME_START_STYLE.finditer(document.styles)]
        others = []
        for found in _SHORT_LINE.finditer(text):
            line, at = found[1].rstrip(), found.start(1)
            starts_paragraph = not text[max(found.start() - 2, 0) : found.start()].strip()
            diagram = bisect_right(diagrams, at, key=lambda token: token.start) - 1
            if diagram >= 0 and at < diagrams[diagram].end:
                continue
            if is_game_title(line, starts_paragraph):
                titles.append(at)
            elif document.styles[at] & HEADING or (starts_paragraph and _looks_like_heading(line)):
                others.append(at)
        self.titles = Offsets(titles)
        """The headings that name a game or its players."""
        self.headings = Offsets(titles + others)
        """The titles, and whatever else divides the document."""
        self.game_ends = Offsets([found.start() for found in _GAME_END.finditer(text)])
        """Words such as "resigned"."""


def _looks_like_heading(line: str) -> bool:
    """Return whether a line of plain text is in capitals, or is a horizontal rule."""
    words = line.split()
    is_in_capitals = line.isupper() and sum(word.isalpha() for word in words) > 1
    return (is_in_capitals and max(map(len, words)) > 5) or bool(_RULE.fullmatch(line))

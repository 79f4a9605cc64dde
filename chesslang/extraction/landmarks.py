"""What on a page speaks against a game's going on past it."""

import re
from bisect import bisect_left
from typing import Final

from chesslang.extraction.cues import WORDS
from chesslang.extraction.headers import players_of_title
from chesslang.extraction.page import HEADING, Page

_LONGEST_TITLE: Final = 120
_SHORT_LINE = re.compile(rf"(?m)^[^\S\n]*+(\S[^\n]{{0,{_LONGEST_TITLE}}}+)$")
_GAME_TITLE = re.compile(
    rf"\W*+{WORDS['game']}\W++(?:(?i:no|nr|n°)\W*+)?(?:[0-9]++|[IVXLC]++|THE [A-Z]++)"
    r"(?:\Z|\s*+[.:,(–—-])"
)
_RULE = re.compile(r"(?:[*=_~-]\s*+){3,}")
_CLOSING = re.compile(rf"\b{WORDS['closing']}\b")


class Landmarks:
    """Each is a sorted list of offsets."""

    def __init__(self, page: Page) -> None:
        self.titles = list(page.new_games)
        """They name a game or its players."""
        self.headings = list(page.new_games)
        """The titles, and whatever else divides the page."""
        self.closings = [found.start() for found in _CLOSING.finditer(page.text)]
        for found in _SHORT_LINE.finditer(page.text):
            line, at = found[1].rstrip(), found.start(1)
            is_first = not page.text[max(found.start() - 2, 0) : found.start()].strip()
            is_title = is_first and bool(_GAME_TITLE.match(line) or players_of_title(line))
            is_capitals = line.isupper() and sum(word.isalpha() for word in line.split()) > 1
            is_capitals = is_capitals and len(max(line.split(), key=len)) > 5
            if is_title:
                self.titles.append(at)
            is_marked = page.styles[at] & HEADING
            if is_title or is_marked or (is_first and (is_capitals or _RULE.fullmatch(line))):
                self.headings.append(at)
        self.titles.sort()
        self.headings.sort()


def first_between(offsets: list[int], start: int, end: int) -> int | None:
    index = bisect_left(offsets, start)
    return offsets[index] if index < len(offsets) and offsets[index] < end else None


def any_between(offsets: list[int], start: int, end: int) -> bool:
    return first_between(offsets, start, end) is not None

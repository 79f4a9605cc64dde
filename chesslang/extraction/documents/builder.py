"""Builds a `Document` piece by piece. Every format's reader writes to this builder."""

import re

from chesslang.extraction.documents.document import GAME_START, Document, Segment
from chesslang.extraction.documents.figurines import UnknownPieces

_INVISIBLE = re.compile("[\u00ad\u200b-\u200d\u2060\ufe0e\ufe0f\ufeff]")
_COLLAPSIBLE_SPACE = re.compile(r"[ \t\n]{2,}|[\t\n]")


class DocumentBuilder:
    """Takes text with its offsets in the source. New text gets the builder's current `style`."""

    def __init__(self) -> None:
        self.style = 0
        self.unknown_pieces = UnknownPieces()
        self._texts: list[str] = []
        self._styles = bytearray()
        self._segments: list[Segment] = []
        self._line_ends = 2  # How many the text ends with. Its start counts as a new paragraph.
        self._ends_in_space = True
        self._source_offset = 0

    def add_verbatim(self, text: str, at: int) -> None:
        """Add text that stands at an offset of the source, with its spaces and line ends."""
        start = 0
        for found in _INVISIBLE.finditer(text):
            self.add_replacement(text[start : found.start()], at + start, at + found.start())
            start = found.end()
        self.add_replacement(text[start:], at + start, at + len(text))

    def add_flowing(self, text: str, at: int) -> None:
        """Add text in which any amount of white space counts as one space."""
        start = 0
        for found in [*_COLLAPSIBLE_SPACE.finditer(text), None]:
            words = text[start : found.start() if found else len(text)]
            skipped = self._ends_in_space and words.startswith(" ")
            self.add_verbatim(words[skipped:], at + start + skipped)
            if found:
                self.end_word()
                start = found.end()

    def add_replacement(self, text: str, start: int, end: int) -> None:
        """Add text that a span of the source spells in some other way."""
        if not text or _INVISIBLE.fullmatch(text):
            return
        self._segments.append(Segment(len(self._styles), start, end))
        self._texts.append(text)
        self._styles += bytes([self.style]) * len(text)
        self._source_offset, self._ends_in_space = end, text[-1].isspace()
        trailing = text[len(text.rstrip()) :]
        self._line_ends = trailing.count("\n") + self._line_ends * (trailing == text)

    def add_implied(self, text: str) -> None:
        """Add text that the source does not spell at all."""
        self.add_replacement(text, self._source_offset, self._source_offset)

    def end_word(self) -> None:
        self.add_implied(" " * (not self._ends_in_space))

    def end_cell(self) -> None:
        self.add_implied("  " * (not self._line_ends))

    def end_line(self) -> None:
        self.add_implied("\n" * (1 - self._line_ends))

    def end_paragraph(self) -> None:
        self.add_implied("\n" * (2 - self._line_ends))

    def start_game(self) -> None:
        self.end_paragraph()
        self.add_implied("\n")
        self._styles[-1] |= GAME_START

    def finish(self, source: str) -> Document:
        return Document(source, "".join(self._texts), bytes(self._styles), self._segments)

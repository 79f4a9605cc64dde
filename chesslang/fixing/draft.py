"""Holds the text of one game while it is being repaired."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from chesslang import ir
from chesslang.io.text_stream import BYTE_ORDER_MARK, LINE_END
from chesslang.repair.text_changes import TextEdit

_CHARACTER = re.compile(r"\r\n|.", re.DOTALL)


@dataclass(frozen=True)
class Draft:
    """An immutable text that remembers where each character came from, and how it was saved."""

    text: str
    """It has plain line ends and no byte order mark, as the parser wants."""
    _saved: list[str]
    _original_spans: list[ir.Span]
    _confirmed: list[bool]
    _input: "_Input"

    @classmethod
    def from_source(cls, source: str, text: str) -> "Draft":
        """Start from a game's `source` as it was saved, and the same `text` as it was parsed."""
        is_longer = len(LINE_END.sub("\n", source)) > len(text)
        mark = BYTE_ORDER_MARK if source.startswith(BYTE_ORDER_MARK) and is_longer else ""
        line_end = LINE_END.search(source)
        return cls(
            text,
            _CHARACTER.findall(source, len(mark)),
            list(zip(range(len(text)), range(1, len(text) + 1), strict=True)),
            [False] * len(text),
            _Input(mark, line_end[0] if line_end else "\n", len(text)),
        )

    def edit(self, edits: Iterable[TextEdit], is_confirmed: bool = False) -> "Draft":
        """Return the draft with some edits made. Insertions at one place keep their order.

        The new text `is_confirmed` if the user has chosen it.
        """
        parts, saved, spans, confirmed, done = [], [], [], [], 0
        ordered = sorted(edits, key=lambda edit: (edit.start, edit.end))
        for start, end, new in [*ordered, TextEdit(len(self.text), len(self.text), "")]:
            start = max(start, done)  # Two removals may both take the space between them.
            end = max(start, end)
            parts += [self.text[done:start], new]
            saved += self._saved[done:start]
            saved += [character.replace("\n", self._input.line_end) for character in new]
            spans += self._original_spans[done:start] + [self.original((start, end))] * len(new)
            confirmed += self._confirmed[done:start] + [is_confirmed] * len(new)
            done = end
        return Draft("".join(parts), saved, spans, confirmed, self._input)

    def original(self, span: ir.Span) -> ir.Span:
        """Return where a span of the text was before any edit."""
        spans = self._original_spans
        start = spans[span[0]][0] if span[0] < len(spans) else self._input.length
        return start, spans[span[1] - 1][1] if span[1] > span[0] else start

    def is_confirmed(self, span: ir.Span) -> bool:
        return span[1] > span[0] and all(self._confirmed[span[0] : span[1]])

    def source(self) -> str:
        """Return the text with the input's own line ends and byte order mark."""
        return self._input.byte_order_mark + "".join(self._saved)


class _Input(NamedTuple):
    byte_order_mark: str
    line_end: str
    length: int

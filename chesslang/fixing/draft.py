"""The text of one game while it is being repaired."""

import re
from collections.abc import Iterable

from chesslang import ir
from chesslang.io.text_stream import BYTE_ORDER_MARK
from chesslang.repair.text_changes import Splice

_CHARACTER = re.compile(r"\r\n|.", re.DOTALL)
_LINE_END = re.compile(r"\r\n?|\n")


class Draft:
    """`text` has plain line ends, as a reader wants. Each character remembers how it was saved."""

    def __init__(self, source: str, text: str) -> None:
        has_mark = source.startswith(BYTE_ORDER_MARK) and len(_LINE_END.sub("\n", source)) > len(
            text
        )
        line_end = _LINE_END.search(source)
        self.text = text
        self._mark = BYTE_ORDER_MARK * has_mark
        self._line_end = line_end[0] if line_end else "\n"
        self._saved: list[str] = _CHARACTER.findall(source, has_mark)
        self._spans = [(at, at + 1) for at in range(len(text))]
        self._length = len(text)

    def apply(self, splices: Iterable[Splice]) -> None:
        """Those that insert at one place do so in the order given."""
        parts, saved, spans, done = [], [], [], 0
        for start, end, new in [*sorted(splices, key=lambda one: one[:2]), (len(self.text), 0, "")]:
            start = max(start, done)  # Two removals may claim the gap between them.
            end = max(start, end)
            parts += [self.text[done:start], new]
            saved += self._saved[done:start] + [one.replace("\n", self._line_end) for one in new]
            spans += self._spans[done:start] + [self.original((start, end))] * len(new)
            done = end
        self.text, self._saved, self._spans = "".join(parts), saved, spans

    def original(self, span: ir.Span) -> ir.Span:
        """Where a span of the text was before any change."""
        start = self._spans[span[0]][0] if span[0] < len(self._spans) else self._length
        return start, self._spans[span[1] - 1][1] if span[1] > span[0] else start

    def source(self) -> str:
        return self._mark + "".join(self._saved)

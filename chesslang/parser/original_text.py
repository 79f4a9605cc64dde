"""Keeps the input exactly as it was saved, for commands that copy parts of it.

The reader works on normalized text, in which every line ends in a line feed and there is no byte
order mark. This module maps offsets in that text back to the original.
"""

from bisect import bisect_right

from chesslang.io.text_stream import TextChunk


class OriginalText:
    """The original chunks behind one token buffer. Offsets count from the buffer's text."""

    def __init__(self) -> None:
        self.byte_order_mark = ""
        """The input's byte order mark, if any. It belongs to the first raw game."""
        self._chunks: list[TextChunk] = []
        self._bounds = [0]  # Where each chunk starts, and then where the last one ends.

    def add(self, chunk: TextChunk) -> None:
        self._chunks.append(chunk)
        self._bounds.append(self._bounds[-1] + len(chunk.normalized))

    def between(self, begin: int, end: int) -> str:
        """Return the original of the normalized text from `begin` to `end`."""
        texts = [self.byte_order_mark * (begin == 0)]
        for index in range(self._index(begin), min(self._index(end) + 1, len(self._chunks))):
            chunk, start = self._chunks[index], self._bounds[index]
            first = chunk.original_offset(max(begin - start, 0))
            last = chunk.original_offset(min(end - start, len(chunk.normalized)))
            texts.append(chunk.original[first:last])
        return "".join(texts)

    def after(self, offset: int) -> "OriginalText":
        """Return the original text for the next buffer, which starts at `offset` in this one."""
        rest, index = OriginalText(), self._index(offset)
        rest.byte_order_mark = self.byte_order_mark * (offset == 0)
        rest._chunks = self._chunks[index:]
        rest._bounds = [bound - offset for bound in self._bounds[index:]]
        return rest

    def _index(self, offset: int) -> int:
        return bisect_right(self._bounds, offset) - 1

"""The input as it was saved, for those who copy parts of it. The reader sees plain line ends."""

from bisect import bisect_right

from chesslang.io.text_stream import TextChunk


class OriginalText:
    """Of one batch, from whose text the offsets count. Only the parts asked for cost any work."""

    def __init__(self) -> None:
        self.byte_order_mark = ""
        """The byte order mark, which goes with the first score."""
        self._chunks: list[TextChunk] = []
        self._bounds = [0]  # Where each chunk starts, and the last one ends.

    def add(self, chunk: TextChunk) -> None:
        self._chunks.append(chunk)
        self._bounds.append(self._bounds[-1] + len(chunk.normalized))

    def between(self, begin: int, end: int) -> str:
        texts = [self.byte_order_mark * (begin == 0)]
        for index in range(self._index(begin), min(self._index(end) + 1, len(self._chunks))):
            chunk, start = self._chunks[index], self._bounds[index]
            first = chunk.original_offset(max(begin - start, 0))
            texts.append(
                chunk.original[
                    first : chunk.original_offset(min(end - start, len(chunk.normalized)))
                ]
            )
        return "".join(texts)

    def after(self, offset: int) -> "OriginalText":
        """For the next batch, whose text starts at this offset."""
        rest, index = OriginalText(), self._index(offset)
        rest.byte_order_mark = self.byte_order_mark * (offset == 0)
        rest._chunks = self._chunks[index:]
        rest._bounds = [bound - offset for bound in self._bounds[index:]]
        return rest

    def _index(self, offset: int) -> int:
        return bisect_right(self._bounds, offset) - 1

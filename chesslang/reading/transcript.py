"""The input as it was saved, for those who copy parts of it. The reader sees plain line ends."""

from bisect import bisect_right
from operator import attrgetter


class _Piece:
    """One chunk of the input, which is `start` to `end` of the whole plain text."""

    def __init__(self, saved: str, start: int, end: int) -> None:
        self.saved, self.start, self.end = saved, start, end
        self._last = (start, 0)  # The last place that was asked for, in both texts.

    def between(self, begin: int, end: int) -> str:
        return self.saved[self._offset(max(begin, self.start)) : self._offset(min(end, self.end))]

    def _offset(self, plain: int) -> int:
        if len(self.saved) == self.end - self.start:
            return plain - self.start
        reached, at = self._last if self._last[0] <= plain else (self.start, 0)
        while reached < plain:
            stop = at + plain - reached
            stop += self.saved.startswith("\r\n", stop - 1)
            reached, at = reached + stop - at - self.saved.count("\r\n", at, stop), stop
        self._last = (reached, at)
        return at


class Transcript:
    """Of one batch, from whose text the offsets count. Only the parts asked for cost any work."""

    def __init__(self) -> None:
        self.mark = ""
        """The byte order mark, which goes with the first score."""
        self._pieces: list[_Piece] = []
        self._base = self._end = 0
        self._held = ""

    def add(self, saved: str, plain: str) -> None:
        """A last carriage return is held over, as it is in the plain text."""
        saved = self._held + saved
        self._held = "\r" * saved.endswith("\r")
        self._pieces.append(_Piece(saved, self._end, self._end + len(plain)))
        self._end += len(plain)

    def between(self, begin: int, end: int) -> str:
        begin, end = begin + self._base, end + self._base
        pieces = self._pieces[self._index(begin) : self._index(end) + 1]
        return self.mark * (begin == 0) + "".join([one.between(begin, end) for one in pieces])

    def after(self, offset: int) -> "Transcript":
        """For the next batch, whose text starts at this offset."""
        rest = Transcript()
        rest.mark, rest._held, rest._end = self.mark, self._held, self._end
        rest._base = self._base + offset
        rest._pieces = self._pieces[self._index(rest._base) :]
        return rest

    def _index(self, offset: int) -> int:
        return bisect_right(self._pieces, offset, key=attrgetter("end"))

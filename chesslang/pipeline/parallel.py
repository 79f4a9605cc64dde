"""Spreads one long text over workers, with the same output as one process gives.

The text is cut into parts where the dialect's own reader sees a game start. That is a guess, since
the reader has not seen what came before. So each worker reads on into the next part, and confirms
that a game really starts at the boundary. From a boundary that is wrong, one process does the rest.
"""

from bisect import bisect_left
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

from chesslang.codes import Code
from chesslang.diagnostics import ChesslangError
from chesslang.io.text_stream import LINE_END, count_line_ends, normalize_text, text_chunks
from chesslang.parser.reader import StreamOffset
from chesslang.parser.splitter import RawGame
from chesslang.pipeline.game_loop import GameLoop, LoopSettings
from chesslang.pipeline.stats import Stats
from chesslang.pipeline.workers import (
    TaskQueue,
    TaskResult,
    Workers,
    counting_from,
    merge_result,
    problem_counts,
    until_failure,
)
from chesslang.registry.dialect import Dialect
from chesslang.visitors.visitor import Output

PART_CHARACTERS = 1 << 20

_MOST_PARTS_UNCUT = 8
_FOLLOWING = 4_000  # More than a reader looks ahead to settle where a game starts.


@dataclass(frozen=True)
class _Part:
    """One worker's piece of the text."""

    settings: LoopSettings
    before: Stats
    text: str
    first_line: int
    end_line: int
    following: str
    """The start of the next part."""


def _read_part(part: _Part) -> TaskResult | None:
    """Do a worker's job. Return None if no game starts where the part ends."""
    # The input does not end after this text, so the reader must not be told that it does.
    chunks = _then_fail([*text_chunks(part.text), part.following], [ChesslangError()])
    boundary = (part.end_line, 1)
    with suppress(ChesslangError), counting_from(part.before) as result:
        loop = GameLoop(part.settings, result.stats)
        for raw_games in loop.parse(chunks, StreamOffset(part.first_line)):
            starts = [raw.buffer.line_and_column(raw.begin) for raw in raw_games]
            count = bisect_left(starts, boundary)
            result.outputs += loop.process(raw_games[:count])
            codes = [problem.code for raw in raw_games[:count] for _, problem in raw.problems]
            result.warned_of_bytes |= Code.FOREIGN_BYTES in codes
            if count < len(raw_games):
                holds = starts[count] == boundary and _stands_alone(raw_games[count])
                return result if holds else None
    return None


def _stands_alone(raw_game: RawGame) -> bool:
    """Return whether a game is read the same by a reader that has seen nothing before it."""
    return raw_game.number > 0 and not raw_game.lacks_result_above()


class ParallelText:
    """Cuts one text into parts, and merges the workers' results."""

    def __init__(self, loop: GameLoop, workers: Workers, offset: StreamOffset) -> None:
        self._loop = loop
        self._offset = offset
        self._queue = TaskQueue(_read_part, workers, loop.settings.options)
        self._failed: list[_Part] = []  # The part whose boundary was wrong, if there is one.

    def outputs(self, chunks: Iterator[str]) -> Generator[list[Output], None, Iterator[str]]:
        """Yield the parts' outputs, and return the text that is left for one process.

        That is the last part, or all that follows a wrong boundary or a text with no place to cut
        it. The offset then says where that text starts.
        """
        settings, stats = self._loop.settings, self._loop.stats
        text, line, wanted = "", 1, PART_CHARACTERS
        failure: list[ChesslangError] = []
        with self._queue as queue:
            for chunk in until_failure(chunks, failure):
                text += chunk
                if len(text) >= wanted:
                    cut, wanted = _find_game_start(settings.dialect, text), 2 * len(text)
                    if cut:
                        own, text, wanted = text[:cut], text[cut:], PART_CHARACTERS
                        first_line, line = line, line + count_line_ends(own)
                        before = problem_counts(stats)
                        queue.submit(_Part(settings, before, own, first_line, line, text))
                        yield from self._collect(wait_for_all=False)
                if self._failed or len(text) > _MOST_PARTS_UNCUT * PART_CHARACTERS:
                    break
            if not self._failed:
                yield from self._collect(wait_for_all=True)
        unread = [part.text for part in [*self._failed, *queue.unfinished]]
        return chain(_then_fail([*unread, text], failure), chunks)

    def _collect(self, wait_for_all: bool) -> Iterator[list[Output]]:
        loop, limit = self._loop, self._loop.settings.options.max_errors
        for part, result in self._queue.results(wait_for_all):
            if result is None:
                self._failed.append(part)
                return
            yield merge_result(result, loop.visitor, loop.stats, self._offset, limit)
            self._offset.line = part.end_line


def _then_fail(texts: list[str], failure: list[ChesslangError]) -> Iterator[str]:
    yield from texts
    if failure:
        raise failure[0]


def _find_game_start(dialect: Dialect, text: str) -> int:
    """Return the offset of a late line that seems to start a game, but not the last game, or 0."""
    size, stop = 4 * _FOLLOWING, len(text) - _FOLLOWING
    while size < 4 * stop:
        ends = [found.end() for found in LINE_END.finditer(text, max(stop - size, 0), stop)]
        if len(ends) > 2:
            raw_games = dialect.reader.read_text(normalize_text(text[ends[0] : ends[-2]]))
            starts = [
                raw.buffer.line_and_column(raw.begin) for raw in raw_games if _stands_alone(raw)
            ]
            # The first two may be misread, for want of what came before them.
            for line, column in reversed(starts[2:-1]):
                if column == 1:
                    return ends[line - 1]
        size *= 4
    return 0

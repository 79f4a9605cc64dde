"""Spreading a long input over an executor, with the output of one process.

The input is cut where the layout's own reader sees a game start. That is a guess, since it has
not read what came before. So each worker reads on into the next part, and confirms the seam.
"""

import os
import re
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor, Future, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

from chesslang.diagnostics import ChesslangError, Diagnostic
from chesslang.io.text_stream import count_line_ends, normalize_text, text_chunks
from chesslang.parser.reader import FOREIGN_BYTES, StreamOffset
from chesslang.parser.splitter import RawGame
from chesslang.pipeline.job import Job, Pass, Stats
from chesslang.registry.dialect import Dialect
from chesslang.visitors.visitor import Output

PART_CHARACTERS = 1 << 20

_MOST_PARTS_UNCUT = 8
_FOLLOWING = 4_000  # More than a reader looks ahead to settle where a game starts.
_PATIENCE_SECONDS = 2
_LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True)
class Workers:
    """`start` is called only once an input has proved long enough to need it."""

    start: Callable[[], Executor]
    count: int = os.cpu_count() or 1
    after_parts: int = 0
    """How many parts are done here first, which also fills the memos that forked workers share."""
    check: Callable[[], object] = lambda: None
    """Called during a long wait. It raises an exception if no worker is left."""


@dataclass(frozen=True)
class _Part:
    text: str
    line: int
    lines: int
    following: str
    """The start of the next part."""


@dataclass
class _Done:
    tally: Stats
    outputs: list[Output] = field(default_factory=list)
    warned_of_bytes: bool = False


def _work(job: Job, file: str, part: _Part, seen: tuple[int, int]) -> _Done | None:
    """None if no game starts where the part ends."""
    assert job.dialect is not None
    # Knowing how many problems came before spares explaining those that will not be shown.
    done = _Done(Stats(errors=seen[0], warnings=seen[1]))
    one_pass, seam = Pass(job, job.dialect, file, done.tally), (part.line + part.lines, 1)
    # The input does not end after this text, so the reader must not be told that it does.
    chunks = _then_failing([*text_chunks(part.text), part.following], [ChesslangError()])
    with suppress(ChesslangError):
        for scores in one_pass.scores(chunks, StreamOffset(part.line)):
            places = [score.buffer.line_and_column(score.begin) for score in scores]
            own = scores[: bisect_left(places, seam)]
            done.outputs += one_pass.outputs(own)
            codes = [problem.code for score in own for _, problem in score.problems]
            done.warned_of_bytes |= FOREIGN_BYTES in codes
            if len(own) < len(scores):
                done.tally.errors -= seen[0]
                done.tally.warnings -= seen[1]
                return done if places[len(own)] == seam and _is_seam(scores[len(own)]) else None
    return None


def _is_seam(score: RawGame) -> bool:
    """Whether a game is read the same by a reader that has seen nothing before it."""
    return score.number > 0 and not score.lacks_result_above()


@contextmanager
def _reporting_lost_workers(file: str) -> Iterator[None]:
    try:
        yield
    except ChesslangError:
        raise
    except Exception as error:  # Each kind of executor has its own for a lost worker.
        reason = f"{type(error).__name__}: {error}"
        raise ChesslangError(
            f"a worker failed on {file}, so the output is incomplete ({reason})"
        ) from error


class ParallelRunner:
    """One file's parts, in flight and merged."""

    def __init__(self, job: Job, own_pass: Pass, tally: Stats, workers: Workers) -> None:
        self._product = own_pass.product
        self._dialect, self._file = self._product.context.dialect, self._product.context.file
        self._job = replace(job, dialect=self._dialect)
        self._tally = tally
        self._workers = workers
        self._pending: deque[tuple[_Part, Future[_Done | None]]] = deque()
        self._holds = True

    def outputs(
        self, chunks: Iterator[str], resumption: StreamOffset
    ) -> Generator[list[Output], None, Iterator[str]]:
        """Returns what it has taken from `chunks` but leaves to one process, from `resumption`.

        That is the last part, or all from a seam that does not hold or has no place to cut it.
        """
        text, line, parts, wanted = "", 1, 0, PART_CHARACTERS
        failure: list[ChesslangError] = []
        try:
            for chunk in _until_failure(chunks, failure):
                text += chunk
                if len(text) >= wanted:
                    cut, wanted = game_start(self._dialect, text), 2 * len(text)
                    if cut:
                        part = _Part(text[:cut], line, count_line_ends(text[:cut]), text[cut:])
                        self._submit(part, parts >= getattr(self._workers, "local_tasks", 0))
                        text, line, parts = part.following, line + part.lines, parts + 1
                        wanted = PART_CHARACTERS
                        yield from self._collect(2 * self._workers.count, resumption)
                if not self._holds or len(text) > _MOST_PARTS_UNCUT * PART_CHARACTERS:
                    break
            yield from self._collect(0, resumption)
        finally:
            for _, future in self._pending:
                future.cancel()
        return _then_failing([*(part.text for part, _ in self._pending), text], failure)

    def _submit(self, part: _Part, remote: bool) -> None:
        # One of a part's warnings may turn out to be a repeat, so it has room for one more.
        task = (self._job, self._file, part, (self._tally.errors, self._tally.warnings - 1))
        if remote:
            self._job.registry.user_dialects()  # They travel along, for the hints that name them.
            executor = self._workers.start()
            with _reporting_lost_workers(self._file):
                future = executor.submit(_work, *task)
        else:
            future = Future()
            future.set_result(_work(*task))
        self._pending.append((part, future))

    def _collect(self, leave: int, resumption: StreamOffset) -> Iterator[list[Output]]:
        while self._holds and self._pending:
            part, future = self._pending[0]
            if len(self._pending) <= leave and not future.done():
                break
            with _reporting_lost_workers(self._file):
                while wait([future], _PATIENCE_SECONDS).not_done:
                    self._workers.check()
                done = future.result()
            self._holds = done is not None
            if done is not None:
                self._pending.popleft()
                yield self._merged(done, resumption)
                resumption.line = part.line + part.lines

    def _merged(self, done: _Done, resumption: StreamOffset) -> list[Output]:
        tally, before, games = self._tally, replace(self._tally), resumption.games
        # Every part warns of undecodable bytes; the file does so once.
        repeats = resumption.warned_of_bytes and done.warned_of_bytes
        resumption.warned_of_bytes |= done.warned_of_bytes
        resumption.games += done.tally.games
        tally.games += done.tally.games
        tally.moves += done.tally.moves
        tally.errors += done.tally.errors
        tally.warnings += done.tally.warnings - repeats
        tally.left_out |= done.tally.left_out
        tally.tag_names |= done.tally.tag_names
        outputs: list[Output] = []
        for output in done.outputs:
            if not isinstance(output, Diagnostic):
                outputs.append(self._product.renumber(output, games))
            elif not (repeats and output.code == FOREIGN_BYTES) and before.count(
                output.severity == "error", self._job.max_errors
            ):
                outputs.append(replace(output, game=output.game and output.game + games))
        return outputs


def _until_failure(chunks: Iterator[str], failure: list[ChesslangError]) -> Iterator[str]:
    """What can be read of a damaged file is still done, as one process would do it."""
    try:
        while (chunk := next(chunks, None)) is not None:
            yield chunk
    except ChesslangError as error:
        failure.append(error)


def _then_failing(texts: list[str], failure: list[ChesslangError]) -> Iterator[str]:
    yield from texts
    if failure:
        raise failure[0]


def game_start(dialect: Dialect, text: str) -> int:
    """The offset of a late line that seems to start a game, with another game after it, or 0."""
    size, stop = 4 * _FOLLOWING, len(text) - _FOLLOWING
    while size < 4 * stop:
        ends = [found.end() for found in _LINE_END.finditer(text, max(stop - size, 0), stop)]
        if len(ends) > 2:
            scores = dialect.reader.read_text(normalize_text(text[ends[0] : ends[-2]]))
            starts = [
                score.buffer.line_and_column(score.begin) for score in scores if _is_seam(score)
            ]
            # The first two may be misread, for want of what came before them.
            for line, column in reversed(starts[2:-1]):
                if column == 1:
                    return ends[line - 1]
        size *= 4
    return 0

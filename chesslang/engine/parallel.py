"""Spreading a long input over an executor, with the output of one process."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain

from chesslang import ir, model
from chesslang.diagnostics import ChesslangError, Diagnostic
from chesslang.engine.job import Job, Output, Pass, Tally
from chesslang.engine.notation import Notation
from chesslang.reading.reader import FOREIGN_BYTES

PART_CHARACTERS = 1 << 18
_LONGEST_PART = 8 * PART_CHARACTERS


@dataclass(frozen=True)
class Workers:
    """`start` is called only once an input has proved long enough to need it."""

    start: Callable[[], Executor]
    count: int = os.cpu_count() or 1
    after_parts: int = 0
    """How many parts are done here first, which also fills the memos that forked workers share."""


@dataclass(frozen=True)
class _Part:
    outputs: list[Output]
    tally: Tally
    games: int
    stopped: bool
    warned_of_bytes: bool


def _work(job: Job, file: str, text: str, first_line: int, seen: tuple[int, int]) -> _Part:
    assert job.dialect is not None
    tally = Tally(errors=seen[0], warnings=seen[1])
    one_pass = Pass(job, job.library.notation(job.dialect), file, tally)
    outputs = [output for outputs in one_pass.outputs([text], first_line) for output in outputs]
    tally.errors, tally.warnings = tally.errors - seen[0], tally.warnings - seen[1]
    games, stopped = one_pass.interpreter.games, one_pass.interpreter.stopped
    return _Part(outputs, tally, games, stopped, one_pass.warned_of_bytes)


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


class Spread:
    """One file's parts, in flight and merged."""

    def __init__(
        self, job: Job, notation: Notation, file: str, tally: Tally, workers: Workers
    ) -> None:
        self._job = job
        self._notation = notation
        self._file = file
        self._tally = tally
        self._workers = workers
        self._pending: deque[Future[_Part]] = deque()
        self._games = 0
        self._warned_of_bytes = False
        self._stopped = False

    def outputs(self, chunks: Iterator[str]) -> Iterator[list[Output]]:
        text, line, parts = "", 1, 0
        try:
            for chunk in chunks:
                text += chunk
                cut = game_start(self._notation, text) if len(text) >= PART_CHARACTERS else 0
                if cut:
                    yield from self._submit(text[:cut], line, parts >= self._workers.after_parts)
                    text, line, parts = text[cut:], line + text.count("\n", 0, cut), parts + 1
                if self._stopped or len(text) > _LONGEST_PART:
                    break
            yield from self._collect(0)
        finally:
            for future in self._pending:
                future.cancel()
        if not self._stopped:
            # What is left is short or has no place to cut it, so it is streamed here.
            rest = Pass(self._job, self._notation, self._file, self._tally)
            rest.interpreter.games, rest.warned_of_bytes = self._games, self._warned_of_bytes
            yield from rest.outputs(chain([text], chunks), line)

    def _submit(self, text: str, line: int, remote: bool) -> Iterator[list[Output]]:
        # One of a part's warnings may turn out to be a repeat, so it has room for one more.
        seen = (self._tally.errors, self._tally.warnings - 1)
        task = (self._job, self._file, text, line, seen)
        if remote:
            executor = self._workers.start()
            with _reporting_lost_workers(self._file):
                self._pending.append(executor.submit(_work, *task))
            yield from self._collect(2 * self._workers.count)
        else:
            yield self._merged(_work(*task))

    def _collect(self, leave: int) -> Iterator[list[Output]]:
        while len(self._pending) > leave and not self._stopped:
            with _reporting_lost_workers(self._file):
                part = self._pending.popleft().result()
            yield self._merged(part)

    def _merged(self, part: _Part) -> list[Output]:
        tally, before = self._tally, replace(self._tally)
        tally.games += part.tally.games
        tally.moves += part.tally.moves
        tally.errors += part.tally.errors
        # Every part warns of undecodable bytes; the file does so once.
        repeats = part.warned_of_bytes and self._warned_of_bytes
        self._warned_of_bytes |= part.warned_of_bytes
        tally.warnings += part.tally.warnings - repeats
        tally.left_out |= part.tally.left_out
        outputs: list[Output] = []
        for output in part.outputs:
            if isinstance(output, Diagnostic):
                if repeats and output.code == FOREIGN_BYTES:
                    continue
                if before.count(output.severity == "error", self._job.max_errors):
                    outputs.append(replace(output, game=output.game and output.game + self._games))
            elif isinstance(output, model.Game):
                outputs.append(replace(output, number=output.number + self._games))
            else:
                outputs.append(output)
        self._games += part.games
        self._stopped = part.stopped
        return outputs


def game_start(notation: Notation, text: str) -> int:
    """The start of a late line that begins a game whatever came before it, or 0."""
    scanner = notation.reader.scanner
    floor = max(len(text) - PART_CHARACTERS // 2, 0)
    end = text.rfind("\n") + 1
    tags_start = 0
    while end > floor:
        start = text.rfind("\n", 0, end - 1) + 1
        if text[start:end].strip():
            first = scanner.first(text, start, end)
            if tags_start:
                items = scanner.cut(text, start, end).instructions
                if items and isinstance(items[-1], ir.Result):
                    return tags_start
            tags_start = start if isinstance(first, ir.Tag) and first.notice is None else 0
            counts_game = isinstance(first, ir.Count) and "set_up" not in notation.dialect.words
            if counts_game or isinstance(first, ir.SetUp):
                return start
        end = start
    return 0

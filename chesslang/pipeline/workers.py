"""Runs tasks on an executor, and merges their results in the order of the input."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Generic, TypeVar

from chesslang.codes import Code
from chesslang.diagnostics import ChesslangError, Diagnostic
from chesslang.parser.reader import StreamOffset
from chesslang.pipeline.options import ReadOptions
from chesslang.pipeline.stats import Stats, WorkerError
from chesslang.visitors.visitor import Output, Visitor

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")

_PATIENCE_SECONDS = 2


@dataclass
class Workers:
    """The processes or the cluster that a pipeline may use."""

    start: Callable[[], "Executor"]
    """Called only once the input has proved long enough to need workers."""
    count: int = os.cpu_count() or 1
    local_tasks: int = 0
    """How many more tasks are done in this process, which fills the caches that forks inherit."""
    check: Callable[[], object] = lambda: None
    """Called during a long wait. It raises an exception if no worker is left."""


@dataclass
class TaskResult:
    """What a worker made of a piece of the input. Its games are numbered from 1."""

    stats: Stats
    outputs: list[Output] = field(default_factory=list)
    warned_of_bytes: bool = False


@contextmanager
def counting_from(before: Stats) -> Iterator[TaskResult]:
    """Give a worker a result to fill, whose counts of problems start at those of `before`.

    So the worker does not explain problems that will not be shown. The counts are taken off again
    at the end. One of its warnings may turn out to be a repeat, so it has room for one more.
    """
    errors, warnings = before.errors, before.warnings - 1
    result = TaskResult(Stats(errors=errors, warnings=warnings))
    try:
        yield result
    finally:
        result.stats.errors -= errors
        result.stats.warnings -= warnings


def problem_counts(stats: Stats) -> Stats:
    """Return just what `counting_from` needs, as a copy that can be sent to a worker."""
    return Stats(errors=stats.errors, warnings=stats.warnings)


def merge_result(
    result: TaskResult, visitor: Visitor | None, stats: Stats, offset: StreamOffset, limit: int
) -> list[Output]:
    """Add a result to `stats` and `offset`, and return its outputs as one process makes them."""
    before, games = problem_counts(stats), offset.games
    # Every part warns of undecodable bytes, but a file does so only once.
    is_repeat = offset.warned_of_bytes and result.warned_of_bytes
    offset.warned_of_bytes |= result.warned_of_bytes
    offset.games += result.stats.games
    stats.add(result.stats)
    stats.warnings -= is_repeat
    outputs: list[Output] = []
    for output in result.outputs:
        if not isinstance(output, Diagnostic):
            outputs.append(visitor.renumber(output, games) if visitor else output)
        elif is_repeat and output.code == Code.FOREIGN_BYTES:
            continue
        elif before.count(output.severity == "error", limit):
            outputs.append(replace(output, game=output.game and output.game + games))
    return outputs


class TaskQueue(Generic[_Task, _Result]):
    """The tasks that are under way, oldest first. Leaving the block cancels them."""

    def __init__(
        self, work: Callable[[_Task], _Result], workers: Workers, options: ReadOptions
    ) -> None:
        self._work = work
        self._workers = workers
        self._options = options
        self._pending: deque[tuple[_Task, Future[_Result]]] = deque()

    def __enter__(self) -> "TaskQueue[_Task, _Result]":
        return self

    def __exit__(self, *_: object) -> None:
        for _task, future in self._pending:
            future.cancel()

    @property
    def unfinished(self) -> list[_Task]:
        return [task for task, _ in self._pending]

    def submit(self, task: _Task) -> None:
        from concurrent.futures import Future  # Slow to import, and short inputs never get here.

        if self._workers.local_tasks:
            self._workers.local_tasks -= 1
            future: Future[_Result] = Future()
            future.set_result(self._work(task))
        else:
            self._options.registry.user_dialects()  # Loaded now, so that they travel along.
            executor = self._workers.start()
            with _reporting_lost_workers():
                future = executor.submit(self._work, task)
        self._pending.append((task, future))

    def results(self, wait_for_all: bool = False) -> Iterator[tuple[_Task, _Result]]:
        """Yield the results that are ready, and wait for more while too many tasks are pending."""
        most = 0 if wait_for_all else 2 * self._workers.count
        while self._pending and (len(self._pending) > most or self._pending[0][1].done()):
            from concurrent.futures import wait

            task, future = self._pending.popleft()
            with _reporting_lost_workers():
                while wait([future], _PATIENCE_SECONDS).not_done:
                    self._workers.check()
                result = future.result()
            yield task, result


def until_failure(pieces: Iterator[_Task], failure: list[ChesslangError]) -> Iterator[_Task]:
    """Keep back a failure, so that the start of a damaged file is done as one process does it."""
    try:
        while (piece := next(pieces, None)) is not None:
            yield piece
    except ChesslangError as error:
        failure.append(error)


@contextmanager
def _reporting_lost_workers() -> Iterator[None]:
    try:
        yield
    except ChesslangError:
        raise
    except Exception as error:  # Each kind of executor has its own exception for a lost worker.
        reason = f"{type(error).__name__}: {error}"
        raise WorkerError(f"a worker failed, so the output is incomplete ({reason})") from error

"""A progress bar on a terminal's stderr, for work that takes a while."""

import os
import sys
import time
from typing import TYPE_CHECKING

from chesslang.diagnostics import count_of, printable
from chesslang.pipeline.pipeline import Pipeline
from chesslang.sources.inputs import STDIN_NAME, Inputs

if TYPE_CHECKING:
    from rich.progress import Progress

_DELAY_SECONDS = 0.7
_REFRESH_SECONDS = 0.1


class ProgressBar:
    """Shows how many games a pipeline has read, and how far it is through its inputs."""

    def __init__(self, is_wanted: bool, pipeline: Pipeline, inputs: Inputs) -> None:
        self._is_wanted = is_wanted and sys.stderr.isatty()
        self._pipeline = pipeline
        self._inputs = inputs
        self._due = time.monotonic() + _DELAY_SECONDS
        self._bar: Progress | None = None
        self._reported: tuple[int, int] | None = None
        pipeline.on_progress = self._on_progress

    def update(self) -> None:
        """Draw the bar, unless the work has only just begun or the bar has only just been drawn."""
        if not self._is_wanted or time.monotonic() < self._due:
            return
        file = self._pipeline.file
        if file == STDIN_NAME and sys.stdin.isatty():
            return
        self._due = time.monotonic() + _REFRESH_SECONDS
        done, total = self._reported or (self._inputs.bytes_read(), self._inputs.total_bytes)
        if self._bar is None:
            if done == total:
                return
            self._bar = _start_bar()
        games = count_of(self._pipeline.stats.games, "game")
        self._bar.update(
            self._bar.task_ids[0],
            description=f"{printable(os.path.basename(file))}: {games}",
            total=total,
            completed=done,
            refresh=True,
        )

    def clear(self) -> None:
        """Take the bar off the screen until the next update."""
        if self._bar is not None:
            self._bar.stop()
            self._bar = None

    close = clear

    def _on_progress(self, done: int, total: int) -> None:
        self._reported = (done, total)
        self.update()


def _start_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("", total=None)
    bar.start()
    return bar

"""A progress bar on a terminal's stderr, for work that takes a while."""

import os
import sys
import time
from io import BufferedIOBase
from typing import TYPE_CHECKING

from chesslang.diagnostics import count_of, printable

if TYPE_CHECKING:
    from rich.progress import Progress

_DELAY_SECONDS = 0.7
_REFRESH_SECONDS = 0.1


class ProgressBar:
    def __init__(self, wanted: bool) -> None:
        self._wanted = wanted and sys.stderr.isatty()
        self._due = time.monotonic() + _DELAY_SECONDS
        self._bar: Progress | None = None

    def update(self, name: str, stream: BufferedIOBase, games: int) -> None:
        if not self._wanted or stream.isatty() or time.monotonic() < self._due:
            return
        self._due = time.monotonic() + _REFRESH_SECONDS
        size = os.fstat(stream.fileno()).st_size if stream.seekable() else 0
        if self._bar is None:
            if size and stream.tell() == size:
                return
            self._bar = _started_bar()
        self._bar.update(
            self._bar.task_ids[0],
            description=f"{printable(os.path.basename(name))}: {count_of(games, 'game')}",
            total=size or None,
            completed=stream.tell() if size else 0,
            refresh=True,
        )

    def clear(self) -> None:
        if self._bar is not None:
            self._bar.stop()
            self._bar = None


def _started_bar() -> "Progress":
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

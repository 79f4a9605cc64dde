"""Starts the processes, or connects to the cluster, behind --jobs and --scheduler."""

import os
import signal
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache
from typing import TYPE_CHECKING, Any

from chesslang.diagnostics import ChesslangError
from chesslang.pipeline.workers import Workers

if TYPE_CHECKING:
    from concurrent.futures import Executor

_CONNECT_SECONDS = 10
_MOST_ON_WINDOWS = 61


def _start_worker() -> None:
    from threading import Thread

    # Ctrl-C reaches every process; only the main one is to act on it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """End this worker if the main process is killed before it can shut the workers down."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def local_workers(jobs: int | None, cleanup: ExitStack) -> Workers | None:
    """Return processes that start on first use, or None if one process is to do all the work."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    count = min(jobs or cores or 1, _MOST_ON_WINDOWS if sys.platform == "win32" else 256)

    @cache
    def start() -> "Executor":
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        # Forked workers inherit our warm caches. Since Python 3.14, forking must be asked for.
        context = get_context("fork" if sys.platform == "linux" else None)
        pool = ProcessPoolExecutor(count, context, _start_worker)
        cleanup.callback(pool.shutdown, cancel_futures=True)
        return pool

    return Workers(start, count, local_tasks=1) if count > 1 else None


def cluster_workers(address: str, cleanup: ExitStack) -> Workers:
    """Return the workers of the Dask cluster whose scheduler is at `address`."""
    try:
        from distributed import Client
    except ImportError:
        raise ChesslangError(
            '--scheduler needs the `cluster` extra: pip install ".[cluster]" in the chesslang '
            "checkout, or pip install distributed"
        ) from None
    try:
        connect: Callable[..., Any] = Client
        client = connect(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        cleanup.enter_context(client)
        client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise ChesslangError(f"cannot use the Dask scheduler at {address}: {error}") from None
    executor: Executor = client.get_executor(pure=False)

    def check() -> None:
        client.wait_for_workers(1, timeout=_CONNECT_SECONDS)

    return Workers(lambda: executor, sum(client.nthreads().values()), check=check)

"""The processes or the cluster behind --jobs and --scheduler."""

import os
import signal
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import ExitStack
from functools import cache
from typing import Any

from chesslang.diagnostics import ChesslangError
from chesslang.engine.parallel import Workers

_CONNECT_SECONDS = 10


def local_workers(jobs: int | None, cleanup: ExitStack) -> Workers | None:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    count = jobs or cores or 1

    @cache
    def start() -> Executor:
        from concurrent.futures import ProcessPoolExecutor

        # Ctrl-C reaches every process; only this one is to act on it.
        pool = ProcessPoolExecutor(
            count, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)
        )
        cleanup.callback(pool.shutdown, cancel_futures=True)
        return pool

    return Workers(start, count, after_parts=1) if count > 1 else None


def cluster_workers(address: str, cleanup: ExitStack) -> Workers:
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
    return Workers(lambda: executor, sum(client.nthreads().values()))

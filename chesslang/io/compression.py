"""Compressed files, known by their suffix."""

import os
import sys
from collections.abc import Callable
from contextlib import nullcontext
from importlib import import_module
from typing import Any, BinaryIO

_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
# Each suffix's module, and the module and name of the error that it raises for bad data.
_FORMATS = {
    ".gz": ("gzip", "zlib", "error"),
    ".bz2": ("bz2", "builtins", "OSError"),
    ".zst": (_ZSTD, _ZSTD, "ZstdError"),
}


def _format(path: str) -> tuple[str, str, str] | None:
    return _FORMATS.get(os.path.splitext(path)[1].lower())


def is_compressed(path: str) -> bool:
    return _format(path) is not None


def opener(path: str) -> Callable[[Any, str], Any]:
    """A function that wraps the open file at `path`, given "rb" or "wb"."""
    found = _format(path)
    if found is None:
        return lambda stream, _: nullcontext(stream)
    return _open_bz2 if found[0] == "bz2" else import_module(found[0]).open


def _open_bz2(stream: BinaryIO, mode: str) -> Any:
    import bz2

    file: Any = bz2.open(stream, mode)  # noqa: SIM115
    if mode == "rb":
        # It would take a damaged later stream for junk after the end, and stop without a word.
        file._buffer.raw._trailing_error = ()
    return file


def read_errors(path: str) -> tuple[type[Exception], ...]:
    found = _format(path)
    return (OSError, EOFError, *([getattr(import_module(found[1]), found[2])] if found else []))

"""Reads the rows of a Parquet file as records, with the `tables` extra."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from typing import Any, TypeVar

from chesslang.diagnostics import ChesslangError
from chesslang.sources.field_names import moves_fields
from chesslang.sources.file_kinds import unsupported_file
from chesslang.sources.records import Entry, Record, RecordFile, RecordFormat, no_moves_error
from chesslang.sources.source import Source

_Result = TypeVar("_Result")

_BATCH_ROWS = 1_024
_STDERR = 2
_stderr_lock = threading.Lock()


def read_parquet(source: Source, moves_column: str | None) -> RecordFile:
    try:
        from arro3.io import read_parquet as open_batches
    except ImportError:
        raise ChesslangError(
            f"cannot read {source.name}: Parquet needs the `tables` extra: "
            'pip install ".[tables]" in the chesslang checkout, or pip install arro3-core arro3-io'
        ) from None
    file = source.seekable_file()
    reader = _call_arrow(source.name, lambda: open_batches(file, batch_size=_BATCH_ROWS))
    names = reader.schema.names
    if not moves_fields(tuple(names), moves_column) and "." not in (moves_column or ""):
        raise no_moves_error(source.name, "column", names, moves_column)
    return RecordFile(RecordFormat(), _rows(source.name, iter(reader), names))


def _rows(file: str, batches: Iterator[Any], names: list[str]) -> Iterator[Entry]:
    def read_columns() -> list[list[Any]]:
        batch = next(batches, None)
        return [] if batch is None else [_values(column) for column in batch.columns]

    number = 0
    while columns := _call_arrow(file, read_columns):
        for values in zip(*columns, strict=True):
            number += 1
            yield Record(dict(zip(names, values, strict=True)), "", number, 1)


def _values(column: Any) -> list[Any]:
    values: list[Any] = column.to_pylist()
    if bytes in map(type, values):  # Some programs store their text as binary.
        return [value and value.decode("utf-8", "surrogateescape") for value in values]
    return values


def _call_arrow(file: str, action: Callable[[], _Result]) -> _Result:
    """Call the Arrow library, and turn any failure into one error.

    On a damaged file the library panics: it writes a Rust message to the process's stderr, and
    raises an exception that is no `Exception`. So stderr leads nowhere for the length of the call.
    """
    with _stderr_lock, ExitStack() as cleanup:
        with suppress(OSError), open(os.devnull, "wb") as nowhere:
            saved = os.dup(_STDERR)
            cleanup.callback(os.close, saved)
            cleanup.callback(os.dup2, saved, _STDERR)
            os.dup2(nowhere.fileno(), _STDERR)
        try:
            return action()
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException:
            kind = (
                "a Parquet file that is cut off or damaged, or that uses a feature we cannot read"
            )
            raise unsupported_file(file, kind, "") from None

"""Tables as Arrow streams and as Parquet files. Both need the `tables` extra."""

import io
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from typing import Any, BinaryIO

from chesslang.diagnostics import ChesslangError
from chesslang.tables.columns import GAME_NUMBER, Column
from chesslang.tables.formats import Rows

_BATCH_ROWS = 16_384
_ROW_GROUP_ROWS = 131_072


def _import_arro3(part: str) -> Any:
    try:
        return import_module(f"arro3.{part}")
    except ImportError:
        raise ChesslangError(
            'Arrow and Parquet need the `tables` extra: pip install ".[tables]" in the chesslang '
            "checkout, or pip install arro3-core arro3-io"
        ) from None


class ArrowStream:
    """A table that is made while it is read. `read_rows` is called once for each reader."""

    def __init__(self, columns: list[Column], read_rows: Callable[[], Iterable[Rows]]) -> None:
        self._arrow = arrow = _import_arro3("core")
        types = {int: arrow.DataType.int64, float: arrow.DataType.float64}
        self._columns = columns
        self._fields = [
            arrow.Field(column.name, types.get(column.type, arrow.DataType.string)())
            for column in columns
        ]
        self._schema = arrow.Schema(self._fields)
        self._read_rows = read_rows

    def __arrow_c_schema__(self) -> object:
        return self._schema.__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        batches = self._batches(self._read_rows())
        reader = self._arrow.RecordBatchReader.from_batches(self._schema, batches)
        return reader.__arrow_c_stream__(requested_schema)

    def _batches(self, games: Iterable[Rows]) -> Iterator[Any]:
        is_number = [column == GAME_NUMBER for column in self._columns]
        held: list[list[Any]] = [[] for _ in self._fields]
        for rows in games:
            for values, new, takes_number in zip(held, rows.body, is_number, strict=True):
                values += [rows.game] * len(new) if takes_number else new
            if len(held[0]) >= _BATCH_ROWS:
                yield self._batch(held)
                held = [[] for _ in self._fields]
        if held[0]:
            yield self._batch(held)

    def _batch(self, columns: list[list[Any]]) -> Any:
        pairs = zip(columns, self._fields, strict=True)
        arrays = [self._arrow.Array(values, field.type) for values, field in pairs]
        return self._arrow.RecordBatch(arrays, schema=self._schema)


class _FailureTrap(io.RawIOBase):
    """Stands between arro3 and Python code that may raise, and keeps the first exception.

    An exception that reaches arro3 loses its type, or makes it panic and print a Rust backtrace.
    So arro3 is told that every write succeeded, and that the rows end at the first failure.
    """

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.failure: BaseException | None = None

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        try:
            if self.failure is None:
                self._file.write(data)
        except BaseException as failure:
            self.failure = failure
        return len(data)

    def until_failure(self, games: Iterable[Rows]) -> Iterator[Rows]:
        try:
            for rows in games:
                if self.failure is not None:
                    return
                yield rows
        except BaseException as failure:
            self.failure = self.failure or failure


def write_parquet(columns: list[Column], games: Iterable[Rows], file: BinaryIO) -> None:
    """Write the rows as they arrive. A failure of the file or of the input is raised as it was."""
    trap = _FailureTrap(file)
    stream = ArrowStream(columns, lambda: trap.until_failure(games))
    write = _import_arro3("io").write_parquet
    try:
        write(stream, trap, compression="zstd(3)", max_row_group_size=_ROW_GROUP_ROWS)
    except Exception as error:  # arro3 has no class of its own for its errors.
        raise trap.failure or OSError(str(error)) from None
    if trap.failure is not None:
        raise trap.failure

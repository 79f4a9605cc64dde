"""Tables as Arrow streams and Parquet files, with the `tables` extra."""

from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from typing import Any, BinaryIO

from chesslang.diagnostics import ChesslangError
from chesslang.tables.formats import Column, Rows

_BATCH_ROWS = 16_384
_GROUP_ROWS = 131_072


def _arro3(part: str) -> Any:
    try:
        return import_module(f"arro3.{part}")
    except ImportError:
        raise ChesslangError(
            'Arrow and Parquet need the `tables` extra: pip install ".[tables]" in the chesslang '
            "checkout, or pip install arro3-core arro3-io"
        ) from None


class ArrowStream:
    """A table that is made while it is read, and afresh for each reader."""

    def __init__(self, columns: list[Column], rows: Callable[[], Iterable[Rows]]) -> None:
        self._arrow = arrow = _arro3("core")
        kinds = {
            int: arrow.DataType.int64,
            float: arrow.DataType.float64,
            str: arrow.DataType.string,
        }
        self._fields = [
            arrow.Field(c.name, kinds[c.kind]()) for c in [Column("game", int), *columns]
        ]
        self._schema = arrow.Schema(self._fields)
        self._rows = rows

    def __arrow_c_schema__(self) -> object:
        return self._schema.__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        reader = self._arrow.RecordBatchReader.from_batches(self._schema, self._batches())
        return reader.__arrow_c_stream__(requested_schema)

    def _batches(self) -> Iterator[Any]:
        held: list[list[Any]] = [[] for _ in self._fields]
        for rows in self._rows():
            for column, values in zip(
                held, [[rows.game] * len(rows.body[0]), *rows.body], strict=True
            ):
                column += values
            if len(held[0]) >= _BATCH_ROWS:
                yield self._batch(held)
                held = [[] for _ in self._fields]
        if held[0]:
            yield self._batch(held)

    def _batch(self, columns: list[list[Any]]) -> Any:
        pairs = zip(columns, self._fields, strict=True)
        arrays = [self._arrow.Array(values, field.type) for values, field in pairs]
        return self._arrow.RecordBatch(arrays, schema=self._schema)


def write_parquet(columns: list[Column], rows: Iterable[Rows], file: BinaryIO) -> None:
    failures: list[BaseException] = []

    def until_failure() -> Iterator[Rows]:
        """An exception would lose its type on the way through Arrow."""
        try:
            yield from rows
        except BaseException as failure:
            failures.append(failure)

    stream, write = ArrowStream(columns, until_failure), _arro3("io").write_parquet
    try:
        write(stream, file, compression="zstd(3)", max_row_group_size=_GROUP_ROWS)
    except Exception as error:  # arro3 has no class of its own for a failed write.
        raise OSError(str(error)) from None
    if failures:
        raise failures[0]

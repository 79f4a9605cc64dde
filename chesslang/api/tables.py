"""Games as a table for DuckDB, Polars or pandas."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Literal, Protocol

from chesslang.api.sources import Folders, Listener, Source, job_of, only, outputs, registry_of
from chesslang.diagnostics import ChesslangError
from chesslang.model.values import DialectName
from chesslang.pipeline.job import Stats

if TYPE_CHECKING:
    from concurrent.futures import Executor


class ArrowExportable(Protocol):
    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...


def table(
    source: Source,
    dialect: DialectName | None = None,
    *,
    per: Literal["game", "move"] = "game",
    tags: Sequence[str] | None = None,
    where: str | None = None,
    rules: bool = True,
    partial: bool = False,
    encoding: str = "utf-8",
    grammar_dirs: Folders = (),
    executor: "Executor | None" = None,
    on_diagnostic: Listener | None = None,
) -> ArrowExportable:
    """An Arrow stream, which reads the source while it is consumed. Errors are as in `run`."""
    from chesslang.tables.arrow import ArrowStream
    from chesslang.tables.formats import Rows, TableFormat
    from chesslang.tables.table import Table, columns_of, tag_names

    if per not in ("game", "move"):
        raise ChesslangError('`per` is "game" or "move"')
    names = tag_names(per, tags.split(",") if isinstance(tags, str) else tags)
    columns = columns_of(per, names)
    product = functools.partial(Table, per=per, tags=names, encoding=TableFormat(columns))
    job = replace(
        job_of(registry_of(grammar_dirs), product, dialect, rules, where), partial=partial
    )

    def rows() -> Iterator[Rows]:
        return only(Rows, outputs(job, source, encoding, executor, Stats()), on_diagnostic, partial)

    return ArrowStream(columns, rows)

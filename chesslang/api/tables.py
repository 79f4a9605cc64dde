"""The library's `table`, which gives games to DuckDB, Polars or pandas as an Arrow stream."""

import functools
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import IO, TYPE_CHECKING, Any, Literal, Protocol

from chesslang.api.reading import (
    Folders,
    Listener,
    Sources,
    outputs_of_type,
    read,
    read_options,
    split_games,
)
from chesslang.diagnostics import ChesslangError
from chesslang.model.values import DialectName, Game
from chesslang.pipeline.options import ReadOptions
from chesslang.registry.dialect import DEFAULT_DIALECT, built_in_dialect
from chesslang.visitors.visitor import Output, Visitor, VisitorContext

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from chesslang.tables.columns import Per
    from chesslang.tables.formats import TableFormat


class ArrowExportable(Protocol):
    """An object that any library can read through Arrow's PyCapsule interface."""

    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...


def table(
    source: Sources | Game | Iterable[Game],
    dialect: DialectName | None = None,
    *,
    per: Literal["game", "move"] = "game",
    columns: Sequence[str] | None = None,
    tags: Sequence[str] | None = None,
    where: str | None = None,
    rules: bool = True,
    partial: bool = False,
    variant: str | None = None,
    moves_column: str | None = None,
    openings: str | os.PathLike[str] | None = None,
    encoding: str = "utf-8",
    grammar_dirs: Folders = (),
    executor: "Executor | None" = None,
    on_diagnostic: Listener | None = None,
) -> ArrowExportable:
    """Return a table of sources or of games, with a row for each game or for each move.

    The table is an Arrow stream, which reads its input anew for each query. If that cannot be
    done, as with a pipe or a generator of games, the second query raises an error. Errors in the
    games are handled as in `run`.
    """
    from chesslang.tables.arrow import ArrowStream
    from chesslang.tables.columns import choose_columns
    from chesslang.tables.formats import Rows, TableFormat
    from chesslang.tables.table import TableVisitor

    options = read_options(
        dialect,
        where=where,
        rules=rules,
        partial=partial,
        variant=variant,
        moves_column=moves_column,
        encoding=encoding,
        grammar_dirs=grammar_dirs,
    ).with_openings(openings)
    table_format = TableFormat(choose_columns(per, columns, tags, options.openings is not None))
    games, sources = split_games(source)
    is_generator = games is not None and isinstance(source, Iterator)
    rewinder = _Rewinder([given for given in sources if hasattr(given, "read")], is_generator)

    def read_rows() -> Iterator[Rows]:
        if games is None:
            visitor = functools.partial(TableVisitor, per=per, table_format=table_format)
            outputs = read(sources, options, visitor, executor=executor)
        else:
            again = games if is_generator else split_games(source)[0]
            outputs = _rows_of_games(again or (), options, per, table_format)
        return outputs_of_type(Rows, rewinder.guard(outputs), on_diagnostic, partial)

    return ArrowStream(table_format.columns, read_rows)


class _Rewinder:
    """Lets several queries read open files one after another, and refuses where that cannot be."""

    def __init__(self, files: list[Any], is_generator: bool) -> None:
        self._starts: list[tuple[IO[Any], int]] = []
        for file in files:
            with suppress(AttributeError, OSError, ValueError):
                self._starts += [(file, file.tell())] if file.seekable() else []
        self._can_rewind = len(self._starts) == len(files) and not is_generator
        self._reads = 0

    def guard(self, outputs: Iterator[Output]) -> Iterator[Output]:
        # An exception keeps its type only if it is raised before Arrow starts to read.
        self._refuse_if_used_up()
        return self._rewound(outputs)

    def _rewound(self, outputs: Iterator[Output]) -> Iterator[Output]:
        self._refuse_if_used_up()
        for file, start in self._starts:
            file.seek(start)
        self._reads = own_read = self._reads + 1
        for output in outputs:
            yield output
            if self._starts and self._reads != own_read:
                raise ChesslangError("two queries cannot read an open file at once; pass its Path")

    def _refuse_if_used_up(self) -> None:
        if self._reads and (not self._can_rewind or any(file.closed for file, _ in self._starts)):
            raise ChesslangError(
                "this table has been read, and its input cannot be read again; "
                "pass a Path or a list of games, or keep the result in a data frame"
            )


def _rows_of_games(
    games: Iterable[Game], options: ReadOptions, per: "Per", table_format: "TableFormat"
) -> Iterator[Output]:
    """Yield the rows of games that have been read already, and then the query's warnings."""
    from chesslang.model.replaying import build_tree
    from chesslang.query.query_filter import QueryFilter
    from chesslang.tables.table import TableVisitor

    dialect = options.dialect or built_in_dialect(DEFAULT_DIALECT)
    context = VisitorContext(options.registry, dialect, "")
    visitor = TableVisitor(context, per, table_format)
    query_filter = QueryFilter(context, options.query, Visitor) if options.query else None
    number = 0
    for number, game in enumerate(games, 1):
        if not isinstance(game, Game):
            raise ChesslangError(f"a list of games cannot also hold a {type(game).__name__}")
        tree = build_tree(game)
        if options.openings is not None:
            options.openings.set_tags(tree)
        if query_filter is None or query_filter.matches(tree):
            yield visitor.rows(tree, number, game.file, game.line)
    if options.query and number:
        yield from options.query.warnings(context.tag_names, context.counts)

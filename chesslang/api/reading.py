"""Runs the pipeline for the library's functions, and reports the problems that it finds."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeVar, cast

from chesslang.diagnostics import ChesslangError, Diagnostic, NotationError
from chesslang.model.values import DialectName, Game, resolve_dialect
from chesslang.pipeline.options import ReadOptions
from chesslang.pipeline.pipeline import GameFinder, Pipeline
from chesslang.pipeline.stats import Stats
from chesslang.registry.lookup import Registry
from chesslang.sources.file_kinds import GAME_SUFFIXES
from chesslang.sources.inputs import Input, Inputs
from chesslang.visitors.visitor import Output, VisitorFactory

if TYPE_CHECKING:
    from concurrent.futures import Executor

Source = Input
Sources = Source | Iterable[Source]
Folders = Iterable[str | os.PathLike[str]]
Listener = Callable[[Diagnostic], object]
_Wanted = TypeVar("_Wanted")

_LONGEST_PATH = 4_096


def make_registry(folders: Folders) -> Registry:
    return Registry(_as_list(folders))


def read_options(
    dialect: DialectName | None, *, grammar_dirs: Folders = (), **others: Any
) -> ReadOptions:
    """Make options as `ReadOptions.from_names` does, from any kind of dialect name."""
    options = ReadOptions.from_names(grammar_dirs=_as_list(grammar_dirs), **others)
    if dialect is None:
        return options
    return replace(options, dialect=resolve_dialect(dialect, options.registry))


def split_games(
    given: Sources | Game | Iterable[Game],
) -> tuple[Iterator[Game] | None, list[Source]]:
    """Return the games, if that is what a function was given, or else None and the sources.

    An empty list counts as games. Games are not read ahead, except for the first.
    """
    if isinstance(given, Game):
        return iter([given]), []
    if _is_single(given):
        return None, [cast(Source, given)]
    items: Iterator[Any] = iter(cast(Iterable[Any], given))
    for first in items:
        if isinstance(first, Game):
            return chain([first], items), []
        return None, [first, *items]
    return iter(()), []


def read(
    sources: Sources,
    options: ReadOptions,
    make_visitor: VisitorFactory,
    *,
    executor: "Executor | None" = None,
    finder: GameFinder | None = None,
    stats: Stats | None = None,
) -> Iterator[Output]:
    """Yield a visitor's outputs and the diagnostics. An unreadable input raises ChesslangError."""
    workers = None
    if executor is not None and finder is None:
        from chesslang.pipeline.workers import Workers

        workers = Workers(lambda: executor)
    given = _as_list(sources)
    inputs = Inputs(given, finder.suffixes if finder else GAME_SUFFIXES)
    pipeline = Pipeline(options, make_visitor, stats=stats, workers=workers, finder=finder)
    hint = _path_hint(given)
    for outputs in pipeline.run(inputs):
        outputs.reverse()
        while outputs:
            output = outputs.pop()  # So what the caller lets go of is freed at once.
            if isinstance(output, ChesslangError):
                raise output
            if hint and isinstance(output, Diagnostic):
                output = replace(output, help=hint, message=f"{output.message}; {hint}")
            yield output
    yield from pipeline.closing_warnings()


def outputs_of_type(
    kind: type[_Wanted], outputs: Iterable[Output], listener: Listener | None, partial: bool
) -> Iterator[_Wanted]:
    """Yield the outputs of one type, and `report` the diagnostics between them."""
    for output in outputs:
        if isinstance(output, kind):
            yield output
        elif isinstance(output, Diagnostic):
            report(output, listener, raises=not partial)


def report(diagnostic: Diagnostic, listener: Listener | None, raises: bool = True) -> None:
    """Pass a diagnostic to the listener or, without one, raise it if it is an error."""
    if listener is not None:
        listener(diagnostic)
    elif diagnostic.severity == "error" and raises:
        raise NotationError([diagnostic])


def _is_single(given: object) -> bool:
    is_one = isinstance(given, str | bytes | os.PathLike) or hasattr(given, "read")
    return is_one or not isinstance(given, Iterable)


def _as_list(given: Any) -> list[Any]:
    return [given] if _is_single(given) else list(given)


def _path_hint(sources: list[Source]) -> str:
    """Return advice for the common mistake of passing a file's name as a `str`."""
    for source in sources:
        if isinstance(source, str) and len(source) < _LONGEST_PATH and os.path.exists(source):
            return f"a str is the text itself; to read the file, pass Path({source!r})"
    return ""

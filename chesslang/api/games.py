"""Running, checking and writing games."""

import functools
import io
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import IO, TYPE_CHECKING, Any, cast

from chesslang.api.sources import (
    Folders,
    Listener,
    Source,
    job_of,
    only,
    outputs,
    registry_of,
    source_name,
    tell,
)
from chesslang.diagnostics import ChesslangError, Diagnostic, InexpressibleError, left_out_message
from chesslang.model.values import DialectName, Game, resolve_dialect
from chesslang.pipeline.job import Stats
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect
from chesslang.visitors.values import GameVisitor
from chesslang.visitors.visitor import Visitor

if TYPE_CHECKING:
    from concurrent.futures import Executor


def run(
    source: Source,
    dialect: DialectName | None = None,
    *,
    where: str | None = None,
    rules: bool = True,
    partial: bool = False,
    encoding: str = "utf-8",
    grammar_dirs: Folders = (),
    executor: "Executor | None" = None,
    on_diagnostic: Listener | None = None,
) -> Iterator[Game]:
    """Each game, as it is read.

    The first error raises NotationError, unless `on_diagnostic` is given: that receives every
    error and warning, and games with errors are passed over. With `partial`, nothing is raised
    and such games are kept up to their first error.
    """
    job = replace(
        job_of(registry_of(grammar_dirs), GameVisitor, dialect, rules, where), partial=partial
    )
    yield from only(Game, outputs(job, source, encoding, executor, Stats()), on_diagnostic, partial)


def check(
    source: Source,
    dialect: DialectName | None = None,
    *,
    strict: bool = False,
    rules: bool = True,
    max_errors: int = 0,
    encoding: str = "utf-8",
    grammar_dirs: Folders = (),
    executor: "Executor | None" = None,
) -> list[Diagnostic]:
    """Every error and warning or, if `max_errors` is not 0, that many of each."""
    job = job_of(registry_of(grammar_dirs), Visitor, dialect, rules)
    job = replace(job, strict=strict, max_errors=max_errors)
    found = outputs(job, source, encoding, executor, Stats())
    return [output for output in found if isinstance(output, Diagnostic)]


def convert(
    source: Source | Game | Iterable[Game],
    dialect: DialectName | None = None,
    *,
    to: DialectName,
    where: str | None = None,
    rules: bool = True,
    partial: bool = False,
    encoding: str = "utf-8",
    grammar_dirs: Folders = (),
    executor: "Executor | None" = None,
    on_diagnostic: Listener | None = None,
) -> str:
    """The games of a source, or the games given, in another dialect. Errors are as in `run`.

    What the target cannot hold is reported as one warning, `left-out`.
    """
    from chesslang.visitors.convert import ConvertVisitor

    registry, tally = registry_of(grammar_dirs), Stats()
    target = resolve_dialect(to, registry)
    if not isinstance(source, str | bytes | os.PathLike) and not hasattr(source, "read"):
        if where is not None:
            raise ChesslangError("`where` selects from a source; filter given games yourself")
        return "".join(target.exporter.with_header(_texts(source, target, on_diagnostic)))
    job = job_of(registry, functools.partial(ConvertVisitor, target=target), dialect, rules, where)
    found = outputs(replace(job, partial=partial), cast(Source, source), encoding, executor, tally)
    texts = list(only(str, found, on_diagnostic, partial))
    _tell_left_out(source_name(source), target, tally.left_out, on_diagnostic)
    return "".join(target.exporter.with_header(texts))


def write(
    games: Game | Iterable[Game],
    file: str | os.PathLike[str] | IO[str] | IO[bytes],
    to: DialectName = DEFAULT_DIALECT,
    *,
    grammar_dirs: Folders = (),
    on_diagnostic: Listener | None = None,
) -> None:
    """Write each game as it comes. A path is written whole or not at all."""
    from chesslang.io.output_file import atomic_write

    target = resolve_dialect(to, registry_of(grammar_dirs))
    texts = target.exporter.with_header(_texts(games, target, on_diagnostic))
    encoded = (text.encode("utf-8", "surrogateescape") for text in texts)
    if isinstance(file, str | os.PathLike):
        with atomic_write(os.fspath(file)) as opened:
            opened.writelines(encoded)
        return
    takes_text = isinstance(file, io.TextIOBase) or hasattr(file, "encoding")
    for piece in texts if takes_text else encoded:
        cast(Any, file).write(piece)


def _texts(
    games: Game | Iterable[Game], target: Dialect, listener: Listener | None
) -> Iterator[str]:
    from chesslang.model.replaying import build_tree

    left_out: set[str] = set()
    file = ""
    for game in [games] if isinstance(games, Game) else games:
        if not isinstance(game, Game):
            raise ChesslangError(f"only games can be written, not {type(game).__name__}")
        file = file or game.file
        try:
            yield target.exporter.format_game(build_tree(game), left_out)
        except InexpressibleError as error:
            place = (game.file, game.line, 1, game.line, 1)
            tell(
                Diagnostic(*place, "error", "inexpressible", str(error), game=game.number), listener
            )
    _tell_left_out(file, target, left_out, listener)


def _tell_left_out(file: str, target: Dialect, kinds: set[str], listener: Listener | None) -> None:
    if kinds:
        message = left_out_message(target.name, kinds)
        tell(Diagnostic(file, 1, 1, 1, 1, "warning", "left-out", message), listener)

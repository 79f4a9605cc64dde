"""The library's functions for running, checking, converting and writing games."""

import functools
import io
import os
from collections.abc import Iterable, Iterator
from typing import IO, TYPE_CHECKING

from chesslang.api.reading import (
    Folders,
    Listener,
    Sources,
    make_registry,
    outputs_of_type,
    read,
    read_options,
    report,
    split_games,
)
from chesslang.codes import Code
from chesslang.diagnostics import ChesslangError, Diagnostic, InexpressibleError, left_out_message
from chesslang.model.values import DialectName, Game, resolve_dialect
from chesslang.pipeline.stats import Stats
from chesslang.pipeline.writer import Destination, GameWriter
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect
from chesslang.sources.inputs import input_name
from chesslang.visitors.values import GameVisitor
from chesslang.visitors.visitor import CheckVisitor

if TYPE_CHECKING:
    from concurrent.futures import Executor


def run(
    source: Sources,
    dialect: DialectName | None = None,
    *,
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
) -> Iterator[Game]:
    """Yield each game of a source, or of a list of sources, as it is read.

    The first error raises NotationError, unless `on_diagnostic` is given: that receives every
    error and warning, and games with errors are skipped. With `partial`, nothing is raised and
    such games are kept up to their first error.
    """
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
    outputs = read(source, options, GameVisitor, executor=executor)
    yield from outputs_of_type(Game, outputs, on_diagnostic, partial)


def check(
    source: Sources,
    dialect: DialectName | None = None,
    *,
    strict: bool = False,
    rules: bool = True,
    max_errors: int = 0,
    variant: str | None = None,
    moves_column: str | None = None,
    encoding: str = "utf-8",
    grammar_dirs: Folders = (),
    executor: "Executor | None" = None,
) -> list[Diagnostic]:
    """Return every error and warning or, if `max_errors` is not 0, that many of each."""
    options = read_options(
        dialect,
        strict=strict,
        rules=rules,
        max_errors=max_errors,
        variant=variant,
        moves_column=moves_column,
        encoding=encoding,
        grammar_dirs=grammar_dirs,
    )
    outputs = read(source, options, CheckVisitor, executor=executor)
    return [output for output in outputs if isinstance(output, Diagnostic)]


def convert(
    source: Sources | Game | Iterable[Game],
    dialect: DialectName | None = None,
    *,
    to: DialectName,
    split_variations: bool = False,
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
) -> str:
    """Return the games of a source, or the games given, as text in another dialect.

    With `split_variations`, each line of a game becomes a game. Errors are handled as in `run`.
    What the target cannot hold is reported as one warning, `left-out`.
    """
    from chesslang.visitors.convert import ConvertVisitor

    text = io.StringIO()
    games, sources = split_games(source)
    if games is not None:
        for name, value in (("where", where), ("openings", openings)):
            if value is not None:
                raise ChesslangError(f"`{name}` applies to a source, not to games that are given")
        target = resolve_dialect(to, make_registry(grammar_dirs))
        _write_games(games, text, target, on_diagnostic, split_variations)
        return text.getvalue()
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
    target, stats = resolve_dialect(to, options.registry), Stats()
    visitor = functools.partial(ConvertVisitor, target=target, split_variations=split_variations)
    outputs = read(sources, options, visitor, executor=executor, stats=stats)
    with GameWriter(text, target) as writer:
        for game_text in outputs_of_type(str, outputs, on_diagnostic, partial):
            writer.write(game_text)
    _report_left_out(input_name(sources[0]), target, stats.left_out, on_diagnostic)
    return text.getvalue()


def write(
    games: Game | Iterable[Game],
    file: str | os.PathLike[str] | IO[str] | IO[bytes],
    to: DialectName = DEFAULT_DIALECT,
    *,
    grammar_dirs: Folders = (),
    on_diagnostic: Listener | None = None,
) -> None:
    """Write each game as it comes. A path is written whole or not at all."""
    target = resolve_dialect(to, make_registry(grammar_dirs))
    _write_games([games] if isinstance(games, Game) else games, file, target, on_diagnostic)


def _write_games(
    games: Iterable[Game],
    file: Destination,
    target: Dialect,
    listener: Listener | None,
    splits: bool = False,
) -> None:
    from chesslang.model.replaying import build_tree
    from chesslang.visitors.convert import split_variations

    first_file = ""
    with GameWriter(file, target) as writer:
        for game in games:
            if not isinstance(game, Game):
                raise ChesslangError(f"only games can be written, not {type(game).__name__}")
            first_file = first_file or game.file
            try:
                tree = build_tree(game)
                for line in split_variations(tree) if splits else [tree]:
                    writer.write_game(line)
            except InexpressibleError as error:
                span = (game.file, game.line, 1, game.line, 1)
                problem = Diagnostic(
                    *span, "error", Code.INEXPRESSIBLE, str(error), game=game.number
                )
                report(problem, listener)
        _report_left_out(first_file, target, writer.left_out, listener)


def _report_left_out(
    file: str, target: Dialect, kinds: set[str], listener: Listener | None
) -> None:
    if kinds:
        message = left_out_message(target.name, kinds)
        report(Diagnostic(file, 1, 1, 1, 1, "warning", Code.LEFT_OUT, message), listener)

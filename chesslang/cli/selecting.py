"""The commands that choose games and make tables of them: select and table."""

import functools
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated, Literal, cast

import typer

from chesslang.cli import options, terminal
from chesslang.cli.input_file import is_same_file
from chesslang.cli.old_driver import Driver
from chesslang.diagnostics import ChesslangError, count_of, quoted
from chesslang.pipeline.job import Job

if TYPE_CHECKING:
    from chesslang.query.selection import Deduplicator, Selected


def select(
    files: options.Files = None,
    where: options.Where = None,
    unique: Annotated[
        bool, typer.Option("--unique", help="Keep only the first of games with the same moves.")
    ] = False,
    count: Annotated[
        bool, typer.Option("--count", help="Print only how many games match.")
    ] = False,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Stop after N games.")
    ] = None,
    to: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Convert them to this dialect.",
            autocompletion=options.dialect_names,
        ),
    ] = None,
    split_by: Annotated[
        str | None,
        typer.Option(metavar="TAG", help="Write a file for each value, in the folder -o."),
    ] = None,
    output: options.OutputPath = None,
    dialect: options.DialectName = None,
    no_rules: options.NoRules = False,
    encoding: options.Encoding = "utf-8",
    grammar_dirs: options.GrammarDirs = None,
    max_errors: options.MaxErrors = options.MAX_ERRORS,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Print the games that match a query, as they are written."""
    from chesslang.query.selection import Deduplicator, Selection

    if split_by is not None and (count or output in (None, "-")):
        raise ChesslangError("--split-by needs a folder as -o, and does not go with --count")
    registry = options.registry(grammar_dirs)
    target = None if to is None else registry.dialect(to)
    product = functools.partial(Selection, target=target, unique=unique, split_by=split_by)
    job = Job(registry, product, rules=not no_rules, max_errors=max_errors)
    driver = Driver(job, dialect, files, encoding, jobs, scheduler, where=where)
    sifter = Deduplicator(unique, target.exporter.file_header if target else "")

    def sifted(runs: "Iterable[list[Selected]]") -> "Iterator[list[Selected]]":
        for run in runs:
            yield list(islice(filter(sifter.keeps, run), limit and limit - sifter.kept))
            if sifter.kept == limit:
                driver.stop_early()
                return

    def texts(runs: "Iterable[list[Selected]]") -> Iterable[str]:
        if count:
            return [f"{sum(map(len, sifted(runs)))}\n"]
        return ("".join(map(sifter.text, games)) for games in sifted(runs))

    if split_by is not None and output is not None:
        with closing(driver.outputs(True)) as runs:
            games = chain.from_iterable(sifted(cast("Iterable[list[Selected]]", runs)))
            _split(driver, games, output, split_by, sifter)
    else:
        driver.write(output, texts=texts)
    if unique:
        terminal.print_message("note", f"dropped {count_of(sifter.dropped, 'duplicate')}")
    if target is not None:
        terminal.note_left_out(target.name, driver.tally.left_out)
    raise typer.Exit(driver.status)


def _split(
    driver: Driver, games: "Iterable[Selected]", folder: str, tag: str, sifter: "Deduplicator"
) -> None:
    from chesslang.query.split_folder import split_into

    def is_input(path: str) -> bool:
        return any(is_same_file(path, one) for one in driver.files or ["-"])

    with split_into(folder, is_input) as parts:
        for game in games:
            parts.add(game.part, ".pgn" if game.has_tags else ".txt", sifter.text(game))
        driver.refuse_if_unfit(folder)
    _warn_of_missing(driver, [tag] if parts.names else [])
    terminal.print_message("note", f"wrote {count_of(len(parts.names), 'file')} to {folder}")


def _warn_of_missing(driver: Driver, tags: list[str]) -> None:
    from chesslang.query.tags import unseen

    for name, advice in unseen(tags, driver.tally.tag_names):
        terminal.print_message(
            "warning", "; ".join(filter(None, [f"no game has the tag {quoted(name)}", advice]))
        )


def table(
    files: options.Files = None,
    per: Annotated[Literal["game", "move"], typer.Option(help="What a row is for.")] = "game",
    tags: Annotated[
        str | None,
        typer.Option(metavar="NAMES", help="The tags to have columns, with commas between."),
    ] = None,
    where: options.Where = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="A .csv, .jsonl or .parquet file to write."
        ),
    ] = None,
    partial: options.Partial = False,
    dialect: options.DialectName = None,
    no_rules: options.NoRules = False,
    encoding: options.Encoding = "utf-8",
    grammar_dirs: options.GrammarDirs = None,
    max_errors: options.MaxErrors = options.MAX_ERRORS,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Write a row for each game or for each move, as CSV, JSON Lines or Parquet."""
    from chesslang.io.output_file import atomic_write
    from chesslang.tables.arrow import write_parquet
    from chesslang.tables.formats import Rows, TextEncoding, encoding_for
    from chesslang.tables.table import Table, columns_of, tag_names

    names = tag_names(per, None if tags is None else tags.split(","))
    format = encoding_for(output, columns_of(per, names))
    product = functools.partial(Table, per=per, tags=names, encoding=format)
    job = Job(
        options.registry(grammar_dirs),
        product,
        rules=not no_rules,
        partial=partial,
        max_errors=max_errors,
    )
    driver = Driver(job, dialect, files, encoding, jobs, scheduler, where=where)
    if isinstance(format, TextEncoding):
        driver.write(output, partial, format.texts)
    elif output is not None:
        with atomic_write(output) as file, closing(driver.outputs(True)) as runs:
            write_parquet(format.columns, cast("Iterable[Rows]", chain.from_iterable(runs)), file)
            driver.refuse_if_unfit(output, partial)
    _warn_of_missing(driver, names if tags and driver.tally.tag_names else [])
    raise typer.Exit(driver.status)

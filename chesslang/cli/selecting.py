"""The commands that choose games and make tables of them: select and table."""

import functools
from collections.abc import Container, Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from chesslang.cli import options, terminal
from chesslang.cli.driver import Driver, with_driver
from chesslang.diagnostics import ChesslangError, count_of, quoted

if TYPE_CHECKING:
    from chesslang.query.duplicates import Deduplicator
    from chesslang.query.selection import HeaderTracker, SelectedGame
    from chesslang.visitors.visitor import VisitorFactory


@with_driver(*options.READING, *options.PARALLEL, "where", "openings")
def select(
    driver: Driver,
    where: options.Where = None,
    unique: Annotated[
        bool, typer.Option("--unique", help="Drop later copies of the same game.")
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
            help="Convert the games to this dialect.",
            autocompletion=options.dialect_names,
        ),
    ] = None,
    split_by: Annotated[
        str | None,
        typer.Option(
            metavar="TAG",
            help="Write a file for each value of a tag, or each player or speed, in the folder -o.",
        ),
    ] = None,
    output: options.OutputPath = None,
) -> None:
    """Print the games that match a query, as they are written.

    \b
    Examples:
      chesslang select --where 'player ~ "carlsen" and Date >= 2019' games.pgn
      chesslang select --unique --split-by player -o players games.pgn
    """
    from chesslang.query.duplicates import Deduplicator
    from chesslang.query.selection import HeaderTracker, SelectVisitor

    if split_by is not None and (count or output in (None, "-")):
        raise ChesslangError("--split-by needs a folder as -o, and does not go with --count")
    target = None if to is None else driver.options.registry.dialect(to)
    visitor = functools.partial(
        SelectVisitor,
        target=target,
        unique=unique,
        split_by=split_by,
        sets_tags=driver.options.openings is not None and not count,
    )
    headers, deduplicator = HeaderTracker(), Deduplicator() if unique else None
    batches = _kept_games(driver, visitor, headers, deduplicator, limit)
    if split_by is not None and output is not None:
        _split(driver, chain.from_iterable(batches), headers, output, split_by)
    else:
        with driver.open_output(output, holds_games=not count) as writer:
            if count:
                writer.write(f"{sum(map(len, batches))}\n")
            for games in batches:
                writer.write("".join(map(headers.text, games)))
    if deduplicator is not None:
        terminal.print_message("note", f"dropped {count_of(deduplicator.dropped, 'duplicate')}")
    terminal.note_left_out(target.name if target else "pgn", driver.stats.left_out)


def _kept_games(
    driver: Driver,
    visitor: "VisitorFactory",
    headers: "HeaderTracker",
    deduplicator: "Deduplicator | None",
    limit: int | None,
) -> "Iterator[list[SelectedGame]]":
    """Read the games, and yield those that are not duplicates, up to the limit."""
    kept = 0
    for outputs in driver.read(visitor):
        games: Iterable[SelectedGame] = headers.games(outputs)
        if deduplicator is not None:
            games = (game for game in games if deduplicator.is_new(game.fingerprint, game.players))
        batch = list(islice(games, limit and limit - kept))
        kept += len(batch)
        yield batch
        if kept == limit:
            driver.stop_early()
            return


def _split(
    driver: Driver,
    games: "Iterable[SelectedGame]",
    headers: "HeaderTracker",
    folder: str,
    tag: str,
) -> None:
    from chesslang.query.selection import SPLIT_KEYWORDS
    from chesslang.query.split_folder import split_into

    with split_into(folder, driver.inputs.contains) as files:
        for game in games:
            for value in game.split_values:
                name = files.name_for(value, game.suffix)
                files.add(name, headers.text(game, name))
        driver.refuse_if_unfit(folder)
    _warn_of_missing_tags(driver, [tag] if files.names else [], SPLIT_KEYWORDS)
    terminal.print_message("note", f"wrote {count_of(len(files.names), 'file')} to {folder}")


def _warn_of_missing_tags(
    driver: Driver, tags: list[str], keywords: Iterable[str] = (), columns: Container[str] = ()
) -> None:
    from chesslang.query.tags import missing_tags

    for name, advice in missing_tags(tags, [*keywords, *driver.stats.tag_names]):
        message = f"no game has the tag {quoted(name)}"
        if name.lower() in columns:
            advice = f"for the column of that name, write {quoted(name.lower())}"
        terminal.print_message("warning", f"{message}; {advice}" if advice else message)


@with_driver(*options.READING, *options.PARALLEL, "where", "partial", "openings")
def table(
    driver: Driver,
    per: Annotated[Literal["game", "move"], typer.Option(help="What a row is for.")] = "game",
    columns: Annotated[
        str | None,
        typer.Option(
            metavar="NAMES",
            help="The columns and tags to write, in order, with commas between. Besides the "
            "defaults there are speed and variant, and for a move fen_before, spent and glyphs.",
        ),
    ] = None,
    tags: Annotated[
        str | None,
        typer.Option(metavar="NAMES", help="The tags to have columns, with commas between."),
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="A .csv, .jsonl or .parquet file to write."
        ),
    ] = None,
) -> None:
    """Write games or moves as a CSV, JSON Lines or Parquet table.

    Times are in seconds. An evaluation is in pawns, from White's point of view.

    \b
    Examples:
      chesslang table games.pgn -o games.parquet
      chesslang table --per move --columns game,ply,san,spent,WhiteElo games.pgn
    """
    from chesslang.tables.columns import choose_columns, column_names
    from chesslang.tables.formats import TextFormat, format_for
    from chesslang.tables.table import TableVisitor

    chosen = choose_columns(per, columns, tags, driver.options.openings is not None)
    table_format = format_for(output, chosen)
    visitor = functools.partial(TableVisitor, per=per, table_format=table_format)
    with driver.open_output(output, holds_games=False) as writer:
        batches = driver.read(visitor)
        if isinstance(table_format, TextFormat):
            for text in table_format.texts(batches):
                writer.write(text)
        else:
            from chesslang.tables.arrow import write_parquet

            write_parquet(chosen, chain.from_iterable(batches), writer.file)
    if (tags or columns) and driver.stats.tag_names:
        tag_names = [column.tag for column in chosen if column.tag]
        _warn_of_missing_tags(driver, tag_names, columns=column_names(per) if columns else ())

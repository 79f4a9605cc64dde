"""The basic commands that read games: run, check, convert and trace."""

import functools
import sys
from typing import Annotated, Literal

import typer

from chesslang.cli import options, terminal
from chesslang.cli.driver import Driver, with_driver
from chesslang.diagnostics import count_of
from chesslang.visitors.show import ShowVisitor
from chesslang.visitors.visitor import CheckVisitor, VisitorFactory


@with_driver(*options.READING, "where", "partial", "openings", "en_passant", *options.PARALLEL)
def run(
    driver: Driver,
    show: Annotated[
        Literal["board", "placement", "fen", "json", "unicode"] | None,
        typer.Option(help="What to print for each game. The dialect chooses if left out."),
    ] = None,
    each_move: Annotated[
        bool, typer.Option("--each-move", help="Print the position after every move.")
    ] = False,
) -> None:
    """Replay games, and print each final position.

    \b
    Examples:
      chesslang run games.pgn
      echo '1. e4 e5' | chesslang run --show unicode
    """
    visitor: VisitorFactory
    if show == "json":
        from chesslang.visitors.game_json import JsonVisitor

        visitor = functools.partial(JsonVisitor, each_move=each_move)
    else:
        colour = terminal.has_colour(sys.stdout)
        visitor = functools.partial(ShowVisitor, view=show, each_move=each_move, colour=colour)
    with driver.open_output(is_trusted=show == "unicode") as writer:
        for texts in driver.read(visitor):
            writer.write("".join(texts))


@with_driver(*options.READING, *options.PARALLEL)
def check(
    driver: Driver,
    format: Annotated[
        terminal.DiagnosticFormat, typer.Option(help="How to print the problems.")
    ] = "full",
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail on warnings, and hold PGN to its export format.")
    ] = False,
) -> None:
    """Print the errors and warnings in the input.

    \b
    Examples:
      chesslang check games.pgn
      chesslang check --strict --format github games/
    """
    driver.diagnostics_to = sys.stdout
    try:
        for _ in driver.read(CheckVisitor):
            pass
    except BrokenPipeError:
        terminal.end_on_closed_pipe()
    if sys.stderr.isatty():
        stats = driver.stats
        read = f"{count_of(stats.games, 'game')}, {count_of(stats.moves, 'move')}"
        found = f"{count_of(stats.errors, 'error')}, {count_of(stats.warnings, 'warning')}"
        print(f"checked {read}: {found}", file=sys.stderr)


@with_driver(*options.READING, "where", "partial", "openings", "en_passant", *options.PARALLEL)
def convert(
    driver: Driver,
    to: options.TargetName,
    output: options.OutputPath = None,
    strip: Annotated[
        str,
        typer.Option(
            metavar="KINDS",
            help="Leave out any of: comments,variations,glyphs.",
            show_default=False,
        ),
    ] = "",
    split_variations: Annotated[
        bool, typer.Option("--split-variations", help="Write one game for each line of each game.")
    ] = False,
) -> None:
    """Write games in another dialect.

    \b
    Examples:
      chesslang convert --to german games.pgn
      chesslang convert --to pgn lichess.ndjson -o games.pgn.gz
    """
    from chesslang.visitors.convert import ConvertVisitor, annotation_kinds

    kinds = annotation_kinds(strip)
    target = driver.options.registry.dialect(to)
    visitor = functools.partial(
        ConvertVisitor, target=target, strip=kinds, split_variations=split_variations
    )
    with driver.open_output(output, target) as writer:
        for texts in driver.read(visitor):
            writer.write("".join(texts))
    terminal.note_left_out(target.name, driver.stats.left_out)


@with_driver(*options.READING)
def trace(
    driver: Driver,
    tree: Annotated[bool, typer.Option("--tree", help="Show each token's parse tree too.")] = False,
) -> None:
    """Show each statement with its instruction and its effect.

    \b
    Examples:
      echo '1. e4 e5 2. Nf3' | chesslang trace --tree
    """
    from chesslang.visitors.trace import TraceVisitor

    with driver.open_output() as writer:
        for texts in driver.read(functools.partial(TraceVisitor, trees=tree)):
            writer.write("".join(texts))

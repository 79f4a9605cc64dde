"""Defines the commands that read no files: `dialects`, `explain` and `perft`."""

import sys
from typing import Annotated

import typer

from chesslang.api import reference
from chesslang.cli import options, terminal
from chesslang.diagnostics import ChesslangError, NotationError, printable
from chesslang.registry.lookup import Registry


def dialects(grammar_dirs: options.GrammarDirs = None) -> None:
    """List the dialects, each with a sample move.

    \b
    Examples:
      chesslang dialects
      chesslang dialects --grammar-dir my-grammars
    """
    from rich.cells import cell_len

    registry, rows = Registry(grammar_dirs or ()), []
    for name in registry.catalog.names():
        try:
            found = registry.dialect(name)
            rows.append([name, found.sample_move, found.description])
        except ChesslangError as error:
            terminal.print_failure(error)
            rows.append([name, "", "(its grammar has an error)"])
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)
        )
        print("  ".join(cells).rstrip())


def explain(
    code: Annotated[
        str | None, typer.Argument(help="A diagnostic's code. All are listed if left out.")
    ] = None,
) -> None:
    """Explain a diagnostic, with an example.

    \b
    Examples:
      chesslang explain
      chesslang explain pinned-piece
    """
    from chesslang.cli.explanations import explanation, summaries

    print(summaries() if code is None else explanation(code, terminal.has_colour(sys.stdout)))


def perft(
    fen: Annotated[str, typer.Argument(help="The position, in quotes.")],
    depth: Annotated[int, typer.Argument(help="The number of moves in each sequence.")],
    variant: options.VariantName = None,
) -> None:
    """Count the legal move sequences of a given length.

    Chess programmers compare these counts to test a move generator.

    \b
    Examples:
      chesslang perft "4k3/8/8/8/8/8/8/4K2R w K - 0 1" 3
    """
    try:
        print(reference.perft(fen, depth, variant=variant))
    except NotationError as error:
        terminal.print_failure(error)
        raise typer.Exit(terminal.HAS_ERRORS) from None

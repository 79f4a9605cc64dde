"""The command that finds the games in a document."""

import functools
import sys
from typing import Annotated

import typer

from chesslang.api.extracting import Markup
from chesslang.cli import options, terminal
from chesslang.cli.driver import Driver, with_driver
from chesslang.registry.dialect import DEFAULT_DIALECT


@with_driver("files", "dialect", "encoding", "grammar_dirs", "max_errors")
def extract(
    driver: Driver,
    to: options.TargetName = DEFAULT_DIALECT,
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="FILE", help="Write the games here.")
    ] = None,
    markup: Annotated[
        Markup | None, typer.Option(help="The markup of a text file. Detected if left out.")
    ] = None,
    no_notes: Annotated[
        bool, typer.Option("--no-notes", help="Leave out comments, glyphs and variations.")
    ] = False,
    guess: Annotated[
        bool, typer.Option("--guess", help="Repair misprints even where the repair is not sure.")
    ] = False,
    min_plies: Annotated[
        int | None,
        typer.Option(
            min=1,
            metavar="N",
            help="Skip shorter games. If left out: 6, or 8 in a sentence, or 1 under a diagram.",
        ),
    ] = None,
) -> None:
    """Find the games in a PDF, Word file, book or web page.

    \b
    Examples:
      chesslang extract magazine.pdf -o games.pgn
      chesslang extract --no-notes --dialect german bericht.html
    """
    from chesslang.extraction.extractor import ExtractOptions
    from chesslang.extraction.finder import DocumentFinder
    from chesslang.visitors.convert import ConvertVisitor

    target = driver.options.registry.dialect(to)
    visitor = functools.partial(ConvertVisitor, target=target)
    finder = DocumentFinder(ExtractOptions(markup, not no_notes, guess, min_plies))
    with driver.open_output(output, target, holds_games=False, keep_errors=True) as writer:
        for texts in driver.read(visitor, finder):
            writer.write("".join(texts))
    terminal.note_left_out(target.name, driver.stats.left_out)
    if summary := finder.summary():
        print(summary, file=sys.stderr)

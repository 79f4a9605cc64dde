"""The command that finds games in running text."""

import functools
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import typer

from chesslang.api.extracting import Markup
from chesslang.cli import options, terminal
from chesslang.cli.input_file import input_chunks, input_name, is_same_file
from chesslang.cli.old_driver import Driver, joined
from chesslang.diagnostics import ChesslangError, Diagnostic, count_of
from chesslang.pipeline.job import Job, Stats
from chesslang.registry.dialect import DEFAULT_DIALECT
from chesslang.visitors.visitor import Output

if TYPE_CHECKING:
    from chesslang.extraction.document_pass import ExtractingPass


def extract(
    files: options.Files = None,
    to: options.TargetName = DEFAULT_DIALECT,
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="FILE", help="Write the games here.")
    ] = None,
    dialect: options.DialectName = None,
    markup: Annotated[
        Markup | None, typer.Option(help="The input's markup. Detected if left out.")
    ] = None,
    no_notes: Annotated[
        bool, typer.Option("--no-notes", help="Leave out comments, glyphs and variations.")
    ] = False,
    guess: Annotated[
        bool, typer.Option("--guess", help="Mend misprints even where the repair is not sure.")
    ] = False,
    min_plies: Annotated[
        int | None,
        typer.Option(
            min=1,
            metavar="N",
            help="Pass over shorter games. Unless set: 6, or 8 for a line within a sentence.",
        ),
    ] = None,
    encoding: options.Encoding = "utf-8",
    grammar_dirs: options.GrammarDirs = None,
    max_errors: options.MaxErrors = options.MAX_ERRORS,
) -> None:
    """Find the games in a book, a web page or a letter."""
    from chesslang.extraction.document_pass import ExtractingPass
    from chesslang.extraction.extraction import Wishes
    from chesslang.visitors.convert import ConvertVisitor

    if output not in (None, "-") and any(is_same_file(output or "", one) for one in files or ["-"]):
        raise ChesslangError(f"cannot write {output}: it is an input, whose text would be lost")
    registry, tally = options.registry(grammar_dirs), Stats()
    target, named = registry.dialect(to), None if dialect is None else registry.dialect(dialect)
    job = Job(
        registry, functools.partial(ConvertVisitor, target=target), named, max_errors=max_errors
    )
    extracting = ExtractingPass(job, Wishes(markup, not no_notes, guess, min_plies), tally)
    driver = _ExtractingDriver(job, None, files, encoding, tally=tally, extracting=extracting)
    driver.write(output, True, lambda runs: target.exporter.with_header(joined(runs)))
    terminal.note_left_out(target.name, tally.left_out)
    if states := extracting.states:
        fates = [f"{states[state]:,} {state}" for state in ("whole", "repaired", "cut short")]
        lost = f"; {states['lost']:,} more could not be read" * bool(states["lost"])
        print(f"found {count_of(tally.games, 'game')}: {', '.join(fates)}{lost}", file=sys.stderr)
    raise typer.Exit(driver.status)


@dataclass(kw_only=True)
class _ExtractingDriver(Driver):
    extracting: "ExtractingPass"

    def _file(self, path: str, *_: object) -> Iterator[list[Output]]:
        for outputs in self.extracting.outputs(input_name(path), input_chunks(path, self.encoding)):
            problems = [one for one in outputs if isinstance(one, Diagnostic)]
            terminal.print_diagnostics(problems, sys.stderr)
            yield outputs[len(problems) :]

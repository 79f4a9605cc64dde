"""The commands that read games: run, check, convert and trace."""

import sys
from typing import Annotated, Literal

import typer

from chesslang.cli import options, terminal
from chesslang.cli.driver import Driver
from chesslang.diagnostics import counted, left_out_message
from chesslang.engine.job import Job
from chesslang.engine.products import Convert, Json, Show, Trace

EnPassant = Annotated[
    Literal["legal", "always"],
    typer.Option(
        help="Write the en passant square if a capture is legal, or after every double step."
    ),
]


def run(
    files: options.Files = None,
    dialect: options.DialectName = None,
    show: Annotated[
        Literal["board", "placement", "fen", "json", "unicode"] | None,
        typer.Option(help="What to print for each game. The dialect chooses if left out."),
    ] = None,
    each_move: Annotated[
        bool, typer.Option("--each-move", help="Print the position after every move.")
    ] = False,
    en_passant: EnPassant = "legal",
    no_rules: options.NoRules = False,
    encoding: options.Encoding = "utf-8",
    grammar_dirs: options.GrammarDirs = None,
    max_errors: options.MaxErrors = options.MAX_ERRORS,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Replay games, and print each final position."""
    product = (
        Json(each_move)
        if show == "json"
        else Show(show, each_move, terminal.has_colour(sys.stdout))
    )
    library = options.library(grammar_dirs)
    job = Job(library, product, dialect, not no_rules, False, en_passant == "always", max_errors)
    driver = Driver(job, files, encoding, jobs, scheduler)
    driver.print(trusted=show == "unicode")
    raise typer.Exit(driver.status)


def check(
    files: options.Files = None,
    dialect: options.DialectName = None,
    format: Annotated[terminal.Format, typer.Option(help="How to print the problems.")] = "full",
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail on warnings, and hold PGN to its export format.")
    ] = False,
    no_rules: options.NoRules = False,
    encoding: options.Encoding = "utf-8",
    grammar_dirs: options.GrammarDirs = None,
    max_errors: options.MaxErrors = options.MAX_ERRORS,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Print every problem in the input."""
    job = Job(options.library(grammar_dirs), None, dialect, not no_rules, strict, False, max_errors)
    driver = Driver(job, files, encoding, jobs, scheduler, format, problems_to_stdout=True)
    driver.print()
    if sys.stderr.isatty():
        tally = driver.tally
        read = f"{counted(tally.games, 'game')}, {counted(tally.moves, 'move')}"
        found = f"{counted(tally.errors, 'error')}, {counted(tally.warnings, 'warning')}"
        print(f"checked {read}: {found}", file=sys.stderr)
    raise typer.Exit(driver.status)


def convert(
    to: options.TargetName,
    files: options.Files = None,
    dialect: options.DialectName = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write here, and only if no game has an error."
        ),
    ] = None,
    en_passant: EnPassant = "legal",
    no_rules: options.NoRules = False,
    encoding: options.Encoding = "utf-8",
    grammar_dirs: options.GrammarDirs = None,
    max_errors: options.MaxErrors = options.MAX_ERRORS,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Write games in another dialect."""
    library = options.library(grammar_dirs)
    target = library.notation(to)
    job = Job(
        library, Convert(to), dialect, not no_rules, False, en_passant == "always", max_errors
    )
    driver = Driver(job, files, encoding, jobs, scheduler)
    if output is None or output == "-":
        driver.print()
    else:
        from chesslang.cli.output_file import whole_file

        with whole_file(output) as file:
            driver.send(lambda text: file.write(text.encode("utf-8", "surrogateescape")))
            if driver.status or not driver.tally.games:
                reason = "the input has errors" if driver.status else "there are no games"
                terminal.say("note", f"{output} was not written, because {reason}")
                raise typer.Exit(driver.status or terminal.HAS_ERRORS)
    if driver.tally.left_out:
        terminal.say("note", left_out_message(target.name, driver.tally.left_out))
    raise typer.Exit(driver.status)


def trace(
    files: options.Files = None,
    dialect: options.DialectName = None,
    no_rules: options.NoRules = False,
    encoding: options.Encoding = "utf-8",
    grammar_dirs: options.GrammarDirs = None,
    max_errors: options.MaxErrors = options.MAX_ERRORS,
) -> None:
    """Show each statement beside its instruction and its effect."""
    job = Job(options.library(grammar_dirs), Trace(), dialect, not no_rules, max_errors=max_errors)
    driver = Driver(job, files, encoding)
    driver.print()
    raise typer.Exit(driver.status)

"""The commands that read games: run, check, convert and trace."""

import functools
import sys
from typing import Annotated, Literal

import typer

from chesslang.cli import options, terminal
from chesslang.cli.old_driver import Driver, joined
from chesslang.diagnostics import ChesslangError, count_of, join_words, quoted
from chesslang.pipeline.job import Job
from chesslang.visitors.show import ShowVisitor
from chesslang.visitors.visitor import VisitorFactory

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
    where: options.Where = None,
    partial: options.Partial = False,
    no_rules: options.NoRules = False,
    encoding: options.Encoding = "utf-8",
    grammar_dirs: options.GrammarDirs = None,
    max_errors: options.MaxErrors = options.MAX_ERRORS,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Replay games, and print each final position."""
    product: VisitorFactory
    if show == "json":
        from chesslang.visitors.game_json import JsonVisitor

        product = functools.partial(JsonVisitor, each_move=each_move)
    else:
        colour = terminal.has_colour(sys.stdout)
        product = functools.partial(ShowVisitor, view=show, each_move=each_move, colour=colour)
    job = Job(
        options.registry(grammar_dirs),
        product,
        rules=not no_rules,
        partial=partial,
        always_en_passant=en_passant == "always",
        max_errors=max_errors,
    )
    driver = Driver(job, dialect, files, encoding, jobs, scheduler, where=where)
    driver.print(trusted=show == "unicode")
    raise typer.Exit(driver.status)


def check(
    files: options.Files = None,
    dialect: options.DialectName = None,
    format: Annotated[
        terminal.DiagnosticFormat, typer.Option(help="How to print the problems.")
    ] = "full",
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
    registry = options.registry(grammar_dirs)
    job = Job(registry, rules=not no_rules, strict=strict, max_errors=max_errors)
    driver = Driver(job, dialect, files, encoding, jobs, scheduler, format, problems_to_stdout=True)
    driver.print()
    if sys.stderr.isatty():
        tally = driver.tally
        read = f"{count_of(tally.games, 'game')}, {count_of(tally.moves, 'move')}"
        found = f"{count_of(tally.errors, 'error')}, {count_of(tally.warnings, 'warning')}"
        print(f"checked {read}: {found}", file=sys.stderr)
    raise typer.Exit(driver.status)


def convert(
    to: options.TargetName,
    files: options.Files = None,
    dialect: options.DialectName = None,
    output: options.OutputPath = None,
    where: options.Where = None,
    strip: Annotated[
        str,
        typer.Option(
            metavar="KINDS",
            help="Leave out any of: comments,variations,glyphs.",
            show_default=False,
        ),
    ] = "",
    en_passant: EnPassant = "legal",
    partial: options.Partial = False,
    no_rules: options.NoRules = False,
    encoding: options.Encoding = "utf-8",
    grammar_dirs: options.GrammarDirs = None,
    max_errors: options.MaxErrors = options.MAX_ERRORS,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Write games in another dialect."""
    from chesslang.visitors.convert import ConvertVisitor
    from chesslang.writer.exporter import ANNOTATION_NAMES

    kinds = {kind.strip().lower() for kind in strip.split(",")} - {""}
    if unknown := kinds - set(ANNOTATION_NAMES.values()):
        choices = join_words(sorted(ANNOTATION_NAMES.values()), "and")
        raise ChesslangError(f"--strip takes {choices}, not {quoted(min(unknown))}")
    registry = options.registry(grammar_dirs)
    target = registry.dialect(to)
    job = Job(
        registry,
        functools.partial(ConvertVisitor, target=target, strip=kinds),
        rules=not no_rules,
        partial=partial,
        always_en_passant=en_passant == "always",
        max_errors=max_errors,
    )
    driver = Driver(job, dialect, files, encoding, jobs, scheduler, where=where)
    driver.write(output, partial, lambda runs: target.exporter.with_header(joined(runs)))
    terminal.note_left_out(target.name, driver.tally.left_out)
    raise typer.Exit(driver.status)


def trace(
    files: options.Files = None,
    dialect: options.DialectName = None,
    tree: Annotated[
        bool, typer.Option("--tree", help="ShowVisitor each item's parse tree too.")
    ] = False,
    no_rules: options.NoRules = False,
    encoding: options.Encoding = "utf-8",
    grammar_dirs: options.GrammarDirs = None,
    max_errors: options.MaxErrors = options.MAX_ERRORS,
) -> None:
    """Show each statement beside its instruction and its effect."""
    from chesslang.visitors.trace import TraceVisitor

    product = functools.partial(TraceVisitor, trees=tree)
    job = Job(options.registry(grammar_dirs), product, rules=not no_rules, max_errors=max_errors)
    driver = Driver(job, dialect, files, encoding)
    driver.print()
    raise typer.Exit(driver.status)

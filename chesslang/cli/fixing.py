"""The `fix` command, which repairs damaged games."""

import codecs
import functools
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from itertools import chain, groupby
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from chesslang.cli import options, terminal
from chesslang.cli.driver import Driver, with_driver
from chesslang.diagnostics import ChesslangError, count_of
from chesslang.io.text_stream import BYTE_ORDER_MARK
from chesslang.pipeline.writer import GameWriter
from chesslang.sources.inputs import Argument, Inputs, input_name

if TYPE_CHECKING:
    from chesslang.fixing.fix_visitor import FixedSegment

# The encodings that hide a byte order mark, each with those that would keep it.
_MARK_KEEPING = {
    "utf-8-sig": ["utf-8"],
    "utf-16": ["utf-16-le", "utf-16-be"],
    "utf-32": ["utf-32-le", "utf-32-be"],
}


@with_driver("files", "dialect", "variant", "grammar_dirs", "jobs")
def fix(
    driver: Driver,
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write here, if no error remains."),
    ] = None,
    diff: Annotated[bool, typer.Option("--diff", help="Print a unified diff instead.")] = False,
    guess: Annotated[
        bool, typer.Option("--guess", help="Also make the best of the repairs that are not sure.")
    ] = False,
    interactive: Annotated[
        bool, typer.Option("--interactive", "-i", help="Ask about each repair that is not sure.")
    ] = False,
    other: Annotated[
        str | None,
        typer.Option("--with", metavar="FILE", help="The opponent's sheets of the same games."),
    ] = None,
    format: Annotated[
        terminal.DiagnosticFormat, typer.Option(help="How to print the repairs and the problems.")
    ] = "full",
    encoding: Annotated[
        str, typer.Option(metavar="NAME", help="The text encoding of the input and the output.")
    ] = "utf-8",
    max_errors: options.MaxErrors = 0,
) -> None:
    """Repair damaged games, and change nothing else.

    \b
    Examples:
      chesslang fix --diff round1.pgn
      chesslang fix --interactive round1.pgn -o clean.pgn
    """
    from chesslang.fixing.fix_visitor import FixVisitor, OtherSheets
    from chesslang.fixing.questions import Dialog

    if [*driver.paths, other].count("-") + interactive > 1 and (interactive or other == "-"):
        use = "the answers to --interactive" if interactive else "--with"
        raise ChesslangError(f"stdin is needed for {use}, so name the games' file")
    if interactive or other is not None:
        driver.jobs = 1
    driver.show_progress = not interactive
    with ExitStack() as cleanup:
        other_sheets = None
        if other is not None:
            other_sheets = OtherSheets(Inputs.from_arguments([other]), driver.options.encoding)
            cleanup.callback(other_sheets.close)
        dialog = Dialog(_prompt) if interactive else None
        visitor = functools.partial(
            FixVisitor, guess=guess, dialog=dialog, other_sheets=other_sheets
        )
        # Answers take time to give, so they are saved even if errors remain.
        writer = cleanup.enter_context(
            driver.open_output(
                output, holds_games=not diff, keep_errors=interactive, is_lossless=True
            )
        )
        for paths, exact_encoding in _group_by_encoding(driver, encoding):
            driver.options = replace(driver.options, encoding=exact_encoding)
            batches = driver.read(visitor, paths=paths)
            if diff:
                _write_diff(writer, chain.from_iterable(batches), exact_encoding)
                continue
            writer.set_encoding(exact_encoding)
            for segments in batches:
                writer.write("".join([segment.text for segment in segments]))
        if other is not None and other_sheets is not None and other_sheets.has_more():
            rest = f"more games than the {count_of(driver.stats.games, 'game')} to repair"
            terminal.print_message("note", f"{input_name(Argument(other))} has {rest}")


def _write_diff(writer: GameWriter, segments: Iterator["FixedSegment"], encoding: str) -> None:
    from chesslang.fixing.diff import unified_diff

    for file, own_segments in groupby(segments, key=lambda segment: segment.file):
        texts = ((segment.source, segment.text) for segment in own_segments)
        try:
            for hunk in unified_diff(file, texts, encoding):
                writer.write(hunk.decode("utf-8", "surrogateescape"))  # It writes the same bytes.
        except UnicodeEncodeError as error:
            character = ascii(error.object[error.start])
            raise ChesslangError(f"cannot write {character} in {encoding}") from None


def _group_by_encoding(driver: Driver, encoding: str) -> Iterator[tuple[list[str] | None, str]]:
    """Yield the inputs with an encoding that gives back their bytes, byte order mark included.

    None stands for all of the inputs.
    """
    choices = _MARK_KEEPING.get(codecs.lookup(encoding).name, [encoding])
    if len(choices) == 1:
        yield None, choices[0]
        return
    for file in driver.inputs.files:
        if isinstance(file, ChesslangError):
            driver.print_failure(file)
        elif isinstance(file, os.PathLike):
            head = _first_bytes(os.fspath(file))
            marked = (
                choice for choice in choices if head.startswith(BYTE_ORDER_MARK.encode(choice))
            )
            yield [os.fspath(file)], next(marked, encoding)


def _first_bytes(path: str) -> bytes:
    """Look at the start of an input. One that cannot be read is reported later, by the pipeline."""
    if path == "-":
        return bytes(cast(Any, sys.stdin.buffer).peek(4)) if sys.stdin else b""
    for source in Inputs.from_arguments([path]):
        return b"" if isinstance(source, ChesslangError) else source.head
    return b""


def _prompt(question: str) -> str | None:
    """Ask on stderr and read a line from stdin. Ctrl-C and the end of the input give None."""
    answer = ""
    with suppress(KeyboardInterrupt):
        print(question, end="", file=sys.stderr, flush=True)
        answer = sys.stdin.readline() if sys.stdin else ""
    is_echoed = bool(answer) and sys.stdin.isatty()
    print("" if is_echoed else "\n", file=sys.stderr)
    return answer or None

"""The command that repairs damaged games."""

import codecs
import functools
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from chesslang.cli import options, terminal
from chesslang.cli.input_file import input_chunks, input_name, open_input
from chesslang.cli.old_driver import Driver
from chesslang.diagnostics import ChesslangError, count_of, printable
from chesslang.io.compression import opener, read_errors
from chesslang.io.text_stream import BYTE_ORDER_MARK, check_encoding
from chesslang.pipeline.job import Job

if TYPE_CHECKING:
    from chesslang.fixing.fix_visitor import Piece

# The encodings that hide a byte order mark, and for each those that would keep it.
_WITH_MARK = {
    "utf-8-sig": ["utf-8"],
    "utf-16": ["utf-16-le", "utf-16-be"],
    "utf-32": ["utf-32-le", "utf-32-be"],
}


def fix(
    files: options.Files = None,
    dialect: options.DialectName = None,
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
    grammar_dirs: options.GrammarDirs = None,
    max_errors: options.MaxErrors = 0,
    jobs: options.Jobs = None,
) -> None:
    """Repair damaged games, and print them with every other byte unchanged."""
    from chesslang.fixing.fix import Policy
    from chesslang.fixing.fix_visitor import Fixing, OtherSheets
    from chesslang.io.output_file import atomic_write

    paths = files or ["-"]
    check_encoding(encoding)
    if [*paths, other].count("-") + interactive > 1 and (interactive or other == "-"):
        use = "the answers to --interactive" if interactive else "--with"
        raise ChesslangError(f"stdin is needed for {use}, so name the games' file")
    with ExitStack() as cleanup:
        others = None
        if other is not None:
            cleanup.enter_context(open_input(other))  # So that a wrong name is told at once.
            others = OtherSheets(cleanup.enter_context(closing(input_chunks(other, encoding))))
        policy = Policy(guess, _ask if interactive else None)
        product = functools.partial(Fixing, policy=policy, others=others)
        job = Job(options.registry(grammar_dirs), product, max_errors=max_errors)
        driver = Driver(job, dialect, files, encoding, 1 if others or interactive else jobs)
        driver.format = format
        to_file = output not in (None, "-")
        file = cleanup.enter_context(atomic_write(output)) if output and to_file else None
        shows_bar = not interactive and (to_file or not sys.stdout.isatty())
        try:
            for path in paths:
                driver.files, driver.encoding = [path], _exact_encoding(path, encoding)
                write = _writer(file, driver.encoding)
                for text in _texts(driver, diff, shows_bar):
                    write(text)
        except BrokenPipeError:
            terminal.end_on_closed_pipe()
        driver.files = files
        if others is not None and others.next() is not None:
            rest = f"more games than the {count_of(driver.tally.games, 'game')} to repair"
            terminal.print_message("note", f"{input_name(other or '-')} has {rest}")
        if output and to_file:
            driver.refuse_if_unfit(output)
    raise typer.Exit(driver.status)


def _texts(driver: Driver, diff: bool, shows_bar: bool) -> Iterator[str]:
    from chesslang.fixing.diff import unified_diff

    with closing(driver.outputs(shows_bar)) as outputs:
        runs = cast(Iterator[list["Piece"]], outputs)
        if diff:
            name = printable(input_name((driver.files or ["-"])[0]))
            yield from unified_diff(name, (piece for run in runs for piece in run))
        else:
            yield from ("".join([piece.text for piece in run]) for run in runs)


def _writer(file: Any, encoding: str) -> Callable[[str], None]:
    """To a file or a pipe in the input's encoding, and to a terminal as harmless text."""
    encode = codecs.getincrementalencoder(encoding)("surrogateescape").encode
    stream = file or (None if sys.stdout.isatty() else getattr(sys.stdout, "buffer", None))

    def write(text: str) -> None:
        if stream is None:
            sys.stdout.write(
                terminal.escape_controls(text.replace("\r\n", "\n").lstrip(BYTE_ORDER_MARK))
            )
        else:
            try:
                stream.write(encode(text))
            except UnicodeEncodeError as error:
                raise ChesslangError(f"a repair cannot be written in {encoding}: {error}") from None
        sys.stdout.flush()

    return write


def _exact_encoding(path: str, encoding: str) -> str:
    """One that gives back the same bytes, with the same byte order mark or none."""
    choices = _WITH_MARK.get(codecs.lookup(encoding).name, [])
    if len(choices) < 2:
        return choices[0] if choices else encoding
    failures: tuple[type[Exception], ...] = (ChesslangError, *read_errors(path))
    try:
        if path == "-":
            head = cast(Any, sys.stdin.buffer).peek(4)
        else:
            with open_input(path) as stream, opener(path)(stream, "rb") as file:
                head = file.read(4)
    except failures:
        return encoding  # The pass will tell of it.
    return next((one for one in choices if head.startswith(BYTE_ORDER_MARK.encode(one))), encoding)


def _ask(question: str) -> str:
    print(question, end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline() if sys.stdin else ""
    print("" if sys.stdin and sys.stdin.isatty() else "\n", file=sys.stderr)
    return answer

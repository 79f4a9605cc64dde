"""The command line."""

import io
import os
import signal
import sys
from typing import Annotated

import typer

from chesslang import build
from chesslang.cli import (
    extracting,
    fixing,
    games,
    grammars,
    interactive,
    reference,
    selecting,
    terminal,
)
from chesslang.diagnostics import ChesslangError

app = typer.Typer(
    help="Run, check and convert chess notation.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    games.run,
    games.check,
    games.convert,
    fixing.fix,
    extracting.extract,
    selecting.select,
    selecting.table,
    games.trace,
    interactive.draw,
    interactive.repl,
    interactive.lsp,
    reference.dialects,
    reference.explain,
    reference.perft,
):
    app.command()(command)
app.add_typer(grammars.app, name="grammar")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"chesslang {build.VERSION} ({build.flavour()})")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version",
            callback=_print_version,
            is_eager=True,
            help="Print the version, and whether it is compiled.",
        ),
    ] = False,
) -> None:
    pass


class _ClosedStream(io.StringIO):
    def write(self, text: str) -> int:
        if text:
            raise OSError("cannot write to stdout: it is closed")
        return 0


def _end_on_signal(number: int, _: object) -> None:
    sys.exit(128 + number)  # As an exception, so that workers and drafts are cleared away.


def main() -> None:
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), _end_on_signal)
    # A closed stream is None. Only the loss of stdout is an error.
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
    sys.stdout = sys.stdout or _ClosedStream()
    # Undecodable bytes of the input pass through stdout unchanged.
    for stream, errors in ((sys.stdout, "surrogateescape"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=errors, newline="\n")
    try:
        app(prog_name="chesslang")
    except ChesslangError as error:
        terminal.print_failure(error)
        sys.exit(terminal.MISUSE)
    except OSError as error:  # Such as a full disk behind stdout.
        terminal.say("error", error.strerror or str(error))
        sys.exit(terminal.MISUSE)

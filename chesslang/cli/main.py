"""The entry point of the command line, and the list of its commands."""

import io
import os
import signal
import sys
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated

import typer

from chesslang import build
from chesslang.cli import terminal
from chesslang.cli.typer_internals import QuickCommand, QuickGroup
from chesslang.diagnostics import ChesslangError

# The module of each command, in the order of the help.
_COMMANDS = {
    "run": "games",
    "check": "games",
    "convert": "games",
    "merge": "merging",
    "fix": "fixing",
    "extract": "extracting",
    "select": "selecting",
    "table": "selecting",
    "trace": "games",
    "draw": "interactive",
    "repl": "interactive",
    "lsp": "interactive",
    "dialects": "reference",
    "explain": "reference",
    "perft": "reference",
    "grammar": "grammars",
}


def application(names: Iterable[str] = _COMMANDS) -> typer.Typer:
    """Make the Typer application. Each command takes time to load, so a run names just its own."""
    app = typer.Typer(
        help="Run, check and convert chess notation.",
        cls=QuickGroup,
        callback=_options,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in names:
        command = getattr(import_module(f"chesslang.cli.{_COMMANDS[name]}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(cls=QuickCommand)(command)
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"chesslang {build.VERSION} ({build.build_kind()})")
        raise typer.Exit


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
    """Stands in for a stdout that was closed, so that writing to it is an error."""

    def write(self, text: str) -> int:
        if text:
            raise OSError("cannot write to stdout: it is closed")
        return 0


def _end_on_signal(number: int, _: object) -> None:
    sys.exit(128 + number)  # As an exception, so that workers and drafts are cleared away.


def main() -> None:
    """Run the command that `sys.argv` names, and turn any failure into a line and a status."""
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
    named = [word for word in sys.argv[1:2] if word in _COMMANDS]
    try:
        application(named or _COMMANDS)(prog_name="chesslang")
    except ChesslangError as error:
        terminal.print_failure(error)
        sys.exit(terminal.MISUSE)
    except OSError as error:  # Such as a full disk behind stdout.
        terminal.print_message("error", error.strerror or str(error))
        sys.exit(terminal.MISUSE)

"""Writing to stdout and stderr."""

import os
import sys
from collections.abc import Iterable
from typing import Literal, NoReturn, TextIO

from chesslang.diagnostics import (
    ChesslangError,
    Diagnostic,
    NotationError,
    left_out_message,
    printable,
)

DiagnosticFormat = Literal["full", "concise", "json", "github"]

CLEAN, HAS_ERRORS, MISUSE = 0, 1, 2
CLOSED_PIPE = 141  # As a shell reports SIGPIPE.


def has_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def escape_controls(text: str) -> str:
    """Text for a terminal, with its lines kept."""
    return "\n".join(map(printable, text.replace("\r\n", "\n").split("\n")))


def print_message(kind: str, message: str) -> None:
    print(f"{kind}: {printable(message)}", file=sys.stderr)


def end_on_closed_pipe() -> NoReturn:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes it at exit.
    sys.exit(CLOSED_PIPE)


def print_diagnostics(
    diagnostics: Iterable[Diagnostic], stream: TextIO, format: DiagnosticFormat = "full"
) -> None:
    for diagnostic in diagnostics:
        from chesslang.explain import formats

        if format == "full":
            text = formats.full(diagnostic, has_colour(stream)) + "\n"
        elif format == "concise":
            text = formats.concise(diagnostic, has_colour(stream))
        else:
            text = formats.as_json(diagnostic) if format == "json" else formats.github(diagnostic)
        print(text, file=stream)


def print_failure(error: ChesslangError) -> None:
    if isinstance(error, NotationError):
        print_diagnostics(error.diagnostics, sys.stderr)
    else:
        print_message("error", str(error))


def note_left_out(dialect: str, kinds: set[str]) -> None:
    if kinds:
        print_message("note", left_out_message(dialect, kinds))

"""Writes to stdout and stderr, and keeps the input's control characters from a terminal."""

import io
import os
import sys
from collections.abc import Iterable
from typing import Any, Literal, NoReturn, TextIO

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
    """Escape whatever a terminal would act on, except for line ends."""
    return "\n".join(map(printable, text.replace("\r\n", "\n").split("\n")))


class _TerminalOutput(io.TextIOBase):
    """Stdout as text, which is shown at once."""

    def __init__(self, escapes: bool) -> None:
        self._escapes = escapes

    def write(self, text: str) -> int:
        sys.stdout.write(escape_controls(text.lstrip("\ufeff")) if self._escapes else text)
        sys.stdout.flush()
        return len(text)


class _PipeOutput:
    """Stdout as bytes, which are sent on at once."""

    def write(self, data: bytes) -> int:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        return len(data)


def open_stdout(is_trusted: bool) -> Any:
    """Return stdout as a file for a `GameWriter`. Only trusted text may hold escape sequences."""
    if hasattr(sys.stdout, "buffer") and not sys.stdout.isatty():
        return _PipeOutput()
    return _TerminalOutput(sys.stdout.isatty() and not is_trusted)


def print_message(kind: str, message: str) -> None:
    print(f"{kind}: {printable(message)}", file=sys.stderr)


def end_on_closed_pipe() -> NoReturn:
    """Exit quietly, since the program that reads our output has had enough."""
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

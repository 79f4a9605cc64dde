"""Runs a job over the files of a command line, and prints what comes of it."""

import os
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, TextIO, cast

import typer

from chesslang.cli import terminal
from chesslang.cli.input_file import input_name, is_same_file, open_input
from chesslang.diagnostics import ChesslangError, Diagnostic, GrammarError, count_of
from chesslang.io.text_stream import check_encoding, file_chunks
from chesslang.pipeline.inputs import process
from chesslang.pipeline.job import Job, Stats
from chesslang.visitors.visitor import Output, Visitor

_SMALL_FILE_BYTES = 50_000  # Even compressed, it is not worth a second process.

# From runs of a product's outputs to what is written.
Texts = Callable[[Iterable[list[Any]]], Iterable[str]]


def joined(runs: Iterable[list[str]]) -> Iterable[str]:
    return map("".join, runs)


class ProgressBar:
    def __init__(self, wanted: bool) -> None: ...

    def update(self, name: str, stream: object, games: int) -> None: ...

    def clear(self) -> None: ...


@dataclass
class Driver:
    job: Job
    dialect: str | None
    files: list[str] | None
    encoding: str = "utf-8"
    jobs: int | None = 1
    scheduler: str | None = None
    format: terminal.DiagnosticFormat = "full"
    problems_to_stdout: bool = False
    where: str | None = None
    tally: Stats = field(default_factory=Stats)
    unreadable: bool = False
    _errors_shown: int = 0

    def __post_init__(self) -> None:
        self.job = self.job.where(self.where)

    def print(self, trusted: bool = False, texts: Texts = joined) -> None:
        """Print the text that is made of the job's outputs. `trusted` text may hold escapes."""
        on_terminal = sys.stdout.isatty()

        def write(text: str) -> None:
            sys.stdout.write(
                terminal.escape_controls(text) if on_terminal and not trusted else text
            )
            sys.stdout.flush()

        self.send(write, self.job.product is Visitor or not on_terminal, texts)

    def write(
        self, path: str | None, even_with_errors: bool = False, texts: Texts = joined
    ) -> None:
        """Write the same to a file, whole or not at all, or else print it."""
        if path is None or path == "-":
            self.print(texts=texts)
            return
        from chesslang.io.output_file import atomic_write

        with atomic_write(path) as file:
            self.send(lambda text: file.write(text.encode("utf-8", "surrogateescape")), True, texts)
            self.refuse_if_unfit(path, even_with_errors)

    def stop_early(self) -> None:
        """What has been read ahead but not reported does not count."""
        self.tally.errors = self._errors_shown

    def refuse_if_unfit(self, path: str, even_with_errors: bool = False) -> None:
        """Leave with a note, unless what has been made deserves to be kept in a file."""
        reason = "" if self.tally.games else "there are no games"
        if self.unreadable or (self.status and not even_with_errors):
            reason = "the input has errors"
        elif self.status and any(is_same_file(path, one) for one in self.files or ["-"]):
            reason = "it is an input, and a part of it would be lost"
        if reason:
            terminal.print_message("note", f"{path} was not written, because {reason}")
            raise typer.Exit(self.status or terminal.HAS_ERRORS)

    def send(
        self, write: Callable[[str], object], show_progress: bool = True, texts: Texts = joined
    ) -> None:
        try:
            with closing(self.outputs(show_progress)) as runs:
                for text in texts(runs):
                    write(text)
        except BrokenPipeError:
            terminal.end_on_closed_pipe()

    def outputs(self, show_progress: bool) -> Generator[list[Output], None, None]:
        """Runs of the job's products. The diagnostics between them are printed."""
        check_encoding(self.encoding)
        progress = ProgressBar(show_progress)
        with ExitStack() as cleanup:
            cleanup.callback(progress.clear)
            try:
                if self.dialect is not None:
                    self.job = replace(self.job, dialect=self.job.registry.dialect(self.dialect))
            except GrammarError as error:
                terminal.print_diagnostics(error.diagnostics, self._problems, self.format)
                self.unreadable = True
                return
            workers = self._workers(cleanup)
            for path in self.files or ["-"]:
                try:
                    yield from self._file(path, workers, progress)
                except ChesslangError as error:
                    progress.clear()
                    terminal.print_failure(error)
                    self.unreadable = True
        self._note_held_back()
        terminal.print_diagnostics(
            self.tally.closing_warnings(self.job), self._problems, self.format
        )

    @property
    def status(self) -> int:
        if self.unreadable:
            return terminal.MISUSE
        failed = self.tally.errors or (self.job.strict and self.tally.warnings)
        return terminal.HAS_ERRORS if failed else terminal.CLEAN

    @property
    def _problems(self) -> TextIO:
        return sys.stdout if self.problems_to_stdout else sys.stderr

    def _workers(self, cleanup: ExitStack) -> Any:
        paths = self.files or ["-"]
        small = all(
            os.path.isfile(path) and os.path.getsize(path) < _SMALL_FILE_BYTES for path in paths
        )
        if not self.scheduler and (self.jobs == 1 or small):
            return None
        from chesslang.cli import workers

        if self.scheduler:
            return workers.cluster_workers(self.scheduler, cleanup)
        return workers.local_workers(self.jobs, cleanup)

    def _file(self, path: str, workers: Any, progress: ProgressBar) -> Iterator[list[Output]]:
        name = input_name(path)
        with open_input(path) as stream:
            chunks = file_chunks(name, stream, self.encoding)
            for outputs in process(
                self.job, name, chunks, self.tally, None if stream.isatty() else workers
            ):
                for are_problems, run in groupby(
                    outputs, lambda output: isinstance(output, Diagnostic)
                ):
                    if are_problems:
                        progress.clear()
                        problems = cast(list[Diagnostic], list(run))
                        self._errors_shown += sum(one.severity == "error" for one in problems)
                        terminal.print_diagnostics(problems, self._problems, self.format)
                        self._problems.flush()
                    else:
                        yield list(run)
                progress.update(name, stream, self.tally.games)

    def _note_held_back(self) -> None:
        limit, tally = self.job.max_errors, self.tally
        counts = [(tally.errors - limit, "more error"), (tally.warnings - limit, "more warning")]
        held = [count_of(number, noun) for number, noun in counts if limit and number > 0]
        if held:
            terminal.print_message(
                "note", f"{' and '.join(held)} held back; --max-errors 0 shows all"
            )

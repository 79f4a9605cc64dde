"""Runs the pipeline for a command: prints diagnostics, shows progress and guards the inputs."""

import functools
import inspect
import os
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Any, TextIO

import typer

from chesslang.cli import terminal
from chesslang.cli.options import SHARED
from chesslang.cli.progress import ProgressBar
from chesslang.diagnostics import ChesslangError, Diagnostic, GrammarError, count_of
from chesslang.io.output_file import own_descriptor
from chesslang.pipeline.options import ReadOptions
from chesslang.pipeline.pipeline import GameFinder, Pipeline
from chesslang.pipeline.stats import Stats
from chesslang.pipeline.writer import GameWriter
from chesslang.registry.dialect import Dialect
from chesslang.sources.file_kinds import GAME_SUFFIXES, suffix_of
from chesslang.sources.inputs import Inputs
from chesslang.visitors.visitor import Visitor, VisitorFactory

if TYPE_CHECKING:
    from chesslang.pipeline.workers import Workers

_SMALL_INPUT_BYTES = 50_000  # Even compressed, it is not worth a second process.


def with_driver(*shared: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Decorate a command whose first parameter is a `Driver`.

    The command gains the `shared` options, which are named as in `options.SHARED`, and the driver
    is set up from them. A command that declares a shared option itself is passed its value too.
    When the command returns, the process exits with the driver's status.
    """

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        _, *declared = inspect.signature(function).parameters.values()
        own = {parameter.name: parameter for parameter in declared}
        added = [SHARED[name] for name in shared if name not in own]

        @functools.wraps(function)
        def command(**values: Any) -> None:
            with ExitStack() as cleanup:
                driver = Driver(values, cleanup)
                try:
                    function(driver, **{name: values[name] for name in own})
                except GrammarError as error:
                    driver.print_failure(error)
            raise typer.Exit(driver.status)

        parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in [*declared, *added]]
        vars(command)["__signature__"] = inspect.Signature(parameters)  # Typer reads both of these.
        command.__annotations__ = {each.name: each.annotation for each in parameters}
        return command

    return decorate


class Driver:
    """One run of a command that reads games. `values` are its options, by their names."""

    def __init__(self, values: dict[str, Any], cleanup: ExitStack) -> None:
        self._values = values
        self._cleanup = cleanup
        self.paths: list[str] = values.get("files") or ["-"]
        self.jobs: int | None = values.get("jobs", 1)
        self.format: terminal.DiagnosticFormat = values.get("format", "full")
        self.diagnostics_to: TextIO = sys.stderr
        self.show_progress = True
        self.stats = Stats()
        self.has_unreadable_input = False
        self._errors_shown = 0
        self._output_name = ""
        self._is_lossless = False
        self._archives: list[str] = []

    @cached_property
    def options(self) -> ReadOptions:
        values = self._values
        options = ReadOptions.from_names(
            values.get("dialect"),
            grammar_dirs=values.get("grammar_dirs") or (),
            where=values.get("where"),
            variant=values.get("variant"),
            rules=not values.get("no_rules"),
            strict=values.get("strict", False),
            partial=values.get("partial", False),
            encoding=values.get("encoding", "utf-8"),
            moves_column=values.get("moves_column"),
            always_en_passant=values.get("en_passant") == "always",
            max_errors=values.get("max_errors", 0),
        )
        return options.with_openings(values["openings"]) if "openings" in values else options

    @cached_property
    def inputs(self) -> Inputs:
        return Inputs.from_arguments(self.paths)

    @property
    def status(self) -> int:
        """The exit status for what has been read so far."""
        if self.has_unreadable_input:
            return terminal.MISUSE
        has_failed = self.stats.errors or (self._values.get("strict") and self.stats.warnings)
        return terminal.HAS_ERRORS if has_failed else terminal.CLEAN

    # Reading.

    def read(
        self,
        make_visitor: VisitorFactory = Visitor,
        finder: GameFinder | None = None,
        paths: list[str] | None = None,
    ) -> Iterator[list[Any]]:
        """Yield lists of the visitor's outputs, and print the diagnostics that lie between them.

        `paths` are for a command that reads its inputs one by one.
        """
        inputs = self.inputs
        if finder is not None or paths is not None:
            suffixes = finder.suffixes if finder else GAME_SUFFIXES
            inputs = Inputs.from_arguments(paths or self.paths, suffixes)
        if inputs.contains(sys.stdout):
            raise ChesslangError("cannot write to stdout: it is also an input")
        workers = None if finder else self._start_workers(inputs)
        pipeline = Pipeline(
            self.options, make_visitor, stats=self.stats, workers=workers, finder=finder
        )
        pipeline.copies_records = suffix_of(self._output_name) != ".pgn"
        return self._cleanup.enter_context(closing(self._run(pipeline, inputs)))

    def stop_early(self) -> None:
        """Say that no more outputs are wanted, so that errors that were read ahead do not count."""
        self.stats.errors = self._errors_shown

    def print_failure(self, error: ChesslangError) -> None:
        """Report an input or a grammar that cannot be read at all."""
        self.has_unreadable_input = True
        if isinstance(error, GrammarError):
            self._print_diagnostics(list(error.diagnostics))
        else:
            terminal.print_failure(error)

    def _run(self, pipeline: Pipeline, inputs: Inputs) -> Generator[list[Any], None, None]:
        with closing(ProgressBar(self.show_progress, pipeline, inputs)) as progress:
            for outputs in pipeline.run(inputs):
                self._archives = inputs.archives
                for are_problems, group in groupby(outputs, _is_problem):
                    if are_problems:
                        progress.clear()
                        self._print_problems(list(group))
                    else:
                        yield list(group)
                progress.update()
        if message := inputs.skipped_message():
            terminal.print_message("note", message)
        self._note_held_back()
        self._print_diagnostics(pipeline.closing_warnings())

    def _print_problems(self, problems: list[Any]) -> None:
        for problem in problems:
            if isinstance(problem, ChesslangError):
                self.print_failure(problem)
            else:
                self._errors_shown += problem.severity == "error"
                self._print_diagnostics([problem])

    def _print_diagnostics(self, diagnostics: list[Diagnostic]) -> None:
        terminal.print_diagnostics(diagnostics, self.diagnostics_to, self.format)
        self.diagnostics_to.flush()

    def _note_held_back(self) -> None:
        limit, stats = self.options.max_errors, self.stats
        counts = [(stats.errors - limit, "more error"), (stats.warnings - limit, "more warning")]
        held = [count_of(number, noun) for number, noun in counts if limit and number > 0]
        if held:
            message = f"{' and '.join(held)} held back; --max-errors 0 shows all"
            terminal.print_message("note", message)

    def _start_workers(self, inputs: Inputs) -> "Workers | None":
        scheduler, size = self._values.get("scheduler"), inputs.total_bytes
        if not scheduler and (self.jobs == 1 or (size is not None and size < _SMALL_INPUT_BYTES)):
            return None
        from chesslang.cli import workers

        if scheduler:
            return workers.cluster_workers(scheduler, self._cleanup)
        return workers.local_workers(self.jobs, self._cleanup)

    # Writing.

    @contextmanager
    def open_output(
        self,
        path: str | None = None,
        dialect: Dialect | None = None,
        *,
        holds_games: bool = True,
        keep_errors: bool | None = None,
        encoding: str = "utf-8",
        is_trusted: bool = False,
        is_lossless: bool = False,
    ) -> Iterator[GameWriter]:
        """Open a file, or stdout if `path` is None or `-`.

        A file is written only if `refuse_if_unfit` agrees, and may replace an input only if it
        `holds_games`. Output that `is_lossless` copies the games that have errors, so it may
        replace an input in spite of them. Text that `is_trusted` may send escapes to a terminal.
        """
        options = self.options  # A wrong option is reported before anything is written.
        try:
            if path is None or path == "-":
                self.show_progress &= not sys.stdout.isatty()
                stdout = terminal.open_stdout(is_trusted)
                with GameWriter(stdout, dialect, encoding) as writer:
                    yield writer
                return
            if self.inputs.contains(path) and (not holds_games or own_descriptor(path) is not None):
                raise ChesslangError(f"cannot write {path}: it is an input, which would be lost")
            self._output_name, self._is_lossless = path, is_lossless
            with GameWriter(path, dialect, encoding) as writer:
                yield writer
                keep_errors = options.partial if keep_errors is None else keep_errors
                self.refuse_if_unfit(path, keep_errors, writer.is_empty)
        except BrokenPipeError:
            terminal.end_on_closed_pipe()

    def refuse_if_unfit(self, path: str, keep_errors: bool = False, is_empty: bool = False) -> None:
        """Exit with a note if the output does not deserve to be kept at `path`."""
        if reason := self._reason_to_refuse(path, keep_errors, is_empty):
            terminal.print_message("note", f"{path} was not written, because {reason}")
            raise typer.Exit(self.status or terminal.HAS_ERRORS)

    def _reason_to_refuse(self, path: str, keep_errors: bool, is_empty: bool) -> str:
        if self.has_unreadable_input:
            return "an input could not be read"
        if self.stats.has_stopped:
            return "an input could not be read to its end"
        if self.status and not keep_errors:
            return "the input has errors"
        if self.inputs.contains(path):
            if self.status and not self._is_lossless:
                return "it is an input, and a part of it would be lost"
            if is_empty:
                return "it is an input, and the output is empty"
            containers = [*self._archives, *self.stats.containers]
            if any(os.path.exists(name) and os.path.samefile(name, path) for name in containers):
                return "it is an input, and the output has another format"
        return "" if self.stats.games else "there are no games"


def _is_problem(output: object) -> bool:
    return isinstance(output, (Diagnostic, ChesslangError))

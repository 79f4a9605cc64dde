"""Takes inputs through every stage to outputs. All commands and library functions use this."""

from collections.abc import Callable, Collection, Iterator
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, Protocol

from chesslang.codes import Code
from chesslang.diagnostics import ChesslangError, Diagnostic
from chesslang.interpreter.tree import PlayedGame
from chesslang.parser.reader import StreamOffset
from chesslang.pipeline.game_loop import GameLoop, LoopSettings
from chesslang.pipeline.options import ReadOptions
from chesslang.pipeline.stats import Stats, WorkerError
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect
from chesslang.sources.containers import have_one_format, open_records, refuse_prose
from chesslang.sources.file_kinds import NoGamesError, suffix_of
from chesslang.sources.inputs import Inputs
from chesslang.sources.source import Source
from chesslang.visitors.visitor import Container, Output, Visitor, VisitorFactory

if TYPE_CHECKING:
    from chesslang.pipeline.workers import Workers
    from chesslang.sources.records import RecordFile


class GameFinder(Protocol):
    """Finds games in a source by its own means, in place of the parser and the interpreter.

    `extract` uses one to find the games in books.
    """

    @property
    def suffixes(self) -> Collection[str]:
        """The suffixes of the files that it reads from a folder or an archive."""

    def read(self, pipeline: "Pipeline", source: Source) -> Iterator[list[Output]]:
        """Yield what `pipeline.visit` and `pipeline.report` return for the games of a source."""


class _Skipped(NamedTuple):
    """Marks a file that holds no games, if it was found in a folder or an archive."""

    name: str
    reason: NoGamesError


class Pipeline:
    """Reads games, plays them, and passes them to a visitor.

    The reading methods yield lists of outputs, each as soon as its part of the input has arrived.
    A list holds the visitor's outputs and the diagnostics, in the order of the input.
    """

    def __init__(
        self,
        options: ReadOptions,
        make_visitor: VisitorFactory = Visitor,
        *,
        stats: Stats | None = None,
        workers: "Workers | None" = None,
        finder: GameFinder | None = None,
    ) -> None:
        self.options = options
        self.make_visitor = make_visitor
        self.stats = stats or Stats()
        self.workers = workers
        self._finder = finder
        self.on_progress: Callable[[int, int], None] = lambda done, total: None
        """A finder calls this to say how much of its source it has done."""
        self.file = ""
        """The name of the source that is being read."""
        self.copies_records = True
        """Whether CSV or JSON records may be output as they are. `run` clears it if formats mix."""
        self.last_settings: LoopSettings | None = None
        """The dialect and the other settings with which the last source was read."""

    def run(self, inputs: Inputs) -> Iterator[list[Output]]:
        """Read all the inputs. If one cannot be read, its ChesslangError is yielded, not raised."""
        self.copies_records = self.copies_records and have_one_format(inputs)
        if self.workers is None or inputs.is_one_file():
            output_lists: Iterator[list[Output]] = chain.from_iterable(map(self.read, inputs))
        else:
            from chesslang.pipeline.small_files import read_in_groups

            output_lists = read_in_groups(self, inputs, self.workers)
        for outputs in output_lists:
            if len(outputs) == 1 and isinstance(skipped := outputs[0], _Skipped):
                inputs.skip(skipped.name, skipped.reason)
            else:
                yield outputs
        if error := inputs.error_if_empty():
            yield [error]

    def read(self, source: Source | ChesslangError) -> Iterator[list[Output]]:
        """Read one source of any kind. If that fails, the last output is the error."""
        if isinstance(source, ChesslangError):
            yield [source]
            return
        self.file = source.name
        try:
            yield from self._finder.read(self, source) if self._finder else self._read(source)
        except WorkerError:
            raise
        except NoGamesError as error:
            yield [error if source.is_named else _Skipped(source.name, error)]
        except ChesslangError as error:
            yield [error]

    def _read(self, source: Source) -> Iterator[list[Output]]:
        options = self.options
        content = open_records(
            source, options.encoding, options.moves_column, options.dialect, options.registry
        )
        if not isinstance(content, Iterator):
            return self._read_records(source.name, content)
        if not source.is_named and suffix_of(source.name) == ".txt":
            content = refuse_prose(source.name, content, options.dialect, options.registry)
        return self.read_text(source.name, content, source.is_terminal)

    def read_text(
        self, file: str, chunks: Iterator[str], is_typed: bool = False
    ) -> Iterator[list[Output]]:
        """Read the games of a text, detecting its dialect unless the options name one.

        `is_typed` says that the text comes from a terminal. It is then not sent to workers.
        """
        options = self.options
        dialect, note = options.dialect, ""
        if dialect is None:
            from chesslang.registry.detection import detect

            detection = detect(options.registry, file, chunks, options.rules, options.variant)
            dialect, chunks, note = detection.dialect, detection.chunks, detection.note
            if detection.diagnostic is not None:
                yield self.report(detection.diagnostic)
            if dialect is None:
                dialect = options.registry.dialect(DEFAULT_DIALECT)
                loop = GameLoop(self._make_settings(dialect, file), self.stats)
                # A visitor that rewrites the text must still get it, or its output would be empty.
                if not loop.visitor.needs_plain_text:
                    return
        yield from self._note_first_error(self._read_dialect(file, chunks, dialect, is_typed), note)

    def _read_dialect(
        self, file: str, chunks: Iterator[str], dialect: Dialect, is_typed: bool
    ) -> Iterator[list[Output]]:
        before = (self.stats.games, self.stats.errors)
        loop, offset = GameLoop(self._make_settings(dialect, file), self.stats), StreamOffset()
        if self.workers is not None and not is_typed and not dialect.grammar.is_script:
            from chesslang.pipeline.parallel import ParallelText

            chunks = yield from ParallelText(loop, self.workers, offset).outputs(chunks)
        yield from map(loop.process, loop.parse(chunks, offset))
        yield self._warn_if_empty(file, before)

    def _read_records(self, file: str, content: "RecordFile") -> Iterator[list[Output]]:
        """Read the games of a CSV, JSON or Parquet file."""
        from chesslang.pipeline.records import RecordLoop, RecordSettings
        from chesslang.sources.sampling import Sample

        options, before = self.options, (self.stats.games, self.stats.errors)
        sample = Sample(file, content, options.rules, options.variant)
        dialect, fields, doubt, note = sample.study(
            options.dialect, options.moves_column, options.registry
        )
        can_copy = self.copies_records and content.header is not None
        container = Container(content.format.suffix, content.header or "", can_copy)
        settings = RecordSettings(
            self._make_settings(dialect, file, container), content.format, fields
        )
        records = RecordLoop(settings, self.stats)
        if records.loop.visitor.needs_plain_text:
            raise ChesslangError(
                f"cannot repair {file}: it is {content.format.name}, not plain text; "
                "convert it first, with `chesslang convert --to pgn --partial`"
            )
        if not (can_copy and records.loop.visitor.needs_source):
            self.stats.containers.add(file)
        if doubt is not None:
            yield self.report(doubt)
        yield from self._note_first_error(records.outputs(sample.all_entries(), self.workers), note)
        self.stats.has_stopped |= content.has_stopped
        yield self._warn_if_empty(file, before)

    def visit(self, game: PlayedGame, dialect: Dialect, file: str) -> list[Output]:
        """Count a game that a finder has played, and return its diagnostics and its outputs."""
        loop = GameLoop(self._make_settings(dialect, file), self.stats)
        self.stats.games += game.is_valid()
        return loop.visit(game)

    def report(self, diagnostic: Diagnostic) -> list[Output]:
        """Count a diagnostic, and return it unless it is past the limit of those that are shown."""
        is_shown = self.stats.count(diagnostic.severity == "error", self.options.max_errors)
        return [diagnostic] if is_shown else []

    def closing_warnings(self) -> list[Diagnostic]:
        """Return the warnings that need the whole input, such as that no game has a queried tag."""
        query, stats = self.options.query, self.stats
        warnings = query.warnings(stats.tag_names, stats.counts) if query and stats.games else []
        stats.warnings += len(warnings)
        return warnings

    def _make_settings(
        self, dialect: Dialect, file: str, container: Container | None = None
    ) -> LoopSettings:
        self.last_settings = LoopSettings(self.options, self.make_visitor, dialect, file, container)
        return self.last_settings

    def _note_first_error(
        self, batches: Iterator[list[Output]], note: str
    ) -> Iterator[list[Output]]:
        """Add a note to the first error of an input, which says what dialect was detected."""
        errors = self.stats.errors
        for outputs in batches:
            for index, output in enumerate(outputs if note and self.stats.errors > errors else ()):
                if isinstance(output, Diagnostic) and output.severity == "error":
                    from chesslang.registry.detection import with_note

                    outputs[index], note = with_note(output, note), ""
                    break
            yield outputs

    def _warn_if_empty(self, file: str, before: tuple[int, int]) -> list[Output]:
        """Warn that a source is empty, if the counts of games and errors still equal `before`."""
        if before != (self.stats.games, self.stats.errors):
            return []
        message = "there is nothing to run here"
        return self.report(Diagnostic(file, 1, 1, 1, 1, "warning", Code.EMPTY_INPUT, message))

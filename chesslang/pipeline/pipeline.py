"""The one way from inputs to outputs, which every command and library function takes."""

from collections.abc import Callable, Collection, Iterator
from typing import TYPE_CHECKING, Protocol

from chesslang.diagnostics import ChesslangError, Diagnostic
from chesslang.interpreter.tree import PlayedGame
from chesslang.parser.reader import StreamOffset
from chesslang.pipeline.game_loop import GameLoop, LoopSettings
from chesslang.pipeline.options import ReadOptions
from chesslang.pipeline.stats import Stats, WorkerError
from chesslang.registry.dialect import Dialect
from chesslang.sources.file_kinds import refuse_unsupported
from chesslang.sources.inputs import Inputs
from chesslang.sources.source import Source
from chesslang.visitors.visitor import Output, Visitor, VisitorFactory

if TYPE_CHECKING:
    from chesslang.pipeline.workers import Workers


class GameFinder(Protocol):
    """Takes the place of the parser and the interpreter, as `extract` does for books."""

    @property
    def suffixes(self) -> Collection[str]:
        """Which files of a folder or an archive it reads."""

    def read(self, pipeline: "Pipeline", source: Source) -> Iterator[list[Output]]:
        """Yield what `pipeline.visit` and `pipeline.report` return for the games of a source."""


class Pipeline:
    """Reads games, plays them, and shows them to a visitor.

    Its methods yield lists, so that nothing waits for input that is yet to come. A list holds the
    visitor's outputs and the diagnostics, in the order of the input.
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

    def run(self, inputs: Inputs) -> Iterator[list[Output]]:
        """Read all the inputs. One that cannot be read gives its ChesslangError as an output."""
        for source in inputs:
            if isinstance(source, ChesslangError):
                yield [source]
                continue
            try:
                yield from self.read(source)
            except WorkerError:
                raise
            except ChesslangError as error:
                yield [error]

    def read(self, source: Source) -> Iterator[list[Output]]:
        """Read one source, whatever its kind."""
        self.file = source.name
        if self._finder is not None:
            return self._finder.read(self, source)
        refuse_unsupported(source.name, source.head, self.options.encoding)
        return self.read_text(source.name, source.chunks(self.options.encoding), source.is_terminal)

    def read_text(
        self, file: str, chunks: Iterator[str], is_typed: bool = False
    ) -> Iterator[list[Output]]:
        """Read a text in any dialect. One that `is_typed` at a terminal is not sent to workers."""
        dialect = self.options.dialect
        if dialect is None:
            from chesslang.registry.detection import detect

            detection = detect(self.options.registry, file, chunks, self.options.rules)
            dialect, chunks = detection.dialect, detection.chunks
            if detection.diagnostic is not None:
                yield self.report(detection.diagnostic)
            if dialect is None:
                return
        before = (self.stats.games, self.stats.errors)
        loop, offset = self._make_loop(dialect, file), StreamOffset()
        if self.workers is not None and not is_typed and not dialect.grammar.is_script:
            from chesslang.pipeline.parallel import ParallelText

            chunks = yield from ParallelText(loop, self.workers, offset).outputs(chunks)
        yield from map(loop.process, loop.parse(chunks, offset))
        if before == (self.stats.games, self.stats.errors):
            message = "there is nothing to run here"
            yield self.report(Diagnostic(file, 1, 1, 1, 1, "warning", "empty-input", message))

    def visit(self, game: PlayedGame, dialect: Dialect, file: str) -> list[Output]:
        """Count a game that a finder has played, and return its diagnostics and its outputs."""
        loop = self._make_loop(dialect, file)
        self.stats.games += game.is_valid()
        return loop.visit(game)

    def report(self, diagnostic: Diagnostic) -> list[Output]:
        """Count a diagnostic, and return it unless it is past the limit of those that are shown."""
        is_shown = self.stats.count(diagnostic.severity == "error", self.options.max_errors)
        return [diagnostic] if is_shown else []

    def closing_warnings(self) -> list[Diagnostic]:
        """Return what can be said only at the end, such as that no game has a tag of the query."""
        query, stats = self.options.query, self.stats
        warnings = query.warnings(stats.tag_names) if query and stats.games else []
        stats.warnings += len(warnings)
        return warnings

    def _make_loop(self, dialect: Dialect, file: str) -> GameLoop:
        return GameLoop(LoopSettings(self.options, self.make_visitor, dialect, file), self.stats)

"""Plays the games of one input and passes them to a visitor."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from chesslang.codes import Code
from chesslang.diagnostics import Diagnostic, InexpressibleError
from chesslang.explain.prose import prose_warning
from chesslang.grammar.expression import rule_names
from chesslang.interpreter.problems import Message, PendingDiagnostic
from chesslang.interpreter.tree import PlayedGame
from chesslang.parser.reader import StreamOffset
from chesslang.parser.splitter import RawGame, count_games
from chesslang.parser.tokens import LEX_BOUNDARIES, LEX_EVERYTHING, LEX_MOVES
from chesslang.pipeline.options import ReadOptions
from chesslang.pipeline.stats import Stats
from chesslang.registry.dialect import Dialect
from chesslang.visitors.visitor import Container, Output, Visitor, VisitorContext, VisitorFactory

if TYPE_CHECKING:
    from chesslang.explain.strict import StrictLinter
    from chesslang.interpreter.interpreter import Interpreter

_PROSE_CHECKS = 2  # How many of an input's first lists of raw games are checked for prose.


@dataclass(frozen=True, eq=False)
class LoopSettings:
    """The settings of a game loop. They can be pickled, so that a worker can make the same loop."""

    options: ReadOptions
    make_visitor: VisitorFactory
    dialect: Dialect
    file: str
    container: Container | None = None


class GameLoop:
    """Turns raw games into outputs and diagnostics, doing only the work that the visitor needs."""

    def __init__(self, settings: LoopSettings, stats: Stats) -> None:
        self.settings = settings
        self.stats = stats
        self._options = settings.options
        self.visitor = _make_visitor(settings, stats)
        # `--strict` checks the layout of a text file, so it does not apply to CSV or JSON records.
        is_linted = self._options.strict and settings.container is None
        self._linter = _make_linter(settings.dialect) if is_linted else None
        self._needs_steps = self.visitor.needs_steps or self._linter is not None
        self._prose_checks = 0

    @property
    def lex_mode(self) -> int:
        """Which tokens the lexer must produce: all, the moves, or only what separates games."""
        if self.visitor.needs_annotations or self._needs_steps:
            return LEX_EVERYTHING
        return LEX_MOVES if self.visitor.needs_moves else LEX_BOUNDARIES

    def parse(self, chunks: Iterable[str], offset: StreamOffset) -> Iterator[list[RawGame]]:
        """Yield the raw games of a text, a list at a time, as the text arrives."""
        # If workers share a file, only the one with its first part may warn that it is prose.
        self._prose_checks = _PROSE_CHECKS if offset.line == 1 else 0
        reader = self.settings.dialect.reader
        for games in reader.read_games(chunks, offset, self.visitor.needs_source, self.lex_mode):
            size = len(games) if self._prose_checks else self.visitor.batch_size or len(games)
            yield from (games[start : start + size] for start in range(0, len(games), size))

    def process(self, raw_games: list[RawGame]) -> list[Output]:
        """Return the visitor's outputs for some raw games, with the diagnostics between them."""
        outputs: list[Output] = []
        # This warning is shown last but counted first, so that `max_errors` does not hide it.
        prose_warnings = self._check_for_prose(raw_games)
        self.stats.games += count_games(raw_games)
        visit_headers = self.visitor.visit_headers
        for raw_game in raw_games:
            decided = visit_headers(raw_game)  # None unless the tags alone decide the output.
            outputs += self.visit(self._interpreter.play(raw_game)) if decided is None else decided
        return outputs + prose_warnings

    def visit(self, game: PlayedGame) -> list[Output]:
        """Return the visitor's outputs for a game that has been played, with its diagnostics."""
        self.stats.has_stopped |= game.raw.stops_reading
        self.stats.moves += len(game.main_line.moves)
        if self._linter is not None and game.is_valid():
            problems = game.diagnostics + self._linter.lint(game)
            game.diagnostics = sorted(problems, key=PendingDiagnostic.offset)
        try:
            outputs = self.visitor.visit(game)
        except InexpressibleError as error:
            message = Message(Code.INEXPRESSIBLE, str(error))
            game.diagnostics.append(PendingDiagnostic(True, game.span, message))
            outputs = []
        if Diagnostic in map(type, outputs):
            outputs = [
                output
                for output in outputs
                if not isinstance(output, Diagnostic) or self._is_shown(output)
            ]
        if not game.diagnostics:
            return outputs
        diagnostics = self._explain(game)
        # Output that was made line by line comes before the error that ended it.
        is_by_line = bool(game.answers) or self.visitor.needs_steps
        return outputs + diagnostics if is_by_line else diagnostics + outputs

    def report(self, diagnostic: Diagnostic) -> list[Output]:
        """Count a diagnostic, and return it in a list, which is empty if `max_errors` hides it."""
        return [diagnostic] if self._is_shown(diagnostic) else []

    @cached_property
    def _interpreter(self) -> "Interpreter":
        return self.settings.dialect.interpreter(
            rules=self._options.rules,
            annotations=self.visitor.needs_annotations,
            for_writing=self.visitor.only_writes,
            steps=self._needs_steps,
            partial=self._options.partial,
            variant=self._options.variant,
        )

    def _check_for_prose(self, raw_games: list[RawGame]) -> list[Output]:
        if not self._prose_checks:
            return []
        warning = prose_warning(self.settings.file, raw_games)
        self._prose_checks = 0 if warning else self._prose_checks - 1
        return self.report(warning) if warning else []

    def _is_shown(self, diagnostic: Diagnostic) -> bool:
        return self.stats.count(diagnostic.severity == "error", self._options.max_errors)

    def _explain(self, game: PlayedGame) -> list[Output]:
        """Count all of a game's problems, and explain those that are to be shown."""
        limit, settings = self._options.max_errors, self.settings
        shown = [
            pending for pending in game.diagnostics if self.stats.count(pending.is_error, limit)
        ]
        if not shown:
            return []
        from chesslang.explain.reporting import diagnose

        registry = self._options.registry
        return [diagnose(registry, settings.dialect, settings.file, each, game) for each in shown]


def _make_visitor(settings: LoopSettings, stats: Stats) -> Visitor:
    options = settings.options
    context = VisitorContext(
        options.registry,
        settings.dialect,
        settings.file,
        rules=options.rules,
        always_en_passant=options.always_en_passant,
        left_out=stats.left_out,
        tag_names=stats.tag_names,
        games_before=stats.games,
        variant=options.variant,
        counts=stats.counts,
        container=settings.container,
    )
    if options.openings is not None:
        from chesslang.openings.naming import with_openings

        return with_openings(settings.make_visitor, options.openings, options.query)(context)
    if options.query is not None:
        from chesslang.query.query_filter import QueryFilter

        return QueryFilter(context, query=options.query, inner=settings.make_visitor)
    return settings.make_visitor(context)


def _make_linter(dialect: Dialect) -> "StrictLinter | None":
    """Return the linter for `--strict`, or None if the dialect defines no export format."""
    if rule_names(dialect.grammar.rule("export")).isdisjoint({"movetext", "operation"}):
        return None
    from chesslang.explain.strict import StrictLinter

    return StrictLinter(dialect)

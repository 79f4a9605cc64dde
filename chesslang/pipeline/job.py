"""One pass over one text: read it, play it, and feed the product."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from chesslang.diagnostics import Diagnostic, InexpressibleError
from chesslang.explain.prose import prose_warning
from chesslang.grammar.expression import rule_names
from chesslang.interpreter.problems import Message, PendingDiagnostic
from chesslang.interpreter.tree import PlayedGame
from chesslang.parser.reader import StreamOffset
from chesslang.parser.splitter import RawGame, count_games
from chesslang.parser.tokens import LEX_BOUNDARIES, LEX_EVERYTHING, LEX_MOVES
from chesslang.registry.dialect import Dialect
from chesslang.registry.lookup import Registry
from chesslang.visitors.visitor import Output, Visitor, VisitorContext, VisitorFactory

if TYPE_CHECKING:
    from chesslang.interpreter.interpreter import Interpreter
    from chesslang.query.query import Query

_PROSE_LOOKS = 2  # So many stretches of an input are asked whether they are prose.


@dataclass(frozen=True, eq=False)
class Job:
    registry: Registry
    product: VisitorFactory = Visitor
    dialect: Dialect | None = None
    """None is for each input's own to be detected."""
    rules: bool = True
    strict: bool = False
    partial: bool = False
    always_en_passant: bool = False
    query: "Query | None" = None
    max_errors: int = 0
    """How many errors, and how many warnings, are explained. 0 is all."""

    def where(self, query: str | None) -> "Job":
        """This job, for just the games that a query holds for."""
        if query is None:
            return self
        from chesslang.query.query import parse_query

        return replace(self, query=parse_query(query, self.registry))


@dataclass
class Stats:
    """What has been seen so far, over all the files of a job."""

    games: int = 0
    moves: int = 0
    errors: int = 0
    warnings: int = 0
    left_out: set[str] = field(default_factory=set)
    tag_names: set[str] = field(default_factory=set)

    def closing_warnings(self, job: Job) -> list[Diagnostic]:
        found = job.query.warnings(self.tag_names) if job.query and self.games else []
        self.warnings += len(found)
        return found

    def count(self, is_error: bool, limit: int) -> bool:
        """Count a problem, and say whether it is to be shown."""
        self.errors += is_error
        self.warnings += not is_error
        return not limit or (self.errors if is_error else self.warnings) <= limit


def made_by(product: Visitor, game: PlayedGame) -> list[Output]:
    """What the product cannot express becomes an error of the game."""
    try:
        return product.visit(game)
    except InexpressibleError as error:
        game.diagnostics.append(
            PendingDiagnostic(True, game.span, Message("inexpressible", str(error)))
        )
        return []


class Pass:
    def __init__(self, job: Job, dialect: Dialect, file: str, tally: Stats) -> None:
        self._prose_looks = 0
        self._job = job
        self._dialect = dialect
        self._file = file
        self._tally = tally
        recipe = job.product
        if job.query is not None:
            from chesslang.query.query_filter import QueryFilter

            recipe = partial(QueryFilter, query=job.query, inner=recipe)
        context = VisitorContext(
            job.registry,
            dialect,
            file,
            job.rules,
            job.always_en_passant,
            tally.left_out,
            tally.tag_names,
            tally.games,
        )
        self.product = recipe(context)
        self._review = None
        if job.strict and not rule_names(dialect.grammar.rule("export")).isdisjoint(
            {"movetext", "operation"}
        ):
            from chesslang.explain.strict import StrictLinter

            self._review = StrictLinter(dialect)
        self._needs_steps = self.product.needs_steps or self._review is not None

    @cached_property
    def _interpreter(self) -> "Interpreter":
        job, product = self._job, self.product
        return self._dialect.interpreter(
            rules=job.rules,
            notes=product.needs_annotations,
            steps=self._needs_steps,
            partial=job.partial,
        )

    def scores(self, chunks: Iterable[str], resumption: StreamOffset) -> Iterator[list[RawGame]]:
        # Of a file's parts, only the first says that it is prose.
        self._prose_looks = _PROSE_LOOKS * (resumption.line == 1)
        reader, product = self._dialect.reader, self.product
        detail = LEX_MOVES if product.needs_moves else LEX_BOUNDARIES
        detail = LEX_EVERYTHING if product.needs_annotations or self._needs_steps else detail
        return reader.read_games(chunks, resumption, product.needs_source, detail)

    def outputs(self, scores: list[RawGame]) -> list[Output]:
        outputs: list[Output] = []
        closing = self._prose_warning(scores)  # Counted first, so that it is not held back.
        self._tally.games += count_games(scores)
        skim = self.product.visit_headers
        for score in scores:
            made = skim(score)
            outputs += self._played(score) if made is None else made
        return outputs + closing

    def _prose_warning(self, scores: list[RawGame]) -> list[Output]:
        if not self._prose_looks:
            return []
        warning = prose_warning(self._file, scores)
        self._prose_looks = 0 if warning else self._prose_looks - 1
        return [warning] if warning and self._is_shown(warning) else []

    def _played(self, score: RawGame) -> list[Output]:
        game = self._interpreter.play(score)
        self._tally.moves += len(game.main_line.moves)
        if self._review is not None and game.is_valid():
            game.diagnostics = sorted(
                game.diagnostics + self._review.lint(game), key=PendingDiagnostic.offset
            )
        made = made_by(self.product, game)
        if Diagnostic in map(type, made):
            made = [one for one in made if not isinstance(one, Diagnostic) or self._is_shown(one)]
        if not game.diagnostics:
            return made
        # What came of a score line by line comes before the error that ended it.
        said = self._diagnostics(game)
        return made + said if game.answers or self.product.needs_steps else said + made

    def _is_shown(self, diagnostic: Diagnostic) -> bool:
        return self._tally.count(diagnostic.severity == "error", self._job.max_errors)

    def _diagnostics(self, game: PlayedGame) -> list[Output]:
        job = self._job
        shown = [one for one in game.diagnostics if self._tally.count(one.is_error, job.max_errors)]
        if not shown:
            return []
        from chesslang.explain.reporting import diagnose

        return [diagnose(job.registry, self._dialect, self._file, one, game) for one in shown]

"""One pass over one text: read it, execute it, and make the product."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from chesslang import ir, model
from chesslang.diagnostics import Diagnostic, Inexpressible
from chesslang.engine.notation import Library, Notation
from chesslang.engine.products import Convert, Json, Models, Product, Show, Trace, shower
from chesslang.grammar.expression import names
from chesslang.machine.findings import Answer, Cause, Finding, Step
from chesslang.machine.game import Game
from chesslang.machine.interpreter import Event, Interpreter
from chesslang.machine.problems import sorted_by_place
from chesslang.reading.reader import FOREIGN_BYTES

Output = str | model.Game | Diagnostic


@dataclass(frozen=True)
class Job:
    library: Library
    product: Product = None
    dialect: str | None = None
    rules: bool = True
    strict: bool = False
    always_en_passant: bool = False
    max_errors: int = 0
    """How many errors, and how many warnings, are explained. 0 is all."""


@dataclass
class Tally:
    """What has been seen so far, over all the files of a job."""

    games: int = 0
    moves: int = 0
    errors: int = 0
    warnings: int = 0
    left_out: set[str] = field(default_factory=set)

    def count(self, is_error: bool, limit: int) -> bool:
        """Count a problem, and say whether it is to be shown."""
        self.errors += is_error
        self.warnings += not is_error
        return not limit or (self.errors if is_error else self.warnings) <= limit


def execute(
    notation: Notation, interpreter: Interpreter, chunks: Iterable[str], first_line: int = 1
) -> Iterator[list[Event]]:
    for batch in notation.reader.batches(chunks, first_line):
        yield interpreter.run(batch)
        if interpreter.stopped:
            break
    yield interpreter.finish()


class Pass:
    def __init__(self, job: Job, notation: Notation, file: str, tally: Tally) -> None:
        self._job = job
        self._notation = notation
        self._file = file
        self._tally = tally
        self._answers: list[str] = []
        self.warned_of_bytes = False
        self._review = None
        if job.strict and "movetext" in names(notation.dialect.rule("export")):
            from chesslang.engine.strict import StrictReview

            self._review = StrictReview(notation)
        steps = self._review is not None or isinstance(job.product, Trace)
        self.interpreter = Interpreter(notation.settings(job.rules, steps))
        self.interpreter.keeps_notes = steps or not isinstance(job.product, Show | None)
        self._make = self._maker(job.product)

    def outputs(self, chunks: Iterable[str], first_line: int = 1) -> Iterator[list[Output]]:
        """A list for each stretch of input, so that nothing waits for text that is yet to come."""
        findings: list[Finding] = []
        for events in execute(self._notation, self.interpreter, chunks, first_line):
            outputs: list[Output] = []
            for event in events:
                if isinstance(event, Game):
                    if self._review is not None:
                        outputs += self._diagnostics(
                            sorted_by_place(findings + self._review.game(event))
                        )
                        findings = []
                    outputs += self._game(event)
                elif isinstance(event, Finding):
                    if event.cause is not None and event.cause.code == FOREIGN_BYTES:
                        if self.warned_of_bytes:
                            continue
                        self.warned_of_bytes = True
                    # A strict review's warnings come at the game's end, and are merged with these.
                    findings.append(event)
                    if self._review is None or not event.game or event.is_error:
                        outputs += self._diagnostics(findings)
                        findings = []
                elif isinstance(event, Answer):
                    outputs += self._answer(event)
                else:
                    outputs += self._step(event)
            yield outputs

    def _maker(self, product: Product) -> Callable[[Game], Output] | None:
        job, notation = self._job, self._notation
        if isinstance(product, Show) and (product.view or not notation.dialect.is_script):
            return shower(notation, product, job.always_en_passant)
        if isinstance(product, Convert):
            exporter, left_out = job.library.notation(product.target).exporter, self._tally.left_out
            return lambda game: exporter.game(game, left_out, job.always_en_passant)
        if isinstance(product, Models | Json):
            from chesslang.engine.models import Modeller
            from chesslang.writing.game_json import game_json

            modeller = Modeller(self._file, notation.name, job.rules, job.always_en_passant)
            if isinstance(product, Models):
                return lambda game: modeller.game(game, self._answers)
            return lambda game: (
                game_json(modeller.game(game, self._answers), product.each_move) + "\n"
            )
        return None

    def _game(self, game: Game) -> list[Output]:
        self._tally.games += 1
        self._tally.moves += len(game.line.moves)
        try:
            return [] if game.failed or self._make is None else [self._make(game)]
        except Inexpressible as error:
            finding = Finding(True, game.place, Cause("inexpressible", str(error)))
            finding.game = game.number
            return self._diagnostics([finding])
        finally:
            self._answers = []

    def _answer(self, answer: Answer) -> list[Output]:
        if isinstance(self._job.product, Models | Json):
            self._answers.append(answer.text)
        return (
            [answer.text + "\n"] if isinstance(self._job.product, Show) and not self._make else []
        )

    def _step(self, step: Step) -> list[Output]:
        if self._review is not None:
            self._review.step(step)
        if isinstance(self._job.product, Trace) and not isinstance(step.instruction, ir.Notice):
            from chesslang.engine.trace import trace_line

            return [trace_line(step)]
        return []

    def _diagnostics(self, findings: list[Finding]) -> list[Output]:
        shown = [f for f in findings if self._tally.count(f.is_error, self._job.max_errors)]
        if not shown:
            return []
        from chesslang.engine.reporting import diagnose

        return [
            diagnose(self._job.library, self._notation, self._file, finding) for finding in shown
        ]

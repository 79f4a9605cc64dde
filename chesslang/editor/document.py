"""One version of a text in an editor: its problems, and the position at each of its moves."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

from chesslang import ir, model
from chesslang.diagnostics import Diagnostic
from chesslang.explain.reporting import diagnose
from chesslang.interpreter.problems import Step, describe_move, turn_name
from chesslang.interpreter.resolve import candidates
from chesslang.interpreter.tree import Line
from chesslang.io.text_stream import plain_text, text_chunks
from chesslang.model.values import position_value
from chesslang.parser.splitter import RawGame
from chesslang.parser.tokens import SourceSpan
from chesslang.pipeline.job import Stats
from chesslang.registry.detection import detect
from chesslang.registry.dialect import Dialect
from chesslang.registry.lookup import Registry
from chesslang.rules.board import NO_MOVE, NULL_MOVE, Board

MOST_SHOWN: Final = 100  # Errors, and as many warnings.

Point = tuple[int, int]  # A line and a column, as a diagnostic counts them.


@dataclass(frozen=True)
class Hover:
    """The position after the item from `start` to `end`."""

    start: Point
    end: Point
    heading: str
    position: model.Position


class Document:
    """It is read a game at a time, so that the work can stop when the text changes."""

    def __init__(self, registry: Registry, dialect: Dialect | None, file: str, text: str) -> None:
        self.lines = plain_text(text).split("\n")
        self.diagnostics: list[Diagnostic] = []
        self.held_back = 0
        if dialect is None:
            found = detect(registry, file, text_chunks(text))
            dialect, self.diagnostics = found.dialect, [found.doubt] if found.doubt else []
        self._registry, self._dialect, self._file = registry, dialect, file
        self._games = dialect.games(text_chunks(text), notes=False) if dialect else iter(())
        self._tally = Stats()
        self._scores: list[RawGame] = []
        self._starts: list[Point] = []

    def read_game(self) -> bool:
        """False once there are no more."""
        game = next(self._games, None)
        if game is None or self._dialect is None:
            return False
        for finding in game.findings:
            if self._tally.count(finding.is_error, MOST_SHOWN):
                said = diagnose(self._registry, self._dialect, self._file, finding, game)
                self.diagnostics.append(said)
            else:
                self.held_back += 1
        self._scores.append(game.score)
        self._starts.append(game.score.batch.locate(game.score.begin))
        return True

    def read_past(self, line: int) -> None:
        while (not self._starts or self._starts[-1][0] <= line) and self.read_game():
            pass

    def moment_at(self, point: Point) -> Hover | None:
        """Recording steps is slow, so only the game at that point is run again for them."""
        self.read_past(point[0])
        first = last = bisect_right(self._starts, point) - 1
        if self._dialect is None or last < 0:
            return None
        while self._scores[first].continues:
            first -= 1
        play = self._dialect.interpreter(steps=True).play
        steps = (step for score in self._scores[first : last + 1] for step in play(score).steps)
        return next((_moment(step, point) for step in steps if _holds(step.place, point)), None)


def _extent(place: SourceSpan) -> tuple[Point, Point]:
    extent = place.extent()
    return extent[:2], extent[2:]


def _holds(place: SourceSpan, point: Point) -> bool:
    start, end = _extent(place)
    return start <= point < end


def _moment(step: Step, point: Point) -> Hover | None:
    line, instruction = step.line, step.instruction
    if line is None:
        return None
    if step.move != NO_MOVE:
        return _after_move(step.place, line.position_at(step.ply - 1), step.move)
    if isinstance(instruction, ir.Command):
        return Hover(*_extent(step.place), "", model.Position(None, step.board))
    if isinstance(instruction, ir.SetUp):
        return Hover(*_extent(step.place), "", position_value(line.start))
    if isinstance(instruction, ir.Operation):
        for place, before, move in _operands(step.place, instruction, line.start):
            if _holds(place, point):
                return _after_move(place, before, move)
    return None


def _operands(
    place: SourceSpan, operation: ir.Operation, start: Board
) -> Iterator[tuple[SourceSpan, Board, int]]:
    """The moves of an operation that ran without an error, each with the position before it."""
    line = Line(start)
    for pattern, *span in operation.moves:
        for move in candidates(line, pattern) if isinstance(pattern, ir.MovePattern) else []:
            yield place.within((span[0], span[1])), line.position.copy(), move
            if operation.sequential:
                line.play(move)


def _after_move(place: SourceSpan, before: Board, move: int) -> Hover:
    what = "the turn passes" if move == NULL_MOVE else describe_move(before, move)
    heading = f"{turn_name(before)}: {what}"
    return Hover(*_extent(place), heading, position_value(before.after(move), move))

"""One version of a text in an editor: its problems, and the position at each of its moves."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

from chesslang import ir, model
from chesslang.diagnostics import Diagnostic
from chesslang.explain.reporting import diagnose
from chesslang.interpreter.problems import Step, describe_move, turn_name
from chesslang.interpreter.resolve import resolve
from chesslang.interpreter.tree import Line
from chesslang.io.text_stream import normalize_text, text_chunks
from chesslang.model.values import make_position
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
        self.lines = normalize_text(text).split("\n")
        self.diagnostics: list[Diagnostic] = []
        self.held_back = 0
        if dialect is None:
            found = detect(registry, file, text_chunks(text))
            dialect, self.diagnostics = (
                found.dialect,
                [found.diagnostic] if found.diagnostic else [],
            )
        self._registry, self._dialect, self._file = registry, dialect, file
        self._games = dialect.play_games(text_chunks(text), notes=False) if dialect else iter(())
        self._stats = Stats()
        self._raw_games: list[RawGame] = []
        self._starts: list[Point] = []

    def read_game(self) -> bool:
        """False once there are no more."""
        game = next(self._games, None)
        if game is None or self._dialect is None:
            return False
        for finding in game.diagnostics:
            if self._stats.count(finding.is_error, MOST_SHOWN):
                said = diagnose(self._registry, self._dialect, self._file, finding, game)
                self.diagnostics.append(said)
            else:
                self.held_back += 1
        self._raw_games.append(game.raw)
        self._starts.append(game.raw.buffer.line_and_column(game.raw.begin))
        return True

    def read_past(self, line: int) -> None:
        while (not self._starts or self._starts[-1][0] <= line) and self.read_game():
            pass

    def hover_at(self, point: Point) -> Hover | None:
        """Recording steps is slow, so only the game at that point is run again for them."""
        self.read_past(point[0])
        first = last = bisect_right(self._starts, point) - 1
        if self._dialect is None or last < 0:
            return None
        while self._raw_games[first].continues:
            first -= 1
        play = self._dialect.interpreter(steps=True).play
        steps = (step for score in self._raw_games[first : last + 1] for step in play(score).steps)
        return next((_hover_of(step, point) for step in steps if _holds(step.span, point)), None)


def _extent(place: SourceSpan) -> tuple[Point, Point]:
    extent = place.line_column_range()
    return extent[:2], extent[2:]


def _holds(place: SourceSpan, point: Point) -> bool:
    start, end = _extent(place)
    return start <= point < end


def _hover_of(step: Step, point: Point) -> Hover | None:
    line, instruction = step.line, step.instruction
    if line is None:
        return None
    if step.move != NO_MOVE:
        return _after_move(step.span, line.position_at(step.ply - 1), step.move)
    if isinstance(instruction, ir.Command):
        return Hover(*_extent(step.span), "", model.Position(None, step.board))
    if isinstance(instruction, ir.SetUp):
        return Hover(*_extent(step.span), "", make_position(line.start))
    if isinstance(instruction, ir.Operation):
        for place, before, move in _operands(step.span, instruction, line.start):
            if _holds(place, point):
                return _after_move(place, before, move)
    return None


def _operands(
    place: SourceSpan, operation: ir.Operation, start: Board
) -> Iterator[tuple[SourceSpan, Board, int]]:
    """The moves of an operation that ran without an error, each with the position before it."""
    line = Line(start)
    for pattern, *span in operation.moves:
        for move in resolve(line, pattern) if isinstance(pattern, ir.MovePattern) else []:
            yield place.subspan((span[0], span[1])), line.position.copy(), move
            if operation.sequential:
                line.play(move)


def _after_move(place: SourceSpan, before: Board, move: int) -> Hover:
    what = "the turn passes" if move == NULL_MOVE else describe_move(before, move)
    heading = f"{turn_name(before)}: {what}"
    return Hover(*_extent(place), heading, make_position(before.after(move), move))

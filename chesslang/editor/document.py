"""Checks one version of a text in an editor, and finds the position at any of its moves."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Final

from chesslang import ir, model
from chesslang.codes import Code
from chesslang.diagnostics import Diagnostic
from chesslang.interpreter.problems import Step, describe_move, turn_name
from chesslang.interpreter.resolve import resolve
from chesslang.interpreter.tree import Line, PlayedGame
from chesslang.io.text_stream import normalize_text, text_chunks
from chesslang.model.values import make_position
from chesslang.parser.splitter import RawGame
from chesslang.parser.tokens import SourceSpan
from chesslang.pipeline.options import ReadOptions
from chesslang.pipeline.pipeline import Pipeline
from chesslang.registry.dialect import Dialect
from chesslang.rules.board import NO_MOVE, NULL_MOVE, Board
from chesslang.visitors.visitor import Output, Visitor

MOST_SHOWN: Final = 100  # Errors, and as many warnings.

Point = tuple[int, int]  # A line and a column, counted from 1 as in a diagnostic.


@dataclass(frozen=True)
class Hover:
    """The position after the token that runs from `start` to `end`."""

    start: Point
    end: Point
    heading: str
    position: model.Position


class _RawGameVisitor(Visitor):
    """Outputs each game's tokens with their dialect, so that the game can be played again."""

    def visit(self, game: PlayedGame, /) -> list[Output]:
        return [(game.raw, self.context.dialect)]


class EditorDocument:
    """A text and its diagnostics. It is read in parts, so that an edit can interrupt the work."""

    def __init__(self, options: ReadOptions, file: str, text: str) -> None:
        self.lines = normalize_text(text).split("\n")
        self.diagnostics: list[Diagnostic] = []
        self._pipeline = Pipeline(replace(options, max_errors=MOST_SHOWN), _RawGameVisitor)
        self._outputs = self._pipeline.read_text(file, text_chunks(text))
        self._games: list[tuple[RawGame, Dialect]] = []
        self._starts: list[Point] = []

    @property
    def held_back(self) -> int:
        """The number of problems so far that are past the limit of those shown."""
        stats = self._pipeline.stats
        return max(stats.errors - MOST_SHOWN, 0) + max(stats.warnings - MOST_SHOWN, 0)

    def read_more(self) -> bool:
        """Check the next few games, and return False if there were none."""
        outputs = next(self._outputs, None)
        for output in outputs or []:
            if isinstance(output, tuple):
                raw_game, dialect = output
                self._games.append((raw_game, dialect))
                self._starts.append(raw_game.buffer.line_and_column(raw_game.begin))
            # A file that the user has only just opened is empty, and that is no problem.
            elif isinstance(output, Diagnostic) and output.code != Code.EMPTY_INPUT:
                self.diagnostics.append(output)
        return outputs is not None

    def read_past(self, line: int) -> None:
        """Check at least as far as the end of the game that holds a line."""
        while (not self._starts or self._starts[-1][0] <= line) and self.read_more():
            pass

    def hover_at(self, point: Point) -> Hover | None:
        """Return the position after the token at a point, if there is one.

        Recording every step is slow, so only the game at that point is played again to get them.
        """
        self.read_past(point[0])
        first = last = bisect_right(self._starts, point) - 1
        if last < 0:
            return None
        while self._games[first][0].continues:  # A script comes in several parts.
            first -= 1
        play = self._games[first][1].interpreter(steps=True).play
        games = self._games[first : last + 1]
        steps = (step for raw_game, _ in games for step in play(raw_game).steps)
        return next((_hover_of(step, point) for step in steps if _holds(step.span, point)), None)


def _ends(span: SourceSpan) -> tuple[Point, Point]:
    extent = span.line_column_range()
    return extent[:2], extent[2:]


def _holds(span: SourceSpan, point: Point) -> bool:
    start, end = _ends(span)
    return start <= point < end


def _hover_of(step: Step, point: Point) -> Hover | None:
    line, instruction = step.line, step.instruction
    if line is None:
        return None
    if step.move != NO_MOVE:
        return _after_move(step.span, line.position_at(step.ply - 1), step.move)
    if isinstance(instruction, ir.Command):
        return Hover(*_ends(step.span), "", model.Position(None, step.board))
    if isinstance(instruction, ir.SetUp):
        return Hover(*_ends(step.span), "", make_position(line.start))
    if isinstance(instruction, ir.Operation):
        for span, before, move in _operands(step.span, instruction, line.start):
            if _holds(span, point):
                return _after_move(span, before, move)
    return None


def _operands(
    span: SourceSpan, operation: ir.Operation, start: Board
) -> Iterator[tuple[SourceSpan, Board, int]]:
    """Yield the legal moves of an EPD operation, each with its span and the position before it."""
    line = Line(start)
    for pattern, *offsets in operation.moves:
        for move in resolve(line, pattern) if isinstance(pattern, ir.MovePattern) else []:
            yield span.subspan((offsets[0], offsets[1])), line.position.copy(), move
            if operation.sequential:
                line.play(move)


def _after_move(span: SourceSpan, before: Board, move: int) -> Hover:
    what = "the turn passes" if move == NULL_MOVE else describe_move(before, move)
    heading = f"{turn_name(before)}: {what}"
    return Hover(*_ends(span), heading, make_position(before.after(move), move))

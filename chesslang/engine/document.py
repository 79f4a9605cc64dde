"""One version of a text in an editor: its problems, and the position at each of its moves."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

from chesslang import ir, model
from chesslang.diagnostics import Diagnostic
from chesslang.engine.job import Tally, execute
from chesslang.engine.models import position_model
from chesslang.engine.notation import Library
from chesslang.engine.replay import Replay
from chesslang.machine.explain import describe_move
from chesslang.machine.findings import Finding, Step, turn_name
from chesslang.machine.game import Game, Line
from chesslang.machine.interpreter import Interpreter
from chesslang.machine.position import NO_MOVE, NULL_MOVE, Position
from chesslang.machine.resolve import candidates
from chesslang.reading.source import text_chunks
from chesslang.writing.positions import position_writer

MOST_SHOWN: Final = 100  # Errors, and as many warnings.

Point = tuple[int, int]  # A line and a column, as a diagnostic counts them.


@dataclass(frozen=True)
class Moment:
    """The position after the item from `start` to `end`."""

    start: Point
    end: Point
    heading: str
    position: model.Position


class Document:
    """It is read a game at a time, so that the work can stop when the text changes."""

    def __init__(self, library: Library, dialect: str | None, file: str, text: str) -> None:
        chunks = list(text_chunks(text))
        self.lines = "".join(chunks).split("\n")
        self._replay = Replay(library, dialect, file, iter(chunks))
        self._events = self._replay.events()
        self._tally = Tally()
        self._game_lines = [1]  # The lines at whose start a game starts.
        self.diagnostics: list[Diagnostic] = list(filter(None, [self._replay.doubt]))
        self.held_back = 0

    def read_game(self) -> bool:
        """False once there are no more."""
        for event in self._events:
            if isinstance(event, Finding):
                if self._tally.count(event.is_error, MOST_SHOWN):
                    self.diagnostics.append(self._replay.diagnose(event))
                else:
                    self.held_back += 1
            elif isinstance(event, Game):
                if event.place.batch.starts_line(event.place.index):
                    self._game_lines.append(_extent(event.place)[0][0])
                return True
        return False

    def read_past(self, line: int) -> None:
        while self._game_lines[-1] <= line and self.read_game():
            pass

    def moment_at(self, point: Point) -> Moment | None:
        """Recording steps is slow, so only the game at that point is run again for them."""
        notation = self._replay.notation
        if notation is None:
            return None
        self.read_past(point[0])
        index = bisect_right(self._game_lines, point[0])
        first, after = [*self._game_lines[index - 1 : index + 1], len(self.lines) + 1][:2]
        text = "\n".join(self.lines[first - 1 : after - 1])
        interpreter = Interpreter(notation.settings(steps=True))
        for events in execute(notation, interpreter, text_chunks(text), first):
            for step in events:
                if isinstance(step, Step) and _holds(step.place, point):
                    return _moment(step, point)
        return None


def _extent(place: ir.Place) -> tuple[Point, Point]:
    start, end = place.offsets()
    return place.batch.locate(start), place.batch.locate(end)


def _holds(place: ir.Place, point: Point) -> bool:
    start, end = _extent(place)
    return start <= point < end


def _moment(step: Step, point: Point) -> Moment | None:
    line, instruction = step.line, step.instruction
    if line is None:
        return None
    if step.move != NO_MOVE:
        return _after_move(step.place, line.position_at(step.ply - 1), step.move)
    if isinstance(instruction, ir.Command):
        return Moment(*_extent(step.place), "", model.Position(None, step.board))
    if isinstance(instruction, ir.SetUp):
        return Moment(*_extent(step.place), "", _with_fen(line.start))
    if isinstance(instruction, ir.Operation):
        for place, before, move in _operands(step.place, instruction, line.start):
            if _holds(place, point):
                return _after_move(place, before, move)
    return None


def _operands(
    place: ir.Place, operation: ir.Operation, start: Position
) -> Iterator[tuple[ir.Place, Position, int]]:
    """The moves of an operation that ran without an error, each with the position before it."""
    line = Line(start)
    for pattern, *span in operation.moves:
        for move in candidates(line, pattern) if isinstance(pattern, ir.Move) else []:
            yield place.within((span[0], span[1])), line.position.copy(), move
            if operation.sequential:
                line.play(move)


def _after_move(place: ir.Place, before: Position, move: int) -> Moment:
    what = "the turn passes" if move == NULL_MOVE else describe_move(before, move)
    heading = f"{turn_name(before)}: {what}"
    return Moment(*_extent(place), heading, _with_fen(before.after(move), move))


def _with_fen(position: Position, last_move: int = NO_MOVE) -> model.Position:
    return position_model(position, position_writer().write(position, False), last_move)

"""Choosing between the readings of an ambiguous move by what follows it."""

from chesslang.interpreter.tree import Line
from chesslang.ir import (
    CHECK,
    CHECKMATE,
    VARIATION_END,
    VARIATION_START,
    ErrorToken,
    MovePattern,
    Result,
)
from chesslang.limits import LOOKAHEAD_PLIES, LOOKAHEAD_STEPS_PER_GAME
from chesslang.parser.splitter import RawGame
from chesslang.repair.hypothesis import NEVER, LineSlot
from chesslang.repair.search import Search
from chesslang.rules.board import Board
from chesslang.rules.movegen import check_level


def matches_check_mark(position: Board, pattern: MovePattern, move: int) -> bool:
    """Whether a move gives check just when the pattern says so."""
    given = check_level(position, move)
    return given == 2 if pattern.marks & CHECKMATE else bool(given) == bool(pattern.marks & CHECK)


class Lookahead:
    """The search for one game, with no edits, and a bounded number of steps in all."""

    def __init__(self, score: RawGame) -> None:
        self._score = score
        self.steps_left = LOOKAHEAD_STEPS_PER_GAME

    def best_moves(
        self, line: Line, pattern: MovePattern, moves: list[int], item: int
    ) -> list[int]:
        """The readings that stay legal the longest and, of those, best fit the check marks."""
        slots, ranks = self._upcoming(item), []

        def price(index: int, before: Line, move: int) -> int:
            return not matches_check_mark(before.position, slots[index].patterns[0], move)

        for move in moves:
            start = Line(line.position, line, len(line.moves))
            start.play(move)
            search = Search(start, slots, price, self.steps_left)
            ends = search.outcomes([search.as_written([])], NEVER, 0)
            self.steps_left = search.steps_left
            if self.steps_left <= 0:
                return moves
            own = not matches_check_mark(line.position, pattern, move)
            ranks.append(min((-end.reach, own, end.cost) for end in ends))
        return [move for move, rank in zip(moves, ranks, strict=True) if rank == min(ranks)]

    def _upcoming(self, item: int) -> list[LineSlot]:
        """The moves after an item in the same line, as far as the lookahead goes."""
        slots: list[LineSlot] = []
        depth = 0
        for later in range(item + 1, self._score.last):
            instruction = self._score.buffer.instructions[later]
            depth += (instruction.kind == VARIATION_START) - (instruction.kind == VARIATION_END)
            if depth < 0 or len(slots) == LOOKAHEAD_PLIES:
                break
            if depth == 0 and isinstance(instruction, Result | ErrorToken):
                break
            if depth == 0 and isinstance(instruction, MovePattern):
                slots.append(LineSlot([instruction]))
        return slots

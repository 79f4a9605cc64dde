"""Choosing between the readings of an ambiguous move by what follows it."""

from chesslang.ir import (
    CHECK,
    CHECKMATE,
    VARIATION_END,
    VARIATION_START,
    Fault,
    MovePattern,
    Result,
)
from chesslang.limits import LOOKAHEAD_PLIES, LOOKAHEAD_STEPS_PER_GAME
from chesslang.machine.game import Line
from chesslang.machine.resolve import candidates
from chesslang.reading.scores import Score
from chesslang.rules.board import Board
from chesslang.rules.moves import is_checkmate


def agreeing_with_check(position: Board, pattern: MovePattern, moves: list[int]) -> list[int]:
    """The moves that give check just when the pattern says so; all of them if none does."""
    if len(moves) < 2:
        return moves
    if pattern.marks & CHECKMATE:
        return [move for move in moves if is_checkmate(position.after(move))] or moves
    claimed = bool(pattern.marks & CHECK)
    return [move for move in moves if position.after(move).in_check == claimed] or moves


class Lookahead:
    """The search for one game, which may take a bounded number of steps in all."""

    def __init__(self, score: Score) -> None:
        self._score = score
        self.steps_left = LOOKAHEAD_STEPS_PER_GAME

    def upcoming(self, index: int) -> list[MovePattern]:
        """The moves after an item in the same line, as far as the lookahead goes."""
        moves: list[MovePattern] = []
        depth = 0
        for later in range(index + 1, self._score.last):
            instruction = self._score.batch.instructions[later]
            depth += (instruction.kind == VARIATION_START) - (instruction.kind == VARIATION_END)
            if depth < 0 or len(moves) == LOOKAHEAD_PLIES:
                break
            if depth == 0 and isinstance(instruction, Result | Fault):
                break
            if depth == 0 and isinstance(instruction, MovePattern):
                moves.append(instruction)
        return moves

    def survivors(
        self, line: Line, moves: list[int], preferred: list[int], upcoming: list[MovePattern]
    ) -> list[int]:
        """The readings that stay legal the longest. Check marks are trusted as far as they work."""
        best, furthest = preferred, -1
        for choices, trust_marks in ((preferred, True), (preferred, False), (moves, False)):
            reaches = [self._reach(line, move, upcoming, trust_marks) for move in choices]
            if self.steps_left <= 0:
                return preferred
            if max(reaches) > furthest:
                furthest = max(reaches)
                best = [move for move, far in zip(choices, reaches, strict=True) if far == furthest]
            if furthest == len(upcoming):
                break
        return best

    def _reach(self, line: Line, move: int, upcoming: list[MovePattern], trust_marks: bool) -> int:
        """How many of the upcoming moves can be played after `move`, on their best reading."""
        furthest = 0
        pending = [(line, len(line.moves), line.position, move, 0)]
        while pending and self.steps_left > 0 and furthest < len(upcoming):
            parent, branch, start, move, played = pending.pop()
            trial = Line(start, parent, branch)
            trial.play(move)
            while played < len(upcoming):
                self.steps_left -= 1
                found = candidates(trial, upcoming[played])
                if trust_marks:
                    found = agreeing_with_check(trial.position, upcoming[played], found)
                if not found:
                    break
                played += 1
                for other in found[1:]:
                    pending.append((trial, len(trial.moves), trial.position.copy(), other, played))
                trial.play(found[0])
            furthest = max(furthest, played)
        return furthest

"""Choosing between the readings of an ambiguous move by what follows it."""

from chesslang.ir import (
    CHECK,
    CHECKMATE,
    Count,
    Fault,
    Instruction,
    Move,
    Result,
    SetUp,
    Tag,
    VariationEnd,
    VariationStart,
)
from chesslang.limits import LOOKAHEAD_PLIES, LOOKAHEAD_STEPS_PER_GAME
from chesslang.machine.game import Line
from chesslang.machine.position import Position
from chesslang.machine.resolve import candidates
from chesslang.machine.rules import is_checkmate


def upcoming_moves(instructions: list[Instruction], index: int) -> list[Move]:
    """The moves after `index` in the same line, as far as the lookahead goes."""
    moves: list[Move] = []
    depth = 0
    for later in range(index + 1, len(instructions)):
        instruction = instructions[later]
        depth += isinstance(instruction, VariationStart) - isinstance(instruction, VariationEnd)
        if (
            depth < 0
            or len(moves) == LOOKAHEAD_PLIES
            or isinstance(instruction, Tag | SetUp | Count)
        ):
            break
        if depth == 0 and isinstance(instruction, Result | Fault):
            break
        if depth == 0 and isinstance(instruction, Move):
            moves.append(instruction)
    return moves


def agreeing_with_check(position: Position, pattern: Move, moves: list[int]) -> list[int]:
    """The moves that give check just when the pattern says so; all of them if none does."""
    if len(moves) < 2:
        return moves
    if pattern.marks & CHECKMATE:
        return [move for move in moves if is_checkmate(position.after(move))] or moves
    claimed = bool(pattern.marks & CHECK)
    return [move for move in moves if position.after(move).in_check == claimed] or moves


class Lookahead:
    """The search for one game, which may take a bounded number of steps in all."""

    def __init__(self) -> None:
        self.steps_left = LOOKAHEAD_STEPS_PER_GAME

    def survivors(
        self, line: Line, moves: list[int], preferred: list[int], upcoming: list[Move]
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

    def _reach(self, line: Line, move: int, upcoming: list[Move], trust_marks: bool) -> int:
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

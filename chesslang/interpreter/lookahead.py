"""Chooses between the legal moves that an ambiguous text fits, by the moves that follow it.

Descriptive notation needs this: `Kt-B3` may be either knight's move until a later move shows which.
Each candidate is played, and a best-first search follows the rest of the line from there, through
any further ambiguous moves.
"""

from heapq import heappop, heappush
from itertools import count

from chesslang.interpreter.resolve import find_plain_move, resolve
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
from chesslang.rules.board import NO_MOVE, Board
from chesslang.rules.movegen import GIVES_MATE, NO_CHECK, check_level, position_key

_FORK_STEPS = 8  # What each branch of an ambiguous move counts. A plain move is one step.


def matches_check_mark(position: Board, pattern: MovePattern, move: int) -> bool:
    """Say whether a move gives check or mate exactly when the pattern says so."""
    level = check_level(position, move)
    if pattern.marks & CHECKMATE:
        return level == GIVES_MATE
    return (level != NO_CHECK) == bool(pattern.marks & CHECK)


class Lookahead:
    """Looks ahead in one game, for a bounded number of steps in all."""

    def __init__(self, raw_game: RawGame) -> None:
        self._raw_game = raw_game
        self.steps_left = LOOKAHEAD_STEPS_PER_GAME

    def best_moves(
        self, line: Line, pattern: MovePattern, moves: list[int], token_index: int
    ) -> list[int]:
        """Keep the moves after which the line stays legal longest, and best fits the check marks.

        All are kept if the steps run out.
        """
        upcoming, ranks = self._upcoming(token_index), []
        for move in moves:
            plies, wrong_marks = self._follow(_branch(line, move), upcoming)
            if self.steps_left <= 0:
                return moves
            is_own_mark_wrong = not matches_check_mark(line.position, pattern, move)
            ranks.append((-plies, is_own_mark_wrong, wrong_marks))
        return [move for move, rank in zip(moves, ranks, strict=True) if rank == min(ranks)]

    def _follow(self, start: Line, patterns: list[MovePattern]) -> tuple[int, int]:
        """Return the most patterns that can be played, and then the fewest wrong check marks."""
        order = count()  # It breaks ties in the queue, since lines cannot be compared.
        queue = [(0, 0, next(order), start)]
        forked: set[tuple[int, object]] = set()
        best = (0, 0)
        while queue and self.steps_left > 0:
            wrong_marks, negative_ply, _, line = heappop(queue)
            ply, moves = -negative_ply, []
            for pattern in patterns[ply:]:
                move = find_plain_move(line.position, pattern)
                moves = [move] if move != NO_MOVE else resolve(line, pattern)
                if len(moves) != 1:
                    break
                if pattern.marks & (CHECK | CHECKMATE):
                    wrong_marks += not matches_check_mark(line.position, pattern, moves[0])
                line.play(moves[0])
                ply += 1
            self.steps_left -= ply + negative_ply + 1
            best = max(best, (ply, -wrong_marks))
            if ply == len(patterns):
                if not queue or queue[0][0] >= -best[1]:
                    break
            elif (key := (ply, position_key(line.position))) not in forked:
                forked.add(key)
                self.steps_left -= _FORK_STEPS * len(moves)
                for move in moves:
                    is_wrong = not matches_check_mark(line.position, patterns[ply], move)
                    entry = (wrong_marks + is_wrong, -ply - 1, next(order), _branch(line, move))
                    heappush(queue, entry)
        return best[0], -best[1]

    def _upcoming(self, token_index: int) -> list[MovePattern]:
        """List the moves after a token in the same line, up to the limit of the lookahead."""
        patterns: list[MovePattern] = []
        depth = 0
        for later in range(token_index + 1, self._raw_game.last):
            instruction = self._raw_game.buffer.instructions[later]
            depth += (instruction.kind == VARIATION_START) - (instruction.kind == VARIATION_END)
            if depth < 0 or len(patterns) == LOOKAHEAD_PLIES:
                break
            if depth == 0 and isinstance(instruction, Result | ErrorToken):
                break
            if depth == 0 and isinstance(instruction, MovePattern):
                patterns.append(instruction)
        return patterns


def _branch(line: Line, move: int) -> Line:
    """Return a new line that goes on from the end of another with one move."""
    branch = Line(line.position, line, len(line.moves))
    branch.play(move)
    return branch

"""How unlike real play a line is, in tenths of a nat.

A wrong reading puts a piece on the wrong square, where both players then seem to overlook that
it can be taken, or what it could take. That is nearly all that is judged here.
"""

from chesslang import ir
from chesslang.rules.board import FIRST_SPECIAL, Board, origin_of, promotion_of, target_of
from chesslang.rules.geometry import ATTACKERS, BIT_OF, EMPTY, REACH, ROLE_OF, SIDE_OF
from chesslang.rules.moves import threat

_WORTH = (0, 1, 3, 3, 5, 9, 50)
# By the pawns' worth that a move passes up, and that it gives away.
_OVERLOOKED = (0, 9, 16, 22, 26)
_GIVEN_AWAY = (0, 8, 14, 18, 22)
_UNDERPROMOTION = 30


class Plausibility:
    """It remembers the positions that the readings of one line share."""

    def __init__(self, start: Board) -> None:
        self._start = start
        self._costs: dict[tuple[bytes, int], int] = {}

    def cost(self, moves: list[int]) -> int:
        position, total = self._start.copy(), 0
        for move in moves:
            key = (bytes(position.cells), move)
            if key not in self._costs:
                self._costs[key] = _move_cost(position, move)
            total += self._costs[key]
            position.make(move)
        return total


def _move_cost(position: Board, move: int) -> int:
    if move >= FIRST_SPECIAL:
        return _UNDERPROMOTION * (promotion_of(move) not in (ir.NO_ROLE, ir.QUEEN))
    gain = _exchange(position.cells, origin_of(move), target_of(move))
    passed_up = _best_capture(position) - max(gain, 0)
    return _OVERLOOKED[min(max(passed_up, 0), 4)] + _GIVEN_AWAY[min(max(-gain, 0), 4)]


def _best_capture(position: Board) -> int:
    cells, side, best = position.cells, position.turn, 0
    own = [square for square, cell in enumerate(cells) if SIDE_OF[cell] == side]
    for target in [square for square, cell in enumerate(cells) if SIDE_OF[cell] == 1 - side]:
        if _WORTH[ROLE_OF[cells[target]]] > best:
            row = target * 64
            for origin in own:
                if (
                    ATTACKERS[row + origin] & BIT_OF[cells[origin]]
                    and position.is_open(target, origin)
                    and threat(position, origin | target << 6) == ir.NO_SQUARE
                ):
                    best = max(best, _exchange(cells, origin, target))
    return best


def _exchange(cells: bytearray, origin: int, target: int) -> int:
    """What a move wins if both sides go on capturing on its square for as long as that pays."""
    board = Board(cells)
    cells, gain = board.cells, _WORTH[ROLE_OF[cells[target]]]
    cells[target], cells[origin] = cells[origin], EMPTY
    side = 1 - SIDE_OF[cells[target]]
    takers = [
        (ROLE_OF[cells[square]], square)
        for square in REACH[ir.QUEEN * 64 + target] + REACH[ir.KNIGHT * 64 + target]
        if SIDE_OF[cells[square]] == side
        and ATTACKERS[target * 64 + square] & BIT_OF[cells[square]]
        and board.is_open(target, square)
    ]
    return gain - max(_exchange(cells, min(takers)[1], target), 0) if takers else gain

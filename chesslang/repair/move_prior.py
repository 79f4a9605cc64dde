"""How unlike real play a line is, in tenths of a nat.

A wrong reading puts a piece on the wrong square, where both players then seem to overlook that
it can be taken, or what it could take. And some squares suit a piece better than others.
"""

from chesslang.rules.attacks import ATTACK_BIT, ATTACKERS, EMPTY, REACH, ROLE_OF, SIDE_OF
from chesslang.rules.board import FIRST_SPECIAL_MOVE, Board, origin_of, promotion_of, target_of
from chesslang.rules.movegen import checker_after
from chesslang.rules.pieces import KNIGHT, NO_ROLE, NO_SQUARE, QUEEN

_WORTH = (0, 1, 3, 3, 5, 9, 50)
# By the pawns' worth that a move passes up, and that it gives away.
_OVERLOOKED = (0, 9, 16, 22, 26)
_GIVEN_AWAY = (0, 8, 14, 18, 22)
_UNDERPROMOTION = 30
_FORCEFUL = 10  # Castling, or a capture that loses nothing, is likelier than most moves.

# How seldom a quiet move goes to a square, from pawn to king, as White sees the board. Each step
# is 0.4 nats. tests/bench/quiet_moves.py counts it.
NEUTRAL = 3
_SELDOM = (
    "33333333 00000011 00000000 00110110 42100345 44211434 33333333 33333333 "
    "44332234 42111133 31000012 12001042 31000015 61000007 53212124 57344285 "
    "63222245 53221234 42101121 31112124 21211121 21111214 30231203 54543359 "
    "22121222 11112212 21112122 22121222 32222222 32322323 53323335 44212553 "
    "11101110 21011021 21110000 11100112 32100121 23232212 42233223 35545455 "
    "44343433 33323234 32223213 42212123 43221224 52221235 42354324 52564557 "
).replace(" ", "")
_PER_STEP = 4


class Plausibility:
    """It remembers the positions that the readings of one line share."""

    def __init__(self, start: Board) -> None:
        self._start = start
        self._costs: dict[tuple[bytes, int], tuple[int, int, int]] = {}

    def cost(self, moves: list[int]) -> int:
        position, total = self._start.copy(), 0
        # What is passed up again and again may be so for a reason that is not seen here.
        times = [0] * 64
        for move in moves:
            key = (bytes(position.cells), move)
            if key not in self._costs:
                self._costs[key] = _move_cost(position, move)
            own, overlooked, square = self._costs[key]
            times[square] += overlooked > 0
            total += own + overlooked // max(times[square], 1)
            position.make(move)
        return total


def _move_cost(position: Board, move: int) -> tuple[int, int, int]:
    """The move's own cost, that of the best capture that it passes up, and where that is."""
    if move >= FIRST_SPECIAL_MOVE:
        is_odd = promotion_of(move) not in (NO_ROLE, QUEEN)
        return _UNDERPROMOTION if is_odd else -_FORCEFUL, 0, 0
    gain = exchange(position.cells, origin_of(move), target_of(move))
    best, square = _best_capture(position)
    cost = _GIVEN_AWAY[min(max(-gain, 0), 4)]
    if position.captured_role(move):
        cost -= _FORCEFUL * (gain >= 0)
    elif not position.in_check:
        cost += _PER_STEP * (int(_SELDOM[table_index(position, move)]) - NEUTRAL)
    return cost, _OVERLOOKED[min(max(best - max(gain, 0), 0), 4)], square


def table_index(position: Board, move: int) -> int:
    role = ROLE_OF[position.cells[origin_of(move)]]
    return (role - 1) * 64 + (target_of(move) ^ 56 * position.turn)


def _best_capture(position: Board) -> tuple[int, int]:
    cells, side, best = position.cells, position.turn, (0, 0)
    own = [square for square, cell in enumerate(cells) if SIDE_OF[cell] == side]
    for target in [square for square, cell in enumerate(cells) if SIDE_OF[cell] == 1 - side]:
        if _WORTH[ROLE_OF[cells[target]]] > best[0]:
            row = target * 64
            for origin in own:
                if (
                    ATTACKERS[row + origin] & ATTACK_BIT[cells[origin]]
                    and position.is_path_clear(target, origin)
                    and checker_after(position, origin | target << 6) == NO_SQUARE
                ):
                    best = max(best, (exchange(cells, origin, target), target))
    return best


def exchange(cells: bytearray, origin: int, target: int) -> int:
    """What a move wins if both sides go on capturing on its square for as long as that pays."""
    board = Board(cells)
    cells, gain = board.cells, _WORTH[ROLE_OF[cells[target]]]
    cells[target], cells[origin] = cells[origin], EMPTY
    side = 1 - SIDE_OF[cells[target]]
    takers = [
        (ROLE_OF[cells[square]], square)
        for square in REACH[QUEEN * 64 + target] + REACH[KNIGHT * 64 + target]
        if SIDE_OF[cells[square]] == side
        and ATTACKERS[target * 64 + square] & ATTACK_BIT[cells[square]]
        and board.is_path_clear(target, square)
    ]
    return gain - max(exchange(cells, min(takers)[1], target), 0) if takers else gain

"""How unlike real play a line is, in tenths of a nat.

A wrong repair puts a piece on the wrong square. Both players then seem to overlook that it can be
taken, or what it could take. Static exchange evaluation finds such oversights, and a piece-square
table adds how seldom a piece goes to a square.
"""

from typing import NamedTuple

from chesslang.rules.attacks import ATTACK_BIT, ATTACKERS, EMPTY, REACH, ROLE_OF, SIDE_OF
from chesslang.rules.board import FIRST_SPECIAL_MOVE, Board, origin_of, promotion_of, target_of
from chesslang.rules.movegen import checker_after
from chesslang.rules.pieces import KNIGHT, NO_ROLE, NO_SQUARE, QUEEN

_PIECE_VALUES = (0, 1, 3, 3, 5, 9, 50)  # In pawns, by role.
# The cost of a move, by the pawns' worth of material that it fails to take or gives away.
_OVERLOOKED = (0, 9, 16, 22, 26)
_GIVEN_AWAY = (0, 8, 14, 18, 22)
_UNDERPROMOTION = 30
_FORCEFUL_BONUS = 10  # Castling, or a capture that loses nothing, is likelier than most moves.

# How seldom a quiet move goes to a square, for each piece from pawn to king, as White sees the
# board. tests/bench/quiet_moves.py counts this table from real games.
_PIECE_SQUARE_RARITY = (
    "33333333 00000011 00000000 00110110 42100345 44211434 33333333 33333333 "
    "44332234 42111133 31000012 12001042 31000015 61000007 53212124 57344285 "
    "63222245 53221234 42101121 31112124 21211121 21111214 30231203 54543359 "
    "22121222 11112212 21112122 22121222 32222222 32322323 53323335 44212553 "
    "11101110 21011021 21110000 11100112 32100121 23232212 42233223 35545455 "
    "44343433 33323234 32223213 42212123 43221224 52221235 42354324 52564557 "
).replace(" ", "")
NEUTRAL_RARITY = 3
_COST_PER_RARITY = 4


class _MoveCost(NamedTuple):
    own: int
    overlooked: int
    """The cost of not playing the best capture instead."""
    capture_square: int


class MovePrior:
    """Prices lines from one start, and remembers the positions that they share."""

    def __init__(self, start: Board) -> None:
        self._start = start
        self._costs: dict[tuple[bytes, int], _MoveCost] = {}

    def cost(self, moves: list[int], first_ply: int = 0) -> int:
        """Price the moves from `first_ply` on. Earlier ones are only played."""
        if self._start.is_variant:
            return 0  # Nothing here is known to hold under other rules.
        position, total = self._start.copy(), 0
        # A capture that is passed up again and again probably has a flaw that is not seen here.
        times_overlooked = [0] * 64
        for ply, move in enumerate(moves):
            if ply >= first_ply:
                key = (bytes(position.cells), move)
                if key not in self._costs:
                    self._costs[key] = _move_cost(position, move)
                own, overlooked, square = self._costs[key]
                times_overlooked[square] += overlooked > 0
                total += own + overlooked // max(times_overlooked[square], 1)
            position.make(move)
        return total


def _move_cost(position: Board, move: int) -> _MoveCost:
    if move >= FIRST_SPECIAL_MOVE:
        is_underpromotion = promotion_of(move) not in (NO_ROLE, QUEEN)
        return _MoveCost(_UNDERPROMOTION if is_underpromotion else -_FORCEFUL_BONUS, 0, 0)
    gain = static_exchange(position.cells, origin_of(move), target_of(move))
    best_gain, square = _best_capture(position)
    cost = _GIVEN_AWAY[min(max(-gain, 0), 4)]
    if position.captured_role(move):
        cost -= _FORCEFUL_BONUS * (gain >= 0)
    elif not position.in_check:
        rarity = int(_PIECE_SQUARE_RARITY[piece_square_index(position, move)])
        cost += _COST_PER_RARITY * (rarity - NEUTRAL_RARITY)
    return _MoveCost(cost, _OVERLOOKED[min(max(best_gain - max(gain, 0), 0), 4)], square)


def piece_square_index(position: Board, move: int) -> int:
    role = ROLE_OF[position.cells[origin_of(move)]]
    return (role - 1) * 64 + (target_of(move) ^ 56 * position.turn)


def _best_capture(position: Board) -> tuple[int, int]:
    """Return the most material that the side to move can win by a capture, and its square."""
    cells, side, best = position.cells, position.turn, (0, 0)
    own_squares = [square for square, cell in enumerate(cells) if SIDE_OF[cell] == side]
    for target in [square for square, cell in enumerate(cells) if SIDE_OF[cell] == 1 - side]:
        if _PIECE_VALUES[ROLE_OF[cells[target]]] > best[0]:
            row = target * 64
            for origin in own_squares:
                if (
                    ATTACKERS[row + origin] & ATTACK_BIT[cells[origin]]
                    and position.is_path_clear(target, origin)
                    and checker_after(position, origin | target << 6) == NO_SQUARE
                ):
                    best = max(best, (static_exchange(cells, origin, target), target))
    return best


def static_exchange(cells: bytearray, origin: int, target: int) -> int:
    """Return what a move wins if both sides go on capturing on its square while that pays."""
    board = Board(cells)
    cells, gain = board.cells, _PIECE_VALUES[ROLE_OF[cells[target]]]
    cells[target], cells[origin] = cells[origin], EMPTY
    side = 1 - SIDE_OF[cells[target]]
    attackers = [
        (ROLE_OF[cells[square]], square)
        for square in REACH[QUEEN * 64 + target] + REACH[KNIGHT * 64 + target]
        if SIDE_OF[cells[square]] == side
        and ATTACKERS[target * 64 + square] & ATTACK_BIT[cells[square]]
        and board.is_path_clear(target, square)
    ]
    if not attackers:
        return gain
    return gain - max(static_exchange(cells, min(attackers)[1], target), 0)

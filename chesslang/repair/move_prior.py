"""Estimates how unlikely a line of moves is in real play, as a cost in tenths of a nat.

A wrong repair puts a piece on the wrong square. Both players then seem to overlook that it can be
taken, or what it could take. Static exchange evaluation finds such oversights, and a piece-square
table adds how seldom a piece goes to a square.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from typing import Final

from chesslang.rules.attacks import ATTACK_BIT, ATTACKERS, EMPTY, REACH, ROLE_OF, SIDE_OF
from chesslang.rules.board import FIRST_SPECIAL_MOVE, Board, origin_of, promotion_of, target_of
from chesslang.rules.movegen import checker_after
from chesslang.rules.pieces import KNIGHT, NO_ROLE, NO_SQUARE, QUEEN

_PIECE_VALUES: Final = (0, 1, 3, 3, 5, 9, 50)  # In pawns, by role.
# The cost of a move, by the pawns' worth of material that it fails to take or gives away.
_OVERLOOKED: Final = (0, 9, 16, 22, 26)
_GIVEN_AWAY: Final = (0, 8, 14, 18, 22)
_UNDERPROMOTION: Final = 30
_FORCEFUL_BONUS: Final = (
    10  # Castling, or a capture that loses nothing, is likelier than most moves.
)

# How seldom a quiet move goes to a square, for each piece from pawn to king, as White sees the
# board. tests/bench/quiet_moves.py counts this table from real games.
_PIECE_SQUARE_RARITY: Final = (
    "33333333 00000011 00000000 00110110 42100345 44211434 33333333 33333333 "
    "44332234 42111133 31000012 12001042 31000015 61000007 53212124 57344285 "
    "63222245 53221234 42101121 31112124 21211121 21111214 30231203 54543359 "
    "22121222 11112212 21112122 22121222 32222222 32322323 53323335 44212553 "
    "11101110 21011021 21110000 11100112 32100121 23232212 42233223 35545455 "
    "44343433 33323234 32223213 42212123 43221224 52221235 42354324 52564557 "
).replace(" ", "")
NEUTRAL_RARITY: Final = 3
_COST_PER_RARITY: Final = 4


class MovePrior:
    """Prices lines from one start, and remembers the positions that they share."""

    def __init__(self, start: Board) -> None:
        self._start: Board = start
        self._costs: dict[tuple[bytes, int], tuple[int, int, int]] = {}

    def cost(self, moves: list[int]) -> int:
        if self._start.is_variant:
            return 0  # Nothing here is known to hold under other rules.
        position = self._start.copy()
        total: int = 0
        move: int
        # A capture that is passed up again and again probably has a flaw that is not seen here.
        times_overlooked = [0] * 64
        for move in moves:
            key = (bytes(position.cells), move)
            if key not in self._costs:
                self._costs[key] = _move_cost(position, move)
            own, overlooked, square = self._costs[key]
            times_overlooked[square] += overlooked > 0
            total += own + overlooked // max(times_overlooked[square], 1)
            position.make(move)
        return total


def _move_cost(position: Board, move: int) -> tuple[int, int, int]:
    """Return a move's own cost, the cost of passing up the best capture, and where that is."""
    if move >= FIRST_SPECIAL_MOVE:
        is_underpromotion = promotion_of(move) != NO_ROLE and promotion_of(move) != QUEEN
        return _UNDERPROMOTION if is_underpromotion else -_FORCEFUL_BONUS, 0, 0
    gain: int = static_exchange(position.cells, origin_of(move), target_of(move))
    best_gain, square = _best_capture(position)
    cost: int = _GIVEN_AWAY[min(max(-gain, 0), 4)]
    if position.captured_role(move):
        cost -= _FORCEFUL_BONUS if gain >= 0 else 0
    elif not position.in_check:
        rarity: int = int(_PIECE_SQUARE_RARITY[piece_square_index(position, move)])
        cost += _COST_PER_RARITY * (rarity - NEUTRAL_RARITY)
    return cost, _OVERLOOKED[min(max(best_gain - max(gain, 0), 0), 4)], square


def piece_square_index(position: Board, move: int) -> int:
    return (position.moving_role(move) - 1) * 64 + (target_of(move) ^ 56 * position.turn)


def _best_capture(position: Board) -> tuple[int, int]:
    """Return the most material that the side to move can win by a capture, and its square."""
    cells: bytearray = position.cells
    best_gain: int = 0
    best_square: int = 0
    target: int
    origin: int
    for target in range(64):
        is_enemy = SIDE_OF[cells[target]] == 1 - position.turn
        if is_enemy and _PIECE_VALUES[ROLE_OF[cells[target]]] > best_gain:
            for origin in _attackers(position, target, position.turn):
                if checker_after(position, origin | target << 6) == NO_SQUARE:
                    gain: int = static_exchange(cells, origin, target)
                    if gain >= best_gain:
                        best_gain, best_square = gain, target
    return best_gain, best_square


def static_exchange(cells: bytearray, origin: int, target: int) -> int:
    """Return what a move wins if both sides go on capturing on its square while that pays."""
    return _exchange(Board(cells), origin, target)


def _exchange(board: Board, origin: int, target: int) -> int:
    """Make a capture on a scratch board, and let the other side answer with its least piece."""
    cells: bytearray = board.cells
    gain: int = _PIECE_VALUES[ROLE_OF[cells[target]]]
    cells[target] = cells[origin]
    cells[origin] = EMPTY
    attackers = _attackers(board, target, 1 - SIDE_OF[cells[target]])
    if not attackers:
        return gain
    least: int = min([(ROLE_OF[cells[square]], square) for square in attackers])[1]
    return gain - max(_exchange(board, least, target), 0)


def _attackers(board: Board, target: int, side: int) -> list[int]:
    cells: bytearray = board.cells
    squares: bytes = REACH[QUEEN * 64 + target] + REACH[KNIGHT * 64 + target]
    square: int
    attackers = []
    for square in squares:
        if (
            SIDE_OF[cells[square]] == side
            and ATTACKERS[target * 64 + square] & ATTACK_BIT[cells[square]]
            and board.is_path_clear(target, square)
        ):
            attackers.append(square)
    return attackers

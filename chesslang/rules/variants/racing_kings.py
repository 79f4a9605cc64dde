"""Racing Kings: the first king to reach rank 8 wins, and no move may give check.

White moves first, so if Black's king arrives straight after White's, the game is drawn.
"""

from typing import Final

from chesslang.codes import Code
from chesslang.rules.attacks import REACH, SIDE_OF
from chesslang.rules.board import Board
from chesslang.rules.movegen import attacks_king
from chesslang.rules.pieces import BLACK, KING, NO_SIDE, NO_SQUARE, WHITE
from chesslang.rules.variant import Ending, Objection, Variant, king_count_flaws, pawn_flaws
from chesslang.rules.wording import piece_on, player

_GOAL: Final = frozenset(range(8))


class RacingKings(Variant):
    """Both sides start on the first two ranks, without pawns."""

    name = "racing-kings"
    title = "Racing Kings"
    initial_cells = b"." * 48 + b"krbnNBRK" + b"qrbnNBRQ"
    has_castling = False

    def allows(self, position: Board, move: int, is_safe: bool) -> bool:
        return is_safe and not attacks_king(position, move)

    def objection(self, position: Board, move: int) -> Objection | None:
        after = position.after(move)
        checker = after.king_attacker(after.king)
        if checker == NO_SQUARE:
            return None
        label = f"{piece_on(after, checker)} would attack {piece_on(after, after.king)}"
        message = f"no move may give check in {self.title}"
        return Objection(message, label, [checker, after.king], Code.FORBIDDEN_CHECK)

    def ending(self, position: Board) -> Ending | None:
        if position.king not in _GOAL and position.enemy_king not in _GOAL:
            return None
        if position.king in _GOAL and position.enemy_king in _GOAL:
            return Ending("race-finished", NO_SIDE, "both kings have reached rank 8")
        winner = WHITE if position.king_of(WHITE) in _GOAL else BLACK
        if winner == WHITE and position.turn == BLACK and _can_reach_goal(position):
            return None
        return Ending("race-finished", winner, f"{player(winner)}'s king has reached rank 8")

    def lacks_winning_material(self, position: Board) -> bool:
        return False  # The race needs only the kings.

    def flaws(self, position: Board) -> list[Objection]:
        flaws = king_count_flaws(position, WHITE) + king_count_flaws(position, BLACK)
        flaws += pawn_flaws(position, tuple(range(64)), f"there are no pawns in {self.title}")
        if position.in_check:
            squares = [position.king, position.king_attacker(position.king)]
            label = f"no move may give check in {self.title}"
            flaws.append(Objection(f"{player(position.turn)} is in check", label, squares))
        return flaws


def _can_reach_goal(position: Board) -> bool:
    """Return whether the king of the side to move can step onto a safe square of rank 8."""
    return any(
        position.king in REACH[KING * 64 + square]
        and SIDE_OF[position.cells[square]] != position.turn
        and position.king_attacker(square) == NO_SQUARE
        for square in _GOAL
    )

"""King of the Hill: a player also wins by bringing the king to d4, d5, e4 or e5."""

from typing import Final

from chesslang.rules.board import Board
from chesslang.rules.pieces import SQUARE_NAMES
from chesslang.rules.variant import Ending, Variant
from chesslang.rules.wording import player

_HILL: Final = frozenset(map(SQUARE_NAMES.index, ("d4", "d5", "e4", "e5")))


class KingOfTheHill(Variant):
    """Standard chess with one more way to win."""

    name = "king-of-the-hill"
    title = "King of the Hill"

    def ending(self, position: Board) -> Ending | None:
        if position.enemy_king in _HILL:
            winner = 1 - position.turn
        elif position.king in _HILL:
            winner = position.turn
        else:
            return None
        square = SQUARE_NAMES[position.king_of(winner)]
        return Ending("king-on-hill", winner, f"{player(winner)}'s king has reached {square}")

    def lacks_winning_material(self, position: Board) -> bool:
        return False  # A bare king can still walk to the hill.

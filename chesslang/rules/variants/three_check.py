"""Three-check: a player also wins by giving check for the third time."""

from chesslang.rules.board import Board
from chesslang.rules.pieces import BLACK, NO_SIDE, WHITE
from chesslang.rules.variant import Ending, Variant, squares_without_kings
from chesslang.rules.wording import player


class ThreeCheck(Variant):
    """Standard chess in which `Board.checks_left` counts down. A double check counts once."""

    name = "three-check"
    title = "Three-check"
    checks_to_win = 3

    def play(self, position: Board, move: int) -> None:
        position.move_pieces(move)
        if position.in_check:
            left, checker = list(position.checks_left), 1 - position.turn
            left[checker] = max(left[checker] - 1, 0)
            position.checks_left = (left[WHITE], left[BLACK])

    def ending(self, position: Board) -> Ending | None:
        white, black = position.checks_left
        if white and black:
            return None
        if white == black:
            return Ending("third-check", NO_SIDE, "both sides have given three checks")
        winner = BLACK if white else WHITE
        return Ending("third-check", winner, f"{player(winner)} has given three checks")

    def lacks_winning_material(self, position: Board) -> bool:
        return not squares_without_kings(position)

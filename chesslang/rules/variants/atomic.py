"""Atomic: every capture is an explosion, and a player also wins by exploding the other king.

The explosion removes the capturing piece, the captured one, and every piece but a pawn on the
eight squares around them. No move may explode its own king, so a king never captures.
"""

from chesslang.codes import Code
from chesslang.rules.attacks import EMPTY, OFF_BOARD, REACH, ROLE_OF, SIDE_OF
from chesslang.rules.board import CASTLING_FLAG, Board, origin_of, target_of
from chesslang.rules.pieces import BISHOP, BLACK, KING, KNIGHT, NO_SQUARE, PAWN, ROOK, WHITE
from chesslang.rules.variant import (
    Ending,
    Objection,
    Variant,
    pawn_flaws,
    square_colours,
    squares_without_kings,
)
from chesslang.rules.wording import piece_on, player


class Atomic(Variant):
    """The rules of Atomic chess.

    A move that explodes the enemy king wins at once, so it is legal even if it ignores a check.
    """

    name = "atomic"
    title = "Atomic"

    def allows(self, position: Board, move: int, is_safe: bool) -> bool:
        if move & CASTLING_FLAG or (is_safe and not position.captured_role(move)):
            return is_safe
        after = position.after(move)
        return not _has_lost_king(position, after) and after.opposite_checker() == NO_SQUARE

    def objection(self, position: Board, move: int) -> Objection | None:
        if not position.captured_role(move):
            return None
        king, target, after = position.king, target_of(move), position.after(move)
        if _has_lost_king(position, after):
            message = f"this would explode {player(position.turn)}'s own king"
            label = f"{piece_on(position, king)} stands next to the capture"
            if origin_of(move) == king:
                label = "a piece that captures explodes, so a king cannot capture"
            return Objection(message, label, [king, target], Code.EXPLODING_OWN_KING)
        checker = after.opposite_checker()
        if position.in_check and position.is_path_clear(king, checker):
            return None  # It ignores a check, as it would in standard chess.
        message = f"this explosion would expose {piece_on(position, king)}"
        label = f"{piece_on(position, checker)} would give check"
        return Objection(message, label, [king, target, checker], Code.PINNED_PIECE)

    def shelters_king(self, position: Board, square: int, side: int) -> bool:
        """Return whether the enemy king is next to the square, or has already exploded.

        A king that touches the enemy king cannot be in check: capturing it would explode both.
        """
        other_king = position.king_of(1 - side)
        return other_king == OFF_BOARD or other_king in REACH[KING * 64 + square]

    def play(self, position: Board, move: int) -> None:
        captured_role = position.captured_role(move)
        position.move_pieces(move)
        if not captured_role:
            return
        cells, centre = position.cells, target_of(move)
        cells[centre] = EMPTY
        for square in REACH[KING * 64 + centre]:
            if cells[square] != EMPTY and ROLE_OF[cells[square]] != PAWN:
                cells[square] = EMPTY
                position.castling_rights &= position.castling.rights_kept[square]
        position.update_check_state()

    def ending(self, position: Board) -> Ending | None:
        if (position.king == OFF_BOARD) == (position.enemy_king == OFF_BOARD):
            return None
        loser = position.turn if position.king == OFF_BOARD else 1 - position.turn
        return Ending("explosion", 1 - loser, f"{player(loser)}'s king has exploded")

    def lacks_winning_material(self, position: Board) -> bool:
        squares = squares_without_kings(position)
        roles = [ROLE_OF[position.cells[square]] for square in squares]
        white, black = (
            [square for square in squares if SIDE_OF[position.cells[square]] == side]
            for side in (WHITE, BLACK)
        )
        if white and black:
            # Any capture could explode a king, unless there are only bishops that can never meet.
            can_meet = not square_colours(white).isdisjoint(square_colours(black))
            return set(roles) == {BISHOP} and not can_meet
        # A bare king has no neighbour to be exploded with, and these pieces cannot mate it.
        return roles in ([], [KNIGHT], [BISHOP], [ROOK], [KNIGHT, KNIGHT])

    def flaws(self, position: Board) -> list[Objection]:
        kings = [len(position.squares_of(side, KING)) for side in (WHITE, BLACK)]
        has_just_exploded = (kings[position.turn], kings[1 - position.turn]) == (0, 1)
        return pawn_flaws(position) if has_just_exploded else super().flaws(position)


def _has_lost_king(before: Board, after: Board) -> bool:
    """Return whether a move has exploded the king of the side that made it."""
    return before.king != OFF_BOARD and after.enemy_king == OFF_BOARD

"""Defines `Variant`, the base class for the rules of a chess variant.

`Variant` itself is standard chess, and a subclass in `rules.variants` overrides only what differs.
Code outside this package never checks which variant a board has. It calls the board and `movegen`,
which call the methods here, except that they skip those calls in standard chess, for speed.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, NamedTuple

from chesslang.codes import Code
from chesslang.rules.attacks import PIECES, ROLE_OF
from chesslang.rules.pieces import (
    BISHOP,
    BLACK,
    KING,
    KNIGHT,
    NO_ROLE,
    PAWN,
    QUEEN,
    ROOK,
    SQUARE_NAMES,
    WHITE,
)
from chesslang.rules.wording import player

if TYPE_CHECKING:
    from chesslang.rules.board import Board
    from chesslang.rules.outcome import Status

END_RANKS: Final = (*range(8), *range(56, 64))


class Ending(NamedTuple):
    """An end of the game after which no move is legal."""

    status: Status
    winner: int
    """The side that has won, or NO_SIDE for a draw."""
    reason: str
    """A clause such as "White has given three checks"."""


class Objection(NamedTuple):
    """The reason why a move is illegal or a position is impossible, worded for a diagnostic."""

    message: str
    label: str
    squares: list[int]
    """The squares to mark on a board."""
    code: Code = Code.IMPOSSIBLE_POSITION
    required_moves: tuple[int, ...] = ()
    """The moves that the player must choose from, if the rules force some, such as captures."""


class Variant:
    """The rules of standard chess, and the base class of every other variant. It has no state."""

    name = "standard"
    title = "standard chess"
    initial_cells = b"rnbqkbnr" + b"p" * 8 + b"." * 32 + b"P" * 8 + b"RNBQKBNR"
    promotions: tuple[int, ...] = (QUEEN, ROOK, BISHOP, KNIGHT)
    has_castling = True
    has_royal_kings = True
    """Whether a king can be in check, rather than being captured like any other piece."""
    has_pockets = False
    """Whether captured pieces are kept, to be dropped on the board."""
    has_first_rank_pawns = False
    """Whether a pawn may also advance two squares from its first rank."""
    has_fifty_move_rule = True
    checks_to_win = 0
    """How many checks win the game, or 0 if they are not counted."""
    stalemate_wins = False
    """Whether a player who cannot move has won, rather than drawn."""

    @property
    def counts_checks(self) -> bool:
        return self.checks_to_win > 0

    def drops(self, position: Board) -> list[int]:
        """Return the pseudo-legal drops. `allows` decides which of them are legal."""
        return []

    def allows(self, position: Board, move: int, is_safe: bool) -> bool:
        """Return whether a pseudo-legal move is legal, in a game that has not ended.

        `is_safe` tells whether the move keeps its own king out of check in standard chess.
        """
        return is_safe

    def objection(self, position: Board, move: int) -> Objection | None:
        """Return why `allows` refuses a move, or None if the reason is as in standard chess."""
        return None

    def shelters_king(self, position: Board, square: int, side: int) -> bool:
        """Return whether a side's king is immune from check on a square, even if it is attacked."""
        return False

    def play(self, position: Board, move: int) -> None:
        """Make a legal move, changing the position in place."""
        position.move_pieces(move)

    def ending(self, position: Board) -> Ending | None:
        """Return how the game has ended by a rule of this variant, or None if it has not.

        Checkmate and stalemate are detected elsewhere.
        """
        return None

    def lacks_winning_material(self, position: Board) -> bool:
        """Return whether the pieces that are left make it impossible for either side to win."""
        if PIECES[WHITE][PAWN] in position.cells or PIECES[BLACK][PAWN] in position.cells:
            return False  # As in nearly every game.
        squares = squares_without_kings(position)
        roles = [ROLE_OF[position.cells[square]] for square in squares]
        return roles == [KNIGHT] or (set(roles) <= {BISHOP} and len(square_colours(squares)) <= 1)

    def flaws(self, position: Board) -> list[Objection]:
        """Return the reasons why the placement is impossible, such as a missing king."""
        flaws = king_count_flaws(position, WHITE) + king_count_flaws(position, BLACK)
        if len(flaws) == 2 and not flaws[0].squares and not flaws[1].squares:
            flaws = [Objection("there are no kings", "each side has exactly one king", [])]
        return flaws + pawn_flaws(position)


STANDARD: Final = Variant()


def squares_without_kings(position: Board) -> list[int]:
    """Return the squares of all pieces other than the kings."""
    return [sq for sq, cell in enumerate(position.cells) if ROLE_OF[cell] not in (NO_ROLE, KING)]


def square_colours(squares: list[int]) -> set[int]:
    """Return the colours of some squares: 0 for light and 1 for dark."""
    return {((square >> 3) + square) & 1 for square in squares}


def king_count_flaws(
    position: Board, side: int, rule: str = "each side has exactly one king"
) -> list[Objection]:
    """Return an objection if a side does not have exactly one king, and else an empty list."""
    if position.cells.count(PIECES[side][KING]) == 1:
        return []
    kings = position.squares_of(side, KING)
    count = f"{len(kings)} kings" if kings else "no king"
    return [Objection(f"{player(side)} has {count}", rule, kings)]


def pawn_flaws(
    position: Board,
    forbidden: tuple[int, ...] = END_RANKS,
    rule: str = "no pawn stands on rank 1 or 8",
) -> list[Objection]:
    """Return an objection if a pawn stands on a forbidden square, and else an empty list."""
    cells = position.cells
    if forbidden is END_RANKS and b"p" not in (cells[:8] + cells[56:]).lower():
        return []  # This is the usual case, found without a loop.
    pawns = [square for square in forbidden if ROLE_OF[cells[square]] == PAWN]
    return [Objection(f"there is a pawn on {SQUARE_NAMES[pawns[0]]}", rule, pawns)] if pawns else []

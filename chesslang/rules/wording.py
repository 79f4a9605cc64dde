"""Makes the phrases with which messages name players, pieces and moves."""

from __future__ import annotations

from typing import TYPE_CHECKING

from chesslang.diagnostics import count_of, join_words
from chesslang.rules.attacks import PIECES, ROLE_OF
from chesslang.rules.pieces import QUEEN, ROLE_NAMES, SIDE_NAMES, SQUARE_NAMES

if TYPE_CHECKING:
    from chesslang.rules.board import Board


def player(side: int) -> str:
    """Return "White" or "Black"."""
    return SIDE_NAMES[side].capitalize()


def piece_on(position: Board, square: int) -> str:
    """Return a phrase such as "the knight on f3"."""
    return f"the {ROLE_NAMES[ROLE_OF[position.cells[square]]]} on {SQUARE_NAMES[square]}"


def pocket_contents(position: Board, side: int) -> str:
    """Return a phrase such as "1 rook and 2 pawns", or "" for an empty pocket."""
    counts = {role: position.pockets.count(PIECES[side][role]) for role in range(QUEEN, 0, -1)}
    return join_words([count_of(n, ROLE_NAMES[role]) for role, n in counts.items() if n], "and")

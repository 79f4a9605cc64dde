"""Whether a game is over, or could be claimed as drawn."""

from typing import Literal

from chesslang.rules.attacks import ROLE_OF
from chesslang.rules.board import Board
from chesslang.rules.movegen import has_legal_move, legal_en_passant
from chesslang.rules.pieces import BISHOP, KING, KNIGHT, NO_ROLE

Status = Literal[
    "ongoing",
    "checkmate",
    "stalemate",
    "insufficient-material",
    "seventy-five-moves",
    "fivefold-repetition",
    "fifty-moves",
    "threefold-repetition",
]


def game_status(position: Board, start: Board, moves: list[int]) -> str:
    """The status of `position`, which `moves` lead to from `start`."""
    if not has_legal_move(position):
        return "checkmate" if position.in_check else "stalemate"
    if _lacks_mating_material(position):
        return "insufficient-material"
    if position.halfmove_clock >= 150:
        return "seventy-five-moves"
    repetitions = _repetitions(position, start, moves)
    if repetitions >= 5:
        return "fivefold-repetition"
    if position.halfmove_clock >= 100:
        return "fifty-moves"
    return "threefold-repetition" if repetitions >= 3 else "ongoing"


def _lacks_mating_material(position: Board) -> bool:
    roles, shades = [], set()
    for square, cell in enumerate(position.cells):
        if ROLE_OF[cell] not in (NO_ROLE, KING):
            roles.append(ROLE_OF[cell])
            shades.add(((square >> 3) + square) & 1)
    return roles == [KNIGHT] or (set(roles) <= {BISHOP} and len(shades) <= 1)


def _repetitions(final: Board, start: Board, moves: list[int]) -> int:
    if (
        final.halfmove_clock < 8
    ):  # Too soon after a capture or a pawn's move for a third occurrence.
        return 1
    position = start.copy()
    count = int(_same(position, final))
    for move in moves:
        position.make(move)
        count += _same(position, final)
    return count


def _same(one: Board, other: Board) -> bool:
    return (
        one.turn == other.turn
        and one.castling_rights == other.castling_rights
        and one.cells == other.cells
        and legal_en_passant(one) == legal_en_passant(other)
    )

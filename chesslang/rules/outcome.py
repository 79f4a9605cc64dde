"""Decides whether a game is over, or could be claimed as drawn."""

from typing import Literal

from chesslang.rules.board import Board
from chesslang.rules.movegen import has_legal_move, position_key
from chesslang.rules.pieces import NO_SIDE
from chesslang.rules.variant import Ending
from chesslang.rules.wording import piece_on, player

Status = Literal[
    "ongoing",
    "checkmate",
    "stalemate",
    "insufficient-material",
    "seventy-five-moves",
    "fivefold-repetition",
    "fifty-moves",
    "threefold-repetition",
    # The endings that only variants have.
    "explosion",
    "third-check",
    "king-on-hill",
    "no-pieces",
    "race-finished",
]


def find_ending(position: Board) -> Ending | None:
    """Return how the game has ended, if no move is legal."""
    variant, side = position.variant, position.turn
    if ending := variant.ending(position):
        return ending
    if has_legal_move(position):
        return None
    if not position.in_check:
        winner = side if variant.stalemate_wins else NO_SIDE
        return Ending("stalemate", winner, f"{player(side)} has no legal move")
    king, checker = position.king, position.king_attacker(position.king)
    reason = f"{piece_on(position, king)} is mated by {piece_on(position, checker)}"
    return Ending("checkmate", 1 - side, reason)


def game_status(position: Board, start: Board, moves: list[int]) -> str:
    """Return the `Status` of `position`, which `moves` lead to from `start`."""
    if ending := find_ending(position):
        return ending.status
    if position.variant.lacks_winning_material(position):
        return "insufficient-material"
    quiet_plies = position.halfmove_clock if position.variant.has_fifty_move_rule else 0
    if quiet_plies >= 150:
        return "seventy-five-moves"
    occurrences = _count_occurrences(position, start, moves)
    if occurrences >= 5:
        return "fivefold-repetition"
    if quiet_plies >= 100:
        return "fifty-moves"
    return "threefold-repetition" if occurrences >= 3 else "ongoing"


def _count_occurrences(final: Board, start: Board, moves: list[int]) -> int:
    """Count how often the final position has stood on the board. Below three, it may give 1."""
    # A third occurrence takes eight plies, and without drops no capture or pawn move is undone.
    if final.halfmove_clock < 8 and not final.variant.has_pockets:
        return 1
    key, position = position_key(final), start.copy()
    count = int(position_key(position) == key)
    for move in moves:
        position.make(move)
        count += position.cells == final.cells and position_key(position) == key
    return count

"""Plays seeded random games, steered so that each side makes every kind of move."""

from collections import Counter, defaultdict
from functools import lru_cache
from random import Random

from chesslang.rules.attacks import ROLE_OF
from chesslang.rules.board import (
    CASTLING_FLAG,
    EN_PASSANT_FLAG,
    STANDARD_START,
    Board,
    castling_wing,
    origin_of,
    promotion_of,
    target_of,
)
from chesslang.rules.movegen import legal_moves
from chesslang.rules.pieces import (
    KING,
    KING_WING,
    NO_ROLE,
    PAWN,
    QUEEN,
    QUEEN_WING,
    ROLE_NAMES,
    ROOK,
)
from chesslang.rules.variant import STANDARD

_CASTLINGS = {KING_WING: "short castling", QUEEN_WING: "long castling"}
_EN_PASSANT = "a capture en passant"
_RIVAL_PAWN = "a capture that two pawns could make"
_BY_FILE, _BY_RANK, _BY_BOTH = (
    f"a move that needs its origin's {part}" for part in ("file", "rank", "file and rank")
)
_PROMOTIONS = {role: f"a promotion to a {ROLE_NAMES[role]}" for role in STANDARD.promotions}
_PLAIN = {
    (role, captures): f"a {ROLE_NAMES[role]}'s {'capture' if captures else 'move'}"
    for role in range(PAWN, KING + 1)
    for captures in (False, True)
}
MOVE_KINDS = (
    *_PLAIN.values(),
    *_CASTLINGS.values(),
    _EN_PASSANT,
    _RIVAL_PAWN,
    *_PROMOTIONS.values(),
    _BY_FILE,
    _BY_RANK,
    _BY_BOTH,
)

_MAX_PLIES = 160

RandomGame = list[tuple[int, str]]
"""Each move, with its entry in MOVE_KINDS."""


@lru_cache(4)
def random_games(count: int, seed: int) -> list[RandomGame]:
    """Play `count` games, and then as many more as it takes to see every kind of move."""
    random, seen = Random(seed), Counter[tuple[int, str]]()
    games: list[RandomGame] = []
    while len(games) < count or len(seen) < 2 * len(MOVE_KINDS):
        game, useful_plies = _play_game(random, seen)
        if kept := game if len(games) < count else game[:useful_plies]:
            games.append(kept)
    return games


def _play_game(random: Random, seen: Counter[tuple[int, str]]) -> tuple[RandomGame, int]:
    """Return a game, and its length up to the last move of a kind that was not yet `seen`."""
    position, useful_plies = STANDARD_START.copy(), 0
    game: RandomGame = []
    while len(game) < _MAX_PLIES and (kinds := _classify_moves(position)):
        side = position.turn
        new = [move for move, kind in kinds.items() if (side, kind) not in seen]
        moves = new or list(kinds)
        move = random.choices(moves, [_weight(position, move) for move in moves])[0]
        game.append((move, kinds[move]))
        seen[side, kinds[move]] += 1
        useful_plies = len(game) if new else useful_plies
        position.make(move)
    return game, useful_plies


def _weight(position: Board, move: int) -> float:
    """Return how strongly a move is preferred.

    Pawns advance and promote, and captures are rare, so that several queens soon need their
    origins to be told apart. Kings and rooks stay at home until they have castled.
    """
    role = ROLE_OF[position.cells[origin_of(move)]]
    if move & (CASTLING_FLAG | EN_PASSANT_FLAG) or promotion_of(move) == QUEEN:
        return 100
    if role == PAWN:
        return 4
    if role in (KING, ROOK) and position.castling_rights >> 2 * position.turn & 3:
        return 0.05
    return 0.1 if position.captured_role(move) else 1


def _classify_moves(position: Board) -> dict[int, str]:
    """Return the kind of each legal move."""
    moves = legal_moves(position)
    origins = defaultdict(list)
    for move in moves:
        origins[position.cells[origin_of(move)], target_of(move)].append(origin_of(move))
    return {
        move: _classify(position, move, origins[position.cells[origin_of(move)], target_of(move)])
        for move in moves
    }


def _classify(position: Board, move: int, origins: list[int]) -> str:
    """Return a move's kind. `origins` are where such a piece can reach the same target from."""
    origin = origin_of(move)
    role = ROLE_OF[position.cells[origin]]
    if move & CASTLING_FLAG:
        return _CASTLINGS[castling_wing(move)]
    if move & EN_PASSANT_FLAG:
        return _EN_PASSANT
    if promotion_of(move):
        return _PROMOTIONS[promotion_of(move)]
    rivals = [other for other in origins if other != origin]
    if not rivals:
        return _PLAIN[role, position.captured_role(move) != NO_ROLE]
    if role == PAWN:
        return _RIVAL_PAWN
    if all(other & 7 != origin & 7 for other in rivals):
        return _BY_FILE
    return _BY_RANK if all(other >> 3 != origin >> 3 for other in rivals) else _BY_BOTH

"""Seeded random legal games, steered so that every kind of move occurs."""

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
from chesslang.rules.movegen import PROMOTIONS, legal_moves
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

_CASTLINGS = {KING_WING: "short castling", QUEEN_WING: "long castling"}
_EN_PASSANT = "a capture en passant"
_RIVAL_PAWN = "a capture that two pawns could make"
_BY_FILE, _BY_RANK, _BY_BOTH = (
    f"a move that needs its origin's {part}" for part in ("file", "rank", "file and rank")
)
_PROMOTIONS = {role: f"a promotion to a {ROLE_NAMES[role]}" for role in PROMOTIONS}
_PLAIN = {
    (role, takes): f"a {ROLE_NAMES[role]}'s {'capture' if takes else 'move'}"
    for role in range(PAWN, KING + 1)
    for takes in (False, True)
}
KINDS = (
    *_PLAIN.values(),
    *_CASTLINGS.values(),
    _EN_PASSANT,
    _RIVAL_PAWN,
    *_PROMOTIONS.values(),
    _BY_FILE,
    _BY_RANK,
    _BY_BOTH,
)

_LONGEST_GAME = 160

# Each move with its kind.
RandomGame = list[tuple[int, str]]


@lru_cache(4)
def random_games(count: int, seed: int) -> list[RandomGame]:
    """`count` games, and then as many more as it takes for each side to make each kind of move."""
    random, seen = Random(seed), Counter[tuple[int, str]]()
    games: list[RandomGame] = []
    while len(games) < count or len(seen) < 2 * len(KINDS):
        game, last_novelty = _game(random, seen)
        if kept := game if len(games) < count else game[:last_novelty]:
            games.append(kept)
    return games


def _game(random: Random, seen: Counter[tuple[int, str]]) -> tuple[RandomGame, int]:
    """A game, and how many of its moves reach to the last one of a new kind."""
    position, last_novelty = STANDARD_START.copy(), 0
    game: RandomGame = []
    while len(game) < _LONGEST_GAME and (kinds := _kinds(position)):
        side = position.turn
        new = [move for move, kind in kinds.items() if (side, kind) not in seen]
        moves = new or list(kinds)
        move = random.choices(moves, [_appeal(position, move) for move in moves])[0]
        game.append((move, kinds[move]))
        seen[side, kinds[move]] += 1
        last_novelty = len(game) if new else last_novelty
        position.make(move)
    return game, last_novelty


def _appeal(position: Board, move: int) -> float:
    """Pawns run and become like pieces, which few captures leave to get in each other's way."""
    role = ROLE_OF[position.cells[origin_of(move)]]
    if move & (CASTLING_FLAG | EN_PASSANT_FLAG) or promotion_of(move) == QUEEN:
        return 100
    if role == PAWN:
        return 4
    if role in (KING, ROOK) and position.castling_rights >> 2 * position.turn & 3:
        return 0.05
    return 0.1 if position.captured_role(move) else 1


def _kinds(position: Board) -> dict[int, str]:
    moves = legal_moves(position)
    origins = defaultdict(list)
    for move in moves:
        origins[position.cells[origin_of(move)], target_of(move)].append(origin_of(move))
    return {
        move: _kind(position, move, origins[position.cells[origin_of(move)], target_of(move)])
        for move in moves
    }


def _kind(position: Board, move: int, origins: list[int]) -> str:
    """`origins` are those from which a like piece can reach the same target."""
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

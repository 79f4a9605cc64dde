import random

import pytest
from oracle import move_named, position_from, random_game, uci

from chesslang.interpreter.resolve import find_plain_move, identifies, resolve
from chesslang.interpreter.setup import position_from_placement
from chesslang.interpreter.tree import Line
from chesslang.ir import ANYWHERE, CAPTURE, MovePattern, Region
from chesslang.rules.attacks import ROLE_OF
from chesslang.rules.board import NO_MOVE, STANDARD_START, Board, origin_of, promotion_of, target_of
from chesslang.rules.movegen import legal_moves
from chesslang.rules.pieces import (
    BISHOP,
    BLACK,
    KING,
    KING_WING,
    KNIGHT,
    NO_ROLE,
    NO_SIDE,
    PAWN,
    QUEEN,
    WHITE,
)


def region(name: str) -> Region:
    """A square, a file or a rank."""
    files = sum(1 << index for index, file in enumerate("abcdefgh") if file in name) or ANYWHERE
    rows = sum(1 << index for index, rank in enumerate("87654321") if rank in name) or ANYWHERE
    return Region(files, rows, rows)


def only(square: int) -> Region:
    return Region(1 << (square & 7), 1 << (square >> 3), 1 << (square >> 3))


def random_pattern(rng: random.Random, position: Board, moves: list[int]) -> MovePattern:
    """Claims that are mostly true of one legal move, so that near misses are common."""
    move = rng.choice(moves) if moves and rng.random() < 0.7 else rng.randrange(1 << 12)
    origin = origin_of(move)
    files = rng.choice([ANYWHERE, 1 << (origin & 7), 1 << (origin & 7), rng.randrange(1, 256)])
    rows = rng.choice([ANYWHERE, 1 << (origin >> 3), 1 << (origin >> 3), rng.randrange(1, 256)])
    return MovePattern(
        role=rng.choice([ROLE_OF[position.cells[origin]]] * 3 + [NO_ROLE, rng.randrange(7)]),
        side=rng.choice([NO_SIDE] * 6 + [WHITE, BLACK]),
        origin=Region(files, rows, rows),
        target=only(target_of(move)),
        captured=rng.choice([NO_ROLE] * 4 + [position.captured_role(move), rng.randrange(7)]),
        marks=rng.choice([0, CAPTURE]),
    )


def count_shortcuts(rng: random.Random, line: Line, patterns: int) -> int:
    """How often the shortcut answers. Each answer is checked against the full search."""
    moves = legal_moves(line.position)
    answers = 0
    for _ in range(patterns):
        pattern = random_pattern(rng, line.position, moves)
        found = find_plain_move(line.position, pattern)
        if found != NO_MOVE:
            assert resolve(line, pattern) == [found], line.position.cells
            answers += 1
    return answers


@pytest.mark.parametrize("seed", range(8))
def test_the_shortcut_never_disagrees_with_the_full_search(seed: int) -> None:
    rng = random.Random(seed)
    game = random_game(seed, shuffled=seed >= 4, plies=120)
    assert sum(count_shortcuts(rng, line, 30) for line, _ in game) > 50


def test_the_shortcut_also_agrees_in_impossible_positions() -> None:
    rng = random.Random(0)
    answers = 0
    for _ in range(300):
        position = position_from_placement(
            [ord(rng.choice("KQRBNPPPkqrbnppp" + "." * 40)) for _ in range(64)]
        )
        position.turn = rng.choice([WHITE, BLACK])
        position.update_check_state()
        answers += count_shortcuts(rng, Line(position), 30)
    assert answers > 500


@pytest.mark.parametrize("seed", range(4))
def test_origin_and_target_identify_every_legal_move(seed: int) -> None:
    for line, _ in random_game(seed, shuffled=seed >= 2, plies=100):
        for move in legal_moves(line.position):
            origin, target = only(origin_of(move)), only(target_of(move))
            pattern = MovePattern(origin=origin, target=target, promotion=promotion_of(move))
            assert identifies(line, pattern, move), uci(move)
            if move < 1 << 12:
                assert find_plain_move(line.position, pattern) == move


TWO_KNIGHTS = "k7/8/8/8/8/8/8/1N2KN1R w K -"
PINNED_KNIGHT = "k7/8/8/8/8/8/8/rN2KN2 w - -"
PAWNS = "k7/6P1/8/3pP3/2P1P3/8/8/K7 w - d6"
CASTLES = "k7/8/8/8/8/8/8/4K2R w K -"


@pytest.mark.parametrize(
    ("fen", "pattern", "expected"),
    [
        (TWO_KNIGHTS, MovePattern(role=KNIGHT, target=region("d2")), "b1d2 f1d2"),
        (TWO_KNIGHTS, MovePattern(role=KNIGHT, origin=region("f"), target=region("d2")), "f1d2"),
        (TWO_KNIGHTS, MovePattern(target=region("a3")), "b1a3"),
        (TWO_KNIGHTS, MovePattern(role=BISHOP, target=region("d2")), ""),
        (TWO_KNIGHTS, MovePattern(castle=KING_WING), ""),
        (PINNED_KNIGHT, MovePattern(role=KNIGHT, target=region("d2")), "f1d2"),
        (PAWNS, MovePattern(role=PAWN, target=region("d5")), "c4d5 e4d5"),
        (PAWNS, MovePattern(role=PAWN, origin=region("d"), target=region("d5")), ""),
        (PAWNS, MovePattern(role=PAWN, origin=region("e"), target=region("d6")), "e5d6"),
        (PAWNS, MovePattern(role=PAWN, target=region("g8")), ""),
        (PAWNS, MovePattern(role=PAWN, target=region("g8"), promotion=QUEEN), "g7g8q"),
        (PAWNS, MovePattern(role=PAWN, target=region("g8"), promotion=KING), ""),
        (CASTLES, MovePattern(castle=KING_WING), "e1h1"),
        (CASTLES, MovePattern(origin=region("e1"), target=region("g1")), "e1h1"),
        (CASTLES, MovePattern(role=KING, target=region("g1")), ""),
    ],
)
def test_candidates(fen: str, pattern: MovePattern, expected: str) -> None:
    assert sorted(map(uci, resolve(Line(position_from(fen)), pattern))) == expected.split()


def test_asking_past_the_end_of_a_line_does_not_spoil_a_later_position():
    line = Line(STANDARD_START)
    line.play(move_named(line.position, "e2e4"))
    assert line.position_at(2).cells == line.position.cells
    line.play(move_named(line.position, "e7e5"))
    assert line.position_at(2).cells == line.position.cells

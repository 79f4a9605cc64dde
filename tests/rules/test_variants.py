"""The rules of each variant, beside python-chess and published perft counts."""

import random
import re

import pytest

from chesslang.grammar.variant_names import canonical_variant
from chesslang.interpreter.setup import build_position
from chesslang.interpreter.tree import Line
from chesslang.registry.dialect import built_in_dialect, fen_writer
from chesslang.rules.movegen import has_legal_move, legal_moves, perft
from chesslang.rules.outcome import find_ending, game_status
from chesslang.rules.variants import start_position

chess_variant = pytest.importorskip("chess.variant")

TITLES = [
    "Crazyhouse",
    "Atomic",
    "Antichess",
    "Three-check",
    "King of the Hill",
    "Horde",
    "Racing Kings",
]


def position_of(fen, title):
    given = built_in_dialect("fen").lowering.positions.read(fen)
    position, errors, _ = build_position(given, canonical_variant(title))
    assert errors == []
    return position


def compare_random_game(title, seed, plies):
    """Play one game on both boards, and compare them after every move."""
    san, uci = built_in_dialect("pgn").formatter, built_in_dialect("uci").formatter
    generator = random.Random(seed)
    board = chess_variant.find_variant(title)()
    line = Line(start_position(canonical_variant(title)))
    while True:
        position, fen = line.position, board.fen()
        assert fen_writer().write(position) == fen
        assert fen_writer().write(position_of(fen, title)) == fen
        assert position.in_check == board.is_check(), fen
        ours = {uci.format(line, move): move for move in legal_moves(position)}
        assert sorted(ours) == sorted(move.uci() for move in board.legal_moves), fen
        assert has_legal_move(position) == bool(ours), fen
        lacks_material = position.variant.lacks_winning_material(position)
        assert not ours or lacks_material == board.is_insufficient_material(), fen
        if not ours or len(line.moves) == plies:
            break
        choices = sorted(board.legal_moves, key=str)
        castling = [move for move in choices if board.is_castling(move)]
        move = generator.choice(castling or choices)
        assert san.format(line, ours[move.uci()]) == board.san(move), fen
        line.play(ours[move.uci()])
        board.push(move)
    if not ours:
        winner = {True: 0, False: 1, None: 2}[board.outcome().winner]
        assert find_ending(position).winner == winner, fen


@pytest.mark.parametrize("title", TITLES)
def test_random_games_agree_with_python_chess(title):
    for seed in range(2):
        compare_random_game(title, seed, 70)


@pytest.mark.parametrize(
    ("title", "fen"),
    [
        ("Atomic", "8/8/8/8/8/8/3k4/r3K2R w K - 0 1"),  # Castling from beside the other king.
        ("Atomic", "8/8/8/8/8/8/4k3/R3K1r1 w Q - 0 1"),
        ("Atomic", "4r3/6k1/5p2/8/4N3/8/8/4K3 w - - 0 1"),  # A pinned knight explodes the king.
        ("Atomic", "4k3/8/8/8/2p5/1B6/8/r3K2R w K - 0 1"),
        ("Atomic", "4k3/4r3/8/3p4/4N3/8/8/3RK3 w - - 0 1"),  # An explosion opens a line.
        ("Atomic", "r3k2r/1p4p1/8/8/8/8/1R4R1/4K3 w kq - 0 1"),
        ("Antichess", "8/8/8/2pP4/8/8/1p6/7K w - c6 0 1"),
        ("Crazyhouse", "r3k3/1P6/8/8/8/8/8/4K2q~[PNq] w q - 0 1"),
        ("Horde", "4k3/8/8/8/1p6/8/8/P1P5 w - - 0 1"),
        ("Racing Kings", "8/k5K1/8/8/8/8/1r6/7R w - - 0 1"),
        ("Three-check", "4k3/8/8/8/8/8/r7/4K2R w K - 1+2 0 1"),
        ("King of the Hill", "8/8/2k5/8/8/4K3/8/8 w - - 0 1"),
    ],
)
def test_perft_agrees_with_python_chess(title, fen):
    def their_perft(board, depth):
        if depth == 1:
            return board.legal_moves.count()
        total = 0
        for move in list(board.legal_moves):
            board.push(move)
            total += their_perft(board, depth - 1)
            board.pop()
        return total

    board = chess_variant.find_variant(title)(fen)
    assert perft(position_of(fen, title), 3) == their_perft(board, 3)


def test_published_perft_counts(shared):
    paths = sorted((shared / "variants").glob("*.perft"))
    assert paths
    for path in paths:
        for fen, lines in re.findall(r"(?m)^epd (.*)\n((?:perft .*\n?)+)", path.read_text()):
            counts = [tuple(map(int, pair)) for pair in re.findall(r"(\d+) (\d+)", lines)]
            depth, nodes = [pair for pair in counts if pair[1] < 5_000][-1]
            assert perft(position_of(fen, path.stem), depth) == nodes, fen


@pytest.mark.parametrize(
    ("title", "fen", "status"),
    [
        ("Atomic", "8/8/8/8/8/8/8/4K3 b - - 0 1", "explosion"),
        ("Atomic", "4k3/8/8/8/8/8/8/R3K3 b - - 0 1", "insufficient-material"),
        ("Three-check", "4k3/8/8/8/8/8/8/4RK2 b - - 0+3 0 1", "third-check"),
        ("Three-check", "4k3/8/8/8/8/8/8/4NK2 b - - 3+3 0 1", "ongoing"),
        ("King of the Hill", "4k3/8/8/8/4K3/8/8/8 b - - 0 1", "king-on-hill"),
        ("King of the Hill", "4k3/8/8/8/8/4K3/8/8 b - - 0 1", "ongoing"),
        ("Antichess", "8/8/8/8/8/8/8/4K3 b - - 0 1", "no-pieces"),
        ("Antichess", "8/8/8/p7/P7/8/8/8 b - - 0 1", "stalemate"),
        ("Antichess", "b7/8/8/8/8/8/8/B7 b - - 0 1", "insufficient-material"),
        ("Horde", "4k3/8/8/8/8/8/8/8 w - - 0 1", "no-pieces"),
        ("Racing Kings", "7K/8/k7/8/8/8/8/8 b - - 0 1", "race-finished"),
        ("Racing Kings", "7K/k7/8/8/8/8/8/8 b - - 0 1", "ongoing"),
        ("Crazyhouse", "R3k3/8/4K3/8/8/8/8/8[n] b - - 120 90", "ongoing"),
        ("Crazyhouse", "R3k3/8/4K3/8/8/8/8/8[p] b - - 0 1", "checkmate"),
    ],
)
def test_status(title, fen, status):
    position = position_of(fen, title)
    assert game_status(position, position, []) == status

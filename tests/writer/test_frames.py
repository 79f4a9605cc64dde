"""The shortcut for ordinary games writes just what the full exporter does."""

import random

import pytest

from chesslang.registry.dialect import built_in_dialect

SET_UP = [f"4k3/4p3/8/8/8/8/P1PPP3/4K2R w {rest}" for rest in ("K - 0 1", "- - 7 1", "")]
TAGS = {
    "White": ["Ann", 'A \\"B\\" \\\\', "a\tb", "Réti", ""],
    "white": ["lower"],
    "Result": ["1-0", "*", "?"],
    "result": ["loss"],
    "Variant": ["standard", "From Position", "Chess960", "Atomic"],
    "SetUp": ["0", "1"],
    "FEN": ["", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", *SET_UP],
    "fen": SET_UP,
    "Zed": ["\udcff"],
}
MOVETEXTS = [
    "1. e4 e5",
    "1. e4 0-1",
    "1. d4 ; a } b\n",
    "{Only words}",
    "1. e4 (1. c4) *",
    "%x\n1. a3",
]


@pytest.mark.parametrize("name", ["pgn", "russian"])
def test_frames_change_nothing(name):
    rng, exporter = random.Random(1), built_in_dialect(name).exporter
    for _ in range(300):
        names = rng.sample(sorted(TAGS), rng.randint(1, 3))
        header = "".join(f'[{tag} "{rng.choice(TAGS[tag])}"]\n' for tag in names)
        (game,) = built_in_dialect("pgn").play_games([f"{header}\n{rng.choice(MOVETEXTS)}"])
        left_out, left_out_in_full = set(), set()
        text = exporter.format_game(game, left_out)
        assert text == exporter.format_in_full(game, left_out_in_full)
        assert left_out == left_out_in_full

"""The table of simple moves gives just the texts that the formatter proves on the board."""

import pytest
from oracle import random_game

from chesslang.registry.dialect import built_in_dialect


def random_pgn(seed):
    *_, (line, _) = random_game(seed, seed % 5 == 0, 150)
    pgn = built_in_dialect("pgn")
    tags = f'[FEN "{pgn.position_writer.write(line.start)}"]\n'
    tags += '[Variant "Chess960"]\n' * (seed % 5 == 0)
    return tags + " ".join(pgn.formatter.format(*ply) for ply in line.plies()) + " *"


@pytest.mark.parametrize("name", ["pgn", "german", "russian", "descriptive", "iccf"])
@pytest.mark.parametrize("for_writing", [False, True])
def test_a_game_is_written_as_its_moves_are_one_by_one(name, for_writing):
    target = built_in_dialect(name)
    for seed in range(12):
        (game,) = built_in_dialect("pgn").play_games([random_pgn(seed)], for_writing=for_writing)
        assert not game.failed
        movetext = target.exporter.format_game(game, set()).split("\n\n")[1]
        words = [
            word
            for word in movetext.split()[:-1]
            if not word.rstrip(".").isdigit() or "." not in word
        ]
        expected = " ".join(target.formatter.format(*ply) for ply in game.main_line.plies())
        assert words == expected.split()


def test_a_known_text_is_not_used_for_mate_or_where_a_second_piece_could_be_meant():
    games = [
        ("6k1/5pp1/8/8/8/8/8/R3K3", "1. Ra8 Kh7", "1. Ra8+ Kh7"),
        ("6k1/5ppp/8/8/8/8/8/R3K3", "1. Ra8+", "1. Ra8#"),
        ("4k3/8/8/8/8/8/8/1N2K3", "1. Nd2 Kd8", "1. Nd2 Kd8"),
        ("4k3/8/8/8/8/8/8/1N2KN2", "1. Nb1d2 Kd8", "1. Nbd2 Kd8"),
        ("4k3/8/8/8/8/8/8/1N2KN1r", "1. Nb1d2 Kd8", "1. Nd2 Kd8"),  # The other is pinned.
        ("4k3/8/8/3p4/2P1P3/8/8/4K3", "1. cxd5 Kd8", "1. cxd5 Kd8"),
        ("4k3/8/8/3p4/2P1P3/8/8/4K3", "1. ed5 Kd8", "1. exd5 Kd8"),
    ]
    pgn = built_in_dialect("pgn")
    for placement, written, expected in games * 2:
        (game,) = pgn.play_games([f'[FEN "{placement} w - - 0 1"] {written} *'], for_writing=True)
        assert pgn.exporter.format_game(game, set()).endswith(f"\n{expected} *\n\n")

"""Games that start from a drawn board, and rows that a scanner has garbled."""

import pytest

import chesslang

PLACEMENT = "6k1/5ppp/8/8/8/8/5PPP/R5K1"
SKAK = (
    "8 0Z0Z0ZkZ\n7 Z0Z0Zpop\n6 0Z0Z0Z0Z\n5 Z0Z0Z0Z0\n4 0Z0Z0Z0Z\n3 Z0Z0Z0Z0\n2 0Z0Z0OPO\n1 S0Z0Z0J0"
)
LETTERS = "......k.\n.....ppp\n" + "........\n" * 4 + ".....PPP\nR.....K."
RETI = (
    "1.Nf3 d5 2.c4 c6 3.b3 Bf5 4.g3 Nf6 5.Bg2 Nbd7 6.Bb2 e6 7.O-O Bd6 8.d3 O-O 9.Nbd2 e5 "
    "10.cxd5 cxd5 11.Rc1 Qe7 12.Rc2 a5 13.a4 h6 14.Qa1 Rfe8 15.Rfc1 Bh7 16.Nf1 Nc5 1-0"
)


def moves(text):
    return [" ".join(move.san for move in game.moves) for game in chesslang.extract(text, "pgn")]


@pytest.mark.parametrize("board", [SKAK, f"{SKAK}\na b c d e f g h", LETTERS])
def test_a_game_starts_from_the_diagram_above_it(board):
    (game,) = chesslang.extract(f"A study.\n\n{board}\n\n23... h6\n\nLuft.\n\n24. Ra8+", "pgn")
    assert (game.start.fen, len(game.moves)) == (f"{PLACEMENT} b - - 0 23", 2)


def test_a_diagram_in_the_middle_of_a_game_does_not_divide_it():
    board = "rZblkans\nopopZpop\n0ZnZ0Z0Z\nZ0Z0o0Z0\n0Z0ZPZ0Z\nZ0Z0ZNZ0\nPOPO0OPO\nSNAQJBZR"
    for second in ("Nf3", "Nf33"):
        text = (
            f"1. e4 e5\n2. {second} Nc6\n\n{board}\n\n3. Bb5 a6\n4. Ba4 Nf6\n5. O-O Be7\n6. Re1 b5"
        )
        (game,) = chesslang.extract(text, "pgn")
        assert len(game.moves) == 12 and not any(move.comments for move in game.moves)


@pytest.mark.parametrize(
    ("printed", "scanned"),
    [("4.g3", "4.93"), ("1.Nf3", "l.Nf3"), ("10.cxd5", "1O.cxdS"), ("8.d3", "B.d3"), ("e5", "eS")],
)
def test_scanned_text_gives_the_same_game(printed, scanned):
    assert moves(RETI.replace(printed, scanned, 1)) == moves(RETI)


def test_a_word_between_two_numbers_is_not_a_garbled_move():
    text = "**1.e4 e5 2.Nf3 Nc6 3.Bb5 a6** The plan is 4.Ba4 and 5.O-O."
    (game,) = chesslang.extract(text, "pgn")
    assert len(game.moves) == 6 and "ExtractedAs" not in game.tags

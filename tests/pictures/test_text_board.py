import re

import pytest
from rich.cells import cell_len

from chesslang.pictures.text_board import marked_board, unicode_board

CELLS = "....k..." + "." * 24 + ".b......" + "." * 8 + "...N...P" + "....K..."
B4, D2, E1 = 33, 51, 60


def test_marked_squares_are_in_brackets():
    assert marked_board(CELLS, [B4, D2, 42]) == [
        "8  .  .  .  .  k  .  .  .",
        "7  .  .  .  .  .  .  .  .",
        "6  .  .  .  .  .  .  .  .",
        "5  .  .  .  .  .  .  .  .",
        "4  . [b] .  .  .  .  .  .",
        "3  .  . [.] .  .  .  .  .",
        "2  .  .  . [N] .  .  .  P",
        "1  .  .  .  .  K  .  .  .",
        "   a  b  c  d  e  f  g  h",
    ]


def test_without_colour_there_are_no_escape_codes():
    board = unicode_board(CELLS, colour=False, last_move=(24, B4), check=E1)
    assert "\x1b" not in board
    assert board.splitlines()[4] == "4  · [♝] ·  ·  ·  ·  ·  ·"
    assert board.splitlines()[7] == "1  ·  ·  ·  · (♔) ·  ·  ·"


def test_flipping_turns_the_coordinates_too():
    lines = unicode_board(CELLS, colour=False, flip=True).splitlines()
    assert lines[0] == "1  ·  ·  ·  ♔  ·  ·  ·  ·"
    assert lines[-1] == "   h  g  f  e  d  c  b  a"


def test_colour_marks_the_last_move_and_the_check():
    def papers(**marks):
        return re.findall(r"48;5;(\d+)m", unicode_board(CELLS, colour=True, **marks))

    plain, marked = papers(), papers(last_move=(24, B4), check=E1)
    assert [square for square in range(64) if plain[square] != marked[square]] == [24, B4, E1]


@pytest.mark.parametrize("symbol", ["P", "x", "王", "\x1b", "\u0301", "\udcff", "\u202e"])
def test_any_symbol_keeps_the_rows_straight(symbol):
    board = unicode_board(symbol + CELLS[1:], colour=True)
    rows = re.sub(r"\x1b\[[\d;]+m", "", board).splitlines()[:8]
    assert {cell_len(row) for row in rows} == {26}
    assert all(row.isprintable() for row in rows)


def test_the_pieces_in_hand_are_listed_under_the_board():
    lines = unicode_board("." * 64, colour=False, pockets="PQP").split("\n")
    assert lines[-2:] == ["White's pocket: ♕ ♙ ♙", "Black's pocket: empty"]

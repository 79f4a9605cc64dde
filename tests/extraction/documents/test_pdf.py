"""PDF files: reading order, fonts, places, and files that cannot be read."""

import io
import random
import re
import sys

import pytest
from extraction.sample_files import pdf

import chesslang

pytest.importorskip("pypdfium2")

RUY = "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7"
PROSE = "Some words that fill a line of this column up"
PICTURE = "q 500 0 0 700 40 40 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def read(data, **options):
    found = []
    games = list(chesslang.extract(io.BytesIO(data), "pgn", on_diagnostic=found.append, **options))
    return games, found


def lines(data):
    return [" ".join(move.san for move in game.moves) for game in read(data)[0]]


def column(x, *texts):
    return [(x, 760 - 12 * index, text) for index, text in enumerate(texts)]


def bold(text):
    return [("bold", text)]


def test_bold_type_marks_the_main_line():
    texts = [("bold", "1.e4 e5 2.Nf3 Nc6 3.Bb5 a6 4.Ba4 "), ("plain", "4.Bxc6 dxc6 5.O-O f6 6.d4")]
    assert lines(pdf([column(50, texts, bold("4...Nf6 5.O-O Be7"))])) == [RUY]


@pytest.mark.parametrize("order", ["by column", "right first", "row by row"])
def test_two_columns_are_read_in_order_however_the_file_draws_them(order):
    left = column(50, bold("1.e4 e5 2.Nf3 Nc6"), PROSE, PROSE, PROSE, bold("3.Bb5 a6"))
    right = column(310, bold("4.Ba4 Nf6"), PROSE, PROSE, PROSE, bold("5.O-O Be7"))
    drawn = {
        "by column": left + right,
        "right first": right + left,
        "row by row": [line for pair in zip(left, right, strict=True) for line in pair],
    }
    title = (150, 790, "A title that is wide enough to run across both of the columns")
    assert lines(pdf([[title, *drawn[order]]])) == [RUY]


def test_the_columns_of_a_table_are_not_the_columns_of_a_page():
    moves = RUY.split()
    cells = [
        (x, 700 - 12 * row, text)
        for row in range(5)
        for x, text in ((100, f"{row + 1}."), (200, moves[2 * row]), (400, moves[2 * row + 1]))
    ]
    assert lines(pdf([cells])) == [RUY]


def test_running_heads_and_page_numbers_are_not_comments():
    bodies = ["1.e4 e5 2.Nf3 Nc6", "3.Bb5 a6 4.Ba4", "4...Nf6 5.O-O Be7"]
    pages = [
        [(50, 810, "Club News"), (50, 760, body), (290, 30, f"Page {number}")]
        for number, body in enumerate(bodies, 7)
    ]
    (game,), _ = read(pdf(pages))
    assert len(game.moves) == 10 and not any(move.comments for move in game.moves)


def test_a_word_that_is_divided_at_a_line_end_is_joined():
    note = [
        "This move is the start of a long and famous vari-",
        "ation that many books have been written about.",
        "Yes.",
    ]
    (game,), _ = read(pdf([column(50, bold("1.e4 e5 2.Nf3 Nc6 3.Bb5 a6"), *note)]))
    assert "famous variation that" in game.moves[-1].comments[0]


def test_a_known_chess_font_gives_pieces_and_signs():
    texts = [("plain", "1 e4 e5 2 "), ("skak", "N"), ("plain", "f3 d6 3 d4 e"), ("skak", "X")]
    (game,), _ = read(pdf([column(50, [*texts, ("plain", "d4"), ("skak", "c")])]))
    assert [move.san for move in game.moves][2:] == ["Nf3", "d6", "d4", "exd4"]
    assert game.moves[-1].glyphs == (16,)


def test_the_pieces_of_an_unknown_font_are_inferred():
    parts = re.split("([mv])", "1.e4 e5 2.mf3 mc6 3.vb5 a6 4.va4 mf6 5.O-O ve7")
    texts = [("odd" if index % 2 else "plain", part) for index, part in enumerate(parts)]
    data = pdf([column(50, texts)])
    assert lines(data) == [RUY]
    assert [found.code for found in read(data)[1]] == ["unknown-piece"] * 2


def test_a_place_is_a_page_and_a_line(tmp_path):
    path = tmp_path / "book.pdf"
    pages = [["Preface"], ["Game 1", "1.e4 e5 2.Nf3 Nc6"], ["Slow.", "3.Bb5 a6", "4.Qh8"]]
    path.write_bytes(pdf([column(50, *texts) for texts in pages]))
    found = []
    (game,) = chesslang.extract(path, "pgn", on_diagnostic=found.append)
    assert (game.tags["ExtractedFrom"], game.line) == (f"{path}#page=2:2", 2)
    assert [(each.file, each.line, each.column) for each in found] == [(f"{path}#page=3", 3, 3)]


def test_pages_without_text_are_reported():
    page = column(50, "1.e4 e5 2.Nf3 Nc6 3.Bb5 a6 1-0")
    games, (warning,) = read(pdf([PICTURE, page, PICTURE, page]))
    assert len(games) == 2 and warning.code == "scanned-pages" and warning.message.endswith(": 3")


ENCRYPTION = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'00' * 32}>/U<{'00' * 32}>>>/ID[<00><00>]"


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (pdf([PICTURE]), "no text layer.*ocrmypdf"),
        (pdf([column(50, PROSE)], ENCRYPTION), "PDF is encrypted"),
        (pdf([column(50, PROSE)])[:200], "PDF is damaged"),
    ],
    ids=["scan", "encrypted", "truncated"],
)
def test_a_file_that_cannot_be_read_gets_one_error(data, words):
    with pytest.raises(chesslang.ChesslangError, match=words):
        read(data)


def test_random_damage_never_gives_another_exception():
    data, chance = pdf([column(50, bold("1.e4 e5 2.Nf3 Nc6 3.Bb5 a6"), PROSE)]), random.Random(1)
    outcomes = set()
    for _ in range(60):
        damaged = bytearray(data)
        for _ in range(4):
            damaged[chance.randrange(9, len(data))] = chance.choice(b"0 9-/<x")
        try:
            outcomes.add(len(read(bytes(damaged))[0]))
        except chesslang.ChesslangError:
            outcomes.add("refused")
    assert outcomes >= {1, "refused"}


def test_without_the_extra_the_error_says_how_to_install_it(monkeypatch):
    monkeypatch.delitem(sys.modules, "chesslang.extraction.documents.pdf", raising=False)
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(chesslang.ChesslangError, match=r"pip install .*\[documents\]"):
        read(pdf([column(50, PROSE)]))

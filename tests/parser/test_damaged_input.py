"""Damage costs one game, and signs that real files use are never misread in silence."""

import pytest

import chesslang
from chesslang import ir
from chesslang.io.text_stream import text_chunks
from chesslang.parser import error_tokens
from chesslang.registry.dialect import built_in_dialect

GAME = '[Event "a"]\n\n1. e4 e5 *\n\n'
ITALIAN = '[Result "0-0"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5'
KINGS = "4k3/8/8/8/8/8/8/R3K3"


def read(text, dialect="pgn"):
    """Return each game's moves, and the codes of the diagnostics."""
    heard = []
    games = list(chesslang.run(text, dialect, on_diagnostic=heard.append))
    moves = [" ".join(move.san for move in game.moves) for game in games]
    return moves, [diagnostic.code for diagnostic in heard]


@pytest.mark.parametrize("damage", ["\0", "\0" * 50_000, "N\0f3"], ids=["one", "block", "inside"])
@pytest.mark.parametrize("dialect", ["pgn", None])
def test_nul_bytes_cost_one_game(damage, dialect):
    text = GAME + GAME.replace("e5", f"e5 {damage}") + GAME
    assert read(text, dialect) == (["e4 e5"] * 2, ["wrong-encoding"])


def test_nul_bytes_at_the_top_cost_no_game():
    assert read("\0" * 4_096 + GAME) == (["e4 e5"], ["wrong-encoding"])


def test_a_nul_byte_in_a_comment_is_a_warning():
    assert read("1. e4 {a\0b} *") == (["e4"], ["foreign-bytes"])


def test_a_nul_byte_in_an_operand_is_an_error():
    assert read(f"{KINGS} w - - id one\0\n{KINGS} w - -\n", "epd") == ([""], ["wrong-encoding"])


def test_after_a_stop_the_rest_of_the_source_is_still_handed_on(monkeypatch):
    monkeypatch.setattr(error_tokens, "MAX_GAME_CHARACTERS", 30_000)
    text = GAME + "1. e4 " + "x" * 40_000 + "\r\n" + GAME * 9_000
    stretches = built_in_dialect("pgn").reader.read_games(text_chunks(text), keep_source=True)
    games = [game for stretch in stretches for game in stretch]
    assert [(game.number, game.stops_reading) for game in games[:2]] == [(1, False), (0, True)]
    stopped = games[1].buffer.instructions[games[1].first : games[1].last]
    assert [token.kind for token in stopped] == [ir.PUNCTUATION, ir.PUNCTUATION, ir.ERROR]
    assert not any(game.number for game in games[2:])
    assert "".join(game.source() for game in games) == text


@pytest.mark.parametrize(
    ("text", "moves", "codes"),
    [
        ("1. e4 --- 2. d4", ["e4 -- d4"], ["null-move"]),
        ("1. e4 e5\n---\n1. d4", ["e4 e5", "d4"], ["missing-result"]),
        ("1. e4 1-0 ---\n1. d4", ["e4", "d4"], []),
        ("--- Game 2 ---\n1. d4", ["d4"], ["title-line"]),
        ("1. e4 +-- e5 --+ 2. d4+-- *", ["e4 e5 d4"], []),
        ("1. e4 e5 2. Nf3 (2. g3.) Nc6.{a}", ["e4 e5 Nf3 Nc6"], []),
        ("1. e4 D e5 N 2. d4", ["e4 e5 d4"], []),
        ("1. e4 e5 2. Nf3 N", ["e4 e5 Nf3"], ["stray-sign"]),
        ("1. e4 . e5", ["e4 e5"], ["stray-sign"]),
        ("1. e4 e5 2. Nf3 .c6", [], ["bad-move"]),
        ("N", [], ["bad-move"]),
        ("1. e4 [best] e5", [], ["bad-tag"]),
        ("1. E4 E5", [], ["bad-move", "bad-move"]),
        (f"{ITALIAN} 0-0", ["e4 e5 Nf3 Nc6 Bc4 Bc5"], ["ambiguous-result"]),
        (f"{ITALIAN} 4. 0-0", ["e4 e5 Nf3 Nc6 Bc4 Bc5 O-O"], []),
    ],
)
def test_signs(text, moves, codes):
    assert read(text) == (moves, codes)


def test_the_signs_of_a_crushing_advantage():
    assert "e4 $20 e5 $21" in chesslang.convert("1. e4 +-- e5 --+", to="pgn").replace("1... ", "")


@pytest.mark.parametrize("label", [" | 12 | 0.5", ",35", " [1.0]", ", #-3", " -0.5"])
@pytest.mark.parametrize("dialect", ["fen", None])
def test_a_label_after_a_fen_is_a_comment(label, dialect):
    text = f"{KINGS} w - - 0 1{label}\n" * 2
    assert read(text, dialect) == (["", ""], [])
    assert f"{{{label.strip()}}}" in chesslang.convert(text, dialect, to="pgn")


def test_a_mate_count_in_place_of_a_best_move():
    assert "bm #15;" in chesslang.convert(f"{KINGS} w - - bm #15;", to="epd")


@pytest.mark.parametrize("dialect", ["uci", "pgn", None])
def test_one_game_on_each_line(dialect):
    assert read("e2e4 e7e5 g1f3\ne2e4 c7c5\nd2d4\n", dialect) == (
        ["e4 e5 Nf3", "e4 c5", "d4"],
        ["game-per-line"],
    )


def test_a_long_opening_book_with_a_mistake_loses_one_line():
    lines = ["e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6"] * 1_500
    lines[3] = "e4 e4"
    moves, codes = read("\n".join(lines))
    assert (moves, codes) == (lines[:3] + lines[4:], ["game-per-line", "unreachable-square"])


@pytest.mark.parametrize(
    ("text", "moves"),
    [("e4 e5\nNf3 Nc6\n", ["e4 e5 Nf3 Nc6"]), ("e4\nd4\n", []), ("e4 e5\nNf3 Nc6\nBb5 a4\n", [])],
)
def test_lines_that_may_be_one_game_are_not_split(text, moves):
    assert read(text)[0] == moves

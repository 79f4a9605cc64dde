import io
from pathlib import Path

import chess.pgn
import pytest

import chesslang

ROOT = Path(__file__).resolve().parents[2]
OPERA = ROOT / "corpus" / "pgn" / "opera.pgn"
DIALECTS = sorted(path.stem for path in (ROOT / "grammars").glob("*.lark"))
LAYOUTS = ["pgn", "record", "uci", "fen", "epd", "commands"]
SET_UP = '[FEN "4k3/P7/8/8/8/8/8/4K2R w K - 0 1"]\n1. O-O Kd7 2. a8=N *'
ANNOTATED = """[White "A \\"B\\" \\\\ C"]
{First} 1. e4! {One} {Two} (1. d4 $14 d5 (1... Nf6 {Indian}) 2. c4) 1... e5 ; a } brace
2. Nf3 1-0"""


def board(text, dialect):
    (game,) = chesslang.run(text, dialect)
    return game.position.board


@pytest.mark.parametrize("source", LAYOUTS)
@pytest.mark.parametrize("target", [*LAYOUTS, "descriptive", "iccf", "russian"])
def test_between_every_pair_of_layouts(source, target):
    text = chesslang.convert(OPERA, "pgn", to=source)
    if source in ("fen", "epd", "commands") and target == "record":
        with pytest.raises(chesslang.NotationError, match="inexpressible"):
            chesslang.convert(text, source, to=target)
    else:
        assert board(chesslang.convert(text, source, to=target), target) == board(OPERA, "pgn")


@pytest.mark.parametrize("target", sorted(set(DIALECTS) - {"record"}))
def test_a_set_up_position_survives(target):
    assert board(chesslang.convert(SET_UP, "pgn", to=target), target) == board(SET_UP, "pgn")


@pytest.mark.parametrize("through", ["pgn", "german", "iccf", "smith"])
def test_annotations_survive(through):
    (before,) = chesslang.run(ANNOTATED, "pgn")
    (after,) = chesslang.run(chesslang.convert(ANNOTATED, "pgn", to=through), through)
    assert (after.moves, after.comments, after.result) == (before.moves, ("First",), "1-0")
    assert after.tags["White"] == 'A "B" \\ C'


def test_written_pgn_is_the_export_format():
    written = chesslang.convert(ANNOTATED, "pgn", to="pgn")
    assert chesslang.check(written, "pgn", strict=True) == []
    assert chesslang.convert(written, "pgn", to="pgn") == written
    game = chess.pgn.read_game(io.StringIO(written))
    assert [move.uci() for move in game.mainline_moves()] == ["e2e4", "e7e5", "g1f3"]


def test_one_note_says_what_is_left_out():
    heard = []
    written = chesslang.convert(ANNOTATED, "pgn", to="uci", on_diagnostic=heard.append)
    assert written == "position startpos moves e2e4 e7e5 g1f3\n"
    assert [found.message for found in heard] == [
        "left out what uci cannot hold: comments, glyphs, results, tags and variations"
    ]


def test_a_board_that_no_game_could_reach_is_written_as_a_placement():
    assert chesslang.convert("place 0 0 K", "commands", to="fen") == "K7/8/8/8/8/8/8/8\n"
    with pytest.raises(chesslang.NotationError, match="no game could reach"):
        chesslang.convert("place 0 0 K", "commands", to="epd")

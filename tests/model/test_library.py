"""Positions, moves, and writing games from a program."""

import copy
import dataclasses
import gc
import io
import json
import pickle
import weakref
from pathlib import Path

import chess
import pytest

import chesslang
from chesslang import limits
from chesslang.registry.lookup import Registry

CORPUS = Path(__file__).resolve().parents[2] / "corpus" / "pgn"
START = chesslang.Position.from_fen(chess.STARTING_FEN)
OWN = '%import .san (move, piece)\n%override piece: "{}" -> knight | "K" -> king\n'


@pytest.mark.parametrize("name", ["tour", "chess960"])
def test_positions_and_moves_agree_with_python_chess(name):
    game = next(chesslang.run(CORPUS / f"{name}.pgn"))
    board, position = chess.Board(game.start.fen, chess960="960" in name), game.start
    for written in game.moves:
        assert (position.turn, position.is_check) == (
            chess.COLOR_NAMES[board.turn],
            board.is_check(),
        )
        assert {one.san for one in position.legal_moves()} == set(map(board.san, board.legal_moves))
        move, played = board.parse_san(written.san), position.play(written.text)
        assert played == dataclasses.replace(written, comments=(), glyphs=(), variations=())
        assert (played.origin, played.uci) == (chess.square_name(move.from_square), board.uci(move))
        assert played.piece == chess.piece_name(board.piece_type_at(move.from_square))
        assert played.promotion == (move.promotion and chess.piece_name(move.promotion))
        assert (played.captured is not None) == board.is_capture(move)
        board.push(move)
        position = pickle.loads(pickle.dumps(played.position))
        assert position.fen == board.fen()
        assert position.piece_at(played.target) == str(
            board.piece_at(chess.parse_square(played.target))
        )
    assert game.moves


@pytest.mark.parametrize(
    ("text", "dialect"),
    [
        ("Nf3", "pgn"),
        (" 1. Nf3!? {a}\n", "pgn"),
        ("Sf3", "german"),
        ("N-KB3", "descriptive"),
        ("Nf3", "epd"),
        ("g1f3", "fen"),
    ],
)
def test_one_move_is_played_in_any_dialect(text, dialect):
    assert START.play(text, dialect).uci == "g1f3"


@pytest.mark.parametrize(
    "text",
    ["", " ", "1-0", "{a}", "e4 e5", "e4 1-0", "Ke2", "Zf3", "--", "1.", '[A "b"] e4', "e4 (d4)"],
)
def test_anything_else_is_refused(text):
    with pytest.raises(chesslang.NotationError) as caught:
        START.play(text)
    assert caught.value.diagnostics[0].message


def test_a_refusal_has_the_usual_explanation():
    with pytest.raises(chesslang.NotationError) as caught:
        START.play("nf3")
    assert caught.value.diagnostics[0].suggestions == ("Nf3",)
    with pytest.raises(chesslang.NotationError, match="impossible-position"):
        chesslang.Position.from_fen("4k3/8/8/8/8/8/8/8 w - - 0 1")


def test_values_are_frozen_before_and_after_their_fields_are_worked_out():
    move = START.play("e4")
    for _ in range(2):
        with pytest.raises(dataclasses.FrozenInstanceError):
            move.san = "d4"
        assert move.san == "e4"


def test_a_move_keeps_its_details_when_it_is_copied():
    text = "1. e4 {[%eval -0.5,20]} {[%clk\n1:31:15.5]}\n  Sf6 {[%eval #-3]} *"
    moves = next(chesslang.run(text, chesslang.dialect("german"))).moves
    for first, second in (moves, copy.deepcopy(moves), map(dataclasses.replace, moves)):
        assert (first.clock, first.evaluation, first.mate) == (5475.5, -0.5, None)
        assert (second.text, second.line, second.column, second.mate) == ("Sf6", 3, 3, -3)
        assert second.spell("lan") == "Ng8-f6"
    assert json.loads(json.dumps(dataclasses.asdict(moves[0])))["target"] == "e4"


def test_the_deepest_variations_compare_print_and_pickle():
    depth = limits.MAX_VARIATION_DEPTH
    text = "1. e4 " + "(1. c4 e5 (1... c5)) (1. d4 " * (depth - 1) + ")" * (depth - 1) + " *"
    game, other = (next(chesslang.run(one)) for one in (text, text.replace("1. d4 )", "1. b3 )")))
    assert game == pickle.loads(pickle.dumps(game)) == copy.deepcopy(game) != other
    assert "d4" in repr(game.moves[0]) and hash(game.moves[0]) == hash(
        next(chesslang.run(text)).moves[0]
    )
    assert chesslang.convert(pickle.loads(pickle.dumps(game)), to="pgn") == chesslang.convert(
        text, to="pgn"
    )


@pytest.mark.parametrize("name", ["tour", "chess960", "club"])
def test_games_are_written_as_their_source_is_converted(name, tmp_path):
    path = CORPUS / f"{name}.pgn"
    expected, text, binary = chesslang.convert(path, to="pgn"), io.StringIO(), io.BytesIO()
    for file in (text, binary, tmp_path / "out.pgn"):
        chesslang.write(chesslang.run(path), file)
    assert (
        text.getvalue()
        == binary.getvalue().decode()
        == (tmp_path / "out.pgn").read_text("utf-8")
        == expected
    )


def test_a_changed_game_is_written_as_it_now_is():
    game = next(chesslang.run('[Result "1-0"]\n1. e4 e5 2. Nf3 1-0'))
    first = dataclasses.replace(game.moves[0], comments=("a\nb",), glyphs=(1,))
    changed = dataclasses.replace(game, tags={"White": 'A "B"\n[x'}, moves=(first,), result="0-1")
    [again] = chesslang.run(chesslang.convert([changed], to="pgn"))
    assert (again.tags["White"], again.tags["Result"]) == ('A "B" [x', "0-1")
    assert [(move.san, move.comments, move.glyphs) for move in again.moves] == [
        ("e4", ("a\nb",), (1,))
    ]


def test_a_file_is_not_written_if_a_game_cannot_be(tmp_path):
    game = next(chesslang.run("1. e4 e5"))
    with pytest.raises(chesslang.ChesslangError, match="e7e5` is not legal"):
        chesslang.write(
            [game, dataclasses.replace(game, moves=game.moves[1:])], tmp_path / "out.pgn"
        )
    assert list(tmp_path.iterdir()) == []


def test_open_files_are_sources_and_stay_open():
    for file in (io.StringIO("1. e4\r\ne5 *"), io.BytesIO(b"\xef\xbb\xbf1. e4 e5 *")):
        assert [len(game.moves) for game in chesslang.run(file)] == [2]
        assert not file.closed


def test_a_str_that_names_a_file_gets_a_hint():
    with pytest.raises(chesslang.NotationError, match=r"pass Path\("):
        next(chesslang.run(str(CORPUS / "opera.pgn")))


def test_a_users_dialect_is_built_once_and_again_when_its_file_changes(tmp_path):
    path = tmp_path / "own.lark"
    path.write_text(OWN.format("J"))
    first = weakref.ref(Registry().dialect(str(path)))
    assert START.play("Jf3", path).san == "Nf3" and Registry().dialect(str(path)) is first()
    statement = weakref.ref(first().grammar.statement)
    path.write_text(OWN.format("Y"))
    assert START.play("Yf3", path).san == "Nf3"
    gc.collect()
    assert first() is None and statement() is None

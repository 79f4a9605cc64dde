"""What `dataclasses.replace` does to the values: each change takes effect, or raises."""

import math
from dataclasses import replace

import pytest

import chesslang
from chesslang import ChesslangError, Position

MATE = '[Result "0-1"]\n\n1. f3 {[%clk 0:01:00] weak [%eval #-2]} e5 2. g4 Qh4# 0-1'
ENDING = "4k3/8/8/8/8/8/5P2/4K3 w - - 0 1"


@pytest.fixture
def game():
    return next(chesslang.run(MATE, "pgn"))


def written(game):
    """Return the game as it is after writing and reading."""
    return next(chesslang.run(chesslang.convert(game, to="pgn"), "pgn"))


def with_first(game, **changes):
    return replace(game, moves=(replace(game.moves[0], **changes), *game.moves[1:]))


@pytest.mark.parametrize(
    ("changes", "readings"),
    [
        ({"clock": 12.0}, (12, None, -2)),
        ({"clock": 3725.125}, (3725.125, None, -2)),
        ({"clock": 59.9999}, (60, None, -2)),
        ({"clock": 0}, (0, None, -2)),
        ({"clock": None}, (None, None, -2)),
        ({"evaluation": 0.3}, (60, 0.3, None)),
        ({"evaluation": -0.00001}, (60, -0.00001, None)),
        ({"mate": 5, "clock": 1}, (1, None, 5)),
        ({"mate": None}, (60, None, None)),
        ({"comments": ["weak"]}, (None, None, None)),
        ({"comments": ["weak [%eval 1.5]"], "clock": 2}, (2, 1.5, None)),
    ],
)
def test_readings_and_comments_agree(game, changes, readings):
    changed = with_first(game, **changes)
    for move in (changed.moves[0], written(changed).moves[0]):
        assert (move.clock, move.evaluation, move.mate) == readings
        assert "weak" in " ".join(move.comments)


def test_a_reading_replaces_an_engines_spelling():
    game = next(chesslang.run("1. e4 e5 {+0.31/14 0.52s} *"))
    assert replace(game.moves[1], evaluation=1.0).comments == ("0.52s", "[%eval 1.0]")


@pytest.mark.parametrize("changes", [{"san": "f4"}, {"uci": "f2f4"}, {"san": "f4", "uci": "f2f4"}])
def test_another_move_is_played(game, changes):
    changed = with_first(game, **changes)
    first = changed.moves[0]
    assert (first.san, first.uci, first.target, first.clock) == ("f4", "f2f4", "f4", 60)
    assert changed.moves == written(changed).moves
    assert changed.position == changed.moves[-1].position != game.position


@pytest.mark.parametrize(
    "changes",
    [
        {"comments": "good"},
        {"comments": None},
        {"comments": [1]},
        {"comments": ["a\0"]},
        {"glyphs": 1},
        {"glyphs": ["!"]},
        {"glyphs": [-1]},
        {"variations": ["d4"]},
        {"san": "f5"},
        {"san": "f4", "uci": "e2e4"},
        {"target": "f4"},
        {"position": Position.from_fen(ENDING)},
        {"clock": -1},
        {"clock": "0:01:00"},
        {"evaluation": math.nan},
        {"mate": 1.5},
        {"evaluation": 1.0, "mate": 1},
    ],
    ids=str,
)
def test_a_change_to_a_move_that_cannot_take_effect(game, changes):
    with pytest.raises(ChesslangError):
        replace(game.moves[0], **changes)


@pytest.mark.parametrize(
    "changes",
    [
        {"comments": "good"},
        {"tags": {"White": None}},
        {"tags": {"White": math.nan}},
        {"tags": {"Two words": "x"}},
        {"tags": {"Result": "won"}},
        {"tags": {"Result": "1-0"}, "result": "*"},
        {"tags": {"Variant": "Bughouse"}},
        {"tags": {"FEN": "nothing"}},
        {"tags": {"White": "a\0"}},
        {"start": ENDING},
        {"result": "2-0"},
        {"status": "ongoing"},
        {"position": Position.from_fen(ENDING)},
        {"moves": ["e4"]},
    ],
    ids=str,
)
def test_a_change_to_a_game_that_cannot_take_effect(game, changes):
    with pytest.raises(ChesslangError):
        replace(game, **changes)


@pytest.mark.parametrize("result", ["*", "1-0", "1/2-1/2"])
def test_the_result_and_its_tag_follow_each_other(game, result):
    for changed in (replace(game, tags={"Result": result}), replace(game, result=result)):
        assert changed.result == changed.tags["Result"] == written(changed).result == result
    game.tags["Result"] = result
    assert written(game).result == result


def test_other_tags_leave_the_result_alone(game):
    again = written(replace(game, tags={"WhiteElo": 2100}))
    assert (again.result, again.tags["WhiteElo"]) == ("0-1", "2100")


def test_the_start_and_its_tags_follow_each_other(game):
    one_move = replace(game, moves=game.moves[:1])
    by_tag = replace(one_move, tags={"FEN": ENDING})
    by_field = replace(one_move, start=Position.from_fen(ENDING))
    for changed in (by_tag, by_field, written(by_tag), written(by_field)):
        assert changed.position.fen == "4k3/8/8/8/8/5P2/8/4K3 b - - 0 1"
        assert changed.moves[0].position == changed.position
    assert written(replace(one_move, tags={"Variant": "3check"})).variant == "three-check"


def test_the_ending_follows_the_moves(game):
    shorter = replace(game, moves=game.moves[:2])
    assert (shorter.position, shorter.status) == (game.moves[1].position, "ongoing")
    assert shorter.moves[1].line == game.moves[1].line
    assert replace(game, moves=game.moves[:2], position=game.moves[1].position) == shorter
    assert replace(game, moves=()).position == game.start


def test_a_game_with_an_illegal_move_has_no_ending(game):
    broken = replace(game, moves=game.moves[1:])
    assert broken.moves == game.moves[1:]
    with pytest.raises(ChesslangError, match="e7e5` is not legal"):
        _ = broken.position


def test_all_moves_can_be_changed_for_another_start():
    game = next(chesslang.run(f'[FEN "{ENDING}"]\n1. f4 Kf7 *'))
    mirror = str.maketrans("abcdefgh", "hgfedcba")
    moves = [replace(move, uci=move.uci.translate(mirror)) for move in game.moves]
    start = Position.from_fen("3k4/8/8/8/8/8/2P5/3K4 w - - 0 1")
    assert [move.san for move in replace(game, start=start, moves=moves).moves] == ["c4", "Kc7"]


def test_a_constructed_move_keeps_its_clock(game):
    move = chesslang.Move("e4", "e2e4", game.start, clock=5.0)
    assert written(replace(game, moves=[move])).moves[0].clock == 5


def test_a_position_follows_its_fen(game):
    assert replace(game.start, fen=ENDING).piece_at("a1") is None

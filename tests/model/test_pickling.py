"""Pickles of the values are small, and hold everything."""

import pickle
from dataclasses import asdict, replace
from pathlib import Path

import pytest

import chesslang

CORPUS = Path(__file__).resolve().parents[2] / "corpus" / "pgn"


def reloaded(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize(
    ("text", "options"),
    [
        *((CORPUS / f"{name}.pgn", {}) for name in ("tour", "chess960", "club")),
        ("{a} 1. e4 ({b} $1) (1. d4 -- 2. c4 (2. e4)) 1... Sf6 {\udcff} *", {"dialect": "german"}),
        ('[Variant "Crazyhouse"]\n1. e4 d5 2. exd5 Qxd5 3. P@e4 *', {}),
        ('[Variant "Bughouse"]\n1. e4 1-0', {"partial": True}),
        ("1\nRa1-a5\n", {"dialect": "record", "rules": False}),
        ("2\nplace 0 0 X\npiece 0 0\n", {"dialect": "commands"}),
        ("1\nplace 0 0 K\n", {"dialect": "commands"}),
        ("4k3/8/8/8/4P3/8/8/4K2R b K e3 bm Kd7;", {"dialect": "epd"}),
    ],
    ids=lambda value: str(getattr(value, "name", value))[:20].encode("ascii", "ignore").decode(),
)
def test_every_field_survives(text, options):
    game = next(chesslang.run(text, **options))
    assert reloaded(game) == game
    assert asdict(reloaded(game)) == asdict(game)
    assert reloaded(game).variant == game.variant


def test_games_take_about_the_room_of_their_source():
    path = CORPUS / "opera.pgn"
    games = list(chesslang.run(path))
    changed = [replace(game, moves=game.moves[:-1], tags={"White": "Ann"}) for game in games]
    for pickled in (pickle.dumps(games), pickle.dumps(changed)):
        assert len(pickled) < 2 * path.stat().st_size


def test_a_loaded_game_is_written_in_the_same_way():
    text = "1. e4 {A line that was wrapped because it had grown longer than the program\nlikes.} *"
    game = reloaded(next(chesslang.run(text)))
    assert chesslang.convert(game, to="pgn") == chesslang.convert(text, to="pgn")
    game.tags["Result"] = "1-0"
    assert chesslang.convert(reloaded(game), to="pgn").endswith("1-0\n\n")


def test_a_users_dialect_outlives_its_file(tmp_path):
    path = tmp_path / "own.lark"
    path.write_text('%import .san (move, piece)\n%override piece: "J" -> knight | "K" -> king\n')
    pickled = pickle.dumps([chesslang.dialect(path), chesslang.dialect("german")])
    path.unlink()
    knight = chesslang.GameNode().add("Nf3").move
    assert [knight.spell(dialect) for dialect in pickle.loads(pickled)] == ["Jf3", "Sf3"]

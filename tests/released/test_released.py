"""Programs written against a release still work, and what its users stored still opens.

Each folder here is one release, and is never changed.
"""

import csv
import dataclasses
import io
import json
import pickle
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import chesslang

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/program.py"))
STORED = [path for release in RELEASES for path in sorted(release.glob("stored/*.txt"))]
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def holds(now, then):
    """Whether a JSON value is the same but for added fields."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], then[key]) for key in then)
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def test_there_is_something_to_try():
    assert RELEASES and STORED


@each_release
def test_a_users_program(release, tmp_path, monkeypatch):
    if "pyarrow" in (release / "program.py").read_text():
        pytest.importorskip("pyarrow")
        pytest.importorskip("arro3.core")
    monkeypatch.chdir(tmp_path)
    assert "chesslang" in runpy.run_path(str(release / "program.py"))  # It asserts for itself.


@pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parents[1].name}/{path.stem}")
def test_a_stored_file(path):
    grammar = path.with_suffix(".lark")
    games = chesslang.run(path, grammar if grammar.exists() else path.stem)
    placements = [game.position.fen.split()[0] for game in games]
    assert placements == path.with_suffix(".out").read_text().split()


@each_release
def test_the_command_lines_surface(release, command):
    known = json.loads((release / "surface.json").read_text())
    for name, flags in known["flags"].items():
        said = command(*name.split(), "--help")[1]
        assert [flag for flag in flags if flag not in said] == []
    assert set(known["codes"]) <= set(re.findall(r"[\w-]+", command("explain")[1]))
    assert set(known["dialects"]) <= {one.name for one in chesslang.dialects()}
    game = command("run", "--show", "json", "--each-move", stdin=known["game"])[1]
    assert holds(json.loads(game), known["json"])


@each_release
def test_the_rules_that_users_import(release, tmp_path):
    for module, text in json.loads((release / "surface.json").read_text())["rules"].items():
        (tmp_path / "probe.lark").write_text(text)
        assert chesslang.dialect(tmp_path / "probe.lark").name == "probe", module


@each_release
def test_the_columns_of_tables(release, command):
    known = json.loads((release / "surface.json").read_text())
    for per, then in known.get("tables", {}).items():
        now = command("table", "--per", per, stdin=known["game"])[1]
        now_rows, then_rows = (list(csv.DictReader(io.StringIO(text))) for text in (now, then))
        assert list(now_rows[0]) == list(then_rows[0])
        assert now_rows == then_rows


def load_pickles(release):
    return pickle.loads((release / "pickles" / "values.pickle").read_bytes())


@each_release
def test_pickled_games_equal_the_same_games_today(release):
    today = runpy.run_path(str(release / "pickles" / "values.py"))["make"]()
    stored = load_pickles(release)
    assert stored.keys() == today.keys()
    for name, value in stored.items():
        assert type(value) is type(today[name]), name
        again = pickle.loads(pickle.dumps(value))
        if isinstance(value, chesslang.Game | chesslang.Move | chesslang.Variation):
            assert value == again == today[name], name
            assert dataclasses.replace(value) == value, name
        if isinstance(value, chesslang.Game):
            assert value.edit().to_game() == value, name
            to = "pgn" if value.status else "commands"
            assert chesslang.convert(value, to=to) == chesslang.convert(today[name], to=to)


def test_the_other_pickled_values_still_work():
    stored = load_pickles(Path(__file__).parent / "a5644aa")
    first, move = stored["game"].moves[0], stored["move"]
    assert (first.clock, first.evaluation, move.line, move.spell("lan")) == (300, 0.3, 4, "e4xd5")
    assert stored["position"].variant == "chess960"
    assert stored["position"].play("O-O-O").uci == "b8a8"
    assert {move.uci for move in stored["chess960"].start.legal_moves()} == {
        move.uci for move in stored["legal moves"]
    }
    knight = stored["game"].start.play("Nf3")
    assert [knight.spell(stored[name]) for name in ("dialect", "own dialect")] == ["Sf3", "Jf3"]
    assert stored["chessboard"].piece(0, 1) == "K"
    (problem,) = stored["diagnostics"]
    assert (problem.column, problem.related[0].column) == (47, 13) and problem.notes
    assert stored["fixed"].repairs[0].new == "Nf3"
    assert "no dialect" in str(stored["error"]) and "error[" in str(stored["notation error"])
    assert stored["grammar error"].diagnostics[0].file == "broken.lark"


def test_pickles_load_before_chesslang_is_imported():
    path = Path(__file__).parent / "a5644aa" / "pickles" / "values.pickle"
    program = "import pickle, sys; pickle.load(open(sys.argv[1], 'rb'))"
    program += "; import chesslang; assert callable(chesslang.dialects)"
    subprocess.run([sys.executable, "-c", program, path], check=True)

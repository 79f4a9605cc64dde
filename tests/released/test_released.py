"""Programs written against a release still work, and what its users stored still opens.

Each folder here is one release, and is never changed.
"""

import json
import re
import runpy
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
    monkeypatch.chdir(tmp_path)
    assert runpy.run_path(str(release / "program.py"))["game"].result == "1-0"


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

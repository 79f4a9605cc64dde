"""docs/api.md describes the library as it is, and the examples pass the type checker."""

import ast
import doctest
import inspect
import re
from pathlib import Path

import pytest

import chesslang

ROOT = Path(__file__).resolve().parents[2]
PAGE = (ROOT / "docs" / "api.md").read_text("utf-8")
PUBLIC = {name: getattr(chesslang, name) for name in chesslang.__all__}
SCRIPT = """
game = next(chesslang.run("1. e4"))
squares = [move.origin + move.target + move.piece + move.text for move in game.moves]
after = chesslang.Position.from_fen(game.position.fen).play(game.moves[0]).position
sans = [node.move.san.lower() for node in chesslang.merge([game]).edit().walk() if node.move]
has_no_san = game.moves[0].san is None
"""


def parameters(source):
    """Return the name and type of each parameter of the function that a text defines."""
    arguments = ast.parse(source).body[0].args
    typed = [ast.unparse(argument) for argument in [*arguments.args, *arguments.kwonlyargs]]
    return [re.sub("['\"]", "", text) for text in typed]


@pytest.mark.parametrize("name", [name for name in PUBLIC if inspect.isfunction(PUBLIC[name])])
def test_each_function_has_its_signature(name):
    documented = re.search(rf"(?ms)^def {name}\(.*?\) -> [^\n]*", PAGE)[0]
    assert parameters(documented + ": ...") == parameters(inspect.getsource(PUBLIC[name]))


@pytest.mark.parametrize("name", ["Game", "Move", "Variation", "Position", "GameNode"])
def test_each_attribute_is_described(name):
    section = PAGE.split(f"### `{name}`\n")[1].split("\n##")[0]
    attributes = {*dir(PUBLIC[name]), *vars(PUBLIC[name]).get("__annotations__", ())}
    described = set(re.findall(r"`(?:\w+\.)?(\w+)", section))
    assert {attribute for attribute in attributes if attribute[0] != "_"} <= described


def test_the_examples_pass_mypy(tmp_path, monkeypatch):
    mypy = pytest.importorskip("mypy.api")
    paths = []
    for page in ("api", "editing"):
        text = (ROOT / "docs" / f"{page}.md").read_text("utf-8")
        examples = doctest.DocTestParser().get_examples(text)
        paths.append(tmp_path / f"{page}_examples.py")
        paths[-1].write_text("".join(example.source for example in examples) + SCRIPT)
    monkeypatch.chdir(ROOT)  # The project's settings and cache are there.
    report, errors, status = mypy.run([*map(str, paths), "--follow-imports=silent"])
    assert status == 0, report + errors

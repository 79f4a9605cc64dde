"""`chesslang grammar new` and `chesslang grammar test`, and the page that teaches them."""

import re
from collections import namedtuple
from pathlib import Path

import pytest

from chesslang.grammar.vocabulary import ALIAS_ONLY, NAGS, NOUNS, WORDS

HEAD = """%import .shared.squares (square, file, capital_piece)
target: square
promotion: capital_piece
"""


@pytest.fixture
def cli(command):
    done = namedtuple("Done", "returncode stdout stderr")
    return lambda *arguments: done(*command(*arguments))


def test_the_starter_passes_its_test_and_is_listed(cli):
    assert cli("grammar", "new", "mine").returncode == 0
    done = cli("grammar", "test", "mine.lark", "--games", "1")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.endswith(" 0 problems\n")
    listing = cli("dialects", "--grammar-dir", ".").stdout
    assert re.search(r"(?m)^mine +knight g1 to f3 +A notation of my own", listing)


@pytest.mark.parametrize("name", ["taken.lark", "my-own", "Mine", "absent/mine"])
def test_new_refuses_and_changes_nothing(cli, tmp_path, name):
    (tmp_path / "taken.lark").write_text("precious")
    done = cli("grammar", "new", name)
    assert (done.returncode, done.stderr[:6]) == (2, "error:")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


@pytest.mark.parametrize(
    ("grammar", "problems"),
    [
        (
            HEAD + 'move: capital_piece origin? target promotion? | "OO" -> castle_short\n'
            "origin: file",
            {
                "cannot express long castling",
                "cannot tell apart a move that needs its origin's rank",
                "cannot tell apart a move that needs its origin's file and rank",
            },
        ),
        (
            HEAD + 'move: origin target crown?\norigin: square\ncrown: ("q" -> queen) -> promotion',
            {f"cannot express a promotion to a {role}" for role in ("rook", "bishop", "knight")},
        ),
        (
            '%import .san.move\n%ignore " "',
            {"misreads moves that run together or look like part of the layout"},
        ),
        (
            "%import .commands (layout, command, origin, target, symbol)\n"
            '%override command: "put " target symbol -> place | "show" -> display\n'
            '    | "at " target -> query | "at " target -> remove',
            {"cannot express the command `relocate`", "cannot tell apart the command `remove`"},
        ),
    ],
)
def test_test_reports_each_kind_of_problem(cli, tmp_path, grammar, problems):
    (tmp_path / "weak.lark").write_text(grammar)
    done = cli("grammar", "test", "weak.lark", "--games", "1")
    assert done.returncode == 1
    assert set(re.findall(r"(?m)^(\S.*) \([\d,]+ times?\)$", done.stdout)) == problems


def test_test_of_a_faulty_grammar_is_misuse(cli, tmp_path):
    (tmp_path / "faulty.lark").write_text("// Faulty.\nmove: (\n")
    done = cli("grammar", "test", "faulty.lark")
    assert (done.returncode, done.stdout) == (2, "")
    assert "faulty.lark:2:" in done.stderr


def test_every_word_of_the_vocabulary_is_documented():
    docs = Path(__file__).parents[2] / "docs"
    pages = [(docs / name).read_text("utf-8") for name in ("writing-a-grammar.md", "layouts.md")]
    tables = "".join(page.partition("## The vocabulary")[2] for page in pages)
    cells = "".join(re.findall(r"(?m)^\| (`.*?) \|", tables))
    assert set(re.findall(r"`(\w+)` °", cells)) == ALIAS_ONLY
    documented = set(re.findall(r"`(\w+)`", cells))
    for stem, first, last in re.findall(r"`(\w+_)(\w)` … `\1(\w)`", cells):
        documented |= {stem + chr(point) for point in range(ord(first), ord(last) + 1)}
    assert documented == WORDS - NAGS.keys() | NOUNS | {"MOVE", "COMMAND", "glyph_0", "glyph_255"}

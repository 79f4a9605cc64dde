"""The examples in a grammar's comments, and what `grammar test` says of a layout."""

import pytest

from chesslang.grammar.catalog import BUILT_IN
from chesslang.grammar_test.examples import check_example, find_examples
from chesslang.grammar_test.random_games import random_games
from chesslang.grammar_test.round_trip import round_trip_failures
from chesslang.registry.lookup import Registry

REGISTRY = Registry()
PGN = "%import .layouts.pgn.all\n%import .san.move\n"


@pytest.mark.parametrize("path", sorted(BUILT_IN.glob("*.lark")), ids=lambda path: path.stem)
def test_each_built_in_has_examples_that_hold(path):
    dialect, found = REGISTRY.dialect(path.stem), find_examples(path.read_text("utf-8"))
    assert {check_example(dialect, example) for example in found} == {""}


@pytest.mark.parametrize(
    ("example", "wrong"),
    [
        ("example: Sf3\n means: Nc3", "gives the moves `1. Nf3`, not `1. Nc3`"),
        ("example: e4\n         e5\n means: e4", "gives the moves `1. e4 e5`, not `1. e4`"),
        ("example: Sf6\n after: e4\n means: Nf6 {!}", "not `1... Nf6 {!}`"),
        ("example: e4 1-0\n means: e4 0-1", "the result"),
        ('example: e4\n means: [White "Ann"] e4', "the tag White (nothing)"),
        ("example: e4 *\n         d4 *\n means: e4", "is 2 games, not 1"),
        ("example: e4\n means: 4k3/8/8/8/8/8/4P3/4K3 1. e4", "the position"),
        ("example: Nf3\n means: Nf3", "this example has an error at `Nf3`"),
        ("example: Sf3\n means: Sf3", "`means:`, which is in PGN, has an error"),
        ("example: Sf3\n fails:", "read with no error"),
        ("example: Sf4\n fails: bad-move", "fails with unreachable-square"),
        ("example: Sf3\n after: e4", "either `means:` or `fails:`"),
    ],
)
def test_an_example_that_does_not_hold_says_how(example, wrong):
    [found] = find_examples("// German.\n//" + example.replace("\n", "\n//"))
    assert found.line == 2
    assert wrong in check_example(REGISTRY.dialect("german"), found)


def test_a_comment_that_only_starts_like_an_example_is_prose():
    assert [
        example.is_prose() for example in find_examples("// example: e2>e4\nmove: x\n# means: y")
    ] == [True] * 2


@pytest.mark.parametrize(
    ("rules", "summary", "example"),
    [
        (
            PGN + '%override export: "Game:" movetext',
            "does not read back what its `export` writes",
            "is not a move",
        ),
        (PGN + '%extend item: "{D}" -> punctuation', "has an item that", "read as `comment`"),
        (PGN + '%override tag: "<" tag_name "=" tag_value ">"', "leaves out the tags", "<White="),
        (
            '%import .fen.all\n%override side_to_move: "w" -> colour_white | "w" -> colour_black',
            "misreads a position",
            "w - -` comes back as",
        ),
        (
            '%import .fen.all\n%override black_right: "k" -> castle_short | "k" -> castle_long',
            "does not read back",
            "KQkq",
        ),
        (
            '%import .record.all\n%override export: "0\\n" (MOVE "\\n")*',
            "does not read back",
            "0",
        ),
        (
            "%import .san.all\n%override link: capture | /\\n/ -> also",
            "joins moves across the end of a line",
            "is read where",
        ),
    ],
)
def test_a_faulty_layout_is_named(tmp_path, rules, summary, example):
    (tmp_path / "weak.lark").write_text(rules)
    games = [game[:12] for game in random_games(0, 0)[:2]]
    found = round_trip_failures(Registry().dialect(str(tmp_path / "weak.lark")), games)
    assert [
        failure
        for failure in found
        if failure.summary.startswith(summary) and example in failure.example
    ], found

"""What the rest of a game adds to an error."""

import json

import pytest

import chesslang
from chesslang.explain import formats

OPERA = """1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7
8. Nc3 c6 9. Bg5 b5 10. Nxb5 cxb5 11. Bxb5+ Nbd7
12. O-O-O Rd8 13. Rxd7 Rxd7 14. Rd1 Qe6 15. Bxd7+ Nxd7 16. Qb8+ Nxb8 17. Rd8# 1-0"""


def error(text):
    return next(found for found in chesslang.check(text, "pgn") if found.severity == "error")


@pytest.mark.parametrize(
    ("text", "suggestions"),
    [
        (OPERA.replace("Nbd7", "Nd7"), ("Nbd7",)),
        (OPERA.replace("Bc4", "Bc5"), ("Bc4",)),
        (OPERA.replace("Qb3", "Rb3"), ("Qb3",)),
        ("1. d4 d5 2. Nf3 Nf6 3. Nd2 e6 4. Nc3 *", ("Nfd2",)),
        ("1. e4 e5 (1... c5 2. Nf4 d6 3. Nd4) 2. Nc3 *", ("Nf3",)),
    ],
)
def test_suggestions_are_those_that_the_rest_bears_out(text, suggestions):
    found = error(text)
    assert (found.suggestions, found.related) == (suggestions, ())


def test_an_earlier_cause_is_pointed_at_in_each_format():
    found = error(OPERA.replace("Nbd7", "Nfd7"))
    message = "the slip may be here: with `Nbd7`, the next 11 moves are legal"
    place = {"line": 2, "column": 45, "end_line": 2, "end_column": 49}
    assert (found.line, found.suggestions) == (3, ())
    assert json.loads(formats.as_json(found))["related"] == [{**place, "message": message}]
    assert "\n::notice file=<text>,line=2,col=45,endLine=2,endColumn=49," in formats.github(found)
    assert f"{' ' * 45}---- {message}" in formats.full(found, False)


def test_a_missing_move_is_pointed_at():
    cause = error(OPERA.replace("Qb3 Qe7", "Qb3")).related[0]
    assert (cause.line, cause.column) == (2, 1)
    assert cause.message == "a move may be missing before this, such as `Qe7`"


def test_a_gap_in_the_numbers_is_pointed_at_and_nothing_is_suggested():
    found = error(OPERA.replace("8. Nc3 c6 9. Bg5 b5 ", ""))
    assert (found.suggestions, found.related[0].column) == ((), 1)
    assert found.related[0].message == "there is a gap before move 10: 4 plies seem to be missing"

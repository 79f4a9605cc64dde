"""The header of the game before is used as a short cut, which must not change what is read."""

from itertools import product

import pytest

import chesslang

HEADERS = ["ABC", "AB", "ABCD", "ACB", "BC", "ABBC", "ABCC", "A"]


def game_text(names, label):
    tags = "".join(f'[{name} "{label}{place}"]\n' for place, name in enumerate(names))
    return tags + "\n1. e4 *\n\n"


@pytest.mark.parametrize(("before", "names"), list(product(HEADERS, repeat=2)))
def test_a_game_has_its_own_tags_whatever_the_game_before_had(before, names):
    text = game_text(before, "x") + game_text(names, "y") + game_text(names, "z")
    games = list(chesslang.run(text, dialect="pgn"))
    assert [dict(game.tags) for game in games[1:]] == [
        {name: f"{label}{place}" for place, name in enumerate(names)} for label in "yz"
    ]


def test_a_tag_given_twice_is_reported_after_a_header_like_the_one_before():
    text = game_text("ABC", "x") + game_text("ABCB", "y") + game_text("ABC", "z")
    found = [(one.code, one.line) for one in chesslang.check(text, dialect="pgn")]
    assert found == [("duplicate-tag", 10)]

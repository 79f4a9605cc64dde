import pytest

import chesslang
from chesslang import limits

NEXT_GAME = '\n\n[Event "Next"]\n\n1. d4 *\n'


def nested(depth):
    return "1. e4 " + "(1. d4 " * depth + ")" * depth + " *"


def read(text):
    heard = []
    games = list(chesslang.run(text, "pgn", on_diagnostic=heard.append))
    return [found.code for found in heard], [game.number for game in games]


@pytest.mark.parametrize(
    "text",
    [
        nested(limits.MAX_VARIATION_DEPTH + 1),
        "1. e4 " + "(" * 50_000,
        f'[Event "{"x" * limits.MAX_TOKEN_CHARACTERS}"]\n1. e4 *',
        "1. e4 " + "x" * (limits.MAX_TOKEN_CHARACTERS + 1) + " *",
        "1. e4 " + "{}" * limits.MAX_GAME_TOKENS + " *",
        "1. e4 {" + "x " * limits.MAX_COMMENT_CHARACTERS + "} e5 *",
    ],
    ids=["nesting", "open-brackets", "tag", "word", "game", "comment"],
)
def test_past_a_limit_one_game_is_refused(text):
    codes, numbers = read(text + NEXT_GAME)
    assert (codes[-1], numbers) == ("limit-exceeded", [2])
    assert len(codes) <= 2


def test_an_endless_word_does_not_mislead_detection():
    [error] = chesslang.check("1. " + "N" * 200_000)
    assert (error.code, error.column) == ("limit-exceeded", 4)


def test_a_long_unclosed_comment_is_one_error():
    assert read("1. e4 {" + "x " * limits.MAX_COMMENT_CHARACTERS) == (["limit-exceeded"], [])


@pytest.mark.parametrize(
    "text",
    [nested(limits.MAX_VARIATION_DEPTH), "1. e4 {" + "word " * 200_000 + "} *"],
    ids=["nesting", "comment"],
)
def test_within_the_limits_a_game_is_read_and_written(text):
    assert read(text + NEXT_GAME) == ([], [1, 2])
    assert read(chesslang.convert(text, "pgn", to="pgn")) == ([], [1])


def test_long_comments_in_a_row_do_not_add_up_to_a_limit():
    game = "1. e4 {" + "word " * (limits.MAX_COMMENT_CHARACTERS // 5 - 10) + "} *\n"
    assert read(game * 3 + NEXT_GAME) == ([], [1, 2, 3, 4])

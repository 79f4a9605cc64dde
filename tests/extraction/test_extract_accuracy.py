"""A seeded check of how often `extract` is right, and how often it is wrong without saying so.

The games are random, and their notes hold legal variations with the game's own move numbers.
"""

import io
import textwrap

import pytest
from extraction.sample_files import annotated_game, two_column_pdf

import chesslang

GAMES = [annotated_game(seed, plies=40) for seed in range(20)]


def article(heading, main_line, note):
    return "".join(
        heading.format(number)
        + "".join((main_line if is_main else note)(text) for is_main, text in paragraphs)
        for number, (_, paragraphs) in enumerate(GAMES, 1)
    )


def rows():
    return article("GAME {}\n\n", "    {}\n\n".format, lambda text: f"{textwrap.fill(text)}\n\n")


def inline_bold():
    return article("\n\n## Game {}\n\n", "**{}** ".format, "{} ".format)


def plain_prose():
    return article("\n\nGame {}\n\n", "{} ".format, "{} ".format)


def magazine():
    pytest.importorskip("pypdfium2")
    return io.BytesIO(two_column_pdf([paragraphs for _, paragraphs in GAMES]))


@pytest.mark.parametrize(
    ("make_source", "least_exact"),
    [(rows, 20), (inline_bold, 20), (magazine, 20), (plain_prose, 17)],
)
def test_accuracy(make_source, least_exact):
    true = [moves for moves, _ in GAMES]
    games = list(chesslang.extract(make_source(), "pgn", notes=False))
    found = [([move.uci for move in game.moves], "ExtractedAs" in game.tags) for game in games]
    assert sum(moves in true for moves, _ in found) >= least_exact
    assert [moves for moves, is_marked in found if moves not in true and not is_marked] == []

"""Which games `select --unique` drops, and how `--split-by` shares games out."""

from pathlib import Path

import pytest

from chesslang.query.duplicates import Deduplicator


@pytest.mark.parametrize(
    ("first", "second", "is_copy"),
    [
        (("Green", "Stone"), ("Frost", "Hill"), False),
        (("Green", "Stone"), ("Frost", "GREEN"), True),
        (("Carlsen, Magnus", "A1"), ("Magnus Carlsen", "B2"), True),
        (("Carlsen,M", "A1"), ("Carlsen M.", "B2"), True),
        (("Ding Liren", "A1"), ("Ding, L.", "B2"), True),
        (("Hübner, R", "A1"), ("Hubner", "B2"), True),
        (("Van Wely, Loek", "A1"), ("Loek van Wely", "B2"), True),
        (("Van Wely, Loek", "A1"), ("Van Foreest, Jorden", "B2"), False),
        (("Ann Green", "Bob Stone"), ("Ann Frost", "Bob Hill"), False),
        (("Smith, Thomas", "A1"), ("Thomas, George", "B2"), False),
        (("Stockfish 15", "A"), ("Komodo 15", "B"), False),
        (("Green", None), ("Frost", "Hill"), True),
        (("Green", "Stone"), ("Frost", "N.N."), True),
    ],
)
def test_the_same_moves_are_a_copy_unless_the_players_are_others(first, second, is_copy):
    for earlier, later in [(first, second), (second, first)]:
        deduplicator = Deduplicator()
        assert deduplicator.is_new(b"moves", earlier)
        assert deduplicator.is_new(b"moves", later) != is_copy


def test_a_game_is_compared_with_every_kept_game_that_has_its_moves():
    deduplicator = Deduplicator()
    pairs = [("Ann", "Bob"), ("Cy", "Di"), ("Cy", "Di"), ("Bob", "Ann"), ("Ed", "Flo")]
    assert [deduplicator.is_new(b"", pair) for pair in pairs] == [True, True, False, False, True]
    assert deduplicator.dropped == 2


def test_the_same_moves_under_other_rules_are_another_game(command):
    text = '1. e4 e5 *\n\n[Variant "Atomic"]\n1. e4 e5 *\n\n[Variant "atomic"]\n1. e4 e5 *\n'
    assert command("select", "--unique", "--count", stdin=text)[1] == "2\n"


def test_each_game_goes_to_both_players_and_once_to_each(command):
    pairs = [("Ann", "Bob"), ("Bob", "Bob"), ("?", "Ann")]
    games = [f'[White "{white}"]\n[Black "{black}"]\n\n1. e4 *\n\n' for white, black in pairs]
    done = command("select", "--split-by", "player", "-o", "out", stdin="".join(games))
    assert done == (0, "", "note: wrote 3 files to out\n")
    assert {path.name: path.read_text() for path in Path("out").iterdir()} == {
        "Ann.pgn": games[0] + games[2],
        "Bob.pgn": games[0] + games[1],
        "unknown.pgn": games[2],
    }

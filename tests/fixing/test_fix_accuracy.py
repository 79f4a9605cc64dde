"""Seeded damage to real games. These are floors that catch a regression, and not measurements."""

import random
from collections import Counter
from pathlib import Path

import pytest
from bench import repair as slips
from bench import sheet_damage

import chesslang

GAMES = sheet_damage.real_games(Path(__file__).with_name("famous_games.pgn"), 4)


def measure(kind, repeats):
    return sheet_damage.measure(GAMES * repeats, sheet_damage.KINDS[kind], random.Random(kind))


def test_single_slips_are_mostly_restored_and_seldom_made_wrong():
    rng, outcomes = random.Random(1), Counter()
    for moves in GAMES * 8:
        written, _ = slips.damage(moves, 1, "pgn", rng)
        played = slips.play(chesslang.fix(slips.type_up(written, "pgn"), "pgn").text, "pgn")
        outcomes[played and played == slips.play(slips.type_up(moves, "pgn"), "pgn")] += 1
    # The one that is wrong is `Bf6` for Kasparov's sacrifice 36. Bf1, which the move prior rejects.
    assert outcomes[True] >= 27 and outcomes[False] <= 1


@pytest.mark.parametrize(
    ("kind", "repeats", "share"),
    [
        ("swapped_columns", 2, 0.85),
        ("swapped_rows", 3, 0.7),
        ("lower_case", 1, 1),
        ("upper_case", 1, 1),
        ("named_captures", 1, 0.75),
        ("foreign_letters", 1, 1),
    ],
)
def test_known_damage_is_restored(kind, repeats, share):
    counts = measure(kind, repeats)
    assert counts["games"] >= 4 and counts["wrong"] == 0
    assert counts["restored"] >= share * counts["games"]


@pytest.mark.parametrize("kind", ["lost_rows", "lost_row", "renumbered_row", "renumbered_rows"])
def test_lost_rows_are_not_papered_over(kind):
    counts = measure(kind, 2)
    assert counts["left alone"] == counts["games"] >= 6


@pytest.mark.parametrize("guess", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_a_second_run_changes_nothing(seed, guess):
    rng = random.Random(seed)
    moves = rng.choice(GAMES)[:40]
    kind = rng.choice(
        ["lost_rows", "swapped_rows", "lower_case", "named_captures", "renumbered_row"]
    )
    written = sheet_damage.KINDS[kind](moves, rng.randrange(10, 28, 2), rng)
    text = list(sheet_damage.scoresheet(written))
    for _ in range(rng.randint(1, 3)):
        text[rng.randrange(len(text))] = rng.choice("abcdefgh12345678NBRQKx ({.?")
    once = chesslang.fix("".join(text), "pgn", guess=guess)
    twice = chesslang.fix(once.text, "pgn", guess=guess)
    assert (twice.text, twice.repairs) == (once.text, ())

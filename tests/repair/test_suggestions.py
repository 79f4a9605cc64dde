"""Suggestions for one move or command, and the gaps that move numbers show."""

import pytest

from chesslang.interpreter.tree import Line
from chesslang.registry.dialect import built_in_dialect
from chesslang.repair.suggestions import suggest
from chesslang.repair.written_line import WrittenToken, find_gaps
from chesslang.rules.board import STANDARD_START


def line_after(moves):
    games = list(built_in_dialect("pgn").play_games([moves]))
    return games[0].main_line if games else Line(STANDARD_START)


@pytest.mark.parametrize(
    ("moves", "text", "expected"),
    [
        ("1. e4 e5 2. Nf3 Nc6", "bb5", ["Bb5"]),
        ("", "nf3", ["Nf3"]),
        ("", "Pe4", ["e4"]),
        ("", "Zf3", ["Nf3"]),
        ("", "Nf9", ["Nf3"]),
        ("", "e4e5", ["e4 e5"]),
        ("", "Qh9", []),
    ],
)
def test_a_suggested_move_is_legal(moves, text, expected):
    assert suggest(built_in_dialect("pgn"), text, line_after(moves)) == expected


@pytest.mark.parametrize(
    ("dialect", "text", "expected"),
    [
        ("pgn", "Rcl", ["Rc1"]),
        ("pgn", "Nc9", []),
        ("commands", "plase 0 0 K", ["place 0 0 K"]),
        ("commands", "place 0,0 K", ["place 0 0 K"]),
        ("commands", "place 0 0", []),
        ("commands", "place 8 0 K", []),
    ],
)
def test_without_a_position_only_the_evident_is_suggested(dialect, text, expected):
    assert suggest(built_in_dialect(dialect), text, None) == expected


@pytest.mark.parametrize(
    ("text", "gaps"),
    [
        ("1 w b 2 w b 5 w b 6 w b", [(5, 4, True)]),
        ("1 w b 2 w 5 w b 6 w b", [(5, 5, True)]),
        ("3 w b 4 w b", [(3, 4, True)]),
        ("1 w b 4 w b", [(4, 4, False)]),
        ("1 w b 2 w 3 w b 4 w b", []),  # One missing move is no gap.
        ("1 w b 12 w b 3 w b 4 w b", []),
        ("1 w b 2 w b 1 w b 4 w b 5 w b", []),
        ("1 w b 3 w b 2 w b 4 w b 5 w b", []),
        ("1 w 1 b 2 w 2 b 3 w", []),
    ],
)
def test_a_gap_is_a_jump_that_the_next_number_does_not_contradict(text, gaps):
    tokens = [WrittenToken(word, int(word) if word.isdigit() else -1) for word in text.split()]
    assert [(gap.number, gap.plies, gap.is_confirmed) for gap in find_gaps(tokens, 2)] == gaps

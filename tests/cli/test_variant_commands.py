"""Every command, on games of the variants."""

import csv
import io
import json
from pathlib import Path

import pytest

GAMES = Path(__file__).parents[2] / "corpus" / "pgn" / "variants.pgn"
CRAZYHOUSE = '[Variant "Crazyhouse"]\n\n1. e4 Nf6 2. Nc3 Nxe4 3. Nxe4 d5 4. N@f3 dxe4 *\n'
CRAZYHOUSE_END = "rnbqkb1r/ppp1pppp/8/8/4p3/5N2/PPPP1PPP/R1BQKBNR[np] w KQkq - 0 5"
CAPABLANCA = """[White "Ann"]
[FEN "rnabqkbcnr/pppppppppp/10/10/10/10/PPPPPPPPPP/RNABQKBCNR w KQkq - 0 1"]
[Variant "Capablanca"]
[Result "1-0"]

1. e4 d5 2. Ad3 Cj9 1-0

[White "Bob"]

1. f3 e5 0-1
"""


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_what_convert_writes_ends_in_the_same_positions(command):
    status, written, errors = command("convert", "--to", "german", GAMES)
    assert (status, errors) == (0, "")
    assert command("run", "-d", "german", stdin=written) == command("run", GAMES)


def test_a_table_has_each_variants_ending(command):
    status, table, _ = command("table", GAMES)
    assert status == 0
    assert [row["status"] for row in rows(table)] == [
        "ongoing",
        "explosion",
        "no-pieces",
        "third-check",
        "king-on-hill",
        "no-pieces",
        "race-finished",
    ]


def test_a_table_of_moves_has_the_positions_that_run_shows(command):
    table = rows(command("table", "--per", "move", GAMES)[1])
    assert [row["fen"] for row in table] == command("run", "--each-move", GAMES)[1].splitlines()
    assert (table[6]["san"], table[6]["uci"], table[6]["piece"]) == ("@b4", "P@b4", "pawn")


def test_select_finds_a_game_by_its_ending(command):
    status, selected, _ = command("select", "--where", 'status = "explosion"', GAMES)
    assert status == 0
    assert selected.strip() == '[Variant "Atomic"]\n\n1. Nf3 d5 2. Ne5 Nc6 3. Nxf7# 1-0'


def test_trace_shows_drops_and_endings(command):
    printed = command("trace", GAMES)[1]
    assert "drop piece=queen to=b5 check" in printed
    assert "White: a queen dropped on b5, check" in printed
    assert "ends the game: Black's king has exploded" in printed


def test_the_pockets_are_shown(command):
    assert "Black's pocket: ♞" in command("run", "--show", "unicode", stdin=CRAZYHOUSE)[1]
    game = json.loads(command("run", "--show", "json", stdin=CRAZYHOUSE)[1])
    assert (game["variant"], game["fen"]) == ("crazyhouse", CRAZYHOUSE_END)


def test_the_tag_wins_over_the_option(command):
    printed = command("run", "--variant", "horde", stdin=CRAZYHOUSE + "\n1. a5 *\n")[1]
    first, second = printed.splitlines()
    assert first == CRAZYHOUSE_END
    assert second.startswith("rnbqkbnr/pppppppp/8/PPP2PP1/")


def test_fix_leaves_a_drop_alone_when_the_tag_is_missing(command):
    untagged = CRAZYHOUSE.partition("\n\n")[2]
    status, printed, errors = command("fix", stdin=untagged)
    assert (status, printed) == (1, untagged)
    assert '[Variant "Crazyhouse"]' in errors


def test_without_the_rules_a_drop_needs_no_piece_in_the_pocket(command):
    status, printed, _ = command("run", "--no-rules", "--variant", "zh", stdin="1. Q@e4 *")
    assert (status, printed.split()[0]) == (0, "rnbqkbnr/pppppppp/8/8/4Q3/8/PPPPPPPP/RNBQKBNR[]")


@pytest.mark.parametrize(("options", "players"), [([], ["Bob"]), (["--partial"], ["Ann", "Bob"])])
def test_an_unsupported_variant_costs_one_game_or_only_its_moves(command, options, players):
    status, table, errors = command("table", "-d", "pgn", *options, stdin=CAPABLANCA)
    assert (status, errors.count("error[")) == (1, 1)
    assert [row["White"] for row in rows(table)] == players
    assert [bool(row["fen"]) for row in rows(table)] == [name == "Bob" for name in players]


def test_convert_keeps_all_of_an_unsupported_variant(command):
    written = command("convert", "-d", "pgn", "--partial", "--to", "pgn", stdin=CAPABLANCA)[1]
    assert all(tag in written for tag in CAPABLANCA.splitlines()[:4])
    assert "{1. e4 d5 2. Ad3 Cj9} 1-0" in written

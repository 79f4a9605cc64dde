import re

from typer.testing import CliRunner

from chesslang.cli.main import application


def traced(text, dialect, status=0):
    """Each row's place, statement, instruction and effect."""
    done = CliRunner().invoke(application(), ["trace", "--dialect", dialect], input=text)
    assert done.exit_code == status
    return [re.split(" {2,}", row) for row in done.stdout.splitlines()]


def test_spellings_of_one_move_differ_only_in_what_they_claim():
    effect = "White: the knight on g1 to f3"
    assert traced("Nf3", "pgn") == [["1:1", "Nf3", "move piece=knight to=f3", effect]]
    assert traced("g1f3", "uci") == [["1:1", "g1f3", "move from=g1 to=f3", effect]]
    assert traced("Ng1-f3", "record")[0][2:] == ["move white piece=knight from=g1 to=f3", effect]


def test_effects_name_what_the_spelling_leaves_out():
    rows = traced("r3k3/6P1/8/8/1p6/8/P7/4K2R w Kq - 0 1\na2a4\nb4a3\ng7g8q\ne8d7\ne1g1", "fen")
    assert [row[3] for row in rows] == [
        "r3k3/6P1/8/8/1p6/8/P7/4K2R w Kq - 0 1",
        "White: the pawn on a2 to a4",
        "Black: the pawn on b4 to a3, takes a pawn en passant",
        "White: the pawn on g7 to g8, becomes a queen, check",
        "Black: the king on e8 to d7",
        "White: the king on e1 to g1, castles",
    ]
    assert traced("f3 e5 g4 Qh4", "pgn")[-1][3].endswith(", checkmate")


def test_every_item_has_a_row_and_a_variation_replaces_its_move():
    rows = traced('[Round "1"]\n1. e4 {x} (1. d4 $1 --) *', "pgn")
    assert [row[2].split()[0] for row in rows] == [
        *("tag", "number", "move", "comment", "variation_start", "number", "move"),
        *("glyph", "null_move", "variation_end", "result"),
    ]
    assert rows[6][::3] == ["2:15", "White: the pawn on d2 to d4"]
    assert rows[8][3] == "Black passes"


def test_nothing_is_executed_from_an_error_on():
    rows = traced("e4 Ke3 d4 Zf3", "pgn", status=1)
    assert [row[-1] for row in rows[1:]] == ["not executed", "not executed", "unreadable"]


def test_ranks_from_the_movers_side_are_shown_for_the_mover_if_that_is_known():
    rows = traced("P-K4 P-K4 K-K5 P-Q4", "descriptive", status=1)
    assert [row[2].split()[-1] for row in rows] == ["to=e4", "to=e5", "to=e5|e4", "to=d4|d5"]


def test_commands_show_the_cells_that_they_touch():
    rows = traced("place 0 0 K\nmove 0 0 1 2\npiece 0 0\nremove 1 2", "commands")
    assert [row[2:] for row in rows] == [
        ["place (0, 0) K", "(0, 0) = K"],
        ["relocate (0, 0) (1, 2)", "(1, 2) = K, (0, 0) = ."],
        ["query (0, 0)", "prints empty"],
        ["remove (1, 2)", "(1, 2) = ."],
    ]


def test_control_characters_are_escaped_and_long_items_cut():
    rows = traced("e4 {\x1b[2J" + "long " * 99 + "}", "pgn")
    assert rows[1][1].startswith("{\\x1b[2Jlong")
    assert "…" in rows[1][1]

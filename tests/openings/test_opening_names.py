"""Loading a table of openings, and naming games from it."""

import gzip
import pickle
from pathlib import Path

import pytest

import chesslang
from chesslang.openings.loading import load_openings

HEADER = "eco\tname\tpgn\n"
ROWS = (
    "B00\tKing's Pawn Game\t1. e4\n"
    "B20\tSicilian Defense\t1. e4 c5\n"
    "B27\tSicilian Defense: Dragon, Early\t1. e4 c5 2. Nf3 g6\n"
    "C20\tOpen Game\t1. e4 e5\n"
)
DRAGON = ("B27", "Sicilian Defense: Dragon, Early")


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "names.tsv"
    path.write_text(HEADER + ROWS)
    return path


def name_of(text, table):
    [game] = chesslang.run(text, "pgn", openings=table)
    return game.tags.get("ECO"), game.tags.get("Opening")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1. e4 c5 2. Nf3 d6", ("B20", "Sicilian Defense")),
        ("1. Nf3 g6 2. e4 c5 3. d4", DRAGON),
        ("1. e4 e5 (1... c5)", ("C20", "Open Game")),
        ("1. d4", (None, None)),
        ('[ECO "A40"] [Opening "Own"] 1. d4', ("A40", "Own")),
        ('[eco "A40"] [Opening "Own"] 1. e4', ("B00", "King's Pawn Game")),
        # The same pieces, but with the other side to move, or without the right to castle.
        ("1. e3 c5 2. e4", (None, None)),
        ("1. e4 e6 2. Ke2 e5 3. Ke3 Nf6 4. Ke2 Ng8 5. Ke1", ("B00", "King's Pawn Game")),
        ('[Variant "Antichess"] 1. e4 c5', (None, None)),
    ],
)
def test_a_game_gets_the_last_name_of_its_main_line(table, text, expected):
    assert name_of(text, table) == expected


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + (HEADER + "\n" + ROWS).replace("\n", "\r\n"),
        "My openings\n\n" + HEADER.upper() + ROWS.rstrip(),
        'pgn\tepd\tname\teco\n1. e4 c5 2. Nf3 g6 *\t-\t"Sicilian Defense: Dragon, Early"\tB27\n',
        '{A note.}\n\n[ECO "B27"]\n[Opening "Sicilian Defense"]\n[Variation "Dragon"]\n'
        '[SubVariation "Early"]\n\n1. e4 c5 2. Nf3 g6 *\n',
    ],
)
def test_a_table_as_people_save_it(tmp_path, text):
    (tmp_path / "table").write_bytes(text.encode())
    assert name_of("1. e4 c5 2. Nf3 g6", tmp_path / "table") == DRAGON


def test_a_folder_is_read_in_order_and_the_later_name_counts(table):
    (table.parent / "README.md").write_text("Not a table.")
    (table.parent / "own.tsv.gz").write_bytes(gzip.compress(f"{HEADER}B00\tMine\te4\n".encode()))
    assert name_of("1. e4", table.parent) == ("B00", "Mine")
    assert name_of("1. e4 c5", table.parent) == ("B20", "Sicilian Defense")


@pytest.mark.parametrize(
    ("name", "text", "place", "said"),
    [
        ("t.tsv", f"{HEADER}{ROWS}A00\tBad\t1. e4 Ke7\n", "t.tsv:6:15", "A00"),
        ("t.tsv", f"{HEADER}A00\tOpen\t1. e4 {{\n{ROWS}", "t.tsv:2:", "comment"),
        ("t.tsv", f"{HEADER}A00 Spaces 1. e4\n", "t.tsv:2:1", "tab"),
        ("t.tsv", f"{HEADER}A00\tNone\t\n", "t.tsv:2:1", "no moves"),
        ("t.tsv", f"{HEADER}A00\tTwo\t1. e4 * 1. d4\n", "t.tsv:2:1", "one line"),
        ("t.tsv", ROWS, "t.tsv:1:1", "header"),
        ("t.tsv", HEADER, "t.tsv", "no openings"),
        ("t.pgn", '[ECO "A00"]\n\n1. b4 *\n\n[Event "x"]\n\n1. e4 *\n', "t.pgn:5:1", "no ECO"),
        ("t.pgn", '[ECO "A00"]\n\n1. b5 *\n', "t.pgn:3:4", "table of openings"),
        ("missing", None, "missing", "table of openings"),
    ],
)
def test_a_bad_table_is_an_error_with_its_place(command, name, text, place, said):
    if text is not None:
        Path(name).write_text(text)
    status, printed, message = command("table", "--openings", name, stdin="1. e4 *")
    assert (status, printed) == (2, "")
    assert place in message and said in message


def test_the_variable_names_a_table_unless_the_option_is_empty(command, monkeypatch, table):
    monkeypatch.setenv("CHESSLANG_OPENINGS", str(table))
    assert "Termination,Opening," in command("table", stdin="1. e4")[1]
    assert "King's Pawn" in command("convert", "--to", "pgn", stdin="1. e4")[1]
    assert "King's Pawn" not in command("convert", "--to", "pgn", "--openings", "", stdin="e4")[1]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", '[ECO "B00"]\n[Opening "King\'s Pawn Game"]\n\n'),
        ('[A "1"]\n\n', '[A "1"]\n[ECO "B00"]\n[Opening "King\'s Pawn Game"]\n\n'),
        (
            '[Opening "x"]\n[Variation "y"]\n[ECO "z"]\n[B "2"]\n\n',
            '[Opening "King\'s Pawn Game"]\n[ECO "B00"]\n[B "2"]\n\n',
        ),
        ('[Variation "y"]\n\n', '[ECO "B00"]\n[Opening "King\'s Pawn Game"]\n\n'),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_select_changes_nothing_but_the_opening_tags(command, table, before, after, line_end):
    moves = "1.e4   {as  it was} a6 *\n\n"
    text, expected = ((tags + moves).replace("\n", line_end) * 2 for tags in (before, after))
    assert command("select", "--openings", table, stdin="\ufeff" + text) == (0, expected, "")


def test_a_query_sees_the_new_tags_and_other_tags_still_spare_the_playing(command, table):
    text = '[A "1"]\n[ECO "A00"]\n1. e4 c5 *\n\n[A "2"]\n[ECO "B20"]\n1. e4 e5 *\n\n'
    arguments = ("table", "--openings", table, "--columns", "A", "--where")
    assert command(*arguments, 'ECO = "B20"', stdin=text) == (0, '"A"\n1\n', "")
    assert command(*arguments, 'Opening ~ "open"', stdin=text) == (0, '"A"\n2\n', "")
    assert command(*arguments, "A = 2", stdin=text + "1. Ke5 *") == (0, '"A"\n2\n', "")


def test_the_table_can_be_sent_to_a_worker(table):
    from chesslang.snippet import play_text

    [game] = play_text("1. e4 c5 2. Nf3 g6 *").games
    assert pickle.loads(pickle.dumps(load_openings(table))).find(game.main_line) == DRAGON

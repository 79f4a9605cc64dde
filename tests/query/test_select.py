"""Queries, and the command that prints the games that they hold for."""

from pathlib import Path

import pytest

import chesslang

CLUB = Path(__file__).resolve().parents[2] / "corpus" / "pgn" / "club.pgn"
SICILIAN = "rnbqkbnr/pp1ppppp/8/2p5/4P3/5N2/PPPP1PPP/RNBQKB1R"
ENDING = '[FEN "4k3/4r3/8/8/8/8/4P1p1/R3K3 b - - 0 1"]\n1... Rxe2+ 2. Kxe2 *'


def numbers(query, source=CLUB):
    return [game.number for game in chesslang.run(source, where=query)]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("WhiteElo >= 1885", [1, 2]),
        ("WhiteElo < 900", []),
        ('WhiteElo < "900"', []),
        ("whiteelo != 2105", [2]),
        ("not WhiteElo = 2105", [2, 3]),
        ('ECO <= "B99"', [2, 3]),
        ("Date >= 2024 AND Date < '2024.03.10'", [1]),
        ('Site != "x"', []),
        ('White ~ "ONE"', [1]),
        ('player ~ "one"', [1, 3]),
        ('player != "Board one"', [2]),
        ('Result = "1-0" or Result = "0-1" and plies > 4', [1]),
        ('(Result = "1-0" or Result = "0-1") and plies = 4', [3]),
        ('status = "checkmate"', [1, 3]),
        ('reaches "1. e4 c5 2. Nf3"', [2]),
        ('reaches "1. e4 c5 2. Sf3"', [2]),
        (f'reaches "{SICILIAN}"', [2]),
        (f'reaches "{SICILIAN} w KQkq - 0 1"', []),
        ('has "Qh5 ke7"', [1]),
        ('has "Qh5, ke8, pe7"', []),
    ],
)
def test_a_query(query, expected):
    assert numbers(query) == expected


@pytest.mark.parametrize(
    ("material", "holds"),
    [
        ("KRP v KRP", True),
        ("KRP v KR", True),
        ("kr vs krp", True),
        ("R v P", True),
        ("KR v K", False),
    ],
)
def test_material_is_for_either_colour_at_any_point(material, holds):
    assert numbers(f'material "{material}"', ENDING) == [1] * holds


def test_a_result_and_operations_stand_in_for_tags():
    assert numbers('Result = "0-1"', "1. e4 1-0\n1. d4 0-1") == [2]
    assert numbers('id = "b"', "".join(f'{SICILIAN} b KQkq - id "{x}";\n' for x in "ab")) == [2]


@pytest.mark.parametrize(
    ("query", "column", "said"),
    [
        ("WhiteElo >> 2400", 11, "expected a number, a text in quotes or"),
        ("White ~ Carlsen", 9, 'write "Carlsen"'),
        ("Result = 1-0", 10, 'write "1-0"'),
        ('(ECO = "B20"', 13, "`)`"),
        ('White = "a', 9, "never closed"),
        ("", 1, "a tag's name"),
        ('status = "mate"', 10, "checkmate"),
        ('has "Nf5 Xg8"', 10, "a piece on a square"),
        ('material "KRP"', 14, "`v`"),
        ('reaches "1. e4 Ke6"', 16, "king"),
        ("not " * 200 + "plies > 1", 1, "limited"),
    ],
)
def test_a_bad_query_has_its_place(query, column, said):
    with pytest.raises(chesslang.NotationError) as caught:
        numbers(query)
    [error] = caught.value.diagnostics
    assert (error.code, error.column) == ("bad-query", column)
    assert said in " ".join([error.message, *error.notes, error.help or ""])


def test_a_tag_that_no_game_has_is_noticed_even_where_another_part_decides():
    heard = []
    assert (
        len(list(chesslang.run(CLUB, where="plies > 0 or Blak = 1", on_diagnostic=heard.append)))
        == 3
    )
    assert [(one.code, one.help) for one in heard] == [("unknown-tag", "did you mean `Black`?")]


def test_games_come_out_as_they_were_saved(command):
    games = [b'[A "%d"]\r\n\r\n1.e4  {caf\xe9} e5 *\r\n\r\n' % number for number in range(3)]
    status, printed, _ = command(
        "select", "--where", "A != 1", stdin=b"\xef\xbb\xbf" + b"".join(games)
    )
    assert (status, printed.encode(errors="surrogateescape")) == (0, games[0] + games[2])


def test_the_last_game_of_a_file_is_set_off_from_the_next(command):
    Path("a.pgn").write_text('[A "1"]\n\n1. e4 *')
    assert command("select", "a.pgn", "a.pgn")[1] == '[A "1"]\n\n1. e4 *\n\n' * 2


def test_the_rows_of_a_table_are_not_set_off(command):
    rows = (Path(__file__).parents[2] / "corpus/lichess_puzzles/mates.txt").read_text("utf-8")
    assert command("select", "--dialect", "lichess_puzzles", stdin=rows) == (0, rows, "")


def test_a_game_that_its_tags_decide_is_not_played(command):
    text = '[A "1"]\n1. Ke5 *\n\n[A "2"]\n1. Ke6 *\n\n'
    assert command("select", "--where", "A = 1", stdin=text) == (0, '[A "1"]\n1. Ke5 *\n\n', "")
    status, printed, said = command("select", "--where", "A = 1 and plies > 0", stdin=text)
    assert (status, printed, said.count("error[")) == (1, "", 1)


def test_unique_looks_at_the_players_only_in_a_short_game(command):
    long = "Nf3 Nf6 Ng1 Ng8 " * 5
    games = [("a", long), ("b", long), ("a", "e4"), ("b", "e4"), ("b", "e2-e4 {again}")]
    text = "".join(f'[White "{name}"]\n{moves} *\n\n' for name, moves in games)
    assert command("select", "--unique", "--count", stdin=text) == (
        0,
        "3\n",
        "note: dropped 2 duplicates\n",
    )


def test_limit_stops_before_a_later_error(command):
    assert command("select", "--limit", 1, "--to", "uci", stdin="1. e4 *\n1. d4 *\n1. Ke5 *\n") == (
        0,
        "position startpos moves e2e4\n",
        "",
    )


def test_a_tag_never_escapes_the_folder_and_two_values_never_share_a_file(command, tmp_path):
    values = [
        "../up",
        "/root",
        "a/b",
        "a_b",
        "A_B",
        "a_b~2",
        "..",
        "?",
        "unknown",
        "NUL",
        "x" * 300,
        "é",
        "e\u0301",
    ]
    text = "".join(f'[Event "{value}"]\n1. e4 *\n' for value in values * 2)
    assert command("select", "--split-by", "Event", "-o", "deep/parts", stdin=text)[0] == 0
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert {path.parent for path in files} == {tmp_path / "deep" / "parts"}
    # The values ".." and "?" are both unknown, and the last two are the same letter.
    assert len({path.name.casefold() for path in files}) == len(values) - 2
    assert sum(len(list(chesslang.run(path))) for path in files) == 2 * len(values)


def test_a_split_is_written_whole_or_not_at_all(command, tmp_path):
    text = '[A "1"]\n1. e4 *\n[A "2"]\n1. Ke5 *\n'
    assert command("select", "--unique", "--split-by", "A", "-o", "parts", stdin=text)[0] == 1
    assert list(tmp_path.iterdir()) == []


def test_convert_strips_and_selects(command):
    text = '[A "1"]\n1. e4! {a} (1. d4 {b} $2) *\n[A "2"]\n1. c4 *'
    arguments = ("convert", "--to", "pgn", "--where", "A = 1", "--strip")
    assert command(*arguments, "comments,glyphs", stdin=text)[1].endswith("\n1. e4 (1. d4) *\n\n")
    assert command(*arguments, "tags", stdin=text)[0] == 2


HEADER = "PuzzleId,FEN,Moves,Rating\r\n"
PUZZLES = [f"p{at},6k1/5ppp/8/8/8/8/8/1R4K1 b - - 0 30,g8h8,{at}00\r\n" for at in (6, 7, 8)]


@pytest.mark.parametrize(
    ("query", "rows"),
    [("Rating > 600", [1, 2]), ("Rating < 700", [0]), ("Rating > 700 or plies > 1", [2])],
)
def test_a_header_goes_once_with_whichever_rows_match(command, query, rows):
    Path("in.csv").write_bytes(("\ufeff" + HEADER + "".join(PUZZLES)).encode())
    printed = command("select", "--where", query, "in.csv", "in.csv")[1]
    assert printed == HEADER + "".join(PUZZLES[at] for at in rows) * 2


def test_each_part_has_the_header(command):
    command("select", "--split-by", "Rating", "-o", "parts", stdin=HEADER + "".join(PUZZLES))
    parts = [path.read_bytes().decode() for path in sorted(Path("parts").iterdir())]
    assert parts == [HEADER + row for row in PUZZLES]

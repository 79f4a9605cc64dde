"""Choosing columns, and the columns for time, evaluations and variants."""

import csv
import io
import json
import os
from dataclasses import replace
from pathlib import Path

import chess.pgn
import pytest

import chesslang
from chesslang.tables.columns import choose_columns, column_names

CLUB = Path(__file__).resolve().parents[2] / "corpus" / "pgn" / "club.pgn"


def values(command, text, columns, *options):
    """Return the rows of a table of moves, which must be the same in CSV and in JSON Lines."""
    arguments = ("table", "--per", "move", "--dialect", "pgn", "--columns", columns, *options)
    assert command(*arguments, "-o", "t.jsonl", stdin=text)[0] == 0
    rows = [list(json.loads(line).values()) for line in Path("t.jsonl").read_text().splitlines()]
    _, *cells = csv.reader(io.StringIO(command(*arguments, stdin=text)[1]))
    assert cells == [["" if value is None else str(value) for value in row] for row in rows]
    return rows


def test_columns_come_in_the_order_that_is_asked_for(command):
    text = '[A "x,y"]\n[WhiteElo "2000"]\n1. e4! $14 (1. d4?) e5 *\n1. d4 *'
    assert values(command, text, "A,glyphs,game,san,plies", "--tags", "WhiteElo,A") == [
        ["x,y", "1 14", 1, "e4", 2, 2000],
        ["x,y", None, 1, "e5", 2, 2000],
        [None, None, 2, "d4", 1, None],
    ]


@pytest.mark.parametrize("column", column_names("move"))
def test_a_column_alone_has_the_values_that_it_has_among_all(command, column):
    text, names = '[TimeControl "300"]\n' + CLUB.read_text(), column_names("move")
    together = values(command, text, ",".join(names))
    assert values(command, text, column) == [[row[names.index(column)]] for row in together]


@pytest.mark.parametrize(
    ("per", "columns", "tags", "expected"),
    [
        ("game", "fen,FEN,FEN_tag", None, ["fen", "FEN_tag_tag", "FEN_tag"]),
        ("game", "game,FEN,game", None, ["game", "FEN"]),
        ("move", ["White", "comment"], "WHITE,Comment", ["White", "comment", "Comment_tag"]),
        ("game", "bm, line", ["bm"], ["bm", "line"]),
    ],
)
def test_no_two_names_differ_only_in_case(per, columns, tags, expected):
    assert [column.name for column in choose_columns(per, columns, tags)] == expected


@pytest.mark.parametrize(
    ("columns", "said"),
    [("game,san", "--per move"), ("pliess", "`plies`"), ("white", "capital"), (",", "no column")],
)
def test_an_unknown_column_is_refused(command, columns, said):
    status, printed, message = command("table", "--columns", columns, stdin="1. e4")
    assert (status, printed) == (2, "") and said in message


@pytest.mark.parametrize(
    ("comment", "clock", "evaluation", "mate", "spent"),
    [
        ("[%clk 0:02:58,4]", 178.4, None, None, None),
        ("[%clk\n0:01:01.14 ] [%emt 0:00:07]", 61.14, None, None, 7),
        ("[%emt 1.25]", None, None, None, 1.25),
        ("[%eval -134,22]", None, -1.34, None, None),
        ("[%eval 0.25,18]", None, 0.25, None, None),
        ("[%eval 3]", None, 3, None, None),
        ("[%eval 0.16/16]", None, 0.16, None, None),
        ("[%eval -M1]", None, None, -1, None),
        ("[%eval #-3,20]", None, None, -3, None),
        ("[%eval +M2]", None, None, 2, None),
        ("+0.31/14 0.52s", None, -0.31, None, 0.52),
        ("0.00/14 0s, Draw by 3-fold repetition", None, 0.0, None, 0),
        ("+M5/71 6.3s", None, None, -3, 6.3),
        ("-M4/9 1s", None, None, 2, 1),
        ("12s", None, None, None, 12),
        ("-1.00/9 0.5s, tl=10.25s, n=3", 10.25, 1, None, 0.5),
        ("d=34, mt=120609, tl=1682391, wv=-1.38, R50=48,", 1682.391, -1.38, None, 120.609),
        ("mt=00:01:01, tl=00:37:47, s=27 kN/s, wv=-M7,", 2267, None, -4, 61),
        ("tl=1000, wv=1.00, [%eval 2.0] [%clk 0:00:03]", 3, 2, None, None),
        ("in the 1920s he scored 7.5/9 twice; ttl=5, fmt=6", None, None, None, None),
    ],
)
def test_a_comment_after_blacks_move(command, comment, clock, evaluation, mate, spent):
    text = f"1. e4 e5 {{{comment}}} *"
    row = values(command, text, "clock,evaluation,mate,spent")[1]
    assert row == [clock, evaluation, mate, spent] and "-0.0" not in str(row)
    move = next(chesslang.run(text, "pgn")).moves[1]
    assert [move.clock, move.evaluation, move.mate] == row[:3]


LICHESS = '[Site "https://lichess.org/abcd1234"]'


@pytest.mark.parametrize(
    ("tags", "time_control", "clocks", "expected"),
    [
        ("", "180+2", [181, 175, 177], [1, 8, 0]),
        ("", "180+0.1", [179.9, 179.7], [0.2, 0.3]),
        ("", "180+2", [180, 175], [None, 7]),
        ("", "180+2", [90, 87], [92, 5]),
        (LICHESS, "180+2", [90, 87], [None, 3]),
        (LICHESS, "15+2", [8, 7], [None, 1]),
        (LICHESS, "180", [180, 195, 190], [None, None, 5]),
        (LICHESS, "0+2", [3, 4], [None, 1]),
        ("", "180", [170, None, 150, 140], [10, None, None, 10]),
        ("", "?", [170, 160], [None, None]),
        ("", "1/86400", [86_000, 80_000], [None, None]),
        ("", "2/600:300+5", [590, 870, 865], [10, 20, 10]),
        ("", "2/600:300+5", [590, 570, 865], [10, 20, 10]),
        ("", "2/600:1/60+5", [590, 630, 685, 740], [10, 20, 10, 10]),
        ("", "2/60", [50, 100, 90, 140], [10, 10, 10, 10]),
        ('[FEN "4k1n1/8/8/8/8/8/8/4K1N1 w - - 0 30"]', "180", [100, 90], [None, 10]),
    ],
)
def test_the_time_that_whites_moves_took(command, tags, time_control, clocks, expected):
    comments = ["" if clock is None else f"{{[%clk 0:00:{clock}]}}" for clock in clocks]
    pairs = zip(["Nf3 {} Nf6", "Ng1 {} Ng8"] * 2, comments, strict=False)
    moves = " ".join(pair.format(comment) for pair, comment in pairs)
    text = f'{tags}[TimeControl "{time_control}"]\n{moves} *'
    assert [spent for [spent] in values(command, text, "spent")[::2]] == expected


@pytest.mark.parametrize(
    ("variant", "moves"),
    [
        ("Standard", "1. e4 d5 2. e5 f5 3. exf6 Nc6 4. fxg7 Be6 5. gxh8=N Qd7 6. Nf3 O-O-O"),
        ("Crazyhouse", "1. e4 d5 2. exd5 Qxd5 3. P@e4 P@f3 4. exd5 fxg2 5. Q@g4 gxh1=Q"),
        ("Atomic", "1. Nf3 e5 2. Ng5 h6 3. Nxf7#"),
        ("Three-check", "1. e4 d5 2. Bb5+ c6 3. Bxc6+ Nd7 4. Bxd7#"),
        ("Horde", "1. f6 exf6 2. gxf6 Qxf6"),
    ],
)
def test_the_moves_of_a_variant_are_what_python_chess_sees(command, variant, moves):
    text, expected = f'[Variant "{variant}"]\n\n{moves} *', []
    for node in chess.pgn.read_game(io.StringIO(text)).mainline():
        before, move = node.parent.board(), node.move
        piece = chess.piece_name(move.drop or before.piece_type_at(move.from_square))
        expected.append([variant.lower(), move.uci(), piece, before.fen(), node.board().fen()])
    assert values(command, text, "variant,uci,piece,fen_before,fen") == expected


def test_an_unknown_variant_keeps_its_row_and_claims_no_position(command):
    text = '[Variant "Bughouse"]\n[White "Ann"]\n\n1. e4 N@f6 1-0\n'
    arguments = ("table", "--partial", "--columns", "White,Result,plies,status,variant,fen")
    assert command(*arguments, stdin=text)[1].splitlines()[1:] == ["Ann,1-0,,,,"]


def read(table):
    return pytest.importorskip("arro3.core").Table.from_arrow(table)


def columns_of(table):
    whole = read(table)
    return {name: whole[name].to_pylist() for name in whole.column_names}


@pytest.mark.parametrize("per", ["game", "move"])
def test_games_give_the_same_table_as_their_source(per):
    pytest.importorskip("arro3.core")
    options = {"per": per, "columns": [*column_names(per), "White"], "where": "plies != 4"}
    from_games = chesslang.table(list(chesslang.run(CLUB)), **options)
    assert columns_of(from_games) == columns_of(chesslang.table([CLUB], **options))
    assert read(from_games).num_rows == (1 if per == "game" else 5)


def test_an_edited_game_is_tabled_as_it_is_now():
    pytest.importorskip("arro3.core")
    game = next(chesslang.run(CLUB))
    game = replace(game, moves=(replace(game.moves[0], clock=12.0),))
    table = chesslang.table(game, per="move", columns="san,clock,status")
    assert columns_of(table) == {"san": ["e4"], "clock": [12.0], "status": ["ongoing"]}


@pytest.mark.parametrize("mode", ["r", "rb"])
def test_an_open_file_is_rewound_for_each_query(mode):
    pytest.importorskip("arro3.core")
    with open(CLUB, mode) as file:
        table = chesslang.table(file)
        assert [read(table).num_rows, read(table).num_rows] == [3, 3]
    with pytest.raises(chesslang.ChesslangError, match="cannot be read again"):
        read(table)


def test_what_can_be_read_only_once_raises_on_the_second_query():
    pytest.importorskip("arro3.core")
    reading, writing = os.pipe()
    os.write(writing, CLUB.read_bytes())
    os.close(writing)
    with open(reading, "rb") as pipe:
        for table in (chesslang.table(pipe), chesslang.table(chesslang.run(CLUB))):
            assert read(table).num_rows == 3
            with pytest.raises(chesslang.ChesslangError, match="cannot be read again"):
                read(table)


def test_a_failed_parquet_write_is_one_line(command, monkeypatch, tmp_path):
    pytest.importorskip("arro3.io")

    class FullDisk:
        def write(self, data):
            raise OSError(28, "No space left on device")

    monkeypatch.setattr("chesslang.pipeline.writer.GameWriter.file", FullDisk())
    done = command("table", "-o", "t.parquet", CLUB)
    assert done == (2, "", "error: cannot write t.parquet: No space left on device\n")
    assert list(tmp_path.iterdir()) == []


def test_a_column_in_capitals_is_pointed_out(command):
    said = command("table", "--per", "move", "--columns", "SAN", stdin="1. e4 *")[2]
    assert "no game has the tag `SAN`" in said and "write `san`" in said

"""Games as rows."""

import csv
import gzip
import io
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import chess.pgn
import pytest

import chesslang
from chesslang.pipeline import parallel
from chesslang.pipeline.workers import Workers

CORPUS = Path(__file__).resolve().parents[2] / "corpus" / "pgn"
CLUB = CORPUS / "club.pgn"


def rows(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_a_row_a_game(command):
    second = rows(command("table", CLUB)[1])[1]
    assert list(second) == [
        *("game", "file", "line", "Event", "Site", "Date", "Round", "White", "Black", "Result"),
        *("WhiteElo", "BlackElo", "ECO", "TimeControl", "Termination", "plies", "status", "fen"),
    ]
    wanted = {"game": "2", "line": "12", "WhiteElo": "1885", "BlackElo": "", "status": "ongoing"}
    assert {name: second[name] for name in wanted} == wanted


@pytest.mark.parametrize("name", ["club", "tour", "chess960"])
def test_a_row_a_move_is_what_python_chess_sees(command, name):
    expected = []
    with (CORPUS / f"{name}.pgn").open() as file:
        for number, game in enumerate(iter(lambda: chess.pgn.read_game(file), None), 1):
            for ply, node in enumerate(game.mainline(), 1):
                before, move = node.parent.board(), node.move
                victim = "pawn" if before.is_en_passant(move) else ""
                if before.is_capture(move) and not victim:
                    victim = chess.piece_name(before.piece_type_at(move.to_square))
                piece = chess.piece_name(before.piece_type_at(move.from_square))
                side, clock = chess.COLOR_NAMES[before.turn], str(node.clock() or "")
                expected.append(
                    [
                        str(number),
                        str(ply),
                        side,
                        node.san(),
                        before.uci(move),
                        piece,
                        victim,
                        node.board().fen(),
                        clock,
                    ]
                )
    found = rows(command("table", "--per", "move", CORPUS / f"{name}.pgn")[1])
    assert [list(row.values())[:9] for row in found] == expected != []


def test_games_are_numbered_through_all_the_files_whatever_is_selected(command):
    printed = command("table", "--where", 'Result = "0-1"', CLUB, CLUB)[1]
    assert [row["game"] for row in rows(printed)] == ["3", "6"]


@pytest.mark.parametrize(
    ("value", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("@a", "'@a"),
        ("+a,b", "'+a,b"),
        ("-2+3", "'-2+3"),
        ("-", "-"),
        ("-5", "-5"),
    ],
)
def test_a_formula_stays_text(command, value, cell):
    text = f'[White "{value}"]\n1. e4 {{{value}}} *'
    [row] = rows(command("table", "--per", "move", "--tags", "White", stdin=text)[1])
    assert (row["White"], row["comment"]) == (cell, cell)


def test_json_lines_are_typed_valid_and_may_be_compressed(command):
    text = b'[White "=Wei\xdf"]\n[WhiteElo "2400"]\n1. e4 {[%eval #-3]} *'
    command("table", "--per", "move", "--tags", "White,WhiteElo", "-o", "t.jsonl.gz", stdin=text)
    row = json.loads(gzip.decompress(Path("t.jsonl.gz").read_bytes()).decode())
    assert [row[name] for name in ("game", "White", "WhiteElo", "mate", "clock")] == [
        1,
        "=Wei\ufffd",
        2400,
        -3,
        None,
    ]


@pytest.mark.parametrize("output", ["t.csv", "t.parquet"])
def test_no_file_is_written_after_an_error(command, output, tmp_path):
    pytest.importorskip("arro3.io")
    assert command("table", "-o", output, stdin="1. e4 *\n1. Ke5 *")[0] == 1
    assert list(tmp_path.iterdir()) == []


def test_duckdb_reads_the_stream_and_every_file_alike(command):
    duckdb = pytest.importorskip("duckdb")
    moves = chesslang.table(CLUB, per="move", tags=["WhiteElo"])  # noqa: F841 (DuckDB finds it)
    question = "select count(*), sum(clock), min(mate), max(WhiteElo), count(captured) from {}"
    expected = [(13, 3833, 1, 2105, 1)]
    assert duckdb.sql(question.format("moves")).fetchall() == expected
    for name in ("t.csv", "t.jsonl", "t.parquet"):
        assert command("table", "--per", "move", "--tags", "WhiteElo", CLUB, "-o", name)[0] == 0
        assert duckdb.sql(question.format(f"'{name}'")).fetchall() == expected


def test_duckdb_expects_quotes_that_come_after_the_rows_that_it_samples(command):
    duckdb = pytest.importorskip("duckdb")
    text = "1. e4 e5 2. a3 a6 *\n" * 1_200 + '1. e4 {a, "b"} *'
    command("table", "--per", "move", "--dialect", "pgn", "--jobs", 1, "-o", "t.csv", stdin=text)
    found = duckdb.sql("select max(comment) from read_csv('t.csv', sample_size = 100)").fetchall()
    assert found == [('a, "b"',)]


def test_workers_give_the_same_table(monkeypatch):
    arrow = pytest.importorskip("arro3.core")
    monkeypatch.setattr(parallel, "PART_CHARACTERS", 8_000)
    text = (CLUB.read_text() + "\n") * 120
    with ThreadPoolExecutor(2) as executor:
        table = chesslang.table(text, where="WhiteElo > 2000", executor=executor)
        assert arrow.Table.from_arrow(table)["game"].to_pylist() == list(range(1, 360, 3))


COMMENTED = [
    "{above} 1. e4 { one } $1 {} {two} ( 1. d4 {aside} ( 1. c4 {deeper} ) ) {three} e5 * {last}",
    "1. e4 {[%clk 0:00:00]} e5 {[%clk 1:02:03.5]} 2. Nf3 {[%eval -1.0] [%clk 12:34]} *",
    "1. e4 {[%eval -1]} e5 {[%eval #-3]} 2. a3 {[%eval 10]} a6 {é [%clk 0:00:07]} 3. b3 {? a} *",
    '1. e4 {a "b", c;\n1,d} e5 ; to the end\n2. a3 {' + "long " * 9_000 + "} *",
    "1. e4 {kept} ( 1. Ke2 {lost} ) {kept too} e5 {a} 2. Ke3 {b} ( 2. a3 ) a6 * {c}",
    "1. e4 {kept} ( 1. d4 {never closed} d5",
]


@pytest.mark.parametrize("text", COMMENTED)
def test_comments_and_their_readings_are_those_of_the_library(command, text):
    [game] = chesslang.run(text, "pgn", partial=True)
    expected = [
        [move.clock, move.evaluation, move.mate, " ".join(filter(None, move.comments)) or None]
        for move in game.moves
    ]
    arguments = ("table", "--per", "move", "--partial", "--dialect", "pgn")
    command(*arguments, "-o", "t.jsonl", stdin=text)
    lines = Path("t.jsonl").read_text("utf-8").splitlines()
    assert [list(json.loads(line).values())[-4:] for line in lines] == expected
    cells = [list(row.values())[-4:] for row in rows(command(*arguments, stdin=text)[1])]
    assert cells == [["" if one is None else str(one) for one in row] for row in expected]


def test_comments_of_one_shape_each_have_their_own_reading(command):
    text = "1. e4 {[%clk 0:01:02]} e5 {[%clk 1:10:20]} 2. a3 {[%clk 10:2:03]} a6 {[%clk 0:01:0x]} *"
    found = rows(command("table", "--per", "move", stdin=text)[1])
    assert [row["clock"] for row in found] == ["62.0", "4220.0", "36123.0", ""]


def test_a_layout_may_tell_digits_apart_in_a_reading(command):
    Path("own.lark").write_text(
        "%import .san.move\n%import .layouts.pgn (layout, clock_seconds)\n"
        "%override clock_seconds: /[0-5][0-9]/\n"
    )
    text = "1. e4 {[%clk 0:01:02]} e5 {[%clk 0:01:72]} *"
    found = rows(command("table", "--per", "move", "--dialect", "own.lark", stdin=text)[1])
    assert [row["clock"] for row in found] == ["62.0", ""]


@pytest.mark.parametrize("output", ["t.csv", "t.jsonl"])
def test_workers_number_the_rows_and_leave_the_comments_alone(command, monkeypatch, output):
    monkeypatch.setattr(parallel, "PART_CHARACTERS", 20_000)
    monkeypatch.setattr(
        "chesslang.cli.workers.local_workers", lambda *_: Workers(lambda: executor, 2)
    )
    game = '[Event "a"]\n\n1. e4 {a\n1,2,"b"\n2,} e5 *\n\n'
    with ThreadPoolExecutor(2) as executor:
        for jobs in "12":
            arguments = ("table", "--per", "move", "--jobs", jobs, "-o", jobs + output)
            assert command(*arguments, stdin=game * 1_500)[0] == 0
    assert Path("1" + output).read_bytes() == Path("2" + output).read_bytes()

"""Games in CSV, JSON and Parquet files."""

import csv
import io
import json
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import chesslang
from chesslang.pipeline import parallel
from chesslang.sources import csv_records, json_records

CORPUS = Path(__file__).resolve().parents[2] / "corpus"
AFTER_E4_E5 = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2"
KING_AND_ROOK = "4k3/8/8/8/8/8/8/4K2R w K - 0 1"


class Trickle(io.StringIO):
    """Gives its text in small pieces, as a slow pipe does."""

    def read(self, size=-1):
        return super().read(7)


def read(source, **options):
    """Return each game's moves, and each problem's code, line and column."""
    problems = []
    games = chesslang.run(source, on_diagnostic=problems.append, **options)
    moves = [" ".join(move.san for move in game.moves) for game in games]
    return moves, [(problem.code, problem.line, problem.column) for problem in problems]


def only_game(source, **options):
    [game] = chesslang.run(source, **options)
    return game


def table(*rows, **format):
    csv.writer(text := io.StringIO(), **format).writerows(rows)
    return text.getvalue()


# CSV.


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("top", [[], [["Club games, 2024", "", ""], ["", "", ""], []]])
def test_a_table_reads_the_same_however_it_was_saved(delimiter, line_end, top):
    header = ["White", "MOVES", "Round"]
    rows = [header, ["Ann", "e4 e5", "1"], ["", "", ""], header, ['Bo "B", Jr', "1. d4", "2"]]
    text = "\ufeff" + table(*top, *rows, delimiter=delimiter, lineterminator=line_end)
    games = list(chesslang.run(text))
    assert [game.tags["White"] for game in games] == ["Ann", 'Bo "B", Jr']
    assert [game.line - len(top) for game in games] == [2, 5]


@pytest.mark.parametrize(
    "cell",
    [
        "1. e4 1... e5 2. Nf3",
        "['e4', 'e5', 'Nf3']",
        '["e2e4","e7e5","g1f3"]',
        "['e4' 'e5'\n 'Nf3']",
        "[e4, e5, Nf3]",
        '[Event "x"]\r\n\r\n1. e4 e5 2. Nf3 *',
        '[Event "x"]\\n[Site "y"]\\n\\n1. e4 e5 2. Nf3 *',
        "e4 e5 Sf3",
        "1. P-K4 P-K4 2. N-KB3",
        "5254 5755 7163",
    ],
)
def test_a_cell_may_hold_any_form_of_moves(cell):
    assert read(table(["id", "moves"], [1, cell], [2, cell])) == (["e4 e5 Nf3"] * 2, [])


def test_one_typo_does_not_change_the_dialect_of_a_table():
    moves, problems = read("id,moves\n1,Nf3 Nf6\n2,e4 e5 Sf3\n3,Nc3\n")
    assert moves == ["Nf3 Nf6", "Nc3"] and [problem[1] for problem in problems] == [3]


def test_the_best_column_of_moves_is_taken_and_a_count_is_not_one():
    assert read("moves,pgn\n2,e4 e5\nd4,\n,\n")[0] == ["e4 e5", "d4"]
    assert read("a,Züge,pgn\n1,c4,e4\n", moves_column="züge")[0] == ["c4"]
    with pytest.raises(chesslang.ChesslangError, match=r"`id` and `moves`.*--moves-column"):
        read("id,moves\na,31\nb,12.0\n")


def test_columns_become_tags_and_some_fill_the_standard_ones():
    header = ["", "white_id", "White Rating", "winner", "date", "increment_code", "moves"]
    assert only_game(table(header, [0, "Ann", "1500.0", "Black", "2024-3-9", "5+2", ""])).tags == {
        "white_id": "Ann",
        "White": "Ann",
        "White_Rating": "1500.0",
        "WhiteElo": "1500",
        "winner": "Black",
        "Result": "0-1",
        "Date": "2024.03.09",
        "increment_code": "5+2",
        "TimeControl": "300+2",
    }


def test_a_column_has_its_meaning_only_where_its_values_fit():
    text = table(["Result", "Variant", "FEN", "moves"], ["loss", "Najdorf", AFTER_E4_E5, "e4 e5"])
    game = only_game(chesslang.convert(text, to="pgn"))
    assert (game.result, game.position.fen) == ("*", AFTER_E4_E5)
    kept = [game.tags[name] for name in ("result", "Variant_text", "CurrentPosition")]
    assert kept == ["loss", "Najdorf", AFTER_E4_E5]
    assert read(text, where='result = "loss"')[0] == ["e4 e5"]


def test_a_position_and_a_variant_in_columns_decide_the_play():
    rows = [
        ["O-O", KING_AND_ROOK, "standard"],
        ["e4", "", "Shogi"],
        ["e3 b5 Bxb5", "", "antichess"],
    ]
    moves, problems = read(table(["moves", "fen", "variant"], *rows))
    assert (moves, problems) == (["O-O", "e3 b5 Bxb5"], [("unsupported-variant", 3, 5)])


def test_a_whole_game_keeps_its_own_tags():
    pgn = '[White "Ann"]\n[Result "1-0"]\n\n1. e4 1-0'
    game = only_game(table(["white", "fen", "club", "pgn"], ["x", KING_AND_ROOK, "Ely", pgn]))
    assert (game.tags["White"], game.tags["club"], game.result) == ("Ann", "Ely", "1-0")
    assert "FEN" not in game.tags


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("2,e4 e5 Ke3", ("unreachable-square", 3, 9)),
        ('"a,""b""","e4 {""x""\r\ny} Ke3"', ("unreachable-square", 4, 4)),
        ("2,\"['e4', 'Ke3']\"", ("unreachable-square", 3, 12)),
        ("2,e4 {never closed", ("unclosed-comment", 3, 6)),
        ('2,"e4 e5', ("bad-row", 3, 3)),
        ('2,"[Event "x"]\n[Site "y"]\n\n1. e4 *"', ("bad-row", 3, 3)),
        ("2,Bo,e4", ("bad-row", 3, 6)),
        ("2", ("bad-row", 3, 2)),
    ],
)
def test_a_mistake_in_a_row_has_its_place_and_costs_one_game(row, problem):
    assert read(f'id,moves\n1,c4\n{row}\n3,"d4"\n4,b3\n') == (["c4", "d4", "b3"], [problem])


def test_a_move_knows_its_place_in_the_file():
    move = only_game('{"id": 1,\n "pgn": "[White \\"\\u00e9\\"]\\n\\n1. e4"}').moves[0]
    assert (move.line, move.column) == (2, 35)


@pytest.mark.parametrize(
    "text",
    [
        "Morphy, Paul\n1. e4, e5",
        "{Good, moves, these}\ne4 e5",
        '{"Immortal" game} 1. e4 e5',
        "e4,e5",
        "e4 e5 {They were\ngood, moves, both\nof, them, indeed}",
    ],
)
def test_text_that_only_resembles_records_is_read_as_text(text, tmp_path):
    assert read(text)[0] == ["e4 e5"]


@pytest.mark.parametrize("name", ["games.csv", "games.json"])
def test_pgn_under_another_suffix_is_read_as_pgn(name, tmp_path):
    (tmp_path / name).write_text('[Event "a, b"]\n\n1. e4 e5 *\n')
    assert read(tmp_path / name) == (["e4 e5"], [])


def test_a_table_without_a_header_gets_one_error(tmp_path):
    (tmp_path / "games.csv").write_text("Ann,Bo,1-0,e4 e5\nCy,Di,0-1,d4 d5\n")
    with pytest.raises(chesslang.ChesslangError, match="no header row"):
        read(tmp_path / "games.csv")


def test_records_are_not_held_to_the_export_format_of_pgn():
    assert chesslang.check("id,moves\n1,e4 e5\n", strict=True) == []


PUZZLES = "PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes,GameUrl,OpeningTags"


@pytest.mark.parametrize("dialect", [None, "lichess_puzzles"])
def test_the_puzzle_file_keeps_its_dialect_and_may_have_extra_columns(dialect):
    row = f"a1,{KING_AND_ROOK},e1g1,900,80,90,100,short,url,"
    assert only_game(f"{PUZZLES}\n{row}\n", dialect=dialect).dialect == "lichess_puzzles"
    game = only_game(f"Key,{PUZZLES}\n7,{row}\n", dialect=dialect)
    assert (game.tags["Key"], game.moves[0].san) == ("7", "O-O")


@pytest.mark.parametrize(
    "title", ["Club games 2024,,\n,,\n", "Club games, 2024\n", ",,Club games\n"]
)
def test_a_title_row_is_no_game_in_a_layout_of_the_user(title, tmp_path):
    row = '%override row: column{"White"} "," column{"Black"} "," moves{"Moves"}'
    (tmp_path / "club.lark").write_text(f"%import .layouts.csv.all\n%import .san.move\n{row}\n")
    text = f"{title}White,Black,Moves\nAnn,Bo,e4\n"
    assert read(text, dialect=tmp_path / "club.lark") == (["e4"], [])
    assert only_game(text, grammar_dirs=tmp_path).dialect == "club"


# JSON.

GAMES = [{"id": 1, "moves": "e4 e5"}, {"moves": ["d4", "d5"]}, {"pgn": '[Event "x"]\n1. c4 *'}]


@pytest.mark.parametrize("wrap", [str, Trickle])
@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + "\r\n\r\n".join(map(json.dumps, GAMES)),
        "".join(json.dumps(game, indent=2) for game in GAMES),
        json.dumps(GAMES, indent=1),
        json.dumps({"games": GAMES, "total": 300}),
        json.dumps({"user": {"games": 3}, "data": GAMES}),
        json.dumps([{"games": GAMES[:1]}, {"games": []}, {"games": GAMES[1:]}]),
        json.dumps(dict(zip("abc", GAMES, strict=True))),
    ],
)
def test_json_may_have_any_of_the_usual_shapes(text, wrap):
    assert read(wrap(text)) == (["e4 e5", "d4 d5", "c4"], [])


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        (
            '{"a": "\\ud83d\\ude00", "moves": "{\\ud83d\\ude00\\n} Ke3"}',
            ("unreachable-square", 2, 50),
        ),
        ('{"moves": ["e4", "Ke3"]}', ("unreachable-square", 2, 19)),
        ('{"moves": [{"uci": "x", "san": "Ke3"}]}', ("unreachable-square", 2, 33)),
        ('{"moves": "e4 e', ("bad-json", 2, 16)),
        ('{"moves": "e4",', ("bad-json", 2, 16)),
        ('{"moves": e4}', ("bad-json", 2, 11)),
        ('{"moves":', ("bad-json", 2, 10)),
        ('{"moves": [1, 2]}', ("bad-record", 2, 11)),
        ('{"error": "Too many requests"}', ("bad-record", 2, 1)),
    ],
    ids=range(9),
)
@pytest.mark.parametrize("wrap", [str, Trickle])
def test_a_mistake_in_an_object_has_its_place_and_costs_one_game(line, problem, wrap):
    text = f'{{"moves": "c4"}}\n{line}\n{{"moves": "d4"}}\n'
    assert read(wrap(text)) == (["c4", "d4"], [problem])


def test_json_that_is_cut_off_anywhere_gets_one_error():
    odd = {"moves": "e4", "name": "\u00e9\U0001f600\\", "values": [True, False, None, -1.5e30]}
    text = json.dumps({"games": [odd, GAMES[0]]}, indent=1)
    for end in range(text.index("moves"), len(text)):
        [problem] = chesslang.check(text[:end], "pgn")
        assert problem.message == "this JSON ends too early", text[:end]
    assert "not valid JSON" in chesslang.check('{"moves": "e4",}')[0].message


def test_json_that_is_nested_absurdly_is_an_error():
    assert [problem[0] for problem in read('{"moves": ' + "[" * 500_000)[1]] == ["bad-json"]


def test_a_file_of_python_dictionaries_gets_one_error():
    assert read("{'moves': 'e4'}\n" * 50) == ([], [("bad-json", 1, 2)])


def test_a_record_over_the_limit_costs_one_game(monkeypatch):
    for module in (csv_records, json_records):
        monkeypatch.setattr(module, "MAX_RECORD_CHARACTERS", 100)
    long = "e4 {" + "word " * 40_000 + "}"
    assert read(f"id,moves\n1,{long}\n2,d4\n") == (["d4"], [("limit-exceeded", 2, 1)])
    lines = f'{{"moves": "{long}"}}\n{{"moves": "d4"}}\n'
    assert read(lines) == (["d4"], [("limit-exceeded", 1, 1)])


LICHESS = {
    "id": "abcd1234",
    "rated": False,
    "variant": "fromPosition",
    "speed": "correspondence",
    "perf": "correspondence",
    "createdAt": 1_700_000_000_000,
    "status": "outoftime",
    "players": {"white": {"aiLevel": 3}, "black": {"user": {"name": "Bo", "title": "FM"}}},
    "initialFen": KING_AND_ROOK,
    "moves": "O-O Kd7",
    "clocks": [360_050, 900, 1],
    "analysis": [{"eval": -35}, {"mate": 12}],
}


def test_the_fields_of_lichess_give_tags_clocks_and_evaluations():
    game = only_game(json.dumps(LICHESS))
    names = ["Event", "White", "BlackTitle", "WhiteElo", "Result", "TimeControl", "Termination"]
    values = ["Casual correspondence game", "lichess AI level 3", "FM", "?", "1/2-1/2", "-"]
    assert [game.tags[name] for name in names] == [*values, "Time forfeit"]
    facts = [(move.clock, move.evaluation, move.mate) for move in game.moves]
    assert facts == [(3_600.5, -0.35, None), (9, None, 12)]
    assert only_game(json.dumps(LICHESS | {"status": "started"})).result == "*"


def test_the_fields_of_real_lichess_games_agree_with_their_pgn(shared):
    for line in (shared / "downloads" / "lichess-nphollon.ndjson").read_text().splitlines():
        fields = json.loads(line)
        theirs, ours = only_game(fields.pop("pgn")).tags, only_game(json.dumps(fields)).tags
        del theirs["Event"]  # Lichess has changed its wording.
        assert {name: ours.get(name) for name in theirs} == theirs


def test_the_fen_of_chess_com_is_the_last_position():
    fields = {"time_class": "daily", "rules": "chess", "fen": KING_AND_ROOK, "pgn": "1. e4 e5"}
    fields |= {"white": {"username": "Ann", "result": "repetition"}, "black": {"rating": 900}}
    game = only_game(json.dumps({"games": [fields]}))
    assert (game.position.fen, game.result) == (AFTER_E4_E5, "1/2-1/2")
    assert (game.tags["White"], game.tags["BlackElo"]) == ("Ann", "900")


@pytest.mark.parametrize(
    "text",
    [
        '[White "A \\"B\\""]\n{first} 1. e4! {x} ({or} 1. d4 d5 (1... f5 $2)) e5 ; a } brace\n0-1',
        f'[FEN "{KING_AND_ROOK}"]\n1. O-O --',
        '[Variant "Crazyhouse"]\n1. e4 d5 2. exd5 Qxd5 3. P@e4 *',
        (CORPUS / "pgn" / "opera.pgn").read_text(),
    ],
    ids=range(4),
)
def test_our_own_json_reads_back(command, text):
    def as_json(stdin):
        return json.loads(command("run", "--show", "json", "--each-move", stdin=stdin)[1])

    first = as_json(text)
    assert as_json(json.dumps(first)) | {"line": first["line"]} == first


def test_damaged_records_never_raise_anything_but_our_own_errors():
    rng = random.Random(1)
    texts = [json.dumps([LICHESS, *GAMES]), "\n".join(map(json.dumps, [*GAMES, LICHESS]))]
    texts.append(table(["fen", "result", "moves"], [KING_AND_ROOK, "1-0", "O-O"], ["", "", "e4"]))
    problems = 0
    for text in texts * 30:
        at = rng.randrange(20, len(text))
        damaged = (
            text[:at] + rng.choice(['"', "{", "]", ",", "\n", "\\", "\0", ""]) + text[at + 1 :]
        )
        try:
            found = chesslang.check(damaged, "pgn", max_errors=2)
        except chesslang.ChesslangError:
            continue
        problems += len(found)
        lines = damaged.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        assert all(0 < each.column <= len(lines[each.line - 1]) + 1 for each in found), damaged
    assert problems > 30


# Parquet.


def test_parquet_is_read_by_its_columns_and_an_error_has_its_row(tmp_path):
    pytest.importorskip("arro3.io")
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    days = arrow.array([19_000] * 3, arrow.date32())
    columns = {"UTCDate": days, "WhiteElo": [1500, None, 3], "moves": [["e4"], ["Ke3"], None]}
    parquet.write_table(arrow.table(columns), path := tmp_path / "g.parquet", row_group_size=2)
    assert read(path) == (["e4", ""], [("unreachable-square", 2, 1)])
    tags = {"Date": "2022.01.08", "UTCDate": "2022.01.08", "WhiteElo": "1500"}
    assert next(chesslang.run(path)).tags == tags


def test_a_damaged_parquet_file_gets_one_error_and_no_panic(tmp_path, capfd):
    pytest.importorskip("arro3.io")
    (tmp_path / "g.parquet").write_bytes(b"PAR1\x15" + bytes(50))
    with pytest.raises(chesslang.ChesslangError, match="Parquet file that is cut off"):
        read(tmp_path / "g.parquet")
    assert capfd.readouterr().err == ""


# The commands.


def test_select_keeps_the_format_only_where_that_gives_a_sound_file(command):
    files = {"a.csv": "Title,\r\nid,moves\r\n1,e4\r\n2,d4", "b.csv": "id,moves\n2,c4\n"}
    files |= {"c.csv": "id,moves\n2,b3\n", "d.csv": "moves,id\ng3,2\n"}
    files |= {"e.ndjson": '{"id": 1, "moves": "e4"}\n{"id": 2, "moves": "d4"}'}
    for name, text in files.items():
        Path(name).write_bytes(text.encode())

    def selected(*arguments):
        return command("select", "--where", "id = 2", *arguments)[1]

    assert selected("a.csv").splitlines() == ["id,moves", "2,d4"]
    assert selected("b.csv", "c.csv") == "id,moves\n2,c4\n2,b3\n"
    assert selected("e.ndjson") == '{"id": 2, "moves": "d4"}\n'
    assert read(selected("b.csv", "d.csv", "e.ndjson")) == (["c4", "g3", "d4"], [])
    selected("b.csv", "-o", "out.pgn")
    assert Path("out.pgn").read_text().startswith("[Event")


def test_fix_says_in_one_line_to_convert_first(command):
    status, printed, said = command("fix", stdin="id,moves\n1,e4\n")
    assert (status, printed, said.count("\n")) == (2, "", 1) and "convert" in said


@pytest.mark.parametrize("line", ["{n},e4 {{caf\udce9}} e5", '{{"id": {n}, "moves": "e4 e5"}}'])
def test_records_on_workers_give_what_one_process_gives(line, monkeypatch):
    monkeypatch.setattr(parallel, "PART_CHARACTERS", 200)
    lines = [line.format(n=n).replace("e5", "e5" if n % 25 else "e9") for n in range(60)]
    text = "\n".join(["id,moves"] * line.startswith("{n") + lines)

    def outcome(executor):
        seen = []
        seen.extend(chesslang.run(text, executor=executor, on_diagnostic=seen.append))
        return seen

    with ThreadPoolExecutor(2) as executor:
        assert outcome(executor) == outcome(None)

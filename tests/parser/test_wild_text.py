"""What people really paste gets the right answer or a message that names the cause."""

import chess
import pytest

import chesslang

START = chess.STARTING_FEN
KINGS = "4k3/8/8/8/8/8/4P3/4K3"
TAGS = '[Event "a"]\n[White "b"]\n\n'


def read(text, dialect="pgn"):
    """Each game's moves, and the codes of the diagnostics."""
    heard = []
    games = list(chesslang.run(text, dialect, on_diagnostic=heard.append))
    return [" ".join(move.san for move in game.moves) for game in games], [
        one.code for one in heard
    ]


@pytest.mark.parametrize(
    "text",
    [
        "1) e4 d5 2) exd5 Qxd5",
        "1  . e4 d5 2\n. exd5 Qxd5",
        "1. e4, d5, 2. exd5. Qxd5.",
        "1. e4 d5 2. ed Qxd5",
        "1. e4 d5 2. exd Qxd5",
        "1. e4 (0:03) d5 (1:02:03.5) 2. exd5 N Qxd5 D ~",
        "1. e4 d5 (1... <> 2. d4 @@@@) 2. exd5 Qxd5 White resigns.",
        "```pgn\n[White “A”]\n\n1. e4 d5 2. exd5 Qxd5 *\n```",
        "[pgn height=400]1. e4 d5 2. exd5 Qxd5[/pgn]",
        "=====\n**1. e4 d5 2. exd5 Qxd5** *\n-----\n",
        '[Variant "Regular"]\n1. e4 d5 2. exd5 Qxd5',
        f"FEN: {START}\n\n1. e4 d5 2. exd5 Qxd5",
    ],
)
@pytest.mark.parametrize("dialect", ["pgn", None])
def test_ordinary_text(text, dialect):
    assert read(text, dialect) == (["e4 d5 exd5 Qxd5"], [])


@pytest.mark.parametrize(
    "text",
    [
        f"{KINGS}\n1\ne2e4\n",
        f"{KINGS} w - - 0 1 moves e2e4",
        f"{KINGS} w - - 0 1 e2e4",
        f"{KINGS}_w_-_-_0_1\n1\ne2e4",
        f"uci\nisready\nposition fen {KINGS} w - - 0 1 moves e2e4\ngo depth 9\nbestmove e8e7\n",
    ],
)
def test_a_position_and_a_move_are_detected(text):
    assert read(text, None) == (["e4"], [])


@pytest.mark.parametrize("rest", ["; v=175", ";20;400", " - bm e4;", " bm;", " bm e4 + ; hmvc +0;"])
def test_epd_as_suites_have_it(rest):
    assert read(f"{KINGS} w - -{rest}\n", "epd") == ([""], [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1. e4<br />e5", "HTML"),
        ("1. e4 {a {b} c} e5", "nest"),
        ("1. e4 c62. d4", "a space is missing"),
        ("1. e4 e5 2. N f3", "with no space"),
        ("1. e4 e5 2. D f3", "`D`"),
        ("1. e4\0", "NUL"),
        ("PK\3\4\0", "zip archive"),
        ("1. Pf3", "dutch"),
        ('[White "A"]\n[Black "B"]\n[Round "4"]\n1. Ke2', "A vs B, round 4"),
    ],
)
def test_an_error_names_its_cause(text, cause):
    found = chesslang.check(text, "pgn")
    assert "error" in [one.severity for one in found]
    assert cause in " ".join(f"{one.message} {one.notes} {one.help}" for one in found)


@pytest.mark.parametrize(
    ("above", "dialect"),
    [
        ("postion startpos moves e2e4", "uci"),
        ("e2e9 e7e5", "uci"),
        ("nf3 nc6", "pgn"),
        ("1. N f3 *", "pgn"),
        (f"After {KINGS} w", "pgn"),
        ("4k3/8/8/8/8/8/4P3/4K9", "pgn"),
    ],
)
def test_what_might_be_a_game_is_no_title(above, dialect):
    game = "position startpos moves d2d4" if dialect == "uci" else "1. d4 *"
    codes = read(f"{above}\n{game}\n", dialect)[1]
    assert codes and "title-line" not in codes


@pytest.mark.parametrize(
    "heading", ["Round 2", "#2\nA note (short); see {above}", "=====\nFinal\n====="]
)
@pytest.mark.parametrize("ending", ["", " 1-0"])
def test_a_heading_between_games_is_a_warning_and_no_game(heading, ending):
    assert read(f"{TAGS}1. e4{ending}\n\n{heading}\n\n{TAGS}1. d4 *") == (
        ["e4", "d4"],
        ["title-line"],
    )


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        (
            '[A "1"]\n[B "1"]\n\n[B "2"]\n\n[B "3"]\n',
            [{"A": "1", "B": "1"}, {"B": "2"}, {"B": "3"}],
        ),
        (
            '[B "1"]\n[C "1"]\n\n[A "2"]\n[B "2"]\n\n1. e4',
            [{"B": "1", "C": "1"}, {"A": "2", "B": "2"}],
        ),
        ('[A "1"]\n[B "1"]\n[A "2"]\n', [{"A": "1", "B": "1"}, {"A": "2"}]),
        ('[A "1"]\n\n[B "1"]\n\n1. e4', [{"A": "1", "B": "1"}]),
    ],
)
def test_games_that_have_only_tags(text, tags):
    assert [game.tags for game in chesslang.run(text, "pgn")] == tags


@pytest.mark.parametrize(
    ("between", "owner"),
    [
        (" 1-0\n\n{c}\n", 1),
        (" 1-0\n\n{c}\n\n", 1),
        (" 1-0\n{c}\n\n", 0),
        (" 1-0 {c}\n", 0),
        ("\n\n; c\n", 1),
        ("\n{c}\n\n", 0),
    ],
)
def test_a_comment_between_games_goes_with_the_nearer_one(between, owner):
    first, second = chesslang.run(f"{TAGS}1. e4{between}{TAGS}1. d4 *", "pgn")
    assert [first.moves[0].comments, second.comments] == [("c",) * (owner == at) for at in (0, 1)]


@pytest.mark.parametrize(
    ("text", "result", "moves"),
    [
        (f"{TAGS}+/-", "1-0", 0),
        (f"{TAGS}-/+ {{forfeit}}", "0-1", 0),
        ('[Result "0-0"]\n\n0-0', "*", 0),
        ('[Result "-/+"]\n\n1. e4 -/+', "0-1", 1),
        (f"{TAGS}1. e4 +/-", None, 1),
        ('[FEN "4k3/8/8/8/8/8/8/4K2R w K - 0 1"]\n\n0-0', None, 1),
    ],
)
def test_forfeits(text, result, moves):
    [game] = chesslang.run(text, "pgn")
    assert (game.result, len(game.moves)) == (result, moves)


@pytest.mark.parametrize(
    ("text", "warns"),
    [
        ("1. e4 e5; 2. Nf3 is next", True),
        ("e4; e5; Nf3", True),
        ("1. e4 {a\n1. d4 {b} e5", True),
        ("1. e4 ; Nf3 is good too", False),
        ("; 1. d4 d5\n1. e4", False),
    ],
)
def test_a_comment_that_swallows_moves_is_a_warning(text, warns):
    assert read(text)[1] == ["swallowed-moves"] * warns


def test_a_diagram_needs_no_kings_unless_it_has_moves():
    tag = '[FEN "8/p7/8/8/8/8/P7/8 w - - 0 1"]\n'
    assert read(tag + "*") == ([""], ["odd-position"])
    assert read(tag + "1. a4 *") == ([], ["impossible-position"])


def test_a_number_says_whose_turn_it_is_in_a_bare_placement():
    for number in ("1...", "1. ..."):
        [game] = chesslang.run(f'[FEN "4k2r/8/8/8/8/8/8/4K2R"]\n{number} O-O', "pgn")
        assert game.moves[0].uci == "e8g8"


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("1. e4 e5 2. Ke3 Nc6 1-0", "1. e4 e5 {Ke3 Nc6} 1-0"),
        (
            "1. e4 e5 (1... c5 2. Ke3 (2. a3) d6) 2. Nf3 *",
            "1. e4 e5 (1... c5 {Ke3 (2. a3) d6}) 2. Nf3 *",
        ),
        ("1. e4 (1. Zd4) e5 2. Ke3 (2. a3) *", "1. e4 ({Zd4}) 1... e5 {Ke3 (2. a3)} *"),
        ("[White Morphy]\n1. e4 *", "1. e4 *"),
        (f'[FEN "{KINGS} w\n1. e4 *', None),
        ('[FEN "8/8"]\n1. e4 *', None),
    ],
)
def test_partial_keeps_what_comes_before_an_error(text, written):
    heard = []
    converted = chesslang.convert(text, "pgn", to="pgn", partial=True, on_diagnostic=heard.append)
    assert converted.strip().rpartition("\n")[2] == (written or "")
    assert "error" in [one.severity for one in heard]


@pytest.mark.parametrize("rights", ["GBgb", "KQkq"])
def test_a_chess960_tag_keeps_its_way_of_naming_the_rights(rights):
    tag = f'[FEN "brnnkqrb/pppppppp/8/8/8/8/PPPPPPPP/BRNNKQRB w {rights} - 0 1"]'
    written = chesslang.convert(f'[Variant "frc"]\n{tag}\n1. g3 *', to="pgn")
    assert tag in written and '[Variant "Chess960"]' in written


def test_a_strict_check_accepts_the_number_before_blacks_move_where_we_write_it():
    written = chesslang.convert("1. e4 e5 2. Nf3 Nc6 *", to="staunton")
    assert chesslang.check(written, "staunton", strict=True) == []

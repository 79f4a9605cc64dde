"""Comparisons by type: dates, rounds, time controls, numbers and texts."""

import datetime
import operator
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import chesslang
from chesslang.query.comparisons import compare
from chesslang.query.value_types import read_date

MATCH, NO, WARNS = "matches", "does not match", "cannot be compared"


def outcome(query, moves="1. e4 *", **tags):
    heard = []
    text = "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + moves
    games = list(chesslang.run(text, "pgn", where=query, on_diagnostic=heard.append))
    if "incomparable-value" in [diagnostic.code for diagnostic in heard]:
        assert not games
        return WARNS
    return MATCH if games else NO


@pytest.mark.parametrize(
    ("query", "value", "expected"),
    [
        ('Date >= "2019-10-15"', "2019.10.15", MATCH),
        ('Date >= "2019-10-15"', "2019.02.20", NO),
        ('Date < "2019/10/5"', "2019-9-30", MATCH),
        ("Date = 2019-10-05", "2019/10/5", MATCH),
        ("Date = 2019.10.05", "2019-10-05T23:59:00Z", MATCH),
        ("Date = 2019.10", "2019.10.05", MATCH),
        ("Date = 2019.1", "2019.10.05", NO),
        ("Date <= 1970", "1970.06.02", MATCH),
        ("Date > 1970", "1970.06.02", NO),
        ('Date != "1970"', "1970.06.02", NO),
        ("date = 1970", "1970", MATCH),
        ('Date = "1970.??.??"', "1970.06.02", MATCH),
        ('Date <= "1970.12.31"', "1970.??.??", MATCH),
        ('Date > "1970.12.31"', "1970.??.??", NO),
        ('Date >= "1970-06"', "1970.??.??", WARNS),
        ('Date != "1970-06"', "1970.00.00", WARNS),
        ('Date <= "1970-02-28"', "1970.02.??", MATCH),
        ('Date <= "1972-02-28"', "1972.02.??", WARNS),
        ("Date < 1900", "18??.??.??", MATCH),
        ("Date < 1900", "????.??.??", NO),
        ("Date > 1900", "15.10.2019", WARNS),
        ("Date > 1900", "2019.02.30", WARNS),
        ("Date > 1900", "0000.00.00", WARNS),
        ('Date ~ ".10."', "2019.10.15", MATCH),
        ("Round = 1", "1.2", MATCH),
        ("Round = 1", "10.1", NO),
        ("Round = 1", "01", MATCH),
        ("Round <= 1", "1.?", MATCH),
        ("Round = 1.1", "1.10", NO),
        ("Round > 1.9", "1.10", MATCH),
        ('Round = "1"', "1.2", NO),
        ("Round != 1", "-", WARNS),
        ("TimeControl >= 180", "60+0", NO),
        ("TimeControl = 180", "180+2", MATCH),
        ('TimeControl >= "180"', "1800", MATCH),
        ("TimeControl = 7200", "40/7200:3600+30", MATCH),
        ('TimeControl = "180+2"', "180+2", MATCH),
        ("TimeControl < 180", "5:00", WARNS),
        ("TimeControl < 180", "-", WARNS),
        ("WhiteElo < 1000", "950", MATCH),
        ('WhiteElo < "1000"', "950", MATCH),
        ("WhiteElo != 1000", "unrated", WARNS),
        ("WhiteElo > 1000", "1500?", WARNS),
        ("WhiteElo != 1000", "?", NO),
        ('White = "M\u00fcller"', "Mu\u0308ller", MATCH),
        ('White = "Muller"', "M\u00fcller", NO),
        ('White ~ "MULLER"', "Mu\u0308ller", MATCH),
        ('White ~ "müller"', "Muller", MATCH),
        ('White ~ "radoslaw"', "Wojtaszek, Radosław", MATCH),
        ('ECO ^= "B2"', "B27", MATCH),
        ('ECO ^= "2"', "B27", NO),
        ('Candidate = "yes"', "yes", MATCH),
    ],
)
def test_a_tag_beside_a_value(query, value, expected):
    assert outcome(query, **{query.split()[0].title(): value}) == expected


@pytest.mark.parametrize(
    ("time_control", "speed"),
    [
        *[("29", "ultrabullet"), ("30+0", "bullet"), ("0+1", "bullet"), ("120+1", "bullet")],
        *[("120+2", "blitz"), ("479", "blitz"), ("300+5", "rapid"), ("900+15", "classical")],
        *[("10+0.1", "ultrabullet"), ("1/259200", "correspondence"), ("-", "correspondence")],
    ],
)
def test_speeds(time_control, speed):
    assert outcome(f'speed = "{speed}"', TimeControl=time_control) == MATCH


def test_speeds_have_an_order_and_may_come_from_a_tag():
    assert outcome('speed > "bullet" and speed < "Rapid"', TimeControl="180") == MATCH
    assert outcome('speed = "ultrabullet"', Speed="ultraBullet") == MATCH
    assert outcome('speed = "blitz"', TimeControl="5 min") == WARNS


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("WhiteElo < BlackElo", MATCH),
        ("BlackElo - WhiteElo >= 50", MATCH),
        ("BlackElo-WhiteElo > 50", NO),
        ("WhiteElo - BlackElo = -50", MATCH),
        ("BlackElo = WhiteElo + 50", MATCH),
        ("WhiteElo + BlackElo - 50 = 1900", MATCH),
        ("WhiteElo - White < 0", WARNS),
        ("WhiteElo - Missing < 0", NO),
        ("White < Black", MATCH),
        ("White < WhiteElo", WARNS),
        ("Date > EventDate", MATCH),
        ("PlyCount != plies", MATCH),
    ],
)
def test_a_tag_beside_another(query, expected):
    tags = {"WhiteElo": 950, "BlackElo": 1000, "White": "Ann", "Black": "Bob", "PlyCount": 2}
    assert outcome(query, Date="2019.10.1", EventDate="2019-9", **tags) == expected


@given(st.dates(datetime.date(1999, 1, 1), datetime.date(2001, 12, 31)), st.data())
def test_a_partial_date_matches_when_each_of_its_days_does(asked, data):
    signs = {"<": operator.lt, "<=": operator.le, "=": operator.eq, "!=": operator.ne}
    sign, precision = data.draw(st.sampled_from(list(signs))), data.draw(st.integers(1, 3))
    month = data.draw(st.sampled_from([None, 1, 2, asked.month]))
    days = (datetime.date(2000, 1, 1) + datetime.timedelta(offset) for offset in range(366))
    verdicts = {
        signs[sign](day.timetuple()[:precision], asked.timetuple()[:precision])
        for day in days
        if month in (None, day.month)
    }
    tag = read_date(f"2000.{month or '??'}.??", precision)
    expected = verdicts.pop() if len(verdicts) == 1 else None
    assert compare(sign, tag, read_date(asked.isoformat(), precision)) is expected


@pytest.mark.parametrize(
    ("query", "column", "said"),
    [
        ('Date > "15.10.2019"', 8, "not a date"),
        ("Date = 2019-02-30", 8, "not a date"),
        ("Date > 19", 8, "not a date"),
        ('TimeControl > "180+2"', 15, "base time"),
        ("TimeControl = 180+2", 15, 'write "180+2"'),
        ('WhiteElo > "high"', 12, "a number"),
        ('speed = "fast"', 9, "ultrabullet"),
        ("speed = blitz", 9, 'write "blitz"'),
        ('status > "ongoing"', 8, "no order"),
        ("Date - EventDate > 3", 1, "only hold numbers"),
        ('WhiteElo - BlackElo > "x"', 23, "only hold numbers"),
        ("White = Magnus Carlsen", 16, "in quotes"),
        ('reaches "1. e4 e5 (1... c5)"', 9, "variation"),
        ('reaches "1. e4 e5 1-0"', 9, "`1-0`"),
        ("""reaches '[White "Ann"] 1. e4'""", 9, "White"),
        ('reaches "4k3/8/8/8/8/8/8/R3K3 w - - bm Ra8+;"', 9, "bm"),
        ('material "K* * v K"', 14, "`v`"),
    ],
)
def test_a_comparison_that_makes_no_sense_is_refused(query, column, said):
    with pytest.raises(chesslang.NotationError) as caught:
        outcome(query)
    [error] = caught.value.diagnostics
    assert (error.code, error.column) == ("bad-query", column)
    assert said in " ".join([error.message, *error.notes, error.help or ""])


def test_forgotten_quotes_are_pointed_out():
    heard = []
    list(chesslang.run('[White "Ann"] 1. e4', where="White = Ann", on_diagnostic=heard.append))
    [warning] = heard
    assert (warning.code, warning.column) == ("unknown-tag", 9)
    assert 'write "Ann"' in warning.help


@pytest.mark.parametrize("query", ["Elo > 5 or Elo < 5", "Elo > 5 or plies > 0", "not Elo > 5"])
def test_one_warning_counts_each_game_once_over_files_and_workers(query):
    text = "".join(f'[Elo "{value}"]\n\n1. e4 *\n\n' for value in ["x", "7", "y", "?"])
    heard = []
    with ThreadPoolExecutor(2) as executor:
        list(chesslang.run([text] * 3, where=query, executor=executor, on_diagnostic=heard.append))
    [warning] = heard
    assert warning.message.startswith("6 games ") and "`x`" in warning.notes[0]


@pytest.mark.parametrize(
    ("material", "expected"),
    [
        ("KRP* v KRP*", MATCH),
        ("RP* v RPPP*", MATCH),
        ("KRPPPPP* v KRP*", NO),
        ("KRP* v KR", NO),
        ("KR*P* v KQ*P*", MATCH),
        ("KQ*R* v KR*P*", NO),
    ],
)
def test_a_star_is_any_number_of_a_piece(material, expected):
    fen = "4k3/r4ppp/8/8/8/8/6P1/R3K3 w - - 0 1"
    assert outcome(f'material "{material}"', "1. Rxa7 *", FEN=fen) == expected


def test_a_fen_in_reaches_uses_its_castling_rights_and_a_named_en_passant_square():
    pieces = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR"
    kings_moved = "1. e4 e6 2. Ke2 Ke7 3. Ke1 Ke8 4. Nf3 e5 5. Ng1 Nf6 6. Nf3 Ng8 7. Ng1 *"
    assert outcome(f'reaches "{pieces}"', kings_moved) == MATCH
    assert outcome(f'reaches "{pieces} b - - 0 1"', kings_moved) == MATCH
    assert outcome(f'reaches "{pieces} b KQkq - 0 1"', kings_moved) == NO
    query = 'reaches "rnbqkbnr/1pp1pppp/p7/3pP3/8/8/PPPP1PPP/RNBQKBNR w KQkq d6 0 3"'
    assert outcome(query, "1. e4 a6 2. e5 d5 *") == MATCH
    assert outcome(query, "1. e4 d5 2. e5 a6 *") == NO


def test_material_follows_drops_and_explosions():
    fen = "4k3/8/8/8/8/8/8/4K3[Nq] w - - 0 1"
    tags = {"Variant": "Crazyhouse", "FEN": fen}
    assert outcome('material "K v K" and material "KN v KQ"', "1. N@e4 Q@h8 *", **tags) == MATCH
    tags = {"Variant": "Atomic", "FEN": "3qk3/8/8/8/8/8/8/3RK2R w - - 0 1"}
    assert outcome('status = "explosion" and material "R v Q*"', "1. Rxd8# *", **tags) == MATCH


def test_the_result_is_the_one_that_convert_writes(command):
    text = '1. e4 e5 1-0\n\n0-1\n\n[Result "0-1"]\n1. d4 1-0\n\n[Result "1-0"]\n1. c4 *\n'
    assert command("select", "--count", "--where", 'Result = "1-0"', stdin=text)[1] == "3\n"
    assert command("table", "--columns", "Result", stdin=text)[1].split()[1:] == ["1-0"] * 3


def test_a_variant_is_found_however_it_is_spelt_and_others_are_not_played(command):
    games = [("3-check", "e4"), ("Bughouse", "N@e4"), ("From Position", "e4"), ("?", "e4")]
    text = "".join(f'[Variant "{name}"]\n{moves} *\n\n' for name, moves in games) + "1. d4 *"

    def numbers(query):
        status, printed, _ = command("table", "--columns", "game", "--where", query, stdin=text)
        return status, printed.split()[1:]

    assert numbers('variant = "Three-check"') == (0, ["1"])
    assert numbers('variant = "standard"') == (0, ["3", "4", "5"])
    assert numbers('Variant = "From Position"') == (0, ["3"])

"""The tags that the text above a game gives."""

import pytest

from chesslang.extraction.headers import read_header

PLAYERS = {"White": "Dunn", "Black": "Frost"}
RATED = PLAYERS | {"WhiteElo": "1812", "BlackElo": "1700"}


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        (
            "(1) Dunn (1812) - Frost (1700) [B07]\nClub Cup (4), 20.01.2019",
            RATED | {"ECO": "B07", "Event": "Club Cup", "Round": "4", "Date": "2019.01.20"},
        ),
        (
            "White: Dunn (1812)\nBlack: Frost (1700)\nEvent: Cup, Round: 5\nSite: Leeds",
            RATED | {"Event": "Cup", "Round": "5", "Site": "Leeds"},
        ),
        ("White  Dunn\nBlack  Frost\nWhite Elo  1812", PLAYERS | {"WhiteElo": "1812"}),
        ("□ Dunn (0)\n■ Frost (0)\nLeeds. 1964.??.??", PLAYERS | {"Date": "1964.??.??"}),
        ("White     Black\nDunn      Frost", PLAYERS),
        ("Dunn (1812)     Frost (1700)\n", RATED),
        ("C.Dunn-E.Frost", {"White": "C.Dunn", "Black": "E.Frost"}),
        # Each of these could mean something else, so it is left out.
        ("Dunn - Frost (1858)", PLAYERS),
        ("Dunn - Frost\nHastings, 1895", PLAYERS | {"Date": "1895.??.??"}),
        ("White     Black\n", {}),
        ("Event  Date  Result\nRound: the last", {}),
        ("Baden-Baden, Germany 1925", {}),
    ],
)
def test_tags(text, tags):
    assert read_header(text) == tags


@pytest.mark.parametrize(
    ("printed", "date"),
    [
        ("2019-3-4", "2019.03.04"),
        ("4. März 2019", "2019.03.04"),
        ("March 4th, 2019", "2019.03.04"),
        ("juillet 2019", "2019.07.??"),
        ("12/25/2019", "2019.12.25"),
        ("03/04/2019", "2019.??.??"),
        ("31.02.2019", None),
        ("last Tuesday", None),
    ],
)
def test_dates(printed, date):
    assert read_header(f"Date: {printed}").get("Date") == date

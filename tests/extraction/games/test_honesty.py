"""A game that may be wrong says so, and moves that are left over are reported."""

import pytest

import chesslang

START = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6"
LONGER = f"{START} 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 8. c3 O-O"


def read(text, **options):
    found = []
    games = list(chesslang.extract(text, "pgn", on_diagnostic=found.append, **options))
    return games, [(each.code, each.line) for each in found]


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (LONGER, None),
        (LONGER.replace("Re1", "Rel"), "repaired"),
        (f"{START} 4. Qh8", "cut short"),
        (f"So {START}. I saw 4. d3, and I saw 4. O-O. Then 4... Nf6 5. Nc3 d6.", "doubtful"),
        (f"{START}\n\nMuch later he won with 31. Rd7 Kf8 32. Ra7 1-0", "doubtful"),
    ],
)
def test_the_tag_says_how_a_game_came_out(text, verdict):
    (game,), _ = read(text)
    assert game.tags.get("ExtractedAs") == verdict


@pytest.mark.parametrize(
    "rest",
    [
        "Green - Stone\n\nMoves 1-8 as above. 9. d4 Bg4 10. d5 Na5 0-1",
        '[White "Green"]\n[Black "Stone"]\n1. e4 1-0',
        "Moves 1-8 as above,\nand then\n9. d4 Bg4 10. d5 Na5 0-1",
        "ENDGAME LESSONS\n\n1. Ra7 Kg8\n2. Kg2 Kf8",
    ],
)
def test_moves_in_no_game_are_reported(rest):
    games, found = read(f"{LONGER} 1-0\n\n{rest}")
    assert (len(games), found) == (1, [("unused-moves", 5)])


def test_moves_in_a_macro_are_reported_although_they_follow_a_game():
    page = f"\\mainline{{{START}}}\n\\newcommand{{\\later}}{{12. Nf3 Nf6 13. e4}}"
    assert read(page, markup="latex")[1] == [("unused-moves", 2)]


def test_moves_in_a_note_are_not_reported_even_without_notes():
    text = f"**{START}** The plan is 12. Nf1 and 13. Ng3 h6. **4. Ba4 Nf6**"
    assert read(text)[1] == read(text, notes=False)[1] == []


def test_a_legal_move_is_not_changed_to_suit_moves_under_another_heading():
    later = "5. Bxc6 dxc6 6. Nxe5 Qd4 7. Nf3 Qxe4+ 8. Qe2 Qxe2+ 9. Kxe2 Bg4"
    start = "1. e4 e5 2. Nf3 Nc6 3. Bc4 a6 4. a3 h6"
    (together,), _ = read(f"**{start}**\n\n**{later}**", guess=True)
    (apart,), _ = read(f"**{start}**\n\n## Another line\n\n**{later}**", guess=True)
    assert [move.san for move in together.moves[4:7]] != ["Bc4", "a6", "a3"]
    assert [move.san for move in apart.moves[4:]] == ["Bc4", "a6", "a3", "h6"]


@pytest.mark.parametrize("quoted", ["1. e4", "1. e4 c5 2. Nf3 d6"])
def test_an_opening_that_a_note_quotes_in_bold_does_not_end_the_game(quoted):
    (game,), _ = read(f"**{START}**\n\nHe likes **{quoted}** too.\n\n**{LONGER[30:]}**")
    assert len(game.moves) == 16


def test_a_recap_after_mate_is_not_more_moves():
    (game,), _ = read("**1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7#**\n\nSo: **Qh5**, **Qxf7#**.")
    assert (len(game.moves), game.result, game.tags.get("ExtractedAs")) == (7, "1-0", None)

"""Which moves of a page make which games."""

import json

import pytest

import chesslang

RUY = "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7"
OPERA = (
    "1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7 8. Nc3 c6 "
    "9. Bg5 b5 10. Nxb5 cxb5 11. Bxb5+ Nbd7 12. O-O-O Rd8 13. Rxd7 Rxd7 14. Rd1 Qe6 "
    "15. Bxd7+ Nxd7 16. Qb8+ Nxb8 17. Rd8#"
)
OPERA_MOVES = " ".join(word for word in OPERA.split() if not word[0].isdigit())


def lines(text, dialect="pgn", **options):
    games = chesslang.extract(text, dialect, **options)
    return [" ".join(move.san for move in game.moves) for game in games]


def codes(text, dialect="pgn", **options):
    found = []
    list(chesslang.extract(text, dialect, on_diagnostic=found.append, **options))
    return [(one.code, one.line, one.column) for one in found]


# In each, a note holds a legal line that is at least as long as the game's own.
SETTINGS = {
    "rows": "  1. e4 e5\n  2. Nf3 Nc6\n  3. Bb5 a6\n\nOr 4. Bxc6 dxc6 5. O-O f6 6. d4 exd4."
    "\n\n  4. Ba4 Nf6\n  5. O-O Be7\n\nNow 6. Re1 b5 follows.",
    "bold": "**1.e4 e5 2.Nf3 Nc6 3.Bb5 a6 4.Ba4** 4.Bxc6 dxc6 5.O-O f6 6.d4 exd4 **4...Nf6** "
    "and then **5.O-O Be7** 6.Re1 b5",
    "brackets": "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 (4. Bxc6 dxc6 5. O-O f6 6. d4 exd4) Nf6 "
    "5. O-O Be7 [6. Re1 b5]",
    "paragraphs": "1.e4 e5 An open game.\n\n2.Nf3 Nc6 3.Bb5 Spanish.\n\n3...a6 4.Ba4 People try "
    "4.Bxc6 dxc6 5.O-O f6 6.d4 exd4 too.\n\n4...Nf6 5.O-O Be7 Solid.",
    "sentences": "We began 1.e4 e5 2.Nf3 Nc6 3.Bb5 a6 4.Ba4. If 4.Bxc6 dxc6 5.O-O f6 6.d4 exd4 "
    "it is dull. Then came 4...Nf6 5.O-O Be7, and he resigned, fearing 6.Re1 b5.",
    "page marks": "1. e4 e5 {23} 2. Nf3[A] Nc6 3. Bb5¹ a6\n\n47\n\n[Illustration]\n\n"
    "4. Ba4 [Pg 48] Nf6 5. O-O Be7",
    "no number": "1. e4 e5 2. Nf3 Nc6 3. Bb5, and Black chose a6. Next came 4. Ba4 Nf6 5. O-O Be7.",
    "dots": "1. e4 e5\n2. Nf3\n\nThe usual move.\n\n2. ........ Nc6\n3. Bb5\n\nA pin?\n\n"
    "... a6\n4. Ba4 Nf6\n5. O-O Be7",
    "numbered twice": "1. e4  1. e5\n2. Nf3  2. Nc6\n3. Bb5  3. a6\n4. Ba4  4. Nf6\n5. O-O  5. Be7",
    "restated": "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6\n\nA picture.\n\n3... a6 4. Ba4 Nf6 5. O-O Be7",
    "transposed": "**1.e4 e5 2.Nf3 Nc6** as after 1.Nf3 Nc6 2.e4 e5. "
    "**3.Bb5 a6 4.Ba4 Nf6 5.O-O Be7**",
    "note above row": "1. e4 e5\n2. Nf3 Nc6\nNot 3. d4.\n3. Bb5 a6\n4. Ba4 Nf6\n5. O-O Be7",
    "bold squares": "**1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7**\n\nEyeing **d4**.",
    "bracketed numbers": "(1) e4 e5\n(2) Nf3 Nc6\n\nSo (see game 1).\n\n(3) Bb5 a6\n(4) Ba4 Nf6\n"
    "(5) O-O Be7",
    "evaluations": "1. e4 0.30 e5 0.25 2. Nf3+- Nc6 3. Bb5!? a6 4. Ba4 Nf6= 5. O-O Be7",
    "mail": "> > 1. e4 e5 2. Nf3 Nc6 3. Bb5\n> > a6 4. Ba4 Nf6 5. O-O Be7\n>\n> Good.",
    "forum": "[b]1.e4 e5 2.Nf3 Nc6 3.Bb5 a6 4.Ba4[/b] 4.Bxc6 dxc6 5.O-O f6 6.d4 "
    "[b]Nf6 5.O-O Be7[/b]",
    "unnumbered": "we played e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 and stopped",
    "with its position": "1. e4 e5 2. Nf3 Nc6\n\n"
    "r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3\n\n"
    "3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7",
}


@pytest.mark.parametrize("name", SETTINGS)
def test_the_main_line_is_told_from_the_notes(name):
    assert lines(SETTINGS[name]) == [RUY]


@pytest.mark.parametrize(
    "text",
    [
        "1. e4 and e5 are central\n2. d4 and d5 too\n3. c4 and c5 flank\n4. f4 and f5 are bold\n",
        "1. e4, e5: the centre\n2. d4, d5: likewise\n3. c4, c5: wings\n4. f4, f5: risky\n",
        "The squares a3 a6 b3 b6 c3 c6 d3 d6 are on the third rank.",
        "The Slav goes 1. d4 d5 2. c4 c6 3. cxd5 cxd5, they say.",
        "From the diagram:\n\n1. Ra7 Kg8\n2. Kg2 Kf8\n3. Kf3 Ke8\n4. Ke4 Kd8\n5. Kd5 Kc8\n",
        "23. Nf3 Nf6 24. Nc3 Nc6 25. e4 e5 26. d4 d5",
        "",
    ],
)
def test_no_game_is_invented(text):
    assert lines(text, guess=True) == []
    assert {code for code, *_ in codes(text)} - {"unused-moves"} == {"empty-input"}


def test_min_plies_is_exact_when_it_is_given():
    text = "The Slav goes 1. d4 d5 2. c4 c6 3. cxd5 cxd5, they say."
    assert [len(lines(text, min_plies=count)) for count in (6, 7)] == [1, 0]


FIRST = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6"


@pytest.mark.parametrize(
    "text",
    [
        f"{FIRST}\n\n1. e4 e5 2. Nf3 Nc6 3. Bc4 h6\n\nQuiet.\n\n4. O-O Nf6",
        f"{FIRST}\n1. e4 e5 2. Nf3 Nc6 3. Bc4 h6 (quiet) 4. O-O Nf6",
        f"{FIRST}\n\nGame 2\n\nIt began 1. e4 e5 2. Nf3 Nc6 3. Bc4 h6, quietly.\n\n4. O-O Nf6",
    ],
)
def test_two_games_are_not_joined(text):
    assert lines(text) == ["e4 e5 Nf3 Nc6 Bb5 a6", "e4 e5 Nf3 Nc6 Bc4 h6 O-O Nf6"]


@pytest.mark.parametrize("end", [" 1-0\n\n", "\n\nGame 2\n\n"])
def test_a_game_does_not_go_on_past_its_end(end):
    assert lines(f"{FIRST}{end}4. O-O Nf6") == ["e4 e5 Nf3 Nc6 Bb5 a6"]


def test_a_finished_game_in_a_note_is_a_game_of_its_own():
    text = f"**{FIRST}** Morphy once won with {OPERA}, in Paris. **4. Ba4 Nf6 5. O-O Be7**"
    assert lines(text) == [RUY, OPERA_MOVES]


def test_a_position_sets_up_the_moves_below_it():
    fen = "6k1/5ppp/8/8/8/8/5PPP/R5K1 b - - 0 30"
    for moves in ("30... h6 31. Ra7 g6 32. g3 Kg7 33. Kg2", "1... h6 2. Ra7 g6 3. g3 Kg7 4. Kg2"):
        text = f"Take this (FEN {fen}).\n\nPlay went {moves}."
        (game,) = chesslang.extract(text, "pgn")
        assert (game.start.fen, len(game.moves), codes(text)) == (fen, 6, [])


def test_each_game_is_read_in_its_own_dialect():
    text = (
        "Le début de la partie : 1.e4 e5 2.Cf3 Cc6 3.Fb5 a6 4.Fa4 Cf6 5.Rf1 de nouveau.\n\n"
        "Daarna: 1.e4 e5 2.Pf3 Pc6 3.Lb5 a6 4.La4 Pf6 5.Tf1 en zo verder.\n\n"
        "1. P-K4, P-K4; 2. Kt-KB3, Kt-QB3; 3. B-Kt5, P-QR3; 4. B-R4, Kt-B3; 5. R-\nB1"
    )
    found = [(game.dialect, game.moves[-1].san) for game in chesslang.extract(text)]
    assert found == [("french", "Kf1"), ("dutch", "Rf1"), ("descriptive", "Rf1")]


def test_a_reading_that_another_dialect_rivals_is_reported():
    assert codes("1. e4 e5 2. d3 d6 3. Ke2 Ke7", None) == []
    text = "4k2r/8/8/8/8/8/8/4K2R w - - 0 1\n\n1. Rf1 Rf8"
    assert [code for code, *_ in codes(text, None, min_plies=2)] == ["guessed-dialect"]


def test_a_users_own_dialect_is_detected(tmp_path):
    (tmp_path / "birds.lark").write_text(
        '%import .san (move, piece)\n%override piece: "Owl " -> king | "Hen " -> queen'
        ' | "Emu " -> rook | "Jay " -> bishop | "Tit " -> knight\n'
    )
    text = "So: 1. e4 e5 2. Tit f3 Tit c6 (sound) 3. Jay b5 a6 4. Jay a4 Tit f6 5. O-O Jay e7."
    assert lines(text, None, grammar_dirs=tmp_path) == [RUY]


def test_a_dialect_without_numbers_is_read_with_them():
    text = "I sent 1. e2e4 e7e5 2. g1f3 b8c6 3. f1b5 a7a6 4. b5a4 g8f6 5. e1g1 f8e7 by post."
    assert lines(text, "uci") == [RUY]


@pytest.mark.parametrize(
    ("printed", "misprint"),
    [("Bc4", "Bc9"), ("Bxf3", "Bxf"), ("Qb3", "Qb4"), (" Nf6", ""), ("Nf3", "Nf33")],
)
def test_a_sure_repair_is_made_and_reported(printed, misprint):
    text = OPERA.replace(printed, misprint, 1)
    assert lines(text) == [OPERA_MOVES]
    assert [code for code, *_ in codes(text)] == ["repaired-move"]


def test_a_note_does_not_stand_in_for_a_misprinted_move():
    text = f"{FIRST}\n\nBest.\n\n4. Bz9\n\nOnce 4. Bc4 was tried.\n\n4... Nf6 5. O-O Be7"
    assert lines(text) == ["e4 e5 Nf3 Nc6 Bb5 a6"]
    assert codes(text) == [("bad-move", 5, 5)]


def test_an_unsure_repair_is_made_only_with_guess():
    text = f"{FIRST} 4. Ba4 Nf6 5. O-O Be7 6. Rz1"
    (game,) = chesslang.extract(text, "pgn")
    assert (len(game.moves), game.moves[-1].comments) == (10, ("6. Rz1",))
    assert lines(text, guess=True) == [f"{RUY} Re1"]
    assert [code for code, *_ in codes(text, guess=True)] == ["repaired-move"]


def test_a_misprinted_number_costs_only_a_warning():
    text = "1. e4 e5\n2. Nf3 Nc6\n8. Bb5 a6\n4. Ba4 Nf6\n5. O-O Be7"
    assert (lines(text), codes(text)) == ([RUY], [("wrong-move-number", 3, 1)])


def test_a_missing_row_cuts_the_game_short():
    text = "1. e4 e5\n2. Nf3 Nc6\n3. Bb5 a6\n5. O-O Be7\n6. Re1 b5"
    assert (lines(text), codes(text)) == (["e4 e5 Nf3 Nc6 Bb5 a6"], [("missing-moves", 4, 1)])


def test_moves_after_a_long_gap_are_reported_and_never_guessed():
    text = f"**{FIRST}** Some moves later: **9. h3 Na5 10. Bc2 c5 11. d4 Qc7**"
    assert lines(text, guess=True) == ["e4 e5 Nf3 Nc6 Bb5 a6"]
    assert codes(text) == [("missing-moves", 1, 55)]


def test_a_choice_that_the_prose_leaves_open_is_reported():
    text = f"So {FIRST}. I saw 4. d3, and I saw 4. O-O. Then 4... Nf6 5. Nc3 d6."
    assert [code for code, *_ in codes(text)] == ["doubtful-move"]
    assert codes(text.replace("I saw 4. d3", "I considered 4. d3")) == []


def test_searches_stop_once_too_many_have_failed(monkeypatch):
    text = f"{FIRST} 4. Qh8\n\n{OPERA.replace('Bc4', 'Bc9')}"
    assert lines(text)[1] == OPERA_MOVES
    monkeypatch.setattr("chesslang.extraction.extractor._FAILED_REPAIRS", 1)
    assert lines(text)[1] == "e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5"


def test_a_game_past_the_limit_is_cut_there(monkeypatch):
    monkeypatch.setattr("chesslang.extraction.games.main_line.MAX_GAME_PLIES", 6)
    assert lines(OPERA) == ["e4 e5 Nf3 d6 d4 Bg4"]
    assert codes(OPERA) == [("limit-exceeded", 1, 33)]


def test_chess_fundamentals(shared):
    ends = json.loads((shared / "books.json").read_text())["chess-fundamentals.txt"]["ends"]
    text = (shared / "books" / "chess-fundamentals.txt").read_text()
    part = text[text.rindex("GAME 1. ") : text.rindex("GAME 3. ")]
    games = list(chesslang.extract(part, "descriptive"))
    assert [game.position.fen.split()[0] for game in games] == ends[:2]
    assert [game.tags["White"] for game in games] == ["F. J. Marshall", "A. K. Rubinstein"]

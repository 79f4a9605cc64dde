"""Each kind of repair, from the text that goes in to the text that comes out."""

import pytest

import chesslang
from chesslang.fixing import move_fixes

START = "1. e4 e5 2. Nf3 Nc6 "
REST = "3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 8. c3 O-O *"
GAME = START + REST
OPERA = (
    "1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7 8. Nc3 c6 "
    "9. Bg5 b5 10. Nxb5 cxb5 11. Bxb5+ Nbd7 12. O-O-O Rd8 13. Rxd7 Rxd7 14. Rd1 Qe6 "
    "15. Bxd7+ Nxd7 16. Qb8+ Nxb8 17. Rd8# 1-0"
)
NOTED = START + "(2... d6 3. d4 Bg4 4. dxe5 Bxf3 (4... dxe5 5. Qxd8+ Kxd8) 5. Qxf3) {a b} " + REST
TAGGED = '[White "A"]\n[Site "a [b] c"]\n[BlackElo "2000"]\n\n' + GAME
RECORD = "5\nPe2-e4\npe7-e5\nNg1-f3\nnb8-c6\nNf3-e5\n"
BOOK = "1. P-K4, P-K4; 2. Kt-KB3, Kt-QB3; 3. B-Kt5, P-QR3; 4. BxKt, QPxB; 5. KtxP, Q-Q5"

# The dialect, the sound text, a part of it, and what was written for that.
RESTORED = [
    ("pgn", OPERA, "Nbd7", "Nfd7"),
    ("pgn", OPERA, "Nbd7", "Nd7"),
    ("pgn", OPERA, "Bg5", "Bh5"),
    ("pgn", OPERA, "Qb3", "Qb6"),
    ("pgn", OPERA, "Bg5", "Bq5"),
    ("pgn", OPERA, "Qb3", "bQ3"),
    ("pgn", OPERA, "Qb3", "Q?3"),
    ("pgn", OPERA, "Nf3", "nf3"),
    ("pgn", OPERA, "Nf3", "N f3"),
    ("pgn", OPERA, "Nc3 c6", "Nc3"),
    ("pgn", OPERA, "Nc3 c6", "Nc3 ?"),
    ("pgn", OPERA, "8. Nc3 c6", "8. c6"),
    ("pgn", OPERA, "Nc3 c6", "c6 Nc3"),
    ("pgn", OPERA, "c6 9. Bg5", "Bg5 9. c6"),
    ("pgn", OPERA, "Nc3 c6", "Nc3 c6 c6"),
    ("pgn", OPERA, "8. Nc3 c6", "8. Nc3 c6 8. Nc3 c6"),
    ("pgn", OPERA, "Nc3 c6 9. Bg5", "Nc3c69. Bg5"),
    ("pgn", OPERA, "Nc3 c6", "Nc3 17 c6"),
    ("pgn", OPERA, "Nc3 c6", "Nc3 17. c6"),
    ("pgn", OPERA, "9. Bg5", "19. Bg5"),
    ("pgn", OPERA, "10.", "1O."),
    ("pgn", OPERA, "Qb3", "Qxb3+"),
    ("pgn", OPERA, "1-0", "l-0"),
    ("pgn", GAME, "7. Bb3 d6 8.", "6. Bb3 d6 7."),
    ("pgn", NOTED, "Bg4", "Bg5"),
    ("pgn", NOTED, "Kxd8", "Kxd9"),
    ("pgn", NOTED, "Kxd8)", "Kxd8"),
    ("pgn", NOTED, "Qxf3)", "Qxf3))"),
    ("pgn", NOTED, "Qxf3)", "Qxf3]"),
    ("pgn", NOTED, "(2...", "2..."),
    ("pgn", NOTED, "(4... dxe5 5. Qxd8+ Kxd8)", "((4... dxe5 5. Qxd8+ Kxd8))"),
    ("pgn", NOTED, "{a b}", "{a b"),
    ("pgn", NOTED, "{a b}", "a b}"),
    ("pgn", NOTED, "{a b}", "{a {b}}"),
    ("pgn", NOTED, "{a b}", "(a b)"),
    ("pgn", TAGGED, '"A"]', '"A]'),
    ("pgn", TAGGED, '"A"]', "A]"),
    ("pgn", TAGGED, '"A"]', "'A'}"),
    ("pgn", TAGGED, 'c"]', 'c"'),
    ("pgn", TAGGED, "[BlackElo", "[Black Elo"),
    ("pgn", TAGGED, "[BlackElo", "BlackElo"),
    ("pgn", "1. e2-e4 e7-e5 2. Ng1-f3 Nb8-c6 3. Nf3xe5 *", "g1-f3", "g1-f4"),
    ("german", "1. e4 e5 2. Sf3 Sc6 3. Sxe5 *", "Sf3", "Nf3"),
    ("russian", "1. e4 e5 2. Кf3 Кc6 3. Кxe5 *", "Кf3", "Кf4"),
    ("iccf", "1. 5254 5755 2. 7163 2836 3. 6355 *", "7163", "716"),
    ("uci", "position startpos moves e2e4 e7e5 g1f3 b8c6 f3e5\n", "g1f3", "g1f4"),
    ("record", RECORD, "g1-f3", "g1-f4"),
    ("record", RECORD, "pe7-e5", "Pe7-e5"),
    ("record", RECORD, "pe7-e5\n", "pe7-e5\npe7-e5\n"),
    ("record", RECORD, "Ng1-f3\n", ""),
    ("record", RECORD, "5\nP", "3\nP"),
    ("descriptive", BOOK, "BxKt", "RxKt"),
    ("descriptive", BOOK, "B-Kt5", "B-KtS"),
    ("epd", '4k3/8/8/8/8/8/4P3/4K2R w K - bm Rh8+; id "x";\n', "Rh8", "rh8"),
    ("commands", "2\nplace 0 0 K\nplace 1 1 Q\n", "2\nplace", "3\nplase"),
]


@pytest.mark.parametrize(
    ("dialect", "sound", "part", "written"), RESTORED, ids=[repr(case[3]) for case in RESTORED]
)
def test_a_slip_is_put_right_and_nothing_else_changes(dialect, sound, part, written):
    assert part in sound
    fixed = chesslang.fix(sound.replace(part, written, 1), dialect)
    assert (fixed.text, fixed.problems) == (sound, ())
    assert fixed.repairs and all(repair.is_sure for repair in fixed.repairs)


def test_a_repair_has_its_place_and_its_evidence():
    [repair] = chesslang.fix("\n" + OPERA.replace("Nbd7", "Nfd7")).repairs
    column = OPERA.index("Nbd7") + 1
    assert (repair.line, repair.column, repair.end_column) == (2, column, column + 4)
    assert (repair.old, repair.new) == ("Nfd7", "Nbd7")
    assert repair.evidence == "the only similar move after which the next 11 moves are legal"


def test_places_are_those_of_the_input_after_earlier_repairs():
    text = "[White A]\n1. e4 e52. Nf3 D6 3. d4 Nf6 4. Nd2 *"
    fixed = chesslang.fix(text, "pgn")
    row = text.split("\n")[1]
    assert [row[made.column - 1 : made.end_column - 1] for made in fixed.repairs[1:]] == [
        "e52.",
        "D6",
    ]
    assert [problem.column for problem in fixed.problems] == [row.index("Nd2") + 1]


def test_several_slips_in_one_game():
    text = OPERA.replace("Bg4", "Bg5").replace("Nc3 c6", "Nc3").replace("Nbd7", "Nfd7")
    assert chesslang.fix(text).text == OPERA


def test_a_false_mark_is_first_taken_as_the_trace_of_a_wrong_move():
    text = "1. e4 d6 2. Nc3 a6 3. Nxd5 e6 4. Ne3 *"
    fixed = chesslang.fix(text)
    assert fixed.text == text and "`d6` → `d5`" in " ".join(fixed.problems[0].notes)


@pytest.mark.parametrize(
    "text",
    [
        "1. e4 d5 2. exd Qxd5 3. Nc3 ? Qa5 1/2",
        "1. e4 e5 {a {b} 2. Nf3 *",
        "\ufeff; note\r\n1. e4  e5\r\r\n\n",
        "",
    ],
)
def test_a_sound_text_is_left_alone(text):
    fixed = chesslang.fix(text, "pgn")
    assert (fixed.text, fixed.repairs) == (text, ())


@pytest.mark.parametrize(
    ("dialect", "text", "candidates"),
    [
        ("pgn", "1. d4 d5 2. Nf3 Nf6 3. Nd2 *", ["Nbd2", "Nfd2"]),
        ("pgn", "1. e4 e5 (1... c5 2. Nf3 *", ["c5)", "Nf3)"]),
        ("pgn", "1. e4 ? 2. Nf3 *", []),
        ("descriptive", "1. P-K4 P-K4 2. Kt-B3", ["QKt-B3", "KKt-B3"]),
    ],
)
def test_a_coin_is_not_tossed_unless_that_is_asked_for(dialect, text, candidates):
    fixed = chesslang.fix(text, dialect)
    [problem] = fixed.problems
    assert (fixed.text, problem.code in ("unsure-repair", "possible-slip")) == (text, True)
    assert all(text in " ".join(problem.notes) for text in candidates)
    guessed = chesslang.fix(text, dialect, guess=True)
    assert "{guess" in guessed.text and not guessed.repairs[0].is_sure
    assert chesslang.check(guessed.text, dialect) == []


def test_a_guess_is_marked_after_its_glyph_and_only_where_there_are_comments():
    assert (
        "d2! {guess; was Nd2} *" in chesslang.fix("1. d4 d5 2. Nf3 a6 3. Nd2! *", guess=True).text
    )
    guessed = chesslang.fix("3\nPe2-e4\n?\nNg1-f3\n", "record", guess=True)
    assert len(guessed.text.split()) == 4 and chesslang.check(guessed.text, "record") == []


def test_a_variation_is_not_repaired_from_an_unsure_position():
    text = "1. d4 d5 2. Nf3 Nf6 3. Nd2 e6 4. e3 (4. c4 bb4) *"
    assert chesslang.fix(text).text == text


def test_moves_that_are_all_wrong_are_not_made_into_a_game():
    text = "1. Kb3 Ra2 2. Rxf6 Qd2+ 3. Kc4 Qxf4 *"
    assert chesslang.fix(text).text == text


def test_the_search_says_when_it_gave_up(monkeypatch):
    monkeypatch.setattr(move_fixes, "REPAIR_STEPS_PER_LINE", 300)
    text = OPERA.replace("Nbd7", "Nfd7")
    fixed = chesslang.fix(text)
    assert fixed.text == text
    assert any("gave up" in " ".join([found.message, *found.notes]) for found in fixed.problems)


def test_a_users_own_dialect(tmp_path):
    (tmp_path / "words.lark").write_text(
        "%import .shared.squares (square)\n"
        'move: piece "@" target\ntarget: square\n'
        'piece: "foot" -> pawn | "horse" -> knight\n'
    )
    sound = "1. foot@e4 foot@e5 2. horse@f3 horse@c6 3. horse@e5 horse@e5 *"
    damaged = sound.replace("se@f3", "se@f4").replace("horse@c6", "hrose@c6")
    assert chesslang.fix(damaged, tmp_path / "words.lark").text == sound


# Two sheets.


@pytest.mark.parametrize(
    ("own", "other"),
    [
        (GAME.replace("Nf3", "?"), GAME.replace("Bb5", "Bb4")),
        (GAME.replace("c3", "c9").replace("d6", "d8"), GAME),
        (GAME.replace("6. Re1 b5 7. Bb3 d6 8.", "6. Bb3 d6 7."), GAME.replace("a6", "?")),
        (GAME.replace("Be7 6. Re1 b5 7. Bb3 d6 8. c3 O-O", "Re1 6. b5 Bb3 7. d6 c3 8. O-O"), GAME),
        (GAME.replace(" 8. c3 O-O", ""), GAME),
        (GAME, GAME.replace("6. Re1 b5 7. Bb3 d6 8.", "6. Bb3 d6 7.")),
    ],
    ids=["unread", "misspelt", "a row is lost", "columns are shifted", "it stops", "theirs is bad"],
)
def test_the_other_sheet_supplies_what_one_lacks(own, other):
    assert chesslang.fix(own, "pgn", other=other).text == GAME


def test_two_legal_sheets_that_differ_are_reported():
    fixed = chesslang.fix(GAME, other=GAME.replace("c3", "a3"))
    assert (fixed.text, [problem.code for problem in fixed.problems]) == (GAME, ["possible-slip"])


def test_a_game_without_a_second_sheet_is_repaired_alone():
    fixed = chesslang.fix(f"{GAME}\n{GAME.replace('Bb5', 'bb5')}", other=GAME)
    assert fixed.text == f"{GAME}\n{GAME}"
    assert [problem.code for problem in fixed.problems] == ["different-sheets"]


@pytest.mark.parametrize("written", ["nf3", "Nf9", "N3f", "Nff"])
def test_an_unreadable_move_is_replaced_and_not_taken_for_a_missing_one(written):
    fixed = chesslang.fix(OPERA.replace("Nf3", written))
    assert (fixed.text, fixed.problems) == (OPERA, ())
    assert [(repair.old, repair.new) for repair in fixed.repairs] == [(written, "Nf3")]


def test_any_one_piece_letter_in_lower_case_is_repaired():
    for at, letter in enumerate(OPERA):
        if letter in "QRBN":
            fixed = chesslang.fix(OPERA[:at] + letter.lower() + OPERA[at + 1 :], "pgn")
            assert (fixed.text, fixed.problems) == (OPERA, ())

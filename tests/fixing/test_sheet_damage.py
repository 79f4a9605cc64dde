"""Damage that spans several moves, a writer's habits, and games under other rules."""

import pytest

import chesslang

GAME = (
    "1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7 8. Nc3 c6 "
    "9. Bg5 b5 10. Nxb5 cxb5 11. Bxb5+ Nbd7 12. O-O-O Rd8 13. Rxd7 Rxd7 14. Rd1 Qe6 "
    "15. Bxd7+ Nxd7 16. Qb8+ Nxb8 17. Rd8# 1-0"
)
NAMED = GAME.replace("Bxf3", "BxN").replace("Qxf3", "QxB").replace("cxb5", "PxN")


def in_letters(text, letters):
    return text.translate(str.maketrans("KQRBN", letters))


@pytest.mark.parametrize(
    ("part", "written"),
    [
        ("Bc4 Nf6 7. Qb3 Qe7 8. Nc3 c6", "Nf6 Bc4 7. Qe7 Qb3 8. c6 Nc3"),
        ("dxe5 Bxf3 5. Qxf3 dxe5", "Qxf3 dxe5 5. dxe5 Bxf3"),
        ("4. dxe5 Bxf3 5. Qxf3 dxe5", "5. Qxf3 dxe5 4. dxe5 Bxf3"),
    ],
    ids=["columns", "rows", "rows with their numbers"],
)
def test_swapped_moves_are_put_back(part, written):
    fixed = chesslang.fix(GAME.replace(part, written), "pgn")
    assert (fixed.text, fixed.problems) == (GAME, ())


@pytest.mark.parametrize(
    ("dialect", "sound", "written", "evidence"),
    [
        ("pgn", GAME, GAME.lower(), "is written in lower case"),
        ("pgn", GAME, GAME.upper(), "is written in upper case"),
        ("pgn", GAME, NAMED, "names the captured pieces"),
        ("pgn", GAME, NAMED.lower(), "lower case and names the captured pieces"),
        ("pgn", GAME, in_letters(GAME, "KDTLS"), "german"),
        ("pgn", GAME, in_letters(GAME, "KDTLS").lower(), "lower case and has the piece letters"),
        ("french", in_letters(GAME, "RDTFC"), GAME, "the piece letters of pgn"),
        ("german", in_letters(GAME, "KDTLS"), in_letters(NAMED, "KDTLS"), "names the captured"),
    ],
    ids=lambda value: value[:28],
)
def test_a_habit_is_one_repair(dialect, sound, written, evidence):
    fixed = chesslang.fix(written, dialect)
    [repair] = fixed.repairs
    assert (fixed.text, fixed.problems) == (sound, ())
    assert evidence in repair.evidence and "likewise" in repair.evidence


def test_a_letter_that_two_languages_share_is_read_in_the_writers():
    text = "1. e4 e5 2. Cf3 Cc6 3. Fc4 Fc5 4. Tg1 Df6 5. Rf1 *"
    assert chesslang.fix(text, "pgn").text.endswith("4. Rg1 Qf6 5. Kf1 *")


def test_a_slip_is_found_beside_a_habit():
    fixed = chesslang.fix(GAME.replace("Nbd7", "Nfd7").lower(), "pgn")
    assert (fixed.text, len(fixed.repairs)) == (GAME, 2)


def test_a_small_b_that_may_be_either_piece_is_reported():
    fixed = chesslang.fix("1. nf3 nf6 2. e3 d5 3. b3 nc6 4. c4 dxc4 5. bxc4 *", "pgn")
    assert [problem.code for problem in fixed.problems] == ["possible-slip"]
    assert "`Bxc4`" in " ".join(fixed.problems[0].notes)


@pytest.mark.parametrize("guess", [False, True])
def test_nothing_after_a_gap_is_changed_but_slips_before_it_are(guess):
    with_gap = GAME.replace("7. Qb3 Qe7 8. Nc3 c6 ", "")
    fixed = chesslang.fix(with_gap.replace("Nf3", "nf3"), "pgn", guess=guess)
    [problem] = fixed.problems
    assert (fixed.text, problem.severity) == (with_gap, "error")
    assert problem.message == "there is a gap before move 9: 4 plies seem to be missing"


@pytest.mark.parametrize(
    ("text", "guessed"),
    [
        ("1. e4 e5 3. Nxe5 Nxe5 4. d4 Ng6 *", "2. Nf3 Nc6"),
        ("1. e4 e5 4. Nf3 Nc6 5. Bb5 a6 *", "2. {guess} Nf3"),
    ],
    ids=["one row is supplied", "the numbers are closed up"],
)
def test_bridging_a_gap_is_only_ever_a_guess(text, guessed):
    fixed = chesslang.fix(text, "pgn")
    assert fixed.text == text and "gap" in fixed.problems[0].message
    fixed = chesslang.fix(text, "pgn", guess=True)
    assert guessed in fixed.text and not any(repair.is_sure for repair in fixed.repairs)


@pytest.mark.parametrize(
    ("numbers", "marked"),
    [((1, 2, 5, 6, 7), 3), ((1, 1, 2, 6, 7), 4)],
    ids=["a gap", "wrong numbers before it"],
)
def test_a_guess_that_closes_a_gap_is_marked_at_the_gap(numbers, marked):
    rows = "{} e4 e5 {} Nf3 Nc6 {} Bb5 a6 {} Ba4 Nf6 {} O-O Be7 *"
    fixed = chesslang.fix(rows.format(*(f"{number}." for number in numbers)), guess=True)
    expected = (f"{number}." + " {guess}" * (number == marked) for number in range(1, 6))
    assert fixed.text == rows.format(*expected)


def test_a_skipped_row_is_not_taken_for_a_slip():
    # The row 6. Re1 b5 is skipped. Changing 4. Ba4 or 6. Bb3 could make the rest legal.
    text = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Bb3 d6 7. c3 O-O 8. h3 Na5 "
    text += "9. Bc2 c5 10. d4 Qc7 11. Nbd2 Bb7 12. Nf1 *"
    fixed = chesslang.fix(text, "pgn")
    assert fixed.text == text and fixed.problems[0].code == "unsure-repair"


def test_prose_is_copied_with_one_error_and_a_pointer_to_extract():
    words = [f"{first}{second}ing" for first in "bcdfghklm" for second in "aeiou"]
    text = "".join(
        f"Perhaps {word} would follow e4 here, said {word}ly someone.\n" for word in words
    )
    fixed = chesslang.fix(text, "pgn")
    assert (fixed.text, len(fixed.problems)) == (text, 2)
    assert "chesslang extract" in fixed.problems[1].help


@pytest.mark.parametrize("damage", ["\0", "{" + "x" * 2_100_000 + "}"], ids=["NUL", "long comment"])
def test_what_cannot_be_read_is_copied(damage):
    unreadable = f'[White "A"]\n\n1. e4 {damage} e5 2. Nf4 *\n\n[White "B"]\n\n'
    fixed = chesslang.fix(unreadable + GAME.replace("Nf3", "nf3"), "pgn")
    assert fixed.text == unreadable + GAME


CRAZYHOUSE = "1. e4 d5 2. exd5 Qxd5 3. Nc3 Qd8 4. P@d5 P@e6 5. dxe6 Bxe6 6. P@d5 Bxd5 7. Nxd5 *"


@pytest.mark.parametrize(
    ("variant", "sound", "part", "written"),
    [
        ("crazyhouse", CRAZYHOUSE, "P@e6", "P@e9"),
        ("crazyhouse", CRAZYHOUSE, "Nc3", "Nc4"),
        ("antichess", "1. e3 b5 2. Bxb5 c6 3. Bxc6 Nxc6 *", "Bxb5", "Bxb4"),
        ("atomic", "1. Nf3 f6 2. Ne5 fxe5 3. e4 Nf6 4. e5 Ng4 *", "Nf3", "nf3"),
    ],
)
def test_a_variant_game_is_repaired_under_its_own_rules(variant, sound, part, written):
    fixed = chesslang.fix(sound.replace(part, written, 1), "pgn", variant=variant)
    assert (fixed.text, fixed.problems) == (sound, ())


def test_a_drop_without_its_variant_tag_is_not_rewritten():
    fixed = chesslang.fix("1. e4 e5 2. N@f3 Nc6 3. Nxe5 *", "pgn", guess=True)
    assert not fixed.repairs and [problem.code for problem in fixed.problems] == ["variant-needed"]

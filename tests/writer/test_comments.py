"""How comments are wrapped, and which of their line breaks are kept."""

import random

import pytest

import chesslang
from chesslang.writer.comments import is_single_spaced

FULL = "This line of the comment is as long as the lines that programs write"


def converted(text, to="pgn"):
    return chesslang.convert(text, "pgn", to=to).split("\n\n", 1)[-1].removesuffix(" *\n\n")


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("First.\n\nSecond.", "First.\n\nSecond."),
        ("First.  \n \n\n\tSecond.", "First.\n\nSecond."),
        ("Plans:\n- attack\n- defend", "Plans:\n- attack\n- defend"),
        ("one\r\ntwo", "one\ntwo"),
        ("\nText\n", "Text"),
        (f"{FULL}\nin a file", f"{FULL} in\na file"),
        ("[%clk\n0:01:00]", "[%clk 0:01:00]"),
        ("Odds of\n  %50", "Odds of\n %50"),
    ],
)
def test_only_deliberate_breaks_are_kept(comment, expected):
    assert converted(f"1. e4 {{{comment}}} *") == f"1. e4 {{{expected}}}"


def test_a_break_at_the_edge_of_the_page_is_not_deliberate():
    moves = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6"
    assert converted(f"{moves} {{one\ntwo}} *") == f"{moves}\n{{one two}}"


def test_every_break_is_deliberate_where_lines_were_not_wrapped():
    assert "write\nNext}" in converted(f"1. e4 {{{FULL} {FULL}\nNext}} *")


def test_a_row_keeps_a_comment_on_one_line(tmp_path):
    grammar = tmp_path / "wide.lark"
    grammar.write_text(
        "%import .layouts.pgn (layout, export_width)\n%import .san.move\n"
        '%override export_width: "9999"\n'
    )
    assert converted("1. e4 {a\n\nb} *", grammar) == "1. e4 {a b}"


def test_a_programs_comment_survives_whatever_it_holds():
    node = chesslang.GameNode().add("e4")
    node.comments += ["a\nb", "a }\nb", 'a\n[Event "x"]']
    (game,) = chesslang.run(chesslang.convert(node.to_game(), to="pgn"), "pgn")
    assert game.moves[0].comments == ("a\nb", "a } b", 'a [Event "x"]')


@pytest.mark.parametrize("seed", range(20))
def test_wrapping_keeps_the_words_and_the_width(seed):
    rng = random.Random(seed)
    words = ["a", "Réti", "end.", "%", "[%clk 0:01:00]", "x" * 30, "(", "\n\n", "—", "\udcff"]
    comments = [" ".join(rng.choices(words, k=rng.randint(0, 40))) for _ in range(3)]
    text = "1. e4 {{{}}} ({{{}}} 1. d4 {{{}}}) *".format(*comments)
    written = chesslang.convert(text, "pgn", to="pgn")
    assert max(map(len, written.split("\n"))) <= 79
    assert not any(line.startswith("%") for line in written.split("\n"))
    assert chesslang.convert(written, "pgn", to="pgn") == written
    first = next(chesslang.run(written, "pgn")).moves[0]
    (variation,) = first.variations
    found = [*first.comments, *variation.comments, *variation.moves[0].comments]
    assert [comment.split() for comment in found] == [comment.split() for comment in comments]


@pytest.mark.parametrize("length", [2, 63, 64, 65, 127, 200])
def test_a_double_space_or_a_control_character_is_found_anywhere(length):
    assert is_single_spaced(("é " * length)[:length])
    for flaw in ("  ", "\tx"):
        for at in range(length - 1):
            assert not is_single_spaced("x" * at + flaw + "é" * (length - at - 2))

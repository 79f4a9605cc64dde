import pytest

import chesslang

TAGS = """[Event "?"]
[Site "?"]
[Date "????.??.??"]
[Round "?"]
[White "?"]
[Black "?"]
[Result "*"]
"""
CLEAN = TAGS + "\n1. e4 d5 2. exd5 $1 Nf6 (2... Qxd5) 3. Bb5+ {check} 3... c6 *\n"


def reviewed(text, dialect="pgn"):
    lines = text.split("\n")
    return [
        (one.code, lines[one.line - 1][one.column - 1 : one.end_column - 1], one.help)
        for one in chesslang.check(text, dialect, strict=True)
    ]


def test_the_export_format_passes():
    assert reviewed(CLEAN) == []
    assert reviewed(CLEAN.replace("$1 Nf6", "$1 2... Nf6")) == []


@pytest.mark.parametrize(
    ("old", "new", "span", "advice"),
    [
        ("Nf6", "Ng8f6", "Ng8f6", "write `Nf6`"),
        ("Nf6", "♞f6", "♞f6", "write `Nf6`"),
        (" $1", "!", "!", "write `$1`"),
        ("1. e4", "e4", "e4", "write `1.` before it"),
        ("1. e4", "1 e4", "e4", "write `1.`"),
        ("3... c6", "c6", "c6", "write `3...` before it"),
        ("e4 d5", "e4 1... d5", "d5", "leave the number out"),
        ("c6 *", "c6", "c6", "add one after this"),
        ('[Site "?"]', '[ Site  "?" ]', '[ Site  "?" ]', 'write `[Site "?"]`'),
        ("\n[Site", " [Site", '[Site "?"]', None),
        ('[Site "?"]\n', "", '[Event "?"]', None),
        ('[Result "*"]', '[Result "2-0"]', "2-0", None),
        ("\n\n", "\n", "1.", None),
        ("{check}", "{" + "x" * 34 + "}", "3...", None),
    ],
)
def test_a_departure_is_one_warning_and_only_when_strict(old, new, span, advice):
    text = CLEAN.replace(old, new)
    assert chesslang.check(text, "pgn") == []
    assert reviewed(text) == [("not-export-format", span, advice)]


@pytest.mark.parametrize(("old", "new"), [("exd5", "ed5"), ("Bb5+", "Bb5")])
def test_a_missing_mark_has_its_own_code(old, new):
    assert reviewed(CLEAN.replace(old, new)) == [("missing-mark", new, f"write `{old}`")]


def test_tags_out_of_order():
    text = CLEAN.replace('[White "?"]\n[Black "?"]', '[Black "?"]\n[White "?"]')
    [found] = chesslang.check(text, "pgn", strict=True)
    assert found.message == "this game's tags are out of order"


def test_a_false_mark_is_not_reported_twice():
    assert reviewed(CLEAN.replace("Nf6", "Nxf6")) == [("false-mark", "Nxf6", "write `Nf6`")]


def test_a_game_with_an_error_is_not_reviewed():
    assert [code for code, _, _ in reviewed("1. Ng1f3 Ke7")] == ["occupied-square"]


def test_each_language_is_held_to_its_own_letters():
    text = TAGS + "\n1. Sg1f3 Sf6 *\n"
    assert reviewed(text, "german") == [("not-export-format", "Sg1f3", "write `Sf3`")]


def test_a_layout_without_an_export_format_has_nothing_to_add():
    assert reviewed("Pe2 - e4\n", "record") == []


def test_what_convert_writes_passes():
    loose = '[Result "1/2"][White "x"] {' + "a long remark " * 12 + "} 1 e2-e4!? d5 ; why\n"
    loose += "2. ed5 (2. e5 f5 3. ef6 e.p. (3. Qh5)) Qd5 3. Ng1f3 Qe4 4. Be2 a6 5. 0-0 ½-½"
    assert len(reviewed(loose)) > 10
    assert reviewed(chesslang.convert(loose, "pgn", to="pgn")) == []

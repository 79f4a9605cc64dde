import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.text import Text

from chesslang.diagnostics import Diagnostic, Excerpt, printable
from chesslang.explain.formats import as_json, concise, full, github
from chesslang.io.json_text import json_line

LABEL = "this would expose the king on e1 to the bishop on b4"
PINNED = Diagnostic(
    *("club.pgn", 7, 4, 7, 7, "error", "pinned-piece", "the knight on d2 is pinned"),
    game=1,
    _label=LABEL,
    _turn="White's move 3",
    _excerpt=Excerpt("3. Ne4 d5 *"),
)


def snippet(source, column, end_column, end_line=7, **excerpt):
    """The source line and its underline, without the gutter."""
    diagnostic = replace(
        PINNED,
        column=column,
        end_column=end_column,
        end_line=end_line,
        _label="",
        _excerpt=Excerpt(source, **excerpt),
    )
    return [line[4:] for line in full(diagnostic, False).split("\n")[3:5]]


def test_full():
    assert full(PINNED, False).split("\n") == [
        "error[pinned-piece]: the knight on d2 is pinned",
        " --> club.pgn:7:4",
        "  |",
        "7 | 3. Ne4 d5 *",
        f"  |    ^^^ {LABEL}",
        "  |",
        "  = note: game 1, White's move 3",
    ]


def test_the_board_comes_between_the_source_and_the_notes():
    excerpt = Excerpt("3. Ne4", board="N" + "." * 63, marked=(0,))
    diagnostic = replace(PINNED, line=12, end_line=12, help="try `c3`", _excerpt=excerpt)
    lines = full(diagnostic, False).split("\n")
    assert lines[3] == "12 | 3. Ne4"
    assert lines[5:7] == ["   |", "   | 8 [N] .  .  .  .  .  .  ."]
    assert lines[-3:] == ["   |", "   = note: game 1, White's move 3", "   = help: try `c3`"]


def test_without_source_the_label_becomes_a_note():
    assert full(replace(PINNED, _excerpt=Excerpt()), False).split("\n")[2:] == [
        "  |",
        f"  = note: {LABEL}",
        "  = note: game 1, White's move 3",
    ]


@pytest.mark.parametrize(
    ("source", "span", "expected"),
    [
        ("\te4", (2, 4), ["    e4", "    ^^"]),
        ("王手 王4", (4, 6), ["王手 王4", "     ^^^"]),
        ("e\u0301 e4", (4, 6), ["e\u0301 e4", "  ^^"]),
        ("\x1b e\udcff", (4, 5), [r"\x1b e\xff", "      ^^^^"]),
        ("e4 e5", (4, 4), ["e4 e5", "   ^"]),
        ("e4\r", (3, 3), ["e4", "  ^"]),
        ("e4 {open", (4, 2, 9), ["e4 {open", "   ^^^^^"]),
    ],
)
def test_carets_stand_under_the_span(source, span, expected):
    assert snippet(source, *span) == expected


def test_an_excerpt_that_is_already_cut():
    assert snippet("e4 e9 d4", 503, 505, first_column=500, cut_short=True) == [
        "…e4 e9 d4…",
        "    ^^",
    ]


def test_a_long_line_is_trimmed_round_the_span():
    source, carets = snippet("a" * 500 + "XX" + "b" * 500, 501, 503)
    assert source == "…" + "a" * 49 + "XX" + "b" * 49 + "…"
    assert carets == " " * 50 + "^^"


def test_a_long_span_is_trimmed():
    assert snippet("x" * 500 + " e4", 1, 501) == ["x" * 70 + "…", "^" * 70]


@given(st.text("a \t王\x00", max_size=300), st.text("a \t王\x00", max_size=300))
def test_the_caret_finds_its_character_in_any_line(before, after):
    source, carets = snippet(f"{before}X{after}", len(before) + 1, len(before) + 2)
    assert carets == " " * cell_len(source[: source.index("X")]) + "^"
    assert cell_len(source) <= 102


@pytest.mark.parametrize("render", [full, concise])
def test_colour_changes_no_text(render):
    diagnostic = replace(PINNED, message="[bold]x[/bold] :smile:")
    assert "\x1b[" in render(diagnostic, True)
    assert Text.from_ansi(render(diagnostic, True)).plain == render(diagnostic, False)
    assert diagnostic.message in render(diagnostic, False)


def test_concise():
    assert concise(PINNED, False) == f"{PINNED}: {LABEL}"
    assert concise(replace(PINNED, _label=""), False) == str(PINNED)


def test_json():
    assert json.loads(as_json(PINNED)) == {
        "file": "club.pgn",
        "line": 7,
        "column": 4,
        "end_line": 7,
        "end_column": 7,
        "severity": "error",
        "code": "pinned-piece",
        "message": "the knight on d2 is pinned",
        "notes": [LABEL, "game 1, White's move 3"],
        "help": None,
        "related": [],
    }


def test_json_escapes_only_what_is_unsafe():
    assert json_line("é♞\x7f\x9b\u2028\u202e") == r'"é♞\u007f\u009b\u2028\u202e"'


def test_json_is_valid_unicode_whatever_the_bytes_were():
    assert json_line("Wei\udcdf").encode() == '"Wei\ufffd"'.encode()


def test_github():
    diagnostic = replace(PINNED, file="a,b:c%.pgn", message="5%\r\n::stop", help="no", _label="")
    assert github(diagnostic) == (
        "::error file=a%2Cb%3Ac%25.pgn,line=7,col=4,endLine=7,endColumn=7,title=pinned-piece"
        "::5%25%0D%0A::stop%0Anote: game 1, White's move 3%0Ahelp: no"
    )


@given(st.text(st.characters() | st.sampled_from("\n\r\x1b\x85\u2028\udcff")))
def test_no_text_adds_a_line_or_a_control(text):
    diagnostic = replace(
        PINNED, file=text, message=text, help=text, _label=text, _excerpt=Excerpt(text)
    )
    lines = full(diagnostic, False).split("\n")
    assert len(lines) <= 8
    for line in [*lines, concise(diagnostic, False), github(diagnostic)]:
        assert printable(line) == line
    assert len(as_json(diagnostic).encode().decode().splitlines()) == 1

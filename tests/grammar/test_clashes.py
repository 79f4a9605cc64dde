"""Mistakes in a grammar that need more than "this is wrong": clashing rules and vague aliases."""

import pytest

import chesslang
from chesslang.grammar.catalog import Catalog

SAN = "%import .san.move\n"
DOTS = (
    "%import .layouts.problems.all\n%import .san.move\n%import .shared.squares (coloured_piece)\n"
    "%override placement: board_row (row_separator board_row)~7\n"
    'row_separator: "/"\nboard_row: (coloured_piece | NAME)+\nNAME: "." -> empty_1\n'
)


def load(tmp_path, text):
    (tmp_path / "mine.lark").write_text(text, "utf-8")
    return Catalog().load(str(tmp_path / "mine.lark"))


@pytest.mark.parametrize(
    ("text", "line", "effect"),
    [
        (DOTS.replace("NAME", "gap"), 7, "takes its place"),
        (DOTS.replace("NAME", "space"), 7, "takes its place"),
        (SAN + 'gap: ","', 2, "is never used"),
        (SAN + '%import .layouts.counted.layout\nseparator: ","', 3, "is never used"),
    ],
)
def test_a_rule_with_the_name_of_a_layouts_rule_is_a_warning(tmp_path, text, line, effect):
    [warning] = load(tmp_path, text).warnings
    assert (warning.severity, warning.code, warning.line) == ("warning", "rule-clash", line)
    assert warning.message.endswith(effect)


@pytest.mark.parametrize(
    "text",
    [
        DOTS.replace("NAME", "dot"),
        SAN + "%import .layouts.pgn.all\n%override gap: /[\\s,]/",
        SAN + '%import .layouts.pgn.all\n%extend gap: ","',
        '%import .san (piece, square)\nmove: piece gap target\ngap: " "\ntarget: square',
    ],
)
def test_other_uses_of_such_a_name_are_no_clash(tmp_path, text):
    assert load(tmp_path, text).warnings == ()


def test_a_clash_that_happens_to_work_goes_on_working(tmp_path, command):
    text = SAN + '%import .layouts.pgn.all\n%extend result: "remis" gap -> drawn\ngap: /[ \\n]/'
    assert load(tmp_path, text).warnings
    [game] = chesslang.run("1. e4 e5 remis\n", tmp_path / "mine.lark")
    assert (len(game.moves), game.result) == (2, "1/2-1/2")
    status, _, errors = command("grammar", "test", "mine.lark", "--games", "1")
    assert status == 0 and "warning[rule-clash]" in errors


@pytest.mark.parametrize(
    ("alias", "first_suggestion"),
    [("white", "colour_white"), ("black", "colour_black"), ("color_white", "colour_white"),
     ("short", "castle_short"), ("mate", "checkmate"), ("a", "file_a"), ("knigth", "knight")],
)  # fmt: skip
def test_an_unknown_alias_is_offered_the_word_that_was_meant(tmp_path, alias, first_suggestion):
    with pytest.raises(chesslang.GrammarError) as raised:
        load(tmp_path, f'%import .san.all\n%extend piece: "w" -> {alias}')
    assert raised.value.diagnostics[0].help.startswith(f"did you mean `{first_suggestion}`")

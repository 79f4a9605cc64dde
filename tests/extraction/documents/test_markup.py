"""Each kind of markup, and places in the source."""

import gzip
import random

import pytest

import chesslang

RUY = ["e4", "e5", "Nf3", "Nc6", "Bb5", "a6", "Ba4", "Nf6"]
SIDE = "4.Bxc6 dxc6 5.O-O f6"
PAGES = {
    "list.md": "---\ntitle: x\n---\n# Play\n\n1. e4 [e5](e5.md 'Nf3')\n2. Nf3 Nc6\n\n"
    "![Bb5](Bb5.png) &amp; so on.\n\n3. `Bb5` a6\n4. Ba4 Nf6\n",
    "table.md": "| # | W | B |\n|--|--|--|\n| 1 | e4 | e5 |\n| 2 | Nf3 | Nc6 |\n| 3 | Bb5 | a6 |\n"
    "| 4 | Ba4 | Nf6 |\n",
    "mixed.md": f"> __1.e4 e5 2.Nf3\n> Nc6 3.Bb5 a6__ _{SIDE}_\n\n<p>\n<b>4.Ba4</b>\n</p>\n\n"
    "So <b>4\\...Nf6</b>.",
    "code.md": "# A\n\n    1. e4 e5 2. Nf3 Nc6\n\nThen\n\n~~~ text\n3. Bb5 a6\n4. Ba4 Nf6\n~~~\n",
    "bold.html": "<style>1. d4</style><!-- 1. c4 -->\n<p><b>1.e4&nbsp;e5\n   2.Nf3<sup>7</sup> Nc6 "
    f"3.Bb5 a6</b> {SIDE}\n<p><span style='font-weight: 700'>4.Ba4</span><br><b>4&hellip;Nf6",
    "list.html": "<ol>\n<li>e4 e5\n<li>Nf3 Nc6\n</ol>Then<ol start=3><li>Bb5 a6<li>Ba4 Nf6</ol>",
    "table.html": "<table><tr><td>1<td>e4<td>e5\n<tr><td>2<td>Nf3<td>Nc6\n<tr><td>3<td>Bb5<td>a6"
    "<tr><td>4<td>Ba4<td>Nf6</table>",
    "script.html": '<script>show("[White \\"A\\"]\\n1. e4 e5 2. Nf3 Nc6 " +\n'
    '"3. Bb5 a6 4. Ba4 Nf6 *")</script>',
    "viewer.html": '<p>\n<div data-pgn="[White &quot;A&quot;]\n1. e4 e5 2. Nf3 Nc6\n'
    '3. Bb5 a6 4. Ba4 Nf6 *"></div>',
    "skak.tex": "\\newcommand{\\x}[1]{1. d4 d5}\\newcommand\\y{x}\\newgame\n"
    "\\mainline{1.e4 e5 2.Nf3~Nc6 3.Bb5 a6}\n"
    f"% 4.d4\n\\variation{{{SIDE}}} \\mainline[level=1]{{4.Ba4}}\n\\textbf{{4\\ldots Nf6}}",
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("name", PAGES)
def test_each_move_has_its_true_place(name, line_end, tmp_path):
    path = tmp_path / name
    path.write_text("\ufeff" + PAGES[name], "utf-8", newline=line_end)
    (game,) = chesslang.extract(path, "pgn")
    rows = PAGES[name].split("\n")
    assert [move.san for move in game.moves] == RUY
    assert [rows[m.line - 1][m.column - 1 :][: len(m.san)] for m in game.moves] == RUY
    assert game.tags["ExtractedFrom"] == f"{path}:{game.line}"
    assert game.line in (game.moves[0].line, game.moves[0].line - 1)


@pytest.mark.parametrize("name", ["list.md", "bold.html", "table.html", "skak.tex"])
def test_markup_is_recognised_without_a_name(name, tmp_path):
    path = tmp_path / f"{name}.gz"
    path.write_bytes(gzip.compress(PAGES[name].encode()))
    for source in (PAGES[name], path):
        assert [len(game.moves) for game in chesslang.extract(source, "pgn")] == [8]


def test_a_diagnostic_points_into_the_source():
    page = "<h1>A</h1>\n<p><b>1.e4 e5 2.&#9816;f3 Nc6</b>\n<i>Fine</i> <b>3.Bb5 a6 4.Qh8</b>"
    found = []
    (game,) = chesslang.extract(page, "pgn", on_diagnostic=found.append)
    assert [(one.line, one.column, one.end_column) for one in found] == [(3, 27, 30)]
    assert game.moves[2].text == "&#9816;f3"


def test_xskak_names_the_players_and_the_position():
    fen = "1k6/4K3/8/1B1N4/8/8/8/8 b - - 0 1"
    page = (
        f"\\newchessgame[white={{Paul Keres}}, black=Euwe, result=1-0, setfen={fen}]\n"
        '\\mainline{1...Ka7 2.Kd7 Kb7} K\\"{o}nig \\mainline{3.Kd8 Kb8 4.Ba6}'
    )
    (game,) = chesslang.extract(page, "pgn")
    assert (game.tags["White"], game.tags["Black"], game.result) == ("Paul Keres", "Euwe", "1-0")
    assert (game.start.fen, game.moves[2].comments) == (fen, ("König",))


def test_the_paragraph_above_newgame_is_not_a_comment_on_the_game_before():
    game = "\\newgame\n\\mainline{1.e4 e5 2.Nf3 Nc6 3.Bb5 a6}"
    first, _ = chesslang.extract(f"{game}\n\nFrom the next round.\n{game}", "pgn")
    assert not first.moves[-1].comments


def test_an_unknown_markup_is_refused():
    with pytest.raises(chesslang.ChesslangError, match="no markup named `rtf`"):
        list(chesslang.extract("", markup="rtf"))


@pytest.mark.parametrize("markup", ["text", "markdown", "html", "latex"])
def test_shuffled_markup_below_a_game_does_it_no_harm(markup):
    chance = random.Random(markup)
    scraps = [*"()[]{}<>&\\*_`|%\n", "\n\n", "1-0", "[A]", *" ".join(PAGES.values()).split(" ")]
    for _ in range(4):
        noise = " ".join(chance.choices(scraps, k=30))
        page = f"1.e4 e5 2.Nf3 Nc6 3.Bb5 a6 4.Ba4 Nf6 *\n\n{noise}"
        games = list(chesslang.extract(page, "pgn", markup=markup))
        again = chesslang.run(chesslang.convert(games, to="pgn"), "pgn")
        assert [game.position for game in again] == [game.position for game in games]
        assert [move.san for move in games[0].moves] == RUY

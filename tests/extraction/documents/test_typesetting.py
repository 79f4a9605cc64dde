"""Lists, cells, figurines and columns must all give the game that a reader sees."""

import io

import pytest

import chesslang

TEXT = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7"
MOVES = [word for word in TEXT.split() if not word[0].isdigit()]
ROWS = list(zip(*[iter(TEXT.split())] * 3, strict=True))


def rows(form):
    return "".join(form.format(*row) for row in ROWS)


def figurines(knight, bishop):
    return TEXT.translate({ord("N"): knight, ord("B"): bishop})


def read(source, markup):
    found = []
    games = list(chesslang.extract(source, "pgn", markup=markup, on_diagnostic=found.append))
    return games, [each.code for each in found]


CLEAN = {
    "paragraphs in items": ("html", "<ol>" + rows("<li><p>{1} {2}</p></li>")),
    "items with values": ("html", rows("<ol><li value={0[0]}>{1} {2}</ol><p>So it went on.")),
    "paragraphs in cells": ("html", "<table>" + rows("<tr><td><p>{}<p><td><div><p>{}<td><p>{}")),
    "a block for each move": ("html", rows("<div><div>{}</div><div>{}</div><div>{}</div></div>")),
    "touching elements": ("html", rows("<i5>{0[0]}</i5><move>{1}</move><move>{2}</move>")),
    "a move in two elements": ("html", TEXT.replace("Nf3", "<span>N</span><span>f3</span>")),
    "less-than in an attribute": ("html", rows('{} <a onclick="if(i<n)go()">{}</a> {} ')),
    "conditional comments": ("html", rows("<p><![if !supportLists]>{} <![endif]>{} <o:p></o:p>{}")),
    "bold across paragraphs": ("html", f"<p><b>{TEXT[:36]}<p>4... Nf6</b> 5. d3 d6 <b>5. O-O Be7"),
    "data-figurine": ("html", figurines('<i data-figurine="N"></i>', '<i data-figurine="B">B</i>')),
    "labels and names": ("html", figurines('<img alt="Knight">', '<img src="set/wB.png"> ')),
    "icon classes": ("html", figurines('<i class="fa-chess-knight"></i>', "<svg title=Fou></svg>")),
    "ornaments": ("html", rows("{} <img src=dot.gif>{} <img src=dot.gif>{} ")),
    "loose list": ("markdown", rows("{} {} {}\n\n")),
    "markdown images": ("markdown", figurines("![N](a.png)", "![bishop](b.png)")),
    "control words": ("latex", figurines("\\symknight ", "\\symbishop{}")),
    "verbatim": ("latex", "\\begin{verbatim}" + TEXT.replace("a6", "a6 {5%}") + "\\end{verbatim}"),
    "inside a macro": ("latex", f"\\newcommand{{\\game}}[1]{{\\mainline{{{TEXT}}}}} \\game"),
    "gaps in moves": ("text", "1 e2–e4 e7 –e5 2 Ng1– f3 ♘ c6 3 Bf1–\nb5 a6 4 Ba4 Nf6 5 O– O Be7"),
    "novelties": ("text", TEXT.replace("a6", "a6N").replace("Nf6", "Nf6N")),
    "two columns": ("text", "1 e4 e5    4 Ba4 Nf6\n2 Nf3 Nc6    5 O-O Be7\n3 Bb5 a6\n"),
    "three columns": ("text", "1. e4 e5 3. Bb5 a6 5. O-O Be7\n2. Nf3 Nc6 4. Ba4 Nf6\n"),
}


@pytest.mark.parametrize("name", CLEAN)
def test_the_game_comes_out_without_a_warning(name):
    markup, source = CLEAN[name]
    (game,), codes = read(source, markup)
    assert ([move.san for move in game.moves], codes) == (MOVES, [])


@pytest.mark.parametrize(
    ("markup", "knight", "bishop"),
    [
        ("html", '<img src="1.gif">', '<img src="2.gif"> '),
        ("html", '<span class="p1"></span>', '<span class="p2"></span>'),
        ("markdown", "![](1.png)", "![](2.png)"),
        ("latex", "\\S ", "\\includegraphics[height=1em]{2.png}"),
        ("text", "¤", "Í"),
    ],
)
def test_unknown_figurines_are_inferred_and_reported_once(markup, knight, bishop):
    (game,), codes = read(figurines(knight, bishop), markup)
    assert ([move.san for move in game.moves], codes) == (MOVES, ["unknown-piece"] * 2)


def test_a_figurine_that_the_moves_leave_open_makes_the_game_doubtful():
    (game,), codes = read("<p>1. e4 e5 2. <img src=1.gif>f3 d6 3. d3 h6", "html")
    assert (game.moves[2].san, game.tags["ExtractedAs"]) == ("Nf3", "doubtful")
    assert codes == ["unknown-piece"]


def test_two_games_side_by_side_keep_their_places():
    text = "1. e4 e5      1. d4 d5\n2. Nf3 Nc6    2. c4 e6\n3. Bb5 a6     3. Nc3 Nf6\n"
    (first, second), _ = read(text + " " * 14 + "4. Bg5 Be7\n", "text")
    assert (len(first.moves), len(second.moves)) == (6, 8)
    assert [(move.line, move.column) for move in second.moves[-3:]] == [(3, 22), (4, 18), (4, 22)]


@pytest.mark.parametrize(("charset", "name"), [("iso-8859-2", "Dvořák"), ("windows-1251", "Таль")])
def test_a_page_is_decoded_by_its_charset(charset, name):
    page = f'<meta charset="{charset}"><h1>{name} - Keres</h1><p>{TEXT}'.encode(charset)
    (game,), codes = read(io.BytesIO(page), None)
    assert (game.tags["White"], codes) == (name, [])

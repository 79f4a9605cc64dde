"""What becomes of the text around a game's moves."""

import pytest

import chesslang

START = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6"


def game_of(text, **options):
    (game,) = chesslang.extract(text, "pgn", **options)
    return game


def movetext(text, **options):
    written = chesslang.convert(game_of(text, **options), to="pgn")
    return " ".join(written.partition("\n\n")[2].split()).removeprefix(START).strip()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\n\nA {good} move, {24} too.\n\n4. Ba4!", "{A (good) move, too.} 4. Ba4 $1 *"),
        (" (3... Nf6 is also seen) 4. Ba4", "(3... Nf6 {is also seen}) 4. Ba4 *"),
        (" (Nf6 O-O) 4. Ba4", "(3... Nf6 4. O-O) 4. Ba4 *"),
        (
            "\n\nUsual. If 3... Nf6, then 4. O-O (4. d3 is slow) Nxe4 follows. So much.\n\n4. Ba4",
            "{Usual.} {So much.} "
            "({If} 3... Nf6 {then} 4. O-O (4. d3 {is slow}) 4... Nxe4 {follows.}) 4. Ba4 *",
        ),
        ("\n\nNow 4. Bxc6 is dull.\n\n4. Ba4", "4. Ba4 ({Now} 4. Bxc6 {is dull.}) *"),
        ("\n\nNow 4. Bxc6 is dull.", "(3... a6 {Now} 4. Bxc6 {is dull.}) *"),
        ("\n\nNot 3... Qa1, nor e5.\n\n4. Ba4", "{Not 3... Qa1, nor e5.} 4. Ba4 *"),
        ("\n\nThe point of 3. Bb5 shows.\n\n4. Ba4", "{The point of 3. Bb5 shows.} 4. Ba4 *"),
        ("\n\nNf6 was better.\n\n4. Ba4", "(3... Nf6 {was better.}) 4. Ba4 *"),
        ("\n\nNf6 is the plan.\n\n4. Ba4", "{Nf6 is the plan.} 4. Ba4 *"),
        ("[A] 4. Ba4\n\n[Footnote A: Morphy's move.]", "{Morphy's move.} 4. Ba4 *"),
        ("\n\n+---+\n| r | n | b | q | k | b | n | r |\n+---+\n\n4. Ba4", "4. Ba4 *"),
        ("\n\nEnough.\n\nNEXT CHAPTER\n\nOther things.", "{Enough.} *"),
    ],
)
def test_notes(text, expected):
    assert movetext(START + text) == expected


def test_without_notes_only_the_moves_are_left():
    text = f"{START}! (3... Nf6) Fine. 4. Ba4 Nf6 1-0"
    for page in (text, f'[White "A"]\n\n{text.replace("Fine.", "{Fine.}")}'):
        assert movetext(page, notes=False) == "4. Ba4 Nf6 1-0"


@pytest.mark.parametrize(
    ("header", "players"),
    [
        ("White: F. J. Marshall. Black: J. R. Capablanca.", ("F. J. Marshall", "J. R. Capablanca")),
        ("Wit: Jan van der Wiel\nZwart: Max Euwe", ("Jan van der Wiel", "Max Euwe")),
        ("## Round 9. Paul Keres (2600) - Mikhail Tal (2650)", ("Paul Keres", "Mikhail Tal")),
        ("Anderssen – Kieseritzky, Londres 1851", ("Anderssen", "Kieseritzky")),
        ("Tal, Mikhail vs. Keres, Paul", ("Tal, Mikhail", "Keres, Paul")),
        ("It rained. Réti played White, Euwe played Black.", ("Réti", "Euwe")),
        ("White: tal_fan99\nBlack: Duke of Brunswick", ("tal_fan99", "Duke of Brunswick")),
        ("White: Kg1, Qd1; Black: Ke8, Ra8", (None, None)),
        ("Ruy Lopez - Morphy Defence", (None, None)),
        ("Between Mr. Morphy and Mr. Bird.", (None, None)),
        ("Keres - Tal\n\nGame 2", (None, None)),
    ],
)
def test_players(header, players):
    tags = game_of(f"{header}\n\n{START}").tags
    assert (tags.get("White"), tags.get("Black")) == players


@pytest.mark.parametrize(
    ("text", "result"),
    [
        (f"{START} 0-1", "0-1"),
        (f"{START}\nResigns.", "0-1"),
        (f"{START} 4. Ba4 Nf6 and soon Black resigned.", "1-0"),
        (f"{START} 4. Ba4 Nf6 with a quick peace, ½-½.", "1/2-1/2"),
        (f"Keres - Tal (1-0)\n\n{START}", "1-0"),
        (f"Result: 0-1\n\n{START}", "0-1"),
        ("1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7", "1-0"),
        (f"{START}\n\nWhite wins a pawn later.", None),
        (f"{START}\n\nOur team now led 1-0 in the match.", None),
        (f"{START}\n\n* * *", None),
    ],
)
def test_results(text, result):
    assert game_of(text).result == result


def test_embedded_pgn_comes_out_as_run_reads_it():
    pgn = f'[Event "Cup"]\n[White "Tal"]\n\n{{Go}} {START} $14 (3... -- 4. Bxc6) ; 4. d4\n4. Ba4 *'
    (wanted,) = chesslang.run(pgn)
    game = game_of(f"Look at this.\n\n```\n{pgn}\n```\nNice.")
    assert (game.moves, game.comments) == (wanted.moves, wanted.comments)
    assert game.tags == {**wanted.tags, "ExtractedFrom": "<text>:4"}

"""Grammars that users could write. Those in notations/ must never need an edit to keep working."""

from pathlib import Path

import pytest

import chesslang
from chesslang.grammar_test.random_games import random_games
from chesslang.grammar_test.round_trip import round_trip_failures
from chesslang.registry.lookup import Registry

NOTATIONS = Path(__file__).parent / "notations"
GAME = "1. e4 d5 2. exd5 Nf6 3. Bb5+"
PLACEMENT = "rnbqkb1r/ppp1pppp/5n2/1B1P4/8/8/PPPP1PPP/RNBQK1NR"

# How each writes the game.
WRITTEN = {
    "arabic": "1. ٢هـ-٤هـ ٧د-٥د 2. ٤هـ×٥د ح٨ز-٦و 3. ف١و-٥ب",
    "backwards": "1. e4 by pawn d5 by pawn 2. d5 taken by pawn f6 by knight 3. b5 by bishop",
    "bracketed": "1. P[(5,2)=(5,4)] P[(4,7)=(4,5)] 2. P[(5,4)*(4,5)] N[(7,8)=(6,6)] "
    "3. B[(6,1)=(2,5)]!",
    "chinese": "1. 兵至戊四 兵至丁五 2. 兵吃丁五 马至己六 3. 象至乙五将",
    "emoji": "1. 💂🍆2️⃣➡️🍆4️⃣ 💂🍇7️⃣➡️🍇5️⃣ 2. 💂🍆4️⃣⚔️🍇5️⃣ 🐴🍏8️⃣➡️🍟6️⃣ 3. 🧙‍♂️🍟1️⃣➡️🍌5️⃣‼️",
    "greek": "1. ε4 δ5 2. εxδ5 Ιζ6 3. Αβ5+",
    "greek_colon": "1. ε4 δ5 2. ε:δ5 Ιζ6 3. Αβ5+",
    "numeric": "1. 14.34 63.43 2. 34.43 76.55 3. 05.41",
    "patterns": "1. Pe2-e4 Pd7-d5 2. Pe4-d5 Kntg8-f6 3. Bipf1-b5",
    "protokoll": "5\nBe2-e4\nbd7-d5\nBe4-d5\nsg8-f6\nLf1-b5",
    "radio": "1. pawn echo two to echo four pawn delta seven to delta five 2. pawn echo four "
    "take delta five knight golf eight to foxtrot six 3. bishop foxtrot one to bravo five check",
    "spoken": "1. pawn e2 to e4 pawn d7 to d5 2. pawn e4 takes d5 knight g8 to f6 "
    "3. bishop f1 to b5",
}
# The same game in forms that are only read.
READ = {
    "greek_colon": "1. ε4 δ5 2. ε:δ5 Ιζ6 3. Αβ5 σαχ",
    "lowercase": "1. e4 d5 2. ed5 nf6 3. bb5+",
    "patterns": "P1e2--e4@12 Pd7–d5~\"so\" Pe4-d5b'' Knightg8-f6 Bishopf1-b5",
    "radio": "The PAWN echo two TO echofour pawn delta\n seven to delta five pawn echo four "
    "captures delta five knight golf eight to foxtrot six bishop  foxtrot one to bravo five",
}


def placements(text, dialect=None, **options):
    return [game.position.fen.split()[0] for game in chesslang.run(text, dialect, **options)]


@pytest.mark.parametrize("name", WRITTEN)
def test_a_notation_is_written_read_and_detected(name):
    path, text = NOTATIONS / f"{name}.lark", WRITTEN[name]
    written = chesslang.convert(GAME, "pgn", to=path).rpartition('"]')[2]
    assert [word for word in written.split() if word != "*"] == text.split()
    assert chesslang.convert(text, path, to="pgn") == chesslang.convert(GAME, "pgn", to="pgn")
    assert placements(text, grammar_dirs=[NOTATIONS]) == [PLACEMENT]


@pytest.mark.parametrize("name", READ)
def test_lenient_forms_are_read(name):
    assert placements(READ[name], NOTATIONS / f"{name}.lark") == [PLACEMENT]


@pytest.mark.parametrize(
    ("text", "column", "suggestion"),
    [
        ("1. e4 by pawn f6 by knigt", 21, "f6 by knight"),
        ("1. ε4 ε5 2. Ιζ3 Ιγ9", 19, "Ιγ6"),
        ("1. 兵至戊四 兵至丁五 2. 马致己三", 18, "马至己三"),
        (
            "pawn echo two to echo four\npawn echo seven to echo fiv",
            25,
            "pawn echo seven to echo five",
        ),
        ("2\npon 0 0 K\npn 0 3 r\n", 1, "pon 0 3 r"),
    ],
)
def test_a_mistake_gets_a_suggestion_in_the_notation(text, column, suggestion):
    *_, error = found = chesslang.check(text, grammar_dirs=[NOTATIONS])
    assert {diagnostic.code for diagnostic in found[:-1]} <= {"guessed-dialect"}
    assert error.column == column
    assert suggestion in error.suggestions


def test_a_copy_of_commands_runs_scripts():
    script = "3\npon 0 0 K\nmueve 0 0 7 7\npieza 7 7\n"
    [game] = chesslang.run(script, grammar_dirs=[NOTATIONS])
    assert (game.dialect, game.position.fen.split()[0]) == ("ordenes", "8/8/8/8/8/8/8/7K")


def test_each_reading_of_a_letter_is_kept_however_many_spellings_came_before():
    opening = "1. e4 e5 2. nf3 nc6 3. nc3 bb4 4. d3 nf6 5. bd2 bxc3 6. "
    [error] = chesslang.check(opening + "bxc3", NOTATIONS / "lowercase.lark")
    assert error.code == "ambiguous-move"


HEAD = """%import .shared.squares (square, capital_piece)
%import common.WS
origin: square
target: square
promotion: capital_piece
"""
# A rule, and how it spells 1. Nf3.
ODDITIES = {
    "brackets": ('move: "(" origin " " target promotion? ")"', "(g1 f3)"),
    "braces": ('move: "{" origin "," target promotion? "}"', "{g1,f3}"),
    "like a tag": ('move: "[" origin " \\"" target promotion? "\\"]"', '[g1 "f3"]'),
    "like a glyph": ('move: "$" origin ";" target promotion? ("?" -> check)?', "$g1;f3"),
    "a terminal for spaces": ("move: capital_piece WS origin target (WS promotion)?", "N g1f3"),
    "spaces at the edges": ('move: " go " origin target " " ("=" promotion)?', "go g1f3"),
    "a space after nothing": ('move: ("Kt" -> knight)? WS origin target promotion?', "Kt g1f3"),
    "ignored signs": ('%ignore "_"\nmove: origin target promotion?', "g1f3"),
    "empty repeats": ('move: origin ("-"?)* target promotion? e+\ne:', "g1-f3"),
    "a renamed import": (
        "%import .shared.squares.small_piece -> man\nmove: origin target (promoted)?\n"
        "promoted: man -> promotion",
        "g1f3",
    ),
    "unused recursion": ("game: move game?\nmove: origin target promotion?", "g1f3"),
    "names that mean something outside a move": (
        "move: item\nitem: layout symbol\nlayout: origin\nsymbol: target result?\n"
        "result: promotion",
        "g1f3",
    ),
}


@pytest.mark.parametrize("name", ODDITIES)
def test_an_odd_grammar_works(tmp_path, name):
    rules, sample = ODDITIES[name]
    path = tmp_path / "odd.lark"
    path.write_text(f"// Odd.\n{HEAD}{rules}", encoding="utf-8-sig", newline="\r\n")
    assert round_trip_failures(Registry().dialect(str(path)), random_games(0, 0)) == []
    [odd] = [info for info in chesslang.dialects(grammar_dirs=[tmp_path]) if info.name == "odd"]
    assert (odd.description, odd.sample) == ("Odd.", sample)
    text = chesslang.convert(GAME, "pgn", to=path)
    assert placements(text, grammar_dirs=[tmp_path]) == [PLACEMENT]


def test_a_spelling_with_countless_parses_is_read(tmp_path):
    path = tmp_path / "sleepy.lark"
    path.write_text(HEAD + 'move: origin target ("z" | "zz" | snore)*\nsnore: "zzz"')
    moves = ["e2e4", "e7e5", "g1f3", "b8c6", "f1b5", "a7a6"]
    [game] = chesslang.run(" ".join(move + "z" * 40 for move in moves), path)
    assert [move.uci for move in game.moves] == moves

"""Codes, spans, causes and suggestions, stated apart from the snapshots that a flag can rewrite.

In each input, «» enclose the span of an expected diagnostic.
"""

import re

import pytest

import chesslang

KINGS = "4k3/8/8/8/8/8/8/4K3"
ITALIAN = "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4."
BOOK = "1. P-K4 P-K4 2. Kt-KB3 Kt-QB3 3."
PROMOTING = '[FEN "8/4P3/8/8/8/k7/8/7K w - - 0 1"] 1.'
PROMOTIONS = "e8=Q, e8=R, e8=B, e8=N"


@pytest.mark.parametrize(("text", "is_advised"), [("1\nNf3", True), ("2\nPe2-e4\nNf6", False)])
def test_another_dialect_is_advised_only_if_it_reads_the_game(text, is_advised):
    [error] = chesslang.check(text, "record")
    assert ("--dialect pgn" in error.help) == is_advised


def from_fen(fen, move):
    return f'[FEN "{fen} 0 1"] 1. «{move}»'


# Dialect, input, code, words that must be said, suggestions.
SYNTAX = [
    ("record", "Pe2-e«9»", "bad-move", "expected a rank, 1 to 8", "Pe2-e4"),
    ("record", "«X»e2-e4", "bad-move", "expected a piece", "Pe2-e4"),
    ("record", "Pe2«e»4", "bad-move", "expected `-`", "Pe2-e4"),
    ("record", "Pe2-«»", "bad-move", "expected a file, a to h", ""),
    ("record", "«e»4", "bad-move", "it would be a move in pgn\n", "Pe2-e4"),
    ("record", "P«е»2-e4", "bad-move", "U+0435, cyrillic", "Pe2-e4"),
    ("record", "«-»1", "bad-move", "a count is a whole number", ""),
    ("commands", "«plcae» 0 1 K", "bad-command", "`place`, `remove`", "place 0 1 K"),
    ("commands", "place 0 «8» K", "bad-command", "a column, 0 to 7", ""),
    ("commands", "place «10» 0 K", "bad-command", "a row, 0 to 7", ""),
    ("commands", "place «-1» 0 K", "bad-command", "a row, 0 to 7", ""),
    ("commands", "place 0«,»1 K", "bad-command", "a space, then a column", "place 0 1 K"),
    ("commands", "move 1 2 3«»", "bad-command", "expected a column", ""),
    ("commands", "display «now»", "bad-command", "the end of the command", ""),
    ("fen", "«4k4»/8/8/8/8/8/8/4K3", "bad-position", "rank 8 has 9 squares", ""),
    ("fen", "4k3/«88»/8/8/8/8/4K3", "bad-position", "7 ranks", ""),
    ("fen", "«4k3/8/8/8/8/8/4K3»", "bad-position", "7 ranks", ""),
    ("fen", "4«x»3/8/8/8/8/8/8/4K3", "bad-position", "a number of empty squares", ""),
    ("fen", KINGS + " «z» - -", "bad-position", "the side to move, w or b", ""),
    ("fen", KINGS + " «white» - - 0 1", "bad-position", "write `w`", ""),
    ("fen", KINGS + " w - e«9»", "bad-position", "the rank of the en passant square", ""),
    ("fen", KINGS + " w - - 0 «x»", "bad-position", "the move number", ""),
    ("fen", KINGS + " w - - 0 1«,won»", "bad-position", "`,won` follows the position", ""),
    ("fen", KINGS + " w - - «| 12»", "bad-position", "if this is a label", ""),
    ("fen", KINGS + " w - - 0 1 «Kd2 Kd7»", "bad-position", "--dialect pgn", ""),
    ("epd", KINGS + ' w - - bm Kd2 Kd1 «id» "a"', "bad-operation", "a `;` is missing", ""),
    ("epd", KINGS + ' w - - id "a" «bm» Kd2', "bad-operation", "a `;` is missing", ""),
    ("epd", KINGS + ' w - - bm Kd2 «c1» "a"', "bad-operation", "a `;` is missing", ""),
    ("record", "Pe2-e4\npf7-f6\nQd1-h5«+»", "bad-move", "record does not mark check", "Qd1-h5"),
    ("record", "Pe2-e4«!»", "bad-move", "record has no signs", "Pe2-e4"),
    ("record", "«1.»Pe2-e4", "bad-move", "record has no move numbers", "Pe2-e4"),
    ("commands", "place «K» 0 0", "bad-command", "the form is `place row column symbol`", ""),
    ("commands", "«jump» 0 0", "bad-command", "`piece row column` and `display`", ""),
    ("pgn", "1. e4 «[best]» e5", "bad-tag", "make it a comment", ""),
    ("pgn", "1. e4 «/»/ good move", "bad-move", "make it a comment", ""),
    ("pgn", "«1:» e4", "bad-move", "write `1.`", ""),
    ("fen", f'«"»{KINGS}"', "bad-position", "remove the quotes", ""),
    ("pgn", "1. e4 («a good move») e5", "bad-move", "a comment: `{a good move}`", ""),
    ("pgn", "1.d4«d»52.c4e63.Nc3", "bad-move", "spaces are missing", "d4 d5 2. c4 e6 3. Nc3"),
    ("fen", KINGS + " w - - 0 1 «extra»", "bad-position", "the end of the line", ""),
    ("uci", "position startpos «e2e4»", "bad-position", "expected `moves`", ""),
    ("uci", "e2«-»e4", "bad-move", "a file, a to h", "e2e4"),
    ("uci", "e2e4«e»7e5", "bad-move", "a space is missing", "e2e4 e7e5"),
    ("uci", "e2e4«z»", "bad-move", "a piece to promote to (q, r, b or n)", "e2e4"),
    ("epd", KINGS + " w - - bm Kd«9»;", "bad-move", "a rank", "Kd1, Kd2"),
    ("epd", KINGS + ' w - - id "open;«»', "bad-operation", "a quote", ""),
    ("pgn", "1. «n»f3", "bad-move", "a piece (K, Q, R, B or N)", "Nf3"),
    ("pgn", "1. «S»f3", "bad-move", "german", "Nf3"),
    ("pgn", "1. «Z»f3", "bad-move", "a piece", "Nf3"),
    ("pgn", "1. «P»e4", "bad-move", "a piece", "e4"),
    ("pgn", "1. «P»-K4", "bad-move", "--dialect descriptive", "e4"),
    ("pgn", "1. N«» f3", "bad-move", "write `Nf3`, with no space", ""),
    ("pgn", "1. e4 e5 2. «bb5»", "bad-move", "stays on its file", "Bb5"),
    ("pgn", ITALIAN + " «O»O", "bad-move", "castling (O-O or O-O-O)", "O-O"),
    ("pgn", PROMOTING + " e8=«D»", "bad-move", "promote to, Q, R, B or N", "e8=Q"),
    ("pgn", "1. e4 «o»ops", "bad-move", "make it a comment: `{…}`", ""),
    ("pgn", "1. e4 «}»", "bad-move", "no open comment", ""),
    ("pgn", "1. e4 «1-O»", "bad-move", "nor a result", "1-0"),
    ("pgn", "1. e4 e5 «7» Nf3", "bad-move", "move 2 is due", ""),
    ("pgn", "[White «M»orphy]", "bad-tag", "a quote", ""),
    ("german", "1. «N»f3", "bad-move", "K, D, T, L or S", "Sf3"),
    ("figurine", "1. «Z»f3", "bad-move", "♔, ♕, ♖, ♗ or ♘", "♘f3"),
    ("iccf", "1. 52«9»4", "bad-move", "a file, 1 to 8", "5254"),
    ("descriptive", BOOK + " Kt-«P»", "bad-move", "a file", "NxP"),
    ("descriptive", BOOK + " B-B4 B-B4 4. Castles P-Q3 5. KR-K«I»", "bad-move", "a rank", "R-K1"),
    # Several moves are one edit away, but only this one by a look-alike.
    ("descriptive", BOOK + " B-K2 P-Q3 4. B-B«l»", "bad-move", "a rank", "B-B1"),
]

RULES = [
    ("record", "«Ne2-e4»", "wrong-piece", "e2 is a pawn, not a knight", "Pe2-e4"),
    ("record", "«Pe3-e4»", "missing-piece", "e3 is empty", "Pe2-e4"),
    ("record", "Pe2-e4\n«Pe7-e5»", "wrong-turn", "Black's turn", "pe7-e5"),
    ("record", "«Pe2-e2»", "unreachable-square", "already there", "Pe2-e3"),
    ("record", "Pe2-e4\npa7-a6\n«Pe4-e3»", "unreachable-square", "backwards", "Pe4-e5"),
    ("record", "«Ng1-f3Q»", "misplaced-promotion", "only a pawn", "Ng1-f3"),
    ("uci", "e2e4 «d2d4»", "wrong-turn", "the pawn on d2 is White's", ""),
    ("uci", "g1f3 g8f6 «e2e5»", "unreachable-square", "the pawn on e2", "e2e3, e2e4"),
    ("uci", "«e2e4q»", "misplaced-promotion", "last rank", "e2e4"),
    (
        "fen",
        "8/4P3/8/8/8/k7/8/7K\n«e7e8p»",
        "invalid-promotion",
        "to a pawn",
        "e7e8q, e7e8r, e7e8b, e7e8n",
    ),
    ("pgn", PROMOTING + " «e8»", "missing-promotion", "e7", PROMOTIONS),
    ("pgn", PROMOTING + " «e8=K»", "invalid-promotion", "to a king", PROMOTIONS),
    ("pgn", "1. e4 «d4»", "unreachable-square", "White could play this", "d5"),
    ("pgn", "1. e4 d5 2. «d5»", "unreachable-square", "d2", "exd5"),
    ("pgn", "1. e4 e5 2. «bc4»", "unreachable-square", "the pawn on b2", "Bc4"),
    ("pgn", "1. «e4e5»", "missing-piece", "e4 is empty", "e4 e5"),
    ("pgn", ITALIAN + " «Kg1»", "unreachable-square", "one square", "O-O"),
    ("pgn", "1. «Bc4»", "blocked-path", "the pawn on e2 is in the way", "c4"),
    ("pgn", "1. «Nd2»", "occupied-square", "the pawn on d2", ""),
    ("pgn", "1. e4 e5 2. «exd5»", "nothing-to-capture", "d5", ""),
    ("pgn", "1. d4 e6 2. Nd2 Bb4 3. «Ne4»", "pinned-piece", "the bishop on b4", "e4"),
    ("pgn", "1. e4 d5 2. Bb5+ «Nf6»", "ignored-check", "the bishop on b5", "Nc6"),
    (
        "pgn",
        "1. Nf3 a6 2. d4 a5 3. «Nd2»",
        "ambiguous-move",
        "b1 and the knight on f3",
        "Nbd2, Nfd2",
    ),
    ("pgn", "1. f3 e5 2. g4 Qh4# 3. «a3»", "game-over", "mated by the queen on h4", ""),
    ("pgn", from_fen("7K/5q2/8/8/8/8/8/k7 w - -", "Kh7"), "game-over", "stalemate", ""),
    (
        "pgn",
        from_fen("k7/8/8/8/8/8/8/r3K3 w - -", "Kf1"),
        "king-into-check",
        "a1 would still",
        "Kf2",
    ),
    ("pgn", from_fen("k3r3/8/8/8/8/8/4n3/4K3 w - -", "Kxe2"), "king-into-check", "e8 defends", ""),
    ("pgn", "1. e4 a6 2. e5 d5 3. a3 a5 4. «exd6»", "illegal-en-passant", "too late", ""),
    ("pgn", "1. e4 d6 2. e5 d5 3. «exd6»", "illegal-en-passant", "did not arrive by", ""),
    ("pgn", "1. e4 a6 2. e5 d5 3. «exd5»", "unreachable-square", "sideways", "exd6"),
    ("pgn", from_fen("k7/8/8/K2pP2r/8/8/8/8 w - d6", "exd6"), "pinned-piece", "en passant", ""),
    ("pgn", "1. Nf3 a6 2. «O-O»", "castling-blocked", "the bishop on f1", ""),
    (
        "pgn",
        ITALIAN + " Ke2 a6 5. Ke1 a5 6. «O-O»",
        "castling-right-lost",
        "king moved at move 4",
        "",
    ),
    (
        "pgn",
        ITALIAN + " Rg1 a6 5. Rh1 a5 6. «O-O»",
        "castling-right-lost",
        "rook from h1 moved",
        "",
    ),
    ("pgn", "1. g3 b6 2. a3 Bb7 3. a4 Bxh1 4. «O-O»", "castling-right-lost", "was captured", ""),
    ("pgn", from_fen(KINGS + " w - -", "O-O"), "castling-right-lost", "no white rook on h1", ""),
    (
        "pgn",
        from_fen("k7/8/8/8/8/8/8/4K2R w - -", "O-O"),
        "castling-right-lost",
        "does not give",
        "",
    ),
    (
        "pgn",
        from_fen("k3r3/8/8/8/8/8/8/4K2R w K -", "O-O"),
        "castling-in-check",
        "out of check",
        "",
    ),
    ("pgn", from_fen("k4r2/8/8/8/8/8/8/4K2R w K -", "O-O"), "castling-in-check", "cross f1", ""),
    ("pgn", from_fen("k5r1/8/8/8/8/8/8/4K2R w K -", "O-O"), "castling-in-check", "land on g1", ""),
    ("french", "1. a4 a5 2. «Ra3»", "unreachable-square", "legal move in pgn", "Ta3, Ca3"),
    ("smith", "1. «e2e4c»", "wrong-piece", "castling", "e2e4"),
    ("descriptive", "1. «P-K5»", "unreachable-square", "the pawn on e2", "P-K4, P-K3"),
    ("descriptive", "1. P-K4 P-Q4 2. «P-Q5»", "wrong-capture", "the pawn on d5", "PxP"),
    ("descriptive", "1. «QKt-KB3»", "wrong-piece", "not the queen's", "N-KB3"),
    ("descriptive", "1. «P-B4»", "ambiguous-move", "c2 to c4", "P-QB4, P-KB4"),
    ("fen", KINGS + " w - «d6» 0 1", "impossible-position", "no black pawn on d5", ""),
    ("fen", "«8/8/8/8/8/8/8/Kk6» w - -", "impossible-position", "next to each other", ""),
    ("fen", "4k3/8/8/8/8/8/8/4K2R w K«Q» - 0 1", "mended-position", "rook on a1", ""),
    ("pgn", "1. «Nxf3+»", "false-mark", "captures nothing and does not give check", "Nf3"),
]


def place(text):
    return text.count("\n") + 1, len(text.rpartition("\n")[2]) + 1


def checked(dialect, marked):
    """The diagnostics of a text, which must be at the marked spans and nowhere else."""
    text = re.sub("[«»]", "", marked)
    ends = [place(re.sub("[«»]", "", marked[: at.start()])) for at in re.finditer("[«»]", marked)]
    found = chesslang.check(text, dialect)
    assert [
        end for one in found for end in [(one.line, one.column), (one.end_line, one.end_column)]
    ] == ends
    return found


@pytest.mark.parametrize(("dialect", "marked", "code", "words", "suggestions"), SYNTAX + RULES)
def test_one_mistake(dialect, marked, code, words, suggestions):
    [found] = checked(dialect, marked)
    assert found.code == code
    assert words in "\n".join([found.message, *found.notes, found.help or ""])
    assert ", ".join(found.suggestions) == suggestions


@pytest.mark.parametrize(
    ("dialect", "marked"),
    [
        ("pgn", "1. e4 e5 2. «Ke3» Qa1 3. Nf«9» Kxe1 *\n1. «d5» *"),
        ("pgn", '1. e4 «{»open e5 *\n[Event "Next"]\n1. «Ke2» *'),
        ("pgn", "1. e4 (1. «d5» d4) 1... Ke3 *"),
        ("record", "3\nPe2-e«9»\nPe4-e5\n«X»g1-f3\n1\n«Pe2-e5»"),
        ("record", "«3»\nPe2-e4\n1\nPe2-e4\n«pe7-e5»\nNg1-f3"),
        ("commands", "place «9» 0 K\nmove 0 0 1 1\n«show»"),
    ],
)
def test_each_cause_is_reported_once_and_nothing_cascades(dialect, marked):
    assert {found.severity for found in checked(dialect, marked)} == {"error"}


def test_a_language_that_the_game_has_ruled_out_is_not_hinted_at():
    [open_question] = checked("pgn", "1. «Ra3»")
    [settled] = checked("pgn", "1. Nf3 Nf6 2. «Ra3»")
    assert "finnish" in " ".join(open_question.notes)
    assert "finnish" not in " ".join(settled.notes)


def test_a_users_grammar_gets_the_same_errors(tmp_path):
    grammar = tmp_path / "called.lark"
    grammar.write_text(
        "%import .shared.squares.square\n"
        'move: piece " goes " target\n'
        'piece: "horse" -> knight | "foot" -> pawn\n'
        "target: square\n"
    )
    [misspelt] = checked(grammar, "1. «hrose» goes f3")
    [off_board] = checked(grammar, "1. foot goes e«9»")
    [illegal] = checked(grammar, "1. «horse goes d2»")
    assert misspelt.notes[0] == "expected a piece, horse or foot"
    assert misspelt.suggestions == ("horse goes f3",)
    assert off_board.notes[0] == "expected a rank, 1 to 8"
    assert illegal.code == "occupied-square"

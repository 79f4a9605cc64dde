"""A reader that is asked for less gives the same games, and every command the same output."""

from math import inf
from pathlib import Path
from random import Random

import pytest

from chesslang.parser.tokens import LEX_BOUNDARIES, LEX_EVERYTHING
from chesslang.registry.dialect import Dialect, built_in_dialect

CORPUS = Path(__file__).resolve().parents[3] / "corpus"

MOVES = {
    "pgn": ["e4", "e5", "Nf3", "exd6", "O-O", "Qh5+", "e8=Q#", "--"],
    "russian": ["e4", "Крe2", "e5", "0-0"],
    "descriptive": ["P-K4", "Kt-KB3", "P x P", "Castles", "B-Kt5 ch"],
    "iccf": ["5254", "5755"],
    "uci": ["e2e4", "g1f3", "e7e8q"],
    "record": ["Pe2-e4", "Ng1-f3"],
}
ROUTINE = [
    "2.",
    "3...",
    "10.",
    "27",
    "{c}",
    "{[%clk\n0:01:02]}",
    "$1",
    "!",
    "{" + "long " * 20 + "}",
]
OTHERS = ["1.", "01.", "1", "1-0", "*", "+-", "(", ")", "{", "}", "{é}", "e.p.", "; x", "%x", ","]
OTHERS += ['[Event "a"]', '[White "b"]', '[Result "+-"]', "[Bad", "junk", "position startpos"]
OTHERS += ["\n\n2024 {a} e4 is a fine old move\n1.", '\n{a} e4 is a fine old move\n[Event "c"]']


def scrambled(rng, dialect):
    words = rng.choices(
        [MOVES[dialect], ROUTINE, OTHERS], [12, 6, rng.choice([1, 4])], k=rng.randrange(120)
    )
    gaps = [" "] * 8 + ["\n", "\n", "\r\n", "\n\n", "\n ", ""]
    return "".join(rng.choice(group) + rng.choice(gaps) for group in words)


def new_reader(name):
    """A reader that no other test shares, since its lexer is about to be changed."""
    shared = built_in_dialect(name)
    return Dialect(shared.grammar, shared.catalog, shared.path).reader


def games(reader, chunks, detail):
    batches = reader.read_games(chunks, keep_source=True, detail=detail)
    raw_games = [game for batch in batches for game in batch]
    found = [(game.source(), game.number, game.tags(), game.has_result) for game in raw_games]
    return found, sum(game.last - game.first for game in raw_games)


@pytest.mark.parametrize("dialect", MOVES)
def test_skipping_moves_finds_the_same_games(dialect):
    reader, rng, spared = new_reader(dialect), Random(1), 0
    reader.lexer.characters_before_dfa = -1
    for _ in range(150 if dialect == "pgn" else 25):
        text, size = scrambled(rng, dialect), rng.choice([150, 5_000])
        chunks = [text[start : start + size] for start in range(0, len(text), size)]
        (quick, listed), (full, tokens) = (
            games(reader, chunks, d) for d in (LEX_BOUNDARIES, LEX_EVERYTHING)
        )
        assert quick == full, text
        spared += tokens - listed
    assert spared > 0


def test_a_stray_first_number_does_not_hide_the_next_game():
    raw_games = built_in_dialect("pgn").reader.read_text("2. Nf3 2. Nc6 a3 1. a6\n1. e4 *")
    assert [game.number for game in raw_games] == [1, 2]


def test_most_of_a_game_is_skipped():
    reader = new_reader("pgn")
    reader.lexer.characters_before_dfa = -1
    text = "".join(f"{number}. Nf3 {{[%clk 0:01:02]}} Nf6\n" for number in range(1, 100)) + "*"
    assert games(reader, [text], LEX_BOUNDARIES)[1] < games(reader, [text], LEX_EVERYTHING)[1] / 8


ODD_TAGS = (
    '[White "a"]\n[White  "b" ]\n[Date "May"]\n[Black "c\\\\d"]\n\n1. e4 { a } {b} e6 2. Kf9 *\n\n'
)


@pytest.mark.parametrize(
    "arguments",
    [
        "run",
        "run --show json",
        "check --strict",
        "convert --to pgn --partial",
        "table --partial",
        "table --per move --partial --tags White",
        "select --where Date>=2024",
        "select --unique",
    ],
)
def test_commands_print_the_same_when_the_input_is_long_enough_for_the_dfa(
    command, monkeypatch, arguments
):
    texts = [(CORPUS / "pgn" / f"{name}.pgn").read_text("utf-8") for name in ("club", "tour")]
    text, printed = "\n".join([*texts, ODD_TAGS]) * 2, []
    for characters in (inf, -1):
        lexer = built_in_dialect("pgn").reader.lexer
        monkeypatch.setattr(lexer, "characters_before_dfa", characters)
        printed.append(command(*arguments.split(), "--dialect", "pgn", stdin=text))
    assert printed[0] == printed[1]
    assert printed[0][1]

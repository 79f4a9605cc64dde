"""Properties of every built-in grammar, and of users' grammars, which must keep working."""

from collections import Counter
from pathlib import Path
from random import Random

import chess
import pytest

from chesslang.grammar.catalog import BUILT_IN
from chesslang.grammar.expression import Choice, Literal, Pattern, Repeat, children
from chesslang.grammar.samples import sample_text
from chesslang.grammar_test.random_games import random_games
from chesslang.grammar_test.round_trip import round_trip_failures
from chesslang.registry.lookup import Registry
from chesslang.rules.board import destination_of, origin_of, promotion_of
from chesslang.rules.pieces import SQUARE_NAMES

BUILT_INS = sorted(BUILT_IN.glob("*.lark"))
USERS = sorted((Path(__file__).parent / "notations").glob("*.lark"))
REGISTRY = Registry()
every_grammar = pytest.mark.parametrize("path", BUILT_INS + USERS, ids=lambda path: path.stem)


def oracle_move(move):
    origin, target = (SQUARE_NAMES[square] for square in (origin_of(move), destination_of(move)))
    return chess.Move.from_uci(origin + target + " pnbrq"[promotion_of(move)].strip())


@pytest.mark.parametrize("seed", [0, 1])
def test_random_games_are_legal_and_hold_the_rare_moves(seed):
    seen = Counter()
    for game in random_games(1, seed):
        board = chess.Board()
        for move, kind in game:
            move = oracle_move(move)
            assert board.is_legal(move)
            san = board.san(move).replace("x", "").rstrip("+#")
            origin = san[1:-2] if san[0] in "NBRQ" else ""
            assert ("file" in kind, "rank" in kind) == (
                any(map(str.isalpha, origin)),
                any(map(str.isdigit, origin)),
            )
            assert ("en passant" in kind) == board.is_en_passant(move)
            assert ("short" in kind, "long" in kind) == (san == "O-O", san == "O-O-O")
            assert ("promotion" in kind) == bool(move.promotion)
            seen[board.turn, kind] += 1
            board.push(move)
    rare = ("castling", "passant", "promotion", "origin")
    assert sum(any(word in kind for word in rare) for _, kind in seen) == 2 * (2 + 1 + 4 + 3)


@every_grammar
def test_random_games_survive_writing_and_reading(path):
    assert round_trip_failures(REGISTRY.dialect(str(path)), random_games(0, 0)) == []


def sentence(part, rng):
    match part:
        case Literal() | Pattern():
            return sample_text(part)
        case Choice(options):
            return sentence(rng.choice(options), rng)
        case Repeat(body, least, most):
            return "".join(
                sentence(body, rng) for _ in range(rng.randint(least, most or least + 2))
            )
    return "".join(sentence(child, rng) for child in children(part))


@every_grammar
def test_every_sentence_of_a_grammar_is_read_the_same_early_and_late(path):
    dialect, rng = REGISTRY.dialect(str(path)), Random(1)
    rule, lexicon = dialect.grammar.statement, dialect.grammar.statement_regexes
    made = [sentence(rule, rng) for _ in range(12)]
    spellings = [text for text in made if dialect.grammar.statement_pattern.fullmatch(text)]
    assert spellings
    # The first few spellings get tables of their own.
    seasoned = dialect.lowering.parser(rule.body, lexicon)
    for _ in range(10):
        seasoned.parse_all("")
    for spelling in spellings:
        readings = dialect.lowering.parser(rule.body, lexicon).parse_all(spelling)
        assert readings and set(readings) == set(seasoned.parse_all(spelling)), spelling

"""Properties of every built-in grammar, and of users' grammars, which must keep working."""

from collections import Counter
from pathlib import Path

import chess
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.lark import from_lark
from lark import Lark

import chesslang
from chesslang import ir
from chesslang.engine.notation import Library
from chesslang.engine.random_games import random_games
from chesslang.engine.round_trip import shortfalls
from chesslang.grammar.catalog import BUILT_IN, Catalog
from chesslang.machine.position import landing_of, origin_of, promotion_of
from chesslang.reading.parser import Parser, _Bnf

BUILT_INS = sorted(BUILT_IN.glob("*.lark"))
USERS = sorted((Path(__file__).parent / "notations").glob("*.lark"))
LIBRARY = Library(Catalog())
every_grammar = pytest.mark.parametrize("path", BUILT_INS + USERS, ids=lambda path: path.stem)


def oracle_move(move):
    origin, target = (ir.SQUARE_NAMES[square] for square in (origin_of(move), landing_of(move)))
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
    assert shortfalls(LIBRARY.notation(str(path)), random_games(0, 0)) == []


@every_grammar
def test_sentences_of_a_grammar_cause_no_crash(path):
    notation = LIBRARY.notation(str(path))
    rule, lexicon = notation.dialect.statement, notation.dialect.lexicon
    sentences = from_lark(Lark(_Bnf(rule, notation.dialect.layout_lexicon)))
    seasoned = Parser(rule, lexicon)
    for _ in range(10):
        seasoned.readings("")

    @settings(
        max_examples=6,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(st.lists(sentences, min_size=1, max_size=3))
    def check(spellings):
        # The first few spellings are parsed in another way than the rest.
        for spelling in spellings:
            assert Parser(rule, lexicon).readings(spelling) == seasoned.readings(spelling)
        text = "\n".join(spellings)
        for diagnostic in chesslang.check(text, path, max_errors=1):
            assert diagnostic.message and diagnostic.line <= text.count("\n") + text.count("\r") + 1

    check()

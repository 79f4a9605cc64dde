"""The tables may decline to answer, but never answer differently from `re`."""

import re
from functools import cache
from math import inf
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chesslang import ir
from chesslang.parser.dfa.lazy_dfa import LazyDfa
from chesslang.parser.dfa.nfa import VALUE_END, VALUE_START
from chesslang.parser.lexer import Lexer
from chesslang.parser.token_rules import TokenRules
from chesslang.registry.dialect import built_in_dialect

ATOMS = ["a", "b", "é", "♘", r"\?", "[ab]", "[^a]", ".", r"\s", "(?i:A)"]
ASSERTIONS = [r"\Z", r"\b", "$", "(?<!a)", "(?!)"]
REPEATS = ["*", "+", "?", "*?", "+?", "??", "*+", "++", "?+", "{2}", "{1,3}", "{1,2}+", "{0,20}+"]

regexes = st.recursive(
    st.sampled_from(ATOMS * 3 + ASSERTIONS),
    lambda inner: st.one_of(
        st.builds("{}{}".format, inner, inner),
        st.builds("(?:{}|{})".format, inner, inner),
        st.builds("(?:{}){}".format, inner, st.sampled_from(REPEATS)),
        st.builds("(?{}{})".format, st.sampled_from("=!>"), inner),
    ),
    max_leaves=8,
)


@settings(max_examples=150)
@given(regexes, st.lists(st.text("aab é♘?\n", max_size=7), min_size=10, max_size=10))
def test_any_regex_agrees_with_re(regex, texts):
    automaton, compiled = LazyDfa([regex]), re.compile(regex)
    for text in texts:
        for start in range(len(text)):
            automaton.set_text(text)
            end = automaton.match_end(start, len(text))
            if automaton.outcome >= 0:
                found = compiled.match(text, start)
                assert found and found.end() == end, (text, start)


@pytest.mark.parametrize(
    "item", ["Nbxd7+", "O-O-O", "12...", "{ [%clk 0:05:00] }", '[White "Réti"]', "1/2-1/2", "♘f3"]
)
def test_ordinary_items_are_decided_by_the_table(item):
    automaton = LazyDfa(built_in_dialect("pgn").reader.token_rules.dfa_regexes())
    text = item + " e4"
    automaton.set_text(text)
    assert automaton.match_end(0, len(text)) == len(item)
    assert automaton.outcome > 0


PIECES = [
    *["e4", "Nf3", "exd6", "e.p.", "O-O", "-O", "=Q", "+", "#", "!", "1", ".", "1-0", "1/2", "$"],
    *[
        "{",
        "}",
        "(",
        ")",
        "[",
        "]",
        "Event",
        '"',
        "\\",
        ";",
        "%",
        "♘",
        "♗",
        "?",
        "Кр",
        "P-K4",
        "Kt",
        "ch",
    ],
    *["Pe2-e4", "e2e4", "5254", "position", "startpos", "8/8", "w - -", "bm", "place 1 2 K"],
    *[" ", "\n"] * 12,
]


PIECES += ['[Event "a b"]', '[FEN "8/8"]', "{ a {b}", "{" + "long " * 9, "\n[", "Nf9", "N f3"]


@cache
def scanners(dialect):
    """One that uses only its regex, and one that uses its tables from the start."""
    pair = [Lexer(TokenRules(built_in_dialect(dialect).lowering)) for _ in range(2)]
    pair[0].characters_before_dfa, pair[1].characters_before_dfa = inf, -1
    return pair


def gist(one):
    if isinstance(one, ir.Tag):
        return one.name, one.value, one.start, one.end, type(one.meaning), one.warning
    if isinstance(one, ir.Comment):
        return one.text, one.rule, one.warning
    return one if one.kind in (ir.MOVE, ir.COMMAND) else one.kind


def assert_cut_the_same(dialect, text):
    by_regex, by_table = (one.tokenize(text, 0, len(text), len(text)) for one in scanners(dialect))
    assert (by_table.starts, by_table.ends) == (by_regex.starts, by_regex.ends), text
    assert list(map(gist, by_table.instructions)) == list(map(gist, by_regex.instructions)), text
    return by_table


@pytest.mark.parametrize(
    "dialect", ["pgn", "russian", "descriptive", "iccf", "record", "uci", "epd", "commands"]
)
def test_tables_and_error_recovery_together_cut_as_the_regex_does(dialect):
    rng, kinds = Random(1), set()
    for _ in range(60):
        text = "".join(rng.choices(PIECES, k=30))
        kinds |= {one.kind for one in assert_cut_the_same(dialect, text).instructions}
    assert ir.ERROR in kinds and len(kinds) > 1


def test_a_token_is_not_taken_for_a_recent_one_like_it():
    words = [
        "Nf3",
        "♘f3",
        "♗f3",
        "Ng1xf3++",
        "Ng1xf3+",
        "Ng1-f3++",
        "1.",
        "1...",
        "11.",
        "$1",
        "$11",
    ]
    batch = assert_cut_the_same("pgn", " ".join(words * 2))
    assert [batch.token_text(index) for index in range(len(batch.starts))] == words * 2


@settings(max_examples=100)
@given(regexes, regexes, regexes, st.lists(st.text("aab é?\n", max_size=7), min_size=8, max_size=8))
def test_captures_agree_with_re(before, inside, after, texts):
    regex = f"(?:{before})?(?P<value_0>(?:{inside})?.?)(?:{after})?"
    dfa, compiled = LazyDfa([regex]), re.compile(regex)
    for text in texts:
        dfa.set_text(text)
        dfa.match_end(0, len(text))
        if dfa.outcome == 0 and dfa.flags == VALUE_START | VALUE_END:
            assert (dfa.value_start, dfa.value_end) == compiled.match(text).span("value_0"), text

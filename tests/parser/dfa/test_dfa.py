"""The DFA may decline to answer, but it never answers differently from `re`."""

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
from chesslang.parser.tokens import LEX_EVERYTHING, LEX_MOVES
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
    dfa, compiled = LazyDfa([regex]), re.compile(regex)
    for text in texts:
        for start in range(len(text)):
            dfa.set_text(text)
            end = dfa.match_end(start, len(text))
            if dfa.outcome >= 0:
                found = compiled.match(text, start)
                assert found and found.end() == end, (text, start)


@pytest.mark.parametrize(
    "token", ["Nbxd7+", "O-O-O", "12...", "{ [%clk 0:05:00] }", '[White "Réti"]', "1/2-1/2", "♘f3"]
)
def test_ordinary_tokens_are_decided_by_the_dfa(token):
    dfa = LazyDfa(built_in_dialect("pgn").reader.token_rules.dfa_regexes())
    text = token + " e4"
    dfa.set_text(text)
    assert dfa.match_end(0, len(text)) == len(token)
    assert dfa.outcome > 0


FRAGMENTS = [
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


FRAGMENTS += ['[Event "a b"]', '[FEN "8/8"]', "{ a {b}", "{" + "long " * 9, "\n[", "Nf9", "N f3"]


@cache
def lexers(dialect):
    """A lexer that uses only its regex, and one that uses its DFA from the start."""
    pair = [Lexer(TokenRules(built_in_dialect(dialect).lowering)) for _ in range(2)]
    pair[0].characters_before_dfa, pair[1].characters_before_dfa = inf, -1
    return pair


def gist(token):
    if isinstance(token, ir.Tag):
        return token.name, token.value, token.start, token.end, type(token.meaning), token.warning
    if isinstance(token, ir.Comment):
        return token.text, token.rule, token.warning
    return token if token.kind in (ir.MOVE, ir.COMMAND) else token.kind


def assert_same_tokens(dialect, text):
    by_regex, by_dfa = (lexer.tokenize(text, 0, len(text), len(text)) for lexer in lexers(dialect))
    assert (by_dfa.starts, by_dfa.ends) == (by_regex.starts, by_regex.ends), text
    assert list(map(gist, by_dfa.instructions)) == list(map(gist, by_regex.instructions)), text
    return by_dfa


@pytest.mark.parametrize(
    "dialect", ["pgn", "russian", "descriptive", "iccf", "record", "uci", "epd", "commands"]
)
def test_both_lexers_give_the_same_tokens_for_scrambled_text(dialect):
    rng, kinds = Random(1), set()
    for _ in range(60):
        text = "".join(rng.choices(FRAGMENTS, k=30))
        kinds |= {token.kind for token in assert_same_tokens(dialect, text).instructions}
    assert ir.ERROR in kinds and len(kinds) > 1


@pytest.mark.parametrize("word", ["exd6", "e8", "12", "12.", "1", "O-O", "0", "$1", "+", "(=)"])
def test_a_known_word_is_read_again_when_what_follows_could_belong_to_it(word):
    followers = ["Nf3", "e4", "e.p.", "ep", "(e.p.)", "(Q)", "Q", "...", ".", "- 0", "- O", "♘f3"]
    for gap in " \n":
        text = " ".join(f"{word}{gap}{follower}" for follower in followers * 2)
        assert_same_tokens("pgn", f"{word}{gap}Nf3 {text} {word}{gap}")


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
    buffer = assert_same_tokens("pgn", " ".join(words * 2))
    assert [buffer.token_text(index) for index in range(len(buffer.starts))] == words * 2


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


def test_the_value_of_a_tag_is_right_in_every_mode_whatever_its_spacing():
    forms = ['[White "{}"]', '[White  "{}"]', '[White\n"{}"]', '[Black "{}"]', '[White "{}" ]']
    values = [f"{letter} {number}" for letter in "aé?" for number in range(10)]
    rng = Random(1)
    text = "\n".join(rng.choice(forms).format(value) for value in values)
    assert_same_tokens("pgn", text)
    for mode in (LEX_MOVES, LEX_EVERYTHING):
        buffer = lexers("pgn")[1].tokenize(text, 0, len(text), 0, mode)
        assert [buffer.tag_value(index) for index in range(len(values))] == values
        is_placeholder = [tag.value == "" for tag in buffer.instructions]
        assert any(is_placeholder) == (mode == LEX_MOVES)

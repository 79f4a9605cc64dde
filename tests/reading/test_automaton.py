"""The tables may decline to answer, but never answer differently from `re`."""

import re
from itertools import takewhile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chesslang.engine.notation import built_in_notation
from chesslang.grammar.catalog import Catalog
from chesslang.ir import Batch
from chesslang.reading.automaton import UNDECIDED, Automaton, narrowed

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


@settings(max_examples=400)
@given(regexes, st.lists(st.text("aab é♘?\n", max_size=7), min_size=10, max_size=10))
def test_any_regex_agrees_with_re(regex, texts):
    automaton, compiled = Automaton(regex), re.compile(regex)
    for text in texts:
        for start in range(len(text)):
            end = automaton.match_end(text, narrowed(text), start, len(text))
            if end != UNDECIDED:
                found = compiled.match(text, start)
                assert found and found.end() == end, (text, start)


@pytest.mark.parametrize(
    "item", ["Nbxd7+", "O-O-O", "12...", "{ [%clk 0:05:00] }", '[White "Réti"]', "1/2-1/2", "♘f3"]
)
def test_ordinary_items_are_decided_by_the_table(item):
    automaton = Automaton(built_in_notation("pgn").reader.scanner.item_regex)
    text = item + " e4"
    assert automaton.match_end(text, narrowed(text), 0, len(text)) == len(item)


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


@pytest.mark.parametrize("dialect", Catalog.of().names())
@settings(max_examples=15)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), min_size=20))
def test_every_dialect_is_cut_the_same_by_table_and_regex(dialect, texts):
    scanner = built_in_notation(dialect).reader.scanner
    for text in map(str.lstrip, texts):
        expected = scanner.token.findall(text)
        batch = Batch(text, 0, [], [])
        is_whole = scanner.tables.cut(batch, 0, len(text)) == len(text)
        assert batch.spellings == list(takewhile(bool, expected)), text
        assert is_whole == all(expected)


@pytest.mark.parametrize(
    "lookalikes",
    [
        ["{a?}", "{a€}", "{a♘}"],
        *(["{a" + "x" * length + "}", "{b" + "x" * length + "}"] for length in range(17, 23)),
    ],
)
def test_a_spelling_is_not_taken_for_a_recent_one_like_it(lookalikes):
    text = " ".join(lookalikes * 2)
    batch = Batch(text, 0, [], [])
    built_in_notation("pgn").reader.scanner.tables.cut(batch, 0, len(text))
    assert batch.spellings == lookalikes * 2

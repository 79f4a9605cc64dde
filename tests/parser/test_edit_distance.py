"""The bit-parallel matcher agrees with the textbook edit distance to every text of a rule."""

import random
from itertools import product

import pytest

from chesslang.parser.edit_distance import edit_distance, prefix_distances
from chesslang.registry.dialect import built_in_dialect


def levenshtein(first, second):
    row = list(range(len(second) + 1))
    for i, left in enumerate(first, 1):
        above, row = row, [i]
        for j, right in enumerate(second, 1):
            row.append(min(above[j] + 1, row[-1] + 1, above[j - 1] + (left != right)))
    return row[-1]


def test_it_is_exact_for_a_rule_of_literals():
    grammar, generator = built_in_dialect("fen").grammar, random.Random(1)
    squares = [file + rank for file, rank in product("abcdefgh", "12345678")]
    for _ in range(200):
        text = "".join(generator.choices("ae19-z", k=generator.randrange(6)))
        expected = min(levenshtein(text, valid) for valid in [*squares, "-"])
        found = edit_distance(grammar.rule("en_passant_square"), grammar.layout_regexes, text, 3)
        assert found == min(expected, 4), text


@pytest.mark.parametrize(
    ("name", "text", "edits"),
    [
        ("commands", "PLACE  0 1 K", 0),
        ("commands", "plce 8 1 K", 2),
        ("commands", "place 01 K", 1),
        ("record", "P e2 - e4", 0),
        ("record", "P e2 e9", 2),
        ("pgn", "something", 4),
    ],
)
def test_spaces_and_letter_case_count_as_they_do_in_the_grammar(name, text, edits):
    grammar = built_in_dialect(name).grammar
    assert edit_distance(grammar.statement, grammar.statement_regexes, text, 3) == edits


def test_each_prefix_has_its_distance():
    grammar = built_in_dialect("iccf").grammar
    distances = prefix_distances(grammar.statement, grammar.statement_regexes, "5254x", 3)
    assert distances == [4, 3, 2, 1, 0, 1]

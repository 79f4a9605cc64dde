"""The two modules that use other libraries' private parts, and that no other module does."""

import re
from pathlib import Path

import pytest

from chesslang.grammar.expression import Pattern
from chesslang.grammar.lark_internals import END_OF_INPUT, decode_literal, lalr_table
from chesslang.grammar.re_internals import UNSUPPORTED, RegexParser, regex_width_range
from chesslang.grammar.samples import pattern_sample

SOURCE = Path(__file__).resolve().parents[2] / "chesslang"


@pytest.mark.parametrize(
    ("use", "module"),
    [
        (r"(?:from|import) lark\.(?!exceptions)|_call_userfunc", "lark_internals.py"),
        (r"\bre\._|sre_(?:parse|compile|constants)", "re_internals.py"),
    ],
)
def test_one_module_uses_the_private_parts(use, module):
    users = [path.name for path in SOURCE.rglob("*.py") if re.search(use, path.read_text("utf-8"))]
    assert users == [module]


def test_the_lalr_table_keeps_its_conflicts():
    productions = [("start", ("sum",)), ("sum", ("sum", "PLUS", "sum")), ("sum", ("ONE",))]
    rows, state = lalr_table(productions, "start"), 0
    for symbol in ("sum", "PLUS", "sum"):
        state = rows[state].shifts[symbol]
    assert "PLUS" in rows[state].shifts
    assert rows[state].reductions == {"PLUS": [1], END_OF_INPUT: [1]}


def test_literals_are_decoded():
    assert decode_literal(r'"a\n"i') == ("a\n", False, {"i"})
    assert decode_literal(r"/\d+/") == (r"\d+", True, set())
    with pytest.raises(ValueError, match="Empty terminals"):
        decode_literal('""')


@pytest.mark.parametrize(
    ("regex", "sample", "widths"),
    [
        ("takes?|x", "take", (1, 5)),
        (r"[c-f]{2,3}\d", "cc0", (3, 4)),
        (r"(?>[^a-y])\s(?!x)", "z ", (2, 2)),
        ("(?i:N)[♔♚]", "N♔", (2, 2)),
        ("(?!a)[ab]", None, (1, 1)),
    ],
)
def test_samples_and_widths(regex, sample, widths):
    assert pattern_sample(Pattern(regex)) == sample
    assert regex_width_range(regex) == widths


def test_a_construct_that_the_nfa_cannot_run_is_marked():
    assert RegexParser().parse(r"(a)\1")[-1] is UNSUPPORTED

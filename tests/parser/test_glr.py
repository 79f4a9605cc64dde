"""The GLR parser finds exactly the parses that Lark's Earley parser does."""

import json
from itertools import product
from random import Random

import pytest
from lark import Lark, Tree
from lark.exceptions import GrammarError, UnexpectedInput

from chesslang.grammar.catalog import built_in_grammar
from chesslang.grammar.expression import (
    Choice,
    Literal,
    NamedRule,
    Pattern,
    Repeat,
    children,
    walk,
)
from chesslang.grammar.files import GrammarFile
from chesslang.grammar.linker import Namespace
from chesslang.grammar.loader import RuleLoader
from chesslang.grammar.regex import RegexBuilder
from chesslang.grammar.samples import sample_text
from chesslang.parser.glr import RuleParser

# Both parsers' trees are brought to one form: a tuple of tokens and of (name, such a tuple).


def node_builder(name):
    def build(values):
        inner = tuple(part for value in values for part in as_parts(value))
        return ((name, inner),) if name else inner

    return build


def as_parts(value):
    return (value,) if isinstance(value, str) else value


def earley_parser(source):
    options = {"lexer": "dynamic_complete", "ambiguity": "explicit", "keep_all_tokens": True}
    return Lark(source, parser="earley", maybe_placeholders=False, **options)


def earley_parses(parser, text):
    try:
        return expand(parser.parse(text))
    except UnexpectedInput:
        return set()


def expand(node):
    """Return each tree that a node with ambiguities stands for. `n5_piece` is named `piece`."""
    if not isinstance(node, Tree):
        return {(str(node),)}
    options = [expand(child) for child in node.children]
    if node.data == "_ambig":
        return set().union(*options)
    return set(map(node_builder(node.data.partition("_")[2]), product(*options)))


def random_grammar(rng):
    """Small, and very ambiguous: its terminals overlap, and its rules share them."""
    names = ["start", "r_x", "r_y", "r_z"]
    lines = []
    for index, name in enumerate(names):
        atoms = ['"a"', '"b"', '"ab"', "/a+/", '("a" | "b" "a")', *names[index + 1 :] * 3]
        options = [
            " ".join(
                rng.choice(atoms) + rng.choice(["", "", "", "+", "~1..2"] + ["?", "*"] * place)
                for place in range(rng.randint(1, 2))
            )
            for _ in range(rng.randint(1, 3))
        ]
        lines.append(f"{name}: {' | '.join(options)}")
    return "\n".join(lines)


def test_random_ambiguous_grammars():
    """Here both parsers start from the same text, so the loader is tried too."""
    rng, accepted, ambiguous, rejected = Random(1), 0, 0, 0
    texts = ["".join(letters) for size in range(1, 5) for letters in product("ab", repeat=size)]
    for _ in range(25):
        source = random_grammar(rng)
        try:
            earley = earley_parser(source)
        except GrammarError:  # Lark refuses a rule that expands to the same alternative twice.
            continue
        rule = RuleLoader(Namespace(GrammarFile("", source, False), None, None)).get("start")
        glr = RuleParser(rule, RegexBuilder(), lambda name: node_builder(name.partition("_")[2]))
        for text in rng.sample(texts, 15):
            expected, parses = earley_parses(earley, text), glr.parse_all(text)
            if len(expected) <= 64:  # The parser's limit.
                assert set(parses) == expected, (source, text)
                accepted += len(expected) > 0
                ambiguous += len(expected) > 1
                rejected += not expected
    assert accepted > 100 and ambiguous > 50 and rejected > 50


def lark_source(rule, regexes):
    """Write a loaded rule as a grammar that Lark accepts, with a rule for each inner node."""
    inner = [node for node in walk(rule) if not isinstance(node, Literal | Pattern)]
    names = {node: f"n{i}_{getattr(node, 'name', '').lower()}" for i, node in enumerate(inner)}

    def symbol(node):
        if node in names:
            return names[node]
        escaped = json.dumps(regexes.leaf(node))[1:-1].replace("\\\\", "\\")
        return "/" + escaped.replace("/", "\\/") + "/"

    lines = [f"start: {names[rule]}"]
    for node in inner:
        symbols = [symbol(child) for child in children(node)]
        body = " | ".join(dict.fromkeys(symbols)) if isinstance(node, Choice) else " ".join(symbols)
        if isinstance(node, Repeat):
            counts = f"~{node.min_count}..{node.max_count}"
            body += counts if node.max_count else "+" if node.min_count else "*"
        lines.append(f"{names[node]}: {body}")
    return "\n".join(lines)


def random_sentence(node, rng):
    if isinstance(node, Choice):
        return random_sentence(rng.choice(node.options), rng)
    if isinstance(node, Repeat):
        count = rng.randint(node.min_count, node.max_count or node.min_count + 1)
        return "".join(random_sentence(node.body, rng) for _ in range(count))
    if isinstance(node, Literal | Pattern):
        return sample_text(node)
    return "".join(random_sentence(child, rng) for child in children(node))


@pytest.mark.parametrize("dialect", ["san", "lan", "iccf", "russian", "descriptive"])
def test_moves_of_built_in_grammars_and_near_misses(dialect):
    rule, rng, regexes = built_in_grammar(dialect).statement, Random(1), RegexBuilder()
    assert isinstance(rule, NamedRule)
    earley = earley_parser(lark_source(rule, regexes))
    glr = RuleParser(rule, regexes, lambda name: node_builder(name.lower()))
    outcomes = set()
    for _ in range(12):
        sentence = random_sentence(rule, rng)
        cut = rng.randrange(len(sentence))
        for text in (sentence, sentence[:cut] + sentence[cut + 1 :]):
            expected = earley_parses(earley, text)
            assert set(glr.parse_all(text)) == expected, text
            outcomes.add(bool(expected))
    assert outcomes == {True, False}

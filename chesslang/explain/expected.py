"""Finds where a text stops fitting a rule, and says in a player's words what could stand there.

Every path through the rule is followed at once, as in a top-down parser that keeps all of its
alternatives. The paths that fail furthest into the text give the place and what was expected.
"""

import re
from dataclasses import dataclass, replace
from itertools import groupby

from chesslang.diagnostics import join_words, quoted
from chesslang.grammar import vocabulary
from chesslang.grammar.expression import (
    Choice,
    Concatenation,
    Expression,
    Literal,
    NamedRule,
    Pattern,
    Repeat,
    cache_on_node,
    intern_node,
    rule_names,
    without_rule,
)
from chesslang.grammar.regex import RegexBuilder, width_range
from chesslang.grammar.samples import pattern_sample

_Path = tuple[str, ...]  # The names of the rules that enclose a leaf, the outermost first.

_SPACE, _LINE_END = "a space", "the end of the line"
_CHARACTER_NAMES = {" ": _SPACE, '"': 'a quote (`"`)', "\n": _LINE_END}
_EMPTY_SQUARES = "a number of empty squares"
# The rules whose name says more than a list of their characters.
FIELD_NAMES = {
    "opcode": "the name of an operation",
    "side_to_move": "the side to move",
    "castling_rights": "the castling rights",
    "en_passant_square": "the en passant square",
    "halfmove_clock": "the halfmove clock, a whole number",
    "fullmove_number": "the move number, a whole number",
}
_MAX_LISTED = 16


@dataclass(frozen=True)
class Mismatch:
    """The first place at which a text does not fit a rule."""

    offset: int
    expected: list[str]
    """What could stand there, as phrases such as "a rank, 1 to 8"."""
    literals: list[str]
    """The same, as the texts themselves."""
    could_end: bool
    """Whether the text before the offset fits the whole rule."""
    after_space: bool = False
    """Whether a space is missing before what is expected."""


def find_mismatch(rule: Expression, regexes: RegexBuilder, text: str) -> Mismatch:
    """Return where a text stops fitting a rule.

    What only variants have, such as a drop, is left out unless the text shows a sign of it.
    """
    standard_rule = _without_variants(rule)
    standard = _describe_gap(standard_rule, regexes, text)
    if standard_rule is rule:
        return standard
    full = _describe_gap(rule, regexes, text)
    gained = "".join(text[standard.offset : full.offset].split())
    return full if gained and not gained.isalnum() else standard


@cache_on_node
def _without_variants(rule: Expression) -> Expression:
    for name in rule_names(rule) & vocabulary.VARIANT_WORDS:
        rule = without_rule(rule, name) or rule
    return rule


def _describe_gap(rule: Expression, regexes: RegexBuilder, text: str) -> Mismatch:
    """Find the mismatch. If only a space could stand there, name the field beside it instead."""
    found = _furthest_mismatch(rule, regexes, text)
    offset = found.offset
    if found.expected != [_SPACE] or (found.could_end and offset == len(text)):
        return found
    if 0 < offset < len(text) and text[offset - 1 : offset + 1].isdecimal():
        number = _furthest_mismatch(rule, regexes, text[: offset - 1])
        if number.offset == offset - 1 and all(map(str.isdecimal, number.literals or [""])):
            return number
    spaced = _furthest_mismatch(rule, regexes, text[:offset] + " ")
    if spaced.offset <= offset or not spaced.expected or found.could_end:
        return found
    return replace(found, expected=spaced.expected, after_space=offset < len(text))


class _RuleWalker:
    """Follows every path through a rule, and records the leaves that fail furthest."""

    def __init__(self, regexes: RegexBuilder, text: str) -> None:
        self._regexes = regexes
        self._text = text
        self.furthest = 0
        self.failures: list[tuple[_Path, Literal | Pattern]] = []

    def ends(self, expression: Expression, starts: set[int], path: _Path) -> set[int]:
        """Return the offsets at which an expression can end, if it starts at one of `starts`."""
        if not starts:
            return starts
        match expression:
            case Literal(text, any_case) if " " in text and text != " ":
                for word in filter(None, re.split("( )", text)):
                    starts = self.ends(intern_node(Literal, word, any_case), starts, path)
            case Literal() | Pattern():
                return {self._leaf_end(expression, start, path) for start in starts} - {-1}
            case Concatenation(parts):
                for part in parts:
                    starts = self.ends(part, starts, path)
            case Choice(options):
                return {end for option in options for end in self.ends(option, starts, path)}
            case NamedRule(name, body):
                return set() if name == "malformed" else self.ends(body, starts, (*path, name))
            case Repeat(body, min_count, max_count):
                for _ in range(min_count):
                    starts = self.ends(body, starts, path)
                reached, count = set(starts), min_count
                while starts and count != max_count:
                    starts, count = self.ends(body, starts, path) - reached, count + 1
                    reached |= starts
                return reached
        return starts

    def reach(self, offset: int) -> None:
        """Record that some path has come this far."""
        if offset > self.furthest:
            self.furthest, self.failures = offset, []

    def _leaf_end(self, leaf: Literal | Pattern, start: int, path: _Path) -> int:
        found = _leaf_regex(leaf, self._regexes).match(self._text, start)
        assert found is not None
        if found[1] is not None:
            return found.end()
        self.reach(found.end())
        if found.end() == self.furthest:
            self.failures.append((path, leaf))
        return -1


@cache_on_node
def _leaf_regex(leaf: Literal | Pattern, regexes: RegexBuilder) -> re.Pattern[str]:
    """Return a regex that passes any ignored text, and then has the leaf as its group if it can."""
    return re.compile(f"{regexes.ignored}({regexes.leaf(leaf)})|{regexes.ignored}")


def _furthest_mismatch(rule: Expression, regexes: RegexBuilder, text: str) -> Mismatch:
    walker = _RuleWalker(regexes, text)
    ends = walker.ends(rule, {0}, ())
    walker.reach(max(ends, default=0))
    failures = [(path, leaf) for path, leaf in walker.failures if not _is_misleading(path)]
    written = [(path, leaf) for path, leaf in failures if "also" not in path]
    could_end = walker.furthest in ends
    groups: dict[str, list[str]] = {}  # The texts of each noun. Those that have none are under "".
    for path, leaf in written or ([] if could_end else failures):
        sample = leaf.text if isinstance(leaf, Literal) else pattern_sample(leaf) or ""
        noun = _noun(path, leaf)
        if noun or sample:
            texts = groups.setdefault(noun, [])
            texts += [sample] if isinstance(leaf, Literal) or not noun else []
    if _EMPTY_SQUARES in groups:  # The grammar lets a board end anywhere, but a player would not.
        groups.pop(_LINE_END, None)
        could_end = False
    literals = [leaf.text for _, leaf in failures if isinstance(leaf, Literal)]
    return Mismatch(walker.furthest, _phrases(groups), list(dict.fromkeys(literals)), could_end)


def _is_misleading(path: _Path) -> bool:
    """Return whether this is something that a grammar reads, but no player should be offered."""
    return "null_move" in path or ("promotion" in path and not {"king", "pawn"}.isdisjoint(path))


def _noun(path: _Path, leaf: Literal | Pattern) -> str:
    """Return what a player calls a leaf, such as "a rank", or "" if it has no name."""
    is_rank = not vocabulary.RANKS.keys().isdisjoint(path)
    for name in path:
        if name in FIELD_NAMES:
            return f"the rank of {FIELD_NAMES[name]}" if is_rank else FIELD_NAMES[name]
    for name in reversed(path):
        if name in vocabulary.ROLES:
            return "a piece to promote to" if "promotion" in path else "a piece"
        if name in vocabulary.FILES or name in vocabulary.RANKS:
            usual = "file" if name in vocabulary.FILES else "rank"
            return f"a {next(filter(vocabulary.NOUNS.__contains__, path), usual)}"
        if name in vocabulary.EMPTY_RUNS:
            return _EMPTY_SQUARES
        if name in vocabulary.CASTLES and isinstance(leaf, Literal) and leaf.text[1:].strip():
            return "" if leaf.text.isalpha() else "castling"
    if isinstance(leaf, Pattern) and width_range(leaf)[1] == 0:
        ends_line = re.match(leaf.regex, "\nx") and not re.match(leaf.regex, " x")
        return _LINE_END if ends_line else ""
    if isinstance(leaf, Pattern) and path and path[-1] in vocabulary.WORDS - vocabulary.MOVE_WORDS:
        noun = path[-1].replace("_", " ")
        return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
    return ""


def _phrases(groups: dict[str, list[str]]) -> list[str]:
    nameless = [text.strip(" ") or text for text in groups.pop("", [])]
    named = {text for texts in groups.values() for text in texts}
    phrases = [_phrase(noun, list(dict.fromkeys(texts))) for noun, texts in groups.items()]
    phrases += [
        _CHARACTER_NAMES.get(text) or quoted(text)
        for text in dict.fromkeys(nameless)
        if text not in named
    ]
    return phrases[:_MAX_LISTED]


def _phrase(noun: str, texts: list[str]) -> str:
    choices = _with_ranges(texts)
    if noun == _EMPTY_SQUARES and texts and not any(map(str.isdecimal, texts)):
        noun = "an empty square"
    return f"{noun}, {join_words(choices)}" if 0 < len(choices) <= _MAX_LISTED else noun


def _with_ranges(texts: list[str]) -> list[str]:
    """Replace four or more consecutive letters or digits by a range, such as "a to h"."""

    def run_key(numbered: tuple[int, str]) -> object:
        index, text = numbered
        return ord(text) - index if len(text) == 1 and text.isalnum() else text

    choices = []
    for _, members in groupby(enumerate(texts), run_key):
        run = [text for _, text in members]
        choices += [f"{run[0]} to {run[-1]}"] if len(run) > 3 else run
    return choices

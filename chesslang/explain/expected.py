"""How far a spelling follows a rule, and what could have come next, in the user's terms."""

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
)
from chesslang.grammar.regex import RegexBuilder, width_range
from chesslang.grammar.samples import pattern_sample

_Path = tuple[str, ...]

_CHARACTER_NAMES = {" ": "a space", '"': 'a quote (`"`)', "\n": "the end of the line"}
# Rules whose name says more than the list of their spellings.
_FIELDS = {
    "opcode": "the name of an operation",
    "side_to_move": "the side to move",
    "castling_rights": "the castling rights",
    "en_passant_square": "the en passant square",
    "halfmove_clock": "the halfmove clock, a whole number",
    "fullmove_number": "the move number, a whole number",
}
_EMPTY_SQUARES = "a number of empty squares"
_MOST_LISTED = 16


@dataclass(frozen=True)
class Mismatch:
    offset: int
    expected: list[str]
    """Phrases such as "a rank, 1 to 8"."""
    literals: list[str]
    """The texts that could stand there."""
    could_end: bool
    after_space: bool = False
    """Whether a space is missing before what is expected."""


class _Walk:
    """Follows every way through a rule at once, noting where the furthest one fails."""

    def __init__(self, lexicon: RegexBuilder, text: str) -> None:
        self._lexicon = lexicon
        self._text = text
        self.furthest = 0
        self.failures: list[tuple[_Path, Literal | Pattern]] = []

    def ends(self, expression: Expression, starts: set[int], path: _Path) -> set[int]:
        if not starts:
            return starts
        match expression:
            case Literal(text, any_case) if " " in text and text != " ":
                for word in filter(None, re.split("( )", text)):
                    starts = self.ends(intern_node(Literal, word, any_case), starts, path)
            case Literal() | Pattern():
                return {end for at in starts if (end := self._leaf(expression, at, path)) >= 0}
            case Concatenation(parts):
                for part in parts:
                    starts = self.ends(part, starts, path)
            case Choice(options):
                return {end for option in options for end in self.ends(option, starts, path)}
            case NamedRule(name, body):
                return set() if name == "malformed" else self.ends(body, starts, (*path, name))
            case Repeat(body, least, most):
                for _ in range(least):
                    starts = self.ends(body, starts, path)
                reached, times = set(starts), least
                while starts and times != most:
                    starts, times = self.ends(body, starts, path) - reached, times + 1
                    reached |= starts
                return reached
        return starts

    def _leaf(self, leaf: Literal | Pattern, start: int, path: _Path) -> int:
        found = _compiled(leaf, self._lexicon).match(self._text, start)
        assert found is not None
        if found[1] is not None:
            return found.end()
        self.fail(found.end(), path, leaf)
        return -1

    def fail(self, offset: int, path: _Path, leaf: Literal | Pattern | None) -> None:
        if offset > self.furthest:
            self.furthest, self.failures = offset, []
        if offset == self.furthest and leaf is not None:
            self.failures.append((path, leaf))


@cache_on_node
def _compiled(leaf: Literal | Pattern, lexicon: RegexBuilder) -> re.Pattern[str]:
    return re.compile(f"{lexicon.ignored}({lexicon.leaf(leaf)})|{lexicon.ignored}")


def _walked(rule: Expression, lexicon: RegexBuilder, text: str) -> tuple[_Walk, set[int]]:
    walk = _Walk(lexicon, text)
    ends = walk.ends(rule, {0}, ())
    walk.fail(max(ends, default=0), (), None)
    return walk, ends


def find_mismatch(rule: Expression, lexicon: RegexBuilder, text: str) -> Mismatch:
    found = _mismatch(rule, lexicon, text)
    at = found.offset
    if found.expected != [_CHARACTER_NAMES[" "]] or (found.could_end and at == len(text)):
        return found
    # "A space" alone says little: the user wants to know of the number or field beside it.
    if at and text[at - 1 : at + 1].isdecimal() and at < len(text):
        number = _mismatch(rule, lexicon, text[: at - 1])
        if number.offset == at - 1 and all(map(str.isdecimal, number.literals or [""])):
            return number
    spaced = _mismatch(rule, lexicon, text[:at] + " ")
    if spaced.offset <= at or not spaced.expected or found.could_end:
        return found
    return replace(found, expected=spaced.expected, after_space=at < len(text))


def _mismatch(rule: Expression, lexicon: RegexBuilder, text: str) -> Mismatch:
    walk, ends = _walked(rule, lexicon, text)
    failures = [failure for failure in walk.failures if not _is_misleading(failure[0])]
    usual = [failure for failure in failures if "also" not in failure[0]]
    could_end = walk.furthest in ends
    kinds: dict[str, list[str]] = {}
    for path, leaf in usual or ([] if could_end else failures):
        spelt = leaf.text if isinstance(leaf, Literal) else pattern_sample(leaf) or ""
        kind = _kind(path, leaf)
        if kind or spelt:
            kinds.setdefault(kind, []).extend(
                [spelt] if isinstance(leaf, Literal) or not kind else []
            )
    if _EMPTY_SQUARES in kinds:  # The grammar lets a board end anywhere, but a player would not.
        kinds.pop(_CHARACTER_NAMES["\n"], None)
        could_end = False
    plain = [text.strip(" ") or text for text in kinds.pop("", [])]
    named = {text for texts in kinds.values() for text in texts}
    phrases = [_phrase(kind, list(dict.fromkeys(texts))) for kind, texts in kinds.items()]
    phrases += [
        _CHARACTER_NAMES.get(text) or quoted(text)
        for text in dict.fromkeys(plain)
        if text not in named
    ]
    literals = [leaf.text for _, leaf in failures if isinstance(leaf, Literal)]
    return Mismatch(walk.furthest, phrases[:_MOST_LISTED], list(dict.fromkeys(literals)), could_end)


def _is_misleading(path: _Path) -> bool:
    """What a grammar reads, but no player should be told to write."""
    return "null_move" in path or ("promotion" in path and not {"king", "pawn"}.isdisjoint(path))


def _kind(path: _Path, leaf: Literal | Pattern) -> str:
    is_rank = not vocabulary.RANKS.keys().isdisjoint(path)
    for word in path:
        if word in _FIELDS:
            return f"the rank of {_FIELDS[word]}" if is_rank else _FIELDS[word]
    for word in reversed(path):
        if word in vocabulary.ROLES:
            return "a piece to promote to" if "promotion" in path else "a piece"
        if word in vocabulary.FILES or word in vocabulary.RANKS:
            usual = "file" if word in vocabulary.FILES else "rank"
            return f"a {next(filter(vocabulary.NOUNS.__contains__, path), usual)}"
        if word in vocabulary.EMPTY_RUNS:
            return _EMPTY_SQUARES
        if word in vocabulary.CASTLES and isinstance(leaf, Literal) and leaf.text[1:].strip():
            return "" if leaf.text.isalpha() else "castling"
    if isinstance(leaf, Pattern) and width_range(leaf)[1] == 0:
        ends_line = re.match(leaf.regex, "\nx") and not re.match(leaf.regex, " x")
        return _CHARACTER_NAMES["\n"] if ends_line else ""
    if isinstance(leaf, Pattern) and path and path[-1] in vocabulary.WORDS - vocabulary.MOVE_WORDS:
        noun = path[-1].replace("_", " ")
        return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
    return ""


def _phrase(kind: str, texts: list[str]) -> str:
    spellings = _with_ranges(texts)
    if kind == _EMPTY_SQUARES and texts and not any(map(str.isdecimal, texts)):
        kind = "an empty square"
    return f"{kind}, {join_words(spellings)}" if 0 < len(spellings) <= _MOST_LISTED else kind


def _with_ranges(texts: list[str]) -> list[str]:
    """Four or more consecutive letters or digits become one range."""

    def run_of(numbered: tuple[int, str]) -> object:
        index, text = numbered
        return ord(text) - index if len(text) == 1 and text.isalnum() else text

    spellings = []
    for _, members in groupby(enumerate(texts), run_of):
        run = [text for _, text in members]
        spellings += [f"{run[0]} to {run[-1]}"] if len(run) > 3 else run
    return spellings

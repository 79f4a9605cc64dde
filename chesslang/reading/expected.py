"""How far a spelling follows a rule, and what could have come next, in the user's terms."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from chesslang.diagnostics import listed, quoted
from chesslang.grammar import vocabulary
from chesslang.grammar.expression import (
    Choice,
    Expression,
    Literal,
    Named,
    Pattern,
    Repeat,
    Sequence,
)
from chesslang.grammar.regex import Lexicon, sample, widths

_Path = tuple[str, ...]

_CHARACTER_NAMES = {" ": "a space", '"': "a quote", "\n": "the end of the line"}
# Rules whose name says more than the list of their spellings.
_FIELDS = {
    "side_to_move": "the side to move",
    "castling_rights": "the castling rights",
    "en_passant_square": "the en passant square",
}
_MOST_LISTED = 16


@dataclass(frozen=True)
class Mismatch:
    offset: int
    expected: list[str]
    """Phrases such as "a rank, 1 to 8"."""
    literals: list[str]
    """The texts that could stand there."""
    could_end: bool


class _Walk:
    """Follows every way through a rule at once, noting where the furthest one fails."""

    def __init__(self, lexicon: Lexicon, text: str) -> None:
        self._lexicon = lexicon
        self._text = text
        self.furthest = 0
        self.failures: list[tuple[_Path, Literal | Pattern]] = []

    def ends(self, expression: Expression, starts: set[int], path: _Path) -> set[int]:
        if not starts:
            return starts
        match expression:
            case Literal(text, any_case) if " " in text.strip(" "):
                for word in filter(None, re.split("( )", text)):
                    starts = self.ends(_word(word, any_case), starts, path)
            case Literal() | Pattern():
                return {end for at in starts if (end := self._leaf(expression, at, path)) >= 0}
            case Sequence(parts):
                for part in parts:
                    starts = self.ends(part, starts, path)
            case Choice(options):
                return {end for option in options for end in self.ends(option, starts, path)}
            case Named(name, body):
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
        found = _compiled(self._lexicon, leaf).match(self._text, start)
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


@cache
def _word(text: str, any_case: bool) -> Literal:
    return Literal(text, any_case)


@cache
def _compiled(lexicon: Lexicon, leaf: Literal | Pattern) -> re.Pattern[str]:
    return re.compile(f"{lexicon.ignored}({lexicon.leaf(leaf)})|{lexicon.ignored}")


def _walked(rule: Expression, lexicon: Lexicon, text: str) -> tuple[_Walk, set[int]]:
    walk = _Walk(lexicon, text)
    ends = walk.ends(rule, {0}, ())
    walk.fail(max(ends, default=0), (), None)
    return walk, ends


@lru_cache(4096)
def furthest(rule: Expression, lexicon: Lexicon, text: str) -> int:
    return _walked(rule, lexicon, text)[0].furthest


def mismatch(rule: Expression, lexicon: Lexicon, text: str) -> Mismatch:
    walk, ends = _walked(rule, lexicon, text)
    usual = [failure for failure in walk.failures if "also" not in failure[0]]
    could_end = walk.furthest in ends
    kinds: dict[str, list[str]] = {}
    for path, leaf in usual or ([] if could_end else walk.failures):
        spelt = leaf.text if isinstance(leaf, Literal) else sample(leaf) or ""
        kind = _kind(path, leaf)
        if kind or spelt:
            kinds.setdefault(kind, []).extend(
                [spelt] if isinstance(leaf, Literal) or not kind else []
            )
    phrases = [_phrase(kind, list(dict.fromkeys(texts))) for kind, texts in kinds.items() if kind]
    others = [text.strip(" ") or text for text in kinds.get("", [])]
    phrases += [_CHARACTER_NAMES.get(text) or quoted(text) for text in dict.fromkeys(others)]
    literals = [leaf.text for _, leaf in walk.failures if isinstance(leaf, Literal)]
    return Mismatch(walk.furthest, phrases[:_MOST_LISTED], list(dict.fromkeys(literals)), could_end)


def _kind(path: _Path, leaf: Literal | Pattern) -> str:
    for word in path:
        if word in _FIELDS:
            return _FIELDS[word]
    for word in reversed(path):
        if word in vocabulary.ROLES:
            return "a piece"
        if word in vocabulary.FILES:
            return "a column" if "column" in path else "a file"
        if word in vocabulary.RANKS:
            return "a row" if "row" in path else "a rank"
        if word in vocabulary.EMPTY_RUNS:
            return "a number of empty squares"
    if isinstance(leaf, Pattern) and widths(leaf)[1] == 0:
        return "the end of the line" if "line_end" in path else ""
    if isinstance(leaf, Pattern) and path and path[-1] in vocabulary.WORDS - vocabulary.MOVE_WORDS:
        noun = path[-1].replace("_", " ")
        return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
    return ""


def _phrase(kind: str, texts: list[str]) -> str:
    if not texts or len(texts) > _MOST_LISTED:
        return kind
    points = [ord(text) for text in texts if len(text) == 1]
    if len(texts) > 3 and points == list(range(ord(texts[0][0]), ord(texts[0][0]) + len(texts))):
        return f"{kind}, {texts[0]} to {texts[-1]}"
    return f"{kind}, {listed(texts)}"

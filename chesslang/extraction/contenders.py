"""The dialects that a page's moves may be in. One page can hold games in several."""

import re

from chesslang import ir
from chesslang.extraction.cues import LETTER
from chesslang.grammar.loader import expanded_size
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect
from chesslang.registry.lookup import Registry
from chesslang.rules.pieces import NO_ROLE

_MOST_SPOTS = 2_000
_MOST_CONTENDERS = 6
_LONGEST_MOVE = 60
# Where a move may start: after a number, or at a word that has a digit in it.
_SPOT = re.compile(
    r"(?<![\w.])\d{1,3}(?:[.)…]++[\s.…]{0,40}+|\s{1,40}+)(?=\S)"
    r"|(?<![\w.])(?=[^\s\d]{1,8}\d|\d{4})"
)
_WORD_GOES_ON = re.compile(LETTER)


def contenders(registry: Registry, text: str) -> list[Dialect]:
    """The dialect that reads most, and each other that reads something in a way of its own."""
    samples = [
        *dict.fromkeys(text[m.end() : m.end() + _LONGEST_MOVE] for m in _SPOT.finditer(text))
    ]
    samples = samples[:: len(samples) // _MOST_SPOTS + 1]
    own = registry.catalog.user_files()
    dialects = [one for one in registry.all_dialects() if _has_games(one)]
    dialects.sort(
        key=lambda one: (
            one.name != DEFAULT_DIALECT,
            one.name not in own,
            expanded_size(one.grammar.layout),
        )
    )
    spellings = {dialect: _spellings(dialect, samples) for dialect in dialects}
    chosen: list[Dialect] = []
    unread = set(range(len(samples)))
    while unread and spellings and len(chosen) < _MOST_CONTENDERS:
        best = max(spellings, key=lambda one: len(unread & spellings[one].keys()))
        read = spellings.pop(best)
        if len(unread & read.keys()) < 1 + len(samples) // 500:
            break
        chosen += [best, *_rivals(best, read, spellings)]
        unread -= read.keys()
    return list(dict.fromkeys(chosen))[:_MOST_CONTENDERS]


def _has_games(dialect: Dialect) -> bool:
    grammar = dialect.grammar
    return not (grammar.is_script or grammar.needs_position)


def _spellings(dialect: Dialect, samples: list[str]) -> dict[int, str]:
    matches = enumerate(map(dialect.grammar.statement_pattern.match, samples))
    return {
        index: found[0]
        for index, found in matches
        if found and not (found[0][-1].isalnum() and _WORD_GOES_ON.match(found.string, found.end()))
    }


def _rivals(
    best: Dialect, read: dict[int, str], others: dict[Dialect, dict[int, str]]
) -> list[Dialect]:
    """Those that read as much, but name other pieces: `R` is a rook or a king."""
    texts = [*dict.fromkeys(read.values())][:200]
    ours = _roles(best, texts)
    meanings = {ours: best}
    for other in (one for one, theirs in others.items() if theirs.items() >= read.items()):
        roles = _roles(other, texts)
        differing = (
            text for text, *pair in zip(texts, ours, roles, strict=True) if len({*pair}) > 1
        )
        if all(other.reader.lexer.recovery.is_written(text) for text in differing):
            meanings.setdefault(roles, other)
    return list(meanings.values())[1:]


def _roles(dialect: Dialect, texts: list[str]) -> tuple[int, ...]:
    moves = map(dialect.read, texts)
    return tuple(move.role if isinstance(move, ir.MovePattern) else NO_ROLE for move in moves)

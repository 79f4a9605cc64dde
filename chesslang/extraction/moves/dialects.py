"""Shortlists the dialects that a document's moves may be in. One document can use several.

This is a greedy set cover. It samples the spots where a move may start, takes the dialect that
reads the most samples, and repeats that for the samples which are still unread.
"""

import re

from chesslang import ir
from chesslang.extraction.cues import LETTER, NOVELTY
from chesslang.grammar.expression import expanded_size
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect
from chesslang.registry.lookup import Registry
from chesslang.rules.pieces import NO_ROLE

_MOST_SAMPLES = 2_000
_MOST_DIALECTS = 6
_LONGEST_MOVE = 60
# A move may start after a number, or at a word that has a digit in it.
_SPOT = re.compile(
    r"(?<![\w.])\d{1,3}(?:[.)…]++[\s.…]{0,40}+|\s{1,40}+)(?=\S)"
    r"|(?<![\w.♔-♟])(?=[^\s\d]{1,8}\d|\d{4})"
)
_LETTER = re.compile(rf"(?!{NOVELTY}\b){LETTER}")

_Readings = dict[int, str]  # The move that a dialect reads in each sample, by the sample's index.


def shortlist_dialects(registry: Registry, text: str) -> list[Dialect]:
    spots = (found.end() for found in _SPOT.finditer(text))
    samples = [*dict.fromkeys(text[at : at + _LONGEST_MOVE] for at in spots)]
    samples = samples[:: len(samples) // _MOST_SAMPLES + 1]
    readings = {dialect: _read_samples(dialect, samples) for dialect in _by_preference(registry)}
    chosen: list[Dialect] = []
    unread = set(range(len(samples)))
    while unread and readings and len(chosen) < _MOST_DIALECTS:
        best = max(readings, key=lambda dialect: len(unread & readings[dialect].keys()))
        read = readings.pop(best)
        if len(unread & read.keys()) < 1 + len(samples) // 500:
            break
        chosen += [best, *_rivals(best, read, readings)]
        unread -= read.keys()
    return list(dict.fromkeys(chosen))[:_MOST_DIALECTS]


def _by_preference(registry: Registry) -> list[Dialect]:
    """Return the dialects that hold games: the default, then the user's, then the simplest."""
    own = registry.catalog.user_files()

    def rank(dialect: Dialect) -> tuple[bool, bool, int]:
        size = expanded_size(dialect.grammar.layout)
        return dialect.name != DEFAULT_DIALECT, dialect.name not in own, size

    return sorted(filter(_holds_games, registry.all_dialects()), key=rank)


def _holds_games(dialect: Dialect) -> bool:
    return not (dialect.grammar.is_script or dialect.grammar.needs_position)


def _read_samples(dialect: Dialect, samples: list[str]) -> _Readings:
    matches = enumerate(map(dialect.grammar.statement_pattern.match, samples))
    return {
        index: found[0]
        for index, found in matches
        if found and not (found[0][-1].isalnum() and _LETTER.match(found.string, found.end()))
    }


def _rivals(best: Dialect, read: _Readings, others: dict[Dialect, _Readings]) -> list[Dialect]:
    """Return the dialects that read the same moves but name other pieces: `R` may be a king."""
    texts = [*dict.fromkeys(read.values())][:200]
    best_roles = _roles(best, texts)
    by_roles = {best_roles: best}
    for other in (other for other, theirs in others.items() if theirs.items() >= read.items()):
        roles = _roles(other, texts)
        pairs = zip(texts, best_roles, roles, strict=True)
        differing = (text for text, first, second in pairs if first != second)
        if all(other.reader.lexer.recovery.is_written(text) for text in differing):
            by_roles.setdefault(roles, other)
    return list(by_roles.values())[1:]


def _roles(dialect: Dialect, texts: list[str]) -> tuple[int, ...]:
    moves = map(dialect.read, texts)
    return tuple(move.role if isinstance(move, ir.MovePattern) else NO_ROLE for move in moves)

"""Runs the beam search in each shortlisted dialect, and keeps the best reading of each game."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from chesslang import ir
from chesslang.extraction.documents.document import Document
from chesslang.extraction.moves.fragments import Fragment, find_fragments
from chesslang.extraction.moves.preambles import find_preambles
from chesslang.extraction.moves.sections import SectionBreaks
from chesslang.extraction.moves.tokenizer import ProseToken, ProseTokenizer, walk_tokens
from chesslang.extraction.search.beam_search import GamePath, find_paths
from chesslang.registry.dialect import Dialect


@dataclass(eq=False)
class Scope:
    """The document outside its brackets, or the inside of one pair, as one dialect reads it."""

    dialect: Dialect
    tokens: list[ProseToken]
    fragments: list[Fragment]
    span: ir.Span


@dataclass(eq=False)
class CandidateGame:
    path: GamePath
    scope: Scope
    rivals: list[Dialect] = field(default_factory=list)
    """The dialects that read it just as well, but as other moves."""


def read_scopes(document: Document, dialect: Dialect, diagrams: list[ProseToken]) -> list[Scope]:
    tokens = ProseTokenizer(dialect).tokenize(document.text, diagrams)
    parts = [(tokens, (0, len(document.text)))]
    parts += [
        (group.inner, (group.start + 1, group.end - 1))
        for group in walk_tokens(tokens)
        if group.inner
    ]
    return [
        Scope(dialect, inner, find_fragments(document, inner, dialect), span)
        for inner, span in parts
    ]


def find_candidates(text: str, scopes: list[Scope], breaks: SectionBreaks) -> list[CandidateGame]:
    """Return the candidates in the order of the text. No two of them share a move."""
    found = [CandidateGame(path, scope) for scope in scopes for path in _paths(text, scope, breaks)]
    owners: dict[int, CandidateGame] = {}
    kept = []
    for candidate in sorted(found, key=lambda candidate: -round(candidate.path.score, 3)):
        starts = [move.start for move in candidate.path.moves]
        owner = next((owners[start] for start in starts if start in owners), None)
        if owner is None:
            kept.append(candidate)
            owners.update(dict.fromkeys(starts, candidate))
        elif _is_rival(owner.path, candidate.path):
            owner.rivals.append(candidate.scope.dialect)
    return sorted(kept, key=lambda candidate: candidate.path.start)


def _paths(text: str, scope: Scope, breaks: SectionBreaks) -> Iterator[GamePath]:
    """Yield the games that run through a scope, and then those that a single sequence quotes."""
    playable = [fragment for fragment in scope.fragments if not fragment.is_side_line]
    paths = find_paths(text, playable, find_preambles(text, scope.tokens), breaks)
    yield from paths
    taken = {state.fragment.sequence for path in paths for state in path.states}
    for sequence, fragments in groupby(scope.fragments, key=lambda fragment: fragment.sequence):
        if sequence not in taken and sequence.moves[0].ply == 0:
            yield from find_paths(text, list(fragments), [], breaks)


def _is_rival(best: GamePath, other: GamePath) -> bool:
    best_lines, other_lines = best.states[-1].lines, other.states[-1].lines
    is_level = abs(best.score - other.score) < 0.01 and bool(best_lines and other_lines)
    return is_level and best_lines[0].history()[1] != other_lines[0].history()[1]

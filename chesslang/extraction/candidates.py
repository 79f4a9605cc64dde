"""The chains of moves on a page that may be games, each in the dialect that reads it best."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from chesslang import ir
from chesslang.extraction.chains import Chain, chains
from chesslang.extraction.landmarks import Landmarks
from chesslang.extraction.page import Page
from chesslang.extraction.preambles import preambles
from chesslang.extraction.runs import Run, runs
from chesslang.extraction.tokens import Token, TokenFinder, flattened
from chesslang.registry.dialect import Dialect


@dataclass(eq=False)
class Candidate:
    chain: Chain
    dialect: Dialect
    tokens: list[Token]
    """Of the page, or of the aside that the chain is in."""
    runs: list[Run]
    """Of those tokens."""
    bounds: ir.Span
    rivals: list[Dialect] = field(default_factory=list)
    """They read it as well, but as other moves."""


def candidates(page: Page, marks: Landmarks, dialects: list[Dialect]) -> list[Candidate]:
    """In the order of the page. No two share a move."""
    found = [one for dialect in dialects for one in _in_dialect(page, marks, dialect)]
    owners: dict[int, Candidate] = {}
    kept = []
    for candidate in sorted(found, key=lambda one: -round(one.chain.worth, 3)):
        starts = [move.start for move in candidate.chain.moves]
        owner = next((owners[start] for start in starts if start in owners), None)
        if owner is None:
            kept.append(candidate)
            owners.update(dict.fromkeys(starts, candidate))
        elif _is_rival(owner.chain, candidate.chain):
            owner.rivals.append(candidate.dialect)
    return sorted(kept, key=lambda one: one.chain.start)


def _is_rival(best: Chain, other: Chain) -> bool:
    ours, theirs = best.links[-1].lines, other.links[-1].lines
    is_level = abs(best.worth - other.worth) < 0.01 and bool(ours and theirs)
    return is_level and ours[0].history()[1] != theirs[0].history()[1]


def _in_dialect(page: Page, marks: Landmarks, dialect: Dialect) -> Iterator[Candidate]:
    tokens = TokenFinder(dialect).tokens(page.text)
    asides = [(one.inner, one.start + 1, one.end - 1) for one in flattened(tokens) if one.inner]
    for scope, start, end in [(tokens, 0, len(page.text)), *asides]:
        every_run = runs(page, scope, dialect)
        for chain in _in_scope(page.text, marks, scope, every_run):
            yield Candidate(chain, dialect, scope, every_run, (start, end))


def _in_scope(text: str, marks: Landmarks, tokens: list[Token], every: list[Run]) -> list[Chain]:
    """The games that thread through the page, and then those that a single stretch quotes."""
    main = [run for run in every if not run.is_side_line]
    found = chains(text, main, preambles(text, tokens), marks)
    taken = {link.run.stretch for chain in found for link in chain.links}
    for stretch, pieces in groupby(every, key=lambda run: run.stretch):
        if stretch not in taken and stretch.moves[0].ply == 0:
            found += chains(text, list(pieces), [], marks)
    return found

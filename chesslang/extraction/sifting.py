"""Telling games from scraps, from lists of squares, and from lines that start at a diagram."""

from collections.abc import Iterator

from chesslang.extraction.candidates import Candidate
from chesslang.extraction.chains import Chain
from chesslang.extraction.links import Link
from chesslang.extraction.preambles import Preamble
from chesslang.extraction.runs import SET_OFF
from chesslang.extraction.trying import legal_share
from chesslang.rules.movegen import is_checkmate

FEWEST_PLIES = 6
LONG_SCORE = 20  # So many plies are meant as a game, however soon they go wrong.

_FEWEST_IN_A_SENTENCE = 8  # Prose names an opening by its first three moves.
_MOSTLY = 0.7
_FIRST_NOTES = 4  # Plies. After these, a line from move 1 is a variation.


def may_be_game(candidate: Candidate, min_plies: int | None) -> bool:
    chain = candidate.chain
    links, moves, fewest = chain.links, chain.moves, min_plies or FEWEST_PLIES
    if chain.has_tags:
        return len(moves) >= fewest
    is_finished = _is_finished(chain)
    set_off = sum(len(link.moves) for link in links if link.run.setting & SET_OFF)
    is_set_off = chain.preamble is not None or 2 * set_off > len(moves)
    if not (min_plies or is_finished or is_set_off):
        fewest = _FEWEST_IN_A_SENTENCE
    if len(moves) - sum(map(_is_passing_mention, links)) < fewest:
        return False
    if sum(link.legal for link in links) < min(FEWEST_PLIES, len(moves)):
        start = (chain.preamble or Preamble()).board(links[0].run)
        return start is not None and legal_share(start, moves[:LONG_SCORE]) >= _MOSTLY
    is_one_score = moves[0].number and len({link.run.stretch for link in links}) == 1
    return bool(is_finished or is_one_score or not all(move.is_square for move in moves))


def _is_finished(chain: Chain) -> bool:
    last = chain.links[-1]
    return last.run.result is not None or any(is_checkmate(line.position) for line in last.lines)


def _is_passing_mention(link: Link) -> bool:
    """A square that a sentence names proves nothing, even where it is a legal move."""
    run = link.run
    return run.ply is None and len(run.stretch.moves) == 1 and not run.setting & SET_OFF


def outermost(found: list[Candidate]) -> Iterator[Candidate]:
    """A line in another game's notes is a game only if it is played to its end."""
    host: Chain | None = None
    early = 0  # Where the host's first notes end.
    for candidate in found:
        chain = candidate.chain
        if host is None or chain.start >= host.end:
            host, early = chain, chain.moves[: _FIRST_NOTES + 1][-1].start
            yield candidate
        elif chain.start > early and _is_finished(chain):
            yield candidate

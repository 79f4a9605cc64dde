"""Drops the candidates that are not games: scraps, lists of squares, and the lines of notes."""

from collections.abc import Iterator

from chesslang.extraction.search.beam_search import GamePath
from chesslang.extraction.search.candidates import CandidateGame
from chesslang.extraction.search.legality import legal_share
from chesslang.extraction.search.scoring import BeamState

# These count plies.
SHORTEST_GAME = 6
LONG_GAME = 20  # This many are meant as a game, however soon they go wrong.
_SHORTEST_IN_A_SENTENCE = 8  # Prose names an opening by its first three moves.
_EARLY_NOTES = 4  # In a note to one of the first moves, a line from move 1 is a variation.

_LEAST_LEGAL_SHARE = 0.7


def select_games(candidates: list[CandidateGame], min_plies: int | None) -> list[CandidateGame]:
    games = (candidate for candidate in candidates if _may_be_game(candidate.path, min_plies))
    return list(_outside_notes(games))


def fewest_plies(path: GamePath, min_plies: int | None) -> int:
    """Return how many plies a game needs. The solution under a diagram may be a single move."""
    from_position = path.preamble is not None and path.preamble.position is not None
    is_solution = from_position and path.first_fragment.is_prominent
    return min_plies or (1 if is_solution else SHORTEST_GAME)


def _may_be_game(path: GamePath, min_plies: int | None) -> bool:
    states, moves, fewest = path.states, path.moves, fewest_plies(path, min_plies)
    if path.has_tags:
        return len(moves) >= fewest
    is_finished = path.is_finished()
    prominent = sum(len(state.moves) for state in states if state.fragment.is_prominent)
    stands_out = path.preamble is not None or 2 * prominent > len(moves)
    if not (min_plies or is_finished or stands_out):
        fewest = _SHORTEST_IN_A_SENTENCE
    if len(moves) - sum(map(_is_passing_mention, states)) < fewest:
        return False
    if sum(state.legal_count for state in states) < min(SHORTEST_GAME, len(moves)):
        return legal_share(path.start_position(), moves[:LONG_GAME]) >= _LEAST_LEGAL_SHARE
    is_one_sequence = moves[0].number and len({state.fragment.sequence for state in states}) == 1
    return bool(is_finished or is_one_sequence or not all(move.is_square for move in moves))


def _is_passing_mention(state: BeamState) -> bool:
    """Whether a move is a lone word in a sentence. That proves nothing, even if it is legal."""
    fragment = state.fragment
    return fragment.ply is None and len(fragment.sequence.moves) == 1 and not fragment.is_prominent


def _outside_notes(candidates: Iterator[CandidateGame]) -> Iterator[CandidateGame]:
    """Drop each candidate that lies in another's notes, unless it is played to its end."""
    host: GamePath | None = None
    early_notes_end = 0
    for candidate in candidates:
        path = candidate.path
        if host is None or path.start >= host.end:
            host, early_notes_end = path, path.moves[: _EARLY_NOTES + 1][-1].start
            yield candidate
        elif path.start > early_notes_end and path.is_finished():
            yield candidate

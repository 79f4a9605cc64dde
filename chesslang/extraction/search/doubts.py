"""Finds the choices in a main line that the text leaves open."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from chesslang.diagnostics import quoted
from chesslang.extraction.moves.fragments import Fragment
from chesslang.extraction.moves.sections import SectionBreaks
from chesslang.extraction.search.beam_search import GamePath
from chesslang.extraction.search.candidates import CandidateGame
from chesslang.extraction.search.legality import try_moves
from chesslang.interpreter.problems import Message

_PLIES_AHEAD = 60
_MOST_RIVALS = 8

Doubt = tuple[Fragment, Message]


def find_doubts(
    text: str, candidate: CandidateGame, breaks: SectionBreaks, limit: int
) -> Iterator[Doubt]:
    """Yield the doubtful fragments of a game. The text up to `limit` may belong to it."""
    path, fragments = candidate.path, candidate.scope.fragments
    limit = breaks.headings.first_between(path.end, limit) or limit
    yield from _rival_moves(text, path, fragments)
    yield from _joins_past_titles(path, breaks)
    if not path.is_finished():
        yield from _possible_continuation(path, _between(fragments, path.end, limit))


def _between(fragments: list[Fragment], start: int, end: int) -> list[Fragment]:
    first, last = (bisect_left(fragments, at, key=lambda part: part.start) for at in (start, end))
    return fragments[first:last]


def _rival_moves(text: str, path: GamePath, fragments: list[Fragment]) -> Iterator[Doubt]:
    """Yield each move in plain prose for which the text offers another that is just as good."""
    for index, (before, state) in enumerate(pairwise(path.states), 1):
        chosen = state.fragment
        if chosen.is_prominent or chosen.previous is not None or not state.lines:
            continue
        later = path.states[index + 1 : index + _PLIES_AHEAD]
        end = later[0].fragment.start if later else chosen.end
        rest = [move for after in later if after.lines for move in after.moves[:_PLIES_AHEAD]]
        nearby = _between(fragments, before.fragment.end, end)
        for rival in [other for other in nearby if _is_level(other, chosen)][:_MOST_RIVALS]:
            lines, _ = try_moves(before.lines, rival.moves)
            if lines and lines[0].moves != state.lines[0].moves and try_moves(lines, rest)[0]:
                other = quoted(text[rival.start : rival.end])
                message = f"this is taken as played, but the text also names {other}"
                yield chosen, Message("doubtful-move", message, "the game is legal with either")
                break


def _is_level(rival: Fragment, chosen: Fragment) -> bool:
    def traits(part: Fragment) -> object:
        return part.ply, len(part.moves), part.is_hypothetical, part.is_side_line, part.previous

    return rival is not chosen and traits(rival) == traits(chosen)


def _joins_past_titles(path: GamePath, breaks: SectionBreaks) -> Iterator[Doubt]:
    for before, state in pairwise(path.states):
        if breaks.titles.any_between(before.fragment.end, state.fragment.start):
            message = "these moves are taken as part of the game above, despite the title between"
            yield state.fragment, Message("doubtful-move", message, "they continue it legally")


def _possible_continuation(path: GamePath, following: list[Fragment]) -> Iterator[Doubt]:
    """Yield the first moves after a game's end that are numbered and formatted like more of it."""
    last = path.states[-1]
    for fragment in following:
        if fragment.ply is None or fragment.is_hypothetical or fragment.is_side_line:
            continue
        if fragment.starts_game:
            return
        if fragment.ply >= last.due_ply and (
            last.looks_like(fragment) or not last.usual_formatting()
        ):
            message = "the game is taken to end before these moves, but they may belong to it"
            yield fragment, Message("doubtful-move", message)
            return

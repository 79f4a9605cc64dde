"""Finds the choices in a main line that the text leaves open."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise, takewhile

from chesslang.codes import Code
from chesslang.diagnostics import quoted
from chesslang.extraction.moves.fragments import IN_BOLD, Fragment
from chesslang.extraction.moves.sections import SectionBreaks
from chesslang.extraction.search.beam_search import GamePath
from chesslang.extraction.search.candidates import CandidateGame
from chesslang.extraction.search.legality import try_moves
from chesslang.extraction.search.scoring import BeamState
from chesslang.interpreter.problems import Message

_PLIES_AHEAD = 60
_MOST_RIVALS = 8
_SENTENCE = 100  # "Resigned" within this many characters of the last move ends the game there.

Doubt = tuple[Fragment, Message]


def find_doubts(
    text: str, candidate: CandidateGame, breaks: SectionBreaks, limit: int
) -> Iterator[Doubt]:
    """Yield the doubtful fragments of a game. The text up to `limit` may belong to it."""
    path, fragments = candidate.path, candidate.scope.fragments
    yield from _rival_moves(text, path, fragments)
    yield from _joins_past_titles(path, breaks)
    if not path.is_finished():
        limit = breaks.headings.first_between(path.end, limit) or limit
        limit = breaks.game_ends.first_between(path.end, min(path.end + _SENTENCE, limit)) or limit
        yield from _ending_in_note(path, fragments)
        yield from _possible_continuation(path.states[-1], _between(fragments, path.end, limit))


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
                yield chosen, Message(Code.DOUBTFUL_MOVE, message, "the game is legal with either")
                break


def _is_level(rival: Fragment, chosen: Fragment) -> bool:
    def traits(part: Fragment) -> object:
        return part.ply, len(part.moves), part.is_hypothetical, part.is_side_line, part.previous

    return rival is not chosen and traits(rival) == traits(chosen)


def _joins_past_titles(path: GamePath, breaks: SectionBreaks) -> Iterator[Doubt]:
    for before, state in pairwise(path.states):
        if breaks.titles.any_between(before.fragment.end, state.fragment.start):
            message = "these moves are taken as part of the game above, despite the title between"
            yield state.fragment, Message(Code.DOUBTFUL_MOVE, message, "they continue it legally")


def _ending_in_note(path: GamePath, fragments: list[Fragment]) -> Iterator[Doubt]:
    """Yield the game's last moves if they may be a note's, which goes back to an earlier number."""
    sequence = path.last_fragment.sequence
    states = [state for state in path.states if state.fragment.sequence is sequence]
    first, before = states[0], states[0].parent
    if first.is_first or before is None or first.fragment.is_prominent:
        return
    start_ply = sequence.moves[0].ply
    skipped = _between(fragments, before.fragment.end, sequence.start)
    is_second_try = any(
        not other.is_hypothetical
        and other.ply in (None, start_ply)
        and try_moves(before.lines, other.moves)[0]
        for other in skipped
        if other.ply is not None or other.previous is before.fragment
    )
    if is_second_try or first.fragment.previous is not None:
        message = "these moves are taken as the end of the game, but they may be a note's"
        yield first.fragment, Message(Code.DOUBTFUL_MOVE, message)


def _possible_continuation(last: BeamState, following: list[Fragment]) -> Iterator[Doubt]:
    """Yield the first moves after a game's end that are numbered like more of it.

    They must also be formatted like the game, or end in a result, or be legal in a game that is
    not in bold.
    """
    for fragment in takewhile(lambda fragment: not fragment.starts_game, following):
        if fragment.is_hypothetical or fragment.is_side_line:
            continue
        has_result = fragment.sequence.has_numeric_result
        if fragment.ply is None:
            may_follow = has_result and fragment is following[0]
        else:
            is_alike = last.looks_like(fragment) or not last.usual_formatting()
            may_follow = fragment.ply >= last.due_ply and (is_alike or has_result)
        is_next = fragment.ply == last.due_ply and not last.usual_formatting() & IN_BOLD
        is_legal = (
            is_next and fragment.previous is None and try_moves(last.lines, fragment.moves)[0]
        )
        if may_follow or is_legal:
            message = "the game is taken to end before these moves, but they may belong to it"
            yield fragment, Message(Code.DOUBTFUL_MOVE, message)
            return

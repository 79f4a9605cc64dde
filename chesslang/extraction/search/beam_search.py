"""Finds the main lines of the games in a document, by a beam search over its fragments.

A *fragment* is a run of printed moves that belongs to a main line either whole or not at all. A
*preamble* is a block of tags or a diagram, from which a game may start. Fragments that belong to no
main line are *notes*.

The search reads the fragments once, in order. It keeps a beam of the best few states, each of
which is one way to divide the text so far into games and notes. Every state may skip the next
fragment or continue its game with it, and the fragment may also start a new game after the best
state. At the end, the best state's chain of parents gives the games.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from chesslang.extraction.moves.fragments import IN_ROW, LEADING, PROMINENT, Fragment
from chesslang.extraction.moves.preambles import Preamble
from chesslang.extraction.moves.sections import SectionBreaks
from chesslang.extraction.moves.sequences import PrintedMove
from chesslang.extraction.search.scoring import BeamState, Transition, score_moves, start_game
from chesslang.rules.board import Board

MAX_GAME_PLIES = 2_000

# The width of the beam, for states whose position is known and for those that have met a misprint.
_MOST_LEGAL_STATES, _MOST_UNCHECKED_STATES = 20, 5
_MOST_STATES_PER_PLY = 4
_SCORE_MARGIN = 80.0  # A state this far below the best is dropped.
_SHORTEST_LINE = 4  # Fewer plies than this only name an opening.
# These distances are in characters.
_FARTHEST_FRAGMENT = 20_000
_FARTHEST_FROM_POSITION = 1_500
_NEARBY = 200


@dataclass
class GamePath:
    """The states of one game, from its first fragment to its last."""

    states: list[BeamState]

    @cached_property
    def moves(self) -> list[PrintedMove]:
        return [move for state in self.states for move in state.moves]

    @cached_property
    def score(self) -> float:
        """The search score of this game alone, without the cap and penalty for starting a game."""
        first = self.states[0]
        later = self.states[-1].score - first.score
        return score_moves(first.fragment, first.moves, first.legal_count) + later

    @property
    def preamble(self) -> Preamble | None:
        return self.states[0].preamble

    @property
    def has_tags(self) -> bool:
        return self.preamble is not None and self.preamble.has_tags

    @property
    def first_fragment(self) -> Fragment:
        return self.states[0].fragment

    @property
    def last_fragment(self) -> Fragment:
        return self.states[-1].fragment

    @property
    def start(self) -> int:
        return self.preamble.start if self.preamble else self.first_fragment.start

    @property
    def end(self) -> int:
        return self.last_fragment.end

    def start_position(self) -> Board:
        board = (self.preamble or Preamble()).board_for(self.first_fragment)
        assert board is not None
        return board

    def is_finished(self) -> bool:
        """Return whether it ends in a result or in checkmate."""
        return self.last_fragment.result is not None or self.states[-1].is_checkmate()


def find_paths(
    text: str, fragments: list[Fragment], preambles: list[Preamble], breaks: SectionBreaks
) -> list[GamePath]:
    """Return the games of the best-scoring division of a document, in their order."""
    search, waiting = _BeamSearch(text, breaks), preambles[::-1]
    for fragment in fragments:
        while waiting and waiting[-1].start < fragment.start:
            search.read_preamble(waiting.pop())
        search.read_fragment(fragment)
    return search.best_paths()


class _BeamSearch:
    def __init__(self, text: str, breaks: SectionBreaks) -> None:
        self._text = text
        self._breaks = breaks
        self._beam: list[BeamState] = []
        self._best: BeamState | None = None
        self._preamble: Preamble | None = None  # The last one, while a game may still use it.
        self._best_before_preamble: BeamState | None = None

    def read_preamble(self, preamble: Preamble) -> None:
        last = self._preamble
        if last and last.has_tags and not preamble.has_tags and preamble.start - last.end < _NEARBY:
            return  # A diagram just below a game's tags belongs to that game.
        self._preamble, self._best_before_preamble = preamble, self._best
        if preamble.has_tags:
            self._beam = []

    def read_fragment(self, fragment: Fragment) -> None:
        oldest = fragment.start - _FARTHEST_FRAGMENT
        beam = [state for state in self._beam if state.fragment.end > oldest]
        transitions = (Transition(self._text, self._breaks, state, fragment) for state in beam)
        new = [state for transition in transitions for state in transition.successors()]
        new = [state for state in new if not any(self._is_quoted(state, host) for host in new)]
        new += self._new_games(fragment, new)
        for state in beam:
            state.skip(fragment)
        if fragment.starts_game:
            beam = [state for state in beam if not self._is_ended_by(state, fragment)]
        for state in new:
            if state.score > self._best_score():
                self._best = state
        self._beam = self._prune([*new, *beam]) if new else beam

    def best_paths(self) -> list[GamePath]:
        paths, states, state = list[GamePath](), list[BeamState](), self._best
        while state is not None:
            states.append(state)
            if state.is_first:
                paths.append(GamePath(states[::-1]))
                states = []
            state = state.parent
        return paths[::-1]

    def _best_score(self) -> float:
        return self._best.score if self._best else 0

    def _prune(self, states: list[BeamState]) -> list[BeamState]:
        """Return the best states, without duplicates and without games that have ended.

        After a misprint a state's position is unknown. It then accepts any fragment and would crowd
        out the others, so the number of such states has a separate limit.
        """
        legal, unchecked = list[BeamState](), list[BeamState]()
        per_ply, seen = Counter[int](), set[object]()
        floor = self._best_score() - _SCORE_MARGIN
        for state in sorted(states, key=lambda state: -state.score):
            boards = [bytes(line.position.cells) for line in state.lines[:1]]
            key = (state.due_ply, *((state.first_fragment, board) for board in boards))
            # A result in words may be only a remark, as in "and White wins" after a trap.
            has_result = state.fragment.result and state.fragment.sequence.has_numeric_result
            if has_result or state.ply_count > MAX_GAME_PLIES or state.score < floor:
                continue
            if key not in seen and per_ply[state.due_ply] < _MOST_STATES_PER_PLY:
                seen.add(key)
                per_ply[state.due_ply] += bool(state.lines)
                (legal if state.lines else unchecked).append(state)
        return legal[:_MOST_LEGAL_STATES] + unchecked[:_MOST_UNCHECKED_STATES]

    def _is_ended_by(self, state: BeamState, fragment: Fragment) -> bool:
        """Return whether a fragment from move 1 ends a state's game, rather than being a note."""
        plies = len(fragment.sequence.moves)
        is_divided = self._is_divided(state.fragment, fragment)
        if state.usual_formatting():
            starts_line = fragment.formatting & LEADING and plies >= _SHORTEST_LINE
            is_mention = not (starts_line or fragment.formatting & IN_ROW or is_divided)
            return state.looks_like(fragment) and not is_mention and plies + state.ply_count > 2
        is_apart = fragment.formatting & (PROMINENT | LEADING) or is_divided
        return plies >= _SHORTEST_LINE and bool(is_apart)

    def _is_quoted(self, state: BeamState, host: BeamState) -> bool:
        """Return whether a state's game is only a transposition, quoted in a note to `host`."""
        first, before = state.first_fragment, host.parent
        if before is None or not host.lines or first.start < before.fragment.end:
            return False
        if first.is_prominent or self._is_divided(before.fragment, first):
            return False
        is_same = any(line.position.cells == host.lines[0].position.cells for line in state.lines)
        return is_same and (before.looks_like(host.fragment) or not first.formatting & LEADING)

    def _is_divided(self, first: Fragment, second: Fragment) -> bool:
        """Return whether a heading stands between two fragments."""
        return self._breaks.headings.any_between(first.end, second.start)

    def _new_games(self, fragment: Fragment, successors: list[BeamState]) -> Iterator[BeamState]:
        """Yield the states in which a fragment starts a game, with the last preamble or without."""
        if self._preamble is not None and not self._applies(self._preamble, fragment, successors):
            self._preamble = None
        preamble, starts_sequence = self._preamble, fragment.previous is None
        is_line = starts_sequence and len(fragment.moves) >= _SHORTEST_LINE
        is_row = fragment.is_prominent and len(fragment.sequence.moves) > 1
        if preamble and starts_sequence and (fragment.ply is not None or is_line or is_row):
            state = start_game(fragment, preamble, self._best_before_preamble)
            if state is not None:
                yield state
                is_plainly_first = (
                    fragment.formatting & PROMINENT == PROMINENT and fragment.ply is not None
                )
                if preamble.has_tags or is_row or is_plainly_first:
                    self._preamble = None
                if preamble.has_tags:
                    return
        may_start = fragment.starts_game or (fragment.ply is None and is_line)
        if may_start and (state := start_game(fragment, None, self._best)):
            yield state

    def _applies(self, preamble: Preamble, fragment: Fragment, successors: list[BeamState]) -> bool:
        """Return whether a game that starts with a fragment may still use a preamble."""
        gap = (preamble.end, fragment.start)
        distance = fragment.start - preamble.end
        if preamble.has_tags:
            is_open = distance < _NEARBY or not self._breaks.titles.any_between(*gap)
            return is_open and distance < _FARTHEST_FRAGMENT
        if any(self._goes_on_past(preamble, state) for state in successors):
            return False
        farthest = _FARTHEST_FROM_POSITION * (3 if fragment.is_prominent else 1)
        return distance < farthest and not self._breaks.headings.any_between(*gap)

    def _goes_on_past(self, diagram: Preamble, state: BeamState) -> bool:
        """Return whether a state continues the best game across a diagram, at the expected ply.

        If so, the diagram illustrates that game and does not start a new one. This holds even if a
        misprint has made the game's position unknown.
        """
        parent, fragment = state.parent, state.fragment
        best = self._best_before_preamble
        if parent is None or best is None or parent.first_fragment is not best.first_fragment:
            return False
        shown = diagram.position.cells if diagram.position else None
        if parent.lines and all(bytes(line.position.cells) != shown for line in parent.lines):
            return False
        is_due = fragment.ply == parent.due_ply and parent.looks_like(fragment)
        return is_due and not self._is_divided(parent.fragment, fragment)

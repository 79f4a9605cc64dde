"""Defines the states of the beam search, the transitions between them, and their scores.

Legality cannot identify the main line, since the variations in notes are legal too. So formatting
decides: a ply scores more if it is printed prominently, as in bold or in a row of its own, and a
fragment is penalized if it is formatted differently from the main line so far.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from chesslang import ir
from chesslang.extraction.moves.fragments import (
    IN_BOLD,
    IN_ROW,
    INDENTED,
    LEADING,
    PROMINENT,
    UPRIGHT,
    Fragment,
)
from chesslang.extraction.moves.preambles import Preamble
from chesslang.extraction.moves.sections import SectionBreaks
from chesslang.extraction.moves.sequences import PrintedMove
from chesslang.extraction.search.legality import try_moves
from chesslang.interpreter.tree import Line
from chesslang.rules.movegen import is_checkmate

# A ply scores 1, and this much more for each bit of its formatting.
_WEIGHTS = {IN_BOLD: 2.0, IN_ROW: 1.5, LEADING: 0.5, INDENTED: 0.25, UPRIGHT: 0.25}
_PLY_SCORES = [
    1 + sum(weight for bit, weight in _WEIGHTS.items() if formatting & bit)
    for formatting in range(sum(_WEIGHTS) + 1)
]
_UNCHECKED_SHARE = 0.6  # A ply keeps this share of its score if the position is unknown.
_NOTE_SHARE = 0.3  # A ply keeps this share for each sign that it is in a note.
_RESULT_BONUS = 2.0

# The penalties.
_NEW_GAME = 2.0
_UNUSUAL_FORMATTING = 2.0  # Times the weight and the streak of each formatting bit it lacks.
_HYPOTHETICAL = 2.5  # For moves that come with words such as "if" or "was better".
_UNNUMBERED = 2.0
_MID_SEQUENCE = 3.0  # For joining a sequence after its start.
_MISNUMBERED = 3.0
_PAST_HEADING = 1.0
_PAST_END = 8.0  # For going on after a title, or after words that end a game.
_ILLEGAL_IN_PROSE = 4.0
_SLIGHT = 0.5

_LONGEST_STREAK, _BROKEN_STREAK = 5, -3
# These lengths are in plies.
_SMALL_GAP = _MOST_REPEATED = 4
_LONG_LINE = 6


@dataclass(slots=True, eq=False)
class BeamState:
    """One way to read the document as games, up to the end of one fragment."""

    parent: "BeamState | None"
    """The state before. For a game's first state, that is the last state of the game before."""
    first_fragment: Fragment
    fragment: Fragment
    moves: list[PrintedMove]
    """The moves that it takes from its fragment."""
    legal_count: int
    """How many of those are legal."""
    lines: list[Line]
    """One line for each way to resolve the game's ambiguous moves.

    After a misprint this is empty: the position is unknown, and only move numbers can be checked.
    """
    due_ply: int
    """The ply that the next fragment should start at, as the document's numbers count."""
    ply_count: int
    score: float
    """The score of the whole document so far."""
    streaks: tuple[int, ...]
    """For each formatting bit, a count that rises with each fragment that has it.

    A fragment without the bit resets it to `_BROKEN_STREAK`, which is below zero.
    """
    missing_plies: int = 0
    """How many plies the document leaves out before these moves."""
    preamble: Preamble | None = None
    lowest_ply_score: float = 0.0
    """The least that a ply of the next fragment must score.

    Once a bold move with the expected number has been skipped, a plain one may not replace it.
    """
    has_skipped_move: bool = False
    """Whether it skipped a move with the expected number. A later one is then probably a note."""
    has_left_sequence: bool = False
    """Whether it skipped the move printed right after its last one, a stronger sign of the same."""

    @property
    def is_first(self) -> bool:
        return self.fragment is self.first_fragment

    def usual_formatting(self) -> int:
        """Return the prominent bits that the game's latest fragments have had."""
        pairs = zip(_WEIGHTS, self.streaks, strict=True)
        return sum(bit for bit, streak in pairs if streak > 0) & PROMINENT

    def looks_like(self, fragment: Fragment) -> bool:
        """Return whether a fragment is marked as the main line has been: in bold, or in a row."""
        usual = self.usual_formatting()
        return bool(fragment.formatting & (IN_BOLD if usual & IN_BOLD else usual))

    def is_checkmate(self) -> bool:
        return bool(self.lines) and all(is_checkmate(line.position) for line in self.lines)

    def skip(self, fragment: Fragment) -> None:
        """Record that the game goes on without a fragment."""
        is_due = fragment.ply == self.due_ply
        self.has_left_sequence |= fragment.previous is self.fragment and (
            is_due or fragment.ply is None
        )
        is_offered = is_due and not fragment.is_hypothetical
        self.has_skipped_move |= is_offered or fragment.previous is self.fragment
        if is_due and self.looks_like(fragment):
            lowest = _PLY_SCORES[fragment.formatting] - _WEIGHTS[LEADING]
            self.lowest_ply_score = max(self.lowest_ply_score, lowest)


def score_moves(fragment: Fragment, moves: list[PrintedMove], legal_count: int) -> float:
    """Return the score of some moves of a fragment, of which the first `legal_count` are legal.

    Each later move earns `_UNCHECKED_SHARE` of a legal one's score, or half that if unreadable.
    """
    readable = sum(move.token.kind == ir.MOVE for move in moves[legal_count:])
    unchecked = _UNCHECKED_SHARE * (readable + len(moves) - legal_count) / 2
    return _PLY_SCORES[fragment.formatting] * (legal_count + unchecked)


def start_game(
    fragment: Fragment, preamble: Preamble | None, parent: BeamState | None
) -> BeamState | None:
    """Return the state in which a new game starts with a fragment, if it can."""
    board = (preamble or Preamble()).board_for(fragment)
    if board is None:
        return None
    lines, legal_count = try_moves([Line(board)], fragment.moves)
    has_tags = preamble is not None and preamble.has_tags
    fewest_legal = _LONG_LINE if fragment.ply is None else int(preamble is not None)
    if not (lines or has_tags) and legal_count < fewest_legal:
        return None
    gain = score_moves(fragment, fragment.moves, legal_count)
    if not (fragment.is_prominent or has_tags):
        # A game that a note quotes must not outweigh the rest of the game around that note.
        gain = min(gain, _NEW_GAME + _SLIGHT) + gain / 1_000
        gain -= _SLIGHT / 2 * fragment.is_hypothetical
    penalty = 0 if has_tags else _NEW_GAME - _SLIGHT / 2 * bool(preamble)
    return BeamState(
        parent,
        fragment,
        fragment,
        fragment.moves,
        legal_count,
        lines,
        due_ply=2 * board.fullmove_number - 2 + board.turn + len(fragment.moves),
        ply_count=len(fragment.moves),
        score=(parent.score if parent else 0) + gain - penalty,
        streaks=_extend_streaks((0,) * len(_WEIGHTS), fragment),
        preamble=preamble,
    )


def _extend_streaks(streaks: tuple[int, ...], fragment: Fragment) -> tuple[int, ...]:
    return tuple(
        min(streak + 1, _LONGEST_STREAK) if fragment.formatting & bit else _BROKEN_STREAK
        for bit, streak in zip(_WEIGHTS, streaks, strict=True)
    )


class Transition:
    """Generates the states that result from continuing one state's game with one fragment."""

    def __init__(
        self, text: str, breaks: SectionBreaks, state: BeamState, fragment: Fragment
    ) -> None:
        self._text, self._breaks = text, breaks
        self._state, self._fragment = state, fragment
        self._gap = (state.fragment.end, fragment.start)
        self._is_adjacent = fragment.previous is state.fragment
        # A fragment that directly follows the game's moves, or is formatted like them, is taken
        # to belong to the game even if its moves are illegal.
        self._belongs = self._is_adjacent or state.looks_like(fragment)

    def successors(self) -> Iterator[BeamState]:
        """Yield a state for each way in which the fragment can continue the game."""
        fragment, belongs = self._fragment, self._belongs
        ply, due = fragment.ply, self._state.due_ply
        if _PLY_SCORES[fragment.formatting] < self._state.lowest_ply_score:
            return
        if ply is None:
            if due % 2 or not fragment.moves[0].for_black:
                yield from self._without_number()
        elif ply == due:
            yield from self._advance(0)
        elif ply + 1 == due and due % 2 and len(fragment.moves) == 1 and (self._is_adjacent or ply):
            # Old books give Black's move a bare number.
            yield from self._advance(_SLIGHT if belongs else _HYPOTHETICAL, may_fail=belongs)
        elif not fragment.starts_game:
            yield from self._out_of_turn(ply)

    def _without_number(self) -> Iterator[BeamState]:
        """Yield the states for a fragment that has no move number."""
        fragment = self._fragment
        # A document that prints its moves in bold may print the names of squares in bold too.
        is_alone = len(fragment.sequence.moves) == 1 and not fragment.formatting & IN_ROW
        belongs = self._belongs and not (is_alone and fragment.moves[0].is_square)
        if self._is_adjacent:
            return self._advance(0)
        if belongs and fragment.formatting & IN_BOLD and not is_alone:
            return self._advance(0)
        if belongs and fragment.formatting & IN_BOLD:
            return self._advance(0, may_fail=self._state.due_ply % 2 == 1)
        return self._advance(_UNNUMBERED + _WEIGHTS[IN_ROW] * self._belongs, may_fail=belongs)

    def _out_of_turn(self, ply: int) -> Iterator[BeamState]:
        """Yield the states for a fragment whose move number is not the expected one.

        The document may repeat its last moves, misprint the number, or leave some moves out.
        """
        state, fragment = self._state, self._fragment
        jump = ply - state.due_ply
        if fragment.formatting & (PROMINENT | LEADING) and self._repeats_moves(-jump):
            yield from self._advance(_SLIGHT, repeated=-jump, may_fail=self._belongs)
        is_same_side = jump % 2 == 0
        has_one_number = not any(move.number for move in fragment.moves[1:])
        if self._is_adjacent and fragment.formatting & IN_ROW and (jump < 0 or has_one_number):
            if is_same_side or len(fragment.moves) == 1:
                yield from self._advance(_MISNUMBERED, may_fail=not state.lines)
            if is_same_side and jump < 0:  # The later numbers may count on from the wrong one.
                for successor in self._advance(_MISNUMBERED, may_fail=False):
                    yield replace(successor, due_ply=ply + len(fragment.moves))
        if jump > 0 and self._may_follow_gap(jump):
            yield from self._advance(_MISNUMBERED, missing=jump)

    def _may_follow_gap(self, missing: int) -> bool:
        """Return whether the fragment may continue the game after `missing` omitted plies."""
        if self._belongs and missing <= _SMALL_GAP:
            return True
        is_line = len(self._fragment.moves) >= _LONG_LINE and not self._fragment.is_hypothetical
        is_divided = self._breaks.headings.any_between(*self._gap)
        is_near = missing <= _SMALL_GAP and not self._state.usual_formatting()
        return is_line and not is_divided and (self._belongs or is_near)

    def _repeats_moves(self, count: int) -> bool:
        """Return whether the fragment starts by printing the game's last `count` moves again."""
        state, moves = self._state, self._fragment.moves
        if not 0 < count <= min(_MOST_REPEATED, len(moves) - 1, state.ply_count):
            return False
        played = state.moves[-count:]
        while len(played) < count and state.parent is not None:
            state = state.parent
            played = state.moves[-count:] + played
        texts = [self._text[move.token.start : move.token.end] for move in played[-count:] + moves]
        return texts[:count] == texts[count : 2 * count]

    def _advance(
        self, penalty: float, *, repeated: int = 0, missing: int = 0, may_fail: bool = True
    ) -> Iterator[BeamState]:
        """Yield the state after the fragment's moves, unless they cannot continue the game.

        The first `repeated` moves are dropped, and `missing` plies are assumed to come before the
        rest. With `may_fail`, the moves need not be legal, and the position may become unknown.
        """
        state, fragment = self._state, self._fragment
        moves = fragment.moves[repeated:]
        lines, legal_count = try_moves(state.lines, moves) if not missing else ([], 0)
        if not lines and (not may_fail or self._has_ended() or state.is_checkmate()):
            return
        if state.lines and not lines:
            is_optional = fragment.ply is None and not fragment.is_prominent
            penalty += _SLIGHT * (1 + is_optional) if self._belongs else _ILLEGAL_IN_PROSE
        signs_of_note = fragment.is_hypothetical + state.has_skipped_move
        gain = score_moves(fragment, moves, legal_count)
        if not fragment.is_prominent:
            gain *= _NOTE_SHARE**signs_of_note
            gain = min(gain, _SLIGHT) if state.has_left_sequence else gain
        gain += _RESULT_BONUS * bool(lines and fragment.result)
        is_new_row = not self._is_adjacent or "\n" in self._text[slice(*self._gap)]
        yield BeamState(
            state,
            state.first_fragment,
            fragment,
            moves,
            legal_count,
            lines,
            due_ply=state.due_ply + missing + len(moves),
            ply_count=state.ply_count + missing + len(moves),
            score=state.score + gain - penalty - self._gap_penalty() - self._formatting_penalty(),
            streaks=_extend_streaks(state.streaks, fragment) if is_new_row else state.streaks,
            missing_plies=missing,
        )

    def _has_ended(self) -> bool:
        has_result = self._state.fragment.result is not None
        return has_result or self._breaks.titles.any_between(*self._gap)

    def _gap_penalty(self) -> float:
        """Return the penalty for what stands between the game so far and the fragment."""
        if self._is_adjacent:
            return 0
        # A note may say "he could have resigned", so such words yield to clear formatting.
        is_clear = self._belongs and self._fragment.ply is not None
        has_end_words = not is_clear and self._breaks.game_ends.any_between(*self._gap)
        is_past_end = self._has_ended() or has_end_words
        return (
            _PAST_END * is_past_end
            + _PAST_HEADING * self._breaks.headings.any_between(*self._gap)
            + _MID_SEQUENCE * (self._fragment.previous is not None)
            + _HYPOTHETICAL * self._fragment.is_hypothetical
        )

    def _formatting_penalty(self) -> float:
        """Return the penalty for a fragment that is not formatted like the game so far.

        If the main line is in bold, the penalty is cut to a tenth for a bold fragment. Otherwise it
        is cut to a tenth for the game's final moves, which books often put in a sentence.
        """
        state, fragment = self._state, self._fragment
        formatting = fragment.formatting | (IN_ROW | LEADING | INDENTED) * self._is_adjacent
        penalty = _UNUSUAL_FORMATTING * sum(
            weight * max(streak, 0)
            for (bit, weight), streak in zip(_WEIGHTS.items(), state.streaks, strict=True)
            if not formatting & bit
        )
        if state.usual_formatting() & IN_BOLD:
            return penalty / 10 if formatting & IN_BOLD else penalty
        sequence = fragment.sequence
        has_result = sequence.result and (sequence.has_numeric_result or formatting & LEADING)
        is_final = has_result or self._breaks.game_ends.any_between(sequence.end, sequence.end + 30)
        return penalty / 10 if is_final and not fragment.is_hypothetical else penalty

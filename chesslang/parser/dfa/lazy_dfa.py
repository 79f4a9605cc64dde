"""Matches a list of regexes with a lazy DFA, which is many times faster than `re` when compiled.

Each DFA state stands for a list of NFA threads. A transition is computed from the NFA when the
input first needs it, and is cached in a table with a row for each state and a column for each ASCII
character. Two kinds of transition are cached only in a dictionary: those on other characters, and
those that depend on a lookaround, for which `re` is run each time.

The *outcome* of a match is the index of the regex that matched, or NO_MATCH, or UNDECIDED. The last
means that the caller must fall back on `re`, as when the states or the dictionary reach a limit.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from typing import Any, Final

from chesslang.grammar.re_internals import Lookaround
from chesslang.parser.dfa.nfa import (
    END_OF_TEXT,
    NAME_END,
    NAME_START,
    NO_MATCH,
    UNDECIDED,
    VALUE_END,
    VALUE_START,
    Nfa,
    Thread,
)
from chesslang.parser.tokens import NON_ASCII, ascii_codes
from chesslang.raw import STEPS_SIZE, follow_steps

DEAD: Final = 0  # The state from which nothing can match.
START: Final = 1

# A transition is one int, and is 0 in the table until it has been computed.
#   Bits 0-9     The next state.
#   Bits 10-13   Which captures (the name and the value) start or end before this character.
#   Bits 14-19   The flags of the match that ends before this character, if one does.
#   Bits 20-30   That match's outcome plus _OUTCOME_BIAS. It is 0 if there is no match and the next
#                state is not DEAD, so that the commonest transitions are just a state's number.
_STATE_MASK: Final = 0x3FF
_BOUNDARIES_SHIFT: Final = 10
_FLAGS_SHIFT: Final = 14
_OUTCOME_SHIFT: Final = 20
_OUTCOME_BIAS: Final = 3
_GIVE_UP: Final = (UNDECIDED + _OUTCOME_BIAS) << _OUTCOME_SHIFT
_DEAD_END: Final = (NO_MATCH + _OUTCOME_BIAS) << _OUTCOME_SHIFT | DEAD

_ROW_SIZE: Final = NON_ASCII + 1
_MAX_STATES: Final = _STATE_MASK
_MAX_REGEXES: Final = 2_000
_MAX_TRANSITIONS: Final = 100_000
_MAX_LOOKAROUNDS: Final = 4  # For one transition.


class LazyDfa:
    """Matches regexes in one text at a time. Call `set_text`, then `match_end` for each token."""

    def __init__(self, regexes: list[str]) -> None:
        # An earlier regex beats a later one, so leaving out the last ones never changes a match.
        # Where only they would match, the outcome is NO_MATCH, and the lexer then asks `re`.
        nfa = Nfa(regexes[:_MAX_REGEXES])
        self._nfa: Final[Nfa] = nfa
        self._threads: Final[list[tuple[Thread, ...]]] = [(), nfa.start]  # By state.
        self._states: Final[dict[tuple[Thread, ...], int]] = {(): DEAD, nfa.start: START}
        table = bytearray(4 * _ROW_SIZE * _MAX_STATES)
        self._table: Final[memoryview] = memoryview(table).cast("i")
        # For `follow_steps`: the transitions that only go to another state, among the first 256.
        self._steps: Final[bytearray] = bytearray(STEPS_SIZE)
        # The key is a state and a representative character. The entry is a transition, or a tuple
        # of a lookaround's `match` method and the two entries for when it fails and matches.
        self._transitions: Final[dict[tuple[int, int], Any]] = {}
        # Characters that no regex tells apart form a class, represented by the first one seen.
        self._representatives: Final[dict[int, int]] = {}
        self._by_signature: Final[dict[object, int]] = {}
        self.text: str = ""
        self.codes: bytes = b""
        # The last match: its regex's index or NO_MATCH or UNDECIDED, its flags and its captures.
        self.outcome: int = NO_MATCH
        self.flags: int = 0
        self.name_start: int = 0
        self.name_end: int = 0
        self.value_start: int = 0
        self.value_end: int = 0

    def set_text(self, text: str) -> None:
        if text is not self.text:
            self.text, self.codes = text, ascii_codes(text)

    def match_end(self, start: int, end: int) -> int:
        """Match at the start of `text[start:end]`, set `outcome`, and return the match's end."""
        codes: bytes = self.codes
        state: int = START
        match_end: int = start
        position: int = start
        transition: int
        self.outcome = NO_MATCH
        while True:
            if state < 256:
                reached: int = follow_steps(codes, position, end, self._steps, state)
                position, state = reached >> 8, reached & 255
            transition = self._table[state * _ROW_SIZE + codes[position]] if position < end else 0
            if transition == 0:
                transition = self._transition_at(state, self.text, position, end)
            state = transition & _STATE_MASK
            if transition != state:
                if transition >> _BOUNDARIES_SHIFT & 15:
                    self._save_captures(transition >> _BOUNDARIES_SHIFT, position)
                outcome: int = (transition >> _OUTCOME_SHIFT) - _OUTCOME_BIAS
                if outcome >= 0 or outcome == UNDECIDED:
                    match_end, self.outcome = position, outcome
                    self.flags = transition >> _FLAGS_SHIFT & 63
                if state == DEAD:
                    return match_end
            position += 1

    def state_after(self, start: int, end: int) -> int:
        """Return the state after a span, or UNDECIDED if more than its characters decide that."""
        state: int = START
        position: int
        for position in range(start, end):
            transition: int = self._table[state * _ROW_SIZE + self.codes[position]]
            if transition == 0:
                return UNDECIDED
            state = transition & _STATE_MASK
            if state == DEAD:
                break
        return state

    def is_dead_end(self, state: int, position: int, end: int) -> bool:
        """Return whether a state is known to find no further match, from `position` on."""
        while state != DEAD and position < end:
            transition: int = self._table[state * _ROW_SIZE + self.codes[position]]
            if not 0 < transition <= _STATE_MASK:
                return transition == _DEAD_END
            state, position = transition, position + 1
        return state == DEAD

    def viable_prefix_length(self, text: str) -> int:
        """Return how many characters at the start of a text could begin a match."""
        state: int = START
        for position in range(len(text)):
            state = self._transition_at(state, text, position, len(text)) & _STATE_MASK
            if state == DEAD:
                return position
        return len(text)

    def peek(self, state: int, code: int) -> tuple[int, int, int]:
        """Look up the transition from a state on the character `code`, without reading any text.

        Return the next state, and the outcome and flags of a match that ends just before the
        character. The outcome is UNDECIDED if the transition depends on a lookaround.
        """
        entry: Any = self._lookup(state, code)
        transition: int = entry if isinstance(entry, int) else _GIVE_UP
        biased: int = transition >> _OUTCOME_SHIFT
        outcome: int = biased - _OUTCOME_BIAS if biased else NO_MATCH
        return transition & _STATE_MASK, outcome, transition >> _FLAGS_SHIFT & 63

    def _save_captures(self, boundaries: int, position: int) -> None:
        self.flags = 0  # The captures of any earlier match are overwritten, so disown them.
        if boundaries & NAME_START:
            self.name_start = position
        if boundaries & NAME_END:
            self.name_end = position
        if boundaries & VALUE_START:
            self.value_start = position
        if boundaries & VALUE_END:
            self.value_end = position

    def _transition_at(self, state: int, text: str, position: int, end: int) -> int:
        """Find a transition that is not in the table, running `re` on any lookarounds."""
        entry: Any = self._lookup(state, ord(text[position]) if position < end else END_OF_TEXT)
        while isinstance(entry, tuple):
            entry = entry[1] if entry[0](text, position, end) is None else entry[2]
        transition: int = entry
        return transition

    def _lookup(self, state: int, code: int) -> Any:
        """Return an entry of `_transitions`, which is computed and stored if it is new."""
        if len(self._representatives) + len(self._transitions) > _MAX_TRANSITIONS:
            return _GIVE_UP
        if code not in self._representatives:
            signature = self._nfa.signature(code)
            self._representatives[code] = self._by_signature.setdefault(signature, code)
        key = (state, self._representatives[code])
        entry = self._transitions.get(key)
        if entry is None:
            entry = self._transitions[key] = self._build_transition(state, code, {})
        if 0 <= code < NON_ASCII and isinstance(entry, int):
            self._table[state * _ROW_SIZE + code] = entry
            if state < 256 and entry < 256:
                self._steps[state * 256 + code] = entry
        return entry

    def _build_transition(self, state: int, code: int, answers: dict[Lookaround, bool]) -> Any:
        """Compute an entry of `_transitions`. `answers` has the assumed lookaround results."""
        may_ask: bool = len(answers) < _MAX_LOOKAROUNDS
        step = self._nfa.advance(self._threads[state], code, answers if may_ask else None)
        if step.lookaround is not None:
            if_fails = self._build_transition(state, code, answers | {step.lookaround: False})
            if_matches = self._build_transition(state, code, answers | {step.lookaround: True})
            return step.lookaround.regex.match, if_fails, if_matches
        if step.threads not in self._states:
            if len(self._threads) == _MAX_STATES:
                return _GIVE_UP
            self._states[step.threads] = len(self._threads)
            self._threads.append(step.threads)
        transition = self._states[step.threads] | step.boundaries << _BOUNDARIES_SHIFT
        if step.outcome == NO_MATCH and step.threads:
            return transition
        outcome = step.outcome + _OUTCOME_BIAS
        return transition | step.flags << _FLAGS_SHIFT | outcome << _OUTCOME_SHIFT

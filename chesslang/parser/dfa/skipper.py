"""Skips movetext without making tokens, for commands that need only a game's tags and its text.

The lexer's DFA stops after each token, and goes back if it has read too far. This second lazy DFA
does neither. Its state is a list of lexer states: the token being read, and then the tokens that
would follow if that one turned out to end where it last could. So it reads each character once.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from chesslang.ir import ERROR, MOVE, MOVE_NUMBER
from chesslang.limits import MAX_TOKEN_CHARACTERS
from chesslang.parser.dfa.lazy_dfa import DEAD, START
from chesslang.parser.tokens import NON_ASCII
from chesslang.raw import skip_marked

# These stand beside the kinds of instruction.
GAP: Final = -1
NO_TOKEN: Final = -2

# Takes a state of the lexer's DFA and a character. Returns the next state, and the kind of token
# that can end before the character. The kind is ERROR for any token that must not be skipped.
DfaStep = Callable[[int, int], tuple[int, int]]
# A state of the lexer's DFA, the kind that it last matched, and whether the token could be the
# move number 1 at the start of a line.
_OpenToken = tuple[int, int, bool]
# The open tokens, and whether the line is blank so far.
_State = tuple[tuple[_OpenToken, ...], bool]

_ROW_SIZE: Final = NON_ASCII + 1
_MAX_STATES: Final = 2_000

# A transition is the offset of the next state's row, plus these flags. It is 0 until computed.
_MOVE_ENDED: Final = 1
_TOKEN_STARTS: Final = 2
_STOP: Final = 4
_ROW_MASK: Final = 0x7FFF_FFFF & -_ROW_SIZE  # With no sign bit, the C compiler drops a test.


class MovetextSkipper:
    """Skips moves, move numbers, comments and NAGs.

    It stops at anything else, and at a number that could begin a new game, such as `1.` at the
    start of a line.
    """

    def __init__(self, step: DfaStep) -> None:
        self._step: Final[DfaStep] = step
        self._states: Final[list[_State]] = [((), False), (((START, NO_TOKEN, True),), True)]
        self._numbers: Final[dict[_State, int]] = {}
        table = bytearray(4 * _ROW_SIZE * _MAX_STATES)
        self._table: Final[memoryview] = memoryview(table).cast("i")
        # For `skip_marked`, with the same rows: 1 where a character leaves the state as it is.
        self._loops: Final[bytearray] = bytearray(_ROW_SIZE * _MAX_STATES + 256)
        self.reached: int = 0  # How far the last call of `skip` read.

    def skip(self, codes: bytes, position: int, end: int) -> int:
        """Return the furthest start of a token that still has a move at or after it."""
        row: int = _ROW_SIZE
        token_start: int = position
        safe_end: int = position
        table: memoryview = self._table
        end = min(end, position + MAX_TOKEN_CHARACTERS)  # So no token that is skipped is too long.
        while position < end:
            code: int = codes[position]
            transition: int = table[row + code]
            if transition == row:  # As in the text of a comment.
                position = skip_marked(codes, position + 1, end, self._loops, row)
                continue
            if transition == 0:
                transition = self._build_transition(row // _ROW_SIZE, code)
                table[row + code] = transition
                self._loops[row + code] = 1 if transition == row else 0
            safe_end = token_start if transition & _MOVE_ENDED else safe_end
            if transition & _STOP:
                break
            token_start = position if transition & _TOKEN_STARTS else token_start
            row = transition & _ROW_MASK
            position += 1
        self.reached = position
        return safe_end

    def _build_transition(self, number: int, code: int) -> int:
        if code == NON_ASCII:
            return _STOP
        open_tokens, line_is_blank = self._states[number]
        tokens: list[_OpenToken] = []
        flags: int = 0
        has_new_token: bool = False
        for state, kind, may_be_move_one in open_tokens:
            state, ended = (DEAD, NO_TOKEN) if state == DEAD else self._step(state, code)
            tokens.append((state, kind if ended == NO_TOKEN else ended, may_be_move_one))
            if ended != NO_TOKEN:
                # A longer match replaces the tokens that were open after this one.
                state, empty_match = self._step(START, code)
                may_be_move_one = line_is_blank and chr(code) not in "23456789"
                is_usable = empty_match == NO_TOKEN
                tokens.append(
                    (state, NO_TOKEN, may_be_move_one) if is_usable else (DEAD, ERROR, False)
                )
                has_new_token = True
                break
        while tokens[0][0] == DEAD:
            _, kind, may_be_move_one = tokens.pop(0)
            if kind in (NO_TOKEN, ERROR) or (kind == MOVE_NUMBER and may_be_move_one):
                return flags | _STOP
            flags |= _MOVE_ENDED if kind == MOVE else 0
        flags |= _TOKEN_STARTS if has_new_token and len(tokens) == 1 else 0
        after = (tuple(tokens), code == ord("\n") or (line_is_blank and chr(code).isspace()))
        if after not in self._numbers:
            if len(self._states) == _MAX_STATES:
                return _STOP
            self._numbers[after] = len(self._states)
            self._states.append(after)
        next_number: int = self._numbers[after]
        return next_number * _ROW_SIZE | flags

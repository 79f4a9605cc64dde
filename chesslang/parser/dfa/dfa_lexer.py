"""Tokenizes long texts with the lazy DFA, and makes the commonest tokens without a parse tree.

Moves, numbers and other short tokens repeat, so their instructions come from a cache. A *word* is
such a token together with the space after it. For a word that has been seen before, the DFA runs
only on the text that follows, to make sure that it does not lengthen the token, as `e.p.` would.

Tags and comments seldom repeat, so their instructions are made straight from the DFA's captures,
which are the groups of its regexes. A *gap* is text that is skipped between tokens.

Any token that is unusual, or that the DFA cannot decide, goes to `TokenRules`, as it does in the
regex lexer.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from array import array
from threading import Lock
from typing import TYPE_CHECKING, Any, Final

from chesslang.ir import (
    COMMENT,
    ERROR,
    MOVE,
    MOVE_NUMBER,
    OPERATION,
    Comment,
    Instruction,
    MoveNumber,
    MovePattern,
    Tag,
    new_comment,
    new_tag,
)
from chesslang.limits import MAX_TOKEN_CHARACTERS
from chesslang.parser.dfa.lazy_dfa import LazyDfa
from chesslang.parser.dfa.nfa import NAME_END, NAME_START, NO_MATCH, VALUE_END, VALUE_START
from chesslang.parser.dfa.skipper import GAP, NO_TOKEN, MovetextSkipper
from chesslang.parser.tokens import (
    LEX_BOUNDARIES,
    LEX_EVERYTHING,
    LEX_KINDS,
    LEX_MOVES,
    NON_ASCII,
    TokenBuffer,
    skip_space,
    skip_space_backward,
)
from chesslang.raw import MAX_PACKED, find_code, pack_codes, pack_word

if TYPE_CHECKING:
    from chesslang.parser.token_rules import TokenRule, TokenRules

_GAP_OUTCOME: Final = 0  # The DFA's first regex is the gap. The token rules follow it.
_COMMENT_CAPTURES: Final = VALUE_START | VALUE_END
_TAG_CAPTURES: Final = NAME_START | NAME_END | VALUE_START | VALUE_END

_CACHE_SIZE: Final = 1 << 14
_TAG_CACHE_SIZE: Final = 1_021  # A prime.
_SCRATCH_SIZE: Final = 4_096

# The lexer reads codes, which are one byte for each character. See `ascii_codes`.
_QUESTION_MARK: Final = ord("?")  # It too is stored as NON_ASCII, if the text is not all ASCII.
# No code is above NON_ASCII, which is 127, so adding 1 to each sets the top bit of that one alone.
_LOW_BITS: Final = 0x01_0101_0101_0101
_TOP_BITS: Final = 0x80_8080_8080_8080


class PackedCache:
    """A direct-mapped cache from short texts to an instruction and a number that is not negative.

    A dictionary would need a `str` as its key. Here the text is packed into one number instead.
    """

    def __init__(self) -> None:
        self.instructions: Final[list[Any]] = [None] * _CACHE_SIZE
        # Each slot has three C ints, which share a line of the CPU's cache: the two halves of the
        # key, and the number.
        self._slots: Final[memoryview] = memoryview(array("i", [0]) * (3 * _CACHE_SIZE))

    def number(self, key: int) -> int:
        """Return the number that is stored under a key, or -1."""
        at: int = 3 * _slot_of(key)
        if self._slots[at] == key >> 31 and self._slots[at + 1] == key & 0x7FFF_FFFF:
            return self._slots[at + 2]
        return -1

    def store(self, key: int, number: int, instruction: object) -> None:
        at: int = 3 * _slot_of(key)
        self._slots[at], self._slots[at + 1] = key >> 31, key & 0x7FFF_FFFF
        self._slots[at + 2], self.instructions[_slot_of(key)] = number, instruction


def _key_of(codes: bytes, start: int, stop: int) -> int:
    """Pack at most MAX_PACKED codes, with their count in the top byte."""
    return pack_codes(codes, start, stop) | (stop - start) << 8 * MAX_PACKED


def _slot_of(key: int) -> int:
    """Hash a key by multiplication."""
    return ((key ^ key >> 29) & 0x7FFF_FFFF) * 0x61C8_8647 >> 24 & _CACHE_SIZE - 1


class DfaLexer:
    """Finds the same tokens as `TokenRules.token_regex`, and adds them to a buffer."""

    def __init__(self, token_rules: TokenRules) -> None:
        rules = token_rules.rules
        self._token_rules: Final[TokenRules] = token_rules
        self._dfa: Final[LazyDfa] = LazyDfa(token_rules.dfa_regexes())
        self._rules: Final[list[TokenRule]] = rules
        self._rule_bodies: Final[list[object]] = [rule.body for rule in rules]
        self._plain_tags: Final[dict[str, str]] = token_rules.plain_tags
        self._tag_escape: Final[int] = ord(token_rules.tag_escape[0])
        self._is_gap: Final[bytes] = bytes([*token_rules.single_character_gaps(NON_ASCII), False])
        are_moves = [False] + [rule.is_statement for rule in rules]
        # The index of the regex for moves, which is past the end if no rule is for them.
        self._move_outcome: Final[int] = [*are_moves, True].index(True)
        # The instructions of short tokens, by their text and the DFA's outcome.
        self._tokens: Final[PackedCache] = PackedCache()
        # The same for words, by their text with its space. The number is the DFA's state after it.
        self._words: Final[PackedCache] = PackedCache()
        # A direct-mapped cache too, so that a tag's name need not be cut out of the text.
        self._placeholder_tags: Final[list[Tag | None]] = [None] * _TAG_CACHE_SIZE
        self._placeholder_comment: Comment = Comment("")
        self._placeholder_move: Final[Instruction] = MovePattern()
        self._skipper: Final[MovetextSkipper] = MovetextSkipper(self._step_for_skipper)
        # Offsets are gathered here, where compiled code stores them without making objects.
        self._start_array: Final[array[int]] = array("i", [0]) * _SCRATCH_SIZE
        self._end_array: Final[array[int]] = array("i", [0]) * _SCRATCH_SIZE
        self._starts: Final[memoryview] = memoryview(self._start_array)
        self._ends: Final[memoryview] = memoryview(self._end_array)
        self._lock: Final[Any] = Lock()  # Threads share all of the above.

    def tokenize(self, buffer: TokenBuffer, position: int, end: int, mode: int) -> int:
        """Add tokens to a buffer, and return the offset that was reached.

        This stops before unreadable text, and after an operation or an error token.
        """
        instructions = buffer.instructions
        with self._lock:
            self._dfa.set_text(buffer.text)
            while True:
                before: int = len(instructions)
                position = self._fill(instructions, position, min(end, len(buffer.text)), mode)
                count: int = len(instructions) - before
                buffer.starts.extend(self._start_array[:count])
                buffer.ends.extend(self._end_array[:count])
                if count < _SCRATCH_SIZE or instructions[-1].kind >= OPERATION:
                    return position

    def _fill(self, instructions: list[Instruction], position: int, end: int, mode: int) -> int:
        """Do the work of `tokenize` until the scratch arrays are full. This is the hot loop."""
        dfa = self._dfa
        codes: bytes = dfa.codes
        is_gap: bytes = self._is_gap
        words: PackedCache = self._words
        token: Any  # Not an Instruction, since compiled code would test its class each time.
        stop: int
        count: int = 0
        moves: int = 0  # Since the last token that could start a game.
        skipper_reached: int = 0
        words_end: int = end - 8 if mode >= LEX_MOVES else 0
        while position < end and count < _SCRATCH_SIZE:
            if is_gap[codes[position]]:
                position += 1
                continue
            word: int = pack_word(codes, position) if position < words_end else 0
            after_space: int = position + (word >> 8 * MAX_PACKED)
            state: int = words.number(word) if word else -1
            if state >= 0 and dfa.is_dead_end(state, after_space, end):
                instructions.append(words.instructions[_slot_of(word)])
                self._starts[count], self._ends[count] = position, after_space - 1
                count, position = count + 1, after_space
                continue
            stop = position
            # Skip only after two moves, so that the splitter takes a later `1.` for a new game.
            if moves > 1 and position >= skipper_reached:
                stop = self._skipper.skip(codes, position, end)
                skipper_reached, token = self._skipper.reached, self._placeholder_move
            if stop == position:
                stop = dfa.match_end(position, end)
                if dfa.outcome < 0 or stop == position:
                    token, stop = self._token_rules.token_at(dfa.text, position, end)
                    if stop == position:
                        break
                elif dfa.outcome == _GAP_OUTCOME:
                    token = None
                elif dfa.outcome == self._move_outcome and mode <= LEX_KINDS:
                    token = self._placeholder_move
                else:
                    token = self._from_captures(position, stop, mode) if dfa.flags else None
                    if token is None:
                        token = self._from_cache(codes, dfa.outcome, position, stop, end)
                        if state < 0 and stop == after_space - 1:
                            self._learn_word(word, position, stop, token)
            if token is not None:
                instruction: Instruction = token
                instructions.append(token)
                self._starts[count], self._ends[count] = position, stop
                count += 1
                if instruction.kind >= OPERATION:
                    return stop
                if mode == LEX_BOUNDARIES:
                    is_move: bool = instruction.kind == MOVE
                    moves = 0 if _may_start_game(instruction) else moves + is_move
            position = stop
        return position

    def _learn_word(self, word: int, start: int, space: int, instruction: Instruction) -> None:
        """Remember a token that a space follows, unless it needed a lookaround or is not ASCII."""
        dfa = self._dfa
        if instruction.kind < OPERATION and not dfa.flags and self._is_gap[dfa.codes[space]]:
            state: int = dfa.state_after(start, space + 1)
            if state >= 0:
                self._words.store(word, state, instruction)

    def _from_cache(self, codes: bytes, outcome: int, start: int, stop: int, end: int) -> object:
        """Return the instruction for a match, lowering it only if its text is new."""
        if stop - start > MAX_PACKED:
            return self._lower(outcome, start, stop, end)
        key: int = _key_of(codes, start, stop)
        if self._tokens.number(key) == outcome:
            return self._tokens.instructions[_slot_of(key)]
        instruction = self._lower(outcome, start, stop, end)
        if not (key + _LOW_BITS) & _TOP_BITS:  # Texts that are not ASCII could share a key.
            self._tokens.store(key, outcome, instruction)
        return instruction

    def _lower(self, outcome: int, start: int, stop: int, end: int) -> Instruction:
        rule, text = self._rules[outcome - 1], self._dfa.text
        known: dict[str, Instruction] = rule.cache  # Looking here first saves a Python call.
        instruction: Instruction | None = known.get(text[start:stop])
        return rule.lower(text, start, stop, end) if instruction is None else instruction

    def _from_captures(self, start: int, stop: int, mode: int) -> Instruction | None:
        """Make the last match into a comment or a tag, if it is an ordinary one."""
        if stop - start > MAX_TOKEN_CHARACTERS:
            return None
        if self._dfa.flags == _COMMENT_CAPTURES:
            return self._make_comment(start, stop, mode)
        return self._make_tag(start, stop, mode) if self._dfa.flags == _TAG_CAPTURES else None

    def _make_comment(self, start: int, stop: int, mode: int) -> Comment | None:
        """Return None for a comment that lacks a delimiter or holds its own opening one."""
        dfa, text = self._dfa, self._dfa.text
        first, last = dfa.value_start, dfa.value_end
        if not start < first <= last < stop or self._contains(ord(text[start]), first, last):
            return None
        if mode == LEX_EVERYTHING:
            first = skip_space(text, first, last)
            last = skip_space_backward(text, first, last)
            return new_comment(text[first:last], self._rule_bodies[dfa.outcome - 1])
        comment = self._placeholder_comment
        if comment.opener != first - start or comment.closer != stop - last:
            comment = self._placeholder_comment = new_comment("", None)
            comment.opener, comment.closer = first - start, stop - last
        return comment

    def _make_tag(self, start: int, stop: int, mode: int) -> Tag | None:
        """Return None for a tag that is new, has a special meaning, or has an escape in it."""
        dfa, text = self._dfa, self._dfa.text
        first, last = dfa.value_start, dfa.value_end
        if self._contains(self._tag_escape, first, last):
            return None
        name_start, name_end = dfa.name_start, dfa.name_end
        if not name_start < name_end <= first:
            return None
        ending: int = pack_codes(dfa.codes, max(name_start, name_end - MAX_PACKED), name_end)
        slot: int = (ending + dfa.codes[name_start]) % _TAG_CACHE_SIZE
        tag: Tag | None = self._placeholder_tags[slot]
        if (
            tag is None
            or tag.start != first - start
            or tag.end != last - stop
            or len(tag.name) != name_end - name_start
            or not text.startswith(tag.name, name_start)
        ):
            name: str | None = self._plain_tags.get(text[name_start:name_end])
            if name is None:
                return None
            tag = self._placeholder_tags[slot] = new_tag(name, "", first - start, last - stop)
        if mode == LEX_EVERYTHING:
            return new_tag(tag.name, text[first:last], first - start, last - start)
        return tag

    def _contains(self, code: int, start: int, stop: int) -> bool:
        """Return whether a span of the text holds a code point."""
        if code < NON_ASCII and code != _QUESTION_MARK:
            return find_code(self._dfa.codes, code, start, stop) < stop
        return self._dfa.text.find(chr(code), start, stop) >= 0

    def _step_for_skipper(self, state: int, code: int) -> tuple[int, int]:
        """Describe a transition as the skipper's `DfaStep` does."""
        next_state, outcome, flags = self._dfa.peek(state, code)
        if outcome == NO_MATCH:
            return next_state, NO_TOKEN
        if outcome <= _GAP_OUTCOME:
            return next_state, GAP if outcome == _GAP_OUTCOME else ERROR
        is_comment: bool = flags == _COMMENT_CAPTURES
        return next_state, COMMENT if is_comment else self._rules[outcome - 1].skippable_kind


def _may_start_game(instruction: Instruction) -> bool:
    number: MoveNumber
    if instruction.kind != MOVE_NUMBER:
        return instruction.kind > MOVE_NUMBER
    number = instruction  # type: ignore[assignment]
    return number.value == 1

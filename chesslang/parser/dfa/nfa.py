"""Simulates regexes as an NFA, one character at a time, in the manner of a Pike VM.

A thread is one way in which a regex could still match. It holds the nodes that remain to be
matched. Threads are kept in the order in which a backtracking engine would try them, and a thread
that matches drops all those after it, so the match is the one that `re` would find.

Some nodes need more than one character to decide, such as a long lookahead or an atomic group.
If the first thread depends on a lookaround, `advance` asks its caller to run `re` on it. In any
other case the node is assumed to match, and the thread is flagged as approximate. A match by such
a thread has the outcome UNDECIDED, and the caller must use `re` for the whole token.

There are two captures, for the groups whose names start with `name_` and with `value_`. Unlike in
a full Pike VM, all threads share their offsets, which lets a DFA hold them.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final, NamedTuple

from chesslang.grammar.re_internals import (
    AT_END,
    GREEDY,
    LAZY,
    POSSESSIVE,
    Alternation,
    AtomicGroup,
    CharacterSet,
    GroupBoundary,
    Lookaround,
    RegexNode,
    RegexNodes,
    RegexParser,
    Repetition,
)

END_OF_TEXT: Final = -1  # Stands in for a code point.

# The outcome of a match is the index of its regex, or one of these.
NO_MATCH: Final = -1
UNDECIDED: Final = -2

# A thread's flags. The first four are the capture boundaries that it has passed.
NAME_START: Final = 1
NAME_END: Final = 2
VALUE_START: Final = 4
VALUE_END: Final = 8
_CAPTURES_INVALID: Final = 16  # The shared offsets are not this thread's, or it has other groups.
_APPROXIMATE: Final = 32

_CAPTURE_STARTS: Final = {"name": NAME_START, "value": VALUE_START}
_MAX_EXACT_COUNT: Final = 16  # A higher count would need too many DFA states.

Thread = tuple[RegexNodes, int]
"""The nodes that remain to be matched, and the flags."""


@dataclass(eq=False)
class _Accept(RegexNode):
    """The end of a regex."""

    outcome: int


_END_OF_LOOKAHEAD: Final = _Accept(0)
_GIVE_UP: Final = _Accept(UNDECIDED)


class NfaStep(NamedTuple):
    """What one character does to a list of threads."""

    threads: tuple[Thread, ...] = ()
    """The threads that have consumed the character."""
    outcome: int = NO_MATCH
    """The outcome of a match that ends before the character."""
    flags: int = 0
    """The flags of that match."""
    boundaries: int = 0
    """The capture boundaries that lie before the character, and must be saved there."""
    lookaround: Lookaround | None = None
    """If this is set, the step is unknown until the caller says whether it matches."""


class Nfa:
    """A list of regexes, of which the first that matches wins."""

    def __init__(self, regexes: list[str]) -> None:
        parser = RegexParser()
        self.start: tuple[Thread, ...] = tuple(
            ((*parser.parse(regex), _Accept(index)), 0) for index, regex in enumerate(regexes)
        )
        sets = parser.character_sets.values()
        self._literals: set[int | None] = {
            END_OF_TEXT,
            *(characters.only_code for characters in sets),
        }
        self._classes: list[CharacterSet] = [
            characters for characters in sets if characters.only_code is None
        ]
        self._unrolled: dict[Repetition, RegexNodes] = {}

    def signature(self, code: int) -> object:
        """Return a key that is equal for two code points which no character set tells apart."""
        if code in self._literals:
            return code
        character = chr(code)
        return tuple([characters.regex.match(character) is None for characters in self._classes])

    def advance(
        self,
        threads: tuple[Thread, ...],
        code: int,
        answers: Mapping[Lookaround, bool] | None = None,
    ) -> NfaStep:
        """Feed one code point to the threads.

        `answers` says which lookarounds match here. If it is None, none is asked about.
        """
        # Each entry has the flags that its thread had before this step, and those added since.
        pending = [(nodes, flags, 0) for nodes, flags in reversed(threads)]
        seen: set[Thread] = set()
        survivors: list[Thread] = []
        saved = kept = 0  # The boundaries that earlier threads save here, and that they rely on.
        while pending:
            nodes, old, new = pending.pop()
            node = nodes[0]
            if isinstance(node, CharacterSet) and not node.contains(code):
                continue
            if (nodes, (old | new) & _APPROXIMATE) in seen:
                continue
            seen.add((nodes, (old | new) & _APPROXIMATE))
            if isinstance(node, (CharacterSet, _Accept)):
                flags = old | new
                # All threads share one set of capture offsets. On a conflict the earlier thread
                # wins, and the later one's captures are marked invalid.
                if flags >= _CAPTURES_INVALID or new & kept or old & ~new & saved:
                    flags = flags & _APPROXIMATE | _CAPTURES_INVALID
                else:
                    saved, kept = saved | new, kept | old & ~new
                if isinstance(node, _Accept):
                    outcome = UNDECIDED if flags & _APPROXIMATE else node.outcome
                    return NfaStep(tuple(survivors), outcome, flags, saved)
                survivors.append((nodes[1:], flags))
            elif isinstance(node, Lookaround):
                matches = self._decide_lookahead(node, code)
                if matches is None and answers is not None and not survivors:
                    if node not in answers:
                        return NfaStep(lookaround=node)
                    matches = answers[node]
                if matches is not False:
                    pending.append((nodes[1:], old, new | (0 if matches else _APPROXIMATE)))
            else:
                moves = self._epsilon_moves(node, nodes[1:], code)
                pending.extend([(rest, old, new | added) for rest, added in reversed(moves)])
        return NfaStep(tuple(survivors), NO_MATCH, 0, saved)

    def _epsilon_moves(self, node: RegexNode, rest: RegexNodes, code: int) -> list[Thread]:
        """Return the ways past a node that consumes nothing, best first, with the flags to add."""
        if isinstance(node, Alternation):
            return [(option + rest, 0) for option in node.options]
        if isinstance(node, GroupBoundary):
            start = _CAPTURE_STARTS.get(node.name.partition("_")[0])
            return [(rest, _CAPTURES_INVALID if start is None else start << node.is_end)]
        if isinstance(node, Repetition) and _can_simulate(node):
            return self._loop_moves(node, rest, code)
        if isinstance(node, AtomicGroup):
            is_exact = _ends_regex(rest) or _single_set(node.body) is not None
            return [(node.body + rest, 0 if is_exact else _APPROXIMATE)]
        if node is AT_END:
            return [(rest, 0)] if code == END_OF_TEXT else []
        return [((_GIVE_UP,), 0)]

    def _loop_moves(self, loop: Repetition, rest: RegexNodes, code: int) -> list[Thread]:
        is_possessive, characters = loop.greed == POSSESSIVE, _single_set(loop.body)
        may_backtrack = characters is None and (loop.min_count > 0 or not _ends_regex(rest))
        flags = _APPROXIMATE if is_possessive and may_backtrack else 0
        if loop not in self._unrolled:  # Made once, so that equal threads compare as equal.
            self._unrolled[loop] = _unroll(loop)
        repeat = (self._unrolled[loop] + rest, _APPROXIMATE if _has_high_count(loop) else flags)
        leave = (rest, flags)
        if loop.min_count or (is_possessive and characters and characters.contains(code)):
            return [repeat]
        return [leave, repeat] if loop.greed == LAZY else [repeat, leave]

    def _decide_lookahead(self, lookaround: Lookaround, code: int) -> bool | None:
        """Return whether a lookahead matches, or None if its first character does not tell."""
        if lookaround.ahead is None:
            return None
        step = self.advance((((*lookaround.ahead, _END_OF_LOOKAHEAD), 0),), code)
        body_is_sure = any(
            not flags and all(map(_is_optional, nodes[:-1])) for nodes, flags in step.threads
        )
        if body_is_sure or step.outcome >= 0:
            return lookaround.is_positive
        return None if step.threads or step.outcome == UNDECIDED else not lookaround.is_positive


def _can_simulate(loop: Repetition) -> bool:
    """`re` has rules of its own for repeating a body that matched nothing."""
    return loop.max_count == 1 or (loop.max_count != 0 and not loop.body_can_be_empty)


def _has_high_count(loop: Repetition) -> bool:
    return loop.max_count is not None and loop.max_count > _MAX_EXACT_COUNT


def _unroll(loop: Repetition) -> RegexNodes:
    """Return a loop's body, followed by a loop for the remaining repeats."""
    if loop.max_count == 1:
        return loop.body
    if _has_high_count(loop):
        return (*loop.body, Repetition(loop.body, 0, None, GREEDY))
    if loop.max_count is None and not loop.min_count:
        return (*loop.body, loop)
    max_count = None if loop.max_count is None else loop.max_count - 1
    return (*loop.body, Repetition(loop.body, max(loop.min_count - 1, 0), max_count, loop.greed))


def _is_optional(node: RegexNode) -> bool:
    return isinstance(node, Repetition) and not node.min_count


def _ends_regex(rest: RegexNodes) -> bool:
    """Return whether nothing is left to match, and so nothing could cause backtracking."""
    return all(isinstance(node, GroupBoundary | _Accept) for node in rest)


def _single_set(nodes: RegexNodes) -> CharacterSet | None:
    node = nodes[0] if len(nodes) == 1 else None
    return node if isinstance(node, CharacterSet) else None

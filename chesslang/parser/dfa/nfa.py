"""Runs regexes one character at a time, as a list of threads in the order of their priority.

What one character cannot decide, such as a long lookahead, is a question for `re` if the best
thread depends on it. Otherwise it is assumed to hold, and leaves its thread in doubt. So a match
that is not in doubt is exactly the one that `re` finds.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Any, Final, NamedTuple

# The regex parser that Lark, too, relies on.
_PARSER: Final = import_module("re._parser")
_COMPILER: Final = import_module("re._compiler")

END_OF_TEXT: Final = -1
NO_MATCH: Final = -1
UNDECIDED: Final = -2

# A thread's marks have a bit for each end of each field that it has passed, and these two.
SPOILT: Final = 1 << 4  # Its fields are not the ones that were recorded.
_IN_DOUBT: Final = 1 << 5

_LONGEST_COUNTED: Final = 16
_ENDLESS: Final = 1 << 30


class Part:
    """One part of a regex."""


Thread = tuple[tuple[Part, ...], int]  # What is left to match, and the marks.


class _Piece(Part):
    """A part that `re` can try on its own."""

    def __init__(self, parsed: Any, flags: int) -> None:
        self._parsed = parsed
        self._flags = flags

    @cached_property
    def regex(self) -> re.Pattern[str]:
        alone = _PARSER.SubPattern(_PARSER.State(), [self._parsed])
        found: re.Pattern[str] = _COMPILER.compile(alone, self._flags)
        return found


class _Character(_Piece):
    def __init__(self, parsed: Any, flags: int) -> None:
        super().__init__(parsed, flags)
        is_exact = str(parsed[0]) == "LITERAL" and not flags & re.IGNORECASE
        self.exactly: int | None = parsed[1] if is_exact else None

    def accepts(self, point: int) -> bool:
        if self.exactly is not None or point == END_OF_TEXT:
            return self.exactly == point
        return self.regex.match(chr(point)) is not None


class Lookaround(_Piece):
    """A lookaround or an anchor. `ahead` is the body of a lookahead."""

    ahead: tuple[Part, ...] | None = None
    positive = True


@dataclass(eq=False, repr=False)
class _Branch(Part):
    options: list[tuple[Part, ...]]


@dataclass(eq=False, repr=False)
class _Atomic(Part):
    body: tuple[Part, ...]


@dataclass(eq=False, repr=False)
class _Mark(Part):
    bit: int


@dataclass(eq=False, repr=False)
class _Finish(Part):
    outcome: int


@dataclass(eq=False, repr=False)
class _Loop(Part):
    body: tuple[Part, ...]
    least: int
    most: int
    manner: str

    @cached_property
    def again(self) -> tuple[Part, ...]:
        """The body and the further rounds; always the same parts, so that threads compare."""
        if self.most == 1:
            return self.body
        if self.most == _ENDLESS and not self.least:
            return (*self.body, self)
        if _LONGEST_COUNTED < self.most < _ENDLESS:
            return (_DOUBT, *self.body, _Loop(self.body, 0, _ENDLESS, "MAX_REPEAT"))
        most = self.most if self.most == _ENDLESS else self.most - 1
        return (*self.body, _Loop(self.body, max(self.least - 1, 0), most, self.manner))


_AT_END: Final = Part()
_DOUBT: Final = _Mark(_IN_DOUBT)
_GIVE_UP: Final = _Finish(UNDECIDED)


class Program:
    """Regexes to try in order. A group named `f0_…` or `f1_…` is a field; any other spoils them."""

    def __init__(self, regexes: list[str]) -> None:
        self._characters: dict[tuple[str, int], _Character] = {}
        self._groups: dict[int, str] = {}
        self._sees_all = True  # Whether it knows every character that the regexes test for.
        threads = []
        for index, regex in enumerate(regexes):
            parsed = _PARSER.parse(regex)
            self._groups = {number: name for name, number in parsed.state.groupdict.items()}
            threads.append(((*self._parts(parsed, parsed.state.flags), _Finish(index)), 0))
        self.start: tuple[Thread, ...] = tuple(threads)
        self._literals = {END_OF_TEXT, *(one.exactly for one in self._characters.values())}
        self._classes = [one for one in self._characters.values() if one.exactly is None]

    def signature(self, point: int) -> object:
        """Equal for two characters that no regex tells apart."""
        if point in self._literals:
            return point
        return tuple([one.regex.match(chr(point)) is None for one in self._classes])

    def treats_alike(self, characters: str) -> bool:
        return self._sees_all and len(set(map(self.signature, map(ord, characters)))) == 1

    def _parts(self, parsed: Any, flags: int) -> tuple[Part, ...]:
        parts: list[Part] = []
        for part in parsed:
            kind, value = str(part[0]), part[1]
            if kind in ("LITERAL", "NOT_LITERAL", "IN", "ANY"):
                key = (repr(part), flags)
                parts.append(self._characters.setdefault(key, _Character(part, flags)))
            elif kind == "BRANCH":
                parts.append(_Branch([self._parts(option, flags) for option in value[1]]))
            elif kind == "SUBPATTERN":
                inner = self._parts(value[3], _COMPILER._combine_flags(flags, value[1], value[2]))
                parts += self._marked(inner, self._groups.get(value[0], ""))
            elif kind == "ATOMIC_GROUP":
                parts.append(_Atomic(self._parts(value, flags)))
            elif (
                kind.endswith("_REPEAT") and value[1] and (value[1] == 1 or value[2].getwidth()[0])
            ):
                most = _ENDLESS if value[1] == _PARSER.MAXREPEAT else min(value[1], _ENDLESS - 1)
                parts.append(_Loop(self._parts(value[2], flags), value[0], most, kind))
            elif kind == "AT" and str(value) == "AT_END_STRING":
                parts.append(_AT_END)
            elif kind in ("ASSERT", "ASSERT_NOT", "AT"):
                question = Lookaround(part, flags)
                if kind != "AT" and value[0] > 0:
                    question.ahead = (*self._parts(value[1], flags), _Finish(0))
                    question.positive = kind == "ASSERT"
                else:
                    self._sees_all = False
                parts.append(question)
            else:
                self._sees_all = False
                parts.append(_Branch([]) if kind == "FAILURE" else _GIVE_UP)
        return tuple(parts)

    def _marked(self, parts: tuple[Part, ...], group: str) -> tuple[Part, ...]:
        if group[:3] in ("f0_", "f1_"):
            bit = 1 << 2 * int(group[1])
            return (_Mark(bit), *parts, _Mark(bit << 1))
        return (_Mark(SPOILT), *parts) if group else parts


class Advance(NamedTuple):
    threads: tuple[Thread, ...] = ()
    """Those that take the character."""
    outcome: int = NO_MATCH
    """The regex whose match ends before the character."""
    marks: int = 0
    """Those of that match."""
    recorded: int = 0
    """The ends of fields that lie before the character."""
    question: Lookaround | None = None
    """If there is one, nothing else is known until it is answered."""


def advance(
    threads: tuple[Thread, ...], point: int, answers: Mapping[Lookaround, bool] | None = None
) -> Advance:
    """Take one character. A match drops every thread of lower priority.

    With no `answers`, nothing is asked.
    """
    pending = [(parts, marks, 0) for parts, marks in reversed(threads)]
    seen: set[tuple[tuple[Part, ...], int]] = set()
    survivors: list[Thread] = []
    recorded = kept = 0
    while pending:
        parts, old, new = pending.pop()
        part = parts[0]
        if isinstance(part, _Character) and not part.accepts(point):
            continue
        if (parts, (old | new) & _IN_DOUBT) in seen:
            continue
        seen.add((parts, (old | new) & _IN_DOUBT))
        if isinstance(part, _Character | _Finish):
            marks = old | new
            # One place is recorded for each end of a field, so the better thread has its way.
            if marks >= SPOILT or new & kept or old & ~new & recorded:
                marks = marks & _IN_DOUBT | SPOILT
            else:
                recorded, kept = recorded | new, kept | old & ~new
            if isinstance(part, _Finish):
                outcome = UNDECIDED if marks & _IN_DOUBT else part.outcome
                return Advance(tuple(survivors), outcome, marks, recorded)
            survivors.append((parts[1:], marks))
        elif isinstance(part, Lookaround):
            holds = _verdict(part, point)
            if holds is None and answers is not None and not survivors:
                if part not in answers:
                    return Advance(question=part)
                holds = answers[part]
            if holds is not False:
                pending.append((parts[1:], old, new | (0 if holds else _IN_DOUBT)))
        else:
            ways = _ways_past(part, parts[1:], point)
            pending.extend([(rest, old, new | more) for rest, more in reversed(ways)])
    return Advance(tuple(survivors), NO_MATCH, 0, recorded)


def _ways_past(part: Part, rest: tuple[Part, ...], point: int) -> list[Thread]:
    if isinstance(part, _Branch):
        return [(option + rest, 0) for option in part.options]
    if isinstance(part, _Mark):
        return [(rest, part.bit)]
    if isinstance(part, _Loop):
        return _rounds(part, rest, point)
    if isinstance(part, _Atomic):
        is_exact = _is_last(rest) or _lone_character(part.body) is not None
        return [(part.body + rest, 0 if is_exact else _IN_DOUBT)]
    return [(rest, 0)] if point == END_OF_TEXT else []


def _is_last(rest: tuple[Part, ...]) -> bool:
    """With nothing after a part, nothing could make it backtrack."""
    return all(isinstance(part, _Mark | _Finish) for part in rest)


def _rounds(loop: _Loop, rest: tuple[Part, ...], point: int) -> list[Thread]:
    possessive = loop.manner == "POSSESSIVE_REPEAT"
    character = _lone_character(loop.body)
    assumed = possessive and character is None and (loop.least > 0 or not _is_last(rest))
    again, leave = ((parts, _IN_DOUBT * assumed) for parts in (loop.again + rest, rest))
    if loop.least or (possessive and character is not None and character.accepts(point)):
        return [again]
    return [leave, again] if loop.manner == "MIN_REPEAT" else [again, leave]


def _lone_character(parts: tuple[Part, ...]) -> _Character | None:
    part = parts[0] if len(parts) == 1 else None
    return part if isinstance(part, _Character) else None


def _verdict(question: Lookaround, point: int) -> bool | None:
    """Whether a lookahead holds, if its first character tells."""
    if question.ahead is None:
        return None
    found = advance(((question.ahead, 0),), point)
    is_certain = any(
        not marks and all(isinstance(part, _Loop) and not part.least for part in parts[:-1])
        for parts, marks in found.threads
    )
    if is_certain or found.outcome >= 0:
        return question.positive
    return None if found.threads or found.outcome == UNDECIDED else not question.positive

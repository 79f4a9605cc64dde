"""Runs a regex one character at a time, as a list of threads in the order of their priority.

What one character cannot decide, such as a long lookahead, is assumed to hold, and leaves its
thread in doubt. So a match that is not in doubt is exactly the one that `re` finds.
"""

import re
from importlib import import_module
from typing import Any, Final

# The regex parser that Lark, too, relies on.
_PARSER: Final = import_module("re._parser")
_COMPILER: Final = import_module("re._compiler")

END_OF_TEXT: Final = -1
NO_MATCH: Final = 0
MATCH: Final = 1
DOUBTFUL_MATCH: Final = 2

_LONGEST_COUNTED: Final = 16
_ENDLESS: Final = 1 << 30


class Node:
    """One part of a regex."""


# What is left to match, and whether getting here rested on an assumption.
Thread = tuple[tuple[Node, ...], bool]


class _Character(Node):
    def __init__(self, parsed: Any, flags: int) -> None:
        self._parsed = parsed
        self._flags = flags
        self._regex: re.Pattern[str] | None = None

    def accepts(self, point: int) -> bool:
        if point == END_OF_TEXT:
            return False
        if str(self._parsed[0]) == "LITERAL" and not self._flags & re.IGNORECASE:
            return bool(self._parsed[1] == point)
        if self._regex is None:
            alone = _PARSER.SubPattern(_PARSER.State(), [self._parsed])
            self._regex = _COMPILER.compile(alone, self._flags)
        return self._regex is not None and self._regex.match(chr(point)) is not None


class _Choice(Node):
    def __init__(self, options: list[tuple[Node, ...]]) -> None:
        self.options: Final = options


class _Atomic(Node):
    def __init__(self, body: tuple[Node, ...]) -> None:
        self.body: Final = body


class _Lookahead(Node):
    def __init__(self, body: tuple[Node, ...], positive: bool) -> None:
        self.body: Final = body
        self.positive: Final = positive


class _Repeat(Node):
    def __init__(self, body: tuple[Node, ...], least: int, most: int, manner: str) -> None:
        self.body: Final = body
        self.least: Final = least
        self.most: Final = most
        self.manner: Final = manner
        self._again: tuple[Node, ...] | None = None

    def again(self) -> tuple[Node, ...]:
        """The body and the further rounds; always the same nodes, so that threads compare."""
        if self._again is None:
            least = max(self.least - 1, 0)
            if self.most == 1:
                self._again = self.body
            elif self.most == _ENDLESS and not self.least:
                self._again = (*self.body, self)
            elif _LONGEST_COUNTED < self.most < _ENDLESS:
                self._again = (_DOUBT, *self.body, _Repeat(self.body, 0, _ENDLESS, "MAX_REPEAT"))
            else:
                most = self.most if self.most == _ENDLESS else self.most - 1
                self._again = (*self.body, _Repeat(self.body, least, most, self.manner))
        return self._again


_AT_END: Final = Node()
_DOUBT: Final = Node()
_GIVE_UP: Final = Node()


def first_thread(regex: str) -> Thread:
    parsed = _PARSER.parse(regex)
    return _nodes(parsed, parsed.state.flags), False


def _nodes(parsed: Any, flags: int) -> tuple[Node, ...]:
    nodes: list[Node] = []
    for part in parsed:
        kind, value = str(part[0]), part[1]
        if kind in ("LITERAL", "NOT_LITERAL", "IN", "ANY"):
            nodes.append(_Character(part, flags))
        elif kind == "BRANCH":
            nodes.append(_Choice([_nodes(option, flags) for option in value[1]]))
        elif kind == "SUBPATTERN":
            nodes.extend(_nodes(value[3], _COMPILER._combine_flags(flags, value[1], value[2])))
        elif kind == "ATOMIC_GROUP":
            nodes.append(_Atomic(_nodes(value, flags)))
        elif kind.endswith("_REPEAT") and value[1] and (value[1] == 1 or value[2].getwidth()[0]):
            most = _ENDLESS if value[1] == _PARSER.MAXREPEAT else min(value[1], _ENDLESS - 1)
            nodes.append(_Repeat(_nodes(value[2], flags), value[0], most, kind))
        elif kind in ("ASSERT", "ASSERT_NOT"):
            is_ahead = value[0] > 0
            nodes.append(
                _Lookahead(_nodes(value[1], flags), kind == "ASSERT") if is_ahead else _DOUBT
            )
        elif kind == "AT":
            nodes.append(_AT_END if str(value) == "AT_END_STRING" else _DOUBT)
        elif kind == "FAILURE":
            nodes.append(_Choice([]))
        else:
            nodes.append(_GIVE_UP)
    return tuple(nodes)


def advance(threads: tuple[Thread, ...], point: int) -> tuple[tuple[Thread, ...], int]:
    """The threads that take one more character, and whether a match ends before it.

    A match drops every thread of lower priority.
    """
    pending = list(reversed(threads))
    seen: set[Thread] = set()
    survivors: list[Thread] = []
    while pending:
        thread = pending.pop()
        if thread in seen:
            continue
        seen.add(thread)
        nodes, doubtful = thread
        if not nodes or nodes[0] is _GIVE_UP:
            return tuple(survivors), DOUBTFUL_MATCH if doubtful or nodes else MATCH
        node = nodes[0]
        if not isinstance(node, _Character):
            ways = _ways_past(node, nodes[1:], point)
            pending.extend([(rest, doubtful or assumed) for rest, assumed in reversed(ways)])
        elif node.accepts(point):
            survivors.append((nodes[1:], doubtful))
    return tuple(survivors), NO_MATCH


def _ways_past(node: Node, rest: tuple[Node, ...], point: int) -> list[Thread]:
    if isinstance(node, _Choice):
        return [(option + rest, False) for option in node.options]
    if isinstance(node, _Repeat):
        return _rounds(node, rest, point)
    if isinstance(node, _Atomic):
        # With nothing after it, nothing could make it backtrack.
        return [(node.body + rest, len(rest) > 0 and _lone_character(node.body) is None)]
    if isinstance(node, _Lookahead):
        verdict = _verdict(node.body, point)
        if verdict == DOUBTFUL_MATCH:
            return [(rest, True)]
        return [(rest, False)] if (verdict == MATCH) == node.positive else []
    if node is _AT_END:
        return [(rest, False)] if point == END_OF_TEXT else []
    return [(rest, True)]


def _rounds(repeat: _Repeat, rest: tuple[Node, ...], point: int) -> list[Thread]:
    possessive = repeat.manner == "POSSESSIVE_REPEAT"
    character = _lone_character(repeat.body)
    assumed = possessive and character is None and (len(rest) > 0 or repeat.least > 0)
    again, leave = (repeat.again() + rest, assumed), (rest, assumed)
    if repeat.least or (possessive and character is not None and character.accepts(point)):
        return [again]
    return [leave, again] if repeat.manner == "MIN_REPEAT" else [again, leave]


def _lone_character(nodes: tuple[Node, ...]) -> _Character | None:
    node = nodes[0] if len(nodes) == 1 else None
    return node if isinstance(node, _Character) else None


def _verdict(body: tuple[Node, ...], point: int) -> int:
    """Whether a lookahead's body matches, as far as its first character tells."""
    survivors, outcome = advance(((body, False),), point)
    for nodes, doubtful in survivors:
        if not doubtful and all(isinstance(node, _Repeat) and not node.least for node in nodes):
            return MATCH
    return DOUBTFUL_MATCH if survivors and outcome == NO_MATCH else outcome

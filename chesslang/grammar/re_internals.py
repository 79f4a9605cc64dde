"""Parses a regex into a syntax tree of our own. No other module uses the private parts of `re`.

Python has no public way to look inside a regex, so this calls `re._parser` and `re._compiler`. The
lexer's NFA runs the tree, and the writer takes sample texts from it. A construct that is unknown
here, such as one that a later Python adds, becomes `UNSUPPORTED`, and the lexer leaves it to `re`.
"""

import re
from functools import cached_property
from importlib import import_module
from typing import Any, Final

_PARSER: Final = import_module("re._parser")
_COMPILER: Final = import_module("re._compiler")

_ALPHABET_FLAGS: Final = int(re.ASCII | re.LOCALE | re.UNICODE)  # Setting one clears the others.
_IGNORE_CASE: Final = int(re.IGNORECASE)

GREEDY: Final = "MAX_REPEAT"
LAZY: Final = "MIN_REPEAT"
POSSESSIVE: Final = "POSSESSIVE_REPEAT"


class RegexNode:
    """One part of a regex. Nodes compare by identity."""


RegexNodes = tuple[RegexNode, ...]
"""Nodes that match one after another."""

AT_END: Final = RegexNode()
r"""The anchor `\Z`."""
UNSUPPORTED: Final = RegexNode()


class _Testable(RegexNode):
    """A node that `re` can match on its own."""

    def __init__(self, parsed: Any, flags: int) -> None:
        self._parsed = parsed
        self._flags = flags

    @cached_property
    def regex(self) -> re.Pattern[str]:
        alone = _PARSER.SubPattern(_PARSER.State(), [self._parsed])
        compiled: re.Pattern[str] = _COMPILER.compile(alone, self._flags)
        return compiled


class CharacterSet(_Testable):
    """A node that matches one character: a literal, a class or a dot."""

    def __init__(self, parsed: Any, flags: int) -> None:
        super().__init__(parsed, flags)
        is_exact = parsed[0].name == "LITERAL" and not flags & _IGNORE_CASE
        self.only_code: int | None = parsed[1] if is_exact else None
        """The code point, if the set has no other."""

    def contains(self, code: int) -> bool:
        """Return whether a code point is in the set. A negative one never is."""
        if self.only_code is not None or code < 0:
            return self.only_code == code
        return self.regex.match(chr(code)) is not None

    def first_listed(self) -> str:
        r"""Return the character that the set names first, or "" for one such as `\s` or `[^,]`."""
        operator, operand = self._parsed[1][0] if self._parsed[0].name == "IN" else self._parsed
        if operator.name == "RANGE":
            return chr(operand[0])
        return chr(operand) if operator.name == "LITERAL" else ""


class Lookaround(_Testable):
    r"""A lookahead, a lookbehind, or an anchor such as `\b`."""

    ahead: RegexNodes | None = None
    """The body, if this is a lookahead."""
    is_positive = True


class Alternation(RegexNode):
    """Options, in the order in which they are tried. With none, it never matches."""

    def __init__(self, options: list[RegexNodes]) -> None:
        self.options = options


class AtomicGroup(RegexNode):
    """`(?>...)`, whose body is not matched in a second way when what follows fails."""

    def __init__(self, body: RegexNodes) -> None:
        self.body = body


class Repetition(RegexNode):
    """A repeated body. `max_count` is None for no limit. `greed` is GREEDY, LAZY or POSSESSIVE."""

    body_can_be_empty = False

    def __init__(self, body: RegexNodes, min_count: int, max_count: int | None, greed: str) -> None:
        self.body = body
        self.min_count = min_count
        self.max_count = max_count
        self.greed = greed


class GroupBoundary(RegexNode):
    """The start or the end of a named group. Other groups leave no node."""

    def __init__(self, name: str, is_end: bool) -> None:
        self.name = name
        self.is_end = is_end


class RegexParser:
    """Parses regexes. Equal character sets become one node, however many regexes hold them."""

    def __init__(self) -> None:
        self.character_sets: dict[tuple[str, int], CharacterSet] = {}
        self._group_names: dict[int, str] = {}

    def parse(self, regex: str) -> RegexNodes:
        parsed = _PARSER.parse(regex)
        self._group_names = {number: name for name, number in parsed.state.groupdict.items()}
        return self._nodes(parsed, int(parsed.state.flags))

    def _nodes(self, parsed: Any, flags: int) -> RegexNodes:
        nodes: list[RegexNode] = []
        for part in parsed.data:
            if part[0].name == "SUBPATTERN":
                nodes += self._group(part[1], flags)
            else:
                nodes.append(self._node(part, flags))
        return tuple(nodes)

    def _group(self, operand: Any, flags: int) -> RegexNodes:
        number, added, removed, body = operand
        if added & _ALPHABET_FLAGS:
            flags &= ~_ALPHABET_FLAGS
        nodes = self._nodes(body, (flags | added) & ~removed)
        if name := self._group_names.get(number):
            return (GroupBoundary(name, False), *nodes, GroupBoundary(name, True))
        return nodes

    def _node(self, part: Any, flags: int) -> RegexNode:
        operator, operand = part
        match operator.name:
            case "LITERAL" | "NOT_LITERAL" | "IN" | "ANY" | "CATEGORY":
                key = (repr(part), flags)
                if key not in self.character_sets:
                    self.character_sets[key] = CharacterSet(part, flags)
                return self.character_sets[key]
            case "BRANCH":
                return Alternation([self._nodes(option, flags) for option in operand[1]])
            case "FAILURE":
                return Alternation([])
            case "ATOMIC_GROUP":
                return AtomicGroup(self._nodes(operand, flags))
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                min_count, max_count, body = operand
                max_count = None if max_count == _PARSER.MAXREPEAT else max_count
                repeat = Repetition(self._nodes(body, flags), min_count, max_count, operator.name)
                repeat.body_can_be_empty = body.getwidth()[0] == 0
                return repeat
            case "AT" if operand.name == "AT_END_STRING":
                return AT_END
            case "ASSERT" | "ASSERT_NOT" if operand[0] > 0:
                lookahead = Lookaround(part, flags)
                lookahead.ahead = self._nodes(operand[1], flags)
                lookahead.is_positive = operator.name == "ASSERT"
                return lookahead
            case "ASSERT" | "ASSERT_NOT" | "AT":
                return Lookaround(part, flags)
        return UNSUPPORTED


def regex_width_range(regex: str) -> tuple[int, int]:
    """Return the fewest and the most characters that a regex can match."""
    fewest, most = _PARSER.parse(regex).getwidth()
    return int(fewest), int(most)

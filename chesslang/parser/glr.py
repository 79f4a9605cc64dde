"""A GLR parser, which finds every parse of a short text such as one move.

It runs on LALR(1) tables that Lark builds. Lark's own LALR parser settles each conflict, and each
choice between terminals, and so loses parses. This one forks its stack instead and follows every
way. There is no separate lexer: at each offset it tries the terminals that the state allows.

Stacks are linked lists that share their tails. Each remembers what every terminal made of it, so
moves with a common start, such as `Nf3` and `Nf6`, share the work.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable
from typing import Any, Final

from chesslang.grammar.expression import Expression, Literal, Pattern
from chesslang.grammar.lark_internals import END_OF_INPUT, lalr_table
from chesslang.grammar.regex import RegexBuilder
from chesslang.parser.bnf import START_SYMBOL, Bnf, prune_for_text

# Takes a rule's name, or "" for a node with none. Returns the function that makes the node's value
# from those of its children. A terminal's value is its text.
NodeBuilders = Callable[[str], Callable[[tuple[Any, ...]], Hashable]]

# A terminal's name, its regex, and whether that can match at several lengths. A terminal that is
# just the next character needs no regex.
_Terminal = tuple[str, re.Pattern[str] | None, bool]

# Detection, hints and short inputs parse so few texts that tables for the whole rule would not pay.
_TEXTS_BEFORE_FULL_TABLES: Final = 3
_MAX_PRODUCTIONS: Final = 1_000  # Past this, full tables are too slow to build.
_MAX_PARSES: Final = 64
_MAX_STACKS: Final = 256  # At one offset.
_MAX_CACHED_STACKS: Final = 60_000


class Reduction:
    """A production, as the parser needs it: pop `length` values, build one, and go to `head`."""

    def __init__(self, head: str, length: int, builders: list[Any]) -> None:
        self.head: Final[str] = head
        self.length: Final[int] = length
        self.builders: Final[list[Any]] = builders  # One for each of its names, innermost first.


class LalrState:
    """A row of the LALR table. A lookahead may have both a shift and several reductions."""

    def __init__(self) -> None:
        self.shifts: dict[str, LalrState] = {}
        self.reductions: dict[str, list[Reduction]] = {}  # By lookahead.
        self.terminals: dict[str, list[_Terminal]] = {}  # Those to try, by the next character.


class ParseStack:
    """The top entry of a stack. Equal stacks are one object."""

    def __init__(self, state: LalrState, value: object, below: ParseStack | None) -> None:
        self.state: Final[LalrState] = state
        self.value: Final[object] = value
        self.below: Final[ParseStack | None] = below
        # The results of `_push`, by state and value, and of `_shift`, by terminal and text.
        self.successors: Final[dict[tuple[object, object], Any]] = {}


class RuleParser:
    """Parses texts with one rule, and builds its tables only when they are worth their cost.

    The first few texts each get small tables, for just the alternatives that they could use. That
    step is left out if the full tables are `prebuilt`.
    """

    def __init__(
        self,
        rule: Expression,
        regexes: RegexBuilder,
        builders: NodeBuilders,
        prebuilt: bool = False,
    ) -> None:
        self._rule: Final[Expression] = rule
        self._regexes: Final[RegexBuilder] = regexes
        self._builders: Final[NodeBuilders] = builders
        self._texts: int = _TEXTS_BEFORE_FULL_TABLES if prebuilt else 0
        self._has_tried_full_tables: bool = False
        self._full_parser: GlrParser | None = None

    def parse_all(self, text: str) -> list[Any]:
        """Return the value of each distinct parse. There are none if the text does not match."""
        self._texts += 1
        if self._texts > _TEXTS_BEFORE_FULL_TABLES and not self._has_tried_full_tables:
            self._has_tried_full_tables = True
            bnf = Bnf(self._rule, self._regexes)
            if len(bnf.productions) <= _MAX_PRODUCTIONS:
                self._full_parser = GlrParser(bnf, self._regexes, self._builders)
        if self._full_parser is not None:
            return self._full_parser.parse_all(text)
        rule = prune_for_text(self._rule, self._regexes, text)
        if rule is None:
            return []
        return GlrParser(Bnf(rule, self._regexes), self._regexes, self._builders).parse_all(text)


class GlrParser:
    """Parses texts with the tables of one set of productions."""

    def __init__(self, bnf: Bnf, regexes: RegexBuilder, builders: NodeBuilders) -> None:
        self._terminals: Final[dict[str, Literal | Pattern]] = bnf.terminals
        self._regexes: Final[RegexBuilder] = regexes
        ignored = regexes.ignored.removesuffix("*")
        self._ignored: Final[re.Pattern[str] | None] = re.compile(ignored) if ignored else None
        self._bottom: ParseStack = ParseStack(_build_states(bnf, builders)[0], None, None)
        self._cached_stacks: int = 0

    def parse_all(self, text: str) -> list[Any]:
        """Return the value of each distinct parse."""
        if self._cached_stacks > _MAX_CACHED_STACKS:
            self._bottom, self._cached_stacks = ParseStack(self._bottom.state, None, None), 0
        # The stacks that have consumed the text up to each offset, as an ordered set.
        reached: dict[int, dict[ParseStack, None]] = {0: {self._bottom: None}}
        stack: ParseStack
        offset: int
        for offset in range(len(text)):
            stacks: dict[ParseStack, None] | None = reached.pop(offset, None)
            if not stacks:
                continue
            if len(stacks) > _MAX_STACKS:
                stacks = dict.fromkeys(list(stacks)[:_MAX_STACKS])
            if self._ignored and (gap := self._ignored.match(text, offset)):
                _add_stacks(reached, gap.end(), stacks)
            character: str = text[offset : offset + 1]
            for stack in stacks:
                for terminal, regex, varies in self._terminals_to_try(stack.state, character):
                    if regex is None:
                        _add_stacks(reached, offset + 1, self._shift(stack, terminal, character))
                    elif match := regex.match(text, offset):
                        for token in _matching_prefixes(match) if varies else [match[0]]:
                            shifted = self._shift(stack, terminal, token)
                            _add_stacks(reached, offset + len(token), shifted)
        accepting, values = self._bottom.state.shifts[START_SYMBOL], []
        for stack in reached.get(len(text), ()):
            tops = self._reduce(stack, END_OF_INPUT)
            values += [top.value for top in tops if top.state is accepting]
        return values if len(values) < 2 else list(dict.fromkeys(values))[:_MAX_PARSES]

    def _terminals_to_try(self, state: LalrState, character: str) -> list[_Terminal]:
        found: list[_Terminal] | None = state.terminals.get(character)
        if found is None:
            found = []
            for name, leaf in self._terminals.items():
                if name not in state.shifts and name not in state.reductions:
                    continue
                if isinstance(leaf, Literal) and leaf.text == character != " ":
                    found.append((name, None, False))
                elif self._regexes.could_start(leaf, character):
                    varies = isinstance(leaf, Pattern) or " " in leaf.text
                    found.append((name, self._regexes.compiled(leaf), varies))
            state.terminals[character] = found
        return found

    def _shift(self, stack: ParseStack, terminal: str, token: str) -> dict[ParseStack, None]:
        """Return every stack that results from any reductions and then shifting a terminal."""
        shifted: dict[ParseStack, None] | None = stack.successors.get((terminal, token))
        top: ParseStack
        if shifted is None:
            shifted = {}
            for top in self._reduce(stack, terminal):
                if terminal in top.state.shifts:
                    shifted[self._push(top, top.state.shifts[terminal], token)] = None
            stack.successors[terminal, token] = shifted
        return shifted

    def _reduce(self, stack: ParseStack, lookahead: str) -> list[ParseStack]:
        """Return a stack, and every stack that reductions can make of it before a lookahead."""
        tops = [stack]
        top: ParseStack
        base: ParseStack
        reduction: Reduction
        for top in tops:  # The list grows as it is walked.
            for reduction in top.state.reductions.get(lookahead, ()):
                values, base = [], top
                for _ in range(reduction.length):
                    values.append(base.value)
                    base = base.below  # type: ignore[assignment]
                values.reverse()
                children = tuple(values)
                for build in reduction.builders:
                    children = (build(children),)
                reduced = self._push(base, base.state.shifts[reduction.head], children[0])
                if len(tops) < _MAX_STACKS and reduced not in tops:
                    tops.append(reduced)
        return tops

    def _push(self, below: ParseStack, state: LalrState, value: object) -> ParseStack:
        stack: ParseStack = ParseStack(state, value, below)
        self._cached_stacks += 1
        return below.successors.setdefault((state, value), stack)  # type: ignore[no-any-return]


def _add_stacks(
    reached: dict[int, dict[ParseStack, None]], offset: int, stacks: dict[ParseStack, None]
) -> None:
    """Add stacks to those at an offset. The sets may be shared, so none is changed."""
    known: dict[ParseStack, None] | None = reached.get(offset)
    reached[offset] = stacks if known is None else known | stacks


def _matching_prefixes(match: re.Match[str]) -> list[str]:
    """Return a match's text, and each shorter text that its regex matches at the same offset."""
    return [
        match.string[match.start() : stop]
        for stop in range(match.end(), match.start(), -1)
        if stop == match.end() or match.re.fullmatch(match.string, match.start(), stop)
    ]


def _build_states(bnf: Bnf, builders: NodeBuilders) -> list[LalrState]:
    """Build the LALR table as linked states. The first is the start state."""
    reductions = [
        Reduction(head, len(symbols), [builders(name) for name in names[::-1] or [""]])
        for (head, symbols), names in bnf.productions.items()
    ]
    rows = lalr_table(list(bnf.productions), START_SYMBOL)
    states = [LalrState() for _ in rows]
    for state, row in zip(states, rows, strict=True):
        state.shifts = {symbol: states[number] for symbol, number in row.shifts.items()}
        state.reductions = {
            lookahead: [reductions[index] for index in indexes]
            for lookahead, indexes in row.reductions.items()
        }
    return states

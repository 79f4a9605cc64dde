"""Parses one spelling of a rule with Lark's LALR tables, following every way that they allow.

Lark's own drivers would settle a conflict or a choice between tokens, and lose the other reading.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable
from operator import attrgetter
from typing import Any, Final

from lark.common import ParserConf
from lark.parsers.lalr_analysis import LALR_Analyzer

from chesslang.grammar.expression import (
    Expression,
    Literal,
    Pattern,
)
from chesslang.grammar.regex import RegexBuilder
from chesslang.parser.bnf import START, Bnf, pruned

# For a rule's name ("" for none), what makes its node from its children, as Lark's own parser
# finds a Transformer's method. A token is a `str`.
Builders = Callable[[str], Callable[[tuple[Any, ...]], Hashable]]

_END = "$END"
# Detection, hints and short inputs ask for so few spellings that whole tables would not pay.
_ONE_OFF_SPELLINGS = 3
_MOST_RULES = 1_000  # Past this, whole tables are slow to build.
_MOST_READINGS = 64
_MOST_STACKS = 256
_MOST_REMEMBERED = 60_000


class Reduction:
    def __init__(self, head: str, length: int, builders: list[Any]) -> None:
        self.head: Final[str] = head
        self.length: Final[int] = length
        self.builders: Final[list[Any]] = builders  # For its names, from the innermost out.


class State:
    def __init__(self) -> None:
        self.shifts: dict[str, State] = {}
        self.reductions: dict[str, list[Reduction]] = {}  # By lookahead.
        # By first character: the terminals that could come next.
        self.tokens: dict[str, list[tuple[str, re.Pattern[str], bool]]] = {}


class Stack:
    """Equal stacks are one object, and remember what each token made of them."""

    def __init__(self, state: State, value: object, below: Stack | None) -> None:
        self.state: Final[State] = state
        self.value: Final[object] = value
        self.below: Final[Stack | None] = below
        self.next: Final[dict[tuple[object, object], Any]] = {}


class RuleParser:
    """Finds every reading of a spelling."""

    def __init__(self, rule: Expression, lexicon: RegexBuilder, builders: Builders) -> None:
        self._rule: Final[Expression] = rule
        self._lexicon: Final[RegexBuilder] = lexicon
        self._builders: Final[Builders] = builders
        self._spellings: int = 0
        self._has_tried_whole: bool = False
        self._whole: GlrParser | None = None

    def parse_all(self, spelling: str) -> list[Any]:
        self._spellings += 1
        if self._spellings > _ONE_OFF_SPELLINGS and not self._has_tried_whole:
            self._has_tried_whole = True
            bnf = Bnf(self._rule, self._lexicon)
            if len(bnf.rules) <= _MOST_RULES:
                self._whole = GlrParser(bnf, self._lexicon, self._builders)
        if self._whole is not None:
            return self._whole.parse_all(spelling)
        rule = pruned(self._rule, self._lexicon, spelling)
        if rule is None:
            return []
        return GlrParser(Bnf(rule, self._lexicon), self._lexicon, self._builders).parse_all(
            spelling
        )


class GlrParser:
    def __init__(self, bnf: Bnf, lexicon: RegexBuilder, builders: Builders) -> None:
        self._terminals: Final[dict[str, Literal | Pattern]] = bnf.terminals
        self._lexicon: Final[RegexBuilder] = lexicon
        self._ignored: Final[Any] = re.compile(lexicon.ignored[:-1]) if lexicon.ignored else None
        self._bottom: Stack = Stack(_first_state(bnf, builders), None, None)
        self._remembered: int = 0

    def parse_all(self, spelling: str) -> list[Any]:
        if self._remembered > _MOST_REMEMBERED:
            self._bottom, self._remembered = Stack(self._bottom.state, None, None), 0
        reached: dict[int, dict[Stack, None]] = {0: {self._bottom: None}}
        stack: Stack
        for at in range(len(spelling)):
            stacks = list(reached.pop(at, ()))[:_MOST_STACKS]
            if stacks and self._ignored and (gap := self._ignored.match(spelling, at)):
                reached.setdefault(gap.end(), {}).update(dict.fromkeys(stacks))
            for stack in stacks:
                for name, regex, varies in self._tokens(stack.state, spelling[at : at + 1]):
                    if found := regex.match(spelling, at):
                        for token in _prefixes(found) if varies else [found[0]]:
                            fed = self._fed(stack, name, token)
                            reached.setdefault(at + len(token), {}).update(fed)
        finish, values = self._bottom.state.shifts[START], []
        for stack in reached.get(len(spelling), ()):
            values += [top.value for top in self._reduced(stack, _END) if top.state is finish]
        return values if len(values) < 2 else list(dict.fromkeys(values))[:_MOST_READINGS]

    def _tokens(self, state: State, character: str) -> list[tuple[str, re.Pattern[str], bool]]:
        if character not in state.tokens:
            state.tokens[character] = [
                (name, self._lexicon.compiled(leaf), isinstance(leaf, Pattern) or " " in leaf.text)
                for name, leaf in self._terminals.items()
                if name in state.shifts or name in state.reductions
                if self._lexicon.could_start(leaf, character)
            ]
        return state.tokens[character]

    def _fed(self, stack: Stack, terminal: str, token: str) -> dict[Stack, None]:
        fed: dict[Stack, None] | None = stack.next.get((terminal, token))
        top: Stack
        if fed is None:
            fed = {}
            for top in self._reduced(stack, terminal):
                if terminal in top.state.shifts:
                    fed[self._pushed(top, top.state.shifts[terminal], token)] = None
            stack.next[terminal, token] = fed
        return fed

    def _reduced(self, stack: Stack, lookahead: str) -> list[Stack]:
        """A stack, and all that reductions can make of it before a token."""
        tops = [stack]
        top: Stack
        base: Any
        reduction: Reduction
        for top in tops:
            for reduction in top.state.reductions.get(lookahead, ()):
                values, base = [], top
                for _ in range(reduction.length):
                    values.append(base.value)
                    base = base.below
                children = tuple(values[::-1])
                for build in reduction.builders:
                    children = (build(children),)
                reduced = self._pushed(base, base.state.shifts[reduction.head], children[0])
                if len(tops) < _MOST_STACKS and reduced not in tops:
                    tops.append(reduced)
        return tops

    def _pushed(self, below: Stack, state: State, value: object) -> Stack:
        stack: Stack = Stack(state, value, below)
        self._remembered += 1
        return below.next.setdefault((state, value), stack)  # type: ignore[no-any-return]


def _prefixes(found: re.Match[str]) -> list[str]:
    """A match, and each shorter text that its pattern matches at the same place."""
    return [
        found.string[found.start() : stop]
        for stop in range(found.end(), found.start(), -1)
        if stop == found.end() or found.re.fullmatch(found.string, found.start(), stop)
    ]


def _first_state(bnf: Bnf, builders: Builders) -> State:
    analysis: Any = LALR_Analyzer(ParserConf(list(bnf.rules), {}, [START]))
    analysis.compute_lr0_states()
    analysis.compute_reads_relations()
    analysis.compute_includes_lookback()
    analysis.compute_lookaheads()
    states = {items: State() for items in analysis.lr0_itemsets}
    reductions = {}
    for rule in bnf.rules:
        words = (rule.alias or "").split()[::-1] or [""]
        reductions[rule] = Reduction(rule.origin.name, len(rule.expansion), [*map(builders, words)])
    for items, state in states.items():
        state.shifts = {symbol.name: states[to] for symbol, to in items.transitions.items()}
        state.reductions = {
            symbol.name: [reductions[rule] for rule in sorted(rules, key=attrgetter("order"))]
            for symbol, rules in items.lookaheads.items()
        }
    return states[analysis.lr0_start_states[START]]

"""Parses one spelling of a rule with Lark's LALR tables, following every way that they allow.

Lark's own drivers would settle a conflict or a choice between tokens, and lose the other reading.
"""

import re
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any

from lark.common import ParserConf
from lark.parsers.lalr_analysis import LALR_Analyzer

from chesslang.grammar.expression import (
    Choice,
    Expression,
    Literal,
    Named,
    Pattern,
    Repeat,
    Sequence,
)
from chesslang.grammar.regex import Lexicon
from chesslang.reading.bnf import START, Bnf

# Makes a node of the tree from its rule's name ("" for none) and its children, as Lark's own
# parser does with a Transformer's methods. A token is a `str`.
Build = Callable[[str, tuple[Any, ...]], Hashable]

_END = "$END"
# Detection, hints and short inputs ask for so few spellings that whole tables would not pay.
_ONE_OFF_SPELLINGS = 3
_MOST_RULES = 1_000  # Past this, whole tables are slow to build.
_MOST_READINGS = 64
_MOST_STACKS = 256
_MOST_REMEMBERED = 60_000


@dataclass(eq=False)
class _State:
    shifts: dict[str, "_State"] = field(default_factory=dict)
    # By lookahead: each rule's head, its length, and its names from the innermost out.
    reductions: dict[str, list[tuple[str, int, list[str]]]] = field(default_factory=dict)
    # By first character: the terminals that could come next.
    tokens: dict[str, list[tuple[str, re.Pattern[str], bool]]] = field(default_factory=dict)


@dataclass(eq=False, slots=True)
class _Stack:
    """Equal stacks are one object, and remember what each token made of them."""

    state: _State
    value: Any
    below: Any
    next: dict[tuple[object, object], Any]


class Parser:
    """Finds every reading of a spelling."""

    def __init__(self, rule: Expression, lexicon: Lexicon, build: Build) -> None:
        self._rule = rule
        self._lexicon = lexicon
        self._build = build
        self._spellings = 0

    def readings(self, spelling: str) -> list[Any]:
        self._spellings += 1
        if self._spellings > _ONE_OFF_SPELLINGS and len(self._bnf.rules) <= _MOST_RULES:
            return self._whole.readings(spelling)
        rule = _pruned(self._rule, self._lexicon, spelling)
        if rule is None:
            return []
        return _Driver(Bnf(rule, self._lexicon), self._lexicon, self._build).readings(spelling)

    @cached_property
    def _bnf(self) -> Bnf:
        return Bnf(self._rule, self._lexicon)

    @cached_property
    def _whole(self) -> "_Driver":
        return _Driver(self._bnf, self._lexicon, self._build)


class _Driver:
    def __init__(self, bnf: Bnf, lexicon: Lexicon, build: Build) -> None:
        self._terminals = bnf.terminals
        self._lexicon = lexicon
        self._ignored = re.compile(lexicon.ignored[:-1]) if lexicon.ignored else None
        self._build = build
        self._bottom = _Stack(_first_state(bnf), None, None, {})
        self._remembered = 0

    def readings(self, spelling: str) -> list[Any]:
        if self._remembered > _MOST_REMEMBERED:
            self._bottom, self._remembered = replace(self._bottom, next={}), 0
        reached: dict[int, dict[_Stack, None]] = {0: {self._bottom: None}}
        for at, character in enumerate(spelling):
            stacks = reached.pop(at, None)
            if not stacks:
                continue
            if len(stacks) > _MOST_STACKS:
                stacks = dict.fromkeys(list(stacks)[:_MOST_STACKS])
            if self._ignored and (gap := self._ignored.match(spelling, at)):
                reached.setdefault(gap.end(), {}).update(stacks)
            for stack in stacks:
                tokens = stack.state.tokens.get(character)
                for name, regex, varies in tokens or self._tokens(stack.state, character):
                    if found := regex.match(spelling, at):
                        for token in _prefixes(found) if varies else (found[0],):
                            fed = self._fed(stack, name, token)
                            reached.setdefault(at + len(token), {}).update(fed)
        ended = [top for stack in reached.get(len(spelling), ()) for top in self._ends(stack)]
        return list(dict.fromkeys(ended))[:_MOST_READINGS]

    def _tokens(self, state: _State, character: str) -> list[tuple[str, re.Pattern[str], bool]]:
        if character not in state.tokens:
            state.tokens[character] = [
                (name, self._lexicon.compiled(leaf), isinstance(leaf, Pattern) or " " in leaf.text)
                for name, leaf in self._terminals.items()
                if name in state.shifts or name in state.reductions
                if self._lexicon.could_start(leaf, character)
            ]
        return state.tokens[character]

    def _fed(self, stack: _Stack, terminal: str, token: str) -> dict[_Stack, None]:
        fed: dict[_Stack, None] | None = stack.next.get((terminal, token))
        if fed is None:
            fed = stack.next[terminal, token] = {
                self._pushed(top, top.state.shifts[terminal], token): None
                for top in self._reduced(stack, terminal)
                if terminal in top.state.shifts
            }
        return fed

    def _ends(self, stack: _Stack) -> list[Any]:
        finish = self._bottom.state.shifts[START]
        return [top.value for top in self._reduced(stack, _END) if top.state is finish]

    def _reduced(self, stack: _Stack, lookahead: str) -> list[_Stack]:
        """A stack, and all that reductions can make of it before a token."""
        tops = [stack]
        for top in tops:
            for head, length, words in top.state.reductions.get(lookahead, ()):
                children: tuple[Any, ...] = ()
                base = top
                for _ in range(length):
                    children, base = (base.value, *children), base.below
                for word in words:
                    children = (self._build(word, children),)
                reduced = self._pushed(base, base.state.shifts[head], children[0])
                if len(tops) < _MOST_STACKS and reduced not in tops:
                    tops.append(reduced)
        return tops

    def _pushed(self, below: _Stack, state: _State, value: object) -> _Stack:
        stack: _Stack | None = below.next.get((state, value))
        if stack is None:
            stack = below.next[state, value] = _Stack(state, value, below, {})
            self._remembered += 1
        return stack


def _prefixes(found: re.Match[str]) -> Iterator[str]:
    """A match, and each shorter text that its pattern matches at the same place."""
    for stop in range(found.end(), found.start(), -1):
        if stop == found.end() or found.re.fullmatch(found.string, found.start(), stop):
            yield found.string[found.start() : stop]


def _first_state(bnf: Bnf) -> _State:
    analysis: Any = LALR_Analyzer(ParserConf(list(bnf.rules), {}, [START]))
    analysis.compute_lr0_states()
    analysis.compute_reads_relations()
    analysis.compute_includes_lookback()
    analysis.compute_lookaheads()
    states = {items: _State() for items in analysis.lr0_itemsets}
    actions = {
        rule: (rule.origin.name, len(rule.expansion), (rule.alias or "").split()[::-1] or [""])
        for rule in bnf.rules
    }
    for items, state in states.items():
        state.shifts = {symbol.name: states[to] for symbol, to in items.transitions.items()}
        state.reductions = {
            symbol.name: [actions[rule] for rule in sorted(rules, key=lambda rule: rule.order)]
            for symbol, rules in items.lookaheads.items()
        }
    return states[analysis.lr0_start_states[START]]


def _pruned(rule: Expression, lexicon: Lexicon, spelling: str) -> Expression | None:
    """A rule without the alternatives that need text which a spelling does not hold."""

    @cache
    def prune(part: Expression) -> Expression | None:
        match part:
            case Literal() | Pattern():
                return part if lexicon.compiled(part).search(spelling) else None
            case Named("symbol"):
                return part
            case Choice(options):
                kept = tuple(filter(None, map(prune, options)))
                return Choice(kept) if kept else None
            case Sequence(parts):
                kept = tuple(filter(None, map(prune, parts)))
                return Sequence(kept) if len(kept) == len(parts) else None
            case Repeat(body) | Named(_, body) if inner := prune(body):
                return replace(part, body=inner)
            case Repeat(_, 0):
                return Sequence(())
        return None

    return prune(rule)

"""Lark parsers for one rule of a grammar, and the one Transformer that lowers their trees."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from itertools import islice, product
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, Tree
from lark.exceptions import GrammarError, UnexpectedInput
from lark.grammar import NonTerminal, Rule, Symbol, Terminal
from lark.lexer import PatternRE, TerminalDef
from lark.load_grammar import Grammar
from lark.parsers.lalr_parser import LALR_Parser

from chesslang.grammar import vocabulary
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

# A vocabulary word, after the scope that it stands in ("" for none).
Claim = tuple[str, str]

_STRUCTURE = "plain structure"
_MOST_INLINED = 64
# Detection, hints and short inputs ask for so few spellings that a whole parser would not pay.
_ONE_OFF_SPELLINGS = 3
_MOST_RULES = 1_000  # Past this, a whole parser is slow to build and slow to run.
_MOST_FORKS = 200
_MOST_READINGS = 64


class Reading(NamedTuple):
    text: str
    claims: tuple[Claim, ...]


class Lowering(Transformer[Token, Reading]):
    """From a parse tree to what it claims, in reading order."""

    def __default__(self, data: str, children: list[Any], meta: object) -> Reading:
        return _reading(data, *[str(c) if isinstance(c, Token) else c for c in children])


@lru_cache(4_096)  # The parts of spellings, such as squares, repeat even more than spellings do.
def _reading(words: str, *parts: str | Reading) -> Reading:
    text = "".join([part if isinstance(part, str) else part.text for part in parts])
    claims = [claim for part in parts if not isinstance(part, str) for claim in part.claims]
    for word in reversed(words.split()):
        if word == "symbol":
            claims = [(word, text)]
        elif word in vocabulary.SCOPES:
            claims = [
                (word, said) if not scope and vocabulary.takes_scope(said, word) else (scope, said)
                for scope, said in claims
            ]
        elif word in vocabulary.WORDS:
            claims.insert(0, ("", word))
    return Reading(text, tuple(claims))


_LOWERING = Lowering()


class Parser:
    """Finds every reading of a spelling: with LALR(1) if the rule allows, else with Earley."""

    def __init__(self, rule: Expression, lexicon: Lexicon) -> None:
        self._rule = rule
        self._lexicon = lexicon
        self._spellings = 0

    def readings(self, spelling: str) -> list[Reading]:
        self._spellings += 1
        if self._spellings <= _ONE_OFF_SPELLINGS or len(self._grammar.rules) > _MOST_RULES:
            rule = _pruned(self._rule, self._lexicon, spelling)
            found = _Earley(_Bnf(rule, self._lexicon)).readings(spelling) if rule else []
        else:
            found = self._lalr.readings(spelling) if self._lalr else []
            # LALR gives a pattern only its longest match, so it can miss a reading.
            found = found or self._earley.readings(spelling)
        # The order must not depend on which parser ran.
        return found if len(found) == 1 else sorted(set(found), key=_usual_first)

    @cached_property
    def _grammar(self) -> "_Bnf":
        return _Bnf(self._rule, self._lexicon)

    @cached_property
    def _lalr(self) -> "_Lalr | None":
        try:
            return _Lalr(self._grammar)
        except GrammarError:
            return None

    @cached_property
    def _earley(self) -> "_Earley":
        return _Earley(self._grammar)


@cache
def parser_for(rule: Expression, lexicon: Lexicon) -> Parser:
    """Dialects that spell a rule alike share its parser."""
    return Parser(rule, lexicon)


def _usual_first(reading: Reading) -> tuple[bool, tuple[Claim, ...]]:
    return ("", "also") in reading.claims, reading.claims


def _pruned(rule: Expression, lexicon: Lexicon, spelling: str) -> Expression | None:
    """A rule without the alternatives that need text which a spelling does not hold."""

    @cache
    def prune(part: Expression) -> Expression | None:
        match part:
            case Literal() | Pattern():
                return part if _compiled(lexicon, part).search(spelling) else None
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


@cache
def _compiled(lexicon: Lexicon, leaf: Literal | Pattern) -> re.Pattern[str]:
    return re.compile(lexicon.leaf(leaf))


class _Earley:
    def __init__(self, grammar: "_Bnf") -> None:
        self._lark = Lark(grammar, lexer="dynamic_complete", ambiguity="explicit", priority=None)

    def readings(self, spelling: str) -> list[Reading]:
        try:
            return _lowered(self._lark.parse(spelling), {})
        except UnexpectedInput:
            return []


def _lowered(tree: Tree[Token], known: dict[int, list[Reading]]) -> list[Reading]:
    """Readings that claim the same are merged at each step, or their number would explode."""
    if id(tree) not in known:
        parts: list[list[Any]] = [
            _lowered(child, known) if isinstance(child, Tree) else [child]
            for child in tree.children
        ]
        if tree.data == "_ambig":
            readings = [reading for part in parts for reading in part]
        else:
            ways = islice(product(*parts), _MOST_READINGS)
            readings = [_LOWERING.__default__(tree.data, list(way), None) for way in ways]
        known[id(tree)] = list(dict.fromkeys(readings))[:_MOST_READINGS]
    return known[id(tree)]


class _Lalr:
    """Lark's LALR parser, fed every token that fits. Its own lexer would pick one of them."""

    def __init__(self, grammar: "_Bnf") -> None:
        # Lark would settle a shift/reduce conflict silently, and lose the other reading.
        strict = {"LALR_Parser": lambda conf, **_: LALR_Parser(conf, strict=True)}
        lark = Lark(grammar, parser="lalr", lexer="basic", transformer=_LOWERING, _plugins=strict)
        self._start: Any = lark.parse_interactive("").parser_state
        self._grammar = grammar
        self._tokens: dict[tuple[int, str], list[tuple[str, re.Pattern[str]]]] = {}

    def readings(self, spelling: str) -> list[Reading]:
        found, forks = [], 0
        pending = [(self._start.copy(False), 0)]
        while pending:
            state, at = pending.pop()
            try:
                while at < len(spelling):
                    fitting = [
                        (name, token)
                        for name, regex in self._expected(state.position, spelling[at])
                        if (token := regex.match(spelling, at))
                    ]
                    if not fitting:
                        break
                    for name, token in fitting[1:]:
                        forks += 1
                        with suppress(UnexpectedInput):
                            pending.append((self._fed(state.copy(False), name, token), token.end()))
                    if forks > _MOST_FORKS:
                        return []
                    self._fed(state, *fitting[0])
                    at = fitting[0][1].end()
                else:
                    found.append(state.feed_token(Token("$END", ""), True))
            except UnexpectedInput:
                continue
        return found

    def _fed(self, state: Any, name: str, token: re.Match[str]) -> Any:
        if name not in self._grammar.ignored:
            state.feed_token(Token(name, token[0]))
        return state

    def _expected(self, state: int, character: str) -> list[tuple[str, re.Pattern[str]]]:
        if (state, character) not in self._tokens:
            grammar, actions = self._grammar, self._start.parse_conf.states[state]
            self._tokens[state, character] = [
                (name, re.compile(terminal.pattern.value))
                for terminal in grammar.terminals.values()
                if (name := terminal.name) in actions or name in grammar.ignored
                if re.match(grammar.openers.get(name, ""), character)
            ]
        return self._tokens[state, character]


class _Bnf(Grammar):
    """An expression in the form that Lark builds parsers from."""

    def __init__(self, rule: Expression, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self.terminals: dict[str, TerminalDef] = {}
        self.openers: dict[str, str] = {}
        """For a literal's terminal, a regex for its first character."""
        self.ignored = [self._terminal(lexicon.ignored[:-1]).name] if lexicon.ignored else []
        self.rules: dict[Rule, None] = {}
        self._nonterminals: dict[Expression, NonTerminal] = {}
        self._add(NonTerminal("start"), "", [[self._nonterminal(rule)]])

    def compile(self, start: Any, terminals_to_keep: Any) -> Any:
        return list(self.terminals.values()), list(self.rules), self.ignored

    def _terminal(self, regex: str) -> Terminal:
        if regex not in self.terminals:
            self.terminals[regex] = TerminalDef(f"T{len(self.terminals)}", PatternRE(regex))
        return Terminal(self.terminals[regex].name)

    def _leaf(self, leaf: Literal | Pattern) -> Terminal:
        terminal = self._terminal(self._lexicon.leaf(leaf))
        if isinstance(leaf, Literal) and leaf.text[0] != " ":
            self.openers[terminal.name] = self._lexicon.leaf(Literal(leaf.text[0], leaf.any_case))
        return terminal

    def _nonterminal(self, rule: Expression) -> NonTerminal:
        if rule not in self._nonterminals:
            head = self._nonterminals[rule] = NonTerminal(f"rule{len(self._nonterminals)}")
            if isinstance(rule, Repeat) and rule.most is None:
                once = self._expansions(rule.body)
                self._add(head, "", [*once, *([head, *symbols] for symbols in once if symbols)])
            else:
                name, body = (rule.name, rule.body) if isinstance(rule, Named) else ("", rule)
                for option in body.options if isinstance(body, Choice) else [body]:
                    if isinstance(option, Named) and option.is_alias:
                        self._add(head, f"{name} {option.name}", self._expansions(option.body))
                    else:
                        self._add(head, name, self._expansions(option))
        return self._nonterminals[rule]

    def _add(self, head: NonTerminal, words: str, expansions: list[list[Symbol]]) -> None:
        for symbols in expansions:
            rule = Rule(head, symbols, len(self.rules), f"{words} {_STRUCTURE}")
            if rule in self.rules:
                # Lark tells rules apart by their symbols alone, so the second reading gets its own.
                twin = NonTerminal(f"twin{len(self.rules)}")
                self.rules[Rule(twin, symbols, 0, rule.alias)] = None
                rule = Rule(head, [twin], len(self.rules), _STRUCTURE)
            self.rules[rule] = None

    def _expansions(self, expression: Expression) -> list[list[Symbol]]:
        match expression:
            case Literal(text) if self._lexicon.ignores_space and not text.strip(" "):
                return [[]]
            case Literal() | Pattern():
                return [[self._leaf(expression)]]
            case Choice(options):
                return [symbols for option in options for symbols in self._expansions(option)]
            case Sequence(parts):
                return self._joined([(part, self._expansions(part)) for part in parts])
            case Repeat(body, least, None):
                more: list[Symbol] = [self._nonterminal(expression)]
                first = self._joined([(body, self._expansions(body))] * (least - 1))
                return [symbols + more for symbols in first] + ([] if least else [[]])
            case Repeat(body, least, int(most)):
                once: list[list[Symbol]] = (
                    self._expansions(body) if most == 1 else [[self._nonterminal(body)]]
                )
                counts = range(most, least - 1, -1)
                return [
                    symbols * count for count in counts for symbols in once[: None if count else 1]
                ]
        return [[self._nonterminal(expression)]]

    def _joined(self, parts: list[tuple[Expression, list[list[Symbol]]]]) -> list[list[Symbol]]:
        joined: list[list[Symbol]] = [[]]
        for part, endings in parts:
            if len(endings) > 1 and len(joined) * len(endings) > _MOST_INLINED:
                endings = [[self._nonterminal(Named("", part))]]
            joined = [start + ending for start, ending in product(joined, endings)]
        return joined

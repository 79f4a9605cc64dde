"""Lark parsers for one rule of a grammar, and the one Transformer that lowers their trees."""

from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, Tree
from lark.exceptions import GrammarError, UnexpectedInput
from lark.grammar import NonTerminal, Rule, Symbol, Terminal
from lark.lexer import PatternRE, TerminalDef
from lark.load_grammar import Grammar
from lark.parsers.lalr_parser import LALR_Parser
from lark.visitors import CollapseAmbiguities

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


class Reading(NamedTuple):
    text: str
    claims: tuple[Claim, ...]


class Lowering(Transformer[Token, Reading]):
    """From a parse tree to what it claims, in reading order."""

    def __default__(self, data: str, children: list[Any], meta: object) -> Reading:
        text = "".join(child if isinstance(child, str) else child.text for child in children)
        claims = [c for child in children if not isinstance(child, str) for c in child.claims]
        for word in reversed(data.split()):
            if word == "symbol":
                claims = [(word, text)]
            elif word in vocabulary.SCOPES:
                claims = [
                    (word, said)
                    if not scope and vocabulary.takes_scope(said, word)
                    else (scope, said)
                    for scope, said in claims
                ]
            elif word in vocabulary.WORDS:
                claims.insert(0, ("", word))
        return Reading(text, tuple(claims))


class Parser:
    """Parses one spelling at a time: with LALR(1) if the rule allows, else with Earley."""

    def __init__(self, rule: Expression, lexicon: Lexicon) -> None:
        self._rule = rule
        self._lexicon = lexicon

    def readings(self, spelling: str) -> list[Reading]:
        if self._lalr is not None:
            try:
                lowered: Any = self._lalr.parse(spelling)
                return [lowered]
            except UnexpectedInput:
                pass  # Its lexer never goes back, so it can miss a reading.
        try:
            forest = self._earley.parse(spelling)
        except UnexpectedInput:
            return []
        trees: list[Tree[Token]] = CollapseAmbiguities().transform(forest)
        return list(dict.fromkeys(Lowering().transform(tree) for tree in trees))

    @cached_property
    def _lalr(self) -> Lark | None:
        # Lark would settle a shift/reduce conflict silently, and lose the other reading.
        strict = {"LALR_Parser": lambda conf, **_: LALR_Parser(conf, strict=True)}
        try:
            grammar = _Bnf(self._rule, self._lexicon)
            return Lark(grammar, parser="lalr", transformer=Lowering(), _plugins=strict)
        except GrammarError:
            return None

    @cached_property
    def _earley(self) -> Lark:
        grammar = _Bnf(self._rule, self._lexicon)
        return Lark(grammar, lexer="dynamic_complete", ambiguity="explicit", priority=None)


class _Bnf(Grammar):
    """An expression in the form that Lark builds parsers from."""

    def __init__(self, rule: Expression, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._terminals: dict[str, TerminalDef] = {}
        self._nonterminals: dict[Expression, NonTerminal] = {}
        self._rules: list[Rule] = []
        self._rules.append(Rule(NonTerminal("start"), [self._nonterminal(rule)], 0, _STRUCTURE))

    def compile(self, start: Any, terminals_to_keep: Any) -> Any:
        ignored = (
            [self._terminal(self._lexicon.ignored[:-1], -1).name] if self._lexicon.ignored else []
        )
        return list(self._terminals.values()), self._rules, ignored

    def _terminal(self, regex: str, priority: int) -> Terminal:
        if regex not in self._terminals:
            name = f"T{len(self._terminals)}"
            self._terminals[regex] = TerminalDef(name, PatternRE(regex), priority)
        return Terminal(self._terminals[regex].name)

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
            rule = Rule(head, symbols, len(self._rules), f"{words} {_STRUCTURE}")
            if rule in self._rules:
                # Lark tells rules apart by their symbols alone, so the second reading gets its own.
                twin = NonTerminal(f"twin{len(self._rules)}")
                self._rules.append(Rule(twin, symbols, 0, rule.alias))
                rule = Rule(head, [twin], len(self._rules), _STRUCTURE)
            self._rules.append(rule)

    def _expansions(self, expression: Expression) -> list[list[Symbol]]:
        match expression:
            case Literal(text) if self._lexicon.ignores_space and not text.strip(" "):
                return [[]]
            case Literal() | Pattern():
                return [[self._terminal(self._lexicon.leaf(expression), 0)]]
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

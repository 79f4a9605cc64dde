"""A rule in the form that Lark builds parser tables from."""

from dataclasses import replace
from functools import cache
from itertools import product

from lark.grammar import NonTerminal, Rule, Symbol, Terminal

from chesslang.grammar.expression import (
    Choice,
    Concatenation,
    Expression,
    Literal,
    NamedRule,
    Pattern,
    Repeat,
)
from chesslang.grammar.regex import RegexBuilder, width_range

START = "start"

_MOST_INLINED = 64


class Bnf:
    """A rule's alias holds the names that it stands under, outermost first."""

    def __init__(self, rule: Expression, lexicon: RegexBuilder) -> None:
        self._lexicon = lexicon
        self.terminals: dict[str, Literal | Pattern] = {}
        self.rules: dict[Rule, None] = {}
        self._symbols: dict[Expression, Symbol] = {}
        self._add(NonTerminal(START), "", [[self._nonterminal(rule)]])

    def _terminal(self, leaf: Literal | Pattern) -> Symbol:
        if leaf not in self._symbols:
            self._symbols[leaf] = Terminal(f"T{len(self.terminals)}")
            self.terminals[self._symbols[leaf].name] = leaf
        return self._symbols[leaf]

    def _nonterminal(self, rule: Expression) -> Symbol:
        if rule not in self._symbols:
            head = self._symbols[rule] = NonTerminal(f"rule{len(self._symbols)}")
            if isinstance(rule, Repeat) and rule.max_count is None:
                once = self._expansions(rule.body)
                self._add(head, "", [*once, *([head, *symbols] for symbols in once if symbols)])
            else:
                name, body = (rule.name, rule.body) if isinstance(rule, NamedRule) else ("", rule)
                if name == "symbol":  # Its text is what it means, so it is one token.
                    body = Pattern(self._lexicon.regex(body).removeprefix(self._lexicon.ignored))
                for option in body.options if isinstance(body, Choice) else [body]:
                    if isinstance(option, NamedRule) and option.is_alias:
                        self._add(head, f"{name} {option.name}", self._expansions(option.body))
                    else:
                        self._add(head, name, self._expansions(option))
        return self._symbols[rule]

    def _add(self, head: NonTerminal, words: str, expansions: list[list[Symbol]]) -> None:
        for symbols in expansions:
            rule = Rule(head, symbols, len(self.rules), words)
            if rule in self.rules:
                # Lark tells rules apart by their symbols alone, so the second reading gets its own.
                twin = NonTerminal(f"twin{len(self.rules)}")
                self.rules[Rule(twin, symbols, 0, rule.alias)] = None
                rule = Rule(head, [twin], len(self.rules), "")
            self.rules[rule] = None

    def _expansions(self, expression: Expression) -> list[list[Symbol]]:
        match expression:
            case Literal(text) if self._lexicon.ignores_space and not text.strip(" "):
                return [[]]
            case Pattern() if width_range(expression)[0] == 0:
                return [[self._terminal(expression)], []]  # A token is never empty.
            case Literal() | Pattern():
                return [[self._terminal(expression)]]
            case Choice(options):
                return [symbols for option in options for symbols in self._expansions(option)]
            case Concatenation(parts):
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
                endings = [[self._nonterminal(NamedRule("", part))]]
            joined = [start + ending for start, ending in product(joined, endings)]
        return joined


def pruned(rule: Expression, lexicon: RegexBuilder, spelling: str) -> Expression | None:
    """A rule without the alternatives that need text which a spelling does not hold."""

    @cache
    def prune(part: Expression) -> Expression | None:
        match part:
            case Literal() | Pattern():
                return part if lexicon.compiled(part).search(spelling) else None
            case NamedRule("symbol"):
                return part
            case Choice(options):
                kept = tuple(filter(None, map(prune, options)))
                return Choice(kept) if kept else None
            case Concatenation(parts):
                kept = tuple(filter(None, map(prune, parts)))
                return Concatenation(kept) if len(kept) == len(parts) else None
            case Repeat(body) | NamedRule(_, body) if inner := prune(body):
                return replace(part, body=inner)
            case Repeat(_, 0):
                return Concatenation(())
        return None

    return prune(rule)

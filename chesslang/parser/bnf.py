"""Converts an EBNF rule to plain BNF productions, from which LALR tables can be built.

Optional parts and inner choices are multiplied out, as Lark does, unless that would give too many
productions. Endless repeats become left-recursive nonterminals.
"""

from dataclasses import replace
from functools import cache
from itertools import product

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

START_SYMBOL = "start"

_MAX_EXPANSIONS = 64

Symbols = tuple[str, ...]
"""The right side of a production: the names of terminals and nonterminals."""


class Bnf:
    """The productions of one rule, and the literal or pattern of each terminal."""

    def __init__(self, rule: Expression, regexes: RegexBuilder) -> None:
        self._regexes = regexes
        self.terminals: dict[str, Literal | Pattern] = {}
        self.productions: dict[tuple[str, Symbols], tuple[str, ...]] = {}
        """For each head and right side, the rule name and alias that it has, outermost first."""
        self._terminal_names: dict[Literal | Pattern, str] = {}
        self._nonterminals: dict[Expression, str] = {}
        self._add(START_SYMBOL, (), [(self._nonterminal(rule),)])

    def _terminal(self, leaf: Literal | Pattern) -> str:
        name = self._terminal_names.setdefault(leaf, f"T{len(self.terminals)}")
        self.terminals[name] = leaf
        return name

    def _nonterminal(self, rule: Expression) -> str:
        """Return an expression's symbol, adding its productions if it is new."""
        if rule in self._nonterminals:
            return self._nonterminals[rule]
        head = self._nonterminals[rule] = f"rule{len(self._nonterminals)}"
        if isinstance(rule, Repeat) and rule.max_count is None:
            once = self._expansions(rule.body)
            self._add(head, (), [*once, *((head, *symbols) for symbols in once if symbols)])
            return head
        name, body = (rule.name, rule.body) if isinstance(rule, NamedRule) else ("", rule)
        if name == "symbol":  # Its text is what it means, so it is one terminal.
            body = Pattern(self._regexes.regex(body).removeprefix(self._regexes.ignored))
        for option in body.options if isinstance(body, Choice) else [body]:
            if isinstance(option, NamedRule) and option.is_alias:
                self._add(head, (name, option.name), self._expansions(option.body))
            else:
                self._add(head, (name,), self._expansions(option))
        return head

    def _add(self, head: str, names: tuple[str, ...], expansions: list[Symbols]) -> None:
        names = tuple(filter(None, names))
        for symbols in expansions:
            if (head, symbols) in self.productions:
                # Productions are told apart by their symbols, so a second meaning needs its own.
                twin = f"twin{len(self.productions)}"
                self.productions[twin, symbols] = names
                self.productions[head, (twin,)] = ()
            else:
                self.productions[head, symbols] = names

    def _expansions(self, expression: Expression) -> list[Symbols]:
        """Return the right sides that together match what an expression does."""
        match expression:
            case Literal(text) if self._regexes.ignores_space and not text.strip(" "):
                return [()]
            case Pattern() if width_range(expression)[0] == 0:
                return [(self._terminal(expression),), ()]  # A terminal is never empty.
            case Literal() | Pattern():
                return [(self._terminal(expression),)]
            case Choice(options):
                return [symbols for option in options for symbols in self._expansions(option)]
            case Concatenation(parts):
                return self._concatenate(parts)
            case Repeat(body, min_count, None):
                rest = self._nonterminal(expression)
                starts = self._concatenate((body,) * (min_count - 1))
                return [(*symbols, rest) for symbols in starts] + ([] if min_count else [()])
            case Repeat(body, min_count, int(max_count)):
                once = self._expansions(body) if max_count == 1 else [(self._nonterminal(body),)]
                counts = range(max_count, max(min_count, 1) - 1, -1)
                repeats = [symbols * count for count in counts for symbols in once]
                return repeats + ([] if min_count else [()])
        return [(self._nonterminal(expression),)]

    def _concatenate(self, parts: tuple[Expression, ...]) -> list[Symbols]:
        joined: list[Symbols] = [()]
        for part in parts:
            endings = self._expansions(part)
            if len(endings) > 1 and len(joined) * len(endings) > _MAX_EXPANSIONS:
                endings = [(self._nonterminal(NamedRule("", part)),)]
            joined = [start + ending for start, ending in product(joined, endings)]
        return joined


def prune_for_text(rule: Expression, regexes: RegexBuilder, text: str) -> Expression | None:
    """Remove the alternatives that need a literal or pattern which occurs nowhere in a text.

    What is left parses that text as the whole rule does. It is None if nothing is left.
    """

    @cache
    def prune(node: Expression) -> Expression | None:
        match node:
            case Literal() | Pattern():
                return node if regexes.compiled(node).search(text) else None
            case NamedRule("symbol"):
                return node
            case Choice(options):
                kept = tuple(filter(None, map(prune, options)))
                return Choice(kept) if kept else None
            case Concatenation(parts):
                kept = tuple(filter(None, map(prune, parts)))
                return Concatenation(kept) if len(kept) == len(parts) else None
            case Repeat(body) | NamedRule(_, body) if inner := prune(body):
                return replace(node, body=inner)
            case Repeat(_, 0):
                return Concatenation(())
        return None

    return prune(rule)

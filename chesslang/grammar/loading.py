"""From Lark's reading of a grammar file to expressions."""

import re
from collections.abc import Mapping
from typing import Any

from lark import Token, Tree
from lark.grammar import Symbol
from lark.lexer import PatternStr
from lark.load_grammar import Grammar, _literal_to_pattern

from chesslang.grammar.expression import (
    Choice,
    Expression,
    Literal,
    Named,
    Pattern,
    Repeat,
    Sequence,
    Slot,
)
from chesslang.grammar.vocabulary import WORDS, glyph_number

_SLOTS = ("MOVE", "COMMAND")
_OPERATORS = {"?": (0, 1), "*": (0, None), "+": (1, None)}


class GrammarFlaw(Exception):
    """Something wrong in a grammar. `where` is a regex that finds it in the file's text."""

    def __init__(self, code: str, message: str, where: str, advice: str = "") -> None:
        super().__init__(message)
        self.code = code
        self.where = where
        self.advice = advice


def definition_of(name: str) -> str:
    return rf"(?m)^[ \t]*(?:%override[ \t]+)?[?!]*({re.escape(name)})\b[^:\n]*:"


def plain_name(name: str) -> str:
    """A name without the prefix that an import gave it."""
    return str(name).rpartition("__")[2]


class Rules:
    """The rules of one loaded grammar, converted when they are first asked for."""

    def __init__(self, grammar: Grammar) -> None:
        self._trees: dict[str, Tree[Any] | None] = {
            name: tree for name, (tree, _) in grammar.term_defs
        }
        self._trees.update({name: tree for name, _, tree, _ in grammar.rule_defs})
        self._parameters = {name: parameters for name, parameters, _, _ in grammar.rule_defs}
        self._converted: dict[tuple[str, bool], Expression] = {}
        self._open: list[str] = []
        self.ignored = [self._rule(name, False) for name in grammar.ignore]

    def get(self, name: str) -> Expression | None:
        return self._rule(name, False) if name in self._trees else None

    def _rule(
        self, name: str, any_case: bool, arguments: tuple[Expression, ...] = ()
    ) -> Expression:
        if not arguments and (name, any_case) in self._converted:
            return self._converted[name, any_case]
        word, tree = plain_name(name), self._trees[name]
        if name in self._open:
            cycle = [*map(plain_name, self._open[self._open.index(name) :]), word]
            raise GrammarFlaw(
                "recursive-rule",
                f"the rule `{word}` is recursive: {' → '.join(cycle)}",
                definition_of(cycle[-2]),
                "repeat with `+` or `*` instead",
            )
        if tree is None:
            if word not in _SLOTS:
                message = f"`{word}` is declared but has no spelling"
                raise GrammarFlaw("bad-grammar", message, rf"%declare.*\b({re.escape(word)})\b")
            return Named(word, Slot())
        self._open.append(name)
        bound = dict(zip(self._parameters.get(name, ()), arguments, strict=False))
        rule = Named(word, self._convert(tree, any_case or word == "any_case", bound))
        self._open.pop()
        if not arguments:
            self._converted[name, any_case] = rule
        return rule

    def _convert(self, node: Any, any_case: bool, bound: Mapping[str, Expression]) -> Expression:
        if isinstance(node, Symbol):
            return bound.get(node.name) or self._rule(node.name, any_case)

        def convert(nodes: list[Any]) -> tuple[Expression, ...]:
            return tuple(self._convert(child, any_case, bound) for child in nodes)

        first, *rest = node.children or [None]
        match node.data:
            case "expansions":
                # Lark puts what `%extend` adds first; it belongs after what it extends.
                added = [child for child in node.children if child.data == "expansions"]
                options = convert(node.children[len(added) :] + added[::-1])
                return options[0] if len(options) == 1 else Choice(options)
            case "expansion":
                parts = convert(node.children)
                return parts[0] if len(parts) == 1 else Sequence(parts)
            case "alias":
                word = _checked_alias(plain_name(rest[0].name))
                return Named(
                    word, self._convert(first, any_case or word == "any_case", bound), True
                )
            case "expr":
                bounds = _OPERATORS.get(rest[0]) or (int(rest[1]), int(rest[-1]))
                return Repeat(convert([first])[0], *bounds)
            case "maybe":
                return Repeat(convert([first])[0], 0, 1)
            case "template_usage":
                return self._rule(first.name, any_case, convert(rest))
            case "literal":
                return _leaf(first, any_case)
            case "range":
                return _leaf(Token("REGEXP", f"/[{first[1:-1]}-{rest[0][1:-1]}]/"), any_case, first)
        return self._convert(first, any_case, bound)


def _checked_alias(word: str) -> str:
    if word in WORDS or glyph_number(word) is not None:
        return word
    from difflib import get_close_matches

    close = get_close_matches(word, sorted(WORDS), 1)
    raise GrammarFlaw(
        "unknown-alias",
        f"`{word}` is not in the vocabulary",
        rf"->[ \t]*({re.escape(word)})\b",
        f"did you mean `{close[0]}`?" if close else "for plain structure, use a rule instead",
    )


def _leaf(token: Token, any_case: bool, written: str = "") -> Expression:
    where = f"({re.escape(written or token)})"
    try:
        found = _literal_to_pattern(token)  # type: ignore[no-untyped-call]
        flags = "".join(sorted({*found.flags, *("i" if any_case else "")}))
        if isinstance(found, PatternStr):
            return Literal(found.value, "i" in flags)
        regex = f"(?{flags}:{found.value})" if flags else found.value
        if re.compile(f"(?:{regex})").groups:
            # A group of its own would upset the numbering of the scanner's.
            regex = re.sub(
                r"(\\.|\[\^?\]?(?:\\.|[^\]\\])*\])|\((?:\?P<\w+>|(?!\?))", _ungroup, regex
            )
            re.compile(regex)
    except Exception as error:  # Lark raises several kinds, and asserts.
        raise GrammarFlaw("bad-grammar", f"this cannot be matched: {error}", where) from None
    return Pattern(regex)


def _ungroup(found: re.Match[str]) -> str:
    return found[1] or "(?:"

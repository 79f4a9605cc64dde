"""Wraps all that chesslang uses of Lark's private modules. No other module imports them.

Lark's public class `Lark` does too much for us. It discards the EBNF tree, which the writer needs,
and its LALR parser settles conflicts, which loses parses. So we call three of its inner parts:
the parser for `.lark` files, the decoder of their literals, and the builder of LALR(1) tables.
When the version of Lark changes, this is the module to check, along with the shapes of the trees
that `parse_grammar_file` documents.
"""

from collections.abc import Sequence
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

import lark
from lark import Token, Tree, UnexpectedInput, UnexpectedToken
from lark.common import ParserConf
from lark.grammar import NonTerminal, Rule, Terminal
from lark.lexer import PatternStr
from lark.load_grammar import _get_parser, _literal_to_pattern
from lark.parsers.lalr_analysis import LALR_Analyzer

from chesslang.grammar.prebuilt import prebuilt

LIBRARY_FOLDER = str(Path(lark.__file__).parent / "grammars")
"""Where `%import common.WS` and the like are found."""

END_OF_INPUT = "$END"
"""The lookahead in an LALR table after the last terminal."""


class GrammarSyntaxError(Exception):
    """A text is not in Lark's format. `hint` names the likely mistake, or is empty."""

    def __init__(self, offset: int, hint: str) -> None:
        self.offset = offset
        self.hint = hint


def parse_grammar_file(text: str) -> list[Tree[Any]]:
    """Return the definitions and directives of a `.lark` file, or raise GrammarSyntaxError.

    The trees have these names and children:

        rule              modifiers, name, template_params, priority, expansions
        term              name, perhaps a priority, expansions
        override, extend  a rule or a term
        import            import_rel or import_lib (the path), then perhaps a new name or name_list
        ignore, declare   expansions; the names

    An `expansions` tree holds the alternatives: each an `expansion`, or an `alias` around one.
    Their parts are `expr` (a part and its operator), `maybe`, `expansions`, and `value` around a
    `terminal`, `nonterminal`, `template_usage`, `literal` or `range`.
    """
    try:
        return list(_get_parser().parse(text + "\n", "start").children)  # type: ignore[no-untyped-call]
    except UnexpectedInput as error:
        offset = min(error.pos_in_stream or 0, len(text.rstrip()))
        if isinstance(error, UnexpectedToken):
            raise GrammarSyntaxError(offset, _hint_for_token(error)) from None
        raise GrammarSyntaxError(offset, _hint_for_character(text[offset : offset + 1])) from None


def _hint_for_token(error: UnexpectedToken) -> str:
    found, accepted = error.token.type, error.accepts or set()
    if "_COLON" in accepted:
        return "a name is all small letters or all capitals, and a colon follows it"
    if accepted == {"RULE"}:
        return "a name in small letters belongs here"
    if accepted & {"_RPAR", "_RBRA", "_RBRACE"}:
        return "a bracket is still open"
    if found in ("_RPAR", "_RBRA", "_RBRACE"):
        return "this closes no bracket"
    if "_IMPORT" in accepted:
        return "a line starts with a name, a directive such as %import, or `|`"
    return "an alias ends its alternative" if accepted == {"_NL", "_OR", "_NL_OR"} else ""


def _hint_for_character(character: str) -> str:
    if character in ('"', "/"):
        return f"this `{character}` is never closed"
    if character in set("'“”‘’„«"):
        return 'text goes between straight double quotes, as in "x"'
    if character.isalpha():
        return "names are in ASCII, and text goes between double quotes"
    return "a rule is defined with a colon" if character == "=" else ""


class DecodedLiteral(NamedTuple):
    value: str
    is_regex: bool
    flags: frozenset[str]


def decode_literal(source: str) -> DecodedLiteral:
    """Decode a literal such as `"to"i` or `/takes?/`. Raise ValueError if it is malformed."""
    token = Token("STRING" if source.startswith('"') else "REGEXP", source)
    try:
        pattern = _literal_to_pattern(token)  # type: ignore[no-untyped-call]
    except Exception as error:  # Lark raises several kinds, and asserts.
        raise ValueError(str(error).partition("\n")[0]) from None
    is_regex = not isinstance(pattern, PatternStr)
    return DecodedLiteral(pattern.value, is_regex, frozenset(pattern.flags))


Production = tuple[str, tuple[str, ...]]


class LalrRow(NamedTuple):
    """One state of an LALR(1) table, with every conflict left in."""

    shifts: dict[str, int]
    """The next state, by terminal or nonterminal."""
    reductions: dict[str, list[int]]
    """The indexes of the productions to reduce, by lookahead."""


def lalr_table(productions: Sequence[Production], start: str) -> list[LalrRow]:
    """Build the table for distinct productions, each a head and its symbols. Row 0 is the start.

    A symbol that is the head of no production is a terminal.
    """
    key = (lark.__version__, tuple(productions), start)
    return prebuilt(key, lambda: _build_lalr_table(productions, start))


def _build_lalr_table(productions: Sequence[Production], start: str) -> list[LalrRow]:
    symbols: dict[str, Any] = {name: Terminal(name) for _, body in productions for name in body}
    symbols |= {head: NonTerminal(head) for head, _ in productions}
    rules = [
        Rule(symbols[head], [symbols[name] for name in body], index)
        for index, (head, body) in enumerate(productions)
    ]
    # These are the steps of `compute_lalr`, without the last, which would settle the conflicts.
    analysis: Any = LALR_Analyzer(ParserConf(rules, {}, [start]))
    analysis.compute_lr0_states()
    analysis.compute_reads_relations()
    analysis.compute_includes_lookback()
    analysis.compute_lookaheads()
    states = dict.fromkeys([analysis.lr0_start_states[start], *analysis.lr0_itemsets])
    numbers = {state: number for number, state in enumerate(states)}
    return [
        LalrRow(
            {symbol.name: numbers[target] for symbol, target in state.transitions.items()},
            {
                symbol.name: sorted(map(attrgetter("order"), reduced))
                for symbol, reduced in state.lookaheads.items()
            },
        )
        for state in states
    ]

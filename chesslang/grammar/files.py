"""One grammar file as Lark parses it, and errors at a place in it."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from lark import Token, Tree
from lark.exceptions import UnexpectedInput, UnexpectedToken
from lark.load_grammar import _get_parser

from chesslang.diagnostics import Diagnostic, Excerpt, GrammarError, quoted
from chesslang.limits import MAX_GRAMMAR_CHARACTERS

Node = Tree[Any]


@dataclass(frozen=True)
class GrammarFile:
    path: str
    text: str
    is_shipped: bool
    """Whether it came with chesslang or Lark, so that an error is best shown elsewhere."""

    def error(
        self, where: Node | Token | tuple[int, int], code: str, message: str, advice: str = ""
    ) -> GrammarError:
        start, end = where if isinstance(where, tuple) else _span(where)
        line_start = self.text.rfind("\n", 0, start) + 1
        line, column = self.text.count("\n", 0, start) + 1, start - line_start + 1
        source = self.text[line_start:].partition("\n")[0]
        place = (line, column, line, min(column + end - start, len(source) + 1))
        diagnostic = Diagnostic(
            self.path, *place, "error", code, message, advice or None, _excerpt=Excerpt(source)
        )
        return GrammarError([diagnostic])


def _span(where: Node | Token) -> tuple[int, int]:
    if isinstance(where, Token):
        return where.start_pos or 0, where.end_pos or 0
    parts = [part for node in where.iter_subtrees() for part in node.children]
    spans = [_span(part) for part in parts if isinstance(part, Token)] or [(0, 0)]
    return min(spans)[0], max(spans)[1]


@lru_cache(256)
def statements(file: GrammarFile) -> list[Node]:
    """The definitions and directives of a file. Many dialects share them, so none may change."""
    text = file.text
    if len(text) > MAX_GRAMMAR_CHARACTERS:
        message = f"a grammar file is limited to {MAX_GRAMMAR_CHARACTERS:,} characters"
        raise file.error((0, 0), "limit-exceeded", message)
    if found := re.search("[\0\udc80-\udcff]", text):
        raise file.error(found.span(), "bad-grammar", "a grammar file must be UTF-8")
    try:
        return list(_get_parser().parse(text + "\n", "start").children)  # type: ignore[no-untyped-call]
    except UnexpectedInput as error:
        start = min(error.pos_in_stream or 0, len(text.rstrip()))
        if isinstance(error, UnexpectedToken):
            hint = _stray_token(error)
        else:
            hint = _stray_character(text[start : start + 1])
        message = ": ".join(filter(None, ["this is not valid in a Lark grammar", hint]))
        raise file.error((start, start + 1), "bad-grammar", message) from None


def _stray_token(error: UnexpectedToken) -> str:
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


def _stray_character(character: str) -> str:
    if character in '"/':
        return f"this {quoted(character)} is never closed"
    if character in "'“”‘’„«":
        return 'text goes between straight double quotes, as in "x"'
    if character.isalpha():
        return "names are in ASCII, and text goes between double quotes"
    return "a rule is defined with a colon" if character == "=" else ""

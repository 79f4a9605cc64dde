"""Holds one grammar file as Lark has parsed it, and makes diagnostics that point into it."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from lark import Token, Tree

from chesslang.codes import Code
from chesslang.diagnostics import Diagnostic, Excerpt, GrammarError, Severity
from chesslang.grammar.lark_internals import GrammarSyntaxError, parse_grammar_file
from chesslang.limits import MAX_GRAMMAR_CHARACTERS

Node = Tree[Any]
Location = Node | Token | tuple[int, int]
"""A part of a file's syntax tree, or two offsets into its text."""


@dataclass(frozen=True)
class GrammarFile:
    path: str
    text: str
    is_shipped: bool
    """Whether it came with chesslang or Lark. An error is shown in a user's file if possible."""

    def diagnostic(
        self, severity: Severity, where: Location, code: Code, message: str, advice: str = ""
    ) -> Diagnostic:
        """Make a diagnostic that underlines a location, as far as the end of its first line."""
        start, end = _offsets(where)
        line_start = self.text.rfind("\n", 0, start) + 1
        line, column = self.text.count("\n", 0, start) + 1, start - line_start + 1
        source = self.text[line_start:].partition("\n")[0]
        span = (line, column, line, min(column + end - start, len(source) + 1))
        return Diagnostic(
            self.path, *span, severity, code, message, advice or None, _excerpt=Excerpt(source)
        )

    def error(self, where: Location, code: Code, message: str, advice: str = "") -> GrammarError:
        return GrammarError([self.diagnostic("error", where, code, message, advice)])


def _offsets(where: Location) -> tuple[int, int]:
    if isinstance(where, tuple):
        return where
    if isinstance(where, Token):
        return where.start_pos or 0, where.end_pos or 0
    parts = [part for node in where.iter_subtrees() for part in node.children]
    spans = [_offsets(part) for part in parts if isinstance(part, Token)] or [(0, 0)]
    return min(spans)[0], max(spans)[1]


@lru_cache(256)
def statements(file: GrammarFile) -> list[Node]:
    """Return a file's definitions and directives. Dialects share them, so do not change them."""
    if len(file.text) > MAX_GRAMMAR_CHARACTERS:
        message = f"a grammar file is limited to {MAX_GRAMMAR_CHARACTERS:,} characters"
        raise file.error((0, 0), Code.LIMIT_EXCEEDED, message)
    if undecoded := re.search("[\0\udc80-\udcff]", file.text):
        raise file.error(undecoded.span(), Code.BAD_GRAMMAR, "a grammar file must be UTF-8")
    try:
        return parse_grammar_file(file.text)
    except GrammarSyntaxError as error:
        message = ": ".join(filter(None, ["this is not valid in a Lark grammar", error.hint]))
        raise file.error((error.offset, error.offset + 1), Code.BAD_GRAMMAR, message) from None

"""Builds a `Grammar` from a file and its imports, by running each stage in turn."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from chesslang.codes import Code
from chesslang.diagnostics import ChesslangError
from chesslang.grammar.clashes import find_clashes
from chesslang.grammar.expression import NamedRule, rule_names
from chesslang.grammar.files import GrammarFile
from chesslang.grammar.grammar import Grammar
from chesslang.grammar.lark_internals import LIBRARY_FOLDER
from chesslang.grammar.linker import Namespace
from chesslang.grammar.loader import RuleLoader
from chesslang.grammar.trimming import trim_spaces
from chesslang.grammar.validation import check_layout, check_not_empty, check_size, check_statement


@dataclass
class GrammarBuilder:
    """Builds grammars from the files that a catalog gives it."""

    read_text: Callable[[str], str]
    is_shipped: Callable[[str], bool]
    folders: list[str]
    """Where an import is looked for, after the importing file's own folder."""
    default_layout: Callable[[], NamedRule]

    def build(self, path: str) -> Grammar:
        """Load and check a file. Raise GrammarError at its first mistake."""
        rules = self.link(path)
        layout = rules.get("layout")
        statement = rules.get("command") if layout and "COMMAND" in rule_names(layout) else None
        statement = statement or rules.get("move") or rules.get("command")
        if statement is None:
            advice = "define it, or import it: %import .san.move"
            raise rules.error("move", [], Code.INCOMPLETE_RULE, "there is no `move` rule", advice)
        check_statement(rules, statement)
        statement = trim_spaces(statement)
        check_size(rules, statement)
        check_not_empty(rules, statement.name, statement)
        # A part of a move may happen to be called `layout`.
        if layout is None or "plain_layout" in rule_names(statement):
            layout = self.default_layout()
        check_layout(rules, layout, statement)
        ignored = rules.ignored()
        grammar = Grammar(Path(path).stem, statement, layout, ignored, find_clashes(rules, layout))
        check_not_empty(rules, "layout", grammar.rule("item"))
        return grammar

    def link(self, path: str) -> RuleLoader:
        """Read a file and its imports, and return the loader of its rules."""
        try:
            file = self._file(path)
        except OSError as error:
            raise ChesslangError(f"cannot read the grammar {path}: {error.strerror}") from None
        return RuleLoader(Namespace(file, self._search, None))

    def _file(self, path: str) -> GrammarFile:
        return GrammarFile(path, self.read_text(path), self.is_shipped(path))

    def _search(
        self, importer: GrammarFile, relative: str, starts_with_dot: bool
    ) -> Iterator[GrammarFile]:
        folders = [os.path.dirname(importer.path), *self.folders]
        folders.insert(len(folders) if starts_with_dot else 0, LIBRARY_FOLDER)
        for folder in folders:
            with suppress(OSError):
                yield self._file(os.path.join(folder, relative))

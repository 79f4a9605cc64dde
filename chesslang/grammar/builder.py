"""From a grammar file, and those that it imports, to a dialect's checked rules."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from chesslang.diagnostics import ChesslangError
from chesslang.grammar.expression import NamedRule, rule_names
from chesslang.grammar.files import GrammarFile
from chesslang.grammar.grammar import Grammar
from chesslang.grammar.linker import Namespace
from chesslang.grammar.loader import RuleLoader
from chesslang.grammar.trimming import trimmed
from chesslang.grammar.validation import check_layout, check_not_empty, check_size, check_statement


@dataclass
class Builder:
    read: Callable[[str], str]
    is_shipped: Callable[[str], bool]
    folders: list[str]
    lark_library: str
    default_layout: Callable[[], NamedRule]

    def grammar(self, path: str) -> Grammar:
        rules = self.rules(path)
        layout = rules.get("layout")
        statement = rules.get("command") if layout and "COMMAND" in rule_names(layout) else None
        statement = statement or rules.get("move") or rules.get("command")
        if statement is None:
            advice = "define it, or import it: %import .san.move"
            raise rules.error("move", [], "incomplete-rule", "there is no `move` rule", advice)
        check_statement(rules, statement)
        statement = trimmed(statement)
        check_size(rules, statement)
        check_not_empty(rules, statement.name, statement)
        # A part of a move may happen to be called `layout`.
        if layout is None or "plain_layout" in rule_names(statement):
            layout = self.default_layout()
        check_layout(rules, layout, statement)
        grammar = Grammar(Path(path).stem, statement, layout, rules.ignored())
        check_not_empty(rules, "layout", grammar.rule("item"))
        return grammar

    def rules(self, path: str) -> RuleLoader:
        try:
            file = self._file(path)
        except OSError as error:
            raise ChesslangError(f"cannot read the grammar {path}: {error.strerror}") from None
        return RuleLoader(Namespace(file, self._imports, None))

    def _file(self, path: str) -> GrammarFile:
        return GrammarFile(path, self.read(path), self.is_shipped(path))

    def _imports(self, importer: GrammarFile, relative: str, dotted: bool) -> Iterator[GrammarFile]:
        folders = [os.path.dirname(importer.path), *self.folders]
        for folder in [*folders, self.lark_library] if dotted else [self.lark_library, *folders]:
            with suppress(OSError):
                yield self._file(os.path.join(folder, relative))

"""Resolves the names in a grammar file, following `%import`, `%override` and `%extend`.

Lark has a linker of its own, but it parses a file again for each import, forgets where a name was
written, and has no way to import all of a file.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from lark import Token, Tree

from chesslang.codes import Code
from chesslang.diagnostics import GrammarError
from chesslang.grammar.files import GrammarFile, Node, statements
from chesslang.grammar.grammar import SUFFIX

_MAX_IMPORTS = 100
_IMPORT_ALL = "all"
_ENTRY_RULES = ("move", "command", "layout")

# Yields the files that an import could mean, best first. It is given the importing file, the
# relative path, and whether the import starts with a dot.
ImportSearch = Callable[[GrammarFile, str, bool], Iterator[GrammarFile]]


@dataclass(eq=False)
class Definition:
    """A rule or a terminal. An importer changes it in place, so that every use sees the change."""

    name: str
    namespace: "Namespace"
    """That of the file which defined it, or which last overrode it."""
    token: Token
    """Its name in that file."""
    parameters: tuple[str, ...]
    bodies: list[tuple["Namespace", Node]]
    """Its own alternatives, and then those of each `%extend`. A name from `%declare` has none."""
    is_overridden: bool = False


class Namespace:
    """The names of one file. Each import gets a new one, so overrides affect no other dialect."""

    def __init__(
        self, file: GrammarFile, search: ImportSearch, importer: "Namespace | None"
    ) -> None:
        self.file = file
        self.ignored: list[tuple[Namespace, Node]] = []
        """Its `%ignore` lines, and those of the files that it imports `all` of."""
        self.all_namespaces: list[Namespace] = importer.all_namespaces if importer else []
        """Every namespace of the dialect."""
        self.all_namespaces.append(self)
        self._search = search
        self._import_chain: list[GrammarFile] = [*importer._import_chain] if importer else []
        self._import_chain.append(file)
        self._definitions: dict[str, Definition] = {}  # Defined here, or imported by name.
        self._inherited: dict[str, Definition] = {}  # Imported with `all`.
        self._tokens: dict[str, Token] = {}
        self._imports: dict[str, Namespace] = {}
        for statement in sorted(statements(file), key=lambda node: node.data != "import"):
            self._execute(statement)
        self._check_shadowing()

    def lookup(self, name: str) -> Definition | None:
        return self._definitions.get(name) or self._inherited.get(name)

    def token(self, name: str) -> Token:
        """Return where one of its names is defined or imported."""
        return self._tokens[name]

    def resolve(self, token: Token) -> Definition:
        """Return the definition of a name that is used here, or raise GrammarError."""
        if definition := self.lookup(token):
            return definition
        raise self._unknown_name(token, f"`{token}` is used but not defined")

    def new_definitions(self) -> list[Definition]:
        """Return what this file defines itself, leaving out what it imports or overrides."""
        return [
            definition
            for definition in self._definitions.values()
            if definition.namespace is self and not definition.is_overridden
        ]

    def _exports(self) -> dict[str, Definition]:
        """Return what can be imported from here: its own names, and those of its imports."""
        exports: dict[str, Definition] = {}
        for imported in reversed(self._imports.values()):
            exports |= imported._exports()
        return exports | self._inherited | self._definitions

    def _execute(self, statement: Node) -> None:
        match statement.data:
            case "import":
                self._import(*statement.children)
            case "ignore":
                self.ignored += [(self, node) for node in statement.children]
            case "declare":
                for token in statement.scan_values(bool):
                    self._add(token, Definition(str(token), self, token, (), []))
            case "override" | "extend":
                self._change(statement.data, self._definition(statement.children[0]))
            case _:
                definition = self._definition(statement)
                self._add(definition.token, definition)

    def _definition(self, node: Node) -> Definition:
        is_rule = node.data == "rule"
        token: Any = node.children[1 if is_rule else 0]
        parameters = tuple(map(str, node.children[2].children)) if is_rule else ()
        return Definition(str(token), self, token, parameters, [(self, node.children[-1])])

    def _add(self, token: Token, definition: Definition) -> None:
        if self._definitions.setdefault(str(token), definition) is not definition:
            raise self._defined_twice(token)
        self._tokens[str(token)] = token

    def _defined_twice(self, token: Token) -> GrammarError:
        advice = "`%override` replaces a definition, and `%extend` adds alternatives to it"
        return self.file.error(token, Code.BAD_GRAMMAR, f"`{token}` is defined twice", advice)

    def _check_shadowing(self) -> None:
        """Let a file reuse an inherited name for a rule of its own, if it uses that rule.

        If it does not, the author has most likely forgotten `%override`.
        """
        shadows = [
            definition
            for name, definition in self._definitions.items()
            if self._inherited.get(name, definition) is not definition
            if definition.namespace is self and definition.name not in _ENTRY_RULES
        ]
        used = self._used_names() if shadows else set()
        for definition in shadows:
            if definition.name not in used:
                raise self._defined_twice(definition.token)

    def _used_names(self) -> set[str]:
        nodes = [node for tree in statements(self.file) for node in tree.iter_subtrees()]
        uses = [node.children[0] for node in nodes if node.data in ("value", "template_usage")]
        return {str(use.children[0]) for use in uses if use.data in ("terminal", "nonterminal")}

    def _change(self, directive: str, change: Definition) -> None:
        """Carry out `%override` or `%extend`."""
        definition, token = self.lookup(change.name), change.token
        if definition is None:
            raise self._unknown_name(token, f"there is no `{token}` to {directive}")
        if directive == "override":
            definition.namespace, definition.token, definition.is_overridden = self, token, True
            definition.parameters, definition.bodies = change.parameters, change.bodies
        elif definition.parameters == change.parameters:
            definition.bodies = definition.bodies + change.bodies
        else:
            raise self.file.error(token, Code.BAD_GRAMMAR, f"`{token}` has other parameters")

    def _import(self, path: Node, names: Node | Token | None = None) -> None:
        """Carry out `%import`. `names` is the list in brackets, or the new name after `->`."""
        parts: list[Any] = list(path.children)
        wanted: list[Any] = names.children if isinstance(names, Tree) else [parts.pop()]
        if not parts:
            advice = f"name the rules to take, as in %import .{wanted[0]}.move, or `all`"
            raise self.file.error(path, Code.MISSING_IMPORT, "this imports nothing", advice)
        relative = os.path.join(*parts) + SUFFIX
        if relative not in self._imports:
            file = self._find_file(Tree("", parts), relative, path.data == "import_rel")
            self._imports[relative] = Namespace(file, self._search, self)
        exports = self._imports[relative]._exports()
        for token in wanted:
            if token == _IMPORT_ALL and token not in exports:
                self._inherit(self._imports[relative], exports, token)
                continue
            if token not in exports:
                message, advice = (
                    f"there is no `{token}` in {relative}",
                    did_you_mean(token, exports),
                )
                raise self.file.error(token, Code.MISSING_IMPORT, message, advice)
            if isinstance(names, Token):
                exports[token].name = str(names)
            self._add(names if isinstance(names, Token) else token, exports[token])

    def _inherit(self, base: "Namespace", exports: dict[str, Definition], token: Token) -> None:
        """Import all of a file. A name that an earlier line has brought keeps its meaning."""
        for name, definition in exports.items():
            if name not in _ENTRY_RULES or base.lookup(name):
                self._inherited.setdefault(name, definition)
                self._tokens.setdefault(name, token)
        self.ignored += base.ignored

    def _find_file(self, where: Node, relative: str, starts_with_dot: bool) -> GrammarFile:
        if len(self.all_namespaces) > _MAX_IMPORTS:
            message = f"a grammar is limited to {_MAX_IMPORTS} imports, with theirs"
            raise self.file.error(where, Code.LIMIT_EXCEEDED, message)
        chain = [os.path.realpath(file.path) for file in self._import_chain]
        cycle_start = None
        for file in self._search(self.file, relative, starts_with_dot):
            if os.path.realpath(file.path) not in chain:
                return file
            # A file that shadows a built-in one may still import it, so the search goes on.
            cycle_start = chain.index(os.path.realpath(file.path))
        if cycle_start is not None:
            cycle = [os.path.basename(path) for path in [*chain[cycle_start:], chain[cycle_start]]]
            message = f"this import is circular: {' → '.join(cycle)}"
            raise self.file.error(where, Code.RECURSIVE_RULE, message)
        raise self.file.error(
            where,
            Code.MISSING_IMPORT,
            f"there is no grammar {relative} to import",
            "imports are looked for beside the file, in the grammar folders and among the "
            "built-in grammars",
        )

    def _unknown_name(self, token: Token, message: str) -> GrammarError:
        if token in self._exports():
            advice = "name it in the `%import` line as well"
        else:
            advice = did_you_mean(token, self._definitions | self._inherited)
        return self.file.error(token, Code.BAD_GRAMMAR, message, advice)


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """Return advice that names the closest known name, or "" if none is close."""
    close = get_close_matches(str(name), sorted(known), 1)
    return f"did you mean `{close[0]}`?" if close else ""

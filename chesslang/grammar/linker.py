"""What each name in a grammar file stands for, after `%import`, `%override` and `%extend`.

Lark's own linker parses a file again for each import, and forgets where a name was written.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from lark import Token, Tree

from chesslang.diagnostics import GrammarError
from chesslang.grammar.files import GrammarFile, Node, statements
from chesslang.grammar.grammar import SUFFIX

_MOST_IMPORTS = 100
_EVERYTHING = "all"
_ENTRIES = ("move", "command", "layout")

# The files that an import could mean, best first. It is given the importer, a relative path,
# and whether the import starts with a dot.
Search = Callable[[GrammarFile, str, bool], Iterator[GrammarFile]]


@dataclass(eq=False)
class Definition:
    """A rule or a terminal. An importer changes it in place, so every use of it follows."""

    name: str
    namespace: "Namespace"
    token: Token
    parameters: tuple[str, ...]
    bodies: list[tuple["Namespace", Node]]
    """Its own alternatives, then each extension's. A declared name has none."""


class Namespace:
    """One file's names. Each import has its own, so an override changes no other dialect."""

    def __init__(self, file: GrammarFile, search: Search, importer: "Namespace | None") -> None:
        self.file = file
        self._tokens: dict[str, Token] = {}
        self.ignored: list[tuple[Namespace, Node]] = []
        """Its own, and those of the files that it takes all of."""
        self._search = search
        self._chain: list[GrammarFile] = [*(importer._chain if importer else []), file]
        self.linked: list[Namespace] = importer.linked if importer else []
        """Every namespace of the dialect."""
        self.linked.append(self)
        self._definitions: dict[str, Definition] = {}
        self._inherited: dict[str, Definition] = {}
        self._imports: dict[str, Namespace] = {}
        for statement in sorted(statements(file), key=lambda node: node.data != "import"):
            self._run(statement)
        self._check_shadows()

    def own(self, name: str) -> Definition | None:
        return self._definitions.get(name) or self._inherited.get(name)

    def token(self, name: str) -> Token:
        """Where one of its names is defined or imported."""
        return self._tokens[name]

    def resolve(self, token: Token) -> Definition:
        if found := self.own(token):
            return found
        raise self._unknown(token, f"`{token}` is used but not defined")

    def _offered(self) -> dict[str, Definition]:
        """What can be imported from here: its own names, and those of the files it builds on."""
        offered: dict[str, Definition] = {}
        for imported in reversed(self._imports.values()):
            offered |= imported._offered()
        return offered | self._inherited | self._definitions

    def _run(self, statement: Node) -> None:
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
        token: Any = node.children[is_rule]
        parameters = tuple(map(str, node.children[2].children)) if is_rule else ()
        return Definition(str(token), self, token, parameters, [(self, node.children[-1])])

    def _add(self, token: Token, definition: Definition) -> None:
        known = self._definitions.setdefault(str(token), definition)
        if known is not definition:
            raise self._defined_twice(token)
        self._tokens[str(token)] = token

    def _defined_twice(self, token: Token) -> GrammarError:
        advice = "`%override` replaces a definition, and `%extend` adds alternatives to it"
        return self.file.error(token, "bad-grammar", f"`{token}` is defined twice", advice)

    def _check_shadows(self) -> None:
        """A file may use an inherited name for a rule of its own. Unused, it lacks %override."""
        shadows = [one for name, one in self._definitions.items() if name in self._inherited]
        shadows = [one for one in shadows if one.namespace is self and one.name not in _ENTRIES]
        nodes = [node for one in statements(self.file) if shadows for node in one.iter_subtrees()]
        uses = [node.children[0] for node in nodes if node.data in ("value", "template_usage")]
        used = {use.children[0] for use in uses if use.data in ("terminal", "nonterminal")}
        for shadow in shadows:
            if shadow.name not in used and shadow is not self._inherited[shadow.name]:
                raise self._defined_twice(shadow.token)

    def _change(self, verb: str, change: Definition) -> None:
        known, token = self.own(change.name), change.token
        if known is None:
            raise self._unknown(token, f"there is no `{token}` to {verb}")
        if verb == "override":
            known.namespace, known.token = self, token
            known.parameters, known.bodies = change.parameters, change.bodies
        elif known.parameters == change.parameters:
            known.bodies = known.bodies + change.bodies
        else:
            raise self.file.error(token, "bad-grammar", f"`{token}` has other parameters")

    def _import(self, path: Node, names: Node | Token | None = None) -> None:
        parts: list[Any] = list(path.children)
        wanted: list[Any] = names.children if isinstance(names, Tree) else [parts.pop()]
        if not parts:
            advice = f"name the rules to take, as in %import .{wanted[0]}.move, or `all`"
            raise self.file.error(path, "missing-import", "this imports nothing", advice)
        relative = os.path.join(*parts) + SUFFIX
        if relative not in self._imports:
            file = self._imported_file(Tree("", parts), relative, path.data == "import_rel")
            self._imports[relative] = Namespace(file, self._search, self)
        offered = self._imports[relative]._offered()
        for token in wanted:
            if token == _EVERYTHING and token not in offered:
                self._inherit(self._imports[relative], offered, token)
                continue
            if token not in offered:
                message = f"there is no `{token}` in {relative}"
                raise self.file.error(token, "missing-import", message, guess(token, offered))
            if isinstance(names, Token):
                offered[token].name = str(names)
            self._add(names if isinstance(names, Token) else token, offered[token])

    def _inherit(self, base: "Namespace", offered: dict[str, Definition], token: Token) -> None:
        """A name that is imported on its own, or by an earlier line, comes first."""
        for name, definition in offered.items():
            if name not in _ENTRIES or base.own(name):
                self._inherited.setdefault(name, definition)
                self._tokens.setdefault(name, token)
        self.ignored += base.ignored

    def _imported_file(self, where: Node, relative: str, dotted: bool) -> GrammarFile:
        if len(self.linked) > _MOST_IMPORTS:
            message = f"a grammar is limited to {_MOST_IMPORTS} imports, with theirs"
            raise self.file.error(where, "limit-exceeded", message)
        chain = [os.path.realpath(file.path) for file in self._chain]
        start = None
        for file in self._search(self.file, relative, dotted):
            if os.path.realpath(file.path) not in chain:
                return file
            # A file that shadows a built-in one may still import it, so the search goes on.
            start = chain.index(os.path.realpath(file.path))
        if start is not None:
            cycle = [os.path.basename(path) for path in [*chain[start:], chain[start]]]
            message = f"this import is circular: {' → '.join(cycle)}"
            raise self.file.error(where, "recursive-rule", message)
        raise self.file.error(
            where,
            "missing-import",
            f"there is no grammar {relative} to import",
            "imports are looked for beside the file, in the grammar folders and among the "
            "built-in grammars",
        )

    def _unknown(self, token: Token, message: str) -> GrammarError:
        if token in self._offered():
            advice = "name it in the `%import` line as well"
        else:
            advice = guess(token, self._definitions | self._inherited)
        return self.file.error(token, "bad-grammar", message, advice)


def guess(word: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(str(word), sorted(known), 1)
    return f"did you mean `{close[0]}`?" if close else ""

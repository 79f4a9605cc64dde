"""Everything that is derived from one dialect's grammar, built when it is first needed."""

from functools import cache, cached_property
from typing import TYPE_CHECKING

from chesslang import ir
from chesslang.diagnostics import ChesslangError
from chesslang.grammar.catalog import BUILT_IN, Catalog, built_in
from chesslang.grammar.dialect import Dialect
from chesslang.machine.interpreter import Settings
from chesslang.reading.reader import Reader
from chesslang.reading.statements import UNREADABLE, Statements

if TYPE_CHECKING:
    from chesslang.writing.export import Exporter
    from chesslang.writing.speller import Speller

DEFAULT_DIALECT = "pgn"


class Notation:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.name = dialect.name

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.dialect)

    def read(self, spelling: str) -> ir.Instruction:
        """One move or command, for those who do not need the cost of a whole reader."""
        if not self.dialect.statement_pattern.fullmatch(spelling):
            return UNREADABLE
        return self._statements.lower(spelling)

    @cached_property
    def _statements(self) -> Statements:
        return Statements(self.dialect)

    @cached_property
    def speller(self) -> "Speller":
        from chesslang.writing.speller import Speller

        return Speller(self.dialect, self.reader.items.statements.lower)

    @cached_property
    def exporter(self) -> "Exporter":
        from chesslang.writing.export import Exporter

        return Exporter(self.dialect, self.speller, self.reader.scanner.lower)

    def settings(self, rules: bool = True, steps: bool = False) -> Settings:
        words = self.dialect.words
        needs_position = "set_up" in words and "start_position" not in words
        return Settings(
            script=self.dialect.is_script, needs_position=needs_position, rules=rules, steps=steps
        )


@cache
def built_in_notation(name: str) -> Notation:
    return Notation(built_in(name))


class Library:
    """The notations that a catalog offers. A pickled copy holds only the catalog."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._notations: dict[str, Notation] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return _shared_library, (self.catalog,)

    def notation(self, name: str) -> Notation:
        if name not in self._notations:
            dialect = self.catalog.load(name)
            is_built_in = self.catalog.path(name) == str(BUILT_IN / f"{dialect.name}.lark")
            self._notations[name] = (
                built_in_notation(dialect.name) if is_built_in else Notation(dialect)
            )
        return self._notations[name]

    @cached_property
    def working(self) -> list[Notation]:
        """Every dialect that loads, the default first. A broken file breaks no other."""
        found = []
        for name in sorted(self.catalog.names(), key=lambda name: name != DEFAULT_DIALECT):
            try:
                found.append(self.notation(name))
            except ChesslangError:
                continue
        return found


_last_library: list[tuple[object, Library]] = []


def _shared_library(catalog: Catalog) -> Library:
    """A worker keeps its grammars and their memos from one task to the next."""
    fingerprint = catalog.fingerprint()
    for known, library in _last_library:
        if known == fingerprint:
            return library
    library = Library(catalog)
    _last_library[:] = [(fingerprint, library)]
    return library

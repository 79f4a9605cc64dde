"""Finds dialects by name, among the built-in grammars and the user's own."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from chesslang.diagnostics import ChesslangError
from chesslang.grammar.catalog import Catalog
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect, built_in_dialect, user_dialect

_BUILT_IN_NAMES = frozenset(Catalog().names())


class Registry:
    """The dialects that one job can use. A grammar file that changes meanwhile is not reread."""

    def __init__(self, folders: Iterable[str | os.PathLike[str]] = ()) -> None:
        self.catalog = Catalog.of(folders)
        self._users: dict[str, Dialect] = {}

    def dialect(self, name: str) -> Dialect:
        path = self.catalog.path(name)
        if self.catalog.is_built_in(path):
            return built_in_dialect(Path(path).stem)
        if path not in self._users:
            self._users[path] = user_dialect(Catalog(self.catalog.folders), path)
        return self._users[path]

    def all_dialects(self) -> list[Dialect]:
        """Return every dialect that loads, the default first. Broken grammars are skipped."""
        return self._load_all(
            sorted(self.catalog.names(), key=lambda name: name != DEFAULT_DIALECT)
        )

    def user_dialects(self) -> list[Dialect]:
        return self._load_all(self.catalog.user_files())

    def _load_all(self, names: Iterable[str]) -> list[Dialect]:
        found = []
        for name in names:
            with suppress(ChesslangError):
                found.append(self.dialect(name))
        return found


def find_dialect(name: str) -> Dialect:
    """Return a dialect by name. A built-in one is found without the cost of a registry."""
    if name in _BUILT_IN_NAMES and not os.environ.get("CHESSLANG_GRAMMARS"):
        return built_in_dialect(name)
    return Registry().dialect(name)

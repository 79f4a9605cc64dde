"""Finding dialects by name."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from chesslang.diagnostics import ChesslangError
from chesslang.grammar.catalog import Catalog
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect, built_in_dialect, user_dialect

_BUILT_IN_NAMES = frozenset(Catalog().names())


class Registry:
    """The dialects that one job can use. It sees each grammar file as it was at first sight."""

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
        """Every dialect that loads, the default first. A broken file breaks no other."""
        return self._loaded(sorted(self.catalog.names(), key=lambda name: name != DEFAULT_DIALECT))

    def user_dialects(self) -> list[Dialect]:
        return self._loaded(self.catalog.user_files())

    def _loaded(self, names: Iterable[str]) -> list[Dialect]:
        found = []
        for name in names:
            with suppress(ChesslangError):
                found.append(self.dialect(name))
        return found


def find_dialect(name: str) -> Dialect:
    """For a call that is too small to pay for a registry, such as playing one move."""
    if name in _BUILT_IN_NAMES and not os.environ.get("CHESSLANG_GRAMMARS"):
        return built_in_dialect(name)
    return Registry().dialect(name)

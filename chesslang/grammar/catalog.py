"""Finds grammar files by name or path, and loads them.

A wheel also holds the built-in grammars ready built, in one pickle. That saves each start the
tenth of a second that it takes to parse them. The pickle is ignored if the files have changed.
"""

import io
import os
import pickle
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from chesslang.diagnostics import ChesslangError, quoted
from chesslang.grammar.expression import NamedRule
from chesslang.grammar.grammar import SUFFIX, Grammar
from chesslang.grammar.lark_internals import LIBRARY_FOLDER
from chesslang.limits import MAX_GRAMMAR_CHARACTERS

if TYPE_CHECKING:
    from chesslang.grammar.builder import GrammarBuilder

_PACKAGE = Path(__file__).resolve().parent.parent
# In a wheel the grammars are inside the package, and in a checkout they are beside it.
BUILT_IN = (
    _PACKAGE / "grammars" if (_PACKAGE / "grammars").is_dir() else _PACKAGE.parent / "grammars"
)
LINKED = "linked.pickle"
_MOST_USED = ("fen", "pgn", "record")  # These come first in the pickle, and so load soonest.


@dataclass
class Catalog:
    """The folders in which grammars are looked for.

    It keeps the text of each user's file that it reads, so that a pickled copy works on a machine
    that does not have the files. Stored pickles name this class and its fields, so those stay.
    """

    folders: tuple[str, ...] = ()
    _listing: dict[str, str] | None = None
    _texts: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, folders: Iterable[str | os.PathLike[str]] = ()) -> "Catalog":
        """Search the given folders, then those in CHESSLANG_GRAMMARS, then the built-in one."""
        given = [os.fspath(folder) for folder in folders]
        for folder in given:
            if not os.path.isdir(folder):
                raise ChesslangError(f"the grammar folder {folder} does not exist")
        listed = os.environ.get("CHESSLANG_GRAMMARS", "").split(os.pathsep)
        return cls((*given, *filter(None, listed)))

    def user_files(self) -> dict[str, str]:
        """Return the path of each grammar in the users' folders, by name."""
        if self._listing is None:
            self._listing = {}
            for folder in self.folders:
                self._listing = _grammar_files(Path(folder)) | self._listing
        return self._listing

    def names(self) -> list[str]:
        return sorted(_built_in_files() | self.user_files())

    def path(self, name: str) -> str:
        """Return the file of a dialect, which may be given by its name or by a path."""
        if name.endswith(SUFFIX) or os.path.dirname(name):
            return name
        files = _built_in_files() | self.user_files() if self.folders else _built_in_files()
        if found := files.get(name) or files.get(name.lower()):
            return found
        from difflib import get_close_matches

        close = get_close_matches(name.lower(), files, 1)
        advice = f"did you mean `{close[0]}`?" if close else "`chesslang dialects` lists them"
        raise ChesslangError(f"there is no dialect {quoted(name)}; {advice}")

    def description(self, name: str) -> str:
        """Return the first line of comment in a dialect's file."""
        found = re.search(r"(?m)^[ \t]*(?://++|#++)[ \t]*(\S.*)", self.text(self.path(name)))
        return found[1].strip() if found else ""

    def text(self, path: str) -> str:
        """Read a file, but no further than one character past the limit on its size."""
        if path not in self._texts:
            with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
                text = file.read(MAX_GRAMMAR_CHARACTERS + 1)
            if _is_shipped(path):
                return text
            self._texts[path] = text
        return self._texts[path]

    def agrees_with(self, other: "Catalog") -> bool:
        """Return whether this finds the same text in each user's file that the other has read."""
        try:
            return all(self.text(path) == text for path, text in other._texts.items())
        except OSError:
            return False

    def is_built_in(self, name: str) -> bool:
        path = self.path(name)
        return _built_in_files().get(os.path.basename(path).removesuffix(SUFFIX)) == path

    def load(self, name: str) -> Grammar:
        """Return a dialect's grammar, or raise ChesslangError."""
        path = self.path(name)
        if self.is_built_in(name):
            return built_in_grammar(Path(path).stem)
        return self._builder().build(path)

    def _builder(self) -> "GrammarBuilder":
        # Imported late, since the grammars of a wheel are built already.
        from chesslang.grammar.builder import GrammarBuilder

        folders = [*self.folders, str(BUILT_IN)]
        return GrammarBuilder(self.text, _is_shipped, folders, default_layout)


@cache
def built_in_grammar(name: str) -> Grammar:
    return _pickled_grammars().get(name) or Catalog()._builder().build(_built_in_files()[name])


def linked_built_ins() -> bytes:
    """Return the pickle that a wheel holds as the file `LINKED`."""
    grammars = [built_in_grammar(name) for name in _built_in_files()]
    # Detection often passes over a dialect with a telltale, so those come last.
    grammars.sort(key=lambda g: (g.name not in _MOST_USED, "telltale" in g.layout_names))
    stream = io.BytesIO()
    pickler = pickle.Pickler(stream)  # One for all, so that each shared rule is stored once.
    pickler.dump(_shipped_texts())
    for grammar in grammars:
        pickler.dump(replace(grammar))  # A copy, without the cached properties.
    return stream.getvalue()


class _PickledGrammars:
    """Reads the file `LINKED`, if there is one, but only as far as the grammar that is wanted."""

    def __init__(self) -> None:
        self._grammars: dict[str, Grammar] = {}
        self._lock = Lock()
        self._unpickler: pickle.Unpickler | None = None
        with suppress(FileNotFoundError):
            unpickler = pickle.Unpickler(io.BytesIO((BUILT_IN / LINKED).read_bytes()))
            self._unpickler = unpickler if unpickler.load() == _shipped_texts() else None

    def get(self, name: str) -> Grammar | None:
        with self._lock:
            while self._unpickler is not None and name not in self._grammars:
                grammar = self._unpickler.load()
                self._grammars[grammar.name] = grammar
            return self._grammars.get(name)


_pickled_grammars = cache(_PickledGrammars)


def _shipped_texts() -> list[bytes]:
    return sorted(path.read_bytes() for path in BUILT_IN.rglob(f"*{SUFFIX}"))


def _is_shipped(path: str) -> bool:
    return path.startswith((f"{BUILT_IN}{os.sep}", f"{LIBRARY_FOLDER}{os.sep}"))


def _grammar_files(folder: Path) -> dict[str, str]:
    return {path.stem: str(path) for path in sorted(folder.glob(f"[!.]*{SUFFIX}"))}


@cache
def _built_in_files() -> dict[str, str]:
    return _grammar_files(BUILT_IN)


@cache
def default_layout() -> NamedRule:
    """Return the PGN layout, which a grammar gets if it has no other."""
    if pgn := _pickled_grammars().get("pgn"):
        return pgn.layout
    layout = Catalog()._builder().link(str(BUILT_IN / "layouts" / "pgn.lark")).get("layout")
    assert layout is not None
    return layout

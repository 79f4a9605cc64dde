"""Finding grammar files, and loading one as a dialect."""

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

import lark

from chesslang.diagnostics import ChesslangError, quoted
from chesslang.grammar.expression import NamedRule
from chesslang.grammar.grammar import SUFFIX, Grammar
from chesslang.limits import MAX_GRAMMAR_CHARACTERS

if TYPE_CHECKING:
    from chesslang.grammar.builder import Builder

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel holds the grammars inside the package; a checkout, beside it.
BUILT_IN = (
    _PACKAGE / "grammars" if (_PACKAGE / "grammars").is_dir() else _PACKAGE.parent / "grammars"
)
LINKED = "linked.pickle"
_FIRST = ("fen", "pgn", "record")  # The most used, which need not wait for the others.
_LARK_LIBRARY = str(Path(lark.__file__).parent / "grammars")


@dataclass
class Catalog:
    """Where grammars are looked for.

    It remembers users' files, so that a copy works on a machine that does not have them.
    """

    folders: tuple[str, ...] = ()
    _listing: dict[str, str] | None = None
    _texts: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, folders: Iterable[str | os.PathLike[str]] = ()) -> "Catalog":
        """The given folders, then those of CHESSLANG_GRAMMARS, then the built-in one."""
        given = [os.fspath(folder) for folder in folders]
        for folder in given:
            if not os.path.isdir(folder):
                raise ChesslangError(f"the grammar folder {folder} does not exist")
        listed = os.environ.get("CHESSLANG_GRAMMARS", "").split(os.pathsep)
        return cls((*given, *filter(None, listed)))

    def user_files(self) -> dict[str, str]:
        if self._listing is None:
            self._listing = {}
            for folder in self.folders:
                self._listing = _grammar_files(Path(folder)) | self._listing
        return self._listing

    def names(self) -> list[str]:
        return sorted(_built_in_files() | self.user_files())

    def path(self, name: str) -> str:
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
        found = re.search(r"(?m)^[ \t]*(?://++|#++)[ \t]*(\S.*)", self.text(self.path(name)))
        return found[1].strip() if found else ""

    def text(self, path: str) -> str:
        if path not in self._texts:
            with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
                text = file.read(MAX_GRAMMAR_CHARACTERS + 1)
            if _is_shipped(path):
                return text
            self._texts[path] = text
        return self._texts[path]

    def agrees_with(self, other: "Catalog") -> bool:
        """Whether this finds the same text in each user's file that the other has read."""
        try:
            return all(self.text(path) == text for path, text in other._texts.items())
        except OSError:
            return False

    def is_built_in(self, name: str) -> bool:
        path = self.path(name)
        return _built_in_files().get(os.path.basename(path).removesuffix(SUFFIX)) == path

    def load(self, name: str) -> Grammar:
        path = self.path(name)
        return (
            built_in_grammar(Path(path).stem)
            if self.is_built_in(name)
            else self._builder().grammar(path)
        )

    def _builder(self) -> "Builder":
        """Imported late, since a wheel has its own grammars built already."""
        from chesslang.grammar.builder import Builder

        folders = [*self.folders, str(BUILT_IN)]
        return Builder(self.text, _is_shipped, folders, _LARK_LIBRARY, default_layout)


@cache
def built_in_grammar(name: str) -> Grammar:
    return _linked().get(name) or Catalog()._builder().grammar(_built_in_files()[name])


def linked_built_ins() -> bytes:
    """What a wheel holds as `LINKED`, which spares each start the parsing of grammar files."""
    grammars = [built_in_grammar(name) for name in _built_in_files()]
    grammars.sort(key=lambda one: (one.name not in _FIRST, "telltale" in one.layout_names))
    stream = io.BytesIO()
    pickler = pickle.Pickler(stream)  # One for all, so that each shared rule is stored once.
    for part in (_shipped_texts(), *map(replace, grammars)):
        pickler.dump(part)
    return stream.getvalue()


class _Linked:
    """Reads `LINKED` only as far as the dialect that is wanted."""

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


_linked = cache(_Linked)


def _shipped_texts() -> list[bytes]:
    return sorted(path.read_bytes() for path in BUILT_IN.rglob(f"*{SUFFIX}"))


def _is_shipped(path: str) -> bool:
    return path.startswith((f"{BUILT_IN}{os.sep}", f"{_LARK_LIBRARY}{os.sep}"))


def _grammar_files(folder: Path) -> dict[str, str]:
    return {path.stem: str(path) for path in sorted(folder.glob(f"[!.]*{SUFFIX}"))}


@cache
def _built_in_files() -> dict[str, str]:
    return _grammar_files(BUILT_IN)


@cache
def default_layout() -> NamedRule:
    if pgn := _linked().get("pgn"):
        return pgn.layout
    layout = Catalog()._builder().rules(str(BUILT_IN / "layouts" / "pgn.lark")).get("layout")
    assert layout is not None
    return layout

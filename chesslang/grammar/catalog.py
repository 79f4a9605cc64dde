"""Finding grammar files, and loading one as a dialect."""

import io
import os
import pickle
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from threading import Lock

import lark

from chesslang.diagnostics import ChesslangError, quoted
from chesslang.grammar.expression import Named, names
from chesslang.grammar.files import GrammarFile
from chesslang.grammar.grammar import Grammar
from chesslang.grammar.linking import SUFFIX, Namespace
from chesslang.grammar.loading import Rules
from chesslang.grammar.trimming import trimmed
from chesslang.grammar.validation import check_layout, check_not_empty, check_size, check_statement
from chesslang.limits import MAX_GRAMMAR_CHARACTERS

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
        return built_in(Path(path).stem) if self.is_built_in(name) else self._grammar(path)

    def _grammar(self, path: str) -> Grammar:
        rules = self._rules(path)
        layout = rules.get("layout")
        statement = rules.get("command") if layout and "COMMAND" in names(layout) else None
        statement = statement or rules.get("move") or rules.get("command")
        if statement is None:
            advice = "define it, or import it: %import .san.move"
            raise rules.error("move", [], "incomplete-rule", "there is no `move` rule", advice)
        check_statement(rules, statement)
        statement = trimmed(statement)
        check_size(rules, statement)
        check_not_empty(rules, statement.name, statement)
        # A part of a move may happen to be called `layout`.
        if layout is None or "plain_layout" in names(statement):
            layout = default_layout()
        check_layout(rules, layout, statement)
        grammar = Grammar(Path(path).stem, statement, layout, rules.ignored())
        check_not_empty(rules, "layout", grammar.rule("item"))
        return grammar

    def _rules(self, path: str) -> Rules:
        try:
            file = self._file(path)
        except OSError as error:
            raise ChesslangError(f"cannot read the grammar {path}: {error.strerror}") from None
        return Rules(Namespace(file, self._imports, None))

    def _file(self, path: str) -> GrammarFile:
        return GrammarFile(path, self.text(path), _is_shipped(path))

    def _imports(self, importer: GrammarFile, relative: str, dotted: bool) -> Iterator[GrammarFile]:
        folders = [os.path.dirname(importer.path), *self.folders, str(BUILT_IN)]
        for folder in [*folders, _LARK_LIBRARY] if dotted else [_LARK_LIBRARY, *folders]:
            with suppress(OSError):
                yield self._file(os.path.join(folder, relative))


@cache
def built_in(name: str) -> Grammar:
    return _linked().get(name) or Catalog()._grammar(_built_in_files()[name])


def linked_built_ins() -> bytes:
    """What a wheel holds as `LINKED`, which spares each start the parsing of grammar files."""
    grammars = [built_in(name) for name in _built_in_files()]
    grammars.sort(key=lambda one: (one.name not in _FIRST, "telltale" in one.words))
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
def default_layout() -> Named:
    if pgn := _linked().get("pgn"):
        return pgn.layout
    layout = Catalog()._rules(str(BUILT_IN / "layouts" / "pgn.lark")).get("layout")
    assert layout is not None
    return layout

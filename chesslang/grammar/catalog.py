"""Finding grammar files, and loading one as a dialect."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from lark.exceptions import LarkError, UnexpectedInput
from lark.load_grammar import load_grammar, stdlib_loader

from chesslang.diagnostics import ChesslangError, Diagnostic, Excerpt, GrammarError, quoted
from chesslang.grammar.dialect import Dialect
from chesslang.grammar.expression import Named
from chesslang.grammar.loading import GrammarFlaw, Rules, plain_name
from chesslang.grammar.validation import check_layout, check_statement
from chesslang.limits import MAX_GRAMMAR_CHARACTERS

SUFFIX = ".lark"
_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel holds the grammars inside the package; a checkout, beside it.
BUILT_IN = (
    _PACKAGE / "grammars" if (_PACKAGE / "grammars").is_dir() else _PACKAGE.parent / "grammars"
)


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
        files = _built_in_files() | self.user_files()
        if found := files.get(name) or files.get(name.lower()):
            return found
        from difflib import get_close_matches

        close = get_close_matches(name.lower(), files, 1)
        advice = f"did you mean `{close[0]}`?" if close else "`chesslang dialects` lists them"
        raise ChesslangError(f"there is no dialect {quoted(name)}; {advice}")

    def description(self, name: str) -> str:
        found = re.search(r"(?m)^[ \t]*(?://+|#)[ \t]*(\S.*)", self.text(self.path(name)))
        return found[1].strip() if found else ""

    def text(self, path: str) -> str:
        if path not in self._texts:
            with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
                text = file.read(MAX_GRAMMAR_CHARACTERS + 1)
            if path.startswith(f"{BUILT_IN}{os.sep}"):
                return text
            self._texts[path] = text
        return self._texts[path]

    def fingerprint(self) -> object:
        """Equal for two catalogs that have seen the same files."""
        return self.folders, tuple(self.user_files().items()), tuple(self._texts.items())

    def load(self, name: str) -> Dialect:
        path = self.path(name)
        if _built_in_files().get(Path(path).stem) == path:
            return built_in(Path(path).stem)
        return _Loading(self, path).dialect()


@cache
def built_in(name: str) -> Dialect:
    return _Loading(Catalog(), _built_in_files()[name]).dialect()


def _grammar_files(folder: Path) -> dict[str, str]:
    return {path.stem: str(path) for path in sorted(folder.glob(f"[!.]*{SUFFIX}"))}


@cache
def _built_in_files() -> dict[str, str]:
    return _grammar_files(BUILT_IN)


@cache
def _default_layout() -> Named:
    layout = _Loading(Catalog(), str(BUILT_IN / "layouts" / "pgn.lark")).rules().get("layout")
    assert isinstance(layout, Named)
    return layout


class _Loading:
    """The loading of one file, which knows the files read so far in case one is at fault."""

    def __init__(self, catalog: Catalog, path: str) -> None:
        self._catalog = catalog
        self._path = path
        self._files: list[tuple[str, str]] = []

    def dialect(self) -> Dialect:
        try:
            rules = self.rules()
            statement = rules.get("move") or rules.get("command")
            if not isinstance(statement, Named):
                advice = "define it, or import it: %import .san.move"
                raise GrammarFlaw("incomplete-move", "there is no `move` rule", "", advice)
            check_statement(statement)
            layout = rules.get("layout") or _default_layout()
            assert isinstance(layout, Named)
            check_layout(layout, statement)
            return Dialect(Path(self._path).stem, statement, layout, tuple(rules.ignored))
        except OSError as error:
            raise ChesslangError(
                f"cannot read the grammar {self._path}: {error.strerror}"
            ) from None
        except RecursionError:
            message = "rules or imports are nested too deeply, or files import each other"
            raise self._error(GrammarFlaw("recursive-rule", message, "(%import.*)")) from None
        except GrammarFlaw as flaw:
            raise self._error(flaw) from None
        except (LarkError, AssertionError) as error:
            raise self._lark_error(error) from None

    def rules(self) -> Rules:
        grammar, _ = load_grammar(self._read(self._path), self._path, [self._import], False)  # type: ignore[no-untyped-call]
        return Rules(grammar)

    def _read(self, path: str) -> str:
        text = self._catalog.text(path)
        self._files.append((path, text))
        if len(text) > MAX_GRAMMAR_CHARACTERS:
            message = f"a grammar file is limited to {MAX_GRAMMAR_CHARACTERS:,} characters"
            raise GrammarFlaw("limit-exceeded", message, "")
        if re.search("[\0\udc80-\udcff]", text):
            raise GrammarFlaw("bad-grammar", "a grammar file must be UTF-8", "([\0\udc80-\udcff])")
        return text

    def _import(self, base: object, relative: str) -> tuple[object, str]:
        near = [base] if isinstance(base, str) else []
        for folder in [*near, *self._catalog.folders, str(BUILT_IN)]:
            path = os.path.join(folder, relative)
            # A file that shadows a built-in dialect may still import it.
            if os.path.abspath(path) != os.path.abspath(self._path):
                try:
                    return path, self._read(path)
                except OSError:
                    continue
        try:
            found: tuple[object, str] = stdlib_loader(None if near else base, relative)  # type: ignore[arg-type]
        except OSError:
            dotted = relative.removesuffix(SUFFIX).replace(os.sep, ".")
            raise GrammarFlaw(
                "missing-import",
                f"there is no grammar {relative} to import",
                rf"%import[ \t]+\.?({re.escape(dotted)})",
                "imports are looked for beside the file, in the grammar folders and among the "
                "built-in grammars",
            ) from None
        return found

    def _lark_error(self, error: Exception) -> GrammarError:
        cause = error if isinstance(error, UnexpectedInput) else error.__context__
        if isinstance(cause, UnexpectedInput):
            # A file is parsed as soon as it is read.
            path, text = self._files[-1]
            hint = re.match(r"(?!Unexpected)(.*), at line", str(error))
            message = "this is not valid in a Lark grammar" + (
                f": {hint[1].lower()}" if hint else ""
            )
            start = min(cause.pos_in_stream or 0, len(text.rstrip()))
            return _placed(path, text, start, start + 1, GrammarFlaw("bad-grammar", message, ""))
        said = re.sub(r"\w+__(?=\w)", "", str(error).partition("\n")[0]).replace("'", "`")
        name = re.search(r"`(\w+)`|nonexisting \w+ (\w+)|extend \w+ (\w+)", said)
        word = plain_name(name[name.lastindex or 0]) if name else ""
        advice = ""
        if "nonexisting" in said or "wasn`t defined" in said:
            said = f"there is no `{word}` to override or extend"
            advice = "name it in the `%import` line as well"
        where = rf"(?m)^(?:(?!//).)*?\b({word})\b" if word else ""
        if "more than once" in said:
            where = rf"(?ms)\A.*^[?!]*({word})\b"
        return self._error(GrammarFlaw("bad-grammar", said[:1].lower() + said[1:], where, advice))

    def _error(self, flaw: GrammarFlaw) -> GrammarError:
        own = [file for file in self._files if not file[0].startswith(str(BUILT_IN))]
        for path, text in (own or self._files) if flaw.where else []:
            if found := re.search(flaw.where, text):
                return _placed(path, text, *found.span(1), flaw)
        return _placed(*self._files[0], 0, 0, flaw)


def _placed(path: str, text: str, start: int, end: int, flaw: GrammarFlaw) -> GrammarError:
    line_start = text.rfind("\n", 0, start) + 1
    line, column = text.count("\n", 0, start) + 1, start - line_start + 1
    source = text[line_start:].partition("\n")[0]
    place = (line, column, line, column + end - start)
    diagnostic = Diagnostic(
        path, *place, "error", flaw.code, str(flaw), flaw.advice or None, _excerpt=Excerpt(source)
    )
    return GrammarError([diagnostic])

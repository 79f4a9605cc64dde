"""LaTeX, by the tokens of latex.lark and the commands of latex.toml."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from importlib.resources import files

from lark import Lark

from chesslang.extraction.page import HEADING, SIDE_LINE, SLANTED, STRONG, Page, Typesetter

_STYLES = {"strong": STRONG, "slanted": SLANTED, "heading": HEADING, "side_line": SIDE_LINE}
_NAME = re.compile(r"\\([A-Za-z@]+|[\s\S]?)")
_OPTION = re.compile(r"\b(\w++)\s*+=\s*+(?:\{([^{}]*+)\}|([^,\]]*+))")


def latex_page(source: str) -> Page:
    return _LatexReader(source).page()


@dataclass
class _Group:
    style: int = 0
    is_silent: bool = False
    silent_after: int = 0
    """How many more arguments of its command are not text."""


class _LatexReader:
    def __init__(self, source: str) -> None:
        self._source = source
        self._setter = Typesetter(source)
        self._known = tomllib.loads(_data("latex.toml"))
        self._arguments, self._switches = (
            {name: _STYLES[style] for style, names in self._known[table].items() for name in names}
            for table in ("arguments", "switches")
        )
        self._groups = [_Group()]
        self._next = _Group()  # What the last command has made of the group to come.

    def page(self) -> Page:
        for token in Lark(_data("latex.lark"), parser=None, lexer="basic").lex(self._source):
            kind, at = token.type, token.start_pos or 0
            if kind == "OPEN":
                self._open()
            elif kind == "CLOSE":
                self._close()
            elif kind != "SKIPPED" and not (self._groups[-1].is_silent or self._next.silent_after):
                self._set(kind, token.value, at)
            elif kind == "COMMAND" and self._next.silent_after:
                self._next.silent_after -= 1  # An argument with no braces.
            elif kind == "PARAGRAPH":
                self._next = _Group()
        return self._setter.finished()

    def _open(self) -> None:
        group, self._next = self._next, _Group()
        group.is_silent = self._groups[-1].is_silent or group.silent_after > 0
        self._groups.append(group)
        self._set_apart(group.style)
        self._setter.begin(group.style)

    def _close(self) -> None:
        if len(self._groups) > 1:
            group = self._groups.pop()
            self._setter.end(group.style)
            self._set_apart(group.style)
            self._next = _Group(silent_after=max(group.silent_after - 1, 0))

    def _set_apart(self, style: int) -> None:
        if style & HEADING:
            self._setter.paragraph()

    def _set(self, kind: str, text: str, at: int) -> None:
        setter = self._setter
        if not text.isspace():
            self._next = _Group()
        if kind == "TEXT":
            setter.flowing(text, at)
        elif kind in ("PARAGRAPH", "ENVIRONMENT"):
            setter.paragraph()
        elif kind == "ACCENTED":
            letter = text.rstrip("}")[-1] + self._known["accents"][text[1]]
            setter.stand_in(unicodedata.normalize("NFC", letter), at, at + len(text))
        elif text == "&":
            setter.cell()
        elif kind == "SIGN":
            setter.stand_in(self._known["text"][text], at, at + len(text))
        else:
            self._command(text, at)

    def _command(self, text: str, at: int) -> None:
        setter, known = self._setter, self._known
        name = "".join(_NAME.findall(text)[:1])
        self._next = _Group(self._arguments.get(name, 0), False, known["silent"].get(name, 0))
        setter.stand_in(known["text"].get(name, ""), at, at + len(text))
        if name in self._switches:
            group = self._groups[-1]
            setter.end(group.style)
            group.style |= self._switches[name]
            setter.begin(group.style)
        elif name in known["line"]:
            setter.line()
        elif name in known["paragraph"] or name in known["new_game"]:
            setter.paragraph()
        if name in known["new_game"]:
            setter.new_game()
        for option in _OPTION.finditer(text) if name in known["with_facts"] else ():
            if form := known["facts"].get(option[1]):
                value = 2 if option[2] is not None else 3
                setter.paragraph()
                setter.blank(form.partition("{}")[0])
                setter.flowing(option[value], at + option.start(value))
                setter.paragraph()


def _data(name: str) -> str:
    return files("chesslang.extraction").joinpath(name).read_text("utf-8")

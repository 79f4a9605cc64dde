"""Reads LaTeX, with the tokens of latex.lark and the commands of latex.toml."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from importlib.resources import files

from lark import Lark

from chesslang.extraction.documents.builder import DocumentBuilder
from chesslang.extraction.documents.document import (
    BOLD,
    HEADING,
    HIDDEN,
    ITALIC,
    SIDE_LINE,
    Document,
)

_STYLES = {
    "bold": BOLD,
    "italic": ITALIC,
    "heading": HEADING,
    "side_line": SIDE_LINE,
}
_COMMAND_NAME = re.compile(r"\\([A-Za-z@]+|[\s\S]?)")
_OPTION = re.compile(r"\b(\w++)\s*+=\s*+(?:\{([^{}]*+)\}|([^,\]]*+))")
_MACRO_STYLE = HIDDEN | SIDE_LINE  # A macro's moves never continue a game outside it.


def read_latex(source: str) -> Document:
    return _LatexReader().read(source)


@dataclass
class _Group:
    """A pair of braces. `style` includes what the group inherits once it has been opened."""

    style: int = 0
    is_silent: bool = False
    silent_arguments: int = 0
    """How many arguments of its command are not text, counting from this one."""
    macro_arguments: int = 0
    """How many arguments of its command define a macro, counting from this one."""


class _LatexReader:
    def __init__(self) -> None:
        self._builder = DocumentBuilder()
        self._known = tomllib.loads(_package_file("latex.toml"))
        self._arguments, self._switches = (
            {name: _STYLES[style] for style, names in self._known[table].items() for name in names}
            for table in ("arguments", "switches")
        )
        self._groups = [_Group()]
        self._next = _Group()  # What the last command has said of the group to come.
        self._follows_figurine = False
        # The last command with its silent arguments, if it may draw a piece, and its depth.
        self._picture, self._picture_depth = "", 0

    def read(self, source: str) -> Document:
        for token in Lark(_package_file("latex.lark"), parser=None, lexer="basic").lex(source):
            kind, at = token.type, token.start_pos or 0
            is_silent = self._groups[-1].is_silent or self._next.silent_arguments
            if kind == "OPEN":
                self._open_group()
            elif kind == "CLOSE":
                self._close_group()
            elif self._next.macro_arguments and kind != "PARAGRAPH":
                self._next.macro_arguments -= kind == "COMMAND"  # A name with no braces.
            elif kind != "SKIPPED" and not is_silent:
                self._add_token(kind, token.value, at)
            elif kind == "COMMAND" and self._next.silent_arguments:
                self._next.silent_arguments -= 1  # An argument with no braces.
            elif kind == "PARAGRAPH":
                self._next = _Group()
            elif kind == "TEXT" and self._picture:
                self._picture += f"{{{token.value}}}"
        return self._builder.finish(source)

    def _open_group(self) -> None:
        group, parent, self._next = self._next, self._groups[-1], _Group()
        group.is_silent = parent.is_silent or group.silent_arguments > 0
        group.style |= parent.style | _MACRO_STYLE * (group.macro_arguments > 0)
        self._groups.append(group)
        self._change_style(group.style)

    def _close_group(self) -> None:
        if len(self._groups) > 1:
            group = self._groups.pop()
            self._change_style(self._groups[-1].style)
            self._next = _Group(
                silent_arguments=max(group.silent_arguments - 1, 0),
                macro_arguments=max(group.macro_arguments - 1, 0),
            )

    def _change_style(self, style: int) -> None:
        if (style ^ self._builder.style) & (HEADING | HIDDEN):
            self._builder.end_paragraph()
        self._builder.style = style

    def _add_token(self, kind: str, text: str, at: int) -> None:
        builder = self._builder
        follows_figurine, self._follows_figurine = self._follows_figurine, False
        picture, self._picture = self._picture, ""
        if kind == "TEXT" and picture and len(self._groups) == self._picture_depth:
            # A user's macro or an image may be a piece. It is dropped unless a square follows.
            builder.add_replacement(builder.unknown_pieces.character(picture), at, at)
        if not text.isspace():
            self._next = _Group()
        if kind == "TEXT":
            # TeX skips the space after a command's name, as in `\symknight f3`.
            skipped = len(text) - len(text.lstrip()) if follows_figurine else 0
            builder.add_flowing(text[skipped:], at + skipped)
        elif kind == "VERBATIM":
            start, end = text.index("}") + 1, text.rindex("\\")
            builder.end_paragraph()
            builder.add_verbatim(text[start:end], at + start)
            builder.end_paragraph()
        elif kind == "INLINE_VERBATIM":
            start = len("\\verb|") + text.startswith("\\verb*")
            builder.add_verbatim(text[start:-1], at + start)
        elif kind in ("PARAGRAPH", "ENVIRONMENT"):
            builder.end_paragraph()
        elif kind == "ACCENTED":
            letter = text.rstrip("}")[-1] + self._known["accents"][text[1]]
            builder.add_replacement(unicodedata.normalize("NFC", letter), at, at + len(text))
        elif text == "&":
            builder.end_cell()
        elif kind == "SIGN":
            builder.add_replacement(self._known["text"][text], at, at + len(text))
        else:
            self._run_command(text, at)

    def _run_command(self, text: str, at: int) -> None:
        builder, known = self._builder, self._known
        name = "".join(_COMMAND_NAME.findall(text)[:1])
        self._next = _Group(
            self._arguments.get(name, 0),
            silent_arguments=known["silent"].get(name, 0),
            macro_arguments=known["macros"].get(name, 0),
        )
        self._follows_figurine = name in known["figurines"]
        replacement = known["figurines"].get(name) or known["text"].get(name, "")
        builder.add_replacement(replacement, at, at + len(text))
        if name.isalpha() and not self._is_known(name):
            self._picture, self._picture_depth = text, len(self._groups)
        if name in self._switches:
            self._groups[-1].style |= self._switches[name]
            self._change_style(self._groups[-1].style)
        elif name in known["line"]:
            builder.end_line()
        elif name in known["paragraph"]:
            builder.end_paragraph()
        elif name in known["new_game"]:
            builder.start_game()
        if name in known["with_facts"]:
            self._add_facts(text, at)

    def _is_known(self, name: str) -> bool:
        """Return whether latex.toml says what a command shows."""
        tables = (*self._known.values(), self._arguments, self._switches)
        return name != "includegraphics" and any(name in table for table in tables)

    def _add_facts(self, command: str, at: int) -> None:
        """Add options such as `white=Tal` as the labelled lines that a page would have."""
        for option in _OPTION.finditer(command):
            label = self._known["facts"].get(option[1])
            if label is not None:
                value = 2 if option[2] is not None else 3
                self._builder.end_paragraph()
                self._builder.add_implied(label)
                self._builder.add_flowing(option[value], at + option.start(value))
                self._builder.end_paragraph()


def _package_file(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")

"""Handles skeletons. A skeleton is HTML whose text has been replaced by numbered placeholders.

An HTML parser's tree does not say where each text stood in the source, and diagnostics need that.
The tokenizer does say it. So the source is first tokenized, each text is stored with its offsets,
and the tree is built from the tags and the placeholders. The Markdown reader writes the same
skeleton, so the HTML inside Markdown is read in the same way as a whole page.
"""

import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

import turbohtml
from turbohtml import TokenType

_PLACEHOLDER = re.compile("\ue000([0-9]{1,9})\ue001")
_ENTITY = re.compile(r"&#?\w{1,32};?")
_HOLDS_GAME = re.compile(r"(?i)pgn|fen\b")
# In a script's string: an escaped line end, an escaped quote, or the joint of two strings.
_SCRIPT_ESCAPE = re.compile(r"""\\[nr]|\\(?=["'/])|["']\s*+\+\s*+["']""")
# XHTML may close these with a slash. HTML would take the rest of the file for their content.
_EMPTY_RAW_ELEMENT = re.compile(r"(?i)<(?:title|script|style|textarea|iframe)\b[^<>]*/>")


class SkeletonText(NamedTuple):
    """A text and its span in the source, which may spell it differently."""

    text: str
    start: int
    end: int
    is_verbatim: bool
    """Its white space is kept, and not collapsed as in HTML."""


class Skeleton:
    def __init__(self) -> None:
        self.style_sheets: list[str] = []
        self._markup: list[str] = []
        self._texts: list[SkeletonText] = []

    def add_markup(self, markup: str) -> None:
        self._markup.append(markup)

    def add_text(
        self, text: str, start: int, *, end: int | None = None, is_verbatim: bool = False
    ) -> None:
        """Add a text. `end` is needed only if the source spells it in some other way."""
        if text:
            end = start + len(text) if end is None else end
            self._markup.append(f"\ue000{len(self._texts)}\ue001")
            self._texts.append(SkeletonText(text, start, end, is_verbatim))

    def add_html(self, html: str, at: int, *, is_xhtml: bool = False) -> None:
        """Add a page, or a piece of one, that stands at an offset of the source."""
        html = _EMPTY_RAW_ELEMENT.sub(lambda found: re.sub(".", " ", found[0]), html)
        opened = ""
        for token, start, end in _tokens_with_spans(html):
            text = html[start:end]
            if token.type == TokenType.START_TAG:
                self._add_game_attributes(token, text, at + start)
                self.add_markup(text)
                if is_xhtml and token.self_closing and token.tag != "br":
                    self.add_markup(f"</{token.tag}>")
            elif token.type == TokenType.END_TAG:
                self.add_markup(text)
            elif token.type == TokenType.TEXT and opened == "style":
                self.style_sheets.append(text)
            elif token.type == TokenType.TEXT and opened == "script":
                self._add_script(text, at + start)
            elif token.type == TokenType.TEXT and text.isspace() and text.isascii():
                self.add_markup(text)  # The tree builder treats white space in a way of its own.
            elif token.type == TokenType.TEXT:
                self._add_with_entities(text, at + start)
            opened = token.tag or "" if token.type == TokenType.START_TAG else ""

    def _add_game_attributes(self, tag: turbohtml.Token, text: str, at: int) -> None:
        """Add the game that a viewer keeps in an attribute such as `data-pgn`, as hidden text."""
        for name in (name for name, _ in tag.attrs or () if _HOLDS_GAME.search(name)):
            if found := re.search(rf"""(?is){re.escape(name)}\s*=\s*(["'])(.*?)\1""", text):
                self.add_markup("<script>")
                self._add_with_entities(found[2], at + found.start(2))
                self.add_markup("</script>")

    def _add_with_entities(self, text: str, at: int) -> None:
        start = 0
        for found in _ENTITY.finditer(text):
            self.add_text(text[start : found.start()], at + start)
            self.add_text(unescape(found[0]), at + found.start(), end=at + found.end())
            start = found.end()
        self.add_text(text[start:], at + start)

    def _add_script(self, code: str, at: int) -> None:
        """Add a script, which may hold a viewer's game in a string."""
        start = 0
        for found in _SCRIPT_ESCAPE.finditer(code):
            self.add_text(code[start : found.start()], at + start)
            self.add_text("\n" * (found[0] == "\\n"), at + found.start(), end=at + found.end())
            start = found.end()
        self.add_text(code[start:], at + start)

    def parse(self) -> turbohtml.Document:
        return turbohtml.parse("".join(self._markup), positions=False)

    def texts_of(self, node: turbohtml.Text) -> Iterator[SkeletonText | str]:
        """Yield what a text node of the tree stands for. White space is a plain string."""
        for index, part in enumerate(_PLACEHOLDER.split(node.data)):
            if index % 2:
                yield from self._texts[int(part) : int(part) + 1]
            elif part.isspace():
                yield part


def _tokens_with_spans(html: str) -> Iterator[tuple[turbohtml.Token, int, int]]:
    line_starts = [0, *(found.end() for found in re.finditer("\n", html))]
    previous, start = None, 0
    for token in turbohtml.tokenize(html):
        end = line_starts[token.line - 1] + token.col
        if previous is not None:
            yield previous, start, end
        previous, start = token, end
    if previous is not None:
        yield previous, start, len(html)

"""HTML, whole or in the pieces that Markdown holds."""

import re
from collections import Counter
from html import unescape
from html.parser import HTMLParser

from chesslang.extraction.page import HEADING, SLANTED, STRONG, UNSEEN, Page, Typesetter

_HEADINGS = {f"h{level}" for level in range(1, 7)} | {"title", "caption"}
_STYLES = {"b": STRONG, "strong": STRONG, "i": SLANTED, "em": SLANTED, "script": UNSEEN}
_BLOCKS = _HEADINGS | {
    *("p", "div", "pre", "blockquote", "table", "ul", "ol", "dl", "hr", "section", "article"),
    *("header", "footer", "aside", "nav", "main", "figure", "figcaption", "center", "textarea"),
    *("details", "summary", "form", "script"),
}
_LINES = {"li", "tr", "dt", "dd", "option"}
_EMPTY = {"br", "hr", "img", "input", "meta", "link", "source", "wbr", "col", "area", "embed"}
_KEEP_SPACING = {"pre", "textarea"}
_BOLD = re.compile(r"(?i)weight:\s*(?:bold|[6-9]00)|main[-_ ]?(?:line|move)|\bbold")
_LESSER = re.compile(r"(?i)style:\s*italic|variation|variant|comment|annotation")
_HOLDS_GAME = re.compile(r"(?i)pgn|fen\b")
_FOOTNOTE_MARK = re.compile(r"\W*(?:\d+|\w)\W*")
_SCRIPT_ESCAPE = re.compile(r"""\\[nr]|\\(?=["'/])|["']\s*+\+\s*+["']""")
_ENTITY = re.compile(r"&#?\w{1,32};?")
# html.parser searches the whole rest of the text for the end of each of these.
_UNFINISHED = re.compile(r"<(?=[A-Za-z/?]|!(?!--))(?![^<>]*+>)")


class Elements:
    """What each element does to the setting of its text."""

    def __init__(self, setter: Typesetter) -> None:
        self.setter = setter
        self.inside: Counter[str] = Counter()
        self._open: list[tuple[str, int]] = []

    def open(self, tag: str, attributes: str = "") -> None:
        if tag in _LINES | {"p", "td"} and self._open and self._open[-1][0] == tag:
            self.close(tag)
        self._set_apart(tag)
        if tag == "br":
            self.setter.blank("\n")
        if tag not in _EMPTY:
            style = HEADING if tag in _HEADINGS else _STYLES.get(tag, 0)
            style |= STRONG * bool(_BOLD.search(attributes))
            style |= SLANTED * bool(_LESSER.search(attributes))
            self._open.append((tag, style))
            self.inside[tag] += 1
            self.setter.begin(style)

    def close(self, tag: str) -> None:
        while self.inside[tag]:
            inner, style = self._open.pop()
            self.inside[inner] -= 1
            self.setter.end(style)
            if inner == tag:
                break
        self._set_apart(tag)

    def _set_apart(self, tag: str) -> None:
        if tag in ("td", "th"):
            self.setter.cell()
        elif tag in _BLOCKS:
            self.setter.paragraph()
        elif tag in _LINES:
            self.setter.line()


class HtmlReader(HTMLParser):
    def __init__(self, elements: Elements) -> None:
        super().__init__(convert_charrefs=False)
        self._elements, self._setter = elements, elements.setter
        self._line_starts = [0]
        self._list_numbers: list[int] = []  # 0 for a list that has none.

    def read(self, text: str, at: int) -> None:
        """A piece that stands at an offset of the source."""
        self._line_starts = [at, *(at + found.end() for found in re.finditer("\n", text))]
        closed = text.rfind("-->") + 1
        text = text[:closed] + text[closed:].replace("<!--", "‹!--")
        self.reset()
        self.feed(_UNFINISHED.sub("‹", text).replace("<![", "‹!["))
        self.close()

    def _offset(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values, at = {name: value or "" for name, value in attrs}, self._offset()
        self._elements.open(tag, f"{values.get('class', '')};{values.get('style', '')}")
        if tag in ("ol", "ul"):
            start = values.get("start", "1")[:9]
            self._list_numbers.append(int(start) if tag == "ol" and start.isdecimal() else 0)
        elif tag == "li" and self._list_numbers and self._list_numbers[-1]:
            self._setter.stand_in(f"{self._list_numbers[-1]}. ", at, at)
            self._list_numbers[-1] += 1
        elif tag == "img" and len(values.get("alt", "")) == 1:  # A figurine.
            self._setter.stand_in(values["alt"], at, at)
        for name in filter(_HOLDS_GAME.search, values):
            self._attribute(name, at)

    def _attribute(self, name: str, at: int) -> None:
        pattern = rf"""(?is){re.escape(name)}\s*=\s*(["'])(.*?)\1"""
        if found := re.search(pattern, self.get_starttag_text() or ""):
            self._elements.open("script")
            self._with_entities(found[2], at + found.start(2))
            self._elements.close("script")

    def _with_entities(self, text: str, at: int) -> None:
        start = 0
        for found in _ENTITY.finditer(text):
            self._setter.verbatim(text[start : found.start()], at + start)
            self._setter.stand_in(unescape(found[0]), at + found.start(), at + found.end())
            start = found.end()
        self._setter.verbatim(text[start:], at + start)

    def handle_endtag(self, tag: str) -> None:
        if tag in ("ol", "ul") and self._list_numbers:
            self._list_numbers.pop()
        if tag not in _EMPTY:
            self._elements.close(tag)

    def handle_data(self, data: str) -> None:
        inside, at = self._elements.inside, self._offset()
        if inside["script"]:
            self._script(data, at)
        elif inside["style"] or (inside["sup"] and _FOOTNOTE_MARK.fullmatch(data[:20])):
            return
        elif any(inside[tag] for tag in _KEEP_SPACING):
            self._with_entities(data, at)
        else:
            self._setter.flowing(data, at)

    def _script(self, code: str, at: int) -> None:
        """A viewer's script may hold its game in a string."""
        start = 0
        for found in _SCRIPT_ESCAPE.finditer(code):
            self._setter.verbatim(code[start : found.start()], at + start)
            self._setter.blank("\n" * (found[0] == "\\n"))
            start = found.end()
        self._setter.verbatim(code[start:], at + start)

    def handle_entityref(self, name: str) -> None:
        self._entity(f"&{name}")

    def handle_charref(self, name: str) -> None:
        self._entity(f"&#{name}")

    def _entity(self, spelling: str) -> None:
        at = self._offset()
        spelling += ";" * self._setter.page.source.startswith(";", at + len(spelling))
        self._setter.stand_in(unescape(spelling[:40]), at, at + len(spelling))


def html_page(source: str) -> Page:
    setter = Typesetter(source)
    HtmlReader(Elements(setter)).read(source, 0)
    return setter.finished()

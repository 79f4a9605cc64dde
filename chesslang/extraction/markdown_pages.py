"""Markdown. Its parser tells the lines of each block, and the text is found again in those."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from chesslang.extraction.html_pages import Elements, HtmlReader
from chesslang.extraction.page import UNSEEN, Page, Typesetter

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\n(?:.*\n)*?\1\n")
_LINK_TAIL = re.compile(r"[*_`]*+\](?:\((?>(?:[^()\n]|\([^()\n]*+\))*)\)|\[[^\]\n]*+\])?")
_WORD = re.compile(r"\S+")
_REACH = 2_000  # The most markup that is expected between two pieces of text.


def markdown_page(source: str) -> Page:
    return _MarkdownReader(source).page()


class _MarkdownReader:
    def __init__(self, source: str) -> None:
        self._source = source
        self._setter = Typesetter(source)
        self._elements = Elements(self._setter)
        self._html = HtmlReader(self._elements)
        self._at = 0

    def page(self) -> Page:
        front = _FRONT_MATTER.match(self._source)
        begin = front.end() if front else 0
        self._setter.begin(UNSEEN)
        self._setter.verbatim(self._source[:begin], 0)
        self._setter.end(UNSEEN)
        body = self._source[begin:]
        lines = [begin, *(begin + found.end() for found in re.finditer("\n", body))]
        parser = MarkdownIt("commonmark").enable("table").disable("text_join")
        for token in parser.parse(body):
            if token.map:
                self._at = max(self._at, lines[token.map[0]])
            if token.type == "html_block" and token.map:
                end = lines[token.map[1]] if token.map[1] < len(lines) else len(self._source)
                self._setter.paragraph()
                self._html.read(self._source[self._at : end], self._at)
            elif token.type in ("fence", "code_block"):
                self._code(token)
            else:
                for part in token.children or [token]:
                    self._part(part)
        return self._setter.finished()

    def _code(self, block: Token) -> None:
        self._find(block.markup + block.info)
        self._setter.paragraph()
        for line in block.content.split("\n"):
            self._setter.blank("    " * (block.type == "code_block" and bool(line)))
            self._text(line)
            self._setter.blank("\n")
        self._setter.paragraph()

    def _part(self, token: Token) -> None:
        if token.type in ("text", "code_inline"):
            self._text(token.content)
        elif token.type == "text_special":
            self._setter.stand_in(token.content, self._find(token.markup), self._at)
        elif token.type == "html_inline":
            self._html.read(token.content, self._find(token.content))
        elif token.type in ("softbreak", "hardbreak"):
            self._find("\n")
            self._setter.line()
        elif token.type in ("link_close", "image"):
            self._find("![" + token.content if token.type == "image" else "")
            tail = _LINK_TAIL.match(self._source, self._at, self._at + _REACH)
            self._at = tail.end() if tail else self._at
        elif token.nesting < 0 and not token.hidden:
            self._elements.close(token.tag)
        elif token.tag and not token.hidden:
            self._elements.open(token.tag)
            if token.type == "list_item_open" and token.info:
                self._text(token.info + token.markup)
                self._setter.space()

    def _text(self, text: str) -> None:
        if self._source.find(text, self._at, self._at + len(text) + _REACH) >= 0:
            self._setter.verbatim(text, self._find(text))
            return
        for word in _WORD.findall(text):  # Its white space has been changed.
            self._setter.verbatim(word, self._find(word))
            self._setter.space()

    def _find(self, text: str) -> int:
        """Where a text stands next in the source, which is then read as far as its end."""
        found = self._source.find(text, self._at, self._at + len(text) + _REACH)
        if found < 0:
            return self._at
        self._at = found + len(text)
        return found

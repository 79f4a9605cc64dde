"""Reads Markdown, by turning the tokens of a CommonMark parser into an HTML skeleton.

The parser gives only the lines of each block, so each text is searched for again in those lines to
learn its offset.
"""

import re
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token

from chesslang.extraction.documents.builder import DocumentBuilder
from chesslang.extraction.documents.document import Document
from chesslang.extraction.documents.html import lay_out
from chesslang.extraction.documents.skeleton import Skeleton

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\n(?:.*\n)*?\1\n")
_LINK_TAIL = re.compile(r"[*_`]*+\](?:\((?>(?:[^()\n]|\([^()\n]*+\))*)\)|\[[^\]\n]*+\])?")
_WORD = re.compile(r"\S+")
_LONGEST_MARKUP = 2_000  # The most characters that are expected between two pieces of text.


def read_markdown(source: str) -> Document:
    builder = DocumentBuilder()
    lay_out(_MarkdownReader(source).read(), builder)
    return builder.finish(source)


class _MarkdownReader:
    def __init__(self, source: str) -> None:
        self._source = source
        self._skeleton = Skeleton()
        self._at = 0  # How far the source has been read.

    def read(self) -> Skeleton:
        front_matter = _FRONT_MATTER.match(self._source)
        begin = front_matter.end() if front_matter else 0
        self._skeleton.add_markup("<body><script>")  # A script is hidden text.
        self._skeleton.add_text(self._source[:begin], 0)
        self._skeleton.add_markup("</script>")
        body = self._source[begin:]
        lines = [begin, *(begin + found.end() for found in re.finditer("\n", body))]
        lines.append(len(self._source))
        parser = MarkdownIt("commonmark").enable("table").disable("text_join")
        for token in parser.parse(body):
            if token.map:
                self._at = max(self._at, lines[token.map[0]])
            if token.type == "html_block" and token.map:
                self._skeleton.add_markup("<hr>")
                self._skeleton.add_html(self._source[self._at : lines[token.map[1]]], self._at)
            elif token.type in ("fence", "code_block"):
                self._add_code(token)
            else:
                for child in token.children or [token]:
                    self._add_token(child)
        return self._skeleton

    def _add_code(self, block: Token) -> None:
        self._find(block.markup + block.info)
        self._skeleton.add_markup("<pre>")
        for line in block.content.split("\n"):
            self._skeleton.add_markup("    " * (block.type == "code_block" and bool(line)))
            self._add_text(line)
            self._skeleton.add_markup("\n")
        self._skeleton.add_markup("</pre>")

    def _add_token(self, token: Token) -> None:
        skeleton = self._skeleton
        if token.type in ("text", "code_inline"):
            self._add_text(token.content)
        elif token.type == "text_special":
            skeleton.add_text(token.content, self._find(token.markup), end=self._at)
        elif token.type == "html_inline":
            skeleton.add_html(token.content, self._find(token.content))
        elif token.type in ("softbreak", "hardbreak"):
            self._find("\n")
            skeleton.add_markup("<br>")
        elif token.type == "image":
            self._find("![" + token.content)
            self._skip_link_tail()
            label, address = escape(token.content), escape(str(token.attrGet("src")))
            skeleton.add_markup(f'<img alt="{label}" src="{address}">')
        elif token.type == "link_close":
            self._skip_link_tail()
        elif token.type == "list_item_open" and token.info:
            skeleton.add_markup(f'<li value="{token.info}">')
        elif token.tag and token.tag != "a" and not token.hidden:
            skeleton.add_markup(f"</{token.tag}>" if token.nesting < 0 else f"<{token.tag}>")

    def _skip_link_tail(self) -> None:
        tail = _LINK_TAIL.match(self._source, self._at, self._at + _LONGEST_MARKUP)
        self._at = tail.end() if tail else self._at

    def _add_text(self, text: str) -> None:
        if self._source.find(text, self._at, self._at + len(text) + _LONGEST_MARKUP) >= 0:
            self._skeleton.add_text(text, self._find(text), is_verbatim=True)
            return
        for word in _WORD.findall(text):  # The parser has changed its white space.
            self._skeleton.add_text(word, self._find(word))
            self._skeleton.add_markup(" ")

    def _find(self, text: str) -> int:
        """Return where a text stands next in the source, and read on to its end."""
        found = self._source.find(text, self._at, self._at + len(text) + _LONGEST_MARKUP)
        if found < 0:
            return self._at
        self._at = found + len(text)
        return found

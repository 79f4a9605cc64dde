"""Reads HTML: a standard HTML5 parser builds the tree, and this module lays its text out."""

import re
from dataclasses import dataclass
from itertools import chain, islice

from turbohtml import Element, Node, Text
from turbohtml.detect import detect

from chesslang.extraction.documents.builder import DocumentBuilder
from chesslang.extraction.documents.css import HEADINGS, Cascade, attribute
from chesslang.extraction.documents.document import Document
from chesslang.extraction.documents.figurines import ends_with_move, figurine_named
from chesslang.extraction.documents.skeleton import Skeleton, SkeletonText
from chesslang.io.text_stream import normalize_text

_PARAGRAPHS = HEADINGS | {
    *("p", "div", "pre", "blockquote", "table", "ul", "ol", "dl", "hr", "section", "article"),
    *("header", "footer", "aside", "nav", "main", "figure", "figcaption", "center", "textarea"),
    *("details", "summary", "form", "script", "body"),
}
_LINES = {"li", "tr", "dt", "dd", "option"}
_CELLS = {"td", "th"}
_VERBATIM = {"pre", "textarea", "script"}
_NEVER_PICTURES = _PARAGRAPHS | _LINES | _CELLS | {"a", "br", "wbr", "input", "meta", "link"}
_PICTURE_LABELS = ("data-figurine", "alt", "aria-label", "title")
_SHORT_TEXT = 30
_FOOTNOTE_MARK = re.compile(r"\W*(?:\d+|\w)\W*")
_MOVE_NUMBER = re.compile(r"[0-9]{1,3}[.…]*")


def decode_html(data: bytes) -> str:
    """Decode a page as a browser does: by a byte order mark, `<meta charset>` or its bytes."""
    return normalize_text(data.decode(detect(data).codec or "utf-8"))


def read_html(source: str) -> Document:
    skeleton, builder = Skeleton(), DocumentBuilder()
    skeleton.add_html(source, 0, is_xhtml=source.startswith("<?xml"))
    lay_out(skeleton, builder)
    return builder.finish(source)


def lay_out(skeleton: Skeleton, builder: DocumentBuilder, *, with_title: bool = True) -> None:
    """Add the text of a page to a builder, as a browser would show it."""
    tree = skeleton.parse()
    if not with_title:
        tree.remove("head > title")
    _Layout(skeleton, tree, builder).run()


@dataclass(slots=True)
class _Frame:
    """An element that is being laid out, with what its content inherits."""

    tag: str
    style: int
    is_verbatim: bool = False
    is_inline: bool = False
    """It is in a short cell of a table, where editors wrap even one word in paragraphs."""
    next_number: int | None = None
    """The number of the next item, in a numbered list."""


class _Layout:
    def __init__(self, skeleton: Skeleton, tree: Node, builder: DocumentBuilder) -> None:
        self._skeleton = skeleton
        self._builder = builder
        self._tree = tree
        self._cascade = Cascade(self._tree, skeleton.style_sheets)
        self._frames = [_Frame("", 0)]
        # A list item's number and a figurine wait for the next text, and take its place.
        self._number = self._figurine = ""
        self._last_word = ""
        self._has_crossed_tag = False

    def run(self) -> None:
        waiting: list[Node | None] = [*reversed(self._tree.children)]  # None ends an element.
        while waiting:
            node = waiting.pop()
            if node is None:
                self._break_at(self._frames.pop().tag)
            elif isinstance(node, Text):
                self._add_text(node)
            elif isinstance(node, Element) and self._enter(node):
                waiting += [None, *reversed(node.children)]

    def _enter(self, element: Element) -> bool:
        """Start an element, and return whether its children are to be laid out."""
        parent, tag = self._frames[-1], element.tag
        if tag == "br":
            self._builder.add_implied("\n")
            self._last_word = self._figurine = ""
            return False
        is_footnote_mark = tag == "sup" and _FOOTNOTE_MARK.fullmatch(self._first_text(element))
        if is_footnote_mark or self._take_picture(element):
            return False
        is_whole_item = parent.tag in _CELLS | _LINES and _is_only_child(element)
        if tag in ("p", "div") and (parent.is_inline or is_whole_item):
            tag = "span"
        style = self._cascade.style_of(element, parent.style)
        frame = _Frame(tag, style, parent.is_verbatim or tag in _VERBATIM)
        is_short_cell = tag in _CELLS and len(self._first_text(element)) <= _SHORT_TEXT
        frame.is_inline = parent.is_inline or is_short_cell
        self._break_at(tag)
        if tag == "ol" and attribute(element, "type") in ("", "1"):
            frame.next_number = _whole_number(attribute(element, "start"), 1)
        elif tag == "li" and parent.next_number is not None:
            number = _whole_number(attribute(element, "value"), parent.next_number)
            self._number, parent.next_number = f"{number}. ", number + 1
        self._frames.append(frame)
        return True

    def _break_at(self, tag: str) -> None:
        """End the cell, line or paragraph that the start or the end of an element ends."""
        self._has_crossed_tag = True
        if tag in _CELLS:
            self._builder.end_cell()
        elif tag in _LINES:
            self._builder.end_line()
        elif tag in _PARAGRAPHS:
            self._builder.end_paragraph()
        elif tag == "button":
            self._builder.end_word()
        else:
            return
        self._last_word = self._figurine = ""

    def _first_text(self, element: Element) -> str:
        """Return enough of an element's text to tell whether it is short."""
        nodes = (node for node in element.descendants if isinstance(node, Text))
        parts = (part for node in nodes for part in self._skeleton.texts_of(node))
        texts = (part.text[: _SHORT_TEXT + 1] for part in parts if isinstance(part, SkeletonText))
        return "".join(islice(texts, _SHORT_TEXT + 1))

    def _take_picture(self, element: Element) -> bool:
        """Keep an image or an empty element for the next text, since it may be a figurine."""
        is_empty = element.tag == "svg" or not element.children
        label = next(filter(None, (attribute(element, name) for name in _PICTURE_LABELS)), "")
        if not is_empty:
            self._figurine = figurine_named(attribute(element, "data-figurine")) or self._figurine
        elif element.tag not in _NEVER_PICTURES and not _is_anchor(element):
            looks = [attribute(element, name) for name in ("src", "class", "style")]
            looks.append(element.inner_html if element.tag == "svg" else "")
            named = figurine_named(label, looks[0].rpartition("/")[2], *looks[1:])
            self._figurine = named or self._builder.unknown_pieces.character((label, *looks))
            return True
        return False

    def _add_text(self, node: Text) -> None:
        builder, frame = self._builder, self._frames[-1]
        builder.style = frame.style
        for part in self._skeleton.texts_of(node):
            if isinstance(part, str):
                if frame.is_verbatim:
                    builder.add_implied(part)
                else:
                    builder.end_word()
                self._last_word = ""
                continue
            self._add_prefix(part)
            if len(part.text) != part.end - part.start:
                builder.add_replacement(part.text, part.start, part.end)
            elif frame.is_verbatim or part.is_verbatim:
                builder.add_verbatim(part.text, part.start)
            else:
                builder.add_flowing(part.text, part.start)
            self._last_word = "" if part.text[-1].isspace() else part.text[-40:].split()[-1]
            self._has_crossed_tag = False

    def _add_prefix(self, part: SkeletonText) -> None:
        """Add what has been waiting for a text: a space, a list item's number, a figurine."""
        if self._has_crossed_tag and _are_two_words(self._last_word, part.text):
            self._builder.end_word()
        if part.text.startswith(self._figurine):  # The element spells its piece out as well.
            self._figurine = ""
        self._builder.add_replacement(self._number + self._figurine, part.start, part.start)
        self._number = self._figurine = ""


def _are_two_words(last_word: str, text: str) -> bool:
    """Return whether two elements that touch are a move each, or a number and a move.

    A page that has one element for each move leaves the spaces to its style sheet.
    """
    word = text[:20].partition(" ")[0]
    if not (last_word and word[:1].isalnum()):
        return False
    if _MOVE_NUMBER.fullmatch(last_word):
        return last_word.isdecimal() and ends_with_move(word)
    return ends_with_move(last_word) and bool(_MOVE_NUMBER.match(word) or ends_with_move(word))


def _is_anchor(element: Element) -> bool:
    """Whether an empty element only marks a place, as Word's `<o:p>` or a link's target does."""
    return ":" in element.tag or list(element.attrs) == ["id"]


def _is_only_child(element: Element) -> bool:
    siblings = chain(element.previous_siblings, element.next_siblings)
    return all(isinstance(node, Text) and node.data.isspace() for node in siblings)


def _whole_number(text: str, default: int) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else default

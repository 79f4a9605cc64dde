"""Which markup a document has, and the page that it makes."""

import re
from pathlib import PurePath

from chesslang.diagnostics import ChesslangError, join_words, quoted
from chesslang.extraction.page import SLANTED, STRONG, Page, Typesetter

_SUFFIXES = {
    "text": (".pgn", ".eml", ".mbox"),
    "markdown": (".md", ".markdown", ".mdx", ".qmd", ".rmd"),
    "html": (".html", ".htm", ".xhtml"),
    "latex": (".tex", ".ltx"),
}
# For a document whose name says nothing. The first that is found counts.
_SIGNS = {
    "latex": r"\\(?:documentclass|begin\{document\}|mainline\b)",
    "html": r"(?i)\A\s*+<(?:!doctype|\?xml|html|head|body|div|p|h[1-6]|table|article)\b",
    "markdown": r"(?m)^(?:#{1,6} \S|```)|\*\*[^\s*][^*]{0,2000}\*\*|</(?:b|strong|p|td)>|<br ?/?>",
}
# What plain text has of markup: a mail's quotation marks, and a forum's tags.
_PLAIN_MARKUP = re.compile(
    r"(?im)^(?P<quote> ?>(?>(?: ?>)*) ?)"
    r"|\[(?P<end>/)?(?P<tag>b|i|u|quote|code|pgn|fen)(?:=[^\]\n]{0,80})?\]"
)
_FORUM_STYLES = {"b": STRONG, "i": SLANTED, "u": 0}


def page_of(source: str, file: str, markup: str | None) -> Page:
    """`source` has plain line ends."""
    match markup or _markup_of(source, file):
        case "text":
            return _plain_page(source)
        case "markdown":
            from chesslang.extraction.markdown_pages import markdown_page

            return markdown_page(source)
        case "html":
            from chesslang.extraction.html_pages import html_page

            return html_page(source)
        case "latex":
            from chesslang.extraction.latex_pages import latex_page

            return latex_page(source)
        case other:
            names = join_words(list(_SUFFIXES))
            raise ChesslangError(f"there is no markup named {quoted(other)}; choose {names}")


def _markup_of(source: str, file: str) -> str:
    last = PurePath(file.lower()).suffixes[-2:]  # The very last may be a compression's.
    named = (name for suffix in last[::-1] for name in _SUFFIXES if suffix in _SUFFIXES[name])
    seen = (name for name, sign in _SIGNS.items() if re.search(sign, source))
    return next(named, None) or next(seen, "text")


def _plain_page(source: str) -> Page:
    setter, at = Typesetter(source), 0
    for found in _PLAIN_MARKUP.finditer(source):
        tag = (found["tag"] or "").lower()
        if len(tag) == 1 and not _is_paired(source, found, tag):
            continue  # A footnote's mark.
        setter.verbatim(source[at : found.start()], at)
        at = found.end()
        if tag in _FORUM_STYLES:
            (setter.end if found["end"] else setter.begin)(_FORUM_STYLES[tag])
        elif tag:
            setter.paragraph()
    setter.verbatim(source[at:], at)
    return setter.finished()


def _is_paired(source: str, found: re.Match[str], tag: str) -> bool:
    return bool(found["end"]) or f"[/{tag}]" in source[found.end() : found.end() + 2_000].lower()

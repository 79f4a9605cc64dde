"""Reads plain text. Its only markup is a mail's quotation marks and a forum's tags."""

import re

from chesslang.extraction.documents.builder import DocumentBuilder
from chesslang.extraction.documents.document import BOLD, ITALIC, Document

_MARKUP = re.compile(
    r"(?im)^(?P<quote> ?>(?>(?: ?>)*) ?)"
    r"|\[(?P<end>/)?(?P<tag>b|i|u|quote|code|pgn|fen)(?:=[^\]\n]{0,80})?\]"
)
_FORUM_STYLES = {"b": BOLD, "i": ITALIC, "u": 0}
_FARTHEST_END_TAG = 2_000


def read_plain_text(source: str) -> Document:
    builder, at = DocumentBuilder(), 0
    for found in _MARKUP.finditer(source):
        tag = (found["tag"] or "").lower()
        if tag in _FORUM_STYLES and not _is_paired(found, tag):
            continue  # It is a footnote's mark.
        builder.add_verbatim(source[at : found.start()], at)
        at = found.end()
        if tag in _FORUM_STYLES:
            style = _FORUM_STYLES[tag]
            builder.style = builder.style & ~style if found["end"] else builder.style | style
        elif tag:
            builder.end_paragraph()
    builder.add_verbatim(source[at:], at)
    return builder.finish(source)


def _is_paired(found: re.Match[str], tag: str) -> bool:
    following = found.string[found.end() : found.end() + _FARTHEST_END_TAG]
    return bool(found["end"]) or f"[/{tag}]" in following.lower()

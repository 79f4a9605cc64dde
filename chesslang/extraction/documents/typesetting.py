"""Removes the white space and the pictures that typesetting has put in the middle of the moves."""

import re
from collections.abc import Iterable, Iterator

from chesslang.extraction.documents.document import Document
from chesslang.extraction.documents.figurines import (
    UNKNOWN_PIECE,
    ends_with_move,
    lacks_piece,
    starts_with_piece,
)
from chesslang.ir import Span

# A gap after a figurine, or on one side of the dash or cross in a move, as in `Ng1– f3`.
_GAP = re.compile(
    r"(?<=[♔-♟])[ \xa0\u2009\u202f]|(?<=[\w♔-♟][-–—×:])\s(?<!:\s)"
    r"|(?<=\w) (?=[–×]\w)|(?<=[♔-♟1-8KQRBN][xX]) "
)
_PICTURE = re.compile(f"({UNKNOWN_PIECE.pattern})( ?)")
_NUMBER_BEFORE = re.compile(r"[0-9][.…]++ ?\Z")
# Three or more paragraphs of one short word each.
_ONE_WORD_PARAGRAPHS = re.compile(r"(?m)(?:^ *+(?![^\W\d]{4})\S{1,12} *+(?:\n\n|\Z)){3,}")
_PARAGRAPH_GAP = re.compile(r"\n(?=\n.)")


def close_gaps(document: Document) -> Document:
    """Return the document with each move in one piece, and with no pictures outside the moves."""
    document = _without(document, _decorations(document.text))
    document = _without(document, _gaps_in_moves(document.text))
    return _without(document, _gaps_between_moves(document.text))


def _without(document: Document, gaps: Iterable[Span]) -> Document:
    edges = [0, *(edge for gap in gaps for edge in gap), len(document.text)]
    if len(edges) == 2:
        return document
    return document.rearranged(zip(edges[::2], edges[1::2], strict=True))


def _decorations(text: str) -> Iterator[Span]:
    """Yield the unknown pictures that are not pieces, and the space after those that are.

    A piece is joined to a square, or else it is seen between a move number and a square. A picture
    that the document also puts before a move such as `Nf3` is no piece anywhere.
    """
    pictures = list(_PICTURE.finditer(text))
    ornaments = {found[1] for found in pictures if starts_with_piece(text, found.end())}
    after_number = {
        found[1]
        for found in pictures
        if _NUMBER_BEFORE.search(text, max(found.start() - 6, 0), found.start())
        and lacks_piece(text, found.end())
    }
    for found in pictures:
        may_be_piece = found[1] not in ornaments and (not found[2] or found[1] in after_number)
        yield found.span(2 if may_be_piece and lacks_piece(text, found.end()) else 1)


def _gaps_in_moves(text: str) -> Iterator[Span]:
    for gap in _GAP.finditer(text):
        before = text[max(gap.start() - 8, 0) : gap.start()].split()[-1]
        after = re.match(r"[-–×]?\w*", text[gap.end() : gap.end() + 8])
        joined = before + (after[0] if after else "")
        # In `the ♘ on e5` and `1. e4– Nf6`, what follows the gap is not the rest of a move.
        is_rest = lacks_piece(text, gap.end()) or text.startswith(("O", "0"), gap.end())
        if is_rest and ends_with_move(joined) and not _is_promotion(before):
            yield gap.span()


def _is_promotion(word: str) -> bool:
    """Return whether a word that ends in a figurine is already a whole move, as `e8♕` is."""
    return "♔" <= word[-1] <= "♟" and ends_with_move(word)


def _gaps_between_moves(text: str) -> Iterator[Span]:
    """Yield the blank lines of a list in which each number and each move is a block of its own."""
    for paragraphs in _ONE_WORD_PARAGRAPHS.finditer(text):
        yield from (gap.span() for gap in _PARAGRAPH_GAP.finditer(text, *paragraphs.span()))

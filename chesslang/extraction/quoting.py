"""A game's items at their places in the source, and games that a page quotes from a file."""

from chesslang import ir
from chesslang.extraction.candidates import Candidate
from chesslang.extraction.page import Page
from chesslang.extraction.tokens import Token, between
from chesslang.interpreter.tree import PlayedGame
from chesslang.parser.splitter import RawGame
from chesslang.parser.tokens import SourceSpan, TokenBuffer

_CONTEXT = 300  # Of the source, on each side of a game, for excerpts.


class Quotation:
    """A score over the part of the source that an extent of the page's text comes from."""

    def __init__(self, page: Page, extent: ir.Span) -> None:
        start, end = page.source_span(*extent)
        self._page = page
        self._base = max(start - _CONTEXT, 0)
        batch = TokenBuffer(page.source[self._base : end + _CONTEXT], 0, *page.locate(self._base))
        self.score = RawGame(batch, 0, 0)
        self.score.end, self.score.opener, self.score.number = len(batch.text), 0, 1

    def add(self, token: Token) -> SourceSpan:
        score, item = self.score, token.instruction
        start, end = self._page.source_span(token.start, token.end)
        score.buffer.add(item, start - self._base, end - self._base)
        score.last += 1
        if isinstance(item, ir.Tag):
            score.tag_indexes[item.name] = score.last - 1
        return SourceSpan(score.buffer, score.last - 1)


def embedded_game(page: Page, candidate: Candidate, extent: ir.Span) -> PlayedGame | None:
    """A game with tags, exactly as `run` reads it, unless there is prose or an error in it."""
    chain, dialect = candidate.chain, candidate.dialect
    later = between(candidate.tokens, chain.end, extent[1])
    result = next((token for token in later if token.kind == ir.RESULT), None)
    if not chain.has_tags or result is None:
        return None
    batch = dialect.reader.tokenize(page.text[chain.start : result.end])
    quotation = Quotation(page, extent)
    for item, start, end in zip(batch.instructions, batch.starts, batch.ends, strict=True):
        if item.kind == ir.ERROR:
            return None
        quotation.add(Token(item, chain.start + start, chain.start + end))
    game = dialect.interpreter().play(quotation.score)
    return None if game.failed else game

"""Gives a game's tokens their places in the source, so that the usual interpreter can play them."""

from chesslang import ir
from chesslang.extraction.documents.document import Document
from chesslang.extraction.moves.tokenizer import ProseToken, tokens_between
from chesslang.extraction.search.candidates import CandidateGame
from chesslang.interpreter.tree import PlayedGame
from chesslang.parser.splitter import RawGame
from chesslang.parser.tokens import SourceSpan, TokenBuffer

_MARGIN = 300  # This much of the source is kept on each side, for the excerpts in diagnostics.


class MappedTokens:
    """A raw game over the part of the source that a span of the document's text comes from."""

    def __init__(self, document: Document, span: ir.Span) -> None:
        start, end = document.source_hull(*span)
        self._document = document
        self._base = max(start - _MARGIN, 0)
        text = document.source[self._base : end + _MARGIN]
        self.raw = RawGame(TokenBuffer(text, 0, *document.locate(self._base)), 0, 0)
        self.raw.end, self.raw.opener, self.raw.number = len(text), 0, 1

    def add(self, token: ProseToken) -> SourceSpan:
        raw, instruction = self.raw, token.instruction
        start, end = self._document.source_span(token.start, token.end)
        raw.buffer.add(instruction, start - self._base, end - self._base)
        raw.last += 1
        if isinstance(instruction, ir.Tag):
            raw.tag_indexes[instruction.name] = raw.last - 1
        return SourceSpan(raw.buffer, raw.last - 1)


def play_embedded_game(
    document: Document, candidate: CandidateGame, span: ir.Span
) -> PlayedGame | None:
    """Play a game with tags exactly as `run` would. Return None if it has prose or errors in it."""
    path, dialect = candidate.path, candidate.scope.dialect
    later = tokens_between(candidate.scope.tokens, path.end, span[1])
    result = next((token for token in later if token.kind == ir.RESULT), None)
    if not path.has_tags or result is None:
        return None
    buffer = dialect.reader.tokenize(document.text[path.start : result.end])
    mapped = MappedTokens(document, span)
    for instruction, start, end in zip(
        buffer.instructions, buffer.starts, buffer.ends, strict=True
    ):
        if instruction.kind == ir.ERROR:
            return None
        mapped.add(ProseToken(instruction, path.start + start, path.start + end))
    game = dialect.interpreter().play(mapped.raw)
    return None if game.failed else game

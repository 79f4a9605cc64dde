"""Places in a document. In a PDF or an EPUB, a line counts from the top of its page or chapter.

The page or chapter is written as a part of the file's name: `book.pdf#page=12`, which is also how
a browser opens that page, or `book.epub/chapter3.xhtml`.
"""

from dataclasses import replace

from chesslang.diagnostics import Diagnostic, Excerpt
from chesslang.extraction.documents.document import Document
from chesslang.interpreter.problems import Message
from chesslang.ir import Span

_EXCERPT_MARGIN = 150


class DocumentPlaces:
    def __init__(self, document: Document, file: str) -> None:
        self._document = document
        self._file = file

    def part_of(self, line: int) -> tuple[str, int]:
        """Return the name of the part that holds a line, and how many lines come before it."""
        part = self._document.part_at(line)
        return self._file + part.suffix, part.first_line - 1

    def relocate(self, diagnostic: Diagnostic, lines_above: int) -> Diagnostic:
        """Move a diagnostic, whose lines count from after `lines_above`, to its own part."""
        if not self._document.parts:
            return diagnostic
        file, own_lines_above = self.part_of(diagnostic.line + lines_above)
        shift = lines_above - own_lines_above
        related = tuple(
            replace(other, line=other.line + shift, end_line=other.end_line + shift)
            for other in diagnostic.related
            if self.part_of(other.line + lines_above)[0] == file
        )
        line, end_line = diagnostic.line + shift, diagnostic.end_line + shift
        return replace(diagnostic, file=file, line=line, end_line=end_line, related=related)

    def warning(self, span: Span, message: Message) -> Diagnostic:
        """Make a warning about a span of the source that belongs to no game."""
        first, last = map(self._document.locate, span)
        before = min(first[1] - 1, _EXCERPT_MARGIN)
        shown = self._document.source[span[0] - before : span[0] + _EXCERPT_MARGIN + 1]
        shown = shown.partition("\n")[0]
        warning = Diagnostic(
            self._file,
            *first,
            *last,
            "warning",
            message.code,
            message.message,
            message.advice or None,
            _label=message.label,
            _excerpt=Excerpt(shown, first[1] - before, len(shown) > before + _EXCERPT_MARGIN),
        )
        return self.relocate(warning, 0)

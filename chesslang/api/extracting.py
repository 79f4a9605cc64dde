"""The library function that finds the games in a document."""

from collections.abc import Iterator
from typing import Literal

from chesslang.api.reading import Folders, Listener, Sources, outputs_of_type, read, read_options
from chesslang.diagnostics import ChesslangError
from chesslang.model.values import DialectName, Game
from chesslang.visitors.values import GameVisitor

Markup = Literal["text", "markdown", "html", "latex"]


def extract(
    source: Sources,
    dialect: DialectName | None = None,
    *,
    markup: Markup | None = None,
    notes: bool = True,
    guess: bool = False,
    min_plies: int | None = None,
    encoding: str = "utf-8",
    grammar_dirs: Folders = (),
    on_diagnostic: Listener | None = None,
) -> Iterator[Game]:
    """Yield each game of a book or an article, with its prose as comments and variations.

    The source may be text, Markdown, HTML, LaTeX, PDF, DOCX or EPUB. A game that was repaired, cut
    short or chosen with doubt has the tag `ExtractedAs`, and nothing is raised for it.
    `on_diagnostic` receives every repair, error and warning, before the game that it concerns.
    A file that cannot be read at all raises `ChesslangError`.
    """
    from chesslang.extraction.extractor import ExtractOptions
    from chesslang.extraction.finder import DocumentFinder

    if min_plies is not None and min_plies < 1:
        raise ChesslangError(f"min_plies is at least 1, not {min_plies}")
    max_errors = int(on_diagnostic is None)  # Explaining is slow, and nobody would see it.
    options = read_options(
        dialect, grammar_dirs=grammar_dirs, encoding=encoding, max_errors=max_errors
    )
    finder = DocumentFinder(ExtractOptions(markup, notes, guess, min_plies))
    outputs = read(source, options, GameVisitor, finder=finder)
    yield from outputs_of_type(Game, outputs, on_diagnostic, partial=True)

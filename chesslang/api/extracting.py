"""Finding the games in running text."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from chesslang.api.sources import (
    Folders,
    Listener,
    Source,
    job_of,
    registry_of,
    source_chunks,
    source_name,
    tell,
    with_hint,
)
from chesslang.diagnostics import ChesslangError, Diagnostic
from chesslang.model.values import DialectName, Game
from chesslang.pipeline.job import Stats
from chesslang.visitors.values import GameVisitor

Markup = Literal["text", "markdown", "html", "latex"]


def extract(
    source: Source,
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
    """Each game of a book or a page, with its prose as comments and variations.

    A game with a misprint that cannot be mended is kept up to there. Nothing is raised for that:
    `on_diagnostic` receives every repair, error and warning, before the game that it concerns.
    """
    from chesslang.extraction.document_pass import ExtractingPass
    from chesslang.extraction.extraction import Wishes

    if min_plies is not None and min_plies < 1:
        raise ChesslangError(f"min_plies is at least 1, not {min_plies}")
    job = job_of(registry_of(grammar_dirs), GameVisitor, dialect, True)
    job = replace(job, max_errors=int(on_diagnostic is None))  # Explaining is slow.
    extracting = ExtractingPass(job, Wishes(markup, notes, guess, min_plies), Stats())
    with source_chunks(source, encoding) as chunks:
        for outputs in extracting.outputs(source_name(source), chunks):
            for output in outputs:
                if isinstance(output, Game):
                    yield output
                elif isinstance(output, Diagnostic):
                    tell(with_hint(output, source), on_diagnostic, raises=False)

"""Running a job on one input, whatever its dialect and size."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

from chesslang.diagnostics import Diagnostic
from chesslang.engine.job import Job, Output, Pass, Tally
from chesslang.engine.notation import Notation

if TYPE_CHECKING:
    from chesslang.engine.parallel import Workers


def process(
    job: Job, file: str, chunks: Iterator[str], tally: Tally, workers: "Workers | None" = None
) -> Iterator[list[Output]]:
    notation: Notation | None
    if job.dialect is not None:
        notation = job.library.notation(job.dialect)
    else:
        notation, doubt, chunks = detected(job, file, chunks)
        if doubt is not None and tally.count(doubt.severity == "error", job.max_errors):
            yield [doubt]
        if notation is None:
            return
        job = replace(job, dialect=notation.name)
    before = (tally.games, tally.errors)
    if workers is None or notation.dialect.is_script:
        yield from Pass(job, notation, file, tally).outputs(chunks)
    else:
        from chesslang.engine.parallel import Spread

        yield from Spread(job, notation, file, tally, workers).outputs(chunks)
    if before == (tally.games, tally.errors) and tally.count(False, job.max_errors):
        yield [
            Diagnostic(file, 1, 1, 1, 1, "warning", "empty-input", "there is nothing to run here")
        ]


def detected(
    job: Job, file: str, chunks: Iterator[str]
) -> tuple[Notation | None, Diagnostic | None, Iterator[str]]:
    from chesslang.engine.detection import SAMPLE_CHARACTERS, detect, script_dialect

    head, whole = "", False
    while len(head) < SAMPLE_CHARACTERS and not whole:
        # A script is answered line by line, so it cannot wait for a full sample.
        if "\n" in head and len(head) < 200 and (script := script_dialect(job.library, head)):
            return script, None, chain([head], chunks)
        chunk = next(chunks, None)
        head, whole = head + (chunk or ""), chunk is None
    notation, doubt = detect(job.library, file, head[:SAMPLE_CHARACTERS], whole, job.rules)
    return notation, doubt, chain([head], chunks)

"""Running a job on one input, whatever its dialect and size."""

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

from chesslang.diagnostics import Diagnostic
from chesslang.parser.reader import StreamOffset
from chesslang.pipeline.job import Job, Pass, Stats
from chesslang.visitors.visitor import Output

if TYPE_CHECKING:
    from chesslang.pipeline.old_parallel import Workers


def process(
    job: Job, file: str, chunks: Iterator[str], tally: Stats, workers: "Workers | None" = None
) -> Iterator[list[Output]]:
    """A list for each stretch of input, so that nothing waits for text that is yet to come."""
    dialect = job.dialect
    if dialect is None:
        from chesslang.registry.detection import detect

        found = detect(job.registry, file, chunks, job.rules)
        dialect, chunks = found.dialect, found.chunks
        if found.diagnostic is not None and tally.count(dialect is None, job.max_errors):
            yield [found.diagnostic]
        if dialect is None:
            return
    before = (tally.games, tally.errors)
    own_pass, resumption = Pass(job, dialect, file, tally), StreamOffset()
    if workers is not None and not dialect.grammar.is_script:
        from chesslang.pipeline.old_parallel import ParallelRunner

        spread = ParallelRunner(job, own_pass, tally, workers)
        rest = yield from spread.outputs(chunks, resumption)
        chunks = chain(rest, chunks)
    yield from map(own_pass.outputs, own_pass.scores(chunks, resumption))
    if before == (tally.games, tally.errors) and tally.count(False, job.max_errors):
        message = "there is nothing to run here"
        yield [Diagnostic(file, 1, 1, 1, 1, "warning", "empty-input", message)]

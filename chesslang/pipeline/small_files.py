"""Spreads many small files over workers, a group of whole files at a time."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from chesslang.diagnostics import ChesslangError
from chesslang.parser.reader import StreamOffset
from chesslang.pipeline import parallel
from chesslang.pipeline.game_loop import GameLoop, LoopSettings
from chesslang.pipeline.options import ReadOptions
from chesslang.pipeline.pipeline import Pipeline
from chesslang.pipeline.stats import Stats
from chesslang.pipeline.workers import (
    TaskQueue,
    TaskResult,
    Workers,
    counting_from,
    merge_result,
    problem_counts,
)
from chesslang.sources.source import Source
from chesslang.visitors.visitor import Output, VisitorFactory

_COST_OF_A_FILE = 10_000  # Detecting a dialect takes about as long as reading so many bytes.


class _File(NamedTuple):
    name: str
    data: bytes
    is_named: bool

    def open(self) -> Source:
        source = Source.from_file(self.name, io.BytesIO(self.data), True)
        source.is_named = self.is_named
        return source


@dataclass
class _FileGroup:
    """One worker's files, and what it needs to make a pipeline for them."""

    options: ReadOptions
    make_visitor: VisitorFactory
    copies_records: bool
    before: Stats
    files: list[_File] = field(default_factory=list)
    cost: int = 0


def _read_group(group: _FileGroup) -> list[tuple[TaskResult, LoopSettings | None]]:
    """Do a worker's job. Each file's result comes with the settings that it was read with."""
    results, before = [], problem_counts(group.before)
    for file in group.files:
        with counting_from(before) as result:
            pipeline = Pipeline(group.options, group.make_visitor, stats=result.stats)
            pipeline.copies_records = group.copies_records
            for outputs in pipeline.read(file.open()):
                result.outputs += outputs
        before.add(problem_counts(result.stats))
        results.append((result, pipeline.last_settings))
    return results


def read_in_groups(
    pipeline: Pipeline, sources: Iterable[Source | ChesslangError], workers: Workers
) -> Iterator[list[Output]]:
    """Yield the outputs of all the sources, in order. A large one is read as it would be alone."""
    options, stats = pipeline.options, pipeline.stats
    largest = 2 * parallel.PART_CHARACTERS

    def new_group() -> _FileGroup:
        return _FileGroup(
            options, pipeline.make_visitor, pipeline.copies_records, problem_counts(stats)
        )

    def collect(wait_for_all: bool) -> Iterator[list[Output]]:
        for done, results in queue.results(wait_for_all):
            for file, (result, settings) in zip(done.files, results, strict=True):
                pipeline.file = file.name
                visitor = GameLoop(settings, stats).visitor if settings else None
                yield merge_result(result, visitor, stats, StreamOffset(), options.max_errors)

    def finish(group: _FileGroup) -> Iterator[list[Output]]:
        """Wait for the workers, and read the files that were too few for one in this process."""
        yield from collect(wait_for_all=True)
        for file in group.files:
            yield from pipeline.read(file.open())

    with TaskQueue(_read_group, workers, options) as queue:
        group = new_group()
        for source in sources:
            data = source.read_if_small(largest) if isinstance(source, Source) else None
            if isinstance(source, Source) and data is not None:
                group.files.append(_File(source.name, data, source.is_named))
                group.cost += len(data) + _COST_OF_A_FILE
                if group.cost >= parallel.PART_CHARACTERS:
                    queue.submit(group)
                    group = new_group()
                    yield from collect(wait_for_all=False)
            else:
                yield from finish(group)
                yield from pipeline.read(source)
                group = new_group()
        yield from finish(group)

"""Takes the records of a CSV, JSON or Parquet file through the pipeline, here or on workers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, groupby
from typing import Any

from chesslang.codes import Code
from chesslang.diagnostics import ChesslangError, Diagnostic
from chesslang.parser.error_tokens import ENCODING_ADVICE
from chesslang.parser.reader import StreamOffset
from chesslang.parser.splitter import RawGame, number_games
from chesslang.pipeline import parallel
from chesslang.pipeline.game_loop import GameLoop, LoopSettings
from chesslang.pipeline.stats import Stats
from chesslang.pipeline.workers import (
    TaskQueue,
    TaskResult,
    Workers,
    counting_from,
    merge_result,
    problem_counts,
    until_failure,
)
from chesslang.sources.fields import FieldOptions
from chesslang.sources.record_parser import RecordParser
from chesslang.sources.records import Entry, Record, RecordFormat, batches, record_error
from chesslang.visitors.visitor import Output


@dataclass(frozen=True)
class RecordSettings:
    """All that is needed to read a file's records. It can be pickled for a worker."""

    loop: LoopSettings
    format: RecordFormat
    fields: FieldOptions


class RecordLoop:
    """Parses records and passes their games to a game loop."""

    def __init__(self, settings: RecordSettings, stats: Stats) -> None:
        self._settings = settings
        self.loop = loop = GameLoop(settings.loop, stats)
        self.offset = StreamOffset()
        visitor = loop.visitor
        self._parser = RecordParser(
            settings.loop.file,
            settings.format,
            settings.fields._replace(wants_all_tags=visitor.needs_tags),
            settings.loop.dialect,
            loop.lex_mode,
            visitor.needs_annotations or visitor.needs_comments or visitor.needs_steps,
        )

    def outputs(self, entries: Iterator[Entry], workers: Workers | None) -> Iterator[list[Output]]:
        """Yield the outputs of all the entries. The last batch is always done in this process."""
        if workers is None:
            yield from map(self.process, batches(entries))
            return
        loop, options = self.loop, self._settings.loop.options
        last: list[Entry] = []
        failure: list[ChesslangError] = []
        with TaskQueue(_read_batch, workers, options) as queue:

            def collect(wait_for_all: bool) -> Iterator[list[Output]]:
                for _, result in queue.results(wait_for_all):
                    yield merge_result(
                        result, loop.visitor, loop.stats, self.offset, options.max_errors
                    )

            for batch in until_failure(batches(entries, parallel.PART_CHARACTERS), failure):
                if last:
                    queue.submit((self._settings, problem_counts(loop.stats), last))
                    yield from collect(wait_for_all=False)
                last = batch
            yield from collect(wait_for_all=True)
        yield from map(self.process, batches(iter(last)))
        if failure:
            raise failure[0]

    def process(self, entries: list[Entry]) -> list[Output]:
        """Return the outputs and the diagnostics of some entries."""
        outputs: list[Output] = []
        loop, offset = self.loop, self.offset
        for kind, group in groupby(self._parse(entries), type):
            parsed: list[Any] = list(group)
            if kind is Diagnostic:
                outputs += chain.from_iterable(map(loop.report, parsed))
            else:
                offset.games = number_games(parsed, offset.games, False)
                outputs += loop.process(parsed)
        return list(map(_name_row, outputs)) if self._settings.format.lines_are_rows else outputs

    def _parse(self, entries: list[Entry]) -> Iterator[RawGame | Diagnostic]:
        for entry in entries:
            if isinstance(entry, Diagnostic):
                yield entry
                continue
            if not (entry.text.isascii() or self.offset.warned_of_bytes):
                yield from self._warn_of_bytes(entry)
            parsed = self._parser.parse(entry)
            yield from [parsed] if isinstance(parsed, Diagnostic) else parsed

    def _warn_of_bytes(self, record: Record) -> Iterator[Diagnostic]:
        """Warn of the first bytes in a file that could not be decoded."""
        try:
            record.text.encode("utf-8")
        except UnicodeEncodeError as error:
            self.offset.warned_of_bytes = True
            file, message = (
                self._settings.loop.file,
                "these bytes are not valid in the file's encoding",
            )
            problem = record_error(
                file, record, error.start, Code.FOREIGN_BYTES, message, ENCODING_ADVICE
            )
            yield replace(problem, severity="warning")


def _read_batch(task: tuple[RecordSettings, Stats, list[Entry]]) -> TaskResult:
    """Do a worker's job."""
    settings, before, entries = task
    with counting_from(before) as result:
        loop = RecordLoop(settings, result.stats)
        for batch in batches(iter(entries)):  # A small batch stays in the processor's cache.
            result.outputs += loop.process(batch)
        result.warned_of_bytes = loop.offset.warned_of_bytes
    return result


def _name_row(output: Output) -> Output:
    if not isinstance(output, Diagnostic):
        return output
    return replace(output, _remarks=(*output._remarks, f"this is in row {output.line}"))

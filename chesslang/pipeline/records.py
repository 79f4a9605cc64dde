"""Takes the records of a CSV, JSON or Parquet file through the pipeline, here or on workers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from chesslang.diagnostics import ChesslangError, Diagnostic
from chesslang.parser.error_tokens import ENCODING_ADVICE
from chesslang.parser.reader import FOREIGN_BYTES, StreamOffset
from chesslang.parser.splitter import number_games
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
            settings.fields,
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
        yield self.process(last)
        if failure:
            raise failure[0]

    def process(self, entries: list[Entry]) -> list[Output]:
        outputs: list[Output] = []
        loop, offset, parse = self.loop, self.offset, self._parser.parse
        for entry in entries:
            if isinstance(entry, Diagnostic):
                outputs += loop.report(entry)
                continue
            if not (offset.warned_of_bytes or entry.text.isascii()):
                outputs += self._warn_of_bytes(entry)
            raw_games = parse(entry)
            if isinstance(raw_games, Diagnostic):
                outputs += loop.report(raw_games)
            else:
                offset.games = number_games(raw_games, offset.games, False)
                outputs += loop.process(raw_games)
        return list(map(_name_row, outputs)) if self._settings.format.lines_are_rows else outputs

    def _warn_of_bytes(self, record: Record) -> list[Output]:
        """Warn of the first bytes in a file that could not be decoded."""
        try:
            record.text.encode("utf-8")
        except UnicodeEncodeError as error:
            self.offset.warned_of_bytes = True
            message = "these bytes are not valid in the file's encoding"
            file = self._settings.loop.file
            problem = record_error(
                file, record, error.start, FOREIGN_BYTES, message, ENCODING_ADVICE
            )
            return self.loop.report(replace(problem, severity="warning"))
        return []


def _read_batch(task: tuple[RecordSettings, Stats, list[Entry]]) -> TaskResult:
    """Do a worker's job."""
    settings, before, entries = task
    with counting_from(before) as result:
        loop = RecordLoop(settings, result.stats)
        result.outputs = loop.process(entries)
        result.warned_of_bytes = loop.offset.warned_of_bytes
    return result


def _name_row(output: Output) -> Output:
    if not isinstance(output, Diagnostic):
        return output
    return replace(output, _remarks=(*output._remarks, f"this is in row {output.line}"))

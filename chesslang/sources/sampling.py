"""Learns from a file's first records which dialect its moves are in, and what its fields mean."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from chesslang import ir
from chesslang.diagnostics import Diagnostic, Excerpt
from chesslang.interpreter.tree import PlayedGame
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect, fen_writer
from chesslang.registry.lookup import Registry
from chesslang.sources.field_names import find_moves, flatten, fold, moves_fields
from chesslang.sources.field_values import value_text
from chesslang.sources.fields import FieldOptions, names_variant
from chesslang.sources.file_kinds import NoGamesError
from chesslang.sources.record_parser import RecordParser
from chesslang.sources.records import Entry, Record, RecordFile, batches, no_moves_error

_SAMPLE_RECORDS = 20
_RECORDS_DETECTED = 2  # Detection is slow, so it sees only the longest records that fail.


class Conclusion(NamedTuple):
    """How a file's records are to be read."""

    dialect: Dialect
    fields: FieldOptions
    doubt: Diagnostic | None = None
    """A warning that the detected dialect is a guess."""
    note: str = ""
    """What the first error says about a detected dialect."""


class Sample:
    """The first records of a file."""

    def __init__(self, file: str, content: RecordFile, rules: bool, variant: str) -> None:
        self._file = file
        self._format = content.format
        self._rules = rules
        self._variant = variant
        self._batches = batches(content.entries)
        self._entries = next(self._batches)
        self._records = [entry for entry in self._entries if isinstance(entry, Record)]

    def all_entries(self) -> Iterator[Entry]:
        """Return the file's entries from its start."""
        return chain(self._entries, chain.from_iterable(self._batches))

    def study(
        self, dialect: Dialect | None, moves_column: str | None, registry: Registry
    ) -> Conclusion:
        """Detect the dialect unless it is given, and work out what the fields mean.

        Raise NoGamesError if no field holds moves.
        """
        flat = [flatten(record.fields) for record in self._records]
        if flat and not any(find_moves(row, moves_column) for row in flat):
            first = self._records[0].fields
            if any(
                isinstance(first[name], dict) for name in moves_fields(tuple(first), moves_column)
            ):
                advice = 'if pandas wrote it, save it with orient="records"'
                raise NoGamesError(f"{self._file} has an object in place of the moves; {advice}")
            noun = "column" if self._format.is_table else "field"
            raise no_moves_error(self._file, noun, first, moves_column)
        options = FieldOptions(self._format.is_table, moves_column, any(map(names_variant, flat)))
        if dialect is None:
            return self._detect_dialect(options, registry)
        return Conclusion(dialect, self._settle_fen(options, dialect))

    def _settle_fen(self, options: FieldOptions, dialect: Dialect) -> FieldOptions:
        """Take a `fen` field for last positions if a game from the usual start ends in its FEN."""
        names = self._records[0].fields if self._records else {}
        name = next((name for name in names if fold(name) == "fen"), None)
        if name is None:
            return options
        as_final = options._replace(fen_is_final=True)
        for record, game in self._play(as_final, dialect):
            line = game.main_line
            if game.is_valid() and line.position.cells != line.start.cells:
                placement = fen_writer().placement(line.position)
                if value_text(record.fields.get(name)).startswith(placement):
                    return as_final
        return options

    def _detect_dialect(self, options: FieldOptions, registry: Registry) -> Conclusion:
        """Choose the dialect in which the fewest games fail.

        The candidates are the default and what detection makes of the games that fail in that. One
        illegal move among sound games is no reason to look further.
        """
        default = registry.dialect(DEFAULT_DIALECT)
        best = Conclusion(default, self._settle_fen(options, default))
        failed = self._failures(best)
        fewest, most_fail = len(failed), 2 * len(failed) > min(len(self._records), _SAMPLE_RECORDS)
        texts = [text for text, has_unreadable in failed if has_unreadable or most_fail]
        for text in sorted(texts, key=len)[-_RECORDS_DETECTED:]:
            from chesslang.registry.detection import detect

            detection = detect(registry, self._file, iter([text]), self._rules, self._variant)
            dialect = detection.dialect
            if dialect is None or dialect in (default, best.dialect) or dialect.grammar.is_script:
                continue
            doubt = detection.diagnostic and replace(detection.diagnostic, _excerpt=Excerpt())
            candidate = Conclusion(
                dialect, self._settle_fen(options, dialect), doubt, detection.note
            )
            if (failures := len(self._failures(candidate))) < fewest:
                best, fewest = candidate, failures
        # A doubt about one game is settled if the dialect makes sense of others too.
        return best if len(failed) - fewest == 1 else best._replace(doubt=None)

    def _failures(self, conclusion: Conclusion) -> list[tuple[str, bool]]:
        """Return the moves of each record that has an error, and whether any word is unreadable."""
        failures = {}
        for record, game in self._play(conclusion.fields, conclusion.dialect):
            if any(pending.is_error for pending in game.diagnostics):
                buffer = game.raw.buffer
                has_unreadable = any(token.kind == ir.ERROR for token in buffer.instructions)
                failures[id(record)] = (buffer.text[buffer.begin :], has_unreadable)
        return list(failures.values())

    def _play(self, options: FieldOptions, dialect: Dialect) -> Iterator[tuple[Record, PlayedGame]]:
        parser = RecordParser(self._file, self._format, options, dialect)
        interpreter = dialect.interpreter(
            rules=self._rules, annotations=False, variant=self._variant
        )
        for record in self._records[:_SAMPLE_RECORDS]:
            raw_games = parser.parse(record)
            if not isinstance(raw_games, Diagnostic):
                yield from ((record, interpreter.play(raw_game)) for raw_game in raw_games)

"""Turns a CSV, JSON or Parquet record into a raw game.

The moves are tokenized by a dialect, and the other fields become tags. Each record is tokenized on
its own, so a mistake in one cannot affect the next.

A diagnostic needs text to point at. So the token buffer's text has a line for each tag that can
cause one (Variant, FEN and Result), followed by the moves. The other tags, and annotations that
come from other fields, are tokens of length zero.
"""

import re
from array import array
from functools import lru_cache
from itertools import takewhile
from typing import Any

from chesslang import ir
from chesslang.codes import Code
from chesslang.diagnostics import Diagnostic, quoted
from chesslang.parser.lexer import Lexer
from chesslang.parser.original_text import OriginalText
from chesslang.parser.splitter import RawGame
from chesslang.parser.tokens import LEX_EVERYTHING, TokenBuffer
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect, built_in_dialect
from chesslang.sources.field_names import find_moves, flatten
from chesslang.sources.field_values import value_text
from chesslang.sources.fields import TAGS_WITH_MEANING, FieldOptions, field_map
from chesslang.sources.moves import Annotations, UnreadableMovesError, text_of_moves
from chesslang.sources.records import (
    MAX_RECORD_CHARACTERS,
    Record,
    RecordFormat,
    SourceMap,
    oversized_error,
    record_error,
)
from chesslang.sources.site_comments import site_comments

_MAY_HAVE_TAGS = re.compile(r"\[(?!%)")  # A cheap first test. The lexer has the last word.
_FIRST_TAG_WITHIN = 2_000  # Characters. Only comments may stand before it.


class _RecordText(OriginalText):
    """Supplies a record's original text as the source of its game.

    If the record holds several games, the first to ask gets the whole text and the rest get "".
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._owner: int | None = None

    def between(self, begin: int, end: int) -> str:
        self._owner = begin if self._owner is None else self._owner
        return self._text if begin == self._owner else ""


class RecordParser:
    """Parses the records of one file."""

    def __init__(
        self,
        file: str,
        format: RecordFormat,
        options: FieldOptions,
        dialect: Dialect,
        lex_mode: int = LEX_EVERYTHING,
        wants_comments: bool = False,
    ) -> None:
        self._file = file
        self._format = format
        self._options = options
        self._lex_mode = lex_mode
        self._wants_comments = wants_comments
        move_rules = dialect.reader.token_rules.move_field_rules
        self._lexer = dialect.reader.lexer if move_rules is None else Lexer(move_rules)
        self._lowering = built_in_dialect(DEFAULT_DIALECT).lowering
        self._tag_with_meaning = lru_cache(1_024)(self._make_tag)
        self._split = dialect.reader.split

    def parse(self, record: Record) -> list[RawGame] | Diagnostic:
        """Return the record's raw games, of which there is usually one, or an error."""
        fields = record.fields
        name = find_moves(fields, self._options.moves_column)
        if name is None:
            fields = flatten(fields)
            name = find_moves(fields, self._options.moves_column)
        if name is None:
            wanted = self._options.moves_column
            lack = "moves" if wanted is None else f"moves in {quoted(wanted)}"
            return record_error(
                self._file, record, 0, Code.BAD_RECORD, f"this record has no {lack}"
            )
        try:
            moves, annotations = text_of_moves(fields[name], fields)
        except UnreadableMovesError:
            message = f"the field {quoted(name)} holds neither text nor a list of moves"
            offset = self._format.find_value(record, name)[0]
            return record_error(self._file, record, offset, Code.BAD_RECORD, message)
        if len(moves) > MAX_RECORD_CHARACTERS:
            return oversized_error(self._file, record)
        buffer = self._tokenize(record, name, moves, annotations)
        buffer.original_text = _RecordText(record.text)
        raw_games = self._split(buffer)
        if raw_games[-1].opener < 0 and len(raw_games) == 1:
            # A record with neither tags nor moves still counts as a game.
            _prepend(buffer, [ir.SetUp()], [0], [0])
            raw_games = self._split(buffer)
        return raw_games

    def _tokenize(
        self, record: Record, name: str, moves: str, annotations: Annotations
    ) -> TokenBuffer:
        """Return the tokens of a record's tags and of the moves, which are in the field `name`."""
        if _MAY_HAVE_TAGS.search(moves, 0, _FIRST_TAG_WITHIN):
            buffer = self._lexer.tokenize("\n" + moves, 1, len(moves) + 1, 0, self._lex_mode)
            buffer.source_map = SourceMap(self._format, record, [1], [name])
            if _has_tags(buffer):
                if self._format.is_table:
                    self._add_missing_tags(buffer, record)
                return buffer
        mapping = field_map(record.fields, self._options)
        tags, origins = mapping.tags(record.fields)
        text, meaningful, starts, ends, paths = "\n", [], [], [], []
        for tag in TAGS_WITH_MEANING:
            if tag in tags:
                value = tags.pop(tag)
                meaningful.append(self._tag_with_meaning(tag, value))
                starts.append(len(text))
                ends.append(len(text) + len(value))
                paths.append(origins.get(tag, ""))
                text += value + "\n"
        begin, zeros = len(text), [0] * len(tags)
        buffer = self._lexer.tokenize(text + moves, begin, begin + len(moves), 0, self._lex_mode)
        buffer.source_map = SourceMap(self._format, record, [*starts, begin], [*paths, name])
        if annotations or mapping.site:
            self._annotate(buffer, annotations, mapping.site, record.fields)
        tokens: list[ir.Instruction] = [
            *map(ir.new_tag, tags, tags.values(), zeros, zeros),
            *meaningful,
        ]
        _prepend(buffer, tokens, zeros + starts, zeros + ends)
        return buffer

    def _add_missing_tags(self, buffer: TokenBuffer, record: Record) -> None:
        """Add a row's other columns as tags, when its moves column holds a game with its own tags.

        The game's own tags take precedence. A FEN or Variant column is renamed, so that it cannot
        change how the game is played.
        """
        tags = field_map(record.fields, self._options).tags(record.fields)[0]
        header = takewhile(_is_in_header, buffer.instructions)
        own_names = {token.name.lower() for token in header if isinstance(token, ir.Tag)}
        tokens: list[ir.Instruction] = []
        for name, value in tags.items():
            if name.lower() in own_names and name != "result":
                continue
            if name == "Result":
                tokens.append(self._tag_with_meaning(name, value))
            else:
                name = f"{name}_text" if name in TAGS_WITH_MEANING else name
                tokens.append(ir.new_tag(name, value, 0, 0))
        _prepend(buffer, tokens, [0] * len(tokens), [0] * len(tokens))

    def _annotate(
        self,
        buffer: TokenBuffer,
        annotations: Annotations,
        site: dict[str, Any],
        fields: dict[str, Any],
    ) -> None:
        """Add the annotations from a list of moves, and a site's clocks, analysis and result."""
        if self._wants_comments and "clocks" in site and not annotations:
            annotations = site_comments(fields.get(site["clocks"]), fields.get(site["analysis"]))
        if annotations:
            _insert_annotations(buffer, annotations)
        if "result_marker" in site:
            marker = value_text(fields.get(site["result_marker"]))
            if result := self._lowering.outcome("result", marker):
                buffer.add(result, len(buffer.text), len(buffer.text))

    def _make_tag(self, name: str, value: str) -> ir.Tag:
        return self._lowering.make_tag(name, value, (0, len(value)))


def _is_in_header(token: ir.Instruction) -> bool:
    return token.kind in (ir.TAG, ir.COMMENT, ir.ESCAPE_LINE)


def _has_tags(buffer: TokenBuffer) -> bool:
    """Return whether the tokens start with a tag, apart from comments and escape lines."""
    for token in buffer.instructions:
        if token.kind == ir.TAG or not _is_in_header(token):
            return token.kind == ir.TAG
    return False


def _prepend(
    buffer: TokenBuffer, tokens: list[ir.Instruction], starts: list[int], ends: list[int]
) -> None:
    buffer.instructions[:0] = tokens
    buffer.starts[:0] = array("i", starts)
    buffer.ends[:0] = array("i", ends)


def _insert_annotations(buffer: TokenBuffer, annotations: Annotations) -> None:
    """Put each annotation after its move. An unreadable word counts as a move."""
    tokens = list(zip(buffer.instructions, buffer.starts, buffer.ends, strict=True))
    buffer.truncate(0)
    add, moves = buffer.add, 0
    for annotation in annotations.get(0, ()):
        add(annotation, buffer.begin, buffer.begin)
    for token, start, end in tokens:
        add(token, start, end)
        if token.kind in (ir.MOVE, ir.ERROR):
            moves += 1
            for annotation in annotations.get(moves, ()):
                add(annotation, end, end)

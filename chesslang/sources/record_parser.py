"""Turns a record into a raw game: its moves go through a grammar, and its other fields become tags.

Each record is tokenized on its own, so no mistake in one can spill into the next. The text of its
token buffer has a line for each field that may be wrong (the position, the variant and the result),
and then the moves. All other tags and annotations are tokens without any text.
"""

import re
from array import array
from functools import lru_cache
from typing import Any

from chesslang import ir
from chesslang.diagnostics import Diagnostic, quoted
from chesslang.parser.lexer import Lexer
from chesslang.parser.original_text import OriginalText
from chesslang.parser.splitter import RawGame
from chesslang.parser.tokens import LEX_EVERYTHING, TokenBuffer
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect, built_in_dialect
from chesslang.sources.field_values import value_text
from chesslang.sources.fields import FieldMap, FieldOptions, field_map, flatten, moves_fields
from chesslang.sources.moves import Annotations, UnreadableMovesError, text_of_moves
from chesslang.sources.records import (
    MAX_RECORD_CHARACTERS,
    Record,
    RecordFormat,
    SourceMap,
    oversized_error,
    record_error,
)

BAD_RECORD = "bad-record"

_ABOVE_TAGS = (ir.COMMENT, ir.ESCAPE_LINE)
_COUNT = re.compile(r"[0-9]{1,3}(?:\.[05])?")  # A column named `moves` may hold just their number.


class _RecordText(OriginalText):
    """Gives a record's saved text as the source of its game. Of several games, only one gets it."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._owner: int | None = None

    def between(self, begin: int, end: int) -> str:
        self._owner = begin if self._owner is None else self._owner
        return self._text if begin == self._owner else ""


def find_moves(fields: dict[str, Any], moves_column: str | None) -> str | None:
    """Return the name of the field that holds a record's moves, or None if it has no such field."""
    empty = None
    for name in moves_fields(tuple(fields), moves_column):
        value = fields[name]
        if type(value) is str and value and not value.isspace():
            if not _COUNT.fullmatch(value):
                return name
        elif isinstance(value, list) and value:
            return name
        elif value is None or isinstance(value, str | list):
            empty = empty or name
    return empty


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
        default = built_in_dialect(DEFAULT_DIALECT)
        self._lowering = default.lowering
        self._role = lru_cache(1_024)(default.grammar.tags.role)
        self._tag_with_meaning = lru_cache(1_024)(self._make_tag)
        self._split = dialect.reader.split

    def parse(self, record: Record) -> list[RawGame] | Diagnostic:
        """Return the record's game, or the reason why it has none."""
        fields = record.fields
        name = find_moves(fields, self._options.moves_column)
        if name is None:
            fields = flatten(fields)
            name = find_moves(fields, self._options.moves_column)
        if name is None:
            wanted = self._options.moves_column
            lack = "moves" if wanted is None else f"moves in {quoted(wanted)}"
            return record_error(self._file, record, 0, BAD_RECORD, f"this record has no {lack}")
        try:
            moves, annotations = text_of_moves(fields[name], fields)
        except UnreadableMovesError:
            message = f"the field {quoted(name)} holds neither text nor a list of moves"
            offset = self._format.find_value(record, name)[0]
            return record_error(self._file, record, offset, BAD_RECORD, message)
        if len(moves) > MAX_RECORD_CHARACTERS:
            return oversized_error(self._file, record)
        buffer = self._tokenize(record, name, moves, annotations)
        buffer.original_text = _RecordText(record.text)
        raw_games = self._split(buffer)
        if raw_games[-1].opener < 0 and len(raw_games) == 1:
            _prepend(
                buffer, [ir.SetUp()], [0], [0]
            )  # With neither tags nor moves, it is still a game.
            raw_games = self._split(buffer)
        return raw_games

    def _tokenize(
        self, record: Record, name: str, moves: str, annotations: Annotations
    ) -> TokenBuffer:
        own_names: set[str] = set()
        if "[" in moves[:200]:
            buffer = self._lexer.tokenize("\n" + moves, 1, len(moves) + 1, 0, self._lex_mode)
            buffer.source_map = SourceMap(self._format, record, [1], [name])
            first = buffer.instructions[0] if buffer.instructions else None
            if isinstance(first, ir.Tag) and not self._format.is_table:
                return buffer
            own_names = _leading_tag_names(buffer)
            if own_names:
                self._add_missing_tags(buffer, record, own_names)
                return buffer
        fields = (
            flatten(record.fields) if dict in map(type, record.fields.values()) else record.fields
        )
        mapping = field_map(tuple(fields), self._options)
        tags, origins = mapping.tags(fields)
        tokens: list[ir.Instruction] = []
        meaningful, starts, paths, text = [], [], [], "\n"
        for tag, value in tags.items():
            if tag in origins and self._role(tag):
                meaningful.append(self._tag_with_meaning(tag, value))
                starts.append(len(text))
                paths.append(origins[tag])
                text += value + "\n"
            else:
                tokens.append(ir.new_tag(tag, value, 0, 0))
        begin, zeros = len(text), [0] * len(tokens)
        buffer = self._lexer.tokenize(text + moves, begin, begin + len(moves), 0, self._lex_mode)
        buffer.source_map = SourceMap(self._format, record, [*starts, begin], [*paths, name])
        self._annotate(buffer, annotations, mapping, fields)
        ends = [start + len(tag.value) for start, tag in zip(starts, meaningful, strict=True)]
        _prepend(buffer, [*tokens, *meaningful], zeros + starts, zeros + ends)
        return buffer

    def _add_missing_tags(self, buffer: TokenBuffer, record: Record, own_names: set[str]) -> None:
        """Add the other columns to a whole game. They never change how it is played."""
        fields = flatten(record.fields)
        tags = field_map(tuple(fields), self._options).tags(fields)[0]
        tokens: list[ir.Instruction] = []
        for name, value in tags.items():
            role = self._role(name)
            if role == "result_tag" and name not in own_names and not name.islower():
                tokens.append(self._tag_with_meaning(name, value))
            elif role == "result_tag" and name.islower():
                tokens.append(ir.new_tag(name, value, 0, 0))
            elif name.lower() not in own_names:
                tokens.append(ir.new_tag(f"{name}_text" if role else name, value, 0, 0))
        _prepend(buffer, tokens, [0] * len(tokens), [0] * len(tokens))

    def _annotate(
        self,
        buffer: TokenBuffer,
        annotations: Annotations,
        mapping: FieldMap,
        fields: dict[str, Any],
    ) -> None:
        if self._wants_comments and not annotations:
            annotations = mapping.annotations(fields)
        if annotations:
            _insert_annotations(buffer, annotations)
        marker = value_text(fields.get(mapping.result_marker)) if mapping.result_marker else ""
        if marker and (result := self._lowering.outcome("result", marker)):
            buffer.add(result, len(buffer.text), len(buffer.text))

    def _make_tag(self, name: str, value: str) -> ir.Tag:
        return self._lowering.make_tag(name, value, (0, len(value)))


def _leading_tag_names(buffer: TokenBuffer) -> set[str]:
    """Return the names of a game's own tags, both as they are written and in lower case."""
    names: set[str] = set()
    for token in buffer.instructions:
        if isinstance(token, ir.Tag):
            names |= {token.name, token.name.lower()}
        elif token.kind not in _ABOVE_TAGS:
            break
    return names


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

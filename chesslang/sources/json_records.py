"""Reads the objects of a JSON file as records.

The objects may stand one after another, in an array, or in an array inside another object, as in
`{"games": [...]}`. The `json` module decodes each of them. This module only steps over the brackets
and commas between them, so that a long file never has to be in memory as a whole.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from chesslang.codes import Code
from chesslang.diagnostics import Diagnostic
from chesslang.sources.field_names import moves_fields
from chesslang.sources.records import (
    MAX_RECORD_CHARACTERS,
    Entry,
    Record,
    RecordFile,
    RecordFormat,
    oversized_error,
    record_error,
)

_DECODER = json.JSONDecoder()
_SPACE = re.compile(r"[ \t\r\n\ufeff\x1a\x1e]*+")
_GAMES_FIRST = re.compile(r'\{\s*+"games"\s*+:\s*+\[')
_GAMES_LATER = re.compile(r'"games"\s*+:\s*+\[')
_DEEPEST_WRAPPER = 4
_MOST_FIRST_ERRORS = 3
# What is left of a string, an escape, a number or a keyword at the end of a text that is cut off.
_CUT_OFF = re.compile(
    r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*\\?|\\?u[0-9a-fA-F]{0,4}|[-+.eE]*'
    r"|t(?:ru?)?|f(?:a(?:ls?)?)?|n(?:ul?)?"
)


class JsonFormat(RecordFormat):
    """Finds a value in the text of its object."""

    name = "JSON"
    suffix = ".ndjson"
    lines_are_rows = False
    is_table = False
    escapes = re.compile(r"\\r\\n|\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")

    def find_value(self, record: Record, path: str) -> tuple[int, bool]:
        text, position = record.text, 0
        while path and text[position] in "{[":
            for name, start in _children(text, position):
                if path == name or path.startswith(f"{name}."):
                    position, path = start, path[len(name) + 1 :]
                    break
            else:
                break
        is_quoted = text[position] == '"'
        return position + is_quoted, is_quoted


def _skip_space(text: str, position: int) -> int:
    found = _SPACE.match(text, position)
    return found.end() if found else position


def _children(text: str, position: int) -> Iterator[tuple[str, int]]:
    """Yield the name or index of each value in a sound object or array, and the value's offset."""
    is_object, index = text[position] == "{", 0
    while text[position] not in "}]":
        position, name = _skip_space(text, position + 1), str(index)
        if text[position] in "}]":
            return
        if is_object:
            name, position = _DECODER.raw_decode(text, position)
            position = _skip_space(text, _skip_space(text, position) + 1)
        yield name, position
        position, index = _skip_space(text, _DECODER.raw_decode(text, position)[1]), index + 1


def read_json(file: str, chunks: Iterator[str], moves_column: str | None) -> RecordFile:
    result = RecordFile(JsonFormat(), iter(()), "")
    result.entries = _JsonReader(file, chunks, moves_column, result).entries()
    return result


class _DamageError(Exception):
    def __init__(self, diagnostic: Diagnostic) -> None:
        self.diagnostic = diagnostic


class _JsonReader:
    """A cursor over a JSON text that arrives in chunks."""

    def __init__(
        self, file: str, chunks: Iterator[str], moves_column: str | None, result: RecordFile
    ) -> None:
        self._file = file
        self._chunks = chunks
        self._moves_column = moves_column
        self._result = result
        self._text = ""
        self._position = 0
        self._line = 1
        self._line_start = 0  # The offset of the line's start, which is negative once that is gone.

    def entries(self) -> Iterator[Entry]:
        """Yield the records. After a damaged one, go on at the next line that starts an object.

        Reading stops at damage inside an array, and if the text starts with nothing but damage.
        """
        held: list[Diagnostic] | None = []  # The errors before the first record.
        while self._peek():
            is_wrapper = self._peek() == "[" or bool(_GAMES_FIRST.match(self._text, self._position))
            try:
                for record in self._records(0):
                    if held is not None:
                        yield from held
                        held = None
                    yield record
            except _DamageError as damage:
                errors = [*(held or []), damage.diagnostic]
                if is_wrapper or len(errors) == _MOST_FIRST_ERRORS:
                    self._result.has_stopped = True
                    yield replace(errors[0], _remarks=("nothing after this is read",))
                    return
                if held is None:
                    yield damage.diagnostic
                else:
                    held = errors
                self._skip_to_next_object()
        yield from held or ()

    def _records(self, depth: int) -> Iterator[Record]:
        """Yield the records in the value at the cursor."""
        may_wrap = depth < _DEEPEST_WRAPPER
        if self._peek() == "[" and may_wrap:
            self._result.header = None
            for _ in self._elements("]"):
                yield from self._records(depth + 1)
            return
        if may_wrap and _GAMES_FIRST.match(self._text, self._position):
            yield from self._unwrap({"games"}, depth)
            return
        try:
            value, end = self._decode()
        except _DamageError:
            first_line_end = self._text.find("\n{", self._position) % (len(self._text) + 1)
            if not (depth == 0 and _GAMES_LATER.search(self._text, self._position, first_line_end)):
                raise
            yield from self._unwrap(
                {"games"}, depth
            )  # It is long or damaged, but its start is not.
            return
        fields = value if isinstance(value, dict) else {}
        if isinstance(value, str) and depth and value.lstrip().startswith(("[", "1.")):
            fields = {self._moves_column or "pgn": value}
        elif may_wrap and (names := self._members_with_games(fields)):
            yield from self._unwrap(set(names), depth)
            return
        record = self._record(fields, end)
        self._advance(end)
        if self._line != record.line:
            self._result.header = None
        yield record

    def _members_with_games(self, fields: dict[str, Any]) -> list[str]:
        """Return the names of an object's members that hold games, unless it is a game itself."""
        if "pgn" in fields or "moves" in fields or self._holds_moves(fields):
            return []
        if len(fields) > 1 and all(map(self._holds_moves, fields.values())):
            return list(fields)  # The games are kept by their ids.
        return [
            name
            for name, value in fields.items()
            if isinstance(value, list)
            and (name == "games" or any(map(self._holds_moves, value[:1])))
        ]

    def _holds_moves(self, value: Any) -> bool:
        return isinstance(value, dict) and bool(moves_fields(tuple(value), self._moves_column))

    def _unwrap(self, names: set[str], depth: int) -> Iterator[Record]:
        """Yield the records in some of the members of the object at the cursor."""
        self._result.header = None
        for _ in self._elements("}"):
            name, end = self._decode()
            self._advance(end)
            self._expect(":")
            if self._peek() in ("[", "{") and isinstance(name, str) and name in names:
                yield from self._records(depth + 1)
            else:
                self._advance(self._decode()[1])

    def _elements(self, closer: str) -> Iterator[None]:
        """Stop at each element of the array or object at the cursor, for the caller to read it."""
        self._advance(self._position + 1)
        while self._peek() != closer:
            yield
            if self._peek() != closer:
                self._expect(",")
        self._advance(self._position + 1)

    def _expect(self, mark: str) -> None:
        if self._peek() != mark:
            raise self._damage(self._position, f"Expecting {mark!r} delimiter")
        self._advance(self._position + 1)

    def _decode(self) -> tuple[Any, int]:
        """Return the value at the cursor and its end, and read on until all of it is there."""
        while True:
            text, failure = self._text, None
            try:
                value, end = _DECODER.raw_decode(text, self._position)
                needs_more = end == len(text) and text[-1].isdigit()
            except json.JSONDecodeError as error:
                failure, end = error, len(text)
                needs_more = bool(_CUT_OFF.fullmatch(text, error.pos))
            except (RecursionError, ValueError):
                reason = "it is nested too deeply, or has a number that is too long"
                raise self._damage(self._position, reason) from None
            size = end - self._position
            if size > MAX_RECORD_CHARACTERS and (needs_more or failure is None):
                raise _DamageError(oversized_error(self._file, self._record({}, end)))
            if needs_more and self._read_more(size):
                continue
            if failure is not None:
                raise self._damage(failure.pos, failure.msg, needs_more)
            return value, end

    def _damage(self, position: int, reason: str, is_at_end: bool = False) -> _DamageError:
        text, start = self._text, self._position
        message = f"this is not valid JSON: {reason[:1].lower()}{reason[1:]}"
        message = message.removesuffix(" at").removesuffix(" starting")
        advice = None
        # In a file with one object on each line, a line that is cut off runs on into the next.
        line_end = text.find("\n{", start, position + 1)
        if line_end < 0 and (is_at_end or not text[position:].strip()):
            message, advice = "this JSON ends too early", "the file may have been cut off"
            position = max(len(text.rstrip()), start)
        elif line_end >= 0 or text.startswith(("\r", "\n"), position):
            message = "this line ends in the middle of a JSON object"
            position = start + len(text[start : line_end if line_end >= 0 else position].rstrip())
        elif text.startswith("'", position):
            advice = "JSON needs double quotes; in Python, write it with json.dumps, not with str"
        record = self._record({}, position + 200)
        return _DamageError(
            record_error(self._file, record, position - start, Code.BAD_JSON, message, advice)
        )

    def _record(self, fields: dict[str, Any], end: int) -> Record:
        start = self._position
        return Record(fields, self._text[start:end], self._line, start - self._line_start + 1)

    def _skip_to_next_object(self) -> None:
        while (found := self._text.find("\n{", self._position)) < 0:
            self._advance(max(len(self._text) - 1, self._position))
            if not self._read_more(0):
                self._advance(len(self._text))
                return
        self._advance(found + 1)

    def _peek(self) -> str:
        """Move past white space, and return the next character, or nothing at the end."""
        while True:
            self._advance(_skip_space(self._text, self._position))
            if self._position < len(self._text) or not self._read_more(0):
                return self._text[self._position : self._position + 1]

    def _advance(self, position: int) -> None:
        if (last := self._text.rfind("\n", self._position, position)) >= 0:
            self._line += self._text.count("\n", self._position, position)
            self._line_start = last + 1
        self._position = position

    def _read_more(self, wanted: int) -> bool:
        """Drop what has been read, and add more than `wanted` characters. False at the end."""
        parts, size = [self._text[self._position :]], 0
        with suppress(StopIteration):
            while size <= wanted:
                parts.append(next(self._chunks))
                size += len(parts[-1])
        if size:
            self._line_start -= self._position
            self._text, self._position = "".join(parts), 0
        return size > 0

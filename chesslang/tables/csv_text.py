"""Writes CSV cells, and the rows for a game's moves.

The rows go straight into one buffer, with no Python object for a cell. That makes `table --per
move` twice as fast as it is with the `csv` module. Every write to the buffer is checked.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

import re
from typing import Final

from chesslang.diagnostics import valid_unicode
from chesslang.parser.tokens import NON_ASCII
from chesslang.raw import put, put_byte, put_int, put_span, skip_marked
from chesslang.tables.move_cursor import (
    CLOCK_TIME,
    COMMENTS,
    FEN,
    FEN_BEFORE,
    MATE,
    PAWNS,
    PLY,
    SAN,
    SPENT,
    UCI,
    MoveAnnotations,
    MoveRowCursor,
)

_FORMULA: Final = re.compile(r"\s*[-+=@＝＋－＠]|[\t\r]")
_HARMLESS: Final = re.compile(r"-|[-+]?[0-9]+(?:\.[0-9]+)?")

_COMMA: Final = ord(",")
_USUAL_ROW_SIZE: Final = 160
# By character code: 1 if the character can stand in a cell without quotes.
_IS_PLAIN: Final = bytearray(
    ord(" ") <= code < NON_ASCII and code not in b',";' for code in range(256)
)


def csv_cell(text: str) -> str:
    """Quote a text as a cell. An apostrophe keeps a spreadsheet from running it as a formula."""
    if not text.isascii():
        text = valid_unicode(text)
    if text and not _starts_no_formula(ord(text[0])) and _FORMULA.match(text):
        text = text if _HARMLESS.fullmatch(text) else f"'{text}"
    if '"' in text:
        return '"' + text.replace('"', '""') + '"'
    is_special: bool = "," in text or "\n" in text or ";" in text or "\r" in text or "\t" in text
    return f'"{text}"' if is_special else text


def csv_cells(values: list[object]) -> list[bytes]:
    """Turn values into cells in UTF-8. None becomes an empty cell."""
    cells: list[bytes] = []
    for value in values:
        if isinstance(value, str):
            cells.append(csv_cell(value).encode())
        else:
            cells.append(b"" if value is None else str(value).encode())
    return cells


def move_rows(cursor: MoveRowCursor, fields: bytes, between: list[bytes]) -> bytes:
    """Write a row for each move that the cursor has ahead of it.

    `between` has what stands before, between and after the `fields` of each row: the commas, the
    cells that are the same throughout the game, and the line end.
    """
    buffer: bytearray = bytearray(cursor.moves_left() * _USUAL_ROW_SIZE)
    is_plain: bytearray = _IS_PLAIN
    is_comma: bytes = bytes([text == b"," for text in between])
    at: int = 0
    index: int
    while cursor.advance():
        row_start: int = at
        for index in range(len(fields)):
            if is_comma[index]:  # Most are, and one byte is quicker to write than a span.
                at = put_byte(buffer, at, _COMMA)
            else:
                fixed: bytes = between[index]
                at = put_span(buffer, at, fixed, 0, len(fixed))
            at = _put_field(buffer, at, cursor, fields[index], is_plain)
        fixed = between[len(fields)]
        if at == row_start and len(fixed) == 1:
            at = put(buffer, at, '""')  # Readers skip an empty line.
        at = put_span(buffer, at, fixed, 0, len(fixed))
    del buffer[at:]
    return bytes(buffer)


def _put_field(
    buffer: bytearray, at: int, cursor: MoveRowCursor, field: int, is_plain: bytearray
) -> int:
    if field == PLY:
        return put_int(buffer, at, cursor.ply)
    if field == SAN:
        return put_span(buffer, at, cursor.san.text, 0, cursor.san.size)
    if field == UCI:
        return put_span(buffer, at, cursor.uci.text, 0, cursor.uci.size)
    if field == FEN:
        return put_span(buffer, at, cursor.fen.text, 0, cursor.fen.size)
    if field == FEN_BEFORE:
        return put_span(buffer, at, cursor.fen_before.text, 0, cursor.fen_before.size)
    if field == CLOCK_TIME:
        return _put_float(buffer, at, cursor.values.clock)
    if field == SPENT:
        return _put_float(buffer, at, cursor.spent)
    if field == PAWNS:
        return _put_float(buffer, at, cursor.values.pawns)
    if field == MATE:
        mate: float = cursor.values.mate
        return at if mate != mate else put_int(buffer, at, int(mate))
    if field == COMMENTS:
        return _put_comment(buffer, at, cursor.annotations, is_plain)
    text: str | None = cursor.word(field)
    return at if text is None else put(buffer, at, text)


def _put_float(buffer: bytearray, at: int, number: float) -> int:
    """Write a number, or nothing for NaN. Most are whole seconds, for which `str` is slow."""
    if number != number:
        return at
    whole: int = int(number) if 0 < number < 1e9 else 0
    if whole and whole == number:
        return put(buffer, put_int(buffer, at, whole), ".0")
    return put(buffer, at, str(number))


def _put_comment(buffer: bytearray, at: int, found: MoveAnnotations, is_plain: bytearray) -> int:
    """Write a move's comments. One that needs no quotes is copied from the input."""
    codes: bytes = found.codes
    start: int = found.start
    end: int = found.end
    if start == end:
        return at
    if _starts_no_formula(codes[start]) and skip_marked(codes, start, end, is_plain, 0) == end:
        return put_span(buffer, at, codes, start, end)
    return put(buffer, at, csv_cell(found.comment() or ""))


def _starts_no_formula(first: int) -> bool:
    """Say whether a cell is sure to be no formula, by its first character alone."""
    return ord("A") <= first <= ord("z")

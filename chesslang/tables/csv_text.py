"""CSV cells, and the rows for a game's moves, which are written with no object for each part."""

from __future__ import annotations

import re
from typing import Final

from chesslang.diagnostics import valid_unicode
from chesslang.parser.tokens import NON_ASCII
from chesslang.raw import RawBuffer, RawBytes, put, put_span
from chesslang.tables.move_cursor import MoveRowCursor, put_whole

_FORMULA: Final = re.compile(r"\s*[-+=@＝＋－＠]|[\t\r]")
_HARMLESS: Final = re.compile(r"-|[-+]?[0-9]+(?:\.[0-9]+)?")

_LONGEST_PLAIN: Final = 64
_ROOM: Final = 1_024  # Several times what a row's own cells and a plain comment can take.
_COMMA: Final = ord(",")
_PLAIN: Final = bytes(
    ord(" ") <= code < NON_ASCII and code not in b',";' for code in range(NON_ASCII + 1)
)


def csv_cell(text: str) -> str:
    """A spreadsheet takes a cell that starts with an apostrophe for text."""
    if not text.isascii():
        text = valid_unicode(text)
    if text and not _is_harmless(ord(text[0])) and _FORMULA.match(text):
        text = text if _HARMLESS.fullmatch(text) else f"'{text}"
    if '"' in text:
        return '"' + text.replace('"', '""') + '"'
    is_special: bool = "," in text or "\n" in text or ";" in text or "\r" in text or "\t" in text
    return f'"{text}"' if is_special else text


def move_rows(plies: MoveRowCursor, start: str, ending: str) -> str:
    """For the rest of a game. `start` is in ASCII, and `ending` has the line end."""
    buffer: bytearray = bytearray(16 * _ROOM)
    last: bytes = ending.encode()
    plain: bytes = _PLAIN
    reading = plies.reading
    at: int = 0
    while plies.advance():
        if len(buffer) - at < _ROOM + len(last):
            buffer += bytes(len(buffer) + len(last))
        text: RawBuffer = buffer
        at = put_whole(text, put(text, at, start), plies.ply)
        at = _put_cell(text, _put_cell(text, at, plies.side), plies.san)
        at = _put_cell(text, _put_cell(text, at, plies.uci), plies.piece)
        at = plies.put_fen(buffer, _put_cell(text, _put_cell(text, at, plies.victim), None))
        at = _put_number(text, _put_number(text, at, reading.seconds), reading.pawns)
        mate = str(int(reading.mate)) if reading.mate == reading.mate else None
        at = _put_cell(text, _put_cell(text, at, mate), None)
        if _is_plain(plies.source_codes, plies.comment_start, plies.comment_end, plain):
            at = put_span(text, at, plies.source_codes, plies.comment_start, plies.comment_end)
        else:
            cell: bytes = csv_cell(plies.comment() or "").encode()
            if len(buffer) - at < len(cell) + len(last):
                buffer += bytes(len(buffer) + len(cell) + len(last))
            at = put_span(buffer, at, cell, 0, len(cell))
        at = put_span(buffer, at, last, 0, len(last))
    return buffer[:at].decode("utf-8")


def _is_harmless(first: int) -> bool:
    """Whether a cell is sure to be no formula, by its first character."""
    return ord("A") <= first <= ord("z")


def _put_cell(text: RawBuffer, at: int, cell: str | None) -> int:
    text[at] = _COMMA
    return at + 1 if cell is None else put(text, at + 1, cell)


def _put_number(text: RawBuffer, at: int, number: float) -> int:
    """As a cell, which is empty for NaN. Most are whole seconds, for which `str` is slow."""
    text[at] = _COMMA
    if number != number:
        return at + 1
    whole: int = int(number) if 0 < number < 1e9 else 0
    if whole and whole == number:
        return put(text, put_whole(text, at + 1, whole), ".0")
    return put(text, at + 1, str(number))


def _is_plain(source: RawBytes, start: int, end: int, plain: RawBytes) -> bool:
    """Whether a span is short, in ASCII, and a cell as it is."""
    index: int
    if end - start > _LONGEST_PLAIN or (start < end and not _is_harmless(source[start])):
        return False
    for index in range(start, end):  # noqa: SIM110 (a generator is slower)
        if not plain[source[index]]:
            return False
    return True

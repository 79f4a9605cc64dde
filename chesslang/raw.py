"""Byte operations for the compiled modules, which build and search text without making objects.

This file is what runs when nothing is compiled. Compiled modules get the inline C functions of
tools/raw.pxd instead. Both check every offset, and tests/tools/ holds them to the same results.

The `put` functions write into a buffer at the offset `at`, grow the buffer if they must, and
return the offset after what they wrote. The bytes past that offset are unspecified:

    buffer = bytearray()
    end = put_int(buffer, put(buffer, 0, "ply "), 12)
    text_of(buffer, end)  # "ply 12"

An offset outside its buffer, or a span outside its source, raises IndexError.
"""

from typing import Final

MAX_PACKED: Final = 7  # So many bytes fit in a machine word, with bits to spare.


def put(buffer: bytearray, at: int, text: str) -> int:
    """Write a text as UTF-8. Lone surrogates pass through."""
    encoded = text.encode("utf-8", "surrogatepass")
    return put_span(buffer, at, encoded, 0, len(encoded))


def put_text_span(buffer: bytearray, at: int, text: str, start: int, end: int) -> int:
    """Write `text[start:end]` as UTF-8."""
    _check_span(start, end, len(text))
    return put(buffer, at, text[start:end])


def put_span(buffer: bytearray, at: int, source: bytes | bytearray, start: int, end: int) -> int:
    """Write `source[start:end]`."""
    if not (0 <= at <= len(buffer) and 0 <= start <= end <= len(source)):
        raise IndexError("offset out of range")
    buffer[at : at + end - start] = source[start:end]
    return at + end - start


def put_byte(buffer: bytearray, at: int, code: int) -> int:
    """Write one byte."""
    return put_span(buffer, at, bytes([code]), 0, 1)


def put_int(buffer: bytearray, at: int, number: int) -> int:
    """Write a number in decimal."""
    return put(buffer, at, f"{number:d}")


def text_of(buffer: bytearray, end: int) -> str:
    """Decode what has been written into a buffer before `end`."""
    _check_span(0, end, len(buffer))
    return buffer[:end].decode("utf-8", "surrogatepass")


def find_code(codes: bytes | bytearray, code: int, start: int, end: int) -> int:
    """Return the first offset of a byte in `codes[start:end]`, or `end` if it is not there."""
    _check_span(start, end, len(codes))
    found = codes.find(code, start, end)
    return end if found < 0 else found


def skip_marked(codes: bytes, start: int, end: int, marks: bytearray, row: int) -> int:
    """Return the first offset in a span whose byte has no mark, or `end` if all have one.

    The marks are the 256 bytes at the offset `row`: 1 for a byte that is marked, and otherwise 0.
    """
    _check_span(start, end, len(codes))
    _check_span(row, row + 256, len(marks))
    while start < end and marks[row + codes[start]]:
        start += 1
    return start


def pack_codes(codes: bytes, start: int, end: int) -> int:
    """Return a span of at most MAX_PACKED bytes as one number, whose lowest byte is the first."""
    _check_span(start, end, min(len(codes), start + MAX_PACKED))
    return int.from_bytes(codes[start:end], "little")


def _check_span(start: int, end: int, size: int) -> None:
    if not 0 <= start <= end <= size:
        raise IndexError("offset out of range")

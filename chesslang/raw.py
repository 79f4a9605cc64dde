"""Byte operations for the compiled modules, which work on text and boards without making objects.

This file is what runs when nothing is compiled. Compiled modules get the inline C functions of
tools/raw.pxd instead. Both check every offset, and tests/tools/ holds them to the same results.

The `put` functions write into a buffer at the offset `at`, grow the buffer if they must, and
return the offset after what they wrote. The bytes past that offset are unspecified:

    buffer = bytearray()
    end = put_int(buffer, put(buffer, 0, "ply "), 12)
    text_of(buffer, end)  # "ply 12"

An offset outside its buffer, or a span outside its source, raises IndexError.
"""

from functools import cache
from typing import Any, Final

MAX_PACKED: Final = 7  # So many bytes fit in a machine word, with bits to spare.
STEPS_SIZE: Final = 256 * 256  # Of a table for `follow_steps`.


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


def follow_steps(codes: bytes, start: int, end: int, steps: bytearray, state: int) -> int:
    """Run a DFA over a span for as long as it has a step, and return `offset * 256 + state`.

    `steps[state * 256 + byte]` is the next state, or 0 to stop before that byte.
    """
    _check_span(start, end, len(codes))
    _check_span(0, STEPS_SIZE, len(steps))
    _check_span(0, state, 255)
    while start < end and (following := steps[state * 256 + codes[start]]):
        start, state = start + 1, following
    return start * 256 + state


def byte_mask(source: bytes | bytearray, start: int, low: int, high: int) -> int:
    """Return a bit for each of the 64 bytes at `start`, which is set if `low <= byte <= high`.

    Compiled, the last bit is the sign. So the mask's bits are the same, but its value may differ.
    """
    _check_span(start, start + 64, len(source))
    _check_span(low, high, 255)
    return int(source[start : start + 64].translate(_binary_digits(low, high))[::-1], 2)


def lowest_bit(mask: int) -> int:
    """Return the index of the lowest bit that is set, or -1 if none is."""
    return (mask & -mask).bit_length() - 1


def pack_codes(codes: bytes, start: int, end: int) -> int:
    """Return a span of at most MAX_PACKED bytes as one number, whose lowest byte is the first."""
    _check_span(start, end, min(len(codes), start + MAX_PACKED))
    return int.from_bytes(codes[start:end], "little")


def pack_word(codes: bytes, start: int) -> int:
    """Pack the word at `start` with the space or control character that ends it.

    The result is as from `pack_codes`, with the count of bytes above them. It is 0 if they do not
    fit. At least 8 bytes must be left.
    """
    _check_span(start, start + 8, len(codes))
    for count in range(1, MAX_PACKED + 1):
        if codes[start + count - 1] <= ord(" "):
            return pack_codes(codes, start, start + count) | count << 8 * MAX_PACKED
    return 0


def prefetch(items: list[Any], index: int) -> None:
    """Have the processor start to load an item that will soon be read. Any index is allowed."""


@cache
def _binary_digits(low: int, high: int) -> bytes:
    return b"0" * low + b"1" * (high + 1 - low) + b"0" * (255 - high)


def _check_span(start: int, end: int, size: int) -> None:
    if not 0 <= start <= end <= size:
        raise IndexError("offset out of range")

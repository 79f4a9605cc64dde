"""Normalizes and counts the line ends of a large text, by jumping from one to the next.

The methods of `str` look at every character, which for a file with long comments takes as long as
all the chess in it.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from typing import Final

from chesslang.raw import find_code, put_span, text_of

_FEED: Final = ord("\n")
_RETURN: Final = ord("\r")


def normalize_line_ends(text: str, data: bytes) -> tuple[str, int, bool]:
    """Turn every line end into a line feed. `data` is the text in UTF-8, with any surrogates.

    Return the text, the number of its line ends, and whether any was a carriage return alone.
    """
    size: int = len(data)
    if find_code(data, _RETURN, 0, size) == size:
        return text, _count_feeds(data), False
    buffer: bytearray = bytearray(size)
    count: int = 0
    at: int = 0
    start: int = 0  # What lies before this has been copied.
    feed: int = find_code(data, _FEED, 0, size)
    while feed < size:
        if feed > 0 and data[feed - 1] == _RETURN:
            at, start = put_span(buffer, at, data, start, feed - 1), feed
        count, feed = count + 1, find_code(data, _FEED, feed + 1, size)
    text = text_of(buffer, put_span(buffer, at, data, start, size))
    if "\r" in text:
        return text.replace("\r", "\n"), count + text.count("\r"), True
    return text, count, False


def _count_feeds(data: bytes) -> int:
    count: int = 0
    at: int = find_code(data, _FEED, 0, len(data))
    while at < len(data):
        count, at = count + 1, find_code(data, _FEED, at + 1, len(data))
    return count

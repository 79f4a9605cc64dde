"""Normalizes and counts the line ends of a large text, by jumping from one to the next.

The methods of `str` look at every character, which for a file with long comments takes as long as
all the chess in it.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from typing import Final

from chesslang.raw import find_code, put_byte, put_span, text_of

_FEED: Final = ord("\n")
_RETURN: Final = ord("\r")


def normalize_line_ends(text: str) -> tuple[str, int, bool]:
    """Turn every line end into a line feed.

    Return the text, the number of its line ends, and whether any was a carriage return alone.
    """
    data: bytes = text.encode("utf-8", "surrogatepass")
    size: int = len(data)
    stop: int = find_code(data, _RETURN, 0, size)
    if stop == size:
        return text, _count_feeds(data), False
    buffer: bytearray = bytearray(size)
    start: int = 0
    at: int = 0
    lone_returns: int = 0
    while stop < size:
        at, start = put_span(buffer, at, data, start, stop), stop + 1
        if start == size or data[start] != _FEED:
            at, lone_returns = put_byte(buffer, at, _FEED), lone_returns + 1
        stop = find_code(data, _RETURN, start, size)
    at = put_span(buffer, at, data, start, size)
    return text_of(buffer, at), _count_feeds(data) + lone_returns, lone_returns > 0


def _count_feeds(data: bytes) -> int:
    count: int = 0
    at: int = find_code(data, _FEED, 0, len(data))
    while at < len(data):
        count, at = count + 1, find_code(data, _FEED, at + 1, len(data))
    return count

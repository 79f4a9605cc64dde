"""Writes a unified diff while the repaired segments of a file arrive.

`patch` and `git apply` compare bytes, and know no encoding. So the lines are split and written as
the file's own bytes, while the headers are in ASCII.
"""

import codecs
import os
import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

_CONTEXT_LINES = 3
_LINE = re.compile(rb"[^\n]*\n|[^\n]+")
_NEEDS_ESCAPE = re.compile(rb'[^ -~]|["\\]')


def unified_diff(path: str, segments: Iterable[tuple[str, str]], encoding: str) -> Iterator[bytes]:
    """Yield the hunks for a file, given each of its segments before and after the repair."""
    name = _header_name(path)
    header = b"--- %s\n+++ %s\n" % (name, name)
    hunk: list[bytes] = []
    old_start = new_start = 1  # The line numbers at which the hunk starts.
    unchanged = 0  # The number of unchanged lines at its end.
    for line in _signed_lines(segments, encoding):
        hunk.append(line)
        unchanged = unchanged + 1 if line.startswith(b" ") else 0
        if unchanged == len(hunk) > _CONTEXT_LINES:
            del hunk[0]
            old_start, new_start, unchanged = old_start + 1, new_start + 1, unchanged - 1
        elif unchanged > 2 * _CONTEXT_LINES:
            yield header + _format_hunk(hunk[: _CONTEXT_LINES - unchanged], old_start, new_start)
            old_count, new_count = _count_lines(hunk[:-_CONTEXT_LINES])
            old_start, new_start = old_start + old_count, new_start + new_count
            header, hunk, unchanged = b"", hunk[-_CONTEXT_LINES:], _CONTEXT_LINES
    if unchanged < len(hunk):
        surplus = max(unchanged - _CONTEXT_LINES, 0)
        yield header + _format_hunk(hunk[: len(hunk) - surplus], old_start, new_start)


def _header_name(path: str) -> bytes:
    """Name a file as both tools want: from the current folder, and quoted as in C if need be."""
    full_path, folder = os.path.abspath(path), os.path.join(os.getcwd(), "")
    name = os.fsencode(full_path.removeprefix(folder) if full_path.startswith(folder) else path)
    name = name.replace(os.sep.encode(), b"/")
    escaped = _NEEDS_ESCAPE.sub(lambda found: b"\\%03o" % found[0][0], name)
    return b'"%s"' % escaped if escaped != name or b" " in name else name


def _count_lines(lines: list[bytes]) -> tuple[int, int]:
    """Count the lines of the old file and of the new."""
    signs = [line[:1] for line in lines]
    return len(signs) - signs.count(b"+"), len(signs) - signs.count(b"-")


def _format_hunk(lines: list[bytes], old_start: int, new_start: int) -> bytes:
    old_count, new_count = _count_lines(lines)
    body = b"".join(
        line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
        for line in lines
    )
    return b"@@ -%d,%d +%d,%d @@\n%s" % (old_start, old_count, new_start, new_count, body)


def _signed_lines(segments: Iterable[tuple[str, str]], encoding: str) -> Iterator[bytes]:
    """Yield each line with a space, `-` or `+` before it. A segment may end inside a line."""
    encode_old, encode_new = (
        codecs.getincrementalencoder(encoding)("surrogateescape").encode for _ in range(2)
    )
    old, new = bytearray(), bytearray()
    for source, text in segments:
        old_part, new_part = encode_old(source), encode_new(text)
        old += old_part
        new += new_part
        if b"\n" in old_part and b"\n" in new_part:
            old_end, new_end = old.rindex(b"\n") + 1, new.rindex(b"\n") + 1
            yield from _compare(bytes(old[:old_end]), bytes(new[:new_end]))
            del old[:old_end], new[:new_end]
    yield from _compare(bytes(old), bytes(new))


def _compare(old: bytes, new: bytes) -> Iterator[bytes]:
    old_lines, new_lines = _LINE.findall(old), _LINE.findall(new)
    if old == new:
        yield from (b" " + line for line in old_lines)
        return
    matcher = SequenceMatcher(None, old_lines, new_lines)
    for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if kind == "equal":
            yield from (b" " + line for line in old_lines[old_start:old_end])
        else:
            yield from (b"-" + line for line in old_lines[old_start:old_end])
            yield from (b"+" + line for line in new_lines[new_start:new_end])

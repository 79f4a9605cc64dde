"""A unified diff, made as the pieces of a text come."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from chesslang.fixing.fix_visitor import Piece

_CONTEXT = 3
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def unified_diff(name: str, pieces: Iterable[Piece]) -> Iterator[str]:
    heading = f"--- {name}\n+++ {name}\n"
    hunk: list[str] = []
    old = new = 1  # The numbers of the hunk's first line.
    same = 0  # How many lines at its end are unchanged.
    for line in _signed_lines(pieces):
        hunk.append(line)
        same = same + 1 if line[0] == " " else 0
        if same == len(hunk) > _CONTEXT:
            hunk, old, new, same = hunk[1:], old + 1, new + 1, same - 1
        elif same > 2 * _CONTEXT:
            yield heading + _hunk(hunk[: _CONTEXT - same], old, new)
            old, new = old + _count(hunk[:-_CONTEXT], "+"), new + _count(hunk[:-_CONTEXT], "-")
            heading, hunk, same = "", hunk[-_CONTEXT:], _CONTEXT
    if same < len(hunk):
        yield heading + _hunk(hunk[: len(hunk) - max(same - _CONTEXT, 0)], old, new)


def _count(lines: list[str], but: str) -> int:
    return sum(line[0] != but for line in lines)


def _hunk(lines: list[str], old: int, new: int) -> str:
    text = "".join(
        line if line.endswith("\n") else line + "\n\\ No newline at end of file\n" for line in lines
    )
    return f"@@ -{old},{_count(lines, '+')} +{new},{_count(lines, '-')} @@\n{text}"


def _signed_lines(pieces: Iterable[Piece]) -> Iterator[str]:
    source = text = ""
    for piece in pieces:
        source, text = source + piece.source, text + piece.text
        if source.endswith("\n") and text.endswith("\n"):
            yield from _compared(source, text)
            source = text = ""
    yield from _compared(source, text)


def _compared(source: str, text: str) -> Iterator[str]:
    old, new = _LINE.findall(source), _LINE.findall(text)
    if source == text:
        yield from (" " + line for line in old)
        return
    for kind, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes():
        yield from ((" " if kind == "equal" else "-") + line for line in old[a:b])
        yield from ("+" + line for line in new[c:d] if kind != "equal")

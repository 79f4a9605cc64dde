"""Finds the spaces that are missing in moves that have run together, as in `1.d4d52.c4`.

This is a depth-first search over the places where a word could end. Where the position is known,
each move must be legal and each move number due.
"""

from collections.abc import Iterator
from itertools import pairwise

from chesslang import ir
from chesslang.interpreter.resolve import resolve
from chesslang.interpreter.tree import Line
from chesslang.registry.dialect import Dialect

_MAX_WORD_LENGTH = 12


def split_words(dialect: Dialect, text: str, line: Line | None) -> list[str]:
    """Return the longest series of moves and move numbers that a text starts with.

    A result may end the series. `line` ends where the text starts, if the position is known.
    """
    best: list[int] = [0]
    pending, visited = [(best, line)], set()
    while pending and best[-1] < len(text):
        ends, line_so_far = pending.pop()
        if ends[-1] in visited:
            continue
        visited.add(ends[-1])
        best = ends if ends[-1] > best[-1] else best
        steps = _next_words(dialect, text, ends[-1], line_so_far)
        pending += [([*ends, end], after) for end, after in steps]
    return [text[start:end] for start, end in pairwise(best)]


def _next_words(
    dialect: Dialect, text: str, start: int, line: Line | None
) -> Iterator[tuple[int, Line | None]]:
    """Yield the end of each word that could stand at `start`, with the line after it."""
    for end in range(start + 1, min(start + _MAX_WORD_LENGTH, len(text)) + 1):
        word = text[start:end]
        token = dialect.reader.token_rules.lower(word) if word == word.strip() else None
        if isinstance(token, ir.MovePattern) and not token.null:
            if line is None:
                if dialect.reader.lexer.recovery.is_written(word):
                    yield end, None
            elif len(moves := resolve(line, token)) == 1:
                after = line.branch_at(len(line.moves))
                after.play(moves[0])
                yield end, after
        elif isinstance(token, ir.MoveNumber) and token.dotted:
            if line is None or token.value == line.position.fullmove_number:
                yield end, line
        elif isinstance(token, ir.Result) and end == len(text):
            yield end, line

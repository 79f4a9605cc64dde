"""Turns the value of a record's moves field into text for a grammar.

The value is usually text already. It may also be a list of moves, or the list of objects that
`chesslang run --show json` prints. What such a list says besides its moves, and what a site keeps
in other fields, such as clocks, becomes annotations: instructions that have no text of their own.
"""

import re
from collections.abc import Iterator
from typing import Any

from chesslang import ir
from chesslang.limits import MAX_VARIATION_DEPTH

Annotations = dict[int, list[ir.Instruction]]
"""The instructions that follow so many moves, counting those of variations."""

# A list as pandas, NumPy or DuckDB writes it in a cell. A tag pair has a space before its quote.
_LIST_IN_TEXT = re.compile(r"""\s*\[\s*(?:\]|['"].*\]|[^"\[\]]*\])\s*""", re.DOTALL)
_BLANK_LIST_MARKS = str.maketrans("[]'\",", "     ")
_VARIATION_START = ir.Instruction(ir.VARIATION_START)
_VARIATION_END = ir.Instruction(ir.VARIATION_END)


class UnreadableMovesError(Exception):
    """A moves field holds neither text nor a list of moves."""


def text_of_moves(value: Any, owner: dict[str, Any]) -> tuple[str, Annotations]:
    """Return a field's moves as text, and its annotations. `owner` is the record's fields."""
    if isinstance(value, str):
        if _LIST_IN_TEXT.fullmatch(value):
            value = value.translate(_BLANK_LIST_MARKS)  # Every move stays at its offset.
        elif "]\\n" in value and "\n" not in value:
            value = value.replace("\\n", " \n")  # Databases export a game's line ends like this.
        return value.replace("\r\n", "\n").replace("\r", "\n") if "\r" in value else value, {}
    if value is None:
        return "", {}
    if not isinstance(value, list):
        raise UnreadableMovesError
    if value and all(type(move) is str for move in value):
        return " ".join(value), {}
    words: list[str] = []
    annotations: Annotations = {}
    for part in [*_annotations_of(owner), *_walk(value, "", 0)]:
        if isinstance(part, ir.Instruction):
            annotations.setdefault(len(words), []).append(part)
        else:
            words.append(part[0])
    return " ".join(words), annotations


def path_at(moves: list[Any], offset: int) -> tuple[str, int]:
    """Return the path of the move at an offset of a list's text, and the offset in that move."""
    for part in _walk(moves, "", 0):
        if not isinstance(part, ir.Instruction):
            word, path = part
            if offset <= len(word):
                return path, offset
            offset -= len(word) + 1
    return "", 0


def _walk(moves: Any, path: str, depth: int) -> Iterator[tuple[str, str] | ir.Instruction]:
    """Yield each move's text with its path, and the annotations between the moves."""
    if not isinstance(moves, list) or depth > MAX_VARIATION_DEPTH:
        raise UnreadableMovesError
    for index, move in enumerate(moves):
        if isinstance(move, str):
            yield move, f"{path}.{index}"
            continue
        if isinstance(move, list):  # The two moves of one move number.
            yield from _walk(move, f"{path}.{index}", depth + 1)
            continue
        keys = ("san", "uci") if isinstance(move, dict) else ()
        key = next((key for key in keys if isinstance(move.get(key), str)), None)
        if key is None:
            raise UnreadableMovesError
        yield move[key], f"{path}.{index}.{key}"
        yield from _annotations_of(move)
        for number, variation in enumerate(_list_in(move, "variations")):
            line = variation if isinstance(variation, dict) else {"moves": variation}
            yield _VARIATION_START
            yield from _annotations_of(line)
            inner = f"{path}.{index}.variations.{number}.moves"
            yield from _walk(line.get("moves"), inner, depth + 1)
            yield _VARIATION_END


def _annotations_of(owner: dict[str, Any]) -> Iterator[ir.Instruction]:
    for number in _list_in(owner, "glyphs"):
        if type(number) is int and 0 <= number < 10**9:
            yield ir.Nag(number)
    for text in _list_in(owner, "comments"):
        if isinstance(text, str):
            yield ir.Comment(text)


def _list_in(owner: dict[str, Any], key: str) -> list[Any]:
    value = owner.get(key)
    return value if isinstance(value, list) else []

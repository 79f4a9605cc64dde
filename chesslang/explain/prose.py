"""Telling running text from a file of games that has mistakes in it."""

import re
from collections.abc import Iterable

from chesslang import ir
from chesslang.diagnostics import Diagnostic
from chesslang.parser.splitter import RawGame

_WORD = re.compile(r"(?<!\w)[^\W\d_]{3,20}+(?!\w)")
_FEWEST_WORDS = 15  # Different ones: a notation that is made of words has fewer.
_ITEMS_LOOKED_AT = 5_000
_LONGEST_LOOK = 1_000
_STATEMENTS = (ir.MOVE, ir.COMMAND, ir.SET_UP)


def prose_warning(file: str, scores: Iterable[RawGame]) -> Diagnostic | None:
    """A warning, if a stretch of scores has more unreadable words than moves."""
    words: list[str] = []
    statements = looked_at = 0
    place = None
    for score in scores:
        batch = score.buffer
        for index in range(
            score.first, min(score.last, score.first + _ITEMS_LOOKED_AT - looked_at)
        ):
            kind, looked_at = batch.instructions[index].kind, looked_at + 1
            statements += kind in _STATEMENTS
            if kind == ir.ERROR and (
                found := _WORD.findall(batch.token_text(index)[:_LONGEST_LOOK])
            ):
                words += found
                place = place or batch.line_and_column(batch.starts[index])
    if place is None or len(set(words)) < _FEWEST_WORDS or len(words) <= statements:
        return None
    message = "this is mostly prose, not a file of games"
    advice = "`chesslang extract` finds the games in running text"
    return Diagnostic(file, *place, *place, "warning", "mostly-prose", message, advice)

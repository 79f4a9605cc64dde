"""Tells running text from a file of games that has mistakes in it."""

import re
from collections.abc import Iterable
from itertools import islice
from operator import attrgetter

from chesslang import ir
from chesslang.codes import Code
from chesslang.diagnostics import Diagnostic
from chesslang.parser.splitter import RawGame

_WORD = re.compile(r"(?<!\w)[^\W\d_]{3,20}+(?!\w)")
_MIN_DIFFERENT_WORDS = 15  # A notation that is made of words has fewer.
_MAX_TOKENS = 5_000
_MAX_TOKEN_LENGTH = 1_000
_STATEMENT_KINDS = (ir.MOVE, ir.COMMAND, ir.SET_UP)


def prose_warning(file: str, games: Iterable[RawGame]) -> Diagnostic | None:
    """Return a warning if the first tokens of some raw games hold more unread words than moves."""
    games = list(games)
    buffers = {game.buffer for game in games}
    if not any(ir.ERROR in map(attrgetter("kind"), buffer.instructions) for buffer in buffers):
        return None  # The usual case, which this finds far sooner than the loop below.
    tokens = ((game.buffer, index) for game in games for index in range(game.first, game.last))
    words: list[str] = []
    statements, start = 0, None
    for buffer, index in islice(tokens, _MAX_TOKENS):
        kind = buffer.instructions[index].kind
        statements += kind in _STATEMENT_KINDS
        if kind == ir.ERROR:
            words += _WORD.findall(buffer.token_text(index)[:_MAX_TOKEN_LENGTH])
            if words and start is None:
                start = buffer.line_and_column(buffer.starts[index])
    if start is None or len(set(words)) < _MIN_DIFFERENT_WORDS or len(words) <= statements:
        return None
    message = "this is mostly prose, not a file of games"
    advice = "`chesslang extract` finds the games in running text"
    return Diagnostic(file, *start, *start, "warning", Code.MOSTLY_PROSE, message, advice)

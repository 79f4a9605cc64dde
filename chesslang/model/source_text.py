"""Keeps the text and the token offsets of one game, for the `text` and place of its moves.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable

from chesslang.parser.splitter import RawGame
from chesslang.parser.tokens import TokenBuffer


class SourceText:
    """One game's part of a token buffer, so that keeping a game does not keep its neighbours."""

    def __init__(self, game: RawGame) -> None:
        self._copy(game)  # Unlike `__init__`, that method is compiled with its argument's type.

    def _copy(self, game: RawGame) -> None:
        buffer: TokenBuffer = game.buffer
        self._offset: int = game.begin
        self._starts: array[int] = buffer.starts[game.first : game.last]
        self._ends: array[int] = buffer.ends[game.first : game.last]
        self._text: str = buffer.text[game.begin : game.end]
        self._source_map: Callable[[int], tuple[int, int]] | None = buffer.source_map
        self._corner: tuple[int, int] = (1, 1)  # The line and column of the text's start.
        if buffer.source_map is None:
            self._corner = buffer.line_and_column(game.begin)
        self._lines: TokenBuffer | None = None  # Made when a line number is first asked for.

    def token_text(self, index: int) -> str:
        return self._text[self._starts[index] - self._offset : self._ends[index] - self._offset]

    def line_and_column(self, index: int) -> tuple[int, int]:
        if self._source_map is not None:
            return self._source_map(self._starts[index])
        if self._lines is None:
            self._lines = TokenBuffer(self._text, 0, self._corner[0], self._corner[1])
        return self._lines.line_and_column(self._starts[index] - self._offset)

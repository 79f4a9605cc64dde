"""Holds the named opening positions, and finds the last one that a game passes through.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from typing import Any, Final, NamedTuple

from chesslang.interpreter.tree import GameTree, Line
from chesslang.raw import byte_mask
from chesslang.rules.attacks import EMPTY
from chesslang.rules.board import Board
from chesslang.rules.movegen import legal_en_passant

ECO_TAG: Final = "ECO"
OPENING_TAG: Final = "Opening"
# The tags that hold the parts of a name, from the most general to the most particular.
NAME_TAGS: Final = (OPENING_TAG, "Variation", "SubVariation")
REPLACED_TAGS: Final = frozenset([name.lower() for name in (ECO_TAG, *NAME_TAGS)])

_FILTER_SIZE: Final = 131_071  # A prime.


class Opening(NamedTuple):
    """An opening's ECO code and its whole name. A table may leave either of them empty."""

    eco: str
    name: str


class OpeningTable:
    """Openings by position. A position is its pieces, turn, castling and en passant rights."""

    def __init__(self, openings: dict[bytes, dict[int, Opening]] | None = None) -> None:
        self._openings: Final[dict[bytes, dict[int, Opening]]] = openings or {}  # By cells first.
        # A Bloom filter with one hash, which rules out most positions without a look-up.
        self._filter: Final[bytearray] = bytearray(_FILTER_SIZE)
        for cells in self._openings:
            self._filter[_hash_of(Board(cells))] = 1

    def __reduce__(self) -> tuple[Any, ...]:
        return OpeningTable, (self._openings,)

    def add(self, position: Board, opening: Opening) -> None:
        """Name a position. A later name replaces an earlier one."""
        self._openings.setdefault(bytes(position.cells), {})[_state_of(position)] = opening
        self._filter[_hash_of(position)] = 1

    def find(self, line: Line) -> Opening | None:
        """Return the name of the last position of a line that has one."""
        position: Board = line.start.copy()
        candidates: list[Board] = [line.start]
        move: int
        for move in line.moves:
            position.make(move)
            if self._filter[_hash_of(position)]:
                candidates.append(position.copy())
        for position in reversed(candidates):
            by_state: dict[int, Opening] = self._openings.get(bytes(position.cells), {})
            if _state_of(position) in by_state:
                return by_state[_state_of(position)]
        return None

    def set_tags(self, game: GameTree) -> None:
        """Replace the tags that name a game's opening. A game that has no name keeps its own."""
        if game.main_line.start.is_variant or game.has_unknown_variant or game.is_script:
            return
        opening = self.find(game.main_line)
        if opening is None:
            return
        tags: dict[str, str] = {}
        for name, value in game.tags.items():
            lowered: str = name.lower()
            if lowered not in REPLACED_TAGS or (lowered == "eco" and not opening.eco):
                tags[name] = value
        if opening.eco:
            tags[ECO_TAG] = opening.eco
        if opening.name:
            tags[OPENING_TAG] = opening.name
        game.tags = tags


def _hash_of(position: Board) -> int:
    """Hash the empty squares."""
    return byte_mask(position.cells, 0, EMPTY, EMPTY) % _FILTER_SIZE


def _state_of(position: Board) -> int:
    return (legal_en_passant(position) + 1) << 5 | position.castling_rights << 1 | position.turn

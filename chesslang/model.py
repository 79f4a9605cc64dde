"""The values that the library hands out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from chesslang.machine import chessboard

Status = Literal[
    "ongoing",
    "checkmate",
    "stalemate",
    "insufficient-material",
    "seventy-five-moves",
    "fivefold-repetition",
    "fifty-moves",
    "threefold-repetition",
]


class Chessboard(chessboard.Chessboard):
    """An 8 by 8 board of characters, with no chess rules, that shows itself in Jupyter.

    `x` is the row from the top and `y` the column, both 0 to 7.
    """

    def _repr_svg_(self) -> str:
        return Position(None, self.display().replace("\n", ""))._repr_svg_()


@dataclass(frozen=True)
class Position:
    """A board and, unless a script put other symbols on it, its FEN."""

    fen: str | None
    _cells: str = field(repr=False)
    _last_move: tuple[int, int] | None = field(default=None, repr=False, compare=False)
    _check: int | None = field(default=None, repr=False, compare=False)

    @property
    def board(self) -> str:
        """Eight lines from rank 8 to rank 1, with "." for an empty square."""
        return "\n".join(self._cells[start : start + 8] for start in range(0, 64, 8))

    def _repr_svg_(self) -> str:
        from chesslang.writing.pictures import Scene, svg

        return svg(Scene(self._cells, self._last_move, self._check))


@dataclass(frozen=True)
class Variation:
    """Moves that could be played instead of the move that holds them."""

    moves: tuple["Move", ...]
    comments: tuple[str, ...] = ()
    """Those before its first move."""
    glyphs: tuple[int, ...] = ()


@dataclass(frozen=True)
class Move:
    """A played move, with the annotations that follow it."""

    san: str | None
    """None for a move that only running without the rules allows."""
    uci: str
    position: Position = field(repr=False)
    """The position after it."""
    comments: tuple[str, ...] = ()
    glyphs: tuple[int, ...] = ()
    variations: tuple[Variation, ...] = ()


@dataclass(frozen=True)
class Game:
    """A game, a position or a script that ran without an error."""

    file: str
    number: int
    """Its place among the games of its file, from 1."""
    line: int
    dialect: str
    tags: Mapping[str, str]
    operations: Mapping[str, str]
    comments: tuple[str, ...]
    """Those before its first move."""
    glyphs: tuple[int, ...]
    moves: tuple[Move, ...] = field(repr=False)
    result: str | None
    start: Position = field(repr=False)
    position: Position
    """The final position."""
    status: Status | None
    """None where no chess rules apply."""
    answers: tuple[str, ...] = ()
    """What a script printed."""

    def _repr_svg_(self) -> str:
        return self.position._repr_svg_()


@dataclass(frozen=True)
class DialectInfo:
    name: str
    description: str
    sample: str
    path: str

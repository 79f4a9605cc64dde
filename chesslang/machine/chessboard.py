"""The plain 64-cell array."""

from chesslang.machine.geometry import EMPTY, cell_text


class Chessboard:
    """An 8 by 8 board of characters, with no chess rules.

    `x` is the row from the top and `y` the column, both 0 to 7.
    """

    def __init__(self) -> None:
        # Code points, which the rules compare faster than strings.
        self._cells: list[int] = [EMPTY] * 64

    def place(self, x: int, y: int, symbol: str) -> None:
        """Put any one non-space character in a cell."""
        if len(symbol) != 1 or symbol.isspace():
            raise ValueError(f"a symbol is one non-space character, not {symbol!r}")
        self._cells[_index(x, y)] = ord(symbol)

    def remove(self, x: int, y: int) -> None:
        """Empty a cell."""
        self._cells[_index(x, y)] = EMPTY

    def move(self, x1: int, y1: int, x2: int, y2: int) -> None:
        """Copy the first cell to the second, then empty the first."""
        origin, target = _index(x1, y1), _index(x2, y2)
        self._cells[target] = self._cells[origin]
        self._cells[origin] = EMPTY

    def piece(self, x: int, y: int) -> str:
        """The character in a cell, or "empty"."""
        cell = self._cells[_index(x, y)]
        return "empty" if cell == EMPTY else chr(cell)

    def display(self) -> str:
        """Eight lines of eight characters, with "." for an empty cell."""
        text = cell_text(self._cells)
        return "\n".join([text[start : start + 8] for start in range(0, 64, 8)])


def _index(x: int, y: int) -> int:
    if not (0 <= x < 8 and 0 <= y < 8):
        raise ValueError(f"({x}, {y}) is off the board: rows and columns run from 0 to 7")
    return x * 8 + y

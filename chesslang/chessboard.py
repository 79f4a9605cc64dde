"""The plain 64-cell array that board commands work on. It is public, and knows no chess."""

_EMPTY = "."


class Chessboard:
    """An 8 by 8 board of characters, with no chess rules, that shows itself in Jupyter.

    `x` is the row from the top and `y` the column, both 0 to 7.
    """

    def __init__(self) -> None:
        self._cells = [_EMPTY] * 64

    def place(self, x: int, y: int, symbol: str) -> None:
        """Put any one non-space character in a cell."""
        if len(symbol) != 1 or symbol.isspace():
            raise ValueError(f"a symbol is one non-space character, not {symbol!r}")
        self._cells[_index(x, y)] = symbol

    def remove(self, x: int, y: int) -> None:
        """Empty a cell."""
        self._cells[_index(x, y)] = _EMPTY

    def move(self, x1: int, y1: int, x2: int, y2: int) -> None:
        """Copy the first cell to the second, then empty the first."""
        origin, target = _index(x1, y1), _index(x2, y2)
        self._cells[target] = self._cells[origin]
        self._cells[origin] = _EMPTY

    def piece(self, x: int, y: int) -> str:
        """The character in a cell, or "empty"."""
        cell = self._cells[_index(x, y)]
        return "empty" if cell == _EMPTY else cell

    def display(self) -> str:
        """Eight lines of eight characters, with "." for an empty cell."""
        text = "".join(self._cells)
        return "\n".join([text[start : start + 8] for start in range(0, 64, 8)])

    def _repr_svg_(self) -> str:
        from chesslang.pictures.svg import Scene, render_svg

        return render_svg(Scene("".join(self._cells)))


def _index(x: int, y: int) -> int:
    if not (0 <= x < 8 and 0 <= y < 8):
        raise ValueError(f"({x}, {y}) is off the board: rows and columns run from 0 to 7")
    return x * 8 + y

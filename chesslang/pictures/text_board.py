"""Boards with coordinates, for a terminal."""

import unicodedata
from collections.abc import Sequence
from typing import Final

from chesslang.diagnostics import printable

_FIGURINES: Final = dict(zip("KQRBNPkqrbnp.", "♔♕♖♗♘♙♚♛♜♝♞♟·", strict=True))
# Terminals may otherwise draw the solid pawn as an emoji, which ignores the colour.
_AS_TEXT: Final = "\ufe0e"

# Numbers from the fixed part of the 256-colour table, which no theme changes. The squares are
# middle tones, so that both white and black pieces stand out. Pairs are light, then dark.
_PLAIN: Final = (110, 67)
_MOVED: Final = (143, 101)
_CHECK: Final = 167
_WHITE_INK: Final = 231
_BLACK_INK: Final = 16


def unicode_board(
    cells: str,
    *,
    colour: bool,
    last_move: tuple[int, int] | None = None,
    check: int | None = None,
    flip: bool = False,
) -> str:
    """Figurines. Without colour, the last move is in [ ] and a checked king in ( )."""
    drawn = []
    for square, cell in enumerate(cells):
        moved = square in (last_move or ())
        if colour:
            paper = (_MOVED if moved else _PLAIN)[sum(divmod(square, 8)) % 2]
            drawn.append(_painted(cell, _CHECK if square == check else paper))
        else:
            brackets = "()" if square == check else "[]" if moved else "  "
            drawn.append(_framed(_FIGURINES.get(cell, cell), brackets))
    return "\n".join(_with_coordinates(drawn, flip))


def marked_board(cells: str, marked: Sequence[int]) -> list[str]:
    """The lines of a board of plain letters, with the marked squares in [ ]."""
    drawn = [_framed(cell, "[]" if square in marked else "  ") for square, cell in enumerate(cells)]
    return _with_coordinates(drawn, flip=False)


def _painted(cell: str, paper: int) -> str:
    ink = _WHITE_INK if cell in "KQRBNP" else _BLACK_INK
    if cell in "KQRBNPkqrbnp":
        # Solid shapes for both sides: the ink tells them apart.
        text = f" {_FIGURINES[cell.lower()]}{_AS_TEXT if cell in 'Pp' else ''} "
    else:
        text = _framed(" " if cell == "." else cell, "  ")
    return f"\x1b[38;5;{ink};48;5;{paper}m{text}\x1b[0m"


def _framed(symbol: str, brackets: str) -> str:
    """Three columns, whatever character a board command has placed."""
    if printable(symbol) != symbol or unicodedata.category(symbol) in ("Mn", "Me", "Cf"):
        symbol = "\ufffd"
    wide = unicodedata.east_asian_width(symbol) in ("W", "F")
    return brackets[0] + symbol + ("" if wide else brackets[1])


def _with_coordinates(drawn: list[str], flip: bool) -> list[str]:
    step = -1 if flip else 1
    drawn = drawn[::step]
    rows = [
        f"{rank} {''.join(drawn[row * 8 : row * 8 + 8])}".rstrip(" ")
        for row, rank in enumerate("87654321"[::step])
    ]
    return [*rows, "   " + "  ".join("abcdefgh"[::step])]

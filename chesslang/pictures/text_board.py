"""Draws boards with coordinates as text, for a terminal."""

import unicodedata
from collections.abc import Sequence
from typing import Final

from chesslang.diagnostics import printable

FILES: Final = "abcdefgh"
RANKS: Final = "87654321"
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
    pockets: str | None = None,
    files: Sequence[str] = FILES,
    ranks: Sequence[str] = RANKS,
) -> str:
    """Draw 64 cells with figurines, and under them the pieces in hand, if there are pockets.

    Without colour, the last move's squares are in [ ] and a checked king is in ( ).
    `files` are the labels from the left, and `ranks` those from the top.
    """
    drawn = []
    for square, cell in enumerate(cells):
        moved = square in (last_move or ())
        if colour:
            background = (_MOVED if moved else _PLAIN)[sum(divmod(square, 8)) % 2]
            drawn.append(_coloured_cell(cell, _CHECK if square == check else background))
        else:
            brackets = "()" if square == check else "[]" if moved else "  "
            drawn.append(_bracketed_cell(_FIGURINES.get(cell, cell), brackets))
    lines = _with_coordinates(drawn, flip, files, ranks)
    return "\n".join(lines if pockets is None else lines + _pocket_lines(pockets))


def marked_board(cells: str, marked: Sequence[int]) -> list[str]:
    """Return the lines of a board of plain letters, with the marked squares in [ ]."""
    drawn = [
        _bracketed_cell(cell, "[]" if square in marked else "  ")
        for square, cell in enumerate(cells)
    ]
    return _with_coordinates(drawn, False, FILES, RANKS)


def _pocket_lines(pockets: str) -> list[str]:
    lines = []
    for side, letters in (("White", "QRBNP"), ("Black", "qrbnp")):
        pieces = [_FIGURINES[letter] for letter in letters for _ in range(pockets.count(letter))]
        lines.append(f"{side}'s pocket: {' '.join(pieces) or 'empty'}")
    return lines


def _coloured_cell(cell: str, background: int) -> str:
    ink = _WHITE_INK if cell in "KQRBNP" else _BLACK_INK
    if cell in "KQRBNPkqrbnp":
        # Solid shapes for both sides: the ink tells them apart.
        text = f" {_FIGURINES[cell.lower()]}{_AS_TEXT if cell in 'Pp' else ''} "
    else:
        text = _bracketed_cell(" " if cell == "." else cell, "  ")
    return f"\x1b[38;5;{ink};48;5;{background}m{text}\x1b[0m"


def _bracketed_cell(symbol: str, brackets: str) -> str:
    """Put a symbol in brackets, three columns wide even if it is a wide or invisible character."""
    if printable(symbol) != symbol or unicodedata.category(symbol) in ("Mn", "Me", "Cf"):
        symbol = "\ufffd"
    wide = unicodedata.east_asian_width(symbol) in ("W", "F")
    return brackets[0] + symbol + ("" if wide else brackets[1])


def _with_coordinates(
    drawn: list[str], flip: bool, files: Sequence[str], ranks: Sequence[str]
) -> list[str]:
    step = -1 if flip else 1
    drawn = drawn[::step]
    rows = [
        f"{rank} {''.join(drawn[row * 8 : row * 8 + 8])}".rstrip(" ")
        for row, rank in enumerate(ranks[::step])
    ]
    return [*rows, "   " + "  ".join(files[::step])]

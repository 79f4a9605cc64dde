"""Draws a board as SVG.

No element has an id, so any number of these pictures can share a web page.
"""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from typing import Final

from chesslang.diagnostics import printable
from chesslang.pictures.piece_shapes import PIECE_LETTERS, piece_shape

_SQUARE: Final = 100
_MARGIN: Final = 40
_BOARD: Final = 8 * _SQUARE
_WIDTH: Final = _BOARD + 2 * _MARGIN
_CAPTION_HEIGHT: Final = 60
_POCKET_HEIGHT: Final = 120
_PIXELS_PER_UNIT: Final = 0.6
_LARGEST_CAPTION_SIZE: Final = 30
_SMALLEST_CAPTION_SIZE: Final = 20
_LONGEST_CAPTION: Final = 200

# Each pair is for a light square and a dark one.
_PLAIN: Final = ("#e9e6dc", "#7f9bb0")
_MOVED: Final = ("#f3e08c", "#c9bd62")
_CHECK: Final = "#e5322d"
_FRAME: Final = "#272b33"
_COORDINATE: Final = "#b4bcc8"
_CAPTION: Final = "#f1efe8"
_SYMBOL: Final = "#1b1d23"

# Aileron comes with Pillow, and so is there when a machine has no fonts of its own.
_FONTS: Final = "Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', Aileron, sans-serif"

# The letters a to h and the digits 8 to 1, as pen strokes in a box 10 wide and 16 high. They are
# drawn rather than typed so that a picture needs no font.
_FILE_STROKES: Final = (
    "M10 5V15M10 10A5 5 0 1 0 0 10A5 5 0 1 0 10 10",
    "M0 0V15M0 10A5 5 0 1 0 10 10A5 5 0 1 0 0 10",
    "M9 6.4A5 5 0 1 0 9 13.6",
    "M10 0V15M10 10A5 5 0 1 0 0 10A5 5 0 1 0 10 10",
    "M0 10H10A5 5 0 1 0 8.5 13.6",
    "M9 .3Q4-1 4 4V15M1 5.5H8",
    "M10 5V14C10 20 3 20 1 18M10 9.5A5 4.7 0 1 0 0 9.5A5 4.7 0 1 0 10 9.5",
    "M.5 0V15M.5 9.5C.5 3.5 9.5 3.5 9.5 9V15",
)
_RANK_STROKES: Final = (
    "M5 7A3.8 3.5 0 1 1 5 0A3.8 3.5 0 1 1 5 7A4.8 4.5 0 1 0 5 16A4.8 4.5 0 1 0 5 7",
    "M0 0H10L3.5 16",
    "M7 0L.8 8.5A4.9 4.9 0 1 0 9.2 13.5A4.9 4.9 0 1 0 .8 8.5",
    "M9 0H2L1 7C12 3 13 17 4 16Q1.5 15.7 .3 14",
    "M8 16V0L0 11.5H10.5",
    "M1 2C4-3 14 3 4.5 7.3C14 8 9 20 .3 14",
    "M.5 3.5C2-2 12-.5 8.7 6L.5 16H10",
    "M2 3L6 0V16",
)


@dataclass(frozen=True)
class Scene:
    """What one picture shows. Squares run from a8 (0) to h1 (63)."""

    cells: str
    """64 characters: "." is empty, KQRBNP and kqrbnp are pieces, and any other stands as text."""
    last_move: tuple[int, int] | None = None
    check: int | None = None
    """The square of the checked king."""
    caption: str = ""
    flip: bool = False
    pockets: str | None = None
    """The pieces in hand, such as "QPPn", or None in a variant that has no pockets."""


def render_svg(scene: Scene) -> str:
    """Return the text of an SVG file. From the top, it holds the board, pockets and caption."""
    caption_top = _WIDTH + (0 if scene.pockets is None else 2 * _POCKET_HEIGHT)
    height = caption_top + (_CAPTION_HEIGHT if scene.caption else 0)
    elements = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}"'
        f' width="{_WIDTH * _PIXELS_PER_UNIT:g}" height="{height * _PIXELS_PER_UNIT:g}"'
        f' role="img" font-family="{_FONTS}" text-anchor="middle">',
        f'<rect width="{_WIDTH}" height="{height}" fill="{_FRAME}"/>',
        _squares(scene),
        _coordinates(scene.flip),
        *(_occupant(scene, square) for square in range(64)),
        *([] if scene.pockets is None else _pockets(scene.pockets)),
        _caption(scene.caption, caption_top),
        "</svg>",
    ]
    return "\n".join(filter(None, elements)) + "\n"


def _corner(square: int, flip: bool) -> tuple[int, int]:
    """Return the x and y of a square's top left corner."""
    row, column = divmod(63 - square if flip else square, 8)
    return _MARGIN + column * _SQUARE, _MARGIN + row * _SQUARE


def _squares(scene: Scene) -> str:
    outlines: dict[str, str] = {}
    for square in range(64):
        colours = _MOVED if square in (scene.last_move or ()) else _PLAIN
        colour = colours[sum(divmod(square, 8)) % 2]
        x, y = _corner(square, scene.flip)
        outlines[colour] = outlines.get(colour, "") + f"M{x} {y}h{_SQUARE}v{_SQUARE}h-{_SQUARE}Z"
    paths = "".join(f'<path d="{path}" fill="{colour}"/>' for colour, path in outlines.items())
    return f'<g shape-rendering="crispEdges">{paths}</g>'


def _coordinates(flip: bool) -> str:
    paths = []
    for index in range(8):
        x, y = _corner(index * 9, flip)
        for strokes, middle_x, middle_y in (
            (_FILE_STROKES[index], x + _SQUARE // 2, _WIDTH - _MARGIN // 2),
            (_RANK_STROKES[index], _MARGIN // 2, y + _SQUARE // 2),
        ):
            corner = f"{middle_x - 5} {middle_y - 8}"
            paths.append(f'<path transform="translate({corner})" d="{strokes}"/>')
    return (
        f'<g fill="none" stroke="{_COORDINATE}" stroke-width="2" stroke-linecap="round"'
        f' stroke-linejoin="round">{"".join(paths)}</g>'
    )


def _occupant(scene: Scene, square: int) -> str:
    """Draw the piece or other symbol on a square, over a red ground if it is a checked king."""
    cell = scene.cells[square]
    drawing = ""
    if square == scene.check:
        drawing += f'<rect width="{_SQUARE}" height="{_SQUARE}" fill="{_CHECK}" opacity=".8"/>'
    if cell in PIECE_LETTERS:
        drawing += piece_shape(cell)
    elif cell != ".":
        symbol = _legal_in_xml(cell)
        size = 64 if len(symbol) == 1 else 22
        drawing += _text(symbol, _SQUARE // 2, _SQUARE // 2, size, _SYMBOL)
    x, y = _corner(square, scene.flip)
    return drawing and f'<g transform="translate({x} {y})">{drawing}</g>'


def _pockets(pockets: str) -> Iterator[str]:
    """Draw a tray for White and one for Black, with each kind of piece in hand and its count."""
    for row, letters in enumerate(("PNBRQ", "pnbrq")):
        top = _WIDTH + row * _POCKET_HEIGHT
        yield (
            f'<rect x="{_MARGIN}" y="{top}" width="{_BOARD}" height="{_SQUARE}" rx="8"'
            f' fill="{_PLAIN[1]}"/>'
        )
        for column, letter in enumerate(letter for letter in letters if letter in pockets):
            left = _MARGIN + column * _BOARD // len(letters)
            yield f'<g transform="translate({left} {top})">{piece_shape(letter)}</g>'
            if (count := pockets.count(letter)) > 1:
                yield _text(str(count), left + _SQUARE + 12, top + _SQUARE // 2, 44, _SYMBOL)


def _caption(caption: str, top: int) -> str:
    """Draw a line of text, made smaller and then cut short until it fits under the board."""
    text = _legal_in_xml(" ".join(caption.split())[:_LONGEST_CAPTION])
    if not text:
        return ""
    if _width_in_ems(text) * _SMALLEST_CAPTION_SIZE > _BOARD:
        while _width_in_ems(text + "…") * _SMALLEST_CAPTION_SIZE > _BOARD:
            text = text[:-1]
        text += "…"
    size = min(_LARGEST_CAPTION_SIZE, int(_BOARD / _width_in_ems(text)))
    return _text(text, _WIDTH // 2, top + _CAPTION_HEIGHT // 2 - 6, size, _CAPTION)


def _width_in_ems(text: str) -> float:
    """Estimate a text's width. The estimate is generous, since the viewer chooses the font."""
    width = 0.0
    for character in text:
        if character in "MWmw@%…—ЖМФШЩЮжфшщю" or unicodedata.east_asian_width(character) in "WF":
            width += 1.05
        elif character in " .,:;'!()-Ifijlrt":
            width += 0.4
        else:
            width += 0.78 if character.isupper() else 0.64
    return width


def _legal_in_xml(text: str) -> str:
    return printable(text).replace("\ufffe", "\\ufffe").replace("\uffff", "\\uffff")


def _text(text: str, middle_x: int, middle_y: int, size: int, colour: str) -> str:
    baseline = middle_y + round(size * 0.35)
    return (
        f'<text x="{middle_x}" y="{baseline}" font-size="{size}" fill="{colour}">'
        f"{escape(text, quote=False)}</text>"
    )

"""The piece set, as SVG shapes in a box of 100 by 100."""

from functools import cache
from typing import Final, NamedTuple

PIECE_LETTERS: Final = frozenset("KQRBNPkqrbnp")


class _Shape(NamedTuple):
    parts: tuple[str, ...]  # Outlined paths that touch but do not overlap.
    shade: str  # The side that faces away from the light.
    engraving: str = ""


class _Finish(NamedTuple):
    body: str
    shade: str
    engraving: str


_OUTLINE: Final = "#1b1d23"
_IVORY: Final = _Finish(body="#fffdf7", shade="#ddd6c6", engraving=_OUTLINE)
_EBONY: Final = _Finish(body="#4b505c", shade="#333740", engraving="#d5d9e0")


def _ball(x: float, y: float, radius: float) -> str:
    arc = f"a{radius} {radius} 0 1 0"
    return f"M{x - radius:g} {y}{arc} {2 * radius:g} 0{arc} {-2 * radius:g} 0Z"


def _band(top: float, width: float, height: float) -> str:
    arc = f"a{height / 2:g} {height / 2:g} 0 0 1 0"
    straight = width - height
    return f"M{50 - straight / 2:g} {top}h{straight:g}{arc} {height}h{-straight:g}{arc} {-height}Z"


def _plinth(width: int) -> str:
    return f"M{50 - width / 2:g} 89v-3q0-7 7-7h{width - 14}q7 0 7 7v3Z"


_SHAPES: Final = {
    "p": _Shape(
        parts=(
            "M43 51C43 63 40 72 33 79H67C60 72 57 63 57 51Z",
            "M44 44A12.5 12.5 0 1 1 56 44Z",
            _band(44, 30, 7),
            _plinth(48),
        ),
        shade="M52 51C52 63 54 72 58 79H67C60 72 57 63 57 51Z"
        "M54 21.2A12.5 12.5 0 0 1 56 44H47C58 41 61 29 54 21.2Z",
    ),
    "r": _Shape(
        parts=(
            "M36 41L33 72H67L64 41Z",
            "M27 16H38V24H44.5V16H55.5V24H62V16H73V33L65 41H35L27 33Z",
            _band(72, 45, 7),
            _plinth(56),
        ),
        shade="M56 41L58 72H67L64 41ZM66 16H73V33L65 41H58L66 32Z",
    ),
    "n": _Shape(
        parts=(
            "M30 79C29 66 42 61 47 49C43 52 38 52 34 53C31 55 29 60 24 60C19 60 13 55 14 50"
            "C15 46 22 39 25 33C27 28 30 24 35 21L35 10Q42 12 46 18C72 17 84 42 73 79Z",
            _plinth(56),
        ),
        shade="M46 18C72 17 84 42 73 79H63C71 51 67 30 50 26Z",
        engraving="M32.5 35.5L36 33.5M21 50.5h.1M47 49Q50.5 44 50 38M52 26.5C66 31 70 50 65 72",
    ),
    "b": _Shape(
        parts=(
            "M43 66C43 72 40 76 35 79H65C60 76 57 72 57 66Z",
            "M50 19C40 27 32 37 32 47C32 53 35 57 39 59H61C65 57 68 53 68 47C68 37 60 27 50 19Z",
            _ball(50, 14, 5),
            _band(59, 34, 7),
            _plinth(54),
        ),
        shade="M50 19C60 27 68 37 68 47C68 53 65 57 60 60H53C65 52 61 34 50 19Z"
        "M52 66Q52 74 56 79H65Q57 74 57 66Z",
        engraving="M58 32L48 45",
    ),
    "q": _Shape(
        parts=(
            "M33 72L18 33L34 49L38 21L50 45L62 21L66 49L82 33L67 72Z",
            _ball(15.5, 28.5, 5),
            _ball(37.3, 16, 5),
            _ball(62.7, 16, 5),
            _ball(84.5, 28.5, 5),
            _band(72, 46, 7),
            _plinth(58),
        ),
        shade="M82 33L67 72H58L66 49Z",
        engraving="M50 56L53.5 61L50 66L46.5 61Z",
    ),
    "k": _Shape(
        parts=(
            "M46.5 7H53.5V14H60.5V21H53.5V32H46.5V21H39.5V14H46.5Z",
            "M34 72L22 44Q20 39 25 38Q50 26 75 38Q80 39 78 44L66 72Z",
            _band(72, 46, 7),
            _plinth(58),
        ),
        shade="M67 35L75 38Q80 39 78 44L66 72H58Z",
        engraving="M30 48Q50 39 70 48M50 54L53.5 59L50 64L46.5 59Z",
    ),
}


@cache
def piece_shape(letter: str) -> str:
    """Return the SVG elements of the piece that has this letter in a FEN."""
    """The SVG elements of a piece. An upper-case letter is a white piece."""
    shape = _SHAPES[letter.lower()]
    finish = _IVORY if letter.isupper() else _EBONY
    parts = "".join(f'<path d="{part}"/>' for part in shape.parts)
    return (
        f'<g fill="{finish.body}">{parts}</g><path d="{shape.shade}" fill="{finish.shade}"/>'
        '<g fill="none" stroke-linejoin="round" stroke-linecap="round" stroke-width="3">'
        f'<g stroke="{_OUTLINE}">{parts}</g>'
        f'<path d="{shape.engraving}" stroke="{finish.engraving}" stroke-width="2.5"/></g>'
    )

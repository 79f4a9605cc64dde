"""Makes a document from lines of text in fonts, which is what PDF and Word files hold."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files

from chesslang.extraction.documents.builder import DocumentBuilder
from chesslang.extraction.documents.document import Document, Part
from chesslang.extraction.documents.figurines import lacks_piece

PICTURE = "\ufffc"  # The text of a small picture. Its `font` tells it from other pictures.
LINE_BREAK = "\u2028"  # It starts a new line of the text, but not of the source.

# Fonts of symbols often put each character 0xF000 above its usual code.
_SYMBOL_CODES = {code: code - 0xF000 for code in range(0xF020, 0xF100)}
_CONTROLS = dict.fromkeys([*range(9), *range(10, 32), *range(0xD800, 0xE000)], "\ufffd")
_LIGATURES = dict(zip(range(0xFB00, 0xFB05), ("ff", "fi", "fl", "ffi", "ffl"), strict=True))
_AS_WHITE_SPACE = str.maketrans({PICTURE: " ", LINE_BREAK: "\n"})
_NEVER_A_PIECE = re.compile(r"[A-Z♔-♟\s.…(\[x×+–—‘“„«-]")
_FEWEST_DIGITS = 3  # A font that shows this many different digits is a font of text.


@dataclass(slots=True)
class StyledText:
    text: str
    font: str = ""
    style: int = 0


@dataclass(slots=True)
class StyledLine:
    """A line of the source. `ending` is the white space that joins it to the next in the text."""

    texts: list[StyledText]
    ending: str = "\n"
    is_skipped: bool = False
    """It is a running head or a page number, which counts as a line but is not text."""
    has_soft_hyphen: bool = False
    """Its last character is a hyphen that only divides a word."""


def build_document(lines: list[StyledLine], parts: list[Part]) -> Document:
    builder, source, at = DocumentBuilder(), list[str](), 0
    symbol_fonts = _symbol_fonts(lines)
    for line in lines:
        texts = [StyledText(_translate(part), part.font, part.style) for part in line.texts]
        source.append(whole := "".join(part.text for part in texts))
        if not line.is_skipped:
            if line.has_soft_hyphen:
                texts[-1].text = texts[-1].text[:-1]
            for part, start in _with_offsets(texts):
                builder.style = part.style
                end = start + len(part.text)
                if part.font in symbol_fonts and _ends_in_piece(part.text, whole, end):
                    piece = builder.unknown_pieces.character((part.font, part.text[-1]))
                    builder.add_verbatim(part.text[:-1] + piece, at + start)
                else:
                    builder.add_verbatim(part.text.translate(_AS_WHITE_SPACE), at + start)
            builder.add_implied(line.ending)
        at += len(whole) + 1
    document = builder.finish("\n".join(source))
    document.parts, document.may_be_wrapped = parts, False
    return document


def _with_offsets(texts: list[StyledText]) -> Iterator[tuple[StyledText, int]]:
    start = 0
    for part in texts:
        yield part, start
        start += len(part.text)


def _symbol_fonts(lines: list[StyledLine]) -> set[str]:
    """Return the fonts that show too few digits to be the fonts of the moves' squares."""
    characters = defaultdict[str, set[str]](set)
    for line in lines:
        for part in line.texts:
            characters[part.font].update(part.text)
    return {
        font
        for font, shown in characters.items()
        if len(shown.intersection("12345678")) < _FEWEST_DIGITS
    }


def _ends_in_piece(text: str, line: str, end: int) -> bool:
    """Whether a text in a font of symbols ends with a lone character that is joined to a square."""
    is_alone = len(text.strip()) == 1 and not line[max(end - 2, 0) : end - 1].isalpha()
    return is_alone and not _NEVER_A_PIECE.match(text[-1]) and lacks_piece(line, end)


def _translate(part: StyledText) -> str:
    return part.text.translate(_SYMBOL_CODES).translate(_character_map(part.font))


@lru_cache(1_000)
def _character_map(font: str) -> dict[int, str]:
    characters = _CONTROLS | _LIGATURES
    table = tomllib.loads(files(__package__).joinpath("fonts.toml").read_text("utf-8"))
    for known in table["font"]:
        if re.search(known["name"], font):
            characters |= dict.fromkeys(map(ord, known.get("dropped", "")), " ")
            characters |= {ord(key): piece for key, piece in known["pieces"].items()}
            characters |= {ord(key): f" {sign} " for key, sign in known["signs"].items()}
    return characters

"""Reads the text layer of a PDF file with PDFium, as boxes of text at their places on each page."""

import ctypes
import math
import re
import zlib
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import pypdfium2  # type: ignore[import-untyped]
import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from chesslang.extraction.documents.document import (
    BOLD,
    ITALIC,
    OCR_ADVICE,
    Document,
    UnreadableDocument,
    check_length,
)
from chesslang.extraction.documents.page_layout import WORD_GAP, TextBox, lay_out_pages
from chesslang.extraction.documents.styled_lines import PICTURE, StyledText, build_document

MAX_PAGES = 10_000

_BOLD_NAME = re.compile(r"(?i:bold|black|heavy|demi|-medi\b|-bd)|BX[A-Z]{0,2}\d|CMB10|[a-z][TO]B$")
_ITALIC_NAME = re.compile(r"(?i:ital|obli|slant)|(?:CM|SF)(?:BX)?(?:TI|SL)\d|-It$")
_NAMELESS = re.compile(r"(?:CIDFont\+)?[A-Z]{0,3}[\d_+]*")  # Such as `F1`, which tells no weight.
_SUBSET_PREFIX = re.compile(r"^[A-Z]{6}\+")
_BOLD_WEIGHT = 550
_ITALIC_FLAG, _FORCE_BOLD_FLAG = 1 << 6, 1 << 18
_LINE_END_HYPHEN = 2  # PDFium's code for a hyphen at the end of a line.
_BOX_GAP = 0.7  # A gap of this many ems starts a new box. The gutter between columns is wider.
_SMALLEST_PICTURE, _LARGEST_PICTURE = 4, 20  # The sides of a figurine, in points.
_FEWEST_CHARACTERS = 20  # A scanned page may bear a stamp or a number, but no more text than this.


def read_pdf(data: bytes, report_progress: Callable[[float], None]) -> Document:
    pages, length, scanned = list[list[TextBox]](), 0, list[int]()
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise UnreadableDocument(f"this PDF has more than {MAX_PAGES:,} pages; divide it")
            for index in range(len(pdf)):
                with closing(pdf[index]) as page:
                    boxes, images = _read_text(page), _images(page)
                    page_length = sum(box.length for box in boxes)
                    if images and page_length < _FEWEST_CHARACTERS:
                        scanned.append(index)
                    pages.append(boxes + _figurine_pictures(images))
                check_length(length := length + page_length)
                report_progress((index + 1) / len(pdf))
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            message = "this PDF is encrypted; save a copy without its password"
            raise UnreadableDocument(message) from None
        raise UnreadableDocument("this PDF is damaged or incomplete") from None
    if not length or len(scanned) == len(pages):
        raise UnreadableDocument(f"this PDF has no text layer, so it may be a scan; {OCR_ADVICE}")
    document = build_document(*lay_out_pages(pages))
    covers = (0, len(pages) - 1)
    document.scanned_pages = [index + 1 for index in scanned if index not in covers]
    return document


@dataclass(slots=True)
class _TextObject:
    """What the characters of one of a page's text objects have in common."""

    font: str
    style: int
    size: float
    turns: int
    """How many quarter turns its lines are rotated by."""
    baseline: float


def _read_text(page: Any) -> list[TextBox]:
    """Return a page's boxes in the order of the file. Text at an unusual angle is left out."""
    boxes = list[tuple[int, TextBox]]()
    rectangle, last_address = pdfium.FS_RECTF(), None
    box, has_space = None, False
    with closing(page.get_textpage()) as text_page:
        handle = text_page.raw
        for index in range(text_page.count_chars()):
            code = pdfium.FPDFText_GetUnicode(handle, index)
            character = "-" if code == _LINE_END_HYPHEN else chr(min(code, 0x10FFFF))
            if character in " \r\n\xa0":
                has_space = has_space or not pdfium.FPDFText_IsGenerated(handle, index)
                continue
            pointer = pdfium.FPDFText_GetTextObject(handle, index)
            if not pointer:
                continue
            if (address := ctypes.addressof(pointer.contents)) != last_address:
                last_address, source = address, _describe(handle, index, pointer)
            pdfium.FPDFText_GetLooseCharBox(handle, index, rectangle)
            left, right = _extent_along_line(rectangle, source.turns)
            if box is None or boxes[-1][0] != source.turns or not _continues(box, source, left):
                box = TextBox([], left, right, source.baseline, source.size)
                boxes.append((source.turns, box))
            elif has_space or left - box.right > WORD_GAP * source.size:
                box.texts[-1].text += " "
            last = box.texts[-1] if box.texts else None
            if last is not None and last.font == source.font and last.style == source.style:
                last.text += character
            else:
                box.texts.append(StyledText(character, source.font, source.style))
            box.right, has_space = max(box.right, right), False
    lengths = Counter[int]()
    for turns, box in boxes:
        lengths[turns] += box.length
    usual_turns = max(lengths, key=lengths.__getitem__, default=0)
    return [box for turns, box in boxes if turns == usual_turns]


def _continues(box: TextBox, source: _TextObject, left: float) -> bool:
    is_level = abs(source.baseline - box.baseline) < 0.3 * box.size
    is_near = -1.5 * box.size < left - box.right < _BOX_GAP * box.size
    return is_level and is_near and 0.7 < source.size / box.size < 1.4


def _extent_along_line(rectangle: Any, turns: int) -> tuple[float, float]:
    low, high = (
        (rectangle.bottom, rectangle.top) if turns % 2 else (rectangle.left, rectangle.right)
    )
    return (low, high) if turns < 2 else (-high, -low)


def _describe(handle: Any, index: int, pointer: Any) -> _TextObject:
    """Ask PDFium for the font and the direction of the text object that holds a character."""
    buffer, flags, matrix = ctypes.create_string_buffer(128), ctypes.c_int(), pdfium.FS_MATRIX()
    pdfium.FPDFText_GetFontInfo(handle, index, buffer, len(buffer), flags)
    pdfium.FPDFText_GetMatrix(handle, index, matrix)
    font = _SUBSET_PREFIX.sub("", buffer.value.decode("latin-1"))
    weight = pdfium.FPDFText_GetFontWeight(handle, index)
    is_bold = (
        _BOLD_NAME.search(font)
        or flags.value & _FORCE_BOLD_FLAG
        or (weight >= _BOLD_WEIGHT and _NAMELESS.fullmatch(font))
        # A font that has no bold face is made bold by drawing its outline too.
        or pdfium.FPDFTextObj_GetTextRenderMode(pointer) == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE
    )
    is_italic = _ITALIC_NAME.search(font) or flags.value & _ITALIC_FLAG
    size = abs(pdfium.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d)
    turns = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4
    baseline = (matrix.f, -matrix.e, -matrix.f, matrix.e)[turns]
    style = BOLD * bool(is_bold) | ITALIC * bool(is_italic)
    return _TextObject(font, style, max(size, 1.0), turns, baseline)


def _images(page: Any) -> list[Any]:
    return list(page.get_objects(filter=[pdfium.FPDF_PAGEOBJ_IMAGE]))


def _figurine_pictures(images: list[Any]) -> list[TextBox]:
    """Return a box for each image that is small enough to be a figurine."""
    boxes = []
    for image in images:
        left, bottom, right, top = image.get_bounds()
        sides = (right - left, top - bottom)
        if min(sides) >= _SMALLEST_PICTURE and max(sides) <= _LARGEST_PICTURE:
            picture = StyledText(PICTURE, f"image {zlib.crc32(image.get_data())}")
            boxes.append(TextBox([picture], left, right, bottom, top - bottom))
    return boxes

"""Reads a Word file with the mammoth library. Each paragraph or table row counts as one line."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

import mammoth  # type: ignore[import-untyped]
from mammoth import documents as word
from mammoth.docx.files import InvalidFileReferenceError  # type: ignore[import-untyped]

from chesslang.extraction.documents.archives import check_unpacked_size, open_archive
from chesslang.extraction.documents.document import BOLD, HEADING, ITALIC, Document, check_length
from chesslang.extraction.documents.figurines import figurine_named
from chesslang.extraction.documents.styled_lines import (
    LINE_BREAK,
    PICTURE,
    StyledLine,
    StyledText,
    build_document,
)

_STYLES = "word/styles.xml"
_NAMESPACE = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_HEADING_STYLE = re.compile(r"(?i)heading \d|(?:sub)?title$")
_LONGEST_ROW = 120  # A longer row of a table is a page's layout, and its cells hold paragraphs.


def read_docx(data: bytes) -> Document:
    trees: list[Any] = []

    def keep_tree(tree: Any) -> Any:
        trees.append(tree)
        return word.document([])

    with open_archive(data, "Word file") as archive:
        check_unpacked_size(archive, [name for name in archive.namelist() if "/media/" not in name])
        mammoth.convert_to_html(io.BytesIO(data), transform_document=keep_tree)
        lines = list(_WordReader(_named_styles(archive)).lines(trees[0].children))
    check_length(sum(len(part.text) for line in lines for part in line.texts))
    return build_document(lines, [])


def _named_styles(archive: zipfile.ZipFile) -> dict[str | None, int]:
    """Return the bold and italic of each named style. Mammoth reports only direct formatting."""
    if _STYLES not in archive.namelist():
        return {}
    elements = ElementTree.fromstring(archive.read(_STYLES)).iterfind("{*}style")
    by_name = {element.get(f"{_NAMESPACE}styleId"): element for element in elements}

    def is_on(name: str | None, tag: str, depth: int = 10) -> bool:
        if name not in by_name or not depth:
            return False
        if (setting := by_name[name].find(f"{{*}}rPr/{{*}}{tag}")) is not None:
            return setting.get(f"{_NAMESPACE}val") not in ("0", "false", "off")
        base = by_name[name].find("{*}basedOn")
        return base is not None and is_on(base.get(f"{_NAMESPACE}val"), tag, depth - 1)

    return {name: BOLD * is_on(name, "b") | ITALIC * is_on(name, "i") for name in by_name}


class _WordReader:
    def __init__(self, styles: dict[str | None, int]) -> None:
        self._styles = styles
        # The number of the next item of a numbered list. Mammoth does not say whether a list goes
        # on from an earlier one, so only the first list under each heading gets its numbers.
        self._next_number: int | None = 1

    def lines(self, blocks: list[Any]) -> Iterator[StyledLine]:
        for block in blocks:
            if isinstance(block, word.Paragraph):
                yield self._paragraph(block)
            elif isinstance(block, word.Table):
                rows = [row for row in block.children if isinstance(row, word.TableRow)]
                yield from (line for row in rows for line in self._row(row))

    def _paragraph(self, paragraph: Any) -> StyledLine:
        style = self._styles.get(paragraph.style_id, 0)
        is_heading = _HEADING_STYLE.match(paragraph.style_name or "")
        texts = list(self._texts(paragraph, "", HEADING if is_heading else style))
        if is_heading:
            self._next_number = 1
        elif paragraph.numbering and paragraph.numbering.is_ordered:
            if self._next_number is not None:
                texts.insert(0, StyledText(f"{self._next_number}. ", "", style))
                self._next_number += 1
            return StyledLine(texts, "\n")
        elif self._next_number != 1:
            self._next_number = None
        return StyledLine(texts, "\n\n")

    def _row(self, row: Any) -> list[StyledLine]:
        cells = [cell for cell in row.children if isinstance(cell, word.TableCell)]
        lines = [line for cell in cells for line in self.lines(cell.children)]
        length = sum(len(part.text) for line in lines for part in line.texts)
        if len(lines) > len(cells) or length > _LONGEST_ROW:
            return lines
        texts = [part for line in lines for part in (StyledText("  "), *line.texts)]
        return [StyledLine(texts[1:], "\n")]

    def _texts(self, element: Any, font: str, style: int) -> Iterator[StyledText]:
        if isinstance(element, word.Run):
            font = element.font or font
            style |= self._styles.get(element.style_id, 0)
            style |= BOLD * bool(element.is_bold) | ITALIC * bool(element.is_italic)
        if isinstance(element, word.Text):
            yield StyledText(element.value, font, style)
        elif isinstance(element, word.Tab):
            yield StyledText("  ", "", style)
        elif isinstance(element, word.Break):
            yield StyledText(LINE_BREAK, "", style)
        elif isinstance(element, word.Image):
            yield _picture(element, style)
        for child in getattr(element, "children", ()):
            yield from self._texts(child, font, style)


def _picture(image: Any, style: int) -> StyledText:
    """Return a picture as an unknown piece. It is dropped later unless a square follows it."""
    label = image.alt_text or ""
    if len(label) < 20 and (figurine := figurine_named(label)):
        return StyledText(figurine, "", style)
    try:
        with image.open() as file:
            return StyledText(PICTURE, f"image {zlib.crc32(file.read(10_000))}", style)
    except (KeyError, OSError, InvalidFileReferenceError):  # It is a link, or it is missing.
        return StyledText(PICTURE, "image", style)

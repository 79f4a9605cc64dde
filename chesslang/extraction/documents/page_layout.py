"""Puts the boxes of text on a PDF's pages into reading order, as lines and paragraphs.

A PDF only says where each piece of text is drawn. This module:

1. Finds the running heads and page numbers, which repeat from page to page.
2. Divides each page into columns by a recursive XY-cut. It picks a gutter (an empty vertical strip)
   and cuts along it, in each horizontal band where no text crosses it.
3. Joins the boxes of a column into rows, and decides how each row ends: by word wrap, with a
   deliberate line break, or at the end of a paragraph.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from statistics import median

from chesslang.extraction.cues import WORDS
from chesslang.extraction.documents.document import BOLD, HEADING, Part
from chesslang.extraction.documents.figurines import ends_with_move
from chesslang.extraction.documents.styled_lines import StyledLine, StyledText

# These distances are in ems, that is, in multiples of the size of the font.
WORD_GAP = 0.16
_CELL_GAP = 1.5
_SMALLEST_INDENT, _LARGEST_PARAGRAPH_INDENT = 0.6, 3.0
_MARGIN_GAP = 1.6  # The least distance between a running head and the text.
_NARROWEST_PAIR = 25  # Text that is narrower than this is one column.

_PARAGRAPH_SPACING = 1.25  # Times the usual distance between lines.
_HEADING_SIZE = 1.25  # Times the usual size of the font.
_SHORTEST_PROSE = 24  # A line of fewer characters has not been wrapped.
_LONGEST_CELL = 7  # A column with no more characters in any row is a part of a table.
_NARROWEST_COLUMN = 0.15  # As a share of the width of the text.
_MOST_GUTTERS_TRIED = 8
_MOST_CUTS = 3
_NUMBER = re.compile(r"(?<!\S)[0-9]{1,4}(?!\S)")
_GAME_TITLE = re.compile(rf"\W*{WORDS['game']}\W+[0-9]|[0-9]+\.(?: |\Z)")
_WORDS_ONLY = re.compile(r"(?!.*[^\W\d]\d).*[^\W\d]{4}")


@dataclass(eq=False)
class TextBox:
    """Text on one baseline. Coordinates are in points, and `baseline` grows towards the top."""

    texts: list[StyledText]
    left: float
    right: float
    baseline: float
    size: float

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.texts)

    @cached_property
    def length(self) -> int:
        return sum(len(part.text) for part in self.texts)

    @cached_property
    def middle(self) -> float:
        return self.baseline + 0.3 * self.size


_Row = list[TextBox]  # The boxes at one height, from left to right.
_Band = list[list[TextBox]]  # A horizontal strip of a page, as one column or two.


def lay_out_pages(pages: list[list[TextBox]]) -> tuple[list[StyledLine], list[Part]]:
    """Return the lines of all the pages, and the line at which each page starts."""
    sizes = Counter[float]()
    for box in (box for page in pages for box in page):
        sizes[round(box.size, 1)] += box.length
    body_size = sizes.most_common(1)[0][0]
    rows = [_group_into_rows(page) for page in pages]
    heads, feet = (_take_running_rows(rows, edge, body_size) for edge in (0, -1))
    columns = []
    for page, page_rows in zip(pages, rows, strict=True):
        body = {box for row in page_rows for box in row}
        blocks = _split_into_columns([box for box in page if box in body], _MOST_CUTS)
        columns.append([[*map(_join_row, _group_into_rows(block))] for block in blocks])
    spacing = _line_spacing(column for page in columns for column in page)
    lines, parts = list[StyledLine](), list[Part]()
    for number, (head, page_columns, foot) in enumerate(zip(heads, columns, feet, strict=True), 1):
        parts.append(Part(len(lines) + 1, f"#page={number}"))
        lines += [StyledLine(_join_row(row).texts, is_skipped=True) for row in head]
        for column in page_columns:
            lines += _column_lines(column, spacing, body_size)
        lines += [StyledLine(_join_row(row).texts, is_skipped=True) for row in foot[::-1]]
    return lines, parts


def _group_into_rows(boxes: list[TextBox]) -> list[_Row]:
    rows: list[_Row] = []
    for box in sorted(boxes, key=lambda box: -box.middle):
        first = rows[-1][0] if rows else None
        if first is None or first.middle - box.middle > 0.45 * max(first.size, box.size):
            rows.append([])
        rows[-1].append(box)
    return [sorted(row, key=lambda box: box.left) for row in rows]


def _join_row(row: _Row) -> TextBox:
    """Join a row into one box, with a space for each gap and two for a wide one."""
    texts = list(row[0].texts)
    for before, box in pairwise(row):
        gap = (box.left - before.right) / min(before.size, box.size)
        spaces = (gap > WORD_GAP) + (gap > _CELL_GAP)
        texts += [StyledText(" " * spaces, "", texts[-1].style)] * bool(spaces) + box.texts
    longest = max(row, key=lambda box: box.right - box.left)
    right = max(box.right for box in row)
    return TextBox(texts, row[0].left, right, longest.baseline, longest.size)


def _take_running_rows(pages: list[list[_Row]], edge: int, body_size: float) -> list[list[_Row]]:
    """Remove the running heads (`edge` 0) or feet (-1) from the pages, and return them by page.

    The pages' outermost rows are grouped by their height on the page. A group is removed if most of
    its rows either repeat the text of another or hold their page's number.
    """
    taken: list[list[_Row]] = [[] for _ in pages]
    for _ in range(2):  # A head may have two lines.
        levels = defaultdict[int, dict[int, set[object]]](dict)
        for index, rows in enumerate(pages):
            if rows:
                row = _join_row(rows[edge])
                may_run = _stands_apart(rows, edge) and row.size < body_size * _HEADING_SIZE
                marks = _running_marks(row.text, index) if may_run else set()
                levels[round(row.baseline / 4)][index] = marks
        for level in levels.values():
            counts = Counter(mark for marks in level.values() for mark in marks)
            running = sum(any(counts[mark] > 1 for mark in marks) for marks in level.values())
            if running > 0.6 * len(level) and running > 0.2 * len(pages):
                for index in (index for index, marks in level.items() if marks):
                    taken[index].append(pages[index].pop(edge))
    return taken


def _stands_apart(rows: list[_Row], edge: int) -> bool:
    """Return whether a gap separates a page's outermost one or two rows from the rest.

    `edge` is 0 for the top of the page and -1 for the bottom.
    """
    outer = [row[0] for row in (rows[:3] if edge == 0 else rows[-3:])]
    gaps = ((above.baseline - below.baseline) / below.size for above, below in pairwise(outer))
    return max(gaps, default=0) > _MARGIN_GAP


def _running_marks(text: str, page_index: int) -> set[object]:
    """Return the keys by which a running head is matched with those of other pages.

    One key is the text with its numbers masked. The others are each number minus the page's index,
    which is the same on every page for a page number.
    """
    if _GAME_TITLE.match(text):  # A book may have one game on each page.
        return set()
    numbers = [] if any(map(ends_with_move, text.split())) else _NUMBER.findall(text)
    return {_NUMBER.sub("0", text), *(int(number) - page_index for number in numbers)}


def _split_into_columns(boxes: list[TextBox], cuts: int) -> list[list[TextBox]]:
    """Divide boxes into blocks in reading order, recursing at most `cuts` levels deep.

    The boxes must be in the order in which the file draws them.
    """
    if not boxes:
        return []
    bands = _best_division(boxes) if cuts else []
    blocks: list[list[TextBox]] = []
    for is_divided, group in groupby(bands or [[boxes]], key=lambda band: len(band) > 1):
        sides = [side for band in group for side in band]
        if is_divided:
            blocks += [block for side in sides for block in _split_into_columns(side, cuts - 1)]
        else:
            blocks.append([box for side in sides for box in side])
    return blocks


def _best_division(boxes: list[TextBox]) -> list[_Band]:
    """Return the bands for the gutter that puts the most boxes into columns.

    Only the few gutters that the fewest boxes cross are tried.
    """
    left, right = min(box.left for box in boxes), max(box.right for box in boxes)
    if right - left < _NARROWEST_PAIR * median(box.size for box in boxes):
        return []
    margin = (right - left) * _NARROWEST_COLUMN
    edges = {int(box.left) - 1 for box in boxes if left + margin < box.left < right - margin}
    crossings = {x: sum(box.left < x < box.right for box in boxes) for x in sorted(edges)}
    rows, order = _group_into_rows(boxes), {box: index for index, box in enumerate(boxes)}
    gutters = sorted(crossings, key=crossings.__getitem__)[:_MOST_GUTTERS_TRIED]
    divisions = (list(_cut_into_bands(rows, order, gutter)) for gutter in gutters)
    return max(divisions, key=_boxes_in_columns, default=[])


def _boxes_in_columns(bands: list[_Band]) -> int:
    return sum(len(side) for band in bands if len(band) > 1 for side in band)


def _cut_into_bands(rows: list[_Row], order: dict[TextBox, int], gutter: float) -> Iterator[_Band]:
    """Cut a page wherever text crosses a gutter, and divide the bands that are two columns."""
    for is_crossed, group in groupby(
        rows, key=lambda row: any(box.left < gutter < box.right for box in row)
    ):
        band_rows = list(group)
        boxes = sorted((box for row in band_rows for box in row), key=order.__getitem__)
        if is_crossed or not _are_columns(band_rows, boxes, gutter):
            yield [boxes]
        else:
            yield [[box for box in boxes if (box.left < gutter) == side] for side in (True, False)]


def _are_columns(rows: list[_Row], boxes: list[TextBox], gutter: float) -> bool:
    """Return whether a gutter separates two columns of text, and not two columns of a table.

    It does if both sides hold lines of prose, or if the file draws one side and then the other. A
    table, such as one of White's and Black's moves, is drawn row by row.
    """
    lengths = [
        [sum(box.length for box in row if (box.left < gutter) == side) for row in rows]
        for side in (True, False)
    ]
    if min(sum(length >= _SHORTEST_PROSE for length in side) for side in lengths) >= 3:
        return True
    height = min(sum(map(bool, side)) for side in lengths)
    switches = sum((a.left < gutter) != (b.left < gutter) for a, b in pairwise(boxes))
    return 2 * switches <= height and min(map(max, lengths)) > _LONGEST_CELL


def _line_spacing(columns: Iterable[list[TextBox]]) -> float:
    """Return the usual distance between the lines of a paragraph, in ems."""
    pairs = [pair for column in columns for pair in pairwise(column)]
    full = [pair for pair in pairs if len(pair[0].text) >= _SHORTEST_PROSE] or pairs
    distances = sorted((above.baseline - below.baseline) / above.size for above, below in full)
    return median(distances[: len(distances) // 2 + 1]) if distances else 1.2


def _column_lines(column: list[TextBox], spacing: float, body_size: float) -> Iterator[StyledLine]:
    """Yield a line for each row of a column, with its ending, its indent and any heading style."""
    left, right = min(row.left for row in column), max(row.right for row in column)
    has_right_margin = sum(row.right > right - 0.2 * (right - left) for row in column) > 1
    starts_line = True
    for row, below in zip(column, [*column[1:], None], strict=True):
        texts = row.texts
        is_heading = row.size >= body_size * _HEADING_SIZE and _WORDS_ONLY.match(row.text)
        is_long = row.length >= _SHORTEST_PROSE or (is_heading and row.text.count(" ") > 1)
        if is_heading:
            texts = [StyledText(part.text, part.font, part.style | HEADING) for part in texts]
        if starts_line and row.left - left > _LARGEST_PARAGRAPH_INDENT * row.size:
            texts = [StyledText("    "), *texts]
        line = StyledLine(texts, "\n" if below else "\n\n")
        if below and _starts_paragraph(row, below, left, spacing):
            line.ending = "\n\n"
        elif has_right_margin and is_long and _is_wrapped(row, below, right):
            is_hyphenated = re.search(r"\S[-–]\Z", row.text) and not row.text.endswith("+-")
            line.ending = "" if is_hyphenated else " "
            line.has_soft_hyphen = bool(re.search(r"[^\W\d]{2}(?<!Kt)-\Z", row.text)) and (
                below is None or (below.text[:2].isalpha() and below.text[0].islower())
            )
        starts_line = "\n" in line.ending
        yield line


def _starts_paragraph(above: TextBox, row: TextBox, margin: float, spacing: float) -> bool:
    size = max(above.size, row.size)
    if above.baseline - row.baseline > _PARAGRAPH_SPACING * spacing * size:
        return True
    is_indented = _SMALLEST_INDENT < (row.left - margin) / size < _LARGEST_PARAGRAPH_INDENT
    is_hanging = re.match(r"[0-9]+[.)] ", above.text) and len(above.text) >= _SHORTEST_PROSE
    return is_indented and row.left - above.left > _SMALLEST_INDENT * size and not is_hanging


def _is_wrapped(row: TextBox, below: TextBox | None, edge: float) -> bool:
    """Return whether a row ends only because the next word did not fit before the column's edge."""
    if "  " in row.text:
        return False
    if below is None:
        return edge - row.right < 4 * row.size and not row.text.endswith((".", "!", "?"))
    is_indented = below.left - row.left > _LARGEST_PARAGRAPH_INDENT * row.size
    if "  " in below.text or is_indented or abs(below.size - row.size) > 0.1 * row.size:
        return False
    font_weights = [{part.style & BOLD for part in box.texts} for box in (row, below)]
    # A move number is often kept on one line with its move, so the two count as one word.
    word = re.match(r"[\W\d]*\S*", below.text)
    width = (below.right - below.left) * ((word.end() if word else 0) + 2) / len(below.text)
    return row.right + width > edge and not font_weights[0].isdisjoint(font_weights[1])

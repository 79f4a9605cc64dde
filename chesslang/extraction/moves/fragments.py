"""Cuts sequences into fragments. A main line either takes the whole of a fragment or none of it."""

import re
from dataclasses import dataclass
from typing import Final

from chesslang.extraction.cues import NO_WORDS, WORDS, prose_follows
from chesslang.extraction.documents.document import BOLD, ITALIC, SIDE_LINE, Document
from chesslang.extraction.moves.sequences import MoveSequence, PrintedMove, find_sequences
from chesslang.extraction.moves.tokenizer import ProseToken
from chesslang.registry.dialect import Dialect

# The formatting of a fragment is a set of these bits.
IN_BOLD: Final = 1
IN_ROW: Final = 2  # Its lines hold little else.
LEADING: Final = 4  # It starts a paragraph, or a line that was broken on purpose.
INDENTED: Final = 8
UPRIGHT: Final = 16  # It is not in italics.
PROMINENT: Final = IN_BOLD | IN_ROW  # These are the usual ways to mark a main line.

_LONGEST_LINE = 300
_BLANK_LINE = re.compile(r"[^\S\n]*+(?:\n|\Z)")
_BEFORE_SIDE_LINE = re.compile(rf"\b{WORDS['before_side_line']}[\s,:]++(?:\w++\s++){{0,2}}\Z")
_AFTER_SIDE_LINE = re.compile(rf"[\s,!?]++{WORDS['after_side_line']}\b")


@dataclass(slots=True, eq=False)
class Fragment:
    moves: list[PrintedMove]
    sequence: MoveSequence
    previous: "Fragment | None"
    """The fragment before it in its sequence."""
    formatting: int
    is_side_line: bool
    """The markup says that these moves were not played."""
    is_hypothetical: bool
    """The words around these moves, such as "if" or "was better", suggest the same."""

    @property
    def start(self) -> int:
        return self.moves[0].start

    @property
    def end(self) -> int:
        return self.moves[-1].end

    @property
    def ply(self) -> int | None:
        return self.moves[0].ply

    @property
    def is_prominent(self) -> bool:
        return bool(self.formatting & PROMINENT)

    @property
    def starts_game(self) -> bool:
        """Whether it starts with White's first move. Old books give Black's move a bare 1 too."""
        return self.ply == 0 and (self.previous is None or self.previous.moves[-1].number != 1)

    @property
    def result(self) -> ProseToken | None:
        return self.sequence.result if self.moves[-1] is self.sequence.moves[-1] else None


def find_fragments(
    document: Document, tokens: list[ProseToken], dialect: Dialect
) -> list[Fragment]:
    """Return the fragments that the tokens make. Those inside bracket groups are left out."""
    found: list[Fragment] = []
    for sequence in find_sequences(document, tokens, dialect):
        placement, previous = _placement(document, sequence), None
        has_cue = _has_side_line_cue(document.text, sequence)
        for moves in _cut(document, sequence):
            style = _style_of(document, moves[0])
            formatting = placement | IN_BOLD * bool(style & BOLD)
            formatting |= UPRIGHT * (not style & ITALIC or bool(style & BOLD))
            is_side_line = bool(style & SIDE_LINE)
            is_hypothetical = has_cue and not formatting & PROMINENT
            found.append(
                Fragment(moves, sequence, previous, formatting, is_side_line, is_hypothetical)
            )
            previous = found[-1]
    return found


def _style_of(document: Document, move: PrintedMove) -> int:
    """Return the style of a move's last letter or digit. Its signs may be in another font."""
    offsets = range(move.token.end - 1, move.token.start, -1)
    last = next((at for at in offsets if document.text[at].isalnum()), move.token.start)
    return document.styles[last]


def _cut(document: Document, sequence: MoveSequence) -> list[list[PrintedMove]]:
    """Cut a sequence wherever a main line might leave it or join it."""
    parts: list[list[PrintedMove]] = []
    due: int | None = None
    style = 0
    for move in sequence.moves:
        style_before, style = style, _style_of(document, move)
        is_out_of_turn = move.ply is not None and move.ply != due
        if is_out_of_turn and parts:
            _cut_off_last_move(parts)
        if not parts or is_out_of_turn or move.is_interrupted or style != style_before:
            parts.append([])
            due = move.ply
        parts[-1].append(move)
        due = None if due is None else due + 1
    if sequence.result is None and prose_follows(document.text, sequence.moves[-1].end):
        _cut_off_last_move(parts)
    return parts


def _cut_off_last_move(parts: list[list[PrintedMove]]) -> None:
    """Make a last move with no number a part of its own, since it may be a note's first word."""
    if len(parts[-1]) > 1 and parts[-1][-1].number is None:
        parts.append([parts[-1].pop()])


def _placement(document: Document, sequence: MoveSequence) -> int:
    """Return the bits of formatting that depend on where a sequence stands in its lines."""
    text, start = document.text, sequence.start
    if not document.starts_line(start):
        return IN_ROW * _is_table(text, sequence.moves[1:])
    indent = document.indent_at(start)
    rest, _, below = text[sequence.end : sequence.end + _LONGEST_LINE].partition("\n")
    is_rest_short = 3 * len(rest) <= sequence.end - start or (indent > 3 and len(rest) < 40)
    is_row = (
        NO_WORDS.fullmatch(rest)
        or _is_table(text, sequence.moves)
        or (is_rest_short and len(rest) < _LONGEST_LINE and _BLANK_LINE.match(below))
    )
    return LEADING | IN_ROW * bool(is_row) | INDENTED * (indent > 1)


def _is_table(text: str, moves: list[PrintedMove]) -> bool:
    """Return whether two neighbouring lines hold one numbered pair of moves each."""
    first_in_line = [
        index
        for index, move in enumerate(moves[:8])
        if move.number and text[max(move.start - 40, 0) : move.start].rstrip(" \t|")[-1:] in "\n"
    ]
    return any(index + 2 in first_in_line for index in first_in_line)


def _has_side_line_cue(text: str, sequence: MoveSequence) -> bool:
    before = _BEFORE_SIDE_LINE.search(text, max(sequence.start - 50, 0), sequence.start)
    return bool(before or (len(sequence.moves) < 5 and _AFTER_SIDE_LINE.match(text, sequence.end)))

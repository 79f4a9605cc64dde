"""Runs: the pieces that a game takes or leaves whole, each with how the page sets it off."""

import re
from dataclasses import dataclass
from typing import Final

from chesslang.extraction import page as styles
from chesslang.extraction.cues import NO_WORDS, WORDS, prose_follows
from chesslang.extraction.page import Page
from chesslang.extraction.stretches import Stretch, Written, stretches
from chesslang.extraction.tokens import Token
from chesslang.registry.dialect import Dialect

# The ways of setting a run off. A run's `setting` is a set of them.
BOLD: Final = 1
ROW: Final = 2  # Its lines hold little else.
LEADING: Final = 4  # It starts a paragraph, or a line that was broken on purpose.
INDENTED: Final = 8
UPRIGHT: Final = 16
SET_OFF: Final = BOLD | ROW

_NEAR = 300
_BLANK_LINE = re.compile(r"[^\S\n]*+(?:\n|\Z)")
_BEFORE_SIDE_LINE = re.compile(rf"\b{WORDS['before_side_line']}[\s,:]++(?:\w++\s++){{0,2}}\Z")
_AFTER_SIDE_LINE = re.compile(rf"[\s,!?]++{WORDS['after_side_line']}\b")


@dataclass(slots=True, eq=False)
class Run:
    moves: list[Written]
    stretch: Stretch
    follows: "Run | None"
    """The run before it in its stretch."""
    setting: int
    is_side_line: bool
    """By the markup."""
    is_doubted: bool
    """By the words around it."""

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
    def starts_game(self) -> bool:
        """Black's first move may have a bare 1 too."""
        return self.ply == 0 and (self.follows is None or self.follows.moves[-1].value != 1)

    @property
    def result(self) -> Token | None:
        return self.stretch.result if self.moves[-1] is self.stretch.moves[-1] else None


def runs(page: Page, tokens: list[Token], dialect: Dialect) -> list[Run]:
    """Those outside the asides."""
    found: list[Run] = []
    for stretch in stretches(page, tokens, dialect):
        shape, last = _shape(page, stretch), None
        is_doubted = _is_doubted(page.text, stretch)
        for moves in _pieces(page, stretch):
            style = page.styles[moves[0].token.end - 1]
            setting = shape | BOLD * bool(style & styles.STRONG)
            setting |= UPRIGHT * (not style & styles.SLANTED or bool(style & styles.STRONG))
            doubt = is_doubted and not setting & SET_OFF
            last = Run(moves, stretch, last, setting, bool(style & styles.SIDE_LINE), doubt)
            found.append(last)
    return found


def _pieces(page: Page, stretch: Stretch) -> list[list[Written]]:
    """A stretch is divided wherever the game might leave it or join it."""
    pieces: list[list[Written]] = []
    due: int | None = None
    style = 0
    for move in stretch.moves:
        before, style = style, page.styles[move.token.end - 1]
        is_out_of_turn = move.ply is not None and move.ply != due
        if is_out_of_turn and pieces:
            _part_last(pieces)
        if not pieces or is_out_of_turn or move.is_interrupted or style != before:
            pieces.append([])
            due = move.ply
        pieces[-1].append(move)
        due = None if due is None else due + 1
    if stretch.result is None and prose_follows(page.text, stretch.moves[-1].end):
        _part_last(pieces)
    return pieces


def _part_last(pieces: list[list[Written]]) -> None:
    """A last move with no number may be the first word of a note."""
    if len(pieces[-1]) > 1 and pieces[-1][-1].number is None:
        pieces.append([pieces[-1].pop()])


def _shape(page: Page, stretch: Stretch) -> int:
    text, start = page.text, stretch.moves[0].start
    if not page.starts_line(start):
        return ROW * _is_table(text, stretch.moves[1:])
    indent = page.indent_at(start)
    tail, _, below = text[stretch.end : stretch.end + _NEAR].partition("\n")
    is_slight = 3 * len(tail) <= stretch.end - start or (indent > 3 and len(tail) < 40)
    is_row = (
        NO_WORDS.fullmatch(tail)
        or _is_table(text, stretch.moves)
        or (is_slight and len(tail) < _NEAR and _BLANK_LINE.match(below))
    )
    return LEADING | ROW * bool(is_row) | INDENTED * (indent > 1)


def _is_table(text: str, moves: list[Written]) -> bool:
    """Whether two lines in a row hold one numbered pair of moves each."""
    heads = [
        index
        for index, move in enumerate(moves[:8])
        if move.number and text[max(move.start - 40, 0) : move.start].rstrip(" \t|")[-1:] in "\n"
    ]
    return any(head + 2 in heads for head in heads)


def _is_doubted(text: str, stretch: Stretch) -> bool:
    start = stretch.moves[0].start
    cue = _BEFORE_SIDE_LINE.search(text, max(start - 50, 0), start)
    return bool(cue or (len(stretch.moves) < 5 and _AFTER_SIDE_LINE.match(text, stretch.end)))

"""Written moves that follow one another with no prose between them."""

import re
from dataclasses import dataclass, field

from chesslang import ir
from chesslang.extraction.cues import LEADER, is_filler, prose_follows
from chesslang.extraction.misprints import with_misprints
from chesslang.extraction.page import Page
from chesslang.extraction.tokens import ASIDE, TRANSPARENT, Token
from chesslang.registry.dialect import Dialect
from chesslang.rules.pieces import NO_SQUARE, PAWN

_HIGHEST_NUMBER = 999  # Higher ones are years and ratings.
_FULL_STOP = re.compile(r"\.\s++")


@dataclass(slots=True, eq=False)
class Written:
    """A move as the page gives it. Its token is a fault where it cannot be read."""

    token: Token
    number: Token | None
    for_black: bool
    end: int
    """With its glyphs."""
    is_interrupted: bool = False
    """An aside or a comment stands between it and the move before."""
    glyphs: list[ir.Nag] = field(default_factory=list)

    @property
    def start(self) -> int:
        return (self.number or self.token).start

    @property
    def value(self) -> int | None:
        number = self.number.instruction if self.number else None
        return number.value if isinstance(number, ir.MoveNumber) else None

    @property
    def is_square(self) -> bool:
        """Whether it says no more than the name of a square would."""
        move = self.token.instruction
        if not isinstance(move, ir.MovePattern) or move.target.square == NO_SQUARE:
            return False
        is_push = move.origin.square == NO_SQUARE and move.origin.files & move.target.files
        return move.role == PAWN and not move.marks and bool(is_push)

    @property
    def ply(self) -> int | None:
        """How many moves come before it, by its number."""
        value = self.value
        return None if value is None else 2 * value - 2 + self.for_black


@dataclass(slots=True, eq=False)
class Stretch:
    moves: list[Written]
    end: int
    """With any asides and result."""
    result: Token | None = None
    is_scored: bool = False
    """Its result is in figures, and not in words."""


def stretches(page: Page, tokens: list[Token], dialect: Dialect) -> list[Stretch]:
    """Those outside the asides."""
    text, found = page.text, list[Stretch]()
    current: Stretch | None = None
    number: Token | None = None
    at, is_interrupted = 0, False
    for token in with_misprints(text, tokens, dialect):
        gap_start, at = at, token.end
        if not is_filler(text, gap_start, token.start):
            current = number = None
        if isinstance(token.instruction, ir.MoveNumber):
            number = token if 0 < token.instruction.value <= _HIGHEST_NUMBER else None
        elif token.kind in (ir.MOVE, ir.ERROR):
            lead = text[number.start if number else max(token.start - 4, gap_start) : token.start]
            move = Written(token, number, _is_for_black(number, lead), token.end, is_interrupted)
            if current is None or _starts_afresh(page, current, move):
                found.append(current := Stretch([], token.end))
            current.moves.append(move)
            current.end, number, is_interrupted = token.end, None, False
        elif token.kind in TRANSPARENT and current is not None:
            last, current.end = current.moves[-1], token.end
            if isinstance(token.instruction, ir.Nag) and token.start - last.end < 3:
                last.glyphs.append(token.instruction)
                last.end = token.end
            is_interrupted = is_interrupted or token.kind in (ir.COMMENT, ASIDE)
        elif token.kind not in TRANSPARENT:
            is_remark = token.is_worded(text) and prose_follows(text, token.end)
            if token.kind == ir.RESULT and current is not None and not is_remark:
                current.result, current.end = token, token.end
                current.is_scored = not token.is_worded(text)
            current = number = None
    return found


def _is_for_black(number: Token | None, lead: str) -> bool:
    if number is None:
        return lead.rstrip().endswith(("..", "…"))
    assert isinstance(number.instruction, ir.MoveNumber)
    return number.instruction.for_black or LEADER.search(lead) is not None


def _starts_afresh(page: Page, stretch: Stretch, move: Written) -> bool:
    """A new game may follow one with no result, and a note may start or end with a move."""
    text, last = page.text, stretch.moves[-1]
    is_on_new_line = "\n" in text[stretch.end : move.start]
    ends_sentence = _FULL_STOP.fullmatch(text, last.end, move.start) is not None
    if move.number is None:
        is_row = is_on_new_line and last.number is not None and page.starts_line(last.start)
        is_note = prose_follows(text, move.token.end) and not move.is_interrupted
        return is_note and (is_row or ends_sentence)
    if move.ply == 0 and (len(stretch.moves) > 1 or last.ply != 0):
        return True
    is_row = is_on_new_line and page.starts_line(move.start)
    return (ends_sentence or is_row) and not page.starts_line(stretch.moves[0].start)

"""Joins moves into sequences. A sequence is a series of moves with no prose between them."""

import re
from dataclasses import dataclass, field

from chesslang import ir
from chesslang.extraction.cues import ELLIPSIS, is_filler, prose_follows
from chesslang.extraction.documents.document import Document
from chesslang.extraction.moves.damaged_rows import recover_damaged_rows
from chesslang.extraction.moves.misprints import mark_misprints
from chesslang.extraction.moves.tokenizer import GROUP, TRANSPARENT, ProseToken
from chesslang.registry.dialect import Dialect
from chesslang.rules.pieces import NO_SQUARE, PAWN

_HIGHEST_NUMBER = 999  # Higher ones are years and ratings.
_FULL_STOP = re.compile(r"\.\s++")


@dataclass(slots=True, eq=False)
class PrintedMove:
    """A move with its number and NAGs. Its token is an error token if it cannot be read."""

    token: ProseToken
    number_token: ProseToken | None
    for_black: bool
    end: int
    """Where it ends, after its NAGs."""
    is_interrupted: bool = False
    """A bracket group or a comment stands between it and the move before."""
    nags: list[ir.Nag] = field(default_factory=list)

    @property
    def start(self) -> int:
        return (self.number_token or self.token).start

    @property
    def number(self) -> int | None:
        number = self.number_token.instruction if self.number_token else None
        return number.value if isinstance(number, ir.MoveNumber) else None

    @property
    def ply(self) -> int | None:
        """How many plies come before it, according to its number."""
        number = self.number
        return None if number is None else 2 * number - 2 + self.for_black

    @property
    def is_square(self) -> bool:
        """Whether it could be just the name of a square, as `e4` could."""
        move = self.token.instruction
        if not isinstance(move, ir.MovePattern) or move.target.square == NO_SQUARE:
            return False
        is_push = move.origin.square == NO_SQUARE and move.origin.files & move.target.files
        return move.role == PAWN and not move.marks and bool(is_push)


@dataclass(slots=True, eq=False)
class MoveSequence:
    moves: list[PrintedMove]
    end: int
    """Where it ends, after any bracket groups and its result."""
    result: ProseToken | None = None
    has_numeric_result: bool = False
    """Its result is written like `1-0`, and not in words."""

    @property
    def start(self) -> int:
        return self.moves[0].start


def find_sequences(
    document: Document, tokens: list[ProseToken], dialect: Dialect
) -> list[MoveSequence]:
    """Return the sequences that the tokens make. Those inside bracket groups are left out."""
    text, found = document.text, list[MoveSequence]()
    current: MoveSequence | None = None
    number: ProseToken | None = None
    at, is_interrupted = 0, False
    for token in mark_misprints(text, recover_damaged_rows(text, tokens, dialect), dialect):
        gap_start, at = at, token.end
        if not is_filler(text, gap_start, token.start):
            current = number = None
        if isinstance(token.instruction, ir.MoveNumber):
            number = token if 0 < token.instruction.value <= _HIGHEST_NUMBER else None
        elif token.kind in (ir.MOVE, ir.ERROR):
            lead = text[number.start if number else max(token.start - 4, gap_start) : token.start]
            for_black = _is_for_black(number, lead)
            move = PrintedMove(token, number, for_black, token.end, is_interrupted)
            if current is None or _starts_new_sequence(document, current, move):
                found.append(current := MoveSequence([], token.end))
            current.moves.append(move)
            current.end, number, is_interrupted = token.end, None, False
        elif token.kind in TRANSPARENT and current is not None:
            last, current.end = current.moves[-1], token.end
            if isinstance(token.instruction, ir.Nag) and token.start - last.end < 3:
                last.nags.append(token.instruction)
                last.end = token.end
            is_interrupted = is_interrupted or token.kind in (ir.COMMENT, GROUP)
        elif token.kind not in TRANSPARENT:
            is_remark = token.has_letters(text) and prose_follows(text, token.end)
            if token.kind == ir.RESULT and current is not None and not is_remark:
                current.result, current.end = token, token.end
                current.has_numeric_result = not token.has_letters(text)
            current = number = None
    return found


def _is_for_black(number: ProseToken | None, lead: str) -> bool:
    """Return whether the text that leads to a move has an ellipsis in the place of White's move."""
    if number is None:
        return lead.rstrip().endswith(("..", "…", ". ."))
    assert isinstance(number.instruction, ir.MoveNumber)
    return number.instruction.for_black or ELLIPSIS.search(lead) is not None


def _starts_new_sequence(document: Document, sequence: MoveSequence, move: PrintedMove) -> bool:
    """Return whether a move starts a new game or a note, although no prose stands before it."""
    text, last = document.text, sequence.moves[-1]
    is_on_new_line = "\n" in text[sequence.end : move.start]
    ends_sentence = _FULL_STOP.fullmatch(text, last.end, move.start) is not None
    if move.number is None:
        ends_row = is_on_new_line and last.number is not None and document.starts_line(last.start)
        is_note = prose_follows(text, move.token.end) and not move.is_interrupted
        return is_note and (ends_row or ends_sentence)
    if move.ply == 0 and (len(sequence.moves) > 1 or last.ply != 0):
        return True
    starts_row = is_on_new_line and document.starts_line(move.start)
    return (ends_sentence or starts_row) and not document.starts_line(sequence.start)

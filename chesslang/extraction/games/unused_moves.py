"""Finds the numbered moves that are in no game and in no game's notes."""

from collections.abc import Iterator
from dataclasses import dataclass

from chesslang import ir
from chesslang.codes import Code
from chesslang.diagnostics import count_of
from chesslang.extraction.moves.sections import SectionBreaks
from chesslang.extraction.moves.sequences import MoveSequence
from chesslang.extraction.search.candidates import Scope
from chesslang.interpreter.problems import Message

_LONGEST_GAP = 2_000  # Moves that are closer than this, under one heading, are reported together.
_FEWEST_MOVES = 2  # A single move without a result is only a mention.


@dataclass
class UnusedMoves:
    """A passage of unused moves. `first` is the span of its first move."""

    first: ir.Span
    end: int
    count: int
    starts_at_move_one: bool
    has_result: bool = False

    def describe(self) -> Message:
        label, advice = "the position before them is not known", ""
        if self.starts_at_move_one:
            label = "they are too few for a game, or start from a position that is not known"
            advice = "--min-plies admits shorter games"
        message = f"{count_of(self.count, 'move')} from here on could not be put in any game"
        return Message(Code.UNUSED_MOVES, message, label, advice=advice)


def find_unused_moves(
    length: int, scopes: list[Scope], used: list[ir.Span], breaks: SectionBreaks
) -> list[UnusedMoves]:
    """`length` is that of the document's text, and `used` holds the spans of its games."""
    is_used = bytearray(length)
    for start, end in used:
        is_used[start:end] = b"\1" * (end - start)
    passages: list[UnusedMoves] = []
    for sequence, offsets in sorted(_unused_sequences(scopes, is_used), key=lambda pair: pair[1]):
        last, start = passages[-1] if passages else None, offsets[0]
        is_near = last is not None and start - last.end < _LONGEST_GAP
        if not (last and is_near) or _is_divided(last.end, start, is_used, breaks):
            span = (start, min(move.end for move in sequence.moves if move.start >= start))
            passages.append(last := UnusedMoves(span, start, 0, sequence.moves[0].ply == 0))
        last.end, last.count = max(last.end, sequence.end), last.count + len(offsets)
        last.has_result |= sequence.has_numeric_result
    return [passage for passage in passages if passage.count >= _FEWEST_MOVES or passage.has_result]


def _unused_sequences(
    scopes: list[Scope], is_used: bytearray
) -> Iterator[tuple[MoveSequence, list[int]]]:
    """Yield each numbered sequence with the offsets of its unused moves.

    Several dialects may read the same moves. The one that reads the longest sequence counts them.
    """
    sequences = {fragment.sequence: None for scope in scopes for fragment in scope.fragments}
    is_counted = bytearray(is_used)
    for sequence in sorted(sequences, key=lambda sequence: -len(sequence.moves)):
        moves = [move for move in sequence.moves if move.token.kind == ir.MOVE]
        moves = [move for move in moves if not is_counted[move.token.end - 1]]
        if any(move.number for move in moves):
            for move in moves:
                is_counted[move.start : move.end] = b"\1" * (move.end - move.start)
            yield sequence, [move.start for move in moves]


def _is_divided(start: int, end: int, is_used: bytearray, breaks: SectionBreaks) -> bool:
    return 1 in is_used[start:end] or breaks.headings.any_between(start, end)

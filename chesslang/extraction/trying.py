"""Trying written moves on the board, on every reading that an ambiguous one allows."""

from collections.abc import Sequence

from chesslang import ir
from chesslang.extraction.stretches import Written
from chesslang.interpreter.lookahead import matches_check_mark
from chesslang.interpreter.resolve import find_plain_move, resolve
from chesslang.interpreter.tree import Line
from chesslang.rules.board import NO_MOVE, NULL_MOVE, Board

_MOST_READINGS = 8


def tried(lines: Sequence[Line], moves: Sequence[Written]) -> tuple[list[Line], int]:
    """New lines that go on from the given ones with all of the moves, and how many are legal."""
    readings = [Line(line.position, line, len(line.moves)) for line in lines]
    for count, written in enumerate(moves):
        pattern = written.token.instruction
        if not isinstance(pattern, ir.MovePattern):
            return [], count
        readings = [one for line in readings for one in _after(line, pattern)][:_MOST_READINGS]
        if not readings:
            return [], count
    return readings, len(moves)


def legal_share(start: Board, moves: Sequence[Written]) -> float:
    """If each side passes where its move is not legal. That is low for moves from a diagram."""
    lines, legal = [Line(start)], 0
    for move in moves:
        after, count = tried(lines, [move])
        if not after and lines[0].position.in_check:
            break
        if not after:
            after = [_copy(lines[0])]
            after[0].play(NULL_MOVE)
        lines, legal = after, legal + count
    return legal / len(moves)


def _after(line: Line, pattern: ir.MovePattern) -> list[Line]:
    """The line itself is the first of them."""
    move = find_plain_move(line.position, pattern)
    moves = [move] if move != NO_MOVE else resolve(line, pattern)
    if len(moves) > 1:
        likely = [one for one in moves if matches_check_mark(line.position, pattern, one)] or moves
        moves = likely if pattern.marks & (ir.CHECK | ir.CHECKMATE) else moves
        moves.sort(key=lambda one: one not in likely)
    lines = [line, *(_copy(line) for _ in moves[1:])][: len(moves)]
    for one, move in zip(lines, moves, strict=True):
        one.play(move)
    return lines


def _copy(line: Line) -> Line:
    twin = Line(line.start, line.parent, line.branch_ply)
    twin.position = line.position.copy()
    twin.moves.extend(line.moves)
    return twin

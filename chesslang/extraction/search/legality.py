"""Tries printed moves on the board. An ambiguous move gives one line for each way to read it."""

from collections.abc import Sequence

from chesslang import ir
from chesslang.extraction.moves.sequences import PrintedMove
from chesslang.extraction.moves.tokenizer import ProseToken
from chesslang.interpreter.lookahead import matches_check_mark
from chesslang.interpreter.resolve import find_plain_move, resolve
from chesslang.interpreter.tree import Line
from chesslang.rules.board import NO_MOVE, NULL_MOVE, Board
from chesslang.rules.pieces import NO_ROLE, PAWN

_MOST_LINES = 8


def try_moves(lines: Sequence[Line], moves: Sequence[PrintedMove]) -> tuple[list[Line], int]:
    """Return new lines that continue the given ones with all the moves, and how many are legal.

    There are no such lines if one of the moves is illegal in every reading.
    """
    readings = [Line(line.position, line, len(line.moves)) for line in lines]
    for count, move in enumerate(moves):
        readings = [new for line in readings for new in _play(line, move.token)][:_MOST_LINES]
        if not readings:
            return [], count
    return readings, len(moves)


def legal_share(start: Board, moves: Sequence[PrintedMove]) -> float:
    """Return the share of the moves that are legal, if a side passes where its move is not.

    It is high for a game with a misprint, and low for moves that start from another position.
    """
    lines, legal = [Line(start)], 0
    for move in moves:
        after, count = try_moves(lines, [move])
        if not after and lines[0].position.in_check:
            break
        if not after:
            after = [_copy(lines[0])]
            after[0].play(NULL_MOVE)
        lines, legal = after, legal + count
    return legal / len(moves)


def legal_readings(line: Line, token: ProseToken) -> list[tuple[int, int]]:
    """Return the legal moves that a token can mean, each with the role of its unknown piece.

    An unknown piece is a pawn only if no other piece can make the move.
    """
    if token.by_role is None:
        return [(move, NO_ROLE) for move in _legal_moves(line, token.instruction)]
    readings = [
        (move, role)
        for role, pattern in token.by_role.items()
        for move in _legal_moves(line, pattern)
    ]
    return [reading for reading in readings if reading[1] != PAWN] or readings


def _legal_moves(line: Line, pattern: ir.Instruction) -> list[int]:
    """Return the moves that fit a pattern. Those that also fit its check mark come first."""
    if not isinstance(pattern, ir.MovePattern):
        return []
    move = find_plain_move(line.position, pattern)
    moves = [move] if move != NO_MOVE else resolve(line, pattern)
    if len(moves) < 2:
        return moves
    likely = [move for move in moves if matches_check_mark(line.position, pattern, move)]
    if likely and pattern.marks & (ir.CHECK | ir.CHECKMATE):
        return likely
    return sorted(moves, key=lambda move: move not in likely)


def _play(line: Line, token: ProseToken) -> list[Line]:
    """Play each reading of a token. The first is played on the line itself, the rest on copies."""
    readings = legal_readings(line, token)
    lines = [line, *(_copy(line) for _ in readings[1:])][: len(readings)]
    for continued, (move, _) in zip(lines, readings, strict=True):
        continued.play(move)
    return lines


def _copy(line: Line) -> Line:
    twin = Line(line.start, line.parent, line.branch_ply)
    twin.position = line.position.copy()
    twin.moves.extend(line.moves)
    return twin

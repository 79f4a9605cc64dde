"""Chooses the one move that a pattern means, where the interpreter's fast loop cannot.

In a notation that asks for it, such as descriptive notation, an ambiguous move is settled first by
its mark of check and then by the moves that follow it.
"""

from chesslang.codes import Code
from chesslang.interpreter.checks import misnamed_piece
from chesslang.interpreter.lookahead import Lookahead, matches_check_mark
from chesslang.interpreter.problems import Message, ambiguity, describe_move
from chesslang.interpreter.resolve import resolve
from chesslang.interpreter.tree import Line
from chesslang.interpreter.unchecked import unchecked_move
from chesslang.ir import MovePattern
from chesslang.rules.board import NO_MOVE, origin_of


def choose_move(
    line: Line, pattern: MovePattern, has_rules: bool, lookahead: Lookahead, index: int
) -> tuple[int, Message | None]:
    """Return the move for the pattern at a token's index, and any warning about it.

    If there is no single move, return NO_MOVE, with the error if that is known already.
    """
    position = line.position
    if not has_rules and (move := unchecked_move(position, pattern)) != NO_MOVE:
        return move, misnamed_piece(position, pattern, move)
    moves = resolve(line, pattern)
    if len(moves) < 2 or not pattern.lookahead:
        return moves[0] if len(moves) == 1 else NO_MOVE, None
    preferred = [move for move in moves if matches_check_mark(position, pattern, move)]
    if len(preferred) == 1:
        return preferred[0], None
    survivors = lookahead.best_moves(line, pattern, moves, index)
    if len(survivors) > 1:
        cause = ambiguity(position, survivors)
        cause.notes = ("the moves that follow do not decide between them",)
        if lookahead.steps_left <= 0:
            cause.notes = ("the search through the moves that follow gave up at its limit",)
        return NO_MOVE, cause
    others = [describe_move(position, other) for other in moves if other != survivors[0]]
    return survivors[0], Message(
        Code.RESOLVED_AMBIGUITY,
        f"this ambiguous move is read as {describe_move(position, survivors[0])}",
        "the moves that follow fit that reading best",
        notes=(f"it could also be {' or '.join(others)}",),
        fixes=survivors,
        squares=[origin_of(other) for other in moves],
    )

"""Chooses between the legal moves that fit an ambiguous pattern.

In a notation that asks for it, such as descriptive notation, an ambiguous move is settled first by
its mark of check and then by the moves that follow it.
"""

from chesslang.codes import Code
from chesslang.interpreter.lookahead import Lookahead, matches_check_mark
from chesslang.interpreter.problems import Message, ambiguity, describe_move
from chesslang.interpreter.tree import Line
from chesslang.ir import MovePattern
from chesslang.rules.board import NO_MOVE, origin_of


def disambiguate(
    line: Line, pattern: MovePattern, moves: list[int], lookahead: Lookahead, index: int
) -> tuple[int, Message | None]:
    """Return the one of `moves` that the pattern at a token's index means, and any warning.

    If nothing decides between them, return NO_MOVE with the error.
    """
    position = line.position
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

"""Explains each way in which castling can fail."""

from chesslang.codes import Code
from chesslang.diagnostics import join_words
from chesslang.interpreter.castling_rights import WING_NAMES
from chesslang.interpreter.problems import Message
from chesslang.interpreter.tree import Line
from chesslang.rules.attacks import PIECES
from chesslang.rules.board import (
    NO_MOVE,
    Board,
    castling_index,
    destination_of,
    origin_of,
)
from chesslang.rules.movegen import attack_on_castling_path, castling_blockers, castling_move
from chesslang.rules.pieces import (
    EITHER_WING,
    KING,
    KING_WING,
    NO_SQUARE,
    QUEEN_WING,
    ROOK,
    SIDE_NAMES,
    SQUARE_NAMES,
)
from chesslang.rules.wording import piece_on, player


def explain_castling(line: Line, wing: int) -> Message:
    """Return why the side to move cannot castle on a wing."""
    position = line.position
    if not position.variant.has_castling:
        return Message(
            Code.CASTLING_RIGHT_LOST, f"there is no castling in {position.variant.title}"
        )
    if wing == EITHER_WING:
        cause, other = explain_castling(line, KING_WING), explain_castling(line, QUEEN_WING)
        cause.notes = (f"{other.message} either: {other.label}",)
        return cause
    message = f"{player(position.turn)} cannot castle {WING_NAMES[wing]}"
    move = castling_move(position, wing)
    if move == NO_MOVE:
        label, square = _how_the_right_went(line, wing)
        return Message(Code.CASTLING_RIGHT_LOST, message, label, squares=[square])
    if blockers := castling_blockers(position, move):
        pieces = join_words([piece_on(position, square) for square in blockers], "and")
        label = f"{pieces} {'is' if len(blockers) == 1 else 'are'} in the way"
        return Message(Code.CASTLING_BLOCKED, message, label, squares=blockers)
    square, attacker = attack_on_castling_path(position, move)
    if attacker == NO_SQUARE:
        return not_castling([move])
    enemy, name = piece_on(position, attacker), SQUARE_NAMES[square]
    if square == origin_of(move) and position.in_check:
        how, label = "out of", f"the king on {name} is in check from {enemy}"
    elif square == destination_of(move):
        how, label = "into", f"the king would land on {name}, which {enemy} attacks"
    else:
        how, label = "through", f"the king would cross {name}, which {enemy} attacks"
    return Message(
        Code.CASTLING_IN_CHECK, f"{message} {how} check", label, squares=[square, attacker]
    )


def not_castling(fixes: list[int]) -> Message:
    """Report a text that says it castles but describes some other move."""
    label = "castling moves the king towards its rook, and neither captures nor promotes"
    return Message(Code.WRONG_PIECE, "this does not describe a castling move", label, fixes=fixes)


def _how_the_right_went(line: Line, wing: int) -> tuple[str, int]:
    """Replay the game to find how a right was lost. Return the reason and a square to mark."""
    side = line.position.turn
    index = castling_index(side, wing)
    start, moves = line.history()
    king, rook = start.castling.kings[side], start.castling.rooks[index]
    position = start.copy()
    for move in moves if start.castling_rights >> index & 1 else []:
        when = f"at move {position.fullmove_number}"
        position.make(move)
        if not position.castling_rights >> index & 1:
            if origin_of(move) == king:
                return f"the king moved {when}", line.position.king_of(side)
            fate = "moved" if origin_of(move) == rook else "was captured"
            return f"the rook from {SQUARE_NAMES[rook]} {fate} {when}", rook
    return _why_never(line.position, wing), line.position.king_of(side)


def _why_never(position: Board, wing: int) -> str:
    """Return why the game started without a right."""
    side = position.turn
    king, rook = position.castling.kings[side], position.castling.rooks[castling_index(side, wing)]
    if not position.chess960:
        if position.cells[king] != PIECES[side][KING]:
            return f"the king is not on {SQUARE_NAMES[king]}"
        if position.cells[rook] != PIECES[side][ROOK]:
            return f"there is no {SIDE_NAMES[side]} rook on {SQUARE_NAMES[rook]}"
    return "the starting position does not give that right"

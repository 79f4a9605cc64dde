"""Warnings for what the text says and the board contradicts, such as a false mark of check."""

from chesslang.codes import Code
from chesslang.diagnostics import join_words
from chesslang.interpreter.problems import Message
from chesslang.interpreter.tree import PlayedGame
from chesslang.ir import (
    BLACK_WINS,
    CAPTURE,
    CHECK,
    CHECKMATE,
    DRAWN,
    EN_PASSANT,
    NO_RESULT,
    UNFINISHED,
    WHITE_WINS,
    MovePattern,
)
from chesslang.rules.attacks import ROLE_OF, SIDE_OF
from chesslang.rules.board import EN_PASSANT_FLAG, Board, destination_of, origin_of
from chesslang.rules.movegen import GIVES_CHECK, NO_CHECK, check_level_of, has_ended
from chesslang.rules.outcome import find_ending
from chesslang.rules.pieces import NO_ROLE, NO_SIDE, ROLE_NAMES, SIDE_NAMES, SQUARE_NAMES
from chesslang.rules.wording import player

_RESULT_BY_WINNER = (WHITE_WINS, BLACK_WINS, DRAWN)
_OUTCOMES = {
    WHITE_WINS: "White won",
    BLACK_WINS: "Black won",
    DRAWN: "the game was drawn",
    UNFINISHED: "the game is unfinished",
}


def find_false_marks(marks: int, move: int, captured: int, after: Board) -> Message | None:
    """Report any mark of capture, check or mate that is untrue of a move that led to `after`."""
    untrue: list[tuple[str, str]] = []
    if marks & CAPTURE and captured == NO_ROLE:
        untrue.append(("captures nothing", f"{SQUARE_NAMES[destination_of(move)]} was empty"))
    if marks & EN_PASSANT and not move & EN_PASSANT_FLAG:
        untrue.append(("is not en passant", "marked as en passant"))
    # Servers put either mark on a move that ends a variant's game, whether or not it gives check.
    if marks & (CHECK | CHECKMATE) and not has_ended(after):
        level = check_level_of(after)
        if level == NO_CHECK:
            label = f"marked as {'check' if marks & CHECK else 'mate'}"
            untrue.append(("does not give check", label))
        elif level == GIVES_CHECK and marks & CHECKMATE:
            untrue.append(("gives check, not checkmate", f"{player(after.turn)} still has a move"))
    if not untrue:
        return None
    message = join_words([claim for claim, _ in untrue], "and")
    return Message(Code.FALSE_MARK, f"this move {message}", untrue[0][1], fixes=[move])


def misnamed_piece(position: Board, pattern: MovePattern, move: int) -> Message | None:
    """Report a move, played without the rules, that names another piece than the one it moves."""
    piece = position.cells[origin_of(move)]
    if pattern.is_drop:
        return None
    if pattern.role in (NO_ROLE, ROLE_OF[piece]) and pattern.side in (NO_SIDE, SIDE_OF[piece]):
        return None
    actual = f"{SIDE_NAMES[SIDE_OF[piece]]} {ROLE_NAMES[ROLE_OF[piece]]}"
    message = f"the piece on {SQUARE_NAMES[origin_of(move)]} is a {actual}"
    return Message(Code.MISNAMED_PIECE, message, "it is moved all the same")


def false_result(game: PlayedGame) -> Message | None:
    """Report a result that contradicts the Result tag or the final position."""
    if game.result and game.tagged_result and game.result != game.tagged_result:
        label = f"this says {_OUTCOMES[game.result]}, the tag that {_OUTCOMES[game.tagged_result]}"
        return Message(Code.RESULT_MISMATCH, "the result contradicts the Result tag", label)
    claimed = game.result or game.tagged_result
    if claimed in (NO_RESULT, UNFINISHED) or game.placement_only:
        return None
    ending = find_ending(game.main_line.position)
    if ending is None or _RESULT_BY_WINNER[ending.winner] == claimed:
        return None
    label = f"this says {_OUTCOMES[claimed]}, but {_OUTCOMES[_RESULT_BY_WINNER[ending.winner]]}"
    if has_ended(game.main_line.position):
        message = "the result contradicts the final position"
        return Message(Code.RESULT_MISMATCH, message, label, notes=(ending.reason,))
    return Message(Code.RESULT_MISMATCH, f"the result contradicts the {ending.status}", label)

"""Claims that the board contradicts, but that do not stop a game."""

from chesslang.diagnostics import join_words
from chesslang.interpreter.problems import Message, player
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
from chesslang.rules.movegen import has_legal_move
from chesslang.rules.pieces import NO_ROLE, NO_SIDE, ROLE_NAMES, SIDE_NAMES, SQUARE_NAMES, WHITE

_OUTCOMES = {
    WHITE_WINS: "White won",
    BLACK_WINS: "Black won",
    DRAWN: "the game was drawn",
    UNFINISHED: "the game is unfinished",
}


def find_false_marks(marks: int, move: int, victim: int, after: Board) -> Message | None:
    """What is untrue in the marks of a move that has just been played."""
    untrue: list[tuple[str, str]] = []
    if marks & CAPTURE and victim == NO_ROLE:
        untrue.append(("captures nothing", f"{SQUARE_NAMES[destination_of(move)]} was empty"))
    if marks & EN_PASSANT and not move & EN_PASSANT_FLAG:
        untrue.append(("is not en passant", "marked as en passant"))
    if marks & (CHECK | CHECKMATE) and not after.in_check:
        untrue.append(("does not give check", f"marked as {'check' if marks & CHECK else 'mate'}"))
    elif marks & CHECKMATE and has_legal_move(after):
        untrue.append(("gives check, not checkmate", f"{player(after.turn)} still has a move"))
    if not untrue:
        return None
    message = join_words([fault for fault, _ in untrue], "and")
    return Message("false-mark", f"this move {message}", untrue[0][1], fixes=[move])


def misnamed_piece(position: Board, pattern: MovePattern, move: int) -> Message | None:
    """Without the rules, a move takes whatever stands on its origin."""
    piece = position.cells[origin_of(move)]
    if pattern.role in (NO_ROLE, ROLE_OF[piece]) and pattern.side in (NO_SIDE, SIDE_OF[piece]):
        return None
    actual = f"{SIDE_NAMES[SIDE_OF[piece]]} {ROLE_NAMES[ROLE_OF[piece]]}"
    message = f"the piece on {SQUARE_NAMES[origin_of(move)]} is a {actual}"
    return Message("misnamed-piece", message, "it is moved all the same")


def _result_without_a_move(position: Board) -> str:
    if not position.in_check:
        return DRAWN
    return BLACK_WINS if position.turn == WHITE else WHITE_WINS


def false_result(game: PlayedGame) -> Message | None:
    if game.result and game.tagged_result and game.result != game.tagged_result:
        label = f"this says {_OUTCOMES[game.result]}, the tag that {_OUTCOMES[game.tagged_result]}"
        return Message("result-mismatch", "the result contradicts the Result tag", label)
    claimed = game.result or game.tagged_result
    if claimed in (NO_RESULT, UNFINISHED) or game.placement_only:
        return None
    forced = _result_without_a_move(game.main_line.position)
    if forced == claimed or has_legal_move(game.main_line.position):
        return None
    ending = "stalemate" if forced == DRAWN else "checkmate"
    label = f"this says {_OUTCOMES[claimed]}, but {_OUTCOMES[forced]}"
    return Message("result-mismatch", f"the result contradicts the {ending}", label)

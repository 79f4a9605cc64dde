"""Builds the board that a set-up instruction describes, and reports what is wrong with it."""

from dataclasses import replace

from chesslang.codes import Code
from chesslang.grammar import vocabulary
from chesslang.interpreter.castling_rights import grant_rights
from chesslang.interpreter.problems import Message, variant_needed
from chesslang.interpreter.resolve import resolve
from chesslang.interpreter.tree import Line
from chesslang.ir import MovePattern, SetUp, Span
from chesslang.rules.attacks import EMPTY, FORWARD, PIECES, ROLE_OF, SIDE_OF
from chesslang.rules.board import Board, home_castling_rights
from chesslang.rules.pieces import (
    BLACK,
    KING,
    NO_SIDE,
    NO_SQUARE,
    PAWN,
    SIDE_NAMES,
    SQUARE_NAMES,
    WHITE,
)
from chesslang.rules.variant import STANDARD, Objection, Variant
from chesslang.rules.variants import may_be_chess960, start_position, variant_with
from chesslang.rules.wording import piece_on, player


def build_position(given: SetUp, variant: str = "") -> tuple[Board, list[Message], list[Message]]:
    """Return a new board under a variant's rules, with the errors in it and the warnings."""
    start = start_position(variant)
    if given.cells is None:
        return start.copy(), [], []
    placement = given.spans.get("placement")
    if given.turn == NO_SIDE:
        position = position_from_placement(given.cells, start.variant)
        errors = _add_variant_state(position, given)
        flaws = position.variant.flaws(position)
        return position, errors, [_message(flaw, Code.ODD_POSITION, placement) for flaw in flaws]

    position = Board(given.cells, start.variant)
    position.turn, position.chess960 = given.turn, start.chess960
    position.halfmove_clock, position.fullmove_number = given.halfmove_clock, given.fullmove_number
    position.update_check_state()
    # Under the wrong rules, a position's other flaws would only mislead.
    errors = _add_variant_state(position, given)
    if not errors:
        flaws = position.variant.flaws(position) or opposite_check(position)
        errors = [_message(flaw, flaw.code, placement) for flaw in flaws]
    if given.en_passant != NO_SQUARE:
        errors += _add_en_passant(position, given)
    position.is_invalid = bool(errors)
    warnings = grant_rights(position, given, may_be_chess960(variant))
    if given.fullmove_number == 0:
        position.fullmove_number = 1
        span = given.spans.get("fullmove_number")
        warnings.append(
            Message(Code.MENDED_POSITION, "moves count from 1", "0 is read as 1", span=span)
        )
    return position, errors, warnings


def position_from_placement(cells: bytes | bytearray, variant: Variant = STANDARD) -> Board:
    """Return a board of which only the pieces are known.

    It is White's turn unless Black is in check, and kings and rooks at home may castle.
    """
    position = Board(cells, variant)
    position.castling_rights = home_castling_rights(position)
    position.update_check_state()
    if opposite_check(position):
        position.turn = BLACK
        position.update_check_state()
    position.is_invalid = bool(variant.flaws(position) or opposite_check(position))
    return position


def infer_turn(start: Board, pattern: MovePattern, for_black: bool) -> Board:
    """Complete a bare placement from its first move: whose turn it is, and any en passant."""
    side = BLACK if for_black else pattern.side
    if side == NO_SIDE and pattern.origin.square != NO_SQUARE:
        side = SIDE_OF[start.cells[pattern.origin.square]]
    trials = []
    for turn in [start.turn, 1 - start.turn] if side == NO_SIDE else [side]:
        position = start.copy()
        position.turn = turn
        position.update_check_state()
        position.is_invalid = position.is_invalid or bool(opposite_check(position))
        trials.append(position)
        for square in pattern.target.squares(turn):
            if not _en_passant_flaw(position, square):
                trials.append(position.copy())
                trials[-1].en_passant = square
    return next((trial for trial in trials if resolve(Line(trial), pattern)), trials[0])


def opposite_check(position: Board) -> list[Objection]:
    """Object if the side that has just moved is in check."""
    king, checker = position.enemy_king, position.opposite_checker()
    if checker == NO_SQUARE:
        return []
    message = f"{player(1 - position.turn)} is in check, but it is {player(position.turn)}'s move"
    if ROLE_OF[position.cells[checker]] == KING:
        message = "the kings stand next to each other"
    label = f"{piece_on(position, checker)} attacks {piece_on(position, king)}"
    return [Objection(message, label, [king, checker])]


def _message(flaw: Objection, code: Code, span: Span | None) -> Message:
    return Message(code, flaw.message, flaw.label, squares=flaw.squares, span=span)


def _add_variant_state(position: Board, given: SetUp) -> list[Message]:
    """Set the pockets, the promoted pieces and the check counts, or return why they cannot be."""
    if given.pockets is not None or given.promoted:
        if not position.variant.has_pockets:
            return [_unwanted_pockets(position, given)]
        position.pockets, position.promoted = bytes(sorted(given.pockets or b"")), given.promoted
    if given.checks_left or given.checks_given:
        return _add_check_counts(position, given)
    return []


def _unwanted_pockets(position: Board, given: SetUp) -> Message:
    """Report pockets or promoted pieces in a variant that has no drops."""
    what = "promoted pieces" if given.pockets is None else "pockets"
    error = variant_needed(position, what, variant_with("has_pockets"))
    start, end = given.spans.get("pocket") or given.spans["placement"]
    error.span = (start - 1, end + 1) if start == end else (start, end)
    is_ninth_rank = "pocket" not in given.spans or (start < end and not given.pockets)
    if given.pockets is not None and is_ninth_rank:
        error.code, error.message = Code.BAD_POSITION, "the board has 9 ranks, not 8"
        error.label = "" if given.pockets else "this starts a ninth rank"
        error.notes = ("only in a variant with drops does a ninth rank hold the pockets",)
        if not given.pockets:
            error.advice = "unless this is such a variant, remove what follows the eighth rank"
    return error


def _add_check_counts(position: Board, given: SetUp) -> list[Message]:
    """Set how many checks each side has left, from either way of writing the counts."""
    white, black = vocabulary.CHECKS_GIVEN if given.checks_given else vocabulary.CHECKS_LEFT
    span, limit = (given.spans[white][0], given.spans[black][1]), position.variant.checks_to_win
    if not position.variant.counts_checks:
        return [
            replace(
                variant_needed(position, "check counts", variant_with("counts_checks")), span=span
            )
        ]
    by_white, by_black = given.checks_given or (0, 0)
    left = (limit - by_white, limit - by_black)
    if given.checks_given and given.checks_left not in (None, left):
        message = "the checks that were given contradict those that are left"
    elif max(*(given.checks_left or ()), by_white, by_black) > limit:
        message = f"a count of checks is over {limit}, the number that wins"
    else:
        position.checks_left = given.checks_left or left
        return []
    return [Message(Code.IMPOSSIBLE_POSITION, message, span=span)]


def _add_en_passant(position: Board, given: SetUp) -> list[Message]:
    """Set the en passant square, or return the error that it is."""
    square = given.en_passant
    flaw = _en_passant_flaw(position, square)
    if not flaw:
        position.en_passant = square
        return []
    message = f"{SQUARE_NAMES[square]} cannot be the en passant square"
    span = given.spans.get("en_passant_square")
    return [Message(Code.IMPOSSIBLE_POSITION, message, flaw, squares=[square], span=span)]


def _en_passant_flaw(position: Board, square: int) -> str:
    """Return why the last move cannot have been a pawn's double step over `square`, if so."""
    side = position.turn
    if square >> 3 != (2 if side == WHITE else 5):
        return f"with {player(side)} to move it must be on rank {6 if side == WHITE else 3}"
    pawn = square - FORWARD[side]
    if position.cells[pawn] != PIECES[1 - side][PAWN]:
        return f"there is no {SIDE_NAMES[1 - side]} pawn on {SQUARE_NAMES[pawn]}"
    for passed in (square, square + FORWARD[side]):
        if position.cells[passed] != EMPTY:
            return f"{piece_on(position, passed)} stands where the pawn has just been"
    return ""

"""Applies what comes before a game's moves: its position, and any EPD operations."""

from dataclasses import replace

from chesslang.codes import Code
from chesslang.diagnostics import quoted
from chesslang.interpreter.checks import find_false_marks
from chesslang.interpreter.problems import Message, PendingDiagnostic
from chesslang.interpreter.resolve import resolve
from chesslang.interpreter.setup import build_position
from chesslang.interpreter.tree import Line, PlayedGame
from chesslang.ir import MOVE, RESIGNS, MovePattern, Operation, Result, SetUp, Tag
from chesslang.parser.tokens import SourceSpan
from chesslang.rules.attacks import OFF_BOARD
from chesslang.rules.pieces import NO_SIDE


def start_from(
    game: PlayedGame, given: SetUp, span: SourceSpan, variant: str
) -> list[PendingDiagnostic]:
    """Start a game's main line from a position, and return the problems in that position."""
    position, errors, warnings = build_position(given, variant)
    position.is_invalid = position.is_invalid or not game.has_rules
    game.main_line.restart(position)
    game.placement_only = given.cells is not None and given.turn == NO_SIDE
    if not errors and not warnings:
        return []
    game.position_mended = any(warning.code == Code.MENDED_POSITION for warning in warnings)
    impossible = [error for error in errors if error.code == Code.IMPOSSIBLE_POSITION]
    if not game.has_rules:
        errors = [error for error in errors if error not in impossible]
        warnings = [warning for warning in warnings if warning.code != Code.ODD_POSITION]
    elif position.king == position.enemy_king == OFF_BOARD and not _has_moves(game):
        # Books show pawn structures so, and without moves nothing depends on the kings.
        kingless = [error for error in impossible if not error.squares]
        warnings += [replace(error, code=Code.ODD_POSITION) for error in kingless]
        errors = [error for error in errors if error not in kingless]
    return [
        PendingDiagnostic(True, span.subspan(error.span), error, None, game.main_line, -1)
        for error in errors
    ] + [PendingDiagnostic(False, span.subspan(warning.span), warning) for warning in warnings]


def keep_unplayed(game: PlayedGame) -> tuple[int, int]:
    """Keep the tags and the result of a game whose variant is unknown.

    Return the range of the tokens between them, which cannot be played.
    """
    game.has_unknown_variant, game.has_rules = True, False
    instructions, first, stop = game.raw.buffer.instructions, game.raw.first, game.raw.last
    for index in range(first, stop):
        instruction = instructions[index]
        if isinstance(instruction, Tag):
            first = index + 1
            if isinstance(instruction.meaning, Result):
                game.tagged_result = instruction.meaning.outcome
        elif isinstance(instruction, Result) and instruction.outcome != RESIGNS:
            game.result, stop = instruction.outcome, index
    return first, stop


def _has_moves(game: PlayedGame) -> bool:
    instructions = game.raw.buffer.instructions[game.raw.first : game.raw.last]
    return any(instruction.kind == MOVE for instruction in instructions)


def apply_operation(
    game: PlayedGame, operation: Operation, span: SourceSpan
) -> list[PendingDiagnostic]:
    """Record an EPD operation, check any moves in it, and return the problems."""
    diagnostics = []
    if operation.name in game.operations:
        message = f"the operation {quoted(operation.name)} is given twice"
        diagnostics.append(
            PendingDiagnostic(False, span, Message(Code.DUPLICATE_TAG, message, "this one is kept"))
        )
    game.operations[operation.name] = operation.value
    for position in (game.main_line.start, game.main_line.position):
        if operation.halfmove_clock >= 0:
            position.halfmove_clock = operation.halfmove_clock
        if operation.fullmove_number > 0:
            position.fullmove_number = operation.fullmove_number
    line = Line(game.main_line.start)
    playable, found = not game.failed, list[int]()
    if operation.moves:
        game.operands[operation.name] = (found, operation.sequential)
    for pattern, start, end in operation.moves:
        here, ply = span.subspan((start, end)), len(line.moves)
        if not isinstance(pattern, MovePattern):
            diagnostics.append(
                PendingDiagnostic(True, here, None, pattern, line if playable else None, ply)
            )
            playable = playable and not operation.sequential
        elif playable:
            moves = resolve(line, pattern)
            if len(moves) != 1:
                diagnostics.append(PendingDiagnostic(True, here, None, pattern, line, ply))
                playable = not operation.sequential
                continue
            captured, after = line.position.captured_role(moves[0]), line.position.after(moves[0])
            if cause := find_false_marks(pattern.marks, moves[0], captured, after):
                diagnostics.append(PendingDiagnostic(False, here, cause, None, line, ply))
            found.append(moves[0])
            if operation.sequential:
                line.play(moves[0])
    return diagnostics

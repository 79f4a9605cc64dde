"""What a game's tags and operations mean for its position."""

from dataclasses import replace

from chesslang.diagnostics import quoted
from chesslang.interpreter.checks import find_false_marks
from chesslang.interpreter.problems import Message, PendingDiagnostic
from chesslang.interpreter.resolve import resolve
from chesslang.interpreter.setup import build_position
from chesslang.interpreter.tree import Line, PlayedGame
from chesslang.ir import MOVE, MovePattern, Operation, SetUp
from chesslang.parser.tokens import SourceSpan
from chesslang.rules.attacks import OFF_BOARD
from chesslang.rules.pieces import NO_SIDE


def start_from(
    game: PlayedGame, given: SetUp, place: SourceSpan, variant: str
) -> list[PendingDiagnostic]:
    rules = game.has_rules
    position, errors, warnings = build_position(given, variant)
    position.is_invalid = position.is_invalid or not rules
    game.main_line.restart(position)
    game.placement_only = given.pieces is not None and given.turn == NO_SIDE
    game.position_mended = any(cause.code == "mended-position" for cause in warnings)
    score = game.raw
    kinds = (one.kind for one in score.buffer.instructions[score.first : score.last])
    if errors and position.king == position.enemy_king == OFF_BOARD and MOVE not in kinds:
        # Books show pawn structures so, and without moves nothing depends on the kings.
        warnings += [replace(error, code="odd-position") for error in errors if not error.squares]
        errors = [error for error in errors if error.squares]
    if not rules:
        errors, warnings = [], [cause for cause in warnings if cause.code != "odd-position"]
    findings = [
        PendingDiagnostic(True, place.subspan(cause.span), cause, None, game.main_line, -1)
        for cause in errors
    ]
    return findings + [
        PendingDiagnostic(False, place.subspan(cause.span), cause) for cause in warnings
    ]


def operate(game: PlayedGame, operation: Operation, place: SourceSpan) -> list[PendingDiagnostic]:
    findings = []
    if operation.name in game.operations:
        message = f"the operation {quoted(operation.name)} is given twice"
        findings.append(
            PendingDiagnostic(False, place, Message("duplicate-tag", message, "this one is kept"))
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
        here, ply = place.subspan((start, end)), len(line.moves)
        if not isinstance(pattern, MovePattern):
            findings.append(
                PendingDiagnostic(True, here, None, pattern, line if playable else None, ply)
            )
            playable = playable and not operation.sequential
        elif playable:
            moves = resolve(line, pattern)
            if len(moves) != 1:
                findings.append(PendingDiagnostic(True, here, None, pattern, line, ply))
                playable = not operation.sequential
                continue
            victim, after = line.position.captured_role(moves[0]), line.position.after(moves[0])
            if cause := find_false_marks(pattern.marks, moves[0], victim, after):
                findings.append(PendingDiagnostic(False, here, cause, None, line, ply))
            found.append(moves[0])
            if operation.sequential:
                line.play(moves[0])
    return findings

"""What a game's tags and operations mean for its position."""

from typing import Final

from chesslang.diagnostics import quoted
from chesslang.ir import (
    NO_SIDE,
    Fault,
    Move,
    Operation,
    Place,
    Result,
    SetUp,
    Tag,
    Variant,
)
from chesslang.machine.findings import Cause, Finding
from chesslang.machine.game import Game, Line
from chesslang.machine.resolve import candidates
from chesslang.machine.setting_up import set_up
from chesslang.machine.warnings import false_marks

_STANDARD: Final = SetUp()


class Header:
    """The tags that say something about the game, each with the place of its value."""

    def __init__(self) -> None:
        self.position: tuple[SetUp, Place] | None = None
        self.rules = ""
        self.result_place: Place | None = None
        self.is_other_variant = False

    def take(self, game: Game, tag: Tag, place: Place) -> Finding | None:
        meaning = tag.meaning
        if isinstance(meaning, Result):
            game.tagged_result, self.result_place = meaning.outcome, place
        elif isinstance(meaning, SetUp):
            self.position = (meaning, place)
        elif isinstance(meaning, Fault):
            return Finding(True, place, instruction=meaning)
        elif isinstance(meaning, Variant):
            self.rules, self.is_other_variant = meaning.rules, not meaning.rules
            if self.is_other_variant:
                message = f"the variant {quoted(tag.value)} is not supported"
                label = "only standard chess and Chess960 can be checked"
                return Finding(True, place, Cause("unsupported-variant", message, label))
        return None

    def apply(self, game: Game, rules: bool) -> list[Finding]:
        if self.position is not None:
            return start_from(game, self.position[0], self.position[1], self.rules, rules)
        if self.rules == "chess960":
            return start_from(game, _STANDARD, game.place, self.rules, rules)
        return []


def start_from(game: Game, given: SetUp, place: Place, variant: str, rules: bool) -> list[Finding]:
    position, errors, warnings = set_up(given, variant)
    position.odd = position.odd or not rules
    game.line.restart(position)
    game.placement_only = given.pieces is not None and given.turn == NO_SIDE
    game.mended = any(cause.code == "mended-position" for cause in warnings)
    if not rules:
        errors, warnings = [], [cause for cause in warnings if cause.code != "odd-position"]
    findings = [
        Finding(True, place.within(cause.span), cause, None, game.line, -1) for cause in errors
    ]
    return findings + [Finding(False, place.within(cause.span), cause) for cause in warnings]


def operate(game: Game, operation: Operation, place: Place) -> list[Finding]:
    findings = []
    if operation.name in game.operations:
        message = f"the operation {quoted(operation.name)} is given twice"
        findings.append(Finding(False, place, Cause("duplicate-tag", message, "this one is kept")))
    game.operations[operation.name] = operation.value
    for position in (game.line.start, game.line.position):
        if operation.clock >= 0:
            position.clock = operation.clock
        if operation.number > 0:
            position.number = operation.number
    line = Line(game.line.start)
    playable = not game.failed
    for pattern, start, end in operation.moves:
        here, ply = place.within((start, end)), len(line.moves)
        if not isinstance(pattern, Move):
            findings.append(Finding(True, here, None, pattern, line if playable else None, ply))
            playable = playable and not operation.sequential
        elif playable:
            moves = candidates(line, pattern)
            if len(moves) != 1:
                findings.append(Finding(True, here, None, pattern, line, ply))
                playable = not operation.sequential
                continue
            victim, after = line.position.victim(moves[0]), line.position.after(moves[0])
            if cause := false_marks(pattern.marks, moves[0], victim, after):
                findings.append(Finding(False, here, cause, None, line, ply))
            if operation.sequential:
                line.play(moves[0])
    return findings

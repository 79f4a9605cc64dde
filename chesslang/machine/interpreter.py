"""The one interpreter. It takes batches of instructions, and gives back what happened."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final

from chesslang.diagnostics import quoted
from chesslang.ir import (
    BLACK_WINS,
    CAPTURE,
    RESIGNS,
    WHITE,
    WHITE_WINS,
    Batch,
    Command,
    Comment,
    Count,
    EscapeLine,
    Fault,
    Glyph,
    Instruction,
    Move,
    Notice,
    Number,
    Operation,
    Place,
    Result,
    SetUp,
    Tag,
    VariationEnd,
    VariationStart,
)
from chesslang.limits import MAX_VARIATION_DEPTH
from chesslang.machine.counting import Counter
from chesslang.machine.findings import Answer, Cause, Finding, Step
from chesslang.machine.game import Line
from chesslang.machine.geometry import EMPTY, ROLE_OF, cell_text
from chesslang.machine.header import operate, start_from
from chesslang.machine.playing import choose
from chesslang.machine.position import NO_MOVE, NULL_MOVE
from chesslang.machine.resolve import find_plain_move
from chesslang.machine.script import doubtful_command, obey
from chesslang.machine.sequencer import ENDED, HEADER, IDLE, MOVES, Branch, Sequencer
from chesslang.machine.sequencer import Event as Event
from chesslang.machine.sequencer import Settings as Settings
from chesslang.machine.setting_up import settle_turn
from chesslang.machine.warnings import false_marks

if TYPE_CHECKING:
    from mypy_extensions import i64

_ITEM_CHARACTERS: Final = 100  # A longer item counts as several towards the size of a game.


class Interpreter(Sequencer):
    def run(self, batch: Batch) -> list[Event]:
        index = 0
        while not self.stopped:
            if self._is_routine():
                index = self._run_routine(batch, index)
            elif self._phase == HEADER and not self.settings.steps:
                index = self._run_plain_tags(batch, index)
            if index == len(batch.instructions):
                break
            self._execute(batch.instructions[index], Place(batch, index))
            index += 1
        return self._take_events()

    def finish(self) -> list[Event]:
        self._end_game()
        return self._take_events()

    def _is_routine(self) -> bool:
        return (
            self._phase == MOVES
            and not self._game.failed
            and self._inner_result is None
            and self.settings.rules
            and not self.settings.steps
            and not (self._game.placement_only and not self._line.moves)
        )

    def _run_routine(self, batch: Batch, start: int) -> int:
        """The hot loop: execute from `start` until an instruction needs more care."""
        instructions: list[Any] = batch.instructions  # Spares compiled code a check of each type.
        line = self._line
        position, moves, notes = line.position, line.moves, line.notes
        counter, played = self._counter, len(moves)
        room = self._room if counter is None else min(self._room, counter.announced - counter.seen)
        stop: i64 = min(len(instructions), start + max(room, 0))
        index: i64
        for index in range(start, stop):
            instruction = instructions[index]
            if isinstance(instruction, Move):
                move = find_plain_move(position, instruction)
                if move == NO_MOVE:
                    break
                marks = instruction.marks
                taken = position.cells[move >> 6]
                position.make(move)
                moves.append(move)
                if marks and (marks != CAPTURE or taken == EMPTY):
                    cause = false_marks(marks, move, ROLE_OF[taken], position)
                    if cause is not None:
                        place = Place(batch, index)
                        self._report(Finding(False, place, cause, None, line, len(moves) - 1))
            elif isinstance(instruction, Number):
                if instruction.value != position.number:
                    break
                self._last_number = instruction.value
            elif (
                isinstance(instruction, Comment) and instruction.length < _ITEM_CHARACTERS
            ) or isinstance(instruction, Glyph):
                if self.keeps_notes:
                    notes.append((len(moves), instruction))
            else:
                break
        else:
            index = stop
        self._room -= index - start
        if counter is not None:
            counter.seen += len(moves) - played
        return index

    def _run_plain_tags(self, batch: Batch, start: int) -> int:
        """Store tags from `start` until one needs more care."""
        instructions, tags = batch.instructions, self._game.tags
        stop = min(len(instructions), start + max(self._room, 0))
        index = start
        while index < stop:
            tag = instructions[index]
            if (
                not isinstance(tag, Tag)
                or tag.meaning is not None
                or tag.notice is not None
                or len(batch.spellings[index]) >= _ITEM_CHARACTERS
                or tag.name in tags
            ):
                break
            tags[tag.name] = tag.value
            index += 1
        self._room -= index - start
        return index

    def _execute(self, instruction: Instruction, place: Place) -> None:
        ply = -1
        if isinstance(instruction, Tag):
            self._tag(instruction, place)
        elif isinstance(instruction, Move):
            ply = self._move(instruction, place)
        elif isinstance(instruction, Number):
            self._number(instruction, place)
        elif isinstance(instruction, (Comment, Glyph)):
            self._annotation(instruction, place)
        elif isinstance(instruction, Result):
            self._result(instruction, place)
        elif isinstance(instruction, VariationStart):
            self._open_variation(place)
        elif isinstance(instruction, VariationEnd):
            self._close_variation(place)
        elif isinstance(instruction, Command):
            self._command(instruction, place)
        elif isinstance(instruction, Count):
            self._count(instruction, place)
        elif isinstance(instruction, SetUp):
            self._begin(place, MOVES, True)
            self._game.set_up = instruction
            self._report_all(start_from(self._game, instruction, place, "", self.settings.rules))
        elif isinstance(instruction, Operation):
            self._operation(instruction, place)
        elif isinstance(instruction, Fault):
            self._fault(instruction, place)
        elif isinstance(instruction, Notice):
            self._notice(instruction, place)
        elif isinstance(instruction, EscapeLine):
            self._game.escape_lines += 1
        self._spend(1 + len(place.batch.spellings[place.index]) // _ITEM_CHARACTERS, place)
        if self.settings.steps:
            self._record_step(instruction, place, ply)

    def _record_step(self, instruction: Instruction, place: Place, ply: int) -> None:
        step = Step(place, instruction)
        step.depth, step.game = len(self._branches), self._game
        if not self._game.failed and self._phase != IDLE:
            step.line, step.ply = self._line, len(self._line.moves)
            step.move = self._line.moves[ply] if ply >= 0 else NO_MOVE
            if self.settings.script:
                step.board = cell_text(self._line.position.cells)
        self._events.append(step)

    def _tag(self, tag: Tag, place: Place) -> None:
        tags = self._game.tags
        repeated = self._phase == HEADER and tag.name in tags
        if self._phase != HEADER or (repeated and tag.name == next(iter(tags))):
            self._begin(place, HEADER, True)
        elif repeated:
            was = f"this replaces {quoted(tags[tag.name])}"
            self._warn(place, "duplicate-tag", f"the tag {quoted(tag.name)} is given twice", was)
        if self._room >= 0:
            self._game.tags[tag.name] = tag.value
        if tag.notice is not None:
            self._notice(tag.notice, place)
        if tag.meaning is not None:
            finding = self._header.take(self._game, tag, place.within(tag.span))
            if finding is not None:
                if self._header.is_other_variant:
                    self._problems.held.clear()
                self._report(finding)
                self._muted = self._header.is_other_variant

    def _count(self, count: Count, place: Place) -> None:
        follows_position = self._phase == MOVES and self._game.set_up is not None
        if not follows_position or self._counter is not None or self._line.moves:
            self._end_game()
            self._enter_game(place)
        self._counter = Counter(count.value, place)

    def _is_counted_in(self, place: Place, readable: bool) -> bool:
        counter = self._counter
        if counter is None:
            return True
        counter.seen += 1
        if counter.seen <= counter.announced:
            return True
        if not readable:
            counter.unreadable_extras += 1
        elif counter.first_extra is None:
            counter.first_extra = place
        self._game.failed = True
        return False

    # Moves and what stands between them.

    def _move(self, pattern: Move, place: Place) -> int:
        """Play a move, and return its index in its line, or -1."""
        self._settle_inner_result()
        if self._phase == ENDED and not place.batch.starts_line(place.index):
            self._resume_after_result(place)
        self._enter_game(place)
        game, line = self._game, self._line
        if not self._is_counted_in(place, True) or game.failed:
            return -1
        if game.placement_only and not game.line.moves:
            line.restart(settle_turn(line.start, pattern))
        ply, rules = len(line.moves), self.settings.rules
        move, cause = choose(
            line, pattern, rules, self._lookahead, place.batch.instructions, place.index
        )
        if move == NO_MOVE:
            self._report(Finding(True, place, cause, pattern, line, ply))
            return -1
        victim = line.position.victim(move)
        line.play(move)
        if cause is None and pattern.marks and rules:
            cause = false_marks(pattern.marks, move, victim, line.position)
        if cause is None and move == NULL_MOVE and not self._branches:
            cause = Cause("null-move", "there is a null move in the main line", "the turn passes")
        if cause is not None:
            self._report(Finding(False, place, cause, None, line, ply))
        return ply

    def _resume_after_result(self, place: Place) -> None:
        self._phase = MOVES
        if not self._game.failed:
            label = "a new game starts with its tags, or with move 1"
            self._error(place, "after-result", "the game goes on after its result", label)

    def _number(self, number: Number, place: Place) -> None:
        self._settle_inner_result()
        if self._phase == ENDED and number.value != 1:
            self._resume_after_result(place)
        elif self._phase == MOVES and number.value == 1:
            if not self._game.number:
                self._end_game()
            elif self._has_left_move_one() and place.batch.starts_line(place.index):
                self._begin(place, MOVES, True)
                label = "the game before it has no result"
                self._warn(
                    place, "missing-result", "this is read as the start of a new game", label
                )
        self._enter_game(place)
        line, previous = self._line, self._last_number
        due = line.position.number
        unknown = self._game.failed or (self._game.placement_only and not line.moves)
        if number.value == due or number.value == due + line.drift:
            self._last_number = number.value
        elif number.dotted:
            self._last_number, line.drift = number.value, number.value - due
            if not unknown:
                self._warn(place, "wrong-move-number", f"this is move {due}, not {number.value}")
        elif unknown and number.value <= previous + 1:
            self._last_number = number.value
        else:
            self._report(
                Finding(True, place, None, number, None if unknown else line, len(line.moves))
            )

    def _has_left_move_one(self) -> bool:
        if self._branches:
            return False
        if self._game.failed:
            return self._last_number > 1
        return len(self._line.moves) > 0 and self._line.position.number + self._line.drift > 1

    def _annotation(self, note: Comment | Glyph, place: Place) -> None:
        if isinstance(note, Comment) and (self._phase == IDLE or self._phase == ENDED):
            if not self._loose:
                self._loose_starts_line = place.batch.starts_line(place.index)
            if self._room >= 0:
                self._loose.append(note)
            return
        if self._phase == IDLE:
            self._enter_game(place)
        if self.keeps_notes and not self._game.failed:
            self._line.notes.append((len(self._line.moves), note))

    def _result(self, result: Result, place: Place) -> None:
        self._settle_inner_result()
        if self._phase == ENDED:
            if result.outcome != self._game.result or place.batch.starts_line(place.index):
                self._warn(place, "extra-result", "this game already has a result", "it is ignored")
            return
        self._enter_game(place)
        if self._branches:
            self._inner_result = (result, place)
            return
        self._game.result, self._phase = result.outcome, ENDED
        if result.outcome == RESIGNS:
            self._game.result = BLACK_WINS if self._line.position.turn == WHITE else WHITE_WINS
        self._check_result(place)

    def _open_variation(self, place: Place) -> None:
        self._settle_inner_result()
        if self._phase == ENDED:
            self._resume_after_result(place)
        self._enter_game(place)
        parent = self._line
        if len(self._branches) == MAX_VARIATION_DEPTH:
            message = f"variations are nested more than {MAX_VARIATION_DEPTH} deep"
            self._error(place, "limit-exceeded", message)
            self._muted = True
            return
        if not parent.moves and not self._game.failed:
            label = "a variation replaces the move before it"
            self._error(
                place, "misplaced-variation", "there is no move before this variation", label
            )
        self._branches.append(Branch(parent, place, len(self._problems.held), self._last_number))
        if not self._game.failed:
            self._line = parent.branch_at(len(parent.moves) - 1)
            if self.keeps_notes:
                parent.notes.append((len(parent.moves), self._line))

    def _close_variation(self, place: Place) -> None:
        if self._inner_result is not None:
            self._annotation(Comment(self._inner_result[1].text()), place)
            self._inner_result = None
        if self._branches:
            branch = self._branches.pop()
            self._line, self._last_number = branch.parent, branch.number
            return
        if self._phase == IDLE:
            self._begin(place, MOVES, False)
        self._error(place, "misplaced-variation", "there is no open variation for this to close")

    def _fault(self, fault: Fault, place: Place) -> None:
        self._settle_inner_result()
        between_games = self._phase == IDLE or self._phase == ENDED
        if fault.meant == "tag" and self._phase != HEADER:
            self._begin(place, HEADER, True)
        elif fault.meant == "set_up" or fault.meant == "position":
            self._begin(place, MOVES, True)
            self._game.set_up = SetUp()
        elif between_games or self._starts_own_line(place):
            self._begin(place, MOVES, False)
        elif fault.meant == "comment":
            self._enter_game(place)
            self._branches.clear()  # The comment has swallowed their ends.
        line: Line | None = None
        is_due = fault.meant == "statement" and self._is_counted_in(place, False)
        has_position = self._phase == MOVES or self._header.position is None
        if is_due and has_position and not self._game.failed:
            line = self._line
        self._muted = self._muted and not fault.fatal
        self._report(Finding(True, place, None, fault, line, len(self._line.moves)))
        self.stopped = fault.fatal

    def _starts_own_line(self, place: Place) -> bool:
        """Whether an item cannot belong to the position before it, which its line has ended."""
        return len(self._game.operations) > 0 and place.batch.starts_line(place.index)

    def _operation(self, operation: Operation, place: Place) -> None:
        if self._phase != MOVES or place.batch.starts_line(place.index):
            self._begin(place, MOVES, False)
            self._error(place, "missing-position", "this line does not start with a position")
        else:
            self._report_all(operate(self._game, operation, place))

    def _command(self, command: Command, place: Place) -> None:
        self._enter_game(place)
        if not self._is_counted_in(place, True) or self._game.failed:
            return
        board = self._line.position.board
        doubt = doubtful_command(board, command)
        if doubt is not None:
            self._report(Finding(False, place, doubt))
        answer = obey(board, command)
        if answer:
            self._events.append(Answer(answer))

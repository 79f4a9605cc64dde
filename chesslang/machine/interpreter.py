"""The one interpreter. It takes batches of instructions, and gives back what happened."""

from typing import Final

from chesslang.diagnostics import quoted
from chesslang.ir import (
    BLACK_WINS,
    CAPTURE,
    CHECK,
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
from chesslang.limits import MAX_GAME_ITEMS, MAX_VARIATION_DEPTH
from chesslang.machine.counting import Counter
from chesslang.machine.findings import Answer, Cause, Finding, Step
from chesslang.machine.game import Game, Line
from chesslang.machine.geometry import EMPTY, cell_text
from chesslang.machine.header import Header, operate, start_from
from chesslang.machine.lookahead import Lookahead
from chesslang.machine.playing import choose
from chesslang.machine.position import NO_MOVE, NULL_MOVE, STANDARD_START, Position
from chesslang.machine.problems import Problems
from chesslang.machine.resolve import find_plain_move
from chesslang.machine.script import doubtful_command, obey
from chesslang.machine.setting_up import settle_turn
from chesslang.machine.warnings import false_marks, false_result

Event = Game | Finding | Answer | Step

# Where a game stands: nothing of it read yet, in its tags, in its moves, or past its result.
_IDLE: Final = 0
_HEADER: Final = 1
_MOVES: Final = 2
_ENDED: Final = 3

_NOWHERE: Final = Place(Batch("", 0, [""], [Instruction()]), 0)


class Settings:
    def __init__(
        self, *, script: bool, needs_position: bool, rules: bool = True, steps: bool = False
    ) -> None:
        self.script: Final = script
        self.needs_position: Final = needs_position
        self.rules: Final = rules
        self.steps: Final = steps


class _Branch:
    """An open variation."""

    def __init__(self, parent: Line, opener: Place, findings: int, number: int) -> None:
        self.parent: Final = parent
        self.opener: Final = opener
        self.findings: Final = findings  # How many were held when it opened.
        self.number: Final = number


class Interpreter:
    def __init__(self, settings: Settings) -> None:
        self.settings: Final = settings
        self.games = 0
        self.stopped = False
        self._events: list[Event] = []
        self._problems: Final = Problems()
        self._loose: list[Comment] = []  # Comments that no game has taken yet.
        self._loose_starts_line = False
        self._phase = _IDLE
        self._game = Game(STANDARD_START, _NOWHERE)
        self._line = self._game.line
        self._header = Header()
        self._branches: list[_Branch] = []
        self._counter: Counter | None = None
        self._inner_result: tuple[Result, Place] | None = None
        self._lookahead = Lookahead()
        self._room = MAX_GAME_ITEMS
        self._last_number = 0
        self._muted = False

    def run(self, batch: Batch) -> list[Event]:
        index = 0
        while not self.stopped:
            if self._is_routine():
                index = self._run_routine(batch.instructions, index)
            if index == len(batch.instructions):
                break
            self._execute(batch.instructions[index], Place(batch, index))
            index += 1
        return self._take_events()

    def finish(self) -> list[Event]:
        self._end_game()
        return self._take_events()

    def _take_events(self) -> list[Event]:
        events, self._events = self._events, []
        return events

    def _is_routine(self) -> bool:
        return (
            self._phase == _MOVES
            and not self._game.failed
            and self._inner_result is None
            and self.settings.rules
            and not self.settings.steps
            and not (self._game.placement_only and not self._line.moves)
        )

    def _run_routine(self, instructions: list[Instruction], start: int) -> int:
        """The hot loop: execute from `start` until an instruction needs more care."""
        line = self._line
        position, moves = line.position, line.moves
        counter, played = self._counter, len(moves)
        room = self._room if counter is None else min(self._room, counter.announced - counter.seen)
        stop = min(len(instructions), start + max(room, 0))
        index = start
        while index < stop:
            instruction = instructions[index]
            if isinstance(instruction, Move):
                move = find_plain_move(position, instruction)
                if move == NO_MOVE:
                    break
                marks = instruction.marks
                if marks and (
                    marks > CAPTURE + CHECK
                    or (marks & CAPTURE and position.cells[move >> 6] == EMPTY)
                    or (marks & CHECK and not position.after(move).in_check)
                ):
                    break
                position.make(move)
                moves.append(move)
            elif isinstance(instruction, Number):
                if instruction.value != position.number:
                    break
                self._last_number = instruction.value
            elif isinstance(instruction, Comment) and len(instruction.text) < 100:
                line.notes.append((len(moves), instruction))
            else:
                break
            index += 1
        self._room -= index - start
        if counter is not None:
            counter.seen += len(moves) - played
        return index

    def _execute(self, instruction: Instruction, place: Place) -> None:
        ply = -1
        if isinstance(instruction, Tag):
            self._tag(instruction, place)
        elif isinstance(instruction, Move):
            ply = self._move(instruction, place)
        elif isinstance(instruction, Number):
            self._number(instruction, place)
        elif isinstance(instruction, Comment | Glyph):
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
            self._begin(place, _MOVES, True)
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
        self._spend(1 + len(place.batch.spellings[place.index]) // 100, place)
        if self.settings.steps:
            self._record_step(instruction, place, ply)

    def _spend(self, size: int, place: Place) -> None:
        if self.settings.script or self._muted:
            return
        self._room -= size
        if self._room < 0 and not self._game.failed:
            self._enter_game(place)
            self._error(
                place, "limit-exceeded", f"this game has more than {MAX_GAME_ITEMS:,} items"
            )
            self._muted = True

    def _record_step(self, instruction: Instruction, place: Place, ply: int) -> None:
        step = Step(place, instruction)
        step.depth, step.game = len(self._branches), self._game
        if not self._game.failed and self._phase != _IDLE:
            step.line, step.ply = self._line, len(self._line.moves)
            step.move = self._line.moves[ply] if ply >= 0 else NO_MOVE
            if self.settings.script:
                step.board = cell_text(self._line.position.cells)
        self._events.append(step)

    # Findings.

    def _report(self, finding: Finding) -> None:
        if self._muted:
            return
        if finding.is_error:
            self._game.failed = True
        self._problems.held.append(finding)
        if self.settings.script or self._phase == _IDLE or self._problems.is_full():
            self._release_findings()

    def _report_all(self, findings: list[Finding]) -> None:
        for finding in findings:
            self._report(finding)

    def _error(self, place: Place, code: str, message: str, label: str = "") -> None:
        self._report(Finding(True, place, Cause(code, message, label)))

    def _warn(self, place: Place, code: str, message: str, label: str = "") -> None:
        self._report(Finding(False, place, Cause(code, message, label)))

    def _release_findings(self) -> None:
        numbered = self._phase != _IDLE and not self.settings.script
        self._events.extend(self._problems.release(self._game.number if numbered else 0))

    def _notice(self, notice: Notice, place: Place) -> None:
        cause = Cause(notice.code, notice.message, advice=notice.advice)
        self._report(Finding(False, place.within(notice.span), cause))

    # The start and end of a game.

    def _begin(self, place: Place, phase: int, numbered: bool) -> None:
        own_comments = self._phase == _IDLE or (phase == _MOVES and self._loose_starts_line)
        comments = self._loose if own_comments else []
        if own_comments:
            self._loose = []
        escape_lines = self._game.escape_lines if self._phase == _IDLE else 0
        self._end_game()
        start = Position([EMPTY] * 64) if self.settings.script else STANDARD_START
        game = self._game = Game(start, place)
        game.is_script, game.escape_lines = self.settings.script, escape_lines
        game.line.position.odd = not self.settings.rules
        game.line.start = game.line.position.copy() if game.line.position.odd else start
        if phase == _HEADER:
            game.preamble = comments
        else:
            game.line.notes.extend([(0, comment) for comment in comments])
        self._phase, self._line = phase, game.line
        self._header, self._lookahead = Header(), Lookahead()
        self._room, self._last_number = MAX_GAME_ITEMS, 0
        if numbered:
            self._number_game()

    def _number_game(self) -> None:
        if not self._game.number:
            self.games += 1
            self._game.number = self.games

    def _enter_game(self, place: Place) -> None:
        """Make sure that a game is in its moves."""
        if self._phase == _IDLE or self._phase == _ENDED:
            self._begin(place, _MOVES, True)
            if self.settings.needs_position:
                self._error(place, "missing-position", "there is no position before this")
        elif self._phase == _HEADER:
            self._phase = _MOVES
            if not self._game.failed:
                self._report_all(self._header.apply(self._game, self.settings.rules))
        self._number_game()

    def _end_game(self) -> None:
        if self._phase == _IDLE:
            return
        game = self._game
        if self._phase == _HEADER:
            self._enter_game(game.place)
        if self._branches and not self._muted:
            self._problems.forget_rules_since(self._branches[0].findings)
            self._error(
                self._branches[0].opener, "unclosed-variation", "this variation is never closed"
            )
        if self._counter is not None:
            wrong_count = self._counter.finding("command" if game.is_script else "move")
            if wrong_count is not None:
                self._report(wrong_count)
        if not game.result and self._header.result_place is not None:
            self._check_result(self._header.result_place)
        game.line.notes.extend([(len(game.line.moves), comment) for comment in self._loose])
        self._release_findings()
        if game.number:
            self._events.append(game)
        self._phase, self._muted, self._loose, self._loose_starts_line = _IDLE, False, [], False
        self._branches, self._counter, self._inner_result = [], None, None

    def _settle_inner_result(self) -> None:
        """A result in a variation ended the game after all, since no bracket followed it."""
        if self._inner_result is not None:
            self._inner_result, self._phase = None, _ENDED

    def _tag(self, tag: Tag, place: Place) -> None:
        tags = self._game.tags
        repeated = self._phase == _HEADER and tag.name in tags
        if self._phase != _HEADER or (repeated and tag.name == next(iter(tags))):
            self._begin(place, _HEADER, True)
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
        follows_position = self._phase == _MOVES and self._game.set_up is not None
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
        if self._phase == _ENDED and not place.batch.starts_line(place.index):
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
        self._phase = _MOVES
        if not self._game.failed and not self._branches:
            label = "a new game starts with its tags, or with move 1"
            self._error(place, "after-result", "the game goes on after its result", label)

    def _number(self, number: Number, place: Place) -> None:
        self._settle_inner_result()
        if self._phase == _ENDED and number.value != 1:
            self._resume_after_result(place)
        elif self._phase == _MOVES and number.value == 1:
            if not self._game.number:
                self._end_game()
            elif self._has_left_move_one() and place.batch.starts_line(place.index):
                self._begin(place, _MOVES, True)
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
        if isinstance(note, Comment) and (self._phase == _IDLE or self._phase == _ENDED):
            if not self._loose:
                self._loose_starts_line = place.batch.starts_line(place.index)
            if self._room >= 0:
                self._loose.append(note)
            return
        if self._phase == _IDLE:
            self._enter_game(place)
        if not self._game.failed:
            self._line.notes.append((len(self._line.moves), note))

    def _result(self, result: Result, place: Place) -> None:
        self._settle_inner_result()
        if self._phase == _ENDED:
            if result.outcome != self._game.result or place.batch.starts_line(place.index):
                self._warn(place, "extra-result", "this game already has a result", "it is ignored")
            return
        self._enter_game(place)
        if self._branches:
            self._inner_result = (result, place)
            return
        self._game.result, self._phase = result.outcome, _ENDED
        if result.outcome == RESIGNS:
            self._game.result = BLACK_WINS if self._line.position.turn == WHITE else WHITE_WINS
        self._check_result(place)

    def _check_result(self, place: Place) -> None:
        cause = None if self._game.failed or not self.settings.rules else false_result(self._game)
        if cause is not None:
            self._report(Finding(False, place, cause))

    def _open_variation(self, place: Place) -> None:
        self._settle_inner_result()
        if self._phase == _ENDED:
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
        self._branches.append(_Branch(parent, place, len(self._problems.held), self._last_number))
        if not self._game.failed:
            self._line = parent.branch_at(len(parent.moves) - 1)
            parent.notes.append((len(parent.moves), self._line))

    def _close_variation(self, place: Place) -> None:
        if self._inner_result is not None:
            self._annotation(Comment(self._inner_result[1].text()), place)
            self._inner_result = None
        if self._branches:
            branch = self._branches.pop()
            self._line, self._last_number = branch.parent, branch.number
            return
        if self._phase == _IDLE:
            self._begin(place, _MOVES, False)
        self._error(place, "misplaced-variation", "there is no open variation for this to close")

    def _fault(self, fault: Fault, place: Place) -> None:
        self._settle_inner_result()
        between_games = self._phase == _IDLE or self._phase == _ENDED
        if fault.meant == "tag" and self._phase != _HEADER:
            self._begin(place, _HEADER, True)
        elif fault.meant == "set_up" or fault.meant == "position":
            self._begin(place, _MOVES, True)
            self._game.set_up = SetUp()
        elif between_games or self._starts_own_line(place):
            self._begin(place, _MOVES, False)
        elif fault.meant == "comment":
            self._enter_game(place)
            self._branches.clear()  # The comment has swallowed their ends.
        line: Line | None = None
        if fault.meant == "statement":
            if self._is_counted_in(place, False) and not self._game.failed:
                line = (
                    self._line if self._phase == _MOVES or self._header.position is None else None
                )
        self._muted = self._muted and not fault.fatal
        self._report(Finding(True, place, None, fault, line, len(self._line.moves)))
        self.stopped = fault.fatal

    def _starts_own_line(self, place: Place) -> bool:
        """Whether an item cannot belong to the position before it, which its line has ended."""
        return len(self._game.operations) > 0 and place.batch.starts_line(place.index)

    def _operation(self, operation: Operation, place: Place) -> None:
        if self._phase != _MOVES or place.batch.starts_line(place.index):
            self._begin(place, _MOVES, False)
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

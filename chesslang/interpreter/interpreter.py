"""The one interpreter. It takes a score, and gives back what happened."""

from __future__ import annotations

from typing import Final

from chesslang.diagnostics import quoted
from chesslang.interpreter.checks import false_result, find_false_marks
from chesslang.interpreter.disambiguate import choose
from chesslang.interpreter.header import operate, start_from
from chesslang.interpreter.lookahead import Lookahead
from chesslang.interpreter.problems import (
    Message,
    PendingDiagnostic,
    Step,
    reader_diagnostic,
    wrong_count,
)
from chesslang.interpreter.resolve import find_plain_move
from chesslang.interpreter.script import doubtful_command, execute, leave_board
from chesslang.interpreter.setup import infer_turn
from chesslang.interpreter.tree import Line, PlayedGame
from chesslang.ir import (
    BLACK_WINS,
    CAPTURE,
    CHECK,
    COMMENT,
    ESCAPE_LINE,
    MOVE,
    MOVE_NUMBER,
    NAG,
    PUNCTUATION,
    RESIGNS,
    TAG,
    TITLE,
    VARIATION_END,
    VARIATION_START,
    WHITE_WINS,
    Command,
    Comment,
    Count,
    ErrorToken,
    Instruction,
    MoveNumber,
    MovePattern,
    Operation,
    Result,
    SetUp,
    Tag,
    VariantName,
)
from chesslang.limits import MAX_VARIATION_DEPTH
from chesslang.parser.splitter import RawGame
from chesslang.parser.tokens import SourceSpan, TokenBuffer
from chesslang.rules.board import (
    FIRST_SPECIAL_MOVE,
    NO_MOVE,
    NULL_MOVE,
    PLAIN_MOVES,
    STANDARD_START,
    Board,
)
from chesslang.rules.chessboard import Chessboard
from chesslang.rules.movegen import has_legal_move
from chesslang.rules.pieces import WHITE

_NONE: Final = -1
_ROUTINE_DEPTH: Final = MAX_VARIATION_DEPTH - 1
_STANDARD: Final = SetUp()


class Interpreter:
    """With `notes`, lines keep their annotations; otherwise those are only checked.

    With `partial`, an error cuts its line short rather than failing the game.
    """

    def __init__(
        self,
        *,
        script: bool = False,
        needs_position: bool = False,
        rules: bool = True,
        notes: bool = True,
        steps: bool = False,
        partial: bool = False,
    ) -> None:
        self._is_script: Final[bool] = script
        self._needs_position: Final[bool] = needs_position
        self._rules: Final[bool] = rules
        self._keeps_notes: Final[bool] = notes
        self._keeps_steps: Final[bool] = steps
        self._is_partial: Final[bool] = partial and not script
        self._begin(RawGame(TokenBuffer(""), 0, 0), STANDARD_START)

    def _begin(self, score: RawGame, start: Board) -> None:
        if not self._rules:
            start = start.copy()
            start.is_invalid = True
        self._game: PlayedGame = PlayedGame(start, score)
        self._game.has_rules, self._game.is_script = self._rules, self._is_script
        self._line: Line = self._game.main_line
        self._board: Chessboard | None = Chessboard() if self._is_script else None
        self._in_header: bool = True
        self._wants_position: bool = False
        self._has_ended: bool = False
        self._is_muted: bool = False
        # What the tags say, each with the place of its value.
        self._tagged_position: tuple[SetUp, SourceSpan] | None = None
        self._result_place: SourceSpan | None = None
        self._variant: str = ""
        # For each open variation: its item, and the number of findings and the last move number
        # before it.
        self._branches: list[tuple[int, int, int]] = []
        self._inner_result: int = _NONE
        self._last_number: int = 0
        # After an error no move is played: the depth of the line that it is in, and its item.
        self._halt_depth: int = _NONE
        self._halt_item: int = _NONE
        self._count_place: SourceSpan | None = None
        self._announced: int = 0
        self._seen: int = 0
        self._first_extra: SourceSpan | None = None
        self._lookahead: Lookahead | None = None

    def play(self, score: RawGame, start: Board | None = None) -> PlayedGame:
        """`start` is for a score that goes on from a position and does not give one."""
        if score.continues:
            if score.number and not self._game.raw.number:
                self._game.span = score.span()
            self._game.tags |= score.tags()
            self._game.raw = score
            self._game.diagnostics, self._game.steps, self._game.answers = [], [], []
        else:
            self._begin(score, start or STANDARD_START)
            self._wants_position = self._needs_position and start is None
        game, batch = self._game, score.buffer
        index: int = score.first
        while index < score.last and not self._is_muted:
            if not self._keeps_steps:
                index = self._run_routine(batch, index, score.last)
            if index < score.last:
                self._execute(batch.instructions[index], SourceSpan(batch, index))
            index += 1
        if not score.is_open:
            self._finish(score)
        for item, problem in score.problems:
            game.diagnostics.append(reader_diagnostic(problem, SourceSpan(batch, item)))
            game.failed = game.failed or isinstance(problem, ErrorToken)
        if len(game.diagnostics) > 1 and not self._is_script:
            game.diagnostics.sort(key=PendingDiagnostic.offset)
        return game

    def _run_routine(self, batch: TokenBuffer, index: int, stop: int) -> int:
        """The hot loop: execute from `index` until an instruction needs more care."""
        instructions, line = batch.instructions, self._line
        instruction: Instruction
        pattern: MovePattern
        number: MoveNumber
        tag: Tag
        while self._in_header and index < stop:
            instruction = instructions[index]
            if instruction.kind != TAG or instruction.warning is not None:
                return index
            tag = instruction  # type: ignore[assignment]
            if tag.meaning is not None:
                return index
            index += 1
        if self._has_ended or self._halt_depth != _NONE or self._inner_result != _NONE:
            return index
        if not self._rules or (self._game.placement_only and not line.moves):
            return index
        position, keeps_notes = line.position, self._keeps_notes
        is_counted: bool = self._count_place is not None
        while index < stop:
            instruction = instructions[index]
            kind = instruction.kind
            if kind == MOVE:
                pattern = instruction  # type: ignore[assignment]
                move = find_plain_move(position, pattern)
                if move == NO_MOVE or (is_counted and self._seen >= self._announced):
                    break
                marks = pattern.marks
                victim = position.captured_role(move) if marks else 0
                position.make(move)
                line.moves.append(PLAIN_MOVES[move] if move < FIRST_SPECIAL_MOVE else move)
                if is_counted:
                    self._seen += 1
                if keeps_notes:
                    line.token_indexes.append(index)
                if marks and marks != (CAPTURE if victim else 0) | (CHECK * position.in_check):
                    self._judge_marks(marks, move, victim, SourceSpan(batch, index))
            elif kind == MOVE_NUMBER:
                number = instruction  # type: ignore[assignment]
                if number.value != position.fullmove_number:
                    break
                self._last_number = number.value
            elif kind <= NAG and instruction.warning is None:
                if keeps_notes:
                    line.annotations.append((len(line.moves), instruction))  # type: ignore[arg-type]
            elif kind == VARIATION_START and line.moves and len(self._branches) < _ROUTINE_DEPTH:
                self._branch(index)
                line, position = self._line, self._line.position
            elif kind == VARIATION_END and self._branches:
                self._return_from_branch()
                line, position = self._line, self._line.position
            elif kind != PUNCTUATION:
                break
            index += 1
        return index

    def _execute(self, instruction: Instruction, place: SourceSpan) -> None:
        kind, played = instruction.kind, len(self._line.moves)
        if instruction.warning is not None:
            self._report(reader_diagnostic(instruction.warning, place))
        if kind in (COMMENT, NAG, TITLE):
            self._note(instruction)
        elif kind == ESCAPE_LINE:
            self._game.escape_lines += 1
        elif isinstance(instruction, Tag):
            self._tag(instruction, place)
        elif isinstance(instruction, ErrorToken):
            self._fault(instruction, place)
        elif isinstance(instruction, SetUp):
            self._in_header, self._game.set_up = False, instruction
            self._set_up(instruction, place)
        elif kind == VARIATION_END:
            self._close_variation(place)
        elif kind != PUNCTUATION:
            self._leave_header(place)
            self._in_play(instruction, place)
        if self._keeps_steps:
            self._record_step(instruction, place, kind == MOVE and len(self._line.moves) > played)

    def _in_play(self, instruction: Instruction, place: SourceSpan) -> None:
        if self._inner_result != _NONE:  # It ended the game after all, as no bracket followed it.
            self._inner_result, self._has_ended = _NONE, True
        if isinstance(instruction, Result):
            self._result(instruction, place)
            return
        if self._has_ended:
            self._has_ended = False
            if self._halt_depth == _NONE:
                label = "a new game starts with its tags, or with move 1"
                self._error(place, "after-result", "the game goes on after its result", label)
        if isinstance(instruction, MovePattern):
            self._move(instruction, place)
        elif isinstance(instruction, MoveNumber):
            self._number(instruction, place)
        elif isinstance(instruction, Command):
            self._command(instruction, place)
        elif isinstance(instruction, Count):
            self._count_place, self._announced = place, instruction.value
        elif isinstance(instruction, Operation):
            if self._game.set_up is not None:
                for finding in operate(self._game, instruction, place):
                    self._report(finding)
        else:
            self._open_variation(place)

    def _record_step(self, instruction: Instruction, place: SourceSpan, has_moved: bool) -> None:
        step = Step(place, instruction, len(self._branches))
        if self._halt_depth == _NONE:
            step.line, step.ply = self._line, len(self._line.moves)
            step.move = self._line.moves[-1] if has_moved else NO_MOVE
            step.board = "" if self._board is None else "".join(self._board._cells)
        self._game.steps.append(step)

    def _finish(self, score: RawGame) -> None:
        game = self._game
        if self._in_header and score.number:
            self._leave_header(score.span())
        if self._board is not None:
            leave_board(game, self._board)
        if score.is_truncated or self._is_muted:
            return
        self._keep_unread(score.buffer, score.last)
        if self._branches:
            opener, findings, _ = self._branches[0]
            # What followed was played on the wrong board, so only its syntax can be judged.
            later = game.diagnostics[findings:]
            game.diagnostics[findings:] = [one for one in later if not one.depends_on_position()]
            message = "this variation is never closed"
            self._error(SourceSpan(score.buffer, opener), "unclosed-variation", message)
        if self._count_place is not None and self._seen != self._announced:
            cause = wrong_count(self._announced, self._seen, "command" if self._board else "move")
            self._report(PendingDiagnostic(True, self._first_extra or self._count_place, cause))
        if not game.result and self._result_place is not None:
            self._check_result(self._result_place)

    # Findings.

    def _report(self, finding: PendingDiagnostic) -> None:
        self._game.diagnostics.append(finding)
        if finding.is_error:
            self._halt(finding.span.index)

    def _halt(self, item: int) -> None:
        self._game.failed = self._game.failed or not self._is_partial
        if self._halt_depth == _NONE:
            self._halt_depth, self._halt_item = len(self._branches), item

    def _give_up(self) -> None:
        """Not even a part of this game can be kept."""
        self._game.failed, self._halt_depth = True, 0

    def _error(self, place: SourceSpan, code: str, message: str, label: str = "") -> None:
        self._report(PendingDiagnostic(True, place, Message(code, message, label)))

    def _warn(self, place: SourceSpan, code: str, message: str, label: str = "") -> None:
        self._report(PendingDiagnostic(False, place, Message(code, message, label)))

    def _keep_unread(self, batch: TokenBuffer, stop: int) -> None:
        """Make a comment of what was passed over since an error."""
        if self._is_partial and _NONE < self._halt_item < stop:
            if self._halt_depth == 0:
                self._game.skipped_tokens = (self._halt_item, stop)
            if self._keeps_notes:
                text = batch.range_text(self._halt_item, stop)
                self._line.annotations.append((len(self._line.moves), Comment(text)))
        self._halt_item = _NONE

    # Tags and positions.

    def _tag(self, tag: Tag, place: SourceSpan) -> None:
        meaning, value = tag.meaning, place.subspan((tag.start, tag.end))
        if isinstance(meaning, Result):
            self._game.tagged_result, self._result_place = meaning.outcome, value
        elif isinstance(meaning, SetUp):
            self._tagged_position = (meaning, value)
        elif isinstance(meaning, ErrorToken):
            self._report(PendingDiagnostic(True, value, instruction=meaning))
            self._tagged_position = (_STANDARD, value)
            self._give_up()
        elif isinstance(meaning, VariantName):
            self._variant, self._is_muted = meaning.name, not meaning.name
            if self._is_muted:
                self._game.diagnostics.clear()
                message = f"the variant {quoted(tag.value)} is not supported"
                label = "only standard chess and Chess960 can be checked"
                self._error(value, "unsupported-variant", message, label)
                self._give_up()

    def _leave_header(self, place: SourceSpan) -> None:
        if not self._in_header:
            return
        self._in_header = False
        if self._halt_depth != _NONE:
            return
        if self._tagged_position is not None:
            self._set_up(self._tagged_position[0], self._tagged_position[1])
        elif self._variant == "chess960":
            self._set_up(_STANDARD, place)
        elif self._wants_position and self._game.raw.number:
            self._error(place, "missing-position", "there is no position before this")
            self._give_up()

    def _set_up(self, given: SetUp, place: SourceSpan) -> None:
        for finding in start_from(self._game, given, place, self._variant):
            self._report(finding)
            if finding.is_error:
                self._give_up()

    # Moves and what stands between them.

    def _is_counted_in(self, place: SourceSpan, readable: bool) -> bool:
        if self._count_place is None or self._seen < self._announced:
            self._seen += 1
            return True
        if readable:
            self._seen += 1
            self._first_extra = self._first_extra or place
        self._halt(place.index)
        return False

    def _move(self, pattern: MovePattern, place: SourceSpan) -> None:
        game, line = self._game, self._line
        if not self._is_counted_in(place, True) or self._halt_depth != _NONE:
            return
        if game.placement_only and not game.main_line.moves:
            line.restart(infer_turn(line.start, pattern, _is_numbered_for_black(place)))
        self._lookahead = self._lookahead or Lookahead(game.raw)
        ply: int = len(line.moves)
        move, cause = choose(line, pattern, self._rules, self._lookahead, place.index)
        if move == NO_MOVE:
            self._report(PendingDiagnostic(True, place, cause, pattern, line, ply))
            return
        victim = line.position.captured_role(move)
        line.play(move)
        if self._keeps_notes:
            line.token_indexes.append(place.index)
        if move == NULL_MOVE and not self._branches:
            cause = Message("null-move", "there is a null move in the main line", "the turn passes")
        if cause is not None:
            self._report(PendingDiagnostic(False, place, cause, None, line, ply))
        elif pattern.marks and self._rules:
            self._judge_marks(pattern.marks, move, victim, place)

    def _judge_marks(self, marks: int, move: int, victim: int, place: SourceSpan) -> None:
        cause = find_false_marks(marks, move, victim, self._line.position)
        if cause is not None:
            self._report(
                PendingDiagnostic(False, place, cause, None, self._line, len(self._line.moves) - 1)
            )

    def _number(self, number: MoveNumber, place: SourceSpan) -> None:
        line = self._line
        due = line.position.fullmove_number
        unknown = self._halt_depth != _NONE or (self._game.placement_only and not line.moves)
        if number.value == due or number.value == due + line.number_offset:
            self._last_number = number.value
        elif number.dotted:
            self._last_number, line.number_offset = number.value, number.value - due
            if not unknown:
                self._warn(place, "wrong-move-number", f"this is move {due}, not {number.value}")
        elif unknown and number.value <= self._last_number + 1:
            self._last_number = number.value
        else:
            known = None if unknown else line
            self._report(PendingDiagnostic(True, place, None, number, known, len(line.moves)))

    def _note(self, note: Instruction) -> None:
        if self._keeps_notes and self._halt_depth == _NONE:
            self._line.annotations.append((len(self._line.moves), note))  # type: ignore[arg-type]

    def _result(self, result: Result, place: SourceSpan) -> None:
        game = self._game
        if self._has_ended:
            if result.outcome != game.result:
                self._warn(place, "extra-result", "this game already has a result", "it is ignored")
        elif self._branches:
            self._inner_result = place.index
        else:
            self._keep_unread(place.buffer, place.index)
            game.result, self._has_ended = result.outcome, True
            if result.outcome == RESIGNS:
                winner = BLACK_WINS if self._line.position.turn == WHITE else WHITE_WINS
                game.result = winner if self._halt_depth == _NONE else ""
            self._check_result(place)

    def _check_result(self, place: SourceSpan) -> None:
        game = self._game
        is_plain = game.result == game.tagged_result and has_legal_move(game.main_line.position)
        if self._halt_depth == _NONE and self._rules and not is_plain:
            cause = false_result(self._game)
            if cause is not None:
                self._report(PendingDiagnostic(False, place, cause))

    def _open_variation(self, place: SourceSpan) -> None:
        if len(self._branches) == MAX_VARIATION_DEPTH:
            message = f"variations are nested more than {MAX_VARIATION_DEPTH} deep"
            self._error(place, "limit-exceeded", message)
            self._give_up()
            self._is_muted = True
            return
        if not self._line.moves and self._halt_depth == _NONE:
            message = "there is no move before this variation"
            label = "a variation replaces the move before it"
            self._error(place, "misplaced-variation", message, label)
        self._branch(place.index)

    def _branch(self, index: int) -> None:
        parent = self._line
        self._branches.append((index, len(self._game.diagnostics), self._last_number))
        if self._halt_depth == _NONE:
            self._line = parent.branch_at(len(parent.moves) - 1)
            if self._keeps_notes:
                parent.annotations.append((len(parent.moves), self._line))

    def _close_variation(self, place: SourceSpan) -> None:
        if self._inner_result != _NONE:
            self._note(Comment(place.buffer.token_text(self._inner_result)))
            self._inner_result = _NONE
        if not self._branches:
            message = "there is no open variation for this to close"
            self._error(place, "misplaced-variation", message)
            return
        if self._halt_depth == len(self._branches) and not self._game.failed:
            self._keep_unread(place.buffer, place.index)
            self._halt_depth = _NONE
        self._return_from_branch()

    def _return_from_branch(self) -> None:
        self._last_number = self._branches.pop()[2]
        if self._halt_depth == _NONE and self._line.parent is not None:
            self._line = self._line.parent

    def _fault(self, fault: ErrorToken, place: SourceSpan) -> None:
        line: Line | None = None
        if fault.expected_kind == "statement":
            is_known = not self._in_header or self._tagged_position is None
            if self._is_counted_in(place, False) and is_known and self._halt_depth == _NONE:
                line = self._line
        elif fault.expected_kind == "comment":
            self._branches.clear()  # The comment has swallowed their ends.
        finding = PendingDiagnostic(True, place, None, fault, line, len(self._line.moves))
        if fault.expected_kind == "tag" and self._is_partial:
            self._game.diagnostics.append(finding)
            return
        if fault.expected_kind == "statement" and self._is_partial:
            self._leave_header(place)
        self._report(finding)
        if fault.expected_kind in ("set_up", "position"):
            self._in_header, self._game.set_up = False, _STANDARD
        if fault.expected_kind in ("set_up", "position", "position_tag"):
            self._give_up()

    def _command(self, command: Command, place: SourceSpan) -> None:
        if self._board is None or not self._is_counted_in(place, True) or self._game.failed:
            return
        doubt = doubtful_command(self._board, command)
        if doubt is not None:
            self._report(PendingDiagnostic(False, place, doubt))
        answer = execute(self._board, command)
        if answer:
            self._game.answers.append(answer)


def _is_numbered_for_black(move: SourceSpan) -> bool:
    """By the form of its number, or by dots that stand for White's move."""
    before = move.buffer.instructions[max(move.index - 2, 0) : move.index]
    if before and isinstance(before[-1], MoveNumber):
        return before[-1].for_black
    return [one.kind for one in before] == [MOVE_NUMBER, PUNCTUATION]

"""The one interpreter: it executes the instructions of a raw game, and returns the played game.

A fast loop handles what nearly every game consists of: legal moves, right move numbers, comments
and variations. Any other instruction goes through `_execute`, which can report a problem.

An error halts the line that it is in. Later moves are not played, but syntax errors after it are
still reported.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from typing import Final

from chesslang.chessboard import Chessboard
from chesslang.codes import Code
from chesslang.interpreter.checks import false_result, find_false_marks, misnamed_piece
from chesslang.interpreter.disambiguate import disambiguate
from chesslang.interpreter.header import apply_operation, keep_unplayed, start_from
from chesslang.interpreter.lookahead import Lookahead
from chesslang.interpreter.problems import (
    Message,
    PendingDiagnostic,
    Step,
    reader_diagnostic,
    unsupported_variant,
    wrong_count,
)
from chesslang.interpreter.resolve import find_plain_move, resolve
from chesslang.interpreter.script import doubtful_command, execute, leave_board
from chesslang.interpreter.setup import infer_turn
from chesslang.interpreter.tree import NO_SUMMARY, Line, PlayedGame, summarize
from chesslang.interpreter.unchecked import unchecked_move
from chesslang.ir import (
    BLACK_WINS,
    CAPTURE,
    CHECK,
    CHECKMATE,
    COMMENT,
    COUNT,
    ERROR,
    ESCAPE_LINE,
    MOVE,
    MOVE_NUMBER,
    NAG,
    PUNCTUATION,
    RESIGNS,
    SET_UP,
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
from chesslang.raw import prefetch
from chesslang.rules.board import FIRST_SPECIAL_MOVE, NO_MOVE, NULL_MOVE, Board
from chesslang.rules.movegen import has_legal_move, is_checkmate
from chesslang.rules.pieces import PAWN, WHITE
from chesslang.rules.variants import start_position

_NONE: Final = -1
_FAST_DEPTH: Final = MAX_VARIATION_DEPTH - 1
_INITIAL_POSITION: Final = SetUp()


class Interpreter:
    """Plays one game after another.

    `script` is for board commands, and `needs_position` for a layout whose games must give one.
    Without `rules`, a move that names both its squares is played unchecked. With `annotations`,
    lines keep those and each move's token or, `for_writing`, its summary. With `steps`, the game
    keeps a record of each instruction. With `partial`, an error cuts its line short rather than
    failing the game. `variant` names the rules for games that have no tag for them.
    """

    def __init__(
        self,
        *,
        script: bool = False,
        needs_position: bool = False,
        rules: bool = True,
        annotations: bool = True,
        for_writing: bool = False,
        steps: bool = False,
        partial: bool = False,
        variant: str = "",
    ) -> None:
        self._is_script: Final[bool] = script
        self._needs_position: Final[bool] = needs_position
        self._has_rules: Final[bool] = rules
        self._keeps_annotations: Final[bool] = annotations
        self._keeps_move_tokens: Final[bool] = annotations and not for_writing
        self._keeps_summaries: Final[bool] = annotations and for_writing
        self._keeps_steps: Final[bool] = steps
        self._is_partial: Final[bool] = partial and not script
        self._default_variant: Final[str] = variant
        self._default_start: Final[Board] = start_position(variant)
        self._begin(RawGame(TokenBuffer(""), 0, 0), self._default_start)

    def _starting_board(self, start: Board) -> Board:
        """Without the rules, return a copy that makes no assumption about the moves played."""
        if not self._has_rules:
            start = start.copy()
            start.is_invalid = True
        return start

    def _begin(self, raw: RawGame, start: Board) -> None:
        """Reset all that belongs to one game."""
        self._game: PlayedGame = PlayedGame(self._starting_board(start), raw)
        self._game.has_rules, self._game.is_script = self._has_rules, self._is_script
        self._line: Line = self._game.main_line
        self._script_board: Chessboard | None = Chessboard() if self._is_script else None
        self._in_header: bool = True
        self._wants_position: bool = False
        self._has_ended: bool = False
        self._is_muted: bool = False  # The rest of the game is not even looked at.
        # What the tags say, each with the span of its value.
        self._tagged_position: tuple[SetUp, SourceSpan] | None = None
        self._result_span: SourceSpan | None = None
        self._variant: str = self._default_variant
        self._has_unknown_variant: bool = False
        # For each open variation: its token, and the number of diagnostics and the last move
        # number before it.
        self._branches: list[tuple[int, int, int]] = []
        self._inner_result: int = _NONE  # The token of a result inside a variation.
        self._last_number: int = 0
        # After an error no move is played: the depth of the line that it is in, and its token.
        self._halt_depth: int = _NONE
        self._halt_token: int = _NONE
        # For a layout that announces how many moves or commands follow.
        self._count_span: SourceSpan | None = None
        self._announced: int = 0
        self._seen: int = 0
        self._first_extra: SourceSpan | None = None
        self._can_judge_count: bool = True
        self._lookahead: Lookahead | None = None

    def play(self, raw: RawGame, start: Board | None = None) -> PlayedGame:
        """Execute a raw game. `start` is the position to play from if the text gives none."""
        if raw.continues:
            if raw.number and not self._game.raw.number:
                self._game.span = raw.span()
            self._game.tags |= raw.tags()
            self._game.raw = raw
            self._game.diagnostics, self._game.steps, self._game.answers = [], [], []
        else:
            self._begin(raw, start or self._default_start)
            self._wants_position = self._needs_position and start is None
        game, buffer = self._game, raw.buffer
        index: int = raw.first
        while index < raw.last and not self._is_muted:
            if not self._keeps_steps:
                index = self._run_fast(buffer, index, raw.last)
            if index < raw.last:
                self._execute(buffer.instructions[index], SourceSpan(buffer, index))
            index += 1
        if not raw.is_open:
            self._finish(raw)
        for token, problem in raw.problems:
            game.diagnostics.append(reader_diagnostic(problem, SourceSpan(buffer, token)))
            game.failed = game.failed or isinstance(problem, ErrorToken)
        if len(game.diagnostics) > 1 and not self._is_script:
            game.diagnostics.sort(key=PendingDiagnostic.offset)
        return game

    def _run_fast(self, buffer: TokenBuffer, index: int, stop: int) -> int:
        """Execute from `index` until an instruction needs `_execute`, and return its index."""
        instructions, line = buffer.instructions, self._line
        instruction: Instruction
        pattern: MovePattern
        number: MoveNumber
        tag: Tag
        token: object  # Compiled, a test of its exact class is quicker than reading its kind.
        while self._in_header and index < stop:
            token = instructions[index]
            if type(token) is not Tag:
                return index
            tag = token
            if tag.meaning is not None or tag.warning is not None:
                return index
            index += 1
        if self._has_ended or self._halt_depth != _NONE or self._inner_result != _NONE:
            return index
        if not self._has_rules or (self._game.placement_only and not line.moves):
            return index
        position, keeps_annotations = line.position, self._keeps_annotations
        is_counted: bool = self._count_span is not None
        while index < stop:
            prefetch(instructions, index + 4)
            token = instructions[index]
            if type(token) is MovePattern:
                pattern = token
                move = find_plain_move(position, pattern)
                if move == NO_MOVE or (is_counted and self._seen >= self._announced):
                    break
                marks = pattern.marks
                captured = position.captured_role(move) if marks or self._keeps_summaries else 0
                position.make(move)
                line.moves.append(move)
                if is_counted:
                    self._seen += 1
                if self._keeps_move_tokens:
                    line.set_token(index - self._game.raw.first)
                elif self._keeps_summaries:
                    line.add_summary(_summary(pattern, move, captured, position))
                if marks and marks != (CAPTURE if captured else 0) | (CHECK * position.in_check):
                    self._check_marks(marks, move, captured, SourceSpan(buffer, index))
            elif type(token) is MoveNumber:
                number = token
                if number.value != position.fullmove_number:
                    break
                self._last_number = number.value
            else:
                instruction = instructions[index]
                kind = instruction.kind
                if kind <= NAG and instruction.warning is None:
                    if keeps_annotations:
                        line.annotations.append((len(line.moves), token))  # type: ignore[arg-type]
                elif kind == VARIATION_START and line.moves and len(self._branches) < _FAST_DEPTH:
                    self._branch(index)
                    line, position = self._line, self._line.position
                elif kind == VARIATION_END and self._branches:
                    self._return_from_branch()
                    line, position = self._line, self._line.position
                elif kind != PUNCTUATION or instruction.warning is not None:
                    break
            index += 1
        return index

    def _execute(self, instruction: Instruction, span: SourceSpan) -> None:
        """Execute any one instruction."""
        kind, played = instruction.kind, len(self._line.moves)
        if instruction.warning is not None:
            self._report(reader_diagnostic(instruction.warning, span))
        if kind in (COMMENT, NAG, TITLE):
            self._annotate(instruction)
        elif kind == ESCAPE_LINE:
            self._game.escape_lines += 1
        elif isinstance(instruction, Tag):
            self._tag(instruction, span)
        # The kind comes first, since `isinstance` is slow for a class that is not compiled.
        elif kind == ERROR and isinstance(instruction, ErrorToken):
            self._error_token(instruction, span)
        elif kind == SET_UP and isinstance(instruction, SetUp):
            self._in_header, self._game.set_up = False, instruction
            self._set_up(instruction, span)
        elif kind == VARIATION_END:
            self._close_variation(span)
        elif kind != PUNCTUATION:
            self._leave_header(span)
            self._execute_in_play(instruction, span)
        if self._keeps_steps:
            self._record_step(instruction, span, kind == MOVE and len(self._line.moves) > played)

    def _execute_in_play(self, instruction: Instruction, span: SourceSpan) -> None:
        """Execute an instruction that cannot be part of a game's header."""
        if self._inner_result != _NONE:  # It ended the game after all, as no bracket followed it.
            self._inner_result, self._has_ended = _NONE, True
        if isinstance(instruction, Result):
            self._result(instruction, span)
            return
        if self._has_ended:
            self._has_ended = False
            if self._halt_depth == _NONE:
                label = "a new game starts with its tags, or with move 1"
                self._error(span, Code.AFTER_RESULT, "the game goes on after its result", label)
        if isinstance(instruction, MovePattern):
            self._move(instruction, span)
        elif isinstance(instruction, MoveNumber):
            self._move_number(instruction, span)
        elif isinstance(instruction, Command):
            self._command(instruction, span)
        elif isinstance(instruction, Count):
            self._count_span, self._announced = span, instruction.value
        elif isinstance(instruction, Operation):
            if self._game.set_up is not None:
                for diagnostic in apply_operation(self._game, instruction, span):
                    self._report(diagnostic)
        else:
            self._open_variation(span)

    def _record_step(self, instruction: Instruction, span: SourceSpan, has_moved: bool) -> None:
        step = Step(span, instruction, len(self._branches))
        if self._halt_depth == _NONE:
            step.line, step.ply = self._line, len(self._line.moves)
            step.move = self._line.moves[-1] if has_moved else NO_MOVE
            step.board = "" if self._script_board is None else "".join(self._script_board._cells)
        self._game.steps.append(step)

    def _finish(self, raw: RawGame) -> None:
        """Make the checks that need the whole game."""
        game = self._game
        if self._in_header and raw.number:
            self._leave_header(raw.span())
        if self._script_board is not None:
            leave_board(game, self._script_board)
        if self._has_unknown_variant and self._is_partial:
            self._halt_token, stop = keep_unplayed(game)
            self._keep_skipped_text(raw.buffer, stop)
        if raw.is_truncated or self._is_muted:
            return
        self._keep_skipped_text(raw.buffer, raw.last)
        if self._branches:
            opener, earlier, _ = self._branches[0]
            # What followed was played on the wrong board, so only its syntax can be judged.
            later = game.diagnostics[earlier:]
            game.diagnostics[earlier:] = [kept for kept in later if not kept.depends_on_position()]
            message = "this variation is never closed"
            self._error(SourceSpan(raw.buffer, opener), Code.UNCLOSED_VARIATION, message)
        if self._count_span is not None and self._can_judge_count and self._seen != self._announced:
            cause = wrong_count(
                self._announced, self._seen, "command" if self._script_board else "move"
            )
            self._report(PendingDiagnostic(True, self._first_extra or self._count_span, cause))
        if not game.result and self._result_span is not None:
            self._check_result(self._result_span)

    # Diagnostics.

    def _report(self, diagnostic: PendingDiagnostic) -> None:
        self._game.diagnostics.append(diagnostic)
        if diagnostic.is_error:
            self._halt(diagnostic.span.index)

    def _halt(self, token: int) -> None:
        self._game.failed = self._game.failed or not self._is_partial
        if self._halt_depth == _NONE:
            self._halt_depth, self._halt_token = len(self._branches), token

    def _give_up(self) -> None:
        """Fail the game so that not even a part of it is kept."""
        self._game.failed, self._halt_depth, self._can_judge_count = True, 0, False

    def _error(self, span: SourceSpan, code: Code, message: str, label: str = "") -> None:
        self._report(PendingDiagnostic(True, span, Message(code, message, label)))

    def _warn(self, span: SourceSpan, code: Code, message: str, label: str = "") -> None:
        self._report(PendingDiagnostic(False, span, Message(code, message, label)))

    def _keep_skipped_text(self, buffer: TokenBuffer, stop: int) -> None:
        """With `partial`, make a comment of the text that was skipped since an error."""
        if self._is_partial and _NONE < self._halt_token < stop:
            if self._halt_depth == 0:
                self._game.skipped_tokens = (self._halt_token, stop)
            if self._keeps_annotations:
                text = buffer.range_text(self._halt_token, stop)
                self._line.annotations.append((len(self._line.moves), Comment(text)))
        self._halt_token = _NONE

    # Tags and positions.

    def _tag(self, tag: Tag, span: SourceSpan) -> None:
        """Act on a tag that gives the result, the position or the variant."""
        meaning, value = tag.meaning, span.subspan((tag.start, tag.end))
        if isinstance(meaning, Result):
            self._game.tagged_result, self._result_span = meaning.outcome, value
        elif isinstance(meaning, SetUp):
            self._tagged_position = (meaning, value)
        elif isinstance(meaning, ErrorToken):
            self._report(PendingDiagnostic(True, value, instruction=meaning))
            self._tagged_position = (_INITIAL_POSITION, value)
            self._give_up()
        elif isinstance(meaning, VariantName):
            self._choose_variant(meaning.name, tag.value, value)

    def _choose_variant(self, name: str, written: str, span: SourceSpan) -> None:
        """Follow a Variant tag. An empty `name` means that the variant is not supported."""
        if not name:
            # Errors so far, such as a FEN for a larger board, may be none under its rules.
            self._game.diagnostics.clear()
            self._game.failed, self._is_muted, self._has_unknown_variant = False, True, True
            self._report(PendingDiagnostic(True, span, unsupported_variant(written)))
            return
        self._variant = name
        if name != self._line.start.variant_name() and self._game.set_up is None:
            self._line.restart(self._starting_board(start_position(name)))

    def _leave_header(self, span: SourceSpan) -> None:
        """Set up the position, once all the tags that bear on it have been seen."""
        if not self._in_header:
            return
        self._in_header = False
        if self._halt_depth != _NONE:
            return
        if self._tagged_position is not None:
            self._set_up(self._tagged_position[0], self._tagged_position[1])
        elif self._wants_position and self._game.raw.number:
            cause = Message(Code.MISSING_POSITION, "there is no position before this")
            if span.buffer.instructions[span.index].kind == COUNT:
                cause.advice = "a count goes below its position"
            self._report(PendingDiagnostic(True, span, cause))
            self._give_up()

    def _set_up(self, given: SetUp, span: SourceSpan) -> None:
        for diagnostic in start_from(self._game, given, span, self._variant):
            self._report(diagnostic)
            if diagnostic.is_error:
                self._give_up()

    # Moves and what stands between them.

    def _count_statement(self, span: SourceSpan, readable: bool) -> bool:
        """Count a move or a command, and return whether it is within any announced count."""
        if self._count_span is None or self._seen < self._announced:
            self._seen += 1
            return True
        if readable:
            self._seen += 1
            self._first_extra = self._first_extra or span
        self._halt(span.index)
        return False

    def _move(self, pattern: MovePattern, span: SourceSpan) -> None:
        """Play a move that the fast loop could not, or report why it cannot be played."""
        game, line = self._game, self._line
        if not self._count_statement(span, True) or self._halt_depth != _NONE:
            return
        if game.placement_only and not game.main_line.moves:
            line.restart(infer_turn(line.start, pattern, _is_numbered_for_black(span)))
        ply: int = len(line.moves)
        move, cause = self._choose_move(pattern, span.index)
        if move == NO_MOVE:
            self._report(PendingDiagnostic(True, span, cause, pattern, line, ply))
            return
        captured = line.position.captured_role(move)
        line.play(move)
        if self._keeps_move_tokens:
            line.set_token(span.index - game.raw.first)
        elif self._keeps_summaries:
            line.add_summary(NO_SUMMARY)
        if move == NULL_MOVE and not self._branches:
            cause = Message(
                Code.NULL_MOVE, "there is a null move in the main line", "the turn passes"
            )
        if cause is not None:
            self._report(PendingDiagnostic(False, span, cause, None, line, ply))
        elif pattern.marks and self._has_rules:
            self._check_marks(pattern.marks, move, captured, span)

    def _choose_move(self, pattern: MovePattern, index: int) -> tuple[int, Message | None]:
        """Return the move for the pattern at a token's index, and any warning about it.

        If there is no single move, return NO_MOVE, with the error if that is known already.
        """
        line = self._line
        if not self._has_rules and (move := unchecked_move(line.position, pattern)) != NO_MOVE:
            return move, misnamed_piece(line.position, pattern, move)
        moves: list[int] = resolve(line, pattern)
        if len(moves) < 2 or not pattern.lookahead:
            return moves[0] if len(moves) == 1 else NO_MOVE, None
        self._lookahead = self._lookahead or Lookahead(self._game.raw)
        return disambiguate(line, pattern, moves, self._lookahead, index)

    def _check_marks(self, marks: int, move: int, captured: int, span: SourceSpan) -> None:
        position = self._line.position
        if marks == CHECKMATE | (CAPTURE if captured else 0) and is_checkmate(position):
            return  # The marks of an ordinary mate are true.
        cause = find_false_marks(marks, move, captured, position)
        if cause is not None:
            self._report(
                PendingDiagnostic(False, span, cause, None, self._line, len(self._line.moves) - 1)
            )

    def _move_number(self, number: MoveNumber, span: SourceSpan) -> None:
        """Check a move number. A wrong one is reported once, and later ones may follow from it."""
        line = self._line
        due = line.position.fullmove_number
        unknown = self._halt_depth != _NONE or (self._game.placement_only and not line.moves)
        if number.value == due or number.value == due + line.number_offset:
            self._last_number = number.value
        elif number.dotted:
            self._last_number, line.number_offset = number.value, number.value - due
            if not unknown:
                self._warn(span, Code.WRONG_MOVE_NUMBER, f"this is move {due}, not {number.value}")
        elif unknown and number.value <= self._last_number + 1:
            self._last_number = number.value
        else:
            known = None if unknown else line
            self._report(PendingDiagnostic(True, span, None, number, known, len(line.moves)))

    def _annotate(self, annotation: Instruction) -> None:
        if self._keeps_annotations and self._halt_depth == _NONE:
            self._line.annotations.append((len(self._line.moves), annotation))  # type: ignore[arg-type]

    def _result(self, result: Result, span: SourceSpan) -> None:
        """Record a result. One inside a variation is a comment, if the variation ends there."""
        game = self._game
        if self._has_ended:
            if result.outcome != game.result:
                self._warn(
                    span, Code.EXTRA_RESULT, "this game already has a result", "it is ignored"
                )
        elif self._branches:
            self._inner_result = span.index
        else:
            self._keep_skipped_text(span.buffer, span.index)
            game.result, self._has_ended = result.outcome, True
            if result.outcome == RESIGNS:
                winner = BLACK_WINS if self._line.position.turn == WHITE else WHITE_WINS
                game.result = winner if self._halt_depth == _NONE else ""
            self._check_result(span)

    def _check_result(self, span: SourceSpan) -> None:
        game = self._game
        is_plain = game.result == game.tagged_result and has_legal_move(game.main_line.position)
        if self._halt_depth == _NONE and self._has_rules and not is_plain:
            cause = false_result(self._game)
            if cause is not None:
                self._report(PendingDiagnostic(False, span, cause))

    def _open_variation(self, span: SourceSpan) -> None:
        if len(self._branches) == MAX_VARIATION_DEPTH:
            message = f"variations are nested more than {MAX_VARIATION_DEPTH} deep"
            self._error(span, Code.LIMIT_EXCEEDED, message)
            self._give_up()
            self._is_muted = True
            return
        if not self._line.moves and self._halt_depth == _NONE:
            message = "there is no move before this variation"
            label = "a variation replaces the move before it"
            self._error(span, Code.MISPLACED_VARIATION, message, label)
        self._branch(span.index)

    def _branch(self, index: int) -> None:
        """Enter a variation, which replaces the last move of the current line."""
        parent = self._line
        self._branches.append((index, len(self._game.diagnostics), self._last_number))
        if self._halt_depth == _NONE:
            self._line = parent.branch_at(len(parent.moves) - 1)
            if self._keeps_annotations:
                parent.annotations.append((len(parent.moves), self._line))

    def _close_variation(self, span: SourceSpan) -> None:
        """Leave a variation. With `partial`, play resumes here after an error inside it."""
        if self._inner_result != _NONE:
            self._annotate(Comment(span.buffer.token_text(self._inner_result)))
            self._inner_result = _NONE
        if not self._branches:
            message = "there is no open variation for this to close"
            self._error(span, Code.MISPLACED_VARIATION, message)
            return
        if self._halt_depth == len(self._branches) and not self._game.failed:
            self._keep_skipped_text(span.buffer, span.index)
            self._halt_depth = _NONE
        self._return_from_branch()

    def _return_from_branch(self) -> None:
        self._last_number = self._branches.pop()[2]
        if self._halt_depth == _NONE and self._line.parent is not None:
            self._line = self._line.parent

    def _error_token(self, error: ErrorToken, span: SourceSpan) -> None:
        """Report text that could not be read, and decide how much of the game it costs."""
        line: Line | None = None
        if error.expected_kind == "statement":
            self._can_judge_count = False  # The text may hold no move, or several.
            is_known = not self._in_header or self._tagged_position is None
            if self._count_statement(span, False) and is_known and self._halt_depth == _NONE:
                line = self._line
        elif error.expected_kind == "comment":
            self._branches.clear()  # The comment has swallowed their ends.
        diagnostic = PendingDiagnostic(True, span, None, error, line, len(self._line.moves))
        if error.expected_kind == "tag" and self._is_partial:
            self._game.diagnostics.append(diagnostic)
            return
        if error.expected_kind == "statement" and self._is_partial:
            self._leave_header(span)
        self._report(diagnostic)
        if error.expected_kind in ("set_up", "position"):
            self._in_header, self._game.set_up = False, _INITIAL_POSITION
        if error.expected_kind in ("set_up", "position", "position_tag"):
            self._give_up()

    def _command(self, command: Command, span: SourceSpan) -> None:
        if self._script_board is None or not self._count_statement(span, True) or self._game.failed:
            return
        doubt = doubtful_command(self._script_board, command)
        if doubt is not None:
            self._report(PendingDiagnostic(False, span, doubt))
        answer = execute(self._script_board, command)
        if answer:
            self._game.answers.append(answer)


def _summary(pattern: MovePattern, move: int, captured: int, after: Board) -> int:
    """Return the summary of a move, if the pattern that it was found by shows that it has one."""
    if move >= FIRST_SPECIAL_MOVE or after.is_variant or after.is_invalid:
        return NO_SUMMARY
    if pattern.role != PAWN and not pattern.origin.is_everywhere:
        return NO_SUMMARY
    return summarize(pattern.role, captured, after.in_check)


def _is_numbered_for_black(move: SourceSpan) -> bool:
    """Return whether a move follows `1...`, or `1.` and dots that stand for White's move."""
    before = move.buffer.instructions[max(move.index - 2, 0) : move.index]
    if before and isinstance(before[-1], MoveNumber):
        return before[-1].for_black
    return [instruction.kind for instruction in before] == [MOVE_NUMBER, PUNCTUATION]

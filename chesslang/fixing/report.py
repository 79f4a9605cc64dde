"""Tells what a `Fixer` did and what it left, at the places that these have in the input."""

from dataclasses import replace
from typing import NamedTuple

from chesslang import ir
from chesslang.codes import Code
from chesslang.diagnostics import Repair, count_of
from chesslang.fixing.draft import Draft
from chesslang.fixing.fix import Fix
from chesslang.interpreter.problems import Message, PendingDiagnostic
from chesslang.interpreter.tree import Line
from chesslang.parser.tokens import SourceSpan, TokenBuffer
from chesslang.repair.text_changes import TextChange

# For one game.
_MAX_OPEN_FIXES_SHOWN = 10
_MAX_OTHER_PROBLEMS_SHOWN = 100


class MadeFix(NamedTuple):
    """A change that was made. Its spans are those of `draft`, the text before it."""

    fix: Fix
    change: TextChange
    is_sure: bool
    draft: Draft


class OpenFix(NamedTuple):
    """A fix that was left, because it is not sure. Its spans are those of `draft`."""

    fix: Fix
    draft: Draft

    @property
    def original_span(self) -> ir.Span:
        return self.draft.original(self.fix.span)


class Report:
    """The reports on one game, whose original text starts at a line and a column of its file."""

    def __init__(self, text: str, line: int, column: int) -> None:
        self._original = TokenBuffer(text, 0, line, column)

    def source_span(self, span: ir.Span, instruction: ir.Instruction | None = None) -> SourceSpan:
        """Make a token of a span of the original text, since a diagnostic must point at one."""
        self._original.add(instruction or ir.Instruction(ir.PUNCTUATION), *span)
        return SourceSpan(self._original, len(self._original.starts) - 1)

    def repair(self, made: MadeFix) -> Repair:
        change = made.change
        place = self.source_span(made.draft.original(change.span)).line_column_range()
        return Repair(*place, change.old, change.new, change.evidence, made.is_sure)

    def made(self, made: MadeFix) -> PendingDiagnostic:
        change, text = made.change, f"{made.change}, {made.change.evidence}"
        message = Message(Code.REPAIRED, text)
        if not made.is_sure:
            notes = (*made.fix.numbered_changes(), *made.fix.notes)
            message = Message(Code.GUESSED_REPAIR, text, "this is a guess", notes)
        return self._diagnostic(False, made.draft.original(change.span), message, change.line)

    def left(
        self, open_fixes: list[OpenFix], problems: list[PendingDiagnostic], draft: Draft
    ) -> list[PendingDiagnostic]:
        """Report the open fixes, and the final draft's `problems` that they do not explain."""
        has_errors = any(problem.is_error for problem in problems)
        found = [
            self._diagnostic(
                has_errors, left.original_span, _message(left.fix, has_errors), left.fix.line
            )
            for left in open_fixes[:_MAX_OPEN_FIXES_SHOWN]
        ]
        if (hidden := len(open_fixes) - len(found)) and found[-1].cause:
            found[-1].cause.notes += (f"this game has {count_of(hidden, 'more unsure repair')}",)

        spans = [left.draft.original(left.fix.error_span or left.fix.span) for left in open_fixes]
        are_moves_open = any(left.fix.line for left in open_fixes)
        errors_first = sorted(problems, key=lambda problem: not problem.is_error)
        for problem in errors_first[:_MAX_OTHER_PROBLEMS_SHOWN]:
            start, end = draft.original(problem.span.offsets())
            is_told = any(first < end and start < last for first, last in spans)
            if not (is_told or (are_moves_open and _depends_on_moves(problem))):
                span = self.source_span((start, end), problem.instruction)
                found.append(replace(problem, span=span))
        return found

    def _diagnostic(
        self, is_error: bool, span: ir.Span, message: Message, line: Line | None
    ) -> PendingDiagnostic:
        ply = len(line.moves) if line else 0
        return PendingDiagnostic(is_error, self.source_span(span), message, None, line, ply)


def _message(fix: Fix, is_error: bool) -> Message:
    advice = "--guess takes the first, and --interactive asks"
    if not (fix.changes and fix.can_guess):
        advice = "compare the text with its source, or type the moves with --interactive"
    return Message(
        Code.UNSURE_REPAIR if is_error else Code.POSSIBLE_SLIP,
        fix.reason,
        "no repair is sure",
        (*fix.numbered_changes(), *fix.notes),
        advice if fix.changes or fix.read_answer else "",
        squares=fix.marked_squares(),
    )


def _depends_on_moves(problem: PendingDiagnostic) -> bool:
    """Say whether a problem may go away once the moves are repaired."""
    if problem.line is not None or isinstance(problem.instruction, ir.MoveNumber):
        return True
    return problem.cause is not None and problem.cause.code in (
        Code.WRONG_COUNT,
        Code.WRONG_MOVE_NUMBER,
    )

"""Repairs the text of one game.

A pass takes each kind of fault in turn: brackets, single tokens, moves, and then numbers and
counts. The text is parsed again after each kind. One repair can make another sure, so passes are
repeated until one changes nothing. That is also why a second run of `fix` finds nothing to do.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from chesslang import ir
from chesslang.codes import Code
from chesslang.diagnostics import Repair
from chesslang.fixing.bracket_fixes import BracketFixes
from chesslang.fixing.draft import Draft
from chesslang.fixing.fix import Fix
from chesslang.fixing.move_fixes import MoveFixes
from chesslang.fixing.number_fixes import count_fixes, number_fixes
from chesslang.fixing.questions import Dialog, PromptCommand
from chesslang.fixing.report import MadeFix, OpenFix, Report
from chesslang.fixing.token_fixes import token_fixes
from chesslang.fixing.two_sheets import merge_sheets
from chesslang.interpreter.problems import Message, PendingDiagnostic
from chesslang.interpreter.tree import PlayedGame
from chesslang.parser.splitter import RawGame
from chesslang.repair.text_changes import TextChange, TextEdit
from chesslang.repair.written_line import WrittenLine, written_main_line
from chesslang.visitors.visitor import VisitorContext

_MAX_PASSES = 8
_MAX_BRACKETS_PER_PASS = 30
# The warnings that may be the trace of a slip. A game with none of these and no error is sound.
_SIGNS_OF_SLIPS = (
    Code.FALSE_MARK,
    Code.WRONG_MOVE_NUMBER,
    Code.SWALLOWED_MOVES,
    Code.UNESCAPED_QUOTE,
)


def is_damaged(game: PlayedGame) -> bool:
    return any(
        problem.is_error or (problem.cause and problem.cause.code in _SIGNS_OF_SLIPS)
        for problem in game.diagnostics
    )


@dataclass(frozen=True)
class _State:
    """All that an answer changes, so that `undo` can go back to it."""

    draft: Draft
    made: tuple[MadeFix, ...] = ()
    asked: frozenset[tuple[ir.Span, str]] = frozenset()


class Fixer:
    """`start` is the line and the column at which the draft's text starts in its file."""

    def __init__(
        self, context: VisitorContext, draft: Draft, start: ir.Span, other_sheet: RawGame | None
    ) -> None:
        self._context = context
        self._dialect = context.dialect
        self._report = Report(draft.text, *start)
        self._state = _State(draft)
        self._other_sheet = other_sheet
        self._guess = False
        self._open: list[OpenFix] = []
        self._warnings: list[PendingDiagnostic] = []
        self._parsed: tuple[Draft, list[PlayedGame]] | None = None

    @property
    def draft(self) -> Draft:
        return self._state.draft

    def run(self, guess: bool, dialog: Dialog | None) -> None:
        """Make the sure repairs, ask about the others, and guess at those that are left."""
        if dialog is not None:
            self._ask_about_open_fixes(dialog)
        self._guess = guess
        for _ in range(_MAX_PASSES):
            if not self._run_pass() or not any(map(is_damaged, self._games())):
                break

    def repairs(self) -> list[Repair]:
        repairs = map(self._report.repair, self._state.made)
        return sorted(repairs, key=lambda repair: (repair.line, repair.column))

    def diagnostics(self) -> list[PendingDiagnostic]:
        """List the repairs and what is still wrong, in the order of the input."""
        problems = [problem for game in self._games() for problem in game.diagnostics]
        found = self._warnings + [self._report.made(made) for made in self._state.made]
        found += self._report.left(self._open, problems, self.draft)
        return sorted(found, key=PendingDiagnostic.offset)

    def _games(self) -> list[PlayedGame]:
        """Parse and play the draft. A repair may have made more than one game of it."""
        if self._parsed is None or self._parsed[0] is not self.draft:
            play = self._dialect.interpreter(annotations=False, variant=self._context.variant).play
            games = [play(raw) for raw in self._dialect.reader.read_text(self.draft.text)]
            self._parsed = (self.draft, games)
        return self._parsed[1]

    # One pass.

    def _run_pass(self) -> bool:
        """Make every repair that is allowed now, and say whether there was any."""
        before, dialect = self.draft, self._dialect
        self._open = []
        self._fix_brackets()
        self._decide(fix for game in self._games() for fix in token_fixes(dialect, game))
        made = len(self._state.made)
        if self._fix_moves():
            # What the other sheet adds or takes away moves the rest to other rows and columns.
            changes = [made.change for made in self._state.made[made:]]
            is_shifted = self._other_sheet is not None and any(
                not (change.old and change.new) for change in changes
            )
            games = filter(_has_readable_moves, self._games())
            self._decide(fix for game in games for fix in number_fixes(dialect, game, is_shifted))
            games = filter(_has_readable_moves, self._games())
            self._decide(fix for game in games for fix in count_fixes(dialect, game))
        return self.draft is not before

    def _fix_brackets(self) -> None:
        """Repair one bracket at a time, since each changes how the rest is read."""
        brackets = BracketFixes(self._dialect, self._context.variant)
        for _ in range(_MAX_BRACKETS_PER_PASS):
            fixes = (brackets.first_fix(self.draft.text, game) for game in self._games())
            fix = next(filter(None, fixes), None)
            if fix is None or not self._decide([fix]):
                return

    def _fix_moves(self) -> bool:
        """Repair the moves, and say whether they can now be counted."""
        fixes: list[Fix] = []
        can_count = True
        for number, game in enumerate(filter(_has_known_start, self._games())):
            line = self._written_line(game, uses_other_sheet=number == 0)
            move_fixes = MoveFixes(self._dialect, game, self._guess)
            fixes += move_fixes.find(line)
            can_count &= move_fixes.can_count
        self._decide(fixes)
        return can_count

    def _written_line(self, game: PlayedGame, uses_other_sheet: bool) -> WrittenLine:
        main_line = written_main_line(self._dialect.grammar, game.raw)
        for line in main_line.walk():
            for token in line.tokens:
                token.is_confirmed = not token.is_number and self.draft.is_confirmed(token.span)
        if self._other_sheet is None or not uses_other_sheet:
            return main_line
        other_line = written_main_line(self._dialect.grammar, self._other_sheet)
        merged = merge_sheets(main_line, other_line)
        if merged is None:
            text = "the other sheet does not seem to be of this game, and is not used"
            message = Message(
                Code.DIFFERENT_SHEETS, text, advice="give the games in the same order"
            )
            span = self._report.source_span(self.draft.original(game.span.offsets()))
            self._warnings.append(PendingDiagnostic(False, span, message))
            self._other_sheet = None
        return merged or main_line

    def _decide(self, fixes: Iterable[Fix]) -> bool:
        """Make the fixes that are sure or may be guessed, and say whether there was any."""
        draft, made, edits = self.draft, [], list[TextEdit]()
        for fix in fixes:
            changes_text = bool(fix.changes) and fix.changes[0].old != fix.changes[0].new
            if changes_text and (fix.is_sure or (self._guess and fix.can_guess)):
                change = fix.changes[0]
                edits += change.edits
                if not fix.is_sure:
                    edits += self._mark_guess(change, fix.marked_edit or max(change.edits))
                made.append(MadeFix(fix, change, fix.is_sure, draft))
            elif not fix.is_sure:
                self._open.append(OpenFix(fix, draft))
        if made:
            self._state = _State(draft.edit(edits), (*self._state.made, *made), self._state.asked)
        return bool(made)

    def _mark_guess(self, change: TextChange, edit: TextEdit) -> list[TextEdit]:
        """Add a comment after one edit of a guess, and after any NAG that is attached to it."""
        text, rules = self.draft.text, self._dialect.reader.token_rules
        start, end, new = edit
        if isinstance(rules.lower(change.new), ir.Tag):
            return []  # For many programs, a comment would end the tags.
        while end < len(text):
            instruction, stop = rules.token_at(text, end, len(text))[:2]
            if not isinstance(instruction, ir.Nag):
                break
            end = stop
        templates = self._dialect.exporter.templates
        comment = templates.comment(f"guess; was {change.old or 'missing'}")
        # The old text is quoted only if it is a move's, and cannot upset the comment around it.
        marks = {mark for pair in templates.quotes.values() for mark in "".join(pair).strip()}
        if change.line is None or not change.old.isprintable() or marks & set(change.old):
            comment = templates.comment("guess")
        is_before_token = start == end and new[-1:].isspace()
        spaced = f"{comment} " if is_before_token else f" {comment}"
        return [TextEdit(end, end, spaced)] if comment else []

    # Questions.

    def _ask_about_open_fixes(self, dialog: Dialog) -> None:
        """Ask about the first open fix, apply the answer, and repair the game again from there."""
        history: list[_State] = []
        while dialog.is_open:
            for _ in range(_MAX_PASSES):
                if not self._run_pass():
                    break
            state = self._state
            current = [left for left in self._open if left.draft is state.draft]
            current.sort(key=lambda left: left.fix.span)
            waiting = [left for left in current if _question_key(left) not in state.asked]
            if not waiting:
                return
            fix, earlier = waiting[0].fix, current[: current.index(waiting[0])]
            line, column, *_ = self._report.source_span(
                waiting[0].original_span
            ).line_column_range()
            answer = dialog.ask(
                fix,
                state.draft.text,
                f"{self._context.file}:{line}:{column}",
                can_undo=bool(history),
                is_position_known=not any(left.fix.line for left in earlier),
            )
            if answer is PromptCommand.UNDO:
                self._state = history.pop()
                continue
            history.append(state)
            self._state = replace(state, asked=state.asked | {_question_key(waiting[0])})
            if isinstance(answer, TextChange):
                self._apply_answer(fix, answer)

    def _apply_answer(self, fix: Fix, change: TextChange) -> None:
        state = self._state
        made = [MadeFix(fix, change, True, state.draft)] if change.old != change.new else []
        draft = state.draft.edit(change.edits, is_confirmed=True)
        self._state = _State(draft, (*state.made, *made), state.asked)


def _question_key(left: OpenFix) -> tuple[ir.Span, str]:
    """Identify a question across passes. A gap that is partly filled has a new reason."""
    return left.original_span, left.fix.reason


def _has_known_start(game: PlayedGame) -> bool:
    """Say whether this is a game whose first position and rules are known."""
    if game.is_script or not game.raw.number:
        return False
    for error in (problem for problem in game.diagnostics if problem.is_error):
        token, code = error.instruction, error.cause.code if error.cause else ""
        if error.ply < 0 or code in (
            Code.MISSING_POSITION,
            Code.UNSUPPORTED_VARIANT,
            Code.LIMIT_EXCEEDED,
        ):
            return False
        is_drop = isinstance(token, ir.MovePattern) and token.is_drop
        if is_drop and not game.main_line.start.variant.has_pockets:
            return False  # The game lacks its Variant tag.
        expected = token.expected_kind if isinstance(token, ir.ErrorToken) else ""
        if expected in ("set_up", "position", "position_tag"):
            return False
    return True


def _has_readable_moves(game: PlayedGame) -> bool:
    """Say whether a game has no other errors than in its move numbers and its count."""
    return all(
        isinstance(problem.instruction, ir.MoveNumber)
        or (problem.cause and problem.cause.code == Code.WRONG_COUNT)
        for problem in game.diagnostics
        if problem.is_error
    )

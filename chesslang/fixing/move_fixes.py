"""Repairs the moves of a game. A variation is repaired after the line that it branches from."""

from dataclasses import replace
from functools import partial
from itertools import islice

from chesslang import ir
from chesslang.diagnostics import count_of, quoted
from chesslang.explain.illegal_moves import explain_move
from chesslang.fixing.fix import HIT_LIMIT, Fix
from chesslang.interpreter.resolve import resolve
from chesslang.interpreter.tree import Line, PlayedGame
from chesslang.limits import REPAIR_STEPS_PER_GAME, REPAIR_STEPS_PER_LINE
from chesslang.registry.dialect import Dialect
from chesslang.repair.habits import Habit, detect_habit
from chesslang.repair.line_repair import LineRepair, MoveChange, repair_line
from chesslang.repair.text_changes import TextChange, TextEdit, text_change
from chesslang.repair.written_line import ILLEGIBLE, WrittenLine, WrittenToken, line_start

_MAX_LISTED = 5
_MIN_STEPS_PER_TOKEN = 4  # Even when a game's budget is spent, a line can be played as written.
_UNKNOWN_DAMAGE = "no small slip explains this: moves before it may be missing or out of order"
_REST_IS_LEFT = "the moves from here on are left as they are"


class MoveFixes:
    """Finds the fixes for one game, within one budget of steps."""

    def __init__(self, dialect: Dialect, game: PlayedGame, guess: bool) -> None:
        self._dialect = dialect
        self._game = game
        self._guess = guess
        self._steps_left = REPAIR_STEPS_PER_GAME
        self._habit = Habit(dialect)
        self._fixes: list[Fix] = []
        # The new text of each move that only follows the writer's habit, by its span.
        self._respellings: dict[ir.Span, str] = {}
        self.can_count = True
        """Whether the moves will be certain enough to correct their numbers by."""

    def find(self, main_line: WrittenLine) -> list[Fix]:
        moves = [token for line in main_line.walk() for token in line.tokens if not token.is_number]
        start = Line(self._game.main_line.start)
        self._habit = detect_habit(self._dialect, start, [token.text for token in moves])
        # These need no position, so they are made even in lines that cannot be repaired.
        for token in moves:
            if not token.is_confirmed and (respelling := self._habit.respelling(token.text)):
                self._respellings[token.span] = respelling
        self._repair(main_line, self._game.main_line, is_start_sure=True)
        self._repair_operands()
        return self._habit_fixes() + self._fixes

    def _repair(self, line: WrittenLine, played: Line, is_start_sure: bool) -> None:
        """Repair a line that starts where `played` does, and then its variations."""
        if not line.is_balanced or not line.tokens:
            return
        start = line_start(self._game, line.tokens, played)
        steps = min(self._steps_left, REPAIR_STEPS_PER_LINE)
        steps = max(steps, _MIN_STEPS_PER_TOKEN * len(line.tokens))
        repair = repair_line(
            self._dialect, start, line.tokens, guess=self._guess, steps=steps, habit=self._habit
        )
        self._steps_left -= repair.steps_taken
        self.can_count &= repair.is_complete and (repair.are_numbers_sure or self._guess)
        for change in repair.changes:
            self._add(repair, change if is_start_sure else replace(change, is_sure=False))
        if not repair.is_complete:
            self._add_stop(repair)

        repaired = Line(start.start, start.parent, start.branch_ply)
        for move in repair.moves:
            repaired.play(move)
        unsure = (change.index for change in repair.changes if not change.is_sure)
        first_unsure = next(unsure, len(line.tokens))
        for tokens_before, variation in line.variations:
            plies = repair.plies_before(tokens_before)
            if plies and tokens_before <= repair.reach:
                # A variation replaces the move before it, so that move need not be sure.
                is_sure = is_start_sure and tokens_before <= first_unsure + 1
                self._repair(variation, repaired.branch_at(plies - 1), is_sure)

    def _repair_operands(self) -> None:
        """Repair each faulty move in a position's operations, such as EPD's `bm`, on its own."""
        buffer = self._game.raw.buffer
        for problem in self._game.diagnostics:
            if problem.is_error and problem.span.span and problem.line and problem.ply >= 0:
                start = problem.span.offsets()[0]
                for word in buffer.text[start : buffer.ends[problem.span.index]].split()[:1]:
                    token = WrittenToken(word, span=(start, start + len(word)))
                    self._repair(WrittenLine([token]), problem.line.branch_at(problem.ply), True)

    def _add(self, repair: LineRepair, change: MoveChange) -> None:
        is_made = (change.is_sure or self._guess) and ILLEGIBLE not in change.new
        if change.habit and is_made and change.is_sure:
            if change.new != change.old:
                self._respellings[change.token.span] = change.new[0]
            return
        if change.habit and not change.rivals and not self._guess:
            return  # It waits only for an earlier doubt, which is reported.
        changes = self._text_changes([change, *change.rivals])
        if is_made:
            for token in change.tokens:
                self._respellings.pop(token.span, None)
        elif change.old != change.new:
            self.can_count = False
        if change.is_sure and is_made:
            self._fixes.append(Fix.sure(changes[0]))
            return
        self._fixes.append(
            Fix(
                text_change(change, self._game.raw.buffer).span,
                changes,
                reason=_reason(change),
                notes=_notes(repair),
                line=change.line,
                read_answer=partial(self._read_answer, change),
                can_guess=ILLEGIBLE not in change.new,
            )
        )

    def _add_stop(self, repair: LineRepair) -> None:
        """Report the token at which the repair stops, with what little could get past it."""
        stop = repair.stop()
        candidates = repair.explanations(stop.index, besides=repair.changes)
        changes = self._text_changes(candidates)
        notes = () if repair.gap else _notes(repair) or (_UNKNOWN_DAMAGE,)
        if span := next(
            (token.span for token in stop.problem.tokens[stop.index :] if token.text), None
        ):
            self._fixes.append(
                Fix(
                    span,
                    [replace(change, chance=None) for change in changes],
                    reason=_reason(stop),
                    notes=(*notes, _REST_IS_LEFT),
                    line=stop.line,
                    read_answer=partial(self._read_answer, stop),
                    can_guess=False,
                )
            )

    def _text_changes(self, changes: list[MoveChange]) -> list[TextChange]:
        """Convert the first few changes that the dialect can write. Numbers are repaired later."""
        usable = (change for change in changes if not change.is_renumbering)
        listed = islice(usable, _MAX_LISTED)
        buffer = self._game.raw.buffer
        return [text_change(change, buffer) for change in listed if ILLEGIBLE not in change.new]

    def _read_answer(self, change: MoveChange, typed: str) -> TextChange | None:
        answer = change.with_text(typed)
        return text_change(answer, self._game.raw.buffer) if answer else None

    def _habit_fixes(self) -> list[Fix]:
        """Make one fix of all the moves that follow the writer's habit."""
        edits = [TextEdit(*span, text) for span, text in sorted(self._respellings.items())]
        if not edits:
            return []
        start, end, new = edits[0]
        evidence = f"since {self._habit}"
        if len(edits) > 1:
            evidence = f"and {count_of(len(edits) - 1, 'more move')} likewise, {evidence}"
        old = self._game.raw.buffer.text[start:end]
        return [Fix.sure(TextChange((start, end), old, new, tuple(edits), evidence))]


def _notes(repair: LineRepair) -> tuple[str, ...]:
    if repair.lost_row is not None:
        return (
            f"a row may have been skipped near move {repair.lost_row}, and the rest renumbered",
        )
    return (HIT_LIMIT,) if repair.hit_limit else ()


def _reason(change: MoveChange) -> str:
    """Say what is wrong with the text that a change would replace."""
    token, problem = change.token, change.problem
    text = quoted(token.text)
    if change.index in problem.gaps:
        return str(problem.gaps[change.index])
    if not change.taken or not token.text:
        return "a move seems to be missing here"
    if token.is_number:
        return "this row seems to be out of place" if change.new else "this number does not fit"
    pattern = problem.habit.pattern(problem.readings(token, token.text)[0])
    if pattern is None:
        return f"{text} cannot be read"
    if token.other_text == "":
        return f"{text} is not on the other sheet"
    if token.other_text and token.other_text != token.text:
        return f"{text} is {quoted(token.other_text)} on the other sheet"
    if problem.habit and change.is_ambiguous:
        return f"{text}: this move is ambiguous"
    if len(resolve(change.line, pattern)) == 1:
        return f"{text} is legal, but does not fit the rest"
    return f"{text}: {explain_move(change.line, pattern).message}"

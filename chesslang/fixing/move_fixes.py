"""Repairs of the moves of a game, line by line, each variation from its repaired parent."""

from collections.abc import Callable
from dataclasses import replace

from chesslang.diagnostics import quoted
from chesslang.explain.illegal_moves import explain_move
from chesslang.fixing.fix import MOST_LISTED, Candidate, Doubt
from chesslang.interpreter.resolve import resolve
from chesslang.interpreter.tree import Line, PlayedGame
from chesslang.limits import REPAIR_STEPS_PER_GAME, REPAIR_STEPS_PER_LINE
from chesslang.registry.dialect import Dialect
from chesslang.repair.hypothesis import Edit, Hypothesis
from chesslang.repair.problem import WrittenLine, line_start
from chesslang.repair.ranking import Alternative, RepairSearch, Verdict
from chesslang.repair.text_changes import proposal, replacing, then_legal
from chesslang.repair.written_line import UNREADABLE_SIGN, EntryLine, LineEntry

# It puts a doubt to the user, and returns a candidate's index, some other text, or None.
Consultation = Callable[[Doubt], int | str | None]


class LineRepairs:
    def __init__(self, dialect: Dialect, game: PlayedGame, consult: Consultation | None) -> None:
        self._dialect, self._game, self._consult = dialect, game, consult
        self._steps = REPAIR_STEPS_PER_GAME
        self.doubts: list[Doubt] = []
        self.are_numbers_sure = True

    def mend(self, line: EntryLine, start: Line, is_sure: bool = True) -> None:
        """`is_sure` says whether the position at the start is."""
        if not line.is_balanced or not line.entries:
            return
        start = line_start(self._game, line.entries, start)
        steps = max(min(self._steps, REPAIR_STEPS_PER_LINE), 4 * len(line.entries))
        written = WrittenLine(self._dialect, start, line.entries, steps)
        weighing, chosen = self._weighed(written)
        best, first_unsure = weighing.best, len(line.entries)
        for verdict in weighing.verdicts():
            edit, is_chosen = verdict.edit, verdict.edit.key() in chosen
            if self._is_number(written, edit):
                self.are_numbers_sure &= verdict.is_sure or len(verdict.choices) == 1
            elif doubt := self._doubt(written, weighing, verdict, is_chosen):
                self.doubts.append(replace(doubt, is_sure=doubt.is_sure and is_sure))
                first_unsure = min(first_unsure, first_unsure if doubt.is_sure else edit.slot)
        if not weighing.is_complete:
            self._give_up(line.entries[best.reach :])
        played = Line(start.start, start.parent, start.branch_ply)
        for move in best.moves():
            played.play(move)
        for before, variation in line.variations:
            plies = _plies_before(line.entries, best, before)
            if plies and before <= best.reach:
                starts_surely = is_sure and before <= first_unsure + 1
                self.mend(variation, played.branch_at(plies - 1), starts_surely)

    def mend_operands(self) -> None:
        """The faulty moves of a position's operations, each on its own."""
        batch = self._game.raw.buffer
        for finding in self._game.diagnostics:
            if finding.is_error and finding.span.span and finding.line and finding.ply >= 0:
                start = finding.span.offsets()[0]
                word = batch.text[start : batch.ends[finding.span.index]].split()[0]
                entry = LineEntry(word, span=(start, start + len(word)))
                self.mend(EntryLine([entry]), finding.line.branch_at(finding.ply))

    def _is_number(self, written: WrittenLine, edit: Edit) -> bool:
        return edit.taken == 1 and written.entries[edit.slot].number >= 0

    def _weighed(self, written: WrittenLine) -> tuple[RepairSearch, set[tuple[int, ...]]]:
        """The search, run again after each answer of the user's; and the edits that they chose."""
        chosen: list[Edit] = []
        left: set[tuple[int, ...]] = set()
        weighing = RepairSearch(written)
        while True:
            self._steps -= weighing.steps_taken
            answer = None
            for verdict in weighing.verdicts() if self._consult else []:
                if verdict.edit.key() not in left and not self._is_number(written, verdict.edit):
                    left.add(verdict.edit.key())
                    if answer := self._answer(written, weighing, verdict):
                        break
            if answer is None:
                return weighing, {edit.key() for edit in chosen}
            chosen.append(answer)
            left.add(answer.key())
            weighing = RepairSearch(written, chosen)

    def _answer(
        self, written: WrittenLine, weighing: RepairSearch, verdict: Verdict
    ) -> Edit | None:
        doubt, edit = self._doubt(written, weighing, verdict, False), verdict.edit
        if doubt is None or doubt.is_sure or self._consult is None:
            return None
        while isinstance(answer := self._consult(doubt), str):
            pattern = written.pattern(answer)
            moves = resolve(written.before(edit, weighing.best), pattern) if pattern else []
            if len(moves) == 1:
                return Edit(edit.slot, min(edit.taken, 1), moves, 0, edit.ply)
            doubt = replace(doubt, reason=f"{quoted(answer)} is not one legal move here")
        return None if answer is None else self._listed(written, verdict)[answer].edit

    def _listed(self, written: WrittenLine, verdict: Verdict) -> list[Alternative]:
        choices = [one for one in verdict.choices if not self._is_number(written, one.edit)]
        return choices[:MOST_LISTED]

    def _doubt(
        self, written: WrittenLine, weighing: RepairSearch, verdict: Verdict, is_chosen: bool
    ) -> Doubt | None:
        """None if the text can stay as it is."""
        edit, best = verdict.edit, weighing.best
        if not written.changes_text(edit, best) and not (is_chosen or _is_tie(written, verdict)):
            return None
        found = []
        for choice in self._listed(written, verdict):
            change = proposal(written, self._game.raw.buffer, choice.edit, choice.reading)
            evidence = "as you chose" if is_chosen else _evidence(written, verdict, choice)
            line, move = written.before(choice.edit, choice.reading), [*choice.edit.moves, -1][0]
            found.append(Candidate(change, evidence, choice.chance, line, move))
        is_sure = verdict.is_sure or is_chosen
        gave_up = weighing.gave_up or not verdict.is_challenged
        return Doubt(found, is_sure, "" if is_sure else _reason(written, edit, best), gave_up)

    def _give_up(self, rest: list[LineEntry]) -> None:
        if entry := next((entry for entry in rest if entry.text), None):
            change = replacing(self._game.raw.buffer.text, entry.span, entry.text)
            self.doubts.append(Doubt([Candidate(replace(change, edits=()), "")], False, "", True))


def _plies_before(entries: list[LineEntry], reading: Hypothesis, stop: int) -> int:
    """How many moves a reading makes of the first entries."""
    plies = sum(entry.number < 0 for entry in entries[:stop])
    for edit in reading.edits:
        if edit.slot < stop:
            taken = entries[edit.slot : edit.slot + edit.taken]
            plies += len(edit.moves) - sum(entry.number < 0 for entry in taken)
    return plies


def _is_tie(written: WrittenLine, verdict: Verdict) -> bool:
    """Whether two sheets, or the readings of an ambiguous move, are not told apart by the rest."""
    entry, (first, *rivals) = written.entries[verdict.edit.slot], verdict.choices
    if entry.second not in (None, entry.text) and not verdict.is_sure:
        return any(rival.edit.slot == verdict.edit.slot for rival in rivals)
    if not (
        verdict.edit.moves and entry.text and written.is_ambiguous(verdict.edit, first.reading)
    ):
        return False
    return (
        not verdict.is_sure
        or entry.second is not None
        or any(len(rival.reading.edits) <= len(first.reading.edits) for rival in rivals)
    )


def _evidence(written: WrittenLine, verdict: Verdict, choice: Alternative) -> str:
    edit, legal = choice.edit, then_legal(choice.following())
    entry = written.entries[edit.slot]
    reading, rank = choice.reading, "only" if verdict.is_alone else "likeliest"
    if not edit.taken <= len(edit.moves) == 1:
        return f"and then {legal}"
    line, move = written.before(edit, reading), edit.moves[0]
    if edit.taken and written.is_short(entry, entry.text) and written.says(entry.text, line, move):
        return "the same move in full"
    if edit.taken and entry.second and written.says(entry.second, line, move):
        return f"as on the other sheet, and then {legal}"
    if written.is_tolerated(edit, reading) and written.changes_text(edit, reading):
        other = "no" if verdict.is_alone else "only a less likely"
        return f"its mark is false, and {other} slip would explain it"
    what = "near move" if edit.taken and entry.text.strip(UNREADABLE_SIGN) else "move"
    if not choice.following():
        return f"the {rank} {what} that is legal"
    return f"the {rank} {what} under which {legal.replace(' moves are', ' are')}"


def _reason(written: WrittenLine, edit: Edit, reading: Hypothesis) -> str:
    entry = written.entries[edit.slot]
    pattern, line = written.pattern(entry.text), written.before(edit, reading)
    if not edit.taken or not entry.text:
        return "a move seems to be missing here"
    if entry.number >= 0:
        return "this seems to be written twice"
    if pattern is None:
        return f"{quoted(entry.text)} cannot be read"
    if entry.second == "":
        return f"{quoted(entry.text)} is not on the other sheet"
    if entry.second and entry.second != entry.text:
        return f"{quoted(entry.text)} is {quoted(entry.second)} on the other sheet"
    if len(resolve(line, pattern)) == 1:
        return f"{quoted(entry.text)} is legal, but does not fit the rest"
    return f"{quoted(entry.text)}: {explain_move(line, pattern).message}"

"""The repair of one game: each kind of fault in turn, reading the text again after each change."""

from collections.abc import Iterable
from dataclasses import replace

from chesslang import ir
from chesslang.diagnostics import Repair, count_of, quoted
from chesslang.fixing.bracket_fixes import BracketRepairs
from chesslang.fixing.draft import Draft
from chesslang.fixing.fix import Candidate, Doubt, Policy, question
from chesslang.fixing.move_fixes import LineRepairs
from chesslang.fixing.number_fixes import number_doubts
from chesslang.fixing.token_fixes import count_doubts, item_doubts
from chesslang.fixing.two_sheets import aligned
from chesslang.interpreter.problems import Message, PendingDiagnostic
from chesslang.interpreter.tree import Line, PlayedGame
from chesslang.parser.splitter import RawGame
from chesslang.parser.tokens import SourceSpan, TokenBuffer
from chesslang.registry.dialect import Dialect
from chesslang.repair.text_changes import Splice
from chesslang.repair.written_line import EntryLine, main_line

_MOST_BRACKETS = 30
_MOST_DOUBTS_SHOWN, _MOST_LEFT_SHOWN = 10, 100  # Of one game.
_GAVE_UP = "the search gave up at its limit, so a better repair may have been missed"


class Mending:
    """`text` is the `source` as a reader sees it, and starts at a line and a column of a file."""

    def __init__(
        self, dialect: Dialect, policy: Policy, file: str, source: str, text: str, at: ir.Span
    ) -> None:
        self._dialect, self._policy, self._file = dialect, policy, file
        self._original = TokenBuffer(text, 0, *at)
        self._brackets = BracketRepairs(dialect)
        self._games: list[PlayedGame] | None = None
        self._open: list[tuple[SourceSpan, Doubt]] = []
        self.draft = Draft(source, text)
        self.repairs: list[Repair] = []
        self.findings: list[PendingDiagnostic] = []
        """The repairs, and what is still wrong, all at their places in the input."""

    def run(self, other_sheet: RawGame | None) -> None:
        # An unsure bracket waits until the moves before it are repaired, which may decide it.
        waits = self._policy == Policy()
        self._mend_brackets(only_sure=waits)
        self._mend_the_rest(other_sheet)
        if waits and self._mend_brackets(only_sure=False) and not self._open:
            self._mend_the_rest(None)
        self._report_the_rest()

    def _mend_the_rest(self, other_sheet: RawGame | None) -> None:
        dialect = self._dialect
        self._decide(doubt for game in self._played() for doubt in item_doubts(dialect, game))
        made = len(self.repairs)
        if self._mend_moves(other_sheet):
            # What the other sheet adds or takes away moves the rest to other rows and columns.
            is_moved = any(not (one.old and one.new) for one in self.repairs[made:])
            is_shifted = is_moved and other_sheet is not None
            games = filter(self._can_be_counted, self._played())
            self._decide(one for game in games for one in number_doubts(dialect, game, is_shifted))
            games = filter(self._can_be_counted, self._played())
            self._decide(doubt for game in games for doubt in count_doubts(dialect, game))

    def _played(self) -> list[PlayedGame]:
        if self._games is None:
            play = self._dialect.interpreter(notes=False).play
            self._games = [play(score) for score in self._dialect.reader.read_text(self.draft.text)]
        return self._games

    def _mend_brackets(self, only_sure: bool) -> bool:
        """Returns whether any was repaired."""
        before = self.draft.text
        for _ in range(_MOST_BRACKETS):
            text = self.draft.text
            doubts = (self._brackets.doubt(text, game) for game in self._played())
            doubt = next(filter(None, doubts), None)
            if doubt is None or (only_sure and not doubt.is_sure) or not self._decide([doubt]):
                break
        return self.draft.text != before

    def _mend_moves(self, other_sheet: RawGame | None) -> bool:
        """Returns whether it leaves no doubt about the move numbers."""
        doubts: list[Doubt] = []
        are_numbers_sure = True
        for game in self._played():
            if game.is_script or not game.raw.number or not _has_position(game):
                continue
            repairs = LineRepairs(self._dialect, game, self._policy.ask and self._consult)
            line = main_line(self._dialect.grammar, game.raw)
            if other_sheet is not None:
                line, other_sheet = self._with_other_sheet(game, line, other_sheet), None
            repairs.mend(line, game.main_line)
            repairs.mend_operands()
            doubts += repairs.doubts
            are_numbers_sure &= repairs.are_numbers_sure or self._policy.guesses
        self._decide(doubts, asks=False)
        changes = [doubt.candidates[0].change for doubt in doubts if not doubt.is_sure]
        is_settled = self._policy.guesses or all(one.old == one.new for one in changes)
        return are_numbers_sure and is_settled

    def _with_other_sheet(self, game: PlayedGame, line: EntryLine, other: RawGame) -> EntryLine:
        entries = aligned(line.entries, main_line(self._dialect.grammar, other).entries)
        if entries is None:
            message = "the other sheet does not seem to be of this game, and is not used"
            cause = Message("different-sheets", message, advice="give the games in the same order")
            self.findings.append(PendingDiagnostic(False, self._place(game.span.offsets()), cause))
            return line
        if all(entry.second == entry.text for entry in entries):
            return line
        ends = {entry.span[1]: at + 1 for at, entry in enumerate(entries)}
        variations = [
            (ends.get(line.entries[before - 1].span[1], 0), variation)
            for before, variation in line.variations
            if before
        ]
        return replace(line, entries=entries, variations=variations)

    def _can_be_counted(self, game: PlayedGame) -> bool:
        """Whether nothing but a number or a count is still wrong."""
        return all(
            isinstance(one.instruction, ir.MoveNumber)
            or (one.cause and one.cause.code == "wrong-count")
            for one in game.diagnostics
            if one.is_error
        )

    # Deciding.

    def _consult(self, doubt: Doubt) -> int | str | None:
        assert self._policy.ask is not None
        first = doubt.candidates[0]
        line, column = self._original.line_and_column(self.draft.original(first.change.span)[0])
        text = question(doubt, f"{self._file}:{line}:{column}", first.line is not None)
        answer = self._policy.ask(text).strip()
        numbers = [str(number + 1) for number in range(len(doubt.candidates))]
        return numbers.index(answer) if answer in numbers else answer or None

    def _decide(self, doubts: Iterable[Doubt], asks: bool = True) -> bool:
        """Make the repairs that are to be made. Returns whether there were any."""
        splices: list[Splice] = []
        for doubt in list(doubts):
            chosen, is_sure = doubt.candidates[0], doubt.is_sure
            while asks and self._policy.ask and not is_sure:
                if (answer := self._consult(doubt)) is None:
                    break
                if isinstance(answer, int):
                    chosen = replace(doubt.candidates[answer], evidence="as you chose")
                    is_sure = True
            if chosen.change.old == chosen.change.new:
                if not is_sure:
                    self._leave(doubt)
            elif is_sure or self._policy.guesses:
                splices += [*chosen.change.edits, *([] if is_sure else self._mark(chosen))]
                self._record(doubt, chosen, is_sure)
            else:
                self._leave(doubt)
        if splices:
            self.draft.apply(splices)
            self._games = None
        return bool(splices)

    def _leave(self, doubt: Doubt) -> None:
        self._open.append((self._place(doubt.candidates[0].change.span), doubt))

    def _mark(self, guess: Candidate) -> list[Splice]:
        """A comment after the change, and after any glyph that is attached to it."""
        change, text, items = guess.change, self.draft.text, self._dialect.reader.token_rules
        start, at, new = max(change.edits)
        if isinstance(items.lower(change.new), ir.Tag):
            return []  # A comment would end the tags for many programs.
        while at < len(text) and isinstance(
            (found := items.token_at(text, at, len(text)))[0], ir.Nag
        ):
            at = found[1]
        words = f"guess; was {change.old}" if change.old else "guess; was missing"
        forms = self._dialect.exporter.templates
        is_plain = guess.line is not None and all(
            one.isalnum() or one in " ?+#=-" for one in change.old
        )
        comment = forms.comment(words if is_plain else "guess")
        is_before = start == at and new[-1:].isspace()
        return [(at, at, f"{comment} " if is_before else f" {comment}")] if comment else []

    # Reporting.

    def _place(self, span: ir.Span, instruction: ir.Instruction | None = None) -> SourceSpan:
        self._original.add(
            instruction or ir.Instruction(ir.PUNCTUATION), *self.draft.original(span)
        )
        return SourceSpan(self._original, len(self._original.starts) - 1)

    def _record(self, doubt: Doubt, chosen: Candidate, is_sure: bool) -> None:
        change, place = chosen.change, self._place(chosen.change.span)
        self.repairs.append(
            Repair(*place.line_column_range(), change.old, change.new, chosen.evidence, is_sure)
        )
        cause = Message("repaired", f"{change}, {chosen.evidence}")
        if not is_sure:
            cause = Message("guessed-repair", cause.message, "this is a guess", _listing(doubt))
        self.findings.append(PendingDiagnostic(False, place, cause, None, *_position(chosen.line)))

    def _report_the_rest(self) -> None:
        """An open doubt speaks for the faults of the moves that it concerns."""
        rest = [finding for game in self._played() for finding in game.diagnostics]
        is_error = any(finding.is_error for finding in rest)
        spans = [place.offsets() for place, _ in self._open]
        reasons = {doubt.reason for _, doubt in self._open}
        of_moves = any(doubt.candidates[0].line or doubt.gave_up for _, doubt in self._open)
        for finding in sorted(rest, key=lambda one: not one.is_error)[:_MOST_LEFT_SHOWN]:
            place = self._place(finding.span.offsets(), finding.instruction)
            start, end = place.offsets()
            cause = finding.cause or Message("", "?")
            is_move = finding.line is not None or isinstance(finding.instruction, ir.MoveNumber)
            is_move = is_move or cause.code in ("wrong-count", "wrong-move-number")
            is_told = cause.message in reasons or any(a < end and start < b for a, b in spans)
            if not (is_told or (of_moves and is_move)):
                self.findings.append(replace(finding, span=place))
        for number, (place, doubt) in enumerate(self._open[:_MOST_DOUBTS_SHOWN], 1):
            first = doubt.candidates[0]
            cause = Message("unsure-repair", doubt.reason, "no repair is sure", _listing(doubt))
            cause.advice = "--guess takes the first, and --interactive asks"
            cause.squares = first.squares()
            if not first.change.edits:
                message = f"the search gave up at {quoted(first.change.old)}"
                cause = Message(
                    "unsure-repair", message, "the moves from here on are left as they are"
                )
            if number == _MOST_DOUBTS_SHOWN < len(self._open):
                cause.notes += (
                    f"this game has {count_of(len(self._open) - number, 'more doubt')}",
                )
            cause.code = cause.code if is_error else "possible-slip"
            self.findings.append(
                PendingDiagnostic(is_error, place, cause, None, *_position(first.line))
            )
        self.findings.sort(key=PendingDiagnostic.offset)
        self.repairs.sort(key=lambda repair: (repair.line, repair.column))


def _has_position(game: PlayedGame) -> bool:
    """Whether the moves are known to start from the game's first position."""
    for finding in game.diagnostics:
        fault, code = finding.instruction, finding.cause.code if finding.cause else ""
        if finding.is_error and (
            finding.ply < 0
            or code in ("missing-position", "unsupported-variant", "limit-exceeded")
            or (
                isinstance(fault, ir.ErrorToken)
                and fault.expected_kind in ("set_up", "position", "position_tag")
            )
        ):
            return False
    return True


def _position(line: Line | None) -> tuple[Line | None, int]:
    return line, len(line.moves) if line else 0


def _listing(doubt: Doubt) -> tuple[str, ...]:
    notes = [f"{number}. {one}" for number, one in enumerate(doubt.candidates, 1)]
    return (*notes, *[_GAVE_UP] * doubt.gave_up)

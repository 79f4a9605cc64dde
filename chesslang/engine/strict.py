"""What a layout's export format forbids, although it can be read."""

from collections.abc import Iterator

from chesslang import ir
from chesslang.diagnostics import listed, quoted
from chesslang.engine.notation import Notation
from chesslang.grammar.tags import known_tags
from chesslang.machine.findings import Cause, Finding, Step
from chesslang.machine.game import Game
from chesslang.machine.position import NO_MOVE
from chesslang.writing.movetext import LINE_WIDTH, Movetext

_CODE = "not-export-format"
_MARKS = {
    ir.CAPTURE: "a capture",
    ir.CHECK: "check",
    ir.CHECKMATE: "checkmate",
    ir.EN_PASSANT: "en passant",
}


class StrictReview:
    """Follows the steps of a file, and finds what `convert` would have written otherwise."""

    def __init__(self, notation: Notation) -> None:
        self._notation = notation
        self._tags = known_tags(notation.dialect)
        self._movetext = Movetext(notation.dialect, notation.reader.scanner.lower)
        self._game: Game | None = None
        self._findings: list[Finding] = []
        self._needs_number, self._number = True, ""
        self._last: ir.Place | None = None
        self._may_number = False  # Writers differ on whether a glyph calls for a number.
        self._tag_line = self._long_line = 0

    def step(self, step: Step) -> None:
        if step.game is not self._game:
            self._game, self._needs_number, self._number = step.game, True, ""
            self._tag_line = 0
        if step.line is not None and step.place.batch.spellings[step.place.index]:
            self._findings += self._review(step)
            self._last = step.place

    def game(self, game: Game) -> list[Finding]:
        """The findings in a game that has ended. One with an error has none."""
        findings, self._findings = self._findings, []
        if game.failed:
            return []
        findings += self._review_header(game)
        if not game.result and self._last is not None:
            findings.append(_warning(self._last, "the game has no result", "add one after this"))
        for finding in findings:
            finding.game = game.number
        return findings

    def _review(self, step: Step) -> Iterator[Finding]:
        instruction, place, text = step.instruction, step.place, step.place.text()
        if isinstance(instruction, ir.Move) and step.move != NO_MOVE:
            yield from self._review_move(step, instruction)
        elif isinstance(instruction, ir.Number):
            self._number = text
        elif isinstance(instruction, ir.Tag):
            yield from self._review_tag(place, instruction)
        elif isinstance(instruction, ir.Result):
            yield from _differs(
                place, self._movetext.fixed("result", instruction.outcome), "result"
            )
        elif isinstance(instruction, ir.Glyph):
            yield from _differs(place, self._movetext.glyph(instruction.number), "glyph")
            self._may_number = True
        elif isinstance(instruction, ir.Punctuation):
            yield _warning(place, f"{quoted(text)} has no place in the export format")
        elif isinstance(instruction, ir.Comment | ir.VariationStart | ir.VariationEnd):
            self._needs_number = True
        line, column = place.batch.locate(place.offsets()[1])
        is_movetext = not isinstance(instruction, ir.Tag | ir.Comment | ir.EscapeLine)
        if isinstance(instruction, ir.Tag):
            self._tag_line = line
        elif self._tag_line and not isinstance(instruction, ir.EscapeLine):
            if place.batch.locate(place.offsets()[0])[0] < self._tag_line + 2:
                yield _warning(place, "there is no blank line between the tags and this")
            self._tag_line = 0
        if is_movetext and column > LINE_WIDTH + 1 and line != self._long_line:
            self._long_line = line
            yield _warning(place, f"this line is longer than {LINE_WIDTH} characters")

    def _review_tag(self, place: ir.Place, tag: ir.Tag) -> Iterator[Finding]:
        value = tag.value
        if isinstance(tag.meaning, ir.Result):
            value = self._movetext.fixed("result", tag.meaning.outcome) or value
        elif self._tags.role(tag.name) == "result_tag":
            yield _warning(place.within(tag.span), f"{quoted(value)} is not a result")
        if tag.notice is None:
            yield from _differs(place, self._notation.exporter.tag(tag.name, value), "tag")
        if not place.batch.starts_line(place.index):
            yield _warning(place, "this tag does not start its own line")

    def _review_move(self, step: Step, pattern: ir.Move) -> Iterator[Finding]:
        assert step.line is not None
        before = step.line.branch_at(step.ply - 1)
        position = before.position
        number = self._movetext.number(position)
        is_due = position.turn == ir.WHITE or self._needs_number
        if number and is_due and not self._number:
            yield _warning(
                step.place, "this move has no number", f"write {quoted(number)} before it"
            )
        elif number and self._number and not step.line.drift:
            is_allowed = is_due or self._may_number
            if not is_allowed or self._number != number:
                advice = f"write {quoted(number)}" if is_allowed else "leave the number out"
                yield _warning(step.place, f"this move is numbered {quoted(self._number)}", advice)
        self._needs_number, self._may_number, self._number = False, False, ""
        written = self._notation.speller.move(before, step.move)
        if written and written.split() != step.place.text().split():
            canonical = self._notation.reader.scanner.lower(written)
            marks = canonical.marks if isinstance(canonical, ir.Move) else 0
            if not pattern.marks & ~(marks | ir.EN_PASSANT) or marks & ir.CHECKMATE:
                cause = Cause(_CODE, "this move is not in its standard form", fixes=[step.move])
                if unmarked := [
                    name for mark, name in _MARKS.items() if marks & ~pattern.marks & mark
                ]:
                    cause.code = "missing-mark"
                    cause.message = f"this move is not marked as {listed(unmarked, 'and')}"
                yield Finding(False, step.place, cause, None, before, 0)

    def _review_header(self, game: Game) -> Iterator[Finding]:
        required, names = list(self._tags.required), list(game.tags)
        roles = {self._tags.role(name) for name in names}
        if "position_tag" in roles and "set_up_tag" in self._tags.names:
            required.append(self._tags.names["set_up_tag"])
        if missing := [name for name in required if name not in names]:
            yield _warning(game.place, f"this game lacks the tags {listed(missing, 'and')}")
        elif names[: len(self._tags.required)] != list(self._tags.required):
            order = f"start with {listed(list(self._tags.required), 'and')}"
            yield _warning(game.place, "this game's tags are out of order", order)


def _warning(place: ir.Place, message: str, advice: str = "") -> Finding:
    return Finding(False, place, Cause(_CODE, message, advice=advice))


def _differs(place: ir.Place, written: str | None, noun: str) -> Iterator[Finding]:
    if written and written != place.text():
        yield _warning(
            place, f"this {noun} is not in its standard form", f"write {quoted(written, 80)}"
        )

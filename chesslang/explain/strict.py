"""The linter behind `check --strict`.

It reports text that can be read, but that the layout's export format does not allow.
"""

import re
from collections.abc import Iterator
from datetime import date

from chesslang import ir
from chesslang.codes import Code
from chesslang.diagnostics import join_words, quoted
from chesslang.interpreter.problems import Message, PendingDiagnostic, Step
from chesslang.interpreter.tree import PlayedGame
from chesslang.parser.tokens import SourceSpan
from chesslang.registry.dialect import Dialect
from chesslang.rules.board import NO_MOVE
from chesslang.rules.pieces import PAWN, WHITE

_MARKS = {
    ir.CAPTURE: "a capture",
    ir.CHECK: "check",
    ir.CHECKMATE: "checkmate",
    ir.EN_PASSANT: "en passant",
}
_CONTROL = re.compile("[\0-\t\v-\x1f\x7f-\x9f]")
_MAX_NAG = 255
_MAX_TAG_VALUE_LENGTH = 255


class StrictLinter:
    """Follows the steps of a game, and finds what `convert` would have written otherwise."""

    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._tags = dialect.grammar.tags
        self._templates = dialect.exporter.templates
        self._needs_number = True  # The next move needs a number even if it is Black's.
        self._number = ""  # The move number that stands before the next move.
        self._may_number = False  # Writers differ on whether a NAG calls for a number.
        self._tag_line = 0  # The line of the last tag, until the moves start.
        self._long_line = 0  # The last line that was reported as too long.

    def lint(self, game: PlayedGame) -> list[PendingDiagnostic]:
        """Return the warnings for a game that was played with its steps recorded."""
        if "movetext" not in self._dialect.grammar.layout_names:
            return [found for step in game.steps for found in self._lint_operation(step)]
        self._needs_number, self._number, self._tag_line = True, "", 0
        problems = [found for step in game.steps for found in self._lint_step(step, game)]
        problems += [*self._lint_header(game), *self._lint_characters(game)]
        if not game.result:
            last = game.steps[-1].span
            problems.append(_warning(last, "the game has no result", "add one after this"))
        return problems

    def _lint_step(self, step: Step, game: PlayedGame) -> Iterator[PendingDiagnostic]:
        instruction, span, text = step.instruction, step.span, step.span.text()
        kind = instruction.kind
        if isinstance(instruction, ir.MovePattern) and step.move != NO_MOVE:
            yield from self._lint_move(step, instruction)
        elif isinstance(instruction, ir.MoveNumber):
            self._number = text
        elif isinstance(instruction, ir.Tag):
            yield from self._lint_tag(span, instruction)
        elif isinstance(instruction, ir.Result):
            yield from _warn_if_different(
                span, self._templates.fixed_text("result", instruction.outcome), "result"
            )
        elif isinstance(instruction, ir.Nag):
            yield from _warn_if_different(span, self._templates.glyph(instruction.number), "glyph")
            if instruction.number > _MAX_NAG:
                yield _warning(span, f"glyphs are numbered from 0 to {_MAX_NAG}")
            self._may_number = True
        elif kind in (ir.PUNCTUATION, ir.SET_UP):
            yield _warning(span, f"{quoted(text)} has no place in the export format")
        elif kind in (ir.COMMENT, ir.VARIATION_START, ir.VARIATION_END):
            self._needs_number = True
            if game.tags and span.index < game.raw.opener:
                yield _warning(span, "this comment stands above the tags", "put it after them")
        first_line, _, line, column = span.line_column_range()
        if kind == ir.TAG:
            self._tag_line = line
        elif self._tag_line and kind != ir.ESCAPE_LINE:
            if first_line < self._tag_line + 2:
                yield _warning(span, "there is no blank line between the tags and this")
            self._tag_line = 0
        is_movetext = kind not in (ir.TAG, ir.COMMENT, ir.TITLE, ir.ESCAPE_LINE)
        # A bracket that is joined to a comment is as long as the comment lets it be.
        is_movetext = is_movetext and kind != ir.VARIATION_END
        if is_movetext and column > self._templates.width + 1 and line != self._long_line:
            self._long_line = line
            yield _warning(span, f"this line is longer than {self._templates.width} characters")

    def _lint_characters(self, game: PlayedGame) -> Iterator[PendingDiagnostic]:
        raw, start = game.raw, game.steps[0].span.offsets()[0]
        if found := _CONTROL.search(raw.buffer.text, start, raw.buffer.ends[raw.last - 1]):
            what = "a tab" if found[0] == "\t" else "a control character"
            span = game.steps[0].span.subspan((found.start() - start, found.end() - start))
            yield _warning(span, f"{what} has no place in the export format")

    def _lint_tag(self, span: SourceSpan, tag: ir.Tag) -> Iterator[PendingDiagnostic]:
        known, value, value_span = self._tags, tag.value, span.subspan((tag.start, tag.end))
        role = known.role(tag.name)
        if isinstance(tag.meaning, ir.Result):
            value = self._templates.fixed_text("result", tag.meaning.outcome) or value
        elif role == "result_tag":
            yield _warning(value_span, f"{quoted(value)} is not a result")
        elif isinstance(tag.meaning, ir.SetUp) and "fullmove_number" not in tag.meaning.spans:
            yield _warning(value_span, "this position does not have all of its fields")
        elif tag.name in known.texts("date_tag") and not self._is_date(value):
            model = known.required.get(tag.name)
            advice = f"fill in {quoted(model)} as far as it is known" if model else ""
            yield _warning(value_span, f"{quoted(value)} is not a date", advice)
        elif len(value) > _MAX_TAG_VALUE_LENGTH:
            yield _warning(
                value_span, f"this value is longer than {_MAX_TAG_VALUE_LENGTH} characters"
            )
        if tag.warning is None:
            written = self._dialect.exporter.tags.format_tag(known.names.get(role, tag.name), value)
            yield from _warn_if_different(span, written, "tag")
        if not span.buffer.starts_line(span.index):
            yield _warning(span, "this tag does not start its own line")

    def _is_date(self, value: str) -> bool:
        """Return whether a value has the layout's form of date, read as year, month and day."""
        if not re.fullmatch(self._dialect.grammar.regex("date_value"), value):
            return False
        parts = [*re.findall(r"[\d?]+", value), "?", "?", "?"]
        year, month, day = (
            int(part) if part.isdecimal() else default
            for part, default in zip(parts, (2000, 1, 1), strict=False)
        )
        try:
            date(year, month, day)
        except (ValueError, OverflowError):
            return False
        return True

    def _lint_operation(self, step: Step) -> Iterator[PendingDiagnostic]:
        operation, regex = step.instruction, self._dialect.grammar.regex("single_move_opcode")
        takes_one = isinstance(operation, ir.Operation) and re.fullmatch(regex, operation.name)
        if isinstance(operation, ir.Operation) and takes_one and len(operation.moves) != 1:
            yield _warning(step.span, f"{quoted(operation.name)} takes exactly one move")

    def _lint_move(self, step: Step, pattern: ir.MovePattern) -> Iterator[PendingDiagnostic]:
        assert step.line is not None
        before = step.line.branch_at(step.ply - 1)
        position = before.position
        number = self._templates.move_number(position.fullmove_number * 2 + position.turn)
        is_due = position.turn == WHITE or self._needs_number or self._templates.numbers_every_move
        if number and is_due and not self._number:
            advice = f"write {quoted(number)} before it"
            yield _warning(step.span, "this move has no number", advice)
        elif number and self._number and not step.line.number_offset:
            is_allowed = is_due or self._may_number
            if not is_allowed or self._number != number:
                advice = f"write {quoted(number)}" if is_allowed else "leave the number out"
                yield _warning(step.span, f"this move is numbered {quoted(self._number)}", advice)
        self._needs_number, self._may_number, self._number = False, False, ""
        written = self._dialect.formatter.try_format(before, step.move)
        has_optional_letter = pattern.is_drop and pattern.role == PAWN  # `@e4` or `P@e4`.
        if written and written.split() != step.span.text().split() and not has_optional_letter:
            canonical = self._dialect.read(written)
            marks = canonical.marks if isinstance(canonical, ir.MovePattern) else 0
            if not pattern.marks & ~(marks | ir.EN_PASSANT) or marks & ir.CHECKMATE:
                message = Message(
                    Code.NOT_EXPORT_FORMAT,
                    "this move is not in its standard form",
                    fixes=[step.move],
                )
                unmarked = [name for mark, name in _MARKS.items() if marks & ~pattern.marks & mark]
                if unmarked:
                    message.code = Code.MISSING_MARK
                    message.message = f"this move is not marked as {join_words(unmarked, 'and')}"
                yield PendingDiagnostic(False, step.span, message, None, before, 0)

    def _lint_header(self, game: PlayedGame) -> Iterator[PendingDiagnostic]:
        known, names, span = self._tags, list(game.tags), game.raw.span()
        required, given = list(known.required), self._dialect.exporter.tags.by_role(game.tags)
        is_set_up = given.get("set_up_tag") in known.texts("set_up_tag")[1:]
        if "position_tag" in given and "set_up_tag" in known.names:
            required.append(known.names["set_up_tag"])
        if is_set_up and "position_tag" in known.names:
            required.append(known.names["position_tag"])
        if missing := [name for name in required if name not in names]:
            yield _warning(span, f"this game lacks the tags {join_words(missing, 'and')}")
        elif names[: len(known.required)] != list(known.required):
            order = f"start with {join_words(list(known.required), 'and')}"
            yield _warning(span, "this game's tags are out of order", order)
        elif "position_tag" in given and "set_up_tag" in given and not is_set_up:
            yield _warning(
                span, f"this game has a position, but {known.names['set_up_tag']} denies it"
            )


def _warning(span: SourceSpan, message: str, advice: str = "") -> PendingDiagnostic:
    return PendingDiagnostic(False, span, Message(Code.NOT_EXPORT_FORMAT, message, advice=advice))


def _warn_if_different(
    span: SourceSpan, written: str | None, noun: str
) -> Iterator[PendingDiagnostic]:
    if written and written != span.text():
        advice = f"write {quoted(written, 80)}"
        yield _warning(span, f"this {noun} is not in its standard form", advice)

"""The visitor of `fix`, which copies sound games and hands damaged ones to a `Fixer`."""

from collections.abc import Generator, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from chesslang import ir
from chesslang.codes import Code
from chesslang.diagnostics import ChesslangError, Repair
from chesslang.explain.prose import prose_warning
from chesslang.fixing.draft import Draft
from chesslang.fixing.fixer import Fixer, is_damaged
from chesslang.fixing.questions import Dialog
from chesslang.interpreter.problems import Message, PendingDiagnostic
from chesslang.interpreter.tree import PlayedGame
from chesslang.parser.splitter import MISSING_RESULT, RawGame
from chesslang.parser.tokens import TokenBuffer
from chesslang.registry.dialect import Dialect
from chesslang.sources.inputs import Inputs
from chesslang.visitors.visitor import Output, Visitor, VisitorContext

# These problems depend on the text around a game, so parsing it again alone does not show them.
_CONTEXT_CODES = (Code.FOREIGN_BYTES, MISSING_RESULT.code)
# With these, a part of the game is not known at all, and any repair could be wrong.
_UNREADABLE_CODES = (Code.WRONG_ENCODING, Code.LIMIT_EXCEEDED)
_MIN_PROSE_ERRORS = 20  # Fewer unreadable phrases may be a comment that has lost its bracket.


class FixedSegment(NamedTuple):
    """A stretch of a file before and after its repair. Together, the segments cover the file."""

    file: str
    source: str
    text: str
    repairs: Sequence[Repair] = ()


class OtherSheets:
    """The opponent's games, which are read as they are needed."""

    def __init__(self, inputs: Inputs, encoding: str) -> None:
        self._texts = _open_each(inputs, encoding)
        # The first file is opened now, so that a wrong name is reported before any work is done.
        self._first_text = next(self._texts, iter(()))
        self._games: Iterator[RawGame] | None = None

    def next_game(self, dialect: Dialect) -> RawGame | None:
        if self._games is None:
            texts = chain([self._first_text], self._texts)
            batches = chain.from_iterable(map(dialect.reader.read_games, texts))
            self._games = (raw for batch in batches for raw in batch if raw.number)
        return next(self._games, None)

    def has_more(self) -> bool:
        return self._games is not None and next(self._games, None) is not None

    def close(self) -> None:
        self._texts.close()


def _open_each(inputs: Inputs, encoding: str) -> Generator[Iterator[str], None, None]:
    for source in inputs:
        if isinstance(source, ChesslangError):
            raise source
        yield source.chunks(encoding)


class FixVisitor(Visitor):
    """Outputs a `FixedSegment` for each game, and replaces its diagnostics with the fixer's."""

    needs_source = True
    needs_plain_text = True

    def __init__(
        self,
        context: VisitorContext,
        guess: bool = False,
        dialog: Dialog | None = None,
        other_sheets: OtherSheets | None = None,
    ) -> None:
        super().__init__(context)
        self._guess = guess
        self._dialog = dialog
        self._other_sheets = other_sheets
        # A script arrives line by line, but its count can be repaired only when all of it is there.
        self._parts: list[RawGame] = []
        self._prose_check: tuple[TokenBuffer, bool] | None = None
        self._has_reported_prose = False

    def visit(self, game: PlayedGame) -> list[Output]:
        self._parts.append(game.raw)
        if game.raw.is_open and not game.raw.is_truncated:
            game.diagnostics = []
            return []
        parts, self._parts = self._parts, []
        source = "".join([part.source() for part in parts])
        warnings: list[PendingDiagnostic] = []
        other_sheet = self._next_other_sheet(game, warnings)
        needs_repair = is_damaged(game) or other_sheet is not None or len(parts) > 1
        if needs_repair and self._is_prose(game):
            # One error is enough. The pipeline adds a warning that points to `extract`.
            errors = [problem for problem in game.diagnostics if problem.is_error]
            game.diagnostics = [] if self._has_reported_prose else errors[:1]
            self._has_reported_prose |= bool(errors)
            needs_repair = False
        if not needs_repair or self._is_beyond_repair(game):
            game.diagnostics += warnings
            return [FixedSegment(self.context.file, source, source)]

        text = "".join(part.buffer.text[part.begin : part.end] for part in parts)
        start = parts[0].buffer.line_and_column(parts[0].begin)
        fixer = Fixer(self.context, Draft.from_source(source, text), start, other_sheet)
        fixer.run(self._guess, self._dialog)
        game.diagnostics = [
            *(problem for problem in game.diagnostics if _code(problem) in _CONTEXT_CODES),
            *warnings,
            *(problem for problem in fixer.diagnostics() if _code(problem) not in _CONTEXT_CODES),
        ]
        return [FixedSegment(self.context.file, source, fixer.draft.source(), fixer.repairs())]

    def _next_other_sheet(
        self, game: PlayedGame, warnings: list[PendingDiagnostic]
    ) -> RawGame | None:
        if self._other_sheets is None or not game.raw.number or game.is_script:
            return None
        sheet = self._other_sheets.next_game(self.context.dialect)
        if sheet is None:
            message = Message(Code.DIFFERENT_SHEETS, "the other file has no sheet for this game")
            warnings.append(PendingDiagnostic(False, game.span, message))
        return sheet

    def _is_prose(self, game: PlayedGame) -> bool:
        """Say whether a game has no tags, and lies in a stretch of text that is mostly prose."""
        buffer = game.raw.buffer
        if self._prose_check is None or self._prose_check[0] is not buffer:
            errors = sum(instruction.kind == ir.ERROR for instruction in buffer.instructions)
            whole = RawGame(buffer, 0, 0)
            whole.last = len(buffer.instructions)
            is_prose = errors >= _MIN_PROSE_ERRORS and prose_warning("", [whole]) is not None
            self._prose_check = (buffer, is_prose)
        return self._prose_check[1] and not game.tags

    def _is_beyond_repair(self, game: PlayedGame) -> bool:
        tokens = (problem.instruction for problem in game.diagnostics)
        return game.raw.is_truncated or any(
            isinstance(token, ir.ErrorToken) and token.code in _UNREADABLE_CODES for token in tokens
        )


def _code(problem: PendingDiagnostic) -> str:
    return problem.cause.code if problem.cause else ""

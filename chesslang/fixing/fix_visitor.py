"""The product of `fix`: each score's text, repaired."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from chesslang import ir
from chesslang.diagnostics import Repair
from chesslang.fixing.fix import Policy
from chesslang.fixing.fixer import Mending
from chesslang.interpreter.problems import Message, PendingDiagnostic
from chesslang.interpreter.tree import PlayedGame
from chesslang.parser.reader import FOREIGN_BYTES
from chesslang.parser.splitter import MISSING_RESULT, RawGame
from chesslang.registry.dialect import Dialect
from chesslang.visitors.visitor import Output, Visitor, VisitorContext

# The warnings that show a slip. A game with no error and none of these is left alone.
_TRACES = ("false-mark", "wrong-move-number", "swallowed-moves", "unescaped-quote")
# These depend on what came before a game, so reading it again on its own does not tell.
_OF_CONTEXT = (FOREIGN_BYTES, MISSING_RESULT.code)


class Piece(NamedTuple):
    """The pieces tile the input."""

    source: str
    text: str
    repairs: Sequence[Repair] = ()


class OtherSheets:
    """The opponent's games, read as they are needed."""

    def __init__(self, chunks: Iterator[str]) -> None:
        self._chunks = chunks
        self._scores: Iterator[RawGame] | None = None

    def next(self, dialect: Dialect | None = None) -> RawGame | None:
        if self._scores is None and dialect is not None:
            stretches = dialect.reader.read_games(self._chunks)
            self._scores = (score for scores in stretches for score in scores if score.number)
        return next(self._scores or iter(()), None)


class Fixing(Visitor):
    needs_source = True

    def __init__(
        self, context: VisitorContext, policy: Policy, others: OtherSheets | None = None
    ) -> None:
        super().__init__(context)
        self._policy, self._others = policy, others
        # A script comes line by line, but its count can be repaired only when all of it is there.
        self._held: list[RawGame] = []
        self._is_damaged = False

    def visit(self, game: PlayedGame) -> list[Output]:
        score, other = game.raw, None
        if self._others is not None and score.number and not game.is_script:
            other = self._others.next(self.context.dialect)
            if other is None:
                cause = Message("different-sheets", "the other file has no sheet for this game")
                game.diagnostics.append(PendingDiagnostic(False, game.span, cause))
        if not (game.diagnostics or other or self._held or score.is_open) or score.is_truncated:
            source = score.source()
            return [Piece(source, source)]
        self._held.append(score)
        self._is_damaged |= any(one.is_error or _code(one) in _TRACES for one in game.diagnostics)
        if score.is_open:
            game.diagnostics = []
            return []
        scores, self._held, is_damaged, self._is_damaged = self._held, [], self._is_damaged, False
        source = "".join(one.source() for one in scores)
        if not (is_damaged or other or len(scores) > 1) or _is_fatal(game):
            return [Piece(source, source)]
        text = "".join(one.buffer.text[one.begin : one.end] for one in scores)
        start = scores[0].buffer.line_and_column(scores[0].begin)
        mending = Mending(
            self.context.dialect, self._policy, self.context.file, source, text, start
        )
        mending.run(other)
        kept = [one for one in game.diagnostics if _code(one) in (*_OF_CONTEXT, "different-sheets")]
        game.diagnostics = kept + [one for one in mending.findings if _code(one) not in _OF_CONTEXT]
        return [Piece(source, mending.draft.source(), mending.repairs)]


def _code(finding: PendingDiagnostic) -> str:
    return finding.cause.code if finding.cause else ""


def _is_fatal(game: PlayedGame) -> bool:
    return any(
        isinstance(one.instruction, ir.ErrorToken) and one.instruction.fatal
        for one in game.diagnostics
    )

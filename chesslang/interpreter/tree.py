"""What the interpreter makes of a score."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Final

from chesslang.ir import NO_RESULT, UNFINISHED, Comment, Nag, SetUp
from chesslang.parser.splitter import RawGame
from chesslang.parser.tokens import SourceSpan
from chesslang.rules.board import FIRST_SPECIAL_MOVE, PLAIN_MOVES, Board

if TYPE_CHECKING:
    from chesslang.interpreter.problems import PendingDiagnostic, Step


class Line:
    """A sequence of played moves: the main line of a game, or a variation."""

    def __init__(self, start: Board, parent: Line | None = None, branch: int = 0) -> None:
        self.start: Board = start  # Never changed by a move.
        self.position: Board = start.copy()
        self.moves: Final[list[int]] = []
        self.parent: Final[Line | None] = parent
        self.branch_ply: Final[int] = (
            branch  # How many of the parent's moves come before this line.
        )
        # Kept only if the interpreter is asked to: each annotation, with the number of moves
        # played before it, and each move's item in the batch.
        self.annotations: Final[list[tuple[int, Comment | Nag | Line]]] = []
        self.token_indexes: Final[list[int]] = []
        # How far the written move numbers are off, once that has been reported.
        self.number_offset: int = parent.number_offset if parent is not None else 0
        self._replayed: Board | None = None
        self._replayed_moves: int = 0

    def play(self, move: int) -> None:
        self.position.make(move)
        self.moves.append(PLAIN_MOVES[move] if move < FIRST_SPECIAL_MOVE else move)

    def restart(self, start: Board) -> None:
        self.start = start
        self.position = start.copy()
        self._replayed = None

    def plies(self) -> Iterator[tuple[Line, int]]:
        """Each move, with the line up to it. That is one object, which moves on after each turn."""
        replay: Line = Line(self.start, self.parent, self.branch_ply)
        for move in self.moves:
            yield replay, move
            replay.play(move)

    def clear_annotations(self) -> None:
        """A variation and its parent hold each other, and are otherwise slow to be freed."""
        pair: tuple[int, Comment | Nag | Line]
        for pair in self.annotations:
            if isinstance(pair[1], Line):
                pair[1].clear_annotations()
        del self.annotations[:]

    def annotations_by_ply(self) -> dict[int, list[Comment | Nag | Line]]:
        """The annotations after so many moves."""
        found: dict[int, list[Comment | Nag | Line]] = {}
        for ply, note in self.annotations:
            found.setdefault(ply, []).append(note)
        return found

    def position_at(self, ply: int) -> Board:
        """A copy of the position after `ply` moves. Going forward, a line is replayed only once."""
        position: Board | None = self._replayed
        index: int
        if position is None or ply < self._replayed_moves:
            position, self._replayed_moves = self.start.copy(), 0
        for index in range(self._replayed_moves, min(ply, len(self.moves))):
            position.make(self.moves[index])
        self._replayed, self._replayed_moves = position, ply
        return position.copy()

    def branch_at(self, ply: int) -> Line:
        """A new, empty line that starts after `ply` moves of this one."""
        return Line(self.position_at(ply), self, ply)

    def history(self) -> tuple[Board, list[int]]:
        """The game's first position, and every move from there to the end of this line."""
        line: Line = self
        moves = self.moves.copy()
        while line.parent is not None:
            moves[:0] = line.parent.moves[: line.branch_ply]
            line = line.parent
        return line.start, moves


class PlayedGame:
    """One game, position or script of the input, or what was found in stray text."""

    def __init__(self, start: Board, score: RawGame) -> None:
        self.main_line: Line = Line(start)
        self.raw: RawGame = score
        self.span: SourceSpan = score.span()
        self._tags: dict[str, str] | None = None
        self.operations: Final[dict[str, str]] = {}
        # For the operations that hold moves, those moves, and whether one follows the other.
        self.operands: Final[dict[str, tuple[list[int], bool]]] = {}
        self.result: str = NO_RESULT
        self.tagged_result: str = NO_RESULT
        self.escape_lines: int = 0
        # The instruction that set it up, if that stood on its own rather than in a tag.
        self.set_up: SetUp | None = None
        self.position_mended: bool = False
        self.placement_only: bool = False
        self.has_rules: bool = True
        self.is_script: bool = False
        self.symbols: str = ""  # The 64 cells, if a script left others than chess pieces there.
        self.failed: bool = False  # It has an error, and nothing of it is to be used.
        # With `partial`: the items after an error in the main line, if they were passed over.
        self.skipped_tokens: tuple[int, int] | None = None
        # Of this score alone, where a script comes in several. Findings are in the text's order.
        self.diagnostics: list[PendingDiagnostic] = []
        self.steps: list[Step] = []
        self.answers: list[str] = []

    @property
    def tags(self) -> dict[str, str]:
        if self._tags is None:
            self._tags = self.raw.tags()
        return self._tags

    @tags.setter
    def tags(self, tags: dict[str, str]) -> None:
        self._tags = tags

    def is_valid(self) -> bool:
        """Whether it is a finished game that can be shown or written."""
        return self.raw.number > 0 and not self.failed and not self.raw.is_open

    def final_result(self) -> str:
        """A decided result beats an undecided one, and otherwise the marker beats the tag."""
        is_decided = self.result not in (NO_RESULT, UNFINISHED)
        return self.result if is_decided else self.tagged_result or self.result

    def line_number(self) -> int:
        return self.span.buffer.line_and_column(self.span.offsets()[0])[0]

    def without(self, blank: RawGame) -> PlayedGame:
        """What was played, with no hold on the batch that it came in."""
        twin = PlayedGame(self.main_line.start, blank)
        twin.main_line, twin.set_up, twin.position_mended = (
            self.main_line,
            self.set_up,
            self.position_mended,
        )
        twin.result, twin.tagged_result = self.result, self.tagged_result
        twin.has_rules, twin.is_script, twin.symbols = self.has_rules, self.is_script, self.symbols
        return twin

    def final_cells(self) -> str:
        """The final board."""
        return self.symbols or self.main_line.position.cells.decode()

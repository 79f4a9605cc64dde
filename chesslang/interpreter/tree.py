"""The game tree: lines of moves with their annotations and variations.

A `GameTree` is a game on its own, and is all that the writers need. A `PlayedGame` is a tree that
the interpreter made from text, so it also knows that text and what was wrong with it.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Final

from chesslang.ir import COMMENT, NO_RESULT, UNFINISHED, Comment, Nag, SetUp
from chesslang.parser.splitter import RawGame
from chesslang.parser.tokens import SourceSpan, TokenBuffer
from chesslang.raw import put_byte
from chesslang.rules.board import Board

if TYPE_CHECKING:
    from chesslang.interpreter.problems import PendingDiagnostic, Step

NO_SUMMARY: Final = 0


def summarize(role: int, captured: int, gives_check: bool) -> int:
    """Pack into one byte what a writer needs in order to write a move without the board.

    Bits 0-2 are the moving role, 3-5 the captured role, and 6 is set for a check. A move has a
    summary only if it is a plain move in standard chess, and is known to be the only one of its
    role to its target, as `Nf3` shows and `Ng1f3` does not. A pawn's move need not be the only one.
    """
    return role | captured << 3 | gives_check << 6


class Line:
    """A sequence of played moves: the main line of a game, or a variation.

    A variation is an annotation of the move that it replaces, and it starts from the position
    before that move.
    """

    def __init__(self, start: Board, parent: Line | None = None, branch_ply: int = 0) -> None:
        self.start: Board = start  # Moves never change this board, so it can be shared.
        self.position: Board = self.start.copy()
        self.moves: Final[list[int]] = []
        self.parent: Final[Line | None] = parent
        # How many of the parent's moves come before this line.
        self.branch_ply: int = branch_ply
        # Each annotation in order, with the number of moves that come before it. The interpreter
        # fills this list, and calls `set_token` or `add_summary`, only when it is asked to.
        self.annotations: Final[list[tuple[int, Comment | Nag | Line]]] = []
        # Bytes are quicker to store than ints in a list.
        self._token_indexes: bytearray | None = None  # Three for each move.
        self._summaries: bytearray | None = None  # One for each move.
        self._summary_count: int = 0
        # How far the written move numbers are off, once that has been reported.
        self.number_offset: int = self.parent.number_offset if self.parent is not None else 0
        self._replayed: Board | None = None
        self._replayed_moves: int = 0

    def play(self, move: int) -> None:
        """Add a move, which the caller knows to be legal."""
        self.position.make(move)
        self.moves.append(move)

    def set_token(self, index: int) -> None:
        """Say which token the last move was read from. The index counts from the game's first."""
        if self._token_indexes is None:
            self._token_indexes = bytearray(3 * self._likely_length())
        indexes: bytearray = self._token_indexes
        at: int = 3 * (len(self.moves) - 1)
        if at == len(indexes):
            indexes.extend(bytes(at))
        indexes[at], indexes[at + 1], indexes[at + 2] = index >> 16, index >> 8 & 255, index & 255

    def token_index(self, ply: int) -> int:
        """Return what `set_token` was given for the move that has `ply` moves before it."""
        assert self._token_indexes is not None
        return int.from_bytes(self._token_indexes[3 * ply : 3 * ply + 3])

    def add_summary(self, summary: int) -> None:
        """Keep the last move's summary, or NO_SUMMARY. Call this after every move."""
        if self._summaries is None:
            self._summaries = bytearray(self._likely_length())
        self._summary_count = put_byte(self._summaries, self._summary_count, summary)

    def summary(self, ply: int) -> int:
        """Return the summary of the move that has `ply` moves before it, or NO_SUMMARY."""
        if self._summaries is None or ply >= self._summary_count:
            return NO_SUMMARY
        return self._summaries[ply]

    def _likely_length(self) -> int:
        return 128 if self.parent is None else 16

    def restart(self, start: Board) -> None:
        """Give a line that has no moves yet another start position."""
        self.start = start
        self.position = start.copy()
        self._replayed = None

    def plies(self) -> Iterator[tuple[Line, int]]:
        """Yield each move together with the line that leads up to it.

        That line is the same object every time, and it advances after each yield.
        """
        replay: Line = Line(self.start, self.parent, self.branch_ply)
        for move in self.moves:
            yield replay, move
            replay.play(move)

    def clear_annotations(self) -> None:
        """Delete all annotations, including those inside variations.

        A variation and its parent refer to each other, so without this they are freed only by
        the garbage collector, which is slow.
        """
        pair: tuple[int, Comment | Nag | Line]
        for pair in self.annotations:
            if isinstance(pair[1], Line):
                variation: Line = pair[1]
                variation.clear_annotations()
        del self.annotations[:]

    def annotations_by_ply(self) -> dict[int, list[Comment | Nag | Line]]:
        """Group the annotations by the number of moves that come before them."""
        groups: dict[int, list[Comment | Nag | Line]] = {}
        for ply, annotation in self.annotations:
            groups.setdefault(ply, []).append(annotation)
        return groups

    def position_at(self, ply: int) -> Board:
        """Return a copy of the position after `ply` moves.

        The last answer is remembered, so asking for later and later plies replays the line once.
        """
        position: Board | None = self._replayed
        index: int
        ply = max(0, min(ply, len(self.moves)))
        if position is None or ply < self._replayed_moves:
            position, self._replayed_moves = self.start.copy(), 0
        for index in range(self._replayed_moves, ply):
            position.make(self.moves[index])
        self._replayed, self._replayed_moves = position, ply
        return position.copy()

    def branch_at(self, ply: int) -> Line:
        """Return a new, empty line that starts after `ply` moves of this one."""
        return Line(self.position_at(ply), self, ply)

    def follow_parent(self, move: int) -> None:
        """Advance an empty branch by its parent's next move.

        This is the cheapest way to replay a line for those who need its history. `start` is not
        updated, so only `position` and `history` may be used afterwards.
        """
        self.position.make(move)
        self.branch_ply += 1

    def annotate(self, annotation: Comment | Nag | Line) -> None:
        """Add an annotation after the last move."""
        self.annotations.append((len(self.moves), annotation))

    def add_variation(self) -> Line:
        """Add an empty variation that replaces the last move, and return it."""
        variation: Line = self.branch_at(len(self.moves) - 1)
        self.annotate(variation)
        return variation

    def history(self) -> tuple[Board, list[int]]:
        """Return the game's first position, and every move from there to the end of this line."""
        line: Line = self
        moves = self.moves.copy()
        while line.parent is not None:
            moves[:0] = line.parent.moves[: line.branch_ply]
            line = line.parent
        return line.start, moves


class GameTree:
    """A game, a position or a script: its tags, its lines of moves and its result."""

    def __init__(self, start: Board, main_line: Line | None = None) -> None:
        self.main_line: Line = Line(start) if main_line is None else main_line
        self._tags: dict[str, str] | None = None
        # The operations of an EPD record, by name.
        self.operations: dict[str, str] = {}
        # For each operation that holds moves: the moves, and whether they form a sequence.
        self.operands: dict[str, tuple[list[int], bool]] = {}
        self.result: str = NO_RESULT  # The result that stands after the moves.
        self.tagged_result: str = NO_RESULT
        self.escape_lines: int = 0
        # The instruction that set up the position, if it stood on its own and not in a tag.
        self.set_up: SetUp | None = None
        self.position_mended: bool = False  # Something impossible in that position was dropped.
        self.placement_only: bool = False  # That position gave the pieces and nothing else.
        self.has_rules: bool = True
        self.has_unknown_variant: bool = False  # Only its tags and its result mean anything.
        self.is_script: bool = False
        self.symbols: str = ""  # The 64 cells, if a script left symbols that are not pieces.
        self._comment_columns: dict[str, int] | None = None

    @property
    def tags(self) -> dict[str, str]:
        if self._tags is None:
            self._tags = self._read_tags()
        return self._tags

    @tags.setter
    def tags(self, tags: dict[str, str]) -> None:
        self._tags = tags

    def _read_tags(self) -> dict[str, str]:
        return {}

    def comment_columns(self) -> dict[str, int]:
        """Map the text of each comment that spans several source lines to its first column.

        A writer needs this to tell a deliberate line break from one that only wrapped the text.
        """
        if self._comment_columns is None:
            self._comment_columns = self._read_comment_columns()
        return self._comment_columns

    def _read_comment_columns(self) -> dict[str, int]:
        return {}

    def final_result(self) -> str:
        """Return the result after the moves or, if that is missing or undecided, the tag's."""
        is_decided = self.result not in (NO_RESULT, UNFINISHED)
        return self.result if is_decided else self.tagged_result or self.result

    def final_cells(self) -> str:
        """Return the 64 cells of the final board."""
        return self.symbols or self.main_line.position.cells.decode()

    def detached(self) -> GameTree:
        """Return a tree that shares this one's lines and tags but does not keep its text alive."""
        tree: GameTree = GameTree(self.main_line.start, self.main_line)
        tree._tags, tree.operations, tree.operands = self.tags, self.operations, self.operands
        tree.result, tree.tagged_result = self.result, self.tagged_result
        tree.escape_lines, tree.set_up = self.escape_lines, self.set_up
        tree.position_mended, tree.placement_only = self.position_mended, self.placement_only
        tree.has_rules, tree.has_unknown_variant = self.has_rules, self.has_unknown_variant
        tree.is_script, tree.symbols = self.is_script, self.symbols
        tree._comment_columns = self.comment_columns()
        return tree


class PlayedGame(GameTree):
    """What the interpreter made of one raw game, which may also be stray text between games."""

    def __init__(self, start: Board, raw: RawGame) -> None:
        GameTree.__init__(self, start)
        self.raw: RawGame = raw
        self.span: SourceSpan = self.raw.span()  # The token that starts the game.
        self.failed: bool = False  # It has an error, and nothing of it is to be used.
        # With `partial`: the range of tokens that were skipped after an error in the main line.
        self.skipped_tokens: tuple[int, int] | None = None
        # A script can arrive as several raw games, and these three lists cover only the latest.
        self.diagnostics: list[PendingDiagnostic] = []  # In the order of the text.
        self.steps: list[Step] = []
        self.answers: list[str] = []

    def _read_tags(self) -> dict[str, str]:
        return self.raw.tags()

    def _read_comment_columns(self) -> dict[str, int]:
        buffer: TokenBuffer = self.raw.buffer
        columns: dict[str, int] = {}
        comment: Comment
        index: int
        if not self.main_line.annotations:
            return columns
        for index in range(self.raw.first, self.raw.last):
            token: object = buffer.instructions[index]
            if type(token) is Comment:
                comment = token
                if comment.kind == COMMENT and "\n" in comment.text:
                    columns[comment.text] = _column_of(comment.text, buffer, index)
        return columns

    def is_valid(self) -> bool:
        """Return whether this is a complete game without errors, which can be shown or written."""
        return self.raw.number > 0 and not self.failed and not self.raw.is_open

    def line_number(self) -> int:
        """Return the number of the source line on which the game starts."""
        return self.span.buffer.line_and_column(self.span.offsets()[0])[0]


def _column_of(text: str, buffer: TokenBuffer, index: int) -> int:
    """Return how many characters of its line come before a comment's text."""
    token_start: int = buffer.starts[index]
    start: int = max(buffer.text.find(text[0], token_start), token_start)
    return start - buffer.text.rfind("\n", 0, start) - 1

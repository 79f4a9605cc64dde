"""What the interpreter remembers of a game."""

from typing import Final

from chesslang.ir import NO_RESULT, Comment, Glyph, Place, SetUp
from chesslang.machine.position import Position


class Line:
    """A sequence of played moves: the main line of a game, or a variation."""

    def __init__(self, start: Position, parent: "Line | None" = None, branch: int = 0) -> None:
        self.start = start  # Never changed by a move.
        self.position = start.copy()
        self.moves: Final[list[int]] = []
        self.parent: Final = parent
        self.branch: Final = branch  # How many of the parent's moves come before this line.
        # Each annotation, with the number of moves played before it.
        self.notes: Final[list[tuple[int, Comment | Glyph | Line]]] = []
        # How far the written move numbers are off, once that has been reported.
        self.drift: int = parent.drift if parent else 0
        self._replayed: Position | None = None
        self._replayed_moves = 0

    def play(self, move: int) -> None:
        self.position.make(move)
        self.moves.append(move)

    def restart(self, start: Position) -> None:
        self.start = start
        self.position = start.copy()
        self._replayed = None

    def position_at(self, ply: int) -> Position:
        """A copy of the position after `ply` moves. Going forward, a line is replayed only once."""
        position = self._replayed
        if position is None or ply < self._replayed_moves:
            position, self._replayed_moves = self.start.copy(), 0
        for move in self.moves[self._replayed_moves : ply]:
            position.make(move)
        self._replayed, self._replayed_moves = position, ply
        return position.copy()

    def branch_at(self, ply: int) -> "Line":
        """A new, empty line that starts after `ply` moves of this one."""
        return Line(self.position_at(ply), self, ply)

    def history(self) -> tuple[Position, list[int]]:
        """The game's first position, and every move from there to the end of this line."""
        line, parts = self, [self.moves]
        while line.parent is not None:
            parts.append(line.parent.moves[: line.branch])
            line = line.parent
        return line.start, [move for part in reversed(parts) for move in part]


class Game:
    """One game, position or script of the input."""

    def __init__(self, start: Position, place: Place) -> None:
        self.line: Final = Line(start)
        self.place: Final = place  # Its first item.
        self.number = 0
        self.failed = False
        self.tags: Final[dict[str, str]] = {}
        self.operations: Final[dict[str, str]] = {}
        self.preamble: list[Comment] = []  # Comments above the tags.
        self.result = NO_RESULT
        self.tagged_result = NO_RESULT
        self.escape_lines = 0
        # The instruction that set it up, if that stood on its own rather than in a tag.
        self.set_up: SetUp | None = None
        self.mended = False
        self.placement_only = False
        self.is_script = False

"""What there is to know of a played move. Each method takes the move's index in its line."""

from collections.abc import Sequence
from dataclasses import dataclass

from chesslang import ir
from chesslang.interpreter.tree import Line
from chesslang.parser.tokens import TokenBuffer
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect, built_in_dialect
from chesslang.rules.attacks import ROLE_OF
from chesslang.rules.board import (
    NULL_MOVE,
    moved_squares,
    origin_of,
    promotion_of,
)
from chesslang.rules.pieces import ROLE_NAMES, SQUARE_NAMES


@dataclass(slots=True)
class OwnText:
    """A game's own part of its batch, so that keeping one game does not keep its neighbours."""

    text: str
    line: int
    column: int
    offset: int
    first: int
    starts: Sequence[int]
    ends: Sequence[int]
    dialect: Dialect
    always_en_passant: bool

    def spelling(self, item: int) -> str:
        index = item - self.first
        return self.text[self.starts[index] - self.offset : self.ends[index] - self.offset]

    def locate(self, item: int) -> tuple[int, int]:
        batch = TokenBuffer(self.text, 0, self.line, self.column)
        return batch.line_and_column(self.starts[item - self.first] - self.offset)


class MoveFacts:
    __slots__ = ("_notes", "_replay", "played", "source")

    def __init__(self, played: Line, source: OwnText | str | None) -> None:
        self.played = played
        self.source = source
        self._notes: dict[int, list[ir.Comment | ir.Nag | Line]] | None = None
        self._replay: list[Line] | None = None

    def before(self, index: int) -> Line:
        """The whole line is replayed once, so that the moves can be asked for in any order."""
        if self._replay is None:
            plies = enumerate(self.played.plies())
            self._replay = [Line(at.position.copy(), self.played, ply) for ply, (at, _) in plies]
        return self._replay[index]

    def san(self, index: int) -> str | None:
        speller = built_in_dialect(DEFAULT_DIALECT).formatter
        return speller.try_format(self.before(index), self.played.moves[index])

    def uci(self, index: int) -> str:
        speller, line, move = (
            built_in_dialect("uci").formatter,
            self.before(index),
            self.played.moves[index],
        )
        return speller.try_format(line, move) or speller.all_texts(line, move)[0]

    def notes(self, index: int) -> list[ir.Comment | ir.Nag | Line]:
        if self._notes is None:
            self._notes = self.played.annotations_by_ply()
        return self._notes.get(index + 1, [])

    def comments(self, index: int) -> tuple[str, ...]:
        return tuple([note.text for note in self.notes(index) if isinstance(note, ir.Comment)])

    def glyphs(self, index: int) -> tuple[int, ...]:
        return tuple([note.number for note in self.notes(index) if isinstance(note, ir.Nag)])

    def origin(self, index: int) -> str | None:
        squares = moved_squares(self.played.moves[index])
        return SQUARE_NAMES[squares[0]] if squares else None

    def target(self, index: int) -> str | None:
        squares = moved_squares(self.played.moves[index])
        return SQUARE_NAMES[squares[1]] if squares else None

    def piece(self, index: int) -> str | None:
        move, cells = self.played.moves[index], self.before(index).start.cells
        return None if move == NULL_MOVE else _role_name(ROLE_OF[cells[origin_of(move)]])

    def captured(self, index: int) -> str | None:
        return _role_name(self.before(index).start.captured_role(self.played.moves[index]))

    def promotion(self, index: int) -> str | None:
        return _role_name(promotion_of(self.played.moves[index]))

    def text(self, index: int) -> str | None:
        source = self.source
        return (
            source.spelling(self.played.token_indexes[index])
            if isinstance(source, OwnText)
            else source
        )

    def line(self, index: int) -> int | None:
        source = self.source
        return (
            source.locate(self.played.token_indexes[index])[0]
            if isinstance(source, OwnText)
            else None
        )

    def column(self, index: int) -> int | None:
        source = self.source
        return (
            source.locate(self.played.token_indexes[index])[1]
            if isinstance(source, OwnText)
            else None
        )

    def _readings(self, index: int) -> tuple[float | None, float | None, int | None]:
        if isinstance(self.source, OwnText) and self.notes(index):
            return self.source.dialect.comment_commands.of(self.comments(index))
        return None, None, None

    def clock(self, index: int) -> float | None:
        return self._readings(index)[0]

    def evaluation(self, index: int) -> float | None:
        return self._readings(index)[1]

    def mate(self, index: int) -> int | None:
        return self._readings(index)[2]


def _role_name(role: int) -> str | None:
    return ROLE_NAMES[role] if role else None

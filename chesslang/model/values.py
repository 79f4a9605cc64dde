"""Games, moves and positions. One that was read works out each field when it is asked for."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Literal, Self, TypeVar, cast

from chesslang.diagnostics import ChesslangError, quoted
from chesslang.interpreter.tree import GameTree, Line
from chesslang.model.facts import MoveFacts, OwnText
from chesslang.model.lazy import Lazy, lazy_values
from chesslang.model.parsing import parse_fen, parse_move
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect, built_in_dialect, fen_writer
from chesslang.registry.lookup import Registry, find_dialect
from chesslang.rules.board import (
    NO_MOVE,
    NULL_MOVE,
    Board,
    checked_square,
    moved_squares,
)
from chesslang.rules.movegen import legal_moves
from chesslang.rules.outcome import Status, game_status
from chesslang.rules.pieces import SQUARE_NAMES, WHITE

_Value = TypeVar("_Value", bound="type[_Record]")


@dataclass(frozen=True)
class DialectInfo:
    """A dialect. It is accepted wherever one is named."""

    name: str
    description: str
    sample: str
    path: str


DialectName = str | os.PathLike[str] | DialectInfo


def dialect_info(dialect: Dialect) -> DialectInfo:
    info = DialectInfo(dialect.name, dialect.description, dialect.sample_move, dialect.path)
    vars(info)["_dialect"] = dialect  # Not a field, so that the fields stay plain text.
    return info


def resolve_dialect(name: DialectName, registry: Registry | None = None) -> Dialect:
    if isinstance(name, DialectInfo):
        return vars(name).get("_dialect") or resolve_dialect(name.path, registry)
    return registry.dialect(os.fspath(name)) if registry else find_dialect(os.fspath(name))


class _Field:
    """Stands in for a field that a value lacks. The value's source has a method of its name."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, value: Lazy | None, _: object = None) -> object:
        if value is None:
            return self
        found = vars(value)[self._name] = getattr(value._source, self._name)(value._index)
        return found


class _Record(Lazy):
    def __reduce__(self) -> tuple[object, ...]:
        return type(self), tuple(getattr(self, one.name) for one in fields(cast(Any, self)))


def _on_demand(kind: _Value) -> _Value:
    for one in fields(cast(Any, kind)):
        setattr(kind, one.name, _Field(one.name))
    refuse: Any = kind.__setattr__

    def set_attribute(value: object, name: str, new: object) -> None:
        (Lazy.__setattr__ if name in ("_source", "_index") else refuse)(value, name, new)

    cast(Any, kind).__setattr__ = set_attribute
    return kind


@_on_demand
@dataclass(frozen=True)
class Position(_Record):
    """A board and, unless a script put other symbols on it, its FEN."""

    fen: str | None
    _cells: str = field(repr=False)
    _last_move: tuple[int, int] | None = field(default=None, repr=False, compare=False)
    _check: int | None = field(default=None, repr=False, compare=False)
    _chess960: bool | None = field(default=None, repr=False, compare=False)

    @classmethod
    def from_fen(cls, fen: str) -> Self:
        """Raises NotationError for a text that is no FEN, or a position that cannot be."""
        return cast(Self, make_position(parse_fen(fen)))

    @property
    def board(self) -> str:
        """Eight lines from rank 8 to rank 1, with "." for an empty square."""
        return "\n".join(self._cells[start : start + 8] for start in range(0, 64, 8))

    @property
    def turn(self) -> Literal["white", "black"]:
        return "white" if self._state.turn == WHITE else "black"

    @property
    def is_check(self) -> bool:
        return self._state.in_check

    @property
    def status(self) -> Status:
        """A position knows nothing of its past, so only a game's status tells of repetitions."""
        return cast(Status, game_status(self._state, self._state, []))

    def piece_at(self, square: str) -> str | None:
        """The FEN letter on a square such as "e4"."""
        if square.lower() not in SQUARE_NAMES:
            raise ChesslangError(f"{quoted(square)} is not a square: they run from a1 to h8")
        cell = self._cells[SQUARE_NAMES.index(square.lower())]
        return None if cell == "." else cell

    def legal_moves(self) -> "tuple[Move, ...]":
        return tuple(_lone_move(self._state, move, None) for move in legal_moves(self._state))

    def play(self, text: str, dialect: DialectName = DEFAULT_DIALECT) -> "Move":
        """The one legal move that a text spells. For any other text, raises NotationError."""
        state = self._state
        return _lone_move(state, *parse_move(state, text, resolve_dialect(dialect)))

    @cached_property
    def _state(self) -> Board:
        if self.fen is None:
            raise ChesslangError("this board holds symbols other than chess pieces")
        return parse_fen(self.fen, may_be_odd=True, chess960=bool(self._chess960))

    def _repr_svg_(self) -> str:
        from chesslang.pictures.svg import Scene, render_svg

        return render_svg(Scene(self._cells, self._last_move, self._check))


@dataclass(frozen=True, eq=False, repr=False)
class Variation:
    """Moves that could be played instead of the move that holds them.

    It compares and pickles as a flat list, since Python's stack is too small for deep nesting.
    """

    moves: tuple["Move", ...]
    comments: tuple[str, ...] = ()
    """Those before its first move."""
    glyphs: tuple[int, ...] = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Variation) and self._compared() == other._compared()

    def __hash__(self) -> int:
        return hash(self._compared())

    def __repr__(self) -> str:
        moves = " ".join(move.san or move.uci for move in self.moves)
        return f"Variation(moves=<{moves}>, comments={self.comments!r}, glyphs={self.glyphs!r})"

    def __reduce__(self) -> tuple[object, ...]:
        return _nested, (self._flat([one.name for one in fields(Move)]),)

    def _compared(self) -> tuple[object, ...]:
        return self._flat([one.name for one in fields(Move) if one.compare])

    def _flat(self, names: list[str]) -> tuple[object, ...]:
        """This and all variations within it, level by level. A move has just a count of its own."""

        def row(move: Move) -> Iterator[object]:
            for name in names:
                yield len(move.variations) if name == "variations" else getattr(move, name)

        lines = [self]
        for line in lines:
            lines += [inner for move in line.moves for inner in move.variations]
        return tuple((tuple(tuple(row(m)) for m in x.moves), x.comments, x.glyphs) for x in lines)


def _nested(flat: tuple[Any, ...]) -> Variation:
    at = [one.name for one in fields(Move)].index("variations")
    built: list[Variation] = []
    taken = 0
    for rows, comments, glyphs in reversed(flat):
        moves = []
        for row in reversed(rows):
            inner, taken = built[taken : taken + row[at]], taken + row[at]
            values: list[Any] = [*row[:at], tuple(reversed(inner)), *row[at + 1 :]]
            moves.append(Move(*values))
        built.append(Variation(tuple(reversed(moves)), comments, glyphs))
    return built[-1]


@_on_demand
@dataclass(frozen=True)
class Move(_Record):
    """A played move, with the annotations that follow it."""

    san: str | None
    """None for a move that only running without the rules allows."""
    uci: str
    position: Position = field(repr=False)
    """The position after it."""
    comments: tuple[str, ...] = ()
    glyphs: tuple[int, ...] = ()
    variations: tuple[Variation, ...] = ()
    origin: str | None = field(default=None, repr=False, compare=False)
    """None for a null move, as are the target and the piece."""
    target: str | None = field(default=None, repr=False, compare=False)
    """Where the piece lands. In castling, that is the king."""
    piece: str | None = field(default=None, repr=False, compare=False)
    captured: str | None = field(default=None, repr=False, compare=False)
    promotion: str | None = field(default=None, repr=False, compare=False)
    text: str | None = field(default=None, repr=False, compare=False)
    """As the source has it."""
    line: int | None = field(default=None, repr=False, compare=False)
    column: int | None = field(default=None, repr=False, compare=False)
    clock: float | None = field(default=None, repr=False, compare=False)
    """Seconds left."""
    evaluation: float | None = field(default=None, repr=False, compare=False)
    """In pawns, for White."""
    mate: int | None = field(default=None, repr=False, compare=False)
    """Moves to mate, below 0 if Black gives it."""
    _before: Position | None = field(default=None, repr=False, compare=False)

    def spell(self, dialect: DialectName) -> str:
        """The move as a dialect writes it."""
        if isinstance(source := getattr(self, "_source", None), LineSource):
            line, move = source.before(self._index), source.played.moves[self._index]
        elif self._before is not None:
            line = Line(self._before._state)
            move = (
                NULL_MOVE
                if self.origin is None
                else parse_move(line.start, self.uci, built_in_dialect("uci"))[0]
            )
        else:
            raise ChesslangError("this move does not know the position that it was played in")
        return resolve_dialect(dialect).formatter.format(line, move)


@_on_demand
@dataclass(frozen=True)
class Game(_Record):
    """A game, a position or a script that ran without an error."""

    file: str
    number: int
    """Its place among the games of its file, from 1."""
    line: int
    dialect: str
    tags: Mapping[str, str]
    operations: Mapping[str, str]
    comments: tuple[str, ...]
    """Those before its first move."""
    glyphs: tuple[int, ...]
    moves: tuple[Move, ...] = field(repr=False)
    result: str | None
    start: Position = field(repr=False)
    position: Position
    """The final position."""
    status: Status | None
    """None where no chess rules apply."""
    answers: tuple[str, ...] = ()
    """What a script printed."""

    def _repr_svg_(self) -> str:
        return self.position._repr_svg_()


# The sources that the fields come from. Each method takes the value's index in its source.


@dataclass(slots=True)
class _Placed:
    state: Board
    move: int
    always_en_passant: bool

    def fen(self, _: int) -> str:
        return fen_writer().write(self.state, self.always_en_passant)

    def _cells(self, _: int) -> str:
        return self.state.cells.decode()

    def _last_move(self, _: int) -> tuple[int, int] | None:
        return moved_squares(self.move)

    def _check(self, _: int) -> int | None:
        return checked_square(self.state)

    def _chess960(self, _: int) -> bool:
        return self.state.chess960


def make_position(state: Board, move: int = NO_MOVE, always_en_passant: bool = False) -> Position:
    """`state`, which `move` led to, must not change afterwards."""
    position: Position = lazy_values(Position, _Placed(state, move, always_en_passant), 0, 1)[0]
    vars(position)["_state"] = state
    return position


def final_position(game: GameTree) -> Position:
    if game.symbols:
        return Position(None, game.symbols)
    line = game.main_line
    return make_position(line.position, line.moves[-1] if line.moves else NO_MOVE)


class LineSource(MoveFacts):
    __slots__ = ()

    def position(self, index: int) -> Position:
        is_last = index + 1 == len(self.played.moves)
        state = self.played.position if is_last else self.before(index + 1).start
        always = isinstance(self.source, OwnText) and self.source.always_en_passant
        return make_position(state, self.played.moves[index], always)

    def _before(self, index: int) -> Position:
        return make_position(self.before(index).start)

    def variations(self, index: int) -> tuple[Variation, ...]:
        lines = [
            LineSource(note, self.source) for note in self.notes(index) if isinstance(note, Line)
        ]
        return tuple([Variation(one.all(), one.comments(-1), one.glyphs(-1)) for one in lines])

    def all(self) -> tuple[Move, ...]:
        return tuple(lazy_values(Move, self, 0, len(self.played.moves)))


def _lone_move(state: Board, move: int, text: str | None) -> Move:
    line = Line(state)
    line.play(move)
    played: Move = lazy_values(Move, LineSource(line, text), 0, 1)[0]
    vars(played)["position"] = make_position(line.position, move)
    return played

"""The public values: games, moves, variations and positions.

They are frozen dataclasses with lazy fields (see `lazy`). `dataclasses.replace` works on them, and
`changes` keeps their fields consistent when it is used. Pickles give the fields in order, so a
new field goes at the end and has a default.
"""

import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import InitVar, dataclass, field, fields
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self, TypeVar, cast

from chesslang.diagnostics import ChesslangError, quoted
from chesslang.grammar.tags import default_tags
from chesslang.grammar.variant_names import canonical_variant
from chesslang.interpreter.tree import Line
from chesslang.model.lazy import Lazy, LazyField
from chesslang.model.parsing import find_uci_move, parse_fen, parse_move
from chesslang.model.views import (
    PLAIN_UCI,
    GameView,
    MovesView,
    PositionView,
    final_position,
    make_position,
)
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect, built_in_dialect
from chesslang.registry.lookup import Registry, find_dialect
from chesslang.rules.board import Board
from chesslang.rules.movegen import legal_moves
from chesslang.rules.outcome import Status, game_status
from chesslang.rules.pieces import SQUARE_NAMES, WHITE

if TYPE_CHECKING:
    from chesslang.model.nodes import GameNode
    from chesslang.pictures.svg import Scene

__all__ = [
    "DialectInfo",
    "DialectName",
    "Game",
    "Move",
    "Position",
    "Variation",
    "dialect_info",
    "final_position",
    "make_position",
    "resolve_dialect",
]

# `str | RarelyNone` is None only in cases that ordinary programs never meet. Type checkers accept
# it both where a `str` is needed and in a test for None, as they do typeshed's `MaybeNone`.
RarelyNone = Any

_Class = TypeVar("_Class", bound="type[_Value]")


@dataclass(frozen=True)
class DialectInfo:
    """A dialect with its loaded grammar. It is accepted wherever a dialect is named."""

    name: str
    description: str
    sample: str
    path: str

    def __reduce__(self) -> tuple[object, ...]:
        from chesslang.model.pickling import reduce_dialect_info

        return reduce_dialect_info(self)


DialectName = str | os.PathLike[str] | DialectInfo


def dialect_info(dialect: Dialect) -> DialectInfo:
    info = DialectInfo(dialect.name, dialect.description, dialect.sample_move, dialect.path)
    vars(info)["_dialect"] = dialect  # It is not a field, so that the fields stay plain text.
    return info


def resolve_dialect(name: DialectName, registry: Registry | None = None) -> Dialect:
    """Return the dialect that a name, the path of a grammar file or a DialectInfo stands for."""
    if isinstance(name, DialectInfo):
        return vars(name).get("_dialect") or resolve_dialect(name.path, registry)
    return registry.dialect(os.fspath(name)) if registry else find_dialect(os.fspath(name))


class _Value(Lazy):
    """What Position, Move and Game have in common."""

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), tuple(getattr(self, field.name) for field in fields(cast(Any, self)))

    def __setstate__(self, state: dict[str, object]) -> None:
        """Load a pickle of the first release, which stored the fields by name."""
        type(self).__init__(self, **state)


def _computed_by(view_class: type, **tables: list[Any]) -> Callable[[_Class], _Class]:
    """Return a decorator that makes lazy each field for which a view class has a method.

    `tables` gives the `by_code` of some fields.
    """

    def decorate(value_class: Any) -> Any:
        for name in map(attrgetter("name"), fields(value_class)):
            if compute := getattr(view_class, name, None):
                setattr(value_class, name, LazyField(name, compute, tables.get(name, [])))
        refuse = value_class.__setattr__

        def set_attribute(value: object, name: str, new: object) -> None:
            # The dataclass is frozen, but the uncompiled `link` must set these.
            is_link = name in ("_view", "_index", "_code")
            (object.__setattr__ if is_link else refuse)(value, name, new)

        value_class.__setattr__ = set_attribute
        # `replace` reads each InitVar from the old value. So this passes that value itself to
        # the new one's `__post_init__`, which can then tell what has changed.
        value_class._original = property(lambda value: value)
        return value_class

    return decorate


@_computed_by(PositionView)
@dataclass(frozen=True)
class Position(_Value):
    """A board with the side to move and the rest of what a FEN says."""

    fen: str | RarelyNone
    """None if a script put symbols on the board that are not chess pieces."""
    _cells: str = field(repr=False)
    _last_move: tuple[int, int] | None = field(default=None, repr=False, compare=False)
    _check: int | None = field(default=None, repr=False, compare=False)
    _chess960: bool | None = field(default=None, repr=False, compare=False)
    _variant: str = field(default="", repr=False)  # Empty for standard chess and Chess960.
    _original: InitVar["Position | None"] = None

    def __post_init__(self, original: "Position | None") -> None:
        if original is not None and self.fen != original.fen:
            position = Position.from_fen(self.fen, original._stated_variant)
            vars(self).update({f.name: getattr(position, f.name) for f in fields(self)})

    @classmethod
    def from_fen(cls, fen: str, variant: str | None = None) -> Self:
        """Read a FEN. Raise NotationError if it is malformed or the position is impossible."""
        return cast(Self, make_position(parse_fen(fen, canonical_variant(variant))))

    @property
    def board(self) -> str:
        """Eight lines from rank 8 to rank 1, with "." for an empty square."""
        return "\n".join(self._cells[start : start + 8] for start in range(0, 64, 8))

    @property
    def variant(self) -> str:
        """The name of the rules, such as "standard", "chess960" or "crazyhouse"."""
        return self._stated_variant or "standard"

    @property
    def turn(self) -> Literal["white", "black"]:
        return "white" if self._state.turn == WHITE else "black"

    @property
    def is_check(self) -> bool:
        return self._state.in_check

    @property
    def status(self) -> Status:
        """Whether play is over here. Only the status of a Game can tell of repetitions."""
        return cast(Status, game_status(self._state, self._state, []))

    def piece_at(self, square: str) -> str | None:
        """Return the FEN letter of the piece on a square such as "e4", or None if it is empty."""
        if square.lower() not in SQUARE_NAMES:
            raise ChesslangError(f"{quoted(square)} is not a square: they run from a1 to h8")
        cell = self._cells[SQUARE_NAMES.index(square.lower())]
        return None if cell == "." else cell

    def legal_moves(self) -> "tuple[Move, ...]":
        state = self._state
        return MovesView(Line(state), legal_moves(state)).make_moves()

    def play(self, text: "str | Move", dialect: DialectName = DEFAULT_DIALECT) -> "Move":
        """Return the legal move that a text spells, or the one with the squares of a given Move.

        Raise NotationError, which explains why, if there is not exactly one.
        """
        return self._play(text, dialect)[0]

    def _play(self, given: "str | Move", dialect: DialectName) -> "tuple[Move, Line]":
        """Play a move. The line holds it, with the annotations that stood around its text."""
        if isinstance(given, Move):
            line, text = parse_move(self._state, given.uci, built_in_dialect("uci"))[0], None
        elif isinstance(given, str):
            line, text = parse_move(self._state, given, resolve_dialect(dialect))
        else:
            raise ChesslangError(f"a move is a str or a Move, not {type(given).__name__}")
        (move,) = MovesView(Line(self._state), line.moves).make_moves()
        vars(move).update(text=text, position=make_position(line.position, line.moves[0]))
        return move, line

    @property
    def _stated_variant(self) -> str:
        return self._variant or ("chess960" if self._chess960 else "")

    @cached_property
    def _state(self) -> Board:
        """The board behind this position. It must not be changed."""
        if self.fen is None:
            raise ChesslangError("this board holds symbols other than chess pieces")
        return parse_fen(self.fen, self._stated_variant, allow_impossible=True)

    def _scene(self, caption: str = "", flip: bool = False) -> "Scene":
        """Return what a picture of this position shows."""
        from chesslang.pictures.svg import Scene

        has_pockets = self._variant and self._state.variant.has_pockets
        pockets = self._state.pockets.decode() if has_pockets else None
        return Scene(self._cells, self._last_move, self._check, caption, flip, pockets)

    def _repr_svg_(self) -> str:
        from chesslang.pictures.svg import render_svg

        return render_svg(self._scene())


@dataclass(frozen=True, eq=False, repr=False)
class Variation:
    """Moves that could be played instead of the move that holds them.

    It compares and pickles as a flat list, because deep nesting would overflow Python's stack.
    """

    moves: tuple["Move", ...]
    comments: tuple[str, ...] = ()
    """The comments before its first move."""
    glyphs: tuple[int, ...] = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Variation) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        moves = " ".join(move.san or move.uci for move in self.moves)
        return f"Variation(moves=<{moves}>, comments={self.comments!r}, glyphs={self.glyphs!r})"

    def __reduce__(self) -> tuple[object, ...]:
        return _nested, (self._flatten([field.name for field in fields(Move)]),)

    def _key(self) -> tuple[object, ...]:
        return self._flatten([field.name for field in fields(Move) if field.compare])

    def _flatten(self, names: list[str]) -> tuple[object, ...]:
        """List the lines of `all_lines`. A move is a row of fields that counts its variations."""

        def row(move: Move) -> Iterator[object]:
            for name in names:
                yield len(move.variations) if name == "variations" else getattr(move, name)

        return tuple(
            (tuple(tuple(row(move)) for move in line.moves), line.comments, line.glyphs)
            for line in all_lines(self)
        )


def all_lines(first: "Game | Variation") -> "list[Game | Variation]":
    """Return a line and all the variations inside it, in breadth-first order."""
    lines = [first]
    for line in lines:
        lines += [variation for move in line.moves for variation in move.variations]
    return lines


def _nested(lines: tuple[Any, ...]) -> Variation:
    """Undo `Variation._flatten`, from the last line to the first. Pickles name this function."""
    column = [field.name for field in fields(Move)].index("variations")
    built: list[Variation] = []
    taken = 0
    for rows, comments, glyphs in reversed(lines):
        moves = []
        for row in reversed(rows):
            inner, taken = built[taken : taken + row[column]], taken + row[column]
            arguments: list[Any] = [*row[:column], tuple(reversed(inner)), *row[column + 1 :]]
            moves.append(Move(*arguments))
        built.append(Variation(tuple(reversed(moves)), comments, glyphs))
    return built[-1]


@_computed_by(MovesView, uci=PLAIN_UCI)
@dataclass(frozen=True)
class Move(_Value):
    """A played move, with the annotations that follow it."""

    san: str | RarelyNone
    """None for a move that is possible only with `rules=False`."""
    uci: str
    position: Position = field(repr=False)
    """The position after the move."""
    comments: tuple[str, ...] = ()
    glyphs: tuple[int, ...] = ()
    """The numbers of its NAGs: 1 for "!", 2 for "?", and so on."""
    variations: tuple[Variation, ...] = ()
    origin: str | RarelyNone = field(default=None, repr=False, compare=False)
    """None for a drop and for a null move."""
    target: str | RarelyNone = field(default=None, repr=False, compare=False)
    """Where the piece lands, which in castling is the king. None for a null move."""
    piece: str | RarelyNone = field(default=None, repr=False, compare=False)
    """None for a null move."""
    captured: str | None = field(default=None, repr=False, compare=False)
    promotion: str | None = field(default=None, repr=False, compare=False)
    text: str | RarelyNone = field(default=None, repr=False, compare=False)
    """The move as its source spells it. This and the next two are None without a source."""
    line: int | RarelyNone = field(default=None, repr=False, compare=False)
    column: int | RarelyNone = field(default=None, repr=False, compare=False)
    clock: float | None = field(default=None, repr=False, compare=False)
    """The seconds left after the move. This and the next two are read from the comments."""
    evaluation: float | None = field(default=None, repr=False, compare=False)
    """In pawns, from White's point of view."""
    mate: int | None = field(default=None, repr=False, compare=False)
    """The number of moves to mate, which is negative if Black gives it."""
    _before: Position | None = field(default=None, repr=False, compare=False)
    _original: InitVar["Move | None"] = None

    def __post_init__(self, original: "Move | None") -> None:
        # A move with no `_before` was made by a program, and not by loading a pickle.
        if original is not None or self._before is None:
            from chesslang.model.changes import apply_move_changes

            apply_move_changes(self, original)

    def spell(self, dialect: DialectName) -> str:
        """Return the move as a dialect writes it."""
        view = getattr(self, "_view", None)
        if view is not None:
            line, move = view.line_before(self._index), view.moves[self._index]
        elif self._before is not None:
            line = Line(self._before._state)
            move = find_uci_move(line, self.uci)
        else:
            raise ChesslangError("this move does not know the position that it was played in")
        return resolve_dialect(dialect).formatter.format(line, move)


@_computed_by(GameView)
@dataclass(frozen=True)
class Game(_Value):
    """A game, a position or a script that ran without an error."""

    file: str
    number: int
    """Its place among the games of its file, counted from 1."""
    line: int
    dialect: str
    tags: Mapping[str, str]
    operations: Mapping[str, str]
    """The operations of an EPD record."""
    comments: tuple[str, ...]
    """The comments before its first move."""
    glyphs: tuple[int, ...]
    moves: tuple[Move, ...] = field(repr=False)
    """The main line."""
    result: str | None
    start: Position = field(repr=False)
    position: Position
    """The final position."""
    status: Status | None
    """None where no chess rules apply."""
    answers: tuple[str, ...] = ()
    """What a script printed."""
    _original: InitVar["Game | None"] = None

    # Each game has its own values for these two, but they are not fields.
    # A copy of the tags, which shows whether a program has changed them in place.
    _checked_tags: ClassVar[Mapping[str, str]] = {}
    _comment_columns: ClassVar[Mapping[str, int]] = {}  # See `GameTree.comment_columns`.

    def __post_init__(self, original: "Game | None") -> None:
        if original is not None:
            from chesslang.model.changes import apply_game_changes

            apply_game_changes(self, original)
        vars(self)["_checked_tags"] = dict(self.tags)

    @property
    def variant(self) -> str:
        """The name of the rules, as in `Position`. An unsupported variant has its tag's value."""
        return self._unknown_variant or self.start.variant

    def edit(self) -> "GameNode":
        """Return the root of a tree of nodes that is an editable copy of this game."""
        from chesslang.model.nodes import root_of

        return root_of(self)

    @property
    def _unknown_variant(self) -> str:
        known = default_tags()
        given = [value for name, value in self.tags.items() if known.role(name) == "variant_tag"]
        is_unknown = given and not known.variant_of(str(given[-1])) and self.status is None
        return given[-1] if is_unknown else ""

    def __reduce__(self) -> tuple[object, ...]:
        from chesslang.model.pickling import reduce_game

        return reduce_game(self) or super().__reduce__()

    def _repr_svg_(self) -> str:
        return self.position._repr_svg_()

"""Computes the fields of the public values from boards and game trees.

There is a view for each lazy value (see `lazy`). A method that is named after a field computes
that field, and takes the value's index in the view.
"""

from __future__ import annotations

from copy import copy
from functools import cached_property

from chesslang import ir
from chesslang.diagnostics import ChesslangError
from chesslang.interpreter.tree import GameTree, Line
from chesslang.model import values  # It imports this module too, so only functions may use it.
from chesslang.model.lazy import lazy_value, lazy_values
from chesslang.model.source_text import SourceText
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect, built_in_dialect, fen_writer
from chesslang.rules.board import (
    FIRST_SPECIAL_MOVE,
    NO_MOVE,
    NULL_MOVE,
    Board,
    checked_square,
    destination_of,
    dropped_role,
    moved_squares,
    origin_of,
    promotion_of,
)
from chesslang.rules.outcome import game_status
from chesslang.rules.pieces import ROLE_NAMES, SQUARE_NAMES

# The UCI text of each move that has been seen, by the move and by whether the game is Chess960,
# which castles differently. The list holds those of plain moves again, for quicker reading.
_UCI_TEXTS: dict[tuple[int, bool], str] = {}
PLAIN_UCI: list[str | None] = [None] * FIRST_SPECIAL_MOVE


class PositionView:
    """One board, which must not change afterwards. The index is the move that led to it."""

    __slots__ = ("always_en_passant", "state")

    def __init__(self, state: Board, always_en_passant: bool) -> None:
        self.state = state
        self.always_en_passant = always_en_passant

    def fen(self, _: int) -> str:
        return fen_writer().write(self.state, self.always_en_passant)

    def _cells(self, _: int) -> str:
        return self.state.cells.decode()

    def _last_move(self, move: int) -> tuple[int, int] | None:
        return moved_squares(move)

    def _check(self, _: int) -> int | None:
        return checked_square(self.state)

    def _chess960(self, _: int) -> bool:
        return self.state.chess960

    def _variant(self, _: int) -> str:
        return self.state.variant_name() if self.state.is_variant else ""


def make_position(
    state: Board, move: int = NO_MOVE, always_en_passant: bool = False
) -> values.Position:
    """Return the value for a board that `move` led to. The board must not change afterwards."""
    view = PositionView(state, always_en_passant)
    position: values.Position = lazy_value(values.Position, view, move)
    vars(position)["_state"] = state
    return position


def final_position(game: GameTree) -> values.Position:
    """Return the position at the end of a game's main line."""
    if game.symbols:
        return values.Position(None, game.symbols)
    line = game.main_line
    return make_position(line.position, line.moves[-1] if line.moves else NO_MOVE)


class MovesView:
    """Some moves that can each be played in one position. They have no source or annotations."""

    game: GameView | None = None

    def __init__(self, line: Line, moves: list[int]) -> None:
        self._line = line
        self.moves = moves

    def make_moves(self) -> tuple[values.Move, ...]:
        return lazy_values(values.Move, self, self.moves)

    def line_before(self, index: int) -> Line:
        """Return a line that ends in the position in which a move is played."""
        return self._line

    def annotations(self, index: int) -> list[ir.Comment | ir.Nag | Line]:
        return []

    def san(self, index: int) -> str | None:
        formatter = built_in_dialect(DEFAULT_DIALECT).formatter
        return formatter.try_format(self.line_before(index), self.moves[index])

    def uci(self, index: int) -> str:
        move = self.moves[index]
        key = (move, self._line.start.chess960)
        if key not in _UCI_TEXTS:
            formatter = built_in_dialect("uci").formatter
            _UCI_TEXTS[key] = formatter.all_texts(self.line_before(index), move)[0]
            if move < FIRST_SPECIAL_MOVE:
                PLAIN_UCI[move] = _UCI_TEXTS[key]
        return _UCI_TEXTS[key]

    def position(self, index: int) -> values.Position:
        move, always = self.moves[index], self.game is not None and self.game.always_en_passant
        return make_position(self.line_before(index).position.after(move), move, always)

    def _before(self, index: int) -> values.Position:
        return make_position(self.line_before(index).position)

    def comments(self, index: int) -> tuple[str, ...]:
        found = self.annotations(index)
        return tuple([comment.text for comment in found if isinstance(comment, ir.Comment)])

    def glyphs(self, index: int) -> tuple[int, ...]:
        return tuple([nag.number for nag in self.annotations(index) if isinstance(nag, ir.Nag)])

    def variations(self, index: int) -> tuple[values.Variation, ...]:
        lines = [line for line in self.annotations(index) if isinstance(line, Line)]
        return tuple([LineView(line, self.game).make_variation() for line in lines])

    def origin(self, index: int) -> str | None:
        move = self.moves[index]
        return None if move == NULL_MOVE or dropped_role(move) else SQUARE_NAMES[origin_of(move)]

    def target(self, index: int) -> str | None:
        move = self.moves[index]
        return None if move == NULL_MOVE else SQUARE_NAMES[destination_of(move)]

    def piece(self, index: int) -> str | None:
        move, board = self.moves[index], self.line_before(index).position
        return None if move == NULL_MOVE else _role_name(board.moving_role(move))

    def captured(self, index: int) -> str | None:
        return _role_name(self.line_before(index).position.captured_role(self.moves[index]))

    def promotion(self, index: int) -> str | None:
        return _role_name(promotion_of(self.moves[index]))

    def text(self, index: int) -> str | None:
        source = self.game and self.game.source
        return source.token_text(self._line.token_index(index)) if source else None

    def line(self, index: int) -> int | None:
        return self._line_and_column(index)[0]

    def column(self, index: int) -> int | None:
        return self._line_and_column(index)[1]

    def _line_and_column(self, index: int) -> tuple[int | None, int | None]:
        source = self.game and self.game.source
        return source.line_and_column(self._line.token_index(index)) if source else (None, None)

    def clock(self, index: int) -> float | None:
        return self._readings(index)[0]

    def evaluation(self, index: int) -> float | None:
        return self._readings(index)[1]

    def mate(self, index: int) -> int | None:
        return self._readings(index)[2]

    def _readings(self, index: int) -> tuple[float | None, float | None, int | None]:
        if self.game is None or not self.annotations(index):
            return None, None, None
        mover = (self._line.start.turn + index) & 1
        return self.game.source_dialect.comment_commands.read(self.comments(index), mover)


class LineView(MovesView):
    """The moves of a line of a game. The index -1 stands for the start of the line."""

    def __init__(self, line: Line, game: GameView | None) -> None:
        self._line = line
        self.moves = line.moves
        self.game = game

    def make_variation(self) -> values.Variation:
        return values.Variation(self.make_moves(), self.comments(-1), self.glyphs(-1))

    def line_before(self, index: int) -> Line:
        return self._branches[index]

    def annotations(self, index: int) -> list[ir.Comment | ir.Nag | Line]:
        return self._annotations_by_ply.get(index + 1, [])

    @cached_property
    def _branches(self) -> list[Line]:
        """The line is replayed once, so that its moves can be asked about in any order."""
        return [self._line.branch_at(ply) for ply in range(len(self.moves))]

    @cached_property
    def _annotations_by_ply(self) -> dict[int, list[ir.Comment | ir.Nag | Line]]:
        return self._line.annotations_by_ply()


class GameView:
    """A game tree, with the dialect whose layout reads its comments, and perhaps its source."""

    failure: ChesslangError | None = None
    """Why the tree is unfinished, if a program gave the game a move that cannot be played.

    Only copies are raised, since a traceback would lead from this view back to its game.
    """

    def __init__(
        self,
        tree: GameTree,
        dialect: Dialect,
        source: SourceText | None = None,
        always_en_passant: bool = False,
    ) -> None:
        self.tree = tree
        self.source_dialect = dialect
        self.source = source
        self.always_en_passant = always_en_passant

    def comments(self, _: int) -> tuple[str, ...]:
        return LineView(self.tree.main_line, self).comments(-1)

    def glyphs(self, _: int) -> tuple[int, ...]:
        return LineView(self.tree.main_line, self).glyphs(-1)

    def moves(self, _: int) -> tuple[values.Move, ...]:
        return LineView(self.tree.main_line, self).make_moves()

    def result(self, _: int) -> str | None:
        return result_text(self.tree.final_result())

    def start(self, _: int) -> values.Position:
        state = Board() if self.tree.is_script else self.tree.main_line.start
        return make_position(state, always_en_passant=True)

    def position(self, _: int) -> values.Position:
        if self.failure:
            raise copy(self.failure)
        tree, position = self.tree, final_position(self.tree)
        if tree.symbols:
            return position
        if tree.is_script:
            vars(position)["fen"] = fen_writer().placement(tree.main_line.position)
        else:
            vars(position)["fen"] = fen_writer().write_final(tree, self.always_en_passant)
        return position

    def status(self, _: int) -> str | None:
        if self.failure:
            raise copy(self.failure)
        line = self.tree.main_line
        return game_status(line.position, line.start, line.moves) if self.tree.has_rules else None


def make_game(view: GameView, file: str, number: int = 1, line: int = 1) -> values.Game:
    """Return the value for a game tree, which must not change afterwards."""
    tree, tags = view.tree, view.tree.tags
    game: values.Game = lazy_value(values.Game, view, 0)
    vars(game).update(
        file=file,
        number=number,
        line=line,
        dialect=view.source_dialect.name,
        tags=tags.copy(),
        operations=tree.operations,
        answers=(),
        _checked_tags=tags,
        _comment_columns=tree.comment_columns(),
    )
    return game


def result_text(result: str) -> str | None:
    """Return a result as PGN writes it, or None if there is no result."""
    templates = built_in_dialect(DEFAULT_DIALECT).exporter.templates
    return templates.fixed_text("result", result) if result else None


def _role_name(role: int) -> str | None:
    return ROLE_NAMES[role] if role else None

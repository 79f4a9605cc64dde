"""The nodes of a parsed query, except for the comparisons.

A query is tried twice. Before a game is played, a condition that needs the moves has the verdict
None, and `and`, `or` and `not` follow three-valued logic. So the tags alone often decide, and the
game is then never played.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from chesslang.interpreter.tree import GameTree
from chesslang.parser.splitter import RawGame
from chesslang.query.tags import TagReader
from chesslang.rules.attacks import EMPTY
from chesslang.rules.board import FIRST_SPECIAL_MOVE, Board
from chesslang.rules.movegen import legal_en_passant, position_key
from chesslang.rules.pieces import NO_SQUARE


@dataclass(slots=True)
class Candidate:
    """A game that a query is being tried on."""

    tags: TagReader
    game: RawGame | GameTree
    """It is a raw game until it has been played."""
    incomparable: tuple[int, str] | None = None
    """The first comparison that met a value of the wrong type: its offset, and the value."""


class Condition:
    """A part of a query. A subclass overrides `verdict`, or `holds` if it needs the moves."""

    def verdict(self, candidate: Candidate) -> bool | None:
        """Say whether the condition holds, or return None if the game must be played first."""
        game = candidate.game
        return self.holds(game) if isinstance(game, GameTree) else None

    def holds(self, game: GameTree) -> bool:
        raise NotImplementedError

    def needs_moves(self) -> bool:
        return True


@dataclass(eq=False, repr=False)
class Junction(Condition):
    """Several conditions joined with `and` or with `or`."""

    parts: tuple[Condition, ...]
    decisive: bool
    """The verdict of one part that decides the whole: True for `or`, and False for `and`."""

    def verdict(self, candidate: Candidate) -> bool | None:
        whole: bool | None = not self.decisive
        for part in self.parts:
            verdict = part.verdict(candidate)
            if verdict is self.decisive:
                return verdict
            if verdict is None:
                whole = None
        return whole

    def needs_moves(self) -> bool:
        return any(part.needs_moves() for part in self.parts)


@dataclass(eq=False, repr=False)
class Negation(Condition):
    """The opposite of a condition."""

    part: Condition

    def verdict(self, candidate: Candidate) -> bool | None:
        verdict = self.part.verdict(candidate)
        return None if verdict is None else not verdict

    def needs_moves(self) -> bool:
        return self.part.needs_moves()


@dataclass(eq=False, repr=False)
class IsVariant(Condition):
    """The game is played by certain rules. Without a Variant tag, only playing it tells."""

    name: str

    def verdict(self, candidate: Candidate) -> bool | None:
        game = candidate.game
        if isinstance(game, GameTree):
            return variant_of(game) == self.name
        tagged = candidate.tags.variant(game)
        return None if tagged is None else tagged == self.name


def variant_of(game: GameTree) -> str | None:
    return None if game.has_unknown_variant else game.main_line.start.variant_name()


class PositionCondition(Condition):
    """A condition that holds if any position of the main line matches, the first one included."""

    def holds(self, game: GameTree) -> bool:
        return not game.has_unknown_variant and any(map(self.matches, _positions(game)))

    def matches(self, position: Board) -> bool:
        raise NotImplementedError


@dataclass(eq=False, repr=False)
class Reaches(PositionCondition):
    """The pieces stand as in `target`, and so does whatever else the query gave of it."""

    target: Board
    has_turn: bool
    has_state: bool
    """Whether it was a FEN with castling rights. A variant's pockets and checks then count too."""

    def matches(self, position: Board) -> bool:
        target = self.target
        return (
            position.cells == target.cells
            and (not self.has_turn or position.turn == target.turn)
            and (not self.has_state or self._has_same_state(position))
        )

    def _has_same_state(self, position: Board) -> bool:
        if self.target.is_variant:
            return position_key(position) == position_key(self.target)
        # Many programs write `-` for every en passant square, so only a named one counts.
        return position.castling_rights == self.target.castling_rights and (
            legal_en_passant(self.target) in (NO_SQUARE, legal_en_passant(position))
        )


@dataclass(eq=False, repr=False)
class Has(PositionCondition):
    """Some pieces stand on some squares at the same time."""

    placements: tuple[tuple[int, int], ...]
    """Each square, with the code of its piece's FEN letter."""

    def matches(self, position: Board) -> bool:
        cells = position.cells
        for square, piece in self.placements:  # noqa: SIM110 (a generator is slower)
            if cells[square] != piece:
                return False
        return True


class Material(PositionCondition):
    """The board holds certain pieces and no others, with the colours either way round.

    Pieces are FEN letters. There may be any number of the `unlimited` ones, beyond those that
    are `required`.
    """

    def __init__(self, required: bytes, unlimited: bytes) -> None:
        has_limit = set(unlimited) <= set(b"Kk")
        self._most = len(required) + len(unlimited) if has_limit else 64  # In standard chess.
        # For each way round: the cells to disregard, the sorted rest, and the least counts.
        self._patterns = [
            (
                bytes([EMPTY, *free]),
                sorted(pieces.translate(None, free)),
                {piece: pieces.count(piece) for piece in free if piece in pieces},
            )
            for pieces, free in [(required, unlimited), (required.swapcase(), unlimited.swapcase())]
        ]

    def holds(self, game: GameTree) -> bool:
        line = game.main_line
        pieces_left = 64 - line.position.cells.count(EMPTY)
        if game.has_unknown_variant or (pieces_left > self._most and not line.start.is_variant):
            return False  # In standard chess, no piece is ever added.
        position = line.start.copy()
        found = self.matches(position)
        for move in line.moves:
            if found:
                break
            may_change_material = move >= FIRST_SPECIAL_MOVE or position.captured_role(move) != 0
            position.make(move)
            found = may_change_material and self.matches(position)
        return found

    def matches(self, position: Board) -> bool:
        for disregarded, exact, least in self._patterns:
            rest = position.cells.translate(None, disregarded)
            if (
                len(rest) == len(exact)
                and sorted(rest) == exact
                and all(position.cells.count(piece) >= count for piece, count in least.items())
            ):
                return True
        return False


def _positions(game: GameTree) -> Iterator[Board]:
    """Yield each position of the main line. It is one object, which changes between turns."""
    position = game.main_line.start.copy()
    yield position
    for move in game.main_line.moves:
        position.make(move)
        yield position

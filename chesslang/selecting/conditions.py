"""What a query can ask of a game."""

import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from chesslang.machine.game import PlayedGame
from chesslang.reading.scores import Score
from chesslang.rules.board import Board
from chesslang.rules.geometry import EMPTY
from chesslang.rules.status import status
from chesslang.selecting.facts import TagReader

_NUMBER = re.compile(r"[-+]?[0-9]{1,18}(?:\.[0-9]{1,18})?")
_OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Condition:
    def verdict(self, tags: TagReader, score: Score, game: PlayedGame | None) -> bool | None:
        """None if the tags alone do not decide it, and there is no game yet."""
        return None if game is None else self.holds(game)

    def holds(self, game: PlayedGame) -> bool:
        raise NotImplementedError

    def needs_moves(self) -> bool:
        return True


@dataclass(eq=False, repr=False)
class Junction(Condition):
    parts: tuple[Condition, ...]
    decisive: bool
    """The verdict of one part that decides the whole: True for "or", and False for "and"."""

    def verdict(self, tags: TagReader, score: Score, game: PlayedGame | None) -> bool | None:
        found: bool | None = not self.decisive
        for part in self.parts:
            verdict = part.verdict(tags, score, game)
            if verdict is self.decisive:
                return verdict
            found = None if verdict is None else found
        return found

    def needs_moves(self) -> bool:
        return any(part.needs_moves() for part in self.parts)


@dataclass(eq=False, repr=False)
class Negation(Condition):
    part: Condition

    def verdict(self, tags: TagReader, score: Score, game: PlayedGame | None) -> bool | None:
        verdict = self.part.verdict(tags, score, game)
        return None if verdict is None else not verdict

    def needs_moves(self) -> bool:
        return self.part.needs_moves()


class Test(NamedTuple):
    sign: str
    text: str
    is_number: bool

    def passes(self, value: str | None) -> bool:
        if value is None:
            return False
        if self.sign == "~":
            return self.text.casefold() in value.casefold()
        if self.is_number and _NUMBER.fullmatch(value):
            return _OPERATORS[self.sign](float(value), float(self.text))
        # A date can stand beside a year, but "unrated" is neither above a rating nor below it.
        is_comparable = not self.is_number or value[0].isdecimal() or self.sign == "!="
        return is_comparable and _OPERATORS[self.sign](value, self.text)


@dataclass(eq=False, repr=False)
class TagIs(Condition):
    name: str
    test: Test

    def verdict(self, tags: TagReader, score: Score, game: PlayedGame | None) -> bool:
        return self.test.passes(tags.value(score, self.name))

    def needs_moves(self) -> bool:
        return False


@dataclass(eq=False, repr=False)
class PliesAre(Condition):
    test: Test

    def holds(self, game: PlayedGame) -> bool:
        return self.test.passes(str(len(game.line.moves)))


@dataclass(eq=False, repr=False)
class StatusIs(Condition):
    test: Test

    def holds(self, game: PlayedGame) -> bool:
        line = game.line
        return game.has_rules and self.test.passes(status(line.position, line.start, line.moves))


@dataclass(eq=False, repr=False)
class Reaches(Condition):
    cells: bytes
    turn: int | None

    def holds(self, game: PlayedGame) -> bool:
        return any(at.cells == self.cells and self.turn in (None, at.turn) for at in _boards(game))


@dataclass(eq=False, repr=False)
class Has(Condition):
    squares: tuple[int, ...]
    pieces: tuple[int, ...]

    def holds(self, game: PlayedGame) -> bool:
        first, piece = self.squares[0], self.pieces[0]
        return any(
            at.cells[first] == piece
            and tuple([at.cells[one] for one in self.squares]) == self.pieces
            for at in _boards(game)
        )


@dataclass(eq=False, repr=False)
class Material(Condition):
    pieces: bytes
    """One side's in capitals, and the other's in small letters."""

    def holds(self, game: PlayedGame) -> bool:
        empty = bytes([EMPTY]) * (64 - len(self.pieces))
        if game.line.position.cells.count(EMPTY) < len(empty):
            return False  # No piece is ever added.
        wanted = [sorted(pieces + empty) for pieces in (self.pieces, self.pieces.swapcase())]
        boards = (at.cells for at in _boards(game))
        return any(cells.count(EMPTY) == len(empty) and sorted(cells) in wanted for cells in boards)


def _boards(game: PlayedGame) -> Iterator[Board]:
    yield from (at.position for at, _ in game.line.plies())
    yield game.line.position

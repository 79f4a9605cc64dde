"""What a query can ask of a game."""

import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from chesslang.interpreter.tree import PlayedGame
from chesslang.parser.splitter import RawGame
from chesslang.query.tags import TagReader, known_value
from chesslang.rules.attacks import EMPTY
from chesslang.rules.board import Board
from chesslang.rules.outcome import game_status

_MOST_KEPT = 4_000
_LONGEST_KEPT = 16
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
    def verdict(self, tags: TagReader, score: RawGame, game: PlayedGame | None) -> bool | None:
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

    def verdict(self, tags: TagReader, score: RawGame, game: PlayedGame | None) -> bool | None:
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

    def verdict(self, tags: TagReader, score: RawGame, game: PlayedGame | None) -> bool | None:
        verdict = self.part.verdict(tags, score, game)
        return None if verdict is None else not verdict

    def needs_moves(self) -> bool:
        return self.part.needs_moves()


class Test:
    def __init__(self, sign: str, text: str, is_number: bool) -> None:
        self._sign, self._text = sign, text
        self._number = float(text) if is_number else None

    def passes(self, value: str | None) -> bool:
        if value is None:
            return False
        if self._sign == "~":
            return self._text.casefold() in value.casefold()
        if self._number is not None and _NUMBER.fullmatch(value):
            return _OPERATORS[self._sign](float(value), self._number)
        # A date can stand beside a year, but "unrated" is neither above a rating nor below it.
        is_comparable = self._number is None or value[0].isdecimal() or self._sign == "!="
        return is_comparable and _OPERATORS[self._sign](value, self._text)


class TagIs(Condition):
    def __init__(self, name: str, test: Test) -> None:
        self._name, self._test = name, test
        self._verdicts: dict[str, bool] = {}  # Ratings, results and openings repeat.

    def verdict(self, tags: TagReader, score: RawGame, game: PlayedGame | None) -> bool:
        written = tags.as_written(score, self._name)
        verdict = self._verdicts.get(written)
        if verdict is None:
            value = known_value({self._name: written}, self._name)
            verdict = self._test.passes(value or known_value(tags.of(score), self._name))
            if value and len(written) < _LONGEST_KEPT and len(self._verdicts) < _MOST_KEPT:
                self._verdicts[written] = verdict
        return verdict

    def needs_moves(self) -> bool:
        return False


@dataclass(eq=False, repr=False)
class PliesAre(Condition):
    test: Test

    def holds(self, game: PlayedGame) -> bool:
        return self.test.passes(str(len(game.main_line.moves)))


@dataclass(eq=False, repr=False)
class StatusIs(Condition):
    test: Test

    def holds(self, game: PlayedGame) -> bool:
        line = game.main_line
        return game.has_rules and self.test.passes(
            game_status(line.position, line.start, line.moves)
        )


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
        if game.main_line.position.cells.count(EMPTY) < len(empty):
            return False  # No piece is ever added.
        wanted = [sorted(pieces + empty) for pieces in (self.pieces, self.pieces.swapcase())]
        boards = (at.cells for at in _boards(game))
        return any(cells.count(EMPTY) == len(empty) and sorted(cells) in wanted for cells in boards)


def _boards(game: PlayedGame) -> Iterator[Board]:
    yield from (at.position for at, _ in game.main_line.plies())
    yield game.main_line.position

"""Reads a text as games, and compares a game with the one that was expected."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from chesslang.diagnostics import Diagnostic, quoted
from chesslang.interpreter.tree import GameTree, PlayedGame
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect, built_in_dialect
from chesslang.rules.board import Board
from chesslang.snippet import play_text
from chesslang.writer.movetext import MovetextWriter


class ReadBack:
    """What a dialect makes of a text: its games, and the first error if there is one."""

    def __init__(self, dialect: Dialect, text: str, start: Board | None = None) -> None:
        self._snippet = play_text(text, dialect, start=start)
        played = self._snippet.games
        self.games: list[PlayedGame] = [game for game in played if game.raw.number]
        self._errors = [
            (pending, game) for game in played for pending in game.diagnostics if pending.is_error
        ]
        self.error_text = self._errors[0][0].span.text() if self._errors else ""
        """The text that the first error points at."""

    @property
    def has_error(self) -> bool:
        return bool(self._errors)

    def first_error(self) -> Diagnostic:
        return self._snippet.explain(*self._errors[0])


def error_summary(error: Diagnostic) -> str:
    """Return a diagnostic's message and label on one line."""
    return ": ".join(filter(None, [error.message, error._label]))


class GameComparison(NamedTuple):
    """One part of two games, as text."""

    subject: str
    actual: str
    expected: str


def compare_games(
    actual: GameTree, expected: GameTree, skipped: Container[str] = ()
) -> Iterator[GameComparison]:
    """Pair up the "moves", the "result" and the "tags" of two games, unless they are `skipped`.

    Annotations, a result and each tag are compared only if the expected game has them.
    """
    pgn = built_in_dialect(DEFAULT_DIALECT)
    if "moves" not in skipped:
        if not expected.main_line.annotations:
            actual.main_line.annotations.clear()
        yield GameComparison("the moves", _movetext(actual, pgn), _movetext(expected, pgn))
    if "result" not in skipped and expected.final_result():
        yield GameComparison("the result", actual.final_result(), expected.final_result())
    if "tags" not in skipped:
        tags = actual.tags | actual.operations
        for name, value in expected.tags.items():
            if not pgn.grammar.tags.role(name):  # Such a tag shows in the position or the result.
                yield GameComparison(f"the tag {name}", tags.get(name, ""), value)


def first_difference(*comparisons: GameComparison) -> GameComparison | None:
    """Return the first comparison that fails, with its two texts quoted for a message."""
    for subject, actual, expected in comparisons:
        if actual != expected:
            return GameComparison(subject, _quote(actual), _quote(expected))
    return None


def _quote(text: str) -> str:
    return quoted(text, 120) if text else "(nothing)"


def _movetext(game: GameTree, pgn: Dialect) -> str:
    """Write a game's moves and annotations in PGN, on one line."""
    writer = MovetextWriter(pgn.exporter.templates, pgn.simple_moves, set())
    return " ".join(writer.format(game, "").split())

"""Plays a short text that is all there, such as a move given to `Position.play`.

This is the pipeline's parser and interpreter without its sources, visitors and workers, for the
layers that lie below the pipeline.
"""

from dataclasses import dataclass

from chesslang.diagnostics import Diagnostic, NotationError
from chesslang.interpreter.problems import PendingDiagnostic
from chesslang.interpreter.tree import PlayedGame
from chesslang.io.text_stream import normalize_text
from chesslang.parser.splitter import RawGame
from chesslang.parser.tokens import TokenBuffer
from chesslang.registry.dialect import Dialect
from chesslang.registry.lookup import Registry
from chesslang.rules.board import Board


@dataclass(frozen=True)
class Snippet:
    """What came of playing a text."""

    dialect: Dialect
    games: list[PlayedGame]
    """Stray text between games is here too, with the game number 0."""
    file: str
    registry: Registry | None = None

    def explain(self, pending: PendingDiagnostic, game: PlayedGame) -> Diagnostic:
        """Work out one problem's message and advice, which is slow."""
        from chesslang.explain.reporting import diagnose

        return diagnose(self.registry or Registry(), self.dialect, self.file, pending, game)

    def raise_errors(self) -> None:
        """Raise NotationError with all the errors, if there are any."""
        pairs = ((pending, game) for game in self.games for pending in game.diagnostics)
        if errors := [self.explain(pending, game) for pending, game in pairs if pending.is_error]:
            raise NotationError(errors)


def play_text(
    text: str,
    dialect: Dialect | None = None,
    *,
    registry: Registry | None = None,
    file: str = "<text>",
    start: Board | None = None,
    variant: str = "",
    rules: bool = True,
) -> Snippet:
    """Parse and play a text. A game that gives no position of its own goes on from `start`.

    Without a `dialect` it is detected, and NotationError is raised if that is not possible.
    """
    if dialect is None:
        from chesslang.registry.detection import detect

        registry = registry or Registry()
        detection = detect(registry, file, iter([text]), rules, variant)
        if detection.dialect is None:
            raise NotationError([detection.diagnostic] if detection.diagnostic else [])
        dialect = detection.dialect
    raw_games = dialect.reader.read_text(normalize_text(text))
    return Snippet(dialect, _play(raw_games, dialect, start, variant, rules), file, registry)


def play_tokens(
    tokens: TokenBuffer,
    dialect: Dialect,
    *,
    registry: Registry | None = None,
    file: str = "<text>",
    start: Board | None = None,
    variant: str = "",
    rules: bool = True,
) -> Snippet:
    """Do as `play_text` does, for a caller that has tokenized the text itself."""
    raw_games = dialect.reader.split(tokens)
    return Snippet(dialect, _play(raw_games, dialect, start, variant, rules), file, registry)


def _play(
    raw_games: list[RawGame], dialect: Dialect, start: Board | None, variant: str, rules: bool
) -> list[PlayedGame]:
    interpreter = dialect.interpreter(rules=rules, variant=variant)
    return [interpreter.play(raw_game, start) for raw_game in raw_games]

"""The base of every visitor, which says what it needs of a game and turns the game into output."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from chesslang.interpreter.tree import PlayedGame
from chesslang.parser.splitter import RawGame
from chesslang.registry.dialect import Dialect
from chesslang.registry.lookup import Registry

Output = object
"""Text, a Diagnostic, or any other value that can be pickled."""


class Container(NamedTuple):
    """The CSV, JSON or Parquet file that the games come from."""

    suffix: str
    header: str
    """What a file of copied records starts with, such as the header row."""
    can_copy: bool
    """Whether `RawGame.source()` gives records that may be written out as they are."""


@dataclass(frozen=True, eq=False)
class VisitorContext:
    """What a visitor knows of its input. A visitor is made anew for each input."""

    registry: Registry
    dialect: Dialect
    file: str
    rules: bool = True
    always_en_passant: bool = False
    left_out: set[str] = field(default_factory=set)
    """The visitor adds the names of what its output cannot hold, such as "comments"."""
    tag_names: set[str] = field(default_factory=set)
    """A visitor adds the names of the tags it sees, if one that no game has is to be warned of."""
    games_before: int = 0
    """The number of games in the earlier inputs."""
    variant: str = ""
    """The rules for games that have no `Variant` tag."""
    counts: Counter[tuple[int, str]] = field(default_factory=Counter)
    """Whatever a query counts for its closing warnings."""
    container: Container | None = None
    """None for plain text."""


class Visitor:
    """Turns games into output. The pipeline skips work that the `needs_` flags do not ask for."""

    needs_moves = True
    """If False, `visit_headers` must decide every game, since the moves are not even parsed."""
    needs_tags = True
    """If False, a game from CSV or JSON gets only the tags that its play and its errors need."""
    needs_annotations = False
    """Whether a game's lines keep their comments, NAGs, variations and each move's token."""
    only_writes = False
    """Whether it only writes the lines out, so that a summary can replace each move's token."""
    needs_comments = False
    """Whether it reads the comment tokens itself, without `needs_annotations`."""
    needs_steps = False
    """Whether the interpreter records each instruction with its effect."""
    needs_source = False
    """Whether `RawGame.source()` gives the game's text as it was saved."""
    needs_plain_text = False
    """Whether CSV, JSON and Parquet are refused, because the visitor edits its input's text."""
    batch_size = 0
    """The most games whose outputs are made before any is handed on, or 0 for no limit."""

    def __init__(self, context: VisitorContext) -> None:
        self.context = context

    def visit_headers(self, raw_game: RawGame, /) -> list[Output] | None:
        """Return the output if the tags alone decide it, or None to have the game played."""
        return None

    def on_skip(self, raw_game: RawGame, /) -> list[Output]:
        """Return the output for an input's first game, if a query has ruled it out."""
        return []

    def visit(self, game: PlayedGame, /) -> list[Output]:
        """Return the output for whatever was played, which may have errors or be stray text.

        The game's diagnostics are reported afterwards, so a visitor may change them.
        """
        return self.visit_game(game) if game.is_valid() else []

    def visit_game(self, game: PlayedGame, /) -> list[Output]:
        """Return the output for a game that has no errors. Most visitors override only this."""
        return []

    def renumber(self, output: Output, games: int, /) -> Output:
        """Correct an output of a worker, which did not know that so many games came before it."""
        return output


VisitorFactory = Callable[[VisitorContext], Visitor]
"""It is sent to workers, so it must be a class or a `functools.partial` of one."""


class CheckVisitor(Visitor):
    """Outputs nothing, so that only the diagnostics are left."""

    needs_tags = False


class WrappingVisitor(Visitor):
    """Passes everything on to another visitor. A subclass overrides what it changes."""

    def __init__(self, context: VisitorContext, inner: VisitorFactory) -> None:
        super().__init__(context)
        self.inner = inner(context)
        self.needs_moves = self.inner.needs_moves
        self.needs_annotations = self.inner.needs_annotations
        self.only_writes = self.inner.only_writes
        self.batch_size = self.inner.batch_size
        self.needs_comments = self.inner.needs_comments
        self.needs_steps = self.inner.needs_steps
        self.needs_source = self.inner.needs_source
        self.needs_plain_text = self.inner.needs_plain_text

    def visit_headers(self, raw_game: RawGame, /) -> list[Output] | None:
        return self.inner.visit_headers(raw_game)

    def on_skip(self, raw_game: RawGame, /) -> list[Output]:
        return self.inner.on_skip(raw_game)

    def visit(self, game: PlayedGame, /) -> list[Output]:
        return self.inner.visit(game)

    def renumber(self, output: Output, games: int, /) -> Output:
        return self.inner.renumber(output, games)

"""What every product is: it says what it needs of a game, and turns a game into output."""

from collections.abc import Callable
from dataclasses import dataclass, field

from chesslang.interpreter.tree import PlayedGame
from chesslang.parser.splitter import RawGame
from chesslang.registry.dialect import Dialect
from chesslang.registry.lookup import Registry

# Text, a Diagnostic, or any value that can be pickled.
Output = object


@dataclass(frozen=True, eq=False)
class VisitorContext:
    """The input that a product is made from."""

    registry: Registry
    dialect: Dialect
    file: str
    rules: bool = True
    always_en_passant: bool = False
    left_out: set[str] = field(default_factory=set)
    """Gains the names of what the product cannot hold."""
    tag_names: set[str] = field(default_factory=set)
    """Gains the names of tags, from a product that is to warn of one that no game has."""
    games_before: int = 0
    """In the job's earlier inputs."""


class Visitor:
    """This one makes nothing, which is what `check` wants. The pass does only what is asked for."""

    needs_moves = True
    """If not, `skim` must decide every game, since its moves are not even lowered."""
    needs_annotations = False
    """Comments, glyphs, variations and each move's item, in a game's lines."""
    needs_steps = False
    needs_source = False

    def __init__(self, context: VisitorContext) -> None:
        self.context = context

    def visit_headers(self, score: RawGame) -> list[Output] | None:
        """The output, if the score's tags decide it. With None, the score is played."""
        return None

    def on_skip(self, score: RawGame) -> list[Output]:
        """For an input's first game, if a query has ruled it out."""
        return []

    def visit(self, game: PlayedGame) -> list[Output]:
        """For every score that is played, also one with errors. Its findings are reported next."""
        return self.visit_game(game) if game.is_valid() else []

    def visit_game(self, game: PlayedGame) -> list[Output]:
        return []

    def renumber(self, output: Output, games: int) -> Output:
        """An output of a worker, which did not know that so many games came before its part."""
        return output


# It is sent to workers, so it is a class or a `partial` of one.
VisitorFactory = Callable[[VisitorContext], Visitor]

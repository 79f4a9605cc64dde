"""Defines `Dialect`, which reads, plays and writes one dialect and holds the caches for that."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from threading import Lock
from typing import TYPE_CHECKING, Any

from chesslang import ir
from chesslang.grammar.catalog import Catalog, built_in_grammar
from chesslang.grammar.grammar import Grammar
from chesslang.interpreter.tree import Line, PlayedGame
from chesslang.parser.lowering import Lowering
from chesslang.parser.reader import Reader
from chesslang.parser.splitter import GameSplitter, RawGame
from chesslang.parser.tokens import TokenBuffer
from chesslang.rules.board import STANDARD_START
from chesslang.rules.pieces import SQUARE_NAMES

if TYPE_CHECKING:
    from chesslang.interpreter.interpreter import Interpreter
    from chesslang.parser.comment_commands import CommentCommands
    from chesslang.writer.exporter import Exporter
    from chesslang.writer.move_formatter import MoveFormatter
    from chesslang.writer.positions import PositionWriter
    from chesslang.writer.simple_moves import SimpleMoves

DEFAULT_DIALECT = "pgn"

_MAX_CACHED_DIALECTS = 32
_G1, _F3 = SQUARE_NAMES.index("g1"), SQUARE_NAMES.index("f3")


class Dialect:
    """A grammar together with the reader, interpreter and writers that are derived from it.

    Each part is built when it is first needed. A pickled dialect holds only its grammar's text.
    """

    def __init__(self, grammar: Grammar, catalog: Catalog, path: str) -> None:
        self.grammar = grammar
        self.name = grammar.name
        self.catalog = catalog
        self.path = path

    def __reduce__(self) -> tuple[object, ...]:
        if self.catalog.is_built_in(self.path):
            return built_in_dialect, (self.name,)
        return user_dialect, (self.catalog, self.path)

    @cached_property
    def lowering(self) -> Lowering:
        return Lowering(self.grammar)

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.lowering, self._is_legal)

    def _is_legal(self, game: RawGame) -> bool:
        return not self.interpreter(annotations=False).play(game).failed

    @cached_property
    def comment_commands(self) -> "CommentCommands":
        from chesslang.parser.comment_commands import CommentCommands

        return CommentCommands(self.grammar)

    @cached_property
    def formatter(self) -> "MoveFormatter":
        from chesslang.writer.move_formatter import MoveFormatter
        from chesslang.writer.move_text_generator import MoveTextGenerator

        return MoveFormatter(MoveTextGenerator(self.grammar), self.lowering.statement)

    @cached_property
    def simple_moves(self) -> "SimpleMoves":
        from chesslang.writer.simple_moves import SimpleMoves

        return SimpleMoves(self.formatter)

    @cached_property
    def position_writer(self) -> "PositionWriter":
        """The writer of the layout's own positions, or of FEN if it has none."""
        from chesslang.writer.positions import PositionWriter

        return (
            PositionWriter(self.grammar)
            if "position" in self.grammar.layout_names
            else fen_writer()
        )

    @cached_property
    def exporter(self) -> "Exporter":
        from chesslang.writer.exporter import Exporter

        return Exporter(
            self.grammar,
            self.simple_moves,
            lambda: self.position_writer,
            self.reader.token_rules.lower,
        )

    def read(self, text: str) -> ir.Instruction:
        """Read one move or command, without the cost of building a reader."""
        return self.lowering.read(text)

    def interpreter(
        self,
        *,
        rules: bool = True,
        annotations: bool = True,
        for_writing: bool = False,
        steps: bool = False,
        partial: bool = False,
        variant: str = "",
    ) -> "Interpreter":
        """Return a new interpreter for this dialect's games. The options are its own."""
        from chesslang.interpreter.interpreter import Interpreter

        return Interpreter(
            script=self.grammar.is_script,
            needs_position=self.grammar.needs_position,
            rules=rules,
            annotations=annotations,
            for_writing=for_writing,
            steps=steps,
            partial=partial,
            variant=variant,
        )

    def play_games(self, chunks: Iterable[str], **options: Any) -> Iterator[PlayedGame]:
        """Play each raw game, stray text included. The options are those of `interpreter`."""
        play = self.interpreter(**options).play
        return (play(game) for games in self.reader.read_games(chunks) for game in games)

    def set_up(self, text: str, *, rules: bool = True, variant: str = "") -> PlayedGame:
        """Play a text that is one position and nothing else."""
        buffer = TokenBuffer(text)
        buffer.add(self.lowering.positions.read(text), 0, len(text))
        [game] = GameSplitter(buffer, False).split(len(text))
        return self.interpreter(rules=rules, variant=variant).play(game)

    @property
    def description(self) -> str:
        return self.catalog.description(self.path)

    @cached_property
    def sample_move(self) -> str:
        """The move from g1 to f3 as this dialect writes it, for lists of dialects."""
        command = self.formatter.generator.command_text(ir.Command("relocate", _G1, _F3), self.read)
        return command or self.formatter.try_format(Line(STANDARD_START), _G1 | _F3 << 6) or ""


@cache
def built_in_dialect(name: str) -> Dialect:
    catalog = Catalog()
    return Dialect(built_in_grammar(name), catalog, catalog.path(name))


def fen_writer() -> "PositionWriter":
    return built_in_dialect("fen").position_writer


_recent: dict[tuple[tuple[str, ...], str], Dialect] = {}
_recent_lock = Lock()


def user_dialect(catalog: Catalog, path: str) -> Dialect:
    """Return a user's dialect. It is reused, with its caches, until one of its files changes."""
    key = (catalog.folders, path)
    with _recent_lock:
        dialect = _recent.pop(key, None)
    if dialect is None or not catalog.agrees_with(dialect.catalog):
        dialect = Dialect(catalog.load(path), catalog, path)
    with _recent_lock:
        _recent[key] = dialect
        if len(_recent) > _MAX_CACHED_DIALECTS:
            del _recent[next(iter(_recent))]
    return dialect

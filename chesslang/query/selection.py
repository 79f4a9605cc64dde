"""The visitor of `select`, which gives each game's text, and the writing of those texts."""

from array import array
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import blake2b
from typing import NamedTuple

from chesslang.interpreter.tree import PlayedGame
from chesslang.io.text_stream import BYTE_ORDER_MARK
from chesslang.parser.splitter import RawGame
from chesslang.query.duplicates import Players
from chesslang.query.retagging import retagged_source
from chesslang.query.tags import MAX_TAG_NAMES, PLAYER_TAGS, TagReader, known_speed, known_value
from chesslang.query.value_types import normalize
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect, built_in_dialect
from chesslang.rules.movegen import position_key
from chesslang.visitors.visitor import Output, Visitor, VisitorContext

SPLIT_KEYWORDS = ("player", "speed")
"""What `--split-by` takes besides the name of a tag."""

_SHORT_GAME_PLIES = 20  # Shorter games are often the same by chance.


@dataclass(slots=True)
class SelectedGame:
    """A game's text, with what is needed to drop a duplicate and to choose a file."""

    text: str
    suffix: str
    """For a file of such games."""
    header: str = ""
    """What must stand above it, such as the header row of a CSV file."""
    split_values: tuple[str | None, ...] = ()
    fingerprint: bytes = b""
    players: Players = (None, None)


class Header(NamedTuple):
    """The header row of a layout. It applies to the games that follow it among the outputs."""

    text: str


class SelectVisitor(Visitor):
    """Gives each game as it is written or, with a `target`, in that dialect.

    `sets_tags` says that games may have been given other tags, which then go into their text.
    """

    def __init__(
        self,
        context: VisitorContext,
        target: Dialect | None = None,
        unique: bool = False,
        split_by: str | None = None,
        sets_tags: bool = False,
    ) -> None:
        super().__init__(context)
        container = context.container if target is None else None
        if container is not None and not container.can_copy:
            container, target = None, built_in_dialect(DEFAULT_DIALECT)
        self._target, self._unique, self._split_by = target, unique, split_by
        self._tags = TagReader(context.dialect)
        grammar = (target or context.dialect).grammar
        self._is_like_pgn = (
            container is None
            and "movetext" in grammar.layout_names
            and not grammar.has_named_fields
        )
        self._suffix = container.suffix if container else ".pgn" if self._is_like_pgn else ".txt"
        self._header = target.exporter.file_header if target else ""
        self._header = container.header if container else self._header
        self._copies_header = not (target or container) and "file_header" in grammar.layout_names
        self._retags = sets_tags and self._is_like_pgn and "tag" in grammar.layout_names
        self._source = ""
        self.needs_annotations = target is not None
        self.needs_source = target is None
        self.needs_moves = target is not None or unique or context.dialect.grammar.is_script

    def visit_headers(self, raw_game: RawGame, /) -> list[Output] | None:
        if self.needs_moves or not raw_game.number:
            return None
        selected = self._selected(raw_game.source(), raw_game)
        if self._split_by is not None:
            selected.split_values = self._split_values(self._split_by, self._tags.tags(raw_game))
        return [*self.on_skip(raw_game), selected]

    def on_skip(self, raw_game: RawGame, /) -> list[Output]:
        header = self._written_header(raw_game)
        return [Header(header)] if header.strip() else []

    def visit(self, game: PlayedGame, /) -> list[Output]:
        if self.needs_source:  # A script comes in several raw games, and only the last is valid.
            self._source = (self._source if game.raw.continues else "") + game.raw.source()
        return super().visit(game)

    def visit_game(self, game: PlayedGame, /) -> list[Output]:
        if self._target is not None:
            text = self._target.exporter.format_game(game, self.context.left_out)
        elif self._retags:
            text = retagged_source(game, self.context.dialect)
        else:
            text = self._source
        selected = self._selected(text, game.raw)
        if self._split_by is not None:
            selected.split_values = self._split_values(self._split_by, self._tags.tags(game))
        if self._unique:
            white, black = (known_value(game.tags, name) for name in PLAYER_TAGS)
            selected.fingerprint, selected.players = self._fingerprint(game), (white, black)
        return [*self.on_skip(game.raw), selected]

    def _written_header(self, raw_game: RawGame) -> str:
        """Return the header row, which is part of the source of an input's first game."""
        original = raw_game.buffer.original_text
        if not self._copies_header or raw_game.number != 1 or original is None:
            return ""
        end = max(raw_game.buffer.line_start(raw_game.opener), raw_game.begin)
        return original.between(raw_game.begin, end).removeprefix(BYTE_ORDER_MARK)

    def _selected(self, text: str, raw_game: RawGame) -> SelectedGame:
        text = text.removeprefix(BYTE_ORDER_MARK).removeprefix(self._written_header(raw_game))
        text = _with_line_ends(text, 2 if self._is_like_pgn else 1)
        return SelectedGame(text, self._suffix, self._header)

    def _split_values(self, name: str, tags: Mapping[str, str]) -> tuple[str | None, ...]:
        """Return the values whose files the game goes to. None is the file for an unknown one."""
        if len(self.context.tag_names) < MAX_TAG_NAMES:
            self.context.tag_names.update(tags)
        match name.lower():
            case "player":
                values = [known_value(tags, side) for side in PLAYER_TAGS]
            case "speed":
                values = [known_speed(tags)]
            case _:
                values = [known_value(tags, name)]
        return tuple(dict.fromkeys(text and normalize(text) for text in values))

    def _fingerprint(self, game: PlayedGame) -> bytes:
        """Hash the start and the main line, and for a short game the players, date and round."""
        start, moves = game.main_line.start, game.main_line.moves
        facts: list[object] = [start.variant_name(), position_key(start)]
        if len(moves) < _SHORT_GAME_PLIES:
            known = self.context.dialect.grammar.tags
            names = [*PLAYER_TAGS, *known.texts("date_tag"), *known.texts("round_tag")]
            facts += [game.symbols, *(known_value(game.tags, name) for name in names)]
        digest = blake2b(array("i", [len(moves), *moves]), digest_size=16)
        digest.update(ascii(facts).encode())
        return digest.digest()


class HeaderTracker:
    """Puts each header above the games under it, unless it stands above them already."""

    def __init__(self) -> None:
        self._layout_header = ""
        self._last_written: dict[str | None, str] = {}

    def games(self, outputs: list[SelectedGame | Header]) -> list[SelectedGame]:
        """Take the headers out of a visitor's outputs, and give each to the games after it."""
        games = []
        for output in outputs:
            if isinstance(output, Header):
                self._layout_header = output.text
            else:
                output.header = output.header or self._layout_header
                games.append(output)
        return games

    def text(self, game: SelectedGame, file: str | None = None) -> str:
        """Return what is to be written for a game. `file` tells the files of a split apart."""
        above, self._last_written[file] = self._last_written.get(file, ""), game.header
        return game.text if game.header.strip() == above.strip() else game.header + game.text


def _with_line_ends(text: str, wanted: int) -> str:
    """Add the line ends that a game lacks for another one to follow it."""
    tail = text[-100:].rstrip(" \t")
    line_end = "\r\n" if "\r\n" in tail else "\n"
    ends = tail[len(tail.rstrip()) :].replace("\r\n", "\n")
    return text + line_end * (wanted - ends.count("\n") - ends.count("\r"))

"""Games as they are written, for `select`."""

from array import array
from dataclasses import dataclass
from hashlib import blake2b
from typing import NamedTuple

from chesslang.interpreter.tree import PlayedGame
from chesslang.io.text_stream import BYTE_ORDER_MARK
from chesslang.parser.splitter import RawGame
from chesslang.query.tags import TagReader, known_value
from chesslang.registry.dialect import Dialect
from chesslang.rules.pieces import SIDE_NAMES
from chesslang.visitors.visitor import Output, Visitor, VisitorContext

_LONG_ENOUGH = 20  # Plies. Shorter games are often the same by chance.


@dataclass(slots=True)
class Selected:
    text: str
    identity: bytes = b""
    """Equal for duplicates."""
    part: str | None = None
    """The value of the tag to split by."""
    has_tags: bool = False
    """Whether its layout is one with tags, in which a blank line comes before a game."""
    header: str = ""


class Header(NamedTuple):
    """What stands above the rows of a file. It goes with whichever of them are selected."""

    text: str


class Selection(Visitor):
    """With a `target`, the games are converted."""

    def __init__(
        self,
        context: VisitorContext,
        target: Dialect | None = None,
        unique: bool = False,
        split_by: str | None = None,
    ) -> None:
        super().__init__(context)
        self._target, self._unique, self._split_by = target, unique, split_by
        self._tags = TagReader(context.dialect)
        written = (target or context.dialect).grammar
        self._has_tags = "movetext" in written.layout_names and not written.has_named_fields
        self._copies_header = target is None and "file_header" in written.layout_names
        self._script = ""
        self.needs_annotations = target is not None
        self.needs_source = target is None
        self.needs_moves = target is not None or unique or context.dialect.grammar.is_script

    def visit_headers(self, score: RawGame) -> list[Output] | None:
        if self.needs_moves or not score.number:
            return None
        return [*self.on_skip(score), self._selected(score.source(), score)]

    def on_skip(self, score: RawGame) -> list[Output]:
        header = self._header(score)
        return [Header(header)] if header.strip() else []

    def _header(self, score: RawGame) -> str:
        if not self._copies_header or score.number != 1 or score.buffer.original_text is None:
            return ""
        end = max(score.buffer.line_start(score.opener), score.begin)
        return score.buffer.original_text.between(score.begin, end).removeprefix(BYTE_ORDER_MARK)

    def visit(self, game: PlayedGame) -> list[Output]:
        self._script = (self._script if game.raw.continues else "") + game.raw.source()
        return super().visit(game)

    def visit_game(self, game: PlayedGame) -> list[Output]:
        text = self._script
        if self._target is not None:
            text = self._target.exporter.format_game(game, self.context.left_out)
        selected = self._selected(text, game.raw)
        selected.identity = self._identity(game) if self._unique else b""
        return [*self.on_skip(game.raw), selected]

    def _selected(self, text: str, score: RawGame) -> Selected:
        part = None
        if self._split_by is not None:
            tags = self._tags.of(score)
            part = known_value(tags, self._split_by)
            if part is None or self._split_by.lower() not in map(str.lower, self.context.tag_names):
                self.context.tag_names.update(tags)
        text = text.removeprefix(BYTE_ORDER_MARK).removeprefix(self._header(score))
        return Selected(text, b"", part, self._has_tags)

    def _identity(self, game: PlayedGame) -> bytes:
        start, moves, known = (
            game.main_line.start,
            game.main_line.moves,
            self.context.dialect.grammar.tags,
        )
        digest = blake2b(start.cells + bytes([start.turn, start.castling_rights]), digest_size=16)
        digest.update(array("i", [len(moves), *moves]))
        if len(moves) < _LONG_ENOUGH:
            names = [*SIDE_NAMES, *known.texts("date_tag"), *known.texts("round_tag")]
            digest.update(
                ascii([game.symbols, *(known_value(game.tags, n) for n in names)]).encode()
            )
        return digest.digest()


class Deduplicator:
    """Follows the selected games in order, to drop the duplicates and keep them apart."""

    def __init__(self, unique: bool, header: str) -> None:
        self._seen: set[bytes] | None = set() if unique else None
        self._header = header
        self._headers: dict[str | None, str] = {}  # The last one that each part was given.
        self.kept = self.dropped = 0

    def text(self, game: Selected) -> str:
        """Of a game that has been kept, with its header unless that stands above it already."""
        above, self._headers[game.part] = self._headers.get(game.part, ""), game.header
        return game.header * (game.header.strip() != above.strip()) + _set_off(game)

    def keeps(self, game: Selected | Header) -> bool:
        if isinstance(game, Header):
            self._header = game.text
            return False
        game.header = self._header
        if self._seen is not None:
            if game.identity in self._seen:
                self.dropped += 1
                return False
            self._seen.add(game.identity)
        self.kept += 1
        return True


def _set_off(game: Selected) -> str:
    """Its text, with the line ends that it lacks for another game to follow it."""
    tail = game.text[-100:].rstrip(" \t")
    line_end = "\r\n" if "\r\n" in tail else "\n"
    ends = tail[len(tail.rstrip()) :].replace("\r\n", "\n")
    present = ends.count("\n") + ends.count("\r")
    return game.text + line_end * (1 + game.has_tags - present)

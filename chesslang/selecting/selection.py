"""Games as they are written, for `select`."""

from array import array
from dataclasses import dataclass
from hashlib import blake2b

from chesslang import ir
from chesslang.dialects.dialect import Dialect
from chesslang.machine.game import PlayedGame
from chesslang.products.product import Context, Output, Product
from chesslang.reading.scores import Score
from chesslang.reading.source import BYTE_ORDER_MARK
from chesslang.selecting.facts import TagReader, known_value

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


class Selection(Product):
    """With a `target`, the games are converted."""

    def __init__(
        self,
        context: Context,
        target: Dialect | None = None,
        unique: bool = False,
        split_by: str | None = None,
    ) -> None:
        super().__init__(context)
        self._target, self._unique, self._split_by = target, unique, split_by
        self._tags = TagReader(context.dialect)
        written = (target or context.dialect).grammar
        self._has_tags = "movetext" in written.words and not written.has_named_fields
        self._script = ""
        self.needs_notes = target is not None
        self.needs_source = target is None
        self.needs_moves = target is not None or unique or context.dialect.grammar.is_script

    def skim(self, score: Score) -> list[Output] | None:
        return (
            None
            if self.needs_moves or not score.number
            else [self._selected(score.source(), score)]
        )

    def make(self, game: PlayedGame) -> list[Output]:
        self._script = (self._script if game.score.continues else "") + game.score.source()
        return super().make(game)

    def of_sound(self, game: PlayedGame) -> list[Output]:
        text = self._script
        if self._target is not None:
            text = self._target.exporter.game(game, self.context.left_out)
        selected = self._selected(text, game.score)
        selected.identity = self._identity(game) if self._unique else b""
        return [selected]

    def _selected(self, text: str, score: Score) -> Selected:
        part = None
        if self._split_by is not None:
            tags = self._tags.of(score)
            part = known_value(tags, self._split_by)
            if part is None or self._split_by.lower() not in map(str.lower, self.context.tag_names):
                self.context.tag_names.update(tags)
        return Selected(text.removeprefix(BYTE_ORDER_MARK), b"", part, self._has_tags)

    def _identity(self, game: PlayedGame) -> bytes:
        start, moves, known = game.line.start, game.line.moves, self.context.dialect.grammar.tags
        digest = blake2b(start.cells + bytes([start.turn, start.rights]), digest_size=16)
        digest.update(array("i", [len(moves), *moves]))
        if len(moves) < _LONG_ENOUGH:
            names = [*ir.SIDE_NAMES, *known.texts("date_tag"), *known.texts("round_tag")]
            digest.update(
                ascii([game.symbols, *(known_value(game.tags, n) for n in names)]).encode()
            )
        return digest.digest()


class Sifter:
    """Follows the selected games in order, to drop the duplicates and keep them apart."""

    def __init__(self, unique: bool) -> None:
        self._seen: set[bytes] | None = set() if unique else None
        self.kept = self.dropped = 0

    def keeps(self, game: Selected) -> bool:
        if self._seen is not None:
            if game.identity in self._seen:
                self.dropped += 1
                return False
            self._seen.add(game.identity)
        self.kept += 1
        return True


def set_off(game: Selected) -> str:
    """Its text, with the line ends that it lacks for another game to follow it."""
    tail = game.text[-100:].rstrip(" \t")
    line_end = "\r\n" if "\r\n" in tail else "\n"
    ends = tail[len(tail.rstrip()) :].replace("\r\n", "\n")
    present = ends.count("\n") + ends.count("\r")
    return game.text + line_end * (1 + game.has_tags - present)

"""Writes an ordinary game quickly, if its layout is like PGN's.

The games of a file have few different lists of tag names. For each list, the exporter writes one
game in full, with markers in place of the tags' values and the movetext. What lies between the
markers is the *frame*. Every later game with those names is only poured into that frame.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from chesslang.interpreter.tree import GameTree
from chesslang.rules.board import Board, is_initial_position
from chesslang.writer.movetext import MovetextWriter
from chesslang.writer.simple_moves import SimpleMoves

if TYPE_CHECKING:
    from chesslang.writer.layout_templates import LayoutTemplates
    from chesslang.writer.tags import TagWriter

_MARKER: Final = "\0"
_POSITION_HOLE: Final = " "  # No tag has this name.
MOVETEXT_MARKER: Final = _MARKER * 2
POSITION_MARKER: Final = _MARKER + _POSITION_HOLE + _MARKER
_MOST_FRAMES: Final = 1_000
_SPACE: Final = ord(" ")


class Frame:
    """The fixed text of a game. `marked` is the whole text, with markers in it."""

    def __init__(self, marked: str, result: str, left_out: set[str]) -> None:
        pieces = marked.split(_MARKER)
        self.texts: Final[list[str]] = pieces[::2]
        # After each text but the last comes the value of this tag, the movetext or the position.
        self.holes: Final[list[str]] = pieces[1::2]
        self.result: Final[str] = result
        self.left_out: Final[set[str]] = left_out


class FrameWriter:
    """Writes games by their frames.

    `make_frame` writes a game that has no moves, with MOVETEXT_MARKER for its movetext and, unless
    it starts from the initial position, POSITION_MARKER for what `format_start` would write.
    """

    def __init__(
        self,
        templates: LayoutTemplates,
        moves: SimpleMoves,
        tags: TagWriter,
        make_frame: Callable[[GameTree], Frame],
        format_start: Callable[[GameTree], str],
    ) -> None:
        self._templates: Final[LayoutTemplates] = templates
        self._moves: Final[SimpleMoves] = moves
        self._tags: Final[TagWriter] = tags
        self._make_frame: Final[Callable[[GameTree], Frame]] = make_frame
        self._format_start: Final[Callable[[GameTree], str]] = format_start
        self._special_characters: Final[str] = tags.special_characters
        # By the tags' names and whether the game is set up: the tags whose values decide the frame.
        self._role_names: Final[dict[tuple[tuple[str, ...], bool], list[str]]] = {}
        # By the same, the game's result, and those values.
        self._frames: Final[dict[tuple[object, ...], Frame]] = {}

    def format(self, game: GameTree, left_out: set[str]) -> str | None:
        """Return the text of a game, or None if it has anything that a frame has no place for."""
        start: Board = game.main_line.start
        if start.is_variant or start.chess960:
            return None
        if (
            len(game.operations)
            or game.escape_lines
            or len(game.symbols)
            or game.has_unknown_variant
        ):
            return None
        tags: dict[str, str] = game.tags
        frame: Frame = self._frame_for(game, tags)
        if frame.left_out:
            left_out.update(frame.left_out)
        writer: MovetextWriter = MovetextWriter(self._templates, self._moves, left_out)
        index: int
        for index in range(len(frame.holes)):
            writer.filler.add_verbatim(frame.texts[index])
            name: str = frame.holes[index]
            if name == _POSITION_HOLE:
                writer.filler.add_verbatim(self._escape(self._format_start(game)))
            elif len(name):
                writer.filler.add_verbatim(self._escape(tags[name]))
            else:
                writer.write(game, frame.result)
        writer.filler.add_verbatim(frame.texts[-1])
        return writer.filler.text()

    def _frame_for(self, game: GameTree, tags: dict[str, str]) -> Frame:
        names: tuple[str, ...] = tuple(tags)
        is_set_up: bool = not is_initial_position(game.main_line.start)
        kind = (names, is_set_up)
        role_names: list[str] | None = self._role_names.get(kind)
        if role_names is None:
            # A set-up position is written from the board, whatever its tag says.
            ignored = "position_tag" if is_set_up else ""
            role_names = self._role_names[kind] = self._tags.role_names(names, ignored)
        key = (kind, game.final_result(), tuple([tags[name] for name in role_names]))
        frame: Frame | None = self._frames.get(key)
        if frame is None:
            if len(self._frames) > _MOST_FRAMES:
                self._frames.clear()
                self._role_names.clear()
            sample: GameTree = GameTree(game.main_line.start)
            sample.result = game.final_result()
            sample.tags = {
                name: tags[name].replace(_MARKER, "") if name in role_names else _marked(name)
                for name in names
            }
            frame = self._frames[key] = self._make_frame(sample)
        return frame

    def _escape(self, value: str) -> str:
        for character in value:
            if ord(character) < _SPACE or character in self._special_characters:
                return self._tags.escape(value)
        return value


def _marked(name: str) -> str:
    return f"{_MARKER}{name}{_MARKER}"

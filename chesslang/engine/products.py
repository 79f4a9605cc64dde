"""What a job makes of each game. Each product is small and picklable, so workers can make it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from chesslang.diagnostics import Inexpressible
from chesslang.engine.notation import Notation
from chesslang.machine.game import Game
from chesslang.machine.position import NO_MOVE, Position
from chesslang.writing.positions import is_chess, position_writer

View = Literal["board", "placement", "fen", "unicode"]


@dataclass(frozen=True)
class Show:
    """Each game's final position as text. No `view` is the one that suits the dialect."""

    view: View | None = None
    each_move: bool = False
    colour: bool = False


@dataclass(frozen=True)
class Convert:
    target: str


@dataclass(frozen=True)
class Models:
    """Each game as a value of the library."""


@dataclass(frozen=True)
class Json:
    each_move: bool = False


@dataclass(frozen=True)
class Trace:
    """Each statement beside its instruction and its effect."""


Product = Show | Convert | Models | Json | Trace | None


def shower(notation: Notation, show: Show, always_en_passant: bool) -> Callable[[Game], str]:
    """A function that gives the lines to print for a game."""
    words = notation.dialect.words
    view = show.view or ("fen" if "position" in words or "tag" in words else "board")
    keep_bare = show.view is None

    def picture(position: Position, game: Game, move: int, is_final: bool) -> str:
        if view == "board":
            return position.board.display()
        if view == "unicode":
            from chesslang.engine.models import position_model
            from chesslang.writing.text_board import unicode_board

            seen = position_model(position, None, move)
            return unicode_board(
                seen._cells, colour=show.colour, last_move=seen._last_move, check=seen._check
            )
        writer = position_writer()
        if game.is_script and not is_chess(position):
            raise Inexpressible(
                "FEN cannot express a board that holds symbols other than chess pieces"
            )
        if view == "placement" or (keep_bare and game.placement_only):
            return writer.placement(position)
        if is_final:
            return writer.final(game, always_en_passant)
        return writer.write(position, always_en_passant)

    def lines(game: Game) -> str:
        moves, texts = game.line.moves, []
        if show.each_move:
            position = game.line.start.copy()
            for move in moves[:-1]:
                position.make(move)
                texts.append(picture(position, game, move, False))
        texts.append(picture(game.line.position, game, moves[-1] if moves else NO_MOVE, True))
        is_tall = view in ("board", "unicode")
        apart = is_tall and (show.each_move or view == "unicode")
        return "".join(text + ("\n\n" if apart else "\n") for text in texts)

    return lines

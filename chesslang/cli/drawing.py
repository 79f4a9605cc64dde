"""Draws one game of an input to a picture file, for the `draw` command."""

import os
from functools import partial
from itertools import chain
from typing import Final, Literal, NamedTuple, NoReturn

import typer

from chesslang.api.reference import draw
from chesslang.cli import terminal
from chesslang.cli.driver import Driver
from chesslang.diagnostics import ChesslangError, count_of
from chesslang.interpreter.tree import PlayedGame
from chesslang.model.values import Position, final_position, make_position
from chesslang.parser.splitter import RawGame
from chesslang.sources.inputs import Argument, input_name
from chesslang.visitors.visitor import Output, Visitor, VisitorContext

_FORMATS: Final[dict[str, Literal["svg", "png", "gif"]]] = {
    ".svg": "svg",
    ".png": "png",
    ".gif": "gif",
}


class _ChosenGame(NamedTuple):
    positions: list[Position]
    """The start and the position after each move, or none if the game has errors."""
    caption: str


class _OneGameVisitor(Visitor):
    """Plays only the game with a given number, so that errors in the others are not reported."""

    def __init__(self, context: VisitorContext, number: int) -> None:
        super().__init__(context)
        self._number = number - context.games_before

    def visit_headers(self, raw_game: RawGame, /) -> list[Output] | None:
        # An error that ends the input is reported all the same, since it may hide the game.
        return None if raw_game.stops_reading or self._is_chosen(raw_game) else []

    def visit(self, game: PlayedGame, /) -> list[Output]:
        if not self._is_chosen(game.raw) or game.raw.is_open:
            return []
        caption = self.context.dialect.grammar.tags.players(game.tags)
        return [_ChosenGame([] if game.failed else _positions(game), caption)]

    def _is_chosen(self, raw_game: RawGame) -> bool:
        return raw_game.number == self._number > 0


def draw_file(driver: Driver, output: str, *, number: int, ply: int | None, flip: bool) -> None:
    """Draw game `number` of the driver's input, as far as `ply`, in the format of `output`."""
    format = _FORMATS.get(os.path.splitext(output)[1].lower())
    if format is None:
        raise ChesslangError(f"cannot draw to {output}: the name must end in .svg, .png or .gif")
    outputs = chain.from_iterable(driver.read(partial(_OneGameVisitor, number=number)))
    game: _ChosenGame | None = next(outputs, None)
    driver.stop_early()
    if driver.has_unreadable_input:
        return
    if game is None and driver.status:
        _give_up(output, "the input has errors")
    if game is None:
        name, games = input_name(Argument(driver.paths[0])), count_of(driver.stats.games, "game")
        raise ChesslangError(f"there is no game {number}: {name} has {games}")
    if not game.positions:
        _give_up(output, f"game {number} has errors")
    last_ply = len(game.positions) - 1
    if ply is not None and ply > last_ply:
        raise ChesslangError(f"there is no ply {ply}: game {number} ends at ply {last_ply}")
    shown = game.positions if ply is None else game.positions[: ply + 1]
    picture = draw(shown, format, caption=game.caption, flip=flip)
    with driver.open_output(output, holds_games=False) as writer:
        writer.file.write(picture)


def _give_up(output: str, reason: str) -> NoReturn:
    terminal.print_message("note", f"{output} was not written, because {reason}")
    raise typer.Exit(terminal.HAS_ERRORS)


def _positions(game: PlayedGame) -> list[Position]:
    line = game.main_line
    first = make_position(line.start) if line.moves else final_position(game)
    later = [make_position(before.position.after(move), move) for before, move in line.plies()]
    return [first, *later]

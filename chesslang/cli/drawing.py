"""From one game of a file to a picture file."""

import os
import sys
from collections.abc import Iterator
from contextlib import closing
from typing import Final, Literal, NoReturn

import typer

from chesslang import ir
from chesslang.api.reference import draw
from chesslang.cli import options, terminal
from chesslang.cli.input_file import input_chunks, input_name, is_same_file
from chesslang.diagnostics import ChesslangError, count_of
from chesslang.explain.reporting import diagnose
from chesslang.interpreter.problems import PendingDiagnostic
from chesslang.interpreter.tree import PlayedGame
from chesslang.io.output_file import atomic_write
from chesslang.model.values import Position, final_position, make_position
from chesslang.pipeline.job import Stats
from chesslang.registry.detection import Detection, detect
from chesslang.registry.lookup import Registry

_FORMATS: Final[dict[str, Literal["svg", "png", "gif"]]] = {
    ".svg": "svg",
    ".png": "png",
    ".gif": "gif",
}


def draw_file(
    registry: Registry,
    dialect: str | None,
    path: str,
    encoding: str,
    output: str,
    *,
    number: int,
    ply: int | None,
    flip: bool,
    partial: bool,
) -> None:
    format = _FORMATS.get(os.path.splitext(output)[1].lower())
    if format is None:
        raise ChesslangError(f"cannot draw to {output}: the name must end in .svg, .png or .gif")
    name = input_name(path)
    with closing(input_chunks(path, encoding)) as chunks:
        if dialect is None:
            found = detect(registry, name, chunks)
        else:
            found = Detection(registry.dialect(dialect), None, chunks)
        terminal.print_diagnostics(filter(None, [found.diagnostic]), sys.stderr)
        if found.dialect is None:
            _give_up(output, "the dialect is not known")
        game, problems = _find(
            found.dialect.play_games(found.chunks, partial=partial), name, number
        )
    tally = Stats()
    shown = [pair for pair in problems if tally.count(pair[0].is_error, options.MAX_ERRORS)]
    terminal.print_diagnostics(
        [diagnose(registry, found.dialect, name, *pair) for pair in shown], sys.stderr
    )
    if game is None or game.failed or (tally.errors and is_same_file(output, path)):
        _give_up(output, f"game {number} has errors" if game else "the input has errors")
    caption = found.dialect.grammar.tags.players(game.tags)
    picture = draw(_positions(game, ply), format, caption=caption, flip=flip)
    with atomic_write(output) as file:
        file.write(picture)
    if tally.errors:
        raise typer.Exit(terminal.HAS_ERRORS)


def _give_up(output: str, reason: str) -> NoReturn:
    terminal.print_message("note", f"{output} was not written, because {reason}")
    raise typer.Exit(terminal.HAS_ERRORS)


def _find(
    games: Iterator[PlayedGame], name: str, number: int
) -> tuple[PlayedGame | None, list[tuple[PendingDiagnostic, PlayedGame]]]:
    """The game and its problems, or no game and the errors that may have hidden it."""
    own: list[tuple[PendingDiagnostic, PlayedGame]] = []
    hiding, seen = own.copy(), 0
    for game in games:
        seen = game.raw.number or seen
        for finding in game.diagnostics:
            is_fatal = isinstance(finding.instruction, ir.ErrorToken) and finding.instruction.fatal
            if game.raw.number == number:
                own.append((finding, game))
            elif is_fatal or (finding.is_error and not seen and len(hiding) < options.MAX_ERRORS):
                hiding.append((finding, game))
        if game.raw.number == number and not game.raw.is_open:
            return game, own
        hiding = [pair for pair in hiding if not seen or pair[1] is game]
    if hiding:
        return None, hiding
    raise ChesslangError(f"there is no game {number}: {name} has {count_of(seen, 'game')}")


def _positions(game: PlayedGame, ply: int | None) -> list[Position]:
    line = game.main_line
    if ply is not None and ply > len(line.moves):
        ending = f"game {game.raw.number} ends at ply {len(line.moves)}"
        raise ChesslangError(f"there is no ply {ply}: {ending}")
    first = make_position(line.start) if line.moves else final_position(game)
    later = [make_position(at.position.after(move), move) for at, move in line.plies()]
    return [first, *later[:ply]]

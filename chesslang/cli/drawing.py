"""From one game of a file to a picture file."""

import os
import sys
from contextlib import closing
from typing import Final, Literal, NoReturn

import typer

from chesslang import api, ir, model
from chesslang.cli import options, terminal
from chesslang.cli.input_file import input_chunks, input_name
from chesslang.cli.output_file import whole_file
from chesslang.diagnostics import ChesslangError, Diagnostic, counted
from chesslang.engine.job import Tally
from chesslang.engine.models import position_model
from chesslang.engine.notation import Library, Notation
from chesslang.engine.replay import Replay
from chesslang.grammar.tags import known_tags
from chesslang.machine.findings import Finding
from chesslang.machine.game import Game

_FORMATS: Final[dict[str, Literal["svg", "png", "gif"]]] = {
    ".svg": "svg",
    ".png": "png",
    ".gif": "gif",
}


def draw_file(
    library: Library,
    dialect: str | None,
    path: str,
    encoding: str,
    output: str,
    *,
    number: int,
    ply: int | None,
    flip: bool,
) -> None:
    format = _FORMATS.get(os.path.splitext(output)[1].lower())
    if format is None:
        raise ChesslangError(f"cannot draw to {output}: the name must end in .svg, .png or .gif")
    name = input_name(path)
    with closing(input_chunks(path, encoding)) as chunks:
        replay = Replay(library, dialect, name, chunks)
        terminal.print_diagnostics(filter(None, [replay.doubt]), sys.stderr)
        if replay.notation is None:
            _give_up(output, "the dialect is not known")
        game, problems = _find(replay, name, number)
    terminal.print_diagnostics(problems, sys.stderr)
    if game is None or game.failed:
        _give_up(output, f"game {number} has errors" if game else "the input has errors")
    caption = _caption(replay.notation, game)
    picture = api.draw(_positions(game, ply), format, caption=caption, flip=flip)
    with whole_file(output) as file:
        file.write(picture)


def _give_up(output: str, reason: str) -> NoReturn:
    terminal.say("note", f"{output} was not written, because {reason}")
    raise typer.Exit(terminal.HAS_ERRORS)


def _find(replay: Replay, name: str, number: int) -> tuple[Game | None, list[Diagnostic]]:
    """The game and its problems, or no game and the errors that may have hidden it."""
    findings: list[Finding] = []
    tally, games, fatal = Tally(), 0, []
    for event in replay.events():
        if isinstance(event, Finding):
            if isinstance(event.instruction, ir.Fault) and event.instruction.fatal:
                fatal.append(event)
            if tally.count(event.is_error, options.MAX_ERRORS):
                findings.append(event)
        elif isinstance(event, Game):
            if event.number == number:
                own = [f for f in findings if f.game or event.is_script or event.failed]
                return event, [replay.diagnose(finding) for finding in own]
            findings, tally, games = [], Tally(), event.number
    if errors := fatal or [finding for finding in findings if finding.is_error and not games]:
        return None, [replay.diagnose(finding) for finding in errors]
    raise ChesslangError(f"there is no game {number}: {name} has {counted(games, 'game')}")


def _positions(game: Game, ply: int | None) -> list[model.Position]:
    line = game.line
    if ply is not None and ply > len(line.moves):
        raise ChesslangError(
            f"there is no ply {ply}: game {game.number} ends at ply {len(line.moves)}"
        )
    if game.is_script:
        return [position_model(line.position, None)]
    position = line.start.copy()
    positions = [position_model(position, None)]
    for move in line.moves[:ply]:
        position.make(move)
        positions.append(position_model(position, None, move))
    return positions


def _caption(notation: Notation, game: Game) -> str:
    """The players are in the tags that are named after the sides."""
    placeholders = known_tags(notation.dialect).required
    given = {
        name.lower(): value.strip()
        for name, value in game.tags.items()
        if value.strip() != placeholders.get(name)
    }
    return " vs ".join(filter(None, map(given.get, ir.SIDE_NAMES)))

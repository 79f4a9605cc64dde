"""Values that are accepted without Typer's help are the ones that Typer would give."""

import subprocess
import sys
from typing import Annotated, Literal

import pytest
import typer
from typer.core import TyperCommand
from typer.testing import CliRunner

from chesslang.cli.typer_internals import QuickCommand


def sample(
    to: Annotated[str, typer.Option()],
    files: Annotated[list[str] | None, typer.Argument()] = None,
    folders: Annotated[list[str] | None, typer.Option()] = None,
    jobs: Annotated[int | None, typer.Option(min=1, max=256)] = None,
    errors: Annotated[int, typer.Option(min=0)] = 100,
    show: Annotated[Literal["fen", "json"] | None, typer.Option()] = None,
    partial: Annotated[bool, typer.Option("--partial")] = False,
):
    print(repr([to, files, folders, jobs, errors, show, partial]))


@pytest.mark.parametrize(
    "arguments",
    [
        *["", "--help", "--to=", "--to pgn", "--to pgn a b --folders x --folders y --partial"],
        *[
            f"--to pgn --jobs={jobs}"
            for jobs in ("1", "256", "0", "257", "-1", "007", "٣", "x", "")
        ],
        *["--to pgn --errors 0", f"--to pgn --errors {10**30}", "--to pgn --errors 1.0"],
        *["--to pgn --show fen", "--to pgn --show FEN", "--to pgn --show="],
    ],
)
def test_a_quick_command_behaves_as_an_ordinary_one(arguments):
    results = []
    for kind in (QuickCommand, TyperCommand):
        app = typer.Typer(rich_markup_mode=None)
        app.command(cls=kind)(sample)
        result = CliRunner().invoke(app, arguments.split())
        results.append((result.exit_code, result.output))
    assert results[0] == results[1]
    assert results[0][1]


def test_an_ordinary_run_does_not_import_pydantic():
    command = [sys.executable, "-X", "importtime", "-m", "chesslang", "run", "--show", "fen", "-j1"]
    done = subprocess.run(command, input=b"1. e4 *", capture_output=True)
    assert done.stdout.startswith(b"rnbqkbnr/")
    assert b"typer" in done.stderr and b"pydantic" not in done.stderr

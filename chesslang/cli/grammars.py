"""The commands `grammar new` and `grammar test`."""

import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from chesslang.cli import options, terminal
from chesslang.diagnostics import ChesslangError, count_of, printable, quoted
from chesslang.grammar.grammar import SUFFIX
from chesslang.registry.lookup import Registry

if TYPE_CHECKING:
    from chesslang.registry.dialect import Dialect

grammar = typer.Typer(help="Start and test a grammar of your own.", no_args_is_help=True)

_IMPORTABLE_NAME = "[a-z][a-z0-9_]*"


@grammar.command()
def new(
    name: Annotated[str, typer.Argument(help="The notation's name. A folder may come before it.")],
) -> None:
    """Write a commented grammar to start from.

    The file is NAME.lark, and it works as it is. An existing file is never overwritten.

    \b
    Examples:
      chesslang grammar new mine
    """
    folder, stem = os.path.split(name.removesuffix(SUFFIX))
    if not re.fullmatch(_IMPORTABLE_NAME, stem):
        raise ChesslangError(
            f"a grammar named {quoted(stem)} could not be imported; "
            "use the small letters a to z, digits and `_`, and start with a letter"
        )
    path = os.path.join(folder, stem + SUFFIX)
    starter = Path(__file__).with_name("starter.lark").read_text(encoding="utf-8")
    _create(path, starter.replace("NAME", stem))
    print(printable(f"wrote {path}; edit it, then run: chesslang grammar test {path}"))


def _create(path: str, text: str) -> None:
    """Write a new file, whole or not at all."""
    from chesslang.io.output_file import atomic_write

    try:
        Path(path).touch(exist_ok=False)  # Claims the name, so that nothing is overwritten.
    except OSError as error:
        reason = "it already exists" if isinstance(error, FileExistsError) else error.strerror
        raise ChesslangError(f"cannot write {path}: {reason}") from None
    try:
        with atomic_write(path) as file:
            file.write(text.encode())
    except BaseException:
        os.remove(path)
        raise


@grammar.command()
def test(
    file: Annotated[str, typer.Argument(help="A .lark file, or a dialect's name.")],
    games: Annotated[
        int, typer.Option(min=1, max=10_000, metavar="N", help="Play at least N games.")
    ] = 10,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed plays other games.")] = 0,
    grammar_dirs: options.GrammarDirs = None,
) -> None:
    """Test a grammar on its examples and on random games.

    The games are written in the grammar and read back. The exit status is 1 if there are problems.

    \b
    Examples:
      chesslang grammar test mine.lark
      chesslang grammar test german --games 100 --seed 7
    """
    from chesslang.grammar_test.random_games import random_games
    from chesslang.grammar_test.round_trip import round_trip_failures

    dialect = Registry(grammar_dirs or ()).dialect(file)
    terminal.print_diagnostics(dialect.grammar.warnings, sys.stderr)
    examples, failed_examples = _run_examples(dialect, file)
    played = random_games(games, seed)
    failures = round_trip_failures(dialect, played)
    for failure in failures:
        print(f"{failure.summary} ({count_of(failure.times, 'time')})")
        if failure.example:
            print(f"  for example: {printable(failure.example)}")
    problems = failed_examples + len(failures)
    counts = [count_of(examples, "example")] if examples else []
    counts += [count_of(len(played), "game"), count_of(sum(map(len, played)), "move")]
    print(f"{printable(file)}: {', '.join(counts)}, {count_of(problems, 'problem')}")
    raise typer.Exit(terminal.HAS_ERRORS if problems else terminal.CLEAN)


def _run_examples(dialect: "Dialect", file: str) -> tuple[int, int]:
    """Print what is wrong with a grammar's examples. Return how many ran, and how many failed."""
    from chesslang.grammar_test.examples import check_example, find_examples

    ran = failed = 0
    for example in find_examples(dialect.catalog.text(dialect.path)):
        if not example.is_prose():
            ran += 1
            if wrong := check_example(dialect, example):
                failed += 1
                print(printable(f"{file}:{example.line}: {wrong}"))
        elif "example" in example.parts:
            note = "note: this example is not run, as no `means:` or `fails:` follows it"
            print(printable(f"{file}:{example.line}: {note}"))
    return ran, failed

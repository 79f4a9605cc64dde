"""The commands for those who write a grammar."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from chesslang.cli import options, terminal
from chesslang.diagnostics import ChesslangError, Diagnostic, count_of, printable, quoted
from chesslang.grammar.grammar import SUFFIX

if TYPE_CHECKING:
    from chesslang.interpreter.problems import PendingDiagnostic
    from chesslang.interpreter.tree import PlayedGame
    from chesslang.registry.dialect import Dialect

grammar = typer.Typer(help="Start and test a grammar of your own.", no_args_is_help=True)

_IMPORTABLE = "[a-z][a-z0-9_]*"


@grammar.command()
def new(
    name: Annotated[str, typer.Argument(help="The notation's name. A folder may come before it.")],
) -> None:
    """Write NAME.lark, a commented grammar that works as it is."""
    folder, stem = os.path.split(name.removesuffix(SUFFIX))
    if not re.fullmatch(_IMPORTABLE, stem):
        raise ChesslangError(
            f"a grammar named {quoted(stem)} could not be imported; "
            "use the small letters a to z, digits and `_`, and start with a letter"
        )
    path = os.path.join(folder, stem + SUFFIX)
    starter = Path(__file__).with_name("starter.lark").read_text(encoding="utf-8")
    _create(path, starter.replace("NAME", stem))
    print(printable(f"wrote {path}; edit it, then run: chesslang grammar test {path}"))


def _create(path: str, text: str) -> None:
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
    """Run the grammar's examples; write random games, read them back, and report what is lost."""
    from chesslang.explain.reporting import diagnose
    from chesslang.grammar_test.examples import check_example, find_examples
    from chesslang.grammar_test.random_games import random_games
    from chesslang.grammar_test.round_trip import round_trip_failures

    registry = options.registry(grammar_dirs)
    dialect, played = registry.dialect(file), random_games(games, seed)

    def explain(own: "Dialect", finding: "PendingDiagnostic", game: "PlayedGame") -> Diagnostic:
        return diagnose(registry, own, file, finding, game)

    tests, unmet = 0, 0
    for example in find_examples(dialect.catalog.text(dialect.path)):
        if example.is_prose():
            wrong = "note: this example is not run, as no `means:` or `fails:` follows it"
            wrong *= "example" in example.parts
        else:
            wrong = check_example(dialect, example, explain)
            tests, unmet = tests + 1, unmet + bool(wrong)
        if wrong:
            print(printable(f"{file}:{example.line}: {wrong}"))
    found = round_trip_failures(dialect, played, explain)
    for shortfall in found:
        print(f"{shortfall.summary} ({count_of(shortfall.times, 'time')})")
        if shortfall.example:
            print(f"  for example: {printable(shortfall.example)}")
    tried = f"{count_of(len(played), 'game')}, {count_of(sum(map(len, played)), 'move')}"
    tried = f"{count_of(tests, 'example')}, {tried}" if tests else tried
    print(f"{printable(file)}: {tried}, {count_of(len(found) + unmet, 'problem')}")
    raise typer.Exit(terminal.HAS_ERRORS if found or unmet else terminal.CLEAN)

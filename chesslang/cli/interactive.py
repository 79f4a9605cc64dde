"""Defines the commands `draw`, `repl` and `lsp`. Each imports its code only when it is run."""

from importlib.util import find_spec
from typing import Annotated

import typer

from chesslang.cli import options
from chesslang.cli.driver import Driver, with_driver
from chesslang.diagnostics import ChesslangError
from chesslang.pipeline.options import ReadOptions
from chesslang.registry.dialect import DEFAULT_DIALECT


@with_driver("dialect", "variant", "moves_column", "partial", "encoding", "grammar_dirs")
def draw(
    driver: Driver,
    output: Annotated[
        str,
        typer.Option("--output", "-o", metavar="FILE", help="An .svg, .png or .gif file to write."),
    ],
    file: Annotated[
        str,
        typer.Argument(metavar="FILE", help="The input. None, or -, is stdin.", show_default=False),
    ] = "-",
    game: Annotated[
        int, typer.Option(min=1, metavar="N", help="Which game of the input to draw.")
    ] = 1,
    ply: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="Stop after N half-moves. All of them if left out."),
    ] = None,
    flip: Annotated[bool, typer.Option("--flip", help="Put Black at the bottom.")] = False,
) -> None:
    """Draw a position as SVG or PNG, or a game as a GIF.

    \b
    Examples:
      chesslang draw game.pgn -o board.svg
      chesslang draw games.pgn --game 3 --ply 20 -o opening.gif
    """
    from chesslang.cli.drawing import draw_file

    driver.paths = [file]
    draw_file(driver, output, number=game, ply=ply, flip=flip)


def repl(
    dialect: Annotated[
        str,
        typer.Option(
            "--dialect",
            "-d",
            metavar="NAME",
            help="A dialect's name, or a .lark file.",
            autocompletion=options.dialect_names,
        ),
    ] = DEFAULT_DIALECT,
    variant: options.VariantName = None,
    encoding: options.Encoding = "utf-8",
    grammar_dirs: options.GrammarDirs = None,
) -> None:
    """Type moves or board commands, and see the board.

    \b
    Examples:
      chesslang repl
      chesslang repl --dialect commands
    """
    from chesslang.cli.repl import Repl

    read_options = ReadOptions.from_names(
        dialect, grammar_dirs=grammar_dirs or (), variant=variant, encoding=encoding
    )
    raise typer.Exit(Repl(read_options).run())


def lsp(
    dialect: options.DialectName = None,
    grammar_dirs: options.GrammarDirs = None,
    stdio: Annotated[
        bool, typer.Option("--stdio", help="Changes nothing. Some editors always pass it.")
    ] = False,
) -> None:
    """Check files in an editor, as a language server.

    The editor starts this command, and talks to it on stdin and stdout.

    \b
    Examples:
      chesslang lsp
      chesslang lsp --dialect german
    """
    if find_spec("pygls") is None:
        raise ChesslangError(
            "the language server needs the `lsp` extra: run "
            '`pip install ".[lsp]"` in the chesslang checkout, or `pip install pygls`'
        )
    from chesslang.editor.language_server import serve

    serve(ReadOptions.from_names(dialect, grammar_dirs=grammar_dirs or ()))

"""The commands for looking and typing: draw, repl and lsp. Each loads its code when it is run."""

from importlib.util import find_spec
from typing import Annotated

import typer

from chesslang.cli import options
from chesslang.diagnostics import ChesslangError
from chesslang.registry.dialect import DEFAULT_DIALECT


def draw(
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
    partial: options.Partial = False,
    dialect: options.DialectName = None,
    encoding: options.Encoding = "utf-8",
    grammar_dirs: options.GrammarDirs = None,
) -> None:
    """Draw a position as SVG or PNG, or a game as a GIF."""
    from chesslang.cli.drawing import draw_file

    registry = options.registry(grammar_dirs)
    draw_file(
        registry, dialect, file, encoding, output, number=game, ply=ply, flip=flip, partial=partial
    )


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
    encoding: options.Encoding = "utf-8",
    grammar_dirs: options.GrammarDirs = None,
) -> None:
    """Type moves or board commands, and see the board."""
    from chesslang.cli.repl import Repl

    raise typer.Exit(Repl(options.registry(grammar_dirs), dialect).run(encoding))


def lsp(
    dialect: options.DialectName = None,
    grammar_dirs: options.GrammarDirs = None,
    stdio: Annotated[
        bool, typer.Option("--stdio", help="Changes nothing. Some editors always pass it.")
    ] = False,
) -> None:
    """Serve an editor, by the Language Server Protocol on stdin and stdout."""
    if find_spec("pygls") is None:
        raise ChesslangError(
            "the language server needs the `lsp` extra: run "
            '`pip install ".[lsp]"` in the chesslang checkout, or `pip install pygls`'
        )
    from chesslang.editor.language_server import serve

    registry = options.registry(grammar_dirs)
    serve(registry, None if dialect is None else registry.dialect(dialect))

"""The arguments and options that several commands share."""

from inspect import Parameter
from typing import Annotated, Literal

import typer

from chesslang.grammar.catalog import Catalog


def dialect_names(incomplete: str) -> list[str]:
    return [name for name in Catalog.of().names() if name.startswith(incomplete)]


Files = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="FILE",
        help="Files, folders or zip archives. None, or -, is stdin.",
        show_default=False,
    ),
]
DialectName = Annotated[
    str | None,
    typer.Option(
        "--dialect",
        "-d",
        metavar="NAME",
        help="A dialect's name, or a .lark file. Detected if left out.",
        autocompletion=dialect_names,
    ),
]
TargetName = Annotated[
    str,
    typer.Option(
        "--to", metavar="NAME", help="The dialect to write.", autocompletion=dialect_names
    ),
]
GrammarDirs = Annotated[
    list[str] | None,
    typer.Option("--grammar-dir", metavar="FOLDER", help="A folder of your own grammar files."),
]
Encoding = Annotated[str, typer.Option(metavar="NAME", help="The input's text encoding.")]
NoRules = Annotated[
    bool, typer.Option("--no-rules", help="Replay moves that name their origin, legal or not.")
]
MaxErrors = Annotated[
    int, typer.Option(min=0, metavar="N", help="Show at most N errors and N warnings; 0 shows all.")
]
Jobs = Annotated[
    int | None,
    typer.Option(
        "--jobs",
        "-j",
        min=1,
        max=256,
        metavar="N",
        help="Processes for a large input. All cores if left out.",
    ),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Send the work to this Dask scheduler.")
]

Where = Annotated[
    str | None,
    typer.Option(
        metavar="QUERY", help='Only the games that match, as in WhiteElo >= 2400 and ECO ~ "B9".'
    ),
]
OutputPath = Annotated[
    str | None,
    typer.Option(
        "--output", "-o", metavar="FILE", help="Write here, and only if no game has an error."
    ),
]
Partial = Annotated[
    bool, typer.Option("--partial", help="Keep a game with an error, as far as that error.")
]

VariantName = Annotated[
    str | None,
    typer.Option(
        "--variant",
        metavar="NAME",
        help="The rules for games with no Variant tag, such as crazyhouse or 3check.",
    ),
]
MovesColumn = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="The column or field of CSV, JSON or Parquet with the moves."
    ),
]
Openings = Annotated[
    str | None,
    typer.Option(metavar="PATH", help="A table of opening names, to set the ECO and Opening tags."),
]
EnPassant = Annotated[
    Literal["legal", "always"],
    typer.Option(
        help="Write the en passant square if a capture is legal, or after every double step."
    ),
]

MAX_ERRORS = 100

SHARED = {
    name: Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation, default=default)
    for name, annotation, default in [
        ("files", Files, None),
        ("dialect", DialectName, None),
        ("variant", VariantName, None),
        ("moves_column", MovesColumn, None),
        ("no_rules", NoRules, False),
        ("encoding", Encoding, "utf-8"),
        ("grammar_dirs", GrammarDirs, None),
        ("max_errors", MaxErrors, MAX_ERRORS),
        ("where", Where, None),
        ("partial", Partial, False),
        ("openings", Openings, None),
        ("en_passant", EnPassant, "legal"),
        ("jobs", Jobs, None),
        ("scheduler", Scheduler, None),
    ]
}
"""The options that `driver.with_driver` can add to a command, by name."""

READING = (
    "files",
    "dialect",
    "variant",
    "moves_column",
    "no_rules",
    "encoding",
    "grammar_dirs",
    "max_errors",
)
PARALLEL = ("jobs", "scheduler")

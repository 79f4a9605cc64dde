"""The command `merge`."""

from typing import TYPE_CHECKING, Annotated

import typer

from chesslang.cli import options, terminal
from chesslang.cli.driver import Driver, with_driver
from chesslang.limits import MAX_GAME_CHARACTERS, MAX_GAME_TOKENS

if TYPE_CHECKING:
    from chesslang.registry.dialect import Dialect

_READING = [name for name in options.READING if name != "no_rules"]


@with_driver(*_READING, "where", "partial", "openings")
def merge(
    driver: Driver,
    max_plies: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="End every line after N plies (half-moves)."),
    ] = None,
    min_games: Annotated[
        int, typer.Option(min=1, metavar="N", help="Keep only the moves that N or more games have.")
    ] = 1,
    stats: Annotated[
        bool, typer.Option("--stats", help="Add a comment with each move's count and score.")
    ] = False,
    strip: Annotated[
        str,
        typer.Option(
            metavar="KINDS",
            help="Leave out any of the inputs' comments,variations,glyphs.",
            show_default=False,
        ),
    ] = "",
    to: options.TargetName = "pgn",
    output: options.OutputPath = None,
) -> None:
    """Merge games into one game with variations.

    The most played move comes first. Games from different start positions give one game each.

    \b
    Examples:
      chesslang merge --max-plies 12 --min-games 3 --stats games.pgn
      chesslang merge chapters/ -o repertoire.pgn
    """
    from chesslang.editing.merger import Merger, MergeVisitor
    from chesslang.visitors.convert import annotation_kinds, strip_annotations

    kinds, target = annotation_kinds(strip), driver.options.registry.dialect(to)
    merger = Merger(max_plies, min_games, stats)
    left_out: set[str] = set()
    with driver.open_output(output, target, holds_games=False) as writer:
        for games in driver.read(MergeVisitor):
            for game in games:
                if kinds:
                    strip_annotations(game.main_line, kinds)
                merger.add(game)
        for tree in merger.trees():
            text = target.exporter.format_game(tree, left_out)
            writer.write(text)
            if _is_too_long_to_read(text, target):
                advice = "shorten it with --max-plies or --min-games"
                terminal.print_message("note", f"chesslang cannot read a game this long; {advice}")
    terminal.note_left_out(target.name, left_out)


def _is_too_long_to_read(text: str, dialect: "Dialect") -> bool:
    if not MAX_GAME_TOKENS < len(text) <= MAX_GAME_CHARACTERS:
        return len(text) > MAX_GAME_CHARACTERS
    return len(dialect.reader.tokenize(text).instructions) > MAX_GAME_TOKENS

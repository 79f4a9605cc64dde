"""The library's function for merging games."""

from collections.abc import Iterable
from typing import Literal, overload

from chesslang.api.games import run
from chesslang.api.reading import Sources, split_games
from chesslang.diagnostics import ChesslangError
from chesslang.editing.merger import Merger, check_mergeable
from chesslang.model.replaying import build_tree
from chesslang.model.values import Game
from chesslang.model.views import GameView, make_game
from chesslang.registry.dialect import DEFAULT_DIALECT, built_in_dialect


@overload
def merge(
    games: Iterable[Game] | Game | Sources,
    *,
    max_plies: int | None = None,
    min_games: int = 1,
    stats: bool = False,
    by_start: Literal[False] = False,
) -> Game: ...


@overload
def merge(
    games: Iterable[Game] | Game | Sources,
    *,
    max_plies: int | None = None,
    min_games: int = 1,
    stats: bool = False,
    by_start: Literal[True],
) -> list[Game]: ...


def merge(
    games: Iterable[Game] | Game | Sources,
    *,
    max_plies: int | None = None,
    min_games: int = 1,
    stats: bool = False,
    by_start: bool = False,
) -> Game | list[Game]:
    """Merge games, or the games of a source, into one game with variations.

    The most played move comes first. Lines end after `max_plies` plies, and where fewer than
    `min_games` games go on. `stats` adds a comment with each move's count and score.

    One game cannot hold several start positions or variants. With `by_start`, the result is a
    list with a game for each. Without it, they raise ChesslangError.
    """
    merger = Merger(max_plies, min_games, stats)
    given, sources = split_games(games)
    for game in run(sources) if given is None else given:
        if not isinstance(game, Game):
            raise ChesslangError(f"only games can be merged, not {type(game).__name__}")
        tree = build_tree(game)
        check_mergeable(tree)
        merger.add(tree)
    pgn, trees = built_in_dialect(DEFAULT_DIALECT), enumerate(merger.trees(), 1)
    merged = [make_game(GameView(tree, pgn), "<merge>", number) for number, tree in trees]
    if by_start:
        return merged
    if not merged:
        raise ChesslangError("there are no games to merge")
    if len(merged) > 1:
        starts = f"these games have {len(merged):,} different start positions or variants"
        raise ChesslangError(f"{starts}; pass by_start=True to get a merged game for each")
    return merged[0]

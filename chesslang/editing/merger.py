"""Merges games into one game with variations, as for an opening repertoire.

The result is a trie of the games' moves, but no trie is built on the way. The input lines are
only stored. Then they are partitioned by their first move, each group by its next move, and so
on, as in a radix sort. A group that too few games share is dropped before any work is spent on it.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

from chesslang import ir
from chesslang.diagnostics import ChesslangError, InexpressibleError, count_of
from chesslang.interpreter.tree import GameTree, Line, PlayedGame
from chesslang.model.replaying import check_depth
from chesslang.rules.board import Board
from chesslang.rules.movegen import position_key
from chesslang.visitors.visitor import Output, Visitor
from chesslang.writer.tags import tags_of_other_moves

MAX_MERGED_PLIES = 20_000_000  # All of them are held in memory.

_Annotation = ir.Comment | ir.Nag


@dataclass(slots=True, eq=False)
class _InputLine:
    """The main line or a variation of an input game.

    `game` is the game's index. The dicts are keyed by how many of the line's moves come before.
    """

    game: int
    result: str | None
    """The game's result. It is None for a variation, which does not count in the statistics."""
    moves: list[int]
    annotations: dict[int, list[_Annotation]]
    variations: dict[int, list["_InputLine"]]


# A cursor is a place in an input line: the line, and the number of its moves before that place.
_Cursor = tuple[_InputLine, int]


@dataclass
class _Collection:
    """The games that start from one position."""

    start: Board
    tags: dict[str, str]
    """The tags on which all of them agree."""
    main_lines: list[_InputLine] = field(default_factory=list)
    comment_columns: dict[str, int] = field(default_factory=dict)


class Merger:
    """Collects games with `add`, and then makes one tree for each start position.

    Lines are cut after `max_plies` plies. A move is kept if it occurs in at least `min_games`
    games, in the main line or in a variation. With `stats`, each move from a main line gets a
    comment with the number of its games and their results.
    """

    def __init__(self, max_plies: int | None = None, min_games: int = 1, stats: bool = False):
        if max_plies is not None and max_plies < 1:
            raise ChesslangError(f"max_plies is at least 1, not {max_plies}")
        if min_games < 1:
            raise ChesslangError(f"min_games is at least 1, not {min_games}")
        self._max_plies = MAX_MERGED_PLIES if max_plies is None else max_plies
        self._min_games = min_games
        self._adds_stats = stats
        self._collections: dict[Hashable, _Collection] = {}
        self._plies = 0

    def add(self, game: GameTree) -> None:
        start, tags = game.main_line.start, tags_of_other_moves(game.tags)
        key = (start.variant_name(), position_key(start))
        collection = self._collections.setdefault(key, _Collection(start, tags))
        collection.tags = {
            name: value for name, value in collection.tags.items() if tags.get(name) == value
        }
        collection.comment_columns |= game.comment_columns()
        number, result = len(collection.main_lines), game.final_result()
        collection.main_lines.append(self._store(game.main_line, number, result, self._max_plies))
        if self._plies > MAX_MERGED_PLIES:
            limit = f"more than {MAX_MERGED_PLIES:,} plies"
            raise ChesslangError(f"cannot merge {limit}; limit each game with --max-plies")

    def _store(self, line: Line, game: int, result: str | None, plies: int) -> _InputLine:
        """Copy the first `plies` moves of a line, without the boards that the line holds."""
        stored = _InputLine(game, result, line.moves[:plies], {}, {})
        self._plies += len(stored.moves)
        for ply, annotation in line.annotations:
            if ply > plies:
                break
            if not isinstance(annotation, Line):
                stored.annotations.setdefault(ply, []).append(annotation)
                continue
            variation = self._store(annotation, game, None, plies - annotation.branch_ply)
            if variation.moves:
                stored.variations.setdefault(ply, []).append(variation)
            else:
                stored.annotations.setdefault(ply, []).extend(variation.annotations.get(0, []))
        return stored

    def trees(self) -> Iterator[GameTree]:
        """Yield the merged games, in the order in which their start positions first appeared."""
        for collection in self._collections.values():
            tree = GameTree(collection.start)
            tree.tags, tree.result = collection.tags, ir.UNFINISHED
            tree.comment_columns().update(collection.comment_columns)
            cursors = [(line, 0) for line in collection.main_lines]
            _annotate(tree.main_line, cursors)
            self._extend(tree.main_line, self._partition(cursors), 0)
            yield tree

    def _extend(self, line: Line, groups: list[list[_Cursor]], depth: int) -> None:
        """Extend a line to its end, given the cursors grouped by their next move.

        At each ply, the first group's move continues the line and the others start variations.
        """
        check_depth(depth)
        while groups:
            cursors, *others = groups
            starting = [
                (source, 0) for source, ply in cursors if ply == 1 and source.result is None
            ]
            _annotate(line, starting)
            source, ply = cursors[0]
            line.play(source.moves[ply - 1])
            _annotate(line, cursors)
            if self._adds_stats and (results := _results(cursors)):
                line.annotate(ir.Comment(_stats_text(results)))
            for other in others:
                self._extend(line.add_variation(), [other], depth + 1)
            groups = self._partition(cursors)

    def _partition(self, cursors: list[_Cursor]) -> list[list[_Cursor]]:
        """Advance each cursor by one move, and group them by that move, the most played first."""
        by_move: dict[int, list[_Cursor]] = {}
        pending = cursors.copy()
        for line, ply in pending:
            if ply < len(line.moves):
                by_move.setdefault(line.moves[ply], []).append((line, ply + 1))
                if line.variations:
                    pending += [(variation, 0) for variation in line.variations.get(ply + 1, ())]
        groups = list(by_move.values())
        if self._min_games > 1:
            groups = [group for group in groups if _count_games(group) >= self._min_games]
        if len(groups) > 1:
            groups.sort(key=lambda group: (len(_results(group)), _count_games(group)), reverse=True)
        return groups


def _count_games(cursors: list[_Cursor]) -> int:
    return len({line.game for line, _ in cursors})


def _results(cursors: list[_Cursor]) -> list[str]:
    """Return the results of the games whose main lines the cursors are on."""
    return [line.result for line, _ in cursors if line.result is not None]


def _annotate(line: Line, cursors: list[_Cursor]) -> None:
    """Add the NAGs and then the comments that stand at the cursors, each only once."""
    nags: dict[int, ir.Nag] = {}
    comments: dict[str, ir.Comment] = {}
    for source, ply in cursors:
        for annotation in source.annotations.get(ply, ()):
            if isinstance(annotation, ir.Nag):
                nags.setdefault(annotation.number, annotation)
            elif annotation.text:
                comments.setdefault(" ".join(annotation.text.split()), annotation)
    for nag in nags.values():
        line.annotate(nag)
    for comment in comments.values():
        line.annotate(comment)


def _stats_text(results: list[str]) -> str:
    """Describe a move's games, as in "4 games, +2 =1 -1, 62% for White"."""
    counts = Counter(results)
    wins, draws, losses = counts[ir.WHITE_WINS], counts[ir.DRAWN], counts[ir.BLACK_WINS]
    text = count_of(len(results), "game")
    if finished := wins + draws + losses:
        text += f", +{wins} ={draws} -{losses}, {(wins + draws / 2) / finished:.0%} for White"
    return text


def check_mergeable(game: GameTree) -> None:
    """Raise InexpressibleError for a game that was not played by known rules."""
    if game.has_unknown_variant:
        raise InexpressibleError("a game of an unsupported variant cannot be merged")
    if game.is_script or game.symbols or not game.has_rules:
        raise InexpressibleError("a game that was not played by the rules cannot be merged")


class MergeVisitor(Visitor):
    """Outputs each game that can be merged.

    The outputs are game trees, which cannot be sent between processes.
    """

    needs_annotations = True

    def visit_game(self, game: PlayedGame) -> list[Output]:
        check_mergeable(game)
        return [game]

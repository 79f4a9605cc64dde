"""Pickles games compactly, and loads what earlier releases pickled.

A game is stored as compressed JSON that holds its tags, its moves in UCI and their annotations.
The positions are replayed when it is loaded. Stored pickles name the `load_` functions of this
module, so those must go on reading everything that they have ever been given.
"""

import json
import zlib
from collections.abc import Callable
from dataclasses import astuple
from typing import Any

from chesslang import ir
from chesslang.diagnostics import ChesslangError
from chesslang.grammar.catalog import Catalog
from chesslang.interpreter.tree import Line
from chesslang.model.nodes import GameNode
from chesslang.model.parsing import find_uci_move
from chesslang.model.replaying import build_tree, start_tree
from chesslang.model.values import DialectInfo, Game, Position, Variation, all_lines
from chesslang.model.views import GameView, make_position
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect, built_in_dialect, user_dialect
from chesslang.rules.board import STANDARD_START

Reduced = tuple[Callable[..., object], tuple[object, ...]]

_GAME_FIELDS = ("file", "number", "line", "dialect", "tags", "operations", "result", "status")
# The fields of a move that replaying cannot give. Each is stored as one list for a whole line.
_MOVE_FIELDS = ("text", "line", "column", "clock", "evaluation", "mate")


def reduce_game(game: Game) -> Reduced | None:
    """Return how to pickle a game, or None if it cannot be replayed or is not plain data."""
    try:
        build_tree(game)
        text = json.dumps(_pack_game(game), separators=(",", ":"))
    except (ChesslangError, TypeError):
        return None
    return load_game, (zlib.compress(text.encode()),)


def _pack_game(game: Game) -> dict[str, object]:
    is_usual_start = game.start.variant == "standard" and game.start == make_position(
        STANDARD_START
    )
    return {
        "fields": [getattr(game, name) for name in _GAME_FIELDS],
        "answers": game.answers,
        "start": None if is_usual_start else astuple(game.start),
        "position": None if game.moves else astuple(game.position),
        "lines": [_pack_line(line) for line in all_lines(game)],
        "columns": game._comment_columns,
        "checked": None if game._checked_tags == game.tags else game._checked_tags,
    }


def _pack_line(line: Game | Variation) -> dict[str, object]:
    """Pack one line. Its annotations are listed by ply, with only a count for the variations."""
    moves = line.moves
    annotations = [[0, line.comments, line.glyphs, 0]] if line.comments or line.glyphs else []
    for ply, move in enumerate(moves, 1):
        if move.comments or move.glyphs or move.variations:
            annotations.append([ply, move.comments, move.glyphs, len(move.variations)])
    packed: dict[str, object] = {"uci": " ".join(move.uci for move in moves), "notes": annotations}
    for name in _MOVE_FIELDS:
        contents = [getattr(move, name) for move in moves]
        if contents.count(None) < len(moves):
            packed[name] = contents
    return packed


def load_game(compressed: bytes) -> Game:
    packed = json.loads(zlib.decompress(compressed))
    fields: dict[str, Any] = dict(zip(_GAME_FIELDS, packed["fields"], strict=True))
    start = _unpack_position(packed["start"]) or make_position(STANDARD_START)
    tree = start_tree(start, fields["status"] is not None)
    lines = [tree.main_line]
    for line, packed_line in zip(lines, packed["lines"], strict=True):
        lines += _unpack_line(line, packed_line, tree.has_rules)
    view = GameView(tree, built_in_dialect(DEFAULT_DIALECT))
    game = Game(
        comments=view.comments(0),
        glyphs=view.glyphs(0),
        moves=view.moves(0),
        start=start,
        position=_unpack_position(packed["position"]) or view.position(0),
        answers=tuple(packed["answers"]),
        **fields,
    )
    for value, packed_line in zip(all_lines(game), packed["lines"], strict=True):
        for name in packed_line.keys() & _MOVE_FIELDS:
            for move, content in zip(value.moves, packed_line[name], strict=True):
                vars(move)[name] = content
    vars(game)["_comment_columns"] = packed["columns"]
    if packed["checked"] is not None:
        vars(game)["_checked_tags"] = packed["checked"]
    return game


def _unpack_position(fields: list[Any] | None) -> Position | None:
    if fields is None:
        return None
    fen, cells, last_move, *others = fields
    return Position(fen, cells, last_move and tuple(last_move), *others)


def _unpack_line(line: Line, packed: dict[str, Any], has_rules: bool) -> list[Line]:
    """Play a packed line, and return its variations, which are still empty."""
    for uci in packed["uci"].split():
        line.play(find_uci_move(line, uci, has_rules))
    variations: list[Line] = []
    for ply, comments, glyphs, count in packed["notes"]:
        branches = [line.branch_at(ply - 1) for _ in range(count)]
        annotations: list[Any] = [*map(ir.Nag, glyphs), *map(ir.Comment, comments), *branches]
        line.annotations.extend((ply, annotation) for annotation in annotations)
        variations += branches
    return variations


def reduce_node(node: GameNode) -> Reduced:
    """Store a node as its game and the way to it, since a long chain would overflow the stack."""
    game, path = node.to_game(), []
    while node.parent is not None:
        path.append(node.parent.children.index(node))
        node = node.parent
    return load_node, (game, path[::-1])


def load_node(game: Game, path: list[int]) -> GameNode:
    node = game.edit()
    for index in path:
        node = node.children[index]
    return node


def reduce_dialect_info(info: DialectInfo) -> Reduced:
    """Store a user's dialect with the texts of its grammar files, which may later be gone."""
    dialect: Dialect | None = vars(info).get("_dialect")
    if dialect is None:
        return DialectInfo, astuple(info)
    is_built_in = dialect.catalog.is_built_in(dialect.path)
    return load_dialect_info, (astuple(info), None if is_built_in else dialect.catalog)


def load_dialect_info(fields: tuple[str, str, str, str], catalog: Catalog | None) -> DialectInfo:
    info = DialectInfo(*fields)
    dialect = built_in_dialect(info.name) if catalog is None else user_dialect(catalog, info.path)
    vars(info)["_dialect"] = dialect
    return info

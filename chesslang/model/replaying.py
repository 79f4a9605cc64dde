"""Turns a public Game, which a program may have changed, back into a game tree."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Integral
from typing import TypeVar

from chesslang import ir
from chesslang.diagnostics import ChesslangError, quoted
from chesslang.interpreter.tree import GameTree, Line
from chesslang.limits import MAX_VARIATION_DEPTH
from chesslang.model.parsing import find_uci_move
from chesslang.model.values import Game, Move, Position, Variation
from chesslang.registry.dialect import DEFAULT_DIALECT, built_in_dialect
from chesslang.rules.board import Board

_Item = TypeVar("_Item")
_LARGEST_NAG = 999_999_999


def build_tree(game: Game) -> GameTree:
    """Replay a game from its start. Raise ChesslangError if it cannot be played or written."""
    if game.tags != game._checked_tags:
        game = replace(game)  # This applies the changes that were made to the tags in place.
    if is_script(game):
        tree = GameTree(Board() if game.position.fen is None else game.position._state)
        tree.symbols = "" if game.position.fen else game.position._cells
        tree.placement_only = tree.is_script = True
    else:
        tree = start_tree(game.start, game.status is not None or not game.moves)
    tree.has_rules = game.status is not None
    tree.has_unknown_variant = bool(game._unknown_variant)
    tree.tags = checked_tags(game.tags)
    tree.operations.update(checked_tags(game.operations, "operation"))
    tree.comment_columns().update(game._comment_columns)
    tagged = built_in_dialect(DEFAULT_DIALECT).exporter.tags.by_role(tree.tags).get("result_tag")
    tree.result, tree.tagged_result = parse_result(game.result), parse_result(tagged)
    if game.result and not tree.result:
        raise ChesslangError(f"game {game.number}: {quoted(game.result)} is not a result")
    play_moves(tree, game)
    return tree


def is_script(game: Game) -> bool:
    """Return whether a game's final position comes from board commands, and not from moves."""
    return not game.moves and game.status is None and game.start != game.position


def start_tree(start: Position, has_rules: bool) -> GameTree:
    """Return a tree that has no moves yet."""
    board = start._state.copy()
    board.is_invalid = board.is_invalid or not has_rules
    tree = GameTree(board)
    tree.has_rules = has_rules
    return tree


def play_moves(tree: GameTree, game: Game) -> None:
    """Add a game's moves and annotations to an empty tree."""
    try:
        _fill_line(tree.main_line, game, tree.has_rules, 0)
    except ChesslangError as error:
        raise ChesslangError(f"game {game.number}: {error}") from None


def _fill_line(line: Line, given: Game | Variation, has_rules: bool, depth: int) -> None:
    check_depth(depth)
    _annotate(line, given)
    for move in checked_items(given.moves, Move, "moves"):
        line.play(find_uci_move(line, move.uci, has_rules))
        _annotate(line, move)
        if move.variations:
            for variation in checked_items(move.variations, Variation, "variations"):
                _fill_line(line.add_variation(), variation, has_rules, depth + 1)


def _annotate(line: Line, given: Game | Variation | Move) -> None:
    if given.glyphs:
        for number in checked_glyphs(given.glyphs):
            line.annotate(ir.Nag(number))
    if given.comments:
        for text in checked_comments(given.comments):
            line.annotate(ir.Comment(str(text).strip()))


def parse_result(text: object) -> str:
    """Return the result that a text such as "1-0" stands for, or NO_RESULT."""
    lowering = built_in_dialect(DEFAULT_DIALECT).lowering
    result = lowering.outcome("result", str(text)) if text else None
    return result.outcome if result else ir.NO_RESULT


def check_depth(depth: int) -> None:
    """Refuse variations that are nested too deeply to be read back."""
    if depth > MAX_VARIATION_DEPTH:
        raise ChesslangError(f"variations are nested more than {MAX_VARIATION_DEPTH} deep")


def checked_items(items: Iterable[_Item], item_type: type, name: str) -> tuple[_Item, ...]:
    """Return a field's items as a tuple, or raise ChesslangError if one has the wrong type."""
    expected = f"`{name}` is a tuple or list of {item_type.__name__}"
    if isinstance(items, str) or not isinstance(items, Iterable):
        raise ChesslangError(f"{expected}, not a single {type(items).__name__}")
    checked = tuple(items)
    for item in checked:
        if not isinstance(item, item_type):
            raise ChesslangError(f"{expected}, but it holds a {type(item).__name__}")
    return checked


def checked_comments(comments: Iterable[str]) -> tuple[str, ...]:
    texts = checked_items(comments, str, "comments")
    if any("\0" in text for text in texts):
        raise ChesslangError("a comment cannot hold a NUL character")
    return texts


def checked_glyphs(glyphs: Iterable[int]) -> tuple[int, ...]:
    numbers = tuple(map(int, checked_items(glyphs, Integral, "glyphs")))
    if not all(0 <= number <= _LARGEST_NAG for number in numbers):
        raise ChesslangError(f"`glyphs` holds the numbers of NAGs, such as 1 for `!`: {numbers}")
    return numbers


def checked_tags(tags: Mapping[str, object], noun: str = "tag") -> dict[str, str]:
    """Return tags or operations with their values as text, so that a rating may be a number."""
    if not isinstance(tags, Mapping):
        raise ChesslangError(f"`{noun}s` is a dict, not a {type(tags).__name__}")
    for name, value in tags.items():
        if not isinstance(name, str):
            raise ChesslangError(f"the name of a {noun} is a str, not {name!r}")
        is_missing = value is None or value != value  # The second is for NaN.
        if is_missing or isinstance(value, bytes) or "\0" in str(value):
            raise ChesslangError(
                f"the {noun} {quoted(name)} cannot be {value!r}; give text, or omit it"
            )
    return {str(name): str(value) for name, value in tags.items()}

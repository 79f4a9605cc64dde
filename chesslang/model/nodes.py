"""Defines the editable form of a game: a tree with one node for each move.

A `Game` keeps a variation inside the move that it replaces, as PGN does. In this tree, the first
move of a variation is a sibling of that move. The code recurses only into nested variations, so a
line may be of any length.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from chesslang import ir
from chesslang.diagnostics import ChesslangError
from chesslang.grammar.variant_names import canonical_variant
from chesslang.model.changes import start_from, with_annotations
from chesslang.model.replaying import check_depth, checked_glyphs, checked_items, start_tree
from chesslang.model.values import DialectName, Game, Move, Position, RarelyNone, Variation
from chesslang.model.views import GameView, make_game, make_position
from chesslang.registry.dialect import DEFAULT_DIALECT, built_in_dialect
from chesslang.rules.board import STANDARD_START


class _Header:
    """Holds what all the nodes of a tree share: the game without its moves, and its tags."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self.tags = dict(game.tags)

    def game(self) -> Game:
        """Return the game with the current tags. A new FEN or Variant tag changes its start."""
        if self.tags != self._game.tags:
            self._game = replace(self._game, tags=dict(self.tags))
        return self._game


class GameNode:
    """A move in an editable game or, for the root, the position before the first move.

    The constructor makes a root. It starts from `start`, or else from the FEN tag, or else from
    the initial position of the variant.
    """

    __slots__ = (
        "_empty_variations",
        "_header",
        "_move",
        "_nested_in",
        "_parent",
        "_starting_glyphs",
        "children",
        "comments",
        "glyphs",
        "starting_comments",
    )

    def __init__(
        self,
        tags: Mapping[str, str] | None = None,
        *,
        start: Position | None = None,
        variant: str | None = None,
    ) -> None:
        self._attach(_Header(_new_game(tags or {}, start, variant)), None, None)

    def _attach(self, header: _Header, parent: "GameNode | None", move: Move | None) -> None:
        self._header, self._parent, self._move = header, parent, move
        self.children: list[GameNode] = []
        """The moves that can follow. The first continues this line, and the rest are variations."""
        self.comments: list[str] = list(move.comments) if move else []
        self.glyphs: list[int] = list(move.glyphs) if move else []
        self.starting_comments: list[str] = []
        """The comments that stand before the move, such as those that open a variation."""
        # These three hold oddities of PGN, so that a game survives editing exactly as it was.
        self._starting_glyphs: tuple[int, ...] = ()
        self._empty_variations: tuple[Variation, ...] = ()
        self._nested_in: GameNode | None = None  # In `1. e4 (1. d4 (1. c4))`, c4 is nested in d4.

    def _add_child(self, move: Move) -> "GameNode":
        child = GameNode.__new__(GameNode)
        child._attach(self._header, self, move)
        self.children.append(child)
        return child

    @property
    def parent(self) -> "GameNode | None":
        """The node before this one, or None for the root."""
        return self._parent

    @property
    def move(self) -> Move | RarelyNone:
        """The move with this node's comments and glyphs but no variations. None for the root."""
        return self._move and with_annotations(self._move, self.comments, self.glyphs, ())

    @property
    def position(self) -> Position:
        """The position after the move."""
        return self._move.position if self._move else self._header.game().start

    @property
    def tags(self) -> dict[str, str]:
        """The tags of the whole game."""
        return self._header.tags

    @tags.setter
    def tags(self, tags: Mapping[str, str]) -> None:
        self._header.tags = dict(tags)

    @property
    def clock(self) -> float | None:
        """The seconds left after the move, or None. The value is stored in `comments`."""
        return self.move.clock if self._move else None

    @clock.setter
    def clock(self, seconds: float | None) -> None:
        self._set_reading(clock=seconds)

    @property
    def evaluation(self) -> float | None:
        """The evaluation in pawns from White's point of view, or None. It is in `comments`."""
        return self.move.evaluation if self._move else None

    @evaluation.setter
    def evaluation(self, pawns: float | None) -> None:
        self._set_reading(evaluation=pawns)

    @property
    def mate(self) -> int | None:
        """The number of moves to mate, negative if Black mates, or None. It is in `comments`."""
        return self.move.mate if self._move else None

    @mate.setter
    def mate(self, moves: int | None) -> None:
        self._set_reading(mate=moves)

    def _set_reading(self, **reading: Any) -> None:
        """Rewrite `comments` with a new value for one of `clock`, `evaluation` and `mate`."""
        if self._move is None:
            raise ChesslangError(f"the root has no move, so it has no {min(reading)}")
        self.comments = list(replace(self.move, **reading).comments)

    def add(self, move: str | Move, dialect: DialectName = DEFAULT_DIALECT) -> "GameNode":
        """Add a move as this node's last child, and return that child.

        If a child already has the move, it is returned instead. Either way, the child gains any
        comments and glyphs that come with the move. Raise NotationError if the move is not legal.
        """
        played, line = self.position._play(move, dialect)
        same = (child for child in self.children if child._move and child._move.uci == played.uci)
        child = next(same, None) or self._add_child(played)
        if isinstance(move, Move):
            _extend_with_new(child.comments, move.comments)
            _extend_with_new(child.glyphs, move.glyphs)
        for ply, annotation in line.annotations:
            if isinstance(annotation, ir.Nag):
                _extend_with_new(child.glyphs, [annotation.number])
            elif isinstance(annotation, ir.Comment):
                comments = child.comments if ply else child.starting_comments
                _extend_with_new(comments, [annotation.text])
        return child

    def promote(self) -> None:
        """Make this move its parent's first child, so that it continues the parent's line."""
        siblings = self._siblings("promoted")
        siblings.remove(self)
        siblings.insert(0, self)
        for sibling in siblings:
            sibling._nested_in = None

    def remove(self) -> None:
        """Remove this move, with all that follows it. The next sibling takes its place."""
        self._siblings("removed").remove(self)

    def _siblings(self, action: str) -> "list[GameNode]":
        """Return the parent's list of children, or raise an error that names the `action`."""
        if self._parent is None:
            raise ChesslangError(f"the root cannot be {action}")
        if self not in self._parent.children:
            raise ChesslangError(f"this move cannot be {action}: it is no longer in the game")
        return self._parent.children

    def walk(self) -> "Iterator[GameNode]":
        """Yield this node and all its descendants, depth first, in pre-order.

        The tree may be changed during the walk. A node that has been removed from its parent by
        the time its turn comes is skipped.
        """
        pending = [self]
        while pending:
            node = pending.pop()
            if node is self or node._is_attached():
                yield node
                if node is self or node._is_attached():
                    pending += reversed(node.children)

    def _is_attached(self) -> bool:
        return self._parent is None or self in self._parent.children

    def to_game(self) -> Game:
        """Return the whole game that this node is part of. Later edits do not change it."""
        root = self
        while root._parent is not None:
            root._siblings("made into a game")
            root = root._parent
        header = self._header.game()
        first = _first_child(root)
        comments = _comments_before(root.comments, first)
        moves = _line_from(first, 0) if first else header.moves
        game = replace(header, comments=comments, glyphs=checked_glyphs(root.glyphs), moves=moves)
        _ = game.position  # This raises the error, if a new start has made a move illegal.
        return game

    def __repr__(self) -> str:
        name = (self._move.san or self._move.uci) if self._move else "root"
        children = " ".join(child.move.san or child.move.uci for child in self.children)
        return f"<GameNode {name}{', then ' if children else ''}{children}>"

    def __reduce__(self) -> tuple[object, ...]:
        from chesslang.model.pickling import reduce_node

        return reduce_node(self)

    def _repr_svg_(self) -> str:
        return self.position._repr_svg_()


def _extend_with_new(items: list[Any], more: Iterable[object]) -> None:
    items += [item for item in more if item not in items]


def _new_game(tags: Mapping[str, str], start: Position | None, variant: str | None) -> Game:
    if start is not None and not isinstance(start, Position):
        raise ChesslangError("`start` is a Position, such as Position.from_fen() returns")
    position = start or make_position(STANDARD_START)
    if variant:
        position = start_from(position, "", canonical_variant(variant))
    view = GameView(start_tree(position, True), built_in_dialect(DEFAULT_DIALECT))
    game = replace(make_game(view, "<game>"), tags=tags)
    has_other_rules = variant and game.variant != position.variant
    if has_other_rules or (start and not game.start.fen.startswith(start.fen.split()[0])):
        raise ChesslangError("the FEN and Variant tags contradict `start` or `variant`")
    return game


# From a game to nodes.


def root_of(game: Game) -> GameNode:
    """Return the root of an editable copy of a game."""
    root = GameNode.__new__(GameNode)
    root._attach(_Header(replace(game, moves=()) if game.moves else replace(game)), None, None)
    root.comments, root.glyphs = list(game.comments), list(game.glyphs)
    _add_line(root, game.moves, 0)
    return root


def _add_line(parent: GameNode, moves: tuple[Move, ...], depth: int) -> None:
    """Add a line of moves below a node, with their variations. `depth` is its nesting level."""
    check_depth(depth)
    for move in moves:
        node = parent._add_child(move)
        node._empty_variations = tuple(line for line in move.variations if not line.moves)
        for variation in move.variations:
            if variation.moves:
                index = len(parent.children)
                _add_line(parent, variation.moves, depth + 1)
                first = parent.children[index]
                first.starting_comments = list(variation.comments)
                first._starting_glyphs, first._nested_in = variation.glyphs, node
        parent = node


# From nodes to a game.


def _line_from(first: GameNode, depth: int) -> tuple[Move, ...]:
    """Return the moves from a node to the end of its line, with their variations."""
    check_depth(depth)
    moves = []
    node: GameNode | None = first
    while node is not None:
        following = _first_child(node)
        variations = []
        for sibling in _variations_of(node):
            comments = checked_items(sibling.starting_comments, str, "starting_comments")
            line = _line_from(sibling, depth + 1)
            variations.append(Variation(line, comments, sibling._starting_glyphs))
        glyphs = node.glyphs
        if node._starting_glyphs and (node is not first or depth == 0):
            glyphs = [*node._starting_glyphs, *glyphs]  # It no longer starts a variation.
        assert node._move is not None
        comments = _comments_before(node.comments, following)
        moves.append(
            with_annotations(node._move, comments, glyphs, (*variations, *node._empty_variations))
        )
        node = following
    return tuple(moves)


def _first_child(node: GameNode) -> GameNode | None:
    for child in checked_items(node.children, GameNode, "children"):
        if child._parent is not node:
            raise ChesslangError("`children` holds a node of another parent; use add() instead")
    return node.children[0] if node.children else None


def _variations_of(node: GameNode) -> list[GameNode]:
    """Return the siblings of a node that are written as variations of its move."""
    siblings = node._parent.children if node._parent else []
    owned = []
    for index, sibling in enumerate(siblings[1:], 1):
        is_nested = sibling._nested_in is not None and sibling._nested_in in siblings[:index]
        if (sibling._nested_in if is_nested else siblings[0]) is node:
            owned.append(sibling)
    return owned


def _comments_before(comments: list[str], following: GameNode | None) -> tuple[str, ...]:
    """Return the comments between one node and its first child."""
    starting = following.starting_comments if following else ()
    return checked_items(comments, str, "comments") + checked_items(starting, str, "comments")

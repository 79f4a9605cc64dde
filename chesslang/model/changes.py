"""Keeps a value's fields consistent after `dataclasses.replace`.

Several fields say the same thing twice: a move's `san` and `uci`, its `clock` and its comments, a
game's `result` and its Result tag. The one that the program changed wins, and the others follow
it. A change that cannot take effect raises ChesslangError, so that none is lost in silence.
"""

from collections.abc import Iterable
from contextlib import suppress
from copy import copy

from chesslang import ir
from chesslang.diagnostics import ChesslangError, NotationError, quoted
from chesslang.grammar.variant_names import canonical_variant
from chesslang.model.lazy import copy_with, link
from chesslang.model.readings import read_comments, with_clock, with_score
from chesslang.model.replaying import (
    checked_comments,
    checked_glyphs,
    checked_items,
    checked_tags,
    is_script,
    parse_result,
    play_moves,
    start_tree,
)
from chesslang.model.values import Game, Move, Position, Variation
from chesslang.model.views import GameView, make_position, result_text
from chesslang.registry.dialect import DEFAULT_DIALECT, built_in_dialect
from chesslang.rules.board import is_initial_position
from chesslang.rules.variants import start_position

_DERIVED_FROM_MOVE = ("position", "origin", "target", "piece", "captured", "promotion")
_READINGS = ("clock", "evaluation", "mate")


def apply_move_changes(move: Move, original: Move | None) -> None:
    """Finish a move that `replace` made from `original`, or that a program constructed."""
    stored = vars(move)
    stored["comments"] = checked_comments(move.comments)
    stored["glyphs"] = checked_glyphs(move.glyphs)
    stored["variations"] = checked_items(move.variations, Variation, "variations")
    changed = {name for name in _READINGS if stored[name] != getattr(original, name, None)}
    if original is not None:
        _change_move(move, original)
    if "clock" in changed:
        stored["comments"] = with_clock(move.comments, move.clock)
    if changed & {"evaluation", "mate"}:
        # A new evaluation replaces an old mate, and a new mate an old evaluation.
        pawns, mate = move.evaluation, move.mate
        if pawns is not None and mate is not None:
            pawns, mate = (stored[name] if name in changed else None for name in _READINGS[1:])
        stored["comments"] = with_score(move.comments, pawns, mate)
    if original is not None:
        stored.update(_readings_after_change(move.comments, original, changed))


def _change_move(move: Move, original: Move) -> None:
    """Play a new `san` or `uci` in the position that the old move was played in."""
    played, before = original, original._before
    if move.san != original.san:
        if before is None:
            raise ChesslangError("this move does not know the position that it was played in")
        played = before.play(move.san)
        if move.uci not in (original.uci, played.uci):
            raise ChesslangError(f"{quoted(move.san)} and {quoted(move.uci)} are different moves")
    elif move.uci != original.uci and before is not None:
        # It may be meant for another position. If so, the game that it joins will play it.
        vars(move)["_before"] = None
        with suppress(NotationError):
            played = before.play(move.uci, "uci")
    for name in _DERIVED_FROM_MOVE:
        if getattr(move, name) not in (getattr(original, name), getattr(played, name)):
            raise ChesslangError(f"`{name}` follows from the move; change `san` or `uci` instead")
    if played is not original:
        names = ("san", "uci", "text", "line", "column", "_before", *_DERIVED_FROM_MOVE)
        vars(move).update({name: getattr(played, name) for name in names})


def _readings_after_change(
    comments: tuple[str, ...], original: Move, changed: set[str]
) -> dict[str, object]:
    """Return the readings that new comments alter, and those that are named in `changed`.

    The others stay as they are, because a user's layout may have read them.
    """
    if comments == original.comments and not changed:
        return {}
    mover = 1 - original.position._state.turn
    old, new = read_comments(original.comments, mover), read_comments(comments, mover)
    return {name: new[name] for name in _READINGS if name in changed or new[name] != old[name]}


def with_annotations(
    move: Move, comments: Iterable[str], glyphs: Iterable[int], variations: tuple[Variation, ...]
) -> Move:
    """Do as `replace` does for these fields, but leave the move's other fields uncomputed."""
    texts = checked_comments(comments)
    changes = {"comments": texts, "glyphs": checked_glyphs(glyphs), "variations": variations}
    copy: Move = copy_with(move, changes | _readings_after_change(texts, move, set()))
    return copy


def apply_game_changes(game: Game, original: Game) -> None:
    """Finish a game that `replace` made from `original`."""
    stored = vars(game)
    stored["comments"] = checked_comments(game.comments)
    stored["glyphs"] = checked_glyphs(game.glyphs)
    stored["_comment_columns"] = original._comment_columns
    if not isinstance(game.start, Position):
        raise ChesslangError("`start` is a Position, such as Position.from_fen() returns")
    changed_tags = _changed_role_tags(game, original)
    _change_result(game, original, changed_tags.get("result_tag"))
    _change_start(game, original, changed_tags)
    if game.moves is not original.moves or game.start is not original.start:
        stored["moves"] = checked_items(game.moves, Move, "moves")
        if game.moves or not is_script(original):
            _replay(game, original)
    elif not is_script(original):
        _check_ending(game, original, original.position, original.status)


def _changed_role_tags(game: Game, original: Game) -> dict[str, str]:
    """Return the new values of the Result, FEN and Variant tags, by role. Check new names too."""
    tags, writer = checked_tags(game.tags), built_in_dialect(DEFAULT_DIALECT).exporter.tags
    for name in tags.keys() - original._checked_tags.keys():
        if not writer.holds_name(name):
            raise ChesslangError(f"{quoted(name)} cannot be the name of a tag")
    old = writer.by_role(original._checked_tags)
    return {role: value for role, value in writer.by_role(tags).items() if value != old.get(role)}


def _set_tag(game: Game, role: str, value: str) -> None:
    """Change the tag that has a role, if the game has that tag."""
    names = built_in_dialect(DEFAULT_DIALECT).exporter.tags.by_role({tag: tag for tag in game.tags})
    if role in names:
        vars(game)["tags"] = {**game.tags, names[role]: value}


def _change_result(game: Game, original: Game, new_tag: str | None) -> None:
    is_new = game.result != original.result
    for text in (new_tag, game.result if is_new else None):
        if text is not None and not parse_result(text):
            raise ChesslangError(f"{quoted(str(text))} is not a result: use 1-0, 0-1, 1/2-1/2 or *")
    if new_tag is not None:
        if is_new and parse_result(new_tag) != (parse_result(game.result) or ir.UNFINISHED):
            raise ChesslangError(f"`result` is {game.result}, but the Result tag is {new_tag}")
        vars(game)["result"] = result_text(parse_result(new_tag))
    elif is_new:
        _set_tag(game, "result_tag", game.result or result_text(ir.UNFINISHED) or "")


def _change_start(game: Game, original: Game, changed_tags: dict[str, str]) -> None:
    start, is_new = game.start, game.start is not original.start and game.start != original.start
    fen, variant = changed_tags.get("position_tag", "").strip(), changed_tags.get("variant_tag")
    if fen or variant is not None:
        tagged = start_from(start, fen, canonical_variant(variant))
        has_other_rules = start._variant and start.variant != tagged.variant
        if is_new and (has_other_rules or tagged.board != start.board or tagged.turn != start.turn):
            raise ChesslangError("`start` is not the position that the FEN and Variant tags give")
        vars(game)["start"] = tagged
    elif is_new:
        _set_tag(game, "position_tag", start.fen)


def start_from(start: Position, fen: str, variant: str) -> Position:
    """Return a start position with another FEN or another variant, whichever is not empty."""
    variant = variant or start._stated_variant
    if not fen and is_initial_position(start._state):
        return make_position(start_position(variant))
    return make_position(
        Position.from_fen(fen or start.fen, variant)._state, always_en_passant=True
    )


def _replay(game: Game, original: Game) -> None:
    """Play the moves again, and take `position`, `status` and any stale move from that."""
    tree = start_tree(game.start, original.status is not None)
    view, stored = GameView(tree, built_in_dialect(DEFAULT_DIALECT)), vars(game)
    try:
        play_moves(tree, game)
    except ChesslangError as error:
        # A program may hold such a game, so the error waits until it is written or its end is read.
        view.failure = copy(error)
        del stored["position"], stored["status"]
        link(game, view, 0)
        return
    position, status = view.position(0), view.status(0)
    _check_ending(game, original, position, status)
    pairs = zip(game.moves, view.moves(0), strict=True)
    moves = [given if _is_current(given, played) else played for given, played in pairs]
    stored.update(moves=tuple(moves), position=position, status=status)


def _is_current(given: Move, played: Move) -> bool:
    """Return whether a move was made in the position that it now stands in."""
    return given._before == played._before


def _check_ending(game: Game, original: Game, position: Position, status: str | None) -> None:
    if game.position not in (original.position, position):
        raise ChesslangError("`position` follows from the moves; change `moves` or `start` instead")
    if game.status not in (original.status, status):
        raise ChesslangError("`status` follows from the moves; change `moves` or `start` instead")

"""From a value of the library, perhaps a changed one, back to a game that can be written."""

from chesslang import ir
from chesslang.diagnostics import ChesslangError, quoted
from chesslang.interpreter.problems import turn_name
from chesslang.interpreter.resolve import find_plain_move, resolve
from chesslang.interpreter.tree import GameTree, Line
from chesslang.interpreter.unchecked import unchecked_move
from chesslang.model.values import Game, Move, Variation
from chesslang.registry.dialect import DEFAULT_DIALECT, built_in_dialect
from chesslang.rules.board import NO_MOVE, Board


def build_tree(game: Game) -> GameTree:
    """Its `start`, `moves` and `result` count; `position` and `status` follow from them."""
    pgn = built_in_dialect(DEFAULT_DIALECT)
    is_script = game.status is None and not game.moves and game.start != game.position
    start = game.position if is_script else game.start
    played = GameTree(Board() if start.fen is None else start._state)
    played.symbols, played.placement_only = "" if start.fen else start._cells, is_script
    played.tags = {name: str(value) for name, value in game.tags.items()}
    played.operations.update(game.operations)
    tagged = pgn.exporter.tags.by_role(played.tags).get("result_tag", "")
    played.result, played.tagged_result = (
        found.outcome if (found := pgn.lowering.outcome("result", text)) else ir.NO_RESULT
        for text in (game.result or "", tagged)
    )
    if game.result and not played.result:
        raise ChesslangError(f"game {game.number}: {quoted(game.result)} is not a result")
    _fill(played.main_line, game, game)
    return played


def _fill(line: Line, given: Game | Variation, game: Game) -> None:
    _annotate(line, given)
    for move in given.moves:
        line.play(_found(line, move, game))
        _annotate(line, move)
        for variation in move.variations:
            branch = line.branch_at(len(line.moves) - 1)
            line.annotations.append((len(line.moves), branch))
            _fill(branch, variation, game)


def _annotate(line: Line, given: Game | Variation | Move) -> None:
    line.annotations.extend([(len(line.moves), ir.Nag(number)) for number in given.glyphs])
    line.annotations.extend(
        [(len(line.moves), ir.Comment(text.strip())) for text in given.comments]
    )


def _found(line: Line, move: Move, game: Game) -> int:
    pattern, found = built_in_dialect("uci").read(move.uci), NO_MOVE
    if isinstance(pattern, ir.MovePattern):
        quick = unchecked_move if game.status is None else find_plain_move
        found = quick(line.position, pattern)
        found = found if found != NO_MOVE else next(iter(resolve(line, pattern)), NO_MOVE)
    if found == NO_MOVE:
        turn = turn_name(line.position)
        raise ChesslangError(f"game {game.number}: {quoted(move.uci)} is not legal as {turn}")
    return found

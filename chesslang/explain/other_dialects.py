"""Tells whether text that fails in one dialect would make sense in another."""

from collections.abc import Iterable

from chesslang import ir
from chesslang.interpreter.resolve import resolve
from chesslang.interpreter.tree import Line, PlayedGame
from chesslang.parser.tokens import SourceSpan
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect
from chesslang.registry.lookup import Registry

_MAX_RECALLED_TOKENS = 60
_MAX_TRIED_DIALECTS = 8
_MAX_TRIED_CHARACTERS = 20_000


def other_readings(
    registry: Registry, dialect: Dialect, text: str, line: Line | None
) -> dict[Dialect, list[int]]:
    """Return the other dialects that read a statement, each with the legal moves that it finds.

    If the position is known, a dialect that finds no legal move is left out.
    """
    readings = {}
    for other in registry.all_dialects():
        statement = other.read(text)
        if other.name == dialect.name or statement.kind == ir.ERROR:
            continue
        if not isinstance(statement, ir.MovePattern) or line is None:
            readings[other] = list[int]()
        elif moves := resolve(line, statement):
            readings[other] = moves
    default = next((other for other in readings if other.name == DEFAULT_DIALECT), None)
    if default is None:
        return readings
    # Most dialects read what the default one does. Only those that add something are named.
    return {
        other: moves
        for other, moves in readings.items()
        if other is default
        or moves != readings[default]
        or (_writes(other, text, line, moves) and not _writes(default, text, line, moves))
    }


def dialects_where_legal(
    registry: Registry, dialect: Dialect, span: SourceSpan, line: Line
) -> list[str]:
    """Name the dialects in which an illegal move is legal, and the earlier moves mean the same.

    This happens where one letter stands for different pieces in two languages.
    """
    text, earlier = span.text(), _earlier_moves(span)
    return [
        other.name
        for other, moves in other_readings(registry, dialect, text, line).items()
        if other.grammar.layout is dialect.grammar.layout
        and _writes(other, text, line, moves)
        and all(_role(other, move_text) == role for move_text, role in earlier)
    ]


def dialect_advice(candidates: Iterable[Dialect], game: PlayedGame) -> str:
    """Advise --dialect if one of the candidates plays the whole game, and else return ""."""
    raw = game.raw
    if raw.end - raw.begin > _MAX_TRIED_CHARACTERS:
        return ""
    text = raw.buffer.text[raw.begin : raw.end]
    tried = list(candidates)[:_MAX_TRIED_DIALECTS]
    names = [other.name for other in tried if _plays(other, text, game.has_rules)]
    if not names:
        return ""
    choice = f" {names[0]}" if len(names) == 1 or names[0] == DEFAULT_DIALECT else ""
    return f"if the file is in another notation, say so with --dialect{choice}"


def _plays(dialect: Dialect, text: str, rules: bool) -> bool:
    play = dialect.interpreter(rules=rules, annotations=False).play
    return not any(play(game).failed for game in dialect.reader.read_text(text))


def _writes(dialect: Dialect, text: str, line: Line | None, moves: list[int]) -> bool:
    """Return whether a text is one of the dialect's own two best ways to write one of the moves."""
    if line is None:
        return False
    return any(text in dialect.formatter.all_texts(line, move)[:2] for move in moves)


def _role(dialect: Dialect, text: str) -> int | None:
    move = dialect.read(text)
    return move.role if isinstance(move, ir.MovePattern) else None


def _earlier_moves(span: SourceSpan) -> list[tuple[str, int]]:
    """Return the texts of the game's last moves, each with the piece that it proved to name."""
    moves = []
    for index in reversed(range(max(span.index - _MAX_RECALLED_TOKENS, 0), span.index)):
        token = span.buffer.instructions[index]
        if isinstance(token, ir.Tag | ir.Result):
            break
        if isinstance(token, ir.MovePattern):
            moves.append((span.buffer.token_text(index), token.role))
    return moves

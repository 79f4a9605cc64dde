"""Reads the text of a `reaches` condition, which is a position or moves in any dialect."""

from lark import Token

from chesslang import ir
from chesslang.diagnostics import NotationError, quoted
from chesslang.interpreter.tree import PlayedGame
from chesslang.query.conditions import Reaches
from chesslang.query.errors import QUERY_FILE, QueryProblem, problem_at, span_of
from chesslang.query.type_rules import unquote
from chesslang.registry.lookup import Registry
from chesslang.snippet import play_text


def build_reaches(token: Token, registry: Registry, variant: str) -> Reaches:
    """Play the quoted text, and make the condition for the position that it ends in."""
    text = unquote(token)
    try:
        snippet = play_text(text, registry=registry, file=QUERY_FILE, variant=variant)
        snippet.raise_errors()
    except NotationError as failure:
        error = failure.diagnostics[0]
        start = span_of(token)[0] + error.column
        span = (start, start + max(error.end_column - error.column, 1))
        if text != token[1:-1] or error.line > 1:  # The columns do not apply to the query.
            span = span_of(token)
        raise QueryProblem(*span, error.message, error.help, error._label) from None
    if len({id(game) for game in snippet.games}) != 1 or not _gives_position(snippet.games[0]):
        raise problem_at(token, "`reaches` takes one position, or the moves that lead to it")
    game = snippet.games[0]
    _refuse_unused_parts(token, game)
    line, set_up = game.main_line, game.set_up
    return Reaches(
        line.position,
        has_turn=bool(line.moves) or not game.placement_only,
        has_state=not line.moves and set_up is not None and "castling_rights" in set_up.spans,
    )


def _gives_position(game: PlayedGame) -> bool:
    return bool(game.main_line.moves or game.set_up)


def _refuse_unused_parts(token: Token, game: PlayedGame) -> None:
    """Refuse whatever looks as if it narrowed or widened the search, but would not."""
    raw = game.raw
    for index in range(raw.first, raw.last):
        part, written = raw.buffer.instructions[index], quoted(raw.buffer.token_text(index))
        if part.kind == ir.VARIATION_START:
            advice = "write a `reaches` for each line, and join them with `or`"
            raise problem_at(token, "`reaches` cannot use a variation", advice)
        is_result = isinstance(part, ir.Result) and part.outcome != ir.UNFINISHED
        is_tag = isinstance(part, ir.Tag) and not isinstance(
            part.meaning, ir.SetUp | ir.VariantName
        )
        if is_result or is_tag or part.kind in (ir.OPERATION, ir.TITLE):
            advice = 'test a tag or a result in a condition of its own: and Result = "1-0"'
            raise problem_at(token, f"`reaches` cannot use {written}", advice)

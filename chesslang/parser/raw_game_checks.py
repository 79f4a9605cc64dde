"""Checks raw games after they are split and before any move is played."""

import re
from contextlib import suppress

from chesslang import ir
from chesslang.codes import Code
from chesslang.diagnostics import quoted
from chesslang.limits import MAX_GAME_CHARACTERS, MAX_GAME_TOKENS
from chesslang.parser.error_tokens import ENCODING_ADVICE
from chesslang.parser.lowering import Lowering
from chesslang.parser.splitter import RawGame

_FOREIGN_RUN = re.compile("[\ud800-\udfff]+|\0+")
_MAX_FORFEIT_LENGTH = 20
_HEADER_KINDS = (ir.TAG, ir.COMMENT, ir.TITLE)
_TOO_LONG = ir.ErrorToken(
    "statement",
    Code.LIMIT_EXCEEDED,
    f"this game has more than {MAX_GAME_TOKENS:,} tokens or {MAX_GAME_CHARACTERS:,} characters",
)


def is_too_long(game: RawGame) -> bool:
    return game.last - game.first > MAX_GAME_TOKENS or game.end - game.begin > MAX_GAME_CHARACTERS


def enforce_limits(games: list[RawGame]) -> None:
    """Truncate each game that is too long and give it an error. Its later parts become empty."""
    for game in games:
        if game.continues:
            game.last, game.opener = game.first, -1
            game.problems.clear()
        elif is_too_long(game):
            game.last, game.is_truncated = min(game.last, game.first + MAX_GAME_TOKENS), True
            if game.last > game.first:
                game.problems.append((game.last - 1, _TOO_LONG))


def read_forfeit(game: RawGame, lowering: Lowering) -> None:
    """Turn the last token of a game with no result into one, if it is the sign of a forfeit.

    Such signs, as `+/-` and `0-0`, also spell a NAG or a move. They are a result if the game has
    no moves, or if its result tag says the same and no move number announces a move.
    """
    buffer, index = game.buffer, game.last - 1
    while index > game.first and buffer.instructions[index].kind == ir.COMMENT:
        index -= 1
    kind = buffer.instructions[index].kind
    if kind not in (ir.MOVE, ir.NAG, ir.ERROR):
        return
    text = buffer.token_text(index)[:_MAX_FORFEIT_LENGTH]
    result = lowering.outcome("forfeit_result", text)
    if result is None:
        return
    before = buffer.instructions[game.first : index]
    tags = [token for token in before if isinstance(token, ir.Tag) and token.meaning]
    is_tagged = any(tag.value.strip() == text for tag in tags)
    if all(token.kind in _HEADER_KINDS for token in before):
        if is_tagged or not any(isinstance(tag.meaning, ir.SetUp) for tag in tags):
            buffer.instructions[index] = result
    elif is_tagged and kind != ir.MOVE:
        buffer.instructions[index] = result
    elif is_tagged and before[-1].kind != ir.MOVE_NUMBER:
        buffer.instructions[index] = result
        message = f"{quoted(text)} is read as the result, not as a move"
        advice = "if it is a move, add the result after it"
        warning = ir.LexWarning(
            Code.AMBIGUOUS_RESULT, message, None, advice, "the tags say the same"
        )
        game.problems.append((index, warning))


def warn_of_foreign_bytes(games: list[RawGame]) -> bool:
    """Warn of the first NUL or undecodable byte inside a tag or a comment, if there is one.

    Such bytes are passed through. Anywhere else they make an error token.
    """
    buffer = games[0].buffer
    if "\0" not in buffer.text:
        with suppress(UnicodeEncodeError):
            if buffer.text.isascii() or buffer.text.encode("utf-8"):  # Much faster than a search.
                return False
    for game in games:
        for index in range(game.first, game.last):
            found = _FOREIGN_RUN.search(buffer.token_text(index))
            if found and buffer.instructions[index].kind != ir.ERROR:
                game.problems.append((index, _foreign_bytes_warning(found)))
                return True
    return False


def _foreign_bytes_warning(found: re.Match[str]) -> ir.LexWarning:
    if found[0].startswith("\0"):
        message, advice = "this is a NUL byte, which is not text", "the file may be damaged here"
    else:
        message, advice = "these bytes are not valid in the file's encoding", ENCODING_ADVICE
    return ir.LexWarning(Code.FOREIGN_BYTES, message, found.span(), advice)

"""A position or a move that a program gives as text."""

from collections.abc import Iterable

from chesslang import ir
from chesslang.diagnostics import NotationError, count_of
from chesslang.interpreter.problems import Message, PendingDiagnostic
from chesslang.interpreter.resolve import find_plain_move
from chesslang.interpreter.tree import PlayedGame
from chesslang.io.text_stream import normalize_text
from chesslang.parser.splitter import RawGame
from chesslang.parser.tokens import SourceSpan
from chesslang.registry.dialect import Dialect, built_in_dialect
from chesslang.registry.lookup import Registry
from chesslang.rules.board import NO_MOVE, NULL_MOVE, Board

_AROUND_A_MOVE = (ir.MOVE_NUMBER, ir.NAG, ir.COMMENT, ir.PUNCTUATION)


def parse_fen(fen: str, may_be_odd: bool = False, chess960: bool = False) -> Board:
    dialect = built_in_dialect("fen")
    game = dialect.set_up(fen.strip(), chess960=chess960)
    errors = [one for one in game.diagnostics if one.is_error and not (may_be_odd and one.cause)]
    if errors:
        raise _refusal(dialect, "<fen>", errors, game)
    return game.main_line.start


def parse_move(state: Board, text: str, dialect: Dialect) -> tuple[int, str]:
    """The move and its spelling. Its number, glyphs and comments may stand around it."""
    pattern = dialect.read(text)
    move = find_plain_move(state, pattern) if isinstance(pattern, ir.MovePattern) else NO_MOVE
    if move != NO_MOVE:
        return move, text
    batch = dialect.reader.tokenize(normalize_text(text))
    if isinstance(pattern, ir.MovePattern) or not batch.instructions:
        batch.truncate(0)  # A layout such as EPD's has moves, but no place for one alone.
        batch.add(pattern if text.strip() else ir.Instruction(ir.PUNCTUATION), 0, len(batch.text))
    score = RawGame(batch, 0, 0)
    score.last, kinds = len(batch.instructions), [one.kind for one in batch.instructions]
    game = dialect.interpreter().play(score, state)
    errors = [finding for finding in game.diagnostics if finding.is_error]
    own = [index for index, kind in enumerate(kinds) if kind not in _AROUND_A_MOVE]
    if not errors and (len(own) != 1 or not game.main_line.moves or game.set_up or game.tags):
        extra = own[1:] or own or [0]
        label = f"there is {'more' if game.main_line.moves else 'none'} in this text"
        cause = Message("bad-move", f"expected exactly {count_of(1, 'move')}", label)
        errors = [PendingDiagnostic(True, SourceSpan(batch, extra[0]), cause)]
    elif not errors and game.main_line.moves == [NULL_MOVE]:
        cause = Message("bad-move", "a null move is not a legal move")
        errors = [PendingDiagnostic(True, SourceSpan(batch, own[0]), cause)]
    if errors:
        raise _refusal(dialect, "<move>", errors, game)
    return game.main_line.moves[0], batch.token_text(own[0])


def _refusal(
    dialect: Dialect, file: str, errors: Iterable[PendingDiagnostic], game: PlayedGame
) -> NotationError:
    from chesslang.explain.reporting import diagnose

    game.raw.number = 0
    return NotationError([diagnose(Registry(), dialect, file, error, game) for error in errors])

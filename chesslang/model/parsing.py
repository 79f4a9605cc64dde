"""Reads one position or one move that a program gives as text."""

from collections.abc import Iterable

from chesslang import ir
from chesslang.codes import Code
from chesslang.diagnostics import ChesslangError, NotationError, quoted
from chesslang.interpreter.problems import Message, PendingDiagnostic, turn_name
from chesslang.interpreter.resolve import resolve
from chesslang.interpreter.setup import build_position
from chesslang.interpreter.tree import Line, PlayedGame
from chesslang.interpreter.unchecked import unchecked_move
from chesslang.io.text_stream import normalize_text
from chesslang.parser.splitter import RawGame
from chesslang.parser.tokens import SourceSpan
from chesslang.registry.dialect import Dialect, built_in_dialect
from chesslang.rules.board import NO_MOVE, NULL_MOVE, Board
from chesslang.snippet import Snippet

_AROUND_A_MOVE = (ir.MOVE_NUMBER, ir.NAG, ir.COMMENT, ir.PUNCTUATION)


def parse_fen(fen: str, variant: str = "", allow_impossible: bool = False) -> Board:
    """Return the board for a FEN, or raise NotationError."""
    if not isinstance(fen, str):
        raise ChesslangError(f"a FEN is a str, not {type(fen).__name__}")
    dialect = built_in_dialect("fen")
    set_up = dialect.lowering.positions.read(fen)
    if isinstance(set_up, ir.SetUp):
        board, problems, _ = build_position(set_up, variant)
        if allow_impossible or not problems:
            return board
    # The interpreter is much slower, but it knows which problems are errors and where they are.
    game = dialect.set_up(fen.strip(), variant=variant)
    if errors := [pending for pending in game.diagnostics if pending.is_error]:
        raise _notation_error(errors, game, dialect, "<fen>")
    return game.main_line.start


def parse_move(board: Board, text: str, dialect: Dialect) -> tuple[Line, str]:
    """Return a line that holds just the move in a text, and the part of the text that spells it.

    A move number, NAGs and comments may stand around the move. Raise NotationError for any other
    text, and for a move that is not legal.
    """
    pattern, line = dialect.read(text), Line(board)
    moves = resolve(line, pattern) if isinstance(pattern, ir.MovePattern) else []
    if len(moves) == 1 and moves != [NULL_MOVE]:
        line.play(moves[0])
        return line, text
    buffer = dialect.reader.tokenize(normalize_text(text))
    if isinstance(pattern, ir.MovePattern) or not buffer.instructions:
        buffer.truncate(0)  # A layout such as EPD's has moves, but no place for one alone.
        buffer.add(pattern if text.strip() else ir.Instruction(ir.PUNCTUATION), 0, len(buffer.text))
    raw = RawGame(buffer, 0, 0)
    raw.last = len(buffer.instructions)
    game = dialect.interpreter().play(raw, board)
    errors = [pending for pending in game.diagnostics if pending.is_error]
    kinds = [instruction.kind for instruction in buffer.instructions]
    statements = [index for index, kind in enumerate(kinds) if kind not in _AROUND_A_MOVE]
    if errors := errors or _not_one_move(game, statements):
        raise _notation_error(errors, game, dialect, "<move>")
    return game.main_line, buffer.token_text(statements[0])


def _not_one_move(game: PlayedGame, statements: list[int]) -> list[PendingDiagnostic]:
    """Return an error unless the tokens that matter, `statements`, are one move and not a null."""
    moves = game.main_line.moves
    if len(statements) != 1 or not moves or game.set_up or game.tags:
        label = f"there is {'more' if moves else 'none'} in this text"
        message = Message(Code.BAD_MOVE, "expected exactly 1 move", label)
    elif moves == [NULL_MOVE]:
        message = Message(Code.BAD_MOVE, "a null move is not a legal move")
    else:
        return []
    token = (statements[1:] or statements or [0])[0]
    return [PendingDiagnostic(True, SourceSpan(game.raw.buffer, token), message)]


def _notation_error(
    errors: Iterable[PendingDiagnostic], game: PlayedGame, dialect: Dialect, file: str
) -> NotationError:
    game.raw.number = 0  # The message is not to speak of "game 1".
    snippet = Snippet(dialect, [game], file)
    return NotationError([snippet.explain(error, game) for error in errors])


def find_uci_move(line: Line, uci: str, has_rules: bool = True) -> int:
    """Return the move that `Move.uci` stands for at the end of a line. It may be a null move."""
    pattern = built_in_dialect("uci").read(uci) if isinstance(uci, str) else None
    if isinstance(pattern, ir.MovePattern):
        move = NO_MOVE if has_rules else unchecked_move(line.position, pattern)
        if moves := resolve(line, pattern) if move == NO_MOVE else [move]:
            return moves[0]
    raise ChesslangError(f"{quoted(str(uci))} is not legal as {turn_name(line.position)}")

"""Bridges between our board and python-chess, which the tests use as a second opinion."""

import random
from collections.abc import Iterator

import chess

from chesslang.interpreter.setup import build_position
from chesslang.interpreter.tree import Line
from chesslang.ir import CastlingRight, SetUp
from chesslang.rules.board import Board, origin_of, promotion_of, target_of
from chesslang.rules.movegen import legal_moves
from chesslang.rules.pieces import BLACK, NO_SQUARE, SQUARE_NAMES, WHITE


def our_square(square: int | None) -> int:
    return NO_SQUARE if square is None else square ^ 56


def position_of(board: chess.Board) -> Board:
    cells = "".join(str(board).split()).encode()
    rights = tuple(
        CastlingRight(WHITE if rook < 8 else BLACK, 0, rook & 7)
        for rook in chess.SquareSet(board.clean_castling_rights())
    )
    given = SetUp(
        cells,
        WHITE if board.turn else BLACK,
        rights,
        our_square(board.ep_square),
        board.halfmove_clock,
        board.fullmove_number,
    )
    position, errors, warnings = build_position(given)
    assert [cause.message for cause in errors + warnings] == []
    return position


def board_of(fen: str) -> chess.Board:
    # In this mode python-chess also castles by moving the king to its rook.
    return chess.Board(fen, chess960=True)


def position_from(fen: str) -> Board:
    return position_of(board_of(fen))


def uci(move: int) -> str:
    promotion = " pnbrqk"[promotion_of(move)].strip()
    return SQUARE_NAMES[origin_of(move)] + SQUARE_NAMES[target_of(move)] + promotion


def move_named(position: Board, name: str) -> int:
    return {uci(move): move for move in legal_moves(position)}[name]


def random_game(seed: int, shuffled: bool, plies: int) -> Iterator[tuple[Line, chess.Board]]:
    """The same game on both boards, yielded before each move and at its end."""
    rng = random.Random(seed)
    board = board_of(chess.STARTING_FEN)
    if shuffled:
        board.set_chess960_pos(rng.randrange(960))
    if seed % 2:  # With the home ranks thinned out, castling comes up often.
        for square in chess.SquareSet(board.knights | board.bishops | board.queens | board.pawns):
            if rng.random() < (0.3 if board.piece_type_at(square) == chess.PAWN else 0.8):
                board.remove_piece_at(square)
        if not board.is_valid():
            board.reset()
    line = Line(position_of(board))
    yield line, board
    while len(line.moves) < plies and (moves := sorted(board.legal_moves, key=chess.Move.uci)):
        rare = [move for move in moves if board.is_castling(move) or board.is_en_passant(move)]
        move = rng.choice(rare if rare and rng.random() < 0.5 else moves)
        line.play(move_named(line.position, move.uci()))
        board.push(move)
        yield line, board

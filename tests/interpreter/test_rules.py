from textwrap import wrap

import chess
import pytest
from oracle import move_named, our_square, position_from, random_game, uci

from chesslang.interpreter.tree import Line
from chesslang.rules.board import NULL_MOVE, STANDARD_START, is_initial_position
from chesslang.rules.movegen import (
    attack_on_castling_path,
    castling_move,
    is_checkmate,
    legal_en_passant,
    legal_moves,
)
from chesslang.rules.outcome import game_status
from chesslang.rules.pieces import BLACK, KING_WING, NO_SQUARE, QUEEN_WING, SQUARE_NAMES, WHITE


def expected_status(board: chess.Board) -> str:
    conditions = {
        "checkmate": board.is_checkmate(),
        "stalemate": board.is_stalemate(),
        "insufficient-material": board.is_insufficient_material(),
        "seventy-five-moves": board.is_seventyfive_moves(),
        "fivefold-repetition": board.is_fivefold_repetition(),
        "fifty-moves": board.is_fifty_moves(),
        "threefold-repetition": board.is_repetition(3),
    }
    return next((name for name, holds in conditions.items() if holds), "ongoing")


@pytest.mark.parametrize("shuffled", [False, True], ids=["standard", "chess960"])
@pytest.mark.parametrize("seed", range(16))
def test_random_games_agree_with_python_chess(seed: int, shuffled: bool) -> None:
    for line, board in random_game(seed, shuffled, plies=400 if seed < 4 else 100):
        position = line.position
        rooks = position.castling.rooks
        ours = {
            "moves": sorted(map(uci, legal_moves(position))),
            "board": "\n".join(wrap(position.cells.decode(), 8)),
            "turn": position.turn,
            "rights": {
                rook for index, rook in enumerate(rooks) if position.castling_rights >> index & 1
            },
            "clocks": (position.halfmove_clock, position.fullmove_number),
            "check": (position.in_check, is_checkmate(position)),
            "en passant": legal_en_passant(position),
            "status": game_status(position, line.start, line.moves),
        }
        assert ours == {
            "moves": sorted(move.uci() for move in board.legal_moves),
            "board": str(board).replace(" ", ""),
            "turn": WHITE if board.turn else BLACK,
            "rights": set(map(our_square, chess.SquareSet(board.clean_castling_rights()))),
            "clocks": (board.halfmove_clock, board.fullmove_number),
            "check": (board.is_check(), board.is_checkmate()),
            "en passant": our_square(board.ep_square if board.has_legal_en_passant() else None),
            "status": expected_status(board),
        }, board.fen()


KNIGHTS_OUT_AND_BACK = "g1f3 g8f6 f3g1 f6g8 "


@pytest.mark.parametrize(
    ("fen", "moves", "expected"),
    [
        (chess.STARTING_FEN, "f2f3 e7e5 g2g4 d8h4", "checkmate"),
        ("7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", "f1f7", "stalemate"),
        ("7k/8/8/8/8/8/8/KN6 w - - 0 1", "", "insufficient-material"),
        ("6bk/8/8/8/8/8/8/KB6 w - - 0 1", "", "insufficient-material"),
        ("5b1k/8/8/8/8/8/8/KB6 w - - 0 1", "", "ongoing"),
        ("7k/8/8/8/8/8/8/KNN5 w - - 0 1", "", "ongoing"),
        ("7k/8/8/8/8/8/8/KR6 w - - 98 90", "b1b2", "ongoing"),
        ("7k/8/8/8/8/8/8/KR6 w - - 99 90", "b1b2", "fifty-moves"),
        ("7k/8/8/8/8/8/8/KR6 w - - 149 90", "b1b2", "seventy-five-moves"),
        ("7k/8/6K1/8/8/8/8/1R6 w - - 149 90", "b1b8", "checkmate"),
        (chess.STARTING_FEN, KNIGHTS_OUT_AND_BACK, "ongoing"),
        (chess.STARTING_FEN, KNIGHTS_OUT_AND_BACK * 2, "threefold-repetition"),
        (chess.STARTING_FEN, KNIGHTS_OUT_AND_BACK * 4, "fivefold-repetition"),
        # The first occurrence differs by a castling right, then by an en passant capture.
        ("4k3/8/8/8/8/8/8/4K2R w K - 0 1", "h1h2 e8e7 h2h1 e7e8 " * 2, "ongoing"),
        ("4k1n1/8/8/3pP3/8/8/8/4K1N1 w - d6 0 1", KNIGHTS_OUT_AND_BACK * 2, "ongoing"),
    ],
)
def test_status(fen: str, moves: str, expected: str) -> None:
    line = Line(position_from(fen))
    for name in moves.split():
        line.play(move_named(line.position, name))
    assert game_status(line.position, line.start, line.moves) == expected


@pytest.mark.parametrize(
    ("fen", "wing", "square", "attacker"),
    [
        ("k3r3/8/8/8/8/8/8/4K2R w K -", KING_WING, "e1", "e8"),
        ("k4r2/8/8/8/8/8/8/4K2R w K -", KING_WING, "f1", "f8"),
        ("k5r1/8/8/8/8/8/8/4K2R w K -", KING_WING, "g1", "g8"),
        ("k7/8/8/8/8/8/8/rR2K3 w B -", QUEEN_WING, "c1", "a1"),
        ("k7/8/8/8/8/8/8/rRK5 w B -", QUEEN_WING, "c1", "a1"),
    ],
)
def test_castling_threat_names_the_square_and_its_attacker(
    fen: str, wing: int, square: str, attacker: str
) -> None:
    position = position_from(fen)
    found = attack_on_castling_path(position, castling_move(position, wing))
    assert [SQUARE_NAMES[index] for index in found] == [square, attacker]
    assert position.cells == position_from(fen).cells


@pytest.mark.parametrize(
    ("fen", "is_mate"),
    [
        pytest.param("7k/8/8/8/8/8/3R2PP/r6K w - -", False, id="block"),
        pytest.param("7k/8/8/8/8/8/R4nPP/6RK w - -", False, id="capture"),
        pytest.param("r6K/1P3k1P/8/8/8/8/8/8 w - -", False, id="promotion"),
        pytest.param("8/8/7k/5Pp1/6PK/r7/8/8 w - g6", False, id="en-passant"),
        pytest.param("8/8/7k/5Pp1/6PK/r7/8/8 w - -", True, id="en-passant-too-late"),
        pytest.param("7k/8/8/8/8/8/3R1nPP/r6K w - -", True, id="double-check"),
    ],
)
def test_a_king_with_no_square_is_mated_unless_a_piece_answers(fen: str, is_mate: bool) -> None:
    board = chess.Board(fen)
    assert board.is_check()
    assert not any(board.generate_legal_moves(from_mask=board.kings))
    assert is_checkmate(position_from(fen)) == board.is_checkmate() == is_mate


def test_en_passant_may_not_open_the_kings_rank() -> None:
    assert legal_en_passant(position_from("7k/8/8/K2pP2r/8/8/8/8 w - d6")) == NO_SQUARE


def test_a_null_move_only_passes_the_turn() -> None:
    before = position_from("k7/8/8/3pP3/8/8/8/4K2R w K d6 0 9")
    after = before.after(NULL_MOVE)
    assert (after.cells, after.castling_rights) == (before.cells, before.castling_rights)
    assert (after.turn, after.en_passant, after.halfmove_clock, after.fullmove_number) == (
        BLACK,
        NO_SQUARE,
        1,
        9,
    )


def test_a_copy_is_independent() -> None:
    twin = STANDARD_START.copy()
    assert is_initial_position(twin)
    for name in ("e2e4", "e7e5", "e1e2"):
        twin.make(move_named(twin, name))
    assert (twin.cells[52], STANDARD_START.cells[52]) == tuple(b"KP")
    assert (twin.king_of(WHITE), STANDARD_START.king_of(WHITE)) == (52, 60)

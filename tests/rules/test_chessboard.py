import pytest

from chesslang.chessboard import Chessboard


def test_a_new_board_is_empty() -> None:
    board = Chessboard()
    assert board.display() == "\n".join(["........"] * 8)
    assert board.piece(3, 4) == "empty"


@pytest.mark.parametrize("symbol", ["K", "7", "♞", "😀"])
def test_x_is_the_row_and_y_the_column(symbol: str) -> None:
    board = Chessboard()
    board.place(1, 6, symbol)
    assert board.piece(1, 6) == symbol
    assert board.display().splitlines()[1] == f"......{symbol}."


def test_remove_empties_a_cell() -> None:
    board = Chessboard()
    board.place(7, 7, "R")
    board.remove(7, 7)
    assert board.piece(7, 7) == "empty"


@pytest.mark.parametrize(
    ("origin", "target", "row"),
    [(0, 2, ".ba....."), (0, 1, ".a......"), (2, 1, "a......."), (0, 0, ".b......")],
    ids=["to an empty cell", "onto a piece", "from an empty cell", "onto itself"],
)
def test_move_copies_and_then_empties(origin: int, target: int, row: str) -> None:
    board = Chessboard()
    board.place(0, 0, "a")
    board.place(0, 1, "b")
    board.move(0, origin, 0, target)
    assert board.display().splitlines()[0] == row


@pytest.mark.parametrize("symbol", ["", " ", "\n", "KQ"])
def test_a_symbol_is_one_visible_character(symbol: str) -> None:
    with pytest.raises(ValueError, match="one non-space character"):
        Chessboard().place(0, 0, symbol)


@pytest.mark.parametrize(("x", "y"), [(-1, 0), (0, -1), (8, 0), (0, 8)])
def test_a_move_off_the_board_changes_nothing(x: int, y: int) -> None:
    board = Chessboard()
    board.place(0, 0, "K")
    with pytest.raises(ValueError, match="off the board"):
        board.move(0, 0, x, y)
    assert board.piece(0, 0) == "K"

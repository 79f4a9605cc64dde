"""Executes the board commands of a script, such as `place` and `move`, which know no chess."""

from chesslang.chessboard import Chessboard
from chesslang.codes import Code
from chesslang.interpreter.problems import Message
from chesslang.interpreter.setup import position_from_placement
from chesslang.interpreter.tree import PlayedGame
from chesslang.ir import Command
from chesslang.rules.attacks import PIECES

_CHESS_SYMBOLS = set(b"".join(PIECES).decode())


def doubtful_command(board: Chessboard, command: Command) -> Message | None:
    """Warn of a command that would erase a cell where it seems meant to move a piece."""
    if command.action != "relocate":
        return None
    origin, target = divmod(command.origin, 8), divmod(command.target, 8)
    if origin == target:
        return Message(
            Code.ERASING_MOVE, f"this moves cell {origin} onto itself", "the cell is emptied"
        )
    if board.piece(*origin) == "empty":
        return Message(
            Code.ERASING_MOVE, f"cell {origin} is empty", f"cell {target} is emptied too"
        )
    return None


def execute(board: Chessboard, command: Command) -> str:
    """Carry out a command, and return its answer if it has one."""
    x, y = divmod(command.target, 8)
    if command.action == "query":
        return board.piece(x, y)
    if command.action == "display":
        return board.display()
    if command.action == "place":
        board.place(x, y, command.symbol)
    elif command.action == "remove":
        board.remove(x, y)
    else:
        board.move(command.origin >> 3, command.origin & 7, x, y)
    return ""


def leave_board(game: PlayedGame, board: Chessboard) -> None:
    """Give a game the board that its script ended with, as a bare placement if it is all chess."""
    cells = "".join(board._cells)
    game.symbols = "" if set(cells) <= _CHESS_SYMBOLS else cells
    game.placement_only, game.has_rules = True, False
    if not game.symbols:
        game.main_line.restart(position_from_placement(cells.encode()))

"""Board commands."""

from chesslang.ir import Command
from chesslang.machine.chessboard import Chessboard
from chesslang.machine.findings import Cause
from chesslang.machine.geometry import EMPTY


def doubtful_command(board: Chessboard, command: Command) -> Cause | None:
    if command.action != "relocate":
        return None
    origin, target = divmod(command.origin, 8), divmod(command.target, 8)
    if origin == target:
        return Cause("erasing-move", f"this moves cell {origin} onto itself", "the cell is emptied")
    if board._cells[command.origin] == EMPTY:
        return Cause("erasing-move", f"cell {origin} is empty", f"cell {target} is emptied too")
    return None


def obey(board: Chessboard, command: Command) -> str:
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

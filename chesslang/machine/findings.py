"""What the interpreter reports: problems, answers and, when asked, each step."""

from typing import Final

from chesslang.ir import ROLE_NAMES, SIDE_NAMES, SQUARE_NAMES, Fault, Instruction, Place
from chesslang.machine.game import Game, Line
from chesslang.machine.geometry import ROLE_OF
from chesslang.machine.position import NO_MOVE, Position


class Cause:
    """Why something is wrong, in chess words."""

    def __init__(
        self,
        code: str,
        message: str,
        label: str = "",
        *,
        notes: tuple[str, ...] = (),
        advice: str = "",
        fixes: list[int] | None = None,
        squares: list[int] | None = None,
        span: tuple[int, int] | None = None,
    ) -> None:
        self.code = code
        self.message = message
        self.label = label
        self.notes = notes
        self.advice = advice
        self.fixes: list[int] = fixes or []  # Legal moves that may have been meant.
        self.squares: list[int] = squares or []  # To mark on a board.
        self.span = span  # The part of the item that is at fault.


class Finding:
    """A problem at a place. With no cause yet, `instruction` is explained if it is shown."""

    def __init__(
        self,
        is_error: bool,
        place: Place,
        cause: Cause | None = None,
        instruction: Instruction | None = None,
        line: Line | None = None,
        ply: int = 0,
    ) -> None:
        self.is_error: Final = is_error
        self.place: Final = place
        self.cause: Final = cause
        self.instruction: Final = instruction
        # The position that it concerns, if any: `ply` moves into `line`, or -1 for its set-up.
        self.line: Final = line
        self.ply: Final = ply
        self.game = 0

    def depends_on_position(self) -> bool:
        return not self.is_error or (
            self.line is not None and not isinstance(self.instruction, Fault)
        )


class Answer:
    """What a board command prints."""

    def __init__(self, text: str) -> None:
        self.text: Final = text


class Step:
    """One executed instruction. `line` is None once its game has failed."""

    def __init__(self, place: Place, instruction: Instruction) -> None:
        self.place: Final = place
        self.instruction: Final = instruction
        self.game: Game | None = None
        self.line: Line | None = None
        self.ply = 0  # The moves played in the line, this step included.
        self.move = NO_MOVE
        self.depth = 0
        self.board = ""  # After a command.


def piece_on(position: Position, square: int) -> str:
    return f"the {ROLE_NAMES[ROLE_OF[position.cells[square]]]} on {SQUARE_NAMES[square]}"


def player(side: int) -> str:
    return SIDE_NAMES[side].capitalize()


def turn_name(position: Position) -> str:
    return f"{player(position.turn)}'s move {position.number}"

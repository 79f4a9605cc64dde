"""What the interpreter reports: problems and, when asked, each step."""

from dataclasses import dataclass, field

from chesslang.diagnostics import count_of, join_words
from chesslang.interpreter.tree import Line
from chesslang.ir import ErrorToken, Instruction, LexWarning, Span
from chesslang.parser.tokens import SourceSpan
from chesslang.rules.attacks import ROLE_OF
from chesslang.rules.board import NO_MOVE, Board, destination_of, origin_of
from chesslang.rules.pieces import ROLE_NAMES, SIDE_NAMES, SQUARE_NAMES


@dataclass
class Message:
    """Why something is wrong, in chess words."""

    code: str
    message: str
    label: str = ""
    notes: tuple[str, ...] = ()
    advice: str = ""
    fixes: list[int] = field(default_factory=list)
    """Legal moves that may have been meant."""
    squares: list[int] = field(default_factory=list)
    """To mark on a board."""
    span: Span | None = None
    """The part of the item that is at fault."""


@dataclass(eq=False)
class PendingDiagnostic:
    """A problem at a place. With no cause yet, `instruction` is explained if it is shown."""

    is_error: bool
    span: SourceSpan
    cause: Message | None = None
    instruction: Instruction | None = None
    line: Line | None = None
    ply: int = 0
    """The position that it concerns, if any: so many moves into `line`, or -1 for its set-up."""

    def depends_on_position(self) -> bool:
        return not self.is_error or (
            self.line is not None and not isinstance(self.instruction, ErrorToken)
        )

    def offset(self) -> int:
        return self.span.offsets()[0]


@dataclass
class Step:
    """One executed instruction. `line` is None once its game has failed."""

    span: SourceSpan
    instruction: Instruction
    depth: int
    line: Line | None = None
    ply: int = 0
    """The moves played in the line, this step included."""
    move: int = NO_MOVE
    board: str = ""
    """After a command."""


def reader_diagnostic(problem: LexWarning | ErrorToken, place: SourceSpan) -> PendingDiagnostic:
    if isinstance(problem, ErrorToken):
        return PendingDiagnostic(True, place, Message(problem.code, problem.message))
    cause = Message(problem.code, problem.message, problem.label, advice=problem.advice)
    return PendingDiagnostic(False, place.subspan(problem.span), cause)


def wrong_count(announced: int, seen: int, noun: str) -> Message:
    follow = f"{count_of(seen, noun)} follow{'s' if seen == 1 else ''}"
    return Message(
        "wrong-count",
        f"the count is {announced:,}, but {follow}",
        f"{announced - seen:,} missing" if seen < announced else f"this is the first extra {noun}",
        advice=f"if nothing else is wrong, change the count to {seen}",
    )


def piece_on(position: Board, square: int) -> str:
    return f"the {ROLE_NAMES[ROLE_OF[position.cells[square]]]} on {SQUARE_NAMES[square]}"


def player(side: int) -> str:
    return SIDE_NAMES[side].capitalize()


def turn_name(position: Board) -> str:
    return f"{player(position.turn)}'s move {position.fullmove_number}"


def ambiguity(position: Board, moves: list[int]) -> Message:
    origins = sorted({origin_of(move) for move in moves}, key=SQUARE_NAMES.__getitem__)
    moves = sorted(moves, key=lambda move: origins.index(origin_of(move)))
    label = f"it could be {join_words([describe_move(position, move) for move in moves])}"
    targets = {destination_of(move) for move in moves}
    if len(origins) == len(moves) and len(targets) == 1:
        pieces = join_words([piece_on(position, origin) for origin in origins], "and")
        every = "both" if len(moves) == 2 else "all"
        label = f"{pieces} can {every} move to {SQUARE_NAMES[min(targets)]}"
    return Message(
        "ambiguous-move",
        "this move is ambiguous",
        label,
        fixes=moves,
        squares=origins + [destination_of(move) for move in moves],
    )


def describe_move(position: Board, move: int) -> str:
    return f"{piece_on(position, origin_of(move))} to {SQUARE_NAMES[destination_of(move)]}"

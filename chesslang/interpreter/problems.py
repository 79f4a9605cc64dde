"""Defines what the interpreter reports: the problems that it finds and, if asked, its steps."""

from dataclasses import dataclass, field

from chesslang.codes import Code
from chesslang.diagnostics import count_of, join_words, quoted
from chesslang.interpreter.tree import Line
from chesslang.ir import ErrorToken, Instruction, LexWarning, Span
from chesslang.parser.tokens import SourceSpan
from chesslang.rules.board import NO_MOVE, Board, destination_of, dropped_role, origin_of
from chesslang.rules.pieces import ROLE_NAMES, SQUARE_NAMES
from chesslang.rules.variant import Variant
from chesslang.rules.variants import VARIANTS
from chesslang.rules.wording import piece_on, player


@dataclass
class Message:
    """The words of a diagnostic, without its place in the file."""

    code: Code
    message: str
    label: str = ""
    notes: tuple[str, ...] = ()
    advice: str = ""
    fixes: list[int] = field(default_factory=list)
    """Legal moves that may have been meant."""
    squares: list[int] = field(default_factory=list)
    """The squares to mark on a board."""
    span: Span | None = None
    """The part of the token that is at fault."""


@dataclass(eq=False)
class PendingDiagnostic:
    """A problem that has been found but not yet put into words for the user.

    Explaining an illegal or unreadable move is slow, and most such errors are never shown. So the
    interpreter may leave `cause` empty, for `explain` to work out from `instruction` and `line`.
    """

    is_error: bool
    span: SourceSpan
    cause: Message | None = None
    instruction: Instruction | None = None
    line: Line | None = None
    ply: int = 0
    """How many moves of `line` lead to the position that it concerns, or -1 for the set-up."""

    def depends_on_position(self) -> bool:
        """Return whether it might vanish if the text were played on another board."""
        return not self.is_error or (
            self.line is not None and not isinstance(self.instruction, ErrorToken)
        )

    def offset(self) -> int:
        return self.span.offsets()[0]


@dataclass
class Step:
    """One executed instruction, for `trace`. `line` is None once its game has failed."""

    span: SourceSpan
    instruction: Instruction
    depth: int
    line: Line | None = None
    ply: int = 0
    """How many moves have been played in the line, this step included."""
    move: int = NO_MOVE
    board: str = ""
    """The 64 cells after a board command."""


def reader_diagnostic(problem: LexWarning | ErrorToken, span: SourceSpan) -> PendingDiagnostic:
    """Turn a problem that the reader found into a diagnostic."""
    if isinstance(problem, ErrorToken):
        return PendingDiagnostic(
            True, span, Message(problem.code or Code.BAD_MOVE, problem.message)
        )
    cause = Message(problem.code, problem.message, problem.label, advice=problem.advice)
    return PendingDiagnostic(False, span.subspan(problem.span), cause)


def wrong_count(announced: int, seen: int, noun: str) -> Message:
    """Report that the moves or commands after a count are too few or too many."""
    follow = f"{count_of(seen, noun)} follow{'s' if seen == 1 else ''}"
    return Message(
        Code.WRONG_COUNT,
        f"the count is {announced:,}, but {follow}",
        f"{announced - seen:,} missing" if seen < announced else f"this is the first extra {noun}",
        advice=f"if nothing else is wrong, change the count to {seen}" if seen else "",
    )


def unsupported_variant(written: str) -> Message:
    """Report a Variant tag whose value names none of the variants."""
    known = join_words(list(VARIANTS), "and")
    message = f"the variant {quoted(written)} is not supported"
    label = "the moves of this game are not checked"
    return Message(Code.UNSUPPORTED_VARIANT, message, label, notes=(f"the variants are {known}",))


def variant_needed(position: Board, what: str, needed: Variant) -> Message:
    """Report something, such as "drops", that only another variant has."""
    tag = f'[Variant "{needed.title}"]'
    advice = f"if this is {needed.title}, add the tag `{tag}` or give `--variant {needed.name}`"
    if position.is_variant:
        advice = "check the Variant tag, or `--variant`"
    message = f"there are no {what} in {position.variant.title}"
    return Message(Code.VARIANT_NEEDED, message, f"they belong to {needed.title}", advice=advice)


def turn_name(position: Board) -> str:
    """Return a phrase such as "White's move 12"."""
    return f"{player(position.turn)}'s move {position.fullmove_number}"


def ambiguity(position: Board, moves: list[int]) -> Message:
    """Report that a move's text fits several legal moves."""
    origins = sorted({origin_of(move) for move in moves}, key=SQUARE_NAMES.__getitem__)
    moves = sorted(moves, key=lambda move: origins.index(origin_of(move)))
    label = f"it could be {join_words([describe_move(position, move) for move in moves])}"
    targets = {destination_of(move) for move in moves}
    if len(origins) == len(moves) and len(targets) == 1:
        pieces = join_words([piece_on(position, origin) for origin in origins], "and")
        every = "both" if len(moves) == 2 else "all"
        label = f"{pieces} can {every} move to {SQUARE_NAMES[min(targets)]}"
    return Message(
        Code.AMBIGUOUS_MOVE,
        "this move is ambiguous",
        label,
        fixes=moves,
        squares=origins + [destination_of(move) for move in moves],
    )


def describe_move(position: Board, move: int) -> str:
    """Return a phrase such as "the knight on g1 to f3"."""
    if role := dropped_role(move):
        return f"a {ROLE_NAMES[role]} dropped on {SQUARE_NAMES[destination_of(move)]}"
    return f"{piece_on(position, origin_of(move))} to {SQUARE_NAMES[destination_of(move)]}"

"""The intermediate representation (IR): the instructions that every dialect is lowered to.

One instruction serves every occurrence of its text, so none changes once it is built and none
holds a place in a file. Offsets in an instruction count from the start of its token.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Final, NamedTuple

from chesslang.codes import Code
from chesslang.rules.pieces import NO_ROLE, NO_SIDE, NO_SQUARE

# Sets of files and of rows are eight-bit masks.
ANYWHERE: Final = 0xFF

# The marks that a move's text can have, as bits.
CAPTURE: Final = 1
CHECK: Final = 2
CHECKMATE: Final = 4
EN_PASSANT: Final = 8

# The outcomes that a result can state. All but the first are words of the vocabulary.
NO_RESULT: Final = ""
WHITE_WINS: Final = "white_wins"
BLACK_WINS: Final = "black_wins"
DRAWN: Final = "drawn"
UNFINISHED: Final = "unfinished"
RESIGNS: Final = "resigns"


# Each instruction's `kind`, which the hot loops test in place of its class. The order matters: the
# first four never start or end a game, and the last two make the lexer take a closer look.
MOVE: Final = 0
COMMENT: Final = 1
NAG: Final = 2
PUNCTUATION: Final = 3
MOVE_NUMBER: Final = 4
VARIATION_START: Final = 5
VARIATION_END: Final = 6
TAG: Final = 7
RESULT: Final = 8
ESCAPE_LINE: Final = 9
COUNT: Final = 10
SET_UP: Final = 11
COMMAND: Final = 12
TITLE: Final = 13
OPERATION: Final = 14
ERROR: Final = 15

Span = tuple[int, int]


class Instruction:
    """One step for the interpreter. Brackets and punctuation need no subclass, only a kind."""

    def __init__(self, kind: int) -> None:
        self.kind: int = kind
        self.warning: LexWarning | None = None


class LexWarning(NamedTuple):
    """A doubt about a token that could nonetheless be read."""

    code: Code
    message: str
    span: Span | None = None
    advice: str = ""
    label: str = ""


class Region:
    """A set of squares, given by a mask of files and a mask of rows.

    Each side has its own mask of rows, because some notations count ranks from the mover's side.
    `square` is the one square in it, or NO_SQUARE if there are more or it depends on the side.
    """

    def __init__(
        self, files: int = ANYWHERE, white_rows: int = ANYWHERE, black_rows: int = ANYWHERE
    ) -> None:
        self.files: Final[int] = files
        self.rows: Final[bytes] = bytes([white_rows, black_rows])
        single = files.bit_count() == white_rows.bit_count() == 1 and white_rows == black_rows
        self.square: Final[int] = (
            (white_rows.bit_length() - 1) * 8 + files.bit_length() - 1 if single else NO_SQUARE
        )
        self.is_everywhere: Final[bool] = files & white_rows & black_rows == ANYWHERE

    def contains(self, square: int, side: int) -> bool:
        rows: int = self.rows[side]
        return (self.files >> (square & 7)) & (rows >> (square >> 3)) & 1 != 0

    def squares(self, side: int) -> list[int]:
        return [square for square in range(64) if self.contains(square, side)]


EVERY_SQUARE: Final = Region()


class MovePattern(Instruction):
    """What a text says about a move. The board decides which move that is.

    An argument that is left at its default is something that the text does not say.
    """

    def __init__(
        self,
        *,
        role: int = NO_ROLE,
        side: int = NO_SIDE,
        origin: Region = EVERY_SQUARE,
        target: Region = EVERY_SQUARE,
        promotion: int = NO_ROLE,
        captured: int = NO_ROLE,
        wing: int = 0,
        captured_wing: int = 0,
        castle: int = 0,
        marks: int = 0,
        no_capture: bool = False,
        null: bool = False,
        is_drop: bool = False,
        lookahead: bool = False,
        alternatives: tuple[MovePattern, ...] = (),
    ) -> None:
        self.kind, self.warning = MOVE, None
        unusual = promotion + wing + captured_wing + castle != 0 or null or len(alternatives) > 0
        unusual = unusual or is_drop or (role == NO_ROLE and origin.square == NO_SQUARE)
        # The one target square, for a move that the quick search can find. The fields that this
        # search reads come first, so that they lie side by side in memory.
        self.plain_target: Final[int] = NO_SQUARE if unusual or no_capture else target.square
        self.role: Final[int] = role
        self.side: Final[int] = side
        self.captured: Final[int] = captured
        self.marks: Final[int] = marks
        self.origin: Final[Region] = origin
        self.target: Final[Region] = target
        self.promotion: Final[int] = promotion
        self.wing: Final[int] = wing  # Of the moving piece, as in "the king's rook".
        self.captured_wing: Final[int] = captured_wing
        self.castle: Final[int] = castle  # The wing to castle on, or 0.
        self.no_capture: Final[bool] = no_capture
        self.null: Final[bool] = null
        self.is_drop: Final[bool] = is_drop
        self.lookahead: Final[bool] = lookahead  # Later moves may settle an ambiguity.
        # Further readings of the same text, where the grammar is ambiguous.
        self.alternatives: Final[tuple[MovePattern, ...]] = alternatives


class MoveNumber(Instruction):
    """A move number. `for_black` is set for a form such as `12...`."""

    def __init__(self, value: int, dotted: bool, for_black: bool = False) -> None:
        self.kind, self.warning = MOVE_NUMBER, None
        self.value: Final[int] = value
        self.dotted: Final[bool] = dotted
        self.for_black: Final[bool] = for_black


class Comment(Instruction):
    """A comment.

    When its text is not needed, the lexer shares one empty instance as a placeholder. `opener` and
    `closer` are then the lengths of the delimiters.
    """

    def __init__(self, text: str, rule: object = None) -> None:
        self.kind, self.warning = COMMENT, None
        self.text: str = text
        self.rule: object = rule  # The token rule that read it, which can write it back.
        self.opener: int = 0
        self.closer: int = 0


class Nag(Instruction):
    """A numeric annotation glyph (NAG), such as `$1` or `!`."""

    def __init__(self, number: int) -> None:
        self.kind, self.warning = NAG, None
        self.number: Final[int] = number


class Result(Instruction):
    """The result after a game's moves, or in its tag."""

    def __init__(self, outcome: str) -> None:
        self.kind, self.warning = RESULT, None
        self.outcome: Final[str] = outcome


class Tag(Instruction):
    """A tag pair. `meaning` is what its value says, if it gives a position, variant or result.

    When its value is not needed, the lexer shares one instance for each name as a placeholder. That
    has no value, and its `end` counts back from the end of the token.
    """

    def __init__(self, name: str, value: str, start: int, end: int) -> None:
        self.kind, self.warning = TAG, None
        self.name: str = name
        self.value: str = value
        self.start: int = start  # Where the value starts and ends in the token.
        self.end: int = end
        self.meaning: Instruction | VariantName | None = None


# Comments and tags seldom repeat, so the lexer makes them without the cost of a Python call.


def new_comment(text: str, rule: object) -> Comment:
    comment: Comment = Comment.__new__(Comment)
    comment.kind, comment.warning, comment.text, comment.rule = COMMENT, None, text, rule
    comment.opener = comment.closer = 0
    return comment


def new_tag(name: str, value: str, start: int, end: int) -> Tag:
    tag: Tag = Tag.__new__(Tag)
    tag.kind, tag.warning, tag.meaning = TAG, None, None
    tag.name, tag.value, tag.start, tag.end = name, value, start, end
    return tag


class VariantName(NamedTuple):
    """The meaning of a Variant tag: a key of `rules.variants.VARIANTS`, or "" for any other."""

    name: str


class Count(Instruction):
    """The announcement of how many moves or commands follow."""

    def __init__(self, value: int) -> None:
        self.kind, self.warning = COUNT, None
        self.value: Final[int] = value


class CastlingRight(NamedTuple):
    """A castling right, given either by its wing or, when `wing` is 0, by its rook's file."""

    side: int
    wing: int
    file: int


@dataclass(eq=False)
class SetUp(Instruction):
    """Start a game from a position. Without a `turn`, only the placement of the pieces is given."""

    cells: bytes | None = None
    """As on a `Board`. None stands for the initial position."""
    turn: int = NO_SIDE
    castling_rights: tuple[CastlingRight, ...] = ()
    en_passant: int = NO_SQUARE
    halfmove_clock: int = 0
    fullmove_number: int = 1
    spans: dict[str, Span] = field(default_factory=dict)
    """Where each field stands in the text, by its word in the vocabulary."""
    # What only some variants have. None means that the text does not give it.
    pockets: bytes | None = None
    promoted: frozenset[int] = frozenset()
    checks_left: tuple[int, int] | None = None
    checks_given: tuple[int, int] | None = None

    def __post_init__(self) -> None:
        self.kind, self.warning = SET_UP, None


@dataclass(eq=False)
class ErrorToken(Instruction):
    """Text that could not be read. Without a `code`, the cause is worked out when it is shown."""

    expected_kind: str  # The vocabulary's name for the token that it seems to be.
    code: Code | None = None
    message: str = ""
    span: Span | None = None
    advice: str = ""
    fatal: bool = False  # Nothing after it can be read.

    def __post_init__(self) -> None:
        self.kind, self.warning = ERROR, None


@dataclass(eq=False)
class Operation(Instruction):
    """An EPD operation: a named fact about a position, perhaps with moves to check against it."""

    name: str
    value: str
    moves: tuple[tuple[Instruction, int, int], ...] = ()  # Each move or error, with its span.
    sequential: bool = False  # The moves follow each other, rather than being choices.
    halfmove_clock: int = -1  # The values that it gives the position's counters, if any.
    fullmove_number: int = -1

    def __post_init__(self) -> None:
        self.kind, self.warning = OPERATION, None


@dataclass(eq=False)
class Command(Instruction):
    """A board command. `action` is place, remove, relocate, query or display."""

    action: str
    origin: int = NO_SQUARE
    target: int = NO_SQUARE
    symbol: str = ""

    def __post_init__(self) -> None:
        self.kind, self.warning = COMMAND, None

"""The instructions that every dialect is lowered to.

One instruction serves every occurrence of its spelling, so none changes once it is built and
none holds a source position. Offsets in an instruction count from the start of its spelling.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:
    from mypy_extensions import i64

WHITE: Final = 0
BLACK: Final = 1
NO_SIDE: Final = -1
SIDE_NAMES: Final = ("white", "black")

NO_ROLE: Final = 0
PAWN: Final = 1
KNIGHT: Final = 2
BISHOP: Final = 3
ROOK: Final = 4
QUEEN: Final = 5
KING: Final = 6
ROLE_NAMES: Final = ("piece", "pawn", "knight", "bishop", "rook", "queen", "king")

# Squares run from a8 (0) to h1 (63). Sets of files and of rows are eight-bit masks.
NO_SQUARE: Final = -1
ANYWHERE: Final = 0xFF
SQUARE_NAMES: Final = [file + rank for rank in "87654321" for file in "abcdefgh"]

KING_WING: Final = 1
QUEEN_WING: Final = 2
EITHER_WING: Final = 3

CAPTURE: Final = 1
CHECK: Final = 2
CHECKMATE: Final = 4
EN_PASSANT: Final = 8

NO_RESULT: Final = ""
WHITE_WINS: Final = "white_wins"
BLACK_WINS: Final = "black_wins"
DRAWN: Final = "drawn"
UNFINISHED: Final = "unfinished"
RESIGNS: Final = "resigns"


class Instruction:
    """One step for the interpreter."""


class Region:
    """A set of squares. Its rows depend on the mover where ranks count from the mover's side."""

    def __init__(
        self, files: int = ANYWHERE, white_rows: int = ANYWHERE, black_rows: int = ANYWHERE
    ) -> None:
        self.files: Final = files
        self.rows: Final = [white_rows, black_rows]
        single = files.bit_count() == white_rows.bit_count() == 1 and white_rows == black_rows
        self.square: Final[i64] = (
            (white_rows.bit_length() - 1) * 8 + files.bit_length() - 1 if single else NO_SQUARE
        )

    def holds(self, square: int, side: int) -> bool:
        return (self.files >> (square & 7)) & (self.rows[side] >> (square >> 3)) & 1 != 0

    def squares(self, side: int) -> list[int]:
        return [square for square in range(64) if self.holds(square, side)]


EVERY_SQUARE: Final = Region()


class Move(Instruction):
    """A pattern: what a spelling claims about a move. The board decides which move that is."""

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
        lookahead: bool = False,
        others: tuple[Move, ...] = (),
    ) -> None:
        self.role: Final[i64] = role
        self.side: Final[i64] = side
        self.origin: Final = origin
        self.target: Final = target
        self.promotion: Final = promotion
        self.captured: Final[i64] = captured
        self.wing: Final = wing
        self.captured_wing: Final = captured_wing
        self.castle: Final = castle
        self.marks: Final[i64] = marks
        self.no_capture: Final = no_capture
        self.null: Final = null
        self.lookahead: Final = lookahead
        # Further readings of the same spelling, where the grammar is ambiguous.
        self.others: Final = others
        unusual = promotion + wing + captured_wing + castle != 0 or null or len(others) > 0
        unusual = unusual or (role == NO_ROLE and origin.square == NO_SQUARE)
        # The one target square, for a move that the quick search can find.
        self.plain_target: Final[i64] = NO_SQUARE if unusual or no_capture else target.square


class Number(Instruction):
    def __init__(self, value: int, dotted: bool) -> None:
        self.value: Final[i64] = value
        self.dotted: Final = dotted


class Comment(Instruction):
    def __init__(self, text: str) -> None:
        self.text: Final = text
        self.length: Final[i64] = len(text)  # Spares the hot loop a trip to memory.


class Glyph(Instruction):
    def __init__(self, number: int) -> None:
        self.number: Final = number


class Result(Instruction):
    def __init__(self, outcome: str) -> None:
        self.outcome: Final = outcome


class VariationStart(Instruction):
    pass


class VariationEnd(Instruction):
    pass


class Punctuation(Instruction):
    """Text that only sets other items apart."""


class EscapeLine(Instruction):
    """A line that is meant for another program."""


class Count(Instruction):
    def __init__(self, value: int) -> None:
        self.value: Final = value


class CastlingRight:
    """A right given either by its wing or, when `wing` is 0, by its rook's file."""

    def __init__(self, side: int, wing: int, file: int) -> None:
        self.side: Final = side
        self.wing: Final = wing
        self.file: Final = file


class SetUp(Instruction):
    """Start a game. No `pieces` is the standard start; no `turn` is a bare placement."""

    def __init__(
        self,
        pieces: list[tuple[int, int, int]] | None = None,
        turn: int = NO_SIDE,
        rights: tuple[CastlingRight, ...] = (),
        en_passant: int = NO_SQUARE,
        clock: int = 0,
        number: int = 1,
        spans: dict[str, tuple[int, int]] | None = None,
    ) -> None:
        self.pieces: Final = pieces  # Square, side, role.
        self.turn: Final = turn
        self.rights: Final = rights
        self.en_passant: Final = en_passant
        self.clock: Final = clock
        self.number: Final = number
        self.spans: Final[dict[str, tuple[int, int]]] = spans or {}


class Fault(Instruction):
    """Text that could not be read. Without a `code`, the cause is worked out when it is shown."""

    def __init__(
        self,
        meant: str,
        code: str = "",
        message: str = "",
        span: tuple[int, int] | None = None,
        advice: str = "",
        fatal: bool = False,
    ) -> None:
        self.meant: Final = meant  # The vocabulary's name for the item that it seems to be.
        self.code: Final = code
        self.message: Final = message
        self.span: Final = span
        self.advice: Final = advice
        self.fatal: Final = fatal  # Nothing after it can be read.


class Notice(Instruction):
    """A warning from the reader. Its spelling is empty, and starts where its subject does."""

    def __init__(self, code: str, message: str, span: tuple[int, int], advice: str = "") -> None:
        self.code: Final = code
        self.message: Final = message
        self.span: Final = span
        self.advice: Final = advice


class Tag(Instruction):
    """A tag pair. `meaning` is what its value says, for the tags that hold a position or result."""

    def __init__(
        self,
        name: str,
        value: str,
        span: tuple[int, int],
        meaning: Instruction | None = None,
        notice: Notice | None = None,
    ) -> None:
        self.name: Final = name
        self.value: Final = value
        self.span: Final = span
        self.meaning: Final = meaning
        self.notice: Final = notice


class Variant(Instruction):
    """The meaning of a tag that names the rules: "standard", "chess960" or "" for any other."""

    def __init__(self, rules: str) -> None:
        self.rules: Final = rules


class Operation(Instruction):
    """A named fact about a position, perhaps with moves to check against it."""

    def __init__(
        self,
        name: str,
        value: str,
        moves: tuple[tuple[Instruction, int, int], ...] = (),
        sequential: bool = False,
        clock: int = -1,
        number: int = -1,
    ) -> None:
        self.name: Final = name
        self.value: Final = value
        self.moves: Final = moves  # Each move or fault, with its span.
        self.sequential: Final = sequential
        self.clock: Final = clock
        self.number: Final = number


class Command(Instruction):
    """A board command. `action` is place, remove, relocate, query or display."""

    def __init__(
        self, action: str, origin: int = NO_SQUARE, target: int = NO_SQUARE, symbol: str = ""
    ) -> None:
        self.action: Final = action
        self.origin: Final = origin
        self.target: Final = target
        self.symbol: Final = symbol


class Batch:
    """A stretch of input with its instructions. Places are worked out only on demand."""

    def __init__(
        self,
        text: str,
        begin: int,
        spellings: list[str],
        instructions: list[Instruction],
        starts: list[int] | None = None,
    ) -> None:
        self.text: Final = text
        self.begin: Final = begin  # What comes before is context from the batch before.
        self.spellings: Final = spellings
        self.instructions: Final = instructions
        self.starts: Final[list[int]] = starts or []
        self.line = 1  # Where text[0] stands in the input.
        self.column = 1
        self._located = (0, 0)

    def start(self, index: int) -> int:
        starts = self.starts
        if index >= len(starts):
            # Only gaps lie between spellings, so the next occurrence of each is the right one.
            offset = starts[-1] + len(self.spellings[len(starts) - 1]) if starts else self.begin
            for spelling in self.spellings[len(starts) : index + 1]:
                offset = self.text.find(spelling, offset)
                starts.append(offset)
                offset += len(spelling)
        return starts[index]

    def starts_line(self, index: int) -> bool:
        offset = self.start(index) - 1
        while offset >= 0 and self.text[offset] != "\n":
            if not self.text[offset].isspace():
                return False
            offset -= 1
        return offset >= 0 or self.column == 1

    def locate(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset into the text."""
        known, lines = self._located
        if offset >= known:
            lines += self.text.count("\n", known, offset)
        else:
            lines -= self.text.count("\n", offset, known)
        self._located = (offset, lines)
        if lines == 0:
            return self.line, self.column + offset
        return self.line + lines, offset - self.text.rfind("\n", 0, offset)


class Place:
    """One item of a batch, or a span within it."""

    def __init__(self, batch: Batch, index: int, span: tuple[int, int] | None = None) -> None:
        self.batch: Final = batch
        self.index: Final = index
        self.span: Final = span

    def within(self, span: tuple[int, int] | None) -> Place:
        """A span that counts from this place's start."""
        if span is None:
            return self
        base = self.span[0] if self.span else 0
        return Place(self.batch, self.index, (base + span[0], base + span[1]))

    def offsets(self) -> tuple[int, int]:
        start = self.batch.start(self.index)
        first, last = self.span or (0, len(self.batch.spellings[self.index]))
        return start + first, start + last

    def text(self) -> str:
        start, end = self.offsets()
        return self.batch.text[start:end]

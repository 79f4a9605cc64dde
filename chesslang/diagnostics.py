"""Defines the diagnostic, which describes any problem in an input, and the exceptions.

It also has the helpers that put a user's text safely into a message.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

Severity = Literal["error", "warning"]

# Controls, undecodable bytes, and the invisible characters that reorder or break a line.
_UNPRINTABLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200b-\u200f\u2028-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)
_UNDECODED = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Excerpt:
    """The line of source and the board that the full format prints under a diagnostic."""

    source: str = ""
    first_column: int = 1
    cut_short: bool = False
    board: str = ""
    """The 64 cells, or nothing if no board is to be shown."""
    marked: tuple[int, ...] = ()
    """The squares to put in brackets."""


TextRange = tuple[int, int, int, int]  # The line and column of a start, and of an end.


@dataclass(frozen=True)
class Related:
    """Another place that may hold the cause of a problem."""

    line: int
    column: int
    end_line: int
    end_column: int
    message: str
    _excerpt: Excerpt = field(default=Excerpt(), repr=False)
    _change: str = field(default="", repr=False)
    """Describes the edit that would correct the cause, for an editor's menu."""
    _splices: tuple[tuple[TextRange, str], ...] = field(default=(), repr=False)
    """That edit, as ranges with their new text."""


@dataclass(frozen=True)
class Diagnostic:
    """A problem and its place. Places count characters from 1, and the end is exclusive."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    severity: Severity
    code: str
    """The value of a `Code`, such as "pinned-piece"."""
    message: str
    help: str | None = None
    suggestions: tuple[str, ...] = ()
    """Texts that could replace the whole move or command in which the problem lies."""
    game: int | None = None
    """The game's number in its file."""
    # Pickles hold the names of the private fields too, so these cannot be renamed.
    _label: str = field(default="", repr=False)
    _remarks: tuple[str, ...] = field(default=(), repr=False)
    _turn: str = field(default="", repr=False)
    _players: str = field(default="", repr=False)
    _excerpt: Excerpt = field(default=Excerpt(), repr=False)
    _item: TextRange | None = field(default=None, repr=False)
    """The range of the whole token, which is what a suggestion replaces."""
    related: tuple[Related, ...] = ()
    """Where else the cause may lie, the likeliest first."""

    def __post_init__(self) -> None:
        # Users get a plain string, so that their pickles and JSON do not depend on `Code`.
        object.__setattr__(self, "code", str(self.code))

    @property
    def notes(self) -> tuple[str, ...]:
        """The span's label, further facts, and where in which game it happened."""
        game = f"game {self.game}" if self.game else ""
        where = ", ".join(filter(None, [game, self._turn, self._players]))
        return tuple(filter(None, [self._label, *self._remarks, where]))

    def __str__(self) -> str:
        heading = f"{self.severity}[{self.code}]: {self.message}"
        return printable(f"{self.file}:{self.line}:{self.column}: {heading}")


@dataclass(frozen=True)
class Repair:
    """A change that `fix` made. Its lines and columns are the input's, as in a diagnostic."""

    line: int
    column: int
    end_line: int
    end_column: int
    old: str
    new: str
    evidence: str
    is_sure: bool
    """False for a guess."""


class ChesslangError(Exception):
    """A request that cannot be carried out, such as an unknown dialect or an unreadable file."""


class InexpressibleError(ChesslangError):
    """A dialect has no way to say something that a game depends on."""


class NotationError(ChesslangError):
    """The input has errors."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = tuple(diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class GrammarError(NotationError):
    """A grammar file has errors."""


def printable(text: str) -> str:
    """Escape whatever a terminal would act on, or could not show."""
    return _UNPRINTABLE.sub(lambda found: _escape(ord(found[0])), text)


def valid_unicode(text: str) -> str:
    """Replace each byte that could not be decoded with U+FFFD."""
    return text if text.isascii() else _UNDECODED.sub("\ufffd", text)


def _escape(point: int) -> str:
    if 0xDC80 <= point <= 0xDCFF:
        point -= 0xDC00
    return f"\\x{point:02x}" if point < 0x100 else f"\\u{point:04x}"


def quoted(text: str, longest: int = 40) -> str:
    """Put the user's text in backticks for a message: on one line, escaped, and cut if long."""
    text = " ".join(text[: longest * 4].split()) or text[:1]
    return f"`{printable(text if len(text) <= longest else text[:longest] + '…')}`"


def shorten(text: str, longest: int) -> str:
    """Put a text on one line of at most `longest` characters."""
    text = " ".join(text[: longest * 4].split())
    return text if len(text) <= longest else text[: longest - 1] + "…"


def join_words(words: Sequence[str], joint: str = "or") -> str:
    """Join words as a sentence does: "a, b or c"."""
    return f" {joint} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def count_of(number: int, noun: str) -> str:
    """Write a number with its noun, in the plural if need be: "1 game", "1,200 games"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def left_out_message(dialect: str, kinds: Iterable[str]) -> str:
    return f"left out what {dialect} cannot hold: {join_words(sorted(kinds), 'and')}"

"""Reads the `placement` rule of a position, which gives the pieces row by row or as a list."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from chesslang import ir
from chesslang.codes import Code
from chesslang.diagnostics import count_of
from chesslang.grammar import vocabulary
from chesslang.grammar.expression import Literal, Repeat, children, walk
from chesslang.grammar.grammar import Grammar
from chesslang.grammar.regex import width_range
from chesslang.parser.attributes import END_OF_ENTRY, Attributes
from chesslang.parser.glr import RuleParser
from chesslang.rules.attacks import EMPTY, PIECES, ROLE_OF
from chesslang.rules.pieces import (
    KING,
    NO_ROLE,
    PAWN,
    ROLE_NAMES,
    SIDE_NAMES,
    SQUARE_NAMES,
    WHITE,
)

MAX_LIST_CHARACTERS = 1_500

_RANK_LABELS = {f"rank_{rank}": rank for rank in range(1, 9)}
# In a row that is being translated, this stands for the first square of a run of empty squares.
_RUN_START = ":"


class Placement(NamedTuple):
    """The pieces of a position, in the form that `ir.SetUp` holds them."""

    cells: bytes
    promoted: frozenset[int] = frozenset()
    pockets: bytes | None = None
    """The pieces of a ninth row."""


class _Row(NamedTuple):
    cells: bytes
    promoted_files: tuple[int, ...]
    flaw: str
    """What is wrong with it, as the rest of a sentence that starts with its name."""


class _Translation(dict[int, str]):
    """A table for `str.translate` that works out each entry when it is first needed."""

    def __init__(self, translate: Callable[[str], str]) -> None:
        self._translate = translate

    def __missing__(self, code: int) -> str:
        self[code] = self._translate(chr(code))
        return self[code]


class BoardRowReader:
    """Reads a placement that is given row by row. `parse` gives the attributes of a row's text."""

    def __init__(self, grammar: Grammar, parse: Callable[[str], Attributes]) -> None:
        self._grammar = grammar
        self._parse = parse
        self._row = lru_cache(20_000)(self._read_row)
        self._ordinary_row = lru_cache(20_000)(self._translate)
        self._separator = re.compile(grammar.regex("row_separator"))
        self._counts_runs = "empty_2" in grammar.layout_names
        self._translation = _Translation(self._cells_of_character)

    def split(self, text: str) -> list[str]:
        return self._separator.split(text)

    def is_whole_row(self, text: str) -> bool:
        """Return whether a text that matches `board_row` has just eight squares."""
        return len(self._row(text, 8).cells) == 8

    def read(self, text: str, span: ir.Span, is_upside_down: bool) -> Placement | ir.ErrorToken:
        """Read a placement's text. `span` is where it stands, for errors."""
        rows = self.split(text)
        if len(rows) == 8 and self._is_by_character and not is_upside_down:
            cells = b"".join(map(self._ordinary_row, rows))
            if len(cells) == 64:
                return Placement(cells)
        pockets = self._pockets(rows[8]) if len(rows) == 9 else None
        rows = rows if pockets is None else rows[:8]
        miscount = f"the board has {count_of(len(rows), 'rank')}, not 8"
        if len(rows) > 8:
            return _bad_position(miscount, span)
        cells, promoted, start = b"", [], 0
        for number, row_text in enumerate(rows):
            start = text.index(row_text, start)
            rank = number + 1 if is_upside_down else 8 - number
            row = self._row(row_text, rank)
            if row.flaw:
                message = f"rank {rank} {row.flaw}"
                if len(rows) < 8:  # Most likely two ranks have run together here.
                    message = f"{miscount}, and this one {row.flaw.removesuffix(', not 8')}"
                return _bad_position(message, (span[0] + start, span[0] + start + len(row_text)))
            cells += row.cells
            promoted += [number * 8 + file for file in row.promoted_files]
            start += len(row_text)
        if len(rows) < 8:
            return _bad_position(miscount, span)
        if is_upside_down:
            cells, promoted = cells[::-1], [63 - square for square in promoted]
        return Placement(cells, frozenset(promoted), pockets)

    @cached_property
    def _is_by_character(self) -> bool:
        """Whether a row is a run of single characters, so that each need be parsed only once."""
        body = self._grammar.rule("board_row").body
        if not isinstance(body, Repeat) or body.min_count > 1 or width_range(body.body) != (1, 1):
            return False
        return all(isinstance(part, Literal) for part in walk(body) if not children(part))

    def _translate(self, row: str) -> bytes:
        """Read an ordinary row quickly, or return nothing if it needs a closer look."""
        text = row.translate(self._translation)
        has_adjacent_runs = f".{_RUN_START}" in text or _RUN_START * 2 in text
        if len(text) != 8 or "?" in text or has_adjacent_runs:
            return b""
        return text.replace(_RUN_START, ".").encode()

    def _cells_of_character(self, character: str) -> str:
        """Return the cells that a character stands for, or "?" if it says anything else."""
        attributes = self._parse(character)
        words = [word for _, word in attributes]
        if any(word == "promoted_piece" or word in _RANK_LABELS for word in words):
            return "?"
        cells = self._read_row(character, 8).cells.decode()
        return _RUN_START + cells[1:] if self._counts_runs and cells[:1] == "." else cells

    def _pockets(self, row_text: str) -> bytes | None:
        """Return the pieces of a ninth row, if they could be the pockets of Crazyhouse."""
        cells = self._row(row_text, 8).cells
        could_be_held = all(ROLE_OF[cell] not in (NO_ROLE, KING) for cell in cells)
        return cells if could_be_held and "pocket" in self._grammar.layout_names else None

    def _read_row(self, text: str, rank: int) -> _Row:
        """Read a row of any length. `rank` is the one that a label in it should name."""
        parts = text if self._is_by_character else [text]
        words = [word for part in parts for _, word in self._parse(part)]
        sides = iter([vocabulary.COLOURS[word] for word in words if word in vocabulary.COLOURS])
        cells, promoted_files, flaw = bytearray(), [], ""
        for word in words:
            if word in vocabulary.ROLES:
                cells.append(PIECES[next(sides, WHITE)][vocabulary.ROLES[word]])
            elif word in vocabulary.EMPTY_RUNS:
                if self._counts_runs and cells and cells[-1] == EMPTY:
                    flaw = "has two counts of empty squares in a row"
                cells.extend([EMPTY] * vocabulary.EMPTY_RUNS[word])
            elif word == "promoted_piece":
                if not cells or cells[-1] == EMPTY or len(cells) - 1 in promoted_files:
                    flaw = "has a mark of promotion with no piece before it"
                promoted_files.append(len(cells) - 1)
            elif _RANK_LABELS.get(word, rank) != rank:
                flaw = f"is labelled {_RANK_LABELS[word]}"
                if _RANK_LABELS[word] == 9 - rank and "upside_down" in self._grammar.layout_names:
                    flaw += "; a board that is seen from Black's side needs its files, h to a"
        if len(cells) != 8:
            flaw = f"has {count_of(len(cells), 'square')}, not 8"
        return _Row(bytes(cells), tuple(promoted_files), flaw)


def read_pocket(attributes: Attributes) -> bytes:
    """Return the pieces that the attributes of a `pocket` name."""
    words = [word for _, word in attributes]
    sides = iter([vocabulary.COLOURS[word] for word in words if word in vocabulary.COLOURS])
    roles = [vocabulary.ROLES[word] for word in words if word in vocabulary.ROLES]
    return bytes(PIECES[next(sides, WHITE)][role] for role in roles)


def read_piece_list(parser: RuleParser, text: str, span: ir.Span) -> Placement | ir.ErrorToken:
    """Read a placement that lists pieces on squares. `span` is where it stands, for errors."""
    if len(text) > MAX_LIST_CHARACTERS:
        message = f"this list of pieces is longer than {MAX_LIST_CHARACTERS:,} characters"
        return ir.ErrorToken("position", Code.LIMIT_EXCEEDED, message, (span[0], span[0] + 1))
    meanings = {tuple(sorted(_listed_pieces(reading))) for reading in parser.parse_all(text)}
    if len(meanings) != 1:
        problem = "can be read in several ways" if meanings else "cannot be read"
        return _bad_position(f"these pieces {problem}", span)
    pieces = meanings.pop()
    for (square, *first), (next_square, *second) in pairwise(pieces):
        if square == next_square:
            both = f"{_describe_piece(*first)} and {_describe_piece(*second)}"
            return _bad_position(f"{SQUARE_NAMES[square]} is given twice, for {both}", span)
    cells = bytearray([EMPTY] * 64)
    for square, side, role in pieces:
        cells[square] = PIECES[side][role]
    return Placement(bytes(cells))


def _listed_pieces(attributes: Attributes) -> list[tuple[int, int, int]]:
    """Return the square, side and role of each piece in a list.

    A colour or a role outside an entry holds until the next. With no role, a piece is a pawn.
    """
    pieces = []
    side, role = outer = WHITE, PAWN
    files: list[str] = []
    ranks: list[str] = []
    for _, word in attributes:
        if word == "listed_piece":
            outer, files, ranks = (side, role), [], []
        elif word == END_OF_ENTRY:
            for file, rank in zip(files, ranks, strict=False):
                row = vocabulary.RANKS[rank][side].bit_length() - 1
                pieces.append((row * 8 + vocabulary.FILES[file].bit_length() - 1, side, role))
            side, role = outer
        elif word in vocabulary.FILES:
            files.append(word)
        elif word in vocabulary.RANKS:
            ranks.append(word)
        else:
            side, role = vocabulary.COLOURS.get(word, side), vocabulary.ROLES.get(word, role)
    return pieces


def _describe_piece(side: int, role: int) -> str:
    return f"a {SIDE_NAMES[side]} {ROLE_NAMES[role]}"


def _bad_position(message: str, span: ir.Span) -> ir.ErrorToken:
    return ir.ErrorToken("position", Code.BAD_POSITION, message, span)

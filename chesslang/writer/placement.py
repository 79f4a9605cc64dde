"""Writes the pieces of a position by a layout's `placement` rule: row by row, or as a list."""

from contextlib import suppress
from functools import lru_cache
from typing import Final, Protocol

from chesslang.diagnostics import ChesslangError
from chesslang.grammar import vocabulary
from chesslang.grammar.expression import (
    Expression,
    NamedRule,
    children,
    rule_names,
    walk,
    with_children,
    without_rule,
)
from chesslang.grammar.grammar import Grammar
from chesslang.rules.attacks import EMPTY, ROLE_OF, SIDE_OF
from chesslang.rules.board import Board
from chesslang.rules.pieces import PAWN, ROLE_NAMES, SQUARE_NAMES
from chesslang.writer.letter_rows import letter_writer
from chesslang.writer.template import Template, build_template, fixed_text

COLOURS: Final = list(vocabulary.COLOURS)
FILES: Final = list(vocabulary.FILES)

_EMPTY_RUNS: Final = {size: word for word, size in vocabulary.EMPTY_RUNS.items()}
_CELL: Final = "one cell"  # No rule of a grammar can have this name.


def coordinates(square: int) -> tuple[str, str]:
    """Return the vocabulary's words for a square's file and rank."""
    return FILES[square & 7], f"rank_{8 - (square >> 3)}"


class PlacementWriter(Protocol):
    """Anything that writes the `placement` of a board."""

    def placement(self, position: Board) -> str: ...


def placement_writer(grammar: Grammar) -> PlacementWriter:
    """Return the fastest writer for a grammar. It may leave out the marks of promoted pieces."""
    if "listed_piece" in rule_names(grammar.rule("placement")):
        return _PieceListWriter(grammar)
    board = BoardRowWriter(grammar)
    with suppress(ChesslangError):  # What it cannot say is an error only when it is needed.
        return (not board.has_labels and letter_writer(board.row, board.separator)) or board
    return board


def cannot_say(grammar: Grammar, rule: str, *words: str) -> ChesslangError:
    """Return the error for a rule that has no text for some words of the vocabulary."""
    stated = " ".join(words) or "nothing"
    return ChesslangError(f"`{rule}` in {grammar.name} cannot say {stated}")


class BoardRowWriter:
    """Writes a placement row by row, with any grammar's `board_row`."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        rule = grammar.rule("board_row")
        self._cells: list[Expression] = []
        row = NamedRule(rule.name, self._with_holes(without_rule(rule.body, "also") or rule.body))
        ranks = [f"rank_{rank}" for rank in range(8, 0, -1)]
        self.has_labels = not rule_names(row).isdisjoint(ranks)
        self._templates = [
            build_template(row, [_CELL], [rank]) for rank in ranks[: 8 if self.has_labels else 1]
        ]
        # A row whose cells have no rule in common is just their texts, one after another.
        self._is_run = not self._cells or (
            isinstance(row.body, NamedRule) and row.body.name == _CELL
        )
        self._cell = rule if self._is_run else NamedRule(_CELL, self._cells[0])
        runs = [size for size, word in _EMPTY_RUNS.items() if word in rule_names(self._cell)]
        self._longest_run = max(runs, default=1)
        self._text = lru_cache(None)(self._format)
        self._row = lru_cache(4_096)(self.row)
        has_separator = "row_separator" in grammar.layout_names
        self.separator = (has_separator and fixed_text(grammar.rule("row_separator"))) or ""

    def _with_holes(self, part: Expression) -> Expression:
        """Replace each cell of a row's rule by a hole, and remember the cells' own rules.

        A cell is the smallest part of a row that can be either a piece or empty.
        """
        if not _is_any_cell(part):
            return part
        if any(map(_is_any_cell, children(part))):
            return with_children(part, map(self._with_holes, children(part)))
        self._cells.append(part)
        return NamedRule(_CELL, part)

    def _format(self, *words: str) -> str:
        text = fixed_text(self._cell, *words)
        if text is None:
            raise cannot_say(self._grammar, "board_row", *words)
        return text

    def row(self, row: bytes, number: int = 0, promoted_files: tuple[int, ...] = ()) -> str:
        """Write eight cells. `number` counts rows from the top, for a rule that labels them."""
        texts, empty = [], 0
        for file, cell in enumerate(row):
            if empty and (cell != EMPTY or empty == self._longest_run):
                texts.append(self._text(_EMPTY_RUNS[empty]))
                empty = 0
            if cell == EMPTY:
                empty += 1
            else:
                texts.append(self._text(COLOURS[SIDE_OF[cell]], ROLE_NAMES[ROLE_OF[cell]]))
                texts[-1] += self._text("promoted_piece") if file in promoted_files else ""
        if empty:
            texts.append(self._text(_EMPTY_RUNS[empty]))
        template = self._templates[number]
        if template is None:
            raise cannot_say(self._grammar, "board_row", "a whole row")
        return "".join(texts) if self._is_run else template.fill({_CELL: texts})

    def placement(self, position: Board) -> str:
        cells, rows = bytes(position.cells), []
        for row in range(8):
            promoted = tuple([square & 7 for square in position.promoted if square >> 3 == row])
            rows.append(self._row(cells[row * 8 : row * 8 + 8], row * self.has_labels, promoted))
        return self.separator.join(rows)


def _is_any_cell(part: Expression) -> bool:
    words = rule_names(part)
    return not (words.isdisjoint(vocabulary.ROLES) or words.isdisjoint(vocabulary.EMPTY_RUNS))


class _PieceListWriter:
    """Lists the pieces from the king down to the pawns, and like pieces by their squares' names."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        rule = grammar.rule("placement")
        rule = NamedRule(rule.name, without_rule(rule.body, "also") or rule.body)
        rules = [part for part in walk(rule) if isinstance(part, NamedRule)]
        self._entries = [part for part in rules if part.name == "listed_piece"]
        # Where each side has a list of its own, the entries need not say whose they are.
        lists = [
            part for part in rules if part.name in COLOURS and "listed_piece" in rule_names(part)
        ]
        self._sides = {part.name: self._template(part, "listed_piece") for part in reversed(lists)}
        self._whole = self._template(rule, *(COLOURS if lists else ["listed_piece"]))
        self._entry = lru_cache(None)(self._format)

    def _template(self, rule: NamedRule, *holes: str) -> Template:
        template = build_template(rule, holes)
        if template is None or template.used != set(holes):
            advice = (
                "put each side's list inside its colour, or a colour inside each `listed_piece`"
            )
            raise ChesslangError(f"{self._grammar.name} cannot write a `placement`: {advice}")
        return template

    def _format(self, side: int, role: int, square: int) -> str:
        words = (ROLE_NAMES[role], *coordinates(square))
        whose = () if self._sides else (COLOURS[side],)
        for stated in (words, words[1:]) if role == PAWN else (words,):
            for entry in self._entries:
                if (text := fixed_text(entry, *whose, *stated)) is not None:
                    return text
        raise cannot_say(self._grammar, "listed_piece", *whose, *words)

    def placement(self, position: Board) -> str:
        pieces = sorted(
            (SIDE_OF[cell], -ROLE_OF[cell], SQUARE_NAMES[square], square)
            for square, cell in enumerate(position.cells)
            if cell != EMPTY
        )
        entries: list[list[str]] = [[], []]
        for side, role, _, square in pieces:
            entries[side].append(self._entry(side, -role, square))
        if not self._sides:
            return self._whole.fill({"listed_piece": entries[0] + entries[1]})
        lists = {
            word: self._sides[word].fill({"listed_piece": entries[side]})
            for side, word in enumerate(COLOURS)
        }
        return self._whole.fill(lists)

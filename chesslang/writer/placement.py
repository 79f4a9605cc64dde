"""Writes a `placement` rule's pieces: row by row, or as a list."""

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
    return FILES[square & 7], f"rank_{8 - (square >> 3)}"


class PlacementWriter(Protocol):
    def placement(self, position: Board) -> str: ...


def placement_writer(grammar: Grammar) -> PlacementWriter:
    if "listed_piece" in rule_names(grammar.rule("placement")):
        return _ListWriter(grammar)
    board = _BoardWriter(grammar)
    with suppress(ChesslangError):  # What it cannot say is an error only when it is needed.
        return (not board.has_labels and letter_writer(board.row, board.separator)) or board
    return board


def cannot_say(grammar: Grammar, rule: str, *words: str) -> ChesslangError:
    said = " ".join(words) or "nothing"
    return ChesslangError(f"`{rule}` in {grammar.name} cannot say {said}")


class _BoardWriter:
    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        rule = grammar.rule("board_row")
        self._cells: list[Expression] = []
        row = NamedRule(rule.name, self._with_holes(without_rule(rule.body, "also") or rule.body))
        ranks = [f"rank_{rank}" for rank in range(8, 0, -1)]
        self.has_labels = not rule_names(row).isdisjoint(ranks)
        self._forms = [
            build_template(row, [_CELL], [rank]) for rank in ranks[: 8 if self.has_labels else 1]
        ]
        # A row whose cells have no rule in common is just their spellings, one after another.
        self._is_run = not self._cells or (
            isinstance(row.body, NamedRule) and row.body.name == _CELL
        )
        self._cell = rule if self._is_run else NamedRule(_CELL, self._cells[0])
        runs = [size for size, word in _EMPTY_RUNS.items() if word in rule_names(self._cell)]
        self._longest_run = max(runs, default=1)
        self._text = lru_cache(None)(self._spell)
        self._row = lru_cache(4_096)(self.row)
        has_separator = "row_separator" in grammar.layout_names
        self.separator = (has_separator and fixed_text(grammar.rule("row_separator"))) or ""

    def _with_holes(self, part: Expression) -> Expression:
        """A cell is the least part of a row that can be a piece or be empty."""
        if not _is_any_cell(part):
            return part
        if any(map(_is_any_cell, children(part))):
            return with_children(part, map(self._with_holes, children(part)))
        self._cells.append(part)
        return NamedRule(_CELL, part)

    def _spell(self, *words: str) -> str:
        text = fixed_text(self._cell, *words)
        if text is None:
            raise cannot_say(self._grammar, "board_row", *words)
        return text

    def row(self, row: bytes, number: int = 0) -> str:
        texts, empty = [], 0
        for cell in row:
            if empty and (cell != EMPTY or empty == self._longest_run):
                texts.append(self._text(_EMPTY_RUNS[empty]))
                empty = 0
            if cell == EMPTY:
                empty += 1
            else:
                texts.append(self._text(COLOURS[SIDE_OF[cell]], ROLE_NAMES[ROLE_OF[cell]]))
        if empty:
            texts.append(self._text(_EMPTY_RUNS[empty]))
        form = self._forms[number]
        if form is None:
            raise cannot_say(self._grammar, "board_row", "a whole row")
        return "".join(texts) if self._is_run else form.fill({_CELL: texts})

    def placement(self, position: Board) -> str:
        cells = bytes(position.cells)
        rows = [self._row(cells[at * 8 : at * 8 + 8], at * self.has_labels) for at in range(8)]
        return self.separator.join(rows)


def _is_any_cell(part: Expression) -> bool:
    words = rule_names(part)
    return not (words.isdisjoint(vocabulary.ROLES) or words.isdisjoint(vocabulary.EMPTY_RUNS))


class _ListWriter:
    """The pieces go from the king down to the pawns, and like pieces by their squares' names."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        rule = grammar.rule("placement")
        rule = NamedRule(rule.name, without_rule(rule.body, "also") or rule.body)
        rules = [one for one in walk(rule) if isinstance(one, NamedRule)]
        self._entries = [one for one in rules if one.name == "listed_piece"]
        # Where each side has a list of its own, the entries need not say whose they are.
        lists = [one for one in rules if one.name in COLOURS and "listed_piece" in rule_names(one)]
        self._sides = {one.name: self._form(one, "listed_piece") for one in reversed(lists)}
        self._whole = self._form(rule, *(COLOURS if lists else ["listed_piece"]))
        self._entry = lru_cache(None)(self._spell)

    def _form(self, rule: NamedRule, *holes: str) -> Template:
        form = build_template(rule, holes)
        if form is None or form.used != set(holes):
            advice = (
                "put each side's list inside its colour, or a colour inside each `listed_piece`"
            )
            raise ChesslangError(f"{self._grammar.name} cannot write a `placement`: {advice}")
        return form

    def _spell(self, side: int, role: int, square: int) -> str:
        words = (ROLE_NAMES[role], *coordinates(square))
        whose = () if self._sides else (COLOURS[side],)
        for said in (words, words[1:]) if role == PAWN else (words,):
            for entry in self._entries:
                if (text := fixed_text(entry, *whose, *said)) is not None:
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

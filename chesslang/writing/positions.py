"""Writes positions, by a layout's `position` rule."""

from functools import cache
from typing import Final

from chesslang import ir
from chesslang.diagnostics import ChesslangError, Inexpressible
from chesslang.grammar import vocabulary
from chesslang.grammar.catalog import built_in
from chesslang.grammar.dialect import Dialect
from chesslang.ir import NO_SQUARE, ROLE_NAMES
from chesslang.machine.game import Game
from chesslang.machine.geometry import EMPTY, HOME_ROW, PIECES, ROLE_OF, SIDE_OF
from chesslang.machine.position import Position
from chesslang.machine.rules import legal_en_passant
from chesslang.machine.setting_up import from_placement
from chesslang.writing.template import Template, fixed_text, template

_COLOURS: Final = list(vocabulary.COLOURS)
_FILES: Final = list(vocabulary.FILES)
_EMPTY_RUNS: Final = {size: word for word, size in vocabulary.EMPTY_RUNS.items()}
_MEMO_SIZE: Final = 20_000


class PositionWriter:
    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._texts: dict[tuple[str, ...], str] = {}
        self._rows: dict[bytes, str] = {}
        self._runs, self._pieces = [""] * 9, [""] * len(SIDE_OF)
        self._full = self._template(vocabulary.POSITION_FIELDS)
        self._bare = template(dialect.rule("position"), ["placement"]) or self._full
        self._longest_run = max(size for size, word in _EMPTY_RUNS.items() if word in dialect.words)
        self._row_separator = self._text("row_separator")

    def placement(self, position: Position) -> str:
        cells, rows = bytes(position.cells), self._rows
        if len(rows) > _MEMO_SIZE:
            rows.clear()
        spelt = [cells[start : start + 8] for start in range(0, 64, 8)]
        return self._row_separator.join([rows.get(row) or self._row(row) for row in spelt])

    def write(self, position: Position, always_en_passant: bool = False, rights: str = "") -> str:
        square = position.en_passant if always_en_passant else legal_en_passant(position)
        passed = () if square == NO_SQUARE else ("target", *_coordinates(square))
        return self._full.fill(
            {
                "placement": self.placement(position),
                "side_to_move": self._text("side_to_move", _COLOURS[position.turn]),
                "castling_rights": rights or self._rights(position),
                "en_passant_square": self._text("en_passant_square", *passed),
                "halfmove_clock": str(position.clock),
                "fullmove_number": str(position.number),
            }
        )

    def final(self, game: Game, always_en_passant: bool = False, keep_bare: bool = False) -> str:
        """A game's last position. One that was only read keeps what its source said."""
        position, given = final_position(game), game.set_up
        if keep_bare and (game.placement_only or game.is_script):
            return self.bare(position)
        if given is None or game.line.moves:
            return self.write(position, always_en_passant)
        as_given = "" if game.mended else "".join(map(self._right, given.rights))
        return self.write(position, True, as_given)

    def bare(self, position: Position) -> str:
        if self._bare is self._full:
            if position.odd:
                what = "a position that no game could reach"
                raise Inexpressible(f"{self._dialect.name} cannot express {what}")
            return self.write(position)
        return self._bare.fill({"placement": self.placement(position)})

    def _template(self, holes: tuple[str, ...]) -> Template:
        found = template(self._dialect.rule("position"), holes)
        if found is None:
            raise ChesslangError(f"the dialect {self._dialect.name} cannot write a position")
        return found

    def _text(self, *words: str) -> str:
        """The spelling under the rule `words[0]` that says the rest."""
        found = self._texts.get(words)
        if found is None:
            known = words[0] in self._dialect.words
            found = fixed_text(self._dialect.rule(words[0]), *words[1:]) if known else ""
            if found is None:
                said = " ".join(words[1:]) or "nothing"
                raise ChesslangError(f"`{words[0]}` in {self._dialect.name} cannot say {said}")
            self._texts[words] = found
        return found

    def _row(self, row: bytes) -> str:
        texts, empty = [], 0
        for cell in row:
            if empty and (cell != EMPTY or empty == self._longest_run):
                texts.append(self._run(empty))
                empty = 0
            if cell == EMPTY:
                empty += 1
            else:
                texts.append(self._piece(cell))
        if empty:
            texts.append(self._run(empty))
        text = self._rows[row] = "".join(texts)
        return text

    def _run(self, size: int) -> str:
        if not self._runs[size]:
            self._runs[size] = self._text("board_row", _EMPTY_RUNS[size])
        return self._runs[size]

    def _piece(self, cell: int) -> str:
        if not self._pieces[cell]:
            colour, role = _COLOURS[SIDE_OF[cell]], ROLE_NAMES[ROLE_OF[cell]]
            self._pieces[cell] = self._text("board_row", colour, role)
        return self._pieces[cell]

    def _rights(self, position: Position) -> str:
        """A right is named by its wing, unless another rook stands further out."""
        texts = []
        for index, rook in enumerate(position.castling.rooks if position.rights else []):
            if position.rights >> index & 1:
                side, wing, corner = index >> 1, (index & 1) + 1, HOME_ROW[index >> 1] * 8
                outer = slice(rook + 1, corner + 8) if wing == ir.KING_WING else slice(corner, rook)
                is_inner = PIECES[side][ir.ROOK] in position.cells[outer]
                texts.append(self._right(ir.CastlingRight(side, 0 if is_inner else wing, rook & 7)))
        return "".join(texts) or self._text("castling_rights")

    def _right(self, right: ir.CastlingRight) -> str:
        word = [_FILES[right.file], "castle_short", "castle_long"][right.wing]
        return self._text("castling_right", _COLOURS[right.side], word)


def _coordinates(square: int) -> tuple[str, str]:
    return _FILES[square & 7], f"rank_{8 - (square >> 3)}"


@cache
def position_writer(dialect: Dialect | None = None) -> PositionWriter:
    """For a layout's own positions, or else for FEN."""
    return PositionWriter(dialect if dialect and "position" in dialect.words else built_in("fen"))


def final_position(game: Game) -> Position:
    """A script leaves only pieces, which say as much as a bare placement does."""
    position = game.line.position
    return from_placement(position.cells) if game.is_script and is_chess(position) else position


def is_chess(position: Position) -> bool:
    """Whether every cell is empty or holds a chess piece, which a script does not ensure."""
    return set(position.cells) <= {*PIECES[ir.WHITE], *PIECES[ir.BLACK]}

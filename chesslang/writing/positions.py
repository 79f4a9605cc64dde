"""Writes positions, by a layout's `position` rule."""

from typing import Final

from chesslang import ir
from chesslang.diagnostics import ChesslangError, Inexpressible
from chesslang.grammar import vocabulary
from chesslang.grammar.grammar import Grammar
from chesslang.ir import NO_SQUARE, ROLE_NAMES
from chesslang.machine.game import PlayedGame
from chesslang.machine.setting_up import hides_chess960
from chesslang.rules.board import Board
from chesslang.rules.geometry import EMPTY, HOME_ROW, PIECES, ROLE_OF, SIDE_OF
from chesslang.rules.moves import legal_en_passant
from chesslang.writing.placement import RowWriter
from chesslang.writing.template import Template, fixed_text, template

_COLOURS: Final = list(vocabulary.COLOURS)
_FILES: Final = list(vocabulary.FILES)
_EMPTY_RUNS: Final = {size: word for word, size in vocabulary.EMPTY_RUNS.items()}


class PositionWriter:
    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._texts: dict[tuple[str, ...], str] = {}
        self._runs, self._pieces = [""] * 9, [""] * len(SIDE_OF)
        self._full = self._template(vocabulary.POSITION_FIELDS)
        self._bare = template(grammar.rule("position"), ["placement"]) or self._full
        self._longest_run = max(size for size, word in _EMPTY_RUNS.items() if word in grammar.words)
        self.placement = RowWriter(self._row, self._text("row_separator")).placement
        self._states: dict[tuple[object, ...], str] = {}

    def write(self, position: Board, always_en_passant: bool = False, rights: str = "") -> str:
        form = self.form(position, always_en_passant, rights)
        return form.format(self.placement(position), position.clock, position.number)

    def form(self, position: Board, always_en_passant: bool = False, rights: str = "") -> str:
        """A format string that lacks only the placement and the two counters."""
        square = position.en_passant if always_en_passant else legal_en_passant(position)
        rights = rights or (self.wings(position) if position.chess960 else "")
        key = (position.turn, rights or position.rights, square)
        return self._states.get(key) or self._state(position, square, rights, key)

    def _state(self, position: Board, square: int, rights: str, key: tuple[object, ...]) -> str:
        passed = () if square == NO_SQUARE else ("target", *_coordinates(square))
        text = self._full.fill(
            {
                "placement": "\0",
                "side_to_move": self._text("side_to_move", _COLOURS[position.turn]),
                "castling_rights": rights or self.wings(position),
                "en_passant_square": self._text("en_passant_square", *passed),
                "halfmove_clock": "\1",
                "fullmove_number": "\2",
            }
        )
        holes = {0: "{0}", 1: "{1}", 2: "{2}", ord("{"): "{{", ord("}"): "}}"}
        form = self._states[key] = text.translate(holes)
        return form

    def final(
        self, game: PlayedGame, always_en_passant: bool = False, to_read_back: bool = False
    ) -> str:
        """A game's last position. One that was only read keeps what its source said."""
        position, given = game.line.position, game.set_up
        if to_read_back and game.placement_only:
            return self.bare(position)
        if given is None or game.line.moves:
            rights = self.unmistakable_rights(position) if to_read_back else ""
            return self.write(position, always_en_passant, rights)
        as_given = "" if game.mended else "".join(map(self._right, given.rights))
        return self.write(position, True, as_given)

    def bare(self, position: Board) -> str:
        if self._bare is self._full:
            if position.odd:
                what = "a position that no game could reach"
                raise Inexpressible(f"{self._grammar.name} cannot express {what}")
            return self.write(position)
        return self._bare.fill({"placement": self.placement(position)})

    def _template(self, holes: tuple[str, ...]) -> Template:
        found = template(self._grammar.rule("position"), holes)
        if found is None:
            raise ChesslangError(f"the dialect {self._grammar.name} cannot write a position")
        return found

    def _text(self, *words: str) -> str:
        """The spelling under the rule `words[0]` that says the rest."""
        found = self._texts.get(words)
        if found is None:
            known = words[0] in self._grammar.words
            found = fixed_text(self._grammar.rule(words[0]), *words[1:]) if known else ""
            if found is None:
                said = " ".join(words[1:]) or "nothing"
                raise ChesslangError(f"`{words[0]}` in {self._grammar.name} cannot say {said}")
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
        return "".join(texts)

    def _run(self, size: int) -> str:
        if not self._runs[size]:
            self._runs[size] = self._text("board_row", _EMPTY_RUNS[size])
        return self._runs[size]

    def _piece(self, cell: int) -> str:
        if not self._pieces[cell]:
            colour, role = _COLOURS[SIDE_OF[cell]], ROLE_NAMES[ROLE_OF[cell]]
            self._pieces[cell] = self._text("board_row", colour, role)
        return self._pieces[cell]

    def unmistakable_rights(self, position: Board) -> str:
        """The rooks' files, if nothing else would show that a game is Chess960."""
        is_hidden = position.chess960 and hides_chess960(position)
        rooks = enumerate(position.castling.rooks if is_hidden else [])
        held = [(index >> 1, rook & 7) for index, rook in rooks if position.rights >> index & 1]
        return "".join(self._right(ir.CastlingRight(side, 0, file)) for side, file in held)

    def wings(self, position: Board) -> str:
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

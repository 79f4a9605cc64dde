"""Writes positions, by a layout's `position` rule."""

from typing import Final

from chesslang import ir
from chesslang.diagnostics import ChesslangError, InexpressibleError
from chesslang.grammar import vocabulary
from chesslang.grammar.expression import find_rule, without_rule
from chesslang.grammar.grammar import Grammar
from chesslang.interpreter.setup import hides_chess960, position_from_placement
from chesslang.interpreter.tree import PlayedGame
from chesslang.rules.attacks import HOME_ROW, PIECES
from chesslang.rules.board import Board
from chesslang.rules.movegen import legal_en_passant
from chesslang.rules.pieces import KING_WING, NO_SQUARE, ROOK
from chesslang.writer.placement import COLOURS, FILES, cannot_say, coordinates, placement_writer
from chesslang.writer.template import Template, build_template, fixed_text

_ALWAYS: Final = ("placement", "side_to_move")


class PositionWriter:
    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        rule = grammar.rule("position")
        self._written = without_rule(rule, "also") or rule
        self._texts: dict[tuple[str, ...], str] = {}
        self._full = self._template(vocabulary.POSITION_FIELDS)
        self._bare = build_template(grammar.rule("position"), ["placement"]) or self._full
        self._implies = "implied_state" in grammar.layout_names
        self.placement_writer = placement_writer(grammar)
        self.placement = self.placement_writer.placement
        self._states: dict[tuple[object, ...], str] = {}

    def write(self, position: Board, always_en_passant: bool = False, rights: str = "") -> str:
        form = self.format_string(position, always_en_passant, rights)
        return form.format(
            self.placement(position), position.halfmove_clock, position.fullmove_number
        )

    def format_string(
        self, position: Board, always_en_passant: bool = False, rights: str = ""
    ) -> str:
        """A format string that lacks only the placement and the two counters."""
        square = position.en_passant if always_en_passant else legal_en_passant(position)
        rights = rights or (self.wings(position) if position.chess960 else "")
        key: tuple[object, ...] = (position.turn, rights or position.castling_rights, square)
        if self._implies:
            key += (self._unimplied(position, square),)
        return self._states.get(key) or self._state(position, square, rights, key)

    def _unimplied(self, position: Board, square: int) -> tuple[str, ...]:
        """The fields that a reader could not tell from the pieces."""
        implied = position_from_placement(position.cells)
        fields = ("castling_rights",) * (
            position.chess960 or position.castling_rights != implied.castling_rights
        )
        fields += ("en_passant_square",) * (square != NO_SQUARE)
        return (*_ALWAYS, *fields) if fields or position.turn != implied.turn else _ALWAYS[:1]

    def _state(self, position: Board, square: int, rights: str, key: tuple[object, ...]) -> str:
        passed = () if square == NO_SQUARE else ("target", *coordinates(square))
        form = self._full
        if self._implies:
            form = (
                build_template(self._grammar.rule("position"), self._unimplied(position, square))
                or form
            )
        text = form.fill(
            {
                "placement": "\0",
                "side_to_move": self._text("side_to_move", COLOURS[position.turn]),
                "castling_rights": rights or self.wings(position),
                "en_passant_square": self._text("en_passant_square", *passed),
                "halfmove_clock": "\1",
                "fullmove_number": "\2",
            }
        )
        holes = {0: "{0}", 1: "{1}", 2: "{2}", ord("{"): "{{", ord("}"): "}}"}
        self._states[key] = text.translate(holes)
        return self._states[key]

    def write_final(
        self, game: PlayedGame, always_en_passant: bool = False, to_read_back: bool = False
    ) -> str:
        """A game's last position. One that was only read keeps what its source said."""
        position, given = game.main_line.position, game.set_up
        if to_read_back and game.placement_only and (position.is_invalid or not self._implies):
            return self.write_bare(position)
        if given is None or game.main_line.moves or self._implies:
            rights = self.unmistakable_rights(position) if to_read_back else ""
            return self.write(position, always_en_passant, rights)
        as_given = "" if game.position_mended else "".join(map(self._right, given.castling_rights))
        return self.write(position, True, as_given)

    def write_bare(self, position: Board) -> str:
        if self._bare is self._full:
            if position.is_invalid:
                what = "a position that no game could reach"
                raise InexpressibleError(f"{self._grammar.name} cannot express {what}")
            return self.write(position)
        return self._bare.fill({"placement": self.placement(position)})

    def _template(self, holes: tuple[str, ...]) -> Template:
        found = build_template(self._grammar.rule("position"), holes)
        if found is None:
            raise ChesslangError(f"the dialect {self._grammar.name} cannot write a position")
        return found

    def _text(self, *words: str) -> str:
        """The spelling under the rule `words[0]` that says the rest."""
        found = self._texts.get(words)
        if found is None:
            rule = find_rule(self._written, words[0]) or find_rule(self._grammar.layout, words[0])
            found = fixed_text(rule, *words[1:]) if rule else ""
            if found is None:
                raise cannot_say(self._grammar, *words)
            self._texts[words] = found
        return found

    def unmistakable_rights(self, position: Board) -> str:
        """The rooks' files, if nothing else would show that a game is Chess960."""
        return self.rook_files(position) if position.chess960 and hides_chess960(position) else ""

    def rook_files(self, position: Board) -> str:
        rooks = enumerate(position.castling.rooks)
        held = [
            (index >> 1, rook & 7) for index, rook in rooks if position.castling_rights >> index & 1
        ]
        return "".join(self._right(ir.CastlingRight(side, 0, file)) for side, file in held)

    def wings(self, position: Board) -> str:
        """A right is named by its wing, unless another rook stands further out."""
        texts = []
        for index, rook in enumerate(position.castling.rooks if position.castling_rights else []):
            if position.castling_rights >> index & 1:
                side, wing, corner = index >> 1, (index & 1) + 1, HOME_ROW[index >> 1] * 8
                outer = slice(rook + 1, corner + 8) if wing == KING_WING else slice(corner, rook)
                is_inner = PIECES[side][ROOK] in position.cells[outer]
                texts.append(self._right(ir.CastlingRight(side, 0 if is_inner else wing, rook & 7)))
        return "".join(texts) or self._text("castling_rights")

    def _right(self, right: ir.CastlingRight) -> str:
        word = [FILES[right.file], "castle_short", "castle_long"][right.wing]
        return self._text("castling_right", COLOURS[right.side], word)

"""Writes positions, such as a FEN or a diagram, by a layout's `position` rule."""

from functools import cached_property, lru_cache, partial

from chesslang import ir
from chesslang.diagnostics import ChesslangError, InexpressibleError
from chesslang.grammar import vocabulary
from chesslang.grammar.expression import find_rule, without_rule
from chesslang.grammar.grammar import Grammar
from chesslang.interpreter.castling_rights import hides_chess960
from chesslang.interpreter.setup import position_from_placement
from chesslang.interpreter.tree import GameTree
from chesslang.rules.attacks import HOME_ROW, PIECES, ROLE_OF, SIDE_OF
from chesslang.rules.board import Board
from chesslang.rules.movegen import legal_en_passant
from chesslang.rules.pieces import KING_WING, NO_SQUARE, ROLE_NAMES, ROOK
from chesslang.writer.placement import (
    COLOURS,
    FILES,
    BoardRowWriter,
    cannot_say,
    coordinates,
    placement_writer,
)
from chesslang.writer.template import Template, build_template, fixed_text


class PositionWriter:
    """Writes the positions of one layout.

    Each method writes the en passant square only if a capture there is legal, unless
    `always_en_passant` is set. `rights`, if it is given, is the text of the castling rights.
    """

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        rule = grammar.rule("position")
        self._written = without_rule(rule, "also") or rule
        self._template = lru_cache(None)(partial(build_template, rule))
        self._texts: dict[tuple[str, ...], str] = {}
        self._format_strings: dict[tuple[object, ...], str] = {}
        # A layout such as a diagram's leaves out the fields that follow from the pieces.
        self._implies_state = "implied_state" in grammar.layout_names
        if self._template(vocabulary.POSITION_FIELDS) is None:
            raise ChesslangError(f"the dialect {grammar.name} cannot write a position")
        self.placement_writer = placement_writer(grammar)
        self.placement = self.placement_writer.placement

    def write(self, position: Board, always_en_passant: bool = False, rights: str = "") -> str:
        """Write a position with all its fields."""
        if position.is_variant:
            square = position.en_passant if always_en_passant else legal_en_passant(position)
            # A variant's name does not tell that its start was shuffled, so the rights must.
            rights = rights or self.unmistakable_rights(position)
            values = self._state_values(position, square, rights)
            values["halfmove_clock"] = str(position.halfmove_clock)
            values["fullmove_number"] = str(position.fullmove_number)
            return self._fill(position, self._needed_fields(position, square), values)
        return self.format_string(position, always_en_passant, rights).format(
            self.placement(position), position.halfmove_clock, position.fullmove_number
        )

    def write_final(
        self, game: GameTree, always_en_passant: bool = False, to_read_back: bool = False
    ) -> str:
        """Write a game's last position. One that has no moves keeps what its source said.

        With `to_read_back`, the text is chosen so that reading it gives the same position.
        """
        position, given = game.main_line.position, game.set_up
        is_bare = game.placement_only and (position.is_invalid or not self._implies_state)
        if to_read_back and is_bare:
            return self.write_bare(position)
        if given is None or game.main_line.moves or self._implies_state:
            rights = self.unmistakable_rights(position) if to_read_back else ""
            return self.write(position, always_en_passant, rights)
        as_given = "" if game.position_mended else "".join(map(self._right, given.castling_rights))
        return self.write(position, True, as_given)

    def write_bare(self, position: Board) -> str:
        """Write only the pieces, with any pockets, if the layout allows that."""
        if self._template(("placement",)) is not None:
            return self._fill(position, ("placement",), {})
        if position.is_invalid:
            raise self._cannot("a position that no game could reach")
        return self.write(position)

    def format_string(
        self, position: Board, always_en_passant: bool = False, rights: str = ""
    ) -> str:
        """Return a standard position's text with holes for its placement and its two counters."""
        square = position.en_passant if always_en_passant else legal_en_passant(position)
        rights = rights or (self.wings(position) if position.chess960 else "")
        key: tuple[object, ...] = (position.turn, rights or position.castling_rights, square)
        if self._implies_state:
            key += (self._needed_fields(position, square),)
        if key not in self._format_strings:
            values = self._state_values(position, square, rights)
            values |= {"placement": "\0", "halfmove_clock": "\1", "fullmove_number": "\2"}
            text = self._best_template(self._needed_fields(position, square)).fill(values)
            holes = {0: "{0}", 1: "{1}", 2: "{2}", ord("{"): "{{", ord("}"): "}}"}
            self._format_strings[key] = text.translate(holes)
        return self._format_strings[key]

    def _needed_fields(self, position: Board, en_passant: int) -> tuple[str, ...]:
        """Return the fields to write: all, or those that a reader could not tell by the pieces."""
        if not self._implies_state:
            return vocabulary.POSITION_FIELDS
        implied = position_from_placement(position.cells, position.variant)
        fields: tuple[str, ...] = ()
        if position.chess960 or position.castling_rights != implied.castling_rights:
            fields += ("castling_rights",)
        if en_passant != NO_SQUARE:
            fields += ("en_passant_square",)
        if fields or position.turn != implied.turn:
            return ("placement", "side_to_move", *fields)
        return ("placement",)

    def _state_values(self, position: Board, en_passant: int, rights: str) -> dict[str, str]:
        square = () if en_passant == NO_SQUARE else ("target", *coordinates(en_passant))
        return {
            "side_to_move": self._text("side_to_move", COLOURS[position.turn]),
            "castling_rights": rights or self.wings(position),
            "en_passant_square": self._text("en_passant_square", *square),
        }

    def _best_template(self, fields: tuple[str, ...], extra: tuple[str, ...] = ()) -> Template:
        found = self._template(fields + extra) or self._template(vocabulary.POSITION_FIELDS + extra)
        assert found is not None  # The constructor has made sure.
        return found

    def _fill(self, position: Board, fields: tuple[str, ...], values: dict[str, str]) -> str:
        """Write some fields, with the placement and whatever the variant adds to a position."""
        variant, extra = position.variant, {}
        if variant.has_pockets:
            extra["pocket"] = self._pockets(position)
        if variant.counts_checks:
            extra |= zip(vocabulary.CHECKS_LEFT, map(str, position.checks_left), strict=True)
        template = self._best_template(fields, tuple(extra))
        if position.pockets and "pocket" not in template.used:
            raise self._cannot("pieces in a pocket")
        has_checks = min(position.checks_left) < variant.checks_to_win
        if has_checks and not template.used.issuperset(vocabulary.CHECKS_LEFT):
            raise self._cannot("how many checks have been given")
        writer = self._marking_writer if position.promoted else self.placement_writer
        return template.fill({**values, **extra, "placement": writer.placement(position)})

    def _pockets(self, position: Board) -> str:
        """Write White's pieces in hand and then Black's, each from the queens down."""
        if "pocket" not in self._grammar.layout_names:
            return ""
        pieces = sorted((SIDE_OF[piece], -ROLE_OF[piece]) for piece in position.pockets)
        return "".join([self._text("pocket", COLOURS[side], ROLE_NAMES[-r]) for side, r in pieces])

    @cached_property
    def _marking_writer(self) -> BoardRowWriter:
        """A slower writer of placements, which marks the promoted pieces."""
        if "promoted_piece" not in self._grammar.layout_names:
            raise self._cannot("which pieces are promoted pawns")
        return BoardRowWriter(self._grammar)

    def _cannot(self, what: str) -> InexpressibleError:
        return InexpressibleError(f"{self._grammar.name} cannot express {what}")

    def _text(self, *words: str) -> str:
        """Return the text under the rule `words[0]` that states the other words."""
        found = self._texts.get(words)
        if found is None:
            rule = find_rule(self._written, words[0]) or find_rule(self._grammar.layout, words[0])
            found = fixed_text(rule, *words[1:]) if rule else ""
            if found is None:
                raise cannot_say(self._grammar, *words)
            self._texts[words] = found
        return found

    def unmistakable_rights(self, position: Board) -> str:
        """Write the rights by their rooks' files if nothing else would show Chess960."""
        return self.rook_files(position) if position.chess960 and hides_chess960(position) else ""

    def rook_files(self, position: Board) -> str:
        """Write each castling right by its rook's file, as Shredder-FEN does."""
        rooks = enumerate(position.castling.rooks)
        held = [
            (index >> 1, rook & 7) for index, rook in rooks if position.castling_rights >> index & 1
        ]
        return "".join(self._right(ir.CastlingRight(side, 0, file)) for side, file in held)

    def wings(self, position: Board) -> str:
        """Write each castling right by its wing, unless another rook stands further out (X-FEN)."""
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

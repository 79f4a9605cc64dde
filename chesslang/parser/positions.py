"""Reads a written position, such as a FEN or a diagram, into a set-up instruction.

A regex made from the layout's `position` rule finds the fields. The text of each field is then
parsed by its own rule, and the result is remembered, because the same few texts keep coming back.
"""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache, partial

from chesslang import ir
from chesslang.codes import Code
from chesslang.grammar import vocabulary
from chesslang.grammar.expression import (
    Choice,
    Expression,
    NamedRule,
    cache_on_node,
    children,
    rule_names,
    walk,
    with_children,
    without_rule,
)
from chesslang.grammar.grammar import Grammar
from chesslang.grammar.regex import RegexBuilder
from chesslang.parser.attributes import Attribute, Attributes, meaning, region
from chesslang.parser.field_matcher import FieldMatcher, Spans
from chesslang.parser.glr import RuleParser
from chesslang.parser.placement import BoardRowReader, read_piece_list, read_pocket
from chesslang.rules.board import Board, castling_index, home_castling_rights
from chesslang.rules.pieces import BLACK, KING_WING, QUEEN_WING, WHITE

_MEMO_SIZE = 20_000
_SEARCHED_CHARACTERS = 300
_STATE_FIELDS = ("side_to_move", "castling_rights", "en_passant_square")
_VARIANT_FIELDS = frozenset(vocabulary.VARIANT_FIELDS)

_Rights = tuple[ir.CastlingRight, ...]


class PositionReader:
    """Reads the `position` rule of one layout. `parser` makes the parser for a part of it."""

    def __init__(
        self, grammar: Grammar, parser: Callable[[Expression, RegexBuilder], RuleParser]
    ) -> None:
        self.grammar = grammar
        self._make_parser = parser
        self._parser_of = lru_cache(None)(self._build_parser)
        self._attributes = lru_cache(_MEMO_SIZE)(self._parse)
        self._state = lru_cache(_MEMO_SIZE)(self._read_state)
        self._rows = BoardRowReader(grammar, partial(self._attributes, "board_row"))

    def read(self, text: str) -> ir.Instruction:
        """Read a position that stands on its own, such as a tag's value."""
        spans = self._matcher.spans(text.strip())
        if spans is None:
            return ir.ErrorToken("position")
        if shift := len(text) - len(text.lstrip()):
            spans = {word: (start + shift, end + shift) for word, (start, end) in spans.items()}
        return self.set_up(text, spans)

    def set_up(self, text: str, spans: Spans) -> ir.Instruction:
        """Read a position whose fields have been found already."""
        fields = {word: text[start:end] for word, (start, end) in spans.items()}
        pieces, span = fields["placement"], spans["placement"]
        if self._is_list:
            placement = read_piece_list(self._parser_of("placement"), pieces, span)
        else:
            placement = self._rows.read(pieces, span, "upside_down" in spans)
        if isinstance(placement, ir.ErrorToken):
            return placement
        given = ir.SetUp(
            placement.cells, spans=spans, pockets=placement.pockets, promoted=placement.promoted
        )
        if "side_to_move" in fields:
            state = self._state(*map(fields.get, _STATE_FIELDS))
            given.turn, given.castling_rights, given.en_passant = state
            if "castling_rights" not in fields and "implied_state" in self.grammar.layout_names:
                given.castling_rights = _implied_rights(placement.cells)
            given.halfmove_clock = whole_number(fields.get("halfmove_clock", "0"))
            given.fullmove_number = whole_number(fields.get("fullmove_number", "1"))
        if not _VARIANT_FIELDS.isdisjoint(fields):
            return self._with_variant_fields(given, fields)
        return given

    def is_in(self, text: str) -> bool:
        """Return whether most of a placement stands in a text, even with the wrong separators."""
        placements = re.findall(self.grammar.regex("placement"), text)
        if any(len(self._rows.split(placement)) > 4 for placement in placements):
            return True
        words = re.findall(r"\w+", text[:_SEARCHED_CHARACTERS])
        rows = [word for word in words if self._row_regex.fullmatch(word)]
        return len(rows) >= 4 and sum(map(self._rows.is_whole_row, rows)) >= 4

    def _with_variant_fields(self, given: ir.SetUp, fields: dict[str, str]) -> ir.Instruction:
        if "pocket" in fields:
            if given.pockets is not None:
                message = "the board has 9 ranks, not 8"
                return ir.ErrorToken(
                    "position", Code.BAD_POSITION, message, given.spans["placement"]
                )
            given.pockets = read_pocket(self._attributes("pocket", fields["pocket"]))
        given.checks_left = _check_counts(fields, *vocabulary.CHECKS_LEFT)
        given.checks_given = _check_counts(fields, *vocabulary.CHECKS_GIVEN)
        return given

    def _read_state(self, *texts: str | None) -> tuple[int, _Rights, int]:
        """Return the turn, the rights and the en passant square, from the texts of their fields."""
        turn, rights, en_passant = (
            self._attributes(word, text) if text else ()
            for word, text in zip(_STATE_FIELDS, texts, strict=True)
        )
        square = region(en_passant, "target").square
        return meaning(turn, vocabulary.COLOURS), _castling_rights(rights), square

    @cached_property
    def _is_list(self) -> bool:
        return "listed_piece" in rule_names(self.grammar.rule("placement"))

    @cached_property
    def _matcher(self) -> FieldMatcher:
        wanted = {*vocabulary.POSITION_FIELDS, *_VARIANT_FIELDS, "upside_down"}.__contains__
        return FieldMatcher(self.grammar.rule("position"), self.grammar.layout_regexes, wanted)

    @cached_property
    def _row_regex(self) -> re.Pattern[str]:
        return re.compile(self.grammar.regex("board_row"))

    def _build_parser(self, word: str) -> RuleParser:
        # A position may spell a field in several places, each in its own way.
        whole = self.grammar.rule("position" if "position" in self.grammar.layout_names else "item")
        ways = [part for part in walk(whole) if isinstance(part, NamedRule) and part.name == word]
        rule: Expression = Choice(tuple(ways))
        if "malformed" in rule_names(rule):
            rule = without_rule(rule, "malformed") or rule
        if word == "placement":
            rule = _without_switches(rule)
        return self._make_parser(rule, self.grammar.layout_regexes)

    def _parse(self, word: str, text: str) -> Attributes:
        """Return the attributes of a field's text, by its orthodox reading if it has one."""
        readings = self._parser_of(word).parse_all(text)
        return min(readings, key=lambda reading: (("", "also") in reading, reading), default=())


@cache_on_node
def _without_switches(part: Expression) -> Expression:
    """Remove `also` and `any_case` from a list's rule.

    Otherwise each comma that two rules can read would double the list's readings.
    """
    if isinstance(part, NamedRule) and part.name in ("also", "any_case"):
        return _without_switches(part.body)
    return with_children(part, map(_without_switches, children(part)))


def whole_number(digits: str) -> int:
    """Return the value of up to 18 decimal digits, or 0 for any other text."""
    return int(digits) if digits.isdecimal() and len(digits) <= 18 else 0


def _check_counts(fields: dict[str, str], white: str, black: str) -> tuple[int, int] | None:
    if white in fields and black in fields:
        return whole_number(fields[white]), whole_number(fields[black])
    return None


def _implied_rights(cells: bytes) -> _Rights:
    """Return the right of each king and rook that stand where they start."""
    at_home = home_castling_rights(Board(cells))
    return tuple(
        ir.CastlingRight(side, wing, 0)
        for side in (WHITE, BLACK)
        for wing in (KING_WING, QUEEN_WING)
        if at_home >> castling_index(side, wing) & 1
    )


def _castling_rights(attributes: Attributes) -> _Rights:
    rights: list[list[Attribute]] = []
    for attribute in attributes:
        if attribute[1] == "castling_right":
            rights.append([])
        elif rights:
            rights[-1].append(attribute)
    return tuple(
        ir.CastlingRight(
            meaning(right, vocabulary.COLOURS),
            meaning(right, vocabulary.CASTLES),
            region(right, "").files.bit_length() - 1,
        )
        for right in rights
    )

"""From a written position to its set-up instruction."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache

from chesslang import ir
from chesslang.diagnostics import count_of
from chesslang.grammar import vocabulary
from chesslang.grammar.expression import (
    Choice,
    Expression,
    Literal,
    NamedRule,
    Repeat,
    cache_on_node,
    children,
    rule_names,
    walk,
    with_children,
    without_rule,
)
from chesslang.grammar.grammar import Grammar
from chesslang.grammar.regex import RegexBuilder, width_range
from chesslang.parser.attributes import Attribute, Attributes, meaning, region
from chesslang.parser.field_matcher import FieldMatcher, Spans
from chesslang.parser.glr import RuleParser
from chesslang.parser.piece_lists import Pieces, listed_pieces
from chesslang.rules.pieces import BLACK, KING, KING_WING, QUEEN_WING, ROOK, WHITE

_MEMO_SIZE = 20_000
_LABELS = {f"rank_{rank}": rank for rank in range(1, 9)}
# Each right, with the pieces that must be at home for it.
_HOME_RIGHTS = [
    (ir.CastlingRight(side, wing, 0), {(row + 4, side, KING), (row + file, side, ROOK)})
    for side, row in ((WHITE, 56), (BLACK, 0))
    for wing, file in ((KING_WING, 7), (QUEEN_WING, 0))
]


class PositionReader:
    """Reads the `position` rule of a layout. Each row and each field is parsed once."""

    def __init__(
        self, grammar: Grammar, parser: Callable[[Expression, RegexBuilder], RuleParser]
    ) -> None:
        self._parser = parser
        self.grammar = grammar
        self._parsers: dict[str, RuleParser] = {}
        self._claims = lru_cache(_MEMO_SIZE)(self._parse)
        self._row = lru_cache(_MEMO_SIZE)(self._read_row)
        self._row_separator = re.compile(grammar.regex("row_separator"))
        self._is_list = "listed_piece" in grammar.layout_names

    def read(self, text: str) -> ir.Instruction:
        """A position on its own, such as a tag's value."""
        spans = self._matcher.spans(text.strip())
        if spans is None:
            return ir.ErrorToken("position")
        shift = len(text) - len(text.lstrip())
        return self.set_up(
            text, {w: (start + shift, end + shift) for w, (start, end) in spans.items()}
        )

    def set_up(self, text: str, spans: Spans) -> ir.Instruction:
        fields = {word: text[start:end] for word, (start, end) in spans.items()}
        if self._is_list and "listed_piece" in rule_names(self.grammar.rule("placement")):
            pieces = listed_pieces(self._parser_of("placement"), text, spans["placement"])
        else:
            pieces = self._pieces(fields["placement"], spans["placement"], "upside_down" in spans)
        if isinstance(pieces, ir.ErrorToken):
            return pieces
        if "side_to_move" not in fields:
            return ir.SetUp(pieces, spans=spans)
        turn, rights, en_passant = (
            self._claims(word, fields[word]) if word in fields else ()
            for word in ("side_to_move", "castling_rights", "en_passant_square")
        )
        is_implied = (
            "castling_rights" not in fields and "implied_state" in self.grammar.layout_names
        )
        return ir.SetUp(
            pieces,
            meaning(turn, vocabulary.COLOURS),
            _implied_rights(pieces) if is_implied else _castling_rights(rights),
            region(en_passant, "target").square,
            whole_number(fields.get("halfmove_clock", "0")),
            whole_number(fields.get("fullmove_number", "1")),
            spans,
        )

    def is_in(self, text: str) -> bool:
        """Whether most of a placement stands anywhere in a text."""
        placements = re.findall(self.grammar.regex("placement"), text)
        return any(len(self._row_separator.split(one)) > 4 for one in placements)

    @cached_property
    def _matcher(self) -> FieldMatcher:
        wanted = {*vocabulary.POSITION_FIELDS, "upside_down"}.__contains__
        return FieldMatcher(self.grammar.rule("position"), self.grammar.layout_regexes, wanted)

    @cached_property
    def _is_by_character(self) -> bool:
        """Rows seldom repeat. If one is just single characters, each of those is parsed once."""
        body = self.grammar.rule("board_row").body
        is_run = (
            isinstance(body, Repeat) and body.min_count <= 1 and width_range(body.body) == (1, 1)
        )
        return is_run and all(isinstance(one, Literal) for one in walk(body) if not children(one))

    def _parser_of(self, word: str) -> RuleParser:
        if word not in self._parsers:
            # A position may spell a field in several places, each in its own way.
            parts = walk(
                self.grammar.rule("position" if "position" in self.grammar.layout_names else "item")
            )
            ways = tuple(one for one in parts if isinstance(one, NamedRule) and one.name == word)
            rule = _readable(Choice(ways), word == "placement")
            self._parsers[word] = self._parser(rule, self.grammar.layout_regexes)
        return self._parsers[word]

    def _parse(self, word: str, text: str) -> Attributes:
        return min(
            self._parser_of(word).parse_all(text),
            key=lambda one: (("", "also") in one, one),
            default=(),
        )

    def _pieces(
        self, placement: str, span: ir.Span, is_upside_down: bool
    ) -> Pieces | ir.ErrorToken:
        rows = self._row_separator.split(placement)
        miscount = f"the board has {count_of(len(rows), 'rank')}, not 8"
        if len(rows) > 8:
            return ir.ErrorToken("position", "bad-position", miscount, span)
        pieces, start = [], 0
        for number, row in enumerate(rows):
            start = placement.index(row, start)
            found, flaw = self._row(row, number, is_upside_down)
            if flaw:
                row_span = (span[0] + start, span[0] + start + len(row))
                if len(rows) == 8:
                    flaw = f"rank {number + 1 if is_upside_down else 8 - number} {flaw}"
                else:  # Most likely two ranks have run together here.
                    flaw = f"{miscount}, and this one {flaw.removesuffix(', not 8')}"
                return ir.ErrorToken("position", "bad-position", flaw, row_span)
            pieces += found
            start += len(row)
        return (
            pieces if len(rows) == 8 else ir.ErrorToken("position", "bad-position", miscount, span)
        )

    def _read_row(self, row: str, number: int, is_upside_down: bool) -> tuple[Pieces, str]:
        parts = row if self._is_by_character else [row]
        words = [word for part in parts for _, word in self._claims("board_row", part)]
        sides = iter([vocabulary.COLOURS[word] for word in words if word in vocabulary.COLOURS])
        pieces, file, after_run, flaw = [], 0, False, ""
        rank = number + 1 if is_upside_down else 8 - number
        for word in words:
            if word in vocabulary.ROLES:
                side, role = next(sides, WHITE), vocabulary.ROLES[word]
                square = number * 8 + min(file, 7)
                pieces.append(_shared_piece(63 - square if is_upside_down else square, side, role))
                file, after_run = file + 1, False
            elif word in vocabulary.EMPTY_RUNS:
                if after_run and "empty_2" in self.grammar.layout_names:
                    flaw = "has two counts of empty squares in a row"
                file, after_run = file + vocabulary.EMPTY_RUNS[word], True
            elif _LABELS.get(word, rank) != rank:
                flaw = f"is labelled {_LABELS[word]}"
                if _LABELS[word] == 9 - rank and "upside_down" in self.grammar.layout_names:
                    flaw += "; a board that is seen from Black's side needs its files, h to a"
        return pieces, flaw if file == 8 else f"has {count_of(file, 'square')}, not 8"


def _readable(rule: Expression, is_list: bool) -> Expression:
    rule = without_rule(rule, "malformed") or rule if "malformed" in rule_names(rule) else rule
    return _without_wording(rule) if is_list else rule


@cache_on_node
def _without_wording(part: Expression) -> Expression:
    """Otherwise each comma that two rules can read would double a list's readings."""
    if isinstance(part, NamedRule) and part.name in ("also", "any_case"):
        return _without_wording(part.body)
    return with_children(part, map(_without_wording, children(part)))


@lru_cache(1_024)
def _shared_piece(square: int, side: int, role: int) -> tuple[int, int, int]:
    return square, side, role


def whole_number(digits: str) -> int:
    return int(digits) if digits.isdecimal() and len(digits) <= 18 else 0


def _implied_rights(pieces: Pieces) -> tuple[ir.CastlingRight, ...]:
    return tuple(right for right, at_home in _HOME_RIGHTS if at_home.issubset(pieces))


def _castling_rights(claims: tuple[Attribute, ...]) -> tuple[ir.CastlingRight, ...]:
    rights: list[list[Attribute]] = []
    for claim in claims:
        if claim[1] == "castling_right":
            rights.append([])
        elif rights:
            rights[-1].append(claim)
    return tuple(
        ir.CastlingRight(
            meaning(right, vocabulary.COLOURS),
            meaning(right, vocabulary.CASTLES),
            region(right, "").files.bit_length() - 1,
        )
        for right in rights
    )

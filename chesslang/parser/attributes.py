"""What a set of claims adds up to."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from chesslang import ir
from chesslang.grammar import vocabulary
from chesslang.rules.pieces import BLACK, KING_WING, PAWN, QUEEN_WING, WHITE

# A vocabulary word, after the scope that it stands in ("" for none).
Attribute = tuple[str, str]
Attributes = tuple[Attribute, ...]

END_OF_ENTRY = "end of listed_piece"

# Readings that differ only in these mean the same.
_WORDING = {("", "also"), ("", "any_case")}
_WING_FILES = {0: ir.ANYWHERE, KING_WING: 0xF0, QUEEN_WING: 0x0F}
_TABLES: list[tuple[str, list[str], Mapping[str, int]]] = [
    ("role", [""], vocabulary.ROLES),
    ("side", [""], vocabulary.COLOURS),
    ("castle", [""], vocabulary.CASTLES),
    ("marks", [""], vocabulary.MARKS),
    ("promotion", ["promotion"], vocabulary.ROLES),
    ("captured", ["captured"], vocabulary.ROLES),
    ("wing", ["", "origin"], vocabulary.WINGS),
    ("captured_wing", ["captured", "target"], vocabulary.WINGS),
    ("no_capture", [""], {"no_capture": True}),
    ("null", [""], {"null_move": True}),
    ("lookahead", [""], {"resolve_by_lookahead": True}),
]
# By claim: the field of a move pattern that it sets, and to what.
_FIELDS = {
    (scope, word): (field, value)
    for field, scopes, table in _TABLES
    for scope in scopes
    for word, value in table.items()
}


@lru_cache(4_096)
def _shared_region(files: int, white_rows: int, black_rows: int) -> ir.Region:
    """Fewer objects keep the hot loop in the processor's cache."""
    return ir.Region(files, white_rows, black_rows)


def region(claims: Iterable[Attribute], *scopes: str, home: int = ir.ANYWHERE) -> ir.Region:
    """`home` is the files that `home_file` stands for."""
    files = white_rows = black_rows = ir.ANYWHERE
    for scope, word in claims:
        if scope not in scopes:
            continue
        if word in vocabulary.FILES:
            files &= vocabulary.FILES[word]
        elif word in vocabulary.RANKS:
            white, black = vocabulary.RANKS[word]
            white_rows, black_rows = white_rows & white, black_rows & black
        elif word == "home_file":
            files &= home
    return _shared_region(files, white_rows, black_rows)


def meaning(claims: Iterable[Attribute], table: Mapping[str, int]) -> int:
    return max((table[word] for scope, word in claims if word in table and not scope), default=0)


def pattern_of(readings: list[Attributes]) -> ir.Instruction:
    meanings: Iterable[Iterable[Attribute]] = readings
    if len(readings) > 1:
        meanings = dict.fromkeys(frozenset(claims) - _WORDING for claims in readings)
    patterns = [fields for claims in meanings if (fields := _move_fields(claims))]
    if not patterns:
        message = "a pawn that is named by its file alone must change file"
        return ir.ErrorToken("statement", "bad-move", message)
    others = tuple([ir.MovePattern(**other) for other in patterns[1:]])
    return ir.MovePattern(**patterns[0], others=others)


def _move_fields(claims: Iterable[Attribute]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for claim in claims:
        if claim in _FIELDS:
            field, value = _FIELDS[claim]
            known = fields.get(field, value)
            fields[field] = known | value if field == "marks" else max(known, value)
    role = fields.get("role", PAWN)
    home = vocabulary.HOME_FILES[role] & _WING_FILES[fields.get("wing", 0)]
    origin = region(claims, "origin", home=home)
    target = region(claims, "target", "captured", home=origin.files if role == PAWN else home)
    whole_origin = origin.files.bit_count() == origin.rows[WHITE].bit_count() == 1
    if not (whole_origin or "role" in fields or "castle" in fields or "null" in fields):
        fields["role"] = PAWN
        says_file, says_rank = origin.files != ir.ANYWHERE, origin.rows[WHITE] != ir.ANYWHERE
        if not says_file:
            origin = _shared_region(target.files, origin.rows[WHITE], origin.rows[BLACK])
        elif not says_rank and origin.files == target.files and origin.files.bit_count() == 1:
            return {}  # Such as a bishop's move typed in lower case.
    fields["origin"], fields["target"] = origin, target
    return fields


def command_of(claims: Attributes) -> ir.Command:
    return ir.Command(
        next(word for scope, word in claims if not scope and word in vocabulary.ACTIONS),
        region(claims, "origin").square,
        region(claims, "target").square,
        next((text for scope, text in claims if scope == "symbol"), ""),
    )

"""Turns the attributes that a move's or a command's text gives into an instruction.

An attribute is one fact that a vocabulary word states, such as "the target's file is e".

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from chesslang.codes import Code
from chesslang.grammar import vocabulary
from chesslang.ir import ANYWHERE, Command, ErrorToken, Instruction, MovePattern, Region
from chesslang.rules.pieces import BLACK, KING_WING, PAWN, QUEEN_WING, WHITE

# A vocabulary word, after the scope that it stands in ("" for none).
Attribute = tuple[str, str]
Attributes = tuple[Attribute, ...]

END_OF_ENTRY = "end of listed_piece"

# Readings that differ only in these mean the same.
_WORDING = {("", "also"), ("", "any_case")}
_WING_FILES = {0: ANYWHERE, KING_WING: 0xF0, QUEEN_WING: 0x0F}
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
    ("is_drop", [""], {"drop": True}),
    ("lookahead", [""], {"resolve_by_lookahead": True}),
]
# By attribute: the field of a move pattern that it sets, and to what.
_FIELDS = {
    (scope, word): (field, value)
    for field, scopes, table in _TABLES
    for scope in scopes
    for word, value in table.items()
}


def join_attributes(children: Sequence[str | Attributes]) -> Attributes:
    """Return the attributes of a node's children, among which a terminal's text has none."""
    attributes: Attributes = ()
    for child in children:
        if not isinstance(child, str):
            attributes += child
    return attributes


@lru_cache(4_096)
def _shared_region(files: int, white_rows: int, black_rows: int) -> Region:
    """Return one object for equal regions, which keeps the hot loop in the processor's cache."""
    return Region(files, white_rows, black_rows)


def region(attributes: Iterable[Attribute], *scopes: str, home: int = ANYWHERE) -> Region:
    """Return the squares that fit the attributes of some scopes.

    `home` is the mask of files that `home_file` stands for.
    """
    files = white_rows = black_rows = ANYWHERE
    for scope, word in attributes:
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


def meaning(attributes: Iterable[Attribute], table: Mapping[str, int]) -> int:
    """Return the value in `table` of the unscoped attribute that it has, or 0."""
    return max(
        (table[word] for scope, word in attributes if word in table and not scope), default=0
    )


def pattern_of(readings: list[Attributes]) -> Instruction:
    """Return the pattern for all the ways in which a grammar reads one move's text."""
    meanings: Iterable[Iterable[Attribute]] = readings
    if len(readings) > 1:
        readings = _with_one_drop(readings)
        meanings = dict.fromkeys(frozenset(attributes) - _WORDING for attributes in readings)
    patterns = [fields for attributes in meanings if (fields := _move_fields(attributes))]
    if not patterns:
        message = "a pawn that stays on its file is written with its target alone"
        advice = "if another piece is meant, check its letter and the letter's case"
        return ErrorToken("statement", Code.BAD_MOVE, message, advice=advice)
    alternatives = tuple([MovePattern(**other) for other in patterns[1:]])
    return MovePattern(**patterns[0], alternatives=alternatives)


def _with_one_drop(readings: list[Attributes]) -> list[Attributes]:
    """Keep only the most orthodox reading as a drop, and put it after any others.

    Every notation built on SAN reads `P@e4` as a pawn's drop, unless `P` is one of its own pieces.
    """
    drops = [attributes for attributes in readings if ("", "drop") in attributes]
    drops.sort(key=lambda attributes: attributes.count(("", "also")))
    return [attributes for attributes in readings if attributes not in drops] + drops[:1]


def _move_fields(attributes: Iterable[Attribute]) -> dict[str, Any]:
    """Return the arguments for a `MovePattern`, or none if no move could fit."""
    fields: dict[str, Any] = {}
    for attribute in attributes:
        if attribute in _FIELDS:
            field, value = _FIELDS[attribute]
            known = fields.get(field, value)
            fields[field] = known | value if field == "marks" else max(known, value)
    role = fields.get("role", PAWN)
    home = vocabulary.HOME_FILES[role] & _WING_FILES[fields.get("wing", 0)]
    origin = region(attributes, "origin", home=home)
    target = region(attributes, "target", "captured", home=origin.files if role == PAWN else home)
    whole_origin = origin.files.bit_count() == origin.rows[WHITE].bit_count() == 1
    if "is_drop" in fields:
        fields["role"] = role
    elif not (whole_origin or "role" in fields or "castle" in fields or "null" in fields):
        fields["role"] = PAWN
        says_file, says_rank = origin.files != ANYWHERE, origin.rows[WHITE] != ANYWHERE
        if not says_file:
            origin = _shared_region(target.files, origin.rows[WHITE], origin.rows[BLACK])
        elif not says_rank and origin.files == target.files and origin.files.bit_count() == 1:
            return {}  # Such as a bishop's move typed in lower case.
    fields["origin"], fields["target"] = origin, target
    return fields


def command_of(attributes: Attributes) -> Command:
    """Return the board command that has these attributes."""
    return Command(
        next(word for scope, word in attributes if not scope and word in vocabulary.ACTIONS),
        region(attributes, "origin").square,
        region(attributes, "target").square,
        next((text for scope, text in attributes if scope == "symbol"), ""),
    )

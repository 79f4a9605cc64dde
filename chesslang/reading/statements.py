"""From what a spelling claims to its move or command."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from chesslang import ir
from chesslang.grammar import vocabulary
from chesslang.grammar.dialect import Dialect
from chesslang.reading.parser import Claim, parser_for

# NUL is what UTF-16 looks like when it is read as UTF-8; the rest are undecodable bytes.
UNDECODED = re.compile(r"[\0\udc80-\udcff]")
UNREADABLE = ir.Fault("statement")

_MEMO_SIZE = 50_000
# Readings that differ only in these mean the same.
_WORDING = {("", "also"), ("", "any_case")}


class Statements:
    """Lowers each spelling of a dialect's move or command once."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self._parser = parser_for(dialect.statement, dialect.lexicon)
        self._memo: dict[str, ir.Instruction] = {}

    def lower(self, spelling: str) -> ir.Instruction:
        found = self._memo.get(spelling)
        if found is None:
            if len(self._memo) > _MEMO_SIZE:
                self._memo.clear()
            found = self._memo[spelling] = self._parse(spelling)
        return found

    def _parse(self, spelling: str) -> ir.Instruction:
        readings = [] if UNDECODED.search(spelling) else self._parser.readings(spelling)
        if not readings:
            return UNREADABLE
        if self.dialect.is_script:
            return _command(readings[0].claims)
        meanings = dict.fromkeys(frozenset(reading.claims) - _WORDING for reading in readings)
        patterns = [fields for claims in meanings if (fields := _move_fields(claims))]
        if not patterns:
            message = "a pawn that is named by its file alone must change file"
            return ir.Fault("statement", "bad-move", message)
        return ir.Move(**patterns[0], others=tuple(ir.Move(**other) for other in patterns[1:]))


@cache
def _shared_region(files: int, white_rows: int, black_rows: int) -> ir.Region:
    """Fewer objects keep the hot loop in the processor's cache."""
    is_all = files == white_rows == black_rows == ir.ANYWHERE
    return ir.EVERY_SQUARE if is_all else ir.Region(files, white_rows, black_rows)


def region(claims: Iterable[Claim], *scopes: str) -> ir.Region:
    files = white_rows = black_rows = ir.ANYWHERE
    for scope, word in claims:
        if scope in scopes:
            files &= vocabulary.FILES.get(word, ir.ANYWHERE)
            white, black = vocabulary.RANKS.get(word, (ir.ANYWHERE, ir.ANYWHERE))
            white_rows, black_rows = white_rows & white, black_rows & black
    return _shared_region(files, white_rows, black_rows)


def meaning(claims: Iterable[Claim], table: dict[str, int], *scopes: str, default: int = 0) -> int:
    said = [table[word] for scope, word in claims if word in table and scope in scopes]
    return max(said, default=default)


def _move_fields(claims: frozenset[Claim]) -> dict[str, Any]:
    origin, target = region(claims, "origin"), region(claims, "target", "captured")
    role = meaning(claims, vocabulary.ROLES, "")
    castle = meaning(claims, vocabulary.CASTLES, "")
    null = ("", "null_move") in claims
    whole_origin = origin.files.bit_count() == origin.rows[ir.WHITE].bit_count() == 1
    if not (role or castle or null or whole_origin):
        role = ir.PAWN
        says_file, says_rank = origin.files != ir.ANYWHERE, origin.rows[ir.WHITE] != ir.ANYWHERE
        if not says_file:
            origin = _shared_region(target.files, origin.rows[ir.WHITE], origin.rows[ir.BLACK])
        elif not says_rank and origin.files == target.files and origin.files.bit_count() == 1:
            return {}  # Such as a bishop's move typed in lower case.
    return {
        "role": role,
        "side": meaning(claims, vocabulary.COLOURS, "", default=ir.NO_SIDE),
        "origin": origin,
        "target": target,
        "promotion": meaning(claims, vocabulary.ROLES, "promotion"),
        "captured": meaning(claims, vocabulary.ROLES, "captured"),
        "wing": meaning(claims, vocabulary.WINGS, "", "origin"),
        "captured_wing": meaning(claims, vocabulary.WINGS, "captured", "target"),
        "castle": castle,
        "marks": sum(mark for word, mark in vocabulary.MARKS.items() if ("", word) in claims),
        "no_capture": ("", "no_capture") in claims,
        "null": null,
        "lookahead": ("", "resolve_by_lookahead") in claims,
    }


def _command(claims: tuple[Claim, ...]) -> ir.Command:
    return ir.Command(
        next(word for scope, word in claims if not scope and word in vocabulary.ACTIONS),
        region(claims, "origin").square,
        region(claims, "target").square,
        next((text for scope, text in claims if scope == "symbol"), ""),
    )

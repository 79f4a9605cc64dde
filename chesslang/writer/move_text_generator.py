"""What a notation can truly say of a move or a command, best first."""

from collections.abc import Callable
from functools import lru_cache
from typing import Final

from chesslang import ir
from chesslang.grammar import vocabulary
from chesslang.grammar.grammar import Grammar
from chesslang.rules.board import (
    CASTLING_FLAG,
    EN_PASSANT_FLAG,
    NULL_MOVE,
    castling_wing,
    origin_of,
    promotion_of,
)
from chesslang.rules.pieces import NO_SQUARE, ROLE_NAMES, SQUARE_NAMES, WHITE
from chesslang.writer.expansion import SYMBOL, Expansion, bits

_SQUARE_SCOPES: Final = ("origin", "target", "captured")
_COLOURS: Final = list(vocabulary.COLOURS)

_SQUARES: Final = bits(
    _SQUARE_SCOPES, [*vocabulary.FILES, *vocabulary.RANKS, *vocabulary.WINGS, "home_file"]
)
_PIECES: Final = bits([""], [role for role in vocabulary.ROLES if role != "pawn"])
_CASTLES: Final = bits([""], vocabulary.CASTLES)
_MARKS: Final = bits([""], vocabulary.MARKS) | bits(["promotion", "captured"], vocabulary.ROLES)
# A mate is also a check, and a capture en passant also takes a pawn: these say more.
_STRONG_MARKS: Final = bits([""], ["checkmate", "en_passant"])
# Whether a wing is the right one depends on the game so far, so only reading back can tell.
_WINGS: Final = bits(["", *_SQUARE_SCOPES], vocabulary.WINGS)
_HOME: Final = {scope: bits([scope], ["home_file"]) for scope in ("origin", "target")}

_TRIAL_TARGET: Final = SQUARE_NAMES.index("e5")
_OWN_RANKS: Final = [word for word, rows in vocabulary.RANKS.items() if rows[0] != rows[1]]
_SIDES: Final = bits(["", *vocabulary.SCOPES], [*_COLOURS, *_OWN_RANKS])


class MoveTextGenerator:
    def __init__(self, grammar: Grammar) -> None:
        self.name = grammar.name
        self._expansion = Expansion(grammar.statement)
        self._shortest = "write_shortest" in grammar.statement_names
        concerns = self._expansion.used_attributes
        self.marks_check = concerns & bits([""], ["check", "checkmate"]) != 0
        self.names_victim = concerns & bits(["captured"], vocabulary.ROLES) != 0
        self.names_side = concerns & _SIDES != 0
        self._needs_no_origin = lru_cache(None)(self._try_without_origin)
        self._ranked = lru_cache(4_096)(self._rank)

    def move_texts(
        self, move: int, role: int, victim: int, side: int, check: int, target: int
    ) -> list[str]:
        """`check` is 2 for a mate."""
        if move == NULL_MOVE:
            return self._true(bits([""], ["null_move", _COLOURS[side]]))
        wing = castling_wing(move) if move & CASTLING_FLAG else 0
        kind = _kind_facts(
            role, victim, side, check, promotion_of(move), move & EN_PASSANT_FLAG, wing
        )
        facts = kind | _target_facts(target, side, victim) | _home_facts("target", target, role)
        origin = origin_of(move)
        facts |= _square_facts("origin", origin, side) | _home_facts("origin", origin, role)
        return self._true(facts)

    def from_anywhere(
        self, role: int, victim: int, side: int, check: int, target: int
    ) -> list[str]:
        """The best spelling of a plain move, if it is the same from every origin."""
        kind = _kind_facts(role, victim, side, check, 0, 0, 0)
        if not self._needs_no_origin(kind, side, victim):
            return []
        facts = kind | _target_facts(target, side, victim) | _home_facts("target", target, role)
        return self._true(facts)[:1]

    def _try_without_origin(self, kind: int, side: int, victim: int) -> bool:
        """Whether the best spelling of a kind of move says nothing of where it starts."""
        facts = kind | _target_facts(_TRIAL_TARGET, side, victim)
        origins = (_square_facts("origin", square, side) for square in range(0, 64, 9))
        return all(self._true(facts | origin)[:1] == self._true(facts)[:1] for origin in origins)

    def command_text(
        self, command: ir.Command, read: Callable[[str], ir.Instruction]
    ) -> str | None:
        facts = bits([""], [command.action])
        for scope, square in (("origin", command.origin), ("target", command.target)):
            facts |= 0 if square == NO_SQUARE else _square_facts(scope, square, WHITE)
        texts = (spelling.replace(SYMBOL, command.symbol) for spelling in self._true(facts))
        return next((text for text in texts if isinstance(read(text), ir.Command)), None)

    def _true(self, facts: int) -> list[str]:
        return self._ranked(facts & self._expansion.used_attributes)

    def _rank(self, facts: int) -> list[str]:
        spellings = self._expansion.spellings(facts)
        ranks = [
            (
                claims & _CASTLES == 0,
                -(claims & _MARKS).bit_count() - (claims & _STRONG_MARKS).bit_count(),
                claims & (_PIECES | _CASTLES) == 0,
                len(text) if self._shortest else (claims & _SQUARES).bit_count(),
                order,
                text,
            )
            for order, (claims, text) in enumerate(spellings.items())
        ]
        return [rank[5] for rank in sorted(ranks)]


@lru_cache(4_096)
def _kind_facts(
    role: int, victim: int, side: int, check: int, promotion: int, passing: int, wing: int
) -> int:
    words = ["capture" if victim else "no_capture", *["check", "checkmate"][:check]]
    words += ["en_passant"] if passing else []
    words += [word for word, wings in vocabulary.CASTLES.items() if wings & wing]
    facts = _WINGS | bits([""], words)
    pieces = [("", role, side), ("captured", victim, 1 - side), ("promotion", promotion, side)]
    for scope, piece, owner in pieces:
        facts |= bits([scope], [ROLE_NAMES[piece], _COLOURS[owner]]) if piece else 0
    return facts


def _target_facts(square: int, side: int, victim: int) -> int:
    captured = _square_facts("captured", square, side) if victim else 0
    return _square_facts("target", square, side) | captured


def _home_facts(scope: str, square: int, role: int) -> int:
    return _HOME[scope] * (vocabulary.HOME_FILES[role] >> (square & 7) & 1)


@lru_cache(3 * 64 * 2)
def _square_facts(scope: str, square: int, side: int) -> int:
    files = [word for word, mask in vocabulary.FILES.items() if mask >> (square & 7) & 1]
    ranks = [word for word, rows in vocabulary.RANKS.items() if rows[side] >> (square >> 3) & 1]
    return bits([scope], files + ranks)

"""Lists the texts in which a notation can truly describe a move or a command, best first.

The facts of a move are the attributes that are true of it, as a set of bits. `Expansion` finds the
texts that state only facts, and this module ranks them.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Final

from chesslang.grammar import vocabulary
from chesslang.grammar.grammar import Grammar
from chesslang.ir import Command, Instruction
from chesslang.rules.board import (
    CASTLING_FLAG,
    EN_PASSANT_FLAG,
    NULL_MOVE,
    castling_wing,
    dropped_role,
    origin_of,
    promotion_of,
)
from chesslang.rules.pieces import NO_SQUARE, ROLE_NAMES, SQUARE_NAMES, WHITE
from chesslang.writer.expansion import SYMBOL, Bits, Expansion, bits

_SQUARE_SCOPES: Final = ("origin", "target", "captured")
_COLOURS: Final = list(vocabulary.COLOURS)

_SQUARES: Final = bits(
    _SQUARE_SCOPES, [*vocabulary.FILES, *vocabulary.RANKS, *vocabulary.WINGS, "home_file"]
)
_PIECES: Final = bits([""], [role for role in vocabulary.ROLES if role != "pawn"])
_DROP: Final = bits([""], ["drop"])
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
    """Generates the texts of one grammar's moves or commands. It never looks at a board."""

    def __init__(self, grammar: Grammar) -> None:
        self.name: str = grammar.name
        self._expansion: Expansion = Expansion(grammar.statement)
        self._shortest: bool = "write_shortest" in grammar.statement_names
        used = self._expansion.used_attributes
        self.marks_check: bool = used & bits([""], ["check", "checkmate"]) != 0
        self.names_captured: bool = used & bits(["captured"], vocabulary.ROLES) != 0
        self.names_side: bool = used & _SIDES != 0
        self._needs_no_origin: Callable[[Bits, int, int], bool] = lru_cache(None)(
            self._try_without_origin
        )
        self._ranked: Callable[[Bits, Bits], list[str]] = lru_cache(4_096)(self._rank)

    def move_texts(
        self, move: int, role: int, captured: int, side: int, check: int, target: int
    ) -> list[str]:
        """Return the texts for a move. `check` is its check level, and `target` its destination."""
        if move == NULL_MOVE:
            return self._true_texts(bits([""], ["null_move", _COLOURS[side]]))
        wing = castling_wing(move) if move & CASTLING_FLAG else 0
        kind = _kind_facts(
            role, captured, side, check, promotion_of(move), move & EN_PASSANT_FLAG, wing
        )
        facts = kind | _target_facts(target, side, captured) | _home_facts("target", target, role)
        if dropped_role(move):
            return self._true_texts(facts | _DROP, _DROP)
        origin = origin_of(move)
        facts |= _square_facts("origin", origin, side) | _home_facts("origin", origin, role)
        return self._true_texts(facts)

    def text_from_any_origin(
        self, role: int, captured: int, side: int, check: int, target: int
    ) -> str:
        """Return the best text for a plain move if it is the same from every origin, or else ""."""
        kind = _kind_facts(role, captured, side, check, 0, 0, 0)
        if not self._needs_no_origin(kind, side, captured):
            return ""
        facts = kind | _target_facts(target, side, captured) | _home_facts("target", target, role)
        return "".join(self._true_texts(facts)[:1])

    def _try_without_origin(self, kind: Bits, side: int, captured: int) -> bool:
        """Return whether the best text for a kind of move says nothing of where it starts."""
        facts = kind | _target_facts(_TRIAL_TARGET, side, captured)
        origins = (_square_facts("origin", square, side) for square in range(0, 64, 9))
        return all(
            self._true_texts(facts | origin)[:1] == self._true_texts(facts)[:1]
            for origin in origins
        )

    def command_text(self, command: Command, read: Callable[[str], Instruction]) -> str | None:
        """Return the best text that `read` takes for a command, or None if there is none."""
        facts = bits([""], [command.action])
        for scope, square in (("origin", command.origin), ("target", command.target)):
            facts |= 0 if square == NO_SQUARE else _square_facts(scope, square, WHITE)
        texts = (text.replace(SYMBOL, command.symbol) for text in self._true_texts(facts))
        return next((text for text in texts if isinstance(read(text), Command)), None)

    def _true_texts(self, facts: Bits, required: Bits = 0) -> list[str]:
        """Return the texts that state nothing but facts, and all the `required` ones."""
        return self._ranked(facts & self._expansion.used_attributes, required)

    def _rank(self, facts: Bits, required: Bits) -> list[str]:
        """Sort the true texts, best first.

        Castling is written as such. Next, a text should have as many marks as it can, name its
        piece, and say as little as it can about squares. Ties go by the grammar's order.
        """
        texts = self._expansion.texts(facts)
        ranks = [
            (
                attributes & _CASTLES == 0,
                -(attributes & _MARKS).bit_count() - (attributes & _STRONG_MARKS).bit_count(),
                attributes & (_PIECES | _CASTLES) == 0,
                len(text) if self._shortest else (attributes & _SQUARES).bit_count(),
                order,
                text,
            )
            for order, (attributes, text) in enumerate(texts.items())
            if attributes & required == required
        ]
        return [rank[5] for rank in sorted(ranks)]


@lru_cache(4_096)
def _kind_facts(
    role: int, captured: int, side: int, check: int, promotion: int, en_passant: int, wing: int
) -> Bits:
    """Return the facts of a move that do not depend on its squares."""
    words = ["capture" if captured else "no_capture", *["check", "checkmate"][:check]]
    words += ["en_passant"] if en_passant else []
    words += [word for word, wings in vocabulary.CASTLES.items() if wings & wing]
    facts = _WINGS | bits([""], words)
    pieces = [("", role, side), ("captured", captured, 1 - side), ("promotion", promotion, side)]
    for scope, piece, owner in pieces:
        facts |= bits([scope], [ROLE_NAMES[piece], _COLOURS[owner]]) if piece else 0
    return facts


def _target_facts(square: int, side: int, captured: int) -> Bits:
    of_captured = _square_facts("captured", square, side) if captured else 0
    return _square_facts("target", square, side) | of_captured


def _home_facts(scope: str, square: int, role: int) -> Bits:
    return _HOME[scope] * (vocabulary.HOME_FILES[role] >> (square & 7) & 1)


@lru_cache(3 * 64 * 2)
def _square_facts(scope: str, square: int, side: int) -> Bits:
    files = [word for word, mask in vocabulary.FILES.items() if mask >> (square & 7) & 1]
    ranks = [word for word, rows in vocabulary.RANKS.items() if rows[side] >> (square >> 3) & 1]
    return bits([scope], files + ranks)

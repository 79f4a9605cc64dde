"""Writes single moves and commands in any notation, from its grammar."""

from collections.abc import Callable
from sys import intern
from typing import Final

from chesslang import ir
from chesslang.grammar import vocabulary
from chesslang.grammar.dialect import Dialect
from chesslang.ir import Move
from chesslang.machine.game import Line
from chesslang.machine.geometry import ROLE_OF
from chesslang.machine.position import (
    CASTLING,
    NULL_MOVE,
    PASSING,
    castling_wing,
    landing_of,
    origin_of,
    promotion_of,
    target_of,
)
from chesslang.machine.resolve import identifies
from chesslang.machine.rules import can_move
from chesslang.writing.expansion import SYMBOL, Expansion, bits

_MEMO_SIZE: Final = 60_000
_BEST_REMEMBERED: Final = 4
_SQUARE_SCOPES: Final = ("origin", "target", "captured")
_COLOURS: Final = list(vocabulary.COLOURS)

_SQUARES: Final = bits(_SQUARE_SCOPES, [*vocabulary.FILES, *vocabulary.RANKS, *vocabulary.WINGS])
_PIECES: Final = bits([""], [role for role in vocabulary.ROLES if role != "pawn"])
_CASTLES: Final = bits([""], vocabulary.CASTLES)
_MARKS: Final = bits([""], vocabulary.MARKS) | bits(["promotion", "captured"], vocabulary.ROLES)
# A mate is also a check, and a capture en passant also takes a pawn: these say more.
_STRONG_MARKS: Final = bits([""], ["checkmate", "en_passant"])
# Whether a wing is the right one depends on the game so far, so only reading back can tell.
_WINGS: Final = bits(["", *_SQUARE_SCOPES], vocabulary.WINGS)

# What a move's spellings depend on: role, victim, side, check (2 for mate) and target.
_Traits = tuple[int, int, int, int, int]


class Speller:
    """`read` lowers a spelling, so that each is proved to mean its move before it is used."""

    def __init__(self, dialect: Dialect, read: Callable[[str], ir.Instruction]) -> None:
        self._read = read
        self._expansion = Expansion(dialect.statement)
        self._shortest = "write_shortest" in dialect.statement_words
        self._marks_check = self._expansion.concerns & bits([""], ["check", "checkmate"]) != 0
        self._memo: dict[int, list[str]] = {}
        self._facts: dict[tuple[str, int, int], int] = {}

    def move(self, line: Line, move: int) -> str | None:
        """A legal move at the end of `line`, or None if the notation cannot single it out."""
        traits = self._traits(line, move)
        role, victim, side, check, target = traits
        key = ((((move * 8 + role) * 8 + victim) * 2 + side) * 4 + check) * 64 + target
        best = self._memo.get(key)
        if best is None:
            if len(self._memo) > _MEMO_SIZE:
                self._memo.clear()
            texts = self._ranked(self._move_facts(move, traits))
            best = self._memo[key] = [intern(text) for text in texts[:_BEST_REMEMBERED]]
        return self._first_exact(best, line, move) or self._first_exact(
            self.spellings(line, move), line, move
        )

    def spellings(self, line: Line, move: int) -> list[str]:
        """Everything true that the notation can say of a move, best first."""
        return self._ranked(self._move_facts(move, self._traits(line, move)))

    def _first_exact(self, texts: list[str], line: Line, move: int) -> str | None:
        for text in texts:
            pattern = self._read(text)
            if isinstance(pattern, Move) and identifies(line, pattern, move):
                return text
        return None

    def _traits(self, line: Line, move: int) -> _Traits:
        position = line.position
        check = 0
        if self._marks_check:
            after = position.after(move)
            check = 0 if not after.in_check else 1 if can_move(after) else 2
        role, victim = ROLE_OF[position.cells[origin_of(move)]], position.victim(move)
        # In Chess960 the king's own step could be an ordinary move, so it takes its rook.
        target = target_of(move) if position.chess960 else landing_of(move)
        return role, victim, position.turn, check, target

    def command(self, command: ir.Command) -> str | None:
        facts = bits([""], [command.action])
        for scope, square in (("origin", command.origin), ("target", command.target)):
            facts |= 0 if square == ir.NO_SQUARE else self._square_facts(scope, square, ir.WHITE)
        for spelling in self._ranked(facts):
            text = spelling.replace(SYMBOL, command.symbol)
            if isinstance(self._read(text), ir.Command):
                return text
        return None

    def _ranked(self, facts: int) -> list[str]:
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

    def _move_facts(self, move: int, traits: _Traits) -> int:
        role, victim, side, check, target = traits
        facts = self._piece_facts("", role, side)
        if move == NULL_MOVE:
            return bits([""], ["null_move", _COLOURS[side]])
        facts |= _WINGS | self._square_facts("origin", origin_of(move), side)
        facts |= self._square_facts("target", target, side)
        words = ["capture" if victim else "no_capture", *["check", "checkmate"][:check]]
        if victim:
            facts |= self._piece_facts("captured", victim, 1 - side)
            facts |= self._square_facts("captured", target, side)
        if promotion_of(move):
            facts |= self._piece_facts("promotion", promotion_of(move), side)
        if move & PASSING:
            words.append("en_passant")
        if move & CASTLING:
            words += [
                word for word, wings in vocabulary.CASTLES.items() if wings & castling_wing(move)
            ]
        return facts | bits([""], words)

    def _piece_facts(self, scope: str, role: int, side: int) -> int:
        return bits([scope], [ir.ROLE_NAMES[role], _COLOURS[side]])

    def _square_facts(self, scope: str, square: int, side: int) -> int:
        key = (scope, square, side)
        if key not in self._facts:
            files = [word for word, mask in vocabulary.FILES.items() if mask >> (square & 7) & 1]
            ranks = [
                word for word, rows in vocabulary.RANKS.items() if rows[side] >> (square >> 3) & 1
            ]
            self._facts[key] = bits([scope], files + ranks)
        return self._facts[key]

"""The variants, each in a file of its own, and their lookup by name.

Outside this package a variant is passed around by its name. Chess960 is a name too, but not a
class: it differs only in where castling starts from, which any variant's board can record.
"""

from functools import cache
from typing import Final

from chesslang.rules.board import CHESS960, Board, initial_board
from chesslang.rules.variant import STANDARD, Variant
from chesslang.rules.variants.antichess import Antichess
from chesslang.rules.variants.atomic import Atomic
from chesslang.rules.variants.crazyhouse import Crazyhouse
from chesslang.rules.variants.horde import Horde
from chesslang.rules.variants.king_of_the_hill import KingOfTheHill
from chesslang.rules.variants.racing_kings import RacingKings
from chesslang.rules.variants.three_check import ThreeCheck

VARIANTS: Final[dict[str, Variant]] = {STANDARD.name: STANDARD, CHESS960: STANDARD} | {
    rules.name: rules()
    for rules in (Crazyhouse, Atomic, Antichess, ThreeCheck, KingOfTheHill, Horde, RacingKings)
}


def variant_named(name: str) -> Variant:
    """Return the rules for a key of VARIANTS. The empty name stands for standard chess."""
    return VARIANTS[name] if name else STANDARD


@cache
def start_position(name: str) -> Board:
    """Return a variant's initial position. It is shared, so copy it before you change it."""
    position = initial_board(variant_named(name))
    position.chess960 = name == CHESS960
    return position


def may_be_chess960(name: str) -> bool:
    """Return whether a game of this name may turn out, by its FEN, to have a shuffled start."""
    return name != STANDARD.name


def variant_with(feature: str) -> Variant:
    """Return the first variant for which an attribute, such as "has_pockets", is true."""
    return next(variant for variant in VARIANTS.values() if getattr(variant, feature))

"""The library's public values: games, moves, positions, and the nodes of an editable game.

`values` defines them, `views` computes their fields from a game tree, and `replaying` turns a
game back into a tree. Stored pickles name this package, so these names must stay importable here.
"""

import sys
from types import ModuleType

from chesslang.chessboard import Chessboard
from chesslang.model.values import DialectInfo, Game, Move, Position, Variation
from chesslang.registry.dialect import built_in_dialect, user_dialect
from chesslang.rules.outcome import Status

__all__ = ["Chessboard", "DialectInfo", "Game", "Move", "Position", "Status", "Variation"]

# A DialectInfo that an earlier release pickled names two functions of a module that has moved.
_moved = sys.modules["chesslang.dialects.dialect"] = ModuleType("chesslang.dialects.dialect")
vars(_moved).update(built_in_dialect=built_in_dialect, users_dialect=user_dialect)

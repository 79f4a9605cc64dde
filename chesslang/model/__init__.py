"""The values that the library hands out. Pickles name them by this package."""

from chesslang.model.values import DialectInfo, Game, Move, Position, Variation
from chesslang.rules.chessboard import Chessboard
from chesslang.rules.outcome import Status

__all__ = ["Chessboard", "DialectInfo", "Game", "Move", "Position", "Status", "Variation"]

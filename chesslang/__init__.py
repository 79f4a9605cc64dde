"""Run, check and convert chess notation."""

from chesslang.api import check, convert, dialects, draw, perft, run
from chesslang.build import VERSION
from chesslang.diagnostics import ChesslangError, Diagnostic, GrammarError, NotationError
from chesslang.model import Chessboard, DialectInfo, Game, Move, Position, Variation

__version__ = VERSION
__all__ = [
    "Chessboard",
    "ChesslangError",
    "Diagnostic",
    "DialectInfo",
    "Game",
    "GrammarError",
    "Move",
    "NotationError",
    "Position",
    "Variation",
    "check",
    "convert",
    "dialects",
    "draw",
    "perft",
    "run",
]

"""Run, check and convert chess notation."""

from chesslang.api.extracting import extract
from chesslang.api.fixing import Fixed, fix
from chesslang.api.games import check, convert, run, write
from chesslang.api.reference import dialect, dialects, draw, perft
from chesslang.api.tables import table
from chesslang.build import VERSION
from chesslang.diagnostics import (
    ChesslangError,
    Diagnostic,
    GrammarError,
    NotationError,
    Related,
    Repair,
)
from chesslang.model import Chessboard, DialectInfo, Game, Move, Position, Variation

__version__ = VERSION
__all__ = [
    "Chessboard",
    "ChesslangError",
    "Diagnostic",
    "DialectInfo",
    "Fixed",
    "Game",
    "GrammarError",
    "Move",
    "NotationError",
    "Position",
    "Related",
    "Repair",
    "Variation",
    "check",
    "convert",
    "dialect",
    "dialects",
    "draw",
    "extract",
    "fix",
    "perft",
    "run",
    "table",
    "write",
]

"""Run, check and convert chess notation."""

from importlib import import_module
from typing import TYPE_CHECKING

from chesslang.build import VERSION

if TYPE_CHECKING:
    from chesslang.api.extracting import extract
    from chesslang.api.fixing import Fixed, fix
    from chesslang.api.games import check, convert, run, write
    from chesslang.api.reference import dialect, dialects, draw, perft
    from chesslang.api.tables import table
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

_HOMES = ["diagnostics", "model", "api.games", "api.reference"]
_HOMES += ["api.tables", "api.fixing", "api.extracting"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """The library is imported on first use, since the command needs little of it."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        homes = (vars(import_module(f"{__name__}.{home}")) for home in _HOMES)
        globals()[name] = next(home[name] for home in homes if name in home)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})

"""Run, check, convert and edit chess notation.

The names in `__all__` are the public library, which docs/api.md describes. The submodules are
private.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

from chesslang import chessboard
from chesslang.build import VERSION

if TYPE_CHECKING:
    from chesslang.api.extracting import extract
    from chesslang.api.fixing import Fixed, fix
    from chesslang.api.games import check, convert, run, write
    from chesslang.api.merging import merge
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
    from chesslang.model.nodes import GameNode

__version__ = VERSION
__all__ = [
    "Chessboard",
    "ChesslangError",
    "Diagnostic",
    "DialectInfo",
    "Fixed",
    "Game",
    "GameNode",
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
    "merge",
    "perft",
    "run",
    "table",
    "write",
]

sys.modules["chesslang.rules.chessboard"] = chessboard  # Earlier pickles name this module.

# The modules that define those names, with the quickest to import first.
_MODULES = ["diagnostics", "model", "model.nodes", "api.games", "api.reference", "api.merging"]
_MODULES += ["api.tables", "api.fixing", "api.extracting"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Import a public name when it is first used, since the command needs few of them."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        modules = (vars(import_module(f"{__name__}.{module}")) for module in _MODULES)
        globals()[name] = next(module[name] for module in modules if name in module)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})

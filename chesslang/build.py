"""Says which version of chesslang this is, and whether it is compiled."""

from importlib.machinery import EXTENSION_SUFFIXES
from typing import Final

VERSION: Final = "0.1.0"


def build_kind() -> str:
    """Return "compiled" or "pure Python"."""
    from chesslang import ir

    return "compiled" if ir.__file__.endswith(tuple(EXTENSION_SUFFIXES)) else "pure Python"

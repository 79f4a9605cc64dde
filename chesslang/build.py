"""Which build of chesslang this is."""

from importlib.machinery import EXTENSION_SUFFIXES
from typing import Final

VERSION: Final = "0.1.0"


def build_kind() -> str:
    """Either "compiled" or "pure Python"."""
    from chesslang import ir

    return "compiled" if ir.__file__.endswith(tuple(EXTENSION_SUFFIXES)) else "pure Python"

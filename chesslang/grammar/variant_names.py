"""Turns the name that a user gives for a variant into the one that the code uses."""

from functools import lru_cache

from chesslang.diagnostics import ChesslangError, join_words, quoted
from chesslang.grammar.tags import default_tags
from chesslang.rules.variants import VARIANTS


@lru_cache(64)
def canonical_variant(text: str | None) -> str:
    """Return the key of `VARIANTS` for any spelling that a Variant tag may have, or "" for none."""
    if not text:
        return ""
    name = default_tags().variant_of(text)
    if not name:
        known = join_words(list(VARIANTS), "and")
        raise ChesslangError(f"there is no variant {quoted(text)}; the variants are {known}")
    return name

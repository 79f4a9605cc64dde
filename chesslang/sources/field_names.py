"""Compares the names of fields, and finds the one that holds a record's moves."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

_DEEPEST_FIELD = 4
_COUNT = re.compile(r"[0-9]{1,3}(?:\.[05])?")  # A column named `moves` may hold just their number.


@cache
def field_rules() -> dict[str, Any]:
    """Return the contents of fields.toml."""
    return tomllib.loads(Path(__file__).with_name("fields.toml").read_text("utf-8"))


def fold(name: str) -> str:
    """Return a field's name as it is compared: in lower case and without punctuation."""
    return re.sub(r"[\W_]", "", name.lower()) or name.strip()


@lru_cache(256)
def moves_fields(names: tuple[str, ...], wanted: str | None) -> list[str]:
    """Return the names that may hold the moves, the best first. `wanted` is the user's choice."""
    if wanted in names:
        return [wanted]
    choices = map(fold, field_rules()["moves"] if wanted is None else [wanted])
    return [name for choice in choices for name in names if fold(name) == choice]


def flatten(fields: dict[str, Any], prefix: str = "", depth: int = 0) -> dict[str, Any]:
    """Replace each inner object by its fields, which get paths such as `clock.initial` as names."""
    flat = {}
    for name, value in fields.items():
        if type(value) is not dict:
            flat[prefix + name] = value
        elif depth < _DEEPEST_FIELD:
            flat.update(flatten(value, f"{prefix}{name}.", depth + 1))
    return flat


def find_moves(fields: dict[str, Any], moves_column: str | None) -> str | None:
    """Return the name of the field that holds a record's moves, or None if it has no such field."""
    empty = None
    for name in moves_fields(tuple(fields), moves_column):
        value = fields[name]
        if type(value) is str and value and not value.isspace():
            if not _COUNT.fullmatch(value):
                return name
        elif isinstance(value, list) and value:
            return name
        elif value is None or isinstance(value, str | list):
            empty = empty or name
    return empty

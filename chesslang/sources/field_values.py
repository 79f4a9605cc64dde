"""Turns a field's value into a tag's text, if it has the type that fields.toml asks for.

Each function takes the value as text. It returns the tag's text, or None if the value does not fit.
"""

import re
import time
from collections.abc import Callable
from functools import cache
from typing import Any

from chesslang.grammar.tags import default_tags
from chesslang.registry.dialect import DEFAULT_DIALECT, built_in_dialect, fen_writer
from chesslang.rules.variants import VARIANTS, start_position
from chesslang.sources.field_names import field_rules, fold

_FEWEST_SLASHES = 5  # A FEN has seven, but a damaged one should still be reported as such.
_NUMBER = re.compile(r"([-+]?[0-9]{1,9})(?:\.0*)?")
_DATE = re.compile(r"([0-9]{4})[-./]([0-9?]{1,2})[-./]([0-9?]{1,2})(?:[T ](\d\d:\d\d:\d\d)?.*)?")
_TIMESTAMP = re.compile(r"([0-9]{10})(?:[0-9]{3})?(?:\.0*)?")  # In seconds or milliseconds.
_MINUTES = re.compile(r"([0-9]{1,4})\+([0-9]{1,4})")
_ECO = re.compile(r"[A-E][0-9]{2}\w?")


def value_text(value: Any) -> str:
    """Return any field's value as text on one line. A missing value gives the empty string."""
    if type(value) is str:
        return value.strip() if value.isprintable() else " ".join(value.split())
    if value is None or value != value:  # Only NaN differs from itself.
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, dict):
        return ""
    if isinstance(value, list):
        is_flat = not any(isinstance(part, dict | list) for part in value)
        return " ".join(map(value_text, value)) if is_flat else ""
    return str(value)


def _number(text: str) -> str | None:
    if text.isdecimal():
        return text
    found = _NUMBER.fullmatch(text)
    return found[1] if found else None


def _signed(text: str) -> str | None:
    found = _NUMBER.fullmatch(text)
    return f"{int(found[1]):+}" if found else None


def _date(text: str) -> str | None:
    if found := _DATE.fullmatch(text):
        return f"{found[1]}.{found[2]:0>2}.{found[3]:0>2}"
    return _format_timestamp(text, "%Y.%m.%d")


def _time(text: str) -> str | None:
    if found := _DATE.fullmatch(text):
        return found[4]
    return _format_timestamp(text, "%H:%M:%S")


def _format_timestamp(text: str, pattern: str) -> str | None:
    found = _TIMESTAMP.fullmatch(text)
    return time.strftime(pattern, time.gmtime(int(found[1]))) if found else None


def _minutes_and_increment(text: str) -> str | None:
    found = _MINUTES.fullmatch(text)
    return f"{int(found[1]) * 60}+{found[2]}" if found else None


def _eco(text: str) -> str | None:
    return text if _ECO.fullmatch(text) else None


def _result(text: str) -> str | None:
    lowering = built_in_dialect(DEFAULT_DIALECT).lowering
    return text if lowering.outcome("result", text) else None


def _variant(text: str) -> str | None:
    is_known = default_tags().variant_of(text)
    return text if is_known or fold(text) in field_rules()["unsupported_variants"] else None


def _position(text: str) -> str | None:
    """Return a FEN as it is, and the empty string for the usual start, which needs no tag."""
    if text.count("/") < _FEWEST_SLASHES:
        return None
    return "" if text == _start_fen("standard") else text


def _set_up_position(text: str) -> str | None:
    """Do as `_position` does, where the variant is known, so that its start needs no tag."""
    return "" if text in map(_start_fen, VARIANTS) else _position(text)


@cache
def _start_fen(variant: str) -> str:
    return fen_writer().write(start_position(variant), False)


VALUE_TYPES: dict[str, Callable[[str], str | None]] = {
    "number": _number,
    "signed": _signed,
    "date": _date,
    "time": _time,
    "minutes_and_increment": _minutes_and_increment,
    "eco": _eco,
    "result": _result,
    "variant": _variant,
    "position": _position,
    "set_up_position": _set_up_position,
}

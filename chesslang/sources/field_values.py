"""Turns a field's value into a tag's text, if it has the type that fields.toml asks for.

Each function takes the value as text. It returns the tag's text, or None if the value does not fit.
"""

import re
import time
from collections.abc import Callable
from typing import Any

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


VALUE_TYPES: dict[str, Callable[[str], str | None]] = {
    "number": _number,
    "signed": _signed,
    "date": _date,
    "time": _time,
    "minutes_and_increment": _minutes_and_increment,
    "eco": _eco,
}
"""`fields` adds the types for results, variants and positions, which need the grammars."""

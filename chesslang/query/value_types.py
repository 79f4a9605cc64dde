"""Reads a tag's text as a value that can be compared: a number, a date, a round and so on.

Every reader returns a `Range`, or None if the text is not of its type. Most values are exact, and
both ends of their range are the same. A partial date such as `1970.??.??` spans all its days.
"""

import re
import unicodedata
from collections.abc import Callable
from typing import Any, NamedTuple

from chesslang.query.time_control import SPEEDS, periods_of


class Range(NamedTuple):
    """The lowest and the highest value that a text can stand for."""

    low: Any
    high: Any


ValueReader = Callable[[str], Range | None]

_NUMBER = re.compile(r"[-+]?[0-9]{1,18}(?:\.[0-9]{1,18})?")
_ROUND = re.compile(r"([0-9]{1,9}(?:\.[0-9]{1,9})*)(?:\.\?*)*")
_DATE = re.compile(
    r"""(?P<year>[0-9][0-9?]{3})
    (?:[-./](?P<month>[0-9?]{1,2})
    (?:[-./](?P<day>[0-9?]{1,2})(?P<time>[T\s]+[0-9]{1,2}:.*)?)?)?\.?""",
    re.VERBOSE,
)
_RATING_TAG = re.compile(r"(?i).*(?:elo|uscf|rating(?:diff|deviation)?)")

# Unicode does not decompose these into a letter and an accent.
_STROKED_LETTERS = str.maketrans("øłđħı", "oldhi")


def is_rating_tag(name: str) -> bool:
    return _RATING_TAG.fullmatch(name) is not None


def is_date_tag(name: str) -> bool:
    return name.lower().endswith("date")


def _exactly(value: object) -> Range:
    return Range(value, value)


def read_text(text: str) -> Range:
    return _exactly(normalize(text))


def read_number(text: str) -> Range | None:
    return _exactly(float(text)) if _NUMBER.fullmatch(text) else None


def read_base_time(text: str) -> Range | None:
    """Read the seconds that a time control starts with."""
    periods = periods_of(text)
    return _exactly(periods[0].base) if periods else None


def read_speed(text: str) -> Range | None:
    """Read the name of a speed as its rank, from the fastest to the slowest."""
    return _exactly(SPEEDS.index(text.lower())) if text.lower() in SPEEDS else None


def read_round(text: str, precision: int | None = None) -> Range | None:
    """Read `3.12` as (3, 12). Only the first `precision` parts are kept."""
    found = _ROUND.fullmatch(text)
    return _exactly(tuple(map(int, found[1].split(".")))[:precision]) if found else None


def read_date(text: str, precision: int = 3) -> Range | None:
    """Read a date as (year, month, day). Only the first `precision` parts are kept.

    A part is unknown if it is missing, zero or has a `?`. A time after the date is ignored.
    """
    from calendar import monthrange

    found = _DATE.fullmatch(text)
    if found is None:
        return None
    first_year, last_year = (int(found["year"].replace("?", digit)) for digit in "09")
    month, day = _known_part(found["month"]), _known_part(found["day"])
    if not first_year or month > 12:
        return None
    last_day = monthrange(last_year, month or 12)[1]
    if day > (last_day if first_year == last_year else 31):
        return None
    low, high = (first_year, month or 1, day or 1), (last_year, month or 12, day or last_day)
    return Range(low[:precision], high[:precision])


def date_precision(text: str) -> int:
    """Count the parts that a query's date gives: 1 for a year, 2 for a month and 3 for a day.

    The result is 0 unless the text is one whole year, month or day.
    """
    found = _DATE.fullmatch(text)
    if found is None or found["time"] or "?" in found["year"] or read_date(text) is None:
        return 0
    month, day = _known_part(found["month"]), _known_part(found["day"])
    return 0 if day and not month else 1 + bool(month) + bool(day)


def _known_part(digits: str | None) -> int:
    return int(digits) if digits and digits.isdecimal() else 0


def normalize(text: str) -> str:
    """Make texts that look the same equal: `ü` can be one character, or `u` and an accent."""
    return unicodedata.normalize("NFC", text)


def fold(text: str) -> str:
    """Remove the differences of letter case and accents, so that `Müller` becomes `muller`."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text).casefold()
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return normalize(bare).translate(_STROKED_LETTERS)

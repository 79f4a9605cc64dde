"""Stores the parse tables that most runs need in the wheel, so that they need not be built again.

Lark takes about 40 ms for PGN's moves, and as long for the query language. Each table is stored
under everything that it was built from, so one that is out of date is never found.
"""

import pickle
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

PREBUILT = Path(__file__).with_name("prebuilt.pickle")

_Value = TypeVar("_Value")
_recordings: list[dict[Hashable, bytes]] = []


def prebuilt(key: Hashable, build: Callable[[], _Value]) -> _Value:
    """Return the value that the wheel holds for a key, or else build it."""
    stored = _stored().get(key)
    value: _Value = build() if stored is None else pickle.loads(stored)
    for recording in _recordings:
        recording[key] = pickle.dumps(value)
    return value


def record(work: Callable[[], object]) -> bytes:
    """Run `work`, and return a pickle of every table that it asked for, to save as `PREBUILT`."""
    _recordings.append({})
    try:
        work()
        return pickle.dumps(_recordings[-1])
    finally:
        _recordings.pop()


@cache
def _stored() -> dict[Hashable, bytes]:
    with suppress(FileNotFoundError):
        stored: dict[Hashable, bytes] = pickle.loads(PREBUILT.read_bytes())
        return stored
    return {}

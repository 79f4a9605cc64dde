"""Reads the value of a TimeControl tag, such as `180+2` or `40/5400+30:1800+30`."""

import re
from functools import lru_cache
from typing import NamedTuple

# Lichess's speeds, each with the estimated duration in seconds at which it starts.
_SPEED_FLOORS = {
    "ultrabullet": 0,
    "bullet": 30,
    "blitz": 180,
    "rapid": 480,
    "classical": 1_500,
    "correspondence": 21_600,
}
SPEEDS = tuple(_SPEED_FLOORS)

_ESTIMATED_MOVES = 40
_NO_CLOCK = "-"
_SECONDS = r"[0-9]{1,9}(?:\.[0-9]{1,9})?"
_PERIOD = re.compile(rf"(?:([1-9][0-9]{{0,3}})/)?({_SECONDS})(?:\s*\+\s*({_SECONDS}))?")
_LONGEST_VALUE = 200


class Period(NamedTuple):
    """A stage of a time control. Times are in seconds."""

    moves: int
    """How many moves it lasts, or 0 if it lasts for the rest of the game."""
    base: float
    increment: float


@lru_cache(1_024)
def periods_of(time_control: str) -> tuple[Period, ...]:
    """Return the periods in order, or none if the value is not in the form that PGN defines."""
    periods: list[Period] = []
    for text in time_control.split(":") if len(time_control) <= _LONGEST_VALUE else ():
        found = _PERIOD.fullmatch(text.strip())
        # Nothing can follow a period without a number of moves, so `5:00` is not two periods.
        if found is None or (periods and not periods[-1].moves):
            return ()
        periods.append(Period(int(found[1] or 0), float(found[2]), float(found[3] or 0)))
    return tuple(periods)


def speed_of(time_control: str) -> str | None:
    """Classify a time control as Lichess does, by the base time plus 40 increments."""
    if time_control == _NO_CLOCK:
        return SPEEDS[-1]
    periods = periods_of(time_control)
    if not periods:
        return None
    duration = periods[0].base + _ESTIMATED_MOVES * periods[0].increment
    return [speed for speed, floor in _SPEED_FLOORS.items() if duration >= floor][-1]

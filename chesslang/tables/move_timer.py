"""Works out how long each move took, from the clock readings and the time control.

A move took the player's previous clock reading, plus the increment, minus the new reading. NaN
stands for a time that is unknown, and spreads through the sums by itself.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from collections.abc import Mapping
from math import nan
from typing import Final

from chesslang.parser.comment_commands import round_seconds
from chesslang.query.tags import TIME_CONTROL_TAG, known_values
from chesslang.query.time_control import Period, periods_of
from chesslang.rules.board import Board

_DAY: Final = 86_400
_SITE_TAGS: Final = ("Site", "Event", "Link", "LichessURL")


class MoveTimer:
    """Follows the clock of one player through one game."""

    def __init__(self, periods: tuple[Period, ...], is_lichess: bool, first_move: int) -> None:
        """Set up the clock. `first_move` is the player's first move number, which a FEN may set."""
        # A base of a day or more means correspondence chess, where each move resets the clock.
        is_known: bool = bool(periods) and periods[0].base < _DAY
        self._periods: Final[tuple[Period, ...]] = periods
        self._is_lichess: Final[bool] = is_lichess
        self._base: Final[float] = periods[0].base if is_known else nan
        self._increment: float = periods[0].increment if is_known else nan
        self._period: int = 0
        self._moves_left: int = periods[0].moves if is_known else 0  # In this period.
        self._extra_time: float = 0  # A new period's time that no reading has included yet.
        self._previous: float = nan
        self._is_first_move: bool = True
        self._starts_game: Final[bool] = first_move == 1
        if self._moves_left and first_move > 1:
            self._increment = nan  # The periods may count from move 1 or from the FEN's move.

    def spent(self, clock: float) -> float:
        """Return the seconds spent on the player's next move, given the clock reading after it.

        The result is NaN if the time is unknown. Call this once for each move, in order.
        """
        if self._is_first_move:
            self._start(clock)
        seconds: float = self._previous + self._increment - clock
        self._previous = clock
        self._count_move()
        # Clocks differ in when they add a new period's time, so assume it was when the clock rose.
        if seconds < 0 < self._extra_time:
            seconds, self._extra_time = seconds + self._extra_time, 0
        seconds = round_seconds(seconds)
        return seconds if seconds >= 0 else nan

    def _start(self, clock: float) -> None:
        """Work out from the first reading whether the first move was timed, and the increment."""
        self._is_first_move = False
        if self._is_lichess:
            # Lichess does not time the first move. A player who has gone "berserk" starts with
            # half the time, rounded to a second, and gets no increment.
            if self._base > 0 and abs(clock - self._base / 2) <= 0.5:
                self._increment = 0
        elif self._starts_game and (clock != self._base or not self._increment):
            # A first reading of exactly the base time, in spite of an increment, shows that the
            # clock was not yet running.
            self._previous = self._base

    def _count_move(self) -> None:
        """Count a move, and enter the next period of the time control if the move ends this one."""
        if self._moves_left == 1:
            ended = self._periods[self._period]
            self._period = min(self._period + 1, len(self._periods) - 1)  # The last one repeats.
            period = self._periods[self._period]
            self._extra_time += period.base
            self._increment += period.increment - ended.increment
            self._moves_left = period.moves
        elif self._moves_left:
            self._moves_left -= 1


def timers_for(tags: Mapping[str, str], start: Board) -> list[MoveTimer]:
    """Make the timers of White and Black for a game with these tags."""
    time_control, *site_values = known_values(tags, (TIME_CONTROL_TAG, *_SITE_TAGS))
    periods, sites = periods_of(time_control or ""), " ".join(filter(None, site_values)).lower()
    # Broadcast games are played over the board, so Lichess's clock rules do not apply to them.
    is_lichess: bool = "lichess" in sites and "/broadcast/" not in sites
    return [
        MoveTimer(periods, is_lichess, start.fullmove_number + start.turn),
        MoveTimer(periods, is_lichess, start.fullmove_number),
    ]

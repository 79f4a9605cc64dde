"""Decides which games `select --unique` drops.

Two games are duplicates if they have the same fingerprint, which is a hash of the start position
and the main line. But different people do play the same moves, above all in short draws. So both
games are kept if both name their players and no surname is in both.
"""

import re
import sys

from chesslang.query.value_types import fold

Players = tuple[str | None, str | None]
"""The names of White and Black, with None for one that is unknown."""

# A number stays with the word before it, so that `Stockfish 15` and `Komodo 15` share nothing.
_WORD = re.compile(r"\w{2,}(?:[ .][0-9]+\b)*")
_ANONYMOUS = re.compile(r"n\.? ?n\.?|anonymous|unknown|white|black|-+")


class _Surnames:
    """The surnames in all the kept games that have one fingerprint.

    A surname stands before the comma, if there is one. It is usually the last word there, as in
    `Loek van Wely`, but may be the first, as in `Ding Liren`. Two names match if the usual
    surname of either is a possible surname of the other. First names alone never match.
    """

    def __init__(self) -> None:
        self._usual: set[str] = set()
        self._possible: set[str] = set()
        self._has_anonymous_game = False

    def add(self, players: Players) -> bool:
        """Add a game's players unless they may be those of an earlier game. Say if it was added."""
        names = [fold(name) for name in players if name is not None]
        if len(names) < 2 or any(map(_ANONYMOUS.fullmatch, names)):
            is_first = not (self._usual or self._has_anonymous_game)
            self._has_anonymous_game |= is_first
            return is_first
        words = [_WORD.findall(name.partition(",")[0]) or [name] for name in names]
        usual = {name[-1] for name in words}
        possible = usual | {name[0] for name in words}
        if self._has_anonymous_game or usual & self._possible or possible & self._usual:
            return False
        self._usual |= usual
        self._possible |= possible
        return True


class Deduplicator:
    """Remembers the games that it has been shown, in order to recognise their duplicates."""

    def __init__(self) -> None:
        # Most fingerprints occur once, so their names are not analysed until one is repeated.
        self._seen: dict[bytes, Players | _Surnames] = {}
        self.dropped = 0

    def is_new(self, fingerprint: bytes, players: Players) -> bool:
        earlier = self._seen.get(fingerprint)
        if earlier is None:
            white, black = (name and sys.intern(name) for name in players)
            self._seen[fingerprint] = (white, black)
            return True
        if not isinstance(earlier, _Surnames):
            first_players, earlier = earlier, _Surnames()
            earlier.add(first_players)
            self._seen[fingerprint] = earlier
        is_new = earlier.add(players)
        self.dropped += not is_new
        return is_new

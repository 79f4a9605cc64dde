"""Reads a game's tags for queries and tables, if need be before any move is played.

This module is compiled with Cython. See tools/hot_core.py for the rules that it must follow.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from chesslang.diagnostics import quoted
from chesslang.grammar.catalog import default_layout
from chesslang.grammar.expression import find_rule
from chesslang.grammar.samples import sample_text
from chesslang.grammar.tags import KnownTags
from chesslang.interpreter.tree import GameTree
from chesslang.ir import (
    BLACK_WINS,
    COMMENT,
    DRAWN,
    NO_RESULT,
    PUNCTUATION,
    UNFINISHED,
    WHITE_WINS,
    Operation,
    Result,
)
from chesslang.parser.splitter import RawGame
from chesslang.query.time_control import speed_of
from chesslang.registry.dialect import Dialect

TIME_CONTROL_TAG = "TimeControl"
SPEED_TAG = "Speed"
PLAYER_TAGS = ("White", "Black")

MAX_TAG_NAMES = 1_000
"""How many names of tags are remembered, for the advice on a name that no game has."""

_UNKNOWN = "?. \t"  # A value that has no other characters is unknown.
_DECIDED = (WHITE_WINS, BLACK_WINS, DRAWN)


def unless_unknown(value: str) -> str | None:
    """Return a tag's value, or None if it is empty or says "unknown", as `?` and `????.??` do."""
    return value.strip() if value.strip(_UNKNOWN) else None


def known_value(tags: Mapping[str, str], name: str) -> str | None:
    """Return the value of a tag, whatever the case of its name, or None if it is unknown."""
    value: str | None = tags.get(name)
    return unless_unknown(_in_any_case(tags, name) if value is None else value)


def _in_any_case(tags: Mapping[str, str], name: str) -> str:
    for other in tags:
        if len(other) == len(name) and other.lower() == name.lower():
            return tags[other]
    return ""


def known_values(tags: Mapping[str, str], names: Iterable[str]) -> list[str | None]:
    """Return the `known_value` of each of several tags."""
    return [known_value(tags, name) for name in names]


def known_speed(tags: Mapping[str, str]) -> str | None:
    """Return a game's speed by its time control, or else whatever its Speed tag says."""
    speed = speed_of(known_value(tags, TIME_CONTROL_TAG) or "")
    return speed or (known_value(tags, SPEED_TAG) or "").lower() or None


def missing_tags(names: Iterable[str], seen: Iterable[str]) -> Iterator[tuple[str, str | None]]:
    """Yield each name that is not among those seen, with advice if a similar one is."""
    known = {name.lower(): name for name in seen}
    for name in names:
        if name.lower() not in known:
            from difflib import get_close_matches

            close = get_close_matches(name.lower(), known, 1)
            yield name, f"did you mean {quoted(known[close[0]])}?" if close else None


class TagReader:
    """Gives the tags of the games of one dialect.

    EPD operations count as tags. The Result tag is the result that `convert` would write: a
    decided result after the moves beats the tag, and the tag beats `*`.
    """

    def __init__(self, dialect: Dialect) -> None:
        self._has_operations: bool = "operation" in dialect.grammar.layout_names
        self._known: KnownTags = dialect.grammar.tags
        self._result_tag: str = self._known.names.get("result_tag", "")

    def value(self, game: RawGame | GameTree, name: str) -> str | None:
        """Return one tag's value, where possible without reading the others."""
        if isinstance(game, RawGame) and not self._has_operations and name != self._result_tag:
            raw: RawGame = game
            written: str = raw.tag(name)
            if written:
                return unless_unknown(written)
        return known_value(self.tags(game), name)

    def variant(self, raw: RawGame) -> str | None:
        """Return the variant that a game's tag names: "" if it is unknown, or None with no tag."""
        written = known_value(raw.tags(), self._known.names.get("variant_tag", ""))
        return written and self._known.variant_of(written)

    def tags(self, game: RawGame | GameTree) -> Mapping[str, str]:
        """Return all the tags. A game that has been played may have gained some."""
        if isinstance(game, GameTree):
            tags, operations, outcome = game.tags, game.operations, game.result
        else:
            tags, outcome = game.tags(), _written_result(game)
            operations = _written_operations(game) if self._has_operations else {}
        if operations:
            tags = tags | {name: value.strip('"') for name, value in operations.items()}
        name, result = self._result_tag, _result_text(outcome)
        if not (name and result) or tags.get(name) == result:
            return tags
        is_replaced = outcome in _DECIDED or known_value(tags, name) is None
        return tags | {name: result} if is_replaced else tags


def _written_operations(raw: RawGame) -> dict[str, str]:
    tokens = raw.buffer.instructions[raw.first : raw.last]
    return {token.name: token.value for token in tokens if isinstance(token, Operation)}


def _written_result(raw: RawGame) -> str:
    """Find the result after a game's moves. Of several in a row, the first counts."""
    outcome = NO_RESULT
    for index in reversed(range(raw.first, raw.last) if raw.has_result else ()):
        token = raw.buffer.instructions[index]
        if isinstance(token, Result):
            outcome = token.outcome
        elif outcome and token.kind not in (COMMENT, PUNCTUATION):
            break
    return outcome


@cache
def _result_text(outcome: str) -> str | None:
    """Spell a result as PGN does."""
    rule = find_rule(default_layout(), outcome) if outcome in (*_DECIDED, UNFINISHED) else None
    return sample_text(rule) if rule else None

"""Turns the clocks and evaluations that Lichess keeps in lists into comments on the moves."""

from functools import lru_cache
from typing import Any

from chesslang import ir
from chesslang.sources.field_names import field_rules
from chesslang.sources.moves import Annotations


def site_comments(clocks: Any, analysis: Any) -> Annotations:
    """Return a comment for each move that has an entry in either list."""
    comments: dict[int, str] = {}
    for entries, describe in ((analysis, _evaluation), (clocks, _clock)):
        for ply, text in enumerate(map(describe, entries) if isinstance(entries, list) else (), 1):
            if text:
                comments[ply] = f"{comments[ply]} {text}" if ply in comments else text
    return {ply: [ir.new_comment(text, None)] for ply, text in comments.items()}


@lru_cache(100_000)
def _format_clock(centiseconds: int) -> str:
    minutes, rest = divmod(centiseconds, 6_000)
    seconds = f"{rest / 100:05.2f}".rstrip("0").rstrip(".")
    template: str = field_rules()["comments"]["clock"]
    return template.format(hours=minutes // 60, minutes=minutes % 60, seconds=seconds)


def _clock(centiseconds: Any) -> str:
    return _format_clock(centiseconds) if type(centiseconds) is int and centiseconds >= 0 else ""


def _evaluation(entry: Any) -> str:
    """Describe an entry of `analysis`, which counts centipawns or moves from White's side."""
    templates: dict[str, str] = field_rules()["comments"]
    if not isinstance(entry, dict):
        return ""
    if type(moves := entry.get("mate")) is int:
        return templates["mate"].format(moves=moves)
    if type(centipawns := entry.get("eval")) is int and abs(centipawns) < 10**9:
        return templates["evaluation"].format(pawns=centipawns / 100)
    return ""

"""Moves that the prose leaves open: it names two, and nothing tells which was played."""

from bisect import bisect_left
from collections.abc import Iterator

from chesslang.diagnostics import quoted
from chesslang.extraction.candidates import Candidate
from chesslang.extraction.runs import SET_OFF, Run
from chesslang.extraction.trying import tried
from chesslang.interpreter.problems import Message

_PLIES_AHEAD = 60
_MOST_RIVALS = 8


def doubts(text: str, candidate: Candidate) -> Iterator[tuple[Run, Message]]:
    links, runs = candidate.chain.links, candidate.runs
    for index, link in enumerate(links[1:], 1):
        run, before = link.run, links[index - 1]
        if run.setting & SET_OFF or run.follows is not None or not link.lines:
            continue
        later = links[index + 1 : index + _PLIES_AHEAD]
        span = (before.run.end, later[0].run.start if later else run.end)
        first, last = (bisect_left(runs, at, key=lambda one: one.start) for at in span)
        rest = [move for one in later if one.lines for move in one.moves[:_PLIES_AHEAD]]
        for rival in [one for one in runs[first:last] if _is_level(one, run)][:_MOST_RIVALS]:
            lines, _ = tried(before.lines, rival.moves)
            if lines and lines[0].moves != link.lines[0].moves and tried(lines, rest)[0]:
                other = quoted(text[rival.start : rival.end])
                message = f"this is taken as played, but the text also names {other}"
                yield run, Message("doubtful-move", message, "the game is legal with either")
                break


def _is_level(rival: Run, run: Run) -> bool:
    def traits(one: Run) -> object:
        return one.ply, len(one.moves), one.is_doubted, one.is_side_line, one.follows

    return rival is not run and traits(rival) == traits(run)

"""Threading main lines through a page's runs.

One sweep keeps the best few ways of dividing the page so far into games, each as a chain of links.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from chesslang.extraction.landmarks import Landmarks, any_between
from chesslang.extraction.links import Joint, Link, earned, first_link
from chesslang.extraction.preambles import Preamble
from chesslang.extraction.runs import LEADING, SET_OFF, Run
from chesslang.extraction.stretches import Written

LONGEST_GAME = 2_000  # Plies.

_MOST_LEGAL, _MOST_LOST = 20, 5
_MOST_RIVALS = 4  # Of the legal links at one ply.
_HOPELESS = 80.0
_MORE_THAN_A_NAME = 4  # Plies. Fewer only name an opening.
# In characters.
_FARTHEST_RUN = 20_000
_FARTHEST_POSITION = 1_500
_CLOSE = 200


@dataclass
class Chain:
    links: list[Link]

    @cached_property
    def moves(self) -> list[Written]:
        return [move for link in self.links for move in link.moves]

    @cached_property
    def worth(self) -> float:
        """What it has earned, with its first run counted in full."""
        first = self.links[0]
        return earned(first.run, first.moves, first.legal) + self.links[-1].total - first.total

    @property
    def preamble(self) -> Preamble | None:
        return self.links[0].preamble

    @property
    def has_tags(self) -> bool:
        return self.preamble is not None and self.preamble.has_tags

    @property
    def start(self) -> int:
        return self.preamble.start if self.preamble else self.links[0].run.start

    @property
    def end(self) -> int:
        return self.links[-1].run.end


def chains(text: str, runs: list[Run], preambles: list[Preamble], marks: Landmarks) -> list[Chain]:
    sweep, waiting = _Sweep(text, marks), preambles[::-1]
    for run in runs:
        while waiting and waiting[-1].start < run.start:
            sweep.meet(waiting.pop())
        sweep.take(run)
    return sweep.chains()


class _Sweep:
    def __init__(self, text: str, marks: Landmarks) -> None:
        self._text = text
        self._marks = marks
        self._live: list[Link] = []
        self._best: Link | None = None
        self._preamble: Preamble | None = None
        self._best_before_preamble: Link | None = None

    def meet(self, preamble: Preamble) -> None:
        last = self._preamble
        if last and last.has_tags and not preamble.has_tags and preamble.start - last.end < _CLOSE:
            return  # A diagram of a game that has its tags.
        self._preamble, self._best_before_preamble = preamble, self._best
        if preamble.has_tags:
            self._live = []

    def take(self, run: Run) -> None:
        live = [link for link in self._live if run.start - link.run.end < _FARTHEST_RUN]
        made = [new for link in live for new in Joint(self._text, self._marks, link, run).links()]
        made = [new for new in made if not any(self._is_quoted(new, host) for host in made)]
        made += self._started(run)
        for link in live:
            link.pass_over(run)
        if run.starts_game:
            live = [link for link in live if not self._is_ended_by(link, run)]
        for link in made:
            if link.total > (self._best.total if self._best else 0):
                self._best = link
        self._live = self._pruned([*made, *live]) if made else live

    def _pruned(self, links: list[Link]) -> list[Link]:
        """Links that have lost the position take any run, so they may not crowd the others out."""
        legal, lost = list[Link](), list[Link]()
        rivals, seen = Counter[int](), set[object]()
        floor = (self._best.total if self._best else 0) - _HOPELESS
        for link in sorted(links, key=lambda one: -one.total):
            state = (
                link.due,
                *((link.origin, bytes(one.position.cells)) for one in link.lines[:1]),
            )
            # A result in words may be a remark, as in "and White wins" after a trap.
            is_over = link.plies > LONGEST_GAME or (link.run.result and link.run.stretch.is_scored)
            if link.total < floor or is_over or state in seen or rivals[link.due] == _MOST_RIVALS:
                continue
            seen.add(state)
            rivals[link.due] += bool(link.lines)
            (legal if link.lines else lost).append(link)
        return legal[:_MOST_LEGAL] + lost[:_MOST_LOST]

    def _is_ended_by(self, link: Link, start: Run) -> bool:
        """Whether a run from move 1 is the next game, and not one that a note quotes."""
        plies = len(start.stretch.moves)
        if link.habit():
            return link.is_like(start) and (plies > 1 or link.plies > 1)
        is_apart = start.setting & (SET_OFF | LEADING) or self._is_divided(link.run, start)
        return plies >= _MORE_THAN_A_NAME and bool(is_apart)

    def _is_quoted(self, new: Link, host: Link) -> bool:
        """Whether a game that can take a run is only a note's other way to the host's position."""
        start, last = new.origin, host.before
        if last is None or not host.lines or start.start < last.run.end:
            return False
        if start.setting & SET_OFF or self._is_divided(last.run, start):
            return False
        is_same = any(one.position.cells == host.lines[0].position.cells for one in new.lines)
        return is_same and (last.is_like(host.run) or not start.setting & LEADING)

    def _is_divided(self, first: Run, second: Run) -> bool:
        return any_between(self._marks.headings, first.end, second.start)

    def _started(self, run: Run) -> Iterator[Link]:
        if self._preamble is not None and not self._reaches(self._preamble, run):
            self._preamble = None
        preamble = self._preamble
        is_line = len(run.moves) >= _MORE_THAN_A_NAME and run.follows is None
        is_row = len(run.stretch.moves) > 1 and run.setting & SET_OFF
        may_start = run.follows is None and (run.ply is not None or is_line or is_row)
        if (
            preamble
            and may_start
            and (link := first_link(run, preamble, self._best_before_preamble))
        ):
            yield link
            if preamble.has_tags or is_row:
                self._preamble = None
            if preamble.has_tags:
                return
        may_start = run.starts_game or (run.ply is None and is_line)
        if may_start and (link := first_link(run, None, self._best)):
            yield link

    def _reaches(self, preamble: Preamble, run: Run) -> bool:
        distance = run.start - preamble.end
        if preamble.has_tags:
            barriers, farthest = self._marks.titles, _FARTHEST_RUN
        else:
            barriers, farthest = self._marks.headings, _FARTHEST_POSITION
        is_open = not any_between(barriers, preamble.end, run.start)
        return distance < farthest and (is_open or (preamble.has_tags and distance < _CLOSE))

    def chains(self) -> list[Chain]:
        found, links, link = list[Chain](), list[Link](), self._best
        while link is not None:
            links.append(link)
            if link.is_first:
                found.append(Chain(links[::-1]))
                links = []
            link = link.before
        return found[::-1]

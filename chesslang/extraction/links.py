"""What it is worth to a game to start with a run, or to go on with one.

Legality is not enough, since a note's variation is legal too. So a run earns more the more it is
set off, and pays for being set otherwise than the game so far.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from chesslang import ir
from chesslang.extraction.landmarks import Landmarks, any_between
from chesslang.extraction.preambles import Preamble
from chesslang.extraction.runs import BOLD, INDENTED, LEADING, ROW, SET_OFF, UPRIGHT, Run
from chesslang.extraction.stretches import Written
from chesslang.extraction.trying import tried
from chesslang.interpreter.tree import Line

# A ply earns 1, and this much more for each way in which it is set off.
_WEIGHTS = {BOLD: 2.0, ROW: 1.5, LEADING: 0.5, INDENTED: 0.25, UPRIGHT: 0.25}
_PROMINENCE = [
    1 + sum(weight for way, weight in _WEIGHTS.items() if setting & way)
    for setting in range(sum(_WEIGHTS) + 1)
]
_UNPROVED = 0.6  # The share that a ply earns once the position is lost.
_SUSPECT = 0.3  # The share that a ply earns for each sign that it is in a note.
_RESULT = 2.0

# What each of these costs.
_NEW_GAME = 2.0
_LACKING = 2.0  # Times the weight and the firmness of a habit that a run does not keep.
_DOUBTED = 2.5
_UNNUMBERED = 2.0
_MIDWAY = 3.0  # Joining a stretch after its start.
_MISNUMBERED = 3.0
_HEADING = 1.0
_ENDED = 8.0  # Going on after a title, or after words that end a game.
_LOST_IN_PROSE = 4.0
_SLIGHT = 0.5

_FIRMEST_HABIT, _BROKEN_HABIT = 5, -3
# In plies.
_SMALL_GAP = _MOST_REPEATED = 4
_A_LINE = 6


@dataclass(slots=True, eq=False)
class Link:
    """A game as far as one of its runs."""

    before: "Link | None"
    """For a game's first link, the last link of the game before it."""
    origin: Run
    """The game's first run."""
    run: Run
    moves: list[Written]
    legal: int
    """How many of these moves are."""
    lines: list[Line]
    """The readings of the game. After a misprint there is none, and only the numbers guide."""
    due: int
    plies: int
    total: float
    """Of the page so far."""
    habits: tuple[int, ...]
    """For each way of setting off, how firmly the game has kept to it."""
    missing: int = 0
    """How many plies the page has left out before these."""
    preamble: Preamble | None = None
    bar: float = 0.0
    """A run as prominent as this has been passed over, so no lesser one may stand in for it."""
    has_passed_over: bool = False
    """A note comes after the move that it replaces, so what is due now is likely to be a note."""

    @property
    def is_first(self) -> bool:
        return self.run is self.origin

    def habit(self) -> int:
        pairs = zip(_WEIGHTS, self.habits, strict=True)
        return sum(way for way, firmness in pairs if firmness > 0) & SET_OFF

    def is_like(self, run: Run) -> bool:
        """Whether a run is set off just as the game is."""
        habit = self.habit()
        return bool(run.setting & (BOLD if habit & BOLD else habit))

    def pass_over(self, run: Run) -> None:
        is_due = run.ply == self.due
        self.has_passed_over |= (is_due and not run.is_doubted) or run.follows is self.run
        if is_due and self.is_like(run):
            self.bar = max(self.bar, _PROMINENCE[run.setting] - _WEIGHTS[LEADING])


def earned(run: Run, moves: list[Written], legal: int) -> float:
    readable = sum(move.token.kind == ir.MOVE for move in moves[legal:])
    unproved = _UNPROVED * (readable + len(moves) - legal) / 2
    return _PROMINENCE[run.setting] * (legal + unproved)


def first_link(run: Run, preamble: Preamble | None, before: Link | None) -> Link | None:
    board = (preamble or Preamble()).board(run)
    if board is None:
        return None
    lines, legal = tried([Line(board)], run.moves)
    has_tags = preamble is not None and preamble.has_tags
    if not (lines or has_tags) and legal < (_A_LINE if run.ply is None else bool(preamble)):
        return None
    gain = earned(run, run.moves, legal)
    if not (run.setting & SET_OFF or has_tags):
        # So that a game which a note quotes does not outweigh the end of the game around it.
        gain = min(gain, _NEW_GAME + _SLIGHT) + gain / 1_000 - _SLIGHT / 2 * run.is_doubted
    cost = 0 if has_tags else _NEW_GAME - _SLIGHT / 2 * bool(preamble)
    total, count = (before.total if before else 0) + gain - cost, len(run.moves)
    due, habits = (
        2 * board.fullmove_number - 2 + board.turn + count,
        _habits((0,) * len(_WEIGHTS), run),
    )
    return Link(before, run, run, run.moves, legal, lines, due, count, total, habits, 0, preamble)


def _habits(habits: tuple[int, ...], run: Run) -> tuple[int, ...]:
    return tuple(
        min(firmness + 1, _FIRMEST_HABIT) if run.setting & way else _BROKEN_HABIT
        for way, firmness in zip(_WEIGHTS, habits, strict=True)
    )


class Joint:
    """The ways in which a game can go on with a run."""

    def __init__(self, text: str, marks: Landmarks, link: Link, run: Run) -> None:
        self._text, self._marks = text, marks
        self._link, self._run = link, run
        self._is_joined = run.follows is link.run
        # Such a run is the game's even if it is not legal.
        self._is_sure = self._is_joined or link.is_like(run)

    def links(self) -> Iterator[Link]:
        link, run, is_sure = self._link, self._run, self._is_sure
        ply, due = run.ply, link.due
        if _PROMINENCE[run.setting] < link.bar:
            return
        if ply is None:
            if due % 2 or not run.moves[0].for_black:
                yield from self._unnumbered()
        elif ply == due:
            yield from self._linked(0)
        elif ply + 1 == due and due % 2 and len(run.moves) == 1 and (self._is_joined or ply):
            # Old books give Black's move a bare number.
            yield from self._linked(_SLIGHT if is_sure else _DOUBTED, may_fail=is_sure)
        elif not run.starts_game:
            yield from self._out_of_turn(ply)

    def _unnumbered(self) -> Iterator[Link]:
        """A page that has its moves in bold may have the names of squares so too."""
        run = self._run
        is_name = len(run.stretch.moves) == 1 and run.moves[0].is_square and not run.setting & ROW
        is_sure = self._is_sure and not is_name
        if self._is_joined or (is_sure and run.setting & BOLD):
            return self._linked(0)
        return self._linked(_UNNUMBERED + _WEIGHTS[ROW] * self._is_sure, may_fail=is_sure)

    def _out_of_turn(self, ply: int) -> Iterator[Link]:
        """The page may repeat its last moves, misprint a number, or leave moves out."""
        link, run = self._link, self._run
        jump = ply - link.due
        if run.setting & (SET_OFF | LEADING) and self._repeats(-jump):
            yield from self._linked(_SLIGHT, skipped=-jump, may_fail=self._is_sure)
        is_same_side = jump % 2 == 0
        has_one_number = not any(move.number for move in run.moves[1:])
        if self._is_joined and run.setting & ROW and (jump < 0 or has_one_number):
            if is_same_side or len(run.moves) == 1:
                yield from self._linked(_MISNUMBERED, may_fail=not link.lines)
            if is_same_side and jump < 0:  # The later numbers may count on from the wrong one.
                for new in self._linked(_MISNUMBERED, may_fail=False):
                    yield replace(new, due=ply + len(run.moves))
        if jump > 0 and self._may_follow_gap(jump):
            yield from self._linked(_MISNUMBERED, missing=jump)

    def _may_follow_gap(self, size: int) -> bool:
        if self._is_sure and size <= _SMALL_GAP:
            return True
        is_line = len(self._run.moves) >= _A_LINE and not self._run.is_doubted
        is_divided = any_between(self._marks.headings, self._link.run.end, self._run.start)
        is_near = size <= _SMALL_GAP and not self._link.habit()
        return is_line and not is_divided and (self._is_sure or is_near)

    def _repeats(self, count: int) -> bool:
        link, moves = self._link, self._run.moves
        if not 0 < count <= min(_MOST_REPEATED, len(moves) - 1, link.plies):
            return False
        taken = link.moves[-count:]
        while len(taken) < count and link.before is not None:
            link = link.before
            taken = link.moves[-count:] + taken
        spellings = [self._text[one.token.start : one.token.end] for one in taken[-count:] + moves]
        return spellings[:count] == spellings[count : 2 * count]

    def _linked(
        self, cost: float, *, skipped: int = 0, missing: int = 0, may_fail: bool = True
    ) -> Iterator[Link]:
        link, run = self._link, self._run
        moves = run.moves[skipped:]
        lines, legal = tried(link.lines, moves) if link.lines and not missing else ([], 0)
        if not lines and (not may_fail or self._has_ended()):
            return
        if link.lines and not lines:
            is_optional = run.ply is None and not run.setting & SET_OFF
            cost += _SLIGHT * (1 + is_optional) if self._is_sure else _LOST_IN_PROSE
        suspicions = 0 if run.setting & SET_OFF else run.is_doubted + link.has_passed_over
        gain = earned(run, moves, legal) * _SUSPECT**suspicions
        gain += _RESULT * bool(lines and run.result)
        total = link.total + gain - cost - self._cost_of_gap() - self._cost_of_setting()
        is_new_row = not self._is_joined or "\n" in self._text[link.run.end : run.start]
        habits = _habits(link.habits, run) if is_new_row else link.habits
        due, plies = (count + missing + len(moves) for count in (link.due, link.plies))
        yield Link(link, link.origin, run, moves, legal, lines, due, plies, total, habits, missing)

    def _has_ended(self) -> bool:
        last, run = self._link.run, self._run
        return last.result is not None or any_between(self._marks.titles, last.end, run.start)

    def _cost_of_gap(self) -> float:
        if self._is_joined:
            return 0
        run, start = self._run, self._link.run.end
        is_closed = self._has_ended() or any_between(self._marks.closings, start, run.start)
        return (
            _ENDED * is_closed
            + _HEADING * any_between(self._marks.headings, start, run.start)
            + _MIDWAY * (run.follows is not None)
            + _DOUBTED * run.is_doubted
        )

    def _cost_of_setting(self) -> float:
        """For the game's habits that the run does not keep. Its last words may break them."""
        link, run = self._link, self._run
        setting = run.setting | (ROW | LEADING | INDENTED) * self._is_joined
        lack = _LACKING * sum(
            weight * max(firmness, 0)
            for (way, weight), firmness in zip(_WEIGHTS.items(), link.habits, strict=True)
            if not setting & way
        )
        if link.habit() & BOLD:
            return lack / 10 if setting & BOLD else lack
        stretch = run.stretch
        has_result = stretch.result is not None and (stretch.is_scored or setting & LEADING)
        is_last = has_result or any_between(self._marks.closings, stretch.end, stretch.end + 30)
        return lack / 10 if is_last and not run.is_doubted else lack

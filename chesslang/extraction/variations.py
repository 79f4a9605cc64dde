"""Which of a note's moves make variations, and where those branch off."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from chesslang import ir
from chesslang.extraction.cues import FOOTNOTE, PARAGRAPH_END, SENTENCE_END, WORDS
from chesslang.extraction.page import Page
from chesslang.extraction.runs import Run, runs
from chesslang.extraction.tokens import ASIDE, Token
from chesslang.extraction.trying import tried
from chesslang.interpreter.tree import Line
from chesslang.registry.dialect import Dialect

_APART = (ASIDE, ir.COMMENT, ir.PUNCTUATION, ir.SET_UP)
_DEEPEST = 30
_NEAR = 80
_THREAT = re.compile(rf"\b{WORDS['threat']}\b")
_FARTHEST_BACK = 40  # Plies.


@dataclass(eq=False)
class Branch:
    line: Line
    first_ply: int
    """As the page's numbers count."""
    parent: "Branch | None" = None
    depth: int = 0


@dataclass
class Placed:
    """A run that has become part of a variation."""

    start: int
    end: int
    branch: Branch
    first: int
    """The index of its first move in the variation."""
    last: int
    opens_branch: bool


@dataclass
class Bracketed:
    """An aside that holds variations."""

    start: int
    end: int
    parts: "list[Part]"


Part = Placed | Bracketed | Token  # A token is a comment, a mark, a position or a plain aside.


class Placer:
    """Adds variations to a game. `item` gives a move's token its item in the game's batch."""

    def __init__(
        self,
        page: Page,
        dialect: Dialect,
        main: Branch,
        item: Callable[[Token], int],
        numbers_twice: bool,
    ) -> None:
        self._page = page
        self._dialect = dialect
        self._main = main
        self._item = item
        self._numbers_twice = numbers_twice  # Black's moves have bare numbers too.
        self._played = 0
        self.lines = [main.line]

    def parts(self, tokens: list[Token], played: int) -> list[Part]:
        """For a note that stands after so many moves of the main line."""
        self._played = played
        return self._parts(tokens, self._main, None)

    def _parts(self, tokens: list[Token], host: Branch, opener: int | None) -> list[Part]:
        found: list[Part] = []
        last: Placed | None = None
        tokens = [*self._without_footnote_brackets(tokens)]
        others = [one for one in tokens if one.kind in _APART]
        things: list[Run | Token] = [*runs(self._page, tokens, self._dialect), *others]
        for thing in sorted(things, key=lambda one: one.start):
            if isinstance(thing, Run):
                opens = thing.start - 1 == opener
                if placed := self._place(thing, host, last, opens):
                    found.append(last := placed)
            elif last is not None and thing.start < last.end:
                continue
            elif thing.kind != ASIDE:
                found.append(thing)
            else:
                is_within = last is not None and self._goes_on(last.end, thing.start, opener)
                inner = self._parts(
                    thing.inner, last.branch if last and is_within else host, thing.start
                )
                is_plain = all(isinstance(part, Token) for part in inner)
                found.append(thing if is_plain else Bracketed(thing.start, thing.end, inner))
        return found

    def _without_footnote_brackets(self, tokens: list[Token]) -> Iterator[Token]:
        for token in tokens:
            is_footnote = token.kind == ASIDE and FOOTNOTE.match(self._page.text, token.start)
            yield from token.inner if is_footnote else [token]

    def _goes_on(self, start: int, end: int, opener: int | None) -> bool:
        ending = SENTENCE_END if opener is None else PARAGRAPH_END
        return end - start < 500 and not ending.search(self._page.text, start, end + 1)

    def _place(self, run: Run, host: Branch, last: Placed | None, opens: bool) -> Placed | None:
        fitting = []
        for branch, index in self._anchors(run, host, last, opens):
            lines, _ = tried([branch.line.branch_at(index)], run.moves)
            if len(lines) == 1:
                fitting.append((branch, index, lines[0].moves))
                if run.ply is not None or opens or run.follows is not None:
                    break
        if len(fitting) != 1:
            return None
        branch, index, moves = fitting[0]
        is_extension = last is not None and branch is last.branch and index == last.last
        is_mention = branch.line.moves[index : index + len(moves)] == moves
        if not is_extension and is_mention and not (opens and run.ply is not None):
            return None
        if not is_extension:
            branch = self._branched(branch, index)
        line, first = branch.line, len(branch.line.moves)
        for written, move in zip(run.moves, moves, strict=True):
            line.play(move)
            line.token_indexes.append(self._item(written.token))
            line.annotations.extend((len(line.moves), glyph) for glyph in written.glyphs)
        return Placed(run.start, run.end, branch, first, len(line.moves), not is_extension)

    def _branched(self, parent: Branch, index: int) -> Branch:
        """A variation replaces a move, so one that goes on from a line's end repeats its last."""
        repeated = parent.line.moves[index - 1 :] if index == len(parent.line.moves) else []
        index -= len(repeated)
        line = parent.line.branch_at(index)
        for move in repeated:
            line.play(move)
            line.token_indexes.append(parent.line.token_indexes[index])
        self.lines.append(line)
        return Branch(line, parent.first_ply + index, parent, parent.depth + 1)

    def _anchors(
        self, run: Run, host: Branch, last: Placed | None, opens: bool
    ) -> Iterator[tuple[Branch, int]]:
        """The places that a run may start from, the likeliest first."""
        goes_on = last is not None and (
            _follows(run, last) or self._goes_on(last.end, run.start, None)
        )
        if run.ply is None:
            yield from self._unnumbered_anchors(run, host, last if goes_on else None, opens)
            return
        may_be_black = self._numbers_twice and run.ply % 2 == 0 and len(run.moves) == 1
        own = list(_ancestry(last.branch, host)) if last else []
        order = [*own, *_ancestry(host, None)]
        if not goes_on and abs(run.ply - host.first_ply - self._reach(host)) < 2:
            order.insert(0, host)
        for branch in order:
            for ply in range(run.ply, run.ply + 1 + may_be_black)[:: -1 if run.follows else 1]:
                index = ply - branch.first_ply
                if (
                    last is not None and branch is last.branch and index == last.last
                ) or self._can_branch(branch, index):
                    yield branch, index

    def _unnumbered_anchors(
        self, run: Run, host: Branch, last: Placed | None, opens: bool
    ) -> Iterator[tuple[Branch, int]]:
        if last is not None and _follows(run, last):
            yield last.branch, last.last
        elif run.follows is None and last is None and (opens or self._is_a_line(run)):
            reach = self._reach(host)
            for index in (reach - 1, reach):
                is_in_turn = not run.moves[0].for_black or (host.first_ply + index) % 2
                if is_in_turn and self._can_branch(host, index):
                    yield host, index

    def _is_a_line(self, run: Run) -> bool:
        """Moves with no number may only name squares, or be threats."""
        text, near = self._page.text, max(run.start - _NEAR, 0)
        if all(move.is_square for move in run.stretch.moves):
            return False
        before = SENTENCE_END.split(text[near : run.start + 1])[-1]
        after = SENTENCE_END.split(text[run.end : run.end + _NEAR])[0]
        is_offered = len(run.stretch.moves) > 1 or run.is_doubted or len(before) == 1
        return is_offered and not _THREAT.search(f"{before} {after}")

    def _reach(self, branch: Branch) -> int:
        return self._played if branch is self._main else len(branch.line.moves)

    def _can_branch(self, branch: Branch, index: int) -> bool:
        reach = self._reach(branch)
        # Long after move 1, a line from there is another game.
        lowest = max(reach - _FARTHEST_BACK, int(reach > 4)) if branch is self._main else 1
        return lowest <= index <= reach and branch.depth < _DEEPEST


def _follows(run: Run, last: Placed) -> bool:
    return run.follows is not None and run.follows.end == last.end


def _ancestry(branch: Branch | None, stop: Branch | None) -> Iterator[Branch]:
    while branch is not None and branch is not stop:
        yield branch
        branch = branch.parent

"""Comments and variations that are not closed, not opened, or nested.

The missing bracket is tried in each place, and the game is read again. The place that lets the
most moves be played wins.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

from chesslang import ir
from chesslang.fixing.fix import Candidate, Doubt
from chesslang.fixing.number_fixes import miscounts
from chesslang.interpreter.problems import PendingDiagnostic
from chesslang.interpreter.tree import Line, PlayedGame
from chesslang.limits import REPAIR_CHARACTERS_PER_GAME
from chesslang.registry.dialect import Dialect
from chesslang.repair.text_changes import Splice, TextChange, removal

_WORD = re.compile(r"\S+")
_FEWEST_TRIED = 8
_MOST_LISTED = 4
_CONTEXT = 12

Rank = tuple[int, int, int]


class BracketRepairs:
    """For one game, of which only so much is read again."""

    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._characters_left = REPAIR_CHARACTERS_PER_GAME

    def doubt(self, text: str, game: PlayedGame) -> Doubt | None:
        """For the first such fault that some change would mend."""
        tries = _Tries(self._dialect, text, game)
        for finding in game.diagnostics:
            reason, options, in_order = tries.of(finding)
            most = self._characters_left // len(text) - 1
            if most < _FEWEST_TRIED:
                return None
            if tried := list(islice(options, most)):
                self._characters_left -= (len(tried) + 1) * len(text)
                doubt = _judged(self._dialect, text, tried, in_order, reason, len(tried) == most)
                if doubt is not None or finding.is_error:
                    return doubt
        return None


def _judged(
    dialect: Dialect,
    text: str,
    options: Iterable[list[Splice]],
    in_order: bool,
    reason: str,
    gave_up: bool,
) -> Doubt | None:
    """If the options are `in_order`, the first of those that fare alike is the right one."""
    ranks = [(_rank(dialect, _spliced(text, splices)), splices) for splices in options]
    best, before = min(rank for rank, _ in ranks), _rank(dialect, text)
    if best[0] >= before[0] and best[1] >= before[1]:
        return None
    level = [splices for rank, splices in ranks if rank == best][: 1 if in_order else _MOST_LISTED]
    place = "the only place" if len(level) == 1 else "a place"
    evidence = f"{place} where {'all' if not best[0] else 'most'} of the game can be read"
    candidates = [Candidate(_in_context(text, splices), evidence) for splices in level]
    return Doubt(candidates, len(level) == 1 and not gave_up, reason, gave_up)


def _spliced(text: str, splices: list[Splice]) -> str:
    for start, end, new in sorted(splices, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def _in_context(text: str, splices: list[Splice]) -> TextChange:
    """A bracket alone would not show where it goes, so the words that it touches are quoted."""
    start, end = min(splices)[0], max(splices)[1]
    first, last = start, end
    while first > max(start - _CONTEXT, 0) and not text[first - 1].isspace():
        first -= 1
    while last < min(end + _CONTEXT, len(text)) and not text[last].isspace():
        last += 1
    new = _spliced(text[:last], splices)[first:]
    return TextChange((first, last), text[first:last], new.strip(), tuple(splices))


def _rank(dialect: Dialect, text: str) -> Rank:
    """Lower is better. The numbers still tell when an illegal move stops the play early."""
    play = dialect.interpreter(partial=True).play
    games = [play(score) for score in dialect.reader.read_text(text)]
    findings = [finding for game in games for finding in game.diagnostics]
    unread = sum(one.is_error and not one.depends_on_position() for one in findings)
    illegal = sum(one.is_error for one in findings) - unread
    return (
        unread + sum(miscounts(dialect, game) for game in games),
        -sum(_played(g.main_line) for g in games),
        illegal,
    )


def _played(line: Line) -> int:
    return len(line.moves) + sum(
        _played(note) for _, note in line.annotations if isinstance(note, Line)
    )


class _Tries:
    def __init__(self, dialect: Dialect, text: str, game: PlayedGame) -> None:
        self._items, self._text, self._score = dialect.reader.token_rules, text, game.raw
        self._batch, forms = game.raw.buffer, dialect.exporter.templates
        self._quotes = next(iter(forms.quotes.values()), ("", ""))
        self._brackets = forms.brackets or ("", "")

    def of(self, finding: PendingDiagnostic) -> tuple[str, Iterable[list[Splice]], bool]:
        """What is wrong, the changes to try, and whether they are in order of preference."""
        index, (start, end) = finding.span.index, finding.span.offsets()
        fault = finding.instruction if isinstance(finding.instruction, ir.ErrorToken) else None
        said = finding.cause or fault
        if said is None:
            return "", [], False
        opener, closer = self._quotes
        if said.code == "unclosed-comment" and closer:
            return said.message, self._comment_ends(start, end), True
        if said.code == "swallowed-moves" and opener and self._text.startswith(opener, start):
            whole = self._batch.starts[index], self._batch.ends[index]
            inner = [(start, end, ""), (whole[1] - len(closer), whole[1], "")]
            return said.message, [*self._comment_ends(whole[0], start), inner], True
        if said.code == "unclosed-variation":
            return said.message, self._variation_ends(index), False
        if said.code == "misplaced-variation":
            return said.message, self._variation_starts(index), False
        if fault is None or fault.expected_kind != "statement" or not closer.strip():
            return "", [], False
        if self._text.endswith(closer, start, end):
            return "this comment is never opened", self._comment_starts(index), True
        kinds = [one.kind for one in self._batch.instructions[max(index - 1, 0) : index + 2]]
        is_prose = " " in self._text[start:end] and not any(map(str.isdigit, self._text[start:end]))
        if is_prose and kinds == [ir.VARIATION_START, ir.ERROR, ir.VARIATION_END]:
            starts, ends = self._batch.starts, self._batch.ends
            splices = [
                (starts[at], ends[at], new)
                for at, new in ((index - 1, opener), (index + 1, closer))
            ]
            return "this is a remark, not a variation", [splices], True
        return "", [], False

    def _comment_ends(self, start: int, end: int) -> Iterator[list[Splice]]:
        text, closer = self._text, self._quotes[1]
        for word in _WORD.finditer(text, start, end):
            following = self._items.skip_gaps(text, word.end(), len(text))
            if following >= end or self._items.token_at(text, following, len(text))[0] is not None:
                yield [(word.end(), word.end(), closer)]

    def _comment_starts(self, index: int) -> Iterator[list[Splice]]:
        batch, (opener, closer) = self._batch, self._quotes
        if batch.token_text(index) == closer:
            yield [removal(self._text, (batch.starts[index], batch.ends[index]))]
        for at in reversed(range(self._score.first, index + 1)):
            item = batch.instructions[at]
            if item.kind in (ir.COMMENT, ir.TAG) or (
                isinstance(item, ir.ErrorToken) and item.expected_kind == "tag"
            ):
                return
            if item.kind == ir.ERROR:
                yield [(batch.starts[at], batch.starts[at], opener)]

    def _variation_ends(self, opener: int) -> Iterator[list[Splice]]:
        batch, closer = self._batch, self._brackets[1]
        if batch.instructions[opener + 1 : opener + 2] == [batch.instructions[opener]]:
            yield [(batch.starts[opener], batch.ends[opener], "")]
            return
        yield [removal(self._text, (batch.starts[opener], batch.ends[opener]))]
        last = opener
        for at in range(opener + 1, self._score.last + 1):
            kind = batch.instructions[at].kind if at < self._score.last else ir.RESULT
            if kind == ir.ERROR and not batch.token_text(at)[-1].isalnum():  # Another bracket.
                yield [(batch.ends[at] - 1, batch.ends[at], closer)]
            elif self._starts_move(at, last) or kind == ir.RESULT:
                yield [(batch.ends[at - 1], batch.ends[at - 1], closer)]
            if kind == ir.RESULT:
                return
            last = at if kind in (ir.MOVE, ir.MOVE_NUMBER, ir.VARIATION_START) else last

    def _starts_move(self, at: int, last: int) -> bool:
        """Whether an item is a number, or a move without one, after the move at `last`."""
        kinds = [
            self._batch.instructions[index].kind for index in (last, at) if index < self._score.last
        ]
        return kinds in ([ir.MOVE, ir.MOVE_NUMBER], [ir.MOVE, ir.MOVE])

    def _variation_starts(self, index: int) -> Iterator[list[Splice]]:
        batch = self._batch
        own = removal(self._text, (batch.starts[index], batch.ends[index]))
        if batch.instructions[index].kind == ir.VARIATION_START:
            depth = 0
            for at in range(index, self._score.last):
                kind = batch.instructions[at].kind
                depth += (kind == ir.VARIATION_START) - (kind == ir.VARIATION_END)
                if not depth:
                    yield [own, (batch.starts[at], batch.ends[at], "")]
                    return
            yield [own]
            return
        yield [own]
        kinds = (ir.MOVE, ir.MOVE_NUMBER, ir.VARIATION_START)
        items = [
            at for at in range(self._score.first, index) if batch.instructions[at].kind in kinds
        ]
        for last, at in reversed(list(pairwise(items))):
            if self._starts_move(at, last):
                yield [(batch.starts[at], batch.starts[at], self._brackets[0])]

"""Repairs comments and variations that are unclosed, unopened or wrongly nested.

The missing bracket is tried in each possible place, and the game is parsed again for each. The
place that leaves the fewest errors and lets the most moves be played wins.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from chesslang import ir
from chesslang.codes import Code
from chesslang.fixing.fix import HIT_LIMIT, Fix
from chesslang.fixing.number_fixes import count_wrong_numbers
from chesslang.interpreter.problems import PendingDiagnostic
from chesslang.interpreter.tree import Line, PlayedGame
from chesslang.limits import REPAIR_CHARACTERS_PER_GAME
from chesslang.registry.dialect import Dialect
from chesslang.repair.text_changes import TextChange, TextEdit, remove_span

_WORD = re.compile(r"\S+")
_MIN_ATTEMPTS = 8  # If the budget does not allow so many, the search is not worth starting.
_MAX_LISTED = 4
_CONTEXT_CHARACTERS = 12

Attempt = list[TextEdit]


class _Attempts(NamedTuple):
    """What is wrong, and the ways that might repair it."""

    reason: str
    attempts: Iterable[Attempt]
    is_ordered: bool
    """Of those that read equally well, the first is the right one."""


class _Score(NamedTuple):
    """How well a text reads. Lower is better."""

    syntax_errors: int
    """Wrong move numbers count too, since they still tell after an illegal move stops the play."""
    negated_moves_played: int
    illegal_moves: int


class BracketFixes:
    """Finds the fixes for one game, within a budget of characters that are parsed again."""

    def __init__(self, dialect: Dialect, variant: str) -> None:
        self._dialect = dialect
        self._variant = variant
        self._characters_left = REPAIR_CHARACTERS_PER_GAME

    def first_fix(self, text: str, game: PlayedGame) -> Fix | None:
        """Return a fix for the first wrong bracket, if some change makes the game read better."""
        generator = _AttemptGenerator(self._dialect, text, game)
        for problem in game.diagnostics:
            found = generator.attempts_for(problem)
            limit = self._characters_left // len(text) - 1
            if limit < _MIN_ATTEMPTS:
                return None
            if found is None or not (attempts := list(islice(found.attempts, limit))):
                continue
            self._characters_left -= (len(attempts) + 1) * len(text)
            changes = self._best_changes(text, attempts, found.is_ordered)
            hit_limit = len(attempts) == limit
            if changes:
                return Fix(
                    changes[0].span,
                    changes,
                    is_sure=len(changes) == 1 and not hit_limit,
                    reason=found.reason,
                    notes=(HIT_LIMIT,) if hit_limit else (),
                    error_span=problem.span.offsets(),
                )
            if problem.is_error:
                return None
        return None

    def _best_changes(
        self, text: str, attempts: list[Attempt], is_ordered: bool
    ) -> list[TextChange]:
        scores = [self._score(_apply(text, attempt)) for attempt in attempts]
        best, before = min(scores), self._score(text)
        if (
            best.syntax_errors >= before.syntax_errors
            and best.negated_moves_played >= before.negated_moves_played
        ):
            return []
        tied = [attempt for attempt, score in zip(attempts, scores, strict=True) if score == best]
        tied = tied[: 1 if is_ordered else _MAX_LISTED]
        place = "the only place" if len(tied) == 1 else "a place"
        evidence = (
            f"{place} where {'most' if best.syntax_errors else 'all'} of the game can be read"
        )
        return [_change_in_context(text, attempt, evidence) for attempt in tied]

    def _score(self, text: str) -> _Score:
        dialect = self._dialect
        play = dialect.interpreter(partial=True, variant=self._variant).play
        games = [play(raw) for raw in dialect.reader.read_text(text)]
        errors = [problem for game in games for problem in game.diagnostics if problem.is_error]
        illegal = sum(error.depends_on_position() for error in errors)
        return _Score(
            len(errors) - illegal + sum(count_wrong_numbers(dialect, game) for game in games),
            -sum(_count_moves(game.main_line) for game in games),
            illegal,
        )


def _apply(text: str, edits: Attempt) -> str:
    for start, end, new in sorted(edits, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def _change_in_context(text: str, edits: Attempt, evidence: str) -> TextChange:
    """Quote the words that a bracket touches, since it would not show on its own where it goes."""
    start, end = min(edits).start, max(edits).end
    first, last = start, end
    while first > max(start - _CONTEXT_CHARACTERS, 0) and not text[first - 1].isspace():
        first -= 1
    while last < min(end + _CONTEXT_CHARACTERS, len(text)) and not text[last].isspace():
        last += 1
    new = _apply(text[:last], edits)[first:].strip()
    return TextChange((first, last), text[first:last], new, tuple(edits), evidence)


def _count_moves(line: Line) -> int:
    variations = (annotation for _, annotation in line.annotations if isinstance(annotation, Line))
    return len(line.moves) + sum(map(_count_moves, variations))


class _AttemptGenerator:
    """Lists the places where a bracket could be added or taken away."""

    def __init__(self, dialect: Dialect, text: str, game: PlayedGame) -> None:
        self._rules = dialect.reader.token_rules
        self._text = text
        self._raw = game.raw
        self._buffer = game.raw.buffer
        templates = dialect.exporter.templates
        self._comment_opener, self._comment_closer = next(iter(templates.quotes.values()), ("", ""))
        self._variation_opener, self._variation_closer = templates.brackets or ("", "")

    def attempts_for(self, problem: PendingDiagnostic) -> _Attempts | None:
        index, (start, end) = problem.span.index, problem.span.offsets()
        token = problem.instruction if isinstance(problem.instruction, ir.ErrorToken) else None
        cause = problem.cause or token
        opener, closer = self._comment_opener, self._comment_closer
        if cause is None:
            return None
        if cause.code == Code.UNCLOSED_COMMENT and closer:
            return _Attempts(cause.message, self._comment_ends(start, end), True)
        if cause.code == Code.SWALLOWED_MOVES and opener and self._text.startswith(opener, start):
            # One comment opens inside another: either the outer was not closed, or they are nested.
            outer_start, outer_end = self._span(index)
            unnest = [TextEdit(start, end, ""), TextEdit(outer_end - len(closer), outer_end, "")]
            return _Attempts(cause.message, [*self._comment_ends(outer_start, start), unnest], True)
        if cause.code == Code.UNCLOSED_VARIATION:
            return _Attempts(cause.message, self._variation_ends(index), False)
        if cause.code == Code.MISPLACED_VARIATION and self._kind(index) == ir.VARIATION_START:
            return _Attempts(cause.message, [self._unwrap_variation(index)], False)
        if cause.code == Code.MISPLACED_VARIATION:
            return _Attempts(cause.message, self._variation_starts(index), False)
        if token is None or token.expected_kind != "statement" or not closer.strip():
            return None
        if self._text.endswith(closer, start, end):
            return _Attempts("this comment is never opened", self._comment_starts(index), True)
        if self._is_remark_in_brackets(index):
            edits = [
                TextEdit(*self._span(index - 1), opener),
                TextEdit(*self._span(index + 1), closer),
            ]
            return _Attempts("this is a remark, not a variation", [edits], True)
        return None

    def _span(self, index: int) -> ir.Span:
        return self._buffer.starts[index], self._buffer.ends[index]

    def _kind(self, index: int) -> int:
        """Return a token's kind. The end of the game counts as a result."""
        return self._buffer.instructions[index].kind if index < self._raw.last else ir.RESULT

    def _removal(self, index: int) -> TextEdit:
        return remove_span(self._text, self._span(index))

    def _is_remark_in_brackets(self, index: int) -> bool:
        words = self._buffer.token_text(index)
        is_prose = " " in words and not any(map(str.isdigit, words))
        neighbours = (self._kind(index - 1), self._kind(index + 1)) if index else ()
        return is_prose and neighbours == (ir.VARIATION_START, ir.VARIATION_END)

    def _starts_move(self, index: int, previous: int) -> bool:
        """Say whether a token is a number, or a move without one, after the move at `previous`."""
        return self._kind(previous) == ir.MOVE and self._kind(index) in (ir.MOVE_NUMBER, ir.MOVE)

    def _comment_ends(self, start: int, end: int) -> Iterator[Attempt]:
        """Close a comment after each word that is followed by something readable."""
        text = self._text
        for word in _WORD.finditer(text, start, end):
            following = self._rules.skip_gaps(text, word.end(), len(text))
            if following >= end or self._rules.token_at(text, following, len(text))[0] is not None:
                yield [TextEdit(word.end(), word.end(), self._comment_closer)]

    def _comment_starts(self, closer_index: int) -> Iterator[Attempt]:
        """Drop a stray closer, or open its comment before each unreadable word, nearest first."""
        if self._buffer.token_text(closer_index) == self._comment_closer:
            yield [self._removal(closer_index)]
        for index in reversed(range(self._raw.first, closer_index + 1)):
            token = self._buffer.instructions[index]
            is_broken_tag = isinstance(token, ir.ErrorToken) and token.expected_kind == "tag"
            if token.kind in (ir.COMMENT, ir.TAG) or is_broken_tag:
                return
            if token.kind == ir.ERROR:
                start = self._buffer.starts[index]
                yield [TextEdit(start, start, self._comment_opener)]

    def _variation_ends(self, opener_index: int) -> Iterator[Attempt]:
        """Drop a stray opener, or close its variation before each later move."""
        if self._kind(opener_index + 1) == ir.VARIATION_START:
            yield [TextEdit(*self._span(opener_index), "")]
            return
        yield [self._removal(opener_index)]
        previous, ends = opener_index, self._buffer.ends
        for index in range(opener_index + 1, self._raw.last + 1):
            kind = self._kind(index)
            if kind == ir.ERROR and not self._buffer.token_text(index)[-1].isalnum():
                # It may end in a bracket of the wrong kind.
                yield [TextEdit(ends[index] - 1, ends[index], self._variation_closer)]
            elif self._starts_move(index, previous) or kind == ir.RESULT:
                yield [TextEdit(ends[index - 1], ends[index - 1], self._variation_closer)]
            if kind == ir.RESULT:
                return
            if kind in (ir.MOVE, ir.MOVE_NUMBER, ir.VARIATION_START):
                previous = index

    def _unwrap_variation(self, opener_index: int) -> Attempt:
        """Drop an opener that follows no move, with the closer that matches it."""
        depth = 0
        for index in range(opener_index, self._raw.last):
            kind = self._kind(index)
            depth += (kind == ir.VARIATION_START) - (kind == ir.VARIATION_END)
            if depth == 0:
                return [self._removal(opener_index), TextEdit(*self._span(index), "")]
        return [self._removal(opener_index)]

    def _variation_starts(self, closer_index: int) -> Iterator[Attempt]:
        """Drop a stray closer, or open its variation before each earlier move, nearest first."""
        yield [self._removal(closer_index)]
        kinds = (ir.MOVE, ir.MOVE_NUMBER, ir.VARIATION_START)
        indexes = [at for at in range(self._raw.first, closer_index) if self._kind(at) in kinds]
        for previous, index in reversed(list(pairwise(indexes))):
            if self._starts_move(index, previous):
                start = self._buffer.starts[index]
                yield [TextEdit(start, start, self._variation_opener)]

"""From a stream of text to scores.

A game is cut only once the start of the next one has been seen, so each score is whole and lies
in one batch. What is unsettled is cut again with more text.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse
from operator import attrgetter

from chesslang import ir
from chesslang.grammar.expression import NamedRule, alternatives, literals, rule_names, walk
from chesslang.io.text_stream import BYTE_ORDER_MARK, CHUNK_SIZE, normalize_chunks
from chesslang.limits import (
    MAX_COMMENT_CHARACTERS,
    MAX_GAME_CHARACTERS,
    MAX_GAME_TOKENS,
    MAX_TOKEN_CHARACTERS,
)
from chesslang.parser.error_tokens import ENCODING_ADVICE
from chesslang.parser.lexer import Lexer
from chesslang.parser.lowering import Lowering
from chesslang.parser.original_text import OriginalText
from chesslang.parser.splitter import MISSING_RESULT, GameSplitter, RawGame, number_games
from chesslang.parser.titles import MAX_TITLE_CHARACTERS
from chesslang.parser.token_rules import TokenRules
from chesslang.parser.tokens import LEX_EVERYTHING, TokenBuffer

FOREIGN_BYTES = "foreign-bytes"

_FOREIGN = re.compile("[\ud800-\udfff]+")
_HAS_RESULT = attrgetter("has_result")
_CONTEXT = 300  # Kept before a batch for excerpts, and held back after it in case more follows.
_LONG_GAME = 200_000
_LONGEST_FORFEIT = 20
_TOO_LONG = ir.ErrorToken(
    "statement",
    "limit-exceeded",
    f"this game has more than {MAX_GAME_TOKENS:,} items or {MAX_GAME_CHARACTERS:,} characters",
)


@dataclass
class StreamOffset:
    """Where in an input the reading starts, and what has been seen before."""

    line: int = 1
    games: int = 0
    warned_of_bytes: bool = False


class Reader:
    def __init__(self, lowering: Lowering) -> None:
        self.lowering = lowering
        self.token_rules = TokenRules(lowering)
        self.lexer = Lexer(self.token_rules)
        self.is_line_based = not re.fullmatch(lowering.grammar.regex("space"), "\n")

    def read_games(
        self,
        chunks: Iterable[str],
        start: StreamOffset | None = None,
        keep_source: bool = False,
        detail: int = LEX_EVERYTHING,
    ) -> Iterator[list[RawGame]]:
        """A list for each stretch of input, so that nothing waits for text that is yet to come."""
        return _Stream(self, start or StreamOffset(), keep_source, detail).scores(iter(chunks))

    def read_text(self, text: str, line: int = 1) -> list[RawGame]:
        """The scores of a text that is all there, and has its line ends made plain."""
        return _Stream(self, StreamOffset(line), False, LEX_EVERYTHING).whole(text)

    def tokenize(self, text: str) -> TokenBuffer:
        """Just the items of such a text, with no titles."""
        return self.lexer.tokenize(text, 0, len(text))

    @cached_property
    def open_ended(self) -> tuple[str, ...]:
        """What starts the comments that are unreadable until their end has come."""
        rules = [one for one in walk(self.lowering.grammar.layout) if isinstance(one, NamedRule)]
        comments = [
            one for one in rules if one.name == "comment" and "unclosed" not in rule_names(one)
        ]
        forms = (list(literals(form)) for rule in comments for _, form in alternatives(rule))
        return tuple(texts[0] for texts in forms if len(texts) > 1)


class _Stream:
    """The reading of one input."""

    def __init__(self, reader: Reader, start: StreamOffset, keep_source: bool, detail: int) -> None:
        self._detail = detail
        self._reader = reader
        self._is_live = reader.lowering.grammar.is_script  # Each line is answered at once.
        self._has_forfeits = "forfeit_result" in reader.lowering.grammar.layout_names
        self._transcript = OriginalText() if keep_source else None
        self._text, self._begin = "", 0
        self._line, self._column = start.line, 1
        self._last_line = start.line  # Where the text that has come so far ends.
        self._games = start.games
        self._at_top = start.line == 1
        self._continues = self._is_in_game = False
        self._seeks_foreign_bytes = not start.warned_of_bytes
        self._lacks_result_above = False

    def scores(self, chunks: Iterator[str]) -> Iterator[list[RawGame]]:
        texts, size = [self._text], 0
        # What is made of a larger batch in full detail would not stay in the processor's cache.
        most = CHUNK_SIZE // 2 if self._detail == LEX_EVERYTHING else CHUNK_SIZE
        for chunk in normalize_chunks(self._unmarked(chunks), most):
            if chunk is not None:
                texts.append(chunk.normalized)
                size, self._last_line = (
                    size + len(chunk.normalized),
                    self._last_line + chunk.count_lines(),
                )
                if self._transcript is not None:
                    self._transcript.add(chunk)
                if size < _worth_cutting(len(self._text), len(chunk.normalized) < most // 2):
                    continue
            self._text = "".join(texts)
            scores, final = self._settled(chunk is None)
            if scores:
                yield self._finished(scores)
            if final:
                return
            texts, size = [self._text], 0

    def _unmarked(self, chunks: Iterator[str]) -> Iterator[str]:
        first = next(filter(None, chunks), "")
        mark = BYTE_ORDER_MARK * (self._line == 1 and first.startswith(BYTE_ORDER_MARK))
        if self._transcript is not None:
            self._transcript.byte_order_mark = mark
        yield first.removeprefix(mark)
        yield from chunks

    def whole(self, text: str) -> list[RawGame]:
        self._text = text
        return self._finished(self._settled(True)[0])

    def _settled(self, final: bool) -> tuple[list[RawGame], bool]:
        """The scores that no further text could change, and whether they are the last."""
        text, begin = self._text, self._begin
        end, margin = len(text), 0
        if not final:
            end = text.rfind("\n", max(begin, len(text) - MAX_TOKEN_CHARACTERS)) + 1
            margin = 0 if self._reader.is_line_based else _CONTEXT
            if not end:
                end, margin = len(text), MAX_TOKEN_CHARACTERS
        titles_before = MAX_TITLE_CHARACTERS * self._at_top if self._is_live else end
        batch = self._reader.lexer.tokenize(text, begin, end, titles_before, self._detail)
        batch.line, batch.column = self._line, self._column
        last = batch.instructions[-1] if batch.instructions else None
        final = final or (isinstance(last, ir.ErrorToken) and last.fatal)
        if not final:
            count = min(bisect_right(batch.ends, end - margin), self._first_open_comment(batch))
            end = batch.starts[count] if count < len(batch.starts) else end
            batch.truncate(count)
        scores = GameSplitter(batch, self._continues).split(end)
        if self._lacks_result_above and batch.instructions:
            scores[0].problems.insert(0, (max(scores[0].opener, 0), MISSING_RESULT))
        if final:
            return scores, True
        if self._is_live:
            may_be_title = self._at_top and scores[-1].opener < 0 and end < MAX_TITLE_CHARACTERS
            scores[-1].is_open = True
            return [] if may_be_title else scores, False
        if _is_too_long(scores[-1]) or scores[-1].continues:
            scores[-1].is_open, self._lacks_result_above = True, False
            return scores, False
        # Stray text may yet turn out to be a title, unless there is too much of it for that.
        held = next((at for at in reversed(range(len(scores))) if scores[at].opener >= 0), 0)
        held = -1 if end - scores[held].begin > _LONG_GAME else held
        self._lacks_result_above = scores[held].lacks_result_above()
        return scores[:held], False

    def _first_open_comment(self, batch: TokenBuffer) -> int:
        openers = self._reader.open_ended
        for index, instruction in enumerate(batch.instructions if openers else []):
            if instruction.kind == ir.ERROR:
                start = batch.starts[index]
                is_near_end = len(batch.text) - start < MAX_COMMENT_CHARACTERS
                if is_near_end and batch.text.startswith(openers, start):
                    return index
        return len(batch.instructions)

    def _finished(self, scores: list[RawGame]) -> list[RawGame]:
        batch, resume = scores[-1].buffer, scores[-1].end
        if not self._is_live and (scores[0].continues or len(batch.text) > MAX_GAME_TOKENS):
            _hold_to_limits(scores)
        goes_on = scores[0].continues and self._is_live and self._is_in_game
        self._games = number_games(scores, self._games, goes_on)
        self._is_in_game = scores[-1].number > 0
        for score in filterfalse(_HAS_RESULT, scores if self._has_forfeits else ()):
            if score.tag_indexes:
                self._read_forfeit(score)
        if self._seeks_foreign_bytes and not batch.text.isascii():
            self._seeks_foreign_bytes = not _note_foreign_bytes(scores)
        self._at_top, self._continues = False, scores[-1].is_open
        if not self._is_live:
            scores[-1].is_open = scores[0].continues = False
        keep = max(batch.text.rfind("\n", 0, resume) + 1, resume - _CONTEXT)
        line_start = batch.text.rfind("\n", 0, keep) + 1
        self._line = self._last_line - batch.text.count("\n", keep)
        self._column = keep - line_start + (1 if line_start else self._column)
        self._text, self._begin = batch.text[keep:], resume - keep
        if self._transcript is not None:
            batch.original_text, self._transcript = self._transcript, self._transcript.after(keep)
        return scores

    def _read_forfeit(self, score: RawGame) -> None:
        """A sign that could be a move or a glyph is a result if the tags or its place say so."""
        batch, index = score.buffer, score.last - 1
        while index > score.first and batch.instructions[index].kind == ir.COMMENT:
            index -= 1
        kind = batch.instructions[index].kind
        if kind not in (ir.MOVE, ir.NAG, ir.ERROR):
            return
        text = batch.token_text(index)[:_LONGEST_FORFEIT]
        if result := self._reader.lowering.outcome("forfeit_result", text):
            before = batch.instructions[score.first : index]
            tags = [one for one in before if isinstance(one, ir.Tag) and one.meaning]
            is_tagged = any(tag.value.strip() == text for tag in tags)
            is_set_up = any(isinstance(tag.meaning, ir.SetUp) for tag in tags)
            is_alone = all(one.kind in (ir.TAG, ir.COMMENT, ir.TITLE) for one in before)
            if (is_alone and not is_set_up) or (is_tagged and (is_alone or kind != ir.MOVE)):
                batch.instructions[index] = result


def _worth_cutting(unsettled: int, is_trickling: bool) -> int:
    """How much new text to wait for, since what is unsettled will be cut again with it."""
    if unsettled > _LONG_GAME:
        return unsettled
    return 0 if is_trickling else 16 * unsettled


def _hold_to_limits(scores: list[RawGame]) -> None:
    for score in scores:
        if score.continues:
            score.last, score.opener = score.first, -1  # The rest of a game past the limit.
            score.problems.clear()
        elif _is_too_long(score):
            score.last, score.is_truncated = min(score.last, score.first + MAX_GAME_TOKENS), True
            if score.last > score.first:
                score.problems.append((score.last - 1, _TOO_LONG))


def _is_too_long(score: RawGame) -> bool:
    return (
        score.last - score.first > MAX_GAME_TOKENS or score.end - score.begin > MAX_GAME_CHARACTERS
    )


def _note_foreign_bytes(scores: list[RawGame]) -> bool:
    """Warn of the first undecodable bytes that are passed through. Elsewhere they are errors."""
    batch = scores[0].buffer
    with suppress(UnicodeEncodeError):
        batch.text.encode("utf-8")  # Much faster than a search.
        return False
    for score in scores:
        for index in range(score.first, score.last):
            found = _FOREIGN.search(batch.token_text(index))
            if found and batch.instructions[index].kind != ir.ERROR:
                message = "these bytes are not valid in the file's encoding"
                notice = ir.LexWarning(FOREIGN_BYTES, message, found.span(), ENCODING_ADVICE)
                score.problems.append((index, notice))
                return True
    return False

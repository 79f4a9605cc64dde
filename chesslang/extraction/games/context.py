"""Reads the text around a game's moves: its result, its header, its footnotes and its extent."""

import re
from functools import cached_property
from typing import NamedTuple

from chesslang import ir
from chesslang.extraction.cues import (
    FOOTNOTE,
    PARAGRAPH_END,
    SENTENCE_END,
    WORDS,
    is_filler,
    prose_follows,
)
from chesslang.extraction.documents.document import GAME_START, HIDDEN, Document
from chesslang.extraction.headers import LABELLED_LINE, Tags, read_header, read_pairing
from chesslang.extraction.moves.sections import SectionBreaks
from chesslang.extraction.moves.tokenizer import GROUP, ProseToken, tokens_between, walk_tokens
from chesslang.extraction.search.candidates import CandidateGame

# These count characters.
_LONGEST_HEADER = 1_200
_LONGEST_TAIL = 4_000
_FARTHEST_FOOTNOTE = 20_000
_FARTHEST_RESULT = 200

_RESULT_LABEL = re.compile(rf"\W*+{WORDS['result']}\W++")
_FOOTNOTE_END = re.compile(r"\n\n|\n\[\^|\Z")


class Footnote(NamedTuple):
    tokens: list[ProseToken]
    start: int
    end: int


class GameContext:
    """`room` is the text from the end of the game before to the start of the game after."""

    def __init__(
        self, document: Document, breaks: SectionBreaks, candidate: CandidateGame, room: ir.Span
    ) -> None:
        self._text, self._styles, self._breaks = document.text, document.styles, breaks
        self._path, self._tokens = candidate.path, candidate.scope.tokens
        start, end, scope = self._path.start, self._path.end, candidate.scope.span
        self._low = min(max(room[0], start - _LONGEST_HEADER), start)
        self._high = max(min(room[1], scope[1], end + _FARTHEST_FOOTNOTE), end)
        self._has_no_successor = room[1] > self._high or room[1] == len(document.text)
        self._scope_start = max(self._low, scope[0])
        self._header_start = self._find_header()
        self.span = (self._low, self._high)
        """The part of the text that the game may draw on."""
        self.result = self._result_below() or self._result_above()

    def header_tags(self) -> Tags:
        return read_header(self._text[self._header_start : self._path.first_fragment.start])

    def _find_header(self) -> int:
        """Return where the header starts: at the last title, unless three headings follow that."""
        start = self._path.start
        titles = self._breaks.titles.last_before(start, 1)
        headings = self._breaks.headings.last_before(start, 3)[:-2]
        header = max(self._low, *titles, *(at + 1 for at in headings), 0)
        for line in reversed(self._text[self._low : header].splitlines(keepends=True)):
            if not LABELLED_LINE.match(line):
                break
            header -= len(line)  # Lines such as "Event: ..." may stand above the title.
        return header

    def _line_around(self, token: ProseToken) -> tuple[str, str]:
        before = self._text[max(token.start - 200, 0) : token.start].rpartition("\n")[2]
        return before, self._text[token.end : token.end + 200].partition("\n")[0]

    def _result_below(self) -> ProseToken | None:
        last = self._path.last_fragment
        if last.result is not None:
            return last.result
        end = min(last.end + _LONGEST_TAIL, self._high)
        end = self._breaks.titles.first_between(last.end, end) or end
        near_end = last.end + _FARTHEST_RESULT
        end = self._breaks.headings.first_between(near_end, end) or end
        for token in walk_tokens(tokens_between(self._tokens, last.end, end)):
            if token.kind == ir.MOVE and token.start >= last.sequence.end:
                near_end = min(near_end, token.start)
            if token.kind == ir.RESULT and self._is_own_result(token, token.start < near_end):
                return token
        return None

    def _is_own_result(self, token: ProseToken, is_near: bool) -> bool:
        """Whether a result is the game's, although prose stands between it and the last move.

        After other moves or much prose, it must be in figures and have a line to itself.
        """
        assert isinstance(token.instruction, ir.Result)
        outcome, text = token.instruction.outcome, self._text
        if outcome == ir.UNFINISHED:
            return False
        before, after = self._line_around(token)
        if not any(map(str.isalnum, before + after)) or _RESULT_LABEL.fullmatch(before):
            return is_near or (token.end - token.start > 2 and not token.has_letters(text))
        if not is_near:
            return False
        if not token.has_letters(text):
            is_score = token.end - token.start > 1 and not prose_follows(text, token.end)
            return is_score and not PARAGRAPH_END.search(text, self._path.end, token.start)
        is_resignation = self._breaks.game_ends.any_between(token.start, token.end)
        names_winner = outcome in (ir.WHITE_WINS, ir.BLACK_WINS)
        return names_winner and (is_resignation or not prose_follows(text, token.end))

    def _result_above(self) -> ProseToken | None:
        header = tokens_between(self._tokens, self._header_start, self._path.start)
        for token in (token for token in walk_tokens(header) if token.kind == ir.RESULT):
            if token.end - token.start > 1 and not token.has_letters(self._text):
                before, _ = self._line_around(token)
                if _RESULT_LABEL.fullmatch(before) or read_pairing(before.strip(" (,:")):
                    return token
        return None

    def introduction_start(self) -> int:
        """Return where the game's first comment starts: in the sentence of its first move."""
        preamble, start = self._path.preamble, self._path.first_fragment.start
        if preamble is not None and (preamble.has_tags or self._path.first_fragment.is_prominent):
            return preamble.end
        floor = max(self._scope_start, preamble.end if preamble else 0)
        ends = [found.end() for found in SENTENCE_END.finditer(self._text, floor, start + 1)]
        lead = min(max([floor, *ends]), start)
        return start if self._text[lead:start].rstrip(" \t").endswith("\n") else lead

    @cached_property
    def tail(self) -> ir.Span:
        """The span of the notes after the last move.

        They are the rest of that move's paragraph, and the next one unless it leads to a game.
        """
        text, start, result = self._text, self._path.end, self._path.last_fragment.result
        if (
            result
            and not result.has_letters(text)
            and not text[start : result.start].strip(" \n,.")
        ):
            start = result.end
        high = min(self._high, start + _LONGEST_TAIL)
        heading = self._breaks.headings.first_between(start, high)
        footnote = FOOTNOTE.search(text, start, high)
        stop = min(heading or high, footnote.start() if footnote else high)
        tags = (
            token for token in tokens_between(self._tokens, start, stop) if token.kind == ir.TAG
        )
        stop = next((tag.start for tag in tags), stop)
        stop = next((at for at in range(start, stop) if self._is_other_layer(at)), stop)
        ends = [found.start() for found in PARAGRAPH_END.finditer(text, start, stop)]
        # The paragraph above a command such as `\newgame` belongs to the game that it starts.
        meets_game = stop < high and self._styles[stop] & GAME_START
        if (stop < high or self._has_no_successor) and not meets_game:
            ends.append(stop)
        elif len(ends) > 1:
            ends.pop()
        elif not ends:
            sentence = SENTENCE_END.search(text, start, stop)
            ends = [sentence.end() if sentence else start]
        end = ends[: 1 if self._path.has_tags else 2][-1]
        if result and self._ends_with_another_game(ends[0], end):
            end = ends[0]
        # A result further down closes the game's text, so all that stands before it is a note.
        if self.result is not None and end < self.result.start:
            end = self.result.start
        return start, max(start, end)

    def _ends_with_another_game(self, start: int, end: int) -> bool:
        """Return whether a paragraph ends with a move and a result of its own."""
        last = tokens_between(self._tokens, start, end)[-2:]
        is_closed = [token.kind for token in last] == [ir.MOVE, ir.RESULT]
        return is_closed and is_filler(self._text, last[-1].end, max(end, last[-1].end))

    def _is_other_layer(self, offset: int) -> bool:
        """Return whether text is hidden while the game is visible, or the other way round."""
        is_changed = (self._styles[offset] ^ self._styles[self._path.end - 1]) & HIDDEN
        return bool(is_changed) and not self._text[offset].isspace()

    def footnotes(self) -> dict[str, Footnote]:
        """Return the footnotes below the game, by label. A repeated label is ignored."""
        found: dict[str, Footnote] = {}
        for head in FOOTNOTE.finditer(self._text, self._path.end, self._high):
            start = head.end()
            if head[2] and (stop := _FOOTNOTE_END.search(self._text, start, self._high)):
                tokens = tokens_between(self._tokens, start, stop.start())
                found.setdefault(head[2], Footnote(tokens, start, stop.start()))
            for group in tokens_between(self._tokens, head.start(), head.start() + 1):
                if head[1] and group.kind == GROUP:
                    found.setdefault(head[1], Footnote(group.inner, start, group.end - 1))
        return found

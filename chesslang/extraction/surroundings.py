"""What the text around a game's moves says of it: its result, its players, and its extent."""

import re
from bisect import bisect_left

from chesslang import ir
from chesslang.extraction.candidates import Candidate
from chesslang.extraction.cues import FOOTNOTE, PARAGRAPH_END, SENTENCE_END, WORDS, prose_follows
from chesslang.extraction.headers import players, players_of_title
from chesslang.extraction.landmarks import Landmarks, any_between, first_between
from chesslang.extraction.page import Page
from chesslang.extraction.tokens import ASIDE, Token, between, flattened

_LONGEST_HEADER = 1_200
_LONGEST_TAIL = 4_000
_FARTHEST_FOOTNOTE = 20_000
_FARTHEST_RESULT = 200
_RESULT_LABEL = re.compile(rf"\W*+{WORDS['result']}\W++")
_FOOTNOTE_END = re.compile(r"\n\n|\n\[\^|\Z")

Footnote = tuple[list[Token], int, int]  # Its tokens, its start and its end.


class Surroundings:
    """`room` is the text between the games before and after."""

    def __init__(self, page: Page, marks: Landmarks, candidate: Candidate, room: ir.Span) -> None:
        self._text, self._marks = page.text, marks
        self._chain, self._tokens = candidate.chain, candidate.tokens
        start, end = self._chain.start, self._chain.end
        self._low = min(max(room[0], start - _LONGEST_HEADER), start)
        self._high = max(min(room[1], candidate.bounds[1], end + _FARTHEST_FOOTNOTE), end)
        self._is_last = room[1] > self._high or room[1] == len(self._text)
        self._floor = max(self._low, candidate.bounds[0])
        self._header = self._header_start()
        self.extent = (self._low, self._high)
        self.result = self._result_below() or self._result_above()

    def players(self) -> tuple[str, str] | None:
        return players(self._text[self._header : self._chain.links[0].run.start])

    def _header_start(self) -> int:
        """A title reaches past one lesser heading at most."""
        start, marks = self._chain.start, self._marks
        titles = marks.titles[: bisect_left(marks.titles, start)][-1:]
        headings = marks.headings[: bisect_left(marks.headings, start)][-3:][:-2]
        return max(self._low, *titles, *(at + 1 for at in headings), 0)

    def _line_of(self, token: Token) -> tuple[str, str]:
        before = self._text[max(token.start - 200, 0) : token.start].rpartition("\n")[2]
        return before, self._text[token.end : token.end + 200].partition("\n")[0]

    def _result_below(self) -> Token | None:
        run = self._chain.links[-1].run
        if run.result is not None:
            return run.result
        end = min(run.end + _FARTHEST_RESULT, self._high)
        end = first_between(self._marks.titles, run.end, end) or end
        for token in flattened(between(self._tokens, run.end, end)):
            if token.kind == ir.MOVE and token.start >= run.stretch.end:
                break
            if isinstance(token.instruction, ir.Result) and self._is_plain(token, run.end):
                return token
        return None

    def _is_plain(self, token: Token, last_move: int) -> bool:
        """Whether a result that prose divides from the moves is still the game's."""
        assert isinstance(token.instruction, ir.Result)
        before, after = self._line_of(token)
        is_alone = not any(map(str.isalnum, before + after)) or bool(
            _RESULT_LABEL.fullmatch(before)
        )
        if token.instruction.outcome == ir.UNFINISHED or is_alone:
            return is_alone and token.instruction.outcome != ir.UNFINISHED
        if not token.is_worded(self._text):
            is_score = token.end - token.start > 1 and not prose_follows(self._text, token.end)
            return is_score and not PARAGRAPH_END.search(self._text, last_move, token.start)
        names_winner = token.instruction.outcome in (ir.WHITE_WINS, ir.BLACK_WINS)
        is_resignation = any_between(self._marks.closings, token.start, token.end)
        return names_winner and (is_resignation or not prose_follows(self._text, token.end))

    def _result_above(self) -> Token | None:
        for token in flattened(between(self._tokens, self._header, self._chain.start)):
            if (
                token.kind == ir.RESULT
                and not token.is_worded(self._text)
                and token.end - token.start > 1
            ):
                before, _ = self._line_of(token)
                if _RESULT_LABEL.fullmatch(before) or players_of_title(before.strip(" (,:")):
                    return token
        return None

    def lead(self) -> int:
        """Where the words that lead to the first move start: in its own sentence."""
        preamble, start = self._chain.preamble, self._chain.links[0].run.start
        if preamble is not None and preamble.has_tags:
            return preamble.end
        floor = max(self._floor, preamble.end if preamble else 0)
        ends = [found.end() for found in SENTENCE_END.finditer(self._text, floor, start + 1)]
        lead = min(max([floor, *ends]), start)
        return start if self._text[lead:start].rstrip(" \t").endswith("\n") else lead

    def tail(self) -> ir.Span:
        """The rest of the last move's paragraph, and the next unless that leads to a game."""
        start, result = self._chain.end, self.result
        if result is not None and result is self._chain.links[-1].run.result:
            is_next = not result.is_worded(self._text) and not self._text[
                start : result.start
            ].strip(" \n,.")
            start = result.end if is_next else start
        high = min(self._high, start + _LONGEST_TAIL)
        heading = first_between(self._marks.headings, start, high)
        footnote = FOOTNOTE.search(self._text, start, high)
        stop = min(heading or high, footnote.start() if footnote else high)
        ends = [found.start() for found in PARAGRAPH_END.finditer(self._text, start, stop)]
        if stop < high or self._is_last:
            ends.append(stop)
        elif len(ends) > 1:
            ends.pop()
        elif not ends:
            sentence = SENTENCE_END.search(self._text, start, stop)
            ends = [sentence.end() if sentence else start]
        return start, max(start, ends[: 1 if self._chain.has_tags else 2][-1])

    def footnotes(self) -> dict[str, Footnote]:
        """Those below the game, by label. Of two with one label, the first."""
        found: dict[str, Footnote] = {}
        for head in FOOTNOTE.finditer(self._text, self._chain.end, self._high):
            start = head.end()
            if head[2] and (stop := _FOOTNOTE_END.search(self._text, start, self._high)):
                tokens = between(self._tokens, start, stop.start())
                found.setdefault(head[2], (tokens, start, stop.start()))
            for aside in between(self._tokens, head.start(), head.start() + 1):
                if head[1] and aside.kind == ASIDE:
                    found.setdefault(head[1], (aside.inner, start, aside.end - 1))
        return found

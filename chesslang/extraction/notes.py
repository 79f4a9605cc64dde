"""A game's prose as its comments and variations."""

import re

from chesslang import ir
from chesslang.extraction.candidates import Candidate
from chesslang.extraction.cues import MARK, SENTENCE_END
from chesslang.extraction.main_lines import MainLine
from chesslang.extraction.page import UNSEEN, Page
from chesslang.extraction.surroundings import Footnote
from chesslang.extraction.tokens import ASIDE, Token, between
from chesslang.extraction.variations import Bracketed, Branch, Part, Placed, Placer
from chesslang.interpreter.tree import Line

_TEMPLATE_TAG = r"\{\{[^{}]{0,200}+\}\}|\{%[^{}]{0,200}+\}"
_NO_PART_OF_NOTE = re.compile(
    rf"{MARK}|{_TEMPLATE_TAG}|\[Footnote ?\w{{0,4}}:|(?<=[.!?])\]|\bFEN:?\s*+\Z"
)
_DRAWING = re.compile(
    r"(?m)^(?:[^\n|]{0,12}(?:\|[^\n|]{1,5}){7,}\|[^\n]{0,12}"  # A rank.
    r"|[^\w\n]++|(?i: *+a +b +c +d +e +f +g +h *))$"  # A rule, or the files' names.
)
_CLAUSE_END = re.compile(r"[,;:]\s")
_BRACES = str.maketrans("{}", "()")
_HAS_CONTENT = re.compile(r"[^\W\d_]|\d\d")
_WHOLLY_BRACKETED = re.compile(r"\(([^()]*+)\)[.,;]?|\[([^\[\]%]*+)\][.,;]?")

Target = tuple[Line, int]  # A line, and how many of its moves come before a comment.


class Annotator:
    def __init__(
        self,
        page: Page,
        candidate: Candidate,
        main: MainLine,
        footnotes: dict[str, Footnote],
    ) -> None:
        self._page = page
        self._tokens = candidate.tokens
        self._main = main
        self._footnotes = footnotes
        links = candidate.chain.links
        root = Branch(main.game.main_line, links[0].due - links[0].plies)
        twice = any(link.run.ply == link.due - 2 and len(link.moves) == 1 for link in links[1:])
        self._placer = Placer(
            page, candidate.dialect, root, lambda token: main.quotation.add(token).index, twice
        )
        self._played = 0

    def annotate(self, lead: int, tail: ir.Span) -> None:
        """The game's text starts at `lead`, and has `tail` after its moves and result."""
        line, plies, at = self._main.game.main_line, self._main.plies, lead
        for self._played, ply in enumerate(plies[: len(line.moves)]):
            start = ply.written.start if ply.written else ply.token.start
            self._note(between(self._tokens, at, start), at, start)
            at = max(at, ply.written.end if ply.written else start)
            line.annotations.extend(
                (self._played + 1, glyph) for glyph in (ply.written.glyphs if ply.written else ())
            )
        self._played = len(line.moves)
        if self._main.is_cut_short:
            self._comment((line, self._played), at, tail[1])
        else:
            self._note(between(self._tokens, at, tail[0]), at, at)
            self._note(between(self._tokens, *tail), *tail)
        for one in self._placer.lines:
            one.annotations.sort(key=lambda pair: (pair[0], not isinstance(pair[1], ir.Nag)))

    def _note(self, tokens: list[Token], start: int, end: int) -> None:
        if tokens or end - start > 1:
            home = (self._main.game.main_line, self._played)
            self._spread(self._placer.parts(tokens, self._played), start, end, home, False)

    def _spread(self, parts: list[Part], at: int, end: int, home: Target, is_aside: bool) -> None:
        """A variation takes the words of its own sentence, or all that share its brackets."""
        target, plain = home, list[Token]()
        for part in [*parts, None]:
            if isinstance(part, Token) and part.kind in (ASIDE, ir.PUNCTUATION):
                self._footnote(part)
                plain.append(part)
                continue
            stop = max(at, end if part is None else part.start)
            ends, plain = [] if is_aside else self._sentence_ends(at, stop, plain), []
            if ends and target is not home:
                self._comment(target, at, ends[0])
                at, target = ends[0], home
            if isinstance(part, Placed):
                is_one_clause = target is home or not part.opens_branch
                lead = ends[-1] if ends else self._clause_start(at, stop, is_one_clause)
                self._comment(target, at, lead)
                target = self._variation(part, max(lead, at))
            else:
                self._comment(target, at, stop)
            if isinstance(part, Bracketed):
                self._spread(part.parts, part.start + 1, part.end - 1, target, True)
            elif isinstance(part, Token) and isinstance(part.instruction, ir.Comment):
                target[0].annotations.append((target[1], part.instruction))
            at = max(at, part.end) if part else at

    def _footnote(self, mark: Token) -> None:
        label = self._page.text[mark.start : mark.end][:40].strip("[^]")
        if footnote := self._footnotes.pop(label, None):
            self._note(*footnote)

    def _variation(self, part: Placed, lead: int) -> Target:
        line = part.branch.line
        if part.opens_branch and line.parent is not None:
            line.parent.annotations.append((line.branch_ply + 1, line))
        self._comment((line, part.first), lead, part.start)
        return line, part.last

    def _sentence_ends(self, start: int, stop: int, asides: list[Token]) -> list[int]:
        """Those outside the asides."""
        edges = [start, *(edge for one in asides for edge in (one.start, one.end)), stop]
        return [
            min(found.end(), stop)
            for low, high in zip(edges[::2], edges[1::2], strict=True)
            for found in SENTENCE_END.finditer(self._page.text, low, high + 1)
        ]

    def _clause_start(self, start: int, end: int, is_one_clause: bool) -> int:
        """Between two variations of a sentence, the last clause leads to the second."""
        clauses = [found.end() for found in _CLAUSE_END.finditer(self._page.text, start, end)]
        return start if is_one_clause or not clauses else clauses[-1]

    def _comment(self, target: Target, start: int, end: int) -> None:
        if start >= end or self._page.styles[start] & UNSEEN:
            return
        text = _NO_PART_OF_NOTE.sub(" ", _DRAWING.sub("", self._page.text[start:end]))
        text = " ".join(text.translate(_BRACES).split()).lstrip(".,;:|!?–—- ").rstrip("|,; ")
        if found := _WHOLLY_BRACKETED.fullmatch(text):
            text = (found[1] or found[2] or "").strip()
        if _HAS_CONTENT.search(text):
            target[0].annotations.append((target[1], ir.Comment(text)))

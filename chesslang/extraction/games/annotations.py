"""Turns the prose between a game's moves into its comments and variations."""

import re

from chesslang import ir
from chesslang.extraction.cues import MARK, SENTENCE_END
from chesslang.extraction.documents.document import HIDDEN, Document
from chesslang.extraction.documents.figurines import UNKNOWN_PIECE
from chesslang.extraction.games.context import GameContext
from chesslang.extraction.games.main_line import MainLine
from chesslang.extraction.games.variations import (
    Branch,
    NotePart,
    PlacedFragment,
    PlacedGroup,
    VariationBuilder,
)
from chesslang.extraction.moves.tokenizer import GROUP, ProseToken, tokens_between
from chesslang.extraction.search.candidates import CandidateGame
from chesslang.interpreter.tree import Line

_TEMPLATE_TAG = r"\{\{[^{}]{0,200}+\}\}|\{%[^{}]{0,200}+\}"
_NOT_PART_OF_COMMENT = re.compile(
    rf"{MARK}|{_TEMPLATE_TAG}|\[Footnote ?\w{{0,4}}:|(?<=[.!?])\]|\bFEN:?\s*+\Z"
)
_DRAWN_BOARD = re.compile(
    r"(?m)^(?:[^\n|]{0,12}(?:\|[^\n|]{1,5}){7,}\|[^\n]{0,12}"  # A rank.
    r"|[^\w\n]++|(?i: *+a +b +c +d +e +f +g +h *))$"  # A rule, or the names of the files.
)
_CLAUSE_END = re.compile(r"[,;:]\s")
_BRACES = str.maketrans("{}", "()")
_HAS_CONTENT = re.compile(r"[^\W\d_]|\d\d")
_WHOLLY_BRACKETED = re.compile(r"\(([^()]*+)\)[.,;]?|\[([^\[\]%]*+)\][.,;]?")

_Target = tuple[Line, int]  # A line, and how many of its moves come before a comment.


class Annotator:
    def __init__(
        self, document: Document, candidate: CandidateGame, main: MainLine, context: GameContext
    ) -> None:
        self._document = document
        self._tokens = candidate.scope.tokens
        self._main, self._context = main, context
        self._footnotes = context.footnotes()
        first, *later = candidate.path.states
        numbers_every_move = any(
            state.fragment.ply == state.due_ply - 2 and len(state.moves) == 1 for state in later
        )
        self._variations = VariationBuilder(
            document,
            candidate.scope.dialect,
            Branch(main.game.main_line, first.due_ply - first.ply_count),
            lambda token: main.tokens.add(token).index,
            numbers_every_move,
        )
        self._played = 0  # How many moves of the main line come before the current note.

    def annotate(self) -> None:
        line, tail = self._main.game.main_line, self._context.tail
        at = self._context.introduction_start()
        for played, ply in enumerate(self._main.played_plies):
            self._played = played
            start = ply.printed.start if ply.printed else ply.token.start
            self._add_note(tokens_between(self._tokens, at, start), at, start)
            at = max(at, ply.printed.end if ply.printed else start)
            nags = ply.printed.nags if ply.printed else []
            line.annotations.extend((played + 1, nag) for nag in nags)
        self._played = len(line.moves)
        if self._main.is_cut_short:
            self._add_comment((line, self._played), at, tail[1])
        else:
            self._add_note(tokens_between(self._tokens, at, tail[0]), at, at)
            self._add_note(tokens_between(self._tokens, *tail), *tail)
        for annotated in self._variations.lines:  # A move's NAGs come before its comments.
            annotated.annotations.sort(key=lambda pair: (pair[0], not isinstance(pair[1], ir.Nag)))

    def _add_note(self, tokens: list[ProseToken], start: int, end: int) -> None:
        if tokens or end - start > 1:
            parts = self._variations.read_note(tokens, self._played)
            self._add_parts(parts, start, end, (self._main.game.main_line, self._played), False)

    def _add_parts(
        self, parts: list[NotePart], at: int, end: int, home: _Target, is_bracketed: bool
    ) -> None:
        """Add a note's variations, and share out the words between them.

        A variation takes the words of its own sentence, or all the words inside its brackets. The
        other words comment on `home`.
        """
        target, skipped = home, list[ProseToken]()
        for part in [*parts, None]:
            if isinstance(part, ProseToken) and part.kind in (GROUP, ir.PUNCTUATION):
                self._add_footnote(part)
                skipped.append(part)
                continue
            stop = max(at, end if part is None else part.start)
            sentence_ends = [] if is_bracketed else self._sentence_ends(at, stop, skipped)
            skipped = []
            if sentence_ends and target is not home:
                self._add_comment(target, at, sentence_ends[0])
                at, target = sentence_ends[0], home
            if isinstance(part, PlacedFragment):
                lead = at
                if sentence_ends:
                    lead = sentence_ends[-1]
                elif target is not home and part.opens_branch:
                    lead = self._last_clause_start(at, stop)
                self._add_comment(target, at, lead)
                target = self._add_variation(part, max(lead, at))
            else:
                self._add_comment(target, at, stop)
            if isinstance(part, PlacedGroup):
                self._add_parts(part.parts, part.start + 1, part.end - 1, target, True)
            elif isinstance(part, ProseToken) and isinstance(part.instruction, ir.Comment):
                target[0].annotations.append((target[1], part.instruction))
            at = max(at, part.end) if part else at

    def _add_footnote(self, mark: ProseToken) -> None:
        label = self._document.text[mark.start : mark.end][:40].strip("[^]")
        if footnote := self._footnotes.pop(label, None):
            self._add_note(*footnote)

    def _add_variation(self, part: PlacedFragment, lead: int) -> _Target:
        """Attach a variation with the words that lead to it, and return where its moves end."""
        line = part.branch.line
        if part.opens_branch and line.parent is not None:
            line.parent.annotations.append((line.branch_ply + 1, line))
        self._add_comment((line, part.first), lead, part.start)
        return line, part.last

    def _sentence_ends(self, start: int, stop: int, skipped: list[ProseToken]) -> list[int]:
        """Return the ends of the sentences in a span, apart from those inside the given tokens."""
        edges = [start, *(edge for token in skipped for edge in (token.start, token.end)), stop]
        return [
            min(found.end(), stop)
            for low, high in zip(edges[::2], edges[1::2], strict=True)
            for found in SENTENCE_END.finditer(self._document.text, low, high + 1)
        ]

    def _last_clause_start(self, start: int, end: int) -> int:
        """Return where the words that lead to a sentence's second variation start."""
        clause_ends = _CLAUSE_END.finditer(self._document.text, start, end)
        return max((found.end() for found in clause_ends), default=start)

    def _add_comment(self, target: _Target, start: int, end: int) -> None:
        if start >= end or self._document.styles[start] & HIDDEN:
            return
        text = UNKNOWN_PIECE.sub("?", self._document.text[start:end])
        text = _NOT_PART_OF_COMMENT.sub(" ", _DRAWN_BOARD.sub("", text))
        text = " ".join(text.translate(_BRACES).split()).lstrip(".,;:|!?–—- ").rstrip("|,; ")
        if found := _WHOLLY_BRACKETED.fullmatch(text):
            text = (found[1] or found[2] or "").strip()
        if _HAS_CONTENT.search(text):
            target[0].annotations.append((target[1], ir.Comment(text)))

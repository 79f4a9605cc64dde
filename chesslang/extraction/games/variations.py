"""Decides which of a note's moves make variations, and where each of those branches off."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from chesslang import ir
from chesslang.extraction.cues import FOOTNOTE, PARAGRAPH_END, SENTENCE_END, WORDS
from chesslang.extraction.documents.document import Document
from chesslang.extraction.moves.fragments import Fragment, find_fragments
from chesslang.extraction.moves.tokenizer import GROUP, ProseToken
from chesslang.extraction.search.legality import try_moves
from chesslang.interpreter.tree import Line
from chesslang.registry.dialect import Dialect

_STANDALONE_KINDS = (GROUP, ir.COMMENT, ir.PUNCTUATION, ir.SET_UP)
_DEEPEST_VARIATION = 30
_LONGEST_CLAUSE = 80
_LONGEST_SENTENCE = 500
_FARTHEST_BACK = 40  # A variation starts at most this many plies before its note.
_THREAT = re.compile(rf"\b{WORDS['threat']}\b")


@dataclass(eq=False)
class Branch:
    """The main line or a variation, with the ply that it starts at by the document's numbers."""

    line: Line
    first_ply: int
    parent: "Branch | None" = None
    depth: int = 0


@dataclass
class PlacedFragment:
    """A fragment that has become the moves from `first` up to `last` of a variation."""

    start: int
    end: int
    branch: Branch
    first: int
    last: int
    opens_branch: bool


@dataclass
class PlacedGroup:
    """A bracket group that holds variations."""

    start: int
    end: int
    parts: "list[NotePart]"


# A token here is a comment, a mark, a position, or a bracket group without variations.
NotePart = PlacedFragment | PlacedGroup | ProseToken
_Anchor = tuple[Branch, int]  # A line, and how many of its moves come before a variation.


class VariationBuilder:
    """Adds variations to a game. `add_token` stores a token with the game and returns its index."""

    def __init__(
        self,
        document: Document,
        dialect: Dialect,
        main: Branch,
        add_token: Callable[[ProseToken], int],
        numbers_every_move: bool,
    ) -> None:
        self._document = document
        self._dialect = dialect
        self._main = main
        self._add_token = add_token
        self._numbers_every_move = numbers_every_move  # Black's moves have bare numbers too.
        self._played = 0
        self.lines = [main.line]

    def read_note(self, tokens: list[ProseToken], played: int) -> list[NotePart]:
        """Build the variations of a note that follows `played` moves, and return its parts."""
        self._played = played
        return self._read_tokens(tokens, self._main, None)

    def _read_tokens(
        self, tokens: list[ProseToken], host: Branch, bracket: int | None
    ) -> list[NotePart]:
        """`host` is the line that the tokens comment on, and `bracket` is where they are opened."""
        parts: list[NotePart] = []
        last: PlacedFragment | None = None
        tokens = [*self._without_footnote_brackets(tokens)]
        contents: list[Fragment | ProseToken] = [
            *find_fragments(self._document, tokens, self._dialect),
            *(token for token in tokens if token.kind in _STANDALONE_KINDS),
        ]
        for content in sorted(contents, key=lambda content: content.start):
            if isinstance(content, Fragment):
                if placed := self._place(content, host, last, content.start - 1 == bracket):
                    parts.append(last := placed)
            elif last is not None and content.start < last.end:
                continue
            elif content.kind != GROUP:
                parts.append(content)
            else:
                is_nested = last is not None and self._goes_on(last.end, content.start, bracket)
                inner_host = last.branch if last and is_nested else host
                inner = self._read_tokens(content.inner, inner_host, content.start)
                is_plain = all(isinstance(part, ProseToken) for part in inner)
                parts.append(
                    content if is_plain else PlacedGroup(content.start, content.end, inner)
                )
        return parts

    def _without_footnote_brackets(self, tokens: list[ProseToken]) -> Iterator[ProseToken]:
        for token in tokens:
            is_footnote = token.kind == GROUP and FOOTNOTE.match(self._document.text, token.start)
            yield from token.inner if is_footnote else [token]

    def _goes_on(self, start: int, end: int, bracket: int | None) -> bool:
        """Whether a span lies within one sentence or, inside brackets, within one paragraph."""
        ending = SENTENCE_END if bracket is None else PARAGRAPH_END
        is_short = end - start < _LONGEST_SENTENCE
        return is_short and not ending.search(self._document.text, start, end + 1)

    def _place(
        self, fragment: Fragment, host: Branch, last: PlacedFragment | None, opens_group: bool
    ) -> PlacedFragment | None:
        """Add a fragment to the variation that it continues or starts, if exactly one fits."""
        fitting = []
        for branch, index in self._anchors(fragment, host, last, opens_group):
            lines, _ = try_moves([branch.line.branch_at(index)], fragment.moves)
            if len(lines) == 1:
                fitting.append((branch, index, lines[0].moves))
                if fragment.ply is not None or opens_group or fragment.previous is not None:
                    break
        if len(fitting) != 1:
            return None
        branch, index, moves = fitting[0]
        is_extension = last is not None and branch is last.branch and index == last.last
        only_mentions = branch.line.moves[index : index + len(moves)] == moves
        if not is_extension and only_mentions and not (opens_group and fragment.ply is not None):
            return None
        if not is_extension:
            branch = self._new_branch(branch, index)
        line, first = branch.line, len(branch.line.moves)
        for printed, move in zip(fragment.moves, moves, strict=True):
            line.play(move)
            line.set_token(self._add_token(printed.token))
            for nag in printed.nags:
                line.annotate(nag)
        return PlacedFragment(
            fragment.start, fragment.end, branch, first, len(line.moves), not is_extension
        )

    def _new_branch(self, parent: Branch, index: int) -> Branch:
        """Start a variation. It must replace a move, so at a line's end it repeats the last one."""
        repeated = parent.line.moves[index - 1 :] if index == len(parent.line.moves) else []
        index -= len(repeated)
        line = parent.line.branch_at(index)
        for move in repeated:
            line.play(move)
            line.set_token(parent.line.token_index(index))
        self.lines.append(line)
        return Branch(line, parent.first_ply + index, parent, parent.depth + 1)

    def _anchors(
        self, fragment: Fragment, host: Branch, last: PlacedFragment | None, opens_group: bool
    ) -> Iterator[_Anchor]:
        """Yield the places that a fragment may start from, the likeliest first."""
        goes_on = last is not None and (
            _follows(fragment, last) or self._goes_on(last.end, fragment.start, None)
        )
        if fragment.ply is None:
            last = last if goes_on else None
            yield from self._unnumbered_anchors(fragment, host, last, opens_group)
            return
        plies = [fragment.ply]
        if self._numbers_every_move and fragment.ply % 2 == 0 and len(fragment.moves) == 1:
            plies.insert(0 if fragment.previous else 1, fragment.ply + 1)  # It may be Black's.
        branches = [*_ancestors(last.branch if last else None, host), *_ancestors(host, None)]
        if not goes_on and abs(fragment.ply - host.first_ply - self._length(host)) < 2:
            branches.insert(0, host)
        for branch in branches:
            for index in (ply - branch.first_ply for ply in plies):
                is_extension = last is not None and branch is last.branch and index == last.last
                if is_extension or self._can_branch(branch, index):
                    yield branch, index

    def _unnumbered_anchors(
        self, fragment: Fragment, host: Branch, last: PlacedFragment | None, opens_group: bool
    ) -> Iterator[_Anchor]:
        if last is not None:
            if _follows(fragment, last):
                yield last.branch, last.last
        elif fragment.previous is None and (opens_group or self._is_offered_as_line(fragment)):
            length = self._length(host)
            for index in (length - 1, length):
                is_in_turn = not fragment.moves[0].for_black or (host.first_ply + index) % 2
                if is_in_turn and self._can_branch(host, index):
                    yield host, index

    def _is_offered_as_line(self, fragment: Fragment) -> bool:
        """Whether moves with no number are a variation, and not names of squares or threats."""
        text, moves = self._document.text, fragment.sequence.moves
        if all(move.is_square for move in moves):
            return False
        low = max(fragment.start - _LONGEST_CLAUSE, 0)
        before = SENTENCE_END.split(text[low : fragment.start + 1])[-1]
        after = SENTENCE_END.split(text[fragment.end : fragment.end + _LONGEST_CLAUSE])[0]
        is_offered = len(moves) > 1 or fragment.is_hypothetical or len(before) == 1
        return is_offered and not _THREAT.search(f"{before} {after}")

    def _length(self, branch: Branch) -> int:
        """Return how many moves of a line the text has reached."""
        return self._played if branch is self._main else len(branch.line.moves)

    def _can_branch(self, branch: Branch, index: int) -> bool:
        length = self._length(branch)
        # Long after move 1, a line from the start is another game.
        lowest = max(length - _FARTHEST_BACK, int(length > 4)) if branch is self._main else 1
        return lowest <= index <= length and branch.depth < _DEEPEST_VARIATION


def _follows(fragment: Fragment, last: PlacedFragment) -> bool:
    return fragment.previous is not None and fragment.previous.end == last.end


def _ancestors(branch: Branch | None, stop: Branch | None) -> Iterator[Branch]:
    """Yield a branch and the lines that it comes from, up to but not including `stop`."""
    while branch is not None and branch is not stop:
        yield branch
        branch = branch.parent

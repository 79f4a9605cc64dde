"""Finding what a dialect can read in the midst of prose."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field

from chesslang import ir
from chesslang.extraction.cues import FIGURE, FILLER, LETTER, MARK, PARAGRAPH_END
from chesslang.grammar.regex import ordered_alternatives
from chesslang.parser.token_rules import TokenRule
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect, built_in_dialect

ASIDE = ir.VARIATION_START
TRANSPARENT = (ir.NAG, ir.PUNCTUATION, ir.COMMENT, ASIDE)  # They divide no moves.

_WANTED = ("result", "move_number", "glyph", "tag", "variation_start", "variation_end")
_IN_MOVES = (ir.MOVE, ir.NAG, ir.MOVE_NUMBER, ir.TAG, ir.COMMENT, ASIDE)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_STANDS_LAST = re.compile(r"""(?<=\s.)(?<!\*\s.)(?<!\s\s\s.)[^\S\n]{0,9}+(?:[\n"'\[{]|\Z)""")
_DEEPEST = 40
_LONGEST_ASIDE = 6_000  # Of those that hold more than one paragraph.
_LONGEST_MOVE = 100
_LONGEST_TAG = 2_100
_PUNCTUATION = ir.Instruction(ir.PUNCTUATION)
_BRACKET = ir.Instruction(ASIDE)


@dataclass(slots=True, eq=False)
class Token:
    """An item, at offsets of a page's text. What stands in brackets is one token, an aside."""

    instruction: ir.Instruction
    start: int
    end: int
    inner: "list[Token]" = field(default_factory=list)

    @property
    def kind(self) -> int:
        return self.instruction.kind

    def is_worded(self, text: str) -> bool:
        return any(map(str.isalpha, text[self.start : self.end]))


def layout_for(dialect: Dialect) -> Dialect:
    """Prose numbers its moves, even those of a dialect whose files do not."""
    return (
        dialect
        if "move_number" in dialect.grammar.layout_names
        else built_in_dialect(DEFAULT_DIALECT)
    )


class TokenFinder:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        grammar, layout = dialect.grammar, layout_for(dialect)
        options = ordered_alternatives(layout.grammar.rule("item"))
        kinds = [
            TokenRule(layout.reader.token_rules, *one)
            for one in options
            if "malformed" not in one[0]
        ]
        self._kinds = [kind for kind in kinds if not kind.names.isdisjoint(_WANTED)]
        self._comments = [(kind, re.compile(_regex(layout, kind))) for kind in kinds]
        self._comments = [pair for pair in self._comments if "comment_text" in pair[0].names]
        default = built_in_dialect(DEFAULT_DIALECT)
        self._positions = default.lowering.positions
        position = "".join(map(default.grammar.regex, ("many_rows", "position")))
        edge = f"(?:(?<!{LETTER})|(?!{LETTER}))"
        move = grammar.tight_regexes.regex(grammar.statement) + edge
        others = "".join(
            f"|(?P<k{index}>{_regex(layout, kind)})" for index, kind in enumerate(self._kinds)
        )
        self._token = re.compile(
            rf"(?=\S){edge}(?:(?P<mark>{MARK})|(?P<position>{position})|(?P<move>{move})"
            rf"|(?P<figure>{FIGURE}){others}|(?P<bracket>[][(){{}}]))"
        )
        self._spread_move = re.compile(rf"(?=\S){grammar.statement_pattern.pattern}{edge}")
        self._spaces = re.compile(r"\s{0,200}")

    def tokens(self, text: str) -> list[Token]:
        nest, at = _Nest(text), 0
        while token := self._spread(text, nest.last(), at) or self._next(text, at, nest):
            if token.kind == ir.MOVE_NUMBER and nest.is_open(text[token.end - 1]):
                token = nest.closed_by(token)
            at = max(token.end, token.start + 1)
            if token.kind in (ASIDE, ir.VARIATION_END):
                nest.bracket(token)
            elif token.kind != ir.ERROR:
                nest.add(token)
        return nest.finished()

    def _spread(self, text: str, last: Token | None, at: int) -> Token | None:
        """A move that is due, and that has a wide gap or a line's end in it."""
        if not self.dialect.grammar.ignored or last is None or last.end != at:
            return None
        start = _end(FILLER, text, at, at + _LONGEST_MOVE)
        if last.kind not in (ir.MOVE_NUMBER, ir.MOVE) or self._token.search(text, at, start):
            return None
        if self._token.match(text, start):
            return None
        move = self._spread_move.match(text, start, start + _LONGEST_MOVE)
        if move is None or PARAGRAPH_END.search(text, at, move.end()):
            return None
        return Token(self.dialect.read(move[0]), start, move.end())

    def _next(self, text: str, at: int, nest: "_Nest") -> Token | None:
        if (found := self._token.search(text, at)) is None:
            return None
        (start, end), name = found.span(), found.lastgroup or ""
        if name == "move":
            end = self._move_end(text, start, end)
            move = self.dialect.lowering.statement(text[start:end][:_LONGEST_MOVE])
            # In prose, what looks like a null move is a dash.
            is_dash = isinstance(move, ir.MovePattern) and move.null
            return Token(_PUNCTUATION if is_dash else move, start, end)
        if name == "position":
            return Token(self._positions.read(found[0]), start, end)
        if name == "bracket":
            return self._comment(text, start, nest.last()) or Token(_BRACKET, start, end)
        if name in ("mark", "figure"):
            return Token(_PUNCTUATION, start, end)
        visible = min(len(text), max(end + 1, start + _LONGEST_TAG))
        item = self._kinds[int(name[1:])].lower(text, start, end, visible)
        is_open_end = isinstance(item, ir.Result) and item.outcome == ir.UNFINISHED
        if is_open_end and end - start == 1 and not _STANDS_LAST.match(text, end):
            item = _PUNCTUATION  # A star has many other uses.
        return Token(item, start, end)

    def _move_end(self, text: str, start: int, end: int) -> int:
        """A move may have taken the start of what follows: `Nf3+` of `Nf3+-`."""
        following = _end(self._spaces, text, end, len(text))
        is_clean = following > end and (
            not self.dialect.grammar.has_spaces_in_moves or self._token.match(text, following)
        )
        if is_clean or end - start > _LONGEST_MOVE:
            return end
        for stop in range(end - 1, start, -1):
            if text[stop].isalnum() or text[stop - 1].isspace():
                continue
            if self.dialect.grammar.statement_pattern.fullmatch(text, start, stop):
                rest = self._token.match(text, _end(self._spaces, text, stop, end))
                if rest and rest.end() > end:
                    return stop
        return end

    def _comment(self, text: str, start: int, last: Token | None) -> Token | None:
        """Among moves, the layout's comments are what they are in a file of games."""
        if last is None or last.kind not in _IN_MOVES or text[last.end : start].strip():
            return None
        end = min(len(text), start + _LONGEST_ASIDE)
        for kind, pattern in self._comments:
            if found := pattern.match(text, start, end):
                comment = kind.lower(text, start, found.end(), end)
                if comment.kind == ir.COMMENT:
                    return Token(comment, start, found.end())
        return None


def _regex(layout: Dialect, kind: TokenRule) -> str:
    return layout.grammar.layout_regexes.ordered_regex(kind.expression, "(?!)", lambda _: None)


def _end(pattern: re.Pattern[str], text: str, start: int, end: int) -> int:
    found = pattern.match(text, start, end)
    return found.end() if found else start


class _Nest:
    """Gathers tokens into asides. A bracket that is never closed is mere prose."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens: list[Token] = []
        self._open: list[tuple[Token, int]] = []  # Each with the number of tokens before it.
        self._seen = 0

    def last(self) -> Token | None:
        return self._tokens[-1] if self._tokens else None

    def add(self, token: Token) -> None:
        self._reach(token.start)
        self._tokens.append(token)

    def is_open(self, closer: str) -> bool:
        return any(_CLOSERS.get(self._text[one.start]) == closer for one, _ in self._open)

    def closed_by(self, number: Token) -> Token:
        """A number may end an aside, as in "(see game 1)", or have the brackets to itself."""
        start = self._open[-1][0].start
        if (
            start + 1 == number.start
            and self._text[max(start - 40, 0) : start].rstrip(" ")[-1:] in "\n"
        ):
            self._open.pop()
            return Token(number.instruction, start, number.end)
        return Token(_BRACKET, number.end - 1, number.end)

    def bracket(self, token: Token) -> None:
        self._reach(token.start)
        sign = self._text[token.start]
        if sign not in _CLOSERS.values() and token.kind == ASIDE:
            self._open = [*self._open[-_DEEPEST:], (token, len(self._tokens))]
            return
        for depth, (opener, count) in reversed(list(enumerate(self._open))):
            if _CLOSERS.get(self._text[opener.start], sign) == sign:
                aside = Token(_BRACKET, opener.start, token.end, self._tokens[count:])
                self._tokens[count:], self._open[depth:] = [aside], []
                return

    def _reach(self, offset: int) -> None:
        """Round brackets end with their paragraph, and others not long after."""
        if self._open and PARAGRAPH_END.search(self._text, self._seen, offset):
            self._open = [
                (token, count)
                for token, count in self._open
                if self._text[token.start] != "(" and offset - token.start < _LONGEST_ASIDE
            ]
        self._seen = offset

    def finished(self) -> list[Token]:
        return self._tokens


def flattened(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from flattened(token.inner)


def between(tokens: list[Token], start: int, end: int) -> list[Token]:
    first, last = (bisect_left(tokens, at, key=lambda one: one.start) for at in (start, end))
    return tokens[first:last]

"""Finds the tokens that a dialect can read in the middle of prose.

The ordinary lexer treats every other word as an error. This one skips such words. It searches with
one regular expression, which it builds from the dialect's grammar.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field

from chesslang import ir
from chesslang.extraction.cues import (
    FIGURE,
    FILLER,
    LETTER,
    MARK,
    NOVELTY,
    NOVELTY_NAG,
    PARAGRAPH_END,
)
from chesslang.extraction.documents.figurines import FIGURINES, UNKNOWN_PIECE, with_knights
from chesslang.grammar.regex import ordered_alternatives
from chesslang.parser.token_rules import TokenRule
from chesslang.registry.dialect import DEFAULT_DIALECT, Dialect, built_in_dialect
from chesslang.rules.pieces import PAWN

GROUP = ir.VARIATION_START  # The kind of a bracket group: a pair of brackets with its content.
TRANSPARENT = (ir.NAG, ir.PUNCTUATION, ir.COMMENT, GROUP)  # These do not end a sequence of moves.

_WANTED_RULES = ("result", "move_number", "glyph", "tag", "variation_start", "variation_end")
_KINDS_AMONG_MOVES = (ir.MOVE, ir.NAG, ir.MOVE_NUMBER, ir.TAG, ir.COMMENT, GROUP)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
# This matches after a character that stands alone at the end of a line, and not in `* * *`.
_STANDS_LAST = re.compile(r"""(?<=\s.)(?<!\*\s.)(?<!\s\s\s.)[^\S\n]{0,9}+(?:[\n"'\[{]|\Z)""")
_NOVELTY = re.compile(rf"(?<=\d){NOVELTY}(?!{LETTER})")
# A move number in which a scanner has taken a digit for a letter, as in `l.e4` or `1O.Nf3`.
_SCANNED_NUMBER = re.compile(
    r"(?<![^\s(\[])(?:[lI]|[1-9][lIOSZ]|[lIZS][0-9lO])(?=\.{1,3} ?(?:\S{1,4}[0-9]|O-O))"
)
_SPACES = re.compile(r"\s{0,200}")
_FIRST_AND_LAST_ROW = 0b10000001
_DEEPEST_GROUP = 40
_LONGEST_GROUP = 6_000  # For those that hold more than one paragraph.
_LONGEST_MOVE = 100
_LONGEST_TAG = 2_100
_PUNCTUATION = ir.Instruction(ir.PUNCTUATION)
_BRACKET = ir.Instruction(GROUP)


@dataclass(slots=True, eq=False)
class ProseToken:
    """An instruction at offsets of a document's text. A bracket group is one token."""

    instruction: ir.Instruction
    start: int
    end: int
    inner: "list[ProseToken]" = field(default_factory=list)
    """The tokens inside a bracket group."""
    by_role: dict[int, ir.MovePattern] | None = None
    """For a move that starts with an unknown piece: what it means for each kind of piece."""

    @property
    def kind(self) -> int:
        return self.instruction.kind

    def has_letters(self, text: str) -> bool:
        return any(map(str.isalpha, text[self.start : self.end]))


def marker(start: int, end: int) -> ProseToken:
    """Return a token that means nothing, for a diagnostic to point at."""
    return ProseToken(_PUNCTUATION, start, end)


class ProseTokenizer:
    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        grammar, default = dialect.grammar, built_in_dialect(DEFAULT_DIALECT)
        # Prose numbers its moves, even in a dialect whose files do not.
        layout = dialect if "move_number" in grammar.layout_names else default
        rules = [
            TokenRule(layout.reader.token_rules, names, expression)
            for names, expression in ordered_alternatives(layout.grammar.rule("item"))
            if "malformed" not in names
        ]
        self._rules = [rule for rule in rules if not rule.names.isdisjoint(_WANTED_RULES)]
        self._comment_rules = [
            (rule, re.compile(_regex(layout, rule)))
            for rule in rules
            if "comment_text" in rule.names
        ]
        self._positions = default.lowering.positions
        position = "".join(map(default.grammar.regex, ("many_rows", "position")))
        edge = f"(?:(?<!{LETTER})|(?!{LETTER}))"
        # After a figurine that the dialect cannot read, the square must not become a pawn's move.
        move = f"(?<![♔-♟]){grammar.tight_regexes.regex(grammar.statement)}"
        move += rf"(?:{edge}|(?<=\d)(?={NOVELTY}(?!{LETTER})))"
        others = "".join(
            f"|(?P<k{index}>{_regex(layout, rule)})" for index, rule in enumerate(self._rules)
        )
        self._token = re.compile(
            rf"(?=\S){edge}(?:(?P<mark>{MARK})|(?P<position>{position})|(?P<move>{move})"
            rf"|(?P<figure>{FIGURE}){others}|(?P<bracket>[][(){{}}]))"
        )
        self._spaced_move = re.compile(rf"(?=\S){grammar.statement_pattern.pattern}{edge}")

    def tokenize(self, original: str, diagrams: list[ProseToken]) -> list[ProseToken]:
        """Return the tokens of a text. The diagrams, which are already found, are among them."""
        text = _SCANNED_NUMBER.sub(_with_digits, with_knights(original))
        waiting = diagrams[::-1]
        groups, at = _GroupBuilder(text), 0
        while token := self._next_spaced_move(text, groups, at) or self._next(text, groups, at):
            if waiting and waiting[-1].start < token.end:
                token = waiting.pop()
            elif token.kind == ir.MOVE_NUMBER and groups.is_open(text[token.end - 1]):
                token = groups.resolve_number(token)
            elif token.kind == ir.MOVE and UNKNOWN_PIECE.match(original, token.start):
                token.by_role = self._readings_by_role(text[token.start + 1 : token.end])
            at = max(token.end, token.start + 1)
            if token.kind in (GROUP, ir.VARIATION_END):
                groups.add_bracket(token)
            elif token.kind != ir.ERROR:
                groups.add(token)
        return groups.tokens

    def _readings_by_role(self, rest: str) -> dict[int, ir.MovePattern]:
        texts = {role: sign * (role != PAWN) + rest for role, sign in FIGURINES.items()}
        readings = {role: self._dialect.read(text) for role, text in texts.items()}
        return {role: move for role, move in readings.items() if isinstance(move, ir.MovePattern)}

    def _next_spaced_move(self, text: str, groups: "_GroupBuilder", at: int) -> ProseToken | None:
        """Return a move that is due next and that has a wide gap or a line end inside it."""
        last = groups.last()
        if not self._dialect.grammar.ignored or last is None or last.end != at:
            return None
        start = _end_of(FILLER, text, at, at + _LONGEST_MOVE)
        if last.kind not in (ir.MOVE_NUMBER, ir.MOVE) or self._token.search(text, at, start):
            return None
        if self._token.match(text, start):
            return None
        move = self._spaced_move.match(text, start, start + _LONGEST_MOVE)
        if move is None or PARAGRAPH_END.search(text, at, move.end()):
            return None
        return ProseToken(self._dialect.read(move[0]), start, move.end())

    def _next(self, text: str, groups: "_GroupBuilder", at: int) -> ProseToken | None:
        last = groups.last()
        if last and last.kind == ir.MOVE and last.end == at and _NOVELTY.match(text, at):
            return ProseToken(ir.Nag(NOVELTY_NAG), at, at + len(NOVELTY))
        if (found := self._token.search(text, at)) is None:
            return None
        (start, end), name = found.span(), found.lastgroup or ""
        if name == "move":
            end = self._move_end(text, start, end)
            move = self._dialect.lowering.statement(text[start:end][:_LONGEST_MOVE])
            if _NOVELTY.match(text, end - 1) and _is_impossible_promotion(move):
                end -= 1
                move = self._dialect.lowering.statement(text[start:end][:_LONGEST_MOVE])
            # In prose, what looks like a null move is a dash.
            is_dash = isinstance(move, ir.MovePattern) and move.null
            return ProseToken(_PUNCTUATION if is_dash else move, start, end)
        if name == "position":
            return ProseToken(self._positions.read(found[0]), start, end)
        if name == "bracket":
            return self._comment(text, start, last) or ProseToken(_BRACKET, start, end)
        if name in ("mark", "figure"):
            return marker(start, end)
        visible = min(len(text), max(end + 1, start + _LONGEST_TAG))
        instruction = self._rules[int(name[1:])].lower(text, start, end, visible)
        is_unfinished = isinstance(instruction, ir.Result) and instruction.outcome == ir.UNFINISHED
        if is_unfinished and end - start == 1 and not _STANDS_LAST.match(text, end):
            return marker(start, end)  # A star has many other uses.
        return ProseToken(instruction, start, end)

    def _move_end(self, text: str, start: int, end: int) -> int:
        """Shorten a move that has taken the start of the next token, as `Nf3+` has in `Nf3+-`."""
        grammar = self._dialect.grammar
        following = _end_of(_SPACES, text, end, len(text))
        is_clean = following > end and (
            not grammar.has_spaces_in_moves or self._token.match(text, following)
        )
        if is_clean or end - start > _LONGEST_MOVE:
            return end
        for stop in range(end - 1, start, -1):
            if text[stop].isalnum() or text[stop - 1].isspace():
                continue
            if grammar.statement_pattern.fullmatch(text, start, stop):
                rest = self._token.match(text, _end_of(_SPACES, text, stop, end))
                if rest and rest.end() > end:
                    return stop
        return end

    def _comment(self, text: str, start: int, last: ProseToken | None) -> ProseToken | None:
        """Return the layout's own comment, such as `{...}`, if one starts right after a move."""
        if last is None or last.kind not in _KINDS_AMONG_MOVES or text[last.end : start].strip():
            return None
        end = min(len(text), start + _LONGEST_GROUP)
        for rule, pattern in self._comment_rules:
            if found := pattern.match(text, start, end):
                comment = rule.lower(text, start, found.end(), end)
                if comment.kind == ir.COMMENT:
                    return ProseToken(comment, start, found.end())
        return None


def _with_digits(number: re.Match[str]) -> str:
    return number[0].translate(str.maketrans("lIOSZ", "11052"))


def _is_impossible_promotion(move: ir.Instruction) -> bool:
    if not isinstance(move, ir.MovePattern) or not move.promotion:
        return False
    return not any(rows & _FIRST_AND_LAST_ROW for rows in move.target.rows)


def _regex(layout: Dialect, rule: TokenRule) -> str:
    return layout.grammar.layout_regexes.ordered_regex(rule.expression, "(?!)", lambda _: None)


def _end_of(pattern: re.Pattern[str], text: str, start: int, end: int) -> int:
    found = pattern.match(text, start, end)
    return found.end() if found else start


class _GroupBuilder:
    """Collects tokens, and nests those between brackets. A bracket never closed is only prose."""

    def __init__(self, text: str) -> None:
        self.tokens: list[ProseToken] = []
        self._text = text
        self._open: list[tuple[ProseToken, int]] = []  # With the number of tokens before each.
        self._offset = 0

    def last(self) -> ProseToken | None:
        return self.tokens[-1] if self.tokens else None

    def add(self, token: ProseToken) -> None:
        self._advance(token.start)
        self.tokens.append(token)

    def is_open(self, closer: str) -> bool:
        return any(_CLOSERS.get(self._text[opener.start]) == closer for opener, _ in self._open)

    def resolve_number(self, number: ProseToken) -> ProseToken:
        """Decide whether `1)` is the end of "(see game 1)", or the move number `(1)`."""
        start = self._open[-1][0].start
        starts_line = self._text[max(start - 40, 0) : start].rstrip(" ")[-1:] in "\n"
        if start + 1 == number.start and starts_line:
            self._open.pop()
            return ProseToken(number.instruction, start, number.end)
        return ProseToken(_BRACKET, number.end - 1, number.end)

    def add_bracket(self, token: ProseToken) -> None:
        self._advance(token.start)
        sign = self._text[token.start]
        if sign not in _CLOSERS.values() and token.kind == GROUP:
            self._open = [*self._open[-_DEEPEST_GROUP:], (token, len(self.tokens))]
            return
        for depth, (opener, count) in reversed(list(enumerate(self._open))):
            if _CLOSERS.get(self._text[opener.start], sign) == sign:
                group = ProseToken(_BRACKET, opener.start, token.end, self.tokens[count:])
                self.tokens[count:], self._open[depth:] = [group], []
                return

    def _advance(self, offset: int) -> None:
        """Give up on round brackets at the end of their paragraph, and on others not long after."""
        if self._open and PARAGRAPH_END.search(self._text, self._offset, offset):
            self._open = [
                (opener, count)
                for opener, count in self._open
                if self._text[opener.start] != "(" and offset - opener.start < _LONGEST_GROUP
            ]
        self._offset = offset


def walk_tokens(tokens: list[ProseToken]) -> Iterator[ProseToken]:
    """Yield the tokens in the order of the text, including those inside bracket groups."""
    for token in tokens:
        yield token
        yield from walk_tokens(token.inner)


def tokens_between(tokens: list[ProseToken], start: int, end: int) -> list[ProseToken]:
    first, last = (bisect_left(tokens, at, key=lambda token: token.start) for at in (start, end))
    return tokens[first:last]

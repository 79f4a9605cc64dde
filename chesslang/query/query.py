"""Parses the text of a query into a condition, or into an error that has its place."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import lark
from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args
from lark.exceptions import VisitError

from chesslang.codes import Code
from chesslang.diagnostics import Diagnostic, NotationError, count_of, join_words, quoted
from chesslang.grammar.prebuilt import prebuilt
from chesslang.query.conditions import Condition, Has, Junction, Material, Negation
from chesslang.query.errors import QueryProblem, quoting_advice, span_of
from chesslang.query.tags import SPEED_TAG, TIME_CONTROL_TAG, missing_tags
from chesslang.query.type_rules import KEYWORDS, build_comparison
from chesslang.registry.lookup import Registry
from chesslang.rules.pieces import SQUARE_NAMES

MAX_QUERY_CHARACTERS = 100_000
MAX_QUERY_DEPTH = 100

# What a syntax error calls each terminal that could have come next.
_TERMINAL_NAMES = {
    "NUMBER": "a number",
    "TEXT": "a text in quotes",
    "NAME": "a tag's name",
    "_REACHES": "`reaches`",
    "_HAS": "`has`",
    "_MATERIAL": "`material`",
    "_NOT": "`not`",
    "LPAR": "`(`",
    "COMPARISON": "a comparison (=, !=, <, <=, >, >=, ~ or ^=)",
    "_AND": "`and`",
    "_OR": "`or`",
    "RPAR": "`)`",
    "PIECE_ON_SQUARE": "a piece on a square, such as Nf5 for White or kg8 for Black",
    "ARMY": "piece letters, such as KRP or KRP*",
    "_VERSUS": "`v`",
    "$END": "the end",
}


class NameUse(NamedTuple):
    """The first place where a query uses a name."""

    offset: int
    may_be_text: bool
    """True if it stands alone on the right, where its quotes may have been forgotten."""


@dataclass(frozen=True, eq=False)
class Query:
    """A parsed query, with what is needed to warn of its likely mistakes afterwards."""

    text: str
    condition: Condition
    names: dict[str, NameUse]
    """The tags and keywords that it compares."""
    comparison_ends: dict[int, int]
    """Where each comparison ends in the text, by where it starts."""

    def tag_names(self) -> set[str]:
        """Return the names of the tags that the query reads, in lower case."""
        names = {name.lower() for name in self.names}
        if "speed" in names:
            names.add(TIME_CONTROL_TAG.lower())
        return names.difference(KEYWORDS)

    def warnings(
        self, seen_tags: Iterable[str], incomparable: Counter[tuple[int, str]]
    ) -> list[Diagnostic]:
        """Warn of tags that no game had, and of values that could not be compared.

        `incomparable` counts games by the offset of a comparison and an example of its values.
        """
        warnings = [
            problem.diagnostic(self.text, "warning", Code.UNKNOWN_TAG)
            for problem in self._unknown_tags(list(seen_tags))
        ]
        if incomparable:
            offset, example = next(iter(incomparable))
            problem = QueryProblem(
                offset,
                self.comparison_ends[offset],
                f"{count_of(incomparable.total(), 'game')} had a value that cannot be compared",
                "a comparison with such a value is false",
                f"the first was {quoted(example)}",
            )
            warnings.append(problem.diagnostic(self.text, "warning", Code.INCOMPARABLE_VALUE))
        return warnings

    def _unknown_tags(self, seen: list[str]) -> Iterator[QueryProblem]:
        has_speed = {TIME_CONTROL_TAG.lower(), SPEED_TAG.lower()} & set(map(str.lower, seen))
        keywords = [keyword for keyword in KEYWORDS if keyword != "speed" or has_speed]
        for name, advice in missing_tags(self.names, [*keywords, *seen]):
            offset, may_be_text = self.names[name]
            message = f"no game has the tag {quoted(name)}"
            if name.lower() == "speed":
                message = f"no game has the tag `{TIME_CONTROL_TAG}`, which gives the speed"
            elif may_be_text:
                advice = " ".join(
                    filter(None, [advice, f"if it is a text, {quoting_advice(name)}"])
                )
            elif "-" in name:
                advice = "for a difference, put spaces around the `-`"
            yield QueryProblem(offset, offset + len(name), message, advice)


def parse_query(text: str, registry: Registry, variant: str | None = None) -> Query:
    """Parse a query, or raise NotationError. The moves in it are those of `variant`."""
    try:
        if len(text) > MAX_QUERY_CHARACTERS:
            raise QueryProblem(0, 1, f"a query is limited to {MAX_QUERY_CHARACTERS:,} characters")
        tree = _parse(text, 0, "query")
        if _depth(tree) > MAX_QUERY_DEPTH:
            message = f"a query is limited to {MAX_QUERY_DEPTH} levels of brackets and `not`"
            raise QueryProblem(0, 1, message)
        builder = _ConditionBuilder(registry, variant or "")
        try:
            return Query(text, builder.transform(tree), builder.names, builder.comparison_ends)
        except VisitError as error:
            raise error.orig_exc from None
    except QueryProblem as problem:
        raise NotationError([problem.diagnostic(text, "error", Code.BAD_QUERY)]) from None


@cache
def _parser(start_rule: str) -> Lark:
    grammar = Path(__file__).with_name("query.lark").read_text("utf-8")

    def build() -> bytes:
        saved = io.BytesIO()
        Lark(grammar, parser="lalr", start=start_rule).save(saved)
        return saved.getvalue()

    return Lark.load(io.BytesIO(prebuilt((lark.__version__, grammar, start_rule), build)))


def _parse(text: str, offset: int, start_rule: str) -> Any:
    """Parse the query, or the part of it that starts at `offset`."""
    try:
        return _parser(start_rule).parse(text)
    except UnexpectedInput as error:
        is_at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        at = len(text.rstrip()) if is_at_end else error.pos_in_stream or 0
        parser: Any = error.interactive_parser
        accepted = parser.accepts()
        expected = [name for terminal, name in _TERMINAL_NAMES.items() if terminal in accepted]
        word = re.match(r"[\w./+-]+|.?", text[at:])
        culprit, advice = word[0] if word else "", None
        if "TEXT" in accepted and culprit in ('"', "'"):
            advice = "this quote is never closed"
        elif "TEXT" in accepted and culprit[:1].isalnum():
            advice = quoting_advice(culprit)
        elif "_AND" in accepted and start_rule == "query" and culprit:
            advice = "join conditions with `and` or `or`, and put a text in quotes"
        message = "this query ends too soon" if is_at_end else "this query cannot be read"
        start, label = offset + at, f"expected {join_words(expected)}"
        raise QueryProblem(start, start + len(culprit), message, advice, label) from None


def _parse_quoted(token: Token, start_rule: str) -> list[Token]:
    tokens: list[Token] = _parse(token[1:-1], span_of(token)[0] + 1, start_rule).children
    return tokens


def _depth(tree: Any) -> int:
    depth, level = 0, [tree]
    while level:
        level = [child for node in level for child in getattr(node, "children", ())]
        depth += 1
    return depth


@v_args(inline=True)
class _ConditionBuilder(Transformer[Token, Condition]):
    """Turns a query's parse tree into conditions. Each method is named after a rule."""

    def __init__(self, registry: Registry, variant: str) -> None:
        super().__init__()
        self._registry = registry
        self._variant = variant
        self.names: dict[str, NameUse] = {}
        self.comparison_ends: dict[int, int] = {}

    def any_of(self, *parts: Condition) -> Condition:
        return Junction(parts, decisive=True)

    def all_of(self, *parts: Condition) -> Condition:
        return Junction(parts, decisive=False)

    def negation(self, part: Condition) -> Condition:
        return Negation(part)

    def operand(self, *tokens: Token) -> tuple[Token, ...]:
        return tokens

    def comparison(
        self, left: tuple[Token, ...], sign: Token, right: tuple[Token, ...]
    ) -> Condition:
        start, end = span_of(left[0], right[-1])
        self.comparison_ends[start] = end
        for token in (*left, *right):
            if token.type == "NAME" and token != "variant":  # A game has one even with no tag.
                may_be_text = token is right[0] and len(left) == len(right) == 1
                self.names.setdefault(str(token), NameUse(span_of(token)[0], may_be_text))
        return build_comparison(left, sign, right)

    def reaches(self, token: Token) -> Condition:
        from chesslang.query.reaches import build_reaches

        return build_reaches(token, self._registry, self._variant)

    def has(self, token: Token) -> Condition:
        pieces = _parse_quoted(token, "pieces")
        return Has(tuple((SQUARE_NAMES.index(piece[1:]), ord(piece[0])) for piece in pieces))

    def material(self, token: Token) -> Condition:
        # The kings need not be written. Some variants have none, or several.
        armies = [army.upper() for army in _parse_quoted(token, "armies")]
        white, black = (army if "K" in army else f"K*{army}" for army in armies)
        letters = (white + black.lower()).encode()
        unlimited = b"".join(re.findall(rb"(.)\*", letters))
        return Material(re.sub(rb".\*", b"", letters), unlimited)

"""From the text of a query to its condition, or to an error with its place."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, get_args

from lark import Token, Transformer, UnexpectedInput, UnexpectedToken, v_args
from lark.exceptions import VisitError

from chesslang.diagnostics import Diagnostic, Excerpt, NotationError, join_words, quoted
from chesslang.query import conditions
from chesslang.query.conditions import Condition, Junction, TagIs, Test
from chesslang.query.query_parser import query_parser
from chesslang.query.tags import unseen
from chesslang.registry.lookup import Registry
from chesslang.rules.outcome import Status
from chesslang.rules.pieces import SIDE_NAMES, SQUARE_NAMES

_FILE = "<query>"
_LONGEST = 100_000
_DEEPEST = 100
_EXPECTED = {
    "NAME": "a tag's name, `player`, `plies` or `status`",
    "_REACHES": "`reaches`",
    "_HAS": "`has`",
    "_MATERIAL": "`material`",
    "_NOT": "`not`",
    "LPAR": "`(`",
    "COMPARISON": "a comparison (=, !=, <, <=, >, >= or ~)",
    "NUMBER": "a number",
    "TEXT": "a text in quotes",
    "_AND": "`and`",
    "_OR": "`or`",
    "RPAR": "`)`",
    "PIECE_ON_SQUARE": "a piece on a square, such as Nf5 for White or kg8 for Black",
    "ARMY": "piece letters, such as KRP",
    "_VERSUS": "`v`",
    "$END": "the end",
}


class Query(NamedTuple):
    text: str
    condition: Condition
    tags: dict[str, int]
    """The name of each tag that it tests, and where that stands."""

    def warnings(self, seen: Iterable[str]) -> list[Diagnostic]:
        """For each tag that no game had."""
        problems = [
            _Problem(
                self.tags[name],
                self.tags[name] + len(name),
                f"no game has the tag {quoted(name)}",
                advice,
            )
            for name, advice in unseen(self.tags, ["player", "plies", "status", *seen])
        ]
        return [problem.diagnostic(self.text, "warning", "unknown-tag") for problem in problems]


@dataclass
class _Problem(Exception):
    start: int
    end: int
    message: str
    advice: str | None = None
    label: str = ""

    def diagnostic(self, text: str, severity: Any, code: str) -> Diagnostic:
        line_start = text.rfind("\n", 0, self.start) + 1
        line, column = text.count("\n", 0, self.start) + 1, self.start - line_start + 1
        place = (line, column, line, column + self.end - self.start)
        excerpt = Excerpt(text[line_start:].partition("\n")[0])
        said = (severity, code, self.message, self.advice)
        return Diagnostic(_FILE, *place, *said, _label=self.label, _excerpt=excerpt)


def parse_query(text: str, registry: Registry) -> Query:
    """Raises NotationError."""
    builder = _Builder(registry)
    try:
        if len(text) > _LONGEST:
            raise _Problem(0, 1, f"a query is limited to {_LONGEST:,} characters")
        tree = _parsed(text, 0, "query")
        if _depth(tree) > _DEEPEST:
            raise _Problem(0, 1, f"a query is limited to {_DEEPEST} levels of brackets and `not`")
        try:
            return Query(text, builder.transform(tree), builder.tags)
        except VisitError as error:
            raise error.orig_exc from None
    except _Problem as problem:
        raise NotationError([problem.diagnostic(text, "error", "bad-query")]) from None


def _parsed(text: str, offset: int, start: str) -> Any:
    try:
        return query_parser().parse(text, start)
    except UnexpectedInput as error:
        ran_out = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        at = len(text.rstrip()) if ran_out else error.pos_in_stream or 0
        parser: Any = error.interactive_parser
        accepted = parser.accepts()
        label = (
            f"expected {join_words([say for name, say in _EXPECTED.items() if name in accepted])}"
        )
        word = re.match(r"[\w./-]+|.?", text[at:])
        culprit, advice = word[0] if word else "", None
        if "TEXT" in accepted and culprit in ('"', "'"):
            advice = "this quote is never closed"
        elif "TEXT" in accepted and culprit[:1].isalnum():
            advice = f'write "{culprit}", and keep the shell from removing the quotes'
        message = "this query ends too soon" if ran_out else "this query cannot be read"
        raise _Problem(offset + at, offset + at + len(culprit), message, advice, label) from None


def _depth(tree: Any) -> int:
    depth, level = 0, [tree]
    while level:
        depth, level = depth + 1, [one for node in level for one in getattr(node, "children", ())]
    return depth


def _inside(text: Token) -> tuple[str, int]:
    """What stands between the quotes, and where it starts."""
    return text[1:-1], (text.start_pos or 0) + 1


def _problem_at(token: Token, message: str, advice: str | None = None) -> _Problem:
    return _Problem(token.start_pos or 0, token.end_pos or 0, message, advice)


@v_args(inline=True)
class _Builder(Transformer[Token, Condition]):
    def __init__(self, registry: Registry) -> None:
        super().__init__()
        self._registry = registry
        self.tags: dict[str, int] = {}

    def any_of(self, *parts: Condition) -> Condition:
        return Junction(parts, True)

    def all_of(self, *parts: Condition) -> Condition:
        return Junction(parts, False)

    def negation(self, part: Condition) -> Condition:
        return conditions.Negation(part)

    def comparison(self, name: Token, sign: Token, value: Token) -> Condition:
        is_number = value.type == "NUMBER"
        text = str(value) if is_number else re.sub(r"""\\([\\"'])""", r"\1", value[1:-1])
        test = Test(str(sign), text, is_number)
        match name.lower():
            case "player":
                sides = tuple(TagIs(side.title(), test) for side in SIDE_NAMES)
                return Junction(sides, sign != "!=")
            case "plies" if not is_number:
                raise _problem_at(value, "`plies` is compared with a number, which has no quotes")
            case "plies":
                return conditions.PliesAre(test)
            case "status" if sign != "~" and text not in get_args(Status):
                advice = f"it is {join_words(get_args(Status))}"
                raise _problem_at(value, f"there is no status {quoted(text)}", advice)
            case "status":
                return conditions.StatusIs(test)
        self.tags.setdefault(str(name), name.start_pos or 0)
        return TagIs(str(name), test)

    def reaches(self, token: Token) -> Condition:
        from chesslang.explain.reporting import diagnose
        from chesslang.registry.detection import detect

        text, offset = _inside(token)
        found = detect(self._registry, _FILE, iter([text]))
        if found.dialect is None:
            raise _problem_at(token, found.diagnostic.message if found.diagnostic else "")
        games = list(found.dialect.play_games([text]))
        for game in games:
            for finding in (one for one in game.diagnostics if one.is_error):
                said = diagnose(self._registry, found.dialect, _FILE, finding, game)
                start = offset + (said.column - 1 if said.line == 1 else 0)
                end = start + max(said.end_column - said.column, 1)
                raise _Problem(start, end, said.message, said.help, said._label)
        game = games[-1]
        if len({id(one) for one in games}) > 1 or not (game.main_line.moves or game.set_up):
            raise _problem_at(token, "`reaches` takes one position, or the moves that lead to it")
        knows_turn = bool(game.main_line.moves) or not game.placement_only
        position = game.main_line.position
        return conditions.Reaches(bytes(position.cells), position.turn if knows_turn else None)

    def has(self, token: Token) -> Condition:
        pieces = _parsed(*_inside(token), "pieces").children
        squares = tuple(SQUARE_NAMES.index(one[1:]) for one in pieces)
        return conditions.Has(squares, tuple(ord(one[0]) for one in pieces))

    def material(self, token: Token) -> Condition:
        armies = [one.upper() for one in _parsed(*_inside(token), "armies").children]
        one, other = (army if "K" in army else "K" + army for army in armies)
        return conditions.Material((one + other.lower()).encode())

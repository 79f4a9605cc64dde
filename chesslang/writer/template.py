"""A layout's rule as text with holes in it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from chesslang.diagnostics import InexpressibleError
from chesslang.grammar import expression as grammar
from chesslang.grammar import vocabulary
from chesslang.grammar.samples import pattern_sample

# Words that say something, so that a spelling under one is used only where it is asked for.
_TELLING = (vocabulary.WORDS | {"MOVE", "COMMAND"}) - {
    "any_case",
    "every_move",
    "implied_state",
    "field_value",
    "tried_first",
}


@dataclass(frozen=True)
class _Hole:
    word: str


@dataclass(frozen=True)
class _Rounds:
    """Parts that are written again for as long as their holes have values."""

    parts: tuple["str | _Hole | _Rounds", ...]
    words: frozenset[str]

    @cached_property
    def around(self) -> tuple[str, str, str] | None:
        """If there is just one hole: the text before it, its word, and the text after it."""
        holes = [part for part in self.parts if not isinstance(part, str)]
        if len(holes) != 1 or not isinstance(holes[0], _Hole):
            return None
        at = self.parts.index(holes[0])
        before, after = ("".join(map(str, one)) for one in (self.parts[:at], self.parts[at + 1 :]))
        return before, holes[0].word, after


_Values = Mapping[str, str | Sequence[str]]


@dataclass(frozen=True)
class Template:
    parts: tuple[str | _Hole | _Rounds, ...]
    used: frozenset[str]

    def fill(self, values: _Values) -> str:
        """A list of values is dealt out to its holes in turn."""
        taken = dict.fromkeys(values, 0)
        text = _filled(self.parts, values, taken)
        for word, count in taken.items():
            if (
                word in self.used
                and not isinstance(values[word], str)
                and count < len(values[word])
            ):
                raise InexpressibleError(f"the rule `export` has no place for every `{word}`")
        return text


def _filled(
    parts: tuple[str | _Hole | _Rounds, ...], values: _Values, taken: dict[str, int]
) -> str:
    texts = []
    for index, part in enumerate(parts):
        if isinstance(part, str):
            texts.append(part)
        elif isinstance(part, _Rounds):
            later = [one.word for one in parts[index + 1 :] if isinstance(one, _Hole)]
            texts.append(_rounds(part, values, taken, later))
        else:
            value, taken[part.word] = values[part.word], taken[part.word] + 1
            texts += (
                [value]
                if isinstance(value, str)
                else value[taken[part.word] - 1 : taken[part.word]]
            )
    return "".join(texts)


def _rounds(rounds: _Rounds, values: _Values, taken: dict[str, int], later: list[str]) -> str:
    def left(word: str) -> int:
        count = 1 if isinstance(values[word], str) else len(values[word])
        return count - taken[word] - later.count(word)

    if rounds.around is not None:
        before, word, after = rounds.around
        if not isinstance(value := values[word], str):
            dealt = value[taken[word] : taken[word] + max(left(word), 0)]
            taken[word] += len(dealt)
            return before + (after + before).join(dealt) + after if dealt else ""
    texts: list[str] = []
    while not texts or any(left(word) > 0 for word in rounds.words & values.keys()):
        texts.append(_filled(rounds.parts, values, taken))
    return "".join(texts)


def build_template(
    rule: grammar.NamedRule, holes: Collection[str] = (), facts: Collection[str] = ()
) -> Template | None:
    """The first way through a rule that uses the most of `holes` and `facts`, and nothing else."""
    return _build(rule.body, holes, facts)


def fixed_text(rule: grammar.NamedRule, *facts: str) -> str | None:
    """The spelling that says all of `facts`."""
    found = build_template(rule, (), facts)
    return found.fill({}) if found and found.used == set(facts) else None


def _build(
    part: grammar.Expression, holes: Collection[str], facts: Collection[str]
) -> Template | None:
    match part:
        case grammar.Literal(text):
            return Template((text,), frozenset())
        case grammar.Pattern():
            return (
                None if (spelt := pattern_sample(part)) is None else Template((spelt,), frozenset())
            )
        case grammar.NamedRule(name) if name in holes:
            return Template((_Hole(name),), frozenset({name}))
        case grammar.NamedRule(name, body) if name in facts:
            found = _build(body, holes, facts)
            return found and Template(found.parts, found.used | {name})
        case grammar.NamedRule(name, body):
            return None if name in _TELLING else _build(body, holes, facts)
        case grammar.Choice(options):
            built = [found for option in options if (found := _build(option, holes, facts))]
            return max(built, key=lambda found: len(found.used), default=None)
        case grammar.Concatenation(parts):
            return _joined([_build(inner, holes, facts) for inner in parts])
        case grammar.Repeat(body, least, most):
            found = _build(body, holes, facts)
            if found is None or not found.used:
                return _joined([found] * least)
            return found if most == 1 else Template((_Rounds(found.parts, found.used),), found.used)
    return None


def _joined(templates: list[Template | None]) -> Template | None:
    found = [one for one in templates if one is not None]
    if len(found) < len(templates):
        return None
    parts = tuple(part for one in found for part in one.parts)
    return Template(parts, frozenset().union(*(one.used for one in found)))

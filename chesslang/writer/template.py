"""Turns a layout's rule into a template: fixed text with holes for values.

The caller names the rules that are to be *holes*, and the *facts* that the text must say, such as
`white_wins`. At each choice, the template takes the first alternative that uses the most of them.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from chesslang.diagnostics import InexpressibleError
from chesslang.grammar import expression, vocabulary
from chesslang.grammar.samples import pattern_sample

# A rule with one of these names says something about a game, so it is written only on request.
_MEANINGFUL_RULES = (vocabulary.WORDS | {"MOVE", "COMMAND"}) - {
    "any_case",
    "every_move",
    "implied_state",
    "field_value",
    "tried_first",
}
_MARKER = "\0"

Values = Mapping[str, str | Sequence[str]]


class _Hole(NamedTuple):
    name: str


@dataclass(frozen=True)
class _Repeat:
    """Parts that are written again and again, for as long as their holes have values."""

    parts: tuple["_Part", ...]
    names: frozenset[str]

    @cached_property
    def single_hole(self) -> tuple[str, str, str] | None:
        """The text before the only hole, its name, and the text after it, or else None."""
        holes = [part for part in self.parts if not isinstance(part, str)]
        if len(holes) != 1 or not isinstance(holes[0], _Hole):
            return None
        index = self.parts.index(holes[0])
        before, after = self.parts[:index], self.parts[index + 1 :]
        return "".join(map(str, before)), holes[0].name, "".join(map(str, after))


_Part = str | _Hole | _Repeat


@dataclass(frozen=True)
class Template:
    """Text with holes. `used` names the holes that it has and the facts that it says."""

    parts: tuple[_Part, ...]
    used: frozenset[str]

    def fill(self, values: Values) -> str:
        """Return the text with a value in each hole.

        A hole that occurs several times, or in a repetition, takes a list of values in turn.
        """
        taken = dict.fromkeys(values, 0)
        text = _fill(self.parts, values, taken)
        for name, value in values.items():
            if not isinstance(value, str) and taken[name] < len(value) and name in self.used:
                raise InexpressibleError(f"the rule `export` has no place for every `{name}`")
        return text

    def around(self, hole: str, values: Values | None = None) -> tuple[str, str]:
        """Return the text before and after one hole, with `values` in the others."""
        before, _, after = self.fill({**(values or {}), hole: _MARKER}).partition(_MARKER)
        return before, after


def _fill(parts: tuple[_Part, ...], values: Values, taken: dict[str, int]) -> str:
    """Fill in some parts. `taken` counts the values of each hole that have been used."""
    texts = []
    for index, part in enumerate(parts):
        if isinstance(part, str):
            texts.append(part)
        elif isinstance(part, _Hole):
            value, count = values[part.name], taken[part.name]
            texts += [value] if isinstance(value, str) else value[count : count + 1]
            taken[part.name] = count + 1
        else:
            texts.append(_fill_repeat(part, values, taken, parts[index + 1 :]))
    return "".join(texts)


def _fill_repeat(
    repeat: _Repeat, values: Values, taken: dict[str, int], later: tuple[_Part, ...]
) -> str:
    """Fill in a repetition, but leave one value for each hole among the `later` parts."""
    if repeat.single_hole is not None:
        before, name, after = repeat.single_hole
        value = values[name]
        if not isinstance(value, str):
            texts = value[taken[name] : max(len(value) - later.count((name,)), 0)]
            taken[name] += len(texts)
            return before + (after + before).join(texts) + after if texts else ""

    def has_spare_value(name: str) -> bool:
        count = 1 if isinstance(values[name], str) else len(values[name])
        return count > taken[name] + later.count(_Hole(name))

    rounds = [_fill(repeat.parts, values, taken)]
    while any(map(has_spare_value, repeat.names & values.keys())):
        rounds.append(_fill(repeat.parts, values, taken))
    return "".join(rounds)


def build_template(
    rule: expression.NamedRule, holes: Collection[str] = (), facts: Collection[str] = ()
) -> Template | None:
    """Return a rule's template, or None if it cannot be written without saying something else."""
    return _build(rule.body, holes, facts)


def fixed_text(rule: expression.NamedRule, *facts: str) -> str | None:
    """Return the text of a rule that says all of `facts`, if there is one."""
    template = build_template(rule, (), facts)
    return template.fill({}) if template and template.used == set(facts) else None


def _build(
    node: expression.Expression, holes: Collection[str], facts: Collection[str]
) -> Template | None:
    match node:
        case expression.Literal(text):
            return Template((text,), frozenset())
        case expression.Pattern():
            sample = pattern_sample(node)
            return None if sample is None else Template((sample,), frozenset())
        case expression.NamedRule(name) if name in holes:
            return Template((_Hole(name),), frozenset({name}))
        case expression.NamedRule(name, body) if name in facts:
            inner = _build(body, holes, facts)
            return inner and Template(inner.parts, inner.used | {name})
        case expression.NamedRule(name, body):
            return None if name in _MEANINGFUL_RULES else _build(body, holes, facts)
        case expression.Choice(options):
            templates = filter(None, [_build(option, holes, facts) for option in options])
            return max(templates, key=lambda template: len(template.used), default=None)
        case expression.Concatenation(parts):
            return _concatenate([_build(part, holes, facts) for part in parts])
        case expression.Repeat(body, min_count, max_count):
            inner = _build(body, holes, facts)
            if inner is None or not inner.used:
                return _concatenate([inner] * min_count)
            if max_count == 1:
                return inner
            return Template((_Repeat(inner.parts, inner.used),), inner.used)
    return None


def _concatenate(templates: list[Template | None]) -> Template | None:
    present = [template for template in templates if template is not None]
    if len(present) < len(templates):
        return None
    parts = tuple(part for template in present for part in template.parts)
    return Template(parts, frozenset().union(*(template.used for template in present)))

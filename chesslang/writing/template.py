"""A layout's rule as text with holes in it."""

from collections.abc import Collection, Mapping, Sequence
from typing import Final

from chesslang.grammar import expression as grammar
from chesslang.grammar import vocabulary
from chesslang.grammar.examples import example

# Words that say something, so that a spelling under one is used only where it is asked for.
_TELLING = (vocabulary.WORDS | {"MOVE", "COMMAND"}) - {"any_case"}


class _Hole:
    def __init__(self, word: str, before: str = "", after: str = "") -> None:
        self.word: Final = word
        self.before: Final = before
        self.after: Final = after


class Template:
    def __init__(self, parts: tuple[str | _Hole, ...], used: frozenset[str]) -> None:
        self.parts: Final = parts
        self.used: Final = used

    def fill(self, values: Mapping[str, str | Sequence[str]]) -> str:
        """A list of values repeats its hole."""
        texts = []
        for part in self.parts:
            if isinstance(part, str):
                texts.append(part)
            elif isinstance(value := values[part.word], str):
                texts.append(part.before + value + part.after)
            elif value:
                texts += [part.before, (part.after + part.before).join(value), part.after]
        return "".join(texts)


def template(
    rule: grammar.Named, holes: Collection[str] = (), facts: Collection[str] = ()
) -> Template | None:
    """The first way through a rule that uses the most of `holes` and `facts`, and nothing else."""
    return _build(rule.body, holes, facts)


def fixed_text(rule: grammar.Named, *facts: str) -> str | None:
    """The spelling that says all of `facts`."""
    found = template(rule, (), facts)
    return found.fill({}) if found and found.used == set(facts) else None


def _build(
    part: grammar.Expression, holes: Collection[str], facts: Collection[str]
) -> Template | None:
    match part:
        case grammar.Literal(text):
            return Template((text,), frozenset())
        case grammar.Pattern():
            return None if (spelt := example(part)) is None else Template((spelt,), frozenset())
        case grammar.Named(name) if name in holes:
            return Template((_Hole(name),), frozenset({name}))
        case grammar.Named(name, body) if name in facts:
            found = _build(body, holes, facts)
            return found and Template(found.parts, found.used | {name})
        case grammar.Named(name, body):
            tells = name in _TELLING or vocabulary.glyph_number(name) is not None
            return None if tells else _build(body, holes, facts)
        case grammar.Choice(options):
            built = [found for option in options if (found := _build(option, holes, facts))]
            return max(built, key=lambda found: len(found.used), default=None)
        case grammar.Sequence(parts):
            return _joined([_build(inner, holes, facts) for inner in parts])
        case grammar.Repeat(body, least, most):
            found = _build(body, holes, facts)
            if found is None or not found.used:
                return _joined([found] * least)
            return found if most == 1 else _repeating(found)
    return None


def _joined(templates: list[Template | None]) -> Template | None:
    found = [one for one in templates if one is not None]
    if len(found) < len(templates):
        return None
    parts = tuple(part for one in found for part in one.parts)
    return Template(parts, frozenset().union(*(one.used for one in found)))


def _repeating(once: Template) -> Template:
    holes = [(index, part) for index, part in enumerate(once.parts) if isinstance(part, _Hole)]
    if len(holes) != 1:
        return once
    index, hole = holes[0]
    before, after = (
        "".join(map(str, parts)) for parts in (once.parts[:index], once.parts[index + 1 :])
    )
    return Template((_Hole(hole.word, before + hole.before, hole.after + after),), once.used)

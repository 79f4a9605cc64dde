"""Describes the commands of a script dialect by their form, such as `piece row column`."""

from chesslang.grammar import vocabulary
from chesslang.grammar.expression import (
    Choice,
    Expression,
    Literal,
    NamedRule,
    Pattern,
    Repeat,
    alternatives,
    children,
)
from chesslang.grammar.grammar import Grammar
from chesslang.grammar.samples import sample_text


def command_forms(grammar: Grammar) -> list[str]:
    """Return the form of each command. An operand is shown as the name of its rule."""
    gap = " " * grammar.statement_regexes.ignores_space
    return [
        " ".join(_form(body, gap).split())
        for names, body in alternatives(grammar.statement)
        if "also" not in names
    ]


def _form(part: Expression, gap: str) -> str:
    match part:
        case Literal(text):
            return text
        case Pattern():
            return sample_text(part)
        case NamedRule(name, body) if name in vocabulary.NOUNS or _is_operand(part):
            return name
        case Choice(options):
            return _form(options[0], gap)
        case Repeat(body, 0):
            return f"[{_form(body, gap)}]"
    return gap.join(_form(child, gap) for child in children(part))


def _is_operand(rule: NamedRule) -> bool:
    """Return whether a rule stands for a choice of values, rather than for a series of parts."""
    return isinstance(rule.body, Choice | Pattern) and not rule.is_alias

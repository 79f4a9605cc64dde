"""Writes the named fields of a row, such as the cells of a CSV layout."""

from chesslang.grammar.expression import (
    Concatenation,
    Expression,
    NamedRule,
    alternatives,
    rule_names,
)
from chesslang.grammar.grammar import Grammar
from chesslang.parser.field_matcher import FieldMatcher
from chesslang.writer.template import build_template


class FieldWriter:
    """Writes the values of one field, each in the first form that reads back unchanged."""

    def __init__(self, field: NamedRule, grammar: Grammar) -> None:
        self.rule = field
        self._known_tags = grammar.tags
        self._matcher = FieldMatcher(field.body, grammar.layout_regexes, "field_value".__eq__)
        self._quotes = [("", "")]
        """The text before and after the value, for each form of the field."""
        if "field_value" in rule_names(field):
            forms = [NamedRule("", form) for form in _forms(field.body)]
            templates = filter(None, [build_template(form, ["field_value"]) for form in forms])
            self._quotes = [form.around("field_value") for form in templates if form.used]

    def format(self, value: str) -> str | None:
        """Return the field's text for a value, or None if no form of the field can hold it."""
        for before, after in self._quotes:
            is_quoted = bool(before.strip())
            inner = self._known_tags.escape_value(value) if is_quoted else value
            text = before + inner + after
            spans = self._matcher.spans(text)
            span = (len(before), len(before) + len(inner))
            keeps_spaces = is_quoted or value == value.strip()
            if spans is not None and spans.get("field_value", span) == span and keeps_spaces:
                return text
        return None


def _forms(rule: Expression) -> list[Expression]:
    """Split a rule into one expression for each `field_value` in it."""
    forms: list[Expression] = []
    for names, option in alternatives(rule):
        inner_forms = [option]
        if isinstance(option, Concatenation) and "field_value" not in names:
            parts = option.parts
            inner_forms = [
                Concatenation((*parts[:index], form, *parts[index + 1 :]))
                for index, part in enumerate(parts)
                if "field_value" in rule_names(part)
                for form in _forms(part)
            ]
        for form in inner_forms:
            for name in reversed(names):
                form = NamedRule(name, form)
            forms.append(form)
    return forms

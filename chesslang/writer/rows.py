"""Writes the named fields of a row, each in the first form that reads back the same."""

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
    def __init__(self, field: NamedRule, grammar: Grammar) -> None:
        self.rule = field
        self._known = grammar.tags
        self._matcher = FieldMatcher(field.body, grammar.layout_regexes, "field_value".__eq__)
        self._forms = [("", "")]
        """What goes before and after the value."""
        if "field_value" in rule_names(field):
            forms = (
                build_template(NamedRule("", way), ["field_value"]) for way in _ways(field.body)
            )
            texts = [form.fill({"field_value": "\0"}) for form in forms if form and form.used]
            self._forms = [text.partition("\0")[::2] for text in texts]

    def format(self, value: str) -> str | None:
        for before, after in self._forms:
            inner = self._known.escape_value(value) if before.strip() else value
            text = before + inner + after
            spans = self._matcher.spans(text)
            span = (len(before), len(before) + len(inner))
            is_kept = bool(before.strip()) or value == value.strip()
            if spans is not None and spans.get("field_value", span) == span and is_kept:
                return text
        return None


def _ways(rule: Expression) -> list[Expression]:
    """One for each `field_value` in a rule."""
    ways: list[Expression] = []
    for words, option in alternatives(rule):
        inner = [option]
        if isinstance(option, Concatenation) and "field_value" not in words:
            parts = option.parts
            inner = [
                Concatenation((*parts[:at], way, *parts[at + 1 :]))
                for at, part in enumerate(parts)
                if "field_value" in rule_names(part)
                for way in _ways(part)
            ]
        for way in inner:
            for word in reversed(words):
                way = NamedRule(word, way)
            ways.append(way)
    return ways

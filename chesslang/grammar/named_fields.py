"""The fields of a row, which the grammar names: `"Rating" cell -> named_tag`.

A field's rule has its kind and its name for a name, so it can be found like any other word.
"""

from chesslang.grammar.expression import (
    Concatenation,
    Expression,
    Literal,
    NamedRule,
    cache_on_node,
    children,
    intern_node,
    rule_names,
    walk,
    with_children,
)

KINDS = ("named_tag", "move_field")


def field(kind: str, written: Expression) -> NamedRule | None:
    """None unless the alternative is a name in quotes, and then the field's text."""
    name, *rest = written.parts if isinstance(written, Concatenation) and written.parts else [None]
    if not isinstance(name, Literal) or not rest:
        return None
    body = rest[0] if len(rest) == 1 else intern_node(Concatenation, tuple(rest))
    return intern_node(NamedRule, f"{kind} {name.text}", body, True)


def field_kind(word: str) -> str:
    """Empty for a word that is no field."""
    kind, space, _ = word.partition(" ")
    return kind if space else ""


def field_name(word: str) -> str:
    return word.partition(" ")[2]


@cache_on_node
def fields_in(expression: Expression) -> list[NamedRule]:
    return [
        one
        for one in walk(expression)
        if isinstance(one, NamedRule) and field_kind(one.name) in KINDS
    ]


@cache_on_node
def holds_moves(expression: Expression) -> bool:
    return any(field_kind(one.name) == "move_field" for one in fields_in(expression))


@cache_on_node
def as_header(expression: Expression, name: str = "") -> Expression:
    """A row in which each field holds its own name, in either case."""
    match expression:
        case NamedRule(word, body) if field_kind(word) in KINDS:
            own = field_name(word)
            text = (
                as_header(body, own)
                if "field_value" in rule_names(body)
                else intern_node(Literal, own, True)
            )
            return intern_node(NamedRule, f"heading {own}", text, True)
        case NamedRule("field_value") if name:
            return intern_node(Literal, name, True)
    return with_children(expression, (as_header(child, name) for child in children(expression)))

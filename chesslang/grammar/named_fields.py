"""The fields of a row, which a grammar names like this: `"Rating" cell -> named_tag`.

That becomes a rule called "named_tag Rating". Since the rule's name holds both the kind of field
and the field's own name, a field can be found in an expression like any other rule.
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

FIELD_KINDS = ("named_tag", "move_field")


def make_field(kind: str, alternative: Expression) -> NamedRule | None:
    """Return a field's rule, or None unless the alternative is a name in quotes and then more."""
    match alternative:
        case Concatenation([Literal(name), first, *rest]):
            body = intern_node(Concatenation, (first, *rest)) if rest else first
            return intern_node(NamedRule, f"{kind} {name}", body, True)
    return None


def field_kind(rule_name: str) -> str:
    """Return the kind of field that a rule is, or "" if it is no field."""
    kind, space, _ = rule_name.partition(" ")
    return kind if space else ""


def field_name(rule_name: str) -> str:
    return rule_name.partition(" ")[2]


@cache_on_node
def fields_in(expression: Expression) -> list[NamedRule]:
    rules = [node for node in walk(expression) if isinstance(node, NamedRule)]
    return [rule for rule in rules if field_kind(rule.name) in FIELD_KINDS]


@cache_on_node
def holds_moves(expression: Expression) -> bool:
    """Return whether an expression has a field of moves in it."""
    return any(field_kind(field.name) == "move_field" for field in fields_in(expression))


@cache_on_node
def as_header(expression: Expression, name: str = "") -> Expression:
    """Turn a row into its header, where each field holds its own name in any letter case.

    `name` is that of the field which the expression is inside, if any.
    """
    match expression:
        case NamedRule(rule_name, body) if field_kind(rule_name) in FIELD_KINDS:
            name = field_name(rule_name)
            has_value = "field_value" in rule_names(body)
            text = as_header(body, name) if has_value else intern_node(Literal, name, True)
            return intern_node(NamedRule, f"heading {name}", text, True)
        case NamedRule("field_value") if name:
            return intern_node(Literal, name, True)
    return with_children(expression, (as_header(child, name) for child in children(expression)))

"""The fields of a row, which the grammar names: `"Rating" cell -> named_tag`.

A field's rule has its kind and its name for a name, so it can be found like any other word.
"""

from chesslang.grammar.expression import (
    Expression,
    Literal,
    Named,
    Sequence,
    children,
    derived,
    names,
    shared,
    walk,
    with_children,
)

KINDS = ("named_tag", "move_field")


def field(kind: str, written: Expression) -> Named | None:
    """None unless the alternative is a name in quotes, and then the field's text."""
    name, *rest = written.parts if isinstance(written, Sequence) and written.parts else [None]
    if not isinstance(name, Literal) or not rest:
        return None
    body = rest[0] if len(rest) == 1 else shared(Sequence, tuple(rest))
    return shared(Named, f"{kind} {name.text}", body, True)


def kind_of(word: str) -> str:
    """Empty for a word that is no field."""
    kind, space, _ = word.partition(" ")
    return kind if space else ""


def name_of(word: str) -> str:
    return word.partition(" ")[2]


@derived
def fields_in(expression: Expression) -> list[Named]:
    return [
        one for one in walk(expression) if isinstance(one, Named) and kind_of(one.name) in KINDS
    ]


@derived
def holds_moves(expression: Expression) -> bool:
    return any(kind_of(one.name) == "move_field" for one in fields_in(expression))


@derived
def as_header(expression: Expression, name: str = "") -> Expression:
    """A row in which each field holds its own name, in either case."""
    match expression:
        case Named(word, body) if kind_of(word) in KINDS:
            own = name_of(word)
            text = (
                as_header(body, own) if "field_value" in names(body) else shared(Literal, own, True)
            )
            return shared(Named, f"heading {own}", text, True)
        case Named("field_value") if name:
            return shared(Literal, name, True)
    return with_children(expression, (as_header(child, name) for child in children(expression)))

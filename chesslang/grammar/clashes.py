"""Finds a user's rules that clash with the rules of the layout that the grammar builds on.

chesslang looks some of a layout's rules up by name, and takes the first that it finds. So a new
rule that happens to be called `gap` can replace the layout's own, and a rule that was meant to
replace it can go unused. Both are warnings and not errors, because such grammars have always
loaded, and some of them work.
"""

from collections.abc import Iterator

from chesslang.codes import Code
from chesslang.diagnostics import Diagnostic
from chesslang.grammar.expression import Expression, NamedRule, find_rule, walk
from chesslang.grammar.linker import Definition
from chesslang.grammar.loader import RuleLoader

RESERVED_NAMES = {
    "item": "lists what a file is made of",
    "gap": "says what is skipped between items",
    "separator": "says what may follow a move",
    "space": 'says what `" "` matches',
    "title": "says what a title looks like",
    "export": "says how a game is written",
    "movetext": "says how the moves are written",
    "white_number": "says how White's move number is written",
    "black_number": "says how Black's move number is written",
    "export_width": "gives the length of a written line",
    "between_moves": "says what separates the moves of an operation",
    "position": "says how a position is spelt",
    "placement": "says how the pieces of a position are spelt",
    "board_row": "says how a row of the board is spelt",
    "row_separator": "says what stands between the rows of the board",
}
"""The rules of which a layout has only one, and what each does."""


def find_clashes(rules: RuleLoader, layout: NamedRule) -> tuple[Diagnostic, ...]:
    """Return a warning for each clash. Call this after the entry rules have been converted."""
    return tuple(
        warning
        for namespace in rules.root.all_namespaces
        if not namespace.file.is_shipped
        for definition in namespace.new_definitions()
        if definition.name in RESERVED_NAMES
        for warning in _check(definition, rules.conversions_of(definition), layout)
    )


def _check(
    definition: Definition, conversions: list[Expression], layout: NamedRule
) -> Iterator[Diagnostic]:
    name = definition.name
    namesakes = [node for node in walk(layout) if isinstance(node, NamedRule) and node.name == name]
    if all(rule in conversions for rule in namesakes):
        return
    if not conversions:
        effect = "this one is never used"
        advice = f"to change the layout's rule, import `{name}` and write `%override {name}:`"
    elif find_rule(layout, name) in conversions:
        effect = "this one takes its place"
        advice = "give your rule another name"
    else:
        return
    message = f"`{name}` clashes with the layout's rule that {RESERVED_NAMES[name]}, and {effect}"
    file = definition.namespace.file
    yield file.diagnostic("warning", definition.token, Code.RULE_CLASH, message, advice)

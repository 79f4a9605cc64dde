"""Measures how far a piece of unreadable text is from being valid in a dialect, for detection.

The unit is one edit: a character that is added, removed or replaced. Text that is nearly a token
of the dialect costs its edit distance from that token. Other text costs its whole length.
"""

import re

from chesslang.grammar.expression import Concatenation, Expression, intern_node
from chesslang.grammar.grammar import Grammar
from chesslang.grammar.regex import RegexBuilder
from chesslang.parser.edit_distance import edit_distance, prefix_distances

MAX_STATEMENT_LENGTH = 50

_MAX_EDITS = 12
_MAX_MEASURED_LENGTH = 1_000
_MAX_STATEMENT_EDITS = 4
_CHARACTERS_PER_EDIT = 3  # A further edit must account for more than so many characters.
# The tokens that an unreadable word may have been, beside a statement. Comments and the like are
# left out, since any text is one edit away from them.
_WORD_RULES = ("count", "move_number", "result")
_WORD = re.compile(r"\S+")


def visible_length(text: str) -> int:
    """Count the characters that are not white space."""
    return sum(map(len, text.split()))


def word_cost(grammar: Grammar, text: str) -> int:
    """Return the cost of text that should be a statement or two, a number or a result."""
    pair = intern_node(Concatenation, (grammar.statement, grammar.statement))
    rules = [grammar.rule(name) for name in _WORD_RULES if name in grammar.layout_names]
    costs = [_cost(rule, grammar.layout_regexes, text) for rule in rules]
    cost = min([statement_cost(grammar, text), *costs])
    return min(cost, _cost(pair, grammar.statement_regexes, text) + 1) if cost > 2 else cost


def statement_cost(grammar: Grammar, text: str) -> int:
    """Return the cost of text that should be a move or a command."""
    return _cost(grammar.statement, grammar.statement_regexes, text)


def nearest_position(grammar: Grammar, text: str) -> tuple[int, int] | None:
    """Return the cost and the length of the start of a text that is most like a position."""
    head = text[:_MAX_MEASURED_LENGTH]
    return _nearest_prefix(grammar.rule("set_up"), grammar.layout_regexes, head, _MAX_EDITS)


def nearest_statement(grammar: Grammar, text: str) -> tuple[int, int] | None:
    """Return the cost and the length of the start of a line that is most like a statement."""
    head = text[:MAX_STATEMENT_LENGTH].partition("\n")[0]
    return _nearest_prefix(grammar.statement, grammar.statement_regexes, head, _MAX_STATEMENT_EDITS)


def _nearest_prefix(
    rule: Expression, regexes: RegexBuilder, text: str, limit: int
) -> tuple[int, int] | None:
    distances = prefix_distances(rule, regexes, text, limit)
    word_ends = (word.end() for word in _WORD.finditer(text))
    ends = [end for end in word_ends if distances[end] <= min(limit, end // 2)]
    if not ends:
        return None
    best = max(ends, key=lambda end: end - _CHARACTERS_PER_EDIT * distances[end])
    return distances[best], best


def _cost(rule: Expression, regexes: RegexBuilder, text: str) -> int:
    length = max(visible_length(text), 1)
    limit = min((length - 1) // 2, _MAX_EDITS)  # More than half of the text must be right.
    if len(text) <= _MAX_MEASURED_LENGTH:
        edits = edit_distance(rule, regexes, text.strip(), limit)
        if edits <= limit:
            return max(edits, 1)
    return length

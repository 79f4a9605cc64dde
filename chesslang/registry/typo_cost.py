"""What a piece of unreadable text costs a dialect in detection.

The unit is one edit: a character that is added, removed or replaced. Text that is nearly a token
of the dialect costs its edit distance from that token. Other text costs its whole length.
"""

import re

from chesslang.grammar.expression import Expression
from chesslang.grammar.grammar import Grammar
from chesslang.grammar.regex import RegexBuilder
from chesslang.parser.edit_distance import edit_distance, prefix_distances

_MAX_EDITS = 12
_MAX_MEASURED_LENGTH = 1_000
_MAX_STATEMENT_LENGTH = 50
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
    """Return the cost of text that should be a statement, a number or a result."""
    rules = [grammar.rule(name) for name in _WORD_RULES if name in grammar.layout_names]
    costs = [_cost(rule, grammar.layout_regexes, text) for rule in rules]
    return min([statement_cost(grammar, text), *costs])


def statement_cost(grammar: Grammar, text: str) -> int:
    """Return the cost of text that should be a move or a command."""
    return _cost(grammar.statement, grammar.statement_regexes, text)


def position_cost(grammar: Grammar, text: str) -> int:
    """Return the cost of text that should be a position, in a layout that has a `set_up` rule.

    A bad position takes the rest of its line with it. Moves in that rest cost nothing.
    """
    head = text[:_MAX_MEASURED_LENGTH]
    distances = prefix_distances(grammar.rule("set_up"), grammar.layout_regexes, head, _MAX_EDITS)
    words = list(_WORD.finditer(text))
    best, rest_cost = visible_length(text), 0
    for word in reversed(words):
        if word.end() <= len(head) and distances[word.end()] <= min(word.end() // 2, _MAX_EDITS):
            best = min(best, distances[word.end()] + rest_cost)
        rest_cost += 0 if grammar.statement_pattern.fullmatch(word[0]) else len(word[0])
    return max(best, 1)


def nearest_statement(grammar: Grammar, text: str, start: int) -> tuple[int, int] | None:
    """Return the cost and the end of the words from `start` that are most like one statement."""
    line = text[start : start + _MAX_STATEMENT_LENGTH].partition("\n")[0]
    limit = _MAX_STATEMENT_EDITS
    distances = prefix_distances(grammar.statement, grammar.statement_regexes, line, limit)
    ends = [
        end
        for end, edits in enumerate(distances)
        if edits <= min(limit, end // 2) and not line[end : end + 1].strip() and end
    ]
    if not ends:
        return None
    best = max(ends, key=lambda end: end - _CHARACTERS_PER_EDIT * distances[end])
    return max(distances[best], 1), start + best


def _cost(rule: Expression, regexes: RegexBuilder, text: str) -> int:
    length = visible_length(text)
    limit = min(length // 2, _MAX_EDITS)
    if len(text) <= _MAX_MEASURED_LENGTH:
        edits = edit_distance(rule, regexes, text.strip(), limit)
        if edits <= limit:
            return max(edits, 1)
    return max(length, 1)

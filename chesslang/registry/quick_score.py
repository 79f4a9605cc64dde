"""Estimates cheaply how well a dialect reads a text, so that detection can make a shortlist.

It needs only a few regexes, whereas a trial needs the dialect's lexer and parser, which take
far longer to build.
"""

import re
from dataclasses import dataclass, field

from chesslang.grammar.expression import NamedRule, cache_on_node, rule_names
from chesslang.grammar.grammar import Grammar
from chesslang.grammar.named_fields import holds_moves
from chesslang.grammar.regex import RegexBuilder
from chesslang.registry.typo_cost import MAX_STATEMENT_LENGTH, nearest_statement, word_cost

_MAX_WORDS = 200
_MAX_MEASURED_WORDS = 8
_WORDS_PER_TYPO = 6  # One typo leaves all the words of its statement unread.


@dataclass
class QuickScore:
    """What a dialect's regexes make of the first words of a text."""

    statements: int = 0
    """How many moves or commands they match."""
    unread: list[tuple[int, int]] = field(default_factory=list)
    """The spans of the words that are neither a statement nor part of the layout."""


def has_telltale(grammar: Grammar, text: str) -> bool:
    """Return whether a text has the dialect's telltale sign. True if the dialect names none."""
    if "telltale" not in grammar.layout_names:
        return True
    return re.search(grammar.regex("telltale"), text) is not None


def quick_score(grammar: Grammar, text: str, max_words: int = _MAX_WORDS) -> QuickScore:
    """Sort the first words of a text into statements, tokens of the layout and unread words."""
    item = grammar.rule("item")
    gaps, separator, word, layout_token = _regexes(
        item, grammar.layout_regexes, grammar.regex("gap"), grammar.regex("separator")
    )
    has_statements = not rule_names(item).isdisjoint({"MOVE", "COMMAND"})
    has_game_rows = holds_moves(item) and not has_statements
    statement, score, position = grammar.statement_pattern, QuickScore(), 0
    while score.statements + len(score.unread) < max_words:
        skipped = gaps.match(text, position)
        position = skipped.end() if skipped else position
        if not (next_word := word.match(text, position)):
            break
        token = statement.match(text, position) if has_statements else None
        if token and not separator.match(text, token.end()):
            # Compiling is the cost here, so the exact regex waits until it is needed.
            token = re.compile(statement.pattern + separator.pattern).match(text, position)
        if token:
            score.statements += 1
        elif not (token := layout_token.match(text, position)) or token.end() == position:
            score.unread.append(next_word.span())
            token = next_word
        elif has_game_rows:
            score.statements += 1
        position = token.end()
    return score


def fewest_edits(grammar: Grammar, score: QuickScore) -> float:
    """Return a lower bound on the edits that the unread words need. It costs nothing to find."""
    return len(score.unread) / (_WORDS_PER_TYPO if grammar.has_spaces_in_moves else 1)


def estimate_edits(grammar: Grammar, text: str, score: QuickScore) -> float:
    """Estimate how many edits would make the unread words readable, from the first few of them."""
    edits = words = covered = 0
    for start, end in score.unread:
        if start >= covered:
            if words >= _MAX_MEASURED_WORDS:
                break
            following = text[start : start + MAX_STATEMENT_LENGTH]
            nearest = grammar.has_spaces_in_moves and nearest_statement(grammar, following)
            cost, length = nearest or (word_cost(grammar, text[start:end]), end - start)
            edits, covered = edits + cost, start + length
        words += 1
    return edits * len(score.unread) / max(words, 1)


@cache_on_node
def _regexes(
    item: NamedRule, regexes: RegexBuilder, gap: str, separator: str
) -> list[re.Pattern[str]]:
    """Return regexes for gaps, the end of a word, a word, and any token but a statement."""
    word_end = rf"(?={separator}|\Z)"
    layout_token = regexes.ordered_regex(item, "(?!)", lambda _: None)
    sources = f"(?>(?:{gap})*)", word_end, rf"[\s\S]+?{word_end}", layout_token
    return [re.compile(source) for source in sources]

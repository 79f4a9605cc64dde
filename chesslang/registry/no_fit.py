"""Recognizes long prose by regexes alone, so that detection need not give any dialect a trial.

Prose is the slowest input for a trial, since every word is an error whose edit distance is
measured. The test here is cautious: a text that it lets through is only detected more slowly.
"""

import re
from string import punctuation

from chesslang.grammar.grammar import Grammar
from chesslang.registry.dialect import DEFAULT_DIALECT
from chesslang.registry.lookup import Registry
from chesslang.registry.quick_score import has_telltale, quick_score

_MAX_WORDS = 3_000
_MIN_PROSE_WORDS = 500  # Fewer may be the introduction to a short game.
_MIN_DIFFERENT_WORDS = 100  # A notation that is made of words has fewer.
_UNREAD_PER_STATEMENT = 10


def fits_no_dialect(registry: Registry, text: str) -> bool:
    """Return whether a text is long prose, of which no dialect reads more than a small part."""
    return _is_long_prose(registry.dialect(DEFAULT_DIALECT).grammar, text) and not any(
        _may_fit(dialect.grammar, text) for dialect in registry.all_dialects()
    )


def _is_long_prose(default: Grammar, text: str) -> bool:
    """Return whether the unread words are many, varied and mostly made of letters alone.

    A game in which every move is misspelt is not, and edit distances can still find its dialect.
    """
    if len(text.split()) < _MIN_PROSE_WORDS:
        return False
    spans = quick_score(default, text, _MAX_WORDS).unread
    words = list(filter(str.isalpha, (text[start:end].strip(punctuation) for start, end in spans)))
    is_long = len(words) >= _MIN_PROSE_WORDS
    return is_long and 2 * len(words) > len(spans) and len(set(words)) >= _MIN_DIFFERENT_WORDS


def _may_fit(grammar: Grammar, text: str) -> bool:
    """Return whether a dialect finds a position in a text, or a fair share of statements."""
    if not has_telltale(grammar, text):
        return False
    score = quick_score(grammar, text, _MAX_WORDS)
    if score.statements and _UNREAD_PER_STATEMENT * score.statements >= len(score.unread):
        return True
    # A list of positions has no statements, and its layout may allow any words after each one.
    has_positions = "position" in grammar.layout_names and len(score.unread) < _MIN_PROSE_WORDS
    return has_positions and re.search(grammar.regex("position"), text) is not None

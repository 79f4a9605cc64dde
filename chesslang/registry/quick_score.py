"""A rough count of what a dialect can read, which needs neither its scanner nor its parser."""

import re
from dataclasses import dataclass

from chesslang.grammar.expression import NamedRule, cache_on_node, rule_names
from chesslang.grammar.grammar import Grammar
from chesslang.grammar.named_fields import holds_moves
from chesslang.grammar.regex import RegexBuilder

_ENOUGH_WORDS = 200


@dataclass
class Survey:
    statements: int = 0
    strays: int = 0
    """Words that belong neither to a statement nor to the layout."""


def could_hold(grammar: Grammar, text: str) -> bool:
    """Whether a text has the dialect's telltale sign, if it names one."""
    return (
        "telltale" not in grammar.layout_names
        or re.search(grammar.regex("telltale"), text) is not None
    )


def survey(grammar: Grammar, text: str) -> Survey:
    gaps, ends, word, item = _patterns(
        grammar.rule("item"), grammar.layout_regexes, *map(grammar.regex, ("gap", "separator"))
    )
    takes_statements = not rule_names(grammar.rule("item")).isdisjoint({"MOVE", "COMMAND"})
    are_games = holds_moves(grammar.rule("item")) and not takes_statements
    statement, found, at = grammar.statement_pattern, Survey(), 0
    while found.statements + found.strays < _ENOUGH_WORDS:
        skipped = gaps.match(text, at)
        at = skipped.end() if skipped else at
        if not (first_word := word.match(text, at)):
            break
        read = statement.match(text, at) if takes_statements else None
        if read and not ends.match(text, read.end()):
            # Compiling is the cost here, so the exact pattern waits until it is needed.
            read = re.compile(statement.pattern + ends.pattern).match(text, at)
        if read:
            found.statements += 1
        elif not (read := item.match(text, at)) or read.end() == at:
            found.strays += 1
            read = first_word
        elif are_games:
            found.statements += 1
        at = read.end()
    return found


@cache_on_node
def _patterns(
    item: NamedRule, lexicon: RegexBuilder, gap: str, separator: str
) -> list[re.Pattern[str]]:
    ends = rf"(?={separator}|\Z)"
    others = lexicon.ordered_regex(item, "(?!)", lambda _: None)
    return [re.compile(regex) for regex in (f"(?>(?:{gap})*)", ends, rf"[\s\S]+?{ends}", others)]

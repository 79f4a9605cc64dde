"""Works out from a layout how to write what surrounds the moves: numbers, NAGs and brackets."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from chesslang import ir
from chesslang.grammar.catalog import default_layout
from chesslang.grammar.expression import (
    NamedRule,
    alternatives,
    find_rule,
    literals,
    walk,
    without_rule,
)
from chesslang.grammar.grammar import Grammar
from chesslang.grammar.named_fields import holds_moves
from chesslang.grammar.samples import sample_text
from chesslang.limits import MAX_GAME_CHARACTERS
from chesslang.writer.comments import CommentStyle
from chesslang.writer.template import Template, build_template, fixed_text

_CACHED_NUMBERS = 2_000
_ZEROS = "0٠۰०০๐０"  # The first digit of each script that a grammar's numbers may be in.


class LayoutTemplates:
    """The written forms of a layout's small tokens.

    `read` lowers the text of a token, so that what is written is known to read back. A *turn*
    is twice a move's number, plus one if the move is Black's.
    """

    def __init__(self, grammar: Grammar, read: Callable[[str], ir.Instruction]) -> None:
        self._grammar = grammar
        self._read = read
        self.fixed_text = cache(self._fixed_text)
        self.glyph = lru_cache(1_024)(self._format_nag)
        self.width = self._find_width()
        """The most characters in a line of movetext."""
        self._number_templates = [self._numbering(n) for n in ("white_number", "black_number")]
        self.numbers_every_move = "every_move" in grammar.layout_names
        self.numbers: list[str] = []
        """The move numbers that have been needed so far, by turn."""
        start, end = self.fixed_text("variation_start"), self.fixed_text("variation_end")
        self.brackets = None if start is None or end is None else (start, end)
        """The text before and after a variation, if the layout has variations."""
        self.quotes = self._find_quotes()
        """The text before and after each kind of comment, by the rule that reads it."""
        self.comment_style = self._make_comment_style()

    def move_number(self, turn: int) -> str:
        """Return the move number for a turn, or "" if the layout has no way to write it."""
        while len(self.numbers) <= min(turn, _CACHED_NUMBERS):
            self.numbers.append(self._format_number(len(self.numbers)))
        return self.numbers[turn] if turn < len(self.numbers) else self._format_number(turn)

    def digits(self, number: int) -> str | None:
        """Write a number in the decimal digits that the rule `number` accepts, if there are any."""
        if "number" not in self._grammar.layout_names:
            return str(number)
        for zero in _ZEROS:
            text = "".join(chr(ord(zero) + int(digit)) for digit in str(number))
            if re.fullmatch(self._grammar.regex("number"), text):
                return text
        return None

    def comment(self, text: str) -> str:
        """Quote one line of text as a comment. Return "" if the layout has no way to."""
        quotes = self.comment_style.quotes_for(text)
        return "" if quotes is None else text.join(quotes)

    def _fixed_text(self, rule_name: str, *facts: str) -> str | None:
        """Return the text of a rule that says `facts`, such as `result` and `white_wins`."""
        rule = find_rule(self._grammar.layout, rule_name)
        return fixed_text(rule, *facts) if rule else None

    def _format_number(self, turn: int) -> str:
        template, digits = self._number_templates[turn & 1], self.digits(turn >> 1)
        return template.fill({"number": digits}) if template and digits else ""

    def _format_nag(self, number: int) -> str:
        template, digits = self._number_template("glyph"), self.digits(number)
        return template.fill({"number": digits}) if template and digits else ""

    def _number_template(self, rule_name: str) -> Template | None:
        rule = find_rule(self._grammar.layout, rule_name)
        return build_template(rule, ["number"]) if rule else None

    def _numbering(self, rule_name: str) -> Template | None:
        """Return the template for one side's move numbers.

        A grammar may have changed how numbers are read but not how they are written, so the
        rule that reads them is the second choice.
        """
        written, digits = self._number_template(rule_name), self.digits(12)
        if written is None or digits is None:
            return None
        for template in filter(None, [written, self._number_template("move_number")]):
            if isinstance(self._read(template.fill({"number": digits}).strip()), ir.MoveNumber):
                return template
        return None

    def _find_width(self) -> int:
        grammar = self._grammar
        if grammar.has_named_fields and holds_moves(grammar.rule("export")):
            return MAX_GAME_CHARACTERS  # A field of a row is one line.
        rule = find_rule(grammar.layout, "export_width")
        rule = rule or find_rule(default_layout(), "export_width")
        digits = re.sub(r"\D", "", sample_text(rule) if rule else "")
        return max(int("0" + digits[:9]), 1)

    def _rules(self, *names: str) -> list[NamedRule]:
        nodes = walk(self._grammar.layout)
        return [node for node in nodes if isinstance(node, NamedRule) and node.name in names]

    def _find_quotes(self) -> dict[object, tuple[str, str]]:
        quotes: dict[object, tuple[str, str]] = {}
        for rule in self._rules("comment"):
            for names, option in alternatives(rule.body):
                template = build_template(NamedRule("", option), ["comment_text"])
                if template and template.used and "also" not in names:
                    opener, closer = template.around("comment_text")
                    quotes[option] = (opener, closer or "\n")
        return quotes

    def _make_comment_style(self) -> CommentStyle:
        style = CommentStyle(self.quotes, self._read, self.width)
        rules = [without_rule(rule, "malformed") for rule in self._rules("tag", "escape_line")]
        regexes = [self._grammar.layout_regexes.regex(rule) for rule in rules if rule]
        style.starts_token = re.compile("|".join(regexes) or "(?!)").match
        style.token_starters = "".join(sample_text(rule)[:1] for rule in rules if rule)
        command = find_rule(self._grammar.layout, "comment_command")
        if marks := list(literals(command)) if command else []:
            style.command_start, style.command_end = marks[0], marks[-1]
        return style

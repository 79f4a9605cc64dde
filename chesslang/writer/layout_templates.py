"""How a layout writes the small things around the moves."""

import re
from collections.abc import Callable
from functools import lru_cache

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
from chesslang.writer.template import Template, build_template, fixed_text

_NUMBERS_REMEMBERED = 2_000
_ZEROS = "0٠۰०০๐０"  # The first digit of each script that a grammar's numbers may be in.


class LayoutTemplates:
    """`read` lowers the spelling of an item, so that what is written is known to read back."""

    def __init__(self, grammar: Grammar, read: Callable[[str], ir.Instruction]) -> None:
        self._grammar = grammar
        self._read = read
        self.fixed_text = lru_cache(None)(self._fixed)
        self.glyph = lru_cache(1_024)(self._glyph)
        width = find_rule(grammar.layout, "export_width") or find_rule(
            default_layout(), "export_width"
        )
        self.width = max(int("0" + re.sub(r"\D", "", sample_text(width) if width else "")[:9]), 1)
        if grammar.has_named_fields and holds_moves(grammar.rule("export")):
            self.width = MAX_GAME_CHARACTERS  # A field is one line.
        self._turns = [self._numbering(word) for word in ("white_number", "black_number")]
        self.numbers_every_move = "every_move" in grammar.layout_names
        self.numbers: list[str] = []
        """By turn, which is twice the move's number, plus one for Black."""
        start, end = self.fixed_text("variation_start"), self.fixed_text("variation_end")
        self.brackets = None if start is None or end is None else (start, end)

        rules = [one for one in walk(grammar.layout) if isinstance(one, NamedRule)]
        self.quotes: dict[object, tuple[str, str]] = {}
        """By the rule that reads a kind of comment: what goes before and after its text."""
        for rule in (rule for rule in rules if rule.name == "comment"):
            for words, option in alternatives(rule.body):
                form = build_template(NamedRule("", option), ["comment_text"])
                if form and form.used and "also" not in words:
                    opener, _, closer = form.fill({"comment_text": "\0"}).partition("\0")
                    self.quotes[option] = (opener, closer or "\n")
        self._all_quotes = list(self.quotes.values())
        # Only the first kind is taken on trust; the others are for what that cannot hold.
        self.quotes = dict(list(self.quotes.items())[:1])

        starters = [
            without_rule(one, "malformed") for one in rules if one.name in ("tag", "escape_line")
        ]
        regexes = [grammar.layout_regexes.regex(rule) for rule in starters if rule]
        self.starts_item = re.compile("|".join(regexes) or "(?!)").match
        self.line_starters = "".join(sample_text(rule)[:1] for rule in starters if rule)
        command = find_rule(grammar.layout, "comment_command")
        marks = list(literals(command)) if command else []
        self.command_start, self.command_end = (marks[0], marks[-1]) if marks else ("", "")

    def _fixed(self, word: str, *facts: str) -> str | None:
        rule = find_rule(self._grammar.layout, word)
        return fixed_text(rule, *facts) if rule else None

    def _template(self, word: str, hole: str) -> Template | None:
        rule = find_rule(self._grammar.layout, word)
        return build_template(rule, [hole]) if rule else None

    def _numbering(self, word: str) -> Template | None:
        """A grammar may have changed how numbers are read, but not how they are written."""
        written, digits = self._template(word, "number"), self.digits(12)
        for form in (
            [written, self._template("move_number", "number")] if written and digits else []
        ):
            if form and isinstance(
                self._read(form.fill({"number": digits or ""}).strip()), ir.MoveNumber
            ):
                return form
        return None

    def digits(self, number: int) -> str | None:
        """A number as the layout's `number` rule has it, if that is in decimal digits."""
        for zero in _ZEROS:
            text = "".join(chr(ord(zero) + int(digit)) for digit in str(number))
            if "number" not in self._grammar.layout_names:
                return text
            if re.fullmatch(self._grammar.regex("number"), text):
                return text
        return None

    def move_number(self, turn: int) -> str:
        """Empty where the layout has no way to write it: moves need no numbers."""
        while len(self.numbers) <= min(turn, _NUMBERS_REMEMBERED):
            self.numbers.append(self._number(len(self.numbers)))
        return self.numbers[turn] if turn < len(self.numbers) else self._number(turn)

    def _number(self, turn: int) -> str:
        form, digits = self._turns[turn & 1], self.digits(turn >> 1)
        return form.fill({"number": digits}) if form and digits else ""

    def _glyph(self, number: int) -> str:
        form, digits = self._template("glyph", "number"), self.digits(number)
        return form.fill({"number": digits}) if form and digits else ""

    def quotes_for(self, text: str, left_out: set[str]) -> tuple[str, str] | None:
        """The first kind of comment that reads back as the same text."""
        for opener, closer in self._all_quotes:
            back = self._read(opener + text + closer.rstrip("\n"))
            if isinstance(back, ir.Comment) and back.text == text:
                return opener, closer
        left_out.add("a comment that it cannot quote" if self._all_quotes else "comments")
        return None

    def comment(self, text: str) -> str:
        """A comment of one line, or nothing if the layout has no way to write it."""
        quotes = self.quotes_for(text, set())
        return "" if quotes is None else text.join(quotes)

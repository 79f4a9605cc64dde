"""Numbered moves with their annotations, as lines of text."""

import re
from collections.abc import Callable

from chesslang import ir
from chesslang.grammar.dialect import Dialect
from chesslang.grammar.expression import Named, walk
from chesslang.machine.game import Line
from chesslang.machine.position import Position
from chesslang.writing.template import Template, fixed_text, template

LINE_WIDTH = 79

Spell = Callable[[Line, int], str]


class Movetext:
    def __init__(self, dialect: Dialect, read: Callable[[str], ir.Instruction]) -> None:
        self._dialect = dialect
        self._read = read
        self._numbers = [
            self._template(word, "number") for word in ("white_number", "black_number")
        ]
        self._glyph = self._template("glyph", "number")
        self._comments = [
            found
            for rule in walk(dialect.layout)
            if isinstance(rule, Named) and rule.name == "comment"
            if (found := template(rule, ["comment_text"]))
        ]
        self._brackets = [self.fixed(word) for word in ("variation_start", "variation_end")]
        lexicon = dialect.layout_lexicon
        starters = [dialect.rule(word) for word in ("tag", "escape_line") if word in dialect.words]
        self._line_starter = re.compile("|".join(map(lexicon.regex, starters)) or "(?!)")

    def fixed(self, word: str, *facts: str) -> str | None:
        return fixed_text(self._dialect.rule(word), *facts) if word in self._dialect.words else None

    def _template(self, word: str, hole: str) -> Template | None:
        return template(self._dialect.rule(word), [hole]) if word in self._dialect.words else None

    def number(self, position: Position) -> str:
        form = self._numbers[position.turn]
        return form.fill({"number": str(position.number)}) if form else ""

    def glyph(self, number: int) -> str:
        return self._glyph.fill({"number": str(number)}) if self._glyph else ""

    def words(self, line: Line, spell: Spell, left_out: set[str]) -> list[str]:
        """A word that ends in a newline ends its line."""
        words: list[str] = []
        replay, notes, next_note, numbered = line.branch_at(0), line.notes, 0, False
        for ply in range(len(line.moves) + 1):
            while next_note < len(notes) and notes[next_note][0] == ply:
                note = notes[next_note][1]
                words += self._annotation(note, spell, left_out)
                numbered, next_note = numbered and isinstance(note, ir.Glyph), next_note + 1
            if ply < len(line.moves):
                if (replay.position.turn == ir.WHITE or not numbered) and self._numbers[0]:
                    words.append(self.number(replay.position))
                words.append(spell(replay, line.moves[ply]))
                replay.play(line.moves[ply])
                numbered = True
        return words

    def _annotation(
        self, note: ir.Comment | ir.Glyph | Line, spell: Spell, left_out: set[str]
    ) -> list[str]:
        if isinstance(note, ir.Comment):
            return self.comment(note.text, left_out)
        if isinstance(note, ir.Glyph):
            if glyph := self.glyph(note.number):
                return [glyph]
            left_out.add("glyphs")
            return []
        start, end = self._brackets
        if start is None or end is None:
            left_out.add("variations")
            return []
        words = self.words(note, spell, left_out) or [""]
        words[0] = start + words[0]
        return [*words, end] if words[-1].endswith("\n") else [*words[:-1], words[-1] + end]

    def comment(self, text: str, left_out: set[str]) -> list[str]:
        """The first form of comment that reads back as the same text."""
        text = " ".join(filter(None, re.split(r"[ \t\n]+", text)))
        for form in self._comments:
            whole = form.fill({"comment_text": text})
            back = self._read(whole)
            if isinstance(back, ir.Comment) and back.text == text:
                is_closed = isinstance(form.parts[-1], str)
                return self._breakable(whole) if is_closed else [whole + "\n"]
        left_out.add("comments" if not self._comments else "a comment that it cannot quote")
        return []

    def _breakable(self, comment: str) -> list[str]:
        """Cut at the spaces where a new line could not be taken for anything else."""
        if len(comment) < LINE_WIDTH // 3:
            return [comment]
        words: list[str] = []
        for found in re.finditer("[^ ]+", comment):
            ahead = comment[found.start() : found.start() + LINE_WIDTH]
            if words and self._line_starter.match(ahead):
                words[-1] += " " + found[0]
            else:
                words.append(found[0])
        return words


def wrapped(words: list[str]) -> str:
    lines, line = [], ""
    for word in words:
        if line and (line[-1] == "\n" or len(line) + len(word) >= LINE_WIDTH):
            lines.append(line.removesuffix("\n"))
            line = word
        else:
            line = f"{line} {word}" if line else word
    return "\n".join([*lines, line.removesuffix("\n")])

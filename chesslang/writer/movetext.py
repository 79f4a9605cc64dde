"""Numbered moves with their annotations, as lines of text."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from chesslang.interpreter.tree import GameTree, Line
from chesslang.ir import Comment, Instruction, Nag
from chesslang.rules.pieces import WHITE
from chesslang.writer.move_formatter import MoveFormatter

if TYPE_CHECKING:
    from chesslang.writer.layout_templates import LayoutTemplates


class MovetextWriter:
    """Sets one game. `left_out` gains the names of what the dialect cannot hold."""

    def __init__(self, forms: LayoutTemplates, speller: MoveFormatter, left_out: set[str]) -> None:
        self._forms: Final[LayoutTemplates] = forms
        self._speller: Final[MoveFormatter] = speller
        self._left_out: Final[set[str]] = left_out
        self._width: Final[int] = forms.width
        self._numbers: Final[list[str]] = forms.numbers
        self._numbers_every_move: Final[bool] = forms.numbers_every_move
        self._quotes: Final[dict[object, tuple[str, str]]] = forms.quotes
        self._starters: Final[str] = forms.line_starters
        self._command_start: Final[str] = forms.command_start
        self._command_end: Final[str] = forms.command_end
        self._pieces: Final[list[str]] = []
        self._column: int = 0
        self._read: list[Instruction] = []
        self._word: str = ""  # It is set only once it is known that no bracket is to be joined on.
        self._brackets: str = ""  # To go before the next word.

    def format(self, game: GameTree, result: str) -> str:
        if game.has_rules:
            self._read = game.tokens()
        self._line(game.main_line)
        if result:
            self._add(result)
        self._add("")
        return "".join(self._pieces).removesuffix("\n")

    def _line(self, line: Line) -> None:
        notes, items = line.annotations, line.token_indexes
        is_as_read: bool = len(items) == len(line.moves) and len(self._read) > 0
        next_note: int = 0
        due: int = notes[0][0] if notes else -1
        needs_number: bool = True
        replay: Line = Line(
            line.start, line.parent, line.branch_ply
        )  # `plies` costs a tuple a move.
        ply: int
        for ply in range(len(line.moves)):
            move: int = line.moves[ply]
            while due == ply:
                needs_number = self._annotation(notes[next_note][1]) or needs_number
                next_note += 1
                due = notes[next_note][0] if next_note < len(notes) else -1
            position = replay.position
            if needs_number or position.turn == WHITE:
                turn = position.fullmove_number * 2 + position.turn
                known = turn < len(self._numbers)
                number: str = self._numbers[turn] if known else self._forms.move_number(turn)
                if number:
                    self._add(number)
            proved = self._read[items[ply]] if is_as_read else None
            self._add(self._speller.format(replay, move, proved))
            replay.play(move)
            needs_number = self._numbers_every_move
        for _, note in notes[next_note:]:
            self._annotation(note)

    def _annotation(self, note: Comment | Nag | Line) -> bool:
        """Returns whether the next move needs its number."""
        if isinstance(note, Comment):
            self._comment(note)
        elif isinstance(note, Nag):
            glyph: str = self._forms.glyph(note.number)
            if glyph:
                self._add(glyph)
            else:
                self._left_out.add("glyphs")
            return False
        elif self._forms.brackets is None:
            self._left_out.add("variations")
        else:
            start, end = self._forms.brackets
            self._brackets += start
            self._line(note)
            if self._brackets or self._word.endswith("\n"):
                self._add(end)
            else:
                self._word += end
        return True

    def _comment(self, comment: Comment) -> None:
        text: str = comment.text
        opener: str
        closer: str
        if not _is_single_spaced(text):
            text = _single_spaced(text)
        quotes = self._quotes.get(comment.rule) or self._forms.quotes_for(text, self._left_out)
        if quotes is None:
            return
        opener, closer = quotes
        whole: str = f"{self._brackets}{opener}{text}{closer}"
        self._brackets = ""
        if len(whole) * 3 < self._width or closer == "\n":
            self._add(whole)
            return
        self._add("")
        start: int = 0
        while True:
            # The last word is kept apart, since a bracket may be joined to it.
            room: int = self._width - (self._column + 1 if self._column else 0)
            stop = self._last_break(whole, start, start + room)
            if stop < 0 and self._column and len(whole) - start > room:
                self._pieces.append("\n")
                self._column = 0
                continue
            if stop < 0:
                stop = self._next_break(whole, start + room)
            if stop < 0:
                break
            self._set(whole[start:stop])
            start = stop + 1
        self._word = whole[start:]

    def _last_break(self, text: str, start: int, stop: int) -> int:
        at: int = text.rfind(" ", start, stop + 1)
        while at >= 0 and not self._can_break(text, start, at):
            at = text.rfind(" ", start, at)
        return at

    def _next_break(self, text: str, start: int) -> int:
        at: int = text.find(" ", start)
        while at >= 0 and not self._can_break(text, max(at - 2 * self._width, 0), at):
            at = text.find(" ", at + 1)
        return at

    def _can_break(self, text: str, start: int, at: int) -> bool:
        """Not where the new line could be taken for anything else, nor inside a short command."""
        is_suspect: bool = at + 1 < len(text) and text[at + 1] in self._starters
        if is_suspect and self._forms.starts_item(text[at + 1 : at + 500]):
            return False
        if not self._command_start or text.find(self._command_start[0], start, at) < 0:
            return True
        opened: int = text.rfind(self._command_start, start, at)
        closed: int = text.find(self._command_end, opened, opened + self._width)
        return opened < 0 or closed < at

    def _add(self, word: str) -> None:
        if self._word:
            self._set(self._word)
        self._word = word
        if self._brackets and word:
            self._word, self._brackets = self._brackets + word, ""

    def _set(self, word: str) -> None:
        """A word that ends in a newline ends its line."""
        size: int = len(word)
        if self._column and self._column + size >= self._width:
            self._pieces.append("\n")
            self._column = 0
        elif self._column:
            self._pieces.append(" ")
            self._column += 1
        self._pieces.append(word)
        self._column = 0 if word[size - 1] == "\n" else self._column + size


def _is_single_spaced(text: str) -> bool:
    after_space: bool = False
    for character in text:
        if character <= " ":
            if character != " " or after_space:
                return False
            after_space = True
        else:
            after_space = False
    return True


def _single_spaced(text: str) -> str:
    text = text.replace("\n", " ").replace("\t", " ")
    while "  " in text:
        text = text.replace("  ", " ")
    return text

"""Asks the questions of `fix --interactive`, about repairs that are not sure."""

import re
from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto

from chesslang import ir
from chesslang.diagnostics import printable, quoted
from chesslang.fixing.fix import Fix
from chesslang.pictures.text_board import marked_board
from chesslang.repair.text_changes import TextChange

_CONTEXT_CHARACTERS = 36  # On each side of the text in question.
_SPACE = re.compile(r"\s+")
_HELP = """\
  a number   makes that repair
  moves      are written in the place of the marked move, or before it if moves are missing
  Enter      leaves the text as it is
  undo       takes back your last answer in this game
  quit       asks no more; the answers that you gave are kept
"""


class PromptCommand(Enum):
    """An answer that is not a change."""

    LEAVE = auto()
    UNDO = auto()


class Dialog:
    """Puts fixes to the user.

    `prompt` shows a text and returns the line that is typed, or None if there will be no more.
    """

    def __init__(self, prompt: Callable[[str], str | None]) -> None:
        self._prompt = prompt
        self.is_open = True
        """False once the user has quit."""

    def ask(
        self, fix: Fix, text: str, place: str, *, can_undo: bool, is_position_known: bool
    ) -> TextChange | PromptCommand:
        """Ask about a fix in a game's `text` until the answer makes sense."""
        choices = ["a number"] * bool(fix.changes) + ["moves"] * bool(fix.read_answer)
        choices += ["undo"] * can_undo + ["quit", "help"]
        request = f"Type {', '.join(choices)}, or Enter to leave it: "
        shown = _question(fix, text, place, is_position_known)
        numbered = {str(number): change for number, change in enumerate(fix.changes, 1)}
        while True:
            typed = self._prompt(shown + request)
            answer = "quit" if typed is None else typed.strip()
            if answer.lower() in ("", "q", "quit"):
                self.is_open = not answer
                return PromptCommand.LEAVE
            if answer.lower() in ("u", "undo"):
                if can_undo:
                    return PromptCommand.UNDO
                shown = "There is no answer to take back in this game.\n"
            elif answer.lower() in ("?", "h", "help"):
                shown = _HELP
            elif change := numbered.get(answer) or (fix.read_answer and fix.read_answer(answer)):
                return replace(change, evidence="as you chose")
            elif fix.read_answer and not answer.isdecimal():
                shown = f"{quoted(answer)} cannot be played here, or is ambiguous.\n"
            else:
                shown = f"{quoted(answer)} is not one of the choices.\n"


def _question(fix: Fix, text: str, place: str, is_position_known: bool) -> str:
    lines = [printable(f"{place}: {fix.reason}"), "", *_excerpt(text, fix.span), ""]
    if fix.line is not None and is_position_known:
        lines += [*marked_board(fix.line.position.cells.decode(), fix.marked_squares()), ""]
    elif fix.line is not None:
        lines.append("  You left an earlier move open, so the position here is not known.")
    lines += [printable(f"  {line}") for line in (*fix.numbered_changes(), *fix.notes)]
    return "\n".join(lines) + "\n"


def _excerpt(text: str, span: ir.Span) -> list[str]:
    """Show the moves around a span on one line, with the span marked on the next."""
    start, end = span
    before = _one_line(text[max(start - 4 * _CONTEXT_CHARACTERS, 0) : start]).lstrip()
    marked = _one_line(text[start:end])[: 2 * _CONTEXT_CHARACTERS]
    after = _one_line(text[end : end + 4 * _CONTEXT_CHARACTERS]).rstrip()
    if len(before) > _CONTEXT_CHARACTERS:
        before = "… " + before[-_CONTEXT_CHARACTERS:].partition(" ")[2]
    if len(after) > _CONTEXT_CHARACTERS:
        after = after[:_CONTEXT_CHARACTERS].rpartition(" ")[0] + " …"
    return [f"  {before}{marked}{after}", f"  {' ' * len(before)}{'^' * max(len(marked), 1)}"]


def _one_line(text: str) -> str:
    return printable(_SPACE.sub(" ", text))
